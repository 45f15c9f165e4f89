/* Works out the meaning of a word that is not in the cache. */
#include "ir/reader/words.h"

#include "ir/reader/lexer.h"
#include "support/limits.h"

/* The length and three characters tell most keywords apart. */
static uint32_t first_slot(Text word)
{
    const uint8_t *bytes = (const uint8_t *)word.data;
    uint32_t key = (uint32_t)word.length << 24 | (uint32_t)bytes[0] << 16 |
                   (uint32_t)bytes[word.length / 2] << 8 | bytes[word.length - 1];
    return key * 0x9e3779b1U >> (32 - KEYWORD_SLOT_BITS);
}

static uint32_t next_slot(uint32_t slot)
{
    return (slot + 1) % (1U << KEYWORD_SLOT_BITS);
}

static Text spelling_of(Keyword keyword)
{
    return (Text){ir_keywords[keyword].spelling, ir_keywords[keyword].length};
}

void vocabulary_begin(Vocabulary *vocabulary, IrTypes *types, Text text)
{
    vocabulary->types = types;
    vocabulary->text_end = text.data + text.length;
    for (Keyword keyword = NO_KEYWORD + 1; keyword < KEYWORD_COUNT; keyword++) {
        uint32_t slot = first_slot(spelling_of(keyword));
        while (vocabulary->keywords[slot])
            slot = next_slot(slot);
        vocabulary->keywords[slot] = (uint16_t)keyword;
    }
}

static Keyword find_keyword(const Vocabulary *vocabulary, Text word)
{
    for (uint32_t slot = first_slot(word);; slot = next_slot(slot)) {
        Keyword keyword = (Keyword)vocabulary->keywords[slot];
        if (!keyword || text_equal(word, spelling_of(keyword)))
            return keyword;
    }
}

/* The word `target` is left out, as it takes parameters. */
static IrType *type_of_keyword(IrTypes *types, Keyword keyword)
{
    const KeywordInfo *info = &ir_keywords[keyword];
    if (info->role != ROLE_TYPE || keyword == KEYWORD_target)
        return NULL;
    if (info->fact == TYPE_POINTER)
        return ir_pointer_type(types, 0);
    return info->fact == TYPE_FLOAT ? ir_float_type(types, (FloatFormat)info->detail)
                                    : &types->plain[info->fact];
}

static IrWord meaning_of(const Vocabulary *vocabulary, Text text)
{
    IrWord word = {.length = (uint32_t)text.length};
    IrNumber bits = scan_integer_type(text.data);
    if (text.data[0] == '!') {
        word.attachment = find_attribute_row(OF_METADATA, text_drop(text, 1));
    } else if (bits.end) {
        if (bits.value >= 1 && bits.value <= LIMIT_TYPE_BITS)
            word.type = ir_integer_type(vocabulary->types, bits.value);
    } else if (text.data[text.length] != ':') { /* A label is never a keyword. */
        word.keyword = find_keyword(vocabulary, text);
        word.type = type_of_keyword(vocabulary->types, word.keyword);
    }
    return word;
}

const IrWord *find_word_slowly(Vocabulary *vocabulary, const char *start)
{
    static const IrWord no_word;
    if (!is_name_character(*start) && !starts_name(start, '!'))
        return &no_word;
    Text text = text_between(start, skip_name(start + 1));
    IrWord word = meaning_of(vocabulary, text);
    size_t matched = text.length + 1;
    if (matched > sizeof(TextHead) || vocabulary->text_end - start < (ptrdiff_t)sizeof(TextHead)) {
        vocabulary->uncached = word;
        return &vocabulary->uncached;
    }
    CachedWord *entry = cache_set_for(vocabulary, start);
    entry[1] = entry[0];
    memset(&entry->head, UINT8_MAX, sizeof entry->head);
    memcpy(&entry->head, start, matched);
    memset(&entry->ignored, UINT8_MAX, sizeof entry->ignored);
    memset(&entry->ignored, 0, matched);
    entry->word = word;
    return &entry->word;
}
