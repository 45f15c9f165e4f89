/* Prints the IR document of a MIR file: a copy of the IR's text as an indented YAML block, with the module's
 * edits and without comments. A test's CHECK lines are comments, and would otherwise match themselves. */
#include "mir/text/printer.h"

#include <stdlib.h>

/* The most input bytes for one reservation of output. Indentation turns a newline into 3 bytes. */
enum { COPY_STEP = 4096 };

/* Tests whether the text has only printable ASCII, tabs and newlines. The loop has no early exit, so that
 * compilers vectorize it. */
static bool is_plain_text(Text text)
{
    uint8_t has_other = 0;
    for (size_t i = 0; i < text.length; i++) {
        /* Adding 1 turns DEL and all bytes above it into values of at most 0, so one signed comparison finds
         * them as well as the control characters. */
        int8_t shifted = (int8_t)(text.data[i] + 1);
        has_other |= (uint8_t)(-(shifted <= ' ') & -(shifted != '\n' + 1) & -(shifted != '\t' + 1));
    }
    return !has_other;
}

/* Copies at most COPY_STEP bytes, and indents after each newline. */
static void put_plain_lines(Buffer *out, Text text)
{
    const char *from = text.data, *end = from + text.length;
    char *at = begin_writing(out, 3 * text.length);
    if (!at)
        return;
    for (const char *newline; (newline = memchr(from, '\n', (size_t)(end - from))); from = newline + 1)
        at = WRITE_LITERAL(write_text(at, text_between(from, newline)), "\n  ");
    end_writing(out, write_text(at, text_between(from, end)));
}

/* Copies the text in steps: a plain step at once, and any other character by character. Bytes that YAML
 * cannot hold become \XX. IR allows them only in strings, where the escape means the same. */
static void put_lines(Buffer *out, Text text)
{
    while (text.length) {
        Text step = {text.data, MIN(text.length, COPY_STEP)}, rest = text_drop(text, step.length);
        if (is_plain_text(step)) {
            put_plain_lines(out, step);
            text = rest;
        }
        while (text.length > rest.length) {
            bool is_newline = text.data[0] == '\n';
            if (is_newline)
                put_string(out, "\n  ");
            text = is_newline ? text_drop(text, 1) : put_character(out, text);
        }
    }
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

static const char *after_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* Returns the end of the run of `;` comments, with only blanks between them, that starts at `at`. */
static const char *after_comments(const char *at)
{
    for (const char *next = at; *next == ';'; next = after_blanks(at))
        at = next + strcspn(next, "\r\n");
    return at;
}

/* Returns the end of the string, C-style comment or lone slash that starts at `at`. */
static const char *after_enclosed(const char *at)
{
    if (*at == '/' && at[1] != '*')
        return at + 1;
    const char *end = *at == '"' ? strchr(at + 1, '"') : strstr(at + 2, "*/");
    return end ? end + (*at == '"' ? 1 : 2) : at + strlen(at);
}

/* Finds the next text to omit, from a position outside strings: `;` comments, a carriage return, or the
 * blanks at the end of the IR, which YAML would drop. The blanks and newline before a comment go too. */
static Text next_omission(const char *from)
{
    const char *const stops = "\";/\r", *at = from + strcspn(from, stops);
    while (*at == '"' || *at == '/') {
        at = after_enclosed(at);
        at += strcspn(at, stops);
    }
    const char *end = after_comments(at), *next = after_blanks(end);
    bool is_last = !*next;
    if (*at == '\r' && !is_last)
        return text_between(at, next);
    while (at > from && (at[-1] == ' ' || at[-1] == '\t' || (is_last && is_blank(at[-1]))))
        at--;
    if (at > from && at[-1] == '\n')
        at--;
    return text_between(at, is_last ? next : end);
}

typedef struct IrPrinter {
    Buffer *out;
    const char *at; /* The input before this position has been printed or omitted. */
    Text omission;  /* The next text to omit. */
} IrPrinter;

/* Prints the IR from the printer's position up to `end`, without the omissions. */
static void put_up_to(IrPrinter *printer, const char *end)
{
    while (printer->at < end && printer->omission.data < end) {
        Text omission = printer->omission;
        if (printer->at < omission.data)
            put_lines(printer->out, text_between(printer->at, omission.data));
        printer->at = omission.data + omission.length;
        if (*omission.data == '\r' && *printer->at)
            put_lines(printer->out, TEXT("\n"));
        printer->omission = next_omission(printer->at);
    }
    if (printer->at < end) {
        put_lines(printer->out, text_between(printer->at, end));
        printer->at = end;
    }
}

static int compare_edits(const void *left, const void *right)
{
    const TextEdit *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->length > b->length) - (a->length < b->length);
}

/* Leading blanks are skipped, because YAML takes the indentation of the block from its first line. */
void print_ir_document(Buffer *out, Module *module)
{
    if (!module->ir_text)
        return;
    Text text = module->ir_text->text;
    const char *start = after_blanks(after_comments(after_blanks(text.data)));
    IrPrinter printer = {out, start, next_omission(start)};
    if (module->ir_edits.count)
        qsort(module->ir_edits.items, module->ir_edits.count, sizeof(TextEdit), compare_edits);
    put_string(out, "--- |\n  ");
    uint32_t replaced_end = 0;
    for (uint32_t i = 0; i < module->ir_edits.count; i++) {
        const TextEdit *edit = &module->ir_edits.items[i];
        if (edit->offset < replaced_end)
            continue;
        replaced_end = edit->offset + edit->length;
        Text replacement = edit->replacement;
        put_up_to(&printer, text.data + edit->offset);
        if (!*start && i + 1 == module->ir_edits.count && replacement.length)
            replacement.length--; /* Nothing follows in an empty module, so drop the edit's final newline. */
        put_lines(out, replacement);
        printer.at = MAX(printer.at, text.data + replaced_end);
        if (edit->length && printer.omission.data < printer.at) /* The replaced bytes had a comment. */
            printer.omission = next_omission(printer.at);
    }
    put_up_to(&printer, text.data + text.length);
    put_string(out, *start || module->ir_edits.count ? "\n...\n" : "; An empty module.\n...\n");
}
