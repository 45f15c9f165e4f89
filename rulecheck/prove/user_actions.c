/* Finds the types that the rules of the user's actions name, and whether a legalization uses a rule. */
#include "rulecheck/prove/user_actions.h"

bool add_types_of_user_actions(Rules *rules, Opcode opcode, SampleList *types)
{
    Samples named = {0};
    bool has_any = false;
    FOR_EACH_RULE (at, rules, opcode) {
        has_any |= is_users_action(at.rule);
        if (is_users_action(at.rule))
            samples_of_expr(&named, rules->module, at.rule->expr);
    }
    for (uint32_t i = 0; i < named.bits.count; i++)
        sample_add_type(types, scalar_type(named.bits.items[i]));
    for (uint32_t i = 0; i < named.types.count; i++)
        sample_add_type(types, named.types.items[i]);
    return has_any;
}

typedef struct RuleFinder {
    LegalizerTracer tracer;
    const Rule *rule;
    Opcode opcode;
    bool has_fired;
} RuleFinder;

static void *look_for_rule(LegalizerTracer *tracer, const LegalizerEvent *event)
{
    RuleFinder *finder = (RuleFinder *)tracer;
    finder->has_fired |= event->kind == EVENT_STEP && event->step.rule == finder->rule &&
                         event->query->opcode == finder->opcode;
    return NULL;
}

bool legalization_takes_rule(HarnessFactory *factory, const Instance *instance, const Rule *rule)
{
    Harness harness;
    RuleFinder finder = {{look_for_rule}, rule, instance->query.opcode};
    bool is_legalized =
        harness_build(factory, instance, &harness) && harness_legalize(&harness, &finder.tracer);
    harness_destroy(&harness);
    return is_legalized && finder.has_fired;
}
