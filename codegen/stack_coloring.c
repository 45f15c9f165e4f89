/* The markers and the starts of blocks cut the code into stretches. An object is alive in each stretch that
 * one of its starts reaches without passing one of its ends. From the largest down, each object takes the
 * first slot that is free in all of those. */
#include "codegen/stack_coloring.h"

#include <stdlib.h>

/* The work limit keeps the time linear. Objects that come after it keep their own places. */
enum { SLOT_COUNT = 64, WORK_PER_STRETCH = 256 };

#define NO_OBJECT UINT32_MAX

typedef struct Stretch {
    const Block *block;
    uint32_t ends;    /* The object whose LIFETIME_END it starts with, or NO_OBJECT. */
    uint32_t visitor; /* The last object that was found alive in it. */
    uint64_t busy;    /* A bit for each slot. */
} Stretch;

typedef struct Lifetime {
    uint32_t object;
    uint64_t size;
    ARRAY(uint32_t) starts;
} Lifetime;

typedef struct Sharing {
    Function *function;
    ARRAY(Stretch) stretches;
    uint32_t *first_stretches; /* By block id. */
    Lifetime *lifetimes;
    ARRAY(uint32_t) alive; /* The stretches of the current object. */
    uint64_t work;
} Sharing;

static bool is_marker(const Instruction *instruction)
{
    return instruction->opcode == LIFETIME_START || instruction->opcode == LIFETIME_END;
}

static void find_stretches(Sharing *sharing)
{
    Arena *arena = &sharing->function->arena;
    FOR_EACH_BLOCK (block, sharing->function) {
        sharing->first_stretches[block->id] = sharing->stretches.count;
        ARRAY_PUSH(arena, sharing->stretches, (Stretch){block, NO_OBJECT, NO_OBJECT});
        FOR_EACH_INSTRUCTION (marker, block) {
            if (!is_marker(marker) || marker->operands[0].kind != OPERAND_STACK)
                continue;
            uint32_t object = marker->operands[0].index;
            bool is_start = marker->opcode == LIFETIME_START;
            if (is_start)
                ARRAY_PUSH(arena, sharing->lifetimes[object].starts, sharing->stretches.count);
            ARRAY_PUSH(arena, sharing->stretches, (Stretch){block, is_start ? NO_OBJECT : object, NO_OBJECT});
            instruction_erase(sharing->function, marker);
        }
    }
}

static void reach(Sharing *sharing, uint32_t object, uint32_t index)
{
    Stretch *stretch = &sharing->stretches.items[index];
    sharing->work++;
    if (stretch->ends == object || stretch->visitor == object)
        return;
    stretch->visitor = object;
    ARRAY_PUSH(&sharing->function->arena, sharing->alive, index);
}

/* Fills `alive`, and returns the slots that are busy anywhere there. */
static uint64_t trace_lifetime(Sharing *sharing, const Lifetime *lifetime)
{
    uint64_t busy = 0;
    sharing->alive.count = 0;
    for (uint32_t i = 0; i < lifetime->starts.count; i++)
        reach(sharing, lifetime->object, lifetime->starts.items[i]);
    for (uint32_t i = 0; i < sharing->alive.count; i++) {
        uint32_t index = sharing->alive.items[i];
        const Stretch *stretch = &sharing->stretches.items[index];
        const Block *block = stretch->block;
        busy |= stretch->busy;
        if (index + 1 < sharing->stretches.count && stretch[1].block == block)
            reach(sharing, lifetime->object, index + 1);
        else
            for (uint32_t edge = 0; edge < block->successors.count; edge++)
                reach(sharing, lifetime->object,
                      sharing->first_stretches[block->successors.items[edge].block->id]);
    }
    return busy;
}

static int by_falling_size(const void *left, const void *right)
{
    const Lifetime *a = left, *b = right;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size)
                              : (a->object > b->object) - (a->object < b->object);
}

/* Sets the object in whose place each one lies. False if all keep their own. */
static bool choose_hosts(Sharing *sharing, uint32_t *hosts)
{
    Function *function = sharing->function;
    uint32_t owners[SLOT_COUNT], used = 0;
    bool has_shared = false;
    qsort(sharing->lifetimes, function->stack.count, sizeof(Lifetime), by_falling_size);
    for (uint32_t i = 0; i < function->stack.count; i++) {
        const Lifetime *lifetime = &sharing->lifetimes[i];
        hosts[lifetime->object] = lifetime->object;
        if (!lifetime->starts.count || function->stack.items[lifetime->object].is_variable_sized ||
            sharing->work > (uint64_t)WORK_PER_STRETCH * sharing->stretches.count)
            continue;
        uint64_t vacant = ~trace_lifetime(sharing, lifetime);
        if (!vacant)
            continue;
        uint32_t slot = (uint32_t)__builtin_ctzll(vacant);
        for (uint32_t k = 0; k < sharing->alive.count; k++)
            sharing->stretches.items[sharing->alive.items[k]].busy |= (uint64_t)1 << slot;
        if (slot == used)
            owners[used++] = lifetime->object;
        hosts[lifetime->object] = owners[slot];
        has_shared |= owners[slot] != lifetime->object;
    }
    return has_shared;
}

/* Leaves only the hosts in the frame, and turns `hosts` into the new indices. */
static void merge_objects(Function *function, uint32_t *hosts, uint32_t *indices)
{
    FrameObject *objects = function->stack.items;
    uint32_t count = function->stack.count;
    for (uint32_t i = 0; i < count; i++)
        objects[hosts[i]].alignment = MAX(objects[hosts[i]].alignment, objects[i].alignment);
    function->stack.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (hosts[i] == i)
            objects[indices[i] = function->stack.count++] = objects[i];
    for (uint32_t i = 0; i < count; i++)
        hosts[i] = indices[hosts[i]];
}

/* Accesses to different objects may now overlap, so they must no longer say which object theirs is. */
static void forget_object(Function *function, Instruction *instruction)
{
    MemOperand access = *instruction->access;
    if (access.base != BASE_IR_VALUE && access.base != BASE_STACK &&
        !(access.notes && access.notes->metadata.length))
        return;
    access.base = BASE_UNKNOWN;
    if (access.notes)
        access.notes = arena_duplicate(&function->arena,
                                       &(MemOperandNotes){access.notes->target_flags, access.notes->scope},
                                       sizeof(MemOperandNotes));
    instruction_set_mem_operand(function, instruction, mem_operand_part(&access, access.type, 0));
}

void color_stack_objects(Function *function)
{
    Arena *arena = &function->arena;
    uint32_t count = function->stack.count;
    /* Lifetimes follow the CFG, which lacks the edge from a longjmp back to its setjmp. */
    if (count < 2 || function->symbol->is_optnone || function->exposes_returns_twice)
        return;
    Sharing sharing = {.function = function,
                       .first_stretches = ARENA_ARRAY(arena, uint32_t, function->block_count),
                       .lifetimes = ARENA_ARRAY(arena, Lifetime, count)};
    uint32_t *hosts = ARENA_ARRAY(arena, uint32_t, 2 * (size_t)count);
    if (!sharing.first_stretches || !sharing.lifetimes || !hosts)
        return;
    for (uint32_t i = 0; i < count; i++)
        sharing.lifetimes[i] = (Lifetime){i, function->stack.items[i].size};
    find_stretches(&sharing);
    if (function->context->failed || !choose_hosts(&sharing, hosts))
        return;
    merge_objects(function, hosts, hosts + count);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                if (instruction->operands[i].kind == OPERAND_STACK)
                    instruction->operands[i].index = hosts[instruction->operands[i].index];
            if (instruction->access)
                forget_object(function, instruction);
        }
    }
}
