/* The observer of the combiners, RegBankSelect and the selector, which is how -debug-only, -stats and
 * gisel-rules see what their rules do. */
#ifndef MIR_REWRITE_OBSERVER_H
#define MIR_REWRITE_OBSERVER_H

#include "mir/rewrite/match.h"

typedef enum RuleKind {
    RULE_LEGALIZATION, /* A Rule. The legalizer reports to a tracer of its own, which sees nested steps. */
    RULE_COMBINE,      /* A Rewrite. */
    RULE_MAPPING,      /* A MappingRow. */
    RULE_PATTERN,      /* A Rewrite. */
    RULE_HOOK,         /* A Hook that is neither a pattern nor a combine. */
    RULE_KIND_COUNT
} RuleKind;

/* A lookup is the search for the rule that takes one instruction. Lookups do not nest. */
typedef struct RuleLookup {
    RuleKind kind;
    Function *function;
    const Instruction *instruction;
    const Match *match;    /* With the instruction as its root. NULL for a mapping. */
    uint32_t first_change; /* The function's `changes` from here on are what the rule made or changed. */
    bool was_recording;
} RuleLookup;

typedef struct RewriteObserver {
    /* Called before anything has changed. */
    void (*begin)(struct RewriteObserver *observer);
    /* `rule` has been applied, and is NULL if none has, or if the mapping is the default one. */
    void (*end)(struct RewriteObserver *observer, const void *rule);
    RuleLookup lookup; /* Its `function` is NULL between lookups. */
} RewriteObserver;

void report_lookup_begin(RewriteObserver *observer, RuleLookup lookup);
void report_lookup_end(RewriteObserver *observer, const void *rule);

static inline void begin_lookup(Function *function, RuleKind kind, const Instruction *instruction,
                                const Match *match)
{
    if (UNLIKELY(function->module->rewrite_observer))
        report_lookup_begin(function->module->rewrite_observer,
                            (RuleLookup){kind, function, instruction, match});
}

/* Does nothing if the lookup has ended already. */
static inline void end_lookup(const Function *function, const void *rule)
{
    if (UNLIKELY(function->module->rewrite_observer))
        report_lookup_end(function->module->rewrite_observer, rule);
}

/* Ends the lookup with a rewrite that has built its right side. */
static inline void note_rewrite(Function *function, const Rewrite *rewrite)
{
    function->is_unverified |= !rewrite->is_built_in;
    end_lookup(function, rewrite);
}

#endif
