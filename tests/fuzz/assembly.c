/* Inline assembly, for both targets. The first line of an input has the constraints, and the rest is the
 * text. The harness makes a call with operands that suit them, or module assembly if that line is empty. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append_quoted(Bytes *ir, const char *start, const char *end)
{
    append_string(ir, "\"");
    for (const char *at = start; at < end; at++) {
        if (*at && !strchr("\"\\\r", *at)) {
            append(ir, at, 1);
        } else {
            char escape[4];
            (void)snprintf(escape, sizeof escape, "\\%02X", (unsigned char)*at);
            append_string(ir, escape);
        }
    }
    append_string(ir, "\"");
}

typedef struct Call {
    Bytes results, arguments, labels;
    size_t result_count;
} Call;

static void append_item(Bytes *list, const char *item)
{
    append_string(list, list->length ? ", " : "");
    append_string(list, item);
}

static void add_operand(Call *call, const char *constraint, size_t length, size_t choice)
{
    static const char *const types[] = {"i32", "i32", "i64", "ptr", "i32", "i8", "<2 x i16>"};
    static const char *const values[] = {"i32 %a", "i32 7", "i64 %b",          "ptr @g",
                                         "i32 %a", "i8 -5", "<2 x i16> poison"};
    if (memchr(constraint, '*', length)) {
        append_item(&call->arguments, "ptr elementtype(i32) %p");
    } else if (*constraint == '=') {
        append_item(&call->results, types[choice % COUNT_OF(types)]);
        call->result_count++;
    } else if (*constraint == '!') {
        append_item(&call->labels, "label %other");
    } else if (*constraint != '~') {
        append_item(&call->arguments, values[choice % COUNT_OF(values)]);
    }
}

static void append_call(Bytes *ir, const char *constraints, const char *line_end, const char *end)
{
    Call call = {0};
    append_string(&call.arguments, "");
    for (const char *at = constraints, *comma; at < line_end; at = comma + 1) {
        comma = memchr(at, ',', (size_t)(line_end - at));
        comma = comma ? comma : line_end;
        add_operand(&call, at, (size_t)(comma - at), (size_t)(end - at));
    }
    append_string(ir, "define i32 @f(i32 %a, i64 %b, ptr %p) {\n");
    append_string(ir, call.labels.length ? "callbr " : "call ");
    append_string(ir, call.result_count > 1 ? "{" : "");
    append_string(ir, call.result_count ? call.results.data : "void");
    append_string(ir, call.result_count > 1 ? "} asm sideeffect " : " asm sideeffect ");
    append_quoted(ir, line_end + 1, end);
    append_string(ir, ", ");
    append_quoted(ir, constraints, line_end);
    append_string(ir, "(");
    append_string(ir, call.arguments.data);
    append_string(ir, call.labels.length ? ") to label %next [" : ")\nbr label %next");
    append_string(ir, call.labels.length ? call.labels.data : "");
    append_string(ir, call.labels.length ? "]" : "");
    append_string(ir, "\nnext:\nret i32 %a\nother:\nret i32 0\n}\n");
    free(call.results.data);
    free(call.arguments.data);
    free(call.labels.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data, *line_end = memchr(text, '\n', size);
    if (!line_end)
        return -1;
    Bytes ir = {0};
    append_string(&ir, "@g = global i32 1\n");
    if (line_end == text) {
        append_string(&ir, "module asm ");
        append_quoted(&ir, line_end + 1, text + size);
    } else {
        append_call(&ir, text, line_end, text + size);
    }
    gisel_format format = size % 11 ? GISEL_FORMAT_ELF : GISEL_FORMAT_ASSEMBLY;
    compile_ir(ir.data, ir.length, lanai_options(size), format);
    compile_ir(ir.data, ir.length, bpf_options(size), format);
    free(ir.data);
    return 0;
}
