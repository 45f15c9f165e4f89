/* A target of one's own, from IR through to selected MIR. Most of it is rows of text, which
 * docs/new-target.md describes. They are copied, and a row can name only what has been added before it.
 *
 * A mistake returns false, and the target then refuses all further calls and any use with that first message;
 * so it is enough to check the module that is made with it. */
#ifndef GISEL_TARGET_H
#define GISEL_TARGET_H

#include <gisel/rules.h>

/* `data_layout` is in LLVM's notation. The caller destroys the target, after the modules that use it. It
 * cannot be changed once one does. */
GISEL_API gisel_target *gisel_target_create(gisel_context *context, const char *name,
                                            const char *data_layout);
GISEL_API void gisel_target_destroy(gisel_target *target);

/* ---- Registers and instructions ---- */

/* The bank is made when it is first named. `registers` has names with spaces between them. */
GISEL_API bool gisel_target_add_class(gisel_target *target, const char *name, const char *bank, unsigned bits,
                                      const char *registers);
/* Such as "gpr = LOAD any, imm; loads" or "CALL any, implicit-def $ra; calls". */
GISEL_API bool gisel_target_add_instruction(gisel_target *target, const char *row);

/* ---- Calls ---- */

/* Values are cut into words of the stack pointer's size. Words take these registers while they last, and then
 * go on the stack; a result that does not fit is stored through a hidden first argument. */
typedef struct gisel_convention {
    size_t size;
    const char *arguments, *results; /* Registers, with spaces between them. */
    const char *stack_pointer;
    /* Instructions. The first has a symbol as its operand, the second a register, and the third none. */
    const char *call, *indirect_call, *ret;
} gisel_convention;

GISEL_API bool gisel_target_set_convention(gisel_target *target, const gisel_convention *convention);

/* ---- Legalization ---- */

/* Called once for each module. Where its rules say nothing, those for a machine with a C library apply. */
typedef void gisel_rules_function(void *user, gisel_rules *rules);
GISEL_API bool gisel_target_set_rules(gisel_target *target, gisel_rules_function *define, void *user);

/* ---- Banks ---- */

/* One way to execute an opcode: a bank for each register operand, the last of which stands for the rest too.
 * An opcode's first mapping is its usual one. "float int /32" is only for accesses of 32 bits. Without any,
 * it runs in the first bank. */
GISEL_API bool gisel_target_add_mapping(gisel_target *target, gisel_opcode opcode, const char *banks,
                                        unsigned cost);
/* By default a copy between banks costs 1. */
GISEL_API bool gisel_target_set_copy_cost(gisel_target *target, const char *from, const char *to,
                                          unsigned cost);

/* ---- Selection ---- */

/* Such as "gpr: G_ADD(x, c:s12) -> ADDI(x, c)". The first pattern that matches wins. */
GISEL_API bool gisel_target_add_pattern(gisel_target *target, const char *row);
/* For what no pattern can say. `select` comes before the opcode's patterns. It either inserts what defines
 * the same registers before the instruction and returns true, or changes nothing and returns false. */
GISEL_API bool gisel_target_add_selector(gisel_target *target, gisel_opcode opcode,
                                         gisel_action_function *select, void *user);

#endif
