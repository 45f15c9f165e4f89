/* Block merging, a part of the pass branch-folder: of several blocks with the same instructions and the same
 * successors, only one is kept. Blocks are hashed in post-order, so that two blocks whose successors have
 * just been found equal can be found equal in turn.
 *
 * Few blocks have a duplicate. So a block is first looked up by its outline, a hash of its successors and of
 * its first instruction, and its other instructions are hashed only if another block has the same outline. */
#include "codegen/merge_blocks.h"

#include "codegen/branches.h"
#include "codegen/effects.h"

static bool mem_operands_match(const Function *function, const MemOperand *a, const MemOperand *b)
{
    if (!a || !b)
        return a == b;
    return !a->next && !b->next && a->type == b->type && a->flags == b->flags && !a->ordering &&
           !b->ordering && a->address_space == b->address_space &&
           spill_slot_of(function, a) == spill_slot_of(function, b);
}

bool instructions_match(const Function *function, const Instruction *a, const Instruction *b)
{
    if (a->opcode != b->opcode || a->opcode < FIRST_TARGET_OPCODE || a->operand_count != b->operand_count ||
        a->flags != b->flags || (a->flags & FLAG_NOMERGE) || a->notes || b->notes || a->is_bundled ||
        b->is_bundled)
        return false;
    for (const Operand *x = a->operands, *y = b->operands; x < a->operands + a->operand_count; x++, y++) {
        bool are_branch_targets = x->kind == OPERAND_BLOCK && y->kind == OPERAND_BLOCK;
        if (!are_branch_targets && (x->flags != y->flags || !operands_equal(x, y)))
            return false;
    }
    return mem_operands_match(function, a->access, b->access);
}

void merge_instructions(Function *function, Instruction *kept, Instruction *dropped)
{
    const MemOperand *a = kept->access, *b = dropped->access;
    instruction_erase(function, dropped);
    if (!a || spill_slot_of(function, a))
        return;
    MemOperand either =
        mem_operand_make(a->flags, a->type, MIN(mem_operand_alignment(a), mem_operand_alignment(b)));
    either.address_space = a->address_space;
    instruction_set_mem_operand(function, kept, either);
}

typedef struct MergeCandidate {
    Block *block;
    uint64_t outline, hash;
    Block *replacement; /* An equal block that takes over, or NULL. */
    bool is_hashed;     /* The block has been looked up by its `hash`. */
    /* Some predecessor has no other successor. That predecessor could fall into this block, but would need a
     * jump to reach a replacement. */
    bool is_fallen_into;
} MergeCandidate;

typedef struct BlockMerger {
    Function *function;
    Arena *scratch;
    Block **otherwise;
    MergeCandidate *candidates; /* By block id. */
    HashSet by_outline, by_hash;
    const uint64_t *contexts; /* From the target's MergeGuard. NULL until they prove necessary. */
    bool has_found, needs_contexts;
} BlockMerger;

/* The block that stands for `block`, which may be NULL, after the merges found so far. */
static Block *representative(const BlockMerger *m, Block *block)
{
    while (block && m->candidates[block->id].replacement)
        block = m->candidates[block->id].replacement;
    return block;
}

static Block *taken_successor(const BlockMerger *m, const Block *block)
{
    Instruction *branch = final_branch(block);
    return branch ? representative(m, branch_target(branch)->block) : NULL;
}

/* A block can be merged if it has at most one branch, which is direct, and nothing knows its address. */
static bool is_mergeable(const BlockMerger *m, const Block *block)
{
    const Instruction *exit = first_exit(block);
    return block->previous && (!exit || exit == block->last) && !ends_in_indirect_jump(block) &&
           !block->is_address_taken && !block->is_ir_address_taken && !block->is_inline_asm_target &&
           !block->is_landing_pad && !block->alignment && (!m->contexts || m->contexts[block->id]);
}

static uint64_t outline_of(const BlockMerger *m, const Block *block)
{
    const Instruction *first = block->first;
    uint64_t hash =
        hash_mix((uintptr_t)representative(m, m->otherwise[block->id]), (uint64_t)first->opcode << 48);
    hash = hash_mix(hash, (uintptr_t)taken_successor(m, block));
    return first->operand_count ? hash_mix(hash, operand_hash(&first->operands[first->operand_count - 1]))
                                : hash;
}

static uint64_t hash_block(const BlockMerger *m, const MergeCandidate *candidate)
{
    const Block *block = candidate->block;
    uint64_t hash = hash_mix(candidate->outline, m->contexts ? m->contexts[block->id] : 0);
    for (const Instruction *at = block->first; at; at = at->next) {
        hash = hash_mix(hash, at->opcode);
        for (uint32_t i = 0; i < at->operand_count; i++)
            hash = hash_mix(hash, operand_hash(&at->operands[i]));
    }
    return hash;
}

static bool has_same_outline(const void *a, const void *b)
{
    return ((const MergeCandidate *)a)->outline == ((const MergeCandidate *)b)->outline;
}

static bool has_same_hash(const void *a, const void *b)
{
    return ((const MergeCandidate *)a)->hash == ((const MergeCandidate *)b)->hash;
}

static bool blocks_match(const BlockMerger *m, const Block *a, const Block *b)
{
    const Instruction *x = a->first, *y = b->first;
    for (; x && y && instructions_match(m->function, x, y); y = y->next)
        x = x->next;
    return !x && !y && taken_successor(m, a) == taken_successor(m, b) &&
           representative(m, m->otherwise[a->id]) == representative(m, m->otherwise[b->id]) &&
           (!m->contexts || m->contexts[a->id] == m->contexts[b->id]);
}

/* Records a replacement if a block in `by_hash` equals the candidate, and otherwise may add the candidate
 * there. A block is compared with only one other that has its hash, which keeps the time linear. */
static void look_up_by_hash(BlockMerger *m, MergeCandidate *candidate)
{
    candidate->is_hashed = true;
    if (!is_mergeable(m, candidate->block))
        return;
    candidate->hash = hash_block(m, candidate);
    HashEntry *entry = hash_set_insert(&m->by_hash, candidate->hash, has_same_hash, candidate);
    MergeCandidate *other = entry ? entry->item : NULL;
    if (entry && !other)
        entry->item = candidate;
    if (!other || (candidate->is_fallen_into && other->is_fallen_into) ||
        !blocks_match(m, candidate->block, other->block))
        return;
    if (candidate->is_fallen_into) {
        other->replacement = candidate->block;
        entry->item = candidate;
    } else {
        candidate->replacement = other->block;
    }
    m->has_found = true;
    for (const Instruction *at = candidate->block->first; at && !m->needs_contexts; at = at->next)
        m->needs_contexts = is_context_sensitive(m->function, at);
}

static void look_up_by_outline(BlockMerger *m, MergeCandidate *candidate)
{
    candidate->outline = outline_of(m, candidate->block);
    HashEntry *entry = hash_set_insert(&m->by_outline, candidate->outline, has_same_outline, candidate);
    MergeCandidate *first = entry ? entry->item : NULL;
    if (entry && !first)
        entry->item = candidate;
    if (!first)
        return;
    if (!first->is_hashed)
        look_up_by_hash(m, first);
    look_up_by_hash(m, candidate);
}

static void find_replacements(BlockMerger *m, BlockList post_order)
{
    Function *function = m->function;
    m->has_found = false;
    m->by_outline = m->by_hash = hash_set_make(m->scratch);
    m->candidates = ARENA_ARRAY(m->scratch, MergeCandidate, function->block_count);
    if (!m->candidates || !hash_set_reserve(&m->by_outline, post_order.count))
        return;
    FOR_EACH_BLOCK (block, function) {
        m->candidates[block->id].block = block;
        if (block->successors.count == 1)
            m->candidates[block->successors.items[0].block->id].is_fallen_into = true;
    }
    for (uint32_t i = 0; i < post_order.count && !function->context->failed; i++)
        if (post_order.items[i]->first)
            look_up_by_outline(m, &m->candidates[post_order.items[i]->id]);
}

bool merge_equal_blocks(Function *function, Block **otherwise, BlockList post_order, Arena *scratch)
{
    BlockMerger m = {function, scratch, otherwise};
    find_replacements(&m, post_order);
    if (m.needs_contexts) { /* Contexts are seldom needed, so the first search omits them. */
        m.contexts = function->target->codegen->merge_guard->block_contexts(function);
        find_replacements(&m, post_order);
    }
    if (!m.has_found || function->context->failed || !allows_merging(function))
        return false;
    FOR_EACH_BLOCK (block, function) {
        Block *replacement = representative(&m, block);
        if (replacement == block)
            continue;
        for (Instruction *kept = replacement->first; kept; kept = kept->next)
            merge_instructions(function, kept, block->first);
        block_truncate_successors(block, 0);
        block_append_successor(block, replacement);
        otherwise[block->id] = replacement;
    }
    return true;
}
