#include "legalizer/actions/rebuild.h"

#include "mir/analysis/known_bits.h"
#include "mir/builder/fold.h"

enum { MOST_OFFSETS_FOLLOWED = 8 };

Operands operands_of(const Function *function, const Instruction *instruction)
{
    Operands operands = {.result_count = generic_signature(instruction->opcode)->def_count};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (i < operands.result_count)
            operands.results[i] = type_at(function, instruction, i);
        else if (instruction_slot(instruction, i) <= SLOT_T2 && operands.source_count < 3)
            operands.sources[operands.source_count++] = register_at(instruction, i);
    }
    return operands;
}

Pair build_like(Builder *builder, const Instruction *model, const Operands *operands)
{
    const Register *sources = operands->sources;
    if (operands->result_count == 2)
        return build_pair(builder, model->opcode, operands->results[0], operands->results[1], sources[0],
                          sources[1], sources[2]);
    InstrDesc desc = desc_of(builder->function, model);
    desc.type = operands->results[0];
    memcpy(desc.sources, sources, sizeof operands->sources);
    return (Pair){build_from_desc(builder, desc), NO_REGISTER};
}

static Register build_conversion(Builder *builder, Opcode opcode, Type type, Register value)
{
    if (opcode == G_BITCAST || type_of(builder, value) == type)
        return build_reinterpret(builder, type, value);
    return build_unary(builder, opcode, type, value);
}

/* NO_TYPE for an operand that stays as it is. */
static Type converted_type(const Function *function, const Instruction *instruction, uint32_t position,
                           const Conversion *conversion)
{
    Slot slot = instruction_slot(instruction, position);
    if (slot > SLOT_T2 || !(conversion->indices >> slot & 1))
        return NO_TYPE;
    if (conversion->inward == G_BITCAST)
        return conversion->type;
    return type_with_element(type_at(function, instruction, position), type_element(conversion->type));
}

bool convert_operands(Legalizer *legalizer, Instruction *instruction, Conversion conversion)
{
    Function *function = legalizer->function;
    Builder *b = &legalizer->builder;
    uint32_t result_count = instruction_def_count(instruction);
    for (uint32_t i = result_count; i < instruction->operand_count; i++) {
        Type type = converted_type(function, instruction, i, &conversion);
        if (type)
            instruction_set_register(
                function, instruction, i,
                build_conversion(b, conversion.inward, type, register_at(instruction, i)));
    }
    builder_move(b, instruction->block, instruction->next);
    for (uint32_t i = 0; i < result_count; i++) {
        Type type = converted_type(function, instruction, i, &conversion);
        if (!type)
            continue;
        Register old = register_at(instruction, i), result = register_create(function, type);
        instruction_set_register(function, instruction, i, result);
        register_replace(function, old,
                         build_conversion(b, conversion.outward, register_type(function, old), result));
    }
    return true;
}

Block *split_at_builder(Builder *builder)
{
    Block *head = builder->block, *tail = block_split(head, builder->before);
    builder_move(builder, head, NULL);
    return tail;
}

Register build_scratch(Legalizer *legalizer, uint64_t size, uint64_t alignment)
{
    Function *function = legalizer->function;
    if (!legalizer->scratch)
        legalizer->scratch = 1 + frame_add_object(function, size, alignment);
    frame_grow_object(function, legalizer->scratch - 1, size, alignment);
    return build_address(&legalizer->builder, module_pointer_type(function->module),
                         index_operand(OPERAND_STACK, legalizer->scratch - 1));
}

Placement placement_of(const Function *function, Register pointer)
{
    Placement placement = {.alignment = 1, .base = pointer};
    const Instruction *def = register_def(function, pointer);
    int64_t step;
    for (unsigned i = 0; i < MOST_OFFSETS_FOLLOWED && def->opcode == G_PTR_ADD &&
                         is_constant(function, register_at(def, 2), &step);
         i++) {
        placement.offset += (uint64_t)step;
        placement.base = register_at(def, 1);
        def = register_def(function, placement.base);
    }
    if (def->opcode != G_FRAME_INDEX && def->opcode != G_GLOBAL_VALUE)
        return placement;
    const Operand *base = &def->operands[1];
    placement.offset += (uint64_t)base->offset;
    if (base->kind == OPERAND_GLOBAL &&
        base->symbol->linkage <= LINKAGE_PRIVATE) /* No other can replace it. */
        placement.alignment = MAX(base->symbol->alignment, 1);
    if (base->kind == OPERAND_STACK) {
        placement.object = &function->stack.items[base->index];
        placement.alignment = MAX(placement.object->alignment, 1);
    }
    return placement;
}
