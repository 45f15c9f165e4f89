/* Lengauer and Tarjan's algorithm with path compression, in O(edges * log blocks) and without recursion. */
#include "mir/analysis/dominators.h"

/* Vertices are numbered from 1, in the order in which a depth-first search enters them. 0 is none. */
typedef struct Vertex {
    Block *block;
    uint32_t parent, successors_tried;
    uint32_t semidominator, dominator;
    uint32_t ancestor, best; /* In the forest of finished vertices: the least semidominator on the way up. */
    uint32_t bucket, next_in_bucket; /* The vertices whose semidominator this is. */
    uint32_t below;                  /* The way back down, while a path is compressed. */
} Vertex;

/* Returns how many it reached. */
static uint32_t search(Block *entry, Vertex *vertices, uint32_t *numbers)
{
    uint32_t count = numbers[entry->id] = 1;
    vertices[1] = (Vertex){.block = entry, .semidominator = 1, .best = 1};
    for (uint32_t at = 1; at;) {
        Vertex *vertex = &vertices[at];
        if (vertex->successors_tried == vertex->block->successors.count) {
            at = vertex->parent;
            continue;
        }
        Block *next = vertex->block->successors.items[vertex->successors_tried++].block;
        if (!numbers[next->id]) {
            numbers[next->id] = ++count;
            vertices[count] = (Vertex){.block = next, .parent = at, .semidominator = count, .best = count};
            at = count;
        }
    }
    return count;
}

/* The vertex with the least semidominator between `start` and the root of its tree in the forest. */
static uint32_t evaluate(Vertex *vertices, uint32_t start)
{
    uint32_t at = start;
    for (; vertices[vertices[at].ancestor].ancestor; at = vertices[at].ancestor)
        vertices[vertices[at].ancestor].below = at;
    while (at != start) {
        const Vertex *above = &vertices[at];
        Vertex *vertex = &vertices[at = above->below];
        if (vertices[above->best].semidominator < vertices[vertex->best].semidominator)
            vertex->best = above->best;
        vertex->ancestor = above->ancestor;
    }
    return vertices[start].best;
}

static void find_dominators(Vertex *vertices, uint32_t count, const uint32_t *numbers,
                            const BlockList *predecessors)
{
    for (uint32_t at = count; at > 1; at--) {
        Vertex *vertex = &vertices[at], *parent = &vertices[vertex->parent];
        const BlockList *list = &predecessors[vertex->block->id];
        for (uint32_t i = 0; i < list->count; i++) {
            uint32_t from = numbers[list->items[i]->id];
            uint32_t candidate = from ? vertices[evaluate(vertices, from)].semidominator : at;
            vertex->semidominator = MIN(vertex->semidominator, candidate);
        }
        vertex->next_in_bucket = vertices[vertex->semidominator].bucket;
        vertices[vertex->semidominator].bucket = at;
        vertex->ancestor = vertex->parent;
        for (; parent->bucket; parent->bucket = vertices[parent->bucket].next_in_bucket) {
            uint32_t best = evaluate(vertices, parent->bucket);
            Vertex *waiting = &vertices[parent->bucket];
            waiting->dominator =
                vertices[best].semidominator < waiting->semidominator ? best : vertex->parent;
        }
    }
    for (uint32_t at = 2; at <= count; at++)
        if (vertices[at].dominator != vertices[at].semidominator)
            vertices[at].dominator = vertices[vertices[at].dominator].dominator;
}

/* A dominator has a lower number than what it dominates, so one sweep down sums the subtrees and one sweep up
 * hands out their ranges. */
static void number_tree(const Vertex *vertices, uint32_t count, DominatorNode *tree, uint32_t *next_free)
{
    for (uint32_t at = count; at; at--) {
        DominatorNode *node = &tree[vertices[at].block->id];
        node->count++;
        node->parent = vertices[vertices[at].dominator].block;
        if (node->parent)
            tree[node->parent->id].count += node->count;
    }
    for (uint32_t at = 1; at <= count; at++) {
        DominatorNode *node = &tree[vertices[at].block->id];
        if (node->parent) {
            node->first = next_free[node->parent->id];
            next_free[node->parent->id] += node->count;
        }
        next_free[vertices[at].block->id] = node->first + 1;
    }
}

const DominatorNode *dominator_tree(Function *function, const BlockList *predecessors)
{
    Arena scratch = arena_make(function->context);
    DominatorNode *tree = ARENA_ARRAY(&function->arena, DominatorNode, function->block_count);
    Vertex *vertices = ARENA_ARRAY(&scratch, Vertex, (size_t)function->block_count + 1);
    uint32_t *numbers = ARENA_ARRAY(&scratch, uint32_t, function->block_count);
    bool has_memory = tree && vertices && numbers && predecessors;
    if (has_memory && function->first) {
        uint32_t count = search(function->first, vertices, numbers);
        find_dominators(vertices, count, numbers, predecessors);
        number_tree(vertices, count, tree, numbers);
    }
    arena_clear(&scratch);
    return has_memory ? tree : NULL;
}
