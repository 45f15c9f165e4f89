/* Rematerialization of constants and addresses: values that one or two instructions can compute anywhere.
 *
 * Equal constants are one variable, wherever the input defined them, and their defining instructions are
 * erased. A constant is in no live set and is never stored. It is computed when it is needed and in no
 * register, stays until its register is wanted, and may be computed ahead of a loop that uses it. */
#include "codegen/regalloc/allocator.h"
#include "support/hash.h"

/* A constant as it appears in the input. */
typedef struct RematKey {
    const Instruction *def;
    const RegVariable *input;
} RematKey;

static bool has_key(const void *item, const void *wanted)
{
    const RegVariable *constant = item;
    const RematKey *key = wanted;
    if (constant->def->opcode != key->def->opcode || constant->remat_input != key->input)
        return false;
    for (uint32_t i = 1; i < key->def->operand_count; i++) {
        const Operand *a = &constant->def->operands[i], *b = &key->def->operands[i];
        bool are_the_input = a->kind == OPERAND_REGISTER && b->kind == OPERAND_REGISTER &&
                             is_virtual(a->reg) && is_virtual(b->reg) && a->modifier == b->modifier;
        if (!are_the_input && !operands_equal(a, b))
            return false;
    }
    return true;
}

/* Whether the constant can be the input of another, whose move class is `class_id`. It must be a constant of
 * one instruction that has no other use. Both instructions can then write the same register, as when an
 * address is built from its high and low halves. */
static bool can_be_input(const Allocator *a, const RegVariable *variable, const TargetSignature *signature,
                         const Operand *use, unsigned class_id)
{
    return variable && variable->is_constant && !variable->remat_input && variable->class_id == class_id &&
           !a->classes[operand_class(a->function, signature, use)].is_restricted &&
           register_use_count(a->function, use->reg) <= 1;
}

/* A pure instruction is rematerializable if it reads only invariant registers, and at most one input. */
RegVariable *find_constant(Allocator *a, Instruction *instruction, const TargetSignature *signature,
                           RegVariable *const *of_register)
{
    if (signature->def_count != 1 || instruction->operand_count != signature->operand_count ||
        !is_virtual(register_at(instruction, 0)) || signature->early_clobbers)
        return NULL;
    const ClassUnits *result = &a->classes[operand_class(a->function, signature, instruction->operands)];
    if (result->is_restricted || !result->move_class)
        return NULL;
    RegVariable *input = NULL;
    uint64_t hash = hash_mix(0, instruction->opcode);
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_BLOCK_ADDRESS) {
            hash = hash_mix(hash, hash_bytes(operand->label->block.data, operand->label->block.length));
        } else if (operand->kind != OPERAND_REGISTER) {
            hash = hash_mix(hash, operand_hash(operand));
        } else if (is_virtual(operand->reg)) {
            if (input || !can_be_input(a, of_register[operand->reg], signature, operand, result->move_class))
                return NULL;
            input = of_register[operand->reg];
            hash = hash_mix(hash, (uintptr_t)input);
        } else if (i == signature->tied || !operand->reg ||
                   !has_unit(a->invariant, unit_of(a->codegen, operand->reg))) {
            return NULL;
        }
    }
    RematKey key = {instruction, input};
    HashEntry *entry = hash_set_insert(&a->constants, hash, has_key, &key);
    if (!entry)
        return a->inert;
    if (!entry->item) {
        RegVariable *constant = entry->item =
            constant_create(a, move_class_of(a->function, register_at(instruction, 0)));
        constant->def = instruction;
        constant->remat_input = input;
    }
    return entry->item;
}

RegVariable *invariant_constant(Allocator *a, Register physical)
{
    RegUnit unit = unit_of(a->codegen, physical);
    if (!a->invariant_constants[unit]) {
        RegVariable *constant = a->invariant_constants[unit] =
            constant_create(a, move_class_of(a->function, physical));
        constant->invariant_unit = (uint8_t)unit;
    }
    return a->invariant_constants[unit];
}

RegVariable *undefined_constant(Allocator *a, unsigned class_id)
{
    if (!a->undefined[class_id])
        a->undefined[class_id] = constant_create(a, class_id);
    return a->undefined[class_id];
}

/* Constants are in no live set, so the order of the blocks approximates the control flow. The next use is a
 * later site in this loop; or else an earlier site in this loop, in the next iteration; or else lies after
 * the loop. */
uint32_t next_use_of_constant(const Allocator *a, RegVariable *constant)
{
    const CfgNode *node = a->node, *loop = node->loop;
    while (constant->sites && constant->sites->node <= node) {
        constant->last_site = constant->sites;
        constant->sites = constant->sites->next;
    }
    const UseSite *next = constant->sites, *passed = constant->last_site;
    if (next && (!loop || next->node < loop->loop_end))
        return next->first;
    if (!loop || (!next && !passed))
        return DEAD;
    uint32_t loop_end = block_info(a, loop->loop_end - 1)->end;
    if (passed && passed->node >= loop)
        return loop_end + passed->first - block_info(a, loop)->start;
    return LOOP_EXIT_LENGTH + (next ? next->first : loop_end);
}

/* Emits a copy of the constant's definition, with `unit` for all its virtual registers. A constant without a
 * definition is an invariant register's value, or is undefined. */
static void emit_definition(Allocator *a, const RegVariable *constant, RegUnit unit)
{
    const TargetCodegen *codegen = a->codegen;
    unsigned class_id = constant->class_id;
    if (!constant->def) {
        if (constant->invariant_unit != NO_UNIT)
            emit_copy(a, class_id, unit, constant->invariant_unit);
        else if (clears_undefined(a->function->target, class_id))
            emit_def(a, make_clear(a->function, class_id, register_of(codegen, unit, class_id)), unit);
        return;
    }
    const Instruction *def = constant->def;
    const TargetSignature *signature = signature_of(a->function, def);
    Instruction *copy = instruction_create(a->function, def->opcode, def->operand_count);
    /* The copy has no virtual registers and no blocks, so its operands belong on no use list. */
    copy->operand_count = copy->capacity;
    for (uint32_t i = 0; i < copy->capacity; i++) {
        Operand *operand = &copy->operands[i];
        *operand = def->operands[i];
        if (operand->kind == OPERAND_REGISTER && is_virtual(operand->reg)) {
            operand->reg = a->classes[operand_class(a->function, signature, operand)].registers[unit];
            operand->modifier = 0;
            operand->flags &= IS_DEF;
        }
    }
    emit_def(a, copy, unit);
}

void rematerialize(Allocator *a, const RegVariable *constant, RegUnit unit)
{
    if (constant->remat_input)
        emit_definition(a, constant->remat_input, unit);
    emit_definition(a, constant, unit);
}
