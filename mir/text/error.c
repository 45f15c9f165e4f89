/* Formats the diagnostics of passes: "in function @f at file.c:1:2: ...". */
#include "mir/text/error.h"

#include "mir/text/print.h"

/* A message shows at most this many characters, because a PHI or a merge may have thousands of operands. */
enum { LONGEST_INSTRUCTION = 300 };

/* `instruction` and `advice` may be NULL. Only the first error of a call is reported. */
__attribute__((format(printf, 6, 0))) static void diagnose(const Function *function, gisel_severity severity,
                                                           Origin origin, const Instruction *instruction,
                                                           const char *advice, const char *format,
                                                           va_list arguments)
{
    if (severity == GISEL_ERROR && function->context->failed)
        return;
    Buffer message = buffer_make(function->context);
    put_format(&message, "in function @%.*s", TEXT_FORMAT(function->symbol->spelling));
    SourcePosition position =
        metadata_position(function->module, debug_location_node(function, origin.debug_location));
    bool is_at_position = position.line && function->module->is_built;
    if (position.line && !is_at_position)
        put_format(&message, " at %.*s:%llu:%llu", TEXT_FORMAT(position.file),
                   (unsigned long long)position.line, (unsigned long long)position.column);
    put_string(&message, ": ");
    put_format_list(&message, format, arguments);
    if (instruction) {
        put_string(&message, ": ");
        size_t longest = message.length + LONGEST_INSTRUCTION;
        print_lone_instruction(&message, function, instruction);
        if (message.length > longest) {
            message.length = longest;
            put_string(&message, "...");
        }
    }
    if (advice)
        put_format(&message, "; %s", advice);
    Location location = {function->source, origin.offset ? origin.offset : function->source_offset};
    if (is_at_position) {
        Arena arena = arena_make(function->context);
        report_in(function->context, severity, text_copy(&arena, text_unescape(&arena, position.file)).data,
                  (unsigned)position.line, (unsigned)position.column, buffer_string(&message));
        arena_clear(&arena);
    } else {
        report(function->context, severity, location, buffer_string(&message));
    }
    buffer_release(&message);
}

bool fail_at(const Function *function, Origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose(function, GISEL_ERROR, origin, NULL, NULL, format, arguments);
    va_end(arguments);
    return false;
}

void warn_at(const Function *function, Origin origin, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose(function, GISEL_WARNING, origin, NULL, NULL, format, arguments);
    va_end(arguments);
}

bool fail_on(const Function *function, const Instruction *instruction, const char *advice, const char *format,
             ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose(function, GISEL_ERROR, instruction->origin, instruction, advice, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_as_foreign(const Module *module)
{
    return fail(module->context, NOWHERE,
                "this MIR does not fit gisel's description of %.*s, so gisel cannot compile it; "
                "it can only print it, or legalize it with -rules=FILE",
                TEXT_FORMAT(module->triple));
}
