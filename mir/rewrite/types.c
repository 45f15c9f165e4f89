/* Infers the type at each type index of a generic instruction in a rewrite. */
#include "mir/rewrite/types.h"

/* The type of the first source with this type index that has a type of its own. */
static Type type_from_sources(const TypeScope *scope, const TreeNode *instruction, Slot index)
{
    const GenericSignature *signature = generic_signature(instruction->opcode);
    const uint8_t *slot = &signature->slots[signature->def_count];
    FOR_EACH_TREE_OPERAND (operand, instruction) {
        Type type = *slot++ == index ? own_type(scope, operand) : NO_TYPE;
        if (type)
            return type;
    }
    return NO_TYPE;
}

Type own_type(const TypeScope *scope, const TreeNode *value)
{
    const Target *target = scope->module->target;
    if (value->kind == TREE_VARIABLE)
        return scope->variables[value->variable];
    if (value->kind == TREE_PHYSICAL)
        return scalar_type(physical_bits(target, (Register)value->number));
    if (value->kind != TREE_INSTRUCTION)
        return NO_TYPE;
    if (value->bits)
        return scalar_type(value->bits);
    return value->number ? scope->variables[value->number] : type_from_sources(scope, value, SLOT_T0);
}

void infer_types(const TypeScope *scope, const TreeNode *instruction, Type wanted,
                 Type types[MOST_TYPE_INDICES])
{
    Opcode opcode = instruction->opcode;
    bool is_compare = opcode_has_signature(opcode, SIGNATURE_COMPARE);
    types[0] = own_type(scope, instruction);
    types[1] = type_from_sources(scope, instruction, SLOT_T1);
    types[2] = type_from_sources(scope, instruction, SLOT_T2);
    if (!types[0])
        types[0] = wanted;
    if (!types[0] && (is_compare || opcode == G_BRCOND))
        types[0] = s1;
    if (!types[0] && opcode_is(opcode, COUNTS_BITS))
        types[0] = types[1];
    if (!types[0])
        types[0] = scope->fallback;
    if (!types[1] && opcode == G_SELECT)
        types[1] = s1;
    if (!types[1] && (is_compare || opcode_is(opcode, RESIZES)))
        types[1] = scope->fallback;
    if (!types[1] && opcode_is(opcode, LOADS | STORES))
        types[1] = scalar_type(type_bits(module_pointer_type(scope->module)));
    for (unsigned i = 1; i < MOST_TYPE_INDICES; i++)
        if (!types[i])
            types[i] =
                type_is_pointer(types[0]) ? layout_index_type(&scope->module->layout, types[0]) : types[0];
}
