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

/* The type that a value has by itself. A number has none, and neither has a cast without a written type. */
Type own_type(const TypeScope *scope, const TreeNode *value);
/* The types of an instruction, by type index. `wanted` is what its user needs, or NO_TYPE. */
void infer_types(const TypeScope *scope, const TreeNode *instruction, Type wanted,
                 Type types[MOST_TYPE_INDICES]);

#endif
