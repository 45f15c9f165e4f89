/* Reads the documents of a YAML file, one at a time, with libyaml. */
#ifndef MIR_TEXT_DOCUMENTS_H
#define MIR_TEXT_DOCUMENTS_H

#include "mir/text/field.h"

typedef struct YamlReader YamlReader;

/* Returns NULL when memory runs out. */
YamlReader *yaml_reader_open(Context *context, const Source *file);
void yaml_reader_close(YamlReader *reader);
/* Advances to the next non-empty document, and gives its kind. Returns false at the end or after an error. */
bool yaml_reader_peek(YamlReader *reader, FieldKind *kind);
/* Reads the document that yaml_reader_peek has found. Returns NULL after an error. */
Field *yaml_reader_take(YamlReader *reader, Arena *arena);
/* Wraps a scalar's text as a Source whose locations show the line and column in `file`. */
const Source *field_source(Arena *arena, const Source *file, const Field *field);

#endif
