/* Computes the shape (shape.h) that a rewrite's left side requires. */
#include "mir/rewrite/shape.h"

static void require(Rewrite *rewrite, unsigned shift, uint64_t mask, uint64_t bits)
{
    rewrite->shape_mask |= mask << shift;
    rewrite->shape |= (bits & mask) << shift;
}

/* Whether the guard is is_ordered(), or a conjunction that starts with it. In prefix order, the node after an
 * operator is its first operand. */
static bool requires_ordered_access(const TreeNode *guard)
{
    while (guard && guard->kind == TREE_OPERATOR && guard->opcode == EXPR_LOGICAL_AND)
        guard++;
    return guard && guard->kind == TREE_QUERY && guard->opcode == QUERY_IS_ORDERED;
}

void set_rewrite_shape(Rewrite *rewrite)
{
    const TreeNode *root = rewrite_nodes(rewrite);
    const GenericSignature *signature = generic_signature(root->opcode);
    if (rewrite->class_id)
        require(rewrite, 0, SHAPE_CLASS, rewrite->class_id);
    if (root->memory_bits)
        require(rewrite, SHAPE_ACCESS_SHIFT, SHAPE_ACCESS_BYTES, root->memory_bits / 8);
    if (requires_ordered_access(rewrite_guard(rewrite)))
        require(rewrite, 0, SHAPE_IS_ORDERED, SHAPE_IS_ORDERED);
    if (root->swap_bit) /* The sources have no fixed places. */
        return;
    const TreeNode *source = root + 1;
    unsigned before = 0; /* The previous source's variable, if that source matches any register. */
    for (unsigned i = 0; i < MIN(root->operand_count, SHAPED_SOURCES); i++, source = next_sibling(source)) {
        Slot slot = (Slot)signature->slots[signature->def_count + i];
        unsigned shift = SHAPE_PARTS_SHIFT + i * SHAPE_PART_BITS;
        if ((slot == SLOT_PREDICATE || slot == SLOT_IMMEDIATE) && source->kind == TREE_NUMBER)
            require(rewrite, shift, SHAPE_CODE, (uint64_t)source->number);
        else if (slot <= SLOT_T2 && source->kind == TREE_INSTRUCTION)
            require(rewrite, shift, SHAPE_CODE, source->opcode);
        else if (slot <= SLOT_T2 && (source->kind == TREE_CONSTANT || source->kind == TREE_NUMBER))
            require(rewrite, shift, SHAPE_CODE, G_CONSTANT);
        else if (slot <= SLOT_T2 && source->kind == TREE_SAME && source->variable == before)
            require(rewrite, shift, SHAPE_IS_REPEATED, SHAPE_IS_REPEATED);
        before = slot <= SLOT_T2 && source->kind == TREE_ANY ? source->variable : 0;
    }
}
