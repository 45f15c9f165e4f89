/* What the commands of gisel-rules share. */
#ifndef TOOLS_GISEL_RULES_H
#define TOOLS_GISEL_RULES_H

#include "command_line.h"

enum { MOST_EFFORT = 4000 };

typedef struct ProveSettings {
    const char *solver, *directory; /* NULL unless they are given. */
    unsigned effort;
    uint64_t seed;
    bool is_verbose;
} ProveSettings;

typedef struct Request {
    CommandLine line; /* Its arguments are those after the command. */
    const char *output_path;
    bool as_html;
    ProveSettings prove;

    /* Ready when a command runs. The module is empty, and has the target and the rules that were asked for.
     */
    gisel_module *module;
    gisel_rules *rules;
    gisel_output output;
} Request;

/* After COMMAND_FAILED the output file stays as it was. Both of the last two exit with 1. */
typedef enum Outcome { COMMAND_SUCCEEDED, COMMAND_FOUND_FAULTS, COMMAND_FAILED } Outcome;

/* The arguments are opcodes and widths, such as G_ADD and s32. */
Outcome prove(Request *request);

#endif
