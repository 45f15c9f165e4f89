/* Builds the control-flow graph and the dominator tree of an IR function, and checks the rules that involve
 * several instructions. Each block must end in a terminator, and the ids must rise within each block. */
#include "ir/ir.h"

typedef struct FunctionChecker {
    IrTypes *types;
    IrFunction *function;
    Arena *arena;
    uint32_t *positions; /* By block index: the position among the predecessors of the block being checked. */
} FunctionChecker;

/* Records the instruction for the builder's message, and returns its location for the reader's. */
static Location blame(IrFunction *function, const IrValue *value)
{
    function->invalid_instruction = value;
    return ir_location(function->source, value);
}

static bool refuse(const FunctionChecker *checker, const IrValue *value, const char *message)
{
    return fail(checker->arena->context, blame(checker->function, value), "%s", message);
}

/* Adds the edges that leave `block`. */
static bool connect(FunctionChecker *checker, IrBlock *block)
{
    const IrValue *terminator = block->last;
    for (uint32_t i = 0; i < terminator->operand_count; i++) {
        if (terminator->operands[i]->opcode != IR_LABEL)
            continue;
        IrBlock *target = terminator->operands[i]->block;
        bool unwinds = terminator->opcode == IR_INVOKE && i + 1 == terminator->operand_count;
        if (target->index == 0)
            return refuse(checker, terminator, "nothing may branch to the entry block");
        if (unwinds != target->is_landing_pad)
            return refuse(checker, terminator,
                          unwinds ? "an invoke must unwind to a block that starts with a landingpad"
                                  : "only the unwinding of an invoke may reach a landingpad");
        uint32_t known = target->predecessors.count;
        if ((!known || target->predecessors.items[known - 1] != block) &&
            (!ARRAY_PUSH(checker->arena, target->predecessors, block) ||
             !ARRAY_PUSH(checker->arena, block->successors, target)))
            return false;
    }
    return true;
}

/* Trying the successors from last to first makes the reverse post-order resemble the order of the text. */
static inline bool successor_from_last(void *object, uint32_t position, GraphItem *successor)
{
    const IrBlock *block = object;
    if (position == block->successors.count)
        return false;
    IrBlock *found = block->successors.items[block->successors.count - 1 - position];
    *successor = (GraphItem){found, found->index};
    return true;
}

bool ir_search_blocks(Graph *graph, const IrFunction *function, Arena *arena)
{
    return graph_search(graph, arena, function->blocks.count, (GraphItem){function->blocks.items[0], 0},
                        successor_from_last);
}

/* Sets the function's reverse post-order, and each block's number in the dominator tree. */
static bool order_blocks(IrFunction *function, Arena *scratch)
{
    IrBlock **blocks = function->blocks.items;
    Graph graph;
    if (!ir_search_blocks(&graph, function, scratch))
        return false;
    const DominatorNode *tree = graph_dominators(&graph, scratch);
    if (scratch->context->failed)
        return false;
    function->order.count = graph.reached_count;
    for (uint32_t i = 0; i < graph.reached_count; i++) {
        uint32_t index = graph.nodes[graph.postorder[graph.reached_count - 1 - i]].id;
        IrBlock *block = function->order.items[i] = blocks[index];
        block->is_reachable = true;
        block->dominator = index ? blocks[tree[index].parent] : NULL;
        block->tree_number = tree[index].first;
        block->subtree_size = tree[index].count;
    }
    return true;
}

static bool fail_without_value(const FunctionChecker *checker, const IrValue *phi, const IrBlock *from)
{
    Text name = from->label.name;
    return fail(checker->arena->context, blame(checker->function, phi),
                "this phi lacks a value for a block that branches here%s%.*s", name.length ? ", %" : "",
                TEXT_FORMAT(name));
}

/* Each use of a constant has its own IrValue. Only integers are compared by value. */
static bool may_be_equal(const IrValue *a, const IrValue *b)
{
    return a == b || (a->is_constant && a->opcode == b->opcode &&
                      (a->opcode != IR_INTEGER || wide_equal(a->bits, b->bits)));
}

/* Sorts the phi's pairs into the order of the block's predecessors. A switch with several cases for one block
 * repeats its pair, and only the first is kept. */
static bool order_phi(FunctionChecker *checker, IrValue *phi)
{
    uint32_t count = phi->block->predecessors.count;
    IrValue **ordered = ARENA_ARRAY(checker->arena, IrValue *, 2 * (size_t)count);
    if (!ordered)
        return false;
    for (uint32_t i = 0; i < phi->operand_count; i += 2) {
        IrValue *value = phi->operands[i], *label = phi->operands[i + 1];
        uint32_t position = checker->positions[label->block->index];
        if (position >= count || phi->block->predecessors.items[position] != label->block)
            return refuse(checker, phi, "this phi names a block that does not branch here");
        IrValue **pair = &ordered[2 * position];
        if (pair[0] && !may_be_equal(pair[0], value))
            return refuse(checker, phi, "this phi has two different values for one block");
        pair[0] = value;
        pair[1] = label;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!ordered[2 * i])
            return fail_without_value(checker, phi, phi->block->predecessors.items[i]);
    phi->operands = ordered;
    phi->operand_count = 2 * count;
    return true;
}

static bool order_phis(FunctionChecker *checker, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        checker->positions[block->predecessors.items[i]->index] = i;
    for (IrValue *phi = block->first; phi->opcode == IR_PHI; phi = phi->next)
        if (!order_phi(checker, phi))
            return false;
    return true;
}

static bool fail_undominated(const FunctionChecker *checker, const IrValue *user, const IrValue *value)
{
    return fail(checker->arena->context, blame(checker->function, user),
                "the definition of %%%.*s does not dominate this use", TEXT_FORMAT(value->name));
}

/* Checks that each definition dominates its use, in a reachable block. */
static bool check_uses(const FunctionChecker *checker, const IrValue *user)
{
    const IrBlock *block = user->block;
    for (uint32_t i = 0; i < user->operand_count; i++) {
        const IrValue *value = user->operands[i];
        if (ir_is_instruction(value) &&
            !(value->block == block ? value->id < user->id : ir_dominates(value->block, block)))
            return fail_undominated(checker, user, value);
    }
    return true;
}

/* A phi uses each input at the end of the input's block. */
static bool check_phi_uses(const FunctionChecker *checker, const IrValue *phi)
{
    for (uint32_t i = 0; i < phi->operand_count; i += 2) {
        const IrValue *value = phi->operands[i];
        const IrBlock *block = phi->operands[i + 1]->block;
        if (ir_is_instruction(value) && block->is_reachable && !ir_dominates(value->block, block))
            return fail_undominated(checker, phi, value);
    }
    return true;
}

bool ir_check_return(IrTypes *types, IrFunction *function, const IrValue *instruction)
{
    const IrType *wanted = function->symbol->ir->prototype->result.type;
    const IrType *type =
        instruction->operand_count ? instruction->operands[0]->type : &types->plain[TYPE_VOID];
    return type == wanted ||
           fail(types->module->context, blame(function, instruction), "the function returns %s, not %s",
                ir_type_name(types, wanted), ir_type_name(types, type));
}

static bool check_block(FunctionChecker *checker, const IrBlock *block)
{
    if (block->first->opcode == IR_PHI && !order_phis(checker, block))
        return false;
    const IrValue *instruction = block->first;
    for (; instruction->opcode == IR_PHI; instruction = instruction->next)
        if (block->is_reachable && !check_phi_uses(checker, instruction))
            return false;
    for (const IrValue *first = instruction; instruction; instruction = instruction->next) {
        if ((instruction->opcode == IR_PHI || instruction->opcode == IR_LANDINGPAD) && instruction != first)
            return refuse(checker, instruction, "only phis may precede this instruction in its block");
        if (block->is_reachable && !check_uses(checker, instruction))
            return false;
    }
    if (block->index == 0 && (block->first->opcode == IR_PHI || block->is_landing_pad))
        return refuse(checker, block->first, "this instruction cannot stand in the entry block");
    return block->last->opcode != IR_RETURN ||
           ir_check_return(checker->types, checker->function, block->last);
}

/* Most blocks have at most two successors and two predecessors, so one allocation serves both lists. */
static bool give_edge_room(IrBlock *block, Arena *arena)
{
    enum { USUAL_EDGES = 2 };
    IrBlock **room = arena_allocate(arena, sizeof(IrBlock * [2 * USUAL_EDGES]));
    if (!room)
        return false;
    block->successors.items = room;
    block->predecessors.items = room + USUAL_EDGES;
    block->successors.capacity = block->predecessors.capacity = USUAL_EDGES;
    return true;
}

bool ir_check_function(IrTypes *types, IrFunction *function, Arena *arena)
{
    uint32_t count = function->blocks.count;
    FunctionChecker checker = {.types = types, .function = function, .arena = arena};
    checker.positions = ARENA_ARRAY(arena, uint32_t, count);
    if (!checker.positions || !ARRAY_RESERVE(arena, function->order, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        IrBlock *block = function->blocks.items[i];
        block->is_reachable = false;
        block->successors.count = block->predecessors.count = 0;
        if (!block->successors.capacity && !block->predecessors.capacity && !give_edge_room(block, arena))
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!connect(&checker, function->blocks.items[i]))
            return false;
    Arena scratch = arena_make(arena->context);
    bool is_ordered = order_blocks(function, &scratch);
    arena_clear(&scratch);
    if (!is_ordered)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!check_block(&checker, function->blocks.items[i]))
            return false;
    return true;
}
