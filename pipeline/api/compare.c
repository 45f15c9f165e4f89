/* gisel_rules_compare: reads and legalizes one program for each of several machines, and runs it. */
#include "rulecheck/compare.h"

#include "pipeline/input.h"
#include "pipeline/passes.h"
#include "pipeline/targets.h"
#include "rulecheck/report.h"
#include "support/caller.h"

#include <gisel/analysis.h>

/* Returns the triple of the target that a rule file extends, which overrides the program's triple. Returns
 * NULL if the file names no target or has its own data layout. */
static const char *triple_of_file(Arena *arena, const char *path)
{
    const RuleFile *file = open_rules(arena, source_from_file(arena, path));
    Location location;
    Text triple =
        file && !rule_file_has(file, "data_layout") ? rule_file_triple(file, &location) : TEXT("generic");
    return text_is(triple, "generic") ? NULL : triple.data;
}

/* Returns the machine's -mattr list. Some targets take their features from the program's attributes. In a
 * comparison only the machine decides, so every feature that is off by default is first switched off. */
static const char *without_features_of_input(Arena *arena, const gisel_module_options *options)
{
    const Target *target = options->triple ? find_built_in(text_of(options->triple)) : NULL;
    if (!target || !target->takes_features_from_ir || options->cpu)
        return options->attributes;
    Buffer list = buffer_make(arena->context);
    for (const FeatureName *feature = target->features.items;
         feature < target->features.items + target->features.count; feature++)
        if (!feature->is_cpu && !feature->is_default)
            put_format(&list, "-%s,", feature->name);
    put_string(&list, options->attributes ? options->attributes : "");
    const char *attributes = text_copy(arena, text_of(buffer_string(&list))).data;
    buffer_release(&list);
    return attributes;
}

/* Parses a machine: a triple or the path of a rule file, then optionally a colon and a list of attributes, of
 * which the first may be a cpu. */
static gisel_module_options options_for(Arena *arena, const char *machine, gisel_optimization optimization)
{
    gisel_module_options options = {.size = sizeof options, .optimization = optimization};
    const char *colon = strrchr(machine, ':');
    if (colon && !strchr(colon, '/')) {
        Text rest = text_of(colon + 1);
        if (!text_starts_with(rest, "+") && !text_starts_with(rest, "-"))
            options.cpu = text_copy(arena, text_split(&rest, ',')).data;
        options.attributes = text_copy(arena, rest).data;
        machine = text_copy(arena, text_between(machine, colon)).data;
    }
    if (arena->context->failed)
        return options;
    bool is_path = strchr(machine, '/') || strstr(machine, ".yaml") || strstr(machine, ".yml");
    options.rules = is_path ? machine : NULL;
    options.triple = is_path ? triple_of_file(arena, machine) : machine;
    options.attributes = without_features_of_input(arena, &options);
    return options;
}

/* Fails if the machine names an unknown feature. A foreign target normally ignores those, but a misspelt
 * feature would make the comparison misleading. */
static bool knows_features(Module *module)
{
    Rules *rules = module_rules(module);
    if (rules && module->target->foreign && module->cpu.length)
        rules_have_feature(rules, module->cpu);
    for (Text rest = module->attributes; rules && rest.length;)
        rules_have_feature(rules, feature_name(text_split(&rest, ',')));
    return !module->context->failed;
}

static void run_on_machine(Comparison *comparison, size_t index, const gisel_compare_options *options)
{
    Context *context = comparison->arena.context;
    const char *name = comparison->machines[index].name = options->machines[index];
    gisel_module_options settings = options_for(&comparison->arena, name, options->optimization);
    Module *module = context->failed ? NULL : gisel_module_read_file(context, options->program, &settings);
    if (module && knows_features(module) && read_all_functions(module) &&
        run_default_pipeline(module, "irtranslator") && run_default_pipeline(module, "legalizer"))
        tally_run(comparison, index, module,
                  (gisel_run_options){sizeof(gisel_run_options), options->entry, options->arguments,
                                      options->argument_count, options->step_limit});
    gisel_module_destroy(module);
    if (!context->failed)
        return;
    context->failed = false; /* A context that has failed reports nothing more. */
    report(context, GISEL_NOTE, NOWHERE, arena_format(&comparison->arena, "on the machine %s", name).data);
    context->failed = true;
}

bool gisel_rules_compare(gisel_context *context, const gisel_compare_options *given,
                         const gisel_output *output, bool *agree)
{
    gisel_compare_options options = {0};
    if (!context_begin(context) || !TAKE_OPTIONS(context, &options, given) ||
        !is_given(context, options.program, "the path of the program") ||
        !are_strings_given(context, options.machines, options.machine_count, "the machines") ||
        !are_strings_given(context, options.arguments, options.argument_count, "the arguments"))
        return false;
    if (!options.machine_count)
        return fail(context, NOWHERE, "a comparison needs at least one machine");
    Comparison comparison = {arena_make(context), options.program, .machine_count = options.machine_count};
    comparison.machines = ARENA_ARRAY(&comparison.arena, ComparedMachine, options.machine_count);
    for (size_t i = 0; i < options.machine_count && !context->failed; i++)
        run_on_machine(&comparison, i, &options);
    Buffer text = buffer_make(context);
    if (!context->failed)
        put_comparison(&text, &comparison, options.as_html);
    if (agree)
        *agree = !context->failed && !first_disagreement(&comparison);
    arena_clear(&comparison.arena);
    return deliver_text(&text, output);
}
