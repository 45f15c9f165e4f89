/* Changing bytes seldom leaves a text valid. This mutator mostly changes words and lines, so that more inputs
 * get past the parser. It learns its words from the corpus, and knows no language. */
#include "fuzz.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

enum { LONGEST_PIECE = 200, LONGEST_WORD = 47, SETTINGS = 1024, WORDS_PER_SETTING = 64 };

typedef struct Input {
    char *text;
    size_t size, capacity;
    uint64_t random;
} Input;

typedef struct Span {
    size_t start, end;
} Span;

/* The words that have been seen in one setting. They can probably stand in for each other. */
typedef struct Vocabulary {
    char words[WORDS_PER_SETTING][LONGEST_WORD + 1];
    size_t count;
} Vocabulary;

static Vocabulary vocabularies[SETTINGS];

static size_t below(Input *input, size_t bound)
{
    input->random = input->random * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(input->random >> 33) % bound;
}

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '.';
}

static bool is_in_number(char character)
{
    return isdigit((unsigned char)character);
}

static bool is_in_line(char character)
{
    return character != '\n';
}

/* The run of such characters at `at`, or else the next one. It is empty if there is none. */
static Span run_at(const Input *input, size_t at, bool (*belongs)(char))
{
    while (at < input->size && !belongs(input->text[at]))
        at++;
    Span span = {at, at};
    while (span.end < input->size && belongs(input->text[span.end]))
        span.end++;
    while (span.start > 0 && span.start < span.end && belongs(input->text[span.start - 1]))
        span.start--;
    return span;
}

static Span any_run(Input *input, bool (*belongs)(char))
{
    return run_at(input, below(input, input->size + 1), belongs);
}

static const char *copy_of(const Input *input, Span span, char copy[LONGEST_PIECE])
{
    size_t length = span.end - span.start < LONGEST_PIECE ? span.end - span.start : LONGEST_PIECE - 1;
    memcpy(copy, input->text + span.start, length);
    copy[length] = '\0';
    return copy;
}

static void replace(Input *input, Span span, const char *text)
{
    size_t length = strlen(text), size = input->size - (span.end - span.start) + length;
    if (size > input->capacity)
        return;
    memmove(input->text + span.start + length, input->text + span.end, input->size - span.end);
    for (size_t i = 0; i < length; i++)
        input->text[span.start + i] = text[i];
    input->size = size;
}

/* Where a word stands and what it looks like: the signs before it, and the kinds of its first and last
 * characters. */
static size_t setting_of(const Input *input, Span word)
{
    size_t hash = 0;
    const size_t places[] = {word.start - 2, word.start - 1, word.start, word.end - 1, word.end};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        int character = places[i] < input->size ? (unsigned char)input->text[places[i]] : '\n';
        hash = hash * 131 + (size_t)(islower(character)   ? 'a'
                                     : isupper(character) ? 'A'
                                     : isdigit(character) ? '0'
                                                          : character);
    }
    return hash % SETTINGS;
}

static void learn_word(Input *input)
{
    char word[LONGEST_PIECE];
    Span span = any_run(input, is_in_word);
    Vocabulary *known = &vocabularies[setting_of(input, span)];
    copy_of(input, span, word);
    for (size_t i = 0; i < known->count; i++)
        if (strcmp(known->words[i], word) == 0)
            return;
    size_t place = known->count < WORDS_PER_SETTING ? known->count++ : below(input, WORDS_PER_SETTING);
    if (strlen(word) <= LONGEST_WORD)
        memcpy(known->words[place], word, strlen(word) + 1);
}

/* A type or a name has to change everywhere, or the text no longer fits together. */
static void replace_word(Input *input, Span span, const char *replacement)
{
    char word[LONGEST_PIECE], other[LONGEST_PIECE];
    copy_of(input, span, word);
    if (!*replacement)
        return;
    if (below(input, 2)) {
        replace(input, span, replacement);
        return;
    }
    for (span = run_at(input, 0, is_in_word); span.start < span.end;) {
        size_t size = input->size;
        if (strcmp(copy_of(input, span, other), word) == 0)
            replace(input, span, replacement);
        span = run_at(input, span.end + input->size - size, is_in_word);
    }
}

static void change_word(Input *input)
{
    Span span = any_run(input, is_in_word);
    const Vocabulary *known = &vocabularies[setting_of(input, span)];
    if (known->count)
        replace_word(input, span, known->words[below(input, known->count)]);
}

/* To a word of the same input, which is more likely to be defined. */
static void repeat_word(Input *input)
{
    char word[LONGEST_PIECE];
    Span span = any_run(input, is_in_word), other = any_run(input, is_in_word);
    for (int tries = 0; tries < 20 && setting_of(input, other) != setting_of(input, span); tries++)
        other = any_run(input, is_in_word);
    replace(input, span, copy_of(input, other, word));
}

/* To one at or next to a power of two. It may be the end of a word, as in i32. */
static void change_number(Input *input)
{
    static const unsigned powers[] = {0, 1, 1, 2, 3, 3, 4, 5, 5, 6, 6, 7, 8, 15, 16, 20, 31, 32, 48, 63, 64};
    char prefix[LONGEST_PIECE], text[2 * LONGEST_PIECE];
    Span number = any_run(input, is_in_number), word = run_at(input, number.start, is_in_word);
    unsigned power = powers[below(input, COUNT_OF(powers))];
    unsigned long long value = (power < 64 ? 1ULL << power : 0) + below(input, 3) - 1;
    copy_of(input, (Span){word.start, number.start}, prefix);
    (void)snprintf(text, sizeof text, "%s%s%llu", prefix, *prefix || below(input, 5) ? "" : "-", value);
    replace_word(input, word, text);
}

/* Deletes a line, moves it, or copies it, perhaps from an earlier input. */
static void change_line(Input *input)
{
    static char line[LONGEST_PIECE];
    size_t choice = below(input, 4);
    Span span = any_run(input, is_in_line);
    span.end += span.end < input->size;
    if (choice != 3)
        copy_of(input, span, line);
    if (choice <= 1)
        replace(input, span, "");
    size_t place = any_run(input, is_in_line).start;
    if (choice >= 1)
        replace(input, (Span){place, place}, line);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    static void (*const changes[])(Input *) = {change_word,   change_word,   repeat_word,
                                               change_number, change_number, change_line};
    Input input = {(char *)data, size, capacity, seed};
    if (below(&input, 4) == 0 || size > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    for (int i = 0; i < 4; i++)
        learn_word(&input);
    changes[below(&input, COUNT_OF(changes))](&input);
    return input.size;
}
