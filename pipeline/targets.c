#include "pipeline/targets.h"

#include "legalizer/file/rule_file.h"
#include "mir/text/read.h"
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

/* `what` is the name of the option. */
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
    const FeatureName *found = cpu.length
                                   ? find_name(module, target->cpus.items, target->cpus.count, cpu, "cpu")
                                   : target->cpus.items;
    if (!found)
        return false;
    const FeatureName *chosen_cpu = found;
    uint32_t added = 0;
    while (attributes.length) {
        Text name = text_split(&attributes, ',');
        bool removes = text_starts_with(name, "-");
        name = text_drop(name, removes || text_starts_with(name, "+"));
        found = find_name(module, target->attributes.items, target->attributes.count, name, "attribute");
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

static bool choose_machine(Module *module, Text triple, Text attributes, Text data_layout)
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
    module->target = foreign_target_create(module, module->triple);
    if (!module->target)
        return false;
    if (!data_layout.length)
        data_layout = text_of(module->target->data_layout);
    return data_layout_parse(&module->layout, data_layout) ||
           fail(module->context, NOWHERE, "malformed data layout \"%.*s\"", TEXT_FORMAT(data_layout));
}

/* A triple that is wrong is reported where the file has it. */
static bool choose_machine_of_file(Module *module, const RuleFile *file, Text data_layout)
{
    Location location;
    Nearest nearest = {rule_file_triple(file, &location)};
    Text error;
    Attempt attempt = attempt_begin(module->context);
    choose_machine(module, nearest.written, TEXT(""), data_layout);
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

/* The words of -mattr that are no features of the file are the target's. gisel does not know those of a
 * foreign one, where a misspelt feature would otherwise go unnoticed. */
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

static bool choose_described(Module *module, const gisel_module_options *options, Text attributes)
{
    const Target *target = own_target(module->context, options);
    if (!target)
        return false;
    adopt_target(module, target);
    return choose_features(module, module->cpu, attributes);
}

static bool choose_target_and_rules(Module *module, const gisel_module_options *options, Text triple,
                                    Text data_layout)
{
    Arena *arena = &module->arena;
    module->cpu = text_copy(arena, text_of(options->cpu));
    module->attributes = text_copy(arena, text_of(options->attributes));
    if (!options->rules)
        return options->target ? choose_described(module, options, module->attributes)
                               : choose_machine(module, triple, module->attributes, data_layout);
    const RuleFile *file = rule_file_open(arena, source_from_file(arena, options->rules));
    return file &&
           (options->target ? choose_described(module, options, TEXT(""))
            : triple.length ? choose_machine(module, triple, TEXT(""), data_layout)
                            : choose_machine_of_file(module, file, data_layout)) &&
           choose_features_with_file(module, file) && rule_file_apply(file, gisel_module_rules(module));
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
