/* The contents of .BTF: numbered types and their strings. The encoding is that of the Linux kernel's
 * Documentation/bpf/btf.rst, section 2. */
#ifndef TARGETS_BPF_BTF_TABLE_H
#define TARGETS_BPF_BTF_TABLE_H

#include "codegen/mc/object.h"

typedef enum BtfKind {
    BTF_INT = 1,
    BTF_PTR,
    BTF_ARRAY,
    BTF_STRUCT,
    BTF_UNION,
    BTF_ENUM,
    BTF_FWD,
    BTF_TYPEDEF,
    BTF_VOLATILE,
    BTF_CONST,
    BTF_RESTRICT,
    BTF_FUNC,
    BTF_FUNC_PROTO,
    BTF_VAR,
    BTF_DATASEC,
    BTF_FLOAT,
    BTF_DECL_TAG,
    BTF_TYPE_TAG,
    BTF_ENUM64,
} BtfKind;

/* The linkage of a function or a variable. */
enum { BTF_STATIC, BTF_GLOBAL, BTF_EXTERN };

enum { BTF_MAX_ITEMS = 0xffff }; /* The field vlen has 16 bits. */

/* Types are numbered from 1; 0 is void. */
typedef uint32_t BtfId;
typedef ARRAY(uint32_t) BtfWords;

/* A struct btf_type, with the data that follows it. */
typedef struct BtfType {
    BtfKind kind;
    bool flag; /* Set for a struct with bit-fields, a signed enum, or the forward declaration of a union. */
    uint32_t name;       /* From btf_string. */
    uint32_t item_count; /* vlen: the number of members, parameters and so on, or a function's linkage. */
    uint32_t size_or_type;
    BtfWords words;
    /* A BTF_DATASEC has three words for each item: type, offset and size. A relocation against the item's
     * symbol here supplies the offset. */
    ObjectSymbol *const *symbols;
} BtfType;

typedef struct BtfTable {
    Arena *arena;
    ARRAY(BtfType) types; /* Type 1 is the first. */
    ARRAY(Text) strings;
    Table string_offsets;
    uint32_t string_bytes; /* Without the empty string, which comes first. */
} BtfTable;

/* Interns a string, which must outlive the table, and returns its offset. */
uint32_t btf_string(BtfTable *table, Text text);
/* The kernel refuses all of .BTF if a type, member, function or variable has a name that is no C identifier,
 * as Rust's `Option<u32>` is. Dots are allowed. */
bool btf_is_identifier(Text name);
/* As btf_string, but each character that the kernel would refuse is written in hexadecimal, which gives
 * `Option_3C_u32_3E_`, and an overlong name is cut. */
uint32_t btf_identifier(BtfTable *table, Text name);
/* Returns the new type's id, or 0 without memory. btf_replace ignores the id 0. */
BtfId btf_add(BtfTable *table, BtfType type);
void btf_replace(BtfTable *table, BtfId id, BtfType type);

void btf_append(BtfTable *table, BtfWords *words, const uint32_t *more, size_t count);
#define BTF_APPEND(table, words, ...) \
    btf_append(table, words, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4)

/* These append to the object's current section. .BTF and .BTF.ext both start with the magic number. */
void btf_put_magic(Object *object);
void btf_put_words(Object *object, const uint32_t *words, size_t count);
void btf_put_table(Object *object, const BtfTable *table);

#endif
