/* Puts variables in SSA form, after Cytron, Ferrante, Rosen, Wegman and Zadeck: a phi goes wherever the
 * dominance of a store ends, and one walk down the dominator tree gives each load its value.
 *
 * Frontiers and phis can be quadratic in number. Both are paid for from a budget that is linear in the size
 * of the function, and a variable that finds it spent stays in memory. */
#include "ir/optimizer/optimize.h"

enum { BUDGET_PER_VALUE = 16, LEAST_BUDGET = 1 << 18 };

typedef struct Merge {
    IrValue *phi;
    Variable *variable;
} Merge;

typedef struct BlockFacts {
    ARRAY(IrBlock *) frontier; /* The blocks that it does not strictly dominate, but a predecessor of. */
    ARRAY(Merge) merges;
    const Variable *reached_by; /* The last one that needed a phi here. */
} BlockFacts;

/* What a variable held before `block` stored to it. */
typedef struct Shadowed {
    Variable *variable;
    IrValue *value;
    const IrBlock *block;
} Shadowed;

typedef struct Promotion {
    Optimizer *o;
    Variables variables;
    BlockFacts *facts; /* By block index. */
    int64_t budget;
    ARRAY(IrBlock *) joins;
    ARRAY(Shadowed) shadowed;
} Promotion;

/* ---- Where the phis go ---- */

static void find_frontiers(Promotion *p)
{
    const IrFunction *ir = p->o->ir;
    for (uint32_t i = 0; i < ir->order.count; i++) {
        IrBlock *join = ir->order.items[i];
        for (uint32_t j = 0; j < join->predecessors.count; j++) {
            for (const IrBlock *at = join->predecessors.items[j]; at != join->dominator; at = at->dominator) {
                BlockFacts *facts = &p->facts[at->index];
                if (facts->frontier.count && facts->frontier.items[facts->frontier.count - 1] == join)
                    break;
                if (--p->budget < 0 || !ARRAY_PUSH(p->o->arena, facts->frontier, join))
                    return;
            }
        }
    }
}

/* No value is live outside what the variable's home dominates. */
static void add_frontier(Promotion *p, const Variable *variable, const IrBlock *block)
{
    const BlockFacts *facts = &p->facts[block->index];
    p->budget -= facts->frontier.count;
    for (uint32_t i = 0; i < facts->frontier.count; i++) {
        IrBlock *join = facts->frontier.items[i];
        if (p->facts[join->index].reached_by == variable ||
            (variable->home && (join == variable->home || !ir_dominates(variable->home, join))))
            continue;
        p->facts[join->index].reached_by = variable;
        p->budget -= join->predecessors.count;
        ARRAY_PUSH(p->o->arena, p->joins, join);
    }
}

static void add_phi(Promotion *p, Variable *variable, IrBlock *block)
{
    IrValue *phi = optimizer_new_value(p->o, IR_PHI, variable->type, 2 * block->predecessors.count,
                                       (Origin){variable->alloca->origin.offset, 0});
    if (phi && ARRAY_PUSH(p->o->arena, p->facts[block->index].merges, (Merge){phi, variable}))
        phi->block = block;
}

static bool place_phis(Promotion *p, Variable *variable)
{
    if (!variable->crosses_blocks || !variable->stores.count ||
        (variable->home && variable->stores.count == 1))
        return true;
    p->joins.count = 0;
    for (uint32_t i = 0; i < variable->stores.count && p->budget >= 0; i++)
        add_frontier(p, variable, variable->stores.items[i]);
    for (uint32_t i = 0; i < p->joins.count && p->budget >= 0; i++)
        add_frontier(p, variable, p->joins.items[i]);
    for (uint32_t i = 0; i < p->joins.count && p->budget >= 0; i++)
        add_phi(p, variable, p->joins.items[i]);
    return p->budget >= 0;
}

/* ---- What each load gets ---- */

/* One that was never stored to is zero. Any value would do, but the BPF verifier refuses to read a register
 * that was never written. */
static IrValue *value_of(Promotion *p, Variable *variable)
{
    IrType *type = variable->type;
    if (variable->value)
        return variable->value;
    IrValue zero = {
        .opcode = type->kind == TYPE_INTEGER ? IR_INTEGER : IR_ZERO, .is_constant = true, .type = type};
    if (type->kind == TYPE_INTEGER)
        zero.bits = wide_zero((uint32_t)type->number);
    return variable->value = arena_duplicate(p->o->arena, &zero, sizeof zero);
}

static void assign(Promotion *p, Variable *variable, IrValue *value, const IrBlock *block)
{
    ARRAY_PUSH(p->o->arena, p->shadowed, (Shadowed){variable, variable->value, block});
    variable->value = value;
}

static void forget_stores(Promotion *p, const IrBlock *entered)
{
    for (; p->shadowed.count; p->shadowed.count--) {
        const Shadowed *last = &p->shadowed.items[p->shadowed.count - 1];
        if (ir_dominates(last->block, entered))
            return;
        last->variable->value = last->value;
    }
}

static bool marks_split_alloca(const Promotion *p, const IrValue *value)
{
    if (!calls_intrinsic(value, "llvm.lifetime."))
        return false;
    const IrValue *pointer = value->operands[value->operand_count - 1];
    return pointer->block && p->variables.is_split[pointer->id];
}

static void rewrite_accesses(Promotion *p, IrBlock *block)
{
    for (IrValue **link = &block->first, *value; (value = *link);) {
        Variable *variable = p->variables.of_access[value->id];
        bool is_promoted = variable && variable->is_promoted;
        if (is_promoted && value->opcode == IR_STORE)
            assign(p, variable, value->operands[0], block);
        else if (is_promoted)
            replace_value(value, value_of(p, variable));
        if (is_promoted || marks_split_alloca(p, value))
            *link = value->next;
        else
            link = &value->next;
    }
}

static void fill_phis(Promotion *p, IrBlock *block, const IrBlock *successor)
{
    const BlockFacts *facts = &p->facts[successor->index];
    uint32_t position = facts->merges.count ? predecessor_position(successor, block) : 0;
    for (uint32_t i = 0; i < facts->merges.count; i++) {
        IrValue **pair = &facts->merges.items[i].phi->operands[2 * position];
        pair[0] = value_of(p, facts->merges.items[i].variable);
        pair[1] = &block->label;
    }
}

static void rewrite_block(Promotion *p, IrBlock *block)
{
    const BlockFacts *facts = &p->facts[block->index];
    forget_stores(p, block);
    for (uint32_t i = 0; i < facts->merges.count; i++)
        assign(p, facts->merges.items[i].variable, facts->merges.items[i].phi, block);
    rewrite_accesses(p, block);
    for (uint32_t i = facts->merges.count; i--;) {
        facts->merges.items[i].phi->next = block->first;
        block->first = facts->merges.items[i].phi;
    }
    for (uint32_t i = 0; i < block->successors.count; i++)
        fill_phis(p, block, block->successors.items[i]);
}

bool promote_variables(Optimizer *o)
{
    Promotion p = {.o = o, .budget = LEAST_BUDGET + (int64_t)o->ir->value_count * BUDGET_PER_VALUE};
    if (!find_variables(o, &p.variables) ||
        !(p.facts = ARENA_ARRAY(o->arena, BlockFacts, o->ir->blocks.count)))
        return false;
    find_frontiers(&p);
    for (uint32_t i = 0; i < p.variables.all.count; i++) {
        Variable *variable = p.variables.all.items[i];
        variable->is_promoted = p.variables.is_split[variable->alloca->id] && place_phis(&p, variable);
    }
    IrBlock **blocks = blocks_by_dominance(o);
    for (uint32_t i = 0; i < o->ir->order.count && !o->context->failed; i++)
        rewrite_block(&p, blocks[i]);
    return !o->context->failed;
}
