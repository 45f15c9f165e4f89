/* Formats the diagnostics of passes: "in function @f at file.c:1:2: ...". */
#include "mir/text/error.h"

#include "mir/text/print.h"

/* A message shows at most this many characters, because a PHI or a merge may have thousands of operands. */
enum { LONGEST_INSTRUCTION = 300 };

static Buffer begin_message(const Function *function, Origin origin)
{
    Buffer message = buffer_make(function->context);
    put_format(&message, "in function @%.*s", TEXT_FORMAT(function->symbol->spelling));
    SourcePosition position =
        metadata_position(function->module, debug_location_node(function, origin.debug_location));
    if (position.line)
        put_format(&message, " at %.*s:%llu:%llu", TEXT_FORMAT(position.file),
                   (unsigned long long)position.line, (unsigned long long)position.column);
    put_string(&message, ": ");
    return message;
}

static bool finish_message(const Function *function, Origin origin, gisel_severity severity, Buffer *message)
{
    Location location = {function->source, origin.offset ? origin.offset : function->source_offset};
    report(function->context, severity, location, buffer_string(message));
    buffer_release(message);
    return false;
}

bool fail_at(const Function *function, Origin origin, const char *format, ...)
{
    if (function->context->failed)
        return false;
    Buffer message = begin_message(function, origin);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&message, format, arguments);
    va_end(arguments);
    return finish_message(function, origin, GISEL_ERROR, &message);
}

void warn_at(const Function *function, Origin origin, const char *format, ...)
{
    Buffer message = begin_message(function, origin);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&message, format, arguments);
    va_end(arguments);
    finish_message(function, origin, GISEL_WARNING, &message);
}

bool fail_on(const Function *function, const Instruction *instruction, const char *advice, const char *format,
             ...)
{
    if (function->context->failed)
        return false;
    Buffer message = begin_message(function, instruction->origin);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&message, format, arguments);
    va_end(arguments);
    put_string(&message, ": ");
    size_t longest = message.length + LONGEST_INSTRUCTION;
    print_lone_instruction(&message, function, instruction);
    if (message.length > longest) {
        message.length = longest;
        put_string(&message, "...");
    }
    if (advice)
        put_format(&message, "; %s", advice);
    return finish_message(function, instruction->origin, GISEL_ERROR, &message);
}
