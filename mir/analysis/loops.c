/* Loops are found as by Tarjan and Havlak: innermost first, each collapsed into its header. A loop with
 * several entries gets the first that the search meets for its header. */
#include "mir/analysis/loops.h"

typedef struct Vertex {
    Block *block;
    struct Vertex *parent;          /* In the depth-first search. */
    struct Vertex *finished_before; /* The next in reverse post-order. */
    struct Vertex *last_descendant; /* Vertices are in the order in which the search enters them. */
    struct Vertex *header, *merged; /* Of the loop around it, and of the outermost found so far. */
    struct Vertex *next_pending;
    struct Predecessor *predecessors;
    uint32_t successors_left, size, next_free;
    bool is_header;
} Vertex;

typedef struct Predecessor {
    Vertex *vertex;
    struct Predecessor *next;
} Predecessor;

/* ---- Order ---- */

/* Takes the last successor first, so that the first comes first in reverse post-order. Returns the count. */
static uint32_t search(Flow *flow, Block *entry, Vertex *vertices, Vertex **of_block, Arena *arena)
{
    Vertex *newest = vertices, *finished = NULL;
    *newest = (Vertex){.block = entry, .successors_left = entry->successors.count};
    of_block[entry->id] = newest;
    for (Vertex *at = vertices; at;) {
        if (!at->successors_left) {
            at->last_descendant = newest;
            at->finished_before = finished;
            finished = at;
            at = at->parent;
            continue;
        }
        Block *next = at->block->successors.items[--at->successors_left].block;
        Predecessor *predecessor = arena_allocate(arena, sizeof *predecessor);
        if (!predecessor)
            return 0;
        predecessor->vertex = at;
        if (!of_block[next->id]) {
            *++newest = (Vertex){.block = next, .parent = at, .successors_left = next->successors.count};
            at = of_block[next->id] = newest;
        }
        predecessor->next = of_block[next->id]->predecessors;
        of_block[next->id]->predecessors = predecessor;
        flow->arc_count++;
    }
    return (uint32_t)(newest - vertices) + 1;
}

static Vertex *outermost(Vertex *vertex)
{
    for (; vertex->merged; vertex = vertex->merged)
        if (vertex->merged->merged)
            vertex->merged = vertex->merged->merged;
    return vertex;
}

/* Its loop has those of its descendants that lead back to it. */
static void collect_loop(Vertex *header)
{
    header->size = 1;
    for (Vertex *at = header, *pending = NULL; at; at = pending, pending = at ? at->next_pending : NULL) {
        for (const Predecessor *from = at->predecessors; from; from = from->next) {
            if (from->vertex < header || from->vertex > header->last_descendant)
                continue;
            header->is_header = true;
            Vertex *member = outermost(from->vertex);
            if (member == header)
                continue;
            member->header = member->merged = header;
            member->next_pending = pending;
            pending = member;
            header->size += member->size;
        }
    }
}

/* In reverse post-order, each takes the next places that are free in its loop. */
static void place_nodes(Flow *flow, Vertex *entry)
{
    uint32_t outside = 0;
    for (Vertex *at = entry; at; at = at->finished_before) {
        uint32_t *next_free = at->header ? &at->header->next_free : &outside;
        Node *node = &flow->nodes[*next_free],
             *outer = at->header ? flow->of_block[at->header->block->id] : NULL;
        *node = (Node){.block = at->block,
                       .index = *next_free,
                       .loop = at->is_header ? node : outer,
                       .outer = outer,
                       .loop_end = node + at->size};
        at->next_free = *next_free + 1;
        *next_free += at->size;
        flow->of_block[at->block->id] = node;
        flow->has_loops |= at->is_header;
    }
}

static void link_arcs(Flow *flow)
{
    Arc *arc = flow->arcs + flow->arc_count;
    FOR_EACH_NODE_BACKWARDS (node, flow) {
        node->out_count = node->block->successors.count;
        for (uint32_t i = node->out_count; i--;) {
            Node *to = flow->of_block[node->block->successors.items[i].block->id];
            *--arc = (Arc){node, to, to->in, 0};
            to->in = arc;
            to->in_count++;
        }
        node->out = arc;
    }
}

/* ---- Frequencies ---- */

/* Each operation on a float is a statement of its own, so that no compiler fuses two and rounds otherwise. */

#define ITERATIONS 10.0F
#define LEAST_FREQUENCY 1e-9F
#define MOST_FREQUENCY 1e12F

/* It ends in a trap, or in a call that never returns. */
static bool is_dead_end(const Block *block)
{
    return !block->successors.count &&
           !(block->last && instruction_is(block->function, block->last, RETURNS));
}

static float guess_weight(const Arc *arc)
{
    if (is_dead_end(arc->to->block))
        return 0.001F;
    return leaves_loop(arc) ? 1 / (ITERATIONS - 1) : 1;
}

/* MIR shows unknown probabilities as equal ones, so equal ones say nothing. */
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

static void share_frequency(Node *node)
{
    bool is_known = has_probabilities(node->block);
    float total = 0;
    FOR_EACH_ARC_OUT (arc, node) {
        arc->frequency = node->out_count == 1 ? 1
                         : is_known ? (float)node->block->successors.items[arc - node->out].probability + 1
                                    : guess_weight(arc);
        total += arc->frequency;
    }
    FOR_EACH_ARC_OUT (arc, node)
        arc->frequency *= node->frequency / total;
}

/* The arcs that have left a loop that is still open, and those of the loops around it. */
typedef struct Exits {
    Arc **arcs;
    uint32_t count, *first_of_loop;
} Exits;

/* Scales the exits so that the loop is left as often as it is entered. An arc that leaves several loops
 * counts for the innermost. */
static void close_loop(const Node *header, Exits *exits)
{
    uint32_t first = exits->first_of_loop[header->index];
    float total = 0;
    for (uint32_t i = first; i < exits->count; i++)
        total += exits->arcs[i]->frequency;
    for (uint32_t i = first; i < exits->count; i++)
        exits->arcs[i]->frequency *= header->frequency / ITERATIONS / total;
    exits->count = first;
}

static void estimate_frequencies(Flow *flow, Exits *exits)
{
    FOR_EACH_NODE (node, flow) {
        float sum = node == flow->nodes ? 1 : 0;
        for (const Arc *arc = node->in; arc && !is_back_arc(arc); arc = arc->next_in)
            sum += arc->frequency;
        if (is_loop_header(node)) {
            sum *= ITERATIONS;
            exits->first_of_loop[node->index] = exits->count;
        }
        node->frequency = MIN(MAX(sum, LEAST_FREQUENCY), MOST_FREQUENCY);
        share_frequency(node);
        FOR_EACH_ARC_OUT (arc, node)
            if (leaves_loop(arc))
                exits->arcs[exits->count++] = arc;
        for (const Node *loop = node->loop; loop && loop->loop_end == node + 1; loop = loop->outer)
            close_loop(loop, exits);
    }
}

bool analyze_flow(Flow *flow, Function *function, Arena *arena)
{
    *flow = (Flow){.of_block = ARENA_ARRAY(arena, Node *, function->block_count)};
    Vertex *vertices = arena_allocate(arena, function->block_count * sizeof *vertices);
    Vertex **of_block = ARENA_ARRAY(arena, Vertex *, function->block_count);
    if (!flow->of_block || !vertices || !of_block)
        return false;
    flow->count = search(flow, function->first, vertices, of_block, arena);
    flow->nodes = arena_allocate(arena, flow->count * sizeof(Node));
    flow->arcs = arena_allocate(arena, flow->arc_count * sizeof(Arc));
    Exits exits = {(Arc **)arena_allocate(arena, flow->arc_count * sizeof(Arc *)), 0,
                   arena_allocate(arena, flow->count * sizeof(uint32_t))};
    if (function->context->failed)
        return false;
    flow->end = flow->nodes + flow->count;
    for (uint32_t i = flow->count; i--;)
        collect_loop(&vertices[i]);
    place_nodes(flow, vertices);
    link_arcs(flow);
    estimate_frequencies(flow, &exits);
    return true;
}
