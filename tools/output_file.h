/* An output file that takes the place of the old one only when it is complete. Until then the output
 * is in a temporary file, which a failure, a call of exit or a fatal signal removes. */
#ifndef TOOLS_OUTPUT_FILE_H
#define TOOLS_OUTPUT_FILE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct OutputFile {
    int descriptor;
    int error;              /* The errno of the first failure. */
    char *path, *temporary; /* Both NULL when writing straight to an inherited stream or to a device. */
    struct OutputFile *_Atomic next; /* In the list of the files that have a temporary. */
} OutputFile;

/* "-" is standard output, and /dev/stdout or /dev/fd/N the stream that is already open. The file must not
 * move, and must be closed even if this fails. */
bool output_file_open(OutputFile *file, const char *path);
/* Has the form of gisel_output's `write`. */
bool output_file_write(void *file, const void *bytes, size_t count);
/* Keeps what was written only if `is_complete`. Returns whether it did. */
bool output_file_close(OutputFile *file, bool is_complete);

#endif
