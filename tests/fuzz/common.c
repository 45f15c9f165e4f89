#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No input within the limits needs a block of LARGEST_REQUEST. */
static const uint64_t BUDGET = 16 << 20, LARGEST_REQUEST = 1ULL << 31;

/* Stands before each block. */
typedef union Header {
    size_t size;
    max_align_t alignment;
} Header;

static size_t bytes_in_use;
static bool has_run_out;

void found(const char *fault, const char *detail)
{
    (void)fprintf(stderr, "fault: %s\n%s", fault, detail ? detail : "");
    abort();
}

static void *allocate(void *user, size_t size)
{
    (void)user;
    if (size >= LARGEST_REQUEST)
        found("a huge allocation", NULL);
    Header *header = bytes_in_use + size <= BUDGET ? malloc(sizeof *header + size) : NULL;
    has_run_out |= !header;
    if (!header)
        return NULL;
    bytes_in_use += header->size = size;
    return header + 1;
}

static void release(void *user, void *memory)
{
    (void)user;
    Header *header = (Header *)memory - 1;
    bytes_in_use -= header->size;
    free(header);
}

static void diagnose(void *user, const gisel_diagnostic *diagnostic)
{
    (void)user;
    if (!strlen(diagnostic->message) || !strlen(diagnostic->text))
        found("an empty message", diagnostic->text);
    if (!has_run_out && strcmp(diagnostic->message, "out of memory") == 0)
        found("a size that overflows", diagnostic->text);
}

gisel_context *open_context(void)
{
    has_run_out = false;
    gisel_context *context = gisel_context_create(
        &(gisel_context_options){sizeof(gisel_context_options), NULL, diagnose, allocate, release});
    if (!context)
        found("no context", NULL);
    return context;
}

void close_context(gisel_context *context)
{
    gisel_context_destroy(context);
    if (bytes_in_use)
        found("a leak", NULL);
}

bool is_out_of_memory(void)
{
    return has_run_out;
}

bool checked(const gisel_context *context, bool has_succeeded)
{
    const char *error = gisel_context_error(context);
    if (has_succeeded != !error)
        found(error ? "a success with an error" : "a failure without a message", error);
    return has_succeeded;
}

void append(Bytes *bytes, const void *data, size_t length)
{
    if (bytes->length + length >= bytes->capacity) {
        bytes->capacity = 2 * (bytes->length + length) + 1;
        char *larger = realloc(bytes->data, bytes->capacity);
        if (!larger)
            found("no memory for the harness", NULL);
        bytes->data = larger;
    }
    memcpy(bytes->data + bytes->length, data, length);
    bytes->data[bytes->length += length] = '\0';
}

void append_string(Bytes *bytes, const char *string)
{
    append(bytes, string, strlen(string));
}

static bool write_bytes(void *bytes, const void *data, size_t length)
{
    if (bytes)
        append(bytes, data, length);
    return true;
}

gisel_output output_to(Bytes *bytes, gisel_format format)
{
    return (gisel_output){sizeof(gisel_output), format, write_bytes, bytes};
}

gisel_module_options lanai_options(size_t length)
{
    return (gisel_module_options){sizeof(gisel_module_options), "lanai",
                                  .optimization = length % 5 == 1 ? GISEL_O0 : GISEL_O2,
                                  .small_code_model = length % 4 == 1};
}

gisel_module_options bpf_options(size_t length)
{
    static const char *const cpus[] = {"v4", "v3", "v4", "v1", "v4", "v2", "v3"};
    return (gisel_module_options){sizeof(gisel_module_options), length % 3 ? "bpfel" : "bpfeb",
                                  cpus[length % COUNT_OF(cpus)],
                                  .optimization = length % 5 ? GISEL_O2 : GISEL_O0, .stack_size = 4096};
}

gisel_module_options riscv_options(size_t length)
{
    static const char *const features[] = {"+m,+a,+f,+d", "+m,+a,+f,+d,+zba,+zbb", "-m,-a,-f,-d"};
    return (gisel_module_options){sizeof(gisel_module_options), "riscv64",
                                  .attributes = features[length % COUNT_OF(features)],
                                  .optimization = length % 5 == 2 ? GISEL_O0 : GISEL_O2};
}

static void note_moment(void *last, gisel_function *function, gisel_moment moment, const char *pass)
{
    (void)function;
    /* irtranslator and instruction-select do their own work after these subpasses, without a moment of its
     * own. */
    bool is_last_subpass = pass && (strcmp(pass, "ir-opt") == 0 || strcmp(pass, "stack-realign") == 0);
    *(gisel_moment *)last = is_last_subpass ? GISEL_BEFORE_PASS : moment;
}

bool run_passes(gisel_context *context, gisel_module *module, gisel_pipeline_options stages,
                gisel_output output)
{
    gisel_moment last = GISEL_BEFORE_PASS;
    stages.size = sizeof stages;
    stages.observe = note_moment;
    stages.user = &last;
    gisel_pipeline *pipeline = gisel_pipeline_create(context, &stages);
    bool has_succeeded = checked(context, pipeline && gisel_pipeline_stream(pipeline, module, &output));
    if (stages.verify && last == GISEL_AFTER_PASS && !has_run_out)
        found("a pass made invalid MIR", gisel_context_error(context));
    gisel_pipeline_destroy(pipeline);
    return has_succeeded;
}

bool compile_ir(const char *text, size_t length, gisel_module_options options, gisel_format format)
{
    options.language = GISEL_LANGUAGE_IR;
    gisel_context *context = open_context();
    gisel_module *module = gisel_module_read(context, "input.ll", text, length, &options);
    bool has_succeeded =
        checked(context, module) &&
        run_passes(context, module, (gisel_pipeline_options){.verify = true}, output_to(NULL, format));
    gisel_module_destroy(module);
    close_context(context);
    return has_succeeded;
}
