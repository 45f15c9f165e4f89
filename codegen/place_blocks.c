/* Block placement after Pettis and Hansen: the most valuable arcs, one by one, join blocks into chains.
 *
 * The value of an arc is the jumps that are not run if it falls through. A conditional branch costs the same
 * whether it is taken or not, so it needs just one of its two successors after it, and either will do:
 * each of its arcs is worth the rarer of them, less the chance that the other one falls through.
 *
 * Between equals, the way that does some work falls through, and the one that skips it is the branch. BPF's
 * verifier goes straight on first, and cuts a later path short only if it knows at least as much there as on
 * an earlier one. The skipping path knows most. Taken first in a loop, it makes each round's state a new one,
 * and all that follows is verified once for each. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "codegen/effects.h"
#include "mir/analysis/loops.h"

#include <stdlib.h>

typedef struct Link {
    Block *otherwise;
    const Node *next, *previous;
    const Node *other_end; /* For the first and the last of a chain. */
} Link;

typedef struct Bid {
    const Arc *arc;
    float value;
    bool skips;
} Bid;

/* A constant, a copy, a spill or a reload. */
static bool only_moves(const Function *function, const Instruction *instruction)
{
    if (instruction_is(function, instruction, LOADS | STORES))
        return spill_slot_of(function, instruction->access);
    Effects effects = effects_of(function, instruction);
    return !instruction_is(function, instruction, CALLS) && !(effects.reads & effects.writes);
}

/* It leads to a join, with nothing computed on the way. */
static bool skips_work(const Arc *arc)
{
    const Block *block = arc->to->block;
    if (arc->to->in_count > 1)
        return true;
    const Instruction *at = block->first;
    while (arc->to->out_count == 1 && at && only_moves(block->function, at))
        at = at->next;
    return !at;
}

static int compare_bids(const void *left, const void *right)
{
    const Bid *a = left, *b = right;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    if (a->arc->frequency != b->arc->frequency)
        return a->arc->frequency > b->arc->frequency ? -1 : 1;
    if (a->skips != b->skips)
        return a->skips ? 1 : -1;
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
    if (!function->target->codegen->invert_branch(function, branch, false))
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
            bids[count++] = (Bid){arc, value, arc->from->out_count == 2 && skips_work(arc)};
    }
    qsort(bids, count, sizeof *bids, compare_bids);
    for (size_t i = 0; i < count; i++)
        join_chains(bids[i].arc, links);
    return true;
}

/* A branch with neither successor after it is followed by a jump, which should be the rarer way. */
static const Arc *better_branch(const Node *node)
{
    const Arc *arcs = node->out;
    if (arcs[0].frequency != arcs[1].frequency)
        return &arcs[arcs[1].frequency > arcs[0].frequency];
    return &arcs[skips_work(&arcs[1]) && !skips_work(&arcs[0])];
}

static void finish_block(const Node *node, Block *otherwise)
{
    Block *block = node->block;
    Function *function = block->function;
    Instruction *branch = node->out_count == 2 && otherwise != block->next ? final_branch(block) : NULL;
    Block *taken = branch ? branch_target(function, branch)->block : NULL;
    if (branch && taken != block->next && better_branch(node)->to->block != taken &&
        function->target->codegen->invert_branch(function, branch, true)) {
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
