/* Selects one instruction: finds the first pattern that matches, and emits its right side. */
#include "isel/select.h"

#include "mir/rewrite/observer.h"
#include "mir/text/error.h"

#include <gisel/rules.h>

static void emit_instruction(Selection *selection, const TreeNode *node, const Register *results,
                             Instruction *reusable_root);

static inline void emit_operand(Selection *selection, const TreeNode *node, Operand *operand)
{
    Match *match = &selection->match;
    if (node->kind == TREE_VARIABLE) {
        const Operand *bound = &match->operands[node->variable];
        if (bound->kind == OPERAND_REGISTER)
            copy_operand(operand, use_of(bound->reg));
        else
            copy_operand(operand, *bound);
        if (node->modifier)
            operand->modifier = node->modifier;
    } else if (node->kind == TREE_INSTRUCTION) {
        Register result = selection_register(selection, node->class_id);
        emit_instruction(selection, node, &result, NULL);
        copy_operand(operand, use_of(result));
    } else if (node->kind == TREE_PHYSICAL) {
        copy_operand(operand, use_of((Register)node->number));
    } else {
        copy_operand(operand, immediate_operand(match_evaluate(match, node)));
    }
}

/* Of the opcodes that are not the target's own, a pattern emits only MEMBARRIER without a result. */
static unsigned result_count_of(const Target *target, Opcode opcode)
{
    return opcode >= FIRST_TARGET_OPCODE ? target_opcode(target, opcode)->signature->def_count
                                         : opcode != MEMBARRIER;
}

/* Emits the operands from left to right, and then their user. `reusable_root` is the root of the match if
 * this is the last instruction of the right side, after which nothing reads the root, and is otherwise NULL.
 * If the root has room for the operands, it is rewritten in place. A load or store inherits its memory
 * operand. */
static void emit_instruction(Selection *selection, const TreeNode *node, const Register *results,
                             Instruction *reusable_root)
{
    Function *function = selection->function;
    Operand operands[MOST_TARGET_OPERANDS];
    unsigned count = result_count_of(function->target, node->opcode);
    for (unsigned i = 0; i < count; i++)
        copy_operand(&operands[i], register_operand(results[i], IS_DEF));
    FOR_EACH_TREE_OPERAND (operand, node)
        emit_operand(selection, operand, &operands[count++]);

    size_t implicit_count = implicit_operand_count(function->target, node->opcode);
    Instruction *emitted = reusable_root && count + implicit_count <= reusable_root->capacity
                               ? reusable_root
                               : build_instruction(&selection->builder, node->opcode, count + implicit_count);
    instruction_rewrite(function, emitted, node->opcode, operands, count);
    if (implicit_count)
        add_implicit_operands(function, emitted);
    emitted->flags = node->flags;
    emitted->notes = 0;
    emitted->access = instruction_is(emitted, LOADS | STORES) ? selection->match.root->access : NULL;
}

/* Gives a register the value of a tree. A plain variable needs no instruction, if the classes agree. */
static inline void emit_value(Selection *selection, const TreeNode *value, const Register *destinations,
                              Instruction *reusable_root)
{
    if (value->kind == TREE_INSTRUCTION) {
        emit_instruction(selection, value, destinations, reusable_root);
        return;
    }
    Operand source = {0};
    emit_operand(selection, value, &source);
    if (source.kind == OPERAND_REGISTER && !source.modifier && is_virtual(destinations[0]))
        select_as_copy(selection, destinations[0], source.reg);
    else
        EMIT(selection, COPY, destinations[0], source);
}

static void emit_right_side(Selection *selection, const Rewrite *pattern, Instruction *root)
{
    const TreeNode *end = rewrite_nodes(pattern) + pattern->nodes.count;
    FOR_EACH_STEP (step, pattern) {
        if (step->kind != TREE_ASSIGN) {
            emit_instruction(selection, step, (Register[2]){0}, next_sibling(step) == end ? root : NULL);
        } else if (step->variable) {
            emit_operand(selection, step + 1, &selection->match.operands[step->variable]);
        } else {
            emit_value(selection, step + 1, (Register[2]){(Register)step->number}, NULL);
        }
    }
    /* The second destination matters only to an instruction with two results, which defines both of the
     * root's. */
    uint32_t position = 0;
    FOR_EACH_RESULT (result, pattern) {
        Register destinations[] = {register_at(root, position++),
                                   root->operand_count > 1 ? register_at(root, 1) : NO_REGISTER};
        emit_value(selection, result, destinations, next_sibling(result) == end ? root : NULL);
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
