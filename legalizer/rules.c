/* Rule sets, and how they answer a query. */
#include "legalizer/rules.h"

#include "support/hash.h"
#include "support/limits.h"

Rules *rules_create(Arena *arena)
{
    Rules *rules = ARENA_NEW(arena, Rules);
    if (rules)
        rules->arena = arena;
    return rules;
}

Rules *module_rules(Module *module)
{
    if (module->rules)
        return module->rules;
    if (!module->target->define_rules) {
        fail(module->context, NOWHERE, "gisel has no legalization rules for %.*s",
             TEXT_FORMAT(module->triple));
        return NULL;
    }
    Rules *rules = rules_create(&module->arena);
    if (rules)
        module->target->define_rules(rules, module);
    module->rules = module->context->failed ? NULL : rules;
    return module->rules;
}

void rules_register_actions(Rules *rules, const CustomAction *actions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ARRAY_PUSH(rules->arena, rules->custom_actions, &actions[i]);
}

gisel_rule_set *gisel_rules_for_opcodes(gisel_rules *rules, const gisel_opcode *opcodes, size_t count)
{
    RuleSet *set = rules ? ARENA_NEW(rules->arena, RuleSet) : NULL;
    if (!set)
        return NULL;
    set->rules = rules;
    for (size_t i = 0; i < count; i++) {
        if (!opcode_is(opcodes[i], GENERIC))
            fail(rules->arena->context, NOWHERE, "opcode %u is not generic, so it can have no rules",
                 opcodes[i]);
        else if (rules->sets[opcodes[i]])
            fail(rules->arena->context, NOWHERE, "%s has a rule set already",
                 shared_opcodes[opcodes[i]].name.data);
        else
            rules->sets[opcodes[i]] = set;
    }
    return set;
}

gisel_rule_set *gisel_rule_set_at(gisel_rule_set *set, const char *file, unsigned line)
{
    if (set) {
        set->file = file;
        set->line = line;
    }
    return set;
}

const char *action_name(gisel_action action)
{
    static const char *const names[] = {"legal",          "widen_scalar", "narrow_scalar", "more_elements",
                                        "fewer_elements", "bitcast",      "lower",         "libcall",
                                        "custom",         "unsupported"};
    return names[action];
}

void query_set_access(Query *query, const Access *access)
{
    query->memory_type = access->type;
    query->alignment_bits = (uint32_t)MIN(access_alignment(access), LIMIT_VALUE_BITS) * 8;
    query->ordering = access->ordering;
    query->failure_ordering = access->failure_ordering;
}

Query query_of(const Function *function, const Instruction *instruction)
{
    Query query = {.opcode = instruction->opcode};
    const Shape *shape = opcode_shape(instruction->opcode);
    for (uint32_t i = MIN(shape->slot_count, instruction->operand_count); i--;)
        if (shape->slots[i] <= SLOT_T2)
            query.types[shape->slots[i]] = type_at(function, instruction, i);
    if (instruction->opcode == G_UNMERGE_VALUES)
        query.types[1] = type_at(function, instruction, instruction->operand_count - 1);
    if (instruction->access)
        query_set_access(&query, instruction->access);
    return query;
}

static Step find_step(const Rules *rules, const Query *query)
{
    const RuleSet *set = rules->sets[query->opcode];
    if (!set) /* Without types there is nothing to be wrong about. */
        return (Step){.action = opcode_type_index_count(query->opcode) ? GISEL_UNSUPPORTED : GISEL_LEGAL};
    for (const Rule *rule = set->first; rule; rule = rule->next) {
        if (!predicate_holds(rule->predicate, query))
            continue;
        Step step = {.rule = rule, .action = (uint8_t)rule->action};
        if (rule->mutation) {
            step.index = rule->mutation->index;
            step.type = mutated_type(rule->mutation, query);
        }
        return step;
    }
    return (Step){.action = GISEL_UNSUPPORTED};
}

Step rules_answer(Rules *rules, const Query *query)
{
    RememberedStep *entry =
        &rules->remembered[hash_bytes(query, sizeof *query) % COUNT_OF(rules->remembered)];
    if (memcmp(&entry->query, query, sizeof *query) != 0)
        *entry = (RememberedStep){*query, find_step(rules, query)};
    return entry->step;
}

bool rules_allow(Rules *rules, Opcode opcode, Type type0, Type type1)
{
    return rules_answer(rules, &(Query){.types = {type0, type1}, .opcode = (uint16_t)opcode}).action ==
           GISEL_LEGAL;
}

bool step_is_valid(Step step, const Query *query)
{
    Type old = query->types[step.index], new = step.type;
    if (step.action == GISEL_LEGAL || step.action >= GISEL_LOWER)
        return true;
    if (!old || !type_element_bits(new) ||
        (uint64_t)type_element_bits(new) * type_lanes(new) > 2 * LIMIT_VALUE_BITS)
        return false;
    bool resizes =
        type_with_element_bits(old, type_element_bits(new)) == new && type_is_scalar(type_element(old));
    switch (step.action) {
    case GISEL_WIDEN_SCALAR: return resizes && type_element_bits(new) > type_element_bits(old);
    case GISEL_NARROW_SCALAR: return resizes && type_element_bits(new) < type_element_bits(old);
    case GISEL_MORE_ELEMENTS:
        return type_element(new) == type_element(old) && type_lanes(new) > type_lanes(old);
    case GISEL_FEWER_ELEMENTS:
        return type_element(new) == type_element(old) && type_lanes(new) < type_lanes(old);
    default: return new != old && type_bits(new) == type_bits(old);
    }
}
