/* The life of a context, its allocator, and its error state. */
#include "support/context.h"

#include "support/arena.h"
#include "support/caller.h"

#include <stdlib.h>

static const char OUT_OF_MEMORY[] = "error: out of memory\n";

static void *default_allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void default_release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

const char *gisel_version(void)
{
    return GISEL_VERSION_STRING;
}

gisel_context *gisel_context_create(const gisel_context_options *options)
{
    gisel_context_options host = {0};
    if (options && !has_sound_size(options, sizeof host))
        return NULL;
    if (options)
        memcpy(&host, options, MIN(options->size, sizeof host));
    if ((host.allocate == NULL) != (host.release == NULL))
        return NULL;
    /* AddressSanitizer finds a leaked arena only if each chunk is an allocation of its own. */
    Slabs slabs = {.are_allowed = !host.allocate && !ARENA_HAS_GAPS};
    if (!host.allocate) {
        host.allocate = default_allocate;
        host.release = default_release;
    }
    Context *context = host.allocate(host.user, sizeof *context);
    if (context)
        *context = (Context){.host = host, .slabs = slabs};
    return context;
}

void gisel_context_destroy(gisel_context *context)
{
    if (!context)
        return;
    arena_release_spares(context);
    slabs_release(&context->slabs);
    context_release(context, context->error);
    context_release(context, context->handle_error);
    context_release(context, context);
}

const char *error_text(const char *error)
{
    return error ? error : OUT_OF_MEMORY;
}

const char *gisel_context_error(const gisel_context *context)
{
    if (!context)
        return "error: there is no context: memory ran out, or its options lack their size or half of an "
               "allocator\n";
    return context->failed ? error_text(context->error) : NULL;
}

bool context_begin(Context *context)
{
    if (!context)
        return false;
    if (context->failed && context->changed_object && !context->changed_object->has_failed)
        *context->changed_object = (StickyError){true, context->error};
    else
        context_release(context, context->error);
    context->changed_object = NULL;
    context->error = NULL;
    context->failed = false;
    return true;
}

void context_out_of_memory(Context *context)
{
    if (context->failed)
        return;
    context->failed = true;
    gisel_diagnostic diagnostic = {.size = sizeof diagnostic,
                                   .severity = GISEL_ERROR,
                                   .message = "out of memory",
                                   .text = OUT_OF_MEMORY};
    if (context->host.diagnose)
        context->host.diagnose(context->host.user, &diagnostic);
}

void *context_allocate(Context *context, size_t size)
{
    void *memory = size <= PTRDIFF_MAX ? context->host.allocate(context->host.user, MAX(size, 1)) : NULL;
    if (!memory)
        context_out_of_memory(context);
    return memory;
}

void *context_reallocate(Context *context, void *memory, size_t used, size_t size)
{
    /* realloc grows a large block by remapping its pages, so the old and the new copy never both exist. */
    if (context->host.allocate == default_allocate) {
        void *grown = size <= PTRDIFF_MAX ? realloc(memory, MAX(size, 1)) : NULL;
        if (!grown)
            context_out_of_memory(context);
        return grown;
    }
    void *moved = context_allocate(context, size);
    if (moved && used)
        memcpy(moved, memory, used);
    if (moved)
        context_release(context, memory);
    return moved;
}

void context_release(Context *context, void *memory)
{
    if (memory)
        context->host.release(context->host.user, memory);
}

/* Copies an error's text. Returns NULL without memory, and a NULL error means "out of memory". */
static char *copy_error(Context *context, const char *error)
{
    char *copy = error ? context->host.allocate(context->host.user, strlen(error) + 1) : NULL;
    return copy ? memcpy(copy, error, strlen(error) + 1) : NULL;
}

bool fail_again(Context *context, const char *error)
{
    if (!context->failed)
        context->error = copy_error(context, error);
    context->failed = true;
    return false;
}

void *no_handle(Context *context)
{
    context_release(context, context->handle_error);
    context->handle_error = copy_error(context, context->error);
    return NULL;
}

bool context_recover(Context *context)
{
    if (context->error) {
        context_release(context, context->error);
        context->error = NULL;
        context->failed = false;
    }
    return !context->failed;
}
