/* The legalizer's worklist algorithm, after LLVM's Legalizer pass. It needs generic MIR in SSA form, and
 * leaves only the generic instructions that the rules call legal.
 *
 * The instructions that are not legal yet are visited in reverse post-order, and the code that a step builds
 * is legalized before the next one is visited. So definitions are legal before their uses are seen, and most
 * of the casts that a step puts around its operands fold at once. The casts, merges and unmerges that remain,
 * the artifacts, are deferred until all else is legal. They are then combined (artifacts.c), and the rules
 * see only those that survive. */
#include "legalizer/legalizer.h"

#include "legalizer/actions/runtime.h"
#include "legalizer/artifacts.h"
#include "legalizer/failures.h"
#include "legalizer/inputs.h"
#include "mir/analysis/control_flow.h"
#include "mir/text/error.h"
#include "support/limits.h"

typedef struct LegalizerWork {
    Instruction *instruction;
    StepHistory *history; /* The step that built the instruction; NULL for an original one. */
} LegalizerWork;

typedef struct LegalizerPass {
    Legalizer legalizer;
    Function *function;
    ARRAY(LegalizerWork) worklist; /* A stack of the instructions that steps have built or changed. */
    ARRAY(LegalizerWork) deferred; /* Artifacts, and the illegal constants that may die with them. */
    bool has_new_opaque_artifact;
} LegalizerPass;

static bool can_defer(Opcode opcode)
{
    return opcode_is(opcode, ARTIFACT) || opcode == G_CONSTANT || opcode == G_IMPLICIT_DEF;
}

/* Tests for an artifact that the combiner cannot see through: G_INSERT, a cast of a vector, or an unmerge or
 * extract of a leaf whose result's size is not a power of two. An illegal one must be legalized before the
 * others are combined. Otherwise the combiner would take its result for a leaf, of a type that no register
 * has. */
static bool is_opaque_artifact(const Function *function, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    if (opcode == G_EXTRACT || opcode == G_UNMERGE_VALUES)
        return !is_power_of_two(type_bits(type_at(function, instruction, 0))) &&
               !is_transparent(function, instruction);
    return opcode == G_INSERT ||
           (opcode_is(opcode, RESIZES) && type_is_vector(type_at(function, instruction, 0)));
}

/* Tests for a copy between virtual registers of a type that the target lacks. Such a copy would only keep
 * artifacts from being combined. */
static bool is_redundant_copy(const LegalizerPass *pass, const Instruction *instruction)
{
    if (instruction->opcode != COPY || !is_virtual(register_at(instruction, 0)) ||
        !is_virtual(register_at(instruction, 1)))
        return false;
    const VirtualRegister *result = register_info(pass->function, register_at(instruction, 0));
    return result->type && result->type == type_at(pass->function, instruction, 1) && !result->bank &&
           !result->class_id && !rules_allow(pass->legalizer.rules, G_IMPLICIT_DEF, result->type, NO_TYPE);
}

/* Reports an event to the tracer, if there is one, and returns the tracer's token for the event. */
static inline void *notify(const LegalizerPass *pass, LegalizerWork work, LegalizerEvent event)
{
    LegalizerTracer *tracer = pass->legalizer.rules->tracer;
    if (!tracer)
        return NULL;
    event.function = pass->function;
    event.instruction = work.instruction;
    event.cause = work.history ? work.history->token : NULL;
    event.depth = work.history ? work.history->depth : 0;
    return tracer->notice(tracer, &event);
}

static void notify_of_legal(const LegalizerPass *pass, LegalizerWork work)
{
    AnsweredQuery found = *rules_look_up(pass->legalizer.rules, pass->function, work.instruction);
    notify(pass, work, (LegalizerEvent){EVENT_LEGAL, .query = &found.query, .step = found.step});
}

/* Records the step that was taken on `work`, and pushes the instructions that it built or changed, so that
 * they are popped in the order in which they were built. `query` is NULL if the target's hook for intrinsics
 * took the step. */
static void queue_changes(LegalizerPass *pass, LegalizerWork work, const LegalityQuery *query,
                          LegalizeStep step)
{
    Function *function = pass->function;
    const Rule *rule = step.rule;
    LegalizerEvent event = {rule ? EVENT_STEP : EVENT_COMBINED, .query = query, .step = step};
    void *token = query ? notify(pass, work, event) : NULL;
    StepHistory *parent = work.history;
    StepHistory *history = function->changes.count ? arena_allocate(&function->arena, sizeof *history) : NULL;
    if (!history)
        return;
    *history = (StepHistory){rule,
                             parent,
                             .root = parent ? parent->root : history,
                             .token = token,
                             .depth = parent ? parent->depth + 1 : 1,
                             .opcode = query ? query->opcode : 0};
    history->resized_artifact = rule && can_defer(work.instruction->opcode) &&
                                (rule->action == GISEL_WIDEN_SCALAR || rule->action == GISEL_NARROW_SCALAR);
    history->root->built_count += function->changes.count;
    if (history->depth > MOST_NESTED_STEPS || history->root->built_count > LIMIT_EXPANSION) {
        event.kind = EVENT_FAILED;
        event.failure = history->depth > MOST_NESTED_STEPS ? FAILURE_CYCLE : FAILURE_TOO_LARGE;
        if (query)
            notify(pass, work, event);
        fail_unbounded(function, work.instruction, history);
    }
    while (function->changes.count) {
        Instruction *changed = function->changes.items[--function->changes.count];
        changed->is_queued = false;
        ARRAY_PUSH(&function->arena, pass->worklist, (LegalizerWork){changed, history});
    }
}

static LegalizeFailure try_step(LegalizerPass *pass, LegalizerWork work, const LegalityQuery *query,
                                LegalizeStep step)
{
    if (step.action == GISEL_UNSUPPORTED)
        return step.rule ? FAILURE_UNSUPPORTED : FAILURE_NO_RULE;
    if (!step_is_valid(step, query))
        return FAILURE_INVALID_MUTATION;
    bool is_applied = apply_step(&pass->legalizer, work.instruction, step);
    if (pass->function->context->failed)
        return FAILURE_REFUSED;
    return is_applied ? FAILURE_NONE : FAILURE_NOT_IMPLEMENTED;
}

/* Returns whether the step was taken. A missing rule or action is an error only if the step `is_required`. */
static bool take_step(LegalizerPass *pass, LegalizerWork work, const LegalityQuery *query, LegalizeStep step,
                      bool is_required)
{
    notify(pass, work, (LegalizerEvent){EVENT_TRYING});
    LegalizeFailure failure = try_step(pass, work, query, step);
    if (!failure) {
        queue_changes(pass, work, query, step);
    } else if (is_required || failure == FAILURE_INVALID_MUTATION || failure == FAILURE_REFUSED) {
        notify(pass, work, (LegalizerEvent){EVENT_FAILED, failure, .query = query, .step = step});
        fail_step(pass->function, work.instruction, step, failure);
    }
    return !failure;
}

/* Takes one step on an illegal instruction, or defers it. Hints and intrinsics, which have no
 * rules, are handled here too. */
static void visit(LegalizerPass *pass, LegalizerWork work)
{
    Function *function = pass->function;
    Rules *rules = pass->legalizer.rules;
    Instruction *instruction = work.instruction;
    Opcode opcode = instruction->opcode;
    if (opcode_is(opcode, ARTIFACT)) {
        pass->has_new_opaque_artifact |= is_opaque_artifact(function, instruction);
        ARRAY_PUSH(&function->arena, pass->deferred, work);
    } else if (opcode_has_rules(instruction->opcode)) {
        AnsweredQuery found = *rules_look_up(rules, function, instruction);
        if (found.step.action == GISEL_LEGAL) {
            notify(pass, work, (LegalizerEvent){EVENT_LEGAL, .query = &found.query, .step = found.step});
            return;
        }
        if (can_defer(opcode))
            ARRAY_PUSH(&function->arena, pass->deferred, work);
        else if (instruction_is_dead(function, instruction))
            instruction_erase_tree(function, instruction);
        else
            take_step(pass, work, &found.query, found.step, true);
    } else if (opcode_is(opcode, HINT)) { /* A hint is dropped unless the target computes in its type. */
        if (!rules_allow(rules, G_AND, type_at(function, instruction, 0), NO_TYPE))
            replace_with(&pass->legalizer, instruction, register_at(instruction, 1));
    } else if (opcode_is(opcode, GENERIC) &&
               (rules->legalize_intrinsic || reads_frame_record(function, instruction))) {
        LowerAction *action =
            reads_frame_record(function, instruction) ? lower_frame_intrinsic : rules->legalize_intrinsic;
        builder_forget_terms(&pass->legalizer.builder);
        if (!action(&pass->legalizer, instruction))
            fail_on(function, instruction, NULL, "%s does not support this intrinsic",
                    function->target->name);
        queue_changes(pass, work, NULL, (LegalizeStep){0});
    }
}

static void drain_worklist(LegalizerPass *pass)
{
    while (pass->worklist.count && !pass->function->context->failed) {
        LegalizerWork work = pass->worklist.items[--pass->worklist.count];
        if (work.instruction->block) {
            builder_step_back(&pass->legalizer.builder, work.instruction);
            visit(pass, work);
        }
    }
}

/* Tests whether the instruction needs no visit: it is legal, is no artifact that might be combined, and no
 * tracer wants to hear of it. That holds for most instructions. */
static inline bool is_settled(Rules *rules, const Function *function, const Instruction *instruction)
{
    return !instruction_is(instruction, ARTIFACT) && opcode_has_rules(instruction->opcode) &&
           !rules->tracer && rules_action_for(rules, function, instruction) == GISEL_LEGAL;
}

static void legalize_originals(LegalizerPass *pass)
{
    Function *function = pass->function;
    Builder *builder = &pass->legalizer.builder;
    /* Steps split blocks and add to them, so the originals are listed first. */
    ARRAY(Instruction *) originals = {0};
    BlockList blocks = blocks_in_post_order(function, NULL);
    while (blocks.count--)
        FOR_EACH_INSTRUCTION (instruction, blocks.items[blocks.count])
            if (is_redundant_copy(pass, instruction))
                replace_with(&pass->legalizer, instruction, register_at(instruction, 1));
            else if (instruction_is(instruction, GENERIC) &&
                     !is_settled(pass->legalizer.rules, function, instruction))
                ARRAY_PUSH(&function->arena, originals, instruction);

    /* The builder reuses equal instructions until it is moved to another block, by this loop or by an action.
     * Its `first_epoch` changes with each such move, so a value other than `run` means that an action has
     * moved it. */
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
        visit(pass, (LegalizerWork){instruction, NULL});
        drain_worklist(pass);
    }
}

/* What one sweep over the deferred instructions does. A sweep that changes nothing leads to the next kind. */
typedef enum ArtifactSweep {
    COMBINE_OPAQUE, /* These two visit only opaque artifacts, and run whenever a new one has appeared. */
    LEGALIZE_OPAQUE,
    COMBINE_ALL,     /* Progress in this or a later sweep leads back here. */
    LEGALIZE_LEAVES, /* Applies the rules, but only where is_transparent is false. */
    LEGALIZE_ALL,
    LEGALIZE_OR_FAIL /* Reports the first instruction that stays illegal. */
} ArtifactSweep;

/* Returns whether the instruction was rewritten, and sets `is_illegal` if the rules do not accept it. */
static bool visit_deferred(LegalizerPass *pass, LegalizerWork work, ArtifactSweep sweep, bool *is_illegal)
{
    Legalizer *legalizer = &pass->legalizer;
    Instruction *instruction = work.instruction;
    if (sweep < COMBINE_ALL && !is_opaque_artifact(pass->function, instruction))
        return false;
    builder_move(&legalizer->builder, instruction->block, instruction);
    legalizer->builder.origin = instruction->origin;
    builder_forget_terms(&legalizer->builder);
    AnsweredQuery found = *rules_look_up(legalizer->rules, pass->function, instruction);
    bool combines = sweep == COMBINE_ALL || sweep == COMBINE_OPAQUE;
    bool would_undo_step = work.history && work.history->resized_artifact && found.step.action == GISEL_LEGAL;
    if (combines && !would_undo_step) {
        notify(pass, work, (LegalizerEvent){EVENT_TRYING});
        if (combine_artifact(legalizer, instruction)) {
            queue_changes(pass, work, &found.query, (LegalizeStep){0});
            return true;
        }
    }
    if (found.step.action == GISEL_LEGAL)
        return false;
    *is_illegal = true;
    if (combines || (sweep == LEGALIZE_LEAVES && is_transparent(pass->function, instruction)))
        return false;
    return take_step(pass, work, &found.query, found.step, sweep == LEGALIZE_OR_FAIL);
}

/* Sweeps over the deferred instructions until all are dead or legal. */
static void legalize_artifacts(LegalizerPass *pass)
{
    Function *function = pass->function;
    for (ArtifactSweep sweep = COMBINE_ALL; pass->deferred.count && !function->context->failed;) {
        if (pass->has_new_opaque_artifact)
            sweep = COMBINE_OPAQUE;
        pass->has_new_opaque_artifact = false;
        bool has_changed = false, is_illegal = false;
        uint32_t kept = 0, count = pass->deferred.count;
        for (uint32_t i = 0; i < count && !function->context->failed; i++) {
            LegalizerWork work = pass->deferred.items[i];
            if (!work.instruction->block) /* The instruction has been erased. */
                continue;
            if (instruction_is_dead(function, work.instruction)) {
                instruction_erase_tree(function, work.instruction);
            } else if (visit_deferred(pass, work, sweep, &is_illegal)) {
                has_changed = true;
                drain_worklist(pass);
            } else {
                pass->deferred.items[kept++] = work;
            }
        }
        /* The artifacts that this sweep has deferred move down behind those that it has kept. */
        uint32_t added = pass->deferred.count - count;
        memmove(pass->deferred.items + kept, pass->deferred.items + count, added * sizeof(LegalizerWork));
        pass->deferred.count = kept + added;
        if (sweep >= COMBINE_ALL && !has_changed && !is_illegal)
            return;
        sweep = has_changed && sweep >= COMBINE_ALL ? COMBINE_ALL : MIN(sweep + 1, LEGALIZE_OR_FAIL);
    }
}

bool legalize_function(Function *function, Rules *rules)
{
    LegalizerPass pass = {.legalizer = {builder_make(function), function, rules}, .function = function};
    function_erase_dead_code(function);
    notify(&pass, (LegalizerWork){0}, (LegalizerEvent){EVENT_BEGIN});
    uint32_t block_count = function->block_count;
    InputCopies inputs = function->yaml ? find_input_copies(function) : (InputCopies){0};
    function->records_changes = true;
    legalize_originals(&pass);
    legalize_artifacts(&pass);
    function->records_changes = false;
    if (!function->context->failed) {
        function_erase_dead_code(function);
        function->is_legalized = true;
        if (function->yaml)
            protect_inputs(function, &inputs, function->block_count > block_count);
    }
    if (rules->tracer && !function->context->failed)
        for (uint32_t i = 0; i < pass.deferred.count; i++)
            if (pass.deferred.items[i].instruction->block)
                notify_of_legal(&pass, pass.deferred.items[i]);
    notify(&pass, (LegalizerWork){0}, (LegalizerEvent){EVENT_END});
    return !function->context->failed;
}

bool check_legality(Function *function, Rules *rules)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (!opcode_has_rules(instruction->opcode))
                continue;
            gisel_action action = rules_action_for(rules, function, instruction);
            if (action != GISEL_LEGAL && action != GISEL_CUSTOM)
                return fail_on(function, instruction, "run the legalizer first", "instruction is not legal");
        }
    }
    return true;
}
