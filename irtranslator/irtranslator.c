/* The translation of one function: its blocks, the walk over their instructions, and the PHIs. */
#include "irtranslator/irtranslator.h"

#include "ir/optimizer/optimize.h"
#include "ir/reader/read.h"
#include "irtranslator/translator.h"

bool ir_read_module(Module *module, const Source *source)
{
    module->ir_text = source;
    module->signature_of = signature_of_symbol;
    return ir_read_globals(module);
}

bool ir_prepare_translation(Module *module)
{
    if (!check_module_attributes(module) || !ir_drop_inlined_functions(module))
        return false;
    declare_stack_guard(module);
    return !module->context->failed;
}

/* The layout is that of the IR. */
static void create_blocks(Translator *t)
{
    for (uint32_t i = 0; i < t->ir->blocks.count; i++) {
        const IrBlock *source = t->ir->blocks.items[i];
        if (!source->is_reachable && !source->is_address_taken)
            continue;
        Block *block = t->blocks[i].block = block_create(t->function, NULL);
        block->ir_name = ir_reference(t->ir, &source->label);
        block->is_ir_address_taken = source->is_address_taken;
        block->is_landing_pad = source->is_landing_pad && source->is_reachable;
    }
}

/* Neither target has registers in which an unwinder could hand over the exception. */
static void translate_landing_pad(Translator *t, const IrValue *pad, Register *results)
{
    build_label(t);
    for (uint32_t i = 0; i < pad->type->leaf_count; i++)
        results[i] = build_undefined(&t->builder, pad->type->leaves[i].type->low);
}

static void enter_function(Translator *t)
{
    translate_parameters(t);
    set_stack_guard(t);
    call_instrumentation_hook(t, "instrument-function-entry-inlined");
    call_instrumentation_hook(t, "instrument-function-entry");
}

/* Precedes a return, or the musttail call that stands for one. */
static void leave_function(Translator *t, const IrValue *exit)
{
    t->builder.origin = exit->origin;
    call_instrumentation_hook(t, "instrument-function-exit");
    call_instrumentation_hook(t, "instrument-function-exit-inlined");
    if (t->protector.guard)
        check_stack_guard(t);
}

static bool leaves_function(const IrValue *instruction)
{
    return instruction->opcode == IR_RETURN ||
           (instruction->opcode == IR_CALL && (instruction->interface->attributes & IR_MUST_TAIL));
}

/* The flag keeps the passes after selection from merging the call with an equal call. */
static void forbid_merging(Translator *t, const Instruction *before_call)
{
    for (Instruction *at = t->builder.block->last; at && at != before_call; at = at->previous)
        if (instruction_is(t->function, at, CALLS))
            at->flags |= FLAG_NOMERGE;
}

static void translate_instruction(Translator *t, const IrValue *instruction)
{
    if (t->protector.guard && ir_is_static_alloca(instruction)) /* set_stack_guard has placed it. */
        return;
    if (ir_is_call(instruction))
        check_call_attributes(t, instruction);
    t->builder.origin = instruction->origin;
    builder_forget_terms(&t->builder);
    if (is_deferred_insertion(instruction)) {
        defer_insertion(t, instruction);
        return;
    }
    Register *results = bind_value(t, instruction);
    if (!results)
        return;
    if (instruction->opcode <= IR_FREEZE) {
        translate_operation(t, instruction, results);
    } else if (instruction->opcode == IR_PHI) {
        for (uint32_t i = 0; i < instruction->type->leaf_count; i++)
            results[i] = register_create(t->function, instruction->type->leaves[i].type->low);
    } else if (instruction->opcode <= IR_VA_ARG) {
        translate_memory(t, instruction, results);
    } else if (instruction->opcode == IR_LANDING_PAD) {
        translate_landing_pad(t, instruction, results);
    } else if (instruction->opcode == IR_CALL) {
        const Instruction *before_call = t->builder.block->last;
        translate_call(t, instruction, results);
        if (attributes_of_call(instruction) & IR_NO_MERGE)
            forbid_merging(t, before_call);
    } else {
        translate_terminator(t, instruction, results);
    }
}

static void translate_block(Translator *t, const IrBlock *block)
{
    t->current = block;
    builder_move(&t->builder, t->blocks[block->index].block, NULL);
    if (block->index == 0)
        enter_function(t);
    bool has_exit_code = t->ir->attributes & (IR_PROTECTED | IR_INSTRUMENTED | IR_INSTRUMENTED_LATE);
    for (const IrValue *instruction = block->first; instruction && !has_failed(t);
         instruction = instruction->next) {
        if (has_exit_code && leaves_function(instruction)) {
            leave_function(t, instruction);
            has_exit_code = false;
        }
        translate_instruction(t, instruction);
        if (t->tail_call == instruction)
            break;
    }
}

/* ---- PHIs: so far each is only its result registers ---- */

static void create_phis(Translator *t, const IrBlock *source)
{
    const BlockState *state = &t->blocks[source->index];
    Instruction *body = state->block->first;
    for (const IrValue *phi = source->first; phi->opcode == IR_PHI; phi = phi->next) {
        const Register *results = leaves_of(t, phi);
        for (uint32_t i = 0; i < phi->type->leaf_count; i++) {
            Instruction *instruction =
                instruction_create(t->function, G_PHI, 1 + 2 * (size_t)state->arrivals.count);
            instruction->origin = phi->origin;
            add_def(t->function, instruction, results[i]);
            instruction_insert(instruction, state->block, body);
        }
    }
}

static void add_arrival_to_phis(Translator *t, const IrBlock *source, const Arrival *arrival)
{
    Instruction *before = arrival->before ? arrival->before : block_first_terminator(arrival->from);
    builder_move(&t->builder, arrival->from, before);
    t->builder.origin = before->origin;
    uint32_t position = t->blocks[arrival->origin->index].position;
    Instruction *instruction = t->blocks[source->index].block->first;
    for (const IrValue *phi = source->first; phi->opcode == IR_PHI; phi = phi->next) {
        const Register *inputs = leaves_of(t, phi->operands[2 * position]);
        for (uint32_t i = 0; inputs && i < phi->type->leaf_count; i++, instruction = instruction->next)
            add_incoming(t->function, instruction, inputs[i], arrival->from);
    }
}

static void complete_phis(Translator *t, const IrBlock *source)
{
    const BlockState *state = &t->blocks[source->index];
    create_phis(t, source);
    for (uint32_t i = 0; i < source->predecessors.count; i++)
        t->blocks[source->predecessors.items[i]->index].position = i;
    for (uint32_t i = 0; i < state->arrivals.count && !has_failed(t); i++)
        add_arrival_to_phis(t, source, &state->arrivals.items[i]);
}

/* ---- Tidying up ---- */

static void erase_lifetime_markers(Function *function)
{
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (instruction->opcode == LIFETIME_START || instruction->opcode == LIFETIME_END)
                instruction_erase(function, instruction);
}

static void finish_function(Translator *t)
{
    for (uint32_t i = 1; i < t->ir->order.count && !has_failed(t); i++) {
        const IrBlock *source = t->ir->order.items[i];
        const BlockState *state = &t->blocks[source->index];
        if (!state->arrivals.count && !source->is_address_taken) /* The unreachable default of a switch. */
            block_erase(state->block);
        else if (source->first->opcode == IR_PHI)
            complete_phis(t, source);
    }
    for (uint32_t i = 0; i < t->perhaps_unused.count && !has_failed(t); i++) {
        Instruction *def = register_def(t->function, t->perhaps_unused.items[i]);
        if (instruction_is_dead(t->function, def))
            instruction_erase_tree(t->function, def);
    }
    if (t->has_assembly_labels)
        name_assembly_labels(t);
    /* A buffer that shared its place with another object could lose its place next to the guard. */
    if (t->has_stray_lifetime || t->protector.guard)
        erase_lifetime_markers(t->function);
    check_function_attributes(t);
}

static void translate_body(Function *function, const IrFunction *ir, Arena *scratch)
{
    Translator t = {
        .builder = builder_make(function),
        .function = function,
        .module = function->module,
        .types = &function->module->ir->types,
        .ir = ir,
        .scratch = scratch,
        .bindings = ARENA_ARRAY(scratch, Binding, ir->value_count),
        .blocks = ARENA_ARRAY(scratch, BlockState, ir->blocks.count),
    };
    /* A guess that saves most of the moves of a growing table. */
    if (!t.bindings || !t.blocks ||
        !ARRAY_RESERVE(&function->arena, function->registers, 2 * (size_t)ir->value_count))
        return;
    create_blocks(&t);
    for (uint32_t i = 0; i < ir->order.count && !has_failed(&t); i++)
        translate_block(&t, ir->order.items[i]);
    finish_function(&t);
}

bool translate_function(Function *function)
{
    Symbol *symbol = function->symbol;
    function->source = function->module->ir_text;
    function->source_offset = symbol->source_offset;
    function->alignment = (uint32_t)MAX(function->alignment, MIN(symbol->alignment, (uint64_t)1 << 31));
    function->tracks_liveness = true;

    Arena scratch = arena_make(function->context);
    IrFunction *ir = ir_read_function(function->module, symbol, &scratch);
    if (ir && ir_optimize(function, ir, &scratch)) {
        if (is_variadic_clone(symbol))
            detach_from_ir_names(ir);
        translate_body(function, ir, &scratch);
    }
    arena_clear(&scratch);
    return !function->context->failed;
}
