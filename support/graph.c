/* Depth-first search, and dominators by the simple variant (path compression without balancing, O(E log N))
 * of Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph", 1979. */
#include "support/graph.h"

bool graph_create(Graph *graph, Arena *arena, uint32_t node_count)
{
    *graph = (Graph){arena, arena_allocate(arena, node_count * sizeof(GraphNode)), node_count};
    graph->preorder = arena_allocate(arena, node_count * sizeof(uint32_t));
    graph->postorder = arena_allocate(arena, node_count * sizeof(uint32_t));
    return graph->nodes && graph->preorder && graph->postorder;
}

void graph_search(Graph *graph, uint32_t entry)
{
    GraphNode *nodes = graph->nodes;
    uint32_t *preorder = graph->preorder, *postorder = graph->postorder, entered = 1;
    preorder[0] = entry;
    nodes[entry].number = 1;
    for (uint32_t id = entry;;) {
        GraphNode *node = &nodes[id];
        if (node->successors_tried < node->successor_count) {
            uint32_t next = node->successors[node->successors_tried++];
            if (nodes[next].number)
                continue;
            preorder[entered++] = id = next;
            nodes[next].number = entered;
            nodes[next].parent_number = node->number;
            continue;
        }
        node->last_descendant = entered;
        *postorder++ = id;
        if (id == entry)
            break;
        id = preorder[node->parent_number - 1];
    }
    graph->reached_count = entered;
}

bool graph_link_predecessors(Graph *graph)
{
    for (uint32_t i = 0; i < graph->reached_count; i++) {
        const GraphNode *node = &graph->nodes[graph->preorder[i]];
        GraphPredecessor *links = arena_allocate(graph->arena, node->successor_count * sizeof *links);
        if (!links)
            return false;
        for (uint32_t j = 0; j < node->successor_count; j++) {
            GraphNode *successor = &graph->nodes[node->successors[j]];
            links[j] = (GraphPredecessor){graph->preorder[i], successor->predecessors};
            successor->predecessors = &links[j];
        }
    }
    return true;
}

/* The paper's variables for one node. Vertices are indexed by preorder number, as are all these fields, and 0
 * stands for none. */
typedef struct DominatorVertex {
    uint32_t semidominator, dominator;
    uint32_t ancestor;               /* The parent in the forest of processed vertices. */
    uint32_t label;                  /* Has the least semidominator from here to just below `ancestor`. */
    uint32_t bucket, next_in_bucket; /* The list of vertices that have this one as semidominator. */
    uint32_t below;                  /* The child on the path that is being compressed. */
    uint32_t next_free;              /* The dominator-tree number for the next child. */
} DominatorVertex;

/* The paper's EVAL: the vertex with the least semidominator on the forest's path from `start` to just below
 * the root. Compresses that path. */
static uint32_t evaluate(DominatorVertex *vertices, uint32_t start)
{
    uint32_t at = start;
    for (; vertices[vertices[at].ancestor].ancestor; at = vertices[at].ancestor)
        vertices[vertices[at].ancestor].below = at;
    while (at != start) {
        const DominatorVertex *above = &vertices[at];
        at = above->below;
        if (vertices[above->label].semidominator < vertices[vertices[at].label].semidominator)
            vertices[at].label = above->label;
        vertices[at].ancestor = above->ancestor;
    }
    return vertices[start].label;
}

static void find_immediate_dominators(const Graph *graph, DominatorVertex *vertices)
{
    for (uint32_t at = 0; at <= graph->reached_count; at++)
        vertices[at] = (DominatorVertex){.semidominator = at, .label = at};
    for (uint32_t at = graph->reached_count; at > 1; at--) {
        const GraphNode *node = &graph->nodes[graph->preorder[at - 1]];
        DominatorVertex *vertex = &vertices[at], *parent = &vertices[node->parent_number];
        for (const GraphPredecessor *from = node->predecessors; from; from = from->next) {
            uint32_t candidate = vertices[evaluate(vertices, graph->nodes[from->id].number)].semidominator;
            vertex->semidominator = MIN(vertex->semidominator, candidate);
        }
        vertex->next_in_bucket = vertices[vertex->semidominator].bucket;
        vertices[vertex->semidominator].bucket = at;
        vertex->ancestor = node->parent_number;
        for (; parent->bucket; parent->bucket = vertices[parent->bucket].next_in_bucket) {
            uint32_t least = evaluate(vertices, parent->bucket);
            DominatorVertex *waiting = &vertices[parent->bucket];
            bool is_deferred = vertices[least].semidominator < waiting->semidominator;
            waiting->dominator = is_deferred ? least : node->parent_number;
        }
    }
    /* A deferred vertex has the same immediate dominator as the vertex that was noted for it. */
    for (uint32_t at = 2; at <= graph->reached_count; at++)
        if (vertices[at].dominator != vertices[at].semidominator)
            vertices[at].dominator = vertices[vertices[at].dominator].dominator;
}

/* A dominator precedes what it dominates in the search's preorder. So a backward sweep sums the sizes of the
 * subtrees, and a forward sweep hands out their ranges of numbers. */
static void number_tree(const Graph *graph, DominatorVertex *vertices, DominatorNode *tree)
{
    for (uint32_t at = graph->reached_count; at > 1; at--) {
        DominatorNode *node = &tree[graph->preorder[at - 1]];
        node->parent = graph->preorder[vertices[at].dominator - 1];
        node->count++;
        tree[node->parent].count += node->count;
    }
    tree[graph->preorder[0]] = (DominatorNode){graph->preorder[0], 0, graph->reached_count};
    vertices[1].next_free = 1;
    for (uint32_t at = 2; at <= graph->reached_count; at++) {
        DominatorNode *node = &tree[graph->preorder[at - 1]];
        node->first = vertices[vertices[at].dominator].next_free;
        vertices[vertices[at].dominator].next_free += node->count;
        vertices[at].next_free = node->first + 1;
    }
}

DominatorNode *graph_dominators(Graph *graph, Arena *arena)
{
    DominatorNode *tree = ARENA_ARRAY(arena, DominatorNode, graph->node_count);
    DominatorVertex *vertices = arena_allocate(graph->arena, (graph->reached_count + 1) * sizeof *vertices);
    if (!tree || !vertices || !graph_link_predecessors(graph))
        return NULL;
    if (graph->reached_count) {
        find_immediate_dominators(graph, vertices);
        number_tree(graph, vertices, tree);
    }
    return tree;
}
