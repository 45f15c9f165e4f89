/* An object file in memory: sections, symbols and relocations, as ELF has them.
 *
 * Every kind of output builds an Object. Assembly text is a listing that is written on the side, so it meets
 * the same checks as an object file and cannot drift from it. There is no relaxation at this level: an
 * instruction keeps the size that it is emitted with, so a label has its final offset at once.
 *
 * When memory runs out, the functions that return a section or a symbol return an inert one, never NULL. */
#ifndef CODEGEN_MC_OBJECT_H
#define CODEGEN_MC_OBJECT_H

#include "codegen/mc/encoding.h"
#include "support/limits.h"

#include <elf.h>

/* Bytes of a section whose value depends on a symbol. object_resolve patches the bytes and drops the fixup,
 * or keeps it as a relocation against a symbol. With REL, the bytes then hold the addend as well. */
typedef struct Fixup {
    /* An object has many fixups, and nearly all are a symbol plus a small addend. Any other value lies in the
     * object's arena. Use fixup_value and fixup_set_value. */
    union {
        ObjectSymbol *symbol;
        const MCValue *large_value;
    };
    int32_t addend;         /* LARGE_VALUE if `large_value` is set. */
    uint32_t offset;        /* In the section. */
    uint32_t source_offset; /* In the module's IR, for messages; or 0. */
    uint8_t field;          /* Of the instruction at `offset`, as layout_index gives it; 0 for data. */
    uint8_t size, modifier; /* `size` counts the bytes at `offset`. */
    uint8_t relocation;     /* The ELF relocation type; 0 until the fixup becomes a relocation. */
} Fixup;

enum { LARGE_VALUE = INT32_MIN }; /* The `addend` of a fixup that has a `large_value`. */

static inline MCValue fixup_value(const Fixup *fixup)
{
    return UNLIKELY(fixup->addend == LARGE_VALUE) ? *fixup->large_value
                                                  : (MCValue){fixup->symbol, NULL, fixup->addend};
}

/* Sections that a linker keeps or drops together. */
typedef struct SectionGroup {
    ObjectSymbol *signature;
    bool is_comdat;         /* A linker keeps only the first group with this signature. */
    uint32_t index;         /* In the object's `groups`. */
    Table sections_by_name; /* Groups do not share sections, even of the same name. */
    ARRAY(struct Section *) members;
} SectionGroup;

typedef struct Section {
    Text name;
    SectionGroup *group;  /* Or NULL. */
    uint32_t type, flags; /* SHT_ and SHF_. */
    uint32_t entry_size;
    uint32_t index; /* In the object's `sections`. */
    uint64_t alignment, size;
    Buffer bytes;         /* Empty for SHT_NOBITS. */
    ObjectSymbol *symbol; /* The section symbol, at offset 0. */
    Buffer fixups;        /* Sorted by offset. Unlike an ARRAY, a Buffer frees what it outgrows. */
    /* How much of the section has been written to the listing. */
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

/* The parts of an ObjectSymbol that few symbols have. Each may be NULL. */
typedef struct SymbolExtras {
    struct SymbolAssignment *definition; /* The expression that the symbol was assigned. */
    SectionGroup *signed_group;          /* The group whose signature the symbol is. */
    ObjectSymbol *jump_table;            /* For an array of labels: the copy that its function uses. */
} SymbolExtras;

struct ObjectSymbol {
    Text name;
    Section *section; /* NULL for an undefined, common or absolute symbol. */
    uint64_t value;   /* The offset in the section; the alignment of a common symbol. */
    uint64_t size;
    SymbolExtras *extras; /* May be NULL; see symbol_extras. */
    uint32_t index; /* In the symbol table, from 1, after object_resolve; 0 if the table omits the symbol. */
    uint8_t binding, type, visibility; /* STB_, STT_ and STV_. */
    bool is_defined : 1, is_common : 1;
    bool is_temporary : 1;      /* A label that stays out of the symbol table. */
    bool is_loose : 1;          /* A temporary symbol that is not among the object's `symbols`. */
    bool is_referenced : 1;     /* A relocation or a directive names the symbol. */
    bool is_declared_local : 1; /* By the directive .local. */
    bool is_transient : 1;      /* A block's label, whose memory is reused for the next function. */
};

static inline SymbolExtras symbol_extras(const ObjectSymbol *symbol)
{
    return symbol->extras ? *symbol->extras : (SymbolExtras){0};
}

/* The label for a `blockaddress` of the IR. Optimization may have removed the block. */
typedef struct AddressTakenBlock {
    ObjectSymbol *label, *function;
} AddressTakenBlock;

/* The code from `offset` in the section up to the next entry has this debug location, which may be 0. */
typedef struct CodeLocation {
    uint32_t offset, debug_location;
} CodeLocation;

typedef struct ObjectFunction {
    const Symbol *source;
    ObjectSymbol *symbol; /* Holds the function's section, offset and size. */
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
    uint64_t content_size;         /* The bytes that all sections store together. */
    ARRAY(ObjectSymbol *) symbols; /* The named symbols and the section symbols. */
    ARRAY(ObjectFunction) functions;
    ARRAY(CodeLocation) locations;
    ARRAY(Text) inline_locations;       /* Copies of the functions' `inline_locations`, which do not last. */
    ARRAY(ObjectSymbol *) symbol_table; /* Filled by object_resolve. Local symbols come first. */

    Section *section; /* The current section, to which code and data are appended. */
    /* What is being emitted, for messages. */
    const Function *function;
    const Symbol *variable;
    Origin origin;
    uint32_t source_offset; /* In the module's IR, or 0. Within a function, see object_source_offset. */
    Text statement;         /* Of inline assembly. */

    bool has_label_tables; /* Some symbol has a `jump_table`. */
    bool is_measuring;     /* For inline_assembly_size: the object stores no bytes and reports no errors. */
    const Section *listed_section; /* The listing's current section; NULL if that is unknown. */
    struct FunctionLabels *labels; /* Of `function`. */
    ObjectSymbol *spare_labels;    /* Memory for the labels of the next function's blocks. */
    uint32_t spare_label_count;
    ARRAY(AddressTakenBlock) address_taken_blocks;
    ARRAY(ObjectSymbol *) assigned_symbols; /* The symbols with a `definition`, oldest first. */
    Table sections_by_name, block_addresses;
    Table symbols_by_name; /* Omits the symbols that the module's own table finds; see object_find_symbol. */
    ARRAY(ObjectSymbol *) module_symbols; /* By Symbol.index; filled by object_symbol_for. */
    struct Assembler *assembler;          /* Made for the first inline assembly. */
    struct LineTable *lines;              /* Made for the first function with source lines. */
    bool has_cie;
    uint64_t cie_offset; /* Of the common information entry in .eh_frame. */
    void *target_state;  /* Belongs to the target's ObjectHooks. */
    Section inert_section;
    ObjectSymbol inert_symbol;
    SymbolExtras inert_extras;
};

/* The module's target must have a TargetMC. Returns NULL without memory. */
Object *object_create(Module *module, Buffer *listing);
void object_destroy(Object *object);
/* Reports an error at the instruction, variable or statement that is being emitted. Returns false. */
REPORTS_LIKE_PRINTF(2) bool object_fail(const Object *object, const char *format, ...);

/* Returns the position in the module's IR of what is being emitted, or 0. */
static inline uint32_t object_source_offset(const Object *object)
{
    const Function *function = object->function;
    if (!function)
        return object->source_offset;
    bool is_in_ir = function->source == object->module->ir_text && object->origin.offset;
    return is_in_ir ? object->origin.offset : function->symbol->source_offset;
}

static inline void fixup_set_value(Object *object, Fixup *fixup, MCValue value)
{
    fixup->symbol = value.plus;
    fixup->addend = (int32_t)value.addend;
    if (UNLIKELY(value.minus || value.addend <= LARGE_VALUE || value.addend > INT32_MAX)) {
        static const MCValue without_memory;
        const MCValue *copy =
            arena_duplicate(&object->arena, &(MCValue){value.plus, value.minus, value.addend}, sizeof value);
        fixup->large_value = copy ? copy : &without_memory;
        fixup->addend = LARGE_VALUE;
    }
}

/* Returns NULL if the object has no symbol of this name yet. */
ObjectSymbol *object_find_symbol(const Object *object, Text name);
/* These find a group, section or symbol by name, or create it with a copy of the name. `group` may be NULL,
 * and object_group returns NULL without memory. `type` and `flags` apply only to a new section. */
SectionGroup *object_group(Object *object, Text signature, bool is_comdat);
ObjectSymbol *object_symbol(Object *object, Text name);
Section *object_section(Object *object, SectionGroup *group, Text name, uint32_t type, uint32_t flags);
/* As object_section, but a name such as .bss.x or .init_array decides the type and adds flags. */
Section *object_section_by_convention(Object *object, SectionGroup *group, Text name, uint32_t flags);
Section *object_standard_section(Object *object, const char *name);
/* The slow path of object_symbol_for. */
ObjectSymbol *object_add_symbol_for(Object *object, const Symbol *symbol);

/* These return the object's symbol for a symbol or a block address of the module. */
static inline ObjectSymbol *object_symbol_for(Object *object, const Symbol *symbol)
{
    bool is_known =
        symbol->index < object->module_symbols.count && object->module_symbols.items[symbol->index];
    return is_known ? object->module_symbols.items[symbol->index] : object_add_symbol_for(object, symbol);
}

ObjectSymbol *object_label_for(Object *object, Label label);
/* Returns the symbol's `extras` for writing, after creating them if need be. */
SymbolExtras *object_extras_for(Object *object, ObjectSymbol *symbol);
/* Creates a temporary symbol, which gets a name only if there is a listing. */
ObjectSymbol *object_temporary(Object *object, const char *stem, uint32_t number);
/* The name has the form .LBB3_7: `stem`, the number of the current function, and `number`. */
void object_name_temporary(Object *object, ObjectSymbol *symbol, const char *stem, uint32_t number);
/* Adds a temporary symbol to the object's `symbols`, so that a relocation can name it. */
void object_keep_label(Object *object, ObjectSymbol *symbol);
/* Lets inline assembly refer to a temporary symbol by name. */
void object_publish(Object *object, ObjectSymbol *symbol);
/* Defines the symbol as `value`, which may depend on symbols that are defined later. */
void object_assign(Object *object, ObjectSymbol *symbol, MCValue value);
/* Defines the symbol as a label at the end of the current section. */
bool object_define(Object *object, ObjectSymbol *symbol);

/* These append to the current section. `size` is 1, 2, 4 or 8 bytes, in the target's byte order. */
void object_put(Object *object, const void *bytes, size_t count);
void object_fill(Object *object, uint8_t byte, uint64_t count);
void object_put_value(Object *object, MCValue value, unsigned size);
/* Pads code with no-ops, and data with zeros. */
void object_align(Object *object, uint64_t alignment);

/* Records a fixup for the `size` bytes that were just appended. */
void object_add_fixup(Object *object, MCValue value, unsigned size, uint8_t field, uint8_t modifier);
/* The slow path of object_grow: makes room for `count` bytes. Returns false after an error. It also returns
 * false for a section that stores no bytes, whose size it then increases itself. */
bool object_reserve(Object *object, uint64_t count, bool is_zero);

/* Grows the current section, and returns where the new bytes go; NULL if it stores none, or after an error.
 * `is_zero` says that they will all be zero, which a section such as .bss requires. A section that stores no
 * bytes has no capacity, so it always takes the slow path. */
static inline uint8_t *object_grow(Object *object, uint64_t count, bool is_zero)
{
    Section *section = object->section;
    size_t start = section->bytes.length;
    bool has_room =
        count < section->bytes.capacity - start && object->content_size + count <= LIMIT_CONTENT_BYTES;
    if (UNLIKELY(!has_room) && !object_reserve(object, count, is_zero))
        return NULL;
    object->content_size += count;
    section->bytes.length = section->size = start + count;
    return (uint8_t *)section->bytes.data + start;
}

/* Encodes and appends an instruction. If an operand does not fit its field, the result is false, and the
 * caller must report the error. */
static ALWAYS_INLINE bool object_put_instruction(Object *object, const MCInstruction *instruction)
{
    const TargetMC *mc = object->mc;
    const Encoding *encoding = encoding_of(mc, instruction->opcode);
    InstructionBits bits;
    if (!encode_operands(mc, encoding, instruction, &bits))
        return false;
    unsigned size = encoding->size;
    uint8_t *room = object_grow(object, size, false);
    if (!room)
        return true;
    store_instruction(mc, bits, size, room);
    if (instruction->plus || instruction->minus) {
        MCValue value = {instruction->plus, instruction->minus, instruction->operands[instruction->symbolic]};
        object_add_fixup(object, value, size, layout_index(encoding, instruction->symbolic),
                         instruction->modifier);
    }
    return true;
}

static inline unsigned object_address_size(const Object *object)
{
    return object->module->layout.rules[0].bits / 8;
}

static inline bool value_is_absolute(MCValue value)
{
    return !value.plus && !value.minus;
}

/* Whether data of `size` bytes can hold the value, as signed or as unsigned. */
static inline bool fits_in_bytes(int64_t value, unsigned size)
{
    return fits_signed(value, 8 * size) || (uint64_t)value <= low_mask(8ULL * size);
}

/* A signature that the object neither defines nor refers to is a local symbol in its group's own section. */
static inline bool is_only_a_signature(const ObjectSymbol *symbol)
{
    return symbol_extras(symbol).signed_group && !symbol->is_defined && !symbol->is_referenced &&
           !symbol->is_common;
}

/* The limit on the size of a section or a symbol: half of the address space. */
static inline uint64_t object_largest_size(const Object *object)
{
    return low_mask(8ULL * object_address_size(object)) / 2;
}

/* Write and read a number of 1 to 8 bytes in the target's byte order. */
static inline void store_number(const Object *object, void *bytes, uint64_t number, unsigned size)
{
    bool is_big_endian = object->module->layout.is_big_endian;
    if (is_power_of_two(size))
        store_in_order(bytes, number, size, is_big_endian);
    else
        for (unsigned i = 0; i < size; i++)
            ((uint8_t *)bytes)[is_big_endian ? size - 1 - i : i] = (uint8_t)(number >> 8 * i);
}

static inline uint64_t load_number(const Object *object, const uint8_t *bytes, unsigned size)
{
    bool is_big_endian = object->module->layout.is_big_endian;
    if (is_power_of_two(size))
        return load_in_order(bytes, size, is_big_endian);
    uint64_t number = 0;
    for (unsigned i = 0; i < size; i++)
        number = number << 8 | bytes[is_big_endian ? i : size - 1 - i];
    return number;
}

/* Returns the !DILocation that a CodeLocation's `debug_location` stands for; empty if there is none. */
Text object_location_node(const Object *object, uint32_t debug_location);

/* Resolves the fixups against the transient labels of the function that has just been emitted. Its fixups
 * are those of `code` from `first_fixup` on. */
void object_resolve_branches(Object *object, Section *code, uint32_t first_fixup);
/* Patches each remaining fixup or makes it a relocation, and builds the symbol table. */
bool object_resolve(Object *object);
/* Writes a resolved object as a relocatable ELF file. */
void object_write_elf(const Object *object, Buffer *file);

#endif
