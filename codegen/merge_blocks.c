/* Twins are blocks with the same instructions that go on to the same places. They are found by hashing,
 * successors first, so that blocks which lead to twins can be twins in turn. */
#include "codegen/merge_blocks.h"

#include "codegen/branches.h"
#include "codegen/effects.h"
#include "mir/analysis/control_flow.h"

/* ---- Instructions ---- */

static bool accesses_match(const Function *function, const MemOperand *a, const MemOperand *b)
{
    if (!a || !b)
        return a == b;
    return !a->next && !b->next && a->type == b->type && a->flags == b->flags && !a->ordering &&
           !b->ordering && a->address_space == b->address_space &&
           spill_slot_of(function, a) == spill_slot_of(function, b);
}

/* Where branches go is for the caller to compare. */
bool instructions_match(const Function *function, const Instruction *a, const Instruction *b)
{
    if (a->opcode != b->opcode || a->opcode < FIRST_TARGET_OPCODE || a->operand_count != b->operand_count ||
        a->flags != b->flags || (a->flags & FLAG_NOMERGE) || a->notes || b->notes || a->is_bundled ||
        b->is_bundled)
        return false;
    for (const Operand *x = a->operands, *y = b->operands; x < a->operands + a->operand_count; x++, y++)
        if (x->kind == OPERAND_BLOCK ? y->kind != OPERAND_BLOCK
                                     : x->flags != y->flags || !operands_equal(x, y))
            return false;
    return accesses_match(function, a->access, b->access);
}

void absorb_instruction(Function *function, Instruction *kept, const Instruction *dropped)
{
    const MemOperand *a = kept->access, *b = dropped->access;
    if (!a || spill_slot_of(function, a))
        return;
    MemOperand either =
        mem_operand_make(a->flags, a->type, MIN(mem_operand_alignment(a), mem_operand_alignment(b)));
    either.address_space = a->address_space;
    instruction_set_mem_operand(function, kept, either);
}

RegSet typed_units_of(const Function *function, const Instruction *instruction)
{
    const TargetCodegen *codegen = function->target->codegen;
    return codegen->typed_units && instruction_is(function, instruction, LOADS | STORES | CALLS | EFFECTS)
               ? codegen->typed_units(function, instruction) & ~codegen->steady
               : 0;
}

/* ---- Blocks ---- */

typedef struct Candidate {
    Block *block;
    uint64_t hash;
} Candidate;

typedef struct Search {
    Function *function;
    Block *const *otherwise;
    BlockList order;
    Block **twins;
    bool *is_run_into;     /* A block with no other successor leads to it, and would need a jump to a twin. */
    const uint64_t *kinds; /* NULL at first, since few searches need them. */
    Candidate *table;
    uint32_t mask;
    bool has_found, needs_kinds;
} Search;

static Block *survivor(const Search *search, Block *block)
{
    while (block && search->twins[block->id])
        block = search->twins[block->id];
    return block;
}

static Block *taken_from(const Search *search, const Block *block)
{
    Instruction *branch = final_branch(block);
    return branch ? survivor(search, branch_target(search->function, branch)->block) : NULL;
}

/* Only `otherwise` and one final branch lead out of it, and nothing knows its address. */
static bool is_candidate(const Search *search, const Block *block)
{
    const Instruction *exit = first_exit(block);
    return block->first && block->previous && (!exit || exit == block->last) &&
           !ends_in_indirect_jump(block) && !block->is_address_taken && !block->is_ir_address_taken &&
           !block->is_inline_asm_target && !block->is_landing_pad && !block->alignment &&
           (!search->kinds || search->kinds[block->id]);
}

static uint64_t hash_block(const Search *search, const Block *block)
{
    uint64_t hash = mix((uintptr_t)survivor(search, search->otherwise[block->id]),
                        search->kinds ? search->kinds[block->id] : 0);
    hash = mix(hash, (uintptr_t)taken_from(search, block));
    for (const Instruction *at = block->first; at; at = at->next) {
        uint64_t word = at->opcode;
        for (uint32_t i = 0; i < at->operand_count; i++)
            word = word * 1021 + operand_digest(&at->operands[i]);
        hash = mix(hash, word);
    }
    return hash;
}

static bool are_twins(const Search *search, const Block *a, const Block *b)
{
    const Instruction *x = a->first, *y = b->first;
    for (; x && y && instructions_match(search->function, x, y); y = y->next)
        x = x->next;
    return !x && !y && taken_from(search, a) == taken_from(search, b) &&
           survivor(search, search->otherwise[a->id]) == survivor(search, search->otherwise[b->id]) &&
           (!search->kinds || search->kinds[a->id] == search->kinds[b->id]);
}

/* A block meets only the first one with its hash, which keeps the search linear. */
static void look_up(Search *search, Block *block)
{
    uint64_t hash = hash_block(search, block);
    uint32_t place = (uint32_t)hash & search->mask;
    while (search->table[place].block && search->table[place].hash != hash)
        place = (place + 1) & search->mask;
    Block *other = search->table[place].block;
    if (!other) {
        search->table[place] = (Candidate){block, hash};
        return;
    }
    if ((search->is_run_into[block->id] && search->is_run_into[other->id]) ||
        !are_twins(search, block, other))
        return;
    if (search->is_run_into[block->id])
        search->table[place].block = search->twins[other->id] = block;
    else
        search->twins[block->id] = other;
    search->has_found = true;
    for (const Instruction *at = block->first; at && !search->needs_kinds; at = at->next)
        search->needs_kinds = typed_units_of(search->function, at);
}

static void pair_blocks(Search *search)
{
    Function *function = search->function;
    search->twins = ARENA_ARRAY(&function->arena, Block *, function->block_count);
    search->table = ARENA_ARRAY(&function->arena, Candidate, (size_t)search->mask + 1);
    search->has_found = false;
    for (uint32_t i = 0; i < search->order.count && !function->context->failed; i++)
        if (is_candidate(search, search->order.items[i]))
            look_up(search, search->order.items[i]);
}

Block **find_twins(Function *function, Block *const *otherwise)
{
    Search search = {.function = function, .otherwise = otherwise};
    search.order = blocks_in_post_order(function, NULL);
    search.is_run_into = ARENA_ARRAY(&function->arena, bool, function->block_count);
    if (function->context->failed)
        return NULL;
    search.mask = (4U << floor_log2(search.order.count)) - 1;
    FOR_EACH_BLOCK (block, function)
        if (block->successors.count == 1)
            search.is_run_into[block->successors.items[0].block->id] = true;
    pair_blocks(&search);
    if (search.needs_kinds) {
        search.kinds = digest_kinds(function);
        pair_blocks(&search);
    }
    if (!search.has_found || !allows_merging(function))
        return NULL;
    FOR_EACH_BLOCK (block, function)
        if (search.twins[block->id])
            search.twins[block->id] = survivor(&search, block);
    return search.twins;
}
