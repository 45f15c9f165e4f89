/* The control-flow graph of a function, and the rules that need it. */
#include "ir/ir.h"

/* A reachable block. Blocks are numbered from 1 in the order in which a depth-first search meets them. */
typedef struct Vertex {
    IrBlock *block;
    uint32_t parent, successors_tried;
    uint32_t semi, ancestor, best, bucket, next_in_bucket, dominator;
    uint32_t dominated, next_place;
} Vertex;

typedef struct Flow {
    IrTypes *types;
    IrFunction *function;
    Arena *arena;
    Vertex *vertices;
    uint32_t count;
    uint32_t *numbers; /* By block index; 0 if it is unreachable. */
    uint32_t *scratch; /* A word for each block. */
} Flow;

static Location blame(const Flow *flow, const IrValue *value)
{
    flow->function->culprit = value;
    return ir_location(flow->function->source, value);
}

static bool refuse(const Flow *flow, const IrValue *value, const char *message)
{
    return fail(flow->arena->context, blame(flow, value), "%s", message);
}

/* ---- The graph ---- */

static bool connect(Flow *flow, IrBlock *block)
{
    const IrValue *terminator = block->last;
    for (uint32_t i = 0; i < terminator->operand_count; i++) {
        if (terminator->operands[i]->opcode != IR_LABEL)
            continue;
        IrBlock *target = terminator->operands[i]->block;
        bool unwinds = terminator->opcode == IR_INVOKE && i + 1 == terminator->operand_count;
        if (target->index == 0)
            return refuse(flow, terminator, "nothing may branch to the entry block");
        if (unwinds != target->is_landing_pad)
            return refuse(flow, terminator,
                          unwinds ? "an invoke must unwind to a block that starts with a landingpad"
                                  : "only the unwinding of an invoke may reach a landingpad");
        uint32_t known = target->predecessors.count;
        if ((!known || target->predecessors.items[known - 1] != block) &&
            (!ARRAY_PUSH(flow->arena, target->predecessors, block) ||
             !ARRAY_PUSH(flow->arena, block->successors, target)))
            return false;
    }
    return true;
}

static uint32_t enter(Flow *flow, IrBlock *block, uint32_t parent)
{
    uint32_t number = flow->numbers[block->index] = ++flow->count;
    flow->vertices[number] =
        (Vertex){.block = block, .parent = parent, .semi = number, .best = number, .dominated = 1};
    block->is_reachable = true;
    return number;
}

/* Successors are tried last to first, so that the order resembles that of the text. */
static void search(Flow *flow)
{
    IrBlock **order = flow->function->order.items;
    uint32_t finished = 0;
    for (uint32_t current = enter(flow, flow->function->blocks.items[0], 0); current;) {
        Vertex *vertex = &flow->vertices[current];
        uint32_t left = vertex->block->successors.count - vertex->successors_tried++;
        if (!left) {
            order[finished++] = vertex->block;
            current = vertex->parent;
        } else if (!vertex->block->successors.items[left - 1]->is_reachable) {
            current = enter(flow, vertex->block->successors.items[left - 1], current);
        }
    }
    for (uint32_t i = 0; i < finished / 2; i++) {
        IrBlock *swapped = order[i];
        order[i] = order[finished - 1 - i];
        order[finished - 1 - i] = swapped;
    }
    flow->function->order.count = finished;
}

/* ---- Dominators, after Lengauer and Tarjan ---- */

/* The vertex with the least semidominator on the linked path above `start`, which this compresses. */
static uint32_t evaluate(Flow *flow, uint32_t start)
{
    Vertex *v = flow->vertices;
    uint32_t depth = 0;
    for (uint32_t at = start; v[v[at].ancestor].ancestor; at = v[at].ancestor)
        flow->scratch[depth++] = at;
    while (depth) {
        Vertex *vertex = &v[flow->scratch[--depth]], *above = &v[vertex->ancestor];
        if (v[above->best].semi < v[vertex->best].semi)
            vertex->best = above->best;
        vertex->ancestor = above->ancestor;
    }
    return v[start].best;
}

static void find_dominators(Flow *flow)
{
    Vertex *v = flow->vertices;
    for (uint32_t number = flow->count; number > 1; number--) {
        Vertex *vertex = &v[number];
        for (uint32_t i = 0; i < vertex->block->predecessors.count; i++) {
            uint32_t predecessor = flow->numbers[vertex->block->predecessors.items[i]->index];
            uint32_t semi = predecessor ? v[evaluate(flow, predecessor)].semi : number;
            vertex->semi = MIN(vertex->semi, semi);
        }
        vertex->next_in_bucket = v[vertex->semi].bucket;
        v[vertex->semi].bucket = number;
        vertex->ancestor = vertex->parent;
        for (uint32_t waiting = v[vertex->parent].bucket; waiting; waiting = v[waiting].next_in_bucket) {
            uint32_t least = evaluate(flow, waiting);
            v[waiting].dominator = v[least].semi < v[waiting].semi ? least : vertex->parent;
        }
        v[vertex->parent].bucket = 0;
    }
    for (uint32_t number = 2; number <= flow->count; number++)
        if (v[number].dominator != v[number].semi)
            v[number].dominator = v[v[number].dominator].dominator;
}

/* A dominator has a smaller number than what it dominates, so two sweeps do the work of a tree walk. */
static void place_vertices(Flow *flow)
{
    Vertex *v = flow->vertices;
    for (uint32_t number = flow->count; number > 1; number--)
        v[v[number].dominator].dominated += v[number].dominated;
    for (uint32_t number = 1; number <= flow->count; number++) {
        Vertex *dominator = &v[v[number].dominator];
        IrBlock *block = v[number].block;
        block->dominator = dominator->block;
        block->place = dominator->next_place;
        block->dominated = v[number].dominated;
        v[number].next_place = block->place + 1;
        dominator->next_place += v[number].dominated;
    }
}

/* ---- The rules ---- */

static bool fail_without_value(const Flow *flow, const IrValue *phi, const IrBlock *from)
{
    Text name = from->label.name;
    return fail(flow->arena->context, blame(flow, phi),
                "this phi lacks a value for a block that branches here%s%.*s", name.length ? ", %" : "",
                TEXT_FORMAT(name));
}

/* `scratch` has each predecessor's position in the list. A switch with several cases for one block repeats
 * its pair, and only the first is kept. */
static bool order_phi(Flow *flow, IrValue *phi)
{
    uint32_t count = phi->block->predecessors.count;
    IrValue **ordered = ARENA_ARRAY(flow->arena, IrValue *, 2 * (size_t)count);
    if (!ordered)
        return false;
    for (uint32_t i = 0; i < phi->operand_count; i += 2) {
        IrValue *value = phi->operands[i], *label = phi->operands[i + 1];
        uint32_t position = flow->scratch[label->block->index];
        if (position >= count || phi->block->predecessors.items[position] != label->block)
            return refuse(flow, phi, "this phi names a block that does not branch here");
        IrValue **pair = &ordered[2 * position];
        if (pair[0] && pair[0] != value &&
            (!value->is_constant || value->opcode != pair[0]->opcode ||
             (value->opcode == IR_INTEGER && !wide_equal(value->bits, pair[0]->bits))))
            return refuse(flow, phi, "this phi has two different values for one block");
        pair[0] = value;
        pair[1] = label;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!ordered[2 * i])
            return fail_without_value(flow, phi, phi->block->predecessors.items[i]);
    phi->operands = ordered;
    phi->operand_count = 2 * count;
    return true;
}

static bool order_phis(Flow *flow, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        flow->scratch[block->predecessors.items[i]->index] = i;
    for (IrValue *phi = block->first; phi->opcode == IR_PHI; phi = phi->next)
        if (!order_phi(flow, phi))
            return false;
    return true;
}

/* A PHI uses each value at the end of the block that it comes from. */
static bool check_uses(const Flow *flow, const IrValue *user)
{
    bool is_phi = user->opcode == IR_PHI;
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrValue *value = user->operands[i];
        if (!value->block || value->opcode == IR_LABEL)
            continue;
        const IrBlock *block = is_phi ? user->operands[i + 1]->block : user->block;
        if (value->block == block ? !is_phi && value->id >= user->id
                                  : block->is_reachable && !ir_dominates(value->block, block))
            return fail(flow->arena->context, blame(flow, user),
                        "the definition of %%%.*s does not dominate this use", TEXT_FORMAT(value->name));
    }
    return true;
}

bool ir_check_return(IrTypes *types, IrFunction *function, const IrValue *instruction)
{
    const Flow *flow = &(Flow){.types = types, .function = function};
    const IrType *wanted = flow->function->symbol->ir->interface->result.type;
    const IrType *type =
        instruction->operand_count ? instruction->operands[0]->type : &flow->types->plain[TYPE_VOID];
    return type == wanted ||
           fail(types->module->context, blame(flow, instruction), "the function returns %s, not %s",
                ir_type_name(flow->types, wanted), ir_type_name(flow->types, type));
}

static bool check_block(Flow *flow, const IrBlock *block)
{
    if (block->first->opcode == IR_PHI && !order_phis(flow, block))
        return false;
    bool follows_phis = true;
    for (const IrValue *instruction = block->first; instruction; instruction = instruction->next) {
        if (!follows_phis && (instruction->opcode == IR_PHI || instruction->opcode == IR_LANDING_PAD))
            return refuse(flow, instruction, "only phis may precede this instruction in its block");
        follows_phis = instruction->opcode == IR_PHI;
        if (block->is_reachable && !check_uses(flow, instruction))
            return false;
    }
    if (block->index == 0 && (block->first->opcode == IR_PHI || block->is_landing_pad))
        return refuse(flow, block->first, "this instruction cannot stand in the entry block");
    return block->last->opcode != IR_RETURN || ir_check_return(flow->types, flow->function, block->last);
}

bool ir_check_function(IrTypes *types, IrFunction *function, Arena *arena)
{
    uint32_t count = function->blocks.count;
    Flow flow = {.types = types, .function = function, .arena = arena};
    flow.vertices = ARENA_ARRAY(arena, Vertex, count + 1);
    flow.numbers = ARENA_ARRAY(arena, uint32_t, count);
    flow.scratch = ARENA_ARRAY(arena, uint32_t, count);
    if (!flow.vertices || !flow.numbers || !flow.scratch || !ARRAY_RESERVE(arena, function->order, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *block = function->blocks.items[i];
        block->is_reachable = false;
        block->successors.count = block->predecessors.count = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!connect(&flow, function->blocks.items[i]))
            return false;
    search(&flow);
    find_dominators(&flow);
    place_vertices(&flow);
    for (uint32_t i = 0; i < count; i++)
        if (!check_block(&flow, function->blocks.items[i]))
            return false;
    return true;
}
