/* Executes a target instruction by its `means`, with numbers or with the prover's terms.
 *
 * A value is cut or sign-extended to the width that its user needs, and an expression computes in 64 bits. A
 * condition holds if it is not zero. G_LOAD and the atomics give as many bits as they access. G_SELECT runs
 * only the chosen arm. A machine has no poison, so none comes in through the operands. */
#ifndef MIR_REWRITE_MEANS_H
#define MIR_REWRITE_MEANS_H

#include "mir/rewrite/expression.h"
#include "mir/rewrite/types.h"

typedef struct Execution Execution;

/* The state of the machine outside an instruction's operands. An effect takes place only if the bit
 * `Execution.is_reached` is set, which in the concrete domain it always is. */
typedef struct MachineState {
    /* For the registers that the meaning names, as in $sr. The value has the size of the register's class. */
    Bits (*read_register)(Execution *execution, Register reg);
    void (*write_register)(Execution *execution, Register reg, Bits value);
    /* An address has the size of a pointer. */
    Bits (*load)(Execution *execution, Bits address, uint32_t bits);
    void (*store)(Execution *execution, Bits address, Bits value);
    /* `target` is the value of a block operand, or else an address that the meaning has computed. */
    void (*jump)(Execution *execution, Bits target, bool is_indirect);
    /* An opcode that mir/semantics does not define: floating point, or a trap. Returns false if the caller
     * cannot do it either. May be NULL. */
    bool (*compute)(Execution *execution, const Operation *operation, Outcome *outcome);
} MachineState;

/* The state of executing one instruction. A caller embeds it as the first member of a struct, to which the
 * callbacks cast it. */
struct Execution {
    Evaluator evaluator;
    const MachineState *state;
    TypeScope scope;
    /* By variable: operand i is the variable i + 1. */
    Bits values[MOST_VARIABLES];
    Bits is_reached;

    /* The results of execute_means. The first three are one bit wide. */
    Bits is_described; /* The guard holds. Otherwise the meaning says nothing about these operands. */
    Bits is_poison;    /* An operation gave poison, so the results and effects are unspecified. */
    Bits is_undefined; /* An operation had undefined behaviour. */
    Opcode unknown;    /* An opcode that nothing could compute, or 0. */
};

/* The module gives the target, the byte order and the size of a pointer. */
void execution_begin(Execution *execution, Domain *domain, const Module *module, const MachineState *state);

/* Every operand must be set before execute_means, results too: a conditional instruction keeps the old value.
 * A register has the size of its class. Anything else is a number of 64 bits, and has no type. */
static inline void execution_set_operand(Execution *execution, unsigned position, Bits value,
                                         bool is_register)
{
    execution->values[position + 1] = value;
    execution->scope.variables[position + 1] = is_register ? scalar_type(value.bits) : NO_TYPE;
}

/* Runs the `means` of an opcode that has one. */
void execute_means(Execution *execution, const TargetOpcode *opcode);

static inline Bits execution_result(const Execution *execution, unsigned position)
{
    return execution->values[position + 1];
}

/* Returns the value that a 64-bit number has after it is encoded in a field of this range and decoded
 * again. */
Bits held_by_range(Domain *domain, NumberRange range, Bits value);

#endif
