/* Source lines, which the verifier shows in its log. Their text comes from the debug information if clang
 * embedded it, and otherwise from the file that it names, if that is there. */
#ifndef TARGETS_BPF_BTF_LINES_H
#define TARGETS_BPF_BTF_LINES_H

#include "targets/bpf/btf/debug_info.h"
#include "targets/bpf/btf/table.h"

/* As in struct bpf_line_info: two strings, and the line above 10 bits for the column. */
typedef struct BtfLine {
    uint32_t file, text, line_and_column;
} BtfLine;

typedef struct BtfLines {
    BtfTable *table;
    const Module *module;
    Table files_by_scope, files_by_path;
} BtfLines;

/* `scope` is the field that refers to a function or a block. */
BtfLine btf_line(BtfLines *lines, Text scope, uint64_t line, uint64_t column);
/* The same where the !DIFile is known. */
BtfLine btf_line_in_file(BtfLines *lines, Text file, uint64_t line);

#endif
