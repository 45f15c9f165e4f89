/* Creates constants, looks up the variables in physical registers, and records the uses of variables outside
 * their defining blocks. These are the less frequent cases of what collector.h does inline. */
#include "codegen/regalloc/collector.h"

RegVariable *constant_create(Allocator *a, unsigned class_id)
{
    RegVariable *constant = variable_create(a, class_id);
    if (constant)
        constant->is_constant = true;
    return constant;
}

RegVariable *physical_or_undefined_variable(VariableCollector *c, Operand *operand)
{
    Allocator *a = c->a;
    if (is_physical(operand->reg)) {
        RegUnit unit = allocatable_unit(a, operand->reg);
        if (unit == NO_UNIT)
            return NULL;
        if (has_unit(c->set_units, unit))
            return c->in_physical[unit];
        if (c->node->index && !(operand->flags & IS_UNDEF))
            fail_on(a->function, operand_instruction(operand),
                    "carry values between blocks in virtual registers",
                    "operand %u is a physical register that this block has not set", operand->position);
    }
    return operand->reg ? undefined_constant(a, variable_class(a, operand)) : NULL;
}

void note_distant_use(VariableCollector *c, RegVariable *variable, const CfgNode *node, uint32_t position)
{
    UseSite *last = variable->last_site;
    if (last && last->node == node) {
        last->last = position;
        return;
    }
    UseSite *site = arena_allocate(&c->a->arena, sizeof *site);
    if (!site)
        return;
    *site = (UseSite){NULL, variable, node, position, position, NULL};
    *(last ? &last->next : &variable->sites) = site;
    variable->last_site = site;
    if (variable->is_constant) {
        *c->last_constant_site = site;
        c->last_constant_site = &site->next_constant;
        if (!c->info->constants)
            c->info->constants = site;
    }
}
