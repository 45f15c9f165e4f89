/* gisel-rules prove. */
#ifndef TOOLS_PROVE_H
#define TOOLS_PROVE_H

#include "command_line.h"

/* As the command line gave them; NULL for a default. */
typedef struct ProveSettings {
    const char *solver, *effort, *directory, *seed;
    bool is_verbose;
} ProveSettings;

// clang-format off
#define PROVE_OPTIONS(settings) \
    {"z3", "PROGRAM", "prove: the solver (default: z3); with none, only test", .string = &(settings).solver}, \
    {"effort", "NUMBER", "prove: z3's budget for one proof; 0 is no limit (default: 10)", .string = &(settings).effort}, \
    {"save-smt", "DIRECTORY", "prove: keep each SMT-LIB script there", .string = &(settings).directory}, \
    {"seed", "NUMBER", "prove: test with other inputs", .string = &(settings).seed}, \
    {"verbose", NULL, "prove: give the reason for all that is not proved", .flag = &(settings).is_verbose}
// clang-format on

/* The words are opcodes and widths, such as G_ADD and s32. Returns the exit status. */
int run_prove(const CommandLine *line, const ProveSettings *settings, gisel_module *module,
              char *const *words, int word_count);

#endif
