/* Works out the meaning of a word, and adds it to the cache. */
#include "ir/reader/words.h"

#include "ir/reader/lexer.h"
#include "support/limits.h"

enum { MOST_ENTRIES = UINT8_MAX + 1 };

/* Hashes a word for the table of keywords. Its length and three characters tell most keywords apart. */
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

bool vocabulary_begin(Vocabulary *vocabulary, IrTypes *types, Text text)
{
    vocabulary->types = types;
    vocabulary->head_limit = text.data + text.length - MIN(text.length, sizeof(TextHead));
    vocabulary->entries = arena_allocate(&types->module->arena, MOST_ENTRIES * sizeof(CachedWord));
    if (!vocabulary->entries)
        return false;
    vocabulary->entries[vocabulary->entry_count++] = (CachedWord){0};
    for (Keyword keyword = NO_KEYWORD + 1; keyword < KEYWORD_COUNT; keyword++) {
        uint32_t slot = first_slot(spelling_of(keyword));
        while (vocabulary->keywords[slot])
            slot = next_slot(slot);
        vocabulary->keywords[slot] = (uint16_t)keyword;
    }
    return true;
}

static Keyword find_keyword(const Vocabulary *vocabulary, Text word)
{
    for (uint32_t slot = first_slot(word);; slot = next_slot(slot)) {
        Keyword keyword = (Keyword)vocabulary->keywords[slot];
        if (!keyword || text_equal(word, spelling_of(keyword)))
            return keyword;
    }
}

/* Returns the type that the keyword names on its own, or NULL. `target` needs parameters to name one. */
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

/* The new entry goes to the end of its chain, since the words that a text uses most tend to come early. */
static CachedWord *add_entry(Vocabulary *vocabulary, Text text)
{
    if (vocabulary->entry_count == MOST_ENTRIES) {
        memset(vocabulary->buckets, 0, sizeof vocabulary->buckets);
        vocabulary->entry_count = 1;
    }
    uint8_t *link = bucket_for(vocabulary, text.data);
    while (*link)
        link = &vocabulary->entries[*link].next;
    *link = (uint8_t)vocabulary->entry_count++;
    CachedWord *entry = &vocabulary->entries[*link];
    *entry = (CachedWord){{UINT64_MAX, UINT64_MAX}, {UINT64_MAX, UINT64_MAX}, meaning_of(vocabulary, text)};
    memcpy(&entry->head, text.data, text.length + 1);
    memset(&entry->ignored, 0, text.length + 1);
    return entry;
}

const IrWord *find_word_slowly(Vocabulary *vocabulary, const char *start)
{
    static const IrWord no_word;
    if (!is_name_character(*start) && !starts_name(start, '!'))
        return &no_word;
    bool has_head = start < vocabulary->head_limit;
    for (uint8_t i = has_head ? *bucket_for(vocabulary, start) : 0; i; i = vocabulary->entries[i].next)
        if (entry_matches(&vocabulary->entries[i], start))
            return &vocabulary->entries[i].word;
    Text text = text_between(start, skip_name(start + 1));
    if (has_head && text.length < sizeof(TextHead))
        return &add_entry(vocabulary, text)->word;
    vocabulary->uncached = meaning_of(vocabulary, text);
    return &vocabulary->uncached;
}
