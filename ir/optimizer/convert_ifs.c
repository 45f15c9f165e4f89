/* The pass if-conversion, for a target with conditional moves. Where the arms of a branch only compute a few
 * values, both arms run, and the phis that join them become selects. */
#include "ir/optimizer/optimize.h"

enum {
    MOST_COST = 4,   /* The instructions and selects. A branch and its jump cost about as much. */
    MOST_PHIS = 16,  /* Of the join. The bound keeps the time linear. */
    MOST_ROUNDS = 2, /* For an `if` within an `if`. */
};

static bool fits_register(const IrOptimizer *o, const IrType *type)
{
    return type->kind == TYPE_POINTER ||
           (type->kind == TYPE_INTEGER && type->number <= type_bits(module_pointer_type(o->types->module)));
}

/* Whether the instruction is cheap and safe to run on both paths. A multiplication may be a library call, and
 * a getelementptr may hide a multiplication. */
static bool is_cheap(const IrOptimizer *o, const IrValue *value)
{
    return is_speculatable(value) && value->opcode != IR_GETELEMENTPTR && fits_register(o, value->type) &&
           fits_register(o, value->operands[0]->type) &&
           !(value->opcode == IR_ARITHMETIC && value->operation == G_MUL);
}

/* Whether only `head` leads to the block, which computes a few cheap values and jumps. Adds those to `cost`.
 */
static bool is_arm(const IrOptimizer *o, const IrBlock *block, unsigned *cost)
{
    unsigned count = 0;
    if (block->predecessors.count != 1 || block->is_address_taken || !is_jump(block->last))
        return false;
    for (const IrValue *value = block->first; value != block->last; value = value->next)
        if (++count > MOST_COST || !is_cheap(o, value))
            return false;
    *cost += count;
    return true;
}

/* A triangle or a diamond. Each side is an arm, or else the head, which then branches straight to the join.
 */
typedef struct Hammock {
    IrBlock *head, *sides[2], *join;
} Hammock;

/* Returns the operand of a phi of the join that holds the value from this side. */
static IrValue **input_from(const Hammock *hammock, const IrValue *phi, unsigned side)
{
    return &phi->operands[2 * predecessor_position(hammock->join, hammock->sides[side])];
}

static bool match_hammock(const IrOptimizer *o, IrBlock *head, Hammock *hammock)
{
    if (head->last->opcode != IR_BRANCH || head->successors.count != 2)
        return false;
    IrBlock *ends[2];
    unsigned cost = 0, phi_count = 0;
    for (unsigned side = 0; side < 2; side++) {
        IrBlock *target = head->last->operands[1 + side]->block;
        bool has_arm = is_arm(o, target, &cost);
        hammock->sides[side] = has_arm ? target : head;
        ends[side] = has_arm ? target->last->operands[0]->block : target;
    }
    hammock->head = head;
    hammock->join = ends[0];
    if (ends[0] != ends[1])
        return false;
    for (const IrValue *phi = hammock->join->first; phi->opcode == IR_PHI; phi = phi->next) {
        bool differs = !is_same_value(*input_from(hammock, phi, 0), *input_from(hammock, phi, 1));
        if (++phi_count > MOST_PHIS || (differs && !fits_register(o, phi->type)))
            return false;
        cost += differs;
    }
    return cost <= MOST_COST;
}

static void convert(IrOptimizer *o, const Hammock *hammock)
{
    IrValue *branch = hammock->head->last;
    IrCursor at = {o, hammock->head, link_to_terminator(hammock->head), branch->origin};
    for (unsigned side = 0; side < 2; side++) {
        IrBlock *arm = hammock->sides[side];
        while (arm != hammock->head && arm->first != arm->last) {
            IrValue *value = arm->first;
            arm->first = value->next;
            move_to_cursor(&at, value);
        }
    }
    for (const IrValue *phi = hammock->join->first; phi->opcode == IR_PHI; phi = phi->next) {
        IrValue **first = input_from(hammock, phi, 0), **second = input_from(hammock, phi, 1);
        if (!is_same_value(*first, *second))
            *first = insert(&at, IR_SELECT, 0, phi->type, branch->operands[0], *first, *second);
    }
    branch->operands[0] =
        integer_constant(o, branch->operands[0]->type, 1); /* clean_up then folds the branch. */
}

static bool convert_ifs(IrOptimizer *o)
{
    bool has_converted = false;
    Hammock hammock;
    for (uint32_t i = 0; i < o->ir->order.count && !o->context->failed; i++) {
        if (match_hammock(o, o->ir->order.items[i], &hammock)) {
            convert(o, &hammock);
            has_converted = true;
        }
    }
    return has_converted;
}

bool ir_convert_ifs(Function *function)
{
    return !function->target->has_conditional_moves || run_step(function, convert_ifs, MOST_ROUNDS);
}
