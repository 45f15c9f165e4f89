/* There are too many types to try all. Rules change their answer only at the types and numbers that they
 * name, so those, their neighbours and a few usual ones stand for the rest. */
#ifndef RULECHECK_SAMPLES_H
#define RULECHECK_SAMPLES_H

#include "legalizer/rules/rules.h"

enum { MOST_SAMPLES = 512 };

/* Each value stands once, in the order in which it came. */
typedef struct SampleList {
    uint64_t items[MOST_SAMPLES];
    uint32_t count;
    bool is_cut; /* It lacks some for want of room. */
} SampleList;

typedef struct Samples {
    SampleList types, memory_bits, alignments; /* What the rules name. */
    SampleList bits, lanes;                    /* Their numbers, and the sizes and lengths of their types. */
} Samples;

void sample_add(SampleList *list, uint64_t value);
bool sample_is_in(const SampleList *list, uint64_t value);
/* Adds it if it is a valid type. */
void sample_add_type(SampleList *list, Type type);
/* Adds what a phrase and its parts name. */
void samples_of_expr(Samples *samples, const Module *module, const RuleExpr *expr);
/* About the most work that the rules of an opcode can take to answer. */
uint64_t comparisons_per_query(const Rules *rules, Opcode opcode);

/* Sets `reached[rule->number]` for each rule of the set that some instruction with this opcode comes to, if
 * it is tried from the set's first rule. In doubt a rule counts as reached. */
void mark_reached_rules(const Rules *rules, const RuleSet *set, Opcode opcode, bool *reached);

#endif
