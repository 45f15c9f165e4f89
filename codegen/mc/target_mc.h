/* Machine code as tables. Each instruction has one row: its fixed bits, where its operands lie, and its text.
 * The encoder, the decoder, the assembly printer and the assembler all read that row and nothing else. */
#ifndef CODEGEN_MC_TARGET_MC_H
#define CODEGEN_MC_TARGET_MC_H

#include "mir/function.h"

typedef struct BitField BitField;
typedef struct TargetMC TargetMC;
typedef struct Object Object;
typedef struct ObjectSymbol ObjectSymbol;
typedef struct AsmScanner AsmScanner;

enum { MOST_MACHINE_OPERANDS = 4, MOST_INSTRUCTION_BYTES = 16, MOST_MODIFIERS = 3 };

/* plus - minus + addend. Either symbol may be absent. */
typedef struct MCValue {
    ObjectSymbol *plus, *minus;
    int64_t addend;
} MCValue;

/* The operands stand where MIR has them, and a register is its number in the machine. At most one operand is
 * an address: operand `symbolic` is then the addend of `plus` and `minus`. */
typedef struct MCInstruction {
    Opcode opcode;
    uint8_t symbolic;
    uint8_t modifier; /* Which part of the address it takes: a target flag of MIR, or 0 for all of it. */
    int64_t operands[MOST_MACHINE_OPERANDS];
    ObjectSymbol *plus, *minus;
} MCInstruction;

static inline bool is_symbolic(const MCInstruction *instruction, unsigned position)
{
    return (instruction->plus || instruction->minus) && instruction->symbolic == position;
}

/* How an operand is written. One that spans several operands, such as an address, handles them all. */
typedef struct Notation {
    void (*print)(Buffer *text, const TargetMC *machine, const MCInstruction *instruction, unsigned position);
    /* False if the text is no such operand. The caller then moves the scanner back. */
    bool (*scan)(AsmScanner *scanner, MCInstruction *instruction, unsigned position);
    bool is_register;
} Notation;

/* RANGE_EITHER takes what fits as signed or as unsigned, and reads back as signed. */
typedef enum Range { RANGE_UNSIGNED, RANGE_SIGNED, RANGE_EITHER } Range;

/* Where an operand lies among the 128 bits of an instruction. Zero is an operand that is not encoded. */
struct BitField {
    const Notation *notation;
    struct {
        uint8_t shift, width;
    } pieces[2]; /* The low bits of the value, then the rest. */
    uint8_t range;
    uint8_t
        relocations[MOST_MODIFIERS]; /* ELF's type for an address here, by modifier; 0 if there is none. */
    uint8_t scale_log2;              /* The value's low bits are zero, and left out. */
    bool is_relative;       /* An address stands here as a count of Machine.unit from the next instruction. */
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

/* Another spelling of an instruction, for when the operands that it leaves out have these values. */
typedef struct Alias {
    Opcode opcode;
    bool is_printed;
    const char *syntax;
    int64_t operands[MOST_MACHINE_OPERANDS];
} Alias;

/* Hooks for what a target adds to an object, such as BPF's type information. Each may be NULL. */
typedef struct ObjectHooks {
    /* Its entry is the last of the object's `functions`. */
    void (*begin_function)(Object *object, const Function *function);
    /* Before each instruction that makes code, inline assembly included. The code starts at the end of the
     * object's current section. */
    void (*see_instruction)(Object *object, const Function *function, const Instruction *instruction);
    /* After all code and data. What it adds with object_put and object_put_value reaches assembly text too.
     */
    void (*finish)(Object *object);
} ObjectHooks;

struct TargetMC {
    const Encoding *encodings; /* Entry i is opcode FIRST_TARGET_OPCODE + i. */
    uint32_t encoding_count;
    TABLE(Alias) aliases;
    const uint8_t *register_numbers; /* By physical_number. */
    uint8_t unit;                    /* Bytes in the shortest instruction. */
    Opcode no_operation;
    uint8_t modifier_shifts[MOST_MODIFIERS]; /* Where the part that a modifier takes starts. */
    /* Between `unit` bytes in memory and the word that the tables describe. */
    uint64_t (*load_word)(const uint8_t *bytes);
    void (*store_word)(uint8_t *bytes, uint64_t word);

    /* Assembly text. */
    char comment;
    const char *register_prefix;
    bool (*is_register_name)(Text name);
    bool (*is_reserved_word)(Text name); /* A symbol of that name needs quotes. */
    /* A memory operand of inline assembly. */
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
    const char *weak_routine; /* One that the back end calls, and that a program need not define. */

    /* Makes the operands of `lowered`, which are copies of MIR's, the machine's. It may emit instructions
     * that go before it. May be NULL. */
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
/* The position of the first operand that is a number and does not fit; -1 if there is none. */
int misfit_operand(const TargetMC *machine, const MCInstruction *instruction);
/* Writes the instruction, with zero for an address, and returns its size. */
unsigned encode_instruction(const TargetMC *machine, const MCInstruction *instruction, uint8_t *bytes);
/* Replaces one operand of the instruction at `bytes`. */
void patch_field(const TargetMC *machine, const BitField *field, int64_t value, uint8_t *bytes);
/* Returns the size, or 0 if the bytes start no instruction. Where rows share an encoding, the first wins. */
unsigned decode_instruction(const TargetMC *machine, const uint8_t *bytes, size_t count,
                            MCInstruction *instruction);
/* As assembly, with no indentation or line end. */
void print_machine_instruction(Buffer *text, const TargetMC *machine, const MCInstruction *instruction);

#endif
