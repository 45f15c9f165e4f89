/* Translates terminators. Every block ends in explicit branches, even to the block that follows it.
 *
 * `br (a and b)` becomes a branch on a and then a branch on b, and likewise for `or`, as in LLVM. Each
 * compare can then be selected together with its branch, and no condition has to be computed into a
 * register. */
#include "irtranslator/translator.h"

/* How many nested levels of `and` and `or` become branches. This bounds the recursion and the number of new
 * blocks. */
enum { DEEPEST_SPLIT_CONDITION = 6 };

/* Records the edge from the builder's block to `target`, for its PHIs, and returns whether the edge is new.
 * All edges from one block are made before those from the next, so a repeated edge is the last in the
 * list. */
static bool note_incoming_edge(Translator *t, const IrBlock *target, Instruction *before)
{
    TranslatedBlock *state = &t->blocks[target->index];
    uint32_t count = state->incoming_edges.count;
    if (count && state->incoming_edges.items[count - 1].from == t->builder.block)
        return false;
    /* Constant PHI inputs will be built before `before`, or before the terminators if `before` is NULL. */
    return ARRAY_PUSH(t->scratch, state->incoming_edges,
                      (IncomingEdge){t->current, t->builder.block, before});
}

Block *record_edge_to(Translator *t, const IrBlock *target)
{
    note_incoming_edge(t, target, NULL);
    return t->blocks[target->index].block;
}

Block *add_edge_to(Translator *t, const IrBlock *target)
{
    Block *block = t->blocks[target->index].block;
    if (note_incoming_edge(t, target, NULL))
        block_append_successor(t->builder.block, block);
    return block;
}

/* Where a branch leads: to a block of the IR, or to the next test of a split condition. */
typedef struct BranchDestination {
    const IrBlock *target; /* NULL for a `link`. */
    Block *link;           /* A new block, which tests the next part of a split condition. */
} BranchDestination;

typedef struct LogicalOperation {
    Opcode opcode; /* G_AND, G_OR, or G_XOR for a negation of `left`. */
    const IrValue *left, *right;
} LogicalOperation;

static bool is_boolean_constant(const IrValue *value, bool truth)
{
    return value->opcode == IR_INTEGER && value->bits.word == truth;
}

static bool has_one_use_in_block(const Translator *t, const IrValue *value)
{
    return value->block == t->current && value->use_count == 1;
}

/* Matches a logical operation that only the branch uses. `select a, b, false` is a logical and, and `select
 * a, true, b` a logical or. */
static bool match_logic(const Translator *t, const IrValue *value, LogicalOperation *logic)
{
    IrValue *const *operands = value->operands;
    if (!has_one_use_in_block(t, value))
        return false;
    if (value->opcode == IR_SELECT) {
        bool is_and = is_boolean_constant(operands[2], false);
        *logic = (LogicalOperation){is_and ? G_AND : G_OR, operands[0], operands[is_and ? 1 : 2]};
        return is_and || is_boolean_constant(operands[1], true);
    }
    if (value->opcode != IR_ARITHMETIC)
        return false;
    *logic = (LogicalOperation){value->operation, operands[0], operands[1]};
    return logic->opcode == G_AND || logic->opcode == G_OR ||
           (logic->opcode == G_XOR && is_boolean_constant(operands[1], true));
}

static Block *destination_block(Translator *t, BranchDestination destination)
{
    return destination.target ? record_edge_to(t, destination.target) : destination.link;
}

/* Ends the builder's block with a branch on the condition, split into short-circuit branches where
 * possible. */
static void branch_on(Translator *t, const IrValue *condition, BranchDestination if_true,
                      BranchDestination if_false, unsigned depth)
{
    Builder *b = &t->builder;
    LogicalOperation logic;
    if (depth == DEEPEST_SPLIT_CONDITION || !match_logic(t, condition, &logic)) {
        Register reg = condition_of(t, condition);
        Block *taken = destination_block(t, if_true);
        build_branch_if(b, reg, taken, destination_block(t, if_false));
        return;
    }
    ARRAY_PUSH(t->scratch, t->maybe_dead, register_of(t, condition));
    if (logic.opcode == G_XOR) {
        branch_on(t, logic.left, if_false, if_true, depth + 1);
        return;
    }
    BranchDestination next = {.link = block_create(t->function, b->block)};
    branch_on(t, logic.left, logic.opcode == G_AND ? next : if_true, logic.opcode == G_AND ? if_false : next,
              depth + 1);
    builder_move(b, next.link, NULL);
    branch_on(t, logic.right, if_true, if_false, depth + 1);
}

static void translate_branch(Translator *t, const IrValue *branch)
{
    IrValue *const *operands = branch->operands;
    if (branch->operand_count == 1 || operands[1] == operands[2])
        build_branch(&t->builder, record_edge_to(t, operands[branch->operand_count - 1]->block));
    else
        branch_on(t, operands[0], (BranchDestination){operands[1]->block},
                  (BranchDestination){operands[2]->block}, 0);
}

/* Builds a trap if the target wants one for `unreachable`, except after a call that does not return. */
static void translate_unreachable(Translator *t, const IrValue *terminator)
{
    const IrValue *previous = NULL;
    for (const IrValue *at = t->current->first; at != terminator; at = at->next)
        previous = at;
    if (t->module->target->traps_when_unreachable && !t->module->omits_unreachable_traps &&
        !t->function->symbol->is_naked &&
        !(previous && previous->opcode == IR_CALL && call_never_returns(previous)))
        build_instruction(&t->builder, G_TRAP, 0);
}

static void translate_indirect_branch(Translator *t, const IrValue *branch)
{
    Register address = register_of(t, branch->operands[0]);
    add_use(t->function, build_instruction(&t->builder, G_BRINDIRECT, 1), address);
    for (uint32_t i = 1; i < branch->operand_count; i++)
        add_edge_to(t, branch->operands[i]->block);
}

Operand symbol_operand(Translator *t, const char *stem)
{
    Text name = arena_format(&t->function->arena, "<mcsymbol .L%s%u_%u>", stem, t->function->symbol->index,
                             t->label_count++);
    return text_operand(OPERAND_OPAQUE, name);
}

void build_label(Translator *t)
{
    add_operand(t->function, build_instruction(&t->builder, EH_LABEL, 1), symbol_operand(t, "unwind"));
}

/* The two labels delimit the code from which an exception reaches the landing pad. */
static void translate_invoke(Translator *t, const IrValue *invoke, Register *results)
{
    const IrBlock *normal = invoke->operands[invoke->operand_count - 2]->block;
    const IrBlock *pad = invoke->operands[invoke->operand_count - 1]->block;
    Instruction *start = build_instruction(&t->builder, G_INVOKE_REGION_START, 0);
    build_label(t);
    translate_call(t, invoke, results);
    build_label(t);
    build_branch(&t->builder, record_edge_to(t, normal));
    note_incoming_edge(t, pad, start);
    block_add_successor(t->builder.block, t->blocks[pad->index].block);
}

static void translate_resume(Translator *t, const IrValue *resume)
{
    const IrValue *exception = resume->operands[0];
    const Register *leaves = leaves_of(t, exception);
    if (leaves && exception->type->leaf_count)
        build_library_call(t, "_Unwind_Resume", NO_TYPE, leaves[0]);
    else
        REFUSE(t, "resume needs an exception");
}

void translate_terminator(Translator *t, const IrValue *terminator, Register *results)
{
    Block *first = t->builder.block;
    uint32_t first_new = t->function->block_count;
    switch (terminator->opcode) {
    case IR_BRANCH: translate_branch(t, terminator); break;
    case IR_RETURN: translate_return(t, terminator); break;
    case IR_SWITCH: translate_switch(t, terminator); break;
    case IR_INDIRECTBR: translate_indirect_branch(t, terminator); break;
    case IR_INVOKE: translate_invoke(t, terminator, results); break;
    case IR_CALLBR: translate_assembly(t, terminator, results); break;
    case IR_RESUME: translate_resume(t, terminator); break;
    default: translate_unreachable(t, terminator); break;
    }
    if (ir_takes_branch_weights(terminator) && terminator->text.length && function_is_optimized(t->function))
        apply_branch_weights(t, terminator, first, first_new);
}
