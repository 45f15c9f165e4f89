/* A parsed relocatable ELF file. The reader has checked every index and range in it. */
#ifndef EXEC_SIMULATOR_ELF_FILE_H
#define EXEC_SIMULATOR_ELF_FILE_H

#include "support/text.h"

typedef struct ElfRelocation {
    uint64_t offset; /* Within the section. */
    int64_t addend;  /* 0 in SHT_REL, where the section's bytes hold the addend. */
    uint32_t symbol, type;
} ElfRelocation;

/* The source position of the code from `offset` up to the next ElfLine. Line 0 is none. */
typedef struct ElfLine {
    uint64_t offset;
    const char *file;
    unsigned line, column;
} ElfLine;

typedef struct ElfSection {
    Text name;
    uint32_t type;
    uint64_t flags, size, alignment;
    uint8_t *bytes; /* A copy, which the linker patches; NULL for SHT_NOBITS. */
    ARRAY(ElfRelocation) relocations;
    const struct ElfSymbol *comdat; /* The signature of the section's COMDAT group, or NULL. */
    ARRAY(ElfLine) lines;           /* By offset. Only an object that was compiled from a module has them. */
    /* Set by the linker. */
    bool is_discarded; /* An earlier object has a group of the same signature. */
    uint64_t address;  /* 0 if the section is not loaded. */
} ElfSection;

typedef enum ElfDefinition {
    NOT_DEFINED,
    DEFINED_IN_SECTION,
    DEFINED_ABSOLUTE,
    DEFINED_COMMON
} ElfDefinition;

typedef struct ElfSymbol {
    Text name;
    ElfDefinition definition;
    ElfSection *section;
    uint64_t value, size; /* The value of a common symbol is its alignment. */
    bool is_local, is_weak, is_section;
    /* Set by the linker. */
    bool is_rebased; /* The symbol is a jump table whose offsets have been turned into addresses. */
    uint64_t address;
} ElfSymbol;

typedef struct ElfFile {
    const char *name;
    uint16_t machine;
    uint32_t flags;
    bool is_64_bit, is_big_endian;
    ElfSection *sections;
    ElfSymbol *symbols;
    uint32_t section_count, symbol_count;
} ElfFile;

/* Parses the bytes into `arena`, and keeps no pointer to them. Returns NULL after an error. */
ElfFile *elf_file_read(Arena *arena, const char *name, const void *bytes, size_t size);

/* Read and write an integer of `size` bytes in the given byte order. */
static inline uint64_t get_ordered(const uint8_t *bytes, unsigned size, bool is_big_endian)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value = value << 8 | bytes[is_big_endian ? i : size - 1 - i];
    return value;
}

static inline void set_ordered(uint8_t *bytes, unsigned size, bool is_big_endian, uint64_t value)
{
    for (unsigned i = 0; i < size; i++, value >>= 8)
        bytes[is_big_endian ? size - 1 - i : i] = (uint8_t)value;
}

#endif
