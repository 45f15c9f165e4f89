#include "support/context.h"

#include "support/arena.h"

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
    copy_options(&host, sizeof host, options);
    if (!host.allocate || !host.release) {
        host.allocate = default_allocate;
        host.release = default_release;
    }
    Context *context = host.allocate(host.user, sizeof *context);
    if (context)
        *context = (Context){.host = host};
    return context;
}

void gisel_context_destroy(gisel_context *context)
{
    if (!context)
        return;
    arena_release_spares(context);
    context_release(context, context->error);
    context_release(context, context);
}

const char *gisel_context_error(const gisel_context *context)
{
    if (!context->failed)
        return NULL;
    return context->error ? context->error : OUT_OF_MEMORY;
}

void context_begin(Context *context)
{
    context_release(context, context->error);
    context->error = NULL;
    context->failed = false;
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

void context_release(Context *context, void *memory)
{
    if (memory)
        context->host.release(context->host.user, memory);
}
