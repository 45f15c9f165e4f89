/* Makes the legality query of an instruction, and answers it from the rules. A module asks the same few
 * queries over and over, so the answers are cached. */
#include "legalizer/rules/rules.h"

#include "support/hash_set.h"
#include "support/limits.h"

static uint32_t alignment_in_bits(const MemOperand *access)
{
    return (uint32_t)MIN(mem_operand_alignment(access), LIMIT_VALUE_BITS) * 8;
}

static ALWAYS_INLINE void set_mem_operand(LegalityQuery *query, const MemOperand *access)
{
    query->memory_type = access->type;
    query->alignment_bits = alignment_in_bits(access);
    query->ordering = access->ordering;
    query->failure_ordering = access->failure_ordering;
    if (UNLIKELY(access->next)) {
        query->source_bits = type_bits(access->next->type);
        query->source_alignment_bits = alignment_in_bits(access->next);
    }
}

/* set_mem_operand and make_query are inline, so that rules_look_up keeps a query in the processor's
 * registers. query_set_mem_operand and query_of are their copies for all other callers. */
void query_set_mem_operand(LegalityQuery *query, const MemOperand *access)
{
    set_mem_operand(query, access);
}

static inline Type type_if_present(const Function *function, const Instruction *instruction,
                                   uint32_t position)
{
    return position < instruction->operand_count ? type_at(function, instruction, position) : NO_TYPE;
}

static ALWAYS_INLINE LegalityQuery make_query(const Function *function, const Instruction *instruction)
{
    const uint8_t *positions = generic_signature_of(instruction)->first_with_index;
    bool is_unmerge = instruction->opcode == G_UNMERGE_VALUES;
    LegalityQuery query = {
        .types = {type_if_present(function, instruction, positions[0]),
                  type_if_present(function, instruction,
                                  is_unmerge ? instruction->operand_count - 1 : positions[1]),
                  type_if_present(function, instruction, positions[2])},
        .opcode = instruction->opcode};
    if (instruction->access)
        set_mem_operand(&query, instruction->access);
    return query;
}

NEVER_INLINE LegalityQuery query_of(const Function *function, const Instruction *instruction)
{
    return make_query(function, instruction);
}

static LegalizeStep find_step(const Rules *rules, const LegalityQuery *query)
{
    /* An opcode that has neither rules nor types, such as G_BR, is legal. */
    LegalizeStep step = {.action = opcode_type_index_count(query->opcode) ? GISEL_UNSUPPORTED : GISEL_LEGAL};
    FOR_EACH_RULE (at, rules, query->opcode) {
        step.action = GISEL_UNSUPPORTED;
        if (rule_expr_holds(at.rule->expr, query)) {
            step = (LegalizeStep){.rule = at.rule, .action = (uint8_t)at.rule->action};
            rule_expr_mutate(at.rule->expr, query, &step);
            break;
        }
    }
    return step;
}

void rules_clear_cache(Rules *rules)
{
    if (rules->last_step)
        memset(rules->cache, 0, sizeof rules->cache);
    rules->last_step = 0;
}

static inline QueryKey key_of(LegalityQuery query)
{
    return (QueryKey){.types = {query.types[0], query.types[1], query.types[2]},
                      .memory_type = query.memory_type,
                      .opcode_and_access = (uint64_t)query.alignment_bits << 32 |
                                           (uint32_t)query.ordering << 24 |
                                           (uint32_t)query.failure_ordering << 16 | query.opcode,
                      .source_access = (uint64_t)query.source_alignment_bits << 32 | query.source_bits};
}

static inline bool is_same_key(const QueryKey *a, QueryKey b)
{
    return a->opcode_and_access == b.opcode_and_access && a->types[0] == b.types[0] &&
           a->types[1] == b.types[1] && a->types[2] == b.types[2] && a->memory_type == b.memory_type &&
           a->source_access == b.source_access;
}

/* Returns the two ways of the cache in which the key may be. */
static inline uint16_t *ways_for(Rules *rules, QueryKey key)
{
    /* The factors only spread the words over the hash, since keys are compared in full. */
    uint64_t sum =
        key.types[0] + 1021 * key.types[1] + 65599 * key.memory_type + 40503 * key.opcode_and_access;
    return rules->cache[hash_mix(0, sum) >> (64 - STEP_CACHE_BITS)];
}

/* Returns the answer if it is in the first way, as it nearly always is; otherwise NULL. */
static inline const CachedStep *recent_step(Rules *rules, QueryKey key)
{
    const CachedStep *cached = &rules->steps[ways_for(rules, key)[0]];
    return is_same_key(&cached->key, key) ? cached : NULL;
}

/* Moves the answer to the first way, from the second if it is there. The first way's entry becomes the
 * second. */
static NEVER_INLINE const CachedStep *refill_cache(Rules *rules, LegalityQuery query)
{
    QueryKey key = key_of(query);
    uint16_t *ways = ways_for(rules, key), wanted = ways[1];
    if (!is_same_key(&rules->steps[wanted].key, key)) {
        LegalizeStep step = find_step(rules, &query);
        if (rules->last_step == MOST_CACHED_STEPS)
            rules_clear_cache(rules);
        wanted = ++rules->last_step;
        rules->steps[wanted] = (CachedStep){key, {query, step}};
    }
    ways[1] = ways[0];
    ways[0] = wanted;
    return &rules->steps[wanted];
}

LegalizeStep rules_get_action(Rules *rules, const LegalityQuery *query)
{
    const CachedStep *cached = recent_step(rules, key_of(*query));
    return (cached ? cached : refill_cache(rules, *query))->answer.step;
}

const AnsweredQuery *rules_look_up(Rules *rules, const Function *function, const Instruction *instruction)
{
    const CachedStep *cached = recent_step(rules, key_of(make_query(function, instruction)));
    return &(cached ? cached : refill_cache(rules, query_of(function, instruction)))->answer;
}

bool rules_allow(Rules *rules, Opcode opcode, Type type0, Type type1)
{
    return rules_get_action(rules, &(LegalityQuery){.types = {type0, type1}, .opcode = (uint16_t)opcode})
               .action == GISEL_LEGAL;
}
