/* Byte order, pointer sizes and alignments, as an LLVM data layout string gives them. */
#ifndef MIR_DATA_LAYOUT_H
#define MIR_DATA_LAYOUT_H

#include "mir/type.h"
#include "support/text.h"

typedef struct LayoutRule {
    char kind;    /* 'i', 'f', 'v', 'p' or 'a'. */
    uint32_t key; /* The size in bits; for a pointer, the address space. */
    uint32_t bits, index_bits, alignment;
} LayoutRule;

typedef struct DataLayout {
    bool is_big_endian;
    uint32_t rule_count;
    LayoutRule rules[48];
} DataLayout;

/* False if the string is malformed. */
bool data_layout_parse(DataLayout *layout, Text string);
Type layout_pointer_type(const DataLayout *layout, uint32_t address_space);
/* The scalar, or vector of them, that is added to a pointer of this type. */
Type layout_index_type(const DataLayout *layout, Type pointer);
/* In bytes. `kind` and `key` are as in a rule. */
uint32_t layout_alignment(const DataLayout *layout, char kind, uint32_t key);

#endif
