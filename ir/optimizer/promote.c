/* Promotes the variables that variables.c finds to SSA values (LLVM's mem2reg), after Cytron, Ferrante,
 * Rosen, Wegman and Zadeck, "Efficiently Computing Static Single Assignment Form and the Control Dependence
 * Graph". Phis go in the iterated dominance frontier of a variable's stores, and one walk down the dominator
 * tree gives each load its reaching definition. The function must have no unreachable blocks. Afterwards
 * simplify_function must run, to update the uses of the loads and delete the allocas.
 *
 * Frontiers and phis can be quadratic in number. Both are paid for from a budget that is linear in the size
 * of the function, and once the budget is spent, variables that need phis stay in memory. */
#include "ir/optimizer/optimize.h"

/* The budget counts frontier entries and phi inputs. The floor lets a small function be quadratic, which is
 * still quick. */
enum { BUDGET_PER_VALUE = 16, LEAST_BUDGET = 1 << 18 };

typedef struct InsertedPhi {
    IrValue *phi;
    SsaVariable *variable;
} InsertedPhi;

typedef struct PromotionBlock {
    ARRAY(IrBlock *) frontier; /* The dominance frontier. */
    ARRAY(InsertedPhi) phis;
    const SsaVariable *last_variable; /* The last variable that was found to need a phi here. */
} PromotionBlock;

/* An entry of the renaming stack: the value that a variable had before `block` stored to it. */
typedef struct ShadowedValue {
    SsaVariable *variable;
    IrValue *value;
    const IrBlock *block;
} ShadowedValue;

typedef struct Promotion {
    IrOptimizer *o;
    const SsaVariables *variables;
    PromotionBlock *blocks; /* By block index. */
    int64_t budget;
    ARRAY(IrBlock *) phi_blocks; /* The iterated dominance frontier of the current variable. */
    ARRAY(ShadowedValue) shadowed;
} Promotion;

/* A block is in the frontier of each block on the dominator tree's paths from its predecessors up to, but not
 * including, its immediate dominator (Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm"). */
static void find_frontiers(Promotion *p)
{
    const IrFunction *ir = p->o->ir;
    for (uint32_t i = 0; i < ir->order.count; i++) {
        IrBlock *join = ir->order.items[i];
        for (uint32_t j = 0; j < join->predecessors.count; j++) {
            for (const IrBlock *at = join->predecessors.items[j]; at != join->dominator; at = at->dominator) {
                PromotionBlock *info = &p->blocks[at->index];
                if (info->frontier.count && info->frontier.items[info->frontier.count - 1] == join)
                    break;
                if (--p->budget < 0 || !ARRAY_PUSH(p->o->arena, info->frontier, join))
                    return;
            }
        }
    }
}

/* Adds the frontier of `block` to `phi_blocks`. A variable with a dominating store is live only in the blocks
 * which that store strictly dominates. */
static void add_frontier(Promotion *p, const SsaVariable *variable, const IrBlock *block)
{
    const PromotionBlock *info = &p->blocks[block->index];
    p->budget -= info->frontier.count;
    for (uint32_t i = 0; i < info->frontier.count; i++) {
        IrBlock *join = info->frontier.items[i];
        if (p->blocks[join->index].last_variable == variable ||
            (variable->dominating_store &&
             (join == variable->dominating_store || !ir_dominates(variable->dominating_store, join))))
            continue;
        p->blocks[join->index].last_variable = variable;
        p->budget -= join->predecessors.count;
        ARRAY_PUSH(p->o->arena, p->phi_blocks, join);
    }
}

static void add_phi(Promotion *p, SsaVariable *variable, IrBlock *block)
{
    IrValue *phi = create_instruction(p->o, IR_PHI, variable->type, 2 * block->predecessors.count,
                                      (Origin){variable->alloca->origin.offset, 0});
    if (phi && ARRAY_PUSH(p->o->arena, p->blocks[block->index].phis, (InsertedPhi){phi, variable}))
        phi->block = block;
}

/* Returns false if the budget does not cover the variable's phis. */
static bool place_phis(Promotion *p, SsaVariable *variable)
{
    if (!variable->has_upward_exposed_load || !variable->stores.count ||
        (variable->dominating_store && variable->stores.count == 1))
        return true;
    p->phi_blocks.count = 0;
    for (uint32_t i = 0; i < variable->stores.count && p->budget >= 0; i++)
        add_frontier(p, variable, variable->stores.items[i]);
    for (uint32_t i = 0; i < p->phi_blocks.count && p->budget >= 0; i++)
        add_frontier(p, variable, p->phi_blocks.items[i]);
    for (uint32_t i = 0; i < p->phi_blocks.count && p->budget >= 0; i++)
        add_phi(p, variable, p->phi_blocks.items[i]);
    return p->budget >= 0;
}

/* A variable that was never stored to is zero rather than undef. Any value is correct, but a constant makes
 * the code deterministic and never reads a register that was not written, on any target. */
static IrValue *reaching_definition(Promotion *p, SsaVariable *variable)
{
    if (!variable->value)
        variable->value = zero_constant(p->o, variable->type);
    return variable->value;
}

static void assign(Promotion *p, SsaVariable *variable, IrValue *value, const IrBlock *block)
{
    ARRAY_PUSH(p->o->arena, p->shadowed, (ShadowedValue){variable, variable->value, block});
    variable->value = value;
}

/* Pops the definitions of the blocks that do not dominate the block being entered. */
static void leave_subtrees(Promotion *p, const IrBlock *entered)
{
    for (; p->shadowed.count; p->shadowed.count--) {
        const ShadowedValue *last = &p->shadowed.items[p->shadowed.count - 1];
        if (ir_dominates(last->block, entered))
            return;
        last->variable->value = last->value;
    }
}

static bool points_to_variables(const Promotion *p, const IrValue *pointer)
{
    const AllocaInfo *object = address_of(p->variables, pointer).object;
    return object && !object->escapes && !object->is_irregular;
}

static void rewrite_accesses(Promotion *p, IrBlock *block)
{
    for (IrValue **link = &block->first; *link;) {
        IrValue *value = *link;
        SsaVariable *variable = p->variables->of_access[value->id];
        bool is_promoted = variable && variable->is_promoted;
        if (is_promoted && value->opcode == IR_STORE)
            assign(p, variable, value->operands[0], block);
        else if (is_promoted)
            replace_value(value, reaching_definition(p, variable));
        if (is_promoted ||
            (is_lifetime_marker(value) && points_to_variables(p, value->operands[value->operand_count - 1])))
            *link = value->next;
        else
            link = &value->next;
    }
}

/* Sets the inputs that the new phis of `successor` take from `block`. */
static void fill_phis(Promotion *p, IrBlock *block, const IrBlock *successor)
{
    const PromotionBlock *info = &p->blocks[successor->index];
    uint32_t position = info->phis.count ? predecessor_position(successor, block) : 0;
    for (uint32_t i = 0; i < info->phis.count; i++) {
        IrValue **pair = &info->phis.items[i].phi->operands[2 * position];
        pair[0] = reaching_definition(p, info->phis.items[i].variable);
        pair[1] = &block->label;
    }
}

static void rewrite_block(Promotion *p, IrBlock *block)
{
    const PromotionBlock *info = &p->blocks[block->index];
    leave_subtrees(p, block);
    for (uint32_t i = 0; i < info->phis.count; i++)
        assign(p, info->phis.items[i].variable, info->phis.items[i].phi, block);
    rewrite_accesses(p, block);
    for (uint32_t i = info->phis.count; i--;) {
        info->phis.items[i].phi->next = block->first;
        block->first = info->phis.items[i].phi;
    }
    for (uint32_t i = 0; i < block->successors.count; i++)
        fill_phis(p, block, block->successors.items[i]);
}

bool promote_variables(IrOptimizer *o, const SsaVariables *variables)
{
    Promotion p = {o, variables, .budget = LEAST_BUDGET + (int64_t)o->ir->value_count * BUDGET_PER_VALUE};
    p.blocks =
        variables->promotable_count ? ARENA_ARRAY(o->arena, PromotionBlock, o->ir->blocks.count) : NULL;
    if (!p.blocks)
        return false;
    find_frontiers(&p);
    for (uint32_t i = 0; i < variables->all.count; i++) {
        SsaVariable *variable = variables->all.items[i];
        variable->is_promoted = points_to_variables(&p, variable->alloca) && place_phis(&p, variable);
    }
    IrBlock **blocks = dominator_tree_preorder(o);
    for (uint32_t i = 0; i < o->ir->order.count && !o->context->failed; i++)
        rewrite_block(&p, blocks[i]);
    return !o->context->failed;
}

void promote_slots(IrOptimizer *o)
{
    SsaVariables variables;
    if (find_variables(o, &variables))
        promote_variables(o, &variables);
}
