/* The pass licm, loop-invariant code motion. From the innermost loops out, an instruction whose operands do
 * not change in the loop moves to the preheader. A load moves if nothing in the loop may write its bytes. If
 * only stores to just those bytes do, the value is carried round the loop in a register, and the stores stay.
 *
 * An instruction that may trap moves only if it was sure to run in the first iteration. */
#include "ir/optimizer/optimize.h"

/* An instruction is visited once for each loop around it, and a load is compared with each write. The bounds
 * keep the time linear. */
enum { VISITS_PER_VALUE = 8, MOST_WRITES = 32 };

typedef struct Hoister {
    IrOptimizer *o;
    const IrLoop *loop;
    IrCursor preheader;
    IrValue *writes[MOST_WRITES];
    uint32_t write_count; /* May exceed MOST_WRITES. */
    int64_t visits_left;
    bool may_speculate; /* See Target.verifies_ranges. */
    bool has_slots;
} Hoister;

static void collect_writes(Hoister *h)
{
    h->write_count = 0;
    for (uint32_t i = 0; i < h->loop->block_count; i++) {
        for (IrValue *value = h->loop->blocks[i]->first; value; value = value->next) {
            h->visits_left--;
            if (may_write(value) && h->write_count++ < MOST_WRITES)
                h->writes[h->write_count - 1] = value;
        }
    }
}

static bool has_invariant_operands(const IrLoop *loop, const IrValue *value)
{
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (ir_is_instruction(value->operands[i]) && is_in_loop(loop, value->operands[i]->block))
            return false;
    return true;
}

/* Makes the load read a new alloca, which the preheader and each of the stores fill. promote_slots later
 * turns that alloca into phis. */
static void carry_in_slot(Hoister *h, IrValue *load, IrValue *const *stores, uint32_t count)
{
    IrValue *slot = create_slot(h->o, load);
    if (*h->preheader.link == slot) /* The cursor is at the very start of the function. */
        h->preheader.link = &slot->next;
    h->preheader.origin = load->origin;
    insert_store(&h->preheader,
                 insert_load(&h->preheader, load->type, load->operands[0], load->memory.alignment), slot, 0);
    for (uint32_t i = 0; i < count; i++) {
        IrCursor after = {h->o, stores[i]->block, &stores[i]->next, stores[i]->origin};
        insert_store(&after, stores[i]->operands[0], slot, 0);
    }
    load->operands[0] = slot;
    load->memory = (IrMemory){0};
    h->has_slots = true;
}

/* Returns whether the load can be hoisted. A load that only stores to the same bytes clobber stays, and goes
 * through carry_in_slot instead. */
static bool prepare_load(Hoister *h, IrValue *load, bool is_sure_to_run)
{
    MemoryLocation location = location_accessed(h->o, load);
    if (h->write_count > MOST_WRITES || !(is_sure_to_run || is_dereferenceable(location)))
        return false;
    IrValue *stores[MOST_WRITES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < h->write_count; i++) {
        IrValue *write = h->writes[i];
        if (!may_modify(h->o, write, location))
            continue;
        if (!is_simple_access(write) || accessed_type(write) != load->type ||
            !is_same_location(location_accessed(h->o, write), location))
            return false;
        stores[count++] = write;
    }
    if (count)
        carry_in_slot(h, load, stores, count);
    return !count;
}

static bool should_hoist(Hoister *h, IrValue *value, bool is_sure_to_run)
{
    bool is_load = value->opcode == IR_LOAD && is_simple_access(value);
    if (!(is_load || ir_is(value, IR_PURE)) || !(is_sure_to_run || h->may_speculate) ||
        !has_invariant_operands(h->loop, value))
        return false;
    return is_load ? prepare_load(h, value, is_sure_to_run) : is_sure_to_run || is_speculatable(value);
}

/* Whether control might not reach the next instruction, as after a call or a volatile or atomic access. */
static bool may_not_continue(const IrValue *value)
{
    return value->opcode == IR_CALL ? !is_lifetime_marker(value)
                                    : may_write(value) && !is_simple_access(value);
}

static void hoist_from(Hoister *h, IrBlock *block, bool is_sure_to_run)
{
    for (IrValue **link = &block->first; *link;) {
        IrValue *value = *link;
        if (!should_hoist(h, value, is_sure_to_run)) {
            is_sure_to_run &= !may_not_continue(value);
            link = &value->next;
            continue;
        }
        *link = value->next;
        move_to_cursor(&h->preheader, value);
    }
}

/* A block is sure to run if all the edges of the blocks before it lead to it or to one another, and none of
 * those blocks may stop or loop. */
static void hoist_from_loop(Hoister *h, const IrLoop *loop)
{
    h->loop = loop;
    h->preheader = (IrCursor){h->o, loop->preheader, link_to_terminator(loop->preheader)};
    collect_writes(h);
    bool is_sure_to_continue = true;
    uint32_t farthest = 0; /* The greatest position that an edge has led to so far. */
    for (uint32_t i = 0; i < loop->block_count && !h->o->context->failed; i++) {
        IrBlock *block = loop->blocks[i];
        uint32_t position = loop->vertices[block->index].position;
        hoist_from(h, block, is_sure_to_continue && farthest <= position);
        for (const IrValue *value = block->first; value && is_sure_to_continue; value = value->next)
            is_sure_to_continue = !may_not_continue(value);
        for (uint32_t j = 0; j < block->successors.count; j++) {
            uint32_t target = loop->vertices[block->successors.items[j]->index].position;
            is_sure_to_continue &= target > position;
            farthest = MAX(farthest, target);
        }
    }
}

static bool hoist_invariants(IrOptimizer *o)
{
    IrLoops loops = find_loops(o);
    Hoister h = {o, .visits_left = (int64_t)o->ir->value_count * VISITS_PER_VALUE,
                 .may_speculate = !module_is_range_verified(o->types->module)};
    for (uint32_t i = loops.count; i-- && h.visits_left > 0;)
        hoist_from_loop(&h, &loops.items[i]);
    if (h.has_slots && !o->context->failed)
        promote_slots(o);
    return loops.count;
}

bool ir_hoist_invariants(Function *function)
{
    return run_step(function, hoist_invariants, 1);
}
