/* Terminators. Every block ends in explicit branches, even to the block that follows it. */
#include "irtranslator/translator.h"

/* The levels of `and` and `or` that become branches. */
enum { DEEPEST_CHAIN = 6 };

/* All edges of a block are made before those of the next, so a repeated one is the last in the list. */
static bool note_arrival(Translator *t, const IrBlock *target, Instruction *before)
{
    BlockState *state = &t->blocks[target->index];
    uint32_t count = state->arrivals.count;
    if (count && state->arrivals.items[count - 1].from == t->builder.block)
        return false;
    return ARRAY_PUSH(t->scratch, state->arrivals, (Arrival){t->current, t->builder.block, before});
}

Block *arrive_at(Translator *t, const IrBlock *target)
{
    note_arrival(t, target, NULL);
    return t->blocks[target->index].block;
}

Block *add_edge_to(Translator *t, const IrBlock *target)
{
    Block *block = t->blocks[target->index].block;
    if (note_arrival(t, target, NULL))
        block_append_successor(t->builder.block, block);
    return block;
}

/* ---- Conditional branches ----
 * `br (a and b)` becomes a branch on a, then one on b. Neither target has registers for conditions, and the
 * BPF verifier learns from a compare only if the program branches on it directly. */

/* A block of the IR, or else the next link of a chain. */
typedef struct Destination {
    const IrBlock *target;
    Block *link;
} Destination;

typedef struct Logic {
    Opcode opcode; /* G_AND, G_OR, or G_XOR for a negation of `left`. */
    const IrValue *left, *right;
} Logic;

static bool is_truth(const IrValue *value, bool truth)
{
    return value->opcode == IR_INTEGER && value->bits.word == truth;
}

static bool is_private(const Translator *t, const IrValue *value)
{
    return value->block == t->current && value->use_count == 1;
}

static bool match_logic(const Translator *t, const IrValue *value, Logic *logic)
{
    IrValue *const *operands = value->operands;
    if (!is_private(t, value))
        return false;
    if (value->opcode == IR_SELECT) {
        bool is_and = is_truth(operands[2], false);
        *logic = (Logic){is_and ? G_AND : G_OR, operands[0], operands[is_and ? 1 : 2]};
        return is_and || is_truth(operands[1], true);
    }
    if (value->opcode != IR_ARITHMETIC)
        return false;
    *logic = (Logic){value->operation, operands[0], operands[1]};
    return logic->opcode == G_AND || logic->opcode == G_OR ||
           (logic->opcode == G_XOR && is_truth(operands[1], true));
}

static Block *reach(Translator *t, Destination destination)
{
    return destination.target ? arrive_at(t, destination.target) : destination.link;
}

static void branch_on(Translator *t, const IrValue *condition, Destination if_true, Destination if_false,
                      unsigned depth)
{
    Builder *b = &t->builder;
    Logic logic;
    if (depth == DEEPEST_CHAIN || !match_logic(t, condition, &logic)) {
        Register reg = condition_of(t, condition);
        Block *taken = reach(t, if_true);
        build_branch_if(b, reg, taken, reach(t, if_false));
        return;
    }
    ARRAY_PUSH(t->scratch, t->perhaps_unused, register_of(t, condition));
    if (logic.opcode == G_XOR) {
        branch_on(t, logic.left, if_false, if_true, depth + 1);
        return;
    }
    Destination next = {.link = block_create(t->function, b->block)};
    branch_on(t, logic.left, logic.opcode == G_AND ? next : if_true, logic.opcode == G_AND ? if_false : next,
              depth + 1);
    builder_move(b, next.link, NULL);
    branch_on(t, logic.right, if_true, if_false, depth + 1);
}

static void translate_branch(Translator *t, const IrValue *branch)
{
    IrValue *const *operands = branch->operands;
    if (branch->operand_count == 1 || operands[1] == operands[2])
        build_branch(&t->builder, arrive_at(t, operands[branch->operand_count - 1]->block));
    else
        branch_on(t, operands[0], (Destination){operands[1]->block}, (Destination){operands[2]->block}, 0);
}

/* ---- The other terminators ---- */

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
    Buffer name = buffer_make(t->function->context);
    put_format(&name, "<mcsymbol .L%s%u_%u>", stem, t->function->symbol->index, t->label_count++);
    Text text = text_copy(&t->function->arena, (Text){name.data, name.length});
    buffer_release(&name);
    return text_operand(OPERAND_OPAQUE, text);
}

void build_label(Translator *t)
{
    add_operand(t->function, build_instruction(&t->builder, EH_LABEL, 1), symbol_operand(t, "unwind"));
}

static void translate_invoke(Translator *t, const IrValue *invoke, Register *results)
{
    const IrBlock *normal = invoke->operands[invoke->operand_count - 2]->block;
    const IrBlock *pad = invoke->operands[invoke->operand_count - 1]->block;
    Instruction *start = build_instruction(&t->builder, G_INVOKE_REGION_START, 0);
    build_label(t);
    translate_call(t, invoke, results);
    build_label(t);
    build_branch(&t->builder, arrive_at(t, normal));
    note_arrival(t, pad, start);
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
    case IR_INDIRECT_BRANCH: translate_indirect_branch(t, terminator); break;
    case IR_INVOKE: translate_invoke(t, terminator, results); break;
    case IR_CALL_BRANCH: translate_assembly(t, terminator, results); break;
    case IR_RESUME: translate_resume(t, terminator); break;
    default: translate_unreachable(t, terminator); break;
    }
    if (ir_takes_weights(terminator) && terminator->text.length && function_is_optimized(t->function))
        weigh_edges(t, terminator, first, first_new);
}
