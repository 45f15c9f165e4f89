/* Infers the types of the generic instructions in a combine's right side, or in an instruction's `means`. */
#ifndef MIR_REWRITE_TYPES_H
#define MIR_REWRITE_TYPES_H

#include "mir/module.h"
#include "mir/rewrite/tree.h"

typedef struct TypeScope {
    const Module *module;
    Type fallback;                  /* For a result whose type nothing else decides. */
    Type variables[MOST_VARIABLES]; /* NO_TYPE for an operand that is no register. */
} TypeScope;

/* Returns the type that follows from the node and its operands, without regard to its user. Returns NO_TYPE
 * for a number, and for a cast without a written type. */
Type own_type(const TypeScope *scope, const TreeNode *value);
/* Fills `types` by type index. `wanted` is the result type that the instruction's user needs, or NO_TYPE. */
void infer_types(const TypeScope *scope, const TreeNode *instruction, Type wanted,
                 Type types[MOST_TYPE_INDICES]);

#endif
