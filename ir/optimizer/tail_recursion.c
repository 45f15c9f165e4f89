/* Turns a function's calls of itself into a loop, where it returns their result as it is or combined with one
 * other value. As the operation is associative and commutative, an accumulator can collect those values:
 *
 *   f(x) = y + f(z)   becomes   sum += y, x = z, start again,   and each `ret r` becomes `ret sum + r`. */
#include "ir/optimizer/optimize.h"

#include "mir/builder/calls.h"

typedef struct Site {
    IrValue **link; /* To the call. */
    IrValue *call, *combination;
} Site;

typedef struct Recursion {
    Optimizer *o;
    ARRAY(Site) sites;
    Opcode operation; /* Of all combinations; 0 if there is none. */
} Recursion;

/* Each turn of the loop would share what each call has of its own. */
static bool needs_own_frame(const IrFunction *ir)
{
    const IrInterface *interface = ir->symbol->ir->interface;
    bool does = interface->is_variadic ||
                (ir->symbol->linkage == LINKAGE_WEAK && !(ir->attributes & IR_ONE_DEFINITION)) ||
                (ir->attributes & (IR_NO_TAIL_CALL | IR_INSTRUMENTED | IR_INSTRUMENTED_LATE)) ||
                ir->symbol->dont_call;
    for (uint32_t i = 0; i < interface->parameter_count; i++)
        does |= !!(interface->parameters[i].passing & PASS_BY_VALUE);
    for (uint32_t i = 0; i < ir->order.count; i++)
        for (const IrValue *value = ir->order.items[i]->first; value; value = value->next)
            does |= value->opcode == IR_ALLOCA || calls_intrinsic(value, "llvm.returnaddress") ||
                    calls_intrinsic(value, "llvm.frameaddress");
    return does;
}

/* Where the block's result stands: in its ret, or in the phi of a block that only returns that. For a
 * function without a result it is any other pointer. NULL if the block goes on. */
static IrValue **returned_by(IrBlock *block)
{
    IrValue *last = block->last;
    if (last->opcode == IR_BRANCH && last->operand_count == 1) {
        IrBlock *exit = last->operands[0]->block;
        IrValue *phi = exit->first;
        last = exit->last;
        if (phi != last)
            return last->opcode == IR_RETURN && phi->opcode == IR_PHI && phi->next == last && phi->use_count
                       ? &phi->operands[2 * predecessor_position(exit, block)]
                       : NULL;
    }
    return last->opcode != IR_RETURN ? NULL : last->operand_count ? last->operands : &block->last;
}

/* A division may fault, so it must not move ahead of the call. */
static bool can_precede_call(const IrValue *value)
{
    Opcode operation = value->opcode == IR_ARITHMETIC ? value->operation : 0;
    return value->opcode <= IR_FREEZE && operation != G_UDIV && operation != G_SDIV && operation != G_UREM &&
           operation != G_SREM;
}

static void find_site(Recursion *r, IrBlock *block)
{
    const Symbol *self = r->o->ir->symbol;
    IrValue **result = returned_by(block), **link = NULL;
    for (IrValue **at = &block->first; result && *at != block->last; at = &(*at)->next)
        link = can_precede_call(*at) ? link : at;
    IrValue *call = link ? *link : NULL, *combination = NULL;
    if (!call || call->opcode != IR_CALL || call->operands[0]->opcode != IR_GLOBAL ||
        call->operands[0]->symbol != self || (call->interface->attributes & IR_NO_TAIL_CALL) ||
        ir_find_refusal(call->interface->attribute_list) ||
        !ir_have_one_type(call->interface, self->ir->interface))
        return;
    if (call->type->kind != TYPE_VOID && *result != call) {
        combination = *result;
        if (call->use_count != 1 || call->type->kind != TYPE_INTEGER || !is_commutative(combination) ||
            combination->use_count != 1 ||
            (combination->operands[0] != call && combination->operands[1] != call) ||
            (r->operation && r->operation != combination->operation))
            return;
        r->operation = combination->operation;
    }
    ARRAY_PUSH(r->o->arena, r->sites, (Site){link, call, combination});
}

/* ---- The loop ---- */

static IrValue *add_phi(Recursion *r, IrValue *first, IrBlock *start)
{
    IrBlock *head = r->o->ir->blocks.items[0];
    IrValue *phi = optimizer_new_value(r->o, IR_PHI, first->type, 2 * (1 + r->sites.count),
                                       (Origin){head->first->origin.offset, 0});
    if (!phi)
        return NULL;
    phi->operands[0] = first;
    phi->operands[1] = &start->label;
    for (uint32_t i = 0; i < r->sites.count; i++)
        phi->operands[2 * i + 3] = &r->sites.items[i].call->block->label;
    phi->next = head->first;
    return head->first = phi;
}

static void leave_out_call(Recursion *r, const Site *site)
{
    IrBlock *block = site->call->block;
    IrValue *jump = optimizer_new_jump(r->o, r->o->ir->blocks.items[0], site->call->origin);
    if (block->last->opcode == IR_BRANCH && block->last->operands[0]->block->first->opcode == IR_PHI)
        *returned_by(block) = NULL;
    *site->link = site->call->next;
    if (jump)
        *block->last = *jump;
}

static void rebind_parameters(Recursion *r, IrBlock *start)
{
    const IrFunction *ir = r->o->ir;
    IrValue *body = ir->blocks.items[0]->first;
    uint32_t count = ir->symbol->ir->interface->parameter_count;
    IrValue **phis = ARENA_ARRAY(r->o->arena, IrValue *, count);
    for (uint32_t i = count; phis && i--;)
        phis[i] = add_phi(r, ir->arguments[i], start);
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

/* The ret becomes the operation, and a new ret follows it. */
static void combine_result(Recursion *r, IrValue *ret, IrValue *accumulator)
{
    IrValue *combination = optimizer_new_value(r->o, IR_ARITHMETIC, accumulator->type, 2, ret->origin);
    IrValue *last = optimizer_new_value(r->o, IR_RETURN, NULL, 1, ret->origin);
    if (!combination || !last)
        return;
    combination->operation = (uint16_t)r->operation;
    combination->operands[0] = accumulator;
    combination->operands[1] = ret->operands[0];
    combination->next = last;
    *ret = *combination;
    last->operands[0] = ret;
}

static void accumulate(Recursion *r, IrBlock *start)
{
    const IrFunction *ir = r->o->ir;
    IrValue neutral = {
        .opcode = IR_INTEGER, .is_constant = true, .type = ir->symbol->ir->interface->result.type};
    neutral.bits = wide_from_signed(r->o->arena, (uint32_t)neutral.type->number,
                                    r->operation == G_AND ? -1 : r->operation == G_MUL);
    IrValue *first = arena_duplicate(r->o->arena, &neutral, sizeof neutral);
    IrValue *accumulator = first ? add_phi(r, first, start) : NULL;
    for (uint32_t i = 0; accumulator && i < r->sites.count; i++) {
        IrValue *combination = r->sites.items[i].combination;
        accumulator->operands[2 * i + 2] = combination ? combination : accumulator;
        if (combination) {
            combination->operands[combination->operands[1] == r->sites.items[i].call] = accumulator;
            combination->flags = 0;
        }
    }
    for (uint32_t i = 0; accumulator && i < ir->order.count; i++)
        if (ir->order.items[i]->last->opcode == IR_RETURN)
            combine_result(r, ir->order.items[i]->last, accumulator);
}

bool eliminate_tail_recursion(Optimizer *o)
{
    IrFunction *ir = o->ir;
    Recursion r = {.o = o};
    for (uint32_t i = 0; i < ir->order.count; i++)
        find_site(&r, ir->order.items[i]);
    IrBlock *start = r.sites.count && !needs_own_frame(ir) ? optimizer_new_block(o) : NULL;
    if (!start || !ARRAY_RESERVE(o->arena, ir->blocks, ir->blocks.count + 1))
        return false;
    start->first =
        optimizer_new_jump(o, ir->blocks.items[0], (Origin){ir->blocks.items[0]->first->origin.offset, 0});
    for (uint32_t i = 0; i < r.sites.count; i++)
        leave_out_call(&r, &r.sites.items[i]);
    for (uint32_t i = 0; i < ir->order.count; i++)
        drop_null_inputs(ir->order.items[i]);
    rebind_parameters(&r, start);
    if (r.operation && !o->context->failed)
        accumulate(&r, start);
    memmove((void *)(ir->blocks.items + 1), (const void *)ir->blocks.items,
            ir->blocks.count++ * sizeof(IrBlock *));
    ir->blocks.items[0] = start;
    return optimizer_refresh(o);
}
