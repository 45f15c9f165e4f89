/* Clones a function. Registers keep their numbers; `blocks` maps the id of an original block to its clone. */
#include "mir/copy.h"

/* Gives an ARRAY that was copied by assignment its own storage. */
#define COPY_ARRAY(arena, array)                                                                   \
    ((array).items = arena_duplicate(arena, (array).items, (array).count * sizeof *(array).items), \
     (array).capacity = (array).count)

static void copy_tables(Function *copy)
{
    Arena *arena = &copy->arena;
    COPY_ARRAY(arena, copy->registers);
    COPY_ARRAY(arena, copy->register_names);
    COPY_ARRAY(arena, copy->register_notes);
    COPY_ARRAY(arena, copy->live_ins);
    COPY_ARRAY(arena, copy->stack);
    COPY_ARRAY(arena, copy->fixed_stack);
    COPY_ARRAY(arena, copy->jump_tables);
    COPY_ARRAY(arena, copy->constant_pool);
    COPY_ARRAY(arena, copy->inline_locations);
    COPY_ARRAY(arena, copy->instruction_notes);
}

static void copy_instruction(const Instruction *original, Block *block, Block *const *blocks)
{
    Function *function = block->function;
    Instruction *copy = instruction_create(function, original->opcode, original->capacity);
    if (function->context->failed)
        return;
    copy->access = original->access;
    copy->notes = original->notes;
    copy->properties = original->properties; /* Those of a foreign opcode may have grown since. */
    copy->origin = original->origin;
    copy->is_bundled = original->is_bundled;
    copy->flags = original->flags;
    for (uint32_t i = 0; i < original->operand_count; i++) {
        Operand operand = original->operands[i];
        if (operand.kind == OPERAND_BLOCK)
            operand.block = blocks[operand.block->id];
        add_operand(function, copy, operand);
    }
    instruction_insert(copy, block, NULL);
}

/* The clone takes all attributes of the original, but keeps its own position and use lists. */
static void copy_block(const Block *original, Block *const *blocks)
{
    Block *block = blocks[original->id], links = *block;
    Arena *arena = &block->function->arena;
    *block = *original;
    block->previous = links.previous;
    block->next = links.next;
    block->function = links.function;
    block->id = links.id;
    block->phi_uses = links.phi_uses;
    block->first = block->last = NULL;
    COPY_ARRAY(arena, block->successors);
    COPY_ARRAY(arena, block->live_ins);
    for (uint32_t i = 0; block->successors.items && i < block->successors.count; i++)
        block->successors.items[i].block = blocks[block->successors.items[i].block->id];
    for (const Instruction *at = original->first; at; at = at->next)
        copy_instruction(at, block, blocks);
}

static void copy_body(const Function *original, Function *copy)
{
    Block **blocks = ARENA_ARRAY(&copy->arena, Block *, original->block_count);
    if (copy->context->failed)
        return;
    /* Drop the original's definitions and use lists. Copying the instructions rebuilds them. */
    for (Register reg = 0; reg < copy->registers.count; reg++) {
        VirtualRegister *info = register_info(copy, reg);
        *info = (VirtualRegister){info->type, .bank = info->bank, .class_id = info->class_id};
    }
    FOR_EACH_BLOCK (block, original)
        blocks[block->id] = block_create(copy, NULL);
    for (const Block *block = original->first; block && !copy->context->failed; block = block->next)
        copy_block(block, blocks);
    for (uint32_t i = 0; i < copy->jump_tables.count; i++) {
        JumpTable *table = &copy->jump_tables.items[i];
        table->blocks = arena_duplicate(&copy->arena, (void *)table->blocks, table->count * sizeof(Block *));
        for (uint32_t j = 0; table->blocks && j < table->count; j++)
            table->blocks[j] = blocks[table->blocks[j]->id];
    }
}

/* The old contents of `copy` are not freed, so pointers to them stay readable. */
void function_assign(Function *copy, const Function *original)
{
    Function own = *copy;
    *copy = *original;
    copy->arena = own.arena;
    copy->ir = NULL;
    copy->ir_arena = own.ir_arena;
    copy->first = copy->last = NULL;
    copy->block_count = 0;
    copy->flow = NULL;
    copy->changes = own.changes;
    function_forget_changes(copy);
    copy->inert_block = own.inert_block;
    copy->inert_instruction = own.inert_instruction;
    copy_tables(copy);
    copy_body(original, copy);
}

Function *function_copy(const Function *original)
{
    Function *owner = original->symbol->function, *copy = function_create(original->module, original->symbol);
    original->symbol->function = owner;
    if (!copy)
        return NULL;
    function_assign(copy, original);
    if (!copy->context->failed)
        return copy;
    function_destroy_copy(copy);
    return NULL;
}

void function_destroy_copy(Function *copy)
{
    Symbol *symbol = copy->symbol;
    Function *owner = symbol->function;
    function_destroy(copy);
    symbol->function = owner;
}
