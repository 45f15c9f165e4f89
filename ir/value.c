/* Queries on IR values, and the properties of their opcodes. */
#include "ir/ir.h"

#include "mir/semantics/semantics.h"

const uint8_t ir_opcode_properties[IR_OPCODE_COUNT] = {
    [IR_ARITHMETIC] = IR_PURE | IR_MAY_BE_CONSTANT,
    [IR_CAST] = IR_PURE | IR_MAY_BE_CONSTANT,
    [IR_COMPARE] = IR_PURE | IR_MAY_BE_CONSTANT,
    [IR_SELECT] = IR_PURE | IR_MAY_BE_CONSTANT,
    [IR_GETELEMENTPTR] = IR_PURE | IR_MAY_BE_CONSTANT,
    [IR_EXTRACTELEMENT] = IR_PURE | IR_MAY_BE_CONSTANT,
    [IR_INSERTELEMENT] = IR_PURE | IR_MAY_BE_CONSTANT,
    [IR_SHUFFLEVECTOR] = IR_PURE | IR_MAY_BE_CONSTANT,
    [IR_EXTRACTVALUE] = IR_PURE | IR_MAY_BE_CONSTANT,
    [IR_INSERTVALUE] = IR_PURE | IR_MAY_BE_CONSTANT,
    [IR_FREEZE] = IR_PURE,
    [IR_LOAD] = IR_ACCESSES_MEMORY | IR_MAY_CLOBBER,
    [IR_STORE] = IR_ACCESSES_MEMORY | IR_MAY_CLOBBER,
    [IR_ATOMICRMW] = IR_ACCESSES_MEMORY | IR_MAY_CLOBBER,
    [IR_CMPXCHG] = IR_ACCESSES_MEMORY | IR_MAY_CLOBBER,
    [IR_FENCE] = IR_MAY_CLOBBER,
    [IR_VA_ARG] = IR_MAY_CLOBBER,
    [IR_LANDINGPAD] = IR_MAY_CLOBBER,
    [IR_CALL] = IR_CALLS | IR_MAY_CLOBBER,
    [IR_INVOKE] = IR_CALLS | IR_MAY_CLOBBER | IR_TERMINATOR,
    [IR_CALLBR] = IR_CALLS | IR_MAY_CLOBBER | IR_TERMINATOR,
    [IR_RETURN] = IR_TERMINATOR,
    [IR_BRANCH] = IR_TERMINATOR,
    [IR_SWITCH] = IR_TERMINATOR,
    [IR_INDIRECTBR] = IR_TERMINATOR,
    [IR_RESUME] = IR_TERMINATOR,
    [IR_UNREACHABLE] = IR_TERMINATOR,
};

bool ir_is_integer(const IrValue *value, int64_t *result)
{
    if (value->opcode == IR_INTEGER) {
        *result = sign_extend(wide_word(value->bits, 0), value->bits.bits);
        return true;
    }
    if (value->type->kind != TYPE_VECTOR || value->type->element->kind != TYPE_INTEGER)
        return false;
    *result = 0;
    if (value->opcode != IR_SPLAT && value->opcode != IR_AGGREGATE)
        return value->opcode == IR_ZERO;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!ir_is_integer(value->operands[i], result) ||
            !wide_equal(value->operands[i]->bits, value->operands[0]->bits))
            return false;
    return true;
}

bool ir_same_function_type(const IrPrototype *a, const IrPrototype *b)
{
    bool holds = a->result.type == b->result.type && a->is_variadic == b->is_variadic &&
                 a->fixed_count == b->fixed_count;
    for (uint32_t i = 0; holds && i < a->fixed_count; i++)
        holds = a->parameters[i].type == b->parameters[i].type;
    return holds;
}

const IrValue *ir_next_variable_index(IrIndexWalk *walk, uint64_t *stride)
{
    while (++walk->position < walk->value->operand_count) {
        const IrValue *index = walk->value->operands[walk->position];
        int64_t number = 0;
        bool is_known = ir_is_integer(index, &number);
        if (walk->position > 1 && walk->type->kind == TYPE_STRUCT) {
            walk->offset += walk->type->offsets[number];
            walk->type = walk->type->fields[number];
            continue;
        }
        if (walk->position > 1) /* The first index steps over whole objects. */
            walk->type = walk->type->element;
        *stride = walk->type->size;
        if (is_known)
            walk->offset += (uint64_t)number * *stride;
        else if (*stride)
            return index;
    }
    return NULL;
}

uint32_t ir_flags_allowed_on(Opcode operation)
{
    switch (operation) {
    case G_UITOFP: return FLAG_NNEG;
    case G_PTR_ADD: return FLAG_INBOUNDS | poison_flags_of(operation);
    case G_SELECT:
    case G_PHI:
    case G_INTRINSIC: return FLAGS_FAST_MATH;
    default: return opcode_is(operation, FLOATING) ? FLAGS_FAST_MATH : poison_flags_of(operation);
    }
}
