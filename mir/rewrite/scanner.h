/* The scanner of the small languages inside a rule file: rewrites, expansions, operand lists and fields. It
 * stands on the first character of a token. After an error it accepts nothing, so callers need only check at
 * the end. */
#ifndef MIR_REWRITE_SCANNER_H
#define MIR_REWRITE_SCANNER_H

#include "support/nearest.h"

typedef struct Scanner {
    Context *context;
    const Source *source;
    const char *at;
    bool has_lines; /* A line break is a token, and a semicolon starts a comment. */
    Location call; /* If the text is the body of a function: the call, where all its mistakes are reported. */
} Scanner;

Scanner scanner_make(Context *context, const Source *source, bool has_lines);
/* Moves past `count` characters and the blanks after them. */
void scanner_skip(Scanner *scanner, size_t count);

static inline Location scanner_locate(const Scanner *scanner, const char *position)
{
    return scanner->call.source ? scanner->call : location_at(scanner->source, position);
}

static inline Location scanner_location(const Scanner *scanner)
{
    return scanner_locate(scanner, scanner->at);
}

static inline bool scanner_has_failed(const Scanner *scanner)
{
    return scanner->context->failed;
}

/* Whether the text has ended, or the scanner has failed. */
static inline bool scanner_at_end(const Scanner *scanner)
{
    return !*scanner->at || scanner_has_failed(scanner);
}

/* Fails at `position`, a pointer into the text, and returns false. */
REPORTS_LIKE_PRINTF(3) bool scanner_fail(Scanner *scanner, const char *position, const char *format, ...);
/* Reports an unknown name, which must point into the scanned text, and suggests the nearest known name. */
bool scanner_fail_unknown(Scanner *scanner, const char *what, const Nearest *nearest);

bool scanner_sees(const Scanner *scanner, const char *punctuation);
bool scanner_accept(Scanner *scanner, const char *punctuation);
bool scanner_expect(Scanner *scanner, const char *punctuation);
/* Fails unless the text has ended. */
bool scanner_finish(Scanner *scanner);

/* The letters, digits and underscores that come next, and any of the `extra` characters. Nothing is consumed.
 */
Text scanner_peek_name(const Scanner *scanner, const char *extra);
/* A word is a name that may have dashes, as the names of LLVM's target flags do. */
bool scanner_accept_word(Scanner *scanner, const char *word);
/* Fails with "expected `what`" if no word comes next. */
Text scanner_take_word(Scanner *scanner, const char *what);
/* A decimal or hexadecimal number from `least` to `most`. After an error the result is `least`. */
uint64_t scanner_take_number(Scanner *scanner, const char *what, uint64_t least, uint64_t most);
/* False unless all of the text is a decimal number, or 0x and a hexadecimal number, that fits 64 bits. */
bool number_from_text(Text text, uint64_t *value);

#endif
