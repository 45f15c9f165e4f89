/* Translates snapshots of a function's IR, and checks each against the runs of the first. */
#include "exec/validation/ir_validator.h"

#include "exec/validation/refinement.h"
#include "ir/ir.h"
#include "irtranslator/irtranslator.h"
#include "mir/copy.h"
#include "mir/text/error.h"
#include "support/attempt.h"

enum { TRIALS = 64 };

typedef ARRAY(IrValue *) ValueList;

struct IrValidator {
    Function *function, *reference;
    Image image;
    SourceRuns source;
    ValueList allocas; /* The static allocas of the first snapshot. */
    uint32_t indirect_call_count;
    uint64_t seed;
};

static void link_values(IrBlock *block, ValueList values)
{
    block->first = NULL;
    for (uint32_t i = values.count; i--;) {
        values.items[i]->next = block->first;
        block->first = values.items[i];
    }
}

/* Runs compare the addresses of stack objects. So each snapshot starts with the allocas of the first, even
 * those that are gone by now. Returns the entry block's own instructions. */
static ValueList restore_allocas(IrValidator *validator, Arena *arena)
{
    IrFunction *ir = validator->function->ir;
    IrBlock *entry = ir->blocks.items[0];
    ValueList own = {0}, restored = {0};
    uint32_t first_restored = ir->value_count;
    for (IrValue *value = entry->first; value; value = value->next)
        ARRAY_PUSH(arena, own, value);
    for (uint32_t i = 0; i < validator->allocas.count; i++) {
        validator->allocas.items[i]->id = ir->value_count++;
        validator->allocas.items[i]->block = entry;
        ARRAY_PUSH(arena, restored, validator->allocas.items[i]);
    }
    for (uint32_t i = 0; i < own.count; i++)
        if (own.items[i]->id < first_restored)
            ARRAY_PUSH(arena, restored, own.items[i]);
    if (!arena->context->failed)
        link_values(entry, restored);
    return own;
}

/* The snapshot borrows the IR, which the translator only reads. NULL if the translator refuses it. */
static Function *take_snapshot(IrValidator *validator)
{
    Function *function = validator->function;
    Arena scratch = arena_make(function->context);
    ValueList own = restore_allocas(validator, &scratch);
    Function *snapshot =
        function->context->failed ? NULL : function_create(function->module, function->symbol);
    function->symbol->function = function;
    if (snapshot) {
        Attempt attempt = attempt_begin(function->context);
        snapshot->ir = function->ir;
        snapshot->source = function->source;
        snapshot->inline_locations = function->inline_locations;
        snapshot->inline_locations.capacity = snapshot->inline_locations.count;
        translate_function(snapshot);
        link_values(function->ir->blocks.items[0], own);
        Text error;
        if (!attempt_end(attempt, &scratch, &error)) {
            function_destroy_copy(snapshot);
            snapshot = NULL;
        }
    }
    arena_clear(&scratch);
    return snapshot;
}

static uint32_t count_indirect_calls(const IrFunction *ir)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < ir->order.count; i++)
        for (const IrValue *value = ir->order.items[i]->first; value; value = value->next)
            count += ir_is(value, IR_CALLS) && !value->operands[0]->is_constant;
    return count;
}

/* Makes the function as it is now the one that later snapshots are compared with. */
static void record_reference(IrValidator *validator)
{
    if (validator->reference)
        function_destroy_copy(validator->reference);
    arena_clear(&validator->source.arena);
    validator->source.runs.count = 0;
    validator->indirect_call_count = count_indirect_calls(validator->function->ir);
    validator->reference = take_snapshot(validator);
    if (validator->reference)
        validator->source =
            record_source_runs(&validator->image, validator->reference, validator->seed, TRIALS);
}

/* A function with a stack protector is not validated: promoting its allocas can remove the protector, which
 * would count as a difference. */
IrValidator *ir_validator_create(Function *function, uint64_t seed)
{
    Context *context = function->context;
    IrValidator *validator =
        function->ir->attributes & IR_ANY_SSP ? NULL : context_allocate(context, sizeof *validator);
    if (!validator)
        return NULL;
    *validator = (IrValidator){function, NULL, image_make(function->module), {.arena = arena_make(context)}};
    for (IrValue *value = function->ir->blocks.items[0]->first; value; value = value->next)
        if (ir_is_static_alloca(value))
            ARRAY_PUSH(&validator->image.arena, validator->allocas, value);
    validator->seed = seed;
    record_reference(validator);
    if (validator->source.runs.count)
        return validator;
    ir_validator_destroy(validator);
    return NULL;
}

bool ir_validator_after_pass(IrValidator *validator, const char *pass)
{
    if (!validator || !validator->function->ir->is_changed)
        return true;
    Function *function = validator->function;
    /* An indirect call is recorded differently from a direct call of the same function, so a pass that makes
     * a call direct needs a new reference. */
    if (count_indirect_calls(function->ir) != validator->indirect_call_count)
        record_reference(validator);
    Function *snapshot = validator->source.runs.count ? take_snapshot(validator) : NULL;
    Buffer message = buffer_make(function->context);
    if (snapshot && check_refinement(&validator->source, snapshot, &message) == VERDICT_DIFFERS)
        fail_at(function, (Origin){0}, "%s changed what the function does: %s", pass,
                buffer_string(&message));
    buffer_release(&message);
    if (snapshot)
        function_destroy_copy(snapshot);
    return !function->context->failed;
}

void ir_validator_destroy(IrValidator *validator)
{
    if (!validator)
        return;
    if (validator->reference)
        function_destroy_copy(validator->reference);
    arena_clear(&validator->source.arena);
    arena_clear(&validator->image.arena);
    context_release(validator->function->context, validator);
}
