/* How poison propagates from an operation's sources to its results, for the interpreter and the prover
 * alike. */
#ifndef MIR_SEMANTICS_POISON_H
#define MIR_SEMANTICS_POISON_H

#include "mir/semantics/terms.h"

/* `is_poison` has one bit for each of the `count` sources. Any poison source makes the results poison, except
 * that G_FREEZE stops poison and G_SELECT ignores the operand that it does not select. */
static inline Bits propagated_poison(Domain *d, const Operation *operation, const Bits *is_poison,
                                     uint32_t count)
{
    if (operation->opcode == G_SELECT)
        return either(d, is_poison[0],
                      choose(d, is_zero(d, operation->sources[0]), is_poison[2], is_poison[1]));
    Bits any = number(d, 1, 0);
    if (operation->opcode != G_FREEZE)
        for (uint32_t i = 0; i < count; i++)
            any = either(d, any, is_poison[i]);
    return any;
}

#endif
