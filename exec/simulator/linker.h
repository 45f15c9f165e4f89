/* A static linker: gives the sections of several objects addresses, resolves their symbols and applies their
 * relocations. From low addresses to high come the code, a stub address for each import (a symbol that no
 * object defines), and the data. The layout is compact so that a small program fits short address fields. */
#ifndef EXEC_SIMULATOR_LINKER_H
#define EXEC_SIMULATOR_LINKER_H

#include "exec/simulator/cpu.h"
#include "exec/simulator/elf_file.h"

enum { IMPORT_SPACING = 16 }; /* An import may be a variable, such as stdout, so each has some room. */

/* The address range of a section or of a named symbol. */
typedef struct Placement {
    uint64_t address, size;
    Text name;
    const ElfFile *object;
    const ElfSection *section;
    uint32_t order; /* Of several symbols at one address, the one with the lowest `order` names it. */
} Placement;

typedef struct LinkedProgram {
    /* The inputs of link_objects. */
    Arena *arena;
    const Target *target;
    ARRAY(ElfFile *) objects;
    /* Whether an undefined weak symbol becomes an import; if not, its address is 0. NULL accepts all. */
    bool (*can_import)(void *user, Text name);
    void *user;
    uint64_t code_start, data_start; /* The lowest addresses that code and data may have. */
    const Module *module;            /* Gives the data layout. */

    uint8_t *code;
    void *decoded; /* The storage of Cpu.decoded, which all runs of the program share. */
    uint64_t code_size, imports_start, end;
    ARRAY(Text) imports;                /* Their addresses are IMPORT_SPACING apart. */
    ARRAY(Placement) sections, symbols; /* Sorted by address. */
    Table globals, locals;              /* From a name to its SymbolDefinition. */
    Table import_symbols;               /* From a name to the ElfSymbol that has the import's address. */
    Table comdats;                      /* From a signature to the object whose group is kept. */
    ElfSection got;                     /* The global offset table. */
    uint64_t got_used;
    Table distances; /* From the address of an instruction with a relative flag to its distance. */
} LinkedProgram;

bool link_objects(LinkedProgram *program);

/* The address of the global symbol of that name, else of the first local one, else 0. */
uint64_t linked_address(const LinkedProgram *program, Text name);
typedef ARRAY(uint64_t) Addresses;
/* The functions listed in the sections of one type, such as SHT_INIT_ARRAY, by rising priority. */
Addresses linked_constructors(const LinkedProgram *program, Arena *arena, uint32_t type);
/* Initializes the parts of a new page that sections occupy. */
void linked_fill_page(const LinkedProgram *program, Page *page);
/* The section that holds the address, or ends just before it. NULL if there is none. */
const Placement *linked_section_near(const LinkedProgram *program, uint64_t address);
/* The last symbol of that section which starts at or before the address, or else the section itself. */
const Placement *linked_symbol_near(const LinkedProgram *program, uint64_t address);
/* The name of the import that the address lies in, or an empty text. */
Text linked_import_name(const LinkedProgram *program, uint64_t address);

/* ---- relocations.c, for a target without TargetSim.relocate ---- */

bool needs_got_entry(const Target *target, uint32_t type);
/* Tests for a relocation that reuses another's distance, as RISC-V's %pcrel_lo does that of a %pcrel_hi. It
 * must be applied after the other. */
bool is_paired_relocation(const Target *target, uint32_t type);
/* Returns NULL, or why the relocation cannot be applied. */
const char *relocate_by_description(LinkedProgram *program, const RelocationSite *site);

#endif
