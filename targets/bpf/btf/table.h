/* The contents of .BTF: numbered types and their strings. The encoding is that of the Linux kernel's
 * Documentation/bpf/btf.rst, section 2. */
#ifndef TARGETS_BPF_BTF_TABLE_H
#define TARGETS_BPF_BTF_TABLE_H

#include "support/buffer.h"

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

/* Of a function or a variable. */
enum { BTF_STATIC, BTF_GLOBAL, BTF_EXTERN };

enum { BTF_MOST_ITEMS = 0xffff };

/* Types are numbered from 1; 0 is void. */
typedef uint32_t BtfId;
typedef ARRAY(uint32_t) BtfWords;

typedef struct BtfType {
    BtfKind kind;
    bool flag;     /* A struct has bit-fields, an enum is signed, a forward declaration is of a union. */
    uint32_t name; /* From btf_string. */
    uint32_t item_count; /* Members, parameters and so on; but the linkage of a function. */
    uint32_t size_or_type;
    BtfWords words; /* What follows the common part. */
} BtfType;

typedef struct BtfTable {
    Arena *arena;
    bool is_big_endian;
    ARRAY(BtfType) types; /* Type 1 is the first. */
    ARRAY(Text) strings;
    Table string_offsets;
    uint32_t string_bytes; /* Without the empty string, which comes first. */
} BtfTable;

/* The offset of the string, which must outlive the table. */
uint32_t btf_string(BtfTable *table, Text text);
/* The kernel refuses all of .BTF if a type, member, function or variable has a name that is no C identifier,
 * as Rust's `Option<u32>` is. Dots are allowed. */
bool btf_is_identifier(Text name);
/* As btf_string, but each character that the kernel would refuse is written in hexadecimal, which gives
 * `Option_3C_u32_3E_`, and an overlong name is cut. */
uint32_t btf_identifier(BtfTable *table, Text name);
/* 0 without memory, which btf_replace takes too. */
BtfId btf_add(BtfTable *table, BtfType type);
void btf_replace(BtfTable *table, BtfId id, BtfType type);

void btf_append(BtfTable *table, BtfWords *words, const uint32_t *more, size_t count);
#define BTF_APPEND(table, words, ...) \
    btf_append(table, words, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4)

/* Both sections start with the magic number and the version, and go on in words. */
void btf_put_magic(const BtfTable *table, Buffer *out);
void btf_put_words(const BtfTable *table, Buffer *out, const uint32_t *words, size_t count);
void btf_put_table(const BtfTable *table, Buffer *out);
/* Where btf_put_table puts the `words` of each type, by its number. NULL without memory. */
uint32_t *btf_word_offsets(const BtfTable *table);

#endif
