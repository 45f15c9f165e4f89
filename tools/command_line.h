/* What the tools share: options spelled as llc spells them, and a context that prints its messages. */
#ifndef TOOLS_COMMAND_LINE_H
#define TOOLS_COMMAND_LINE_H

#include <gisel/gisel.h>

typedef struct StringList {
    const char **items;
    size_t count;
} StringList;

/* One of the three pointers is set. A row without `help` is left out of --help. */
typedef struct Option {
    const char *name;
    const char *value_name; /* NULL for a switch, which also takes =true and =false. */
    const char *help;
    bool *flag;
    const char **string;
    StringList *list; /* Each use adds its comma-separated words. */
} Option;

typedef struct CommandLine {
    const char *tool, *usage, *summary;
    const Option
        *options; /* Ended by a row without a name. The target's options, --help and --version are added. */

    /* Filled in by parse_command_line. */
    gisel_module_options module;
    bool in_color; /* For standard error. */
    char **arguments;
    int argument_count;
} CommandLine;

/* Exits after --help, --version and a mistake. */
void parse_command_line(CommandLine *line, int argc, char **argv);
/* Prints `tool: error: ...` and exits with 1. */
__attribute__((format(printf, 2, 3), noreturn)) void die(const CommandLine *line, const char *format, ...);
unsigned long long parse_number(const CommandLine *line, const char *option, const char *text,
                                unsigned long long most);
/* Its diagnostics go to standard error. */
gisel_context *create_context(const CommandLine *line);

#endif
