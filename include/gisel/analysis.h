/* Looking into a module's rules: what they do to an instruction, what that costs, and what is wrong with
 * them. The module may be empty. Each function writes text to an output, whose `format` does not count. */
#ifndef GISEL_ANALYSIS_H
#define GISEL_ANALYSIS_H

#include <gisel/rules.h>

/* For a name that a user has typed. One that is unknown fails, with the nearest, and gives GISEL_NO_OPCODE.
 */
GISEL_API gisel_opcode gisel_rules_opcode_named(gisel_rules *rules, const char *name);

/* As a rule file that stands alone and legalizes alike, for the module's cpu and attributes. */
GISEL_API bool gisel_rules_dump(gisel_rules *rules, const gisel_output *output);

/* The tree of steps from one instruction down to legal ones, and the MIR that results. The words are an
 * opcode, its types and details, as in {"G_LOAD", "s32", "p0", "align=1"}. An instruction that cannot be
 * legalized is explained too; `is_legalized`, which may be NULL, tells the two apart. */
GISEL_API bool gisel_rules_explain(gisel_rules *rules, const char *const *words, size_t count,
                                   const gisel_output *output, bool *is_legalized);

typedef struct gisel_table_options {
    size_t size;
    /* The opcodes and types to show, in any order. Without opcodes it shows all that have rules, and without
     * types the usual ones. */
    const char *const *words;
    size_t count;
    bool as_html; /* One page that needs no other file, on which a cell opens its explanation. */
} gisel_table_options;

/* Opcodes against types, with the first action and the size of the final expansion. */
GISEL_API bool gisel_rules_table(gisel_rules *rules, const gisel_table_options *options,
                                 const gisel_output *output);

/* Describes each fault of the rules. Finding some is no failure: `fault_count`, which may be NULL, has their
 * number. */
GISEL_API bool gisel_rules_check(gisel_rules *rules, const gisel_output *output, size_t *fault_count);

/* From now on the legalizer writes each of its steps to `output`, which is copied. NULL ends that. */
GISEL_API bool gisel_rules_trace(gisel_rules *rules, const gisel_output *output);
/* From now on the legalizer counts the rules that fire and the instructions that they make. */
GISEL_API bool gisel_rules_start_counting(gisel_rules *rules);
GISEL_API bool gisel_rules_write_counts(gisel_rules *rules, const gisel_output *output);

#endif
