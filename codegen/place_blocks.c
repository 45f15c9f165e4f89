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
#include "support/sort.h"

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

/* The key that sorts edges by falling weight, then by falling frequency, and last those that skip work. The
 * bits of floats that are not negative are ordered as the floats are. */
static uint64_t rank_of(const CfgEdge *edge, float weight)
{
    uint32_t weight_bits, frequency_bits;
    memcpy(&weight_bits, &weight, sizeof weight_bits);
    memcpy(&frequency_bits, &edge->frequency, sizeof frequency_bits);
    bool does_work = edge->from->out_count != 2 || !skips_work(edge);
    return ~((uint64_t)weight_bits << 32 | (uint64_t)frequency_bits << 1 | does_work);
}

/* Appends the node's edges that can fall through to `list`, and returns its new end. An edge's weight is the
 * jumps that it saves by falling through. No edge can fall into the entry. */
static SortItem *list_edges(const CfgNode *node, const Block *otherwise, SortItem *list)
{
    Instruction *branch = node->out_count == 2 ? final_branch(node->block) : NULL;
    bool is_invertible = branch && invert_branch(node->block->function, branch, INVERT_DRY_RUN);
    FOR_EACH_OUT_EDGE (edge, node) {
        float weight = is_invertible ? MIN(node->out[0].frequency, node->out[1].frequency) * TWO_WAY_DISCOUNT
                                     : edge->frequency;
        if ((is_invertible || edge->to->block == otherwise) && edge->to->index)
            *list++ = (SortItem){rank_of(edge, weight), edge};
    }
    return list;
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
    SortItem *edges = arena_allocate(arena, loops->edge_count * sizeof *edges), *end = edges;
    if (!links || !edges)
        return NULL;
    FOR_EACH_NODE (node, loops) {
        links[node->index] = (ChainLink){.otherwise = detach_jump(node->block), .other_end = node};
        end = list_edges(node, links[node->index].otherwise, end);
    }
    size_t count = (size_t)(end - edges);
    edges = sort_by_key(edges, count, arena);
    if (!edges)
        return NULL;
    for (size_t i = 0; i < count; i++)
        join_chains(edges[i].object, links);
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

/* Makes a block reach `otherwise`, which is not the next block, by inverting its branch or adding a jump. */
static void update_terminators(const CfgNode *node, Block *otherwise)
{
    Block *block = node->block;
    Function *function = block->function;
    Instruction *branch = node->out_count == 2 ? final_branch(block) : NULL;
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
        if (links[node->index].otherwise != node->block->next)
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
