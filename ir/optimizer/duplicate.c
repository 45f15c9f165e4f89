/* Tail duplication, which jump threading and loop rotation share: an edge gets its own copy of the block that
 * it leads to.
 *
 * A copied value has two definitions, so SSA form has to be repaired. The values that enter or leave the
 * block are first demoted to allocas (LLVM's reg2mem). The block then refers to nothing that copying would
 * break, and promoting the allocas again places the phis. */
#include "ir/optimizer/optimize.h"

enum {
    MOST_SUCCESSORS = 16,
    MOST_PHIS = 32
}; /* Each copy repeats them, so the bounds keep the time linear. */

enum { IS_COPIED = 1, LOSES_PHIS = 2 }; /* The bits of `roles`. A block loses its phis by demotion. */

typedef struct Duplicator {
    IrOptimizer *o;
    uint8_t *roles;   /* By block index. */
    IrValue **slots;  /* By value id: the alloca of a value that is used outside its copied block. */
    IrValue **copies; /* By value id: the latest copy. */
} Duplicator;

/* Of all calls only lifetime markers are copied, since any other might forbid duplication. */
bool is_duplicable(const IrBlock *block, unsigned most)
{
    unsigned count = 0, phi_count = 0;
    for (const IrValue *value = block->first; value != block->last; value = value->next) {
        if (value->opcode == IR_PHI ? ++phi_count > MOST_PHIS : ++count > most)
            return false;
        if (value->opcode != IR_PHI && !ir_is(value, IR_PURE | IR_ACCESSES_MEMORY) &&
            !is_lifetime_marker(value))
            return false;
    }
    return block->last->operand_count <= 2 * MOST_SUCCESSORS;
}

/* Returns the value for a use at `at`, which is a load if the value comes from another block that is copied.
 */
static IrValue *value_at(Duplicator *d, IrCursor *at, IrValue *value)
{
    if (!ir_is_instruction(value) || value->block == at->block ||
        !(d->roles[value->block->index] & IS_COPIED))
        return value;
    IrValue **slot = &d->slots[value->id];
    if (!*slot) {
        *slot = create_slot(d->o, value);
        insert_store(&(IrCursor){d->o, value->block, NULL, value->origin}, value, *slot, 0);
    }
    return insert_load(at, value->type, *slot, 0);
}

/* Reloads the phi's demoted inputs at the ends of their predecessors. In a block that loses its phis, the
 * predecessors also store the inputs to a slot, and the phi becomes a load of that slot. */
static void demote_phi(Duplicator *d, IrValue *phi)
{
    IrValue *slot = d->roles[phi->block->index] & LOSES_PHIS ? create_slot(d->o, phi) : NULL;
    for (uint32_t i = 0; i < phi->operand_count; i += 2) {
        IrCursor at = {d->o, phi->operands[i + 1]->block, NULL, phi->origin};
        phi->operands[i] = value_at(d, &at, phi->operands[i]);
        if (slot)
            insert_store(&at, phi->operands[i], slot, 0);
    }
    if (slot) {
        phi->opcode = IR_LOAD;
        phi->operands[0] = slot;
        phi->operand_count = 1;
        phi->flags = 0;
        phi->memory = (IrMemory){0};
    }
}

static void demote_values(Duplicator *d, IrBlock *block)
{
    for (IrValue **link = &block->first; *link;) {
        IrValue *value = *link;
        IrCursor at = {d->o, block, link, value->origin};
        if (value->opcode == IR_PHI)
            demote_phi(d, value);
        else
            for (uint32_t i = 0; i < value->operand_count; i++)
                value->operands[i] = value_at(d, &at, value->operands[i]);
        link = &value->next;
    }
}

/* Copies `edge.to`, and redirects the edge to the copy. The values lose their names, since MIR would take
 * those for the values of the source text, which ran in another order. */
static void copy_block(Duplicator *d, IrEdge edge)
{
    IrBlock *block = create_block_after(d->o, edge.from);
    if (!block)
        return;
    IrValue **link = &block->first;
    for (IrValue *value = edge.to->first; value; value = value->next) {
        IrValue *copy =
            create_instruction(d->o, value->opcode, value->type, value->operand_count, value->origin);
        if (!copy)
            return;
        IrValue **operands = copy->operands;
        value->name = TEXT("");
        *copy = *value;
        copy->operands = operands;
        for (uint32_t i = 0; i < value->operand_count; i++) {
            IrValue *operand = value->operands[i];
            operands[i] =
                ir_is_instruction(operand) && operand->block == edge.to ? d->copies[operand->id] : operand;
        }
        d->copies[value->id] = *link = copy;
        link = &copy->next;
    }
    redirect_edges(edge.from, edge.to, block);
}

void duplicate_blocks(IrOptimizer *o, const IrEdge *edges, uint32_t count)
{
    const IrFunction *ir = o->ir;
    Duplicator d = {o, ARENA_ARRAY(o->arena, uint8_t, ir->blocks.count)};
    d.slots = ARENA_ARRAY(o->arena, IrValue *, ir->value_count);
    for (uint32_t i = 0; i < count && !o->context->failed; i++) {
        const IrBlock *block = edges[i].to;
        d.roles[block->index] |= IS_COPIED | LOSES_PHIS;
        for (uint32_t j = 0; j < block->successors.count; j++)
            d.roles[block->successors.items[j]->index] |= LOSES_PHIS;
    }
    for (uint32_t i = 1; i < ir->order.count && !o->context->failed; i++)
        demote_values(&d, ir->order.items[i]);
    d.copies = ARENA_ARRAY(o->arena, IrValue *, ir->value_count);
    for (uint32_t i = 0; i < count && !o->context->failed; i++)
        copy_block(&d, edges[i]);
    if (update_control_flow(o))
        promote_slots(o);
}
