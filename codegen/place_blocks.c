/* Block placement after Pettis and Hansen: the most valuable arcs, one by one, join blocks into chains.
 *
 * The value of an arc is the jumps that are not run if it falls through. A conditional branch costs the same
 * whether it is taken or not, so it needs just one of its two successors after it, and either will do:
 * each of its arcs is worth the rarer of them, less the chance that the other one falls through. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "codegen/flow.h"

#include <stdlib.h>

typedef struct Link {
    Block *otherwise;
    const Node *next, *previous;
    const Node *other_end; /* For the first and the last of a chain. */
} Link;

typedef struct Bid {
    const Arc *arc;
    float value;
} Bid;

static int compare_bids(const void *left, const void *right)
{
    const Bid *a = left, *b = right;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    if (a->arc->frequency != b->arc->frequency)
        return a->arc->frequency > b->arc->frequency ? -1 : 1;
    return a->arc < b->arc ? -1 : 1;
}

/* Negative if the arc cannot fall through. */
static float value_of(const Arc *arc, const Link *link)
{
    Block *block = arc->from->block;
    Function *function = block->function;
    Instruction *branch = arc->from->out_count == 2 ? final_branch(block) : NULL;
    if (!branch)
        return arc->to->block == link->otherwise ? arc->frequency : -1;
    if (!function->target->backend->invert_branch(function, branch, false))
        return arc->to->block == link->otherwise ? arc->frequency : -1;
    const Arc *arcs = arc->from->out;
    return MIN(arcs[0].frequency, arcs[1].frequency) * 0.6F;
}

static void join_chains(const Arc *arc, Link *links)
{
    Link *from = &links[arc->from->index], *to = &links[arc->to->index];
    if (from->next || to->previous || from->other_end == arc->to)
        return;
    const Node *first = from->other_end, *last = to->other_end;
    from->next = arc->to;
    to->previous = arc->from;
    links[first->index].other_end = last;
    links[last->index].other_end = first;
}

static bool form_chains(const Flow *flow, Link *links, Arena *arena)
{
    Bid *bids = arena_allocate(arena, flow->arc_count * sizeof *bids);
    size_t count = 0;
    if (!bids)
        return false;
    FOR_EACH_NODE (node, flow)
        links[node->index] = (Link){.otherwise = detach_jump(node->block), .other_end = node};
    for (const Arc *arc = flow->arcs; arc < flow->arcs + flow->arc_count; arc++) {
        float value = value_of(arc, &links[arc->from->index]);
        if (value >= 0 && arc->to != flow->nodes)
            bids[count++] = (Bid){arc, value};
    }
    qsort(bids, count, sizeof *bids, compare_bids);
    for (size_t i = 0; i < count; i++)
        join_chains(bids[i].arc, links);
    return true;
}

/* A branch with neither successor after it is followed by a jump, which should be the rarer way. */
static void finish_block(const Node *node, Block *otherwise)
{
    Block *block = node->block;
    Function *function = block->function;
    Instruction *branch = node->out_count == 2 && otherwise != block->next ? final_branch(block) : NULL;
    Block *taken = branch ? branch_target(function, branch)->block : NULL;
    const Arc *arcs = node->out;
    if (branch && taken != block->next && arcs[arcs[1].frequency > arcs[0].frequency].to->block != taken &&
        function->target->backend->invert_branch(function, branch, true)) {
        branch_target(function, branch)->block = otherwise;
        otherwise = taken;
    }
    attach_jump(block, otherwise);
}

/* Chains keep the order of their first nodes. */
static void lay_out(const Flow *flow, Link *links)
{
    Block *last = NULL;
    FOR_EACH_NODE (node, flow) {
        for (const Node *at = links[node->index].previous ? NULL : node; at; at = links[at->index].next) {
            if (last)
                block_move_after(at->block, last);
            last = at->block;
        }
    }
    FOR_EACH_NODE (node, flow)
        finish_block(node, links[node->index].otherwise);
}

bool place_blocks(Function *function)
{
    if (!function->first->next)
        return true;
    Arena arena = arena_make(function->context);
    Flow flow;
    Link *links =
        analyze_flow(&flow, function, &arena) ? arena_allocate(&arena, flow.count * sizeof *links) : NULL;
    if (links && form_chains(&flow, links, &arena))
        lay_out(&flow, links);
    arena_clear(&arena);
    return !function->context->failed;
}
