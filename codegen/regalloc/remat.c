/* Constants and addresses: values that one or two instructions can make anywhere, from nothing.
 *
 * Equal ones are one variable, wherever the input made them. It has no definition and no liveness: it is made
 * when it is needed and not in a unit, stays until the unit is wanted, and may be made before a loop. */
#include "codegen/regalloc/allocator.h"
#include "support/hash.h"

static uint32_t hash_operand(uint32_t hash, const Operand *operand)
{
    uint64_t payload = 0;
    switch (operand->kind) {
    case OPERAND_IMMEDIATE: payload = (uint64_t)operand->immediate; break;
    case OPERAND_GLOBAL: payload = ((uint64_t)operand->offset << 24) + operand->symbol->index; break;
    case OPERAND_STACK:
    case OPERAND_FIXED_STACK:
    case OPERAND_JUMP_TABLE:
    case OPERAND_CONSTANT_POOL: payload = operand->index; break;
    case OPERAND_BLOCK_ADDRESS:
        payload = hash_bytes(operand->label->block.data, operand->label->block.length);
        break;
    default: break;
    }
    return hash_bytes((uint64_t[]){payload, hash}, 2 * sizeof(uint64_t));
}

static bool is_same_recipe(const Variable *constant, const Instruction *instruction, const Variable *inner)
{
    if (constant->def->opcode != instruction->opcode || constant->inner != inner)
        return false;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const Operand *a = &constant->def->operands[i], *b = &instruction->operands[i];
        bool are_inner = a->kind == OPERAND_REGISTER && b->kind == OPERAND_REGISTER && is_virtual(a->reg) &&
                         is_virtual(b->reg) && a->modifier == b->modifier;
        if (!are_inner && !operands_equal(a, b))
            return false;
    }
    return true;
}

/* It may take one other constant, which nothing else wants: both are then made in the same unit. */
static bool is_recipe(const Allocator *a, const Instruction *instruction, Variable *const *of_register,
                      Variable **inner)
{
    const Function *function = a->function;
    const TargetOpcode *opcode = target_opcode(function->target, instruction->opcode);
    if ((opcode->properties & (LOADS | STORES | EFFECTS | TERMINATES | CALLS)) ||
        opcode->form->def_count != 1 || instruction->operand_count != opcode->form->operand_count ||
        !is_virtual(register_at(instruction, 0)))
        return false;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER)
            continue;
        if (!is_virtual(operand->reg)) {
            if (i == opcode->form->tied || !operand->reg ||
                !(a->steady & unit_bit(unit_of(a->codegen, operand->reg))))
                return false;
            continue;
        }
        Variable *source = of_register[operand->reg];
        if (*inner || !source || !source->is_constant || source->inner ||
            register_use_count(function, operand->reg) > 1)
            return false;
        *inner = source;
    }
    return true;
}

Variable *find_constant(Allocator *a, Instruction *instruction, Variable *const *of_register)
{
    Variable *inner = NULL;
    if (!is_recipe(a, instruction, of_register, &inner))
        return NULL;
    uint32_t hash = instruction->opcode + (inner ? inner->mark : 0);
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        hash = hash_operand(hash, &instruction->operands[i]);
    Variable **entry = &a->constants[hash & a->constant_mask];
    for (; *entry; entry = &(*entry)->next)
        if (is_same_recipe(*entry, instruction, inner))
            return *entry;
    Variable *constant = variable_create(a);
    if (constant == a->undefined)
        return constant;
    constant->is_constant = true;
    constant->def = instruction;
    constant->inner = inner;
    constant->mark = hash;
    return *entry = constant;
}

Variable *steady_constant(Allocator *a, RegUnit unit)
{
    if (!a->steady_constants[unit]) {
        Variable *constant = a->steady_constants[unit] = variable_create(a);
        constant->is_constant = true;
        constant->source = (uint8_t)unit;
    }
    return a->steady_constants[unit];
}

/* Without liveness, the order of the nodes stands in for the ways through them. */
uint32_t next_use_of_constant(Allocator *a, Variable *constant)
{
    const Node *node = a->node, *loop = node->loop;
    if (!function_is_optimized(a->function))
        return DEAD;
    while (constant->sites && constant->sites->node <= node) {
        constant->last_site = constant->sites;
        constant->sites = constant->sites->next;
    }
    const Site *next = constant->sites, *passed = constant->last_site;
    if (next && (!loop || next->node < loop->loop_end))
        return next->first;
    if (!loop || (!next && !passed))
        return DEAD;
    uint32_t loop_end = region_of(a, loop->loop_end - 1)->end;
    if (passed && passed->node >= loop)
        return loop_end + passed->first - region_of(a, loop)->start;
    return BEYOND_LOOP + (next ? next->first : loop_end);
}

static void follow_recipe(Allocator *a, const Variable *constant, RegUnit unit)
{
    const TargetCodegen *codegen = a->codegen;
    if (!constant->def) {
        if (constant->source != NO_UNIT)
            emit_copy(a, unit, constant->source);
        else if (codegen->clear)
            emit_touching(a, codegen->clear(a->function, word_register(a, unit)), unit);
        return;
    }
    Instruction *made = instruction_create(a->function, constant->def->opcode, constant->def->operand_count);
    for (uint32_t i = 0; i < constant->def->operand_count; i++) {
        Operand operand = constant->def->operands[i];
        if (operand.kind == OPERAND_REGISTER && is_virtual(operand.reg)) {
            unsigned class_id =
                operand.modifier ? codegen->part_class : register_info(a->function, operand.reg)->class_id;
            operand = register_operand(register_of(codegen, unit, class_id), operand.flags & IS_DEF);
        }
        add_operand(a->function, made, operand);
    }
    emit_touching(a, made, unit);
}

void make_constant(Allocator *a, const Variable *constant, RegUnit unit)
{
    if (constant->inner)
        follow_recipe(a, constant->inner, unit);
    follow_recipe(a, constant, unit);
}
