/* The reductions of <gisel/reduce.h>. Each walks a function and calls is_chosen once for each site, a place
 * where the reduction could apply. */
#include "combiner/combiner.h"
#include "mir/analysis/control_flow.h"
#include "mir/builder/builder.h"
#include "pipeline/input.h"

#include <gisel/reduce.h>

typedef struct Reducer {
    Function *function;
    Builder builder;
    size_t first, count, sites;
} Reducer;

/* Counts one more site, and returns whether it is among the `count` sites from `first` on. */
static bool is_chosen(Reducer *reducer)
{
    size_t site = reducer->sites++;
    bool is_in_range = site >= reducer->first && site - reducer->first < reducer->count;
    reducer->function->is_unverified |= is_in_range;
    reducer->function->keeps_numbers &= !is_in_range;
    return is_in_range;
}

static bool is_virtual_use(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && is_virtual(operand->reg) && !(operand->flags & IS_DEF);
}

/* ---- References to the IR ---- */

/* Copies a list of memory operands without their references to IR values and metadata. */
static const MemOperand *without_ir(Arena *arena, const MemOperand *access)
{
    const MemOperand *first = NULL, **link = &first;
    for (MemOperand *copy; access && (copy = arena_duplicate(arena, access, sizeof *access));
         access = access->next) {
        if (copy->base == BASE_IR_VALUE) {
            copy->base_alignment_log2 = (uint8_t)floor_log2(mem_operand_alignment(copy));
            copy->base = BASE_UNKNOWN;
            copy->offset = 0;
        }
        if (copy->notes)
            copy->notes =
                arena_duplicate(arena, &(MemOperandNotes){copy->notes->target_flags, copy->notes->scope},
                                sizeof *copy->notes);
        *link = copy;
        link = &copy->next;
    }
    return first;
}

static void reduce_ir_references(Reducer *reducer)
{
    Function *function = reducer->function;
    if (!is_chosen(reducer))
        return;
    for (uint32_t i = 0; i < function->stack.count; i++) {
        function->stack.items[i].name = (Text){0};
        function->stack.items[i].yaml = NULL;
    }
    FOR_EACH_BLOCK (block, function) {
        if (!block->is_ir_address_taken)
            block->ir_name = (Text){0};
        FOR_EACH_INSTRUCTION (instruction, block) {
            instruction->origin.debug_location = 0;
            instruction->notes = 0;
            instruction->access = without_ir(&function->arena, instruction->access);
            if (instruction_is(instruction, DEBUG))
                instruction_erase(function, instruction);
        }
    }
}

/* ---- Blocks ---- */

/* Replaces the block's terminators by a jump to `kept`, or by nothing if that is NULL. */
static void keep_one_edge(Reducer *reducer, Block *block, Block *kept)
{
    Function *function = reducer->function;
    while (block_first_terminator(block))
        instruction_erase(function, block->last);
    for (uint32_t i = block->successors.count; i--;)
        if (block->successors.items[i].block != kept)
            remove_edge(block, block->successors.items[i].block);
    Opcode jump = function->is_selected ? function->target->jump : G_BR;
    builder_move(&reducer->builder, block, NULL);
    if (kept && jump)
        add_operand(function, build_instruction(&reducer->builder, jump, 1), block_operand(kept));
}

static void reduce_exits(Reducer *reducer)
{
    FOR_EACH_BLOCK (block, reducer->function)
        if (block->successors.count && is_chosen(reducer))
            keep_one_edge(reducer, block, NULL);
    erase_unreachable_blocks(reducer->function);
}

static void reduce_branches(Reducer *reducer)
{
    FOR_EACH_BLOCK (block, reducer->function) {
        Block *kept = NULL;
        for (uint32_t i = 0; block->successors.count > 1 && i < block->successors.count; i++)
            kept = is_chosen(reducer) ? block->successors.items[i].block : kept;
        if (kept)
            keep_one_edge(reducer, block, kept);
    }
    erase_unreachable_blocks(reducer->function);
}

static void reduce_blocks(Reducer *reducer)
{
    Function *function = reducer->function;
    const BlockList *predecessors = block_predecessors(function);
    BlockList blocks = blocks_in_post_order(function, NULL); /* A chain is merged from its end. */
    for (uint32_t i = 0; predecessors && i < blocks.count; i++) {
        Block *block = blocks.items[i],
              *next = block->successors.count == 1 ? block->successors.items[0].block : NULL;
        if (!next || next == block || next == function->first || predecessors[next->id].count != 1 ||
            next->is_address_taken || next->is_ir_address_taken || function->jump_tables.count ||
            !is_chosen(reducer))
            continue;
        keep_one_edge(reducer, block, next);
        merge_into_predecessor(block, next);
    }
}

/* ---- Instructions ---- */

static bool is_named(const Function *function, const Instruction *instruction, const char *prefix)
{
    return text_starts_with(opcode_name(function->target, instruction->opcode), prefix);
}

/* Tests whether the instruction defines the register (`def_flag` is IS_DEF) or uses it (0). */
static bool has_physical(const Instruction *instruction, Register reg, unsigned def_flag)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_REGISTER && operand->reg == reg && (operand->flags & IS_DEF) == def_flag)
            return true;
    }
    return false;
}

/* Whether a physical register is live after the instruction. The stack pointer is always defined, so the
 * markers of a call frame do not count. */
static bool is_live_after(const Function *function, const Instruction *instruction, Register reg)
{
    for (const Instruction *at = instruction->next; at; at = at->next) {
        if (has_physical(at, reg, 0) && !is_named(function, at, "ADJCALLSTACK"))
            return true;
        if (has_physical(at, reg, IS_DEF))
            return false;
    }
    for (uint32_t i = 0; i < instruction->block->successors.count; i++) {
        const Block *successor = instruction->block->successors.items[i].block;
        for (uint32_t j = 0; j < successor->live_ins.count; j++)
            if (successor->live_ins.items[j] == reg)
                return true;
    }
    return false;
}

/* Erases an ADJCALLSTACKUP together with its ADJCALLSTACKDOWN, unless a call remains between them. */
static void erase_call_frame(Reducer *reducer, Instruction *destroy)
{
    Function *function = reducer->function;
    Instruction *setup = destroy->previous;
    while (setup && !is_named(function, setup, "ADJCALLSTACK") && !instruction_is(setup, CALLS))
        setup = setup->previous;
    if (setup && is_named(function, setup, "ADJCALLSTACKDOWN")) {
        instruction_erase(function, setup);
        instruction_erase(function, destroy);
    }
}

static bool is_needed_def(const Function *function, const Instruction *instruction, const Operand *operand)
{
    if (operand->kind != OPERAND_REGISTER || !(operand->flags & IS_DEF))
        return false;
    return is_physical(operand->reg) ? is_live_after(function, instruction, operand->reg)
                                     : register_info(function, operand->reg)->first_use != NULL;
}

/* Erases the instruction, and gives each result that is still used an implicit def instead. */
static void erase_or_undefine(Reducer *reducer, Instruction *instruction)
{
    Function *function = reducer->function;
    Block *block = instruction->block;
    bool is_undefined = instruction->opcode == G_IMPLICIT_DEF || instruction->opcode == IMPLICIT_DEF;
    ARRAY(Register) needed = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (is_needed_def(function, instruction, &instruction->operands[i]))
            ARRAY_PUSH(&function->arena, needed, register_at(instruction, i));
    if (is_undefined && needed.count)
        return;
    builder_move(&reducer->builder, block,
                 instruction_is_phi(instruction) ? block_first_after_phis(block) : instruction->next);
    instruction_erase(function, instruction);
    for (uint32_t i = 0; i < needed.count; i++) {
        Opcode undefined = register_type(function, needed.items[i]) ? G_IMPLICIT_DEF : IMPLICIT_DEF;
        add_def(function, build_instruction(&reducer->builder, undefined, 1), needed.items[i]);
    }
}

/* Returns an array of the function's instructions, from the last to the first, that ends in NULL. So users
 * come before definitions, and the sites do not depend on what is changed. */
static Instruction **list_backwards(Function *function)
{
    ARRAY(Instruction *) list = {0};
    for (Block *block = function->last; block; block = block->previous)
        for (Instruction *at = block->last; at; at = at->previous)
            ARRAY_PUSH(&function->arena, list, at);
    return ARRAY_PUSH(&function->arena, list, NULL) && !function->context->failed ? list.items : NULL;
}

static void reduce_instructions(Reducer *reducer)
{
    Function *function = reducer->function;
    for (Instruction **at = list_backwards(function); at && *at; at++) {
        if (instruction_is(*at, TERMINATES) || !is_chosen(reducer) || !(*at)->block)
            continue;
        if (is_named(function, *at, "ADJCALLSTACKUP"))
            erase_call_frame(reducer, *at);
        else if (!is_named(function, *at, "ADJCALLSTACKDOWN"))
            erase_or_undefine(reducer, *at);
    }
}

static bool are_alike(const Function *function, Register first, Register second)
{
    const VirtualRegister *a = register_info(function, first), *b = register_info(function, second);
    return is_virtual(first) && is_virtual(second) && first != second && a->type == b->type &&
           a->bank == b->bank && a->class_id == b->class_id;
}

/* Replaces the uses of a result with a source operand of the same type, bank and class. */
static void reduce_results(Reducer *reducer)
{
    Function *function = reducer->function;
    for (Instruction **at = function->has_left_ssa ? NULL : list_backwards(function); at && *at; at++) {
        Register result = instruction_def_count(*at) ? register_at(*at, 0) : NO_REGISTER,
                 source = NO_REGISTER;
        for (uint32_t i = 0; i < (*at)->operand_count; i++)
            if (register_use_count(function, result) && is_virtual_use(&(*at)->operands[i]) &&
                are_alike(function, result, register_at(*at, i)) && is_chosen(reducer))
                source = register_at(*at, i);
        if (source)
            register_replace(function, result, source);
    }
}

/* Returns the first register that is like `reg` and is defined among the first few instructions, before `reg`
 * is. Such registers are usually the function's arguments. */
static Register find_argument(const Function *function, Register reg, const Instruction *user)
{
    enum { MOST_CANDIDATES = 32 };
    const Instruction *at = function->first->first;
    for (unsigned i = 0; i < MOST_CANDIDATES && at && at != user && at != register_def(function, reg);
         i++, at = at->next)
        if (instruction_def_count(at) && are_alike(function, reg, register_at(at, 0)))
            return register_at(at, 0);
    return NO_REGISTER;
}

/* Clears instruction flags, replaces sources with the function's arguments, and drops the last
 * implicit use of a call or return. */
static void reduce_operands(Reducer *reducer)
{
    Function *function = reducer->function;
    for (Instruction **at = list_backwards(function); at && *at; at++) {
        Instruction *user = *at;
        if (user->flags && is_chosen(reducer))
            user->flags = 0;
        for (uint32_t i = user->operand_count; i--;) {
            const Operand *operand = &user->operands[i];
            Register argument = is_virtual_use(operand) && !function->has_left_ssa
                                    ? find_argument(function, operand->reg, user)
                                    : NO_REGISTER;
            if (argument && is_chosen(reducer)) {
                instruction_set_register(function, user, i, argument);
            } else if (i + 1 == user->operand_count && operand->kind == OPERAND_REGISTER &&
                       (operand->flags & (IS_IMPLICIT | IS_DEF)) == IS_IMPLICIT &&
                       instruction_is(user, CALLS | RETURNS) && is_chosen(reducer)) {
                instruction_remove_operands(function, user, i, 1);
                break;
            }
        }
    }
}

bool gisel_module_reduce(gisel_module *module, gisel_reduction reduction, size_t first, size_t count,
                         size_t *total)
{
    static void (*const reductions[])(Reducer *reducer) = {
        reduce_ir_references, reduce_exits,   reduce_branches, reduce_blocks,
        reduce_instructions,  reduce_results, reduce_operands};
    if (!module_begin(module) || !read_all_functions(module))
        return false;
    if ((size_t)reduction >= COUNT_OF(reductions))
        return fail(module->context, NOWHERE, "%d is no gisel_reduction", (int)reduction);
    module_begin_change(module);
    size_t sites = 0;
    for (uint32_t i = 0; i < module->functions.count && !module->context->failed; i++) {
        Function *function = module->functions.items[i];
        Reducer reducer = {function, builder_make(function), first, count, sites};
        if (function->first)
            reductions[reduction](&reducer);
        sites = reducer.sites;
    }
    if (total)
        *total = sites;
    return !module->context->failed;
}
