/* Tidies the control-flow graph. Only G_BR and G_BRCOND are ever changed. */
#include "combiner/rewriter.h"

/* Something other than a branch may lead there. */
static bool is_pinned(const Block *block)
{
    return block->is_ir_address_taken || block->is_address_taken || block->is_landing_pad ||
           block->is_inline_asm_target || block->live_ins.count || block == block->function->first;
}

static void remove_incoming(Function *function, Operand *from)
{
    instruction_remove_operands(function, operand_instruction(from), from->position - 1, 2);
}

static void remove_edge(Block *from, const Block *to)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < from->successors.count; i++)
        if (from->successors.items[i].block != to)
            from->successors.items[kept++] = (Edge){from->successors.items[i].block, UNKNOWN_PROBABILITY};
    from->successors.count = kept;
    /* Removing operands moves others, so they are listed first. */
    ARRAY(Operand *) incoming = {0};
    for (Operand *use = from->phi_uses; use; use = use->next_use)
        if (operand_instruction(use)->block == to)
            ARRAY_PUSH(&from->function->arena, incoming, use);
    for (uint32_t i = 0; i < incoming.count; i++) {
        Operand *use = incoming.items[i];
        while (use->position < operand_instruction(use)->operand_count && use->block == from)
            remove_incoming(from->function, use);
    }
}

/* The block ends in `G_BRCOND; G_BR`, and has no other way out. */
static Instruction *two_way_branch(const Block *block)
{
    Instruction *branch = block->last && block->last->opcode == G_BR ? block->last->previous : NULL;
    if (!branch || branch->opcode != G_BRCOND || branch != block_first_terminator(block))
        return NULL;
    return block->successors.count == 1U + (branch->operands[1].block != block->last->operands[0].block)
               ? branch
               : NULL;
}

bool fold_branch(Block *block)
{
    Function *function = block->function;
    Instruction *branch = two_way_branch(block), *jump = block->last;
    if (!branch)
        return false;
    Block *taken = branch->operands[1].block, *other = jump->operands[0].block;
    Wide condition = {0};
    if (taken != other && !is_wide_constant(function, register_at(branch, 0), &condition))
        return false;
    instruction_erase(function, branch);
    if (taken == other)
        return false;
    if (!wide_is_zero(condition))
        instruction_set_operand(function, jump, 0, block_operand(taken));
    remove_edge(block, wide_is_zero(condition) ? taken : other);
    return true;
}

static void forget_jump_tables(Function *function, const bool *is_gone)
{
    for (uint32_t i = 0; i < function->jump_tables.count; i++) {
        JumpTable *table = &function->jump_tables.items[i];
        for (uint32_t j = 0; j < table->count; j++)
            if (is_gone[table->blocks[j]->id])
                table->count = 0; /* Its jump is not reached either. */
    }
}

/* A block whose address is taken stays, without its code. */
static void erase_unreached_blocks(Function *function, BlockList post_order, uint32_t unreached)
{
    bool *is_gone = ARENA_ARRAY(&function->arena, bool, function->block_count);
    if (!is_gone)
        return;
    for (uint32_t i = 0; i < unreached; i++) {
        Block *block = post_order.items[i];
        while (block->phi_uses)
            remove_incoming(function, block->phi_uses);
        is_gone[block->id] = true;
    }
    forget_jump_tables(function, is_gone);
    for (uint32_t i = 0; i < unreached; i++) {
        Block *block = post_order.items[i];
        while (block->last)
            instruction_erase(function, block->last);
        block->successors.count = 0;
        if (!block->is_ir_address_taken && !block->is_address_taken)
            block_erase(block);
    }
}

/* Where the block goes, if it ends in a jump and has no other successor. */
static Block *only_successor(const Block *block)
{
    const Instruction *jump = block->last;
    bool is_plain =
        jump && jump->opcode == G_BR && block->successors.count == 1 && block_first_terminator(block) == jump;
    return is_plain ? jump->operands[0].block : NULL;
}

static bool has_phis(const Block *block)
{
    return block->first && instruction_is_phi(block->first);
}

/* Points a branch past a block that only jumps. A PHI at the far end would need another operand. */
static bool skip_empty_block(Block *block, Instruction *branch, uint32_t position)
{
    Block *empty = branch->operands[position].block;
    Block *destination = empty->first == empty->last ? only_successor(empty) : NULL;
    if (!destination || destination == empty || is_pinned(empty) || is_pinned(destination) ||
        has_phis(destination))
        return false;
    instruction_set_operand(block->function, branch, position, block_operand(destination));
    Edge *edges = block->successors.items;
    if (block->successors.count == 2 && (edges[0].block == destination || edges[1].block == destination))
        remove_edge(block, empty);
    else
        edges[edges[0].block != empty].block = destination;
    fold_branch(block);
    return true;
}

/* Later blocks come first, so a chain of empty ones is skipped in one step. */
static bool skip_empty_blocks(BlockList blocks)
{
    bool has_skipped = false;
    for (uint32_t i = 0; i < blocks.count; i++) {
        Block *block = blocks.items[i];
        if (block->successors.count == 2 && two_way_branch(block))
            has_skipped |= skip_empty_block(block, block->last->previous, 1);
        if (block->successors.count == 2 ? two_way_branch(block) != NULL : only_successor(block) != NULL)
            has_skipped |= skip_empty_block(block, block->last, 0);
    }
    return has_skipped;
}

static bool falls_through(const Block *block)
{
    return block->successors.count && !(block->last && instruction_is(block->function, block->last, BARRIER));
}

static void absorb(Block *block, Block *next)
{
    Function *function = block->function;
    instruction_erase(function, block->last);
    while (has_phis(next)) {
        register_replace(function, register_at(next->first, 0), register_at(next->first, 1));
        instruction_erase(function, next->first);
    }
    while (next->first)
        instruction_move(next->first, block, NULL);
    while (next->phi_uses)
        instruction_set_operand(function, operand_instruction(next->phi_uses), next->phi_uses->position,
                                block_operand(block));
    block->successors = next->successors;
    next->successors.count = 0;
    block_erase(next);
}

static bool has_plain_phis(const Block *block)
{
    for (const Instruction *phi = block->first; phi && instruction_is_phi(phi); phi = phi->next)
        if (!is_unconstrained(block->function, register_at(phi, 0)) ||
            !is_unconstrained(block->function, register_at(phi, 1)))
            return false;
    return true;
}

/* Earlier blocks come first, so each instruction moves once. */
static void join_blocks(Function *function, BlockList blocks)
{
    uint32_t *entries = ARENA_ARRAY(&function->arena, uint32_t, function->block_count);
    if (!entries)
        return;
    FOR_EACH_BLOCK (block, function)
        for (uint32_t i = 0; i < block->successors.count; i++)
            entries[block->successors.items[i].block->id]++;
    for (uint32_t i = 0; i < function->jump_tables.count; i++)
        for (uint32_t j = 0; j < function->jump_tables.items[i].count; j++)
            entries[function->jump_tables.items[i].blocks[j]->id]++;
    while (blocks.count--) {
        Block *block = blocks.items[blocks.count], *next;
        while ((next = only_successor(block)) && entries[next->id] == 1 && !is_pinned(next) &&
               !falls_through(next) && has_plain_phis(next))
            absorb(block, next);
    }
}

/* Whether all that uses the PHI is a chain of computations that leads back to it. */
static bool is_idle(const Function *function, const Instruction *phi)
{
    enum { LONGEST_CHAIN = 8 };
    const Instruction *link = phi;
    for (unsigned length = 0; length < LONGEST_CHAIN && (link->opcode == G_PHI || is_pure(link)); length++) {
        const VirtualRegister *result = register_info(function, register_at(link, 0));
        if (result->use_count != 1)
            return false;
        Operand *use = result->first_use;
        while (use->flags & IS_DEBUG_USE)
            use = use->next_use;
        if ((link = operand_instruction(use)) == phi)
            return true;
    }
    return false;
}

/* Without its operands such a PHI keeps nothing alive, and the rest of the chain is dead code. */
static void erase_idle_loops(Function *function)
{
    FOR_EACH_BLOCK (block, function)
        for (Instruction *phi = block->first; phi && phi->opcode == G_PHI; phi = phi->next)
            if (is_idle(function, phi))
                instruction_remove_operands(function, phi, 1, phi->operand_count - 1);
}

BlockList reached_blocks(Function *function)
{
    uint32_t unreached;
    BlockList blocks = blocks_in_post_order(function, &unreached);
    if (!unreached)
        return blocks;
    erase_unreached_blocks(function, blocks, unreached);
    return (BlockList){blocks.items + unreached, blocks.count - unreached};
}

bool simplify_cfg(Function *function)
{
    BlockList blocks = reached_blocks(function);
    erase_idle_loops(function);
    function_erase_dead_code(function);
    if (skip_empty_blocks(blocks)) {
        blocks = reached_blocks(function);
        function_erase_dead_code(function);
    }
    join_blocks(function, blocks);
    return !function->context->failed;
}
