/* Reads YAML MIR, one function at a time. */
#ifndef MIR_TEXT_READ_H
#define MIR_TEXT_READ_H

#include "mir/function.h"

typedef struct MirReader MirReader;

/* Opens a file, and sets `*ir` to its IR document, or to NULL if it has none. Returns NULL after an error. */
MirReader *mir_reader_open(Module *module, const Source *file, const Source **ir);
/* Reads the next function, which the caller must destroy. The module must have its target and the IR's
 * symbols by now. Returns NULL at the end of the file and after an error. */
Function *mir_read_function(MirReader *reader);
void mir_reader_close(MirReader *reader);

#endif
