/* Selects one instruction: finds the first pattern that matches, and emits its right side. */
#include "isel/select.h"

#include "mir/rewrite/observer.h"
#include "mir/text/error.h"

#include <gisel/rules.h>

static void emit_instruction(Selection *selection, const TreeNode *node, const Register *results);

static Operand emit_operand(Selection *selection, const TreeNode *node)
{
    Match *match = &selection->match;
    switch (node->kind) {
    case TREE_INSTRUCTION: {
        Register result = selection_register(selection, node->class_id);
        emit_instruction(selection, node, &result);
        return use_of(result);
    }
    case TREE_VARIABLE: {
        Operand operand = match->operands[node->variable];
        if (operand.kind == OPERAND_REGISTER)
            operand = use_of(operand.reg);
        operand.modifier = node->modifier ? node->modifier : operand.modifier;
        return operand;
    }
    case TREE_PHYSICAL: return use_of((Register)node->number);
    default: return immediate_operand(match_evaluate(match, node));
    }
}

/* Of the opcodes that are not the target's own, a pattern emits only MEMBARRIER without a result. */
static unsigned result_count_of(const Target *target, Opcode opcode)
{
    return opcode >= FIRST_TARGET_OPCODE ? target_opcode(target, opcode)->signature->def_count
                                         : opcode != MEMBARRIER;
}

/* Operands are emitted from left to right, and then their user. A load or store inherits the root's memory
 * operand. */
static void emit_instruction(Selection *selection, const TreeNode *node, const Register *results)
{
    Function *function = selection->function;
    Operand operands[MOST_TARGET_OPERANDS];
    unsigned count = result_count_of(function->target, node->opcode);
    for (unsigned i = 0; i < count; i++)
        operands[i] = register_operand(results[i], IS_DEF);
    FOR_EACH_TREE_OPERAND (operand, node)
        operands[count++] = emit_operand(selection, operand);
    Instruction *emitted = emit_operands(selection, node->opcode, NO_REGISTER, operands, count);
    emitted->flags = node->flags;
    if (selection->match.root->access && instruction_is(emitted, LOADS | STORES))
        emitted->access = selection->match.root->access;
}

/* Gives a register the value of a tree. A plain variable needs no instruction, if the classes agree. */
static void emit_value(Selection *selection, const TreeNode *value, Register destination)
{
    if (value->kind == TREE_INSTRUCTION) {
        emit_instruction(selection, value, &destination);
        return;
    }
    Operand source = emit_operand(selection, value);
    if (source.kind == OPERAND_REGISTER && !source.modifier && is_virtual(destination))
        select_as_copy(selection, destination, source.reg);
    else
        EMIT(selection, COPY, destination, source);
}

static void emit_right_side(Selection *selection, const Rewrite *pattern, const Instruction *root)
{
    FOR_EACH_STEP (step, pattern) {
        if (step->kind != TREE_ASSIGN)
            emit_instruction(selection, step, (Register[]){NO_REGISTER});
        else if (step->variable)
            selection->match.operands[step->variable] = emit_operand(selection, step + 1);
        else
            emit_value(selection, step + 1, (Register)step->number);
    }
    uint32_t position = 0;
    FOR_EACH_RESULT (result, pattern) {
        if (result->kind == TREE_INSTRUCTION &&
            result_count_of(selection->function->target, result->opcode) == 2)
            emit_instruction(selection, result, (Register[]){register_at(root, 0), register_at(root, 1)});
        else
            emit_value(selection, result, register_at(root, position++));
    }
}

/* Returns whether the search for a pattern is over: the hook has selected the instruction, or reported an
 * error. */
static bool run_hook(Selection *selection, const Hook *hook, Instruction *instruction)
{
    bool is_selected = hook->is_users ? ((gisel_action_function *)hook->function)(hook->user, instruction)
                                      : ((SelectorHook *)hook->function)(selection, instruction);
    return is_selected || selection->function->context->failed;
}

void match_for_selection(Match *match, const Instruction *instruction)
{
    match_set_root(match, instruction);
    const Target *target = match->function->target;
    unsigned class_id = match->type ? class_of(match->function, register_at(instruction, 0)) : 0;
    match->class_id =
        type_is_vector(match->type) && !target->classes.items[class_id].holds_vectors ? 0 : class_id;
    match->shape |= match->class_id;
}

bool select_by_pattern(Selection *selection, Instruction *instruction)
{
    Function *function = selection->function;
    match_for_selection(&selection->match, instruction);
    begin_lookup(function, RULE_PATTERN, instruction, &selection->match);
    FOR_EACH_CANDIDATE (pattern, function->target->patterns, &selection->match) {
        if (!rewrite_matches(&selection->match, pattern))
            continue;
        if (!pattern->hook)
            emit_right_side(selection, pattern, instruction);
        else if (!run_hook(selection, rewrite_hook(selection->function->target, pattern), instruction))
            continue;
        note_rewrite(function, pattern);
        return true;
    }
    end_lookup(function, NULL);
    return false;
}
