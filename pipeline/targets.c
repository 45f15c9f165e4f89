/* Chooses a module's target, features and rule file from the options and the triple. The target is built in,
 * described by the user through <gisel/target.h>, or foreign. */
#include "pipeline/targets.h"

#include "legalizer/file/rule_file.h"
#include "support/attempt.h"
#include "targets/bpf/bpf.h"
#include "targets/description/described.h"
#include "targets/lanai/lanai.h"

static const struct {
    const char *architecture;
    const Target *target;
} built_in[] = {
    {"bpfel", &bpfel_target}, {"bpf", &bpfel_target},    {"bpf_le", &bpfel_target},
    {"bpfeb", &bpfeb_target}, {"bpf_be", &bpfeb_target}, {"lanai", &lanai_target},
};

const Target *built_in_target(size_t index)
{
    return index < COUNT_OF(built_in) ? built_in[index].target : NULL;
}

/* Looks up a cpu or an attribute, as `what` says. Fails with a list of the known names. */
static const FeatureName *find_name(Module *module, const FeatureName *names, uint32_t count, Text name,
                                    const char *what)
{
    for (uint32_t i = 0; i < count; i++)
        if (text_is(name, names[i].name))
            return &names[i];
    Buffer known = buffer_make(module->context);
    for (uint32_t i = 0; i < count; i++)
        put_format(&known, "%s%s", i ? ", " : "", names[i].name);
    fail(module->context, NOWHERE, "%s has no %s '%.*s'; it has %s", module->target->name, what,
         TEXT_FORMAT(name), count ? buffer_string(&known) : "none");
    buffer_release(&known);
    return NULL;
}

static bool choose_features(Module *module, Text cpu, Text attributes)
{
    const Target *target = module->target;
    const FeatureName *chosen_cpu = target->cpus.items;
    if (cpu.length)
        chosen_cpu = find_name(module, target->cpus.items, target->cpus.count, cpu, "cpu");
    if (!chosen_cpu)
        return false;
    uint32_t added = 0;
    while (attributes.length) {
        Text name = text_split(&attributes, ',');
        bool removes = text_starts_with(name, "-");
        if (removes || text_starts_with(name, "+"))
            name = text_drop(name, 1);
        const FeatureName *found =
            find_name(module, target->attributes.items, target->attributes.count, name, "attribute");
        if (!found)
            return false;
        if (removes && found->features & chosen_cpu->features)
            return fail(module->context, NOWHERE,
                        "the cpu %s always has '%s'; choose one without it by -mcpu", chosen_cpu->name,
                        found->name);
        added = removes ? added & ~found->features : added | found->features;
    }
    module->features = chosen_cpu->features | added;
    return true;
}

static bool choose_by_triple(Module *module, Text triple, Text attributes, Text data_layout)
{
    if (!triple.length)
        return fail(module->context, NOWHERE,
                    "the input names no target; choose one with -mtriple=bpfel, bpfeb or lanai");
    module->triple = text_copy(&module->arena, triple);
    Text architecture = text_split(&triple, '-');
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        if (text_is(architecture, built_in[i].architecture)) {
            module->target = built_in[i].target;
            data_layout_parse(&module->layout, text_of(module->target->data_layout));
            return choose_features(module, module->cpu, attributes);
        }
    }
    module->target = foreign_target_for(module, module->triple.data);
    if (!module->target)
        return false;
    if (!data_layout.length)
        data_layout = text_of(module->target->data_layout);
    return data_layout_parse(&module->layout, data_layout) ||
           fail(module->context, NOWHERE, "malformed data layout \"%.*s\"", TEXT_FORMAT(data_layout));
}

/* Chooses by the triple that a rule file names. An unknown triple is reported at its place in the file. */
static bool choose_by_rule_file(Module *module, const RuleFile *file, Text data_layout)
{
    Location location;
    Nearest nearest = {rule_file_triple(file, &location)};
    Text error;
    Attempt attempt = attempt_begin(module->context);
    choose_by_triple(module, nearest.written, TEXT(""), data_layout);
    if (attempt_end(attempt, &module->arena, &error))
        return true;
    if (module->target)
        return fail(module->context, NOWHERE, "%s", error.data);
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        nearest_offer(&nearest, text_of(built_in[i].architecture));
    return fail(module->context, location, "no target is named '%.*s'; the nearest built-in one is '%s'",
                TEXT_FORMAT(nearest.written), nearest.name.data);
}

const Target *own_target(Context *context, const gisel_module_options *options)
{
    return options->target ? use_described_target(context, options->target) : NULL;
}

void adopt_target(Module *module, const Target *target)
{
    module->target = target;
    module->triple = text_of(target->name);
    data_layout_parse(&module->layout, text_of(target->data_layout));
}

/* The names in -mattr that are not features of the rule file belong to the target. gisel does not know the
 * features of a foreign target, so there it warns, lest a misspelt feature go unnoticed. */
static bool choose_features_with_file(Module *module, const RuleFile *file)
{
    Context *context = module->context;
    Text others = text_of(rule_file_other_attributes(&module->arena, file, module->attributes)), error;
    Buffer features = buffer_make(context);
    rule_file_put_features(&features, file);
    const char *known = features.length ? buffer_string(&features) : "none";
    if (module->target->foreign && others.length) {
        warn(context, NOWHERE, "-mattr=%s names no feature of the rule file; it has %s", others.data, known);
    } else if (others.length) {
        Attempt attempt = attempt_begin(context);
        choose_features(module, module->cpu, others);
        if (!attempt_end(attempt, &module->arena, &error))
            fail(context, NOWHERE, "%s, and the rule file has %s", error.data, known);
    }
    buffer_release(&features);
    return !context->failed;
}

static bool choose_target_and_rules(Module *module, const gisel_module_options *options, Text triple,
                                    Text data_layout)
{
    Arena *arena = &module->arena;
    module->cpu = text_copy(arena, text_of(options->cpu));
    module->attributes = text_copy(arena, text_of(options->attributes));
    const RuleFile *file =
        options->rules ? rule_file_open(arena, source_from_file(arena, options->rules)) : NULL;
    const Target *described = module->context->failed ? NULL : own_target(module->context, options);
    if (module->context->failed)
        return false;
    Text attributes = file ? TEXT("") : module->attributes; /* With a file, they are applied afterwards. */
    if (described) {
        adopt_target(module, described);
        choose_features(module, module->cpu, attributes);
    } else if (file && !triple.length) {
        choose_by_rule_file(module, file, data_layout);
    } else {
        choose_by_triple(module, triple, attributes, data_layout);
    }
    if (module->context->failed)
        return false;
    return !file ||
           (choose_features_with_file(module, file) && rule_file_apply(file, gisel_module_rules(module)));
}

/* A BPF program has no address of its own, and gisel makes no code for a foreign target. */
static bool has_position_independent_code(const Target *target)
{
    return target == &bpfel_target || target == &bpfeb_target || target->foreign;
}

bool choose_target(Module *module, const gisel_module_options *options, Text triple, Text data_layout)
{
    if (!choose_target_and_rules(module, options, triple, data_layout))
        return false;
    return !options->position_independent || has_position_independent_code(module->target) ||
           fail(module->context, NOWHERE, "%s has no position-independent code; use -relocation-model=static",
                module->target->name);
}
