/* Inlines calls. The callee's text is read anew for each, which makes the copy. The call splits its block,
 * and itself becomes the phi of the callee's results at the start of the second piece. */
#include "ir/optimizer/optimize.h"
#include "ir/reader/read.h"

#include "mir/builder/calls.h"
#include "mir/text/error.h"
#include "support/limits.h"

/* Reading even an empty function takes the memory of about this many instructions. */
enum { LEAST_SIZE = 16 };

/* By block index. A phi that names a block means the last piece that the block was split into. */
typedef struct Piece {
    uint32_t whole;
    IrBlock *last;
} Piece;

typedef struct Inliner {
    Optimizer *o;
    ARRAY(IrBlock *) pending; /* The rest of the layout, last to first. */
    ARRAY(Piece) pieces;
    ARRAY(IrValue *) allocas;
    ARRAY(MetadataReference) sites; /* For each inline location, the outermost call. */
    uint64_t size;
} Inliner;

static void add_piece(Inliner *in, IrBlock *block, const IrBlock *first_part)
{
    uint32_t whole = first_part ? in->pieces.items[first_part->index].whole : in->pieces.count;
    block->index = in->pieces.count;
    if (ARRAY_PUSH(in->o->arena, in->pieces, (Piece){whole, block}))
        in->pieces.items[whole].last = block;
    ARRAY_PUSH(in->o->arena, in->pending, block);
}

/* Which calls to inline is settled now, as one that only becomes direct by inlining might be recursive. */
static void take_body(Inliner *in, IrFunction *body)
{
    for (IrValue **link = &body->blocks.items[0]->first, *value; (value = *link);) {
        if (ir_is_static_alloca(value) && ARRAY_PUSH(in->o->arena, in->allocas, value))
            *link = value->next;
        else
            link = &value->next;
    }
    for (uint32_t i = body->blocks.count; i--;) {
        add_piece(in, body->blocks.items[i], NULL);
        for (IrValue *value = body->blocks.items[i]->first; value; value = value->next) {
            if (value->opcode != IR_CALL)
                continue;
            value->interface->attributes &=
                ~(uint32_t)(IR_ALWAYS_INLINE | (body == in->o->ir ? 0 : IR_TAIL_CALL | IR_MUST_TAIL));
            value->interface->attributes |= inlined_callee(value) ? IR_ALWAYS_INLINE : 0;
        }
    }
}

/* An instruction keeps its line, and is said to be inlined at the outermost call. */
static uint32_t inlined_location(Inliner *in, uint32_t own, uint32_t of_call)
{
    Function *function = in->o->function;
    Text node = metadata_node(function->module, own);
    Text line = metadata_field(node, "line"), column = metadata_field(node, "column");
    Text scope = metadata_field(node, "scope");
    if (!of_call || !line.length || !metadata_reference(scope))
        return of_call;
    MetadataReference site =
        of_call & INLINE_LOCATION ? in->sites.items[of_call & ~INLINE_LOCATION] : of_call;
    Buffer text = buffer_make(function->context);
    put_format(&text, "!DILocation(line: %.*s, column: %.*s, scope: %.*s, inlinedAt: !%u)", TEXT_FORMAT(line),
               TEXT_FORMAT(column.length ? column : TEXT("0")), TEXT_FORMAT(scope), site - 1);
    Text kept = text_copy(&function->arena, (Text){text.data, text.length});
    buffer_release(&text);
    if (!ARRAY_PUSH(&function->arena, function->inline_locations, kept) ||
        !ARRAY_PUSH(in->o->arena, in->sites, site))
        return 0;
    return INLINE_LOCATION | (function->inline_locations.count - 1);
}

/* Makes the callee's instructions the caller's. Their names go, as MIR could not refer to them. */
static void adopt(Inliner *in, const IrFunction *body, const IrValue *call)
{
    uint32_t last_own = 0, last_inlined = call->origin.debug_location;
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        body->blocks.items[i]->label.name = TEXT("");
        for (IrValue *value = body->blocks.items[i]->first; value; value = value->next) {
            if (value->origin.debug_location != last_own) {
                last_own = value->origin.debug_location;
                last_inlined = inlined_location(in, last_own, call->origin.debug_location);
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

/* Gives the callee a copy of its own, made at `link`. Returns the link after that. */
static IrValue **copy_by_value(Inliner *in, IrValue **link, IrValue **argument, const IrParameter *parameter,
                               Origin origin)
{
    Optimizer *o = in->o;
    IrType *whole = ir_integer_type(o->types, 8 * parameter->pointee->size);
    IrValue *copy = optimizer_new_value(o, IR_ALLOCA, parameter->type, 0, origin);
    IrValue *load = optimizer_new_value(o, IR_LOAD, whole, 1, origin);
    IrValue *store = optimizer_new_value(o, IR_STORE, NULL, 2, origin);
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

/* Turns the call into a phi, and each return into a jump to it. */
static void merge_returns(Inliner *in, const IrFunction *body, IrValue *call, IrBlock *rest)
{
    ARRAY(IrValue *) pairs = {0};
    for (uint32_t i = 0; i < body->blocks.count; i++) {
        IrBlock *block = body->blocks.items[i];
        IrValue *last = block->last,
                *jump = last->opcode == IR_RETURN ? optimizer_new_jump(in->o, rest, last->origin) : NULL;
        if (jump && last->operand_count) {
            ARRAY_PUSH(in->o->arena, pairs, last->operands[0]);
            ARRAY_PUSH(in->o->arena, pairs, &block->label);
        }
        if (jump)
            *last = *jump;
    }
    call->opcode = IR_PHI;
    call->operands = pairs.items;
    call->operand_count = pairs.count;
    call->flags = 0;
    rest->first = call->type->kind == TYPE_VOID ? call->next : call;
}

/* As LangRef says, a callee's stack protector strengthens that of the caller, but gives it none. */
static void merge_attributes(IrFunction *caller, const IrFunction *callee)
{
    uint32_t carried = IR_NO_JUMP_TABLES | (caller->attributes & IR_PROTECTED ? IR_PROTECTED : 0);
    caller->attributes |= callee->attributes & carried;
    if (callee->refused_metadata)
        caller->refused_metadata = callee->refused_metadata;
}

static void inline_call(Inliner *in, IrBlock *block, IrValue **link)
{
    Optimizer *o = in->o;
    IrValue *call = *link;
    Symbol *callee = call->operands[0]->symbol;
    IrFunction *body = ir_read_function(o->function->module, callee, o->arena);
    IrBlock *rest = optimizer_new_block(o);
    if (!body || !rest)
        return;
    if ((in->size += MAX(body->value_count, LEAST_SIZE)) > LIMIT_EXPANSION) {
        fail_at(
            o->function, call->origin,
            "inlining @%.*s adds more than the limit of %d instructions; take alwaysinline off a function",
            TEXT_FORMAT(callee->spelling), LIMIT_EXPANSION);
        return;
    }
    for (uint32_t i = 0; i < callee->ir->interface->parameter_count; i++) {
        const IrParameter *parameter = &callee->ir->interface->parameters[i];
        if ((parameter->passing & PASS_BY_VALUE) && parameter->pointee->size)
            link = copy_by_value(in, link, &call->operands[1 + i], parameter, call->origin);
    }
    *link = optimizer_new_jump(o, body->blocks.items[0], call->origin);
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
            if (inlined_callee(value))
                return true;
    return false;
}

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

bool inline_calls(Optimizer *o)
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
        while (*link && !((*link)->opcode == IR_CALL && ((*link)->interface->attributes & IR_ALWAYS_INLINE)))
            link = &(*link)->next;
        if (*link)
            inline_call(&in, block, link);
    }
    if (!o->context->failed)
        finish(&in);
    return optimizer_refresh(o);
}
