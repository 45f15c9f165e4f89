/* Finds the allocas that do not escape: their address is used only by simple accesses at constant offsets,
 * and by lifetime markers. Each offset that is loaded or stored is a variable of its own, so the fields of a
 * struct are promoted one by one. The function is not changed. */
#include "ir/optimizer/optimize.h"

#include <stdlib.h>

typedef struct VariableFinder {
    IrOptimizer *o;
    SsaVariables *variables;
    Table at_other_offsets;   /* Maps an AllocaOffset to its SsaVariable. */
    uint32_t candidate_count; /* The allocas that have not escaped so far. */
} VariableFinder;

static void mark_escaped(VariableFinder *finder, AllocaInfo *object)
{
    if (object && !object->escapes) {
        object->escapes = true;
        finder->candidate_count--;
    }
}

static void note_alloca(VariableFinder *finder, IrValue *alloca)
{
    AllocaInfo object = {alloca, alloca->pointee->size};
    int64_t count = 1;
    if (alloca->operand_count &&
        (alloca->operands[0]->bits.bits > 64 || !ir_is_integer(alloca->operands[0], &count)))
        return;
    if (count < 0 || __builtin_mul_overflow(object.size, (uint64_t)count, &object.size))
        return;
    finder->variables->addresses[alloca->id].object =
        arena_duplicate(finder->o->arena, &object, sizeof object);
    finder->candidate_count++;
}

/* Returns the variable at this address, and creates it with `type` if there is none. NULL without memory. */
static SsaVariable *variable_at(VariableFinder *finder, AllocaOffset address, IrType *type)
{
    Arena *arena = finder->o->arena;
    SsaVariable *variable =
        address.offset ? table_find(&finder->at_other_offsets, (Text){(char *)&address, sizeof address})
                       : address.object->at_offset_zero;
    if (variable)
        return variable;
    variable = ARENA_NEW(arena, SsaVariable);
    if (!variable || !ARRAY_PUSH(arena, finder->variables->all, variable))
        return NULL;
    *variable = (SsaVariable){address.object->alloca, address.offset, type};
    if (!address.offset) {
        address.object->at_offset_zero = variable;
        return variable;
    }
    const char *key = arena_duplicate(arena, &address, sizeof address);
    TableEntry *entry =
        key ? table_insert(arena, &finder->at_other_offsets, (Text){key, sizeof address}) : NULL;
    if (entry)
        entry->value = variable;
    return variable;
}

static bool is_in_bounds(AllocaOffset address, uint64_t size)
{
    return address.offset <= address.object->size && size <= address.object->size - address.offset;
}

/* Marks the alloca of a memset or a copy as irregular. Returns false unless the length is a constant within
 * bounds, and the byte of a memset is a constant. */
static bool note_bulk_access(const IrValue *call, AllocaOffset address)
{
    const IrValue *source = ir_argument(call, 1);
    int64_t size;
    address.object->is_irregular = true;
    return (source->type->kind == TYPE_POINTER || source->opcode == IR_INTEGER) &&
           ir_is_integer(ir_argument(call, 2), &size) && is_in_bounds(address, (uint64_t)size);
}

/* Records a load or store of the variable at `address`. Returns false if the access is out of bounds. Blocks
 * are visited after their dominators, so a store that dominates all accesses is the first access. */
static bool note_access(VariableFinder *finder, IrValue *access, AllocaOffset address)
{
    IrType *type = accessed_type(access);
    if (!is_in_bounds(address, type->size))
        return false;
    SsaVariable *variable = variable_at(finder, address, type);
    if (!variable)
        return false;
    address.object->is_irregular |= variable->type != type;
    finder->variables->of_access[access->id] = variable;
    uint32_t count = variable->stores.count;
    if (count && variable->stores.items[count - 1] == access->block)
        return true;
    if (variable->dominating_store && !ir_dominates(variable->dominating_store, access->block))
        variable->dominating_store = NULL;
    if (access->opcode == IR_LOAD) {
        variable->has_upward_exposed_load = true;
        return true;
    }
    if (!count && !variable->has_upward_exposed_load)
        variable->dominating_store = access->block;
    return ARRAY_PUSH(finder->o->arena, variable->stores, access->block);
}

/* Records a use of `address` as operand `position`. Returns false if the use makes the alloca escape. */
static NEVER_INLINE bool note_use(VariableFinder *finder, IrValue *user, uint32_t position,
                                  AllocaOffset address)
{
    if (is_simple_access(user))
        return position == (user->opcode == IR_STORE ? 1 : 0) && note_access(finder, user, address);
    if (user->opcode == IR_CAST && user->operation == G_BITCAST && user->type->kind == TYPE_POINTER) {
        finder->variables->addresses[user->id] = address; /* IR with typed pointers has such casts. */
        return true;
    }
    if (user->opcode != IR_GETELEMENTPTR)
        return is_simple_bulk_access(user) ? note_bulk_access(user, address) : is_lifetime_marker(user);
    IrIndexWalk walk = ir_walk_indices(user);
    uint64_t stride;
    if (user->type->kind != TYPE_POINTER || ir_next_variable_index(&walk, &stride))
        return false;
    finder->variables->addresses[user->id] = (AllocaOffset){address.object, address.offset + walk.offset};
    return true;
}

static inline void note_uses(VariableFinder *finder, IrValue *user)
{
    for (uint32_t i = 0; i < user->operand_count; i++) {
        AllocaOffset address = address_of(finder->variables, user->operands[i]);
        if (address.object && !address.object->escapes && !note_use(finder, user, i, address))
            mark_escaped(finder, address.object);
    }
}

/* Static allocas are in the entry block, so the walk can stop once all of them have escaped. The inputs of a
 * phi may be defined after the phi, so phis wait for a second walk. */
static void walk_function(VariableFinder *finder)
{
    const IrFunction *ir = finder->o->ir;
    for (uint32_t i = 0; i < ir->order.count && (!i || finder->candidate_count); i++) {
        for (IrValue *value = ir->order.items[i]->first; value; value = value->next) {
            if (ir_is_static_alloca(value))
                note_alloca(finder, value);
            else if (value->opcode != IR_PHI)
                note_uses(finder, value);
        }
    }
    for (uint32_t i = 0; i < ir->order.count && finder->candidate_count; i++)
        for (IrValue *phi = ir->order.items[i]->first; phi->opcode == IR_PHI; phi = phi->next)
            note_uses(finder, phi);
}

static int compare_variables(const void *left, const void *right)
{
    const SsaVariable *a = *(SsaVariable *const *)left, *b = *(SsaVariable *const *)right;
    if (a->alloca != b->alloca)
        return a->alloca->id < b->alloca->id ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void find_overlapping_variables(VariableFinder *finder)
{
    SsaVariable **all = finder->variables->all.items;
    uint32_t count = finder->variables->all.count;
    if (finder->at_other_offsets.count)
        qsort((void *)all, count, sizeof(SsaVariable *), compare_variables);
    for (uint32_t i = 1; i < count; i++)
        if (all[i - 1]->alloca == all[i]->alloca &&
            all[i - 1]->offset + all[i - 1]->type->size > all[i]->offset)
            address_of(finder->variables, all[i]->alloca).object->is_irregular = true;
}

bool find_variables(IrOptimizer *o, SsaVariables *variables)
{
    *variables = (SsaVariables){.value_count = o->ir->value_count};
    variables->of_access = ARENA_ARRAY(o->arena, SsaVariable *, variables->value_count);
    variables->addresses = ARENA_ARRAY(o->arena, AllocaOffset, variables->value_count);
    VariableFinder finder = {o, variables};
    if (o->context->failed)
        return false;
    walk_function(&finder);
    if (!finder.candidate_count || o->context->failed)
        return false;
    find_overlapping_variables(&finder);
    for (const IrValue *value = o->ir->blocks.items[0]->first; value; value = value->next) {
        const AllocaInfo *object = value->opcode == IR_ALLOCA ? address_of(variables, value).object : NULL;
        if (object && !object->escapes)
            ++*(object->is_irregular ? &variables->irregular_count : &variables->promotable_count);
    }
    return true;
}
