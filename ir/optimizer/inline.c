/* The pass inline, which inlines the calls that inline_plan.c has chosen, including those within the inlined
 * bodies.
 *
 * The copy of a callee is made by reading its text again. The call splits its block in two: the first piece
 * jumps to the copy, each return of the copy jumps to the second piece, and the call itself becomes the phi
 * of the returned values. Static allocas move to the caller's entry block. */
#include "ir/optimizer/optimize.h"
#include "ir/reader/read.h"

#include "mir/builder/calls.h"
#include "mir/text/error.h"
#include "support/limits.h"

/* Each copy counts as at least this many instructions towards LIMIT_EXPANSION, since reading even an empty
 * function takes about that much memory. */
enum { LEAST_SIZE = 16 };

/* Indexed by a block's temporary index. A phi that names a split block must name the last piece in the
 * end. */
typedef struct SplitBlock {
    uint32_t whole; /* The index of the block that this one is a piece of; its own if it is no piece. */
    IrBlock *last;  /* For a whole block: its last piece so far. */
} SplitBlock;

typedef struct Inliner {
    IrOptimizer *o;
    ARRAY(IrBlock *) pending; /* A stack of the blocks still to be laid out and searched for calls. */
    ARRAY(SplitBlock) pieces;
    ARRAY(IrValue *) allocas; /* The static allocas, until they return to the entry block. */
    uint64_t size;            /* The instructions that were added so far. */
} Inliner;

/* Queues a block. `first_part` is the block that it was split from, or NULL. */
static void add_piece(Inliner *in, IrBlock *block, const IrBlock *first_part)
{
    uint32_t whole = first_part ? in->pieces.items[first_part->index].whole : in->pieces.count;
    block->index = in->pieces.count;
    if (ARRAY_PUSH(in->o->arena, in->pieces, (SplitBlock){whole, block}))
        in->pieces.items[whole].last = block;
    ARRAY_PUSH(in->o->arena, in->pending, block);
}

/* Sets IR_ALWAYS_INLINE on exactly the calls to be inlined. That is decided before the arguments are
 * substituted, since a call that only then becomes direct might be recursive. */
static void mark_calls(const IrFunction *body, const IrBlock *block, bool is_in_copy)
{
    for (IrValue *value = block->first; value; value = value->next) {
        if (value->opcode != IR_CALL)
            continue;
        uint32_t *attributes = &value->prototype->attributes;
        *attributes &= ~(uint32_t)IR_ALWAYS_INLINE;
        if (is_in_copy) /* The call may now use the caller's allocas, and is no longer in tail position. */
            *attributes &= ~(uint32_t)(IR_TAIL_CALL | IR_MUST_TAIL);
        if (inlined_callee(body, value))
            *attributes |= IR_ALWAYS_INLINE;
    }
}

/* Takes the static allocas out of the caller or a copy, and queues its blocks. */
static void take_body(Inliner *in, IrFunction *body)
{
    for (IrValue **link = &body->blocks.items[0]->first; *link;) {
        if (ir_is_static_alloca(*link) && ARRAY_PUSH(in->o->arena, in->allocas, *link))
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    for (uint32_t i = body->blocks.count; i--;) {
        add_piece(in, body->blocks.items[i], NULL);
        mark_calls(body, body->blocks.items[i], body != in->o->ir);
    }
}

/* The value for `inlinedAt`. A call that was itself inlined passes its own on, so chains of locations do not
 * grow. */
static Text outermost_call(Inliner *in, uint32_t of_call)
{
    if (!(of_call & INLINE_LOCATION))
        return arena_format(in->o->arena, "!%u", of_call - 1);
    Text node = debug_location_node(in->o->function, of_call), outer = metadata_field(node, "inlinedAt");
    return outer.length ? outer : node;
}

/* The debug location for an instruction of `body`, whose location there is `own`. The instruction keeps its
 * line and scope, and is marked as inlined at the outermost call. */
static uint32_t inlined_location(Inliner *in, const IrFunction *body, uint32_t own, uint32_t of_call)
{
    Function *function = in->o->function;
    Text node = own & INLINE_LOCATION ? body->inline_locations.items[own & ~INLINE_LOCATION]
                                      : metadata_node(function->module, own);
    Text line = metadata_field(node, "line"), column = metadata_field(node, "column");
    Text scope = metadata_field(node, "scope");
    if (!of_call || !line.length || !metadata_reference(scope))
        return of_call;
    Text call = outermost_call(in, of_call);
    Text location =
        arena_format(&function->arena, "!DILocation(line: %.*s, column: %.*s, scope: %.*s, inlinedAt: %.*s)",
                     TEXT_FORMAT(line), TEXT_FORMAT(column.length ? column : TEXT("0")), TEXT_FORMAT(scope),
                     TEXT_FORMAT(call));
    if (!ARRAY_PUSH(&function->arena, function->inline_locations, location))
        return 0;
    return INLINE_LOCATION | (function->inline_locations.count - 1);
}

/* Gives the copy's instructions their new debug locations, and erases their names, which MIR would look up in
 * the caller's source. */
static void adopt(Inliner *in, const IrFunction *body, const IrValue *call)
{
    uint32_t last_own = 0, last_inlined = call->origin.debug_location;
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        body->blocks.items[i]->label.name = TEXT("");
        for (IrValue *value = body->blocks.items[i]->first; value; value = value->next) {
            if (value->origin.debug_location != last_own) {
                last_own = value->origin.debug_location;
                last_inlined = inlined_location(in, body, last_own, call->origin.debug_location);
            }
            value->origin.debug_location = last_inlined;
            value->name = TEXT("");
        }
    }
}

static void substitute_arguments(const IrFunction *body, const IrValue *call)
{
    for (uint32_t i = 0; i < body->blocks.count; i++)
        for (IrValue *value = body->blocks.items[i]->first; value; value = value->next)
            for (uint32_t j = 0; j < value->operand_count; j++)
                if (value->operands[j]->opcode == IR_ARGUMENT)
                    value->operands[j] = ir_argument(call, value->operands[j]->id);
}

/* Copies a byval argument to a new alloca, which replaces the argument, as an array of words so that padding
 * is copied too. The load and the store are inserted at `link`, and the link after them is returned. */
static IrValue **copy_by_value(Inliner *in, IrValue **link, IrValue **argument, const IrParameter *parameter,
                               Origin origin)
{
    IrOptimizer *o = in->o;
    uint64_t size = parameter->pointee->size, word = MIN(parameter->pointee->alignment, 8);
    IrType *whole = ir_intern_type(
        o->types, (IrType){.kind = TYPE_ARRAY, .number = size / word, .element = integer_type(o, 8 * word)});
    IrValue *copy = create_instruction(o, IR_ALLOCA, parameter->type, 0, origin);
    IrValue *load = create_instruction(o, IR_LOAD, whole, 1, origin);
    IrValue *store = create_instruction(o, IR_STORE, NULL, 2, origin);
    if (o->context->failed || !ir_require_value(o->types, whole, ir_location(o->ir->source, copy)) ||
        !ARRAY_PUSH(o->arena, in->allocas, copy))
        return link;
    copy->pointee = parameter->pointee;
    copy->memory.alignment = store->memory.alignment = MAX(parameter->alignment, copy->pointee->alignment);
    load->memory.alignment = MAX(parameter->alignment, 1);
    load->operands[0] = *argument;
    store->operands[0] = load;
    store->operands[1] = *argument = copy;
    *link = load;
    load->next = store;
    return &store->next;
}

/* Turns each return into a jump to `rest`, and the call into the phi of the results at the start of
 * `rest`. */
static void merge_returns(Inliner *in, const IrFunction *body, IrValue *call, IrBlock *rest)
{
    ARRAY(IrValue *) pairs = {0};
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        IrBlock *block = body->blocks.items[i];
        IrValue *last = block->last;
        if (last->opcode != IR_RETURN)
            continue;
        if (last->operand_count) {
            ARRAY_PUSH(in->o->arena, pairs, last->operands[0]);
            ARRAY_PUSH(in->o->arena, pairs, &block->label);
        }
        const IrValue *jump = create_jump(in->o, rest, last->origin);
        if (jump)
            *last = *jump;
    }
    call->opcode = IR_PHI;
    call->operands = pairs.items;
    call->operand_count = pairs.count;
    call->flags = 0;
    rest->first = call->type->kind == TYPE_VOID ? call->next : call;
}

/* As LangRef says, a callee's stack protector strengthens the caller's, but an unprotected caller stays
 * unprotected. */
static void merge_attributes(IrFunction *caller, const IrFunction *callee)
{
    uint32_t carried = IR_NO_JUMP_TABLES | (caller->attributes & IR_ANY_SSP ? IR_ANY_SSP : 0);
    caller->attributes |= callee->attributes & carried;
    if (callee->refused_metadata)
        caller->refused_metadata = callee->refused_metadata;
}

/* Inlines the call that `link` points to, in `block`. */
static void inline_call(Inliner *in, IrBlock *block, IrValue **link)
{
    IrOptimizer *o = in->o;
    IrValue *call = *link;
    Symbol *callee = call->operands[0]->symbol;
    IrFunction *body = ir_read_function(o->function->module, callee, o->arena);
    IrBlock *rest = create_block(o);
    if (!body || !rest)
        return;
    if (callee->ir->prototype->attributes & IR_ALWAYS_INLINE) /* The plan has bounded the others. */
        in->size += MAX(body->value_count, LEAST_SIZE);
    if (in->size > LIMIT_EXPANSION) {
        fail_at(
            o->function, call->origin,
            "inlining @%.*s adds more than the limit of %d instructions; take alwaysinline off a function",
            TEXT_FORMAT(callee->spelling), LIMIT_EXPANSION);
        return;
    }
    for (uint32_t i = 0; i < callee->ir->prototype->parameter_count; i++) {
        const IrParameter *parameter = &callee->ir->prototype->parameters[i];
        if ((parameter->passing & PASS_BY_VALUE) && parameter->pointee->size)
            link = copy_by_value(in, link, &call->operands[1 + i], parameter, call->origin);
    }
    *link = create_jump(o, body->blocks.items[0], call->origin);
    merge_attributes(o->ir, body);
    adopt(in, body, call);
    add_piece(in, rest, block);
    take_body(in, body);
    substitute_arguments(body, call);
    merge_returns(in, body, call, rest);
}

static bool has_inlined_call(const IrFunction *ir)
{
    for (uint32_t i = 0; i < ir->order.count; i++)
        for (const IrValue *value = ir->order.items[i]->first; value; value = value->next)
            if (inlined_callee(ir, value))
                return true;
    return false;
}

/* Puts the static allocas in the entry block, and makes the phis name the last pieces of split blocks. */
static void finish(Inliner *in)
{
    const IrFunction *ir = in->o->ir;
    for (uint32_t i = in->allocas.count; i--;) {
        in->allocas.items[i]->next = ir->blocks.items[0]->first;
        ir->blocks.items[0]->first = in->allocas.items[i];
    }
    for (uint32_t i = 0; i < ir->blocks.count; i++)
        for (IrValue *phi = ir->blocks.items[i]->first; phi->opcode == IR_PHI; phi = phi->next)
            for (uint32_t j = 1; j < phi->operand_count; j += 2)
                phi->operands[j] = &in->pieces.items[phi->operands[j]->block->index].last->label;
}

static bool inline_calls(IrOptimizer *o)
{
    if (!has_inlined_call(o->ir))
        return false;
    Inliner in = {.o = o};
    take_body(&in, o->ir);
    o->ir->blocks.count = 0;
    while (in.pending.count && !o->context->failed) {
        IrBlock *block = in.pending.items[--in.pending.count];
        ARRAY_PUSH(o->arena, o->ir->blocks, block);
        IrValue **link = &block->first;
        while (*link && !((*link)->opcode == IR_CALL && ((*link)->prototype->attributes & IR_ALWAYS_INLINE)))
            link = &(*link)->next;
        if (*link)
            inline_call(&in, block, link);
    }
    if (!o->context->failed)
        finish(&in);
    return update_control_flow(o);
}

/* Even an optnone function has its alwaysinline calls inlined. */
bool ir_inline_calls(Function *function)
{
    Module *module = function->module;
    if (!module->optimization_level || !plan_inlining(module) || !module->ir->has_inlined_functions)
        return !module->context->failed;
    IrOptimizer o = optimizer_for(function);
    if (inline_calls(&o)) {
        o.ir->is_changed = true;
        if (function_is_optimized(function))
            clean_up(&o);
    }
    return !o.context->failed;
}
