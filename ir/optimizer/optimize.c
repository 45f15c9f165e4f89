/* The order of the steps, and what they share. */
#include "ir/optimizer/optimize.h"

/* Promoting a pointer can free the alloca that it pointed to. Each round is linear, so there are few. */
enum { MOST_ROUNDS = 4 };

IrValue *optimizer_new_value(Optimizer *o, IrOpcode opcode, IrType *type, uint32_t operand_count,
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

IrBlock *optimizer_new_block(Optimizer *o)
{
    IrBlock *block = ARENA_NEW(o->arena, IrBlock);
    if (block)
        block->label = (IrValue){.opcode = IR_LABEL, .type = &o->types->plain[TYPE_LABEL], .block = block};
    return block;
}

IrValue *optimizer_new_jump(Optimizer *o, IrBlock *target, Origin origin)
{
    IrValue *jump = optimizer_new_value(o, IR_BRANCH, NULL, 1, origin);
    if (jump)
        jump->operands[0] = &target->label;
    return jump;
}

IrValue *resolve_value(IrValue *value)
{
    IrValue *end = value;
    while (end->opcode == IR_PENDING)
        end = end->replacement;
    for (IrValue *next; value != end; value = next) {
        next = value->replacement;
        value->replacement = end;
    }
    return end;
}

IrBlock **blocks_by_dominance(Optimizer *o)
{
    IrBlock **blocks = ARENA_ARRAY(o->arena, IrBlock *, o->ir->order.count);
    for (uint32_t i = 0; blocks && i < o->ir->order.count; i++)
        blocks[o->ir->order.items[i]->place] = o->ir->order.items[i];
    return blocks;
}

/* Predecessors are in layout order. */
uint32_t predecessor_position(const IrBlock *block, const IrBlock *predecessor)
{
    uint32_t low = 0;
    for (uint32_t high = block->predecessors.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(block->predecessors.items[middle]->index <= predecessor->index ? &low : &high) = middle;
    }
    return low;
}

/* ---- Keeping the graph right ---- */

static bool renumber_and_check(Optimizer *o)
{
    IrFunction *ir = o->ir;
    ir->value_count = ir->symbol->ir->interface->parameter_count;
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

/* A block whose address is taken stays, but empty. */
static bool drop_unreachable_blocks(Optimizer *o)
{
    IrFunction *ir = o->ir;
    if (ir->order.count == ir->blocks.count)
        return true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ir->blocks.count; i++) {
        IrBlock *block = ir->blocks.items[i];
        if (!block->is_reachable) {
            block->is_landing_pad = false;
            if (!(block->first = optimizer_new_value(o, IR_UNREACHABLE, NULL, 0, block->last->origin)))
                return false;
        }
        drop_unreachable_inputs(block);
        if (block->is_reachable || block->is_address_taken)
            ir->blocks.items[kept++] = block;
    }
    ir->blocks.count = kept;
    return renumber_and_check(o);
}

bool optimizer_refresh(Optimizer *o)
{
    return !o->context->failed && renumber_and_check(o) && drop_unreachable_blocks(o);
}

/* ---- The steps ---- */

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

bool ir_optimize(Function *function, IrFunction *ir, Arena *arena)
{
    Module *module = function->module;
    Optimizer *o = &(Optimizer){function, function->context, &module->ir->types, ir, arena};
    if (!module->optimization_level)
        return true;
    bool has_changed = plan_inlining(module) && module->ir->inlines && inline_calls(o);
    if (o->context->failed || !function_is_optimized(function) ||
        ((has_changed || has_allocas(ir)) && exposes_returns_twice(ir)))
        return !o->context->failed;
    if (has_changed)
        simplify_function(o);
    for (unsigned round = 0; round < MOST_ROUNDS && !o->context->failed && has_allocas(ir) &&
                             drop_unreachable_blocks(o) && promote_variables(o);
         round++) {
        has_changed = true;
        simplify_function(o);
    }
    if (has_changed && !o->context->failed && thread_jumps(o))
        simplify_function(o);
    if (has_changed && !o->context->failed && eliminate_tail_recursion(o))
        simplify_function(o);
    return !o->context->failed;
}
