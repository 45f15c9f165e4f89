/* The operands of INLINEASM and INLINEASM_BR, as LLVM lays them out: the assembly text, an immediate of
 * ASSEMBLY_* flags, groups of operands, and an optional !srcloc. `$n` in the text refers to group n. A group
 * starts with a flag word (InlineAsm::Flag): the kind in bits 0-2, the number of operands in bits 3-15, a
 * detail in bits 16-29, and GROUP_IS_TIED. */
#ifndef MIR_INLINE_ASSEMBLY_H
#define MIR_INLINE_ASSEMBLY_H

#include "mir/target.h"

enum { ASSEMBLY_TEXT, ASSEMBLY_PROPERTIES, ASSEMBLY_FIRST_GROUP }; /* Operand positions. */

enum {
    ASSEMBLY_HAS_SIDE_EFFECTS = 1 << 0,
    ASSEMBLY_ALIGNS_STACK = 1 << 1,
    ASSEMBLY_IS_INTEL = 1 << 2,
    ASSEMBLY_MAY_LOAD = 1 << 3,
    ASSEMBLY_MAY_STORE = 1 << 4,
    ASSEMBLY_IS_CONVERGENT = 1 << 5,
};

typedef enum GroupKind {
    GROUP_NONE,
    GROUP_USE,
    GROUP_DEF,
    GROUP_EARLY_DEF, /* An early-clobber result: written before the inputs are read. */
    GROUP_CLOBBER,
    GROUP_IMMEDIATE, /* A number, a symbol or a block. */
    GROUP_MEMORY,    /* A base, an offset, and the immediate ConstraintLetters.addition. */
} GroupKind;

enum { LARGEST_GROUP = 0x1fff, LARGEST_GROUP_DETAIL = 0x3fff, MEMORY_CONSTRAINT_M = 4 };

#define GROUP_IS_TIED 0x80000000U

/* `detail` is LLVM's number for a register class or a memory constraint, or 0. If GROUP_IS_TIED is added to
 * the word, `detail` is instead the number of the group that has the same registers. */
static inline uint32_t flag_word(GroupKind kind, uint32_t size, uint32_t detail)
{
    return (uint32_t)kind | size << 3 | detail << 16;
}

static inline GroupKind flag_word_kind(int64_t word)
{
    return (GroupKind)(word & 7);
}

/* Returns the number of operands that follow the flag word. */
static inline uint32_t flag_word_size(int64_t word)
{
    return (uint32_t)word >> 3 & LARGEST_GROUP;
}

static inline uint32_t flag_word_detail(int64_t word)
{
    return (uint32_t)word >> 16 & LARGEST_GROUP_DETAIL;
}

/* A constraint letter that stands for a register class. */
typedef struct RegisterLetter {
    char letter;
    uint8_t class_id;
    uint8_t detail;      /* LLVM's number for the class, as flag_word takes it. */
    FeatureSet features; /* The features that the letter requires. */
} RegisterLetter;

/* A constraint letter that stands for the numbers from `least` to `most` in which `zero_bits` are clear. */
typedef struct NumberLetter {
    char letter;
    int64_t least, most, zero_bits;
} NumberLetter;

/* The constraints that a target adds to the common letters i, n, s, X, m, o and p. */
typedef struct ConstraintLetters {
    TABLE(RegisterLetter) registers; /* The first entry is `r`. */
    TABLE(NumberLetter) numbers;
    uint32_t offset_bits;  /* Every load and store can add a signed offset of this size. */
    char base_only_letter; /* The letter for a memory operand without an offset, or 0. */
    int64_t addition;      /* The target's code for "base plus offset", which ends a memory group. */
} ConstraintLetters;

#endif
