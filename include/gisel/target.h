/* Describes a target of your own, from IR through to selected MIR. The description is mostly rows of text;
 * see docs/descriptions.md. Rows are copied, and a row can name only what has been added before it.
 *
 * After a mistake the function returns false, and every later call or use of the target fails with the same
 * message. So it is enough to check the module that is made with the target. */
#ifndef GISEL_TARGET_H
#define GISEL_TARGET_H

#include <gisel/rules.h>

/* `data_layout` is in LLVM's notation. The caller destroys the target, after the modules that use it. The
 * target cannot be changed once a module uses it. */
GISEL_API gisel_target *gisel_target_create(gisel_context *context, const char *name,
                                            const char *data_layout);
GISEL_API void gisel_target_destroy(gisel_target *target);

/* ---- Registers and instructions ---- */

/* Creates the bank too, if it is new. `registers` is a list of names, separated by spaces. */
GISEL_API bool gisel_target_add_class(gisel_target *target, const char *name, const char *bank, unsigned bits,
                                      const char *registers);
/* The row is like "gpr = LOAD any, imm; loads" or "CALL any, implicit-def $ra; calls". */
GISEL_API bool gisel_target_add_instruction(gisel_target *target, const char *row);

/* ---- Calls ---- */

/* Values are split into parts of the stack pointer's size. Parts take these registers while they last, and
 * then go on the stack; a result that does not fit is stored through a hidden first argument. */
typedef struct gisel_convention {
    size_t size;
    const char *arguments, *results; /* Registers, with spaces between them. */
    const char *stack_pointer;
    /* Names of instructions. `call` takes a symbol, `indirect_call` a register, and `ret` no operand. */
    const char *call, *indirect_call, *ret;
} gisel_convention;

GISEL_API bool gisel_target_set_convention(gisel_target *target, const gisel_convention *convention);

/* ---- Legalization ---- */

/* `define` runs once for each module. Its gaps take the default rules for a target with a C library. */
typedef void gisel_rules_function(void *user, gisel_rules *rules);
GISEL_API bool gisel_target_set_rules(gisel_target *target, gisel_rules_function *define, void *user);

/* ---- Banks ---- */

/* Adds a register bank mapping: a bank for each register operand, where the last bank also covers any further
 * operands. An opcode's first mapping is its default; without any, the opcode uses the first bank. A suffix
 * as in "float int /32" limits the mapping to memory accesses of 32 bits. */
GISEL_API bool gisel_target_add_mapping(gisel_target *target, gisel_opcode opcode, const char *banks,
                                        unsigned cost);
/* By default a copy between banks costs 1. */
GISEL_API bool gisel_target_set_copy_cost(gisel_target *target, const char *from, const char *to,
                                          unsigned cost);

/* ---- Selection ---- */

/* The row is like "gpr: G_ADD(x, c:s12) -> ADDI(x, c)". The first pattern that matches wins. */
GISEL_API bool gisel_target_add_pattern(gisel_target *target, const char *row);
/* Adds a combine, such as "G_MUL(x, 3) -> G_ADD(G_SHL(x, 1), x)". It is tried before the generic combines. */
GISEL_API bool gisel_target_add_combine(gisel_target *target, const char *row);
/* Adds a hook that runs before the opcode's patterns. `select` either inserts, before the instruction, code
 * that defines the same registers and returns true, or changes nothing and returns false. */
GISEL_API bool gisel_target_add_selector(gisel_target *target, gisel_opcode opcode,
                                         gisel_action_function *select, void *user);

#endif
