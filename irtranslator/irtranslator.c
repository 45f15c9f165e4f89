/* The driver of the IR translator, like LLVM's IRTranslator: creates the blocks, translates each instruction,
 * and completes the PHIs. It needs checked IR, and leaves generic MIR in SSA form in which only the calls and
 * returns are specific to the target. */
#include "irtranslator/irtranslator.h"

#include "ir/optimizer/passes.h"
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

/* The MIR blocks keep the order of the IR. */
static void create_blocks(Translator *t)
{
    for (uint32_t i = 0; i < t->ir->blocks.count; i++) {
        const IrBlock *source = t->ir->blocks.items[i];
        if (!source->is_reachable && !source->is_address_taken)
            continue;
        TranslatedBlock *state = &t->blocks[i];
        Block *block = state->block = block_create(t->function, NULL);
        block->ir_name = ir_name_in_mir(t->ir, &source->label);
        block->is_ir_address_taken = source->is_address_taken;
        block->is_landing_pad = source->is_landing_pad && source->is_reachable;
        /* Most IR edges become one MIR edge, so this room is usually enough. */
        state->incoming_edges.items =
            arena_allocate(t->scratch, source->predecessors.count * sizeof(IncomingEdge));
        state->incoming_edges.capacity = state->incoming_edges.items ? source->predecessors.count : 0;
    }
}

/* No calling convention names registers in which an unwinder hands over the exception, so the result is
 * undefined. */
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

/* Builds the code that precedes a return or a musttail call. */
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
           (instruction->opcode == IR_CALL && (instruction->prototype->attributes & IR_MUST_TAIL));
}

/* Flags the calls after `before_call`, so that tail merging keeps each apart from equal calls. */
static void forbid_merging(Translator *t, const Instruction *before_call)
{
    for (Instruction *at = t->builder.block->last; at && at != before_call; at = at->previous)
        if (instruction_is(at, CALLS))
            at->flags |= FLAG_NOMERGE;
}

/* Only creates the registers. complete_phis builds the instructions. */
static void translate_phi(Translator *t, const IrValue *phi, Register *results)
{
    for (uint32_t i = 0; i < phi->type->leaf_count; i++)
        results[i] = register_create(t->function, phi->type->leaves[i].type->low);
}

/* Translates a `call`, unlike an `invoke` or a `callbr`, which are terminators. */
static void translate_plain_call(Translator *t, const IrValue *call, Register *results)
{
    const Instruction *before_call = t->builder.block->last;
    translate_call(t, call, results);
    if (ir_call_attributes(call) & IR_NO_MERGE)
        forbid_merging(t, before_call);
}

static void translate_instruction(Translator *t, const IrValue *instruction)
{
    if (t->protector.guard &&
        ir_is_static_alloca(instruction)) /* set_stack_guard has translated the allocas. */
        return;
    if (ir_is(instruction, IR_CALLS))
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
    switch (instruction->opcode) {
    case IR_LOAD: translate_load(t, instruction, results); break;
    case IR_STORE: translate_store(t, instruction); break;
    case IR_PHI: translate_phi(t, instruction, results); break;
    case IR_CALL: translate_plain_call(t, instruction, results); break;
    case IR_LANDINGPAD: translate_landing_pad(t, instruction, results); break;
    default:
        if (ir_is(instruction, IR_PURE))
            translate_operation(t, instruction, results);
        else if (ir_is(instruction, IR_TERMINATOR))
            translate_terminator(t, instruction, results);
        else
            translate_memory(t, instruction, results);
    }
}

static void translate_block(Translator *t, const IrBlock *block)
{
    t->current = block;
    builder_move(&t->builder, t->blocks[block->index].block, NULL);
    if (block->index == 0)
        enter_function(t);
    bool has_exit_code = t->ir->attributes & (IR_ANY_SSP | IR_INSTRUMENTED | IR_INSTRUMENTED_LATE);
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

/* Builds a G_PHI without inputs for each leaf of each phi. */
static void create_phis(Translator *t, const IrBlock *source)
{
    const TranslatedBlock *state = &t->blocks[source->index];
    Instruction *body = state->block->first;
    for (const IrValue *phi = source->first; phi->opcode == IR_PHI; phi = phi->next) {
        const Register *results = leaves_of(t, phi);
        for (uint32_t i = 0; i < phi->type->leaf_count; i++) {
            Instruction *instruction =
                instruction_create(t->function, G_PHI, 1 + 2 * (size_t)state->incoming_edges.count);
            instruction->origin = phi->origin;
            add_def(t->function, instruction, results[i]);
            instruction_insert(instruction, state->block, body);
        }
    }
}

/* Gives each G_PHI of the block its input for this edge. An IR phi has a value and a label for each
 * predecessor, in the order of the predecessors. */
static void add_edge_to_phis(Translator *t, const IrBlock *source, const IncomingEdge *edge)
{
    Instruction *before = edge->before ? edge->before : block_first_terminator(edge->from);
    builder_move(&t->builder, edge->from, before);
    t->builder.origin = before->origin;
    uint32_t position = t->blocks[edge->origin->index].position;
    Instruction *instruction = t->blocks[source->index].block->first;
    for (const IrValue *phi = source->first; phi->opcode == IR_PHI; phi = phi->next) {
        const Register *inputs = leaves_of(t, phi->operands[2 * position]);
        for (uint32_t i = 0; inputs && i < phi->type->leaf_count; i++, instruction = instruction->next)
            add_incoming(t->function, instruction, inputs[i], edge->from);
    }
}

/* Runs after all blocks are translated, when the incoming edges and the inputs are known. */
static void complete_phis(Translator *t, const IrBlock *source)
{
    const TranslatedBlock *state = &t->blocks[source->index];
    create_phis(t, source);
    for (uint32_t i = 0; i < source->predecessors.count; i++)
        t->blocks[source->predecessors.items[i]->index].position = i;
    for (uint32_t i = 0; i < state->incoming_edges.count && !has_failed(t); i++)
        add_edge_to_phis(t, source, &state->incoming_edges.items[i]);
}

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
        const TranslatedBlock *state = &t->blocks[source->index];
        if (!state->incoming_edges.count && !source->is_address_taken) /* A switch's unreachable default. */
            block_erase(state->block);
        else if (source->first->opcode == IR_PHI)
            complete_phis(t, source);
    }
    for (uint32_t i = 0; i < t->maybe_dead.count && !has_failed(t); i++) {
        Instruction *def = register_def(t->function, t->maybe_dead.items[i]);
        if (instruction_is_dead(t->function, def))
            instruction_erase_tree(t->function, def);
    }
    if (t->has_assembly_labels)
        name_assembly_labels(t);
    /* Without markers no objects share a slot, which could move a buffer away from the guard. */
    if (t->has_untraced_lifetime || t->protector.guard)
        erase_lifetime_markers(t->function);
    check_function_attributes(t);
}

bool translate_function(Function *function)
{
    if (!function->target->convention)
        return fail_at(
            function, (Origin){0},
            "%s has no calling convention, so it takes no IR; add a 'convention' to its description",
            function->target->name);
    IrFunction *ir = function->ir;
    Arena *scratch = &function->ir_arena;
    function->alignment =
        (uint32_t)MAX(function->alignment, MIN(function->symbol->alignment, (uint64_t)1 << 31));
    function->tracks_liveness = true;
    if (is_variadic_clone(function->symbol))
        detach_from_ir_names(ir);
    Translator t = {
        .builder = builder_make(function),
        .function = function,
        .module = function->module,
        .types = &function->module->ir->types,
        .ir = ir,
        .scratch = scratch,
        .bindings = ARENA_ARRAY(scratch, ValueBinding, ir->value_count),
        .blocks = ARENA_ARRAY(scratch, TranslatedBlock, ir->blocks.count),
    };
    /* Three registers for each value is a guess that saves most reallocations of the table. */
    if (t.bindings && t.blocks &&
        ARRAY_RESERVE(&function->arena, function->registers, 3 * (size_t)ir->value_count)) {
        create_blocks(&t);
        for (uint32_t i = 0; i < ir->order.count && !has_failed(&t); i++)
            translate_block(&t, ir->order.items[i]);
        finish_function(&t);
    }
    function->ir = NULL;
    arena_clear(scratch);
    return !function->context->failed;
}
