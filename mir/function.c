/* Creating and changing functions, their stack objects and their blocks. */
#include "mir/function.h"

/* The inert instruction has more zeroed operands than any fixed signature, so that a matcher may read
 * operands without testing their count. FIRST_REGISTERS spares small functions from growing the table. */
enum { INERT_OPERANDS = 8, FIRST_REGISTERS = 128 };

Function *function_create(Module *module, Symbol *symbol)
{
    Arena arena = arena_make(module->context);
    Function *function = ARENA_NEW(&arena, Function);
    Block *block = ARENA_NEW(&arena, Block);
    Instruction *inert = arena_allocate_zeroed(&arena, 1, sizeof *inert + INERT_OPERANDS * sizeof(Operand));
    if (!function || !block || !inert || !ARRAY_RESERVE(&arena, function->registers, FIRST_REGISTERS)) {
        arena_clear(&arena);
        return NULL;
    }
    function->registers.items[function->registers.count++] = (VirtualRegister){0};
    function->context = module->context;
    function->module = module;
    function->target = module->target;
    function->symbol = symbol;
    function->alignment = module->target->function_alignment;
    function->inert_block = block;
    function->inert_instruction = inert;
    function->arena = arena;
    function->ir_arena = arena_make(module->context);
    block->function = function;
    symbol->function = function;
    return function;
}

void function_destroy(Function *function)
{
    Arena arena = function->arena; /* A copy, because the function lives in its own arena. */
    function->symbol->function = NULL;
    arena_clear(&function->ir_arena);
    arena_clear(&arena);
}

uint32_t frame_add_object(Function *function, uint64_t size, uint64_t alignment)
{
    uint32_t index = function->stack.count;
    ARRAY_PUSH(&function->arena, function->stack, (FrameObject){.size = size, .alignment = alignment});
    return index;
}

void frame_grow_object(Function *function, uint32_t index, uint64_t size, uint64_t alignment)
{
    if (function->context->failed)
        return;
    FrameObject *object = &function->stack.items[index];
    object->size = MAX(object->size, size);
    object->alignment = MAX(object->alignment, alignment);
}

FrameObject *frame_protector(const Function *function)
{
    for (uint32_t i = 0; i < function->stack.count; i++)
        if (function->stack.items[i].is_protector)
            return &function->stack.items[i];
    return NULL;
}

uint32_t frame_add_fixed_object(Function *function, int64_t offset, uint64_t size, uint64_t alignment)
{
    uint32_t index = function->fixed_stack.count;
    FrameObject object = {.size = size, .alignment = alignment, .offset = offset, .is_immutable = true};
    ARRAY_PUSH(&function->arena, function->fixed_stack, object);
    return index;
}

Text debug_location_node(const Function *function, uint32_t debug_location)
{
    if (debug_location & INLINE_LOCATION)
        return function->inline_locations.items[debug_location & ~INLINE_LOCATION];
    return metadata_node(function->module, debug_location);
}

static void link_block(Block *block, Block *previous)
{
    Function *function = block->function;
    function->flow = NULL;
    block->previous = previous;
    block->next = previous ? previous->next : function->first;
    *(previous ? &previous->next : &function->first) = block;
    *(block->next ? &block->next->previous : &function->last) = block;
}

static void unlink_block(Block *block)
{
    Function *function = block->function;
    function->flow = NULL;
    *(block->previous ? &block->previous->next : &function->first) = block->next;
    *(block->next ? &block->next->previous : &function->last) = block->previous;
}

Block *block_create(Function *function, Block *previous)
{
    /* Few blocks have more than two successors. Room for two follows the block, where a walk finds it in the
     * cache. */
    enum { FIRST_EDGES = 2 };
    Block *block = previous == function->inert_block
                       ? NULL
                       : arena_allocate(&function->arena, sizeof *block + FIRST_EDGES * sizeof(Edge));
    if (!block)
        return function->inert_block;
    *block = (Block){.successors = {(Edge *)(block + 1), .capacity = FIRST_EDGES}};
    block->function = function;
    block->id = function->block_count++;
    link_block(block, previous ? previous : function->last);
    return block;
}

void block_move_after(Block *block, Block *previous)
{
    const Block *inert = block->function->inert_block;
    if (block == previous || block->previous == previous || block == inert || previous == inert)
        return;
    unlink_block(block);
    link_block(block, previous);
}

void block_erase(Block *block)
{
    while (block->last)
        instruction_erase(block->function, block->last);
    if (block != block->function->inert_block)
        unlink_block(block);
}

void block_append_successor(Block *block, Block *successor)
{
    block->function->flow = NULL;
    ARRAY_PUSH(&block->function->arena, block->successors, (Edge){successor, UNKNOWN_PROBABILITY});
}

void block_add_successor(Block *block, Block *successor)
{
    for (uint32_t i = 0; i < block->successors.count; i++)
        if (block->successors.items[i].block == successor)
            return;
    block_append_successor(block, successor);
}

void block_set_successor(Block *block, uint32_t position, Block *successor)
{
    if (block->successors.items[position].block == successor)
        return;
    block->function->flow = NULL;
    block->successors.items[position].block = successor;
}

void block_truncate_successors(Block *block, uint32_t count)
{
    if (count >= block->successors.count)
        return;
    block->function->flow = NULL;
    block->successors.count = count;
    for (uint32_t i = 0; i < count; i++)
        block->successors.items[i].probability = UNKNOWN_PROBABILITY;
}

void block_remove_successor(Block *block, const Block *successor)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->successors.count; i++)
        if (block->successors.items[i].block != successor)
            block_set_successor(block, kept++, block->successors.items[i].block);
    block_truncate_successors(block, kept);
}

void block_move_successors(Block *from, Block *to)
{
    from->function->flow = NULL;
    Edge *spare = to->successors.items;
    uint32_t capacity = to->successors.capacity;
    to->successors = from->successors;
    from->successors.items = spare;
    from->successors.count = 0;
    from->successors.capacity = capacity;
}

void block_add_live_in(Block *block, Register physical)
{
    for (uint32_t i = 0; i < block->live_ins.count; i++)
        if (block->live_ins.items[i] == physical)
            return;
    ARRAY_PUSH(&block->function->arena, block->live_ins, physical);
}

Block *block_split(Block *block, Instruction *first)
{
    Block *tail = block_create(block->function, block);
    if (tail == block->function->inert_block)
        return tail;
    if (first) {
        tail->first = first;
        tail->last = block->last;
        block->last = first->previous;
        *(first->previous ? &first->previous->next : &block->first) = NULL;
        first->previous = NULL;
    }
    for (Instruction *instruction = first; instruction; instruction = instruction->next)
        instruction->block = tail;
    /* The outgoing edges now leave the tail, so the successors' PHIs must name the tail too. */
    block_move_successors(block, tail);
    tail->phi_uses = block->phi_uses;
    block->phi_uses = NULL;
    for (Operand *use = tail->phi_uses; use; use = use->next_use)
        use->block = tail;
    return tail;
}

Instruction *block_first_terminator(const Block *block)
{
    Instruction *first = NULL;
    for (Instruction *at = block->last; at; at = at->previous) {
        if (instruction_is(at, TERMINATES))
            first = at;
        else if (!instruction_is(at, DEBUG))
            break;
    }
    return first;
}

Instruction *block_first_after_phis(const Block *block)
{
    Instruction *instruction = block->first;
    while (instruction && instruction_is_phi(instruction))
        instruction = instruction->next;
    return instruction;
}
