/* Walking and changing MIR, as a pass of one's own does.
 *
 * The module owns its functions, and a function its blocks, instructions and the strings returned here. A
 * change that would make an instruction malformed is refused with an error, after which the module can only
 * be destroyed; so a pass need not check each. The verifier sees a changed function before any other pass
 * does. */
#ifndef GISEL_MIR_H
#define GISEL_MIR_H

#include <gisel/module.h>
#include <gisel/opcode.h>
#include <gisel/type.h>

typedef struct gisel_function gisel_function;
typedef struct gisel_block gisel_block;
typedef struct gisel_instruction gisel_instruction;
/* Virtual or physical. 0 is no register. */
typedef uint32_t gisel_register;

/* ---- Functions and blocks. NULL marks the end of a list. ---- */

GISEL_API gisel_function *gisel_module_function(gisel_module *module, size_t index);
GISEL_API const char *gisel_function_name(gisel_function *function);

typedef enum gisel_view {
    GISEL_VIEW_BODY, /* The blocks. Registers keep their numbers from pass to pass, so two views can be
                        compared. */
    GISEL_VIEW_DOT,  /* The control-flow graph, for Graphviz. */
} gisel_view;

GISEL_API const char *gisel_function_text(gisel_function *function, gisel_view view);

GISEL_API gisel_block *gisel_function_first_block(gisel_function *function);
GISEL_API gisel_block *gisel_block_next(gisel_block *block);
GISEL_API gisel_function *gisel_block_function(gisel_block *block);
GISEL_API gisel_block *gisel_block_successor(gisel_block *block, size_t index);
GISEL_API gisel_instruction *gisel_block_first_instruction(gisel_block *block);
GISEL_API gisel_instruction *gisel_block_last_instruction(gisel_block *block);

/* A new block after `previous`, or at the end if that is NULL. */
GISEL_API gisel_block *gisel_block_create(gisel_function *function, gisel_block *previous);
/* Moves `first` and what follows it, and the successors, to a new block just after. Returns that block. */
GISEL_API gisel_block *gisel_block_split(gisel_instruction *first);
GISEL_API void gisel_block_add_successor(gisel_block *block, gisel_block *successor);
GISEL_API void gisel_block_remove_successor(gisel_block *block, gisel_block *successor);

/* ---- Registers ---- */

GISEL_API gisel_register gisel_register_create(gisel_function *function, gisel_type type);
/* Puts a virtual register in the bank or class of this name. */
GISEL_API void gisel_register_constrain(gisel_function *function, gisel_register reg, const char *name);
/* The physical register of this name, without its $; 0 if there is none. */
GISEL_API gisel_register gisel_register_named(gisel_function *function, const char *name);
GISEL_API gisel_type gisel_register_type(gisel_function *function, gisel_register reg);
/* NULL for a physical register. */
GISEL_API gisel_instruction *gisel_register_def(gisel_function *function, gisel_register reg);
GISEL_API size_t gisel_register_use_count(gisel_function *function, gisel_register reg);
/* Whether it is a G_CONSTANT that fits. The value is sign-extended. */
GISEL_API bool gisel_register_constant(gisel_function *function, gisel_register reg, int64_t *value);
/* Makes all uses of a virtual register uses of another, of the same type. */
GISEL_API void gisel_register_replace(gisel_function *function, gisel_register old,
                                      gisel_register replacement);

/* ---- Operands ---- */

typedef enum gisel_operand_kind {
    GISEL_OPERAND_OTHER,     /* One that this API does not describe, or none at all. */
    GISEL_OPERAND_USE,       /* `reg` */
    GISEL_OPERAND_DEF,       /* `reg` */
    GISEL_OPERAND_IMMEDIATE, /* `number`; also the value of a G_CONSTANT */
    GISEL_OPERAND_CONDITION, /* `name`, such as "slt" */
    GISEL_OPERAND_BLOCK,     /* `block` */
    GISEL_OPERAND_STACK,     /* `number` */
    GISEL_OPERAND_GLOBAL,    /* `name`, and the offset in `number` */
    GISEL_OPERAND_EXTERNAL,  /* `name` */
} gisel_operand_kind;

/* It is passed by value, and will never grow. */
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

/* Of a shared opcode or one of the target's; GISEL_NO_OPCODE and NULL if there is none. */
GISEL_API gisel_opcode gisel_opcode_named(gisel_function *function, const char *name);
GISEL_API const char *gisel_opcode_name(gisel_function *function, gisel_opcode opcode);

GISEL_API gisel_instruction *gisel_instruction_next(gisel_instruction *instruction);
GISEL_API gisel_instruction *gisel_instruction_previous(gisel_instruction *instruction);
/* NULL once it is erased. */
GISEL_API gisel_block *gisel_instruction_block(gisel_instruction *instruction);
GISEL_API gisel_opcode gisel_instruction_opcode(gisel_instruction *instruction);
/* Results come first. */
GISEL_API size_t gisel_instruction_operand_count(gisel_instruction *instruction);
GISEL_API gisel_operand gisel_instruction_operand(gisel_instruction *instruction, size_t position);
/* Fills in `access`, whose `size` the caller sets. False if it has no memory operand. */
GISEL_API bool gisel_instruction_access(gisel_instruction *instruction, gisel_access *access);

/* Inserts an instruction before `before`, or at the end of the block if that is NULL. It takes the source
 * location of its neighbour. A target instruction gets its implicit operands. `access` may be NULL. */
GISEL_API gisel_instruction *gisel_instruction_insert(gisel_block *block, gisel_instruction *before,
                                                      gisel_opcode opcode, const gisel_operand *operands,
                                                      size_t count, const gisel_access *access);
/* The usual cases: a new register of `type`, computed from registers or holding a constant. */
GISEL_API gisel_register gisel_instruction_compute(gisel_instruction *before, gisel_opcode opcode,
                                                   gisel_type type, const gisel_register *sources,
                                                   size_t count);
GISEL_API gisel_register gisel_instruction_constant(gisel_instruction *before, gisel_type type,
                                                    int64_t value);
GISEL_API void gisel_instruction_set_operand(gisel_instruction *instruction, size_t position,
                                             gisel_operand operand);
/* Its neighbours can still be asked for, so a walk may go on from it. */
GISEL_API void gisel_instruction_erase(gisel_instruction *instruction);
/* Fails the context with a message about this instruction. Returns false. */
GISEL_API bool gisel_instruction_fail(gisel_instruction *instruction, const char *message);
/* Erases whatever has neither an effect nor a used result. */
GISEL_API void gisel_function_erase_dead_code(gisel_function *function);

#endif
