/* Helpers that several families of actions share: rebuilding an instruction, converting its operands,
 * splitting a block, and finding the base of a pointer. */
#include "legalizer/actions/helpers.h"

#include "mir/analysis/known_bits.h"
#include "mir/builder/fold.h"

/* The limit keeps the work for a long chain of G_PTR_ADDs linear. */
enum { MOST_OFFSETS_FOLLOWED = 8 };

Operands operands_of(const Function *function, const Instruction *instruction)
{
    Operands operands = {.result_count = generic_signature_of(instruction)->def_count};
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
    InstrDesc desc;
    describe_instruction(builder->function, model, &desc);
    desc.type = operands->results[0];
    memcpy(desc.sources, sources, sizeof operands->sources);
    return (Pair){build_from_desc(builder, &desc), NO_REGISTER};
}

static Register build_conversion(Builder *builder, Opcode opcode, Type type, Register value)
{
    if (opcode == G_BITCAST || type_of(builder, value) == type)
        return build_reinterpret(builder, type, value);
    return build_unary(builder, opcode, type, value);
}

/* Tests whether the operand at `position` has one of the type indices in the bit set `indices`. */
static bool has_index_in(const Instruction *instruction, uint32_t position, unsigned indices)
{
    Slot slot = instruction_slot(instruction, position);
    return slot <= SLOT_T2 && (indices >> slot & 1);
}

bool convert_operands(Legalizer *legalizer, Instruction *instruction, unsigned indices, Type type,
                      Opcode inward, Opcode outward)
{
    Function *function = legalizer->function;
    Builder *b = &legalizer->builder;
    uint32_t result_count = instruction_def_count(instruction);
    for (uint32_t i = result_count; i < instruction->operand_count; i++) {
        if (!has_index_in(instruction, i, indices))
            continue;
        Register old = register_at(instruction, i);
        Type new = inward == G_BITCAST ? type : type_with_element(type_of(b, old), type_element(type));
        instruction_set_register(function, instruction, i, build_conversion(b, inward, new, old));
    }
    builder_move(b, instruction->block, instruction->next);
    for (uint32_t i = 0; i < result_count; i++) {
        if (!has_index_in(instruction, i, indices))
            continue;
        Register old = register_at(instruction, i);
        Type new = outward == G_BITCAST ? type : type_with_element(type_of(b, old), type_element(type));
        Register result = register_create(function, new);
        instruction_set_register(function, instruction, i, result);
        register_replace(function, old, build_conversion(b, outward, type_of(b, old), result));
    }
    return true;
}

bool resize_by_lowering(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index,
                        UNUSED Type type)
{
    return lower(legalizer, instruction);
}

Block *split_at_builder(Builder *builder)
{
    Block *head = builder->block, *tail = block_split(head, builder->before);
    builder_move(builder, head, NULL);
    return tail;
}

BaseOffset base_offset_of(const Function *function, Register pointer)
{
    BaseOffset found = {.alignment = 1, .base = pointer};
    const Instruction *def = register_def(function, pointer);
    int64_t step;
    for (unsigned i = 0; i < MOST_OFFSETS_FOLLOWED && def->opcode == G_PTR_ADD &&
                         is_constant(function, register_at(def, 2), &step);
         i++) {
        found.offset += (uint64_t)step;
        found.base = register_at(def, 1);
        def = register_def(function, found.base);
    }
    if (def->opcode != G_FRAME_INDEX && def->opcode != G_GLOBAL_VALUE)
        return found;
    const Operand *base = &def->operands[1];
    found.offset += (uint64_t)base->offset;
    /* The linker may replace a global that is not local with one of another alignment. */
    if (base->kind == OPERAND_GLOBAL && base->symbol->linkage <= LINKAGE_PRIVATE)
        found.alignment = MAX(base->symbol->alignment, 1);
    if (base->kind == OPERAND_STACK) {
        found.object = &function->stack.items[base->index];
        found.alignment = MAX(found.object->alignment, 1);
    }
    return found;
}
