/* Byte order, pointer sizes and alignments, as an LLVM data layout string gives them. */
#ifndef MIR_DATA_LAYOUT_H
#define MIR_DATA_LAYOUT_H

#include "mir/type.h"
#include "support/text.h"

/* One specification of the string, such as i64:32:64 or p:32:32. */
typedef struct LayoutRule {
    char kind;    /* 'i' for integers, 'f' floats, 'v' vectors, 'p' pointers or 'a' aggregates. */
    uint32_t key; /* The type's size in bits; for a pointer, the address space. */
    uint32_t bits, index_bits;               /* The sizes of a pointer and of its offsets. */
    uint32_t alignment, preferred_alignment; /* In bytes. `alignment` is what the ABI requires. */
} LayoutRule;

typedef struct DataLayout {
    bool is_big_endian;
    uint32_t narrowest_native, widest_native; /* In bits, from the specification n; 0 without one. */
    uint32_t rule_count;
    LayoutRule rules[48]; /* Rule 0 is for pointers of address space 0, and rule 1 for i8. */
} DataLayout;

/* Returns false if the string is malformed. */
bool data_layout_parse(DataLayout *layout, Text string);
Type layout_pointer_type(const DataLayout *layout, uint32_t address_space);
/* Returns the type of the offset in a G_PTR_ADD of this pointer, or vector of pointers. */
Type layout_index_type(const DataLayout *layout, Type pointer);
/* Returns the rule for a kind and key, applying LLVM's defaults if the layout has no exact match. */
LayoutRule layout_rule(const DataLayout *layout, char kind, uint32_t key);
/* Gives `layout` the alignments of `other`, but keeps its byte order and pointer sizes. Returns false if the
 * result would have too many rules. */
bool layout_take_alignments(DataLayout *layout, const DataLayout *other);

#endif
