/* Before allocation, makes sure that every edge either can take moves or needs none.
 *
 * An `asm goto` is made the last instruction of its block. An indirect jump goes wherever an address says, so
 * its edges cannot be split. A target of such a jump that has other predecessors therefore gives its address
 * to a new block, a *trampoline*, which only the indirect jumps enter and which jumps on to the target. Where
 * several indirect jumps share a trampoline, they pass their PHI inputs through stack slots. */
#include "codegen/branches.h"
#include "codegen/regalloc/allocator.h"
#include "mir/analysis/control_flow.h"
#include "mir/text/error.h"

typedef struct PredecessorCount {
    uint32_t count, indirect_count;
    Block *trampoline;
} PredecessorCount;

static bool names_block(const Instruction *instruction, const Block *block)
{
    for (const Operand *at = instruction->operands; at < instruction->operands + instruction->operand_count;
         at++)
        if ((at->kind == OPERAND_BLOCK && at->block == block) ||
            (at->kind == OPERAND_BLOCK_ADDRESS && at->label->symbol == block->function->symbol &&
             text_equal(at->label->block, block->ir_name)))
            return true;
    return false;
}

/* Whether `successor` is reached from the `asm goto` but not from `tail`, the code after it.
 * `is_inline_asm_target` alone cannot tell, as `successor` may be another `asm goto`'s target. `next` is the
 * block that `tail` falls through to. */
static bool is_only_for_assembly(const Block *successor, const Block *tail, const Block *next)
{
    for (const Instruction *exit = block_first_terminator(tail); exit; exit = exit->next)
        if (names_block(exit, successor))
            return false;
    return successor->is_inline_asm_target && successor != next;
}

/* Ends the block after an `asm goto`, and divides the successors and their PHI inputs between the halves. */
static void split_after_assembly(Instruction *assembly)
{
    Block *head = assembly->block, *tail = block_split(head, assembly->next);
    const Block *next_block = fall_through(tail);
    uint32_t kept = 0;
    block_append_successor(head, tail);
    for (uint32_t i = 0; i < tail->successors.count; i++) {
        Edge edge = tail->successors.items[i];
        if (is_only_for_assembly(edge.block, tail, next_block))
            block_append_successor(head, edge.block);
        else if (edge.block->is_inline_asm_target && names_block(assembly, edge.block))
            fail_on(head->function, assembly, "give its label a block of its own",
                    "the assembly jumps to where its block goes anyway");
        else
            block_set_successor(tail, kept++, edge.block);
    }
    block_truncate_successors(tail, kept);
    for (Operand *use = tail->phi_uses, *next; use; use = next) {
        next = use->next_use;
        Instruction *phi = operand_instruction(use);
        if (is_only_for_assembly(phi->block, tail, next_block))
            instruction_set_operand(head->function, phi, use->position, block_operand(head));
    }
}

static void isolate_assembly_branches(Function *function)
{
    FOR_EACH_BLOCK (block, function) {
        Instruction *at = block->first;
        while (at && at->opcode != INLINEASM_BR)
            at = at->next;
        if (at)
            split_after_assembly(at);
    }
}

/* Creates a block that jumps to `target`, and that takes over its address. */
static Block *create_trampoline(Block *target)
{
    Function *function = target->function;
    Block *trampoline = block_create(function, NULL);
    add_jump(trampoline, target);
    block_append_successor(trampoline, target);
    trampoline->is_address_taken = target->is_address_taken;
    trampoline->is_ir_address_taken = target->is_ir_address_taken;
    if (target->is_ir_address_taken) {
        trampoline->ir_name = target->ir_name;
        target->ir_name = (Text){0};
    }
    target->is_address_taken = target->is_ir_address_taken = false;
    return trampoline;
}

static Register create_register_of(Function *function, unsigned class_id)
{
    Register reg = register_create(function, NO_TYPE);
    register_info(function, reg)->class_id = (uint16_t)class_id;
    return reg;
}

/* Makes the PHI's inputs from indirect jumps come from the trampoline. If there are several, each jump stores
 * its input to one slot, and the trampoline reloads that slot. */
static void redirect_phi_inputs(Instruction *phi, const PredecessorCount *counts)
{
    Function *function = phi->block->function;
    Register reloaded = NO_REGISTER;
    uint32_t object = 0;
    unsigned class_id = move_class_of(function, register_at(phi, 0));
    if (counts->indirect_count > 1 && class_id) {
        object = add_spill_slot(function, class_id);
        reloaded = create_register_of(function, class_id);
        insert_in_block(counts->trampoline, counts->trampoline->first,
                        make_reload(function, class_id, reloaded, object));
    }
    for (uint32_t i = 1; i < phi->operand_count; i += 2) {
        Block *from = phi->operands[i + 1].block;
        if (!ends_in_indirect_jump(from))
            continue;
        if (reloaded) {
            Register stored = create_register_of(function, class_id);
            Instruction *copy = instruction_create(function, COPY, 2);
            add_def(function, copy, stored);
            add_use(function, copy, register_at(phi, i));
            insert_before(first_exit(from), copy);
            insert_before(first_exit(from), make_spill(function, class_id, stored, object));
            instruction_set_register(function, phi, i, reloaded);
        }
        instruction_set_operand(function, phi, i + 1, block_operand(counts->trampoline));
    }
}

static void add_trampolines(Function *function, PredecessorCount *counts, uint32_t block_count)
{
    FOR_EACH_BLOCK (block, function) {
        if (block->id >= block_count) /* The trampolines come last. */
            break;
        PredecessorCount *own = &counts[block->id];
        if (!own->indirect_count || own->count == 1)
            continue;
        own->trampoline = create_trampoline(block);
        for (Instruction *phi = block->first; phi && phi->opcode == PHI; phi = phi->next)
            redirect_phi_inputs(phi, own);
    }
    FOR_EACH_BLOCK (block, function) {
        if (!ends_in_indirect_jump(block))
            continue;
        for (uint32_t i = 0; i < block->successors.count; i++) {
            Block *trampoline = counts[block->successors.items[i].block->id].trampoline;
            if (trampoline)
                block_set_successor(block, i, trampoline);
        }
    }
    for (uint32_t i = 0; i < function->jump_tables.count; i++) {
        const JumpTable *table = &function->jump_tables.items[i];
        for (Block **entry = table->blocks; entry < table->blocks + table->count; entry++)
            if (counts[(*entry)->id].trampoline)
                *entry = counts[(*entry)->id].trampoline;
    }
}

/* Edge moves go before the first terminator, and could overwrite a register that a later terminator reads. So
 * only an unconditional jump may follow. */
static bool check_terminators(Block *block)
{
    const Instruction *first = block_first_terminator(block);
    for (const Instruction *at = first ? first->next : NULL; at; at = at->next)
        if (at->opcode != block->function->target->codegen->jump && !instruction_is(at, DEBUG))
            return fail_on(block->function, at, "give it a block of its own",
                           "only a plain jump may follow another terminator");
    return true;
}

bool prepare_edges(Function *function)
{
    bool has_assembly_targets = false, has_indirect_jumps = false;
    FOR_EACH_BLOCK (block, function) {
        has_assembly_targets |= block->is_inline_asm_target;
        has_indirect_jumps |= ends_in_indirect_jump(block);
        if (!check_terminators(block))
            return false;
    }
    if (has_assembly_targets)
        isolate_assembly_branches(function);
    if (!has_indirect_jumps)
        return !function->context->failed;
    PredecessorCount *counts = ARENA_ARRAY(&function->arena, PredecessorCount, function->block_count);
    erase_unreachable_blocks(function);
    if (function->context->failed)
        return false;
    FOR_EACH_BLOCK (block, function) {
        bool is_indirect = ends_in_indirect_jump(block);
        for (uint32_t i = 0; i < block->successors.count; i++) {
            PredecessorCount *successor = &counts[block->successors.items[i].block->id];
            successor->count++;
            if (is_indirect)
                successor->indirect_count++;
        }
    }
    add_trampolines(function, counts, function->block_count);
    return !function->context->failed;
}
