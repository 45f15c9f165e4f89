/* Turns the `!prof` weights of a branch or switch into probabilities, on all the blocks that it became.
 *
 * The edges into a block share its weight equally, and a block in between weighs what its own edges do. The
 * weights are a hint, so those that do not fit their terminator are ignored. */
#include "irtranslator/translator.h"

struct Inflow {
    uint64_t weight;
    uint32_t edges;
};

/* By block id: the blocks of the IR, and from `first_new` on those that the terminator added. */
typedef struct Inflows {
    Inflow *of_targets, *of_new;
    uint32_t first_new;
} Inflows;

static Inflow *inflow_of(const Inflows *all, const Block *block)
{
    return block->id < all->first_new ? &all->of_targets[block->id]
                                      : &all->of_new[block->id - all->first_new];
}

/* They are unsigned, though printed with a sign. */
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

/* One weight for each label, in their order. Each is scaled, so that sharing it out loses little. */
static bool weigh_targets(const Translator *t, const IrValue *terminator, const Inflows *all)
{
    uint32_t stride = terminator->opcode == IR_SWITCH ? 2 : 1;
    for (uint32_t i = 1; i < terminator->operand_count; i += stride)
        *inflow_of(all, t->blocks[terminator->operands[i]->block->index].block) = (Inflow){0};
    Text rest = metadata_items(metadata_resolve(t->module, terminator->text));
    if (!text_is(metadata_next_item(&rest), "!\"branch_weights\""))
        return false;
    for (uint32_t i = 1; i < terminator->operand_count; i += stride) {
        Text item = metadata_next_item(&rest);
        uint64_t weight;
        if (!read_weight(i == 1 && text_is(item, "!\"expected\"") ? metadata_next_item(&rest) : item,
                         &weight))
            return false;
        inflow_of(all, t->blocks[terminator->operands[i]->block->index].block)->weight += (weight << 8) + 1;
    }
    return !rest.length;
}

static uint64_t edge_weight(const Inflows *all, const Edge *edge)
{
    const Inflow *inflow = inflow_of(all, edge->block);
    return inflow->weight / inflow->edges + 1;
}

/* Returns the weight of the block. */
static uint64_t set_probabilities(const Inflows *all, Block *block)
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

void weigh_edges(Translator *t, const IrValue *terminator, Block *first, uint32_t first_new)
{
    Function *function = t->function;
    if (!t->inflows)
        t->inflows = ARENA_ARRAY(t->scratch, Inflow, first_new);
    Inflows all = {t->inflows, ARENA_ARRAY(t->scratch, Inflow, function->block_count - first_new + 1),
                   first_new};
    if (has_failed(t) || !weigh_targets(t, terminator, &all))
        return;
    Block *last = first;
    while (last->next && last->next->id >= first_new)
        last = last->next;
    for (const Block *block = first; block != last->next; block = block->next)
        for (uint32_t i = 0; i < block->successors.count; i++)
            inflow_of(&all, block->successors.items[i].block)->edges++;
    for (Block *block = last; block != first; block = block->previous) /* Their edges all lead forwards. */
        inflow_of(&all, block)->weight = set_probabilities(&all, block);
    set_probabilities(&all, first);
}
