/* A YAML document that the build has parsed, in a form without pointers. Restoring its tree of Fields takes a
 * small part of the time that libyaml would. */
#ifndef MIR_TEXT_STORED_DOCUMENT_H
#define MIR_TEXT_STORED_DOCUMENT_H

#include "mir/text/field.h"

/* The members are those of a Field. `first` and `next` are indices, of which 0, the root, stands for none.
 * The key and then the text are the next two strings of the document's `strings`, each followed by a NUL. */
typedef struct StoredField {
    uint16_t first, next, key_length, text_length;
    uint32_t key_offset, offset;
    uint16_t line;
    uint8_t kind;
    bool is_flow, is_quoted, is_literal;
} StoredField;

typedef struct StoredDocument {
    const StoredField *fields;
    uint32_t count;
    const char *strings;
} StoredDocument;

/* Returns the root, or NULL without memory. */
static inline const Field *restore_document(Arena *arena, const StoredDocument *document)
{
    Field *fields = arena_allocate(arena, document->count * sizeof *fields);
    const char *strings = document->strings;
    for (uint32_t i = 0; fields && i < document->count; i++) {
        const StoredField *stored = &document->fields[i];
        fields[i] = (Field){.first = stored->first ? &fields[stored->first] : NULL,
                            .next = stored->next ? &fields[stored->next] : NULL,
                            .key = {strings, stored->key_length},
                            .text = {strings + stored->key_length + 1, stored->text_length},
                            .key_offset = stored->key_offset,
                            .offset = stored->offset,
                            .line = stored->line,
                            .kind = stored->kind,
                            .is_flow = stored->is_flow,
                            .is_quoted = stored->is_quoted,
                            .is_literal = stored->is_literal};
        strings += stored->key_length + stored->text_length + 2;
    }
    return fields;
}

#endif
