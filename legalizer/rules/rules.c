/* Creates rule sets and their layers, and walks the rules of an opcode. See queries.c for their use. */
#include "legalizer/rules/rules.h"

#include "mir/text/error.h"
#include "support/limits.h"

Rules *rules_create(Module *module)
{
    Rules *rules = ARENA_NEW(&module->arena, Rules);
    CachedStep *steps = arena_allocate(&module->arena, (MOST_CACHED_STEPS + 1) * sizeof *steps);
    if (!rules || !steps)
        return NULL;
    steps[0] = (CachedStep){0};
    rules->steps = steps;
    rules->arena = &module->arena;
    rules->module = module;
    rules->place.file = "<unknown>";
    rules_begin_layer(rules, NULL);
    return rules->top ? rules : NULL;
}

static Rules *create_target_rules(Module *module)
{
    Rules *rules = rules_create(module);
    if (rules && module->target->define_rules) {
        module->target->define_rules(rules, module);
        rules->built_in = rules->top;
    }
    module->rules = module->context->failed ? NULL : rules;
    return module->rules;
}

Rules *module_rules(Module *module)
{
    if (module->rules && !module->rules->is_broken)
        return module->rules;
    if (module->rules)
        fail(module->context, NOWHERE, "the module's rules cannot be used, as making them has failed%s%.*s",
             module->rules->error.length ? ": " : "", TEXT_FORMAT(module->rules->error));
    else if (module->target->define_rules)
        return create_target_rules(module);
    else if (module->is_read_as_foreign)
        fail_as_foreign(module);
    else
        fail(module->context, NOWHERE,
             "gisel has no legalization rules for %.*s; give it some with -rules=FILE",
             TEXT_FORMAT(module->triple));
    return NULL;
}

gisel_rules *gisel_module_rules(gisel_module *module)
{
    if (!module)
        return NULL;
    context_begin(module->context);
    return module->rules ? module->rules : create_target_rules(module);
}

void rule_set_remove(RuleSet *set, const Rule *rule)
{
    set->last = NULL;
    for (Rule **link = &set->first; *link;) {
        if (*link == rule) {
            *link = rule->next;
        } else {
            set->last = *link;
            link = &set->last->next;
        }
    }
    rules_clear_cache(set->rules);
}

void rules_begin_layer(Rules *rules, RuleLayer *below)
{
    RuleLayer *layer = ARENA_NEW(rules->arena, RuleLayer);
    rules->is_broken |= !layer;
    if (!layer)
        return;
    layer->below = below;
    rules->top = layer;
    rules_clear_cache(rules);
}

void gisel_rules_extend(gisel_rules *rules)
{
    if (rules)
        rules_begin_layer(rules, rules->top);
}

void gisel_rules_clear(gisel_rules *rules)
{
    if (rules) {
        rules->is_broken = false;
        rules_begin_layer(rules, NULL);
    }
}

unsigned opcode_mem_operand_count(Opcode opcode)
{
    if (opcode == G_MEMCPY || opcode == G_MEMMOVE || opcode == G_MEMCPY_INLINE)
        return 2;
    return opcode_is(opcode, LOADS | STORES) ? 1 : 0;
}

/* Checks that the opcode can have rules, and counts its type indices and memory operands in the set. */
static bool add_opcode(RuleSet *set, Opcode opcode)
{
    if (!opcode_is(opcode, GENERIC))
        return rules_fail(set->rules, "only a generic opcode can have rules");
    if (!opcode_has_rules(opcode))
        return rules_fail(set->rules, "%s can have no rules: the legalizer never asks about it",
                          shared_opcodes[opcode].name.data);
    if (set->opcode_count++ == 0)
        set->opcode = opcode;
    set->index_count = MAX(set->index_count, opcode_type_index_count(opcode));
    set->mem_operand_count = MAX(set->mem_operand_count, opcode_mem_operand_count(opcode));
    return true;
}

RuleSet *dropped_set(Rules *rules, const Opcode *opcodes, size_t count)
{
    RuleSet *set = ARENA_NEW(rules->arena, RuleSet);
    rules->is_broken |= !set;
    if (!set)
        return NULL;
    if (!count || !opcodes) {
        rules_fail(rules, "a set needs at least one opcode");
        return NULL;
    }
    *set = (RuleSet){.rules = rules, .place = rules->place, .is_dropped = true};
    for (size_t i = 0; i < count; i++)
        if (!add_opcode(set, opcodes[i]))
            return NULL;
    return set;
}

static bool install_set(Rules *rules, Opcode opcode, RuleSet *set)
{
    const RuleSet *old = rules->top->sets[opcode];
    const char *name = shared_opcodes[opcode].name.data;
    if (old == set)
        return rules_fail(rules, "%s is named twice", name);
    if (old)
        return rules_fail(rules,
                          "%s has a set at %s:%u already, and opcodes that share a set can have no other",
                          name, old->place.file, old->place.line);
    rules->top->sets[opcode] = set;
    rules_clear_cache(rules);
    return true;
}

gisel_rule_set *gisel_rules_for_opcodes(gisel_rules *rules, const gisel_opcode *opcodes, size_t count)
{
    RuleSet *set = rules ? dropped_set(rules, opcodes, count) : NULL;
    if (!set)
        return NULL;
    RuleSet *old = rules->top->sets[opcodes[0]];
    if (count == 1 && old && old->opcode_count == 1)
        return old;
    set->is_dropped = false;
    for (size_t i = 0; i < count; i++)
        if (!install_set(rules, opcodes[i], set))
            return NULL;
    return set;
}

void(gisel_alias_action_definitions)(gisel_rules *rules, gisel_opcode opcode, gisel_opcode alias)
{
    if (!rules || !dropped_set(rules, &opcode, 1))
        return;
    RuleSet *set = rules->top->sets[opcode];
    if (!set)
        rules_fail(rules, "%s has no set to share yet", shared_opcodes[opcode].name.data);
    else if (add_opcode(set, alias))
        install_set(rules, alias, set);
}

gisel_rule_set *gisel_when(gisel_rule_set *set, bool condition)
{
    if (!set || condition || set->is_dropped)
        return set;
    RuleSet *dropped = arena_duplicate(set->rules->arena, set, sizeof *set);
    set->rules->is_broken |= !dropped;
    if (dropped)
        dropped->is_dropped = true;
    return dropped;
}

/* `file` is a __FILE__, which starts with ../ if the C compiler ran in a build directory. */
gisel_rules *gisel_rules_at(gisel_rules *rules, const char *file, unsigned line)
{
    if (!rules || !file)
        return rules;
    while (file[0] == '.' && file[1] == '.' && file[2] == '/')
        file += 3;
    rules->place = (RulePlace){file, line, NOWHERE};
    return rules;
}

gisel_rule_set *gisel_rule_set_at(gisel_rule_set *set, const char *file, unsigned line)
{
    if (set)
        gisel_rules_at(set->rules, file, line);
    return set;
}

bool next_rule(RuleCursor *cursor)
{
    cursor->rule = cursor->rule ? cursor->rule->next : NULL;
    for (; !cursor->rule && cursor->layer; cursor->layer = cursor->layer->below)
        if (cursor->layer->sets[cursor->opcode])
            cursor->rule = cursor->layer->sets[cursor->opcode]->first;
    return cursor->rule;
}

const char *action_name(gisel_action action)
{
    static const char *const names[] = {"legal",          "widen_scalar", "narrow_scalar", "more_elements",
                                        "fewer_elements", "bitcast",      "lower",         "libcall",
                                        "custom",         "unsupported"};
    return names[action];
}

bool step_is_valid(LegalizeStep step, const LegalityQuery *query)
{
    Type old = query->types[step.index], new = step.type;
    if (step.action == GISEL_LEGAL || step.action >= GISEL_LOWER) /* These actions change no type. */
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
