/* Finds the loops of an IR function, and gives them preheaders, as LLVM's LoopSimplify does. */
#include "ir/optimizer/optimize.h"

/* A switch is searched once for each loop that it enters. The bound keeps the time linear. */
enum { MOST_OPERANDS = 1024 };

/* Returns the loop forest by block index; NULL if the function is irreducible, and without memory. */
static const LoopVertex *find_vertices(IrOptimizer *o)
{
    const IrFunction *ir = o->ir;
    Graph graph;
    if (!ir_search_blocks(&graph, ir, o->arena))
        return NULL;
    bool is_reducible = false;
    const LoopVertex *vertices = graph_loops(&graph, o->arena, &is_reducible);
    return is_reducible ? vertices : NULL;
}

static IrBlock *existing_preheader(const IrLoop *loop)
{
    IrBlock *found = NULL;
    for (uint32_t i = 0; i < loop->header->predecessors.count; i++) {
        IrBlock *from = loop->header->predecessors.items[i];
        if (is_in_loop(loop, from))
            continue;
        if (found || !is_jump(from->last))
            return NULL;
        found = from;
    }
    return found;
}

static IrLoops list_loops(IrOptimizer *o)
{
    const IrFunction *ir = o->ir;
    IrLoops loops = {0};
    const LoopVertex *vertices = find_vertices(o);
    IrBlock **blocks = vertices ? ARENA_ARRAY(o->arena, IrBlock *, ir->order.count) : NULL;
    for (uint32_t i = 0; blocks && i < ir->order.count; i++)
        blocks[vertices[ir->order.items[i]->index].position] = ir->order.items[i];
    for (uint32_t i = 0; blocks && i < ir->order.count; i++) {
        const LoopVertex *vertex = &vertices[blocks[i]->index];
        IrLoop loop = {blocks[i], NULL, blocks + i, vertex->size, vertices};
        if (vertex->is_header) {
            loop.preheader = existing_preheader(&loop);
            ARRAY_PUSH(o->arena, loops, loop);
        }
    }
    return loops;
}

/* The phi's inputs from outside the loop move to a new phi in the preheader. */
static void split_phi(IrOptimizer *o, const IrLoop *loop, IrValue *phi, IrBlock *preheader)
{
    IrValue *merged = create_instruction(o, IR_PHI, phi->type, phi->operand_count, phi->origin);
    if (!merged)
        return;
    uint32_t kept = merged->operand_count = 0;
    for (uint32_t i = 0; i < phi->operand_count; i += 2) {
        IrValue *value = phi->operands[i], *label = phi->operands[i + 1];
        bool stays = is_in_loop(loop, label->block);
        IrValue **pair = stays ? &phi->operands[kept] : &merged->operands[merged->operand_count];
        pair[0] = value;
        pair[1] = label;
        *(stays ? &kept : &merged->operand_count) += 2;
    }
    phi->operands[kept] = merged->operand_count == 2 ? merged->operands[0] : merged;
    phi->operands[kept + 1] = &preheader->label;
    phi->operand_count = kept + 2;
    if (phi->operands[kept] == merged) {
        merged->next = preheader->first;
        preheader->first = merged;
    }
}

static void insert_preheader(IrOptimizer *o, const IrLoop *loop)
{
    IrBlock *header = loop->header;
    IrBlock *preheader = create_block_after(o, o->ir->blocks.items[header->index - 1]);
    if (!preheader)
        return;
    preheader->first = create_jump(o, header, (Origin){header->first->origin.offset, 0});
    for (IrValue *phi = header->first; phi->opcode == IR_PHI; phi = phi->next)
        split_phi(o, loop, phi, preheader);
    for (uint32_t i = 0; i < header->predecessors.count; i++)
        if (!is_in_loop(loop, header->predecessors.items[i]))
            redirect_edges(header->predecessors.items[i], header, preheader);
}

static bool has_analysable_loops(const IrFunction *ir)
{
    bool has_back_edge = false;
    for (uint32_t i = 0; i < ir->order.count; i++) {
        const IrBlock *block = ir->order.items[i];
        if (block->last->operand_count > MOST_OPERANDS)
            return false;
        for (uint32_t j = 0; j < block->successors.count; j++)
            has_back_edge |= ir_dominates(block->successors.items[j], block);
    }
    return has_back_edge && has_plain_edges(ir);
}

IrLoops find_loops(IrOptimizer *o)
{
    IrLoops loops = has_analysable_loops(o->ir) ? list_loops(o) : (IrLoops){0};
    for (uint32_t i = 0; i < loops.count; i++)
        if (!loops.items[i].preheader)
            insert_preheader(o, &loops.items[i]);
    if (o->new_blocks.count && update_control_flow(o))
        loops = list_loops(o);
    return o->context->failed ? (IrLoops){0} : loops;
}

bool is_exiting(const IrLoop *loop, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->successors.count; i++)
        if (!is_in_loop(loop, block->successors.items[i]))
            return true;
    return false;
}
