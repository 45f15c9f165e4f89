/* Finds typings by backtracking over the instructions of the left side, from the root down. */
#include "rulecheck/prove/typings.h"

#include "rulecheck/queries.h"

/* The search tries at most this many types, and keeps at most this many typings. */
enum { MOST_TRIES = 1 << 16, MOST_TYPINGS = 1 << 10 };

typedef struct TypingSearch {
    Arena *arena;
    HarnessFactory *factory;
    const Rewrite *rewrite;
    bool is_pattern;
    gisel_action action; /* What the rules must say of each instruction of a pattern, if not "legal". */
    SampleList candidates;
    LegalityQuery *queries;
    uint32_t tries;
    TypingList list;
} TypingSearch;

/* Gives each inner instruction the type that its user needs, and checks what the operands say of their types.
 */
static bool type_operands(const TypingSearch *search, const TreeNode *node, Type variables[MOST_VARIABLES])
{
    const Target *target = search->factory->own_target;
    const GenericSignature *signature = generic_signature(node->opcode);
    const uint8_t *slot = &signature->slots[signature->def_count];
    const Type *types = search->queries[node - rewrite_nodes(search->rewrite)].types;
    variables[node->variable] = types[0];
    FOR_EACH_TREE_OPERAND (operand, node) {
        Type type = *slot <= SLOT_T2 ? types[*slot] : NO_TYPE;
        slot++;
        if (operand->kind == TREE_SAME && variables[operand->variable] != type)
            return false;
        if (operand->kind == TREE_INSTRUCTION
                ? !type_operands(search, operand, variables)
                : operand->class_id &&
                      class_for_type(target, type, target->classes.items[operand->class_id].bank) !=
                          operand->class_id)
            return false;
        variables[operand->variable] = type;
    }
    return true;
}

static bool suits_root(const TypingSearch *search, Type type)
{
    const Target *target = search->factory->own_target;
    unsigned class_id = search->rewrite->class_id;
    return (!search->rewrite->type || search->rewrite->type == scalar_type(type_bits(type))) &&
           (!class_id || class_for_type(target, type, target->classes.items[class_id].bank) == class_id);
}

static bool is_matchable(const TypingSearch *search, const TreeNode *node, const LegalityQuery *query)
{
    if ((node->bits && node->bits != type_bits(query->types[0])) ||
        (node == rewrite_nodes(search->rewrite) && !suits_root(search, query->types[0])))
        return false;
    if (!opcode_type_index_count(query->opcode))
        return true;
    if (opcode_is(query->opcode, FLOATING) && !query_makes_sense(query))
        return false;
    if (search->is_pattern && opcode_has_rules(query->opcode)) {
        gisel_action action = rules_get_action(search->factory->rules, query).action;
        if (action != GISEL_LEGAL && action != search->action)
            return false;
    }
    return is_valid_instance(search->factory, &(Instance){*query});
}

static void search_from(TypingSearch *search, uint32_t position);

static void finish_instruction(TypingSearch *search, uint32_t position)
{
    const TreeNode *node = &rewrite_nodes(search->rewrite)[position];
    const LegalityQuery *query = &search->queries[position];
    if (!is_matchable(search, node, query))
        return;
    const GenericSignature *signature = generic_signature(node->opcode);
    const uint8_t *slot = &signature->slots[signature->def_count];
    FOR_EACH_TREE_OPERAND (operand, node) {
        if (operand->kind == TREE_INSTRUCTION)
            search->queries[operand - rewrite_nodes(search->rewrite)].types[0] = query->types[*slot];
        slot++;
    }
    search_from(search, position + 1);
}

/* Tries each candidate at the type indices from `index` on, and then each size of access. */
static void choose_types(TypingSearch *search, uint32_t position, unsigned index)
{
    const TreeNode *node = &rewrite_nodes(search->rewrite)[position];
    LegalityQuery *query = &search->queries[position];
    if (index < opcode_type_index_count(node->opcode)) {
        for (uint32_t i = 0; i < search->candidates.count && search->tries++ < MOST_TRIES; i++) {
            query->types[index] = search->candidates.items[i];
            choose_types(search, position, index + 1);
        }
    } else if (opcode_is(node->opcode, LOADS | STORES)) {
        for (uint32_t bits = 8; bits <= type_bits(query->types[0]); bits *= 2) {
            query->memory_type = bits == type_bits(query->types[0]) ? query->types[0] : scalar_type(bits);
            query->alignment_bits = bits;
            query->ordering = opcode_is(node->opcode, ATOMIC) ? ORDERING_MONOTONIC : 0;
            if (!node->memory_bits || node->memory_bits == bits)
                finish_instruction(search, position);
        }
    } else {
        finish_instruction(search, position);
    }
}

static void search_from(TypingSearch *search, uint32_t position)
{
    const Rewrite *rewrite = search->rewrite;
    while (position < rewrite->guard && rewrite_nodes(rewrite)[position].kind != TREE_INSTRUCTION)
        position++;
    if (position < rewrite->guard) {
        search->queries[position].opcode = rewrite_nodes(rewrite)[position].opcode;
        choose_types(search, position, position ? 1 : 0);
    } else if (search->list.count == MOST_TYPINGS) {
        search->tries = MOST_TRIES;
    } else if (type_operands(search, rewrite_nodes(rewrite), (Type[MOST_VARIABLES]){0})) {
        Typing typing =
            arena_duplicate(search->arena, search->queries, rewrite->guard * sizeof *search->queries);
        if (typing)
            ARRAY_PUSH(search->arena, search->list, typing);
    }
}

/* Lists the widths that the rewrite names, and the usual widths. The more types are unconstrained, the fewer
 * usual widths are listed. */
static void list_widths(const Rewrite *rewrite, SampleList *types)
{
    static const uint8_t widths[] = {8, 32, 64, 1, 13, 16, 33, 2};
    unsigned open = 1;
    bool asks_size = false;
    for (uint32_t i = 0; i < rewrite->nodes.count; i++) {
        const TreeNode *node = &rewrite_nodes(rewrite)[i];
        if (i < rewrite->guard && node->kind == TREE_INSTRUCTION)
            open += opcode_type_index_count(node->opcode) - 1;
        asks_size |= node->kind == TREE_QUERY && node->opcode == QUERY_BITS;
    }
    for (size_t i = 0; i < (open == 1 ? COUNT_OF(widths) : open == 2 ? 5 : 4); i++)
        sample_add(types, scalar_type(widths[i]));
    if (type_is_scalar(rewrite->type) && type_bits(rewrite->type) <= 64)
        sample_add(types, rewrite->type);
    for (uint32_t i = 0; i < rewrite->steps; i++) {
        const TreeNode *node = &rewrite_nodes(rewrite)[i];
        bool may_be_size = asks_size && i >= rewrite->guard && node->kind == TREE_NUMBER;
        int64_t bits = may_be_size ? node->number : node->bits;
        if (bits > 0 && bits <= 64)
            sample_add(types, scalar_type((uint64_t)bits));
    }
}

/* Accepts the size of each register class, and a few of the other sizes that a class can hold. */
static bool is_worth_trying(const Target *target, uint32_t bits)
{
    unsigned class_id = class_for_type(target, scalar_type(bits), 0);
    return class_id && (target->classes.items[class_id].bits == bits || bits == 1 || bits == 13 ||
                        (bits >= 8 && is_power_of_two(bits)));
}

static void list_candidates(TypingSearch *search, const SampleList *chosen)
{
    const Module *module = search->factory->module;
    for (uint32_t i = 0; i < chosen->count; i++)
        if (!type_is_vector(chosen->items[i]) && (search->is_pattern || type_bits(chosen->items[i]) <= 64))
            sample_add(&search->candidates, chosen->items[i]);
    for (uint32_t bits = 1; bits <= 128 && search->is_pattern && !chosen->count; bits++)
        if (is_worth_trying(module->target, bits))
            sample_add(&search->candidates, scalar_type(bits));
    if (!search->is_pattern && !chosen->count)
        list_widths(search->rewrite, &search->candidates);
    sample_add(&search->candidates, module_pointer_type(module));
    for (uint32_t i = 0; i < search->rewrite->guard; i++)
        if (rewrite_nodes(search->rewrite)[i].opcode == G_ADDRSPACE_CAST)
            sample_add(&search->candidates, layout_pointer_type(&module->layout, 1));
}

TypingList typings_of(Arena *arena, HarnessFactory *factory, const Rewrite *rewrite, bool is_pattern,
                      const SampleList *chosen)
{
    TypingSearch search = {arena,       factory,
                           rewrite,     is_pattern,
                           GISEL_LEGAL, .queries = ARENA_ARRAY(arena, LegalityQuery, rewrite->guard)};
    if (!search.queries)
        return search.list;
    list_candidates(&search, chosen);
    search_from(&search, 0);
    if (is_pattern && !search.list.count) { /* A custom action may leave an instruction as it is. */
        search.action = GISEL_CUSTOM;
        search_from(&search, 0);
    }
    search.list.is_cut = search.tries >= MOST_TRIES;
    return search.list;
}
