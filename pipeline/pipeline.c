/* Runs a list of passes over the functions of a module. */
#include "exec/validation/validator.h"
#include "legalizer/actions/libcall.h"
#include "legalizer/legalizer.h"
#include "mir/text/error.h"
#include "mir/verify/verify.h"
#include "pipeline/input.h"
#include "pipeline/output.h"
#include "pipeline/passes.h"
#include "support/allowance.h"
#include "support/caller.h"
#include "support/limits.h"

#include <gisel/pipeline.h>

#include <stdio.h>
#include <time.h>

typedef struct Stage {
    const Pass *pass;
    size_t next_pass; /* The position of the following standard pass; 0 for a registered pass. */
    /* To an observer a parent lasts as long as its subpasses, so its first stage opens it and its last closes
     * it. */
    const char *opened_parent, *closed_parent;
    bool is_parent;
    double seconds;
} Stage;

typedef struct gisel_pipeline {
    Context *context;
    Arena arena;
    gisel_pipeline_options options;
    ARRAY(Stage) stages;
    Table registered;
    bool is_running;
    TranslationValidator *validator; /* During a run, if the options ask for it. */
    double reading, verifying, writing;
    double clock;
} Pipeline;

static void add_standard_passes(Pipeline *pipeline, PassRange range)
{
    uint32_t first = pipeline->stages.count;
    for (size_t i = range.start; i < range.end; i++)
        if (!ARRAY_PUSH(&pipeline->arena, pipeline->stages, (Stage){&standard_passes[i], i + 1}))
            return;
    for (size_t i = range.start; i < range.end; i++) {
        const char *name = standard_passes[i].name;
        PassRange family = find_pass(pipeline->context, name);
        if (family.end - family.start == 1)
            continue;
        Stage *added = &pipeline->stages.items[first];
        added[i - range.start].is_parent = true;
        added[MAX(family.start, range.start) - range.start].opened_parent = name;
        added[MIN(family.end, range.end) - 1 - range.start].closed_parent = name;
    }
}

/* The position among the standard passes that a pair of options such as start_before and start_after names.
 */
static size_t boundary(Context *context, const char *verb, const char *before, const char *after,
                       size_t otherwise)
{
    if (before && after)
        fail(context, NOWHERE, "-%s-before and -%s-after cannot both be given", verb, verb);
    return before ? find_pass(context, before).start : after ? find_pass(context, after).end : otherwise;
}

gisel_pipeline *gisel_pipeline_create(gisel_context *context, const gisel_pipeline_options *given)
{
    Pipeline *pipeline = context_begin(context) ? context_allocate(context, sizeof *pipeline) : NULL;
    if (!pipeline)
        return NULL;
    *pipeline = (Pipeline){.context = context, .arena = arena_make(context)};
    TAKE_OPTIONS(context, &pipeline->options, given);
    const gisel_pipeline_options *options = &pipeline->options;
    size_t start = boundary(context, "start", options->start_before, options->start_after, 0);
    size_t stop = boundary(context, "stop", options->stop_before, options->stop_after, standard_pass_count);
    if (start > stop)
        fail(context, NOWHERE, "the pipeline would stop before it starts");
    if (!options->is_empty && !context->failed)
        add_standard_passes(pipeline, (PassRange){start, stop});
    if (!context->failed)
        return pipeline;
    gisel_pipeline_destroy(pipeline);
    return NULL;
}

void gisel_pipeline_destroy(gisel_pipeline *pipeline)
{
    if (pipeline) {
        arena_clear(&pipeline->arena);
        context_release(pipeline->context, pipeline);
    }
}

static bool is_idle(const Pipeline *pipeline)
{
    if (!pipeline)
        return false;
    if (pipeline->is_running)
        return fail(pipeline->context, NOWHERE, "a pass cannot use the pipeline that runs it");
    return context_begin(pipeline->context);
}

bool gisel_pipeline_add(gisel_pipeline *pipeline, const char *pass)
{
    if (!is_idle(pipeline) || !is_given(pipeline->context, pass, "the name of a pass"))
        return false;
    const Pass *registered = table_find(&pipeline->registered, text_of(pass));
    if (registered)
        return ARRAY_PUSH(&pipeline->arena, pipeline->stages, (Stage){registered});
    add_standard_passes(pipeline, find_pass(pipeline->context, pass));
    return !pipeline->context->failed;
}

bool gisel_pipeline_register(gisel_pipeline *pipeline, const char *name, gisel_pass_function *run, void *user)
{
    if (!is_idle(pipeline))
        return false;
    if (!name || !run)
        return fail(pipeline->context, NOWHERE, "a pass needs a name and a function");
    Text copy = text_copy(&pipeline->arena, text_of(name));
    Pass pass = {copy.data, .properties = NEEDS_BODY, .run_for_user = run, .user = user};
    TableEntry *entry = table_insert(&pipeline->arena, &pipeline->registered, copy);
    if (entry)
        entry->value = arena_duplicate(&pipeline->arena, &pass, sizeof pass);
    return !pipeline->context->failed;
}

/* Adds the time since the last call to `seconds`, unless that is NULL. */
static void charge(Pipeline *pipeline, double *seconds)
{
    struct timespec now;
    if (!pipeline->options.measure_time || clock_gettime(CLOCK_MONOTONIC, &now) != 0)
        return;
    double clock = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
    if (seconds)
        *seconds += clock - pipeline->clock;
    pipeline->clock = clock;
}

const char *gisel_pipeline_time(const gisel_pipeline *pipeline, size_t index, double *seconds)
{
    if (!pipeline || index > pipeline->stages.count + 2)
        return NULL;
    size_t count = pipeline->stages.count;
    double unwanted;
    seconds = seconds ? seconds : &unwanted;
    if (index >= 1 && index <= count) {
        *seconds = pipeline->stages.items[index - 1].seconds;
        return pipeline->stages.items[index - 1].pass->name;
    }
    *seconds = index == 0 ? pipeline->reading : index == count + 1 ? pipeline->verifying : pipeline->writing;
    return index == 0 ? "read" : index == count + 1 ? "verify" : "write";
}

static bool is_legal(Function *function)
{
    if (function->is_selected || (!function->target->define_rules && !function->module->rules))
        return true;
    Rules *rules = module_rules(function->module);
    return rules && check_legality(function, rules);
}

static bool verify_after(Function *function, const Pass *pass)
{
    char when[80];
    (void)snprintf(when, sizeof when, "after %s", pass->name);
    return verify_function(function, when) && (!(pass->properties & MAKES_LEGAL) || is_legal(function));
}

static void observe(const Pipeline *pipeline, Function *function, gisel_moment moment, const char *pass)
{
    if (pipeline->options.observe)
        pipeline->options.observe(pipeline->options.user, function, moment, pass);
}

static bool run_pass(const Pipeline *pipeline, const Stage *stage, Function *function)
{
    const Pass *pass = stage->pass;
    if (stage->opened_parent)
        observe(pipeline, function, GISEL_BEFORE_PASS, stage->opened_parent);
    if (!stage->is_parent)
        observe(pipeline, function, GISEL_BEFORE_PASS, pass->name);
    bool (*run)(Function *) = pipeline->options.verify && pass->run_verified ? pass->run_verified : pass->run;
    if (!(run ? run(function) : pass->run_for_user(pass->user, function)) || pipeline->context->failed)
        return fail_at(function, (Origin){0}, "the pass %s failed", pass->name);
    /* A later call of the pass may have taken the error of a refused change off the context. */
    if (function->module->sticky_error.is_done)
        return module_begin_within(function->module);
    function->keeps_numbers = false;
    if (!stage->is_parent)
        observe(pipeline, function, GISEL_AFTER_PASS, pass->name);
    if (stage->closed_parent)
        observe(pipeline, function, GISEL_AFTER_PASS, stage->closed_parent);
    return true;
}

static bool run_stages(Pipeline *pipeline, Function *function)
{
    bool is_known_legal = pipeline->options.skip_legality_check;
    if (function->is_unverified && !verify_function(function, NULL))
        return false;
    validator_begin_function(pipeline->validator);
    for (uint32_t i = 0; i < pipeline->stages.count; i++) {
        Stage *stage = &pipeline->stages.items[i];
        const Pass *pass = stage->pass;
        if ((pass->properties & NEEDS_BODY) && !function->first)
            return fail_at(function, (Origin){0}, "%s needs MIR, and this has none; run irtranslator first",
                           stage->opened_parent ? stage->opened_parent : pass->name);
        if ((pass->properties & NEEDS_BODY) && function->has_left_ssa &&
            !(pass->run && function->is_selected))
            return fail_at(function, (Origin){0}, "%s needs SSA form, and this function has left it",
                           stage->opened_parent ? stage->opened_parent : pass->name);
        if ((pass->properties & NEEDS_LEGAL) && !is_known_legal && !is_legal(function))
            return false;
        is_known_legal =
            pipeline->options.skip_legality_check || (pass->properties & (NEEDS_LEGAL | MAKES_LEGAL));
        if (pipeline->validator) {
            validator_before_pass(pipeline->validator, function);
            charge(pipeline, &pipeline->verifying);
        }
        if (pipeline->context->failed || !run_pass(pipeline, stage, function))
            return false;
        charge(pipeline, &stage->seconds);
        if ((pipeline->options.verify || function->is_unverified) && !verify_after(function, pass))
            return false;
        if (!validator_after_pass(pipeline->validator, function, pass->name, stage->next_pass))
            return false;
        charge(pipeline, &pipeline->verifying);
    }
    observe(pipeline, function, GISEL_AFTER_PIPELINE, NULL);
    return !pipeline->context->failed;
}

static bool run_passes(Pipeline *pipeline, Function *function)
{
    Location location = function->source
                            ? (Location){function->source, function->source_offset}
                            : (Location){function->module->ir_text, function->symbol->source_offset};
    int64_t text_bytes = location.source ? (int64_t)location.source->text.length : 0;
    Allowance allowance = {.limit = LIMIT_FUNCTION_MEMORY + LIMIT_MEMORY_PER_BYTE * text_bytes,
                           .location = location,
                           .function = function->symbol->spelling};
    Allowance *outer = pipeline->context->allowance;
    pipeline->context->allowance = &allowance;
    bool has_succeeded = run_stages(pipeline, function);
    pipeline->context->allowance = outer;
    return has_succeeded;
}

static bool begin_run(Pipeline *pipeline, Module *module)
{
    if (!pipeline || !module_begin_for(pipeline->context, module) || !is_idle(pipeline))
        return false;
    charge(pipeline, NULL);
    if (pipeline->options.verify_semantics)
        pipeline->validator = validator_create(module, pipeline->options.seed, run_remaining_passes);
    return pipeline->is_running = module->is_in_pipeline = !pipeline->context->failed;
}

static bool end_run(Pipeline *pipeline, Module *module)
{
    warn_of_missing_routines(module);
    validator_finish(pipeline->validator);
    pipeline->validator = NULL;
    pipeline->is_running = module->is_in_pipeline = false;
    pipeline->context->at_risk = pipeline->context->failed ? &module->sticky_error : NULL;
    return !pipeline->context->failed;
}

bool gisel_pipeline_run(gisel_pipeline *pipeline, gisel_module *module)
{
    if (!begin_run(pipeline, module))
        return false;
    bool has_succeeded = read_all_functions(module);
    charge(pipeline, &pipeline->reading);
    for (uint32_t i = 0; has_succeeded && i < module->functions.count; i++)
        has_succeeded = run_passes(pipeline, module->functions.items[i]);
    return end_run(pipeline, module) && has_succeeded;
}

static void stream_function(Pipeline *pipeline, Writer *writer, Function *function)
{
    charge(pipeline, &pipeline->reading);
    if (!pipeline->context->failed && run_passes(pipeline, function))
        writer_add(writer, function);
    charge(pipeline, &pipeline->writing);
}

bool gisel_pipeline_stream(gisel_pipeline *pipeline, gisel_module *module, const gisel_output *output)
{
    if (!begin_run(pipeline, module))
        return false;
    module->is_streamed = true;
    Writer writer;
    writer_begin(&writer, module, output);
    charge(pipeline, &pipeline->writing);
    for (uint32_t i = 0; i < module->functions.count; i++)
        stream_function(pipeline, &writer, module->functions.items[i]);
    /* Those stay, as the caller may have handles into them. */
    for (Function *function; (function = read_next_function(module)); function_destroy(function))
        stream_function(pipeline, &writer, function);
    end_run(pipeline, module);
    bool has_succeeded = writer_finish(&writer);
    charge(pipeline, &pipeline->writing);
    return has_succeeded;
}
