/* Turns the `!prof` weights of a branch or switch into edge probabilities, on all the MIR blocks that the
 * terminator became.
 *
 * The edges into a block share its weight equally, and an intermediate block weighs as much as its outgoing
 * edges together. The weights are a hint, so a list that does not fit its terminator is ignored. */
#include "irtranslator/translator.h"

/* The weight of a block, and the number of the terminator's edges that enter it. */
struct IncomingWeight {
    uint64_t weight;
    uint32_t edges;
};

/* Two tables by block id: one for the IR's blocks, and one for the blocks from `first_new` on, which the
 * terminator added. */
typedef struct IncomingWeights {
    IncomingWeight *of_targets, *of_new;
    uint32_t first_new;
} IncomingWeights;

static IncomingWeight *incoming_weight(const IncomingWeights *all, const Block *block)
{
    return block->id < all->first_new ? &all->of_targets[block->id]
                                      : &all->of_new[block->id - all->first_new];
}

/* Weights are unsigned 32-bit numbers, but LLVM prints them as signed. */
static bool read_weight(Text item, uint64_t *weight)
{
    if (!text_starts_with(item, "i32 "))
        return false;
    bool is_negative = text_starts_with(item, "i32 -");
    if (!text_to_unsigned(text_drop(item, is_negative ? 5 : 4), weight))
        return false;
    *weight = (uint32_t)(is_negative ? 0 - *weight : *weight);
    return true;
}

/* Reads one weight for each label, in order. The labels are the operands after the condition; in a switch
 * they alternate with the case values. Each weight is scaled by 2^8, so that dividing it among edges loses
 * little, and 1 is added, so that none is zero. False if the list does not fit the terminator. */
static bool weigh_targets(const Translator *t, const IrValue *terminator, const IncomingWeights *all)
{
    uint32_t stride = terminator->opcode == IR_SWITCH ? 2 : 1;
    for (uint32_t i = 1; i < terminator->operand_count; i += stride)
        *incoming_weight(all, t->blocks[terminator->operands[i]->block->index].block) = (IncomingWeight){0};
    Text rest = metadata_items(metadata_resolve(t->module, terminator->text));
    if (!text_is(metadata_next_item(&rest), "!\"branch_weights\""))
        return false;
    for (uint32_t i = 1; i < terminator->operand_count; i += stride) {
        Text item = metadata_next_item(&rest);
        uint64_t weight;
        if (!read_weight(i == 1 && text_is(item, "!\"expected\"") ? metadata_next_item(&rest) : item,
                         &weight))
            return false;
        incoming_weight(all, t->blocks[terminator->operands[i]->block->index].block)->weight +=
            (weight << 8) + 1;
    }
    return !rest.length;
}

static uint64_t edge_weight(const IncomingWeights *all, const Edge *edge)
{
    const IncomingWeight *incoming = incoming_weight(all, edge->block);
    return incoming->weight / incoming->edges + 1;
}

/* Sets the probabilities of the block's edges, as fractions of 2^31, and returns their total weight. */
static uint64_t set_probabilities(const IncomingWeights *all, Block *block)
{
    Edge *edges = block->successors.items;
    uint32_t count = block->successors.count, left = 1U << 31;
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += edge_weight(all, &edges[i]);
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        double share = (double)edge_weight(all, &edges[i]) / (double)total;
        edges[i].probability = i + 1 == count ? left : MIN(left, (uint32_t)(share * 0x1p31));
        left -= edges[i].probability;
    }
    return total;
}

void apply_branch_weights(Translator *t, const IrValue *terminator, Block *first, uint32_t first_new)
{
    Function *function = t->function;
    if (!t->incoming_weights)
        t->incoming_weights = ARENA_ARRAY(t->scratch, IncomingWeight, first_new);
    IncomingWeights all = {t->incoming_weights,
                           ARENA_ARRAY(t->scratch, IncomingWeight, function->block_count - first_new + 1),
                           first_new};
    if (has_failed(t) || !weigh_targets(t, terminator, &all))
        return;
    Block *last = first;
    while (last->next && last->next->id >= first_new)
        last = last->next;
    for (const Block *block = first; block != last->next; block = block->next)
        for (uint32_t i = 0; i < block->successors.count; i++)
            incoming_weight(&all, block->successors.items[i].block)->edges++;
    for (Block *block = last; block != first; block = block->previous) /* New blocks only branch forwards. */
        incoming_weight(&all, block)->weight = set_probabilities(&all, block);
    set_probabilities(&all, first);
}
