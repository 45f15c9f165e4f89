/* Arithmetic on numbers and addresses. What cannot be computed yet, such as a distance to a later label
 * divided by 8, becomes the definition of a nameless symbol, and is computed when the object is resolved. */
#ifndef CODEGEN_MC_EXPRESSION_H
#define CODEGEN_MC_EXPRESSION_H

#include "codegen/mc/object.h"

typedef enum Operator {
    OPERATOR_PLUS,
    OPERATOR_MINUS,
    OPERATOR_TIMES,
    OPERATOR_QUOTIENT,
    OPERATOR_REMAINDER,
    OPERATOR_LEFT,
    OPERATOR_RIGHT,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_XOR,
    OPERATOR_BOTH,
    OPERATOR_EITHER,
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_LESS,
    OPERATOR_AT_MOST,
    OPERATOR_GREATER,
    OPERATOR_AT_LEAST,
} Operator;

/* That of an assigned symbol is `left` plus nothing. So is any other, once it is settled. */
typedef struct Definition {
    Operator operation;
    MCValue left, right;
    uint32_t source_offset;
    bool is_settled;
} Definition;

/* Leaves the result in `left`. Returns NULL, or what is wrong. */
const char *expression_apply(Object *object, Operator operation, MCValue *left, MCValue right);
/* Computes all definitions. A symbol that turns out to be a place gets its section and offset. */
bool settle_definitions(Object *object);
/* After that: the value in terms of places and undefined symbols only. False after an error. */
bool expression_settle(Object *object, MCValue *value);

#endif
