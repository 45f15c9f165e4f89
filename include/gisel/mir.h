/* Walking and changing MIR, for passes and legalizer actions that the user writes.
 *
 * The module owns its functions, and a function owns its blocks, its instructions and the strings returned
 * here. A change that would make an instruction malformed fails, and the module can then only be destroyed,
 * so a pass need not check each change. A changed function is verified before any other pass sees it. */
#ifndef GISEL_MIR_H
#define GISEL_MIR_H

#include <gisel/module.h>
#include <gisel/opcode.h>
#include <gisel/type.h>

typedef struct gisel_function gisel_function;
typedef struct gisel_block gisel_block;
typedef struct gisel_instruction gisel_instruction;
/* A virtual or physical register. 0 is no register. */
typedef uint32_t gisel_register;

/* ---- Functions and blocks. NULL marks the end of a list. ---- */

GISEL_API gisel_function *gisel_module_function(gisel_module *module, size_t index);
GISEL_API const char *gisel_function_name(gisel_function *function);
GISEL_API gisel_module *gisel_function_module(gisel_function *function);

typedef enum gisel_view {
    /* The blocks, or the function's IR from ir-opt until translation. Registers keep their numbers across
     * passes, so views can be compared. */
    GISEL_VIEW_BODY,
    GISEL_VIEW_DOT, /* The control-flow graph, for Graphviz. */
} gisel_view;

GISEL_API const char *gisel_function_text(gisel_function *function, gisel_view view);

GISEL_API gisel_block *gisel_function_first_block(gisel_function *function);
GISEL_API gisel_block *gisel_block_next(gisel_block *block);
GISEL_API gisel_function *gisel_block_function(gisel_block *block);
GISEL_API gisel_block *gisel_block_successor(gisel_block *block, size_t index);
GISEL_API gisel_instruction *gisel_block_first_instruction(gisel_block *block);
GISEL_API gisel_instruction *gisel_block_last_instruction(gisel_block *block);

/* Creates a block after `previous`, or at the end if `previous` is NULL. */
GISEL_API gisel_block *gisel_block_create(gisel_function *function, gisel_block *previous);
/* Moves the instructions from `first` on, and the successors, to a new next block. Returns the new block. */
GISEL_API gisel_block *gisel_block_split(gisel_instruction *first);
GISEL_API void gisel_block_add_successor(gisel_block *block, gisel_block *successor);
GISEL_API void gisel_block_remove_successor(gisel_block *block, gisel_block *successor);

/* ---- Globals and stack objects. The caller sets `size`. The result is false past the last. ---- */

typedef struct gisel_global {
    size_t size;
    const char *name, *section; /* The module owns these. `section` is NULL for the default one. */
    uint64_t bytes, alignment;  /* Of a variable. */
    bool is_function, is_defined, is_constant, is_local;
} gisel_global;

GISEL_API bool gisel_module_global(gisel_module *module, size_t index, gisel_global *global);

typedef struct gisel_stack_object {
    size_t size;
    const char *name; /* Empty if it has none. */
    uint64_t bytes, alignment;
    int64_t offset; /* Of a fixed object; and of any, once the frame is laid out. */
    bool is_fixed, is_spill_slot, is_variable_sized;
} gisel_stack_object;

/* `index` is the `number` of a GISEL_OPERAND_STACK. Fixed objects, such as stack arguments, follow the
 * others. */
GISEL_API bool gisel_function_stack_object(gisel_function *function, size_t index,
                                           gisel_stack_object *object);

/* ---- Registers ---- */

GISEL_API gisel_register gisel_register_create(gisel_function *function, gisel_type type);
/* Puts a virtual register in the bank or class of this name. */
GISEL_API void gisel_register_constrain(gisel_function *function, gisel_register reg, const char *name);
/* Returns the physical register of this name, which has no $; 0 if there is none. */
GISEL_API gisel_register gisel_register_named(gisel_function *function, const char *name);
GISEL_API bool gisel_register_is_physical(gisel_function *function, gisel_register reg);
/* These return NULL if the register has no name, class or bank. A name has no $ or %. A physical register has
 * the first class that holds it, and a register with a class has that class's bank. */
GISEL_API const char *gisel_register_name(gisel_function *function, gisel_register reg);
GISEL_API const char *gisel_register_class(gisel_function *function, gisel_register reg);
GISEL_API const char *gisel_register_bank(gisel_function *function, gisel_register reg);
GISEL_API gisel_type gisel_register_type(gisel_function *function, gisel_register reg);
/* Returns NULL for a physical register. */
GISEL_API gisel_instruction *gisel_register_def(gisel_function *function, gisel_register reg);
GISEL_API size_t gisel_register_use_count(gisel_function *function, gisel_register reg);
/* Tests whether a G_CONSTANT that fits 64 bits defines the register, and gives its sign-extended value. */
GISEL_API bool gisel_register_constant(gisel_function *function, gisel_register reg, int64_t *value);
/* Replaces all uses of a virtual register by another register of the same type. */
GISEL_API void gisel_register_replace(gisel_function *function, gisel_register old,
                                      gisel_register replacement);

/* ---- Operands ---- */

typedef enum gisel_operand_kind {
    GISEL_OPERAND_OTHER,     /* An operand that this API does not describe, or no operand. */
    GISEL_OPERAND_USE,       /* `reg` */
    GISEL_OPERAND_DEF,       /* `reg` */
    GISEL_OPERAND_IMMEDIATE, /* `number`; also the value of a G_CONSTANT */
    GISEL_OPERAND_CONDITION, /* `name`, such as "slt" */
    GISEL_OPERAND_BLOCK,     /* `block` */
    GISEL_OPERAND_STACK,     /* `number` */
    GISEL_OPERAND_GLOBAL,    /* `name`, and the offset in `number` */
    GISEL_OPERAND_EXTERNAL,  /* `name` */
} gisel_operand_kind;

/* This struct is passed by value, and will never grow. */
typedef struct gisel_operand {
    gisel_operand_kind kind;
    gisel_register reg;
    int64_t number;
    gisel_block *block;
    const char *name;
    bool is_implicit;
} gisel_operand;

/* A memory operand. The instruction's opcode says whether it loads or stores. */
typedef struct gisel_access {
    size_t size;
    gisel_type type;
    uint64_t alignment; /* In bytes. */
    bool is_volatile;
    bool is_atomic; /* When building, this means sequentially consistent. */
} gisel_access;

/* ---- Instructions ---- */

/* These convert shared and target opcodes. An unknown name gives GISEL_NO_OPCODE, an unknown opcode NULL.
 * Without a function they know the shared opcodes, which spares a caller through an FFI the enum. */
GISEL_API gisel_opcode gisel_opcode_named(gisel_function *function, const char *name);
GISEL_API const char *gisel_opcode_name(gisel_function *function, gisel_opcode opcode);

GISEL_API gisel_instruction *gisel_instruction_next(gisel_instruction *instruction);
GISEL_API gisel_instruction *gisel_instruction_previous(gisel_instruction *instruction);
/* Returns NULL once the instruction is erased. */
GISEL_API gisel_block *gisel_instruction_block(gisel_instruction *instruction);
GISEL_API gisel_opcode gisel_instruction_opcode(gisel_instruction *instruction);
/* Results come first. */
GISEL_API size_t gisel_instruction_operand_count(gisel_instruction *instruction);
GISEL_API gisel_operand gisel_instruction_operand(gisel_instruction *instruction, size_t position);
/* Fills in `access`, whose `size` the caller sets. Returns false if the instruction has no memory operand. */
GISEL_API bool gisel_instruction_access(gisel_instruction *instruction, gisel_access *access);

/* Inserts an instruction before `before`, or at the end of the block if that is NULL. It takes the source
 * location of its neighbour. A target instruction gets its implicit operands. `access` may be NULL. */
GISEL_API gisel_instruction *gisel_instruction_insert(gisel_block *block, gisel_instruction *before,
                                                      gisel_opcode opcode, const gisel_operand *operands,
                                                      size_t count, const gisel_access *access);
/* Shorthands that define a new register of `type`, by an operation on registers or as a constant. */
GISEL_API gisel_register gisel_instruction_compute(gisel_instruction *before, gisel_opcode opcode,
                                                   gisel_type type, const gisel_register *sources,
                                                   size_t count);
GISEL_API gisel_register gisel_instruction_constant(gisel_instruction *before, gisel_type type,
                                                    int64_t value);
GISEL_API void gisel_instruction_set_operand(gisel_instruction *instruction, size_t position,
                                             gisel_operand operand);
/* The erased instruction still knows its neighbours, so a walk may continue from it. */
GISEL_API void gisel_instruction_erase(gisel_instruction *instruction);
/* Fails the context with a message about this instruction. Returns false. */
GISEL_API bool gisel_instruction_fail(gisel_instruction *instruction, const char *message);
/* Erases the instructions that have neither a side effect nor a used result. */
GISEL_API void gisel_function_erase_dead_code(gisel_function *function);

#endif
