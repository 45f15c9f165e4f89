#include "rulecheck/prove/own_actions.h"

static void *notice(LegalizerTracer *tracer, const LegalizerEvent *event)
{
    const OwnActions *actions = (const OwnActions *)tracer;
    if (event->kind != EVENT_STEP || event->step.action != GISEL_CUSTOM)
        return NULL;
    for (uint32_t i = 0; i < actions->list.count; i++) {
        OwnAction *action = &actions->list.items[i];
        action->has_fired |= action->rule == event->step.rule && action->opcode == event->query->opcode;
    }
    return NULL;
}

void own_actions_find(OwnActions *actions, Rules *rules, const Opcode *opcodes, size_t count)
{
    *actions = (OwnActions){{notice}, rules, arena_make(rules->module->context)};
    bool is_chosen[SHARED_OPCODE_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        is_chosen[opcodes[i]] = true;
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++) {
        FOR_EACH_RULE (at, rules, opcode) {
            if ((!count || is_chosen[opcode]) && at.rule->action == GISEL_CUSTOM &&
                !at.rule->expr->named->expand)
                ARRAY_PUSH(&actions->arena, actions->list, (OwnAction){at.rule, opcode});
        }
    }
}

void own_actions_add_widths(const OwnActions *actions, Opcode opcode, uint32_t most, SampleList *widths)
{
    Samples named = {0};
    for (uint32_t i = 0; i < actions->list.count; i++)
        if (actions->list.items[i].opcode == opcode)
            samples_of_expr(&named, actions->rules->module, actions->list.items[i].rule->expr);
    for (uint32_t i = 0; i < named.bits.count; i++)
        if (named.bits.items[i] <= most)
            sample_add(widths, named.bits.items[i]);
}

bool own_actions_legalize(OwnActions *actions, Probe *probe)
{
    for (uint32_t i = 0; i < actions->list.count; i++)
        actions->list.items[i].has_fired = false;
    LegalizerTracer *other = actions->rules->tracer;
    actions->rules->tracer = &actions->tracer;
    bool is_legalized = probe_legalize(probe);
    actions->rules->tracer = other;
    return is_legalized;
}

void own_actions_mark_judged(OwnActions *actions)
{
    for (uint32_t i = 0; i < actions->list.count; i++)
        actions->list.items[i].is_judged |= actions->list.items[i].has_fired;
}

void own_actions_warn_of_unjudged(const OwnActions *actions)
{
    for (uint32_t i = 0; i < actions->list.count; i++) {
        const OwnAction *action = &actions->list.items[i];
        if (!action->is_judged)
            warn(actions->arena.context, action->rule->place.location,
                 "%s is neither proved nor tested for %s: no instruction that was judged came to this rule",
                 action->rule->expr->name, shared_opcodes[action->opcode].name.data);
    }
}
