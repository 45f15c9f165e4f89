/* Orders the blocks by their loops, and estimates how often each block and edge runs. */
#include "mir/analysis/loops.h"

#include "mir/analysis/control_flow.h"
#include "support/loop_forest.h"

/* Whether the block ends in a trap or a noreturn call. */
static bool is_dead_end(const Block *block)
{
    return !block->successors.count && !(block->last && instruction_is(block->last, RETURNS));
}

/* Puts each block's node at its position in the loop forest's order. link_edges and estimate_frequencies fill
 * in the edges and the frequency. */
static void order_nodes(LoopInfo *loops, const Graph *graph, const LoopVertex *vertices)
{
    CfgNode *nodes = loops->nodes, **of_block = loops->of_block;
    uint32_t edge_count = 0;
    bool has_loops = false;
    for (const GraphNode *at = graph->nodes + 1, *end = at + graph->reached_count; at < end; at++) {
        const LoopVertex *vertex = &vertices[at->id];
        CfgNode *node = of_block[at->id] = &nodes[vertex->position];
        CfgNode *parent_loop = vertex->header ? &nodes[vertex->header->position] : NULL;
        uint32_t out_count = graph_successor_count(at);
        node->block = at->object;
        node->in = NULL;
        node->index = vertex->position;
        node->out_count = out_count;
        node->in_count = 0;
        node->loop = vertex->is_header ? node : parent_loop;
        node->parent_loop = parent_loop;
        node->loop_end = node + vertex->size;
        node->is_dead_end = !out_count && is_dead_end(at->object);
        has_loops |= vertex->is_header;
        edge_count += out_count;
    }
    loops->has_loops = has_loops;
    loops->edge_count = edge_count;
}

/* No expression below both multiplies and adds floats: a compiler could fuse them and round differently. */
#define TRIP_COUNT 10.0F       /* The customary guess at the iterations of any loop. */
#define NORETURN_WEIGHT 0.001F /* For an edge to a trap or a noreturn call; an ordinary edge weighs 1. */
#define MIN_FREQUENCY 1e-9F    /* The bounds keep deep nests from underflowing or overflowing a float. */
#define MAX_FREQUENCY 1e12F

static float guess_weight(const CfgEdge *edge)
{
    if (edge->to->is_dead_end)
        return NORETURN_WEIGHT;
    return is_exit_edge(edge) ? 1 / (TRIP_COUNT - 1) : 1;
}

/* MIR text shows unknown probabilities as equal ones, so equal probabilities count as unknown. */
static bool has_probabilities(const Block *block)
{
    bool differ = false;
    for (uint32_t i = 0; i < block->successors.count; i++) {
        if (block->successors.items[i].probability == UNKNOWN_PROBABILITY)
            return false;
        differ |= block->successors.items[i].probability != block->successors.items[0].probability;
    }
    return differ;
}

/* Fills the edge array from its end, so that each list of in-edges comes out in the order of the sources. For
 * now, the `frequency` of an edge is its weight among the edges out of its node. */
static void link_edges(LoopInfo *loops)
{
    CfgNode **of_block = loops->of_block;
    CfgEdge *edge = loops->edges + loops->edge_count;
    FOR_EACH_NODE_BACKWARDS (node, loops) {
        const Edge *first = node->block->successors.items;
        bool is_known = node->out_count > 1 && has_probabilities(node->block);
        for (uint32_t i = node->out_count; i--;) {
            CfgNode *to = of_block[first[i].block->id];
            *--edge = (CfgEdge){node, to, to->in};
            edge->frequency = is_known ? (float)first[i].probability + 1 : guess_weight(edge);
            to->in = edge;
            to->in_count++;
        }
        node->out = edge;
    }
}

/* Divides a node's frequency among its out-edges, in proportion to their weights. */
static void distribute_frequency(CfgNode *node)
{
    if (node->out_count == 1) {
        node->out->frequency = node->frequency;
        return;
    }
    float total = 0;
    FOR_EACH_OUT_EDGE (edge, node)
        total += edge->frequency;
    FOR_EACH_OUT_EDGE (edge, node)
        edge->frequency *= node->frequency / total;
}

/* A stack of the exit edges of the loops that contain the current node, with the innermost loop's on top. */
typedef struct ExitStack {
    CfgEdge **edges;
    uint32_t count;
    uint32_t *first_of_loop; /* By the index of a header: where its loop's edges start. */
} ExitStack;

/* Scales and pops a loop's exits, so that the loop is left as often as it is entered. An edge that leaves
 * several loops counts for the innermost. */
static void close_loop(const CfgNode *header, ExitStack *exits)
{
    uint32_t first = exits->first_of_loop[header->index];
    float total = 0;
    for (uint32_t i = first; i < exits->count; i++)
        total += exits->edges[i]->frequency;
    for (uint32_t i = first; i < exits->count; i++)
        exits->edges[i]->frequency *= header->frequency / TRIP_COUNT / total;
    exits->count = first;
}

/* A node's frequency is the sum over its forward in-edges, times TRIP_COUNT if it is a header. */
static void estimate_frequencies(LoopInfo *loops, ExitStack *exits)
{
    FOR_EACH_NODE (node, loops) {
        float sum = node == loops->nodes ? 1 : 0;
        for (const CfgEdge *edge = node->in; edge && !is_back_edge(edge); edge = edge->next_in)
            sum += edge->frequency;
        if (is_loop_header(node)) {
            sum *= TRIP_COUNT;
            exits->first_of_loop[node->index] = exits->count;
        }
        node->frequency = MIN(MAX(sum, MIN_FREQUENCY), MAX_FREQUENCY);
        distribute_frequency(node);
        if (!node->loop)
            continue;
        FOR_EACH_OUT_EDGE (edge, node)
            if (!loop_contains(node->loop, edge->to))
                exits->edges[exits->count++] = edge;
        for (const CfgNode *loop = node->loop; loop && loop->loop_end == node + 1; loop = loop->parent_loop)
            close_loop(loop, exits);
    }
}

/* Searching the last successor first puts the first successor first in reverse post-order. */
static inline bool successor_from_last(void *object, uint32_t position, GraphItem *successor)
{
    const Block *block = object;
    if (position == block->successors.count)
        return false;
    Block *found = block->successors.items[block->successors.count - 1 - position].block;
    *successor = (GraphItem){found, found->id};
    return true;
}

/* Returns NULL without memory. */
static const LoopInfo *find_loops(Function *function, Arena *scratch)
{
    Graph graph = {0};
    LoopInfo *loops = ARENA_NEW(&function->arena, LoopInfo);
    if (!loops || (function->first &&
                   !graph_search(&graph, scratch, function->block_count,
                                 (GraphItem){function->first, function->first->id}, successor_from_last)))
        return NULL;
    loops->count = graph.reached_count;
    loops->nodes = arena_allocate(&function->arena, loops->count * sizeof(CfgNode));
    loops->of_block = ARENA_ARRAY(&function->arena, CfgNode *, function->block_count);
    const LoopVertex *vertices = graph_loops(&graph, scratch, &loops->is_reducible);
    if (function->context->failed)
        return NULL;
    loops->end = loops->nodes + loops->count;
    order_nodes(loops, &graph, vertices);
    loops->edges = arena_allocate(&function->arena, loops->edge_count * sizeof(CfgEdge));
    ExitStack exits = {(CfgEdge **)arena_allocate(scratch, loops->edge_count * sizeof(CfgEdge *))};
    exits.first_of_loop = arena_allocate(scratch, loops->count * sizeof(uint32_t));
    if (function->context->failed)
        return NULL;
    link_edges(loops);
    estimate_frequencies(loops, &exits);
    return loops;
}

/* The frequencies depend on which blocks return, and that can change without any change to the graph. */
static bool has_same_dead_ends(const LoopInfo *loops)
{
    FOR_EACH_NODE (node, loops)
        if (!node->out_count && node->is_dead_end != is_dead_end(node->block))
            return false;
    return true;
}

bool analyze_loops(LoopInfo *loops, Function *function)
{
    FlowAnalyses *flow = flow_analyses(function);
    if (flow && !(flow->loops && has_same_dead_ends(flow->loops))) {
        Arena scratch = arena_make(function->context);
        flow->loops = find_loops(function, &scratch);
        arena_clear(&scratch);
    }
    if (!flow || !flow->loops)
        return false;
    *loops = *flow->loops;
    return true;
}
