/* The worklist.
 *
 * Instructions are taken in reverse post-order, and what a step makes is finished before the next one is
 * taken. So definitions are legal before their uses are looked at, and most of the casts that a step puts
 * around its operands fold at once. The casts that remain, the artifacts, wait until all else is legal; then
 * they are combined, and only those that survive even that meet the rules. */
#include "legalizer/legalizer.h"

#include "legalizer/artifacts.h"
#include "legalizer/failures.h"
#include "mir/analysis/control_flow.h"
#include "mir/text/error.h"
#include "support/limits.h"

typedef struct Work {
    Instruction *instruction;
    StepHistory *trail;
} Work;

typedef struct Engine {
    Legalizer legalizer;
    Function *function;
    ARRAY(Work) pending; /* A stack. */
    ARRAY(Work) waiting; /* Artifacts, and the constants that will die with them. */
    bool has_new_screen;
} Engine;

static bool can_wait(Opcode opcode)
{
    return opcode_is(opcode, ARTIFACT) || opcode == G_CONSTANT || opcode == G_IMPLICIT_DEF;
}

/* An artifact that the combiner cannot see through: G_INSERT, or a cast of a vector. If it is illegal it must
 * go before the others are combined, or its result would be taken for a leaf, of a type that no register has.
 */
static bool is_screen(const Function *function, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    return opcode == G_INSERT ||
           (opcode_is(opcode, RESIZES) && type_is_vector(type_at(function, instruction, 0)));
}

/* A copy of a type that no register holds only stands between artifacts. */
static bool is_idle_copy(const Engine *engine, const Instruction *instruction)
{
    if (instruction->opcode != COPY || !is_virtual(register_at(instruction, 0)) ||
        !is_virtual(register_at(instruction, 1)))
        return false;
    const VirtualRegister *result = register_info(engine->function, register_at(instruction, 0));
    return result->type && result->type == type_at(engine->function, instruction, 1) && !result->bank &&
           !result->class_id && !rules_allow(engine->legalizer.rules, G_IMPLICIT_DEF, result->type, NO_TYPE);
}

static void *notify(const Engine *engine, Work work, LegalizerEvent event)
{
    LegalizerTracer *tracer = engine->legalizer.rules->tracer;
    if (!tracer)
        return NULL;
    event.function = engine->function;
    event.instruction = work.instruction;
    event.cause = work.trail ? work.trail->token : NULL;
    event.depth = work.trail ? work.trail->depth : 0;
    return tracer->notice(tracer, &event);
}

static void notify_of_legal(const Engine *engine, Work work)
{
    LegalityQuery query = query_of(engine->function, work.instruction);
    notify(engine, work,
           (LegalizerEvent){EVENT_LEGAL, .query = &query,
                            .step = rules_get_action(engine->legalizer.rules, &query)});
}

/* Moves what a step on `work` made or changed to the stack, so that it comes off in the order it was built.
 * `query` is NULL unless rules or the combiner took the step. */
static void take_changes(Engine *engine, Work work, const LegalityQuery *query, LegalizeStep step)
{
    Function *function = engine->function;
    const Rule *rule = step.rule;
    LegalizerEvent event = {rule ? EVENT_STEP : EVENT_COMBINED, .query = query, .step = step};
    void *token = query ? notify(engine, work, event) : NULL;
    StepHistory *trail = function->changes.count ? arena_allocate(&function->arena, sizeof *trail) : NULL;
    if (!trail)
        return;
    *trail = (StepHistory){rule,
                           work.trail,
                           work.trail ? work.trail->root : trail,
                           token,
                           work.trail ? work.trail->depth + 1 : 1,
                           0,
                           query ? query->opcode : 0};
    trail->resized_artifact = rule && can_wait(work.instruction->opcode) &&
                              (rule->action == GISEL_WIDEN_SCALAR || rule->action == GISEL_NARROW_SCALAR);
    trail->root->made += function->changes.count;
    if (trail->depth > MOST_NESTED_STEPS || trail->root->made > LIMIT_EXPANSION) {
        event.kind = EVENT_FAILED;
        event.failure = trail->depth > MOST_NESTED_STEPS ? FAILURE_CYCLE : FAILURE_TOO_LARGE;
        if (query)
            notify(engine, work, event);
        fail_endless(function, work.instruction, trail);
    }
    while (function->changes.count) {
        Instruction *changed = function->changes.items[--function->changes.count];
        changed->is_queued = false;
        ARRAY_PUSH(&function->arena, engine->pending, (Work){changed, trail});
    }
}

static LegalizeFailure try_step(Engine *engine, Work work, const LegalityQuery *query, LegalizeStep step)
{
    if (step.action == GISEL_UNSUPPORTED)
        return step.rule ? FAILURE_UNSUPPORTED : FAILURE_NO_RULE;
    if (!step_is_valid(step, query))
        return FAILURE_INVALID_MUTATION;
    bool is_done = apply_step(&engine->legalizer, work.instruction, step);
    return engine->function->context->failed ? FAILURE_REFUSED
           : is_done                         ? FAILURE_NONE
                                             : FAILURE_NOT_IMPLEMENTED;
}

/* With `must`, a step that cannot be taken is an error. */
static bool take_step(Engine *engine, Work work, const LegalityQuery *query, LegalizeStep step, bool must)
{
    notify(engine, work, (LegalizerEvent){EVENT_TRYING});
    LegalizeFailure failure = try_step(engine, work, query, step);
    if (!failure) {
        take_changes(engine, work, query, step);
    } else if (must || failure == FAILURE_INVALID_MUTATION || failure == FAILURE_REFUSED) {
        notify(engine, work, (LegalizerEvent){EVENT_FAILED, failure, .query = query, .step = step});
        fail_step(engine->function, work.instruction, step, failure);
    }
    return !failure;
}

static void visit(Engine *engine, Work work)
{
    Function *function = engine->function;
    Rules *rules = engine->legalizer.rules;
    Instruction *instruction = work.instruction;
    Opcode opcode = instruction->opcode;
    if (opcode_is(opcode, ARTIFACT)) {
        engine->has_new_screen |= is_screen(function, instruction);
        ARRAY_PUSH(&function->arena, engine->waiting, work);
    } else if (opcode_has_rules(instruction->opcode)) {
        LegalityQuery query = query_of(function, instruction);
        LegalizeStep step = rules_get_action(rules, &query);
        if (step.action == GISEL_LEGAL) {
            if (rules->tracer)
                notify_of_legal(engine, work);
            return;
        }
        if (can_wait(opcode))
            ARRAY_PUSH(&function->arena, engine->waiting, work);
        else if (instruction_is_dead(function, instruction))
            instruction_erase_tree(function, instruction);
        else
            take_step(engine, work, &query, step, true);
    } else if (opcode_is(opcode, HINT)) {
        if (!rules_allow(rules, G_AND, type_at(function, instruction, 0), NO_TYPE))
            replace_with(&engine->legalizer, instruction, register_at(instruction, 1));
    } else if (opcode_is(opcode, GENERIC) && rules->legalize_intrinsic) {
        builder_forget_terms(&engine->legalizer.builder);
        if (!rules->legalize_intrinsic(&engine->legalizer, instruction))
            fail_on(function, instruction, NULL, "%s does not support this intrinsic",
                    function->target->name);
        take_changes(engine, work, NULL, (LegalizeStep){0});
    }
}

static void finish_pending(Engine *engine)
{
    while (engine->pending.count && !engine->function->context->failed) {
        Work work = engine->pending.items[--engine->pending.count];
        if (work.instruction->block) {
            builder_step_back(&engine->legalizer.builder, work.instruction);
            visit(engine, work);
        }
    }
}

static void legalize_originals(Engine *engine)
{
    Function *function = engine->function;
    Builder *builder = &engine->legalizer.builder;
    /* Steps split blocks and add to them, so the originals are listed first. */
    ARRAY(Instruction *) originals = {0};
    BlockList blocks = blocks_in_post_order(function, NULL);
    if (!ARRAY_RESERVE(&function->arena, originals, function->registers.count))
        return;
    while (blocks.count--)
        FOR_EACH_INSTRUCTION (instruction, blocks.items[blocks.count])
            if (opcode_is(instruction->opcode, GENERIC))
                ARRAY_PUSH(&function->arena, originals, instruction);
            else if (is_idle_copy(engine, instruction))
                replace_with(&engine->legalizer, instruction, register_at(instruction, 1));

    uint32_t run = 0;
    for (uint32_t i = 0; i < originals.count && !function->context->failed; i++) {
        Instruction *instruction = originals.items[i];
        if (!instruction->block)
            continue;
        if (builder->reusable.first_epoch != run || builder->block != instruction->block) {
            builder_move(builder, instruction->block, instruction);
            run = builder->reusable.first_epoch;
        }
        builder_advance(builder, instruction);
        visit(engine, (Work){instruction, NULL});
        finish_pending(engine);
    }
}

/* What a sweep over the waiting instructions tries, from the first to the last resort. */
typedef enum Sweep {
    COMBINE_SCREENS,
    LEGALIZE_SCREENS,
    COMBINE,
    LEGALIZE_OPAQUE,
    LEGALIZE_ANY,
    LEGALIZE_OR_FAIL
} Sweep;

static bool treat_waiting(Engine *engine, Work work, Sweep sweep, bool *is_illegal)
{
    Legalizer *legalizer = &engine->legalizer;
    Instruction *instruction = work.instruction;
    if (sweep < COMBINE && !is_screen(engine->function, instruction))
        return false;
    builder_move(&legalizer->builder, instruction->block, instruction);
    legalizer->builder.origin = instruction->origin;
    builder_forget_terms(&legalizer->builder);
    LegalityQuery query = query_of(engine->function, instruction);
    bool combines = sweep == COMBINE || sweep == COMBINE_SCREENS;
    bool is_settled = work.trail && work.trail->resized_artifact &&
                      rules_get_action(legalizer->rules, &query).action == GISEL_LEGAL;
    if (combines && !is_settled)
        notify(engine, work, (LegalizerEvent){EVENT_TRYING});
    if (combines && !is_settled && combine_artifact(legalizer, instruction)) {
        take_changes(engine, work, &query, (LegalizeStep){0});
        return true;
    }
    LegalizeStep step = rules_get_action(legalizer->rules, &query);
    if (step.action == GISEL_LEGAL)
        return false;
    *is_illegal = true;
    if (combines || (sweep == LEGALIZE_OPAQUE && is_transparent(engine->function, instruction)))
        return false;
    return take_step(engine, work, &query, step, sweep == LEGALIZE_OR_FAIL);
}

static void legalize_artifacts(Engine *engine)
{
    Function *function = engine->function;
    for (Sweep sweep = COMBINE; engine->waiting.count && !function->context->failed;) {
        if (engine->has_new_screen)
            sweep = COMBINE_SCREENS;
        engine->has_new_screen = false;
        bool has_changed = false, is_illegal = false;
        uint32_t kept = 0, count = engine->waiting.count;
        for (uint32_t i = 0; i < count && !function->context->failed; i++) {
            Work work = engine->waiting.items[i];
            if (!work.instruction->block)
                continue;
            if (instruction_is_dead(function, work.instruction)) {
                instruction_erase_tree(function, work.instruction);
            } else if (treat_waiting(engine, work, sweep, &is_illegal)) {
                has_changed = true;
                finish_pending(engine);
            } else {
                engine->waiting.items[kept++] = work;
            }
        }
        uint32_t added = engine->waiting.count - count;
        memmove(engine->waiting.items + kept, engine->waiting.items + count, added * sizeof(Work));
        engine->waiting.count = kept + added;
        if (sweep >= COMBINE && !has_changed && !is_illegal)
            return;
        sweep = has_changed && sweep >= COMBINE ? COMBINE : MIN(sweep + 1, LEGALIZE_OR_FAIL);
    }
}

bool legalize_function(Function *function, Rules *rules)
{
    Engine engine = {.legalizer = {builder_make(function), function, rules}, .function = function};
    function_erase_dead_code(function);
    notify(&engine, (Work){0}, (LegalizerEvent){EVENT_BEGIN});
    function->records_changes = true;
    legalize_originals(&engine);
    legalize_artifacts(&engine);
    function->records_changes = false;
    if (!function->context->failed) {
        function_erase_dead_code(function);
        function->is_legalized = true;
    }
    for (uint32_t i = 0; rules->tracer && !function->context->failed && i < engine.waiting.count; i++)
        if (engine.waiting.items[i].instruction->block)
            notify_of_legal(&engine, engine.waiting.items[i]);
    notify(&engine, (Work){0}, (LegalizerEvent){EVENT_END});
    return !function->context->failed;
}

bool check_legality(Function *function, Rules *rules)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (!opcode_has_rules(instruction->opcode))
                continue;
            LegalityQuery query = query_of(function, instruction);
            LegalizeStep step = rules_get_action(rules, &query);
            bool stands_for_call = step.action == GISEL_LIBCALL && !function->target->convention;
            if (step.action != GISEL_LEGAL && step.action != GISEL_CUSTOM && !stands_for_call)
                return fail_on(function, instruction, "run the legalizer first", "instruction is not legal");
        }
    }
    return true;
}
