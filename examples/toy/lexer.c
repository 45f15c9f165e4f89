/* Tokens, and errors that point at them. */
#include "toy.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const Compiler *c, Token at, const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *line = at.start - (at.column - 1);
    (void)fprintf(stderr, "%s:%u:%u: error: %s\n%.*s\n%*s\n", c->path, at.line, at.column, message,
                  (int)strcspn(line, "\r\n"), line, (int)at.column, "^");
    exit(1);
}

static void skip_space(Compiler *c)
{
    while (isspace((unsigned char)*c->cursor) || *c->cursor == '#') {
        if (*c->cursor == '#') {
            c->cursor += strcspn(c->cursor, "\n");
        } else if (*c->cursor++ == '\n') {
            c->line++;
            c->line_start = c->cursor;
        }
    }
}

static bool is_one_of(const char *text, size_t length, const char *const *words)
{
    while (*words && (strlen(*words) != length || strncmp(*words, text, length) != 0))
        words++;
    return *words;
}

Token advance(Compiler *c)
{
    static const char *const pairs[] = {"==", "!=", "<=", ">=", "<<", ">>", "&&", "||", NULL};
    static const char *const keywords[] = {"fn",       "inline", "var", "if",   "else",  "while", "break",
                                           "continue", "return", "as",  "true", "false", NULL};
    Token previous = c->token, *token = &c->token;
    skip_space(c);
    const char *start = c->cursor;
    *token = (Token){.start = start, .line = c->line, .column = (unsigned)(start - c->line_start) + 1};
    size_t length = 0;
    while (isalnum((unsigned char)start[length]) || start[length] == '_')
        length++;
    if (length > LONGEST_NAME)
        fail(c, *token, "a word has at most %d characters", LONGEST_NAME);
    if (length) {
        token->kind = isdigit((unsigned char)*start)       ? NUMBER
                      : is_one_of(start, length, keywords) ? KEYWORD
                                                           : NAME;
    } else if (*start) {
        token->kind = PUNCTUATION;
        length = is_one_of(start, 2, pairs) ? 2 : 1;
    }
    memcpy(token->text, start, length);
    c->cursor += length;
    if (token->kind == NUMBER) {
        char *end;
        errno = 0;
        token->number = strtoull(token->text, &end, token->text[1] == 'x' ? 16 : 10);
        if (*end || errno)
            fail(c, *token, "%s is no number of 64 bits", token->text);
    }
    return previous;
}

bool sees(const Compiler *c, const char *text)
{
    return strcmp(c->token.text, text) == 0;
}

bool accept(Compiler *c, const char *text)
{
    return sees(c, text) && (advance(c), true);
}

void expect(Compiler *c, const char *text)
{
    if (!accept(c, text))
        fail(c, c->token, "expected '%s'", text);
}

void descend(Compiler *c)
{
    if (++c->depth > DEEPEST_NESTING)
        fail(c, c->token, "this is nested more than %d deep", DEEPEST_NESTING);
}

void locate(const Compiler *c, Token token)
{
    gisel_ir_set_location(c->ir, c->path, token.line, token.column);
}
