/* Expands a pseudo-instruction by the `expands` of its description. The operands of the pseudo-instruction
 * are the variables from 1 on, and the variable after them is `start`, the address of the first instruction.
 */
#include "codegen/mc/emit.h"
#include "codegen/mc/listing.h"
#include "codegen/mc/syntax.h"
#include "mir/rewrite/expression.h"

typedef struct PseudoExpansion {
    Evaluator evaluator; /* First, so that its callback finds the rest. */
    Object *object;
    const MCInstruction *pseudo;
    unsigned start_variable;
    ObjectSymbol *start;
} PseudoExpansion;

static Bits read_operand(Evaluator *evaluator, const TreeNode *leaf)
{
    const MCInstruction *pseudo = ((const PseudoExpansion *)evaluator)->pseudo;
    return (Bits){.bits = 64, .word = (uint64_t)pseudo->operands[leaf->number - 1]};
}

/* Sets operand `position` of `made` from `node`, which is a source, or the assignment that names the result.
 * Variable n stands for operand n - 1 of the pseudo-instruction. */
static void fill_operand(PseudoExpansion *e, const TreeNode *node, MCInstruction *made, unsigned position)
{
    bool is_named = node->kind == TREE_VARIABLE || (node->kind == TREE_ASSIGN && node->variable);
    if (is_named) {
        bool is_start = node->variable == e->start_variable;
        MCValue value = is_start ? (MCValue){e->start} : operand_expression(e->pseudo, node->variable - 1U);
        made->operands[position] = value.addend;
        if (!value_is_absolute(value)) {
            made->symbolic = (uint8_t)position;
            made->modifier = node->modifier;
            made->plus = value.plus;
            made->minus = value.minus;
        } else if (node->modifier) {
            made->operands[position] = evaluate_on_number(
                rewrite_nodes(e->object->mc->flags.items[node->modifier].function), value.addend);
        }
    } else if (node->kind == TREE_PHYSICAL || node->kind == TREE_ASSIGN) {
        made->operands[position] =
            e->object->module->target->registers.items[physical_number((Register)node->number)].number;
    } else {
        made->operands[position] = (int64_t)evaluate_expression(&e->evaluator, node).word;
    }
}

static bool names_variable(const Rewrite *expansion, unsigned variable)
{
    for (uint32_t i = 0; i < expansion->nodes.count; i++)
        if (rewrite_nodes(expansion)[i].kind == TREE_VARIABLE &&
            rewrite_nodes(expansion)[i].variable == variable)
            return true;
    return false;
}

void expand_pseudo(Object *object, const MCInstruction *pseudo, bool is_listed)
{
    const Encoding *encoding = encoding_of(object->mc, pseudo->opcode);
    const Rewrite *expansion = form_of(object->mc, pseudo->opcode)->expansion;
    Domain domain = concrete_domain(&object->arena);
    PseudoExpansion e = {{&domain, 64, read_operand}, object, pseudo, encoding->operand_count + 1U};
    if (names_variable(expansion, e.start_variable)) {
        e.start = object_temporary(object, "start", (uint32_t)object->section->size);
        object_define(object, e.start);
        if (is_listed)
            list_label(object, e.start, TEXT(""));
    }
    FOR_EACH_STEP (step, expansion) {
        const TreeNode *root = step->kind == TREE_ASSIGN ? step + 1 : step;
        MCInstruction made = {root->opcode};
        unsigned position = 0;
        if (root != step)
            fill_operand(&e, step, &made, position++);
        FOR_EACH_TREE_OPERAND (operand, root)
            fill_operand(&e, operand, &made, position++);
        if (!object_put_instruction(object, &made)) {
            object_fail(object, "an operand does not fit %s, to which %s expands",
                        opcode_name(object->module->target, made.opcode).data, rewrite_name(expansion));
            return;
        }
        if (is_listed)
            list_instruction(object, &made);
    }
}
