/* What the three files of the stage collect_variables share. collect.c walks the function, pseudos.c removes
 * its copies and PHIs, and this header and variables.c create the variables and record their uses. */
#ifndef CODEGEN_REGALLOC_COLLECTOR_H
#define CODEGEN_REGALLOC_COLLECTOR_H

#include "codegen/regalloc/allocator.h"
#include "mir/text/error.h"

typedef struct VariableCollector {
    Allocator *a;
    RegVariable **of_register;    /* By virtual register; NULL until its definition is met. */
    RegVariable **last_variable;  /* The end of the list of variables. */
    UseSite **last_constant_site; /* The end of the list of the constants' sites. */
    const CfgNode *node;
    BlockInfo *info;
    RegVariable *in_physical[UNIT_COUNT]; /* By unit: what the input code has put there. */
    RegSet set_units;                     /* The units for which `in_physical` is valid. */
    Opcode frame_setup, frame_destroy;    /* Those of the target's convention. */
    bool adjusts_stack_around_calls;
} VariableCollector;

/* variables.c has the slow paths of variable_read_by and note_use. */
/* Returns the variable for a use of a physical register, or of a virtual register without a definition. */
RegVariable *physical_or_undefined_variable(VariableCollector *c, Operand *operand);
/* Records a use in another block than that of the definition. */
void note_distant_use(VariableCollector *c, RegVariable *variable, const CfgNode *node, uint32_t position);

/* pseudos.c. */
/* Handles an opcode that is not the target's own. Returns the instruction that stays in its place and needs
 * an InstrInfo, or NULL. */
Instruction *collect_pseudo(VariableCollector *c, Instruction *instruction);
/* Moves the inputs of a block's PHIs to its in-edges, and drops the PHIs. `by_source` is scratch space, by
 * node index. */
void collect_phi_inputs(VariableCollector *c, const CfgNode *node, RegVariable ***by_source);

static inline RegVariable *variable_create(Allocator *a, unsigned class_id)
{
    a->used_classes |= (uint64_t)1 << class_id % 64;
    RegVariable *variable = arena_allocate(&a->arena, sizeof *variable);
    if (!variable)
        return a->inert;
    *variable = a->blank_variable;
    variable->class_id = (uint8_t)class_id;
    variable->web = variable->end_of_ties = variable;
    return variable;
}

/* Takes the instruction out of its block. Unlike instruction_erase, this leaves the use lists as they are,
 * since the allocator drops them all in the end. */
static inline void drop_instruction(Instruction *instruction)
{
    Block *block = instruction->block;
    *(instruction->previous ? &instruction->previous->next : &block->first) = instruction->next;
    *(instruction->next ? &instruction->next->previous : &block->last) = instruction->previous;
    instruction->block = NULL;
}

/* Returns the move class of the operand's register. Fails if no class with `moves` can hold it. */
static inline unsigned variable_class(const Allocator *a, Operand *operand)
{
    unsigned class_id = move_class_of(a->function, operand->reg);
    if (UNLIKELY(!class_id))
        fail_on(a->function, operand_instruction(operand), NULL,
                "%s has no `moves` for the class of operand %u", a->function->target->name,
                operand->position);
    return class_id;
}

/* Creates a variable that the current block defines. `def` is NULL for a PHI or a parameter. */
static inline RegVariable *define_variable(VariableCollector *c, Instruction *def, unsigned class_id,
                                           uint32_t position)
{
    RegVariable *variable = variable_create(c->a, class_id);
    variable->def = def;
    variable->node = c->node;
    variable->first = variable->last = position;
    *c->last_variable = variable;
    c->last_variable = &variable->next;
    return variable;
}

static inline void set_physical(VariableCollector *c, RegUnit unit, RegVariable *variable)
{
    c->in_physical[unit] = variable;
    c->set_units |= bit_of(unit);
}

/* Returns NO_UNIT for a reserved register. */
static inline RegUnit allocatable_unit(const Allocator *a, Register physical)
{
    RegUnit unit = unit_of(a->codegen, physical);
    return has_unit(a->allocatable, unit) ? unit : NO_UNIT;
}

/* Returns the variable that a use names, or NULL for a reserved register. */
static inline RegVariable *variable_read_by(VariableCollector *c, Operand *operand)
{
    RegVariable *variable = is_physical(operand->reg) ? NULL : c->of_register[operand->reg];
    return variable ? variable : physical_or_undefined_variable(c, operand);
}

/* Records a use by an instruction of the current block. The sites of a constant only serve to keep it in a
 * register from one block to the next, which is an optimization. */
static inline void note_use(VariableCollector *c, RegVariable *variable, uint32_t position)
{
    variable->last = position;
    if (variable->node == c->node)
        variable->first_local_use = MIN(variable->first_local_use, position);
    else if (c->a->is_optimizing || !variable->is_constant)
        note_distant_use(c, variable, c->node, position);
}

#endif
