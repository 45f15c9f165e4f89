/* Drives -verify-semantics. Generic MIR is checked on the interpreter, and so is what the selector makes of
 * it. A copy of selected MIR then goes through the remaining passes, and that machine code is checked on the
 * simulator. */
#include "exec/validation/validator.h"

#include "exec/simulator/cpu.h"
#include "exec/validation/refinement.h"
#include "mir/copy.h"
#include "mir/text/error.h"
#include "mir/verify/verify.h"
#include "support/attempt.h"

enum { TRIALS = 64 }; /* The inputs tried on each function; the manual states this number. */

struct TranslationValidator {
    Context *context;
    Image image;
    uint64_t seed;
    FinishCompiling *finish_compiling;
    /* Every pass is compared with the first version, whose undefined masks are the most precise. */
    SourceRuns source;
    bool has_source, has_given_up;
    size_t next_pass;     /* The first standard pass that the function has not been through. */
    bool is_code_checked; /* The machine code that the passes from `next_pass` on make has been checked. */
    bool was_selected;    /* This and `stack_hash` describe the function before the current pass. */
    uint64_t stack_hash;
    bool has_skipped_selected; /* Some function was already selected when it arrived. */
};

TranslationValidator *validator_create(Module *module, uint64_t seed, FinishCompiling *finish_compiling)
{
    Context *context = module->context;
    TranslationValidator *validator = context_allocate(context, sizeof *validator);
    if (validator)
        *validator = (TranslationValidator){context, image_make(module), seed, finish_compiling,
                                            .source = {.arena = arena_make(context)}};
    return validator;
}

void validator_finish(TranslationValidator *validator)
{
    if (validator->has_skipped_selected)
        report(validator->context, GISEL_NOTE, NOWHERE,
               "-verify-semantics compares code with generic MIR, so it skips functions that are selected "
               "already");
    arena_clear(&validator->source.arena);
    arena_clear(&validator->image.arena);
    context_release(validator->context, validator);
}

void validator_begin_function(TranslationValidator *validator)
{
    arena_clear(&validator->source.arena);
    validator->has_source = validator->has_given_up = validator->is_code_checked = false;
    validator->next_pass = 0;
}

/* A hash of the stack objects in use, which changes if a pass merges, resizes, realigns or lowers them. */
static uint64_t hash_stack_objects(const Function *function)
{
    uint64_t hash = 0;
    FOR_EACH_BLOCK (block, function) {
        for (const Instruction *at = block->first; at; at = at->next) {
            hash += at->opcode == G_DYN_STACKALLOC ? 1 : 0;
            if (at->opcode != G_FRAME_INDEX || at->operand_count != 2 ||
                at->operands[1].kind != OPERAND_STACK)
                continue;
            const FrameObject *object = &function->stack.items[at->operands[1].index];
            hash += mix(at->operands[1].index, mix(object->size, object->alignment));
        }
    }
    return hash;
}

void validator_before_pass(TranslationValidator *validator, Function *function)
{
    if (!validator)
        return;
    validator->was_selected = function->is_selected;
    validator->stack_hash = hash_stack_objects(function);
    if (validator->has_source || !function->first)
        return;
    validator->has_skipped_selected |= function->is_selected;
    if (function->is_selected || !verify_function(function, NULL))
        return;
    validator->source = record_source_runs(&validator->image, function, validator->seed, TRIALS);
    if (simulator_of(function->target))
        prepare_for_machine_code(&validator->source, function);
    validator->has_source = true;
}

static void note_unchecked(TranslationValidator *validator, const Function *function, const char *pass,
                           const char *reason)
{
    Text note = arena_format(&validator->source.arena, "-verify-semantics could not run @%.*s %s %s: %s",
                             TEXT_FORMAT(function->symbol->spelling),
                             validator->source.runs.count ? "after" : "on any input before", pass, reason);
    report(validator->context, GISEL_NOTE, NOWHERE, note.data);
    validator->has_given_up = true;
}

/* Compiles a copy of the function to machine code, and checks that. The user may never have asked for this
 * code, so an error on the way is silenced and becomes the reason for VERDICT_UNKNOWN. */
static Verdict check_finished_copy(TranslationValidator *validator, const Function *function, Buffer *message)
{
    Context *context = validator->context;
    if (!simulator_of(function->target)) {
        put_string(message, "the target has no encodings");
        return VERDICT_UNKNOWN;
    }
    Attempt attempt = attempt_begin(context);
    Function *copy = function_copy(function);
    if (copy)
        validator->finish_compiling(copy, validator->next_pass);
    Verdict verdict =
        context->failed ? VERDICT_UNKNOWN : check_machine_code(&validator->source, copy, message);
    if (copy)
        function_destroy_copy(copy);
    Text error;
    if (attempt_end(attempt, &validator->source.arena, &error))
        return verdict;
    put_text(message, error);
    return VERDICT_UNKNOWN;
}

/* A pass may move stack objects, as stack coloring does, and so change every address that a run has seen.
 * Such a difference is accepted if the machine code agrees, since that check ignores stack addresses. */
static Verdict check_on_interpreter(TranslationValidator *validator, Function *function, Buffer *message)
{
    Verdict verdict = check_refinement(&validator->source, function, message);
    if (verdict != VERDICT_DIFFERS || function->is_selected ||
        hash_stack_objects(function) == validator->stack_hash)
        return verdict;
    Buffer unused = buffer_make(validator->context);
    if (check_finished_copy(validator, function, &unused) == VERDICT_AGREES) {
        repeat_source_runs(&validator->source, function);
        verdict = VERDICT_AGREES;
    }
    buffer_release(&unused);
    return verdict;
}

/* Advances `next_pass`. Returns false if the pass that just ran is the next of those that the checked copy
 * went through, since the machine code would be the same again. */
static bool needs_check(TranslationValidator *validator, size_t next_pass)
{
    size_t expected = validator->next_pass;
    validator->next_pass = MAX(expected, next_pass);
    return !validator->is_code_checked || validator->next_pass != expected + 1;
}

bool validator_after_pass(TranslationValidator *validator, Function *function, const char *pass,
                          size_t next_pass)
{
    if (!validator->has_source || validator->has_given_up || !needs_check(validator, next_pass))
        return true;
    Buffer message = buffer_make(validator->context);
    put_format(&message, "after %s", pass);
    if (verify_function(function, buffer_string(&message))) { /* The interpreter trusts what it runs. */
        message.length = 0;
        Verdict verdict =
            validator->was_selected ? VERDICT_UNKNOWN : check_on_interpreter(validator, function, &message);
        bool checks_code = function->is_selected && verdict != VERDICT_DIFFERS &&
                           (function->target->mc || validator->was_selected);
        if (checks_code) {
            message.length = 0;
            verdict = check_finished_copy(validator, function, &message);
        }
        validator->is_code_checked = checks_code;
        if (verdict == VERDICT_DIFFERS)
            fail_at(function, (Origin){0}, "%s%s changed what the function does: %s", pass,
                    checks_code ? ", or a step from there to machine code," : "", buffer_string(&message));
        else if (verdict == VERDICT_UNKNOWN)
            note_unchecked(validator, function, pass, buffer_string(&message));
    }
    buffer_release(&message);
    return !validator->context->failed;
}
