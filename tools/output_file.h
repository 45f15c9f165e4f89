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
    struct OutputFile *_Atomic next; /* The next file that has a temporary. */
} OutputFile;

/* Opens a path. "-" is standard output, and /dev/stdout or /dev/fd/N is the stream that is already open. The
 * OutputFile must not move in memory, and must be closed even if opening fails. */
bool output_file_open(OutputFile *file, const char *path);
/* The `write` callback of a gisel_output whose `user` is an OutputFile. */
bool output_file_write(void *file, const void *bytes, size_t count);
/* Keeps the output only if `is_complete`. Returns whether the output was kept. */
bool output_file_close(OutputFile *file, bool is_complete);
/* Removes the temporaries of all unfinished files. A signal handler may call this. */
void output_file_remove_temporaries(void);

#endif
