/* Scans the words, numbers and punctuation of the languages inside a rule file. */
#include "mir/rewrite/scanner.h"

Scanner scanner_make(Context *context, const Source *source, bool has_lines)
{
    Scanner scanner = {context, source, source->text.data, has_lines};
    scanner_skip(&scanner, 0);
    return scanner;
}

void scanner_skip(Scanner *scanner, size_t count)
{
    scanner->at += count;
    scanner->at += strspn(scanner->at, scanner->has_lines ? " \t" : " \t\r\n");
    if (scanner->has_lines && *scanner->at == ';')
        scanner->at += strcspn(scanner->at, "\n");
}

bool scanner_fail(Scanner *scanner, const char *position, const char *format, ...)
{
    /* A pasted no-break space or dash would look like ASCII in the message. */
    if ((unsigned char)*scanner->at > '~')
        return fail(scanner->context, scanner_location(scanner),
                    "this character is not ASCII; type it again");
    va_list arguments;
    va_start(arguments, format);
    fail_list(scanner->context, scanner_locate(scanner, position), format, arguments);
    va_end(arguments);
    return false;
}

bool scanner_fail_unknown(Scanner *scanner, const char *what, const Nearest *nearest)
{
    return !scanner_has_failed(scanner) &&
           fail_unknown(scanner->context, scanner_locate(scanner, nearest->written.data), what, nearest);
}

bool scanner_sees(const Scanner *scanner, const char *punctuation)
{
    return !scanner_has_failed(scanner) && strncmp(scanner->at, punctuation, strlen(punctuation)) == 0;
}

bool scanner_accept(Scanner *scanner, const char *punctuation)
{
    if (!scanner_sees(scanner, punctuation))
        return false;
    scanner_skip(scanner, strlen(punctuation));
    return true;
}

bool scanner_expect(Scanner *scanner, const char *punctuation)
{
    return scanner_accept(scanner, punctuation) ||
           scanner_fail(scanner, scanner->at, "expected '%s'", punctuation);
}

bool scanner_finish(Scanner *scanner)
{
    if (!scanner_at_end(scanner))
        scanner_fail(scanner, scanner->at, "the text from here on is left over");
    return !scanner_has_failed(scanner);
}

Text scanner_peek_name(const Scanner *scanner, const char *extra)
{
    const char *end = scanner->at;
    while (!scanner_has_failed(scanner) && *end && strncmp(end, "->", 2) != 0 &&
           (is_digit(*end) || (unsigned)((*end | 0x20) - 'a') < 26 || *end == '_' || strchr(extra, *end)))
        end++;
    return text_between(scanner->at, end);
}

bool scanner_accept_word(Scanner *scanner, const char *word)
{
    return text_is(scanner_peek_name(scanner, "-"), word) && scanner_accept(scanner, word);
}

Text scanner_take_word(Scanner *scanner, const char *what)
{
    Text word = scanner_peek_name(scanner, "-");
    if (!word.length)
        scanner_fail(scanner, scanner->at, "expected %s", what);
    scanner_skip(scanner, word.length);
    return word;
}

bool number_from_text(Text text, uint64_t *value)
{
    if (!text_starts_with(text, "0x"))
        return text_to_unsigned(text, value);
    *value = 0;
    for (size_t i = 2; i < text.length; i++) {
        if (hex_digit(text.data[i]) < 0 || *value >> 60)
            return false;
        *value = *value << 4 | (uint64_t)hex_digit(text.data[i]);
    }
    return text.length > 2;
}

uint64_t scanner_take_number(Scanner *scanner, const char *what, uint64_t least, uint64_t most)
{
    Text digits = scanner_peek_name(scanner, "");
    uint64_t value;
    if (!number_from_text(digits, &value) || value < least || value > most) {
        scanner_fail(scanner, scanner->at, "expected %s, from %llu to %llu", what, (unsigned long long)least,
                     (unsigned long long)most);
        return least;
    }
    scanner_skip(scanner, digits.length);
    return value;
}
