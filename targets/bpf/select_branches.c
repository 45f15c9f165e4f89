/* Selects BPF's branches, selects, comparisons and block addresses. BPF has no flags and no conditional move:
 * it compares only in a conditional jump. */
#include "targets/bpf/select.h"

#include "mir/analysis/known_bits.h"
#include "mir/text/error.h"
#include "targets/bpf/codegen.h"

bool bpf_has_jump(const Module *module, Condition condition)
{
    Condition plain = condition_unsigned(condition);
    return (plain != ICMP_ULT && plain != ICMP_ULE) || module_has(module, BPF_V2);
}

/* Whether the register looks like a loop counter: a PHI with two inputs of which one is a constant, seen
 * through up to three casts, constant additions or masks. */
static bool is_counter(const Function *function, Register reg)
{
    const Instruction *def = register_def(function, reg);
    for (unsigned step = 0;
         step < 3 &&
         (def->opcode == G_ZEXT || def->opcode == G_SEXT || def->opcode == G_TRUNC ||
          ((def->opcode == G_ADD || def->opcode == G_AND) && def_at(function, def, 2)->opcode == G_CONSTANT));
         step++)
        def = def_at(function, def, 1);
    if (!instruction_is_phi(def) || def->operand_count != 5)
        return false;
    return def_at(function, def, 1)->opcode == G_CONSTANT || def_at(function, def, 3)->opcode == G_CONSTANT;
}

/* Swaps the test's operands to put a loop counter on the right. The verifier walks a loop with the counter as
 * a known number, but Linux 6.1 decides a jump only if that number is the right operand. Otherwise it keeps
 * iterating past any bound. */
static Test with_counter_on_the_right(const Function *function, Test test)
{
    bool exchanges = test.right && register_def(function, test.right)->opcode != G_CONSTANT &&
                     is_counter(function, test.left) && !is_counter(function, test.right);
    return exchanges ? (Test){condition_swapped(test.condition), test.right, test.left} : test;
}

static void emit_jump(Selection *selection, Test test, Block *destination)
{
    Function *function = selection->function;
    Builder *builder = &selection->builder;
    if (type_of(builder, test.left) == s32 && !module_has(function->module, BPF_V3))
        test.left = build_unary(builder, G_ZEXT, s64,
                                test.left); /* A truth value: the rules widen all comparisons. */
    Type type = type_of(builder, test.left);
    test = with_counter_on_the_right(function, test);
    if (!bpf_has_jump(function->module, test.condition))
        test = (Test){condition_swapped(test.condition),
                      test.right ? test.right : build_constant(builder, type, 0), test.left};
    int64_t value = 0;
    bool is_immediate = !test.right || (is_constant(function, test.right, &value) && fits_signed(value, 32));
    Opcode opcode = bpf_jump_opcode(test.condition, (JumpOperands){is_immediate, type == s32});
    EMIT(selection, opcode, NO_REGISTER, use_of(test.left),
         is_immediate ? immediate_operand(value) : use_of(test.right), block_operand(destination));
}

bool bpf_select_branch(Selection *selection, Instruction *instruction)
{
    Test test = test_of(selection->function, register_at(instruction, 0));
    if (favor_fall_through(selection, instruction))
        test.condition = condition_inverse(test.condition);
    emit_jump(selection, test, instruction->operands[1].block);
    return true;
}

/* Returns the select just above `first` if it can share a diamond with the selects from `first` to `last`: it
 * has their condition, and none of them uses its result. Otherwise returns NULL. */
static Instruction *sibling_above(const Function *function, const Instruction *first, const Instruction *last)
{
    enum { MOST_SIBLINGS = 8 };
    Instruction *above = first->previous;
    if (!above || above->opcode != G_SELECT || last->opcode != G_SELECT ||
        register_at(above, 1) != register_at(last, 1))
        return NULL;
    unsigned count = 0;
    for (const Instruction *below = first; below; below = below == last ? NULL : below->next)
        if (def_at(function, below, 2) == above || def_at(function, below, 3) == above ||
            ++count == MOST_SIBLINGS)
            return NULL;
    return above;
}

/* G_SELECT, and G_ICMP as a choice between 1 and 0:
 *
 *     head:  if test goto tail
 *     other: (empty)
 *     tail:  result = PHI taken, head, not taken, other */
bool bpf_select_by_diamond(Selection *selection, Instruction *instruction)
{
    Function *function = selection->function;
    Builder *builder = &selection->builder;
    bool is_compare = instruction->opcode == G_ICMP;
    Test test = test_of(function, register_at(instruction, is_compare ? 0 : 1));
    bool is_inverted = !bpf_has_jump(function->module, test.condition);
    if (is_inverted)
        test.condition = condition_inverse(test.condition);
    Instruction *first = instruction;
    for (Instruction *sibling; (sibling = sibling_above(function, first, instruction));)
        first = sibling;

    Block *head = instruction->block, *tail = block_split(head, instruction->next),
          *other = block_create(function, head);
    block_append_successor(head, tail);
    block_append_successor(head, other);
    block_append_successor(other, tail);
    for (Instruction *choice = first, *next; choice && !function->context->failed; choice = next) {
        next = choice->next;
        Register result = register_at(choice, 0), values[2];
        for (uint32_t i = 0; i < 2; i++)
            values[i] = is_compare ? build_constant(builder, register_type(function, result), !i)
                                   : register_at(choice, 2 + i);
        Instruction *phi = instruction_create(function, PHI, 5);
        phi->origin = choice->origin;
        add_def(function, phi, result);
        add_incoming(function, phi, values[is_inverted], head);
        add_incoming(function, phi, values[!is_inverted], other);
        instruction_insert(phi, tail, tail->first);
        if (choice != instruction)
            instruction_erase(function, choice);
    }
    emit_jump(selection, test, tail);
    return true;
}

/* Finds a block by its name in the IR. The table of names is built on first use. */
static Block *find_taken_block(Selection *selection, Text name)
{
    Function *function = selection->function;
    Table *blocks = &selection->taken_blocks;
    for (Block *block = blocks->count ? NULL : function->first; block; block = block->next) {
        TableEntry *entry =
            block->ir_name.length ? table_insert(&function->arena, blocks, block->ir_name) : NULL;
        if (entry && !entry->value)
            entry->value = block;
    }
    return table_find(blocks, name);
}

/* The only relocation for the address of a block is an entry of a jump table. */
bool bpf_select_block_address(Selection *selection, Instruction *instruction)
{
    Function *function = selection->function;
    const Label *label = instruction->operands[1].label;
    Block *block = label->symbol == function->symbol ? find_taken_block(selection, label->block) : NULL;
    if (!block)
        return fail_on(function, instruction, NULL,
                       "BPF code can take the address of a block only in its own function");
    JumpTable table = {arena_duplicate(&function->arena, (const void *)&block, sizeof(Block *)), 1};
    Operand entry = index_operand(OPERAND_JUMP_TABLE, function->jump_tables.count);
    ARRAY_PUSH(&function->arena, function->jump_tables, table);
    Register address = selection_register(selection, BPF_GPR);
    EMIT(selection, BPF_LD_imm64, address, entry);
    EMIT(selection, BPF_LDD, register_at(instruction, 0), use_of(address), immediate_operand(0));
    return true;
}
