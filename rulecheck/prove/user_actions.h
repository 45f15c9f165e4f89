/* Finds the expansions and custom actions that the user wrote. These most need a proof, so the prover adds
 * the types that their rules name, and warns of any action that no instance reached. */
#ifndef RULECHECK_PROVE_USER_ACTIONS_H
#define RULECHECK_PROVE_USER_ACTIONS_H

#include "rulecheck/harness.h"
#include "rulecheck/samples.h"

static inline bool is_users_action(const Rule *rule)
{
    return rule && rule->action == GISEL_CUSTOM &&
           !rule->expr->named->expand; /* Built-in actions have `expand`. */
}

/* Adds the types, and scalars of the sizes, that the opcode's rules with such an action name. Returns whether
 * it has any such rule. */
bool add_types_of_user_actions(Rules *rules, Opcode opcode, SampleList *types);
/* Whether the instance can be legalized, with a step by this rule. */
bool legalization_takes_rule(HarnessFactory *factory, const Instance *instance, const Rule *rule);

#endif
