/* The pass manager of <gisel/pipeline.h>. It takes each function in turn through a list of passes, and around
 * each pass it checks preconditions, calls the observer, verifies and measures time. */
#include "exec/validation/ir_validator.h"
#include "exec/validation/validator.h"
#include "ir/optimizer/passes.h"
#include "legalizer/actions/libcall.h"
#include "legalizer/legalizer.h"
#include "mir/bisect.h"
#include "mir/copy.h"
#include "mir/text/error.h"
#include "mir/verify/verify.h"
#include "pipeline/debugify.h"
#include "pipeline/input.h"
#include "pipeline/output.h"
#include "pipeline/passes.h"
#include "support/allowance.h"
#include "support/caller.h"
#include "support/limits.h"

#include <gisel/pipeline.h>

#include <stdio.h>
#include <time.h>

/* A pass at one position of a pipeline. */
typedef struct Stage {
    const Pass *pass;
    size_t next_pass; /* The position of the following standard pass; 0 for a registered pass. */
    /* An observer sees a parent pass as enclosing its subpasses. So the first stage of such a group has
     * `opened_parents`, the last has `closed_parents`, and the parent's own stage is not reported. */
    ARRAY(const char *) opened_parents, closed_parents; /* The innermost first. */
    bool is_parent;
    double seconds;
} Stage;

typedef struct gisel_pipeline {
    Context *context;
    Arena arena;
    gisel_pipeline_options options;
    ARRAY(Stage) stages;
    Table registered; /* The user's Passes, by name. */
    bool is_running;
    Bisection bisection;
    TranslationValidator *validator;    /* The state of -verify-semantics during a run, or NULL. */
    IrValidator *ir_validator;          /* Likewise, while a function goes through passes on IR. */
    double reading, verifying, writing; /* The seconds spent outside the passes. */
    double clock;                       /* The time of the last call of charge. */
} Pipeline;

static bool is_subpass_at(size_t position, const char *parent)
{
    return position < standard_pass_count && standard_passes[position].parent &&
           strcmp(standard_passes[position].parent, parent) == 0;
}

static void add_standard_passes(Pipeline *pipeline, PassRange range)
{
    uint32_t first = pipeline->stages.count;
    for (size_t i = range.start; i < range.end; i++)
        if (!ARRAY_PUSH(&pipeline->arena, pipeline->stages, (Stage){&standard_passes[i], i + 1}))
            return;
    for (size_t i = range.start; i < range.end; i++) {
        const char *name = standard_passes[i].name;
        if (!is_subpass_at(i - 1, name) && !is_subpass_at(i + 1, name))
            continue;
        PassRange group = find_pass(pipeline->context, name);
        Stage *added = &pipeline->stages.items[first];
        added[i - range.start].is_parent = true;
        Stage *opening = &added[MAX(group.start, range.start) - range.start];
        Stage *closing = &added[MIN(group.end, range.end) - 1 - range.start];
        ARRAY_PUSH(&pipeline->arena, opening->opened_parents, name);
        ARRAY_PUSH(&pipeline->arena, closing->closed_parents, name);
    }
}

/* Converts a pair of options, such as start_before and start_after, to a position in `standard_passes`. */
static size_t boundary(Context *context, const char *verb, const char *before, const char *after,
                       size_t otherwise)
{
    if (before && after)
        fail(context, NOWHERE, "-%s-before and -%s-after cannot both be given", verb, verb);
    if (before)
        return find_pass(context, before).start;
    return after ? find_pass(context, after).end : otherwise;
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
    pipeline->bisection.limit = options->bisect_limit;
    if ((unsigned)options->fallback > GISEL_FALLBACK_SILENT ||
        (unsigned)options->bank_mode > GISEL_BANKS_GREEDY)
        fail(context, NOWHERE, "the options have an invalid gisel_fallback or gisel_bank_mode");
    if (start > stop)
        fail(context, NOWHERE, "the pipeline would stop before it starts");
    if (!options->is_empty && !context->failed)
        add_standard_passes(pipeline, (PassRange){start, stop});
    if (!context->failed)
        return pipeline;
    gisel_pipeline_destroy(pipeline);
    return no_handle(context);
}

void gisel_pipeline_destroy(gisel_pipeline *pipeline)
{
    if (pipeline) {
        arena_clear(&pipeline->arena);
        context_release(pipeline->context, pipeline);
    }
}

/* Starts a public API call, unless the pipeline is NULL or is running. */
static bool begin_call(const Pipeline *pipeline)
{
    if (!pipeline)
        return false;
    if (pipeline->is_running)
        return fail(pipeline->context, NOWHERE, "a pass cannot use the pipeline that runs it");
    return context_begin(pipeline->context);
}

bool gisel_pipeline_add(gisel_pipeline *pipeline, const char *pass)
{
    if (!begin_call(pipeline) || !is_given(pipeline->context, pass, "the name of a pass"))
        return false;
    const Pass *registered = table_find(&pipeline->registered, text_of(pass));
    if (registered)
        return ARRAY_PUSH(&pipeline->arena, pipeline->stages, (Stage){registered});
    add_standard_passes(pipeline, find_pass(pipeline->context, pass));
    return !pipeline->context->failed;
}

bool gisel_pipeline_insert(gisel_pipeline *pipeline, const char *pass, const char *before)
{
    if (!begin_call(pipeline) ||
        !is_given(pipeline->context, pass && before ? pass : NULL, "the name of a pass"))
        return false;
    const Pass *registered = table_find(&pipeline->registered, text_of(pass));
    if (!registered)
        return fail(pipeline->context, NOWHERE, "no pass has been registered as '%s'", pass);
    PassRange range = find_pass(pipeline->context, before);
    uint32_t at = 0, count = pipeline->stages.count;
    while (at < count && !(pipeline->stages.items[at].next_pass > range.start &&
                           pipeline->stages.items[at].next_pass <= range.end))
        at++;
    if (at < count && ARRAY_PUSH(&pipeline->arena, pipeline->stages, (Stage){0})) {
        Stage *stage = &pipeline->stages.items[at];
        memmove(stage + 1, stage, (count - at) * sizeof *stage);
        *stage = (Stage){registered};
    }
    return !pipeline->context->failed;
}

bool gisel_pipeline_register(gisel_pipeline *pipeline, const char *name, gisel_pass_function *run, void *user)
{
    if (!begin_call(pipeline))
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

/* Adds the time since the previous call to `*seconds`. With NULL, only restarts the clock. */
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
    if (index == 0) {
        *seconds = pipeline->reading;
        return "read";
    }
    if (index > count) {
        *seconds = index == count + 1 ? pipeline->verifying : pipeline->writing;
        return index == count + 1 ? "verify" : "write";
    }
    *seconds = pipeline->stages.items[index - 1].seconds;
    return pipeline->stages.items[index - 1].pass->name;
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
    if (pass->properties & CHANGES_IR)
        return !function->ir || ir_verify(function);
    char when[80];
    (void)snprintf(when, sizeof when, "after %s", pass->name);
    return verify_function(function, when) && (!(pass->properties & MAKES_LEGAL) || is_legal(function));
}

static void observe(const Pipeline *pipeline, Function *function, gisel_moment moment, const char *pass)
{
    if (pipeline->options.observe)
        pipeline->options.observe(pipeline->options.user, function, moment, pass);
}

static bool run_stage(const Pipeline *pipeline, const Stage *stage, Function *function)
{
    const Pass *pass = stage->pass;
    for (uint32_t i = stage->opened_parents.count; i--;)
        observe(pipeline, function, GISEL_BEFORE_PASS, stage->opened_parents.items[i]);
    if (!stage->is_parent)
        observe(pipeline, function, GISEL_BEFORE_PASS, pass->name);
    if (pipeline->options.debugify)
        add_debug_values(function);
    bool has_succeeded = pass->run ? run_standard_pass(pass, function, pipeline->options.verify)
                                   : pass->run_for_user(pass->user, function);
    if (pipeline->options.debugify)
        strip_debug_values(function);
    if (!has_succeeded || pipeline->context->failed)
        return fail_at(function, (Origin){0}, "the pass %s failed", pass->name);
    /* A user's pass may have ignored a refused change, and a later API call has then cleared the context's
     * error. The module is still unusable, and module_begin_within reports why. */
    if (function->module->sticky_error.has_failed)
        return module_begin_within(function->module);
    function->keeps_numbers = false;
    if (!stage->is_parent)
        observe(pipeline, function, GISEL_AFTER_PASS, pass->name);
    for (uint32_t i = 0; i < stage->closed_parents.count; i++)
        observe(pipeline, function, GISEL_AFTER_PASS, stage->closed_parents.items[i]);
    return true;
}

/* Only the passes after selection can take a function that has left SSA form. */
static bool has_usable_body(const Stage *stage, const Function *function)
{
    const char *name = stage->opened_parents.count ? stage->opened_parents.items[0] : stage->pass->name;
    if (!function->first)
        return fail_at(function, (Origin){0}, "%s needs MIR, and this has none; run irtranslator first",
                       name);
    if (function->has_left_ssa && !function->is_selected)
        return fail_at(function, (Origin){0}, "%s needs SSA form, and this function has left it", name);
    return true;
}

static bool check_and_run_stage(Pipeline *pipeline, const Stage *stage, Function *function,
                                bool is_known_legal)
{
    if ((stage->pass->properties & NEEDS_LEGAL) && !is_known_legal && !is_legal(function))
        return false;
    if (pipeline->validator) {
        validator_before_pass(pipeline->validator, function);
        charge(pipeline, &pipeline->verifying);
    }
    return !pipeline->context->failed && run_stage(pipeline, stage, function);
}

/* A failed pass leaves the function half changed, so a copy takes its place. */
static bool run_with_fallback(Pipeline *pipeline, const Stage *stage, Function *function, bool is_known_legal)
{
    Context *context = pipeline->context;
    Function *before = function_copy(function);
    if (!before)
        return false;
    context->demotion =
        pipeline->options.fallback == GISEL_FALLBACK_WARN ? DEMOTE_TO_WARNING : DEMOTE_TO_SILENCE;
    bool has_succeeded = check_and_run_stage(pipeline, stage, function, is_known_legal);
    context->demotion = DEMOTE_NOTHING;
    if (!has_succeeded && context_recover(context)) {
        function_assign(function, before);
        function->has_failed_isel = true;
    }
    function_destroy_copy(before);
    return !context->failed;
}

static void end_ir_validation(Pipeline *pipeline)
{
    if (pipeline->ir_validator)
        ir_validator_destroy(pipeline->ir_validator);
    pipeline->ir_validator = NULL;
}

/* Each sequence of passes on IR that keep the calls is compared with the IR before its first pass. */
static void prepare_ir_validation(Pipeline *pipeline, uint32_t index, Function *function)
{
    bool follows_another = index && (pipeline->stages.items[index - 1].pass->properties & KEEPS_CALLS);
    if (!(pipeline->stages.items[index].pass->properties & KEEPS_CALLS))
        end_ir_validation(pipeline);
    else if (!follows_another && function->ir && function_is_optimized(function))
        pipeline->ir_validator = ir_validator_create(function, pipeline->options.seed);
}

static bool run_stages(Pipeline *pipeline, Function *function)
{
    bool is_known_legal = pipeline->options.skip_legality_check;
    if (function->is_unverified && !verify_function(function, NULL))
        return false;
    if (pipeline->validator)
        validator_begin_function(pipeline->validator);
    for (uint32_t i = 0; i < pipeline->stages.count && !function->has_failed_isel; i++) {
        Stage *stage = &pipeline->stages.items[i];
        const Pass *pass = stage->pass;
        if (!function->first && !function->ir) {
            if (!load_ir_for(pass, function))
                return false;
            charge(pipeline, &pipeline->reading);
        }
        if ((pass->properties & NEEDS_BODY) && !has_usable_body(stage, function))
            return false;
        if (pipeline->validator)
            prepare_ir_validation(pipeline, i, function);
        bool may_fall_back =
            pipeline->options.fallback && (pass->properties & (NEEDS_IR | MAKES_LEGAL | NEEDS_LEGAL));
        if (!(may_fall_back ? run_with_fallback : check_and_run_stage)(pipeline, stage, function,
                                                                       is_known_legal))
            return false;
        if (function->has_failed_isel)
            break;
        /* A pass that needs legal MIR also preserves it, so a run of such passes needs only one check. */
        is_known_legal =
            pipeline->options.skip_legality_check || (pass->properties & (NEEDS_LEGAL | MAKES_LEGAL));
        charge(pipeline, &stage->seconds);
        if ((pipeline->options.verify || function->is_unverified) && !verify_after(function, pass))
            return false;
        if (pipeline->validator &&
            (!ir_validator_after_pass(pipeline->ir_validator, pass->name) ||
             !validator_after_pass(pipeline->validator, function, pass->name, stage->next_pass)))
            return false;
        charge(pipeline, &pipeline->verifying);
    }
    observe(pipeline, function, GISEL_AFTER_PIPELINE, NULL);
    return !pipeline->context->failed;
}

/* Runs the stages under a memory limit that grows with the size of the input, so that a runaway expansion
 * ends in a located error. */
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
    end_ir_validation(pipeline);
    pipeline->context->allowance = outer;
    return has_succeeded;
}

static bool begin_run(Pipeline *pipeline, Module *module)
{
    if (!pipeline && module && module->context->handle_error)
        return fail_again(module->context, module->context->handle_error);
    if (!pipeline || !module_begin_for(pipeline->context, module) || !begin_call(pipeline))
        return false;
    charge(pipeline, NULL);
    if (pipeline->options.verify_semantics)
        pipeline->validator = validator_create(module, pipeline->options.seed, run_remaining_passes);
    module->bisection = pipeline->options.bisects ? &pipeline->bisection : NULL;
    module->bank_mode = pipeline->options.bank_mode;
    pipeline->is_running = module->is_in_pipeline = !pipeline->context->failed;
    return pipeline->is_running;
}

static bool end_run(Pipeline *pipeline, Module *module)
{
    warn_of_missing_routines(module);
    if (pipeline->validator)
        validator_finish(pipeline->validator);
    pipeline->validator = NULL;
    module->bisection = NULL;
    pipeline->is_running = module->is_in_pipeline = false;
    pipeline->context->changed_object = pipeline->context->failed ? &module->sticky_error : NULL;
    return !pipeline->context->failed;
}

static bool run_on_all_functions(Pipeline *pipeline, Module *module)
{
    bool has_succeeded = read_all_functions(module);
    charge(pipeline, &pipeline->reading);
    for (uint32_t i = 0; has_succeeded && i < module->functions.count; i++)
        has_succeeded = run_passes(pipeline, module->functions.items[i]);
    return has_succeeded;
}

bool gisel_pipeline_run(gisel_pipeline *pipeline, gisel_module *module)
{
    if (!begin_run(pipeline, module))
        return false;
    bool has_succeeded = run_on_all_functions(pipeline, module);
    return end_run(pipeline, module) && has_succeeded;
}

bool run_default_pipeline(Module *module, const char *pass)
{
    gisel_pipeline_options options = {.size = sizeof options, .is_empty = pass != NULL};
    Pipeline *pipeline = gisel_pipeline_create(module->context, &options);
    bool has_run =
        pipeline && (!pass || gisel_pipeline_add(pipeline, pass)) && gisel_pipeline_run(pipeline, module);
    gisel_pipeline_destroy(pipeline);
    return has_run;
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
    /* The IR document precedes all functions, so it has to wait for a pipeline whose result is IR. */
    uint32_t count = pipeline->stages.count;
    if (count && (pipeline->stages.items[count - 1].pass->properties & CHANGES_IR)) {
        run_on_all_functions(pipeline, module);
        bool is_written = end_run(pipeline, module) && gisel_module_write(module, output);
        charge(pipeline, &pipeline->writing);
        module->is_streamed = true;
        return is_written;
    }
    module->is_streamed = true;
    Writer writer;
    writer_begin(&writer, module, output);
    charge(pipeline, &pipeline->writing);
    /* Functions that are already in memory stay, because the caller may hold handles into them. */
    for (uint32_t i = 0; i < module->functions.count; i++)
        stream_function(pipeline, &writer, module->functions.items[i]);
    for (Function *function = read_next_function(module); function; function = read_next_function(module)) {
        stream_function(pipeline, &writer, function);
        function_destroy(function);
    }
    end_run(pipeline, module);
    bool has_succeeded = writer_finish(&writer);
    charge(pipeline, &pipeline->writing);
    return has_succeeded;
}
