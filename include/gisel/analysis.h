/* Analyses of a module's rules: what they do to an instruction, what that costs, and what is
 * wrong with them. The module may be empty. The functions write text, and ignore the `format` of the output.
 */
#ifndef GISEL_ANALYSIS_H
#define GISEL_ANALYSIS_H

#include <gisel/rules.h>

/* Looks up a name that a user typed. An unknown name is an error that suggests the nearest opcode. */
GISEL_API gisel_opcode gisel_rules_opcode_named(gisel_rules *rules, const char *name);

/* Writes a line for each rule and opcode: the kind, the opcode, the name, the file and line, and a summary.
 * The words narrow the list to kinds ("legalization", "combine", "mapping", "pattern", "hook"), to opcodes,
 * and to rules as gisel_rules_disable names them. */
GISEL_API bool gisel_rules_list(gisel_rules *rules, const char *const *words, size_t count,
                                const gisel_output *output);
/* Switches off the rules of this name, or those at this place, as in "mine.yaml:12". It is an error if there
 * are none. */
GISEL_API bool gisel_rules_disable(gisel_rules *rules, const char *name);

/* Writes an equivalent, self-contained rule file for the module's cpu and attributes. */
GISEL_API bool gisel_rules_dump(gisel_rules *rules, const gisel_output *output);

/* Writes the tree of steps from one instruction down to legal ones, the resulting MIR, and which combine,
 * mapping and pattern take the instruction, with the reasons against earlier rows. The words are an opcode,
 * its types and details, as in {"G_LOAD", "s32", "p0", "align=1"}. An instruction that cannot be legalized is
 * explained too; `*is_legalized` is then false. `is_legalized` may be NULL. */
GISEL_API bool gisel_rules_explain(gisel_rules *rules, const char *const *words, size_t count,
                                   const gisel_output *output, bool *is_legalized);

typedef struct gisel_table_options {
    size_t size;
    /* The opcodes and types to show, in any order. By default, all opcodes with rules and the usual types. */
    const char *const *words;
    size_t count;
    bool as_html; /* Writes a self-contained web page, on which a cell opens its explanation. */
} gisel_table_options;

/* Writes a table of opcodes against types, with the first action and the cost of the final expansion. */
GISEL_API bool gisel_rules_table(gisel_rules *rules, const gisel_table_options *options,
                                 const gisel_output *output);

typedef struct gisel_compare_options {
    size_t size;
    const char *program; /* The path of a file of IR. */
    /* Each is a triple or the path of a rule file. After a colon may follow a cpu, attributes or both, as in
     * "riscv32:+m,-zbb" or "bpfel:v4". */
    const char *const *machines;
    size_t machine_count;
    gisel_optimization optimization;
    const char *entry; /* This field and the next three are as in gisel_run_options. */
    const char *const *arguments;
    size_t argument_count;
    uint64_t step_limit;
    bool as_html; /* Writes a self-contained web page with bar charts. */
} gisel_compare_options;

/* Legalizes and interprets the program on each machine, and writes side by side the instructions made and
 * executed, the library calls, and the cost. Results that differ are not a failure; `*agree`, which may be
 * NULL, is then false. */
GISEL_API bool gisel_rules_compare(gisel_context *context, const gisel_compare_options *options,
                                   const gisel_output *output, bool *agree);

/* Describes each fault of the rules. Finding faults is not a failure; their number goes to `fault_count`,
 * which may be NULL. */
GISEL_API bool gisel_rules_check(gisel_rules *rules, const gisel_output *output, size_t *fault_count);

/* Makes a pass write each of its steps to `output`, which is copied. NULL turns the trace off. The passes
 * with rules are "prelegalizer-combiner", "legalizer", "postlegalizer-combiner", "regbankselect" and
 * "instruction-select". */
GISEL_API bool gisel_rules_trace_pass(gisel_rules *rules, const char *pass, const gisel_output *output);
/* The same for "legalizer". */
GISEL_API bool gisel_rules_trace(gisel_rules *rules, const gisel_output *output);
/* Makes those passes count the rules that fire and the instructions that they create. */
GISEL_API bool gisel_rules_start_counting(gisel_rules *rules);
GISEL_API bool gisel_rules_write_counts(gisel_rules *rules, const gisel_output *output);

#endif
