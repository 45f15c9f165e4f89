/* The pass tailcallelim, which turns a function's calls of itself into a loop.
 *
 * A call qualifies if its result is returned as it is, or after being combined with one other value by an
 * associative and commutative operation. An accumulator then collects those values:
 *
 *   f(x) = y + f(z)   becomes   sum += y, x = z, start again,   and each `ret r` becomes `ret sum + r`. */
#include "ir/optimizer/optimize.h"

#include "mir/builder/calls.h"

typedef struct RecursiveCall {
    IrValue **link; /* The pointer to the call in its block's list. */
    IrValue *call;
    IrValue *combination; /* The operation between the call and the return, or NULL. */
} RecursiveCall;

typedef struct TailRecursion {
    IrOptimizer *o;
    ARRAY(RecursiveCall) sites;
    Opcode operation; /* Of all combinations; 0 if there is none. */
} TailRecursion;

/* Whether each recursive call has to stay a call: because it has stack memory or a frame address of its own,
 * because the linker may replace the callee, or because an attribute says so. */
static bool needs_own_frame(const IrFunction *ir)
{
    const IrPrototype *prototype = ir->symbol->ir->prototype;
    bool needs_frame = prototype->is_variadic ||
                       (ir->symbol->linkage == LINKAGE_WEAK && !(ir->attributes & IR_ODR)) ||
                       (ir->attributes & (IR_NO_TAIL_CALL | IR_INSTRUMENTED | IR_INSTRUMENTED_LATE)) ||
                       ir->symbol->dont_call;
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        needs_frame |= (prototype->parameters[i].passing & PASS_BY_VALUE) != 0;
    for (uint32_t i = 0; i < ir->order.count; i++)
        for (const IrValue *value = ir->order.items[i]->first; value; value = value->next)
            needs_frame |= value->opcode == IR_ALLOCA || ir_calls_intrinsic(value, "llvm.returnaddress") ||
                           ir_calls_intrinsic(value, "llvm.frameaddress");
    return needs_frame;
}

/* Returns the operand that holds the value which the block returns: in its ret, or in the phi of a successor
 * that only returns that phi. For `ret void`, the result is some pointer other than NULL. NULL if the block
 * needs_frame not return. */
static IrValue **returned_by(IrBlock *block)
{
    IrValue *last = block->last;
    if (last->opcode == IR_BRANCH && last->operand_count == 1) {
        IrBlock *exit = last->operands[0]->block;
        IrValue *phi = exit->first;
        last = exit->last;
        if (last->opcode == IR_RETURN && phi->opcode == IR_PHI && phi->next == last && phi->use_count)
            return &phi->operands[2 * predecessor_position(exit, block)];
        if (exit->first != last)
            return NULL;
    }
    if (last->opcode != IR_RETURN)
        return NULL;
    return last->operand_count ? last->operands : &block->last;
}

static bool is_eliminable_call(const IrValue *call, const Symbol *self)
{
    return call->opcode == IR_CALL && call->operands[0]->opcode == IR_GLOBAL &&
           call->operands[0]->symbol == self && !(call->prototype->attributes & IR_NO_TAIL_CALL) &&
           !ir_find_refusal(call->prototype->attribute_list) &&
           ir_same_function_type(call->prototype, self->ir->prototype);
}

/* Whether `combination` is the call's only user, and its operation suits the function's one accumulator. */
static bool can_accumulate(const TailRecursion *r, const IrValue *call, const IrValue *combination)
{
    return call->use_count == 1 && call->type->kind == TYPE_INTEGER &&
           is_associative_and_commutative(combination) && combination->use_count == 1 &&
           (combination->operands[0] == call || combination->operands[1] == call) &&
           (!r->operation || r->operation == combination->operation);
}

/* Records the block's recursive tail call, if it has one. Only speculatable instructions may follow the
 * call. */
static void find_recursive_call(TailRecursion *r, IrBlock *block)
{
    IrValue **result = returned_by(block), **link = NULL;
    if (!result)
        return;
    for (IrValue **at = &block->first; *at != block->last; at = &(*at)->next)
        if (!is_speculatable(*at))
            link = at;
    if (!link || !is_eliminable_call(*link, r->o->ir->symbol))
        return;
    IrValue *call = *link, *combination = NULL;
    if (call->type->kind != TYPE_VOID && *result != call) {
        combination = *result;
        if (!can_accumulate(r, call, combination))
            return;
        r->operation = combination->operation;
    }
    ARRAY_PUSH(r->o->arena, r->sites, (RecursiveCall){link, call, combination});
}

/* Adds a phi to the loop header, which is the old entry block. Its input 0 is `first`, from the new `entry`.
 * Input i + 1 comes from recursive call i: its label is operand 2i + 3, and the caller sets its value,
 * operand 2i + 2. */
static IrValue *add_phi(TailRecursion *r, IrValue *first, IrBlock *entry)
{
    IrBlock *header = r->o->ir->blocks.items[0];
    IrValue *phi = create_instruction(r->o, IR_PHI, first->type, 2 * (1 + r->sites.count),
                                      (Origin){header->first->origin.offset, 0});
    if (!phi)
        return NULL;
    phi->operands[0] = first;
    phi->operands[1] = &entry->label;
    for (uint32_t i = 0; i < r->sites.count; i++)
        phi->operands[2 * i + 3] = &r->sites.items[i].call->block->label;
    phi->next = header->first;
    header->first = phi;
    return phi;
}

static void replace_call_by_jump(TailRecursion *r, const RecursiveCall *site)
{
    IrBlock *block = site->call->block;
    IrValue *jump = create_jump(r->o, r->o->ir->blocks.items[0], site->call->origin);
    if (block->last->opcode == IR_BRANCH && block->last->operands[0]->block->first->opcode == IR_PHI)
        *returned_by(block) = NULL;
    *site->link = site->call->next;
    if (jump)
        *block->last = *jump;
}

/* Replaces each parameter by a phi of the original argument and the arguments of the recursive calls. */
static void rebind_parameters(TailRecursion *r, IrBlock *entry)
{
    const IrFunction *ir = r->o->ir;
    IrValue *body = ir->blocks.items[0]->first;
    uint32_t count = ir->symbol->ir->prototype->parameter_count;
    IrValue **phis = ARENA_ARRAY(r->o->arena, IrValue *, count);
    for (uint32_t i = count; phis && i--;)
        phis[i] = add_phi(r, ir->arguments[i], entry);
    if (r->o->context->failed)
        return;
    for (uint32_t i = 0; i < ir->order.count; i++)
        for (IrValue *value = i ? ir->order.items[i]->first : body; value; value = value->next)
            for (uint32_t j = 0; j < value->operand_count; j++)
                if (value->operands[j]->opcode == IR_ARGUMENT)
                    value->operands[j] = phis[value->operands[j]->id];
    for (uint32_t i = 0; i < r->sites.count; i++) {
        for (uint32_t j = 0; j < count; j++) {
            IrValue *argument = ir_argument(r->sites.items[i].call, j);
            phis[j]->operands[2 * i + 2] = argument->opcode == IR_ARGUMENT ? phis[argument->id] : argument;
        }
    }
}

/* Turns `ret r` into `ret accumulator op r`. The ret's object becomes the operation, which saves finding the
 * link to it. */
static void combine_result(TailRecursion *r, IrValue *ret, IrValue *accumulator)
{
    IrValue *combination = create_instruction(r->o, IR_ARITHMETIC, accumulator->type, 2, ret->origin);
    IrValue *last = create_instruction(r->o, IR_RETURN, NULL, 1, ret->origin);
    if (!combination || !last)
        return;
    combination->operation = (uint16_t)r->operation;
    combination->operands[0] = accumulator;
    combination->operands[1] = ret->operands[0];
    combination->next = last;
    *ret = *combination;
    last->operands[0] = ret;
}

/* Adds the accumulator, a phi that starts at the operation's identity, and combines it into each return. */
static void accumulate(TailRecursion *r, IrBlock *entry)
{
    const IrFunction *ir = r->o->ir;
    int64_t identity = r->operation == G_MUL ? 1 : 0;
    IrType *type = ir->symbol->ir->prototype->result.type;
    IrValue *accumulator =
        add_phi(r, integer_constant(r->o, type, r->operation == G_AND ? -1 : identity), entry);
    for (uint32_t i = 0; accumulator && i < r->sites.count; i++) {
        IrValue *combination = r->sites.items[i].combination;
        accumulator->operands[2 * i + 2] = combination ? combination : accumulator;
        if (combination) {
            uint32_t position = combination->operands[1] == r->sites.items[i].call ? 1 : 0;
            combination->operands[position] = accumulator;
            combination->flags = 0; /* Reassociation can overflow where the original order did not. */
        }
    }
    for (uint32_t i = 0; accumulator && i < ir->order.count; i++)
        if (ir->order.items[i]->last->opcode == IR_RETURN)
            combine_result(r, ir->order.items[i]->last, accumulator);
}

static bool eliminate_tail_recursion(IrOptimizer *o)
{
    IrFunction *ir = o->ir;
    TailRecursion r = {.o = o};
    for (uint32_t i = 0; i < ir->order.count; i++)
        find_recursive_call(&r, ir->order.items[i]);
    IrBlock *entry = r.sites.count && !needs_own_frame(ir) ? create_block(o) : NULL;
    if (!entry || !ARRAY_RESERVE(o->arena, ir->blocks, ir->blocks.count + 1))
        return false;
    entry->first =
        create_jump(o, ir->blocks.items[0], (Origin){ir->blocks.items[0]->first->origin.offset, 0});
    for (uint32_t i = 0; i < r.sites.count; i++)
        replace_call_by_jump(&r, &r.sites.items[i]);
    for (uint32_t i = 0; i < ir->order.count; i++)
        drop_null_inputs(ir->order.items[i]);
    rebind_parameters(&r, entry);
    if (r.operation && !o->context->failed)
        accumulate(&r, entry);
    memmove((void *)(ir->blocks.items + 1), (const void *)ir->blocks.items,
            ir->blocks.count++ * sizeof(IrBlock *));
    ir->blocks.items[0] = entry;
    return update_control_flow(o);
}

bool ir_eliminate_tail_calls(Function *function)
{
    return run_step(function, eliminate_tail_recursion, 1);
}
