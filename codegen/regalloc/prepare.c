/* Gives every edge a place for code, or takes away its need for one.
 *
 * An indirect jump cannot be sent through a new block, since it goes wherever an address says. So a target
 * that has other predecessors hands its address to a *landing* just before it. Where several indirect jumps
 * share a landing, they pass the values of the PHIs through the stack. */
#include "codegen/branches.h"
#include "codegen/regalloc/allocator.h"
#include "mir/text/error.h"

typedef struct Arrivals {
    uint32_t count, indirect_count;
    Block *landing;
} Arrivals;

static bool names_block(const Instruction *instruction, const Block *block)
{
    for (const Operand *at = instruction->operands; at < instruction->operands + instruction->operand_count;
         at++)
        if ((at->kind == OPERAND_BLOCK && at->block == block) ||
            (at->kind == OPERAND_BLOCK_ADDRESS && at->label->symbol == block->function->symbol &&
             text_equal(at->label->block, block->ir_name)))
            return true;
    return false;
}

/* The target of one `asm goto` may be where another goes on. `next` is what `tail` falls through to. */
static bool is_only_for_assembly(const Block *successor, const Block *tail, const Block *next)
{
    for (const Instruction *exit = block_first_terminator(tail); exit; exit = exit->next)
        if (names_block(exit, successor))
            return false;
    return successor->is_inline_asm_target && successor != next;
}

/* What an `asm goto` reads and writes is settled at the end of a block, like any branch. */
static void end_block_after(Instruction *assembly)
{
    Block *head = assembly->block, *tail = block_split(head, assembly->next);
    const Block *next_block = fall_through(tail);
    uint32_t kept = 0;
    block_append_successor(head, tail);
    for (uint32_t i = 0; i < tail->successors.count; i++) {
        Edge edge = tail->successors.items[i];
        if (is_only_for_assembly(edge.block, tail, next_block))
            block_append_successor(head, edge.block);
        else if (edge.block->is_inline_asm_target && names_block(assembly, edge.block))
            fail_on(head->function, assembly, "give its label a block of its own",
                    "the assembly jumps to where its block goes anyway");
        else
            tail->successors.items[kept++] = edge;
    }
    tail->successors.count = kept;
    for (Operand *use = tail->phi_uses, *next; use; use = next) {
        next = use->next_use;
        Instruction *phi = operand_instruction(use);
        if (is_only_for_assembly(phi->block, tail, next_block))
            instruction_set_operand(head->function, phi, use->position, block_operand(head));
    }
}

static void isolate_assembly_branches(Function *function)
{
    FOR_EACH_BLOCK (block, function) {
        Instruction *at = block->first;
        while (at && at->opcode != INLINEASM_BR)
            at = at->next;
        if (at)
            end_block_after(at);
    }
}

static Block *create_landing(Block *target)
{
    Function *function = target->function;
    Block *landing = block_create(function, NULL);
    add_jump(landing, target);
    block_append_successor(landing, target);
    landing->is_address_taken = target->is_address_taken;
    landing->is_ir_address_taken = target->is_ir_address_taken;
    if (target->is_ir_address_taken) {
        landing->ir_name = target->ir_name;
        target->ir_name = (Text){0};
    }
    target->is_address_taken = target->is_ir_address_taken = false;
    return landing;
}

static void send_phi_through(Instruction *phi, const Arrivals *arrivals)
{
    Function *function = phi->block->function;
    const TargetCodegen *codegen = function->target->codegen;
    Register carried = NO_REGISTER;
    uint32_t object = 0;
    if (arrivals->indirect_count > 1) {
        object = add_spill_slot(function);
        carried = register_create(function, NO_TYPE);
        register_info(function, carried)->class_id = codegen->word_class;
        insert_in_block(arrivals->landing, arrivals->landing->first,
                        codegen->reload(function, carried, object));
    }
    for (uint32_t i = 1; i < phi->operand_count; i += 2) {
        Block *from = phi->operands[i + 1].block;
        if (!ends_in_indirect_jump(from))
            continue;
        if (carried) {
            Register word = register_create(function, NO_TYPE);
            register_info(function, word)->class_id = codegen->word_class;
            Instruction *copy = instruction_create(function, COPY, 2);
            add_def(function, copy, word);
            add_use(function, copy, register_at(phi, i));
            insert_before(first_exit(from), copy);
            insert_before(first_exit(from), codegen->spill(function, word, object));
            instruction_set_register(function, phi, i, carried);
        }
        instruction_set_operand(function, phi, i + 1, block_operand(arrivals->landing));
    }
}

static void add_landings(Function *function, Arrivals *arrivals, uint32_t block_count)
{
    FOR_EACH_BLOCK (block, function) {
        Arrivals *own = &arrivals[block->id];
        if (block->id >= block_count || !own->indirect_count || own->count == 1)
            continue;
        own->landing = create_landing(block);
        for (Instruction *phi = block->first; phi && phi->opcode == PHI; phi = phi->next)
            send_phi_through(phi, own);
    }
    FOR_EACH_BLOCK (block, function) {
        for (uint32_t i = ends_in_indirect_jump(block) ? block->successors.count : 0; i--;) {
            Edge *edge = &block->successors.items[i];
            if (arrivals[edge->block->id].landing)
                edge->block = arrivals[edge->block->id].landing;
        }
    }
    for (uint32_t i = 0; i < function->jump_tables.count; i++) {
        const JumpTable *table = &function->jump_tables.items[i];
        for (Block **entry = table->blocks; entry < table->blocks + table->count; entry++)
            if (arrivals[(*entry)->id].landing)
                *entry = arrivals[(*entry)->id].landing;
    }
}

static bool has_plain_exits(Block *block)
{
    const Instruction *first = block_first_terminator(block);
    for (const Instruction *at = first ? first->next : NULL; at; at = at->next)
        if (at->opcode != block->function->target->codegen->jump && !opcode_is(at->opcode, DEBUG))
            return fail_on(block->function, at, "give it a block of its own",
                           "only a plain jump may follow another terminator");
    return true;
}

bool prepare_edges(Function *function)
{
    bool has_assembly_targets = false, has_indirect_jumps = false;
    FOR_EACH_BLOCK (block, function) {
        has_assembly_targets |= block->is_inline_asm_target;
        has_indirect_jumps |= ends_in_indirect_jump(block);
        if (!has_plain_exits(block))
            return false;
    }
    if (has_assembly_targets)
        isolate_assembly_branches(function);
    if (!has_indirect_jumps)
        return !function->context->failed;
    Arrivals *arrivals = ARENA_ARRAY(&function->arena, Arrivals, function->block_count);
    if (!arrivals || !erase_unreachable_blocks(function))
        return false;
    FOR_EACH_BLOCK (block, function) {
        bool is_indirect = ends_in_indirect_jump(block);
        for (uint32_t i = 0; i < block->successors.count; i++) {
            arrivals[block->successors.items[i].block->id].count++;
            arrivals[block->successors.items[i].block->id].indirect_count += is_indirect;
        }
    }
    add_landings(function, arrivals, function->block_count);
    return !function->context->failed;
}
