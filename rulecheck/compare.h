/* `gisel-rules compare`: prints a program's static and dynamic instruction counts on several machines, side
 * by side. pipeline/api/compare.c reads and legalizes the program for each machine. */
#ifndef RULECHECK_COMPARE_H
#define RULECHECK_COMPARE_H

#include "rulecheck/costs.h"

#include <gisel/run.h>

typedef struct Tally {
    uint64_t made, executed, cost; /* The static count, the dynamic count, and the dynamic cost. */
} Tally;

/* An opcode or a routine, with a tally for each machine. */
typedef struct ComparisonRow {
    ChargeKind kind;
    Text name;
    Tally *tallies;
} ComparisonRow;

typedef struct ComparedMachine {
    const char *name;
    Text result, output; /* What the run has returned, and what it has printed. */
} ComparedMachine;

typedef struct Comparison {
    Arena arena;
    const char *program;
    ComparedMachine *machines;
    size_t machine_count;
    ARRAY(ComparisonRow *) rows;
    Table rows_by_name[2]; /* Of instructions, and of routines. */
} Comparison;

/* Runs a legalized module, and fills in the column `machine`. */
bool tally_run(Comparison *comparison, size_t machine, Module *module, gisel_run_options options);
/* Returns the first machine whose result or output differs from that of the first machine, or 0 if none does.
 */
size_t first_disagreement(const Comparison *comparison);
void put_comparison(Buffer *out, Comparison *comparison, bool as_html);

#endif
