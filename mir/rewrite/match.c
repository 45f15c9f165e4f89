/* Matches top-down, from an instruction to the definitions of its sources. The nodes of a left side are in
 * prefix order, so one loop takes them in turn, and a stack holds the operands that still await their nodes.
 */
#include "mir/rewrite/match.h"

#include "mir/analysis/known_bits.h"

/* The builder joins constant additions, so longer chains are rare, and the bound keeps matching linear. */
enum { MOST_FOLDED_ADDITIONS = 6 };

int64_t split_address(const Function *function, Register pointer, NumberRange range, Operand *base)
{
    int64_t offset = 0, addend;
    const Instruction *def = register_def(function, pointer);
    for (unsigned step = 0; step < MOST_FOLDED_ADDITIONS && def->opcode == G_PTR_ADD; step++) {
        if (!is_constant(function, register_at(def, 2), &addend) || !fits_signed(addend, 32) ||
            !range_holds(range, offset + addend))
            break;
        offset += addend;
        pointer = register_at(def, 1);
        def = register_def(function, pointer);
    }
    if (def->opcode == G_FRAME_INDEX)
        *base = def->operands[1];
    else
        copy_operand(base, register_operand(pointer, 0));
    return offset;
}

/* If the operand is a constant whose value fits 64 bits, stores that in `*value` and returns the size of the
 * constant's type. Otherwise returns 0. */
static inline uint32_t constant_bits(const Function *function, const Operand *operand, int64_t *value)
{
    if (operand->kind == OPERAND_REGISTER) {
        const Instruction *def = register_def(function, operand->reg);
        if (def->opcode != G_CONSTANT)
            return 0;
        operand = &def->operands[1];
    }
    if (operand->kind == OPERAND_INTEGER) {
        if (UNLIKELY(operand->wide.bits > 64))
            return wide_to_signed(operand->wide, value) ? operand->wide.bits : 0;
        *value = sign_extend(operand->wide.word, operand->wide.bits);
        return operand->wide.bits;
    }
    *value = operand->immediate;
    return operand->kind == OPERAND_IMMEDIATE || operand->kind == OPERAND_CONDITION ? 64 : 0;
}

/* Matches a node that has no operands, and binds its variables. */
static inline bool match_leaf(Match *match, const TreeNode *node, const Operand *operand)
{
    const Function *function = match->function;
    int64_t value;
    if (node->kind == TREE_ANY || node->kind == TREE_CONSTANT) {
        if (node->kind == TREE_CONSTANT) {
            if (!constant_bits(function, operand, &value) || !range_holds(node->range, value))
                return false;
            match->evaluator.values[node->variable] = value;
        }
        match->operands[node->variable] = *operand;
        return !node->class_id || class_of(function, operand->reg) == node->class_id;
    }
    if (node->kind == TREE_ADDRESS) {
        value = split_address(function, operand->reg, node->range, &match->operands[node->variable]);
        copy_operand(&match->operands[node->number], immediate_operand(value));
        match->evaluator.values[node->number] = value;
        return true;
    }
    if (node->kind == TREE_SAME && operand->kind == OPERAND_REGISTER)
        return operand->reg == match->operands[node->variable].reg;
    uint32_t bits = constant_bits(function, operand, &value);
    if (node->kind == TREE_SAME)
        return bits && value == match->evaluator.values[node->variable];
    /* A TREE_NUMBER may be written as signed or as unsigned. */
    return bits && (value == node->number || ((uint64_t)value & low_mask(bits)) == (uint64_t)node->number);
}

static inline bool has_attributes(const Match *match, const TreeNode *node, const Instruction *instruction)
{
    if ((instruction->flags & node->flags) != node->flags)
        return false;
    if (node->memory_bits &&
        (!instruction->access || type_bits(instruction->access->type) != node->memory_bits))
        return false;
    Type type = node->bits ? type_at(match->function, instruction, 0) : NO_TYPE;
    return !type_is_vector(type) && type_bits(type) == node->bits;
}

/* Returns the first node of the left side that does not match, or NULL. `swaps` has the swap bits of the
 * commutative instructions whose two sources are exchanged. */
static inline const TreeNode *first_mismatch(Match *match, const Rewrite *rewrite, unsigned swaps)
{
    /* Each turn takes one instruction node: it pushes the instruction's sources, and then matches leaves
     * against the top of the stack until the next instruction node. */
    const Operand *pending[MOST_TREE_DEPTH * MOST_SLOTS], **top = pending;
    const TreeNode *node = rewrite_nodes(rewrite);
    for (const Instruction *instruction = match->root;;) {
        if ((node->flags | node->memory_bits | node->bits) && !has_attributes(match, node, instruction))
            return node;
        if (node->variable)
            match->operands[node->variable] = instruction->operands[0];
        const Operand *sources = &instruction->operands[generic_signature_of(instruction)->def_count];
        unsigned swap = (swaps & node->swap_bit) != 0;
        for (unsigned i = node->operand_count; i--;)
            *top++ = &sources[i ^ swap];

        const Operand *operand;
        do {
            if (top == pending)
                return NULL;
            operand = *--top;
            if ((++node)->kind != TREE_INSTRUCTION && !match_leaf(match, node, operand))
                return node;
        } while (node->kind != TREE_INSTRUCTION);
        instruction = register_def(match->function, operand->reg);
        if (instruction->opcode != node->opcode || register_at(instruction, 0) != operand->reg)
            return node;
    }
}

static int64_t answer_query(const Match *match, TreeQuery query, unsigned variable)
{
    const Function *function = match->function;
    if (query == QUERY_IS_ORDERED)
        return is_ordered_access(match->root->access);
    if (query == QUERY_IS_BIG_ENDIAN)
        return function->module->layout.is_big_endian;
    const Operand *operand = &match->operands[variable];
    int64_t value;
    switch (query) {
    case QUERY_UNSIGNED:
        return (int64_t)((uint64_t)match->evaluator.values[variable] &
                         low_mask(constant_bits(function, operand, &value)));
    case QUERY_BITS: return type_element_bits(register_type(function, operand->reg));
    case QUERY_USES: return register_use_count(function, operand->reg);
    case QUERY_ONE_USE: return register_use_count(function, operand->reg) == 1;
    case QUERY_NONZERO_BITS: return (int64_t)nonzero_bits(function, operand->reg);
    case QUERY_SIGN_BITS: return known_sign_bits(function, operand->reg);
    case QUERY_IS_CONSTANT: return register_def(function, operand->reg)->opcode == G_CONSTANT;
    default: return type_is_pointer(register_type(function, operand->reg));
    }
}

static int64_t ask(WordEvaluator *evaluator, const TreeNode *node)
{
    const Match *match = (const Match *)evaluator;
    if (node->kind == TREE_QUERY)
        return answer_query(match, (TreeQuery)node->opcode, (unsigned)node->number);
    PredicateHook *predicate = (PredicateHook *)match->function->target->hooks.items[node->opcode]->function;
    return predicate(match->function, match->operands[node->number].reg);
}

void match_begin(Match *match, Function *function)
{
    match->evaluator.domain = concrete_domain(&function->arena);
    match->evaluator.ask = ask;
    match->function = function;
    match->class_id = 0;
}

/* The loop tries all orders of the sources of commutative instructions. After a failure, `mismatch` tells of
 * the last order whose guard was false, or else of the first order. */
bool match_left_side(Match *match, const Rewrite *rewrite)
{
    const TreeNode *guard = rewrite_guard(rewrite);
    for (unsigned swaps = 0; swaps <= rewrite->swap_mask; swaps++) {
        const TreeNode *mismatch = first_mismatch(match, rewrite, swaps);
        if (!mismatch && (!guard || match_evaluate(match, guard)))
            return true;
        if (!mismatch || !swaps)
            match->mismatch = mismatch ? mismatch : guard;
    }
    return false;
}
