/* What an instruction costs, by the `costs` of a rule file. `table` and `compare` share this. */
#ifndef RULECHECK_COSTS_H
#define RULECHECK_COSTS_H

#include "legalizer/rules/rules.h"

typedef enum ChargeKind {
    CHARGE_NONE, /* A copy, a hint or a marker, which seldom becomes a machine instruction. */
    CHARGE_INSTRUCTION,
    CHARGE_ROUTINE /* A call of a routine that the module does not define. Its cost includes the routine. */
} ChargeKind;

typedef struct Charge {
    ChargeKind kind;
    Text name; /* The opcode, the routine, "call" or "return". */
    uint32_t cost;
} Charge;

Charge charge_for(const Rules *rules, const Function *function, const Instruction *instruction);
/* The cost of running each instruction of the function once. */
uint64_t function_cost(const Rules *rules, const Function *function);

#endif
