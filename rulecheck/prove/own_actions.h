/* The expansions and custom actions that a user has written are what a proof is wanted for. A run that never
 * comes upon one would refute nothing, so the prover aims at them, and says which it has missed. */
#ifndef RULECHECK_PROVE_OWN_ACTIONS_H
#define RULECHECK_PROVE_OWN_ACTIONS_H

#include "legalizer/rules/tracer.h"
#include "rulecheck/harness.h"
#include "rulecheck/samples.h"

typedef struct OwnAction {
    const Rule *rule;
    Opcode opcode;
    bool has_fired; /* In the last probe. */
    bool is_judged;
} OwnAction;

typedef struct OwnActions {
    LegalizerTracer tracer;
    Rules *rules;
    Arena arena; /* Clear it in the end. */
    ARRAY(OwnAction) list;
} OwnActions;

/* Those for these opcodes, or without any for all. */
void own_actions_find(OwnActions *actions, Rules *rules, const Opcode *opcodes, size_t count);
/* The sizes that their rules name. */
void own_actions_add_widths(const OwnActions *actions, Opcode opcode, uint32_t most, SampleList *widths);
/* As probe_legalize. */
bool own_actions_legalize(OwnActions *actions, Probe *probe);
/* The last probe has got a verdict. */
void own_actions_mark_judged(OwnActions *actions);
void own_actions_warn_of_unjudged(const OwnActions *actions);

#endif
