/* Chooses the types on which to test rules. There are too many to try all, but a predicate changes its answer
 * only at the types and numbers that it names. Those, their neighbours and a few usual ones stand for the
 * rest, as in boundary-value testing. */
#ifndef RULECHECK_SAMPLES_H
#define RULECHECK_SAMPLES_H

#include "legalizer/rules/rules.h"

enum { MOST_SAMPLES = 512 };

/* A set of types or numbers, in the order of insertion. */
typedef struct SampleList {
    uint64_t items[MOST_SAMPLES];
    uint32_t count;
    bool is_cut; /* Some values were dropped because the list was full. */
} SampleList;

/* What a group of rules names. */
typedef struct Samples {
    SampleList types, memory_bits, alignments;
    SampleList bits, lanes; /* Both as numbers in the rules and as parts of `types`. */
} Samples;

void sample_add(SampleList *list, uint64_t value);
bool sample_is_in(const SampleList *list, uint64_t value);
/* As sample_add, but ignores an invalid type. */
void sample_add_type(SampleList *list, Type type);
/* Adds the types and numbers that a rule expression and its subexpressions name. */
void samples_of_expr(Samples *samples, const Module *module, const RuleExpr *expr);
/* An estimate of the most comparisons that the opcode's rules make to answer one query. */
uint64_t comparisons_per_query(const Rules *rules, Opcode opcode);

/* Sets `reached[rule->number]` for each rule of the set that is the first match of some query with this
 * opcode. If there are too many queries to try, every rule that might be reached is marked. */
void mark_reached_rules(const Rules *rules, const RuleSet *set, Opcode opcode, bool *reached);

#endif
