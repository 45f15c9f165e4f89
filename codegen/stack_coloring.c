/* The pass stack-coloring: stack objects whose lifetimes never overlap become one object. It runs before
 * selection, which drops the lifetime markers, so that selected MIR has a small frame whichever compiler
 * finishes it.
 *
 * The markers and the starts of blocks cut the code into segments. An object is live in each segment that one
 * of its LIFETIME_STARTs reaches without passing one of its LIFETIME_ENDs. From the largest down, each object
 * takes the first color that is free in all of those segments. The first object of a color represents the
 * others. */
#include "codegen/codegen.h"
#include "support/sort.h"

/* A set of colors is one word. The work limit keeps the time linear; past a limit, objects stay apart. */
enum { COLOR_COUNT = 64, WORK_PER_SEGMENT = 256 };

#define NO_OBJECT UINT32_MAX

typedef struct LiveSegment {
    const Block *block;
    uint32_t ends;    /* The object whose LIFETIME_END opens the segment, or NO_OBJECT. */
    uint32_t visitor; /* The last object that was found live in the segment. */
    uint64_t busy;    /* The colors of the objects that are live in the segment. */
} LiveSegment;

typedef struct ObjectLifetime {
    uint32_t object;
    ARRAY(uint32_t) starts; /* The segments that its LIFETIME_STARTs open. */
} ObjectLifetime;

typedef struct StackColoring {
    Function *function;
    ARRAY(LiveSegment) segments;
    uint32_t *first_segments; /* By block id. */
    ObjectLifetime *lifetimes;
    ARRAY(uint32_t) live; /* The segments of the current object. */
    uint64_t work;
} StackColoring;

static bool is_lifetime_marker(const Instruction *instruction)
{
    return instruction->opcode == LIFETIME_START || instruction->opcode == LIFETIME_END;
}

/* Cuts the code into segments, and erases the lifetime markers. */
static void find_segments(StackColoring *coloring)
{
    Arena *arena = &coloring->function->arena;
    FOR_EACH_BLOCK (block, coloring->function) {
        coloring->first_segments[block->id] = coloring->segments.count;
        ARRAY_PUSH(arena, coloring->segments, (LiveSegment){block, NO_OBJECT, NO_OBJECT});
        FOR_EACH_INSTRUCTION (marker, block) {
            if (!is_lifetime_marker(marker) || marker->operands[0].kind != OPERAND_STACK)
                continue;
            uint32_t object = marker->operands[0].index;
            bool is_start = marker->opcode == LIFETIME_START;
            if (is_start)
                ARRAY_PUSH(arena, coloring->lifetimes[object].starts, coloring->segments.count);
            ARRAY_PUSH(arena, coloring->segments,
                       (LiveSegment){block, is_start ? NO_OBJECT : object, NO_OBJECT});
            instruction_erase(coloring->function, marker);
        }
    }
}

static void mark_live(StackColoring *coloring, uint32_t object, uint32_t index)
{
    LiveSegment *segment = &coloring->segments.items[index];
    coloring->work++;
    if (segment->ends == object || segment->visitor == object)
        return;
    segment->visitor = object;
    ARRAY_PUSH(&coloring->function->arena, coloring->live, index);
}

/* Fills `live`, and returns the colors that are busy anywhere there. */
static uint64_t trace_lifetime(StackColoring *coloring, const ObjectLifetime *lifetime)
{
    uint64_t busy = 0;
    coloring->live.count = 0;
    for (uint32_t i = 0; i < lifetime->starts.count; i++)
        mark_live(coloring, lifetime->object, lifetime->starts.items[i]);
    for (uint32_t i = 0; i < coloring->live.count; i++) {
        uint32_t index = coloring->live.items[i];
        const LiveSegment *segment = &coloring->segments.items[index];
        const Block *block = segment->block;
        busy |= segment->busy;
        if (index + 1 < coloring->segments.count && segment[1].block == block)
            mark_live(coloring, lifetime->object, index + 1);
        else
            for (uint32_t edge = 0; edge < block->successors.count; edge++)
                mark_live(coloring, lifetime->object,
                          coloring->first_segments[block->successors.items[edge].block->id]);
    }
    return busy;
}

/* Returns the lifetimes by the falling size of their objects, or NULL without memory. */
static const SortItem *sort_lifetimes(const StackColoring *coloring)
{
    Function *function = coloring->function;
    SortItem *items = arena_allocate(&function->arena, function->stack.count * sizeof *items);
    if (!items)
        return NULL;
    for (uint32_t i = 0; i < function->stack.count; i++)
        items[i] = (SortItem){~function->stack.items[i].size, &coloring->lifetimes[i]};
    return sort_by_key(items, function->stack.count, &function->arena);
}

/* Fills `representatives`, by object. Returns false if each object represents only itself. */
static bool choose_representatives(StackColoring *coloring, uint32_t *representatives)
{
    Function *function = coloring->function;
    uint32_t owners[COLOR_COUNT], color_count = 0;
    bool has_shared = false;
    const SortItem *sorted = sort_lifetimes(coloring);
    for (uint32_t i = 0; sorted && i < function->stack.count; i++) {
        const ObjectLifetime *lifetime = sorted[i].object;
        representatives[lifetime->object] = lifetime->object;
        if (!lifetime->starts.count || function->stack.items[lifetime->object].is_variable_sized ||
            coloring->work > (uint64_t)WORK_PER_SEGMENT * coloring->segments.count)
            continue;
        uint64_t free_colors = ~trace_lifetime(coloring, lifetime);
        if (!free_colors)
            continue;
        uint32_t color = (uint32_t)__builtin_ctzll(free_colors);
        for (uint32_t k = 0; k < coloring->live.count; k++)
            coloring->segments.items[coloring->live.items[k]].busy |= (uint64_t)1 << color;
        if (color == color_count)
            owners[color_count++] = lifetime->object;
        representatives[lifetime->object] = owners[color];
        has_shared |= owners[color] != lifetime->object;
    }
    return has_shared;
}

/* Leaves only the representatives in the frame, and turns `representatives` into each object's new index.
 * `indices` is scratch space. */
static void merge_objects(Function *function, uint32_t *representatives, uint32_t *indices)
{
    FrameObject *objects = function->stack.items;
    uint32_t count = function->stack.count;
    for (uint32_t i = 0; i < count; i++)
        objects[representatives[i]].alignment =
            MAX(objects[representatives[i]].alignment, objects[i].alignment);
    function->stack.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = function->stack.count;
        if (representatives[i] == i)
            objects[function->stack.count++] = objects[i];
    }
    for (uint32_t i = 0; i < count; i++)
        representatives[i] = indices[representatives[i]];
}

/* Accesses to different objects may now overlap, so memory operands must no longer name an object. */
static void drop_alias_information(Function *function, Instruction *instruction)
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

/* Whether an operand may be a stack object. Among the generic instructions with a fixed signature, only
 * G_FRAME_INDEX has such an operand. */
static bool may_name_stack_object(const Instruction *instruction)
{
    return !instruction_is(instruction, GENERIC) || instruction->opcode == G_FRAME_INDEX ||
           generic_signature_of(instruction)->is_variadic;
}

void color_stack_objects(Function *function)
{
    Arena *arena = &function->arena;
    uint32_t count = function->stack.count;
    /* Lifetimes follow the CFG, which lacks the edge from a longjmp back to its setjmp. */
    if (count < 2 || function->symbol->is_optnone || function->exposes_returns_twice)
        return;
    StackColoring coloring = {.function = function,
                              .first_segments = ARENA_ARRAY(arena, uint32_t, function->block_count),
                              .lifetimes = ARENA_ARRAY(arena, ObjectLifetime, count)};
    uint32_t *representatives = ARENA_ARRAY(arena, uint32_t, 2 * (size_t)count);
    if (!coloring.first_segments || !coloring.lifetimes || !representatives)
        return;
    for (uint32_t i = 0; i < count; i++)
        coloring.lifetimes[i] = (ObjectLifetime){i};
    find_segments(&coloring);
    if (function->context->failed || !choose_representatives(&coloring, representatives))
        return;
    merge_objects(function, representatives, representatives + count);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            for (uint32_t i = 0; may_name_stack_object(instruction) && i < instruction->operand_count; i++)
                if (instruction->operands[i].kind == OPERAND_STACK)
                    instruction->operands[i].index = representatives[instruction->operands[i].index];
            if (instruction->access)
                drop_alias_information(function, instruction);
        }
    }
}
