/* Prints the IR document: a copy of the IR's text, with its edits and without its comments. A test's CHECK
 * lines are comments, and would otherwise match themselves. */
#include "mir/text/printer.h"

#include <stdlib.h>

enum { COPY_STEP = 4096 };

#define BLANKS " \t\r\n"

/* Whether all eight bytes are from ' ' to '~'. */
static bool is_plain_word(uint64_t word)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    return !(((word - ones * ' ') | (word + ones) | word) & ones * 0x80);
}

/* Copies lines of plain ASCII with their indentation, for as long as it finds them. Returns the rest. */
static Text put_plain_lines(Buffer *out, Text text)
{
    const char *from = text.data, *end = from + MIN(text.length, COPY_STEP);
    char *at = begin_writing(out, 3 * COPY_STEP + sizeof(uint64_t));
    if (!at)
        return TEXT("");
    while (from < end) {
        for (uint64_t word; end - from > 8 && (memcpy(&word, from, 8), is_plain_word(word));
             from += 8, at += 8)
            memcpy(at, &word, 8);
        while (from < end && *from >= ' ' && *from <= '~')
            *at++ = *from++;
        if (from == end || *from != '\n')
            break;
        at = WRITE_LITERAL(at, "\n  ");
        from++;
    }
    end_writing(out, at);
    return text_drop(text, (size_t)(from - text.data));
}

/* An escape means the same as its byte in a string, and IR allows such bytes nowhere else. */
static void put_lines(Buffer *out, Text text)
{
    while (text.length && (text = put_plain_lines(out, text)).length)
        if (text.data[0] != '\n')
            text = put_character(out, text);
}

/* Just after the last of the comments that start at `at`, with only blanks between them. */
static const char *after_comments(const char *at)
{
    for (const char *next = at; *next == ';'; next = at + strspn(at, BLANKS))
        at = next + strcspn(next, "\r\n");
    return at;
}

/* Just after the string or the comment in slashes that starts at `at`. */
static const char *after_enclosed(const char *at)
{
    if (*at == '/' && at[1] != '*')
        return at + 1;
    const char *closing = *at == '"' ? "\"" : "*/", *end = strstr(at + strlen(closing), closing);
    return end ? end + strlen(closing) : at + strlen(at);
}

/* The next part to leave out, from a position outside strings: comments, a carriage return, or the blanks at
 * the end, which YAML would drop. Comments take the blanks and the line end before them along. */
static Text next_omission(const char *from)
{
    const char *at = from;
    while (*(at += strcspn(at, "\";/\r")) == '"' || *at == '/')
        at = after_enclosed(at);
    const char *end = after_comments(at), *next = end + strspn(end, BLANKS);
    bool is_last = !*next;
    if (*at == '\r' && !is_last)
        return text_between(at, next);
    while (at > from && (at[-1] == ' ' || at[-1] == '\t' || (is_last && strchr(BLANKS, at[-1]))))
        at--;
    return text_between(at - (at > from && at[-1] == '\n'), is_last ? next : end);
}

typedef struct IrPrinter {
    Buffer *out;
    const char *at;
    Text omission;
} IrPrinter;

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
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : (a->length > b->length) - (a->length < b->length);
}

/* Blanks at the start would change the indentation of the block. */
void print_ir_document(Buffer *out, Module *module)
{
    if (!module->ir_text)
        return;
    Text text = module->ir_text->text;
    const char *start = after_comments(text.data + strspn(text.data, BLANKS));
    start += strspn(start, BLANKS);
    IrPrinter printer = {out, start, next_omission(start)};
    if (module->ir_edits.count)
        qsort(module->ir_edits.items, module->ir_edits.count, sizeof(TextEdit), compare_edits);
    put_string(out, "--- |\n  ");
    for (uint32_t i = 0; i < module->ir_edits.count; i++) {
        const TextEdit *edit = &module->ir_edits.items[i];
        Text replacement = edit->replacement;
        put_up_to(&printer, text.data + edit->offset);
        replacement.length -=
            !*start && i + 1 == module->ir_edits.count && replacement.length; /* Its line end. */
        put_lines(out, replacement);
        printer.at = MAX(printer.at, text.data + edit->offset + edit->length);
    }
    put_up_to(&printer, text.data + text.length);
    put_string(out, *start || module->ir_edits.count ? "\n...\n" : "; An empty module.\n...\n");
}
