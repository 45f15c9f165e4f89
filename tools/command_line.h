/* What the tools share: options spelled as llc spells them, and a context that prints its messages. */
#ifndef TOOLS_COMMAND_LINE_H
#define TOOLS_COMMAND_LINE_H

#include <gisel/gisel.h>

enum { MOST_LISTED = 1024 };

typedef struct StringList {
    const char **items; /* NULL unless the option was given. */
    size_t count;
} StringList;

/* Exactly one of `flag`, `string` and `list` is set. An option without `help` is left out of --help. */
typedef struct Option {
    const char *name;
    const char *value_name; /* NULL for a switch, which also takes =true and =false. */
    const char *help;
    bool *flag;
    const char **string;
    StringList *list;  /* Each use adds its comma-separated words. */
    bool keeps_commas; /* Each use adds one word to `list`. */
} Option;

typedef struct CommandLine {
    const char *tool, *usage, *summary;
    /* The tool's own options, ended by a row without a name. parse_command_line adds the shared ones. */
    const Option *options;

    /* Filled in by parse_command_line. */
    gisel_module_options module;
    StringList disabled_rules;
    char attributes[4096]; /* All uses of -mattr and -target-abi, joined. */
    bool in_color;         /* Standard error gets ANSI colours. */
    char **arguments;
    int argument_count;
} CommandLine;

/* Exits after --help, --version or an invalid option. */
void parse_command_line(CommandLine *line, int argc, char **argv);
/* Prints `tool: error: ...` and exits with 1. */
__attribute__((format(printf, 2, 3), noreturn)) void die(const CommandLine *line, const char *format, ...);
unsigned long long parse_number(const CommandLine *line, const char *option, const char *text,
                                unsigned long long most);
/* Creates a context that prints its diagnostics on standard error. */
gisel_context *create_context(const CommandLine *line);
/* Applies -disable-rule to a module that has just been read. Returns the module, or else destroys it and
 * returns NULL. `module` may be NULL. */
gisel_module *disable_rules(const CommandLine *line, gisel_module *module);
/* The number of arguments that follow a --. Call it before parse_command_line. */
int count_after_dashes(int argc, char **argv);

#endif
