/* The pass ir-opt, which runs the optimizer's steps in order, and the utilities that the steps share. */
#include "ir/optimizer/optimize.h"

/* Promoting a pointer can make the alloca that it pointed to promotable, so promotion is repeated. A fixed
 * number of rounds keeps the time linear, and covers that many levels of indirection. */
enum { MOST_ROUNDS = 4 };

IrValue *create_instruction(IrOptimizer *o, IrOpcode opcode, IrType *type, uint32_t operand_count,
                            Origin origin)
{
    IrValue *value = arena_allocate_zeroed(o->arena, 1, sizeof *value + operand_count * sizeof(IrValue *));
    if (value)
        *value = (IrValue){.opcode = (uint8_t)opcode,
                           .id = o->ir->value_count++,
                           .operand_count = operand_count,
                           .origin = origin,
                           .type = type ? type : &o->types->plain[TYPE_VOID],
                           .operands = (IrValue **)(void *)(value + 1)};
    return value;
}

IrBlock *create_block(IrOptimizer *o)
{
    IrBlock *block = ARENA_NEW(o->arena, IrBlock);
    if (block)
        block->label = (IrValue){.opcode = IR_LABEL, .type = &o->types->plain[TYPE_LABEL], .block = block};
    return block;
}

IrValue *create_jump(IrOptimizer *o, IrBlock *target, Origin origin)
{
    IrValue *jump = create_instruction(o, IR_BRANCH, NULL, 1, origin);
    if (jump)
        jump->operands[0] = &target->label;
    return jump;
}

IrValue *resolve_value(IrValue *value)
{
    IrValue *end = value;
    while (end->opcode == IR_PLACEHOLDER)
        end = end->replacement;
    while (value != end) {
        IrValue *next = value->replacement;
        value->replacement = end;
        value = next;
    }
    return end;
}

IrBlock **dominator_tree_preorder(IrOptimizer *o)
{
    IrBlock **blocks = ARENA_ARRAY(o->arena, IrBlock *, o->ir->order.count);
    for (uint32_t i = 0; blocks && i < o->ir->order.count; i++)
        blocks[o->ir->order.items[i]->tree_number] = o->ir->order.items[i];
    return blocks;
}

/* Predecessors are in layout order, which allows a binary search. */
uint32_t predecessor_position(const IrBlock *block, const IrBlock *predecessor)
{
    uint32_t low = 0, high = block->predecessors.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (block->predecessors.items[middle]->index <= predecessor->index)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static bool renumber_and_check(IrOptimizer *o)
{
    IrFunction *ir = o->ir;
    ir->value_count = ir->symbol->ir->prototype->parameter_count;
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        IrBlock *block = ir->blocks.items[i];
        block->index = i;
        for (IrValue *value = block->first; value; value = value->next) {
            value->id = ir->value_count++;
            value->block = block;
            block->last = value;
        }
    }
    return ir_check_function(o->types, ir, o->arena);
}

void drop_null_inputs(IrBlock *block)
{
    for (IrValue *phi = block->first; phi->opcode == IR_PHI; phi = phi->next) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < phi->operand_count; i += 2) {
            if (phi->operands[i]) {
                phi->operands[kept++] = phi->operands[i];
                phi->operands[kept++] = phi->operands[i + 1];
            }
        }
        phi->operand_count = kept;
    }
}

static void drop_unreachable_inputs(IrBlock *block)
{
    for (IrValue *phi = block->first; phi->opcode == IR_PHI; phi = phi->next)
        for (uint32_t i = 0; i < phi->operand_count; i += 2)
            if (!phi->operands[i + 1]->block->is_reachable)
                phi->operands[i] = NULL;
    drop_null_inputs(block);
}

/* An unreachable block whose address is taken stays, with only an `unreachable` in it. */
static bool drop_unreachable_blocks(IrOptimizer *o)
{
    IrFunction *ir = o->ir;
    if (ir->order.count == ir->blocks.count)
        return true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        IrBlock *block = ir->blocks.items[i];
        if (!block->is_reachable) {
            block->is_landing_pad = false;
            block->first = create_instruction(o, IR_UNREACHABLE, NULL, 0, block->last->origin);
            if (!block->first)
                return false;
        }
        drop_unreachable_inputs(block);
        if (block->is_reachable || block->is_address_taken)
            ir->blocks.items[kept++] = block;
    }
    ir->blocks.count = kept;
    return renumber_and_check(o);
}

bool update_control_flow(IrOptimizer *o)
{
    return !o->context->failed && renumber_and_check(o) && drop_unreachable_blocks(o);
}

static bool has_allocas(const IrFunction *ir)
{
    for (const IrValue *value = ir->blocks.items[0]->first; value; value = value->next)
        if (value->opcode == IR_ALLOCA)
            return true;
    return false;
}

/* The second return of setjmp is an edge that the CFG lacks. Promotion would lose the stores that reach a
 * load over that edge, and a loop in place of recursion would reuse the frame that longjmp returns to. */
static bool exposes_returns_twice(const IrFunction *ir)
{
    for (uint32_t i = 0; i < ir->order.count; i++)
        for (const IrValue *value = ir->order.items[i]->first; value; value = value->next)
            if (calls_returns_twice(value))
                return true;
    return false;
}

static IrOptimizer optimizer_for(Function *function)
{
    return (IrOptimizer){function, function->context, &function->module->ir->types, function->ir,
                         &function->ir_arena};
}

/* Runs a step, and cleans up if the step changed the function. Returns whether it did. */
static bool run_step(IrOptimizer *o, bool (*step)(IrOptimizer *o))
{
    if (o->context->failed || !step(o))
        return false;
    o->ir->is_changed = true;
    simplify_function(o);
    return true;
}

static bool promote_allocas(IrOptimizer *o)
{
    return has_allocas(o->ir) && drop_unreachable_blocks(o) && promote_variables(o);
}

bool ir_optimize(Function *function)
{
    Module *module = function->module;
    if (!module->optimization_level)
        return true;
    IrOptimizer o = optimizer_for(function);
    /* Even an optnone function must have its alwaysinline calls inlined. */
    bool has_inlined = plan_inlining(module) && module->ir->has_inlined_functions && inline_calls(&o);
    o.ir->is_changed |= has_inlined;
    if (o.context->failed || !function_is_optimized(function) || !(has_inlined || has_allocas(o.ir)) ||
        exposes_returns_twice(o.ir))
        return !o.context->failed;
    if (has_inlined)
        simplify_function(&o);
    for (unsigned round = 0; round < MOST_ROUNDS; round++)
        if (!run_step(&o, promote_allocas))
            break;
    if (o.ir->is_changed) {
        run_step(&o, thread_jumps);
        run_step(&o, eliminate_tail_recursion);
    }
    return !o.context->failed;
}

bool ir_verify(Function *function)
{
    IrOptimizer o = optimizer_for(function);
    for (uint32_t i = 0; i < o.ir->blocks.count; i++)
        for (IrValue *value = o.ir->blocks.items[i]->first; value; value = value->next)
            if (!ir_check_value(o.types, value, ir_location(o.ir->source, value)))
                return false;
    return renumber_and_check(&o);
}
