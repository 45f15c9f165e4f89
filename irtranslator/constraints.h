/* The constraint string of inline assembly, such as "=&r,=*m,ri,0,~{r1},!i". */
#ifndef IRTRANSLATOR_CONSTRAINTS_H
#define IRTRANSLATOR_CONSTRAINTS_H

#include "irtranslator/translator.h"
#include "mir/inline_assembly.h"

typedef enum ConstraintRole { FOR_INPUT, FOR_OUTPUT, FOR_CLOBBER, FOR_LABEL } ConstraintRole;

typedef struct Constraint {
    Text spelling;
    Text codes; /* What follows the prefix: letters, a {register} or a number, and | between alternatives. */
    ConstraintRole role;
    bool is_early, is_indirect; /* & and *; the latter's argument is the address of the operand. */
    bool is_tied_to;
    bool is_named;           /* By a digit in another constraint, so it prefers a register to memory. */
    const IrValue *argument; /* NULL for a result or a clobber. */
    const IrType *type;      /* NULL for a clobber, a label, or an address without an elementtype. */
    uint32_t group;
    uint32_t leaf; /* Of a result, among those of the call. */

    /* Set by choose_operands. A group of registers has a `letter` or is `physical`. */
    GroupKind kind; /* GROUP_NONE for a clobber that names no register. */
    const RegisterLetter *letter;
    Register physical;
    const struct Constraint *tied;
    Operand immediate;

    /* Set as the instruction is built. */
    Register *words;
    Register source; /* What a physical register is set to, or the address of an operand in memory. */
    uint32_t word_count, position;
} Constraint;

typedef struct Constraints {
    Constraint *items;
    uint32_t count;
} Constraints;

/* Both refuse what does not fit the call or the target. */
bool read_constraints(Translator *t, const IrValue *call, Constraints *constraints);
bool choose_operands(Translator *t, Constraints constraints);

#endif
