/* The source lines of .BTF.ext, which the verifier shows in its log. */
#ifndef TARGETS_BPF_BTF_LINES_H
#define TARGETS_BPF_BTF_LINES_H

#include "targets/bpf/btf/debug_info.h"
#include "targets/bpf/btf/table.h"

/* As in struct bpf_line_info: the offsets of two strings, and then line << 10 | column. */
typedef struct BtfLine {
    uint32_t file, text, line_and_column;
} BtfLine;

typedef struct BtfLines {
    BtfTable *table;
    const Module *module;
    Table files_by_scope, files_by_path; /* Caches of the files that have been read. */
} BtfLines;

/* Describes a source position. `scope` is the reference to its function or lexical block. */
BtfLine btf_line(BtfLines *lines, Text scope, uint64_t line, uint64_t column);
/* Describes the start of a line. `file` is the reference to a !DIFile. */
BtfLine btf_line_in_file(BtfLines *lines, Text file, uint64_t line);

#endif
