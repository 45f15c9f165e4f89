/* Reads YAML MIR, one function at a time. */
#ifndef MIR_TEXT_READ_H
#define MIR_TEXT_READ_H

#include "mir/function.h"

typedef struct MirReader MirReader;

/* Reads the IR document, if the file starts with one, into `*ir`; else sets that to NULL. NULL after an
 * error. */
MirReader *mir_reader_open(Module *module, const Source *file, const Source **ir);
/* The module has its target, and the symbols of the IR, by now. The caller destroys the function. NULL at the
 * end of the file and after an error. */
Function *mir_read_function(MirReader *reader);
void mir_reader_close(MirReader *reader);

/* A target that gisel has no description of. Its tables grow as the reader meets names. NULL after an error,
 * which is also what an architecture gives that is unknown altogether. */
const Target *foreign_target_create(Module *module, Text triple);

#endif
