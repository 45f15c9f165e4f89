/* The description of a target's machine code, after LLVM's MC layer. Each instruction has one row: its fixed
 * bits, the fields of its operands, and its syntax. The encoder, the decoder, the assembly printer and the
 * assembler all read that row and nothing else. */
#ifndef CODEGEN_MC_TARGET_MC_H
#define CODEGEN_MC_TARGET_MC_H

#include "mir/function.h"

typedef struct BitField BitField;
typedef struct TargetMC TargetMC;
typedef struct Object Object;
typedef struct ObjectSymbol ObjectSymbol;
typedef struct AsmScanner AsmScanner;

enum { MOST_MACHINE_OPERANDS = 4, MOST_INSTRUCTION_BYTES = 16, MOST_MODIFIERS = 3 };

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
    bool is_register;
} Notation;

/* RANGE_EITHER accepts a value that fits as signed or as unsigned, and decodes as signed. */
typedef enum Range { RANGE_UNSIGNED, RANGE_SIGNED, RANGE_EITHER } Range;

/* Where an operand lies among the up to 128 bits of an instruction. */
struct BitField {
    const Notation *notation;
    struct {
        uint8_t shift, width;
    } pieces[2]; /* The low bits of the value, then the rest. */
    uint8_t range;
    uint8_t relocations[MOST_MODIFIERS]; /* The ELF relocation type by modifier; 0 if there is none. */
    uint8_t scale_log2;                  /* So many low bits of the value are zero, and are not stored. */
    bool is_relative;       /* The field counts TargetMC.unit from the next instruction to the address. */
    uint64_t symbolic_bits; /* Set in the instruction when the operand is an address. */
};

typedef struct Layout {
    uint8_t size;
    const BitField *fields[MOST_MACHINE_OPERANDS];
} Layout;

/* `$1` in the syntax is operand 1. A pseudo-instruction has no syntax, and a layout only for its size. */
typedef struct Encoding {
    const Layout *layout;
    uint64_t bits;
    const char *syntax;
} Encoding;

/* Another spelling of an instruction. It applies when the operands that its syntax omits equal `operands`. */
typedef struct Alias {
    Opcode opcode;
    bool is_printed;
    const char *syntax;
    int64_t operands[MOST_MACHINE_OPERANDS];
} Alias;

/* Hooks for what a target adds to an object, such as BPF's type information. Each may be NULL. */
typedef struct ObjectHooks {
    /* Runs before a function's code. The function's entry is the last of the object's `functions`. */
    void (*begin_function)(Object *object, const Function *function);
    /* Runs before each instruction that makes code, inline assembly included. The code starts at the end of
     * the object's current section. */
    void (*see_instruction)(Object *object, const Function *function, const Instruction *instruction);
    /* Runs after all code and data. The bytes that the hook adds also appear in assembly text. */
    void (*finish)(Object *object);
} ObjectHooks;

struct TargetMC {
    const Encoding *encodings; /* Entry i is opcode FIRST_TARGET_OPCODE + i. */
    uint32_t encoding_count;
    TABLE(Alias) aliases;
    const uint8_t *register_numbers; /* By physical_number. */
    uint8_t unit;                    /* Bytes in the shortest instruction. */
    Opcode no_operation;
    uint8_t modifier_shifts[MOST_MODIFIERS]; /* By modifier: the lowest address bit that it selects. */
    /* Convert between `unit` bytes in memory and the instruction word that the tables describe. */
    uint64_t (*load_word)(const uint8_t *bytes);
    void (*store_word)(uint8_t *bytes, uint64_t word);

    /* Assembly text. */
    char comment;
    const char *register_prefix;
    bool (*is_register_name)(Text name);
    bool (*is_reserved_word)(Text name); /* A symbol of that name needs quotes. */
    /* Prints a memory operand of inline assembly. */
    void (*print_address)(Buffer *text, Text base, int64_t offset);

    /* ELF. */
    uint16_t elf_machine;
    bool has_explicit_addends; /* RELA, not REL. */
    bool has_stack_note;
    bool has_section_groups; /* Otherwise the members of a comdat are weak symbols in ordinary sections. */
    /* The type of the relocation for `size` bytes of data; 0 if there is none. */
    uint8_t (*data_relocation)(const ObjectSymbol *symbol, unsigned size);
    /* If set, jump tables stand in this section as global symbols with this prefix, and hold offsets into
     * the section of their function. Otherwise they hold addresses, in .rodata. */
    const char *jump_table_section, *jump_table_prefix;
    const char *weak_routine; /* A routine that generated code calls through a weak symbol, or NULL. */

    /* Finishes `lowered`, whose operands are copies of MIR's, for encoding. The hook may emit further
     * instructions before `lowered`. May be NULL. */
    void (*lower)(Object *object, const Instruction *instruction, MCInstruction *lowered);
    const ObjectHooks *hooks; /* May be NULL. */
};

static inline const Encoding *encoding_of(const TargetMC *machine, Opcode opcode)
{
    return &machine->encodings[opcode - FIRST_TARGET_OPCODE];
}

static inline const BitField *field_of(const TargetMC *machine, const MCInstruction *instruction,
                                       unsigned position)
{
    return encoding_of(machine, instruction->opcode)->layout->fields[position];
}

bool field_fits(const BitField *field, int64_t value);
/* Returns the position of the first numeric operand that does not fit its field; -1 if all fit. */
int misfit_operand(const TargetMC *machine, const MCInstruction *instruction);
/* Encodes the instruction, with zero for a symbolic operand, and returns its size. */
unsigned encode_instruction(const TargetMC *machine, const MCInstruction *instruction, uint8_t *bytes);
/* Replaces one operand of the instruction at `bytes`. */
void patch_field(const TargetMC *machine, const BitField *field, int64_t value, uint8_t *bytes);
/* Returns the size, or 0 if the bytes start no instruction. Where rows share an encoding, the first wins. */
unsigned decode_instruction(const TargetMC *machine, const uint8_t *bytes, size_t count,
                            MCInstruction *instruction);
/* Prints the instruction as assembly, with no indentation or line end. */
void print_machine_instruction(Buffer *text, const TargetMC *machine, const MCInstruction *instruction);

#endif
