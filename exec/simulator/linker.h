/* Joins objects into one program: gives their sections addresses, binds their symbols and applies their
 * relocations. From low addresses to high there are the code, an address for each symbol that no object
 * defines, and the data, so that a small program fits the short address fields of any machine. */
#ifndef EXEC_SIMULATOR_LINKER_H
#define EXEC_SIMULATOR_LINKER_H

#include "exec/simulator/cpu.h"
#include "exec/simulator/elf_file.h"

enum { OUTSIDE_SPACING = 16 };

/* What has an address: a section, or a symbol with a name. */
typedef struct Placed {
    uint64_t address, size;
    Text name;
    const ElfFile *object;
    const ElfSection *section;
    uint32_t order; /* Breaks ties. */
} Placed;

typedef struct Linked {
    /* Set these. */
    Arena *arena;
    const TargetMC *machine;
    const TargetSim *processor;
    ARRAY(ElfFile *) objects;
    /* Whether a weak symbol that no object defines still has an address. */
    bool (*is_served)(void *user, Text name);
    void *user;
    uint64_t code_start, data_start; /* The lowest addresses that they may have. */

    uint8_t *code;
    uint64_t code_size;
    uint64_t outside_start;
    ARRAY(Text) outside; /* The symbols that no object defines, OUTSIDE_SPACING apart. */
    uint64_t end;
    ARRAY(Placed) sections, symbols; /* By address. */
    Table definitions, locals, outside_addresses;
    Table comdats; /* From a signature to the object whose group is kept. */
} Linked;

bool link_objects(Linked *linked);

/* A global symbol, or else the first local one of that name. 0 if no object defines it. */
uint64_t linked_address(const Linked *linked, Text name);
typedef ARRAY(uint64_t) Addresses;
/* The functions that the sections of one type, such as SHT_INIT_ARRAY, list; by rising priority. */
Addresses linked_constructors(const Linked *linked, Arena *arena, uint32_t type);
/* Loads the sections that overlap a new page. */
void linked_fill_page(const Linked *linked, Page *page);
/* The section that holds the address, or that it lies just behind. NULL if there is none. */
const Placed *linked_section_near(const Linked *linked, uint64_t address);
/* The last symbol of that section which starts at or before the address, or else the section. */
const Placed *linked_symbol_near(const Linked *linked, uint64_t address);
/* Its index in `outside`, which is past the end if the address is that of no such symbol. */
static inline uint64_t linked_outside_index(const Linked *linked, uint64_t address)
{
    return (address - linked->outside_start) / OUTSIDE_SPACING;
}

#endif
