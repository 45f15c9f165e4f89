/* Writes a module as MIR, assembly or an ELF object, through the caller's gisel_output. */
#include "pipeline/output.h"

#include "codegen/mc/emit.h"
#include "ir/printer/printer.h"
#include "mir/text/error.h"
#include "mir/text/print.h"
#include "mir/verify/verify.h"
#include "pipeline/input.h"
#include "support/caller.h"

bool append_to_buffer(void *buffer, const void *bytes, size_t count)
{
    put_bytes(buffer, bytes, count);
    return true;
}

static void drain(Buffer *buffer)
{
    const Writer *writer = buffer->user;
    if (!writer->output.write || !writer->output.write(writer->output.user, buffer->data, buffer->length))
        fail(buffer->context, NOWHERE, "cannot write the output");
}

void writer_begin(Writer *writer, Module *module, const gisel_output *output)
{
    *writer =
        (Writer){.module = module, .buffer = {.context = module->context, .drain = drain, .user = writer}};
    if (!is_given(module->context, output, "the output") ||
        !TAKE_OPTIONS(module->context, &writer->output, output))
        return;
    gisel_format format = writer->output.format;
    if (format == GISEL_FORMAT_MIR || format == GISEL_FORMAT_SIMPLE_MIR)
        ir_print_document(&writer->buffer, module);
    else if ((unsigned)format <= GISEL_FORMAT_NOTHING)
        writer->object = emit_begin(module, format == GISEL_FORMAT_ASSEMBLY ? &writer->buffer : NULL);
    else
        fail(module->context, NOWHERE, "there is no output format %d", (int)format);
}

void writer_add(Writer *writer, Function *function)
{
    if (function->is_unverified && !verify_function(function, NULL))
        return;
    if (writer->object && function->has_failed_isel)
        fail_at(function, (Origin){0},
                "this is marked failedISel, and gisel has no other selector to fall back on");
    else if (writer->object)
        emit_function(writer->object, function);
    else
        print_function(&writer->buffer, function, writer->output.format == GISEL_FORMAT_SIMPLE_MIR);
}

bool writer_complete(Writer *writer)
{
    if (writer->object && !writer->module->context->failed && emit_finish(writer->object) &&
        writer->output.format == GISEL_FORMAT_ELF)
        object_write_elf(writer->object, &writer->buffer);
    buffer_flush(&writer->buffer);
    return !writer->module->context->failed && check_input_is_unchanged(writer->module);
}

void writer_release(Writer *writer)
{
    if (writer->object)
        object_destroy(writer->object);
    buffer_release(&writer->buffer);
}

bool writer_finish(Writer *writer)
{
    bool has_succeeded = writer_complete(writer);
    writer_release(writer);
    return has_succeeded;
}

bool gisel_module_write(gisel_module *module, const gisel_output *output)
{
    if (!module_begin(module) || !read_all_functions(module))
        return false;
    Writer writer;
    writer_begin(&writer, module, output);
    for (uint32_t i = 0; i < module->functions.count && !module->context->failed; i++)
        writer_add(&writer, module->functions.items[i]);
    return writer_finish(&writer);
}
