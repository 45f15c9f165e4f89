/* Tracks whether the prover has exercised each expansion and custom action that the user wrote. These are
 * what a proof is wanted for, so the prover adds the widths that their rules name, and warns of those it
 * missed. */
#ifndef RULECHECK_PROVE_USER_ACTIONS_H
#define RULECHECK_PROVE_USER_ACTIONS_H

#include "rulecheck/harness.h"
#include "rulecheck/samples.h"

typedef struct UserAction {
    const Rule *rule;
    Opcode opcode;
    bool has_fired; /* During the last legalization. */
    bool is_judged; /* The action fired for an instance that was proved, tested or refuted. */
} UserAction;

typedef struct UserActions {
    LegalizerTracer tracer;
    Rules *rules;
    Arena arena; /* The caller clears it. */
    ARRAY(UserAction) list;
} UserActions;

/* Collects the user's actions for the given opcodes, or for all if `count` is 0. */
void user_actions_find(UserActions *actions, Rules *rules, const Opcode *opcodes, size_t count);
/* Adds the sizes, up to `most` bits, that the rules of the opcode's actions name. */
void user_actions_add_widths(const UserActions *actions, Opcode opcode, uint32_t most, SampleList *widths);
/* As harness_legalize, and notes which actions fire. */
bool user_actions_legalize(UserActions *actions, Harness *harness);
/* Notes that the last legalization has received a verdict. */
void user_actions_mark_judged(UserActions *actions);
void user_actions_warn_of_unjudged(const UserActions *actions);

#endif
