/* An object in memory: sections, symbols and relocations, as ELF has them.
 *
 * Every kind of output builds one. Assembly text is a listing that is written on the side, so it meets the
 * same checks as an object file and cannot drift from it. No instruction changes its size once it is emitted:
 * a label has its final offset at once, and only fixups wait.
 *
 * Without memory the functions here return inert sections and symbols, never NULL. */
#ifndef CODEGEN_MC_OBJECT_H
#define CODEGEN_MC_OBJECT_H

#include "codegen/mc/target_mc.h"

#include <elf.h>

/* A place that waits for the value of an expression. One that object_resolve leaves is a relocation, for
 * `plus` and `addend`. With REL, the addend is in the section's bytes as well. */
typedef struct Fixup {
    MCValue value;
    uint32_t offset;
    uint32_t source_offset; /* In the module's IR, for messages; or 0. */
    uint16_t opcode;        /* Of the instruction at `offset`; 0 for `size` bytes of data. */
    uint8_t operand, size, modifier;
    uint8_t relocation; /* Its type, once it is one. */
} Fixup;

/* Sections that a linker keeps or drops together. */
typedef struct SectionGroup {
    ObjectSymbol *signature;
    bool is_comdat; /* A linker keeps only the first group with this signature. */
    uint32_t index; /* In the object's `groups`. */
    ARRAY(struct Section *) members;
} SectionGroup;

typedef struct Section {
    Text name;
    SectionGroup *group;  /* NULL if it is in none. Each group can have its own section of a name. */
    uint32_t type, flags; /* SHT_ and SHF_. */
    uint32_t entry_size;
    uint32_t index; /* In the object's `sections`. */
    uint64_t alignment, size;
    Buffer bytes;         /* Empty for SHT_NOBITS. */
    ObjectSymbol *symbol; /* Stands for its start. */
    Buffer fixups;        /* By offset. They outweigh the code, and an ARRAY would keep what it outgrows. */
    /* How much of it the listing has. */
    bool is_listed;
    uint32_t listed_fixups;
    uint64_t listed_size;
} Section;

static inline uint32_t fixup_count(const Section *section)
{
    return (uint32_t)(section->fixups.length / sizeof(Fixup));
}

static inline Fixup *fixup_at(const Section *section, uint32_t index)
{
    return (Fixup *)(void *)section->fixups.data + index;
}

struct ObjectSymbol {
    Text name;
    Section *section; /* NULL if it is undefined, common or a plain number. */
    uint64_t value;   /* Its offset in the section; the alignment of a common symbol. */
    uint64_t size;
    struct Definition *definition; /* Set if it is defined in terms of others. */
    SectionGroup *signed_group;    /* Set if it is the signature of a group. */
    ObjectSymbol *jump_table;      /* Of a table of labels: the copy that its function uses. */
    uint32_t index; /* In the symbol table, from 1, after object_resolve; 0 if it is left out. */
    uint8_t binding, type, visibility; /* STB_, STT_ and STV_. */
    bool is_defined, is_common;
    bool is_temporary;  /* A label that stays out of the symbol table. */
    bool is_needed;     /* A relocation names it, or a directive does. */
    bool is_kept_local; /* By .local. */
    bool is_transient;  /* A label that is gone after object_settle_jumps. */
};

/* The address of a block that the IR takes. Optimization may have removed the block. */
typedef struct TakenBlock {
    ObjectSymbol *label, *function;
} TakenBlock;

/* The code from `offset` in the section up to the next entry has this debug location, which may be 0. */
typedef struct CodeLocation {
    uint32_t offset, debug_location;
} CodeLocation;

typedef struct ObjectFunction {
    const Symbol *source;
    ObjectSymbol *symbol; /* Has its section, offset and size. */
    uint64_t frame_size;
    uint32_t first_location, location_count; /* In the object's `locations`. */
} ObjectFunction;

struct Object {
    Context *context;
    Arena arena;
    Module *module;
    const TargetMC *mc;
    Buffer *listing; /* NULL unless assembly text is wanted. */

    ARRAY(Section *) sections;
    ARRAY(SectionGroup *) groups;
    uint64_t content_size;         /* Of all their bytes. */
    ARRAY(ObjectSymbol *) symbols; /* Those that have a name, and those of sections. */
    ARRAY(ObjectFunction) functions;
    ARRAY(CodeLocation) locations;
    ARRAY(Text) inline_locations;
    ARRAY(ObjectSymbol *) symbol_table; /* After object_resolve. Local symbols come first. */

    Section *section; /* The current one. */
    /* What is being emitted, for messages. */
    const Function *function;
    const Symbol *variable;
    Origin origin;
    uint32_t source_offset; /* In the module's IR, or 0. */
    Text statement;         /* Of inline assembly. */

    bool has_label_tables; /* Some symbol has a `jump_table`. */
    bool is_measuring;     /* It keeps only sizes, and drops errors. */
    const Section *listed_section;
    struct FunctionLabels *labels; /* Of `function`. */
    ARRAY(TakenBlock) taken_blocks;
    ARRAY(ObjectSymbol *) pending; /* Those with a definition, oldest first. */
    Table sections_by_name, symbols_by_name, block_addresses;
    ARRAY(ObjectSymbol *) module_symbols; /* By Symbol.index; NULL until it is asked for. */
    struct Assembler *assembler;          /* Made for the first inline assembly. */
    void *target_state;                   /* For the hooks. */
    Section inert_section;
    ObjectSymbol inert_symbol;
};

/* The module's target must have a Machine. NULL without memory. */
Object *object_create(Module *module, Buffer *listing);
void object_destroy(Object *object);
/* Reports at what is being emitted. Returns false. */
REPORTS_LIKE_PRINTF(2) bool object_fail(const Object *object, const char *format, ...);

/* The group with that signature, which is copied. NULL without memory. */
SectionGroup *object_group(Object *object, Text signature, bool is_comdat);
/* The section of that name in the group, which may be NULL. A new section gets this type and these flags. The
 * name is copied. */
Section *object_section(Object *object, SectionGroup *group, Text name, uint32_t type, uint32_t flags);
/* Likewise, but a name such as .bss.x or .init_array decides the type and adds flags. */
Section *object_section_by_convention(Object *object, SectionGroup *group, Text name, uint32_t flags);
/* The same, in no group and with no flags of the caller's. */
Section *object_standard_section(Object *object, const char *name);
/* The symbol of that name, undefined if it is new. The name is copied. */
ObjectSymbol *object_symbol(Object *object, Text name);
/* What stands for a symbol of the module. Once that is emitted, it has its section and offset. */
ObjectSymbol *object_symbol_for(Object *object, const Symbol *symbol);
/* The same for a symbol or a block. */
ObjectSymbol *object_label_for(Object *object, Label label);
/* A new temporary symbol. A listing calls it .L, `stem`, the number of the function, _ and `number`. */
ObjectSymbol *object_temporary(Object *object, const char *stem, uint32_t number);
void object_name_temporary(Object *object, ObjectSymbol *symbol, const char *stem, uint32_t number);
/* Lets assembly text name a temporary symbol. */
void object_publish(Object *object, ObjectSymbol *symbol);
/* Defines the symbol as `value`, which may depend on symbols that are still to come. */
void object_assign(Object *object, ObjectSymbol *symbol, MCValue value);

/* These add to the end of the current section. */
bool object_define(Object *object, ObjectSymbol *symbol);
void object_put(Object *object, const void *bytes, size_t count);
void object_fill(Object *object, uint8_t byte, uint64_t count);
/* In the target's byte order. `size` is 1, 2, 4 or 8. */
void object_put_number(Object *object, uint64_t number, unsigned size);
void object_put_value(Object *object, MCValue value, unsigned size);
/* Its operands must fit; see misfit_operand. */
void object_put_instruction(Object *object, const MCInstruction *instruction);
/* Pads code with instructions that do nothing, and data with zeros. */
void object_align(Object *object, uint64_t alignment);

static inline unsigned object_address_size(const Object *object)
{
    return object->module->layout.rules[0].bits / 8;
}

/* A signature that the object neither defines nor refers to is a local symbol in its group's own section. */
static inline bool is_only_a_signature(const ObjectSymbol *symbol)
{
    return symbol->signed_group && !symbol->is_defined && !symbol->is_needed && !symbol->is_common;
}

/* Of a section or a symbol: half of the address space. */
static inline uint64_t object_largest_size(const Object *object)
{
    return low_mask(8ULL * object_address_size(object)) / 2;
}

/* Writes the low `size` bytes of a number in the target's byte order. */
void store_number(const Object *object, void *bytes, uint64_t number, unsigned size);
uint64_t load_number(const Object *object, const uint8_t *bytes, unsigned size);
/* The !DILocation that a CodeLocation's `debug_location` stands for; empty if there is none. */
Text object_location_node(const Object *object, uint32_t debug_location);

/* Resolves the fixups of transient labels in the function that has just been emitted. */
void object_settle_jumps(Object *object, const ObjectSymbol *function);
/* Settles each fixup or makes it a relocation, and makes the symbol table. */
bool object_resolve(Object *object);
/* A relocatable ELF file of a resolved object. */
void object_write_elf(const Object *object, Buffer *file);

#endif
