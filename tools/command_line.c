/* Parses the tools' command lines with getopt_long_only, and prints their diagnostics. */
#include "command_line.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* getopt reports option i as FIRST_CODE + i, which no short option's character can equal. */
enum { MOST_OPTIONS = 96, FIRST_CODE = 256 };

void die(const CommandLine *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "%s: error: ", line->tool);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

unsigned long long parse_number(const CommandLine *line, const char *option, const char *text,
                                unsigned long long most)
{
    unsigned long long value = 0;
    bool is_valid = *text;
    for (const char *at = text; *at && is_valid; at++)
        is_valid = *at >= '0' && *at <= '9' && !__builtin_mul_overflow(value, 10, &value) &&
                   !__builtin_add_overflow(value, *at - '0', &value);
    if (!is_valid || value > most)
        die(line, "-%s takes a number from 0 to %llu, not '%s'", option, most, text);
    return value;
}

static void add_words(const CommandLine *line, const Option *option, char *text)
{
    StringList *list = option->list;
    /* The lists are never freed. This array keeps them reachable, so that a leak checker does not report
     * them. It is volatile, or the compiler would remove stores that nothing reads. */
    static const char **volatile allocated[MOST_OPTIONS];
    static size_t allocated_count;
    if (!list->items)
        list->items = allocated[allocated_count++] = (const char **)malloc(MOST_LISTED * sizeof *list->items);
    if (!list->items)
        die(line, "out of memory");
    const char *separators = option->keeps_commas ? "" : ",";
    for (char *word = strtok(text, separators); word; word = strtok(NULL, separators)) {
        if (list->count == MOST_LISTED)
            die(line, "an option takes at most %d words", MOST_LISTED);
        list->items[list->count++] = word;
    }
}

static void set_option(const CommandLine *line, const Option *option, char *value)
{
    if (option->string)
        *option->string = value;
    if (option->list)
        add_words(line, option, value);
    if (!option->flag)
        return;
    *option->flag = !value || strcmp(value, "true") == 0 || strcmp(value, "1") == 0;
    if (!*option->flag && strcmp(value, "false") != 0 && strcmp(value, "0") != 0)
        die(line, "-%s takes true or false, not '%s'", option->name, value);
}

static void print_help(const CommandLine *line, const Option *options, size_t count)
{
    enum { HELP_COLUMN = 34 };
    printf("usage: %s %s\n\n%s\n\n", line->tool, line->usage, line->summary);
    for (const Option *option = options; option < options + count; option++) {
        if (!option->help)
            continue;
        int width = printf("  -%s", option->name);
        if (option->value_name)
            width += printf("%c%s", strlen(option->name) > 1 ? '=' : ' ', option->value_name);
        printf("%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", option->help);
    }
    printf("\nOptions take one dash or two, and = or a space before a value.\n");
}

/* getopt accepts any prefix of a name, and would read llc's -debug as -debug-only. */
static bool is_spelled_out(const char *word, const char *name)
{
    word += strspn(word, "-");
    return strcspn(word, "=") == strlen(name);
}

/* -O is also declared as a short option, so that -O2 works. -o is not, because every unknown option that
 * starts with an o would then name the output. */
static void read_options(CommandLine *line, const Option *options, size_t count, int argc, char **argv)
{
    struct option table[MOST_OPTIONS + 1] = {{0}};
    const Option *level = NULL;
    for (size_t i = 0; i < count; i++) {
        table[i] =
            (struct option){options[i].name, options[i].value_name ? required_argument : optional_argument,
                            NULL, FIRST_CODE + (int)i};
        if (strcmp(options[i].name, "O") == 0)
            level = &options[i];
    }
    for (int code; (code = getopt_long_only(argc, argv, ":O:", table, NULL)) != -1;) {
        const char *word = argv[optind - 1];
        if (code == ':')
            die(line, "%s needs a value", word);
        const Option *option = code == 'O' ? level : NULL;
        if (code >= FIRST_CODE)
            option = &options[code - FIRST_CODE];
        if (option && optarg == word) /* The value is a separate argument, so the option precedes it. */
            word = argv[optind - 2];
        if (!option || (code != 'O' && !is_spelled_out(word, option->name)))
            die(line, "unknown option %s; see %s --help", word, line->tool);
        set_option(line, option, optarg);
    }
    line->arguments = argv + optind;
    line->argument_count = argc - optind;
}

static void interpret_target_options(CommandLine *line, const char *level, const char *stack_size,
                                     const char *code_model, const char *language)
{
    gisel_module_options *module = &line->module;
    if (level)
        module->optimization = (gisel_optimization)(GISEL_O0 + parse_number(line, "O", level, 3));
    if (stack_size)
        module->stack_size = (unsigned)parse_number(line, "bpf-stack-size", stack_size, INT32_MAX);
    if (stack_size && !module->stack_size) /* The library would take 0 for its default. */
        die(line, "-bpf-stack-size must be at least 1");
    module->small_code_model = code_model && strcmp(code_model, "small") == 0;
    if (code_model && !module->small_code_model && strcmp(code_model, "medium") != 0 &&
        strcmp(code_model, "large") != 0)
        die(line, "-code-model takes small, medium or large, not '%s'", code_model);
    if (language)
        module->language = strcmp(language, "mir") == 0 ? GISEL_LANGUAGE_MIR : GISEL_LANGUAGE_IR;
    if (module->language == GISEL_LANGUAGE_IR && strcmp(language, "ir") != 0)
        die(line, "-x takes ir or mir, not '%s'", language);
}

static void add_attribute(CommandLine *line, const char *sign, const char *name)
{
    size_t used = strlen(line->attributes), room = sizeof line->attributes - used;
    if ((size_t)snprintf(line->attributes + used, room, "%s%s%s", used ? "," : "", sign, name) >= room)
        die(line, "-mattr takes at most %zu characters", sizeof line->attributes - 1);
    line->module.attributes = line->attributes;
}

void parse_command_line(CommandLine *line, int argc, char **argv)
{
    const char *level = NULL, *stack_size = NULL, *code_model = NULL, *language = NULL;
    const char *architecture = NULL, *abi = NULL, *relocation_model = "static";
    StringList attributes = {0};
    bool wants_help = false, wants_version = false;
    gisel_module_options *module = &line->module;
    *module = (gisel_module_options){.size = sizeof *module};
    const Option shared[] = {
        {"mtriple", "TRIPLE", "bpfel, bpfeb, lanai or riscv64 (default: that of the input or the rule file)",
         .string = &module->triple},
        {"march", "TRIPLE", NULL, .string = &architecture},
        {"mcpu", "CPU", "on BPF: v1, v2, v3 or v4 (default: v3)", .string = &module->cpu},
        {"mattr", "LIST",
         "on RISC-V: +m, +a, +f, +d, +zba, +zbb; on BPF: +alu32, +allows-misaligned-mem-access; or features "
         "of the rule file",
         .list = &attributes},
        {"target-abi", "ABI", "the same as -mattr=+ABI", .string = &abi},
        {"rules", "FILE", "take rules from this file", .string = &module->rules},
        {"disable-rule", "LIST", "switch off these rules, each a name or FILE:LINE",
         .list = &line->disabled_rules},
        {"O", "LEVEL", "0 to 3 (default: 2)", .string = &level},
        {"bpf-stack-size", "BYTES", "the largest BPF frame (default: 512)", .string = &stack_size},
        {"code-model", "MODEL", "on Lanai, small: all addresses fit 21 bits", .string = &code_model},
        {"relocation-model", "MODEL", "static (the default) or dynamic-no-pic; on BPF and RISC-V also pic",
         .string = &relocation_model},
        {"x", "LANGUAGE", "ir or mir (default: by the name and the first line)", .string = &language},
        {"color", NULL, "colour the messages (default: on a terminal, without NO_COLOR)",
         .flag = &line->in_color},
        {"help", NULL, "print this text", .flag = &wants_help},
        {"version", NULL, "print the version", .flag = &wants_version},
    };
    Option options[MOST_OPTIONS];
    size_t count = 0;
    for (; line->options[count].name; count++)
        options[count] = line->options[count];
    memcpy(options + count, shared, sizeof shared);
    count += sizeof shared / sizeof *shared;

    line->in_color = isatty(STDERR_FILENO) && !getenv("NO_COLOR");
    read_options(line, options, count, argc, argv);
    if (wants_help)
        print_help(line, options, count);
    else if (wants_version)
        printf("%s %s\n", line->tool, gisel_version());
    if (wants_help || wants_version)
        exit(0);
    if (!module->triple)
        module->triple = architecture;
    else if (architecture && strncmp(module->triple, architecture, strlen(architecture)) != 0)
        die(line, "-march=%s contradicts -mtriple=%s; give only one", architecture, module->triple);
    for (size_t i = 0; i < attributes.count; i++)
        add_attribute(line, "", attributes.items[i]);
    if (abi)
        add_attribute(line, "+", abi);
    module->position_independent = strcmp(relocation_model, "pic") == 0;
    if (!module->position_independent && strcmp(relocation_model, "static") != 0 &&
        strcmp(relocation_model, "dynamic-no-pic") != 0)
        die(line, "-relocation-model takes static, dynamic-no-pic or pic, not '%s'", relocation_model);
    interpret_target_options(line, level, stack_size, code_model, language);
}

/* With colour, the first line is bold, and its "error: " or the like is coloured. */
static void print_diagnostic(void *user, const gisel_diagnostic *diagnostic)
{
    static const char *const labels[] = {"error: ", "warning: ", "note: "};
    static const char *const colors[] = {"31", "35", "36"}; /* ANSI red, magenta and cyan. */
    const CommandLine *line = user;
    const char *text = diagnostic->text, *label = labels[diagnostic->severity];
    if (!diagnostic->file)
        (void)fprintf(stderr, "%s: ", line->tool);
    const char *found = strstr(text + (diagnostic->file ? strlen(diagnostic->file) : 0), label);
    if (line->in_color && found) {
        (void)fprintf(stderr, "\033[1m%.*s\033[%sm%s\033[39m%s\033[0m", (int)(found - text), text,
                      colors[diagnostic->severity], label, diagnostic->message);
        text = found + strlen(label) + strlen(diagnostic->message);
    }
    (void)fputs(text, stderr);
}

gisel_context *create_context(const CommandLine *line)
{
    gisel_context_options options = {
        .size = sizeof options, .user = (void *)line, .diagnose = print_diagnostic};
    gisel_context *context = gisel_context_create(&options);
    if (!context)
        die(line, "out of memory");
    return context;
}

gisel_module *disable_rules(const CommandLine *line, gisel_module *module)
{
    for (size_t i = 0; module && i < line->disabled_rules.count; i++) {
        if (!gisel_rules_disable(gisel_module_rules(module), line->disabled_rules.items[i])) {
            gisel_module_destroy(module);
            return NULL;
        }
    }
    return module;
}

int count_after_dashes(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--") == 0)
            return argc - i - 1;
    return 0;
}
