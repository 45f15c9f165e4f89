/* The description of a target's machine code, after LLVM's MC layer. Each instruction has an Encoding,
 * with its fixed bits and the fields of its operands, and an AssemblyForm, with its syntax. The encoder, the
 * decoder, the assembly printer and the assembler all read those and nothing else. */
#ifndef CODEGEN_MC_TARGET_MC_H
#define CODEGEN_MC_TARGET_MC_H

#include "mir/function.h"

typedef struct TargetMC TargetMC;
typedef struct Object Object;
typedef struct ObjectSymbol ObjectSymbol;
typedef struct AsmScanner AsmScanner;

enum { MOST_MACHINE_OPERANDS = MOST_TARGET_OPERANDS, MOST_INSTRUCTION_BYTES = 16 };

/* A relocatable value: plus - minus + addend. Either symbol may be NULL. */
typedef struct MCValue {
    ObjectSymbol *plus, *minus;
    int64_t addend;
} MCValue;

/* An instruction that is ready to be encoded. Its operands have the same positions as in MIR, and a register
 * operand holds the register's hardware number. At most one operand depends on symbols: its position is
 * `symbolic`, and its value is plus - minus + operands[symbolic]. */
typedef struct MCInstruction {
    Opcode opcode;
    uint8_t symbolic;
    uint8_t modifier; /* Selects a part of the address: a target flag of MIR, or 0 for all. */
    int64_t operands[MOST_MACHINE_OPERANDS];
    ObjectSymbol *plus, *minus;
} MCInstruction;

static inline bool is_symbolic(const MCInstruction *instruction, unsigned position)
{
    return (instruction->plus || instruction->minus) && instruction->symbolic == position;
}

/* How to print and parse one kind of operand. The notation of an address also handles the operands that
 * follow the base register. */
typedef struct Notation {
    void (*print)(Buffer *text, const TargetMC *machine, const MCInstruction *instruction, unsigned position);
    /* Returns false if the text is no such operand. The caller then moves the scanner back. */
    bool (*scan)(AsmScanner *scanner, MCInstruction *instruction, unsigned position);
} Notation;

/* Moves some bits of an operand's value into a word of the instruction: word |= rotate_left(value) & mask. */
typedef struct PieceMove {
    uint64_t mask;
    uint8_t rotation, word;
} PieceMove;

/* The range and the pieces of an OperandField, precomputed for the encoder.
 * A value fits if value + bias <= span as unsigned numbers, and if its `unencoded_bits` are zero. */
typedef struct FieldLayout {
    uint64_t bias, span, unencoded_bits;
    uint64_t symbolic_bits; /* Those of the OperandField. */
    uint8_t piece_count;
    bool is_plain; /* There are no `unencoded_bits`, and at most one piece, which lies in the first word. */
    PieceMove pieces[MOST_FIELD_PIECES];
} FieldLayout;

/* How an instruction becomes bytes. The table has no pointers, so it needs no relocation at start-up. A
 * pseudo-instruction has a size only if it has an `expansion`, or if the target's `lower` hook expands it. */
typedef struct Encoding {
    uint8_t size;  /* In bytes. */
    bool has_bits; /* False for a pseudo-instruction. */
    /* lay_out_encoding derives the next five members from the instruction's TargetSignature. */
    uint8_t operand_count, tied;
    /* Bit i is set if the field of operand i holds a register, or a number. */
    uint8_t register_fields, number_fields;
    uint64_t fields; /* Byte i, from the lowest up, is the index of operand i's entry in TargetMC.layouts. */
    uint64_t bits, second_bits; /* Of the first unit, and of the second if there is one. */
} Encoding;

/* What an assembler knows of an instruction besides its encoding. Either member may be NULL. */
typedef struct AssemblyForm {
    const char *syntax;              /* `$1` is operand 1. */
    const struct Rewrite *expansion; /* The instructions that take its place; see parse_expansion. */
} AssemblyForm;

/* The relocation for `size` bytes of data that hold an address, or the distance from themselves to one. */
typedef struct DataRelocation {
    uint8_t size, type;
    bool is_relative;
    int64_t accumulates; /* With 1 or -1, the value is added to the bytes or subtracted. gisel only links
                            these. */
} DataRelocation;

/* Bits of the ELF header's e_flags, and a first line of assembly text, that depend on features. */
typedef struct OutputOption {
    FeatureTest when;
    uint32_t elf_flags;
    const char *directive;
} OutputOption;

/* DWARF's number for a register in the bank of `class_id` is `first` plus the register's own number. */
typedef struct DwarfRegisters {
    uint8_t class_id, first;
} DwarfRegisters;

/* What the unwind tables need of the description's `frame`; see FrameModel. */
typedef struct FrameOpcodes {
    Register return_address;
    Opcode add_immediate, add, load_upper;
} FrameOpcodes;

/* Another spelling of an instruction. It applies when the operands that its syntax omits equal `operands`. */
typedef struct Alias {
    Opcode opcode;
    bool is_printed;
    const char *syntax;
    int64_t operands[MOST_MACHINE_OPERANDS];
} Alias;

struct TargetMC {
    /* Entry i of these two is for opcode FIRST_TARGET_OPCODE + i. */
    TABLE(Encoding) encodings;
    TABLE(AssemblyForm) forms;
    TABLE(OperandField *const) fields; /* The target's. */
    /* Entry i + 1 is for the target's field i. Entry 0, for an operand without a field, accepts any value and
     * encodes nothing. */
    TABLE(FieldLayout) layouts;
    TABLE(Alias) aliases;
    uint8_t unit; /* The bytes of the shortest instruction, and of the word that the fields describe. */
    Opcode no_operation;
    bool is_big_endian; /* Of such a word in memory. */
    /* For a byte order that is neither: permutes the bits of a little-endian word, both ways. May be NULL. */
    uint64_t (*reorder_word)(uint64_t word);

    /* A relative field counts bytes from the start of its instruction. Otherwise it counts units from the
     * end. */
    bool counts_from_start;
    TABLE(OutputOption) options;
    TABLE(TargetFlag) flags; /* The target's `operand_flags`. */

    /* Assembly text. The three hooks may be NULL. */
    const char *ignored_directive; /* Sets options of other assemblers. May be NULL. */
    bool aligns_by_logarithm;      /* .align means .p2align, not .balign. */
    char comment;
    const char *register_prefix;
    bool (*is_register_name)(Text name);
    bool (*is_reserved_word)(Text name); /* A symbol of that name needs quotes. */
    /* Prints a memory operand of inline assembly. The default is offset(base). */
    void (*print_address)(Buffer *text, Text base, int64_t offset);

    /* ELF. */
    uint16_t elf_machine;
    bool has_explicit_addends; /* RELA, not REL. */
    bool has_stack_note;
    bool has_section_groups; /* Otherwise the members of a comdat are weak symbols in ordinary sections. */
    TABLE(DataRelocation) data_relocations;
    /* Replaces that table where the type depends on the symbol. Returns 0 if there is none. May be NULL. */
    uint8_t (*data_relocation)(const ObjectSymbol *symbol, unsigned size);
    /* If set, jump tables stand in this section as global symbols with this prefix, and hold offsets into
     * the section of their function. Otherwise they are in .rodata, and hold addresses, or in
     * position-independent code 32-bit distances from the table. */
    const char *jump_table_section, *jump_table_prefix;

    TABLE(DwarfRegisters) dwarf_registers; /* If there are any, each function gets an entry in .eh_frame. */
    FrameOpcodes frame;
    bool has_line_tables;

    /* Finishes `lowered`, whose operands are copies of MIR's, for encoding. The hook may emit further
     * instructions before `lowered`. May be NULL. */
    void (*lower)(Object *object, const Instruction *instruction, MCInstruction *lowered);
    /* Runs after all code and data, to add sections such as BTF. Those also appear in assembly text. May be
     * NULL. */
    void (*finish_object)(Object *object);
};

static inline const Encoding *encoding_of(const TargetMC *machine, Opcode opcode)
{
    return &machine->encodings.items[opcode - FIRST_TARGET_OPCODE];
}

static inline const AssemblyForm *form_of(const TargetMC *machine, Opcode opcode)
{
    return &machine->forms.items[opcode - FIRST_TARGET_OPCODE];
}

/* Returns the index in TargetMC.layouts for the operand at `position`; 0 if it has no field. */
static inline uint8_t layout_index(const Encoding *encoding, unsigned position)
{
    return (uint8_t)(encoding->fields >> 8 * position);
}

/* Returns NULL if the operand has no field. */
static inline const OperandField *field_of(const TargetMC *machine, const MCInstruction *instruction,
                                           unsigned position)
{
    unsigned index = layout_index(encoding_of(machine, instruction->opcode), position);
    return index ? machine->fields.items[index - 1] : NULL;
}

/* Returns 0 if the table has no such relocation. */
static inline uint8_t find_data_relocation(const TargetMC *mc, unsigned size, bool is_relative)
{
    for (uint32_t i = 0; i < mc->data_relocations.count; i++)
        if (mc->data_relocations.items[i].size == size &&
            mc->data_relocations.items[i].is_relative == is_relative &&
            !mc->data_relocations.items[i].accumulates)
            return mc->data_relocations.items[i].type;
    return 0;
}

/* Prints the instruction as assembly, with no indentation or line end. */
void print_machine_instruction(Buffer *text, const TargetMC *machine, const MCInstruction *instruction);

#endif
