/* A YAML document as a tree. */
#ifndef MIR_TEXT_FIELD_H
#define MIR_TEXT_FIELD_H

#include "mir/function.h"

typedef enum FieldKind { FIELD_SCALAR, FIELD_LIST, FIELD_MAP } FieldKind;

/* A node of the tree: a value, together with its key if the parent is a map. */
struct Field {
    Field *first, *next;         /* The first child, and the next sibling. */
    Text key;                    /* Empty in a list. */
    Text text;                   /* The value of a scalar, followed by a NUL. */
    uint32_t key_offset, offset; /* The positions of the key and the value in the file. */
    uint32_t line;               /* The value's line, counted from 0. */
    uint8_t kind;
    bool is_flow, is_quoted, is_literal; /* Written in brackets, in quotes, or as lines after a `|`. */
};

#define FOR_EACH_FIELD(field, parent) \
    for (Field *field = (parent) ? (parent)->first : NULL; field; field = field->next)

/* Returns the child with this key, or NULL if there is none or `map` is NULL. */
static inline Field *field_find(const Field *map, Text key)
{
    FOR_EACH_FIELD (field, map)
        if (text_equal(field->key, key))
            return field;
    return NULL;
}

#endif
