/* Checks phrases, whether they come from C or from a file, and makes rules of them. */
#include "legalizer/file/template.h"

static bool refuse(Rules *rules, const Phrase *phrase, const Parameter *parameter, const char *wanted)
{
    return rules_fail(rules, "'%s' of %s must be %s", parameter->key, phrase->word->name, wanted);
}

static bool check_range(Rules *rules, const Phrase *phrase, const Parameter *parameter, uint64_t value)
{
    return (value >= parameter->least && value <= parameter->most) ||
           (value == parameter->fallback && value != NO_DEFAULT) ||
           rules_fail(rules, "'%s' of %s must be from %u to %u", parameter->key, phrase->word->name,
                      parameter->least, parameter->most);
}

static bool check_lists(Rules *rules, const Phrase *phrase, const Parameter *parameter)
{
    bool is_product = parameter->kind == ARGUMENT_LISTS;
    if (is_product && (!phrase->lists || !phrase->width || phrase->width > parameter->most))
        return refuse(rules, phrase, parameter, "one, two or three lists of types");
    if (!is_product && (phrase->width < parameter->least || phrase->width > parameter->most ||
                        phrase->lists->count % phrase->width)) {
        static const char *const entries[] = {"a list of types, of pairs or of triples", "a list of types",
                                              "a list of pairs, as in [[s32, s8]]",
                                              "a list of triples, as in [[s32, s8, s8]]",
                                              ("a list of entries with two types, the type in memory and an "
                                               "alignment in bits, as in [[s32, p0, s8, 8]]")};
        return refuse(rules, phrase, parameter,
                      entries[parameter->least == parameter->most ? parameter->least : 0]);
    }
    for (const gisel_type_list *list = phrase->lists; list < phrase->lists + (is_product ? phrase->width : 1);
         list++) {
        for (size_t i = 0; i < list->count; i++) {
            bool is_alignment = phrase->width == ACCESS_ENTRY_WIDTH && i % ACCESS_ENTRY_WIDTH == 3;
            if (!list->types || (is_alignment ? list->types[i] > UINT32_MAX : !type_is_valid(list->types[i])))
                return refuse(rules, phrase, parameter,
                              is_alignment ? "given alignments below 2^32" : "made of valid types");
        }
    }
    return true;
}

static bool check_value(Rules *rules, const Phrase *phrase, const Parameter *parameter)
{
    uint64_t value = phrase_value(phrase, parameter);
    ArgumentKind kind = parameter->kind;
    if ((kind == ARGUMENT_NUMBER_OR_INDEX || kind == ARGUMENT_TYPE_OR_INDEX) && is_type_of_index(value))
        return index_in(value) < MOST_TYPE_INDICES ||
               refuse(rules, phrase, parameter, "that of index 0, 1 or 2");
    if (kind <= ARGUMENT_NUMBER_OR_INDEX)
        return check_range(rules, phrase, parameter, value);
    if (kind == ARGUMENT_ORDERING)
        return ordering_word(value) ||
               refuse(rules, phrase, parameter, "an atomic ordering, such as acquire");
    if (!type_is_valid(value))
        return refuse(rules, phrase, parameter, "a valid type");
    switch (kind) {
    case ARGUMENT_SCALAR: return type_is_scalar(value) || refuse(rules, phrase, parameter, "a scalar");
    case ARGUMENT_ELEMENT:
        return !type_is_vector(value) || refuse(rules, phrase, parameter, "a scalar or a pointer");
    case ARGUMENT_VECTOR:
        return (type_is_vector(value) && !type_is_scalable(value)) ||
               refuse(rules, phrase, parameter, "a fixed vector");
    default: return true;
    }
}

static bool is_phrase_of(const Phrase *phrase, WordKind kind)
{
    return phrase && phrase->word->kind == kind;
}

bool check_argument(Rules *rules, const Phrase *phrase, const Parameter *parameter)
{
    switch (parameter->kind) {
    case ARGUMENT_TUPLES:
    case ARGUMENT_LISTS: return check_lists(rules, phrase, parameter);
    case ARGUMENT_PREDICATES:
        for (uint32_t i = 0; i < phrase->predicate_count; i++)
            if (!phrase->predicates || !is_phrase_of(phrase->predicates[i], WORD_PREDICATE))
                return refuse(rules, phrase, parameter, "a list of predicates");
        return true;
    case ARGUMENT_PREDICATE:
        return is_phrase_of(phrase->predicate, WORD_PREDICATE) ||
               refuse(rules, phrase, parameter, "a predicate");
    case ARGUMENT_MUTATION:
        return (phrase->mutation ? is_phrase_of(phrase->mutation, WORD_MUTATION)
                                 : parameter->fallback != NO_DEFAULT) ||
               refuse(rules, phrase, parameter, "a mutation");
    case ARGUMENT_NAME: return rules_find_named(rules, phrase->word->kind, text_of(phrase->name));
    default: return check_value(rules, phrase, parameter);
    }
}

static void absorb(Phrase *whole, const Phrase *part)
{
    if (!part)
        return;
    whole->depth = MAX(whole->depth, part->depth + 1);
    whole->indices_used |= part->indices_used;
    whole->accesses_used |= part->accesses_used;
    whole->has_callback |= part->has_callback;
}

static void keep_lists(Arena *arena, Phrase *phrase, bool is_product)
{
    size_t count = is_product ? phrase->width : 1;
    gisel_type_list *lists = arena_duplicate(arena, phrase->lists, count * sizeof *lists);
    for (size_t i = 0; lists && i < count; i++)
        if (lists[i].count)
            lists[i].types = arena_duplicate(arena, lists[i].types, lists[i].count * sizeof(Type));
    phrase->lists = lists;
    /* A predicate's own parameters say which indices it tests. A product of one list is its square. */
    if (phrase->word->kind == WORD_METHOD)
        phrase->indices_used |=
            (uint32_t)low_mask(phrase->width == ACCESS_ENTRY_WIDTH ? 2 : MAX(phrase->width, 1U + is_product));
}

/* Copies what the argument points to, and notes what it names. */
static void keep_argument(Rules *rules, Phrase *phrase, const Parameter *parameter)
{
    switch (parameter->kind) {
    case ARGUMENT_INDEX: phrase->indices_used |= 1U << phrase_value(phrase, parameter); break;
    case ARGUMENT_NUMBER_OR_INDEX:
    case ARGUMENT_TYPE_OR_INDEX:
        phrase->indices_used |= is_type_of_index(phrase->type) ? 1U << index_in(phrase->type) : 0;
        break;
    case ARGUMENT_TUPLES:
    case ARGUMENT_LISTS: keep_lists(rules->arena, phrase, parameter->kind == ARGUMENT_LISTS); break;
    case ARGUMENT_PREDICATES:
        for (uint32_t i = 0; i < phrase->predicate_count; i++)
            absorb(phrase, phrase->predicates[i]);
        if (phrase->predicate_count)
            phrase->predicates = (const Phrase *const *)arena_duplicate(
                rules->arena, (const void *)phrase->predicates, phrase->predicate_count * sizeof(Phrase *));
        break;
    case ARGUMENT_PREDICATE: absorb(phrase, phrase->predicate); break;
    case ARGUMENT_MUTATION: absorb(phrase, phrase->mutation); break;
    case ARGUMENT_NAME:
        phrase->named = table_find(&rules->named[phrase->word->kind], text_of(phrase->name));
        phrase->name = phrase->named->name;
        phrase->has_callback |= phrase->word->kind == WORD_PREDICATE;
        break;
    default: break;
    }
}

static bool looks_at_memory(RuleTest test)
{
    return test == TEST_type_pair_and_mem_desc_in_set ||
           (test >= TEST_mem_size_in_bytes_not_pow2 && test <= TEST_mem_is_aligned);
}

static bool check_bounds(Rules *rules, const Phrase *phrase)
{
    if (type_element(phrase->type) != type_element(phrase->max) && type_is_vector(phrase->max))
        return rules_fail(rules, "'min' and 'max' of %s must have the same element", phrase->word->name);
    return type_bits(phrase->type) <= type_bits(phrase->max) ||
           rules_fail(rules, "'min' of %s must not be larger than 'max'", phrase->word->name);
}

const Phrase *phrase_create(Rules *rules, const Phrase *phrase)
{
    if (!rules)
        return NULL;
    Phrase *copy = arena_duplicate(rules->arena, phrase, sizeof *phrase);
    bool is_valid = copy && !rules->module->context->failed;
    FOR_EACH_PARAMETER (parameter, phrase->word)
        if ((is_valid = is_valid && check_argument(rules, copy, parameter)))
            keep_argument(rules, copy, parameter);
    is_valid = is_valid && (!copy->max || check_bounds(rules, copy));
    if (is_valid && looks_at_memory(copy->word->test))
        copy->accesses_used |= 1U << copy->access;
    if (is_valid && copy->depth > MOST_PREDICATE_DEPTH)
        rules_fail(rules, "predicates are nested deeper than the limit of %d", MOST_PREDICATE_DEPTH);
    rules->is_broken |= rules->module->context->failed;
    return rules->module->context->failed ? NULL : copy;
}

/* ---- Rules ---- */

static bool suits_set(const RuleSet *set, const Phrase *method)
{
    Rules *rules = set->rules;
    const char *subject =
        set->opcode_count > 1 ? "the opcodes of this set have" : shared_opcodes[set->opcode].name.data;
    const char *verb = set->opcode_count > 1 ? "" : " has";
    if (method->indices_used >> set->index_count)
        return rules_fail(rules, "%s%s no type index %u", subject, verb, floor_log2(method->indices_used));
    if (method->accesses_used >> set->access_count)
        return rules_fail(rules, "%s%s no memory operand %u", subject, verb,
                          floor_log2(method->accesses_used));
    const Template *template = method->named ? method->named->template : NULL;
    for (Opcode opcode = 0; template && !set->is_dropped && opcode < SHARED_OPCODE_COUNT; opcode++)
        if (rules->top->sets[opcode] == set && !template_suits(rules, template, opcode))
            return false;
    return true;
}

static void add_rule(RuleSet *set, const Phrase *phrase, const Phrase *written)
{
    Rules *rules = set->rules;
    Rule rule = {phrase->word->action, rules->rule_count++, rules->place, phrase, written,
                 set->is_conditional};
    Rule *added = arena_duplicate(rules->arena, &rule, sizeof rule);
    if (added) {
        *(set->last ? &set->last->next : &set->first) = added;
        set->last = added;
    }
}

/* The first of a pair takes `min` as its type, and the second `max`. A vector stands for an element and a
 * count. */
static void add_part(RuleSet *set, const Phrase *pair, unsigned position)
{
    Phrase *part = arena_duplicate(set->rules->arena, pair, sizeof *pair);
    if (!part)
        return;
    part->word = &rule_words[pair->word->parts[position]];
    Type bound = position && pair->max ? pair->max : pair->type;
    part->type = type_element(bound);
    part->number = type_is_vector(bound) ? type_lanes(bound) : pair->number;
    add_rule(set, part, pair);
}

void rule_set_add(RuleSet *set, const Phrase *method)
{
    const Phrase *written = set ? phrase_create(set->rules, method) : NULL;
    if (!written || !suits_set(set, written) || set->is_dropped)
        return;
    rules_forget_answers(set->rules);
    if (written->word->is_pair) {
        add_part(set, written, 0);
        add_part(set, written, 1);
    } else {
        add_rule(set, written, written);
    }
    set->rules->is_broken |= set->rules->module->context->failed;
}
