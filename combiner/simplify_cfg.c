/* The passes simplifycfg and late-simplifycfg, on generic MIR. They erase unreachable blocks and dead code,
 * send branches past empty blocks, and merge a block into its only predecessor. No terminator but G_BR and
 * G_BRCOND is ever changed. */
#include "combiner/rewriter.h"

/* Whether the block must keep its identity, as something other than a branch may lead to it. */
static bool is_pinned(const Block *block)
{
    return block->is_ir_address_taken || block->is_address_taken || block->is_landing_pad ||
           block->is_inline_asm_target || block->live_ins.count || block == block->function->first;
}

void remove_edge(Block *from, const Block *to)
{
    block_remove_successor(from, to);
    /* Removing a PHI's input moves the PHI's last input into the gap, so the inputs are listed first. */
    ARRAY(Operand *) incoming = {0};
    for (Operand *use = from->phi_uses; use; use = use->next_use)
        if (operand_instruction(use)->block == to)
            ARRAY_PUSH(&from->function->arena, incoming, use);
    for (uint32_t i = 0; i < incoming.count; i++) {
        Operand *use = incoming.items[i];
        while (use->position < operand_instruction(use)->operand_count && use->block == from)
            remove_phi_input(from->function, use);
    }
}

/* Whether no terminator comes before this one in its block. The previous instruction mostly decides that, and
 * the search is needed only if that is a terminator or a debug instruction. */
static inline bool is_first_terminator(const Instruction *terminator)
{
    return !terminator->previous || !instruction_is(terminator->previous, TERMINATES | DEBUG) ||
           block_first_terminator(terminator->block) == terminator;
}

Instruction *two_way_branch(const Block *block)
{
    Instruction *branch = block->last && block->last->opcode == G_BR ? block->last->previous : NULL;
    if (!branch || branch->opcode != G_BRCOND || !is_first_terminator(branch))
        return NULL;
    uint32_t destinations = branch->operands[1].block == block->last->operands[0].block ? 1 : 2;
    return block->successors.count == destinations ? branch : NULL;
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

/* Where the block goes, if it ends in a jump and has no other successor. */
static Block *only_successor(const Block *block)
{
    const Instruction *jump = block->last;
    bool is_plain = jump && jump->opcode == G_BR && block->successors.count == 1 && is_first_terminator(jump);
    return is_plain ? jump->operands[0].block : NULL;
}

static bool has_phis(const Block *block)
{
    return block->first && instruction_is_phi(block->first);
}

/* Points operand `position` of a branch past a block that only jumps. Destinations with PHIs are left alone,
 * since the PHIs would need another input. */
static bool skip_empty_block(Block *block, Instruction *branch, uint32_t position)
{
    Block *empty = branch->operands[position].block;
    Block *destination = empty->first == empty->last ? only_successor(empty) : NULL;
    if (!destination || destination == empty || is_pinned(empty) || is_pinned(destination) ||
        has_phis(destination))
        return false;
    instruction_set_operand(block->function, branch, position, block_operand(destination));
    const Edge *edges = block->successors.items;
    if (block->successors.count == 2 && (edges[0].block == destination || edges[1].block == destination))
        remove_edge(block, empty);
    else
        block_set_successor(block, edges[0].block == empty ? 0 : 1, destination);
    fold_branch(block);
    return true;
}

/* A quick test for skip_empty_blocks: the block has one or two successors, and one of them has at most one
 * instruction. */
static bool has_short_successor(const Block *block)
{
    uint32_t count = block->successors.count;
    if (count != 1 && count != 2)
        return false;
    const Block *one = block->successors.items[0].block, *other = block->successors.items[count - 1].block;
    return one->first == one->last || other->first == other->last;
}

/* `blocks` are in post-order, so a chain of empty blocks is skipped in one step. */
static bool skip_empty_blocks(BlockList blocks)
{
    bool has_skipped = false;
    for (uint32_t i = 0; i < blocks.count; i++) {
        Block *block = blocks.items[i];
        if (!has_short_successor(block))
            continue;
        if (block->successors.count == 2 && two_way_branch(block))
            has_skipped |= skip_empty_block(block, block->last->previous, 1);
        if ((block->successors.count == 2 && two_way_branch(block)) || only_successor(block))
            has_skipped |= skip_empty_block(block, block->last, 0);
    }
    return has_skipped;
}

static bool falls_through(const Block *block)
{
    return block->successors.count && !(block->last && instruction_is(block->last, BARRIER));
}

void merge_into_predecessor(Block *block, Block *next)
{
    Function *function = block->function;
    if (block_first_terminator(block))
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
    block_move_successors(next, block);
    block_erase(next);
}

static bool has_unconstrained_phis(const Block *block)
{
    for (const Instruction *phi = block->first; phi && instruction_is_phi(phi); phi = phi->next)
        if (!is_unconstrained(block->function, register_at(phi, 0)) ||
            !is_unconstrained(block->function, register_at(phi, 1)))
            return false;
    return true;
}

/* Returns, by block id, whether a jump table lists the block; NULL without memory. */
static const bool *find_table_entries(Function *function)
{
    bool *is_listed = ARENA_ARRAY(&function->arena, bool, function->block_count);
    for (uint32_t i = 0; is_listed && i < function->jump_tables.count; i++)
        for (uint32_t j = 0; j < function->jump_tables.items[i].count; j++)
            is_listed[function->jump_tables.items[i].blocks[j]->id] = true;
    return is_listed;
}

/* Merges each block that only one jump refers to into the block of that jump. In the preorder of the search,
 * such a block directly follows its predecessor. A chain is merged from its start, so each instruction moves
 * once. */
static void merge_straight_lines(Function *function)
{
    const Graph *search = searched_blocks(function);
    const bool *is_in_table = find_table_entries(function);
    Block *head = function->first; /* The block that now holds the code of the previous node. */
    for (uint32_t number = 2; search && is_in_table && number <= search->reached_count; number++) {
        const GraphNode *node = &search->nodes[number];
        Block *next = node->object;
        if (graph_successor_count(node - 1) == 1 && node->parent == number - 1 && !node->other_predecessors &&
            only_successor(head) == next && !is_in_table[node->id] && !is_pinned(next) &&
            !falls_through(next) && has_unconstrained_phis(next))
            merge_into_predecessor(head, next);
        else
            head = next;
    }
}

/* Whether the PHI feeds only a chain of computations that leads back to it, as an unused counter does. */
static bool is_in_dead_cycle(const Function *function, const Instruction *phi)
{
    enum { MAX_CYCLE_LENGTH = 8 }; /* Keeps the time linear. */
    const Instruction *link = phi;
    for (unsigned length = 0; length < MAX_CYCLE_LENGTH && link && (link->opcode == G_PHI || is_pure(link));
         length++) {
        link = only_user(function, register_at(link, 0));
        if (link == phi)
            return true;
    }
    return false;
}

/* Removes the inputs of each PHI that is in a dead cycle, which makes the whole cycle ordinary dead code. */
static void break_dead_phi_cycles(Function *function)
{
    FOR_EACH_BLOCK (block, function)
        for (Instruction *phi = block->first; phi && phi->opcode == G_PHI; phi = phi->next)
            if (is_in_dead_cycle(function, phi))
                instruction_remove_operands(function, phi, 1, phi->operand_count - 1);
}

bool simplify_cfg(Function *function)
{
    BlockList blocks = erase_unreachable_blocks(function);
    break_dead_phi_cycles(function);
    function_erase_dead_code(function);
    if (skip_empty_blocks(blocks)) {
        erase_unreachable_blocks(function);
        function_erase_dead_code(function);
    }
    merge_straight_lines(function);
    return !function->context->failed;
}
