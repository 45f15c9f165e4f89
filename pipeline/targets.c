/* A module's target is built in, described by a rule file or through <gisel/target.h>, or foreign. */
#include "pipeline/targets.h"

#include "ir/reader/read.h"
#include "mir/text/foreign.h"
#include "support/attempt.h"
#include "targets/bpf/bpf.h"
#include "targets/generic.h"
#include "targets/lanai/lanai.h"
#include "targets/riscv/riscv.h"

#include <fnmatch.h>

static const struct {
    const char *architecture;
    const Target *target;
} built_in[] = {
    {"bpfel", &bpfel_target},     {"bpf", &bpfel_target},    {"bpf_le", &bpfel_target},
    {"bpfeb", &bpfeb_target},     {"bpf_be", &bpfeb_target}, {"lanai", &lanai_target},
    {"riscv64", &riscv64_target},
};

const Target *built_in_target(size_t index)
{
    return index < COUNT_OF(built_in) ? built_in[index].target : NULL;
}

const Target *find_built_in(Text triple)
{
    Text architecture = text_split(&triple, '-');
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (text_is(architecture, built_in[i].architecture))
            return built_in[i].target;
    return NULL;
}

/* ---- Features ---- */

/* gisel does not know the cpus and attributes of a foreign target. For such a target an unknown attribute is
 * only a warning, and only with a rule file, where it is probably a misspelling. */
static void report_unknown_feature(const Module *module, Text name, bool is_cpu)
{
    const Target *target = module->target;
    Buffer list = buffer_make(module->context);
    for (uint32_t i = 0; i < target->features.count; i++)
        if (target->features.items[i].is_cpu == is_cpu)
            put_format(&list, "%s%s", list.length ? ", " : "", target->features.items[i].name);
    const char *known = list.length ? buffer_string(&list) : "none";
    if (!target->foreign && (list.length || !is_cpu || !text_is(name, "generic")))
        fail(module->context, NOWHERE, "%s has no %s '%.*s'; it has %s", target->name,
             is_cpu ? "cpu" : "attribute", TEXT_FORMAT(name), known);
    else if (module->has_rule_file && !is_cpu)
        warn(module->context, NOWHERE, "-mattr=%.*s names no feature of the rule file; it has %s",
             TEXT_FORMAT(name), known);
    buffer_release(&list);
}

/* Returns the cpu that -mcpu names or else the default, or NULL if there is none. On a foreign target, -mcpu
 * may name any feature of the rule file. */
static const FeatureName *choose_cpu(const Module *module)
{
    const Target *target = module->target;
    Text name = module->cpu.length ? module->cpu : text_of(target->default_cpu);
    for (uint32_t i = 0; i < target->features.count; i++) {
        const FeatureName *feature = &target->features.items[i];
        if (name.length ? text_is(name, feature->name) && (feature->is_cpu || target->foreign)
                        : feature->is_cpu)
            return feature;
    }
    if (name.length)
        report_unknown_feature(module, name, true);
    return NULL;
}

/* The feature, and each feature that implies it. */
static FeatureSet with_dependents(const Target *target, const FeatureName *feature)
{
    FeatureSet features = 0;
    for (uint32_t i = 0; i < target->features.count; i++)
        if (target->features.items[i].implied & feature->bit)
            features |= target->features.items[i].bit;
    return features;
}

/* The features that a list turns on. It may name others that the target does not know. */
static FeatureSet features_in(const Target *target, Text list)
{
    FeatureSet features = 0;
    while (list.length) {
        Text item = text_split(&list, ',');
        const FeatureName *feature = text_starts_with(item, "-")
                                         ? NULL
                                         : find_feature(target, text_drop(item, text_starts_with(item, "+")));
        features |= feature ? feature->implied : 0;
    }
    return features;
}

/* Fails if a "target-features" list turns on a feature that matches the target's
 * `refused_features`. */
static void refuse_features(const Module *module, Text list)
{
    const Target *target = module->target;
    while (list.length && target->refused_features.count) {
        Text item = text_split(&list, ',');
        char name[64];
        if (!text_starts_with(item, "+") || item.length > sizeof name)
            continue;
        memcpy(name, item.data + 1, item.length - 1);
        name[item.length - 1] = '\0';
        for (uint32_t i = 0; i < target->refused_features.count; i++)
            if (fnmatch(target->refused_features.items[i], name, 0) == 0)
                fail(module->context, location_at(module->ir_text, item.data),
                     "%s cannot honour the feature '%s'; compile without it", target->name, name);
    }
}

/* Returns the features that the module's ABI implies. The ABI is a module flag, such as !{i32 1,
 * !"target-abi", !"lp64d"}. */
static FeatureSet features_of_abi(const Module *module, Text text)
{
    Text rest_of_key = TEXT("?"), name;
    while (rest_of_key.length && ir_find_string(&text, "!\"target-abi", &rest_of_key))
        continue;
    if (rest_of_key.length || !ir_find_string(&text, "!\"", &name) || !name.length)
        return 0;
    const FeatureName *abi = find_feature(module->target, name);
    if (!abi)
        fail(module->context, location_at(module->ir_text, name.data),
             "%s has no ABI '%.*s'; compile for another", module->target->name, TEXT_FORMAT(name));
    return abi ? abi->implied : 0;
}

/* Returns the features that the IR's attributes ask for. One set serves the whole module, so this is the
 * intersection over all functions. The name of an ABI is a feature too. */
static FeatureSet features_of_input(const Module *module)
{
    const Target *target = module->target;
    Text text = target->takes_features_from_ir && module->ir_text ? module->ir_text->text : TEXT(""),
         rest = text, list;
    FeatureSet common = ~(FeatureSet)0;
    while (ir_find_string(&rest, "\"target-features\"=\"", &list)) {
        refuse_features(module, list);
        common &= features_in(target, list);
    }
    if (common == ~(FeatureSet)0) {
        bool takes_default = !module->cpu.length && !module->attributes.length &&
                             strstr(module->triple.length ? module->triple.data : "", "-linux");
        common = takes_default ? features_in(target, text_of(target->linux_features)) : 0;
    }
    return common | features_of_abi(module, text);
}

static void switch_feature(Module *module, const FeatureName *feature, bool is_on)
{
    module->features = is_on ? module->features | feature->implied
                             : module->features & ~with_dependents(module->target, feature);
}

/* One rule file serves all triples of a family, so i386 switches off the features that only x86-64 has. A
 * triple brings its attributes only together with its layout, when that replaces the layout of the file. */
static void apply_attributes_of_triple(Module *module)
{
    const Target *target = module->target;
    const Architecture *known = target->foreign ? find_architecture(module->triple.data) : NULL;
    if (!known || !target->description || target->data_layout == target->description->target.data_layout)
        return;
    for (Text rest = text_of(known->attributes); rest.length;) {
        Text item = text_split(&rest, ',');
        const FeatureName *feature = find_feature(module->target, feature_name(item));
        if (feature)
            switch_feature(module, feature, text_starts_with(item, "+"));
    }
}

/* Sets the module's features from the defaults, the input, the triple, -mcpu and -mattr, in that
 * order. */
static bool choose_features(Module *module)
{
    const Target *target = module->target;
    const FeatureName *cpu = choose_cpu(module);
    module->features = module->features & OPTION_FEATURES;
    for (uint32_t i = 0; i < target->features.count; i++)
        module->features |= target->features.items[i].is_default ? target->features.items[i].implied : 0;
    module->features |= features_of_input(module);
    apply_attributes_of_triple(module);
    module->features |= cpu ? cpu->implied : 0;
    for (Text rest = module->attributes; rest.length && !module->context->failed;) {
        Text item = text_split(&rest, ',');
        bool removes = text_starts_with(item, "-");
        Text name = text_drop(item, removes || text_starts_with(item, "+"));
        const FeatureName *feature = find_feature(target, name);
        if (!feature || feature->is_cpu)
            report_unknown_feature(module, target->foreign ? item : name, false);
        else if (removes && cpu && cpu->is_cpu && (cpu->implied & feature->bit))
            fail(module->context, NOWHERE, "the cpu %s always has '%s'; choose one without it by -mcpu",
                 cpu->name, feature->name);
        else
            switch_feature(module, feature, !removes);
    }
    return !module->context->failed;
}

/* ---- Descriptions that are read at run time ---- */

bool adopt_description(Module *module, Description *description)
{
    const Target *target = description_publish(description);
    if (target && target->foreign) {
        foreign_take_rewrites(target->foreign, target);
    } else if (target) {
        module->target = target;
        for (uint32_t i = 0; i < module->functions.count; i++)
            module->functions.items[i]->target = target;
    }
    return target;
}

Description *begin_additions(Module *module)
{
    Description *current = (Description *)module->target->description;
    if (current && current->takes_additions)
        return current;
    Description *description = description_create(&module->arena, module->target);
    if (description)
        description->takes_additions = true;
    return description;
}

/* Starts the description of a whole machine from a rule file. The file may name the hooks of the built-in
 * target of the same name. */
static Description *begin_machine(Module *module, const RuleFile *file)
{
    Description *description = description_create(&module->arena, &generic_target);
    Location location;
    Text triple = rule_file_triple(file, &location), name = triple;
    if (!description)
        return NULL;
    description->hook_owner = find_built_in(triple);
    description->target.name = description->hook_owner
                                   ? description->hook_owner->name
                                   : text_copy(&module->arena, text_split(&name, '-')).data;
    if (!location.source || !is_plain_name(text_of(description->target.name)) || text_is(triple, "generic") ||
        !rule_file_has(file, "data_layout"))
        fail(module->context, (Location){file->source, file->root->offset},
             "a file with 'classes' describes a machine, so it needs a name as its 'target', and a "
             "'data_layout'");
    module->triple = module->triple.length ? module->triple : triple;
    return description;
}

/* A module that has been read knows instructions by their numbers, and has laid out its data. So only the
 * description of its own built-in target, as gisel_rules_dump writes it, can take the place of that target.
 */
static bool can_change_to(const Module *module, const Description *machine)
{
    return (machine->first_borrowed_hook.source && strcmp(machine->target.name, module->target->name) == 0 &&
            strcmp(machine->target.data_layout, module->target->data_layout) == 0) ||
           fail(module->context, NOWHERE,
                "the rules describe another machine than %s; give their file in gisel_module_options.rules",
                module->target->name);
}

/* A foreign target gets its default rules only when a file may extend them. */
static Rules *rules_under_file(Module *module)
{
    Rules *rules = gisel_module_rules(module);
    if (rules && module->target->foreign && !rules->built_in) {
        rules_begin_layer(rules, NULL);
        define_machine_rules(rules, module);
        rules->built_in = rules->top;
    }
    return rules;
}

bool apply_rule_file(Module *module, const RuleFile *file)
{
    const Target *plain = module->plain_target;
    bool is_machine = rule_file_describes_machine(file);
    if (plain->foreign)
        foreign_take_rewrites(plain->foreign, &generic_target);
    Description *description =
        is_machine ? begin_machine(module, file) : description_create(&module->arena, plain);
    if (!description || !description_read_file(description, file))
        return false;
    if (module->target == &generic_target) { /* A placeholder from prepare_for_machine. */
        module->plain_target = &description->target;
        data_layout_parse(&module->layout, text_of(description->target.data_layout));
    } else if (is_machine && !can_change_to(module, description)) {
        return false;
    }
    return adopt_description(module, description) && choose_features(module) &&
           rule_file_apply(file, rules_under_file(module));
}

/* ---- Choosing ---- */

void adopt_target(Module *module, const Target *target)
{
    module->target = module->plain_target = target;
    module->triple = text_of(target->name);
    data_layout_parse(&module->layout, text_of(target->data_layout));
}

/* `own_layout` is NULL unless a rule file gives the machine one. */
static bool choose_by_triple(Module *module, Text triple, const char *own_layout, Text data_layout)
{
    if (!triple.length)
        return fail(module->context, NOWHERE,
                    "the input names no target; choose one with -mtriple=bpfel, bpfeb, lanai or riscv64");
    triple = text_copy(&module->arena, triple);
    const Target *target = module->is_read_as_foreign ? NULL : find_built_in(triple);
    if (!target && (target = foreign_target_for(module, triple.data, own_layout)))
        foreign_take_rewrites(target->foreign, &generic_target);
    if (!target)
        return false;
    adopt_target(module, target);
    module->triple = triple;
    return !target->foreign || !data_layout.length || data_layout_parse(&module->layout, data_layout) ||
           fail(module->context, NOWHERE, "malformed data layout \"%.*s\"", TEXT_FORMAT(data_layout));
}

/* Chooses by the triple that a rule file names. An unknown triple is reported at its place in the file. */
static bool choose_by_rule_file(Module *module, const RuleFile *file, Text data_layout)
{
    Location location;
    Nearest nearest = {rule_file_triple(file, &location)};
    Text error;
    Attempt attempt = attempt_begin(module->context);
    choose_by_triple(module, nearest.written, NULL, data_layout);
    if (attempt_end(attempt, &module->arena, &error))
        return true;
    if (module->target)
        return fail(module->context, NOWHERE, "%s", error.data);
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        nearest_offer(&nearest, text_of(built_in[i].architecture));
    return fail(module->context, location, "no target is named '%.*s'; the nearest built-in one is '%s'",
                TEXT_FORMAT(nearest.written), nearest.name.data);
}

/* A file that describes a machine overrides the triple of the input, as -mtriple does, unless both name one
 * machine. */
static bool prepare_for_machine(Module *module, const RuleFile *file, const char *option, Text triple)
{
    Location location;
    Text own = rule_file_triple(file, &location), given = triple;
    const Target *same = find_built_in(own);
    bool agrees =
        same ? find_built_in(triple) == same : text_equal(text_split(&given, '-'), text_split(&own, '-'));
    module->target = module->plain_target = &generic_target;
    module->triple = agrees ? text_copy(&module->arena, triple) : (Text){0};
    return agrees || !option ||
           fail(module->context, location, "this file describes another machine than -mtriple=%s", option);
}

/* Tests whether two triples belong to one of LLVM's architectures, as mips and mipsel do. */
static bool are_relatives(Text first, Text second)
{
    const Architecture *a = find_architecture(first.data), *b = find_architecture(second.data);
    return a && b && strcmp(a->name, b->name) == 0;
}

/* Returns the file's data layout, or NULL if that was written for a relative of the triple, which has its
 * own. */
static const char *layout_for(const RuleFile *file, Text triple)
{
    while (!field_find(file->root, TEXT("data_layout")))
        file = file->base;
    Location location;
    Text own = rule_file_triple(file, &location);
    if (are_relatives(own, triple) && find_architecture(own.data) != find_architecture(triple.data))
        return NULL;
    const char *layout = rule_file_has(file, "data_layout")->text.data;
    return layout ? layout : ""; /* The reader of the description reports a layout that is no string. */
}

/* A file with a data layout is a whole machine. It overrides the triple of the input, unless that is a
 * relative. */
static bool choose_by_layout(Module *module, const RuleFile *file, const char *option, Text triple)
{
    Location location;
    triple = text_copy(&module->arena, triple);
    Text own = rule_file_triple(file, &location), given = triple, name = own;
    bool agrees = are_relatives(own, triple) || text_equal(text_split(&given, '-'), text_split(&name, '-'));
    if (option && !agrees)
        return fail(module->context, location, "this file describes another machine than -mtriple=%s",
                    option);
    if (!is_plain_name(own))
        return fail(module->context, location, "expected a name of letters, digits and the signs - . _");
    triple = agrees ? triple : own;
    return choose_by_triple(module, triple, layout_for(file, triple), (Text){0});
}

static bool is_foreign_machine(const RuleFile *file)
{
    Location location;
    return rule_file_has(file, "data_layout") && !find_built_in(rule_file_triple(file, &location));
}

/* Without a rule file a foreign target has its built-in rules, if any. The API adds its rules in a layer
 * above them.
 */
static bool apply_built_in_rules(Module *module)
{
    const RuleFile *file =
        module->target->foreign ? open_machine_rules(&module->arena, module->triple.data) : NULL;
    if (!file)
        return choose_features(module);
    if (apply_rule_file(module, file))
        gisel_rules_extend(module->rules);
    return !module->context->failed;
}

bool choose_target(Module *module, const gisel_module_options *options, Text triple, Text data_layout)
{
    Arena *arena = &module->arena;
    module->cpu = text_copy(arena, text_of(options->cpu));
    module->attributes = text_copy(arena, text_of(options->attributes));
    module->features = (options->small_code_model ? FEATURE_SMALL_CODE_MODEL : 0) |
                       (options->position_independent ? FEATURE_POSITION_INDEPENDENT : 0);
    const RuleFile *file = options->rules ? open_rules(arena, source_from_file(arena, options->rules)) : NULL;
    const Target *own =
        options->target && !module->context->failed ? use_api_target(module->context, options->target) : NULL;
    if (module->context->failed)
        return false;
    if (own)
        adopt_target(module, own);
    else if (file && rule_file_describes_machine(file))
        prepare_for_machine(module, file, options->triple, triple);
    else if (file && is_foreign_machine(file))
        choose_by_layout(module, file, options->triple, triple);
    else if (file && !triple.length)
        choose_by_rule_file(module, file, data_layout);
    else
        choose_by_triple(module, triple, NULL, data_layout);
    if (module->context->failed || !(file ? apply_rule_file(module, file) : apply_built_in_rules(module)))
        return false;
    return !options->position_independent || module->target->has_position_independent_code ||
           module->target->foreign ||
           fail(module->context, NOWHERE, "%s has no position-independent code; use -relocation-model=static",
                module->target->name);
}
