/* Runs the steps of the optimizer as passes, and keeps the control-flow graph up to date for them. */
#include "ir/optimizer/optimize.h"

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

/* Merges `new_blocks` into the layout, by a counting sort on the index of the block that each follows. */
static bool lay_out_new_blocks(IrOptimizer *o)
{
    IrFunction *ir = o->ir;
    uint32_t count = ir->blocks.count;
    uint32_t *followers = ARENA_ARRAY(o->arena, uint32_t, count);
    if (!followers || !ARRAY_RESERVE(o->arena, ir->blocks, count + o->new_blocks.count))
        return false;
    for (uint32_t i = 0; i < o->new_blocks.count; i++)
        followers[o->new_blocks.items[i]->index]++;
    uint32_t position = ir->blocks.count += o->new_blocks.count;
    for (uint32_t i = count; i--;) {
        position -= 1 + followers[i];
        ir->blocks.items[position] = ir->blocks.items[i];
        followers[i] = position + 1;
    }
    for (uint32_t i = 0; i < o->new_blocks.count; i++)
        ir->blocks.items[followers[o->new_blocks.items[i]->index]++] = o->new_blocks.items[i];
    o->new_blocks.count = 0;
    return true;
}

bool update_control_flow(IrOptimizer *o)
{
    return !o->context->failed && (!o->new_blocks.count || lay_out_new_blocks(o)) && renumber_and_check(o) &&
           drop_unreachable_blocks(o);
}

bool has_plain_edges(const IrFunction *ir)
{
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        const IrBlock *block = ir->blocks.items[i];
        if (block->is_address_taken ||
            (block->successors.count && block->last->opcode != IR_BRANCH && block->last->opcode != IR_SWITCH))
            return false;
    }
    return true;
}

void redirect_edges(IrBlock *from, const IrBlock *old, IrBlock *target)
{
    for (uint32_t i = 0; i < from->last->operand_count; i++)
        if (from->last->operands[i] == &old->label)
            from->last->operands[i] = &target->label;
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

IrOptimizer optimizer_for(Function *function)
{
    IrTypes *types = &function->module->ir->types;
    return (IrOptimizer){
        function,
        function->context,
        types,
        function->ir,
        &function->ir_arena,
        .inert = {.opcode = IR_UNDEF, .is_constant = true, .type = &types->plain[TYPE_VOID]}};
}

bool run_step(Function *function, bool (*step)(IrOptimizer *o), unsigned most_rounds)
{
    IrFunction *ir = function->ir;
    ir->needs_no_optimization = ir->needs_no_optimization || !function_is_optimized(function) ||
                                (function->module->ir->has_returns_twice && exposes_returns_twice(ir));
    if (ir->needs_no_optimization)
        return !function->context->failed;
    IrOptimizer o = optimizer_for(function);
    if (!drop_unreachable_blocks(&o))
        return !o.context->failed;
    for (unsigned round = 0; round < most_rounds && !o.context->failed && step(&o); round++) {
        o.ir->is_changed = true;
        clean_up(&o);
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
