/* Computes the shape (shape.h) that a rewrite's left side requires. */
#include "mir/rewrite/shape.h"

static void require(Rewrite *rewrite, unsigned shift, uint64_t mask, uint64_t bits)
{
    rewrite->shape_mask |= mask << shift;
    rewrite->shape |= (bits & mask) << shift;
}

void set_rewrite_shape(Rewrite *rewrite)
{
    const TreeNode *root = rewrite_nodes(rewrite);
    const GenericSignature *signature = generic_signature(root->opcode);
    require(rewrite, 0, rewrite->class_id ? UINT8_MAX : 0, rewrite->class_id);
    require(rewrite, SHAPE_ACCESS_SHIFT, root->memory_bits ? UINT16_MAX : 0, root->memory_bits);
    if (root->swap_bit) /* The sources have no fixed places. */
        return;
    unsigned position = signature->def_count,
             before = 0; /* The previous operand's variable, if that operand matches any register. */
    FOR_EACH_TREE_OPERAND (source, root) {
        Slot slot =
            position && position <= LAST_SHAPED_OPERAND ? (Slot)signature->slots[position] : SLOT_OTHER;
        unsigned shift = position++ * SHAPE_PART_BITS;
        if (slot == SLOT_PREDICATE && source->kind == TREE_NUMBER)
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
