/* Finds the allocas that need no memory: their address goes nowhere but to loads and stores at constant
 * offsets. Each offset is one variable, so the fields of a struct are promoted one by one. */
#include "ir/optimizer/optimize.h"

#include <stdlib.h>

typedef struct Object {
    const IrValue *alloca;
    uint64_t size;
    bool needs_memory;
    Variable *at_start;
} Object;

typedef struct Address {
    Object *object; /* NULL unless the value points into a static alloca. */
    uint64_t offset;
} Address;

typedef struct Search {
    Optimizer *o;
    Variables *variables;
    Address *addresses; /* By id. */
    Table further;      /* From an Address to its Variable, where the offset is not 0. */
    uint32_t candidates;
} Search;

static Address address_of(const Search *search, const IrValue *value)
{
    return value->block && value->opcode != IR_LABEL ? search->addresses[value->id] : (Address){0};
}

static void keep_in_memory(Search *search, Object *object)
{
    if (object && !object->needs_memory) {
        object->needs_memory = true;
        search->candidates--;
    }
}

static void note_alloca(Search *search, const IrValue *alloca)
{
    Object object = {alloca, alloca->pointee->size};
    int64_t count = 1;
    if (alloca->operand_count &&
        (alloca->operands[0]->bits.bits > 64 || !ir_is_integer(alloca->operands[0], &count)))
        return;
    if (count < 0 || __builtin_mul_overflow(object.size, (uint64_t)count, &object.size))
        return;
    search->addresses[alloca->id].object = arena_duplicate(search->o->arena, &object, sizeof object);
    search->candidates++;
}

static Variable *variable_at(Search *search, Address address, IrType *type)
{
    Arena *arena = search->o->arena;
    Variable *variable = address.offset
                             ? table_find(&search->further, (Text){(char *)&address, sizeof address})
                             : address.object->at_start;
    if (variable)
        return variable;
    variable = ARENA_NEW(arena, Variable);
    if (!variable || !ARRAY_PUSH(arena, search->variables->all, variable))
        return NULL;
    *variable = (Variable){address.object->alloca, address.offset, type};
    if (!address.offset)
        return address.object->at_start = variable;
    const char *key = arena_duplicate(arena, &address, sizeof address);
    TableEntry *entry = key ? table_insert(arena, &search->further, (Text){key, sizeof address}) : NULL;
    return entry ? (entry->value = variable) : NULL;
}

/* Blocks come after their dominators, so a store that dominates all accesses is the first of them. */
static bool note_access(Search *search, IrValue *access, Address address)
{
    IrType *type = accessed_type(access);
    if (address.offset > address.object->size || type->size > address.object->size - address.offset)
        return false;
    Variable *variable = variable_at(search, address, type);
    if (!variable || variable->type != type)
        return false;
    search->variables->of_access[access->id] = variable;
    uint32_t count = variable->stores.count;
    if (count && variable->stores.items[count - 1] == access->block)
        return true;
    if (variable->home && !ir_dominates(variable->home, access->block))
        variable->home = NULL;
    if (access->opcode == IR_LOAD)
        return variable->crosses_blocks = true;
    if (!count && !variable->crosses_blocks)
        variable->home = access->block;
    return ARRAY_PUSH(search->o->arena, variable->stores, access->block);
}

/* Whether the instruction does nothing with its operand that needs a real address. */
static bool note_use(Search *search, IrValue *user, uint32_t position, Address address)
{
    if (is_plain_access(user))
        return position == (user->opcode == IR_STORE) && note_access(search, user, address);
    if (user->opcode != IR_ELEMENT_POINTER)
        return calls_intrinsic(user, "llvm.lifetime.");
    IrIndexWalk walk = ir_walk_indices(user);
    uint64_t stride;
    if (user->type->kind != TYPE_POINTER || ir_next_variable_index(&walk, &stride))
        return false;
    search->addresses[user->id] = (Address){address.object, address.offset + walk.offset};
    return true;
}

static void note_uses(Search *search, IrValue *user)
{
    for (uint32_t i = 0; i < user->operand_count; i++) {
        Address address = address_of(search, user->operands[i]);
        if (address.object && !address.object->needs_memory && !note_use(search, user, i, address))
            keep_in_memory(search, address.object);
    }
}

/* The inputs of a phi may come later than it does, so they wait for a second walk. */
static void walk_function(Search *search)
{
    const IrFunction *ir = search->o->ir;
    for (uint32_t i = 0; i < ir->order.count && (!i || search->candidates); i++) {
        for (IrValue *value = ir->order.items[i]->first; value; value = value->next) {
            if (ir_is_static_alloca(value))
                note_alloca(search, value);
            else if (value->opcode != IR_PHI)
                note_uses(search, value);
        }
    }
    for (uint32_t i = 0; i < ir->order.count && search->candidates; i++)
        for (IrValue *phi = ir->order.items[i]->first; phi->opcode == IR_PHI; phi = phi->next)
            note_uses(search, phi);
}

static int compare_variables(const void *left, const void *right)
{
    const Variable *a = *(Variable *const *)left, *b = *(Variable *const *)right;
    if (a->alloca != b->alloca)
        return a->alloca->id < b->alloca->id ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void refuse_overlaps(Search *search)
{
    Variable **all = search->variables->all.items;
    uint32_t count = search->variables->all.count;
    if (search->further.count)
        qsort((void *)all, count, sizeof(Variable *), compare_variables);
    for (uint32_t i = 1; i < count; i++)
        if (all[i - 1]->alloca == all[i]->alloca &&
            all[i - 1]->offset + all[i - 1]->type->size > all[i]->offset)
            keep_in_memory(search, address_of(search, all[i]->alloca).object);
}

bool find_variables(Optimizer *o, Variables *variables)
{
    uint32_t count = o->ir->value_count;
    *variables = (Variables){.of_access = ARENA_ARRAY(o->arena, Variable *, count)};
    Search search = {o, variables, ARENA_ARRAY(o->arena, Address, count)};
    if (o->context->failed)
        return false;
    walk_function(&search);
    if (!search.candidates || o->context->failed ||
        !(variables->is_split = ARENA_ARRAY(o->arena, bool, count)))
        return false;
    refuse_overlaps(&search);
    for (uint32_t i = 0; i < count; i++)
        variables->is_split[i] = search.addresses[i].object && !search.addresses[i].object->needs_memory;
    return search.candidates;
}
