/* A YAML document as a tree. */
#ifndef MIR_TEXT_FIELD_H
#define MIR_TEXT_FIELD_H

#include "mir/function.h"

typedef enum FieldKind {
    FIELD_SCALAR,
    FIELD_LIST,
    FIELD_MAP,
} FieldKind;

struct Field {
    Field *first, *next;         /* Its first child, and its next sibling. */
    Text key;                    /* Empty in a list. */
    Text text;                   /* Of a scalar. A NUL follows it. */
    uint32_t key_offset, offset; /* In the file. */
    uint32_t line;               /* Counted from 0. */
    uint8_t kind;
    bool is_flow, is_quoted, is_literal; /* Written in brackets, in quotes, or as lines after a `|`. */
};

#define FOR_EACH_FIELD(field, parent) \
    for (Field *field = (parent) ? (parent)->first : NULL; field; field = field->next)

/* NULL if `map` is NULL or lacks the key. */
static inline Field *field_find(const Field *map, Text key)
{
    FOR_EACH_FIELD (field, map)
        if (text_equal(field->key, key))
            return field;
    return NULL;
}

#endif
