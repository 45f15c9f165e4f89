/* Records which of the user's expansions and custom actions the prover has exercised. */
#include "rulecheck/prove/user_actions.h"

static void *on_event(LegalizerTracer *tracer, const LegalizerEvent *event)
{
    const UserActions *actions = (const UserActions *)tracer;
    if (event->kind != EVENT_STEP || event->step.action != GISEL_CUSTOM)
        return NULL;
    for (uint32_t i = 0; i < actions->list.count; i++) {
        UserAction *action = &actions->list.items[i];
        action->has_fired |= action->rule == event->step.rule && action->opcode == event->query->opcode;
    }
    return NULL;
}

void user_actions_find(UserActions *actions, Rules *rules, const Opcode *opcodes, size_t count)
{
    *actions = (UserActions){{on_event}, rules, arena_make(rules->module->context)};
    bool is_chosen[SHARED_OPCODE_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        is_chosen[opcodes[i]] = true;
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++) {
        FOR_EACH_RULE (at, rules, opcode) {
            if ((!count || is_chosen[opcode]) && at.rule->action == GISEL_CUSTOM &&
                !at.rule->expr->named->expand) /* A built-in target's actions have `expand`. */
                ARRAY_PUSH(&actions->arena, actions->list, (UserAction){at.rule, opcode});
        }
    }
}

void user_actions_add_widths(const UserActions *actions, Opcode opcode, uint32_t most, SampleList *widths)
{
    Samples named = {0};
    for (uint32_t i = 0; i < actions->list.count; i++)
        if (actions->list.items[i].opcode == opcode)
            samples_of_expr(&named, actions->rules->module, actions->list.items[i].rule->expr);
    for (uint32_t i = 0; i < named.bits.count; i++)
        if (named.bits.items[i] <= most)
            sample_add(widths, named.bits.items[i]);
}

bool user_actions_legalize(UserActions *actions, Harness *harness)
{
    for (uint32_t i = 0; i < actions->list.count; i++)
        actions->list.items[i].has_fired = false;
    return harness_legalize(harness, &actions->tracer);
}

void user_actions_mark_judged(UserActions *actions)
{
    for (uint32_t i = 0; i < actions->list.count; i++)
        actions->list.items[i].is_judged |= actions->list.items[i].has_fired;
}

void user_actions_warn_of_unjudged(const UserActions *actions)
{
    for (uint32_t i = 0; i < actions->list.count; i++) {
        const UserAction *action = &actions->list.items[i];
        if (!action->is_judged)
            warn(actions->arena.context, action->rule->place.location,
                 "%s is neither proved nor tested for %s: no instruction that was judged came to this rule",
                 action->rule->expr->name, shared_opcodes[action->opcode].name.data);
    }
}
