/* What allocated instructions read and write, and a backward dataflow analysis of live registers. */
#include "codegen/effects.h"

#include "mir/analysis/control_flow.h"

Resources clobbered_by(const Function *function, const Instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER_MASK)
            return call_clobbers(function) | FLAGS_RESOURCE;
    return FLAGS_RESOURCE;
}

/* Whether the access is volatile or atomic. An access without a memory operand might be either. */
static bool is_ordered(const MemOperand *access)
{
    return !access || (access->flags & ACCESS_VOLATILE) || access->ordering;
}

uint32_t spill_slot_of(const Function *function, const MemOperand *access)
{
    bool is_on_stack = access && access->base == BASE_STACK;
    return is_on_stack && function->stack.items[access->base_index].is_spill_slot ? access->base_index + 1
                                                                                  : 0;
}

bool accesses_conflict(const Function *function, const Instruction *a, const Instruction *b)
{
    if (!instruction_is(a, LOADS | STORES) || !instruction_is(b, LOADS | STORES) ||
        spill_slot_of(function, a->access) != spill_slot_of(function, b->access))
        return false;
    return instruction_is(a, STORES) || instruction_is(b, STORES) ||
           (is_ordered(a->access) && is_ordered(b->access));
}

/* A live set only grows, so a block rejoins the worklist at most once for each register. */
Resources *find_live_ins(Function *function)
{
    uint32_t count = function->block_count, pending_count = 0;
    /* The second half is for the blocks that the caller may split off later. */
    Resources *live = ARENA_ARRAY(&function->arena, Resources, 2 * (size_t)count);
    Resources *written = ARENA_ARRAY(&function->arena, Resources, count);
    Block **pending = ARENA_ARRAY(&function->arena, Block *, count);
    bool *is_pending = ARENA_ARRAY(&function->arena, bool, count);
    const BlockList *predecessors = block_predecessors(function);
    Resources reserved = ALL_UNITS & ~allocatable_units(function);
    if (function->context->failed)
        return NULL;
    FOR_EACH_BLOCK (block, function) {
        Effects sum = {.reads = reserved}; /* Only reads that no write in the block precedes. */
        /* Once each register has been read or written, the rest of the block says nothing new. */
        for (const Instruction *at = block->first; at && (sum.reads | sum.writes) != UINT64_MAX;
             at = at->next) {
            Effects effects = effects_of(function, at);
            sum.reads |= effects.reads & ~sum.writes;
            sum.writes |= effects.writes;
        }
        live[block->id] = sum.reads;
        written[block->id] = sum.writes;
        pending[pending_count++] = block;
        is_pending[block->id] = true;
    }
    while (pending_count) {
        const Block *block = pending[--pending_count];
        is_pending[block->id] = false;
        for (uint32_t i = 0; i < predecessors[block->id].count; i++) {
            Block *from = predecessors[block->id].items[i];
            Resources added = live[block->id] & ~written[from->id] & ~live[from->id];
            live[from->id] |= added;
            if (added && !is_pending[from->id]) {
                pending[pending_count++] = from;
                is_pending[from->id] = true;
            }
        }
    }
    return live;
}
