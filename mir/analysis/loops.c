/* Finds loops, orders the blocks, and estimates how often each block and edge runs.
 *
 * Loops are found innermost first, and each is collapsed into its header by union-find, after Havlak,
 * "Nesting of Reducible and Irreducible Loops", 1997. The header of an irreducible loop is the entry that the
 * depth-first search meets first; its other entries are ignored. */
#include "mir/analysis/loops.h"

#include "mir/analysis/control_flow.h"

/* The state of one block while loops are found. */
typedef struct LoopVertex {
    struct LoopVertex *header; /* Of the innermost loop around this block, other than its own. */
    struct LoopVertex *merged; /* The union-find link, towards the outermost header found so far. */
    struct LoopVertex *next_pending;
    uint32_t size;      /* The blocks in this header's loop; 1 for any other block. */
    uint32_t next_free; /* Of a header: the node index for the next block of its loop. */
    bool is_header;
} LoopVertex;

static LoopVertex *outermost(LoopVertex *vertex)
{
    for (; vertex->merged; vertex = vertex->merged)
        if (vertex->merged->merged)
            vertex->merged = vertex->merged->merged;
    return vertex;
}

/* The loop of block `id`, if there is one, consists of its descendants in the search tree that lead back to
 * it. */
static void collect_loop(const Graph *graph, LoopVertex *vertices, uint32_t id)
{
    LoopVertex *header = &vertices[id], *pending = header;
    *header = (LoopVertex){.size = 1};
    while (pending) {
        const GraphPredecessor *from = graph->nodes[pending - vertices].predecessors;
        pending = pending->next_pending;
        for (; from; from = from->next) {
            uint32_t number = graph->nodes[from->id].number;
            if (number < graph->nodes[id].number || number > graph->nodes[id].last_descendant)
                continue;
            header->is_header = true;
            LoopVertex *member = outermost(&vertices[from->id]);
            if (member == header)
                continue;
            member->header = member->merged = header;
            member->next_pending = pending;
            pending = member;
            header->size += member->size;
        }
    }
}

/* In reverse post-order, each block takes the next free index in its loop. A header reserves the indices for
 * its whole loop. */
static void order_nodes(LoopInfo *loops, const Graph *graph, LoopVertex *vertices)
{
    uint32_t next_outside_loops = 0;
    for (uint32_t i = graph->reached_count; i--;) {
        uint32_t id = graph->postorder[i];
        LoopVertex *vertex = &vertices[id];
        uint32_t *next_free = vertex->header ? &vertex->header->next_free : &next_outside_loops;
        CfgNode *node = loops->of_block[id] = &loops->nodes[*next_free];
        CfgNode *parent_loop = vertex->header ? loops->of_block[vertex->header - vertices] : NULL;
        *node = (CfgNode){.block = graph->nodes[id].item,
                          .index = *next_free,
                          .loop = vertex->is_header ? node : parent_loop,
                          .parent_loop = parent_loop,
                          .loop_end = node + vertex->size};
        vertex->next_free = *next_free + 1;
        *next_free += vertex->size;
        loops->has_loops |= vertex->is_header;
        loops->edge_count += node->block->successors.count;
    }
}

static void link_edges(LoopInfo *loops)
{
    CfgEdge *edge = loops->edges + loops->edge_count;
    FOR_EACH_NODE_BACKWARDS (node, loops) {
        node->out_count = node->block->successors.count;
        for (uint32_t i = node->out_count; i--;) {
            CfgNode *to = loops->of_block[node->block->successors.items[i].block->id];
            *--edge = (CfgEdge){node, to, to->in, 0};
            to->in = edge;
            to->in_count++;
        }
        node->out = edge;
    }
}

/* No expression below both multiplies and adds floats: a compiler could fuse them and round differently. */
#define TRIP_COUNT 10.0F /* The customary guess at the iterations of any loop. */
#define NORETURN_WEIGHT \
    0.001F /* Of an edge to a trap or to a call that never returns; an ordinary edge has 1. */
#define MIN_FREQUENCY 1e-9F /* The bounds keep deep nests from underflowing or overflowing a float. */
#define MAX_FREQUENCY 1e12F

static float guess_weight(const CfgEdge *edge)
{
    const Block *to = edge->to->block;
    if (!to->successors.count && !(to->last && instruction_is(to->function, to->last, RETURNS)))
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

/* Divides a node's frequency among its out-edges, in proportion to their weights. */
static void distribute_frequency(CfgNode *node)
{
    bool is_known = has_probabilities(node->block);
    float total = 0;
    FOR_EACH_OUT_EDGE (edge, node) {
        if (is_known)
            edge->frequency = (float)node->block->successors.items[edge - node->out].probability + 1;
        else
            edge->frequency = node->out_count == 1 ? 1 : guess_weight(edge);
        total += edge->frequency;
    }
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
        FOR_EACH_OUT_EDGE (edge, node)
            if (is_exit_edge(edge))
                exits->edges[exits->count++] = edge;
        for (const CfgNode *loop = node->loop; loop && loop->loop_end == node + 1; loop = loop->parent_loop)
            close_loop(loop, exits);
    }
}

bool analyze_loops(LoopInfo *loops, Function *function, Arena *arena)
{
    /* Searching the last successor first puts the first successor first in reverse post-order. */
    Graph graph;
    if (!search_blocks(&graph, function, LAST_SUCCESSOR_FIRST, arena) || !graph_link_predecessors(&graph))
        return false;
    *loops = (LoopInfo){.nodes = arena_allocate(arena, graph.reached_count * sizeof(CfgNode)),
                        .count = graph.reached_count};
    loops->of_block = ARENA_ARRAY(arena, CfgNode *, function->block_count);
    LoopVertex *vertices = arena_allocate(arena, function->block_count * sizeof *vertices);
    if (function->context->failed)
        return false;
    loops->end = loops->nodes + loops->count;
    for (uint32_t i = graph.reached_count; i--;)
        collect_loop(&graph, vertices, graph.preorder[i]);
    order_nodes(loops, &graph, vertices);
    loops->edges = arena_allocate(arena, loops->edge_count * sizeof(CfgEdge));
    ExitStack exits = {(CfgEdge **)arena_allocate(arena, loops->edge_count * sizeof(CfgEdge *))};
    exits.first_of_loop = arena_allocate(arena, loops->count * sizeof(uint32_t));
    if (function->context->failed)
        return false;
    link_edges(loops);
    estimate_frequencies(loops, &exits);
    return true;
}
