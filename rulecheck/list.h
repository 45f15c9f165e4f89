/* One view of every kind of rule: a kind, a name, a file and a line. */
#ifndef RULECHECK_LIST_H
#define RULECHECK_LIST_H

#include "legalizer/rules/rules.h"
#include "mir/rewrite/observer.h"

typedef struct ListedRule {
    RuleKind kind;
    const void *rule; /* Of the type that RuleKind gives. */
    /* A legalization rule is named after its custom action or else its method, and a mapping after its opcode
     * and banks, as in G_LOAD.fprb.gprb. Several rules can have one name. */
    Text name;
    const char *file;
    unsigned line;
    Opcode opcode; /* Set by list_rules; 0 for RULE_HOOK. */
    RuleSet *set;  /* Set by list_rules, for a legalization rule. */
} ListedRule;

typedef ARRAY(ListedRule) ListedRules;

extern const char *const rule_kind_names[RULE_KIND_COUNT];

ListedRule describe_rule(Arena *arena, const Target *target, RuleKind kind, const void *rule);
/* Lists the rules by kind, then by opcode, then in the order in which they are tried. A rule that serves
 * several opcodes is listed for each. */
ListedRules list_rules(Arena *arena, const Rules *rules);
/* Tests whether the word is the rule's name, or its place as FILE:LINE. The file's folders may be left out.
 */
bool designates_rule(Text word, const ListedRule *rule);

/* Prints the text of a pattern or a combine, or of a part of one, on one line. */
void put_on_one_line(Buffer *out, Text text);
/* Prints a rewrite's text or hook, a mapping's cost, a legalization rule's action, or what a hook is for. */
void put_rule_summary(Buffer *out, const Target *target, const ListedRule *rule);
/* Prints "+v4, -alu32". */
void put_feature_test(Buffer *out, const Target *target, FeatureTest test);

#endif
