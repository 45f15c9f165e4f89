/* The constraints of inline assembly, such as "=&r,=*m,ri,0,~{r1},!i". LangRef describes the syntax. Each
 * constraint becomes one operand group of an INLINEASM; see mir/inline_assembly.h. */
#ifndef IRTRANSLATOR_CONSTRAINTS_H
#define IRTRANSLATOR_CONSTRAINTS_H

#include "irtranslator/translator.h"
#include "mir/inline_assembly.h"

typedef enum ConstraintRole { FOR_INPUT, FOR_OUTPUT, FOR_CLOBBER, FOR_LABEL } ConstraintRole;

typedef struct Constraint {
    Text spelling;
    Text codes; /* What follows the prefix: letters, a {register} or a number, and | between alternatives. */
    ConstraintRole role;
    bool is_early_clobber; /* The prefix &. */
    bool is_indirect;      /* The prefix *: the argument is the address of the operand. */
    bool is_tied_to;       /* An input has been tied to this output. */
    bool is_matched; /* A matching constraint (a number) names this operand, so it prefers a register. */
    const IrValue *argument; /* NULL for a result or a clobber. */
    const IrType *type;      /* NULL for a clobber, a label, or an address without an elementtype. */
    uint32_t group;          /* The position among the constraints. */
    uint32_t leaf;           /* For a result: which leaf of the call's value it is. */

    /* Set by choose_operands. A group of registers has a `letter` or is `physical`. */
    GroupKind kind; /* GROUP_NONE for a clobber that names no register. */
    const RegisterLetter *letter;
    Register physical;
    const struct Constraint *tied; /* The output whose registers this input shares, or NULL. */
    Operand immediate;             /* The value of an immediate, or the offset of a memory operand. */

    /* Set as the instruction is built. */
    Register *parts; /* The registers that hold the operand. */
    Register source; /* The value for a physical register, or the address of a memory operand. */
    uint32_t part_count;
    uint32_t position; /* The operand index of the group's first register. */
} Constraint;

typedef struct Constraints {
    Constraint *items;
    uint32_t count;
} Constraints;

/* Parses the constraints, and pairs each with an argument, result or label of the call. False after an
 * error. */
bool read_constraints(Translator *t, const IrValue *call, Constraints *constraints);
/* Chooses for each constraint between an immediate, registers and memory. False if the target can meet no
 * alternative. */
bool choose_operands(Translator *t, Constraints constraints);

#endif
