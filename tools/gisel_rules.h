/* What the commands of gisel-rules share. */
#ifndef TOOLS_GISEL_RULES_H
#define TOOLS_GISEL_RULES_H

#include "command_line.h"

enum { MOST_EFFORT = 4000 }; /* Keeps z3's `rlimit`, a million times the effort, within 32 bits. */

typedef struct ProveSettings {
    const char *solver, *directory; /* From -z3 and -save-smt, or NULL. */
    unsigned effort, kinds, jobs;   /* The last two are 0 unless given. */
    uint64_t seed;
    bool is_verbose;
} ProveSettings;

typedef struct RulesRequest {
    CommandLine line; /* `line.arguments` starts after the name of the command. */
    const char *output_path;
    const char *kind; /* Or NULL. */
    bool as_html;
    ProveSettings prove;
    gisel_compare_options compare; /* Those that are not arguments. */
    int after_dashes;              /* How many of the arguments follow a --. */

    /* These are set before a command runs. The module is empty, but has the requested target and rules. */
    gisel_context *context;
    gisel_module *module;
    gisel_rules *rules;
    gisel_output output;
} RulesRequest;

/* The last two both exit with 1, but only COMMAND_FAILED leaves the output file as it was. */
typedef enum CommandStatus { COMMAND_SUCCEEDED, COMMAND_FOUND_FAULTS, COMMAND_FAILED } CommandStatus;

/* The arguments are names of rules, opcodes and types, such as G_ADD and s32. */
CommandStatus prove(RulesRequest *request);

#endif
