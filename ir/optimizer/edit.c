/* Creates blocks, constants and instructions for the optimizer. */
#include "ir/optimizer/optimize.h"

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

IrBlock *create_block_after(IrOptimizer *o, const IrBlock *previous)
{
    IrBlock *block = create_block(o);
    if (!block || !ARRAY_PUSH(o->arena, o->new_blocks, block))
        return NULL;
    block->index = previous->index;
    return block;
}

IrType *integer_type(IrOptimizer *o, uint64_t bits)
{
    IrType *type = ir_integer_type(o->types, bits);
    ir_require_value(o->types, type, NOWHERE);
    return type;
}

static IrValue *create_constant(IrOptimizer *o, IrValue model)
{
    model.is_constant = true;
    IrValue *constant = arena_duplicate(o->arena, &model, sizeof model);
    return constant ? constant : &o->inert;
}

IrValue *wide_constant(IrOptimizer *o, IrType *type, Wide bits)
{
    return create_constant(o, (IrValue){.opcode = IR_INTEGER, .type = type, .bits = bits});
}

IrValue *integer_constant(IrOptimizer *o, IrType *type, int64_t value)
{
    if (type->kind != TYPE_INTEGER) /* Memory ran out while the type was made. */
        return &o->inert;
    return wide_constant(o, type, wide_from_signed(o->arena, (uint32_t)type->number, value));
}

IrValue *zero_constant(IrOptimizer *o, IrType *type)
{
    return type->kind == TYPE_INTEGER ? integer_constant(o, type, 0)
                                      : create_constant(o, (IrValue){.opcode = IR_ZERO, .type = type});
}

/* Nothing refers to a br or a switch. So the new instruction takes over the terminator's object, which saves
 * finding the link to it. Returns that object. */
static IrValue *insert_before_terminator(IrBlock *block, IrValue *value)
{
    IrValue *place = block->last, terminator = *place;
    *place = *value;
    *value = terminator;
    place->next = block->last = value;
    return place;
}

void move_to_cursor(IrCursor *at, IrValue *value)
{
    value->block = at->block;
    value->next = *at->link;
    *at->link = value;
    at->link = &value->next;
}

IrValue *insert(IrCursor *at, IrOpcode opcode, Opcode operation, IrType *type, IrValue *x, IrValue *y,
                IrValue *z)
{
    IrValue *operands[] = {x, y, z};
    uint32_t count = 0;
    while (count < COUNT_OF(operands) && operands[count])
        count++;
    IrValue *value = create_instruction(at->o, opcode, type, count, at->origin);
    if (!value)
        return &at->o->inert;
    memcpy((void *)value->operands, (const void *)operands, count * sizeof(IrValue *));
    value->operation = (uint16_t)operation;
    value->block = at->block;
    if (!at->link)
        return insert_before_terminator(at->block, value);
    move_to_cursor(at, value);
    return value;
}

IrValue *insert_load(IrCursor *at, IrType *type, IrValue *pointer, uint64_t alignment)
{
    IrValue *load = insert(at, IR_LOAD, 0, type, pointer, NULL, NULL);
    load->memory.alignment = alignment;
    return load;
}

void insert_store(IrCursor *at, IrValue *value, IrValue *pointer, uint64_t alignment)
{
    insert(at, IR_STORE, 0, NULL, value, pointer, NULL)->memory.alignment = alignment;
}

IrValue *create_slot(IrOptimizer *o, const IrValue *model)
{
    IrBlock *entry = o->ir->blocks.items[0];
    IrCursor at = {o, entry, &entry->first, {model->origin.offset, 0}};
    IrType *pointer = ir_pointer_type(o->types, 0);
    ir_require_value(o->types, pointer, NOWHERE);
    IrValue *slot = insert(&at, IR_ALLOCA, 0, pointer, NULL, NULL, NULL);
    slot->pointee = model->type;
    return slot;
}

IrValue **link_to_terminator(IrBlock *block)
{
    IrValue **link = &block->first;
    while ((*link)->next)
        link = &(*link)->next;
    return link;
}
