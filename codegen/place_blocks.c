/* The pass block-placement, on allocated code: orders the blocks so that few jumps are executed. As in Pettis
 * and Hansen, "Profile Guided Code Positioning", 1990, each block starts as a chain of its own, and the
 * edges, by falling weight, join the end of one chain to the start of another.
 *
 * The weight of an edge is the number of executed jumps that are saved if the edge falls through. Of two
 * equal edges out of a branch, the edge to the block that does some work falls through, and the edge that
 * skips the work is taken. Otherwise the work would lie out of line, and need a jump back to the join. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "codegen/effects.h"
#include "mir/analysis/loops.h"

#include <stdlib.h>

/* A conditional branch costs the same taken or not, and needs a jump after it only if neither successor is
 * next. That jump would lie on the rarer edge, so either edge saves the rarer frequency by falling through.
 * The saving is discounted, as the other edge might have fallen through instead; the factor is a little above
 * even odds. */
#define TWO_WAY_DISCOUNT 0.6F

/* A node's place in its chain. */
typedef struct ChainLink {
    Block *otherwise; /* Where control goes if no branch is taken. The block's final jump is detached. */
    const CfgNode *next, *previous;
    const CfgNode *other_end; /* Valid in the first and the last node of a chain. */
} ChainLink;

typedef struct WeightedEdge {
    const CfgEdge *edge;
    float weight;
    bool skips_work;
} WeightedEdge;

/* Whether the instruction looks like a constant, a copy, a spill or a reload. */
static bool only_moves_data(const Function *function, const Instruction *instruction)
{
    if (instruction_is(instruction, LOADS | STORES))
        return spill_slot_of(function, instruction->access);
    Effects effects = effects_of(function, instruction);
    return !instruction_is(instruction, CALLS) && !(effects.reads & effects.writes);
}

/* Whether the edge leads to a join, or to a block that computes nothing. */
static bool skips_work(const CfgEdge *edge)
{
    const Block *block = edge->to->block;
    if (edge->to->in_count > 1)
        return true;
    const Instruction *at = block->first;
    while (edge->to->out_count == 1 && at && only_moves_data(block->function, at))
        at = at->next;
    return !at;
}

static int by_falling_weight(const void *left, const void *right)
{
    const WeightedEdge *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    if (a->edge->frequency != b->edge->frequency)
        return a->edge->frequency > b->edge->frequency ? -1 : 1;
    if (a->skips_work != b->skips_work)
        return a->skips_work ? 1 : -1;
    return a->edge < b->edge ? -1 : 1;
}

/* Returns the jumps that are saved if the edge falls through; negative if it cannot fall through. */
static float weight_of(const CfgEdge *edge, const Block *otherwise)
{
    Function *function = edge->from->block->function;
    Instruction *branch = edge->from->out_count == 2 ? final_branch(edge->from->block) : NULL;
    if (branch && invert_branch(function, branch, INVERT_DRY_RUN))
        return MIN(edge->from->out[0].frequency, edge->from->out[1].frequency) * TWO_WAY_DISCOUNT;
    return edge->to->block == otherwise ? edge->frequency : -1;
}

/* Makes the edge fall through, if it leads from the end of one chain to the start of another. */
static void join_chains(const CfgEdge *edge, ChainLink *links)
{
    ChainLink *from = &links[edge->from->index], *to = &links[edge->to->index];
    if (from->next || to->previous || from->other_end == edge->to)
        return;
    const CfgNode *first = from->other_end, *last = to->other_end;
    from->next = edge->to;
    to->previous = edge->from;
    links[first->index].other_end = last;
    links[last->index].other_end = first;
}

/* Returns the links by node index, or NULL without memory. */
static ChainLink *form_chains(const LoopInfo *loops, Arena *arena)
{
    ChainLink *links = arena_allocate(arena, loops->count * sizeof *links);
    WeightedEdge *sorted = arena_allocate(arena, loops->edge_count * sizeof *sorted);
    size_t count = 0;
    if (!links || !sorted)
        return NULL;
    FOR_EACH_NODE (node, loops)
        links[node->index] = (ChainLink){.otherwise = detach_jump(node->block), .other_end = node};
    for (const CfgEdge *edge = loops->edges; edge < loops->edges + loops->edge_count; edge++) {
        float weight = weight_of(edge, links[edge->from->index].otherwise);
        if (weight >= 0 && edge->to != loops->nodes)
            sorted[count++] = (WeightedEdge){edge, weight, edge->from->out_count == 2 && skips_work(edge)};
    }
    qsort(sorted, count, sizeof *sorted, by_falling_weight);
    for (size_t i = 0; i < count; i++)
        join_chains(sorted[i].edge, links);
    return links;
}

/* A branch with neither successor next is followed by a jump, which should lie on the rarer edge. Returns the
 * edge that the branch itself should take. */
static const CfgEdge *edge_for_branch(const CfgNode *node)
{
    const CfgEdge *first = &node->out[0], *second = &node->out[1];
    if (first->frequency != second->frequency)
        return second->frequency > first->frequency ? second : first;
    return skips_work(second) && !skips_work(first) ? second : first;
}

static void update_terminators(const CfgNode *node, Block *otherwise)
{
    Block *block = node->block;
    Function *function = block->function;
    Instruction *branch = node->out_count == 2 && otherwise != block->next ? final_branch(block) : NULL;
    Block *taken = branch ? branch_target(branch)->block : NULL;
    if (branch && taken != block->next && edge_for_branch(node)->to->block != taken &&
        invert_branch(function, branch, INVERT_NOW)) {
        branch_target(branch)->block = otherwise;
        otherwise = taken;
    }
    attach_jump(block, otherwise);
}

/* The chains are laid out in the order of their first nodes. */
static void lay_out_chains(const LoopInfo *loops, const ChainLink *links)
{
    Block *last = NULL;
    FOR_EACH_NODE (head, loops) {
        if (links[head->index].previous)
            continue;
        for (const CfgNode *at = head; at; at = links[at->index].next) {
            if (last)
                block_move_after(at->block, last);
            last = at->block;
        }
    }
    FOR_EACH_NODE (node, loops)
        update_terminators(node, links[node->index].otherwise);
}

bool place_blocks(Function *function)
{
    if (!function->first->next)
        return true;
    Arena arena = arena_make(function->context);
    LoopInfo loops;
    const ChainLink *links = analyze_loops(&loops, function) ? form_chains(&loops, &arena) : NULL;
    if (links)
        lay_out_chains(&loops, links);
    arena_clear(&arena);
    return !function->context->failed;
}
