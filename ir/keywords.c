/* The table of keywords, from attributes.def and keywords.def. */
#include "ir/keywords.h"

#include "ir/ir.h"
#include "mir/builder/calls.h"

const KeywordInfo ir_keywords[KEYWORD_COUNT] = {
    {"", 0, ROLE_UNKNOWN, 0, 0},
#define WORD(section, name, treatment, role, fact, text) {#name, sizeof #name - 1, ROLE_##role, 0, fact},
#define NAME(section, name, treatment, property, text)
#include "ir/attributes.def"
#undef WORD
#undef NAME
#define KEYWORD(name, role, fact, detail) {#name, sizeof #name - 1, ROLE_##role, detail, fact},
#include "ir/keywords.def"
#undef KEYWORD
};

const char *ir_keyword_spelling(KeywordRole role, uint32_t fact, uint32_t detail)
{
    /* Instructions are asked for most often, and `add` is the first of them. */
    for (size_t i = role == ROLE_INSTRUCTION ? KEYWORD_add : 0; i < KEYWORD_COUNT; i++) {
        const KeywordInfo *word = &ir_keywords[i];
        if (word->role == role && word->fact == fact && (!detail || word->detail == detail))
            return word->spelling;
    }
    return NULL;
}
