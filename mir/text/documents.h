/* Reads the documents of a YAML file, one at a time, with libyaml. */
#ifndef MIR_TEXT_DOCUMENTS_H
#define MIR_TEXT_DOCUMENTS_H

#include "mir/text/field.h"

typedef struct YamlReader YamlReader;

/* NULL without memory. */
YamlReader *yaml_reader_open(Context *context, const Source *file);
void yaml_reader_close(YamlReader *reader);
/* Goes to the next document that is not empty, and tells its kind. False at the end and after an error. */
bool yaml_reader_peek(YamlReader *reader, FieldKind *kind);
/* Reads the document that it has come to. NULL after an error. */
Field *yaml_reader_take(YamlReader *reader, Arena *arena);
/* The text of a scalar as a source of its own, in which a location shows the file's line and column. */
const Source *field_source(Arena *arena, const Source *file, const Field *field);

#endif
