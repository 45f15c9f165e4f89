/* Byte order, pointer sizes and alignments, as an LLVM data layout string gives them. */
#ifndef MIR_DATA_LAYOUT_H
#define MIR_DATA_LAYOUT_H

#include "mir/type.h"
#include "support/text.h"

typedef struct LayoutRule {
    char kind;    /* 'i', 'f', 'v', 'p' or 'a'. */
    uint32_t key; /* The size in bits; for a pointer, the address space. */
    uint32_t bits, index_bits;
    uint32_t alignment, preferred_alignment; /* In bytes. The first is the ABI's. */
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
/* The rule that applies to a type, which need not stand in the layout. `kind` and `key` are as in a rule. */
LayoutRule layout_rule(const DataLayout *layout, char kind, uint32_t key);
/* Takes the alignments of `other`, and keeps its own byte order and sizes of pointers. False if there are too
 * many rules. */
bool layout_take_alignments(DataLayout *layout, const DataLayout *other);

#endif
