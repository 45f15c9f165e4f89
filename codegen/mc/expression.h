/* Evaluates the assembler's expressions. An operation whose result is not known yet, such as the distance to
 * a later label divided by 8, becomes the definition of an unnamed symbol, and is evaluated when the object
 * is resolved. */
#ifndef CODEGEN_MC_EXPRESSION_H
#define CODEGEN_MC_EXPRESSION_H

#include "codegen/mc/object.h"

// clang-format off
typedef enum AsmOperator {
    ASM_ADD, ASM_SUB, ASM_MUL, ASM_DIV, ASM_MOD,
    ASM_SHL, ASM_SHR, ASM_AND, ASM_OR, ASM_XOR,
    ASM_LOGICAL_AND, ASM_LOGICAL_OR,
    ASM_EQ, ASM_NE, ASM_LT, ASM_LE, ASM_GT, ASM_GE,
} AsmOperator;
// clang-format on

/* The value of a symbol, as `left operation right`. A plain assignment is `left + 0`, and evaluation reduces
 * every definition to that form. */
typedef struct SymbolAssignment {
    AsmOperator operation;
    MCValue left, right;
    uint32_t source_offset;
    bool is_evaluated;
} SymbolAssignment;

/* Computes `*left = *left operation right`, now or deferred. Returns NULL, or an error message. */
const char *expression_apply(Object *object, AsmOperator operation, MCValue *left, MCValue right);
/* Evaluates all definitions. A symbol that turns out to be an address gets its section and offset. */
bool evaluate_definitions(Object *object);
/* Afterwards, rewrites a value in terms of labels and undefined symbols. Returns false after an error. */
bool expression_evaluate(Object *object, MCValue *value);

#endif
