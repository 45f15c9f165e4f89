/* What the commands of gisel-rules share. */
#ifndef TOOLS_GISEL_RULES_H
#define TOOLS_GISEL_RULES_H

#include "command_line.h"

typedef struct Request {
    CommandLine line; /* Its arguments are those after the command. */
    const char *output_path;

    /* Ready when a command runs. The module is empty, and has the target and the rules that were asked for.
     */
    gisel_module *module;
    gisel_rules *rules;
    gisel_output output;
} Request;

/* After COMMAND_FAILED the output file stays as it was. Both of the last two exit with 1. */
typedef enum Outcome { COMMAND_SUCCEEDED, COMMAND_FOUND_FAULTS, COMMAND_FAILED } Outcome;

#endif
