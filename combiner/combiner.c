/* A walk takes the blocks in reverse post-order, so the sources of an instruction are combined before it is.
 */
#include "combiner/rewriter.h"

#include "mir/builder/fold.h"

/* A decided branch can make a PHI constant, which decides the next one. The bound keeps the time linear. */
enum { MOST_WALKS = 4, MOST_REWRITES_OF_ONE = 4 };

static Peephole *peephole_for(Opcode opcode)
{
    switch (opcode) {
    case G_ADD: return combine_add;
    case G_SUB: return combine_subtract;
    case G_MUL: return combine_multiply;
    case G_SDIV:
    case G_SREM:
    case G_UDIV:
    case G_UREM: return combine_divide;
    case G_AND:
    case G_OR:
    case G_XOR: return combine_logic;
    case G_SHL:
    case G_LSHR:
    case G_ASHR: return combine_shift;
    case G_SEXT_INREG: return combine_sign_extension;
    case G_PTR_ADD: return combine_address;
    case G_ICMP: return combine_compare;
    case G_SELECT: return combine_choice;
    default: return NULL;
    }
}

static bool are_changes_legal(const Rewriter *rewriter)
{
    Function *function = rewriter->function;
    bool is_legal = true;
    while (function->changes.count) {
        Instruction *changed = function->changes.items[--function->changes.count];
        changed->is_queued = false;
        is_legal = is_legal && rewriter->legality->allows(rewriter->legality->rules, function, changed);
    }
    return is_legal;
}

bool rewrite(Rewriter *rewriter, Instruction *instruction, Value value)
{
    Function *function = rewriter->function;
    Register result = register_at(instruction, 0), replacement = emit(&rewriter->builder, value);
    bool is_legal = are_changes_legal(rewriter);
    if (!is_legal) /* Or a later rewrite would reuse what was built, unchecked. */
        builder_move(&rewriter->builder, instruction->block, instruction);
    if (!is_legal || replacement == result || !is_unconstrained(function, replacement))
        return false;
    register_replace(function, result, replacement);
    instruction_erase(function, instruction);
    return true;
}

/* A PHI that can only be one value, or itself. */
static Value only_incoming(Builder *b, const Instruction *phi)
{
    Register only = NO_REGISTER;
    for (uint32_t i = 1; i < phi->operand_count; i += 2) {
        Register incoming = register_at(phi, i);
        if (incoming == register_at(phi, 0) || incoming == only)
            continue;
        if (only)
            return NO_REGISTER;
        only = incoming;
    }
    return only && type_of(b, only) == type_of(b, register_at(phi, 0)) ? only : NO_REGISTER;
}

static Value refold(Builder *b, const Instruction *instruction)
{
    InstrDesc desc = desc_of(b->function, instruction);
    Register first = desc.sources[0], second = desc.sources[1], folded = fold(b, &desc);
    if (folded || (desc.sources[0] == first && desc.sources[1] == second))
        return folded;
    return build_from_desc(b, desc);
}

static Value simpler_form(Builder *b, const Instruction *instruction)
{
    const Function *function = b->function;
    if (instruction->opcode == G_PHI)
        return only_incoming(b, instruction);
    if (instruction->opcode == COPY)
        return type_at(function, instruction, 1) == type_at(function, instruction, 0)
                   ? register_at(instruction, 1)
                   : NO_REGISTER;
    Value value = refold(b, instruction);
    Peephole *peephole = value ? NULL : peephole_for(instruction->opcode);
    if (!peephole)
        return value;
    Type type = type_at(function, instruction, instruction->opcode == G_ICMP ? 2 : 0);
    return !type_is_vector(type) && type_bits(type) <= 64 ? peephole(b, instruction) : NO_REGISTER;
}

static void combine_instruction(Rewriter *rewriter, CseTable *available, Instruction *instruction)
{
    Function *function = rewriter->function;
    Builder *b = &rewriter->builder;
    for (unsigned round = 0;; round++) {
        bool is_computed = is_pure(instruction);
        if ((!is_computed && instruction->opcode != COPY && instruction->opcode != G_PHI) ||
            !is_unconstrained(function, register_at(instruction, 0)))
            return;
        (round ? builder_step_back : builder_advance)(b, instruction);
        builder_forget_terms(b);
        Instruction *previous = instruction->previous, *next = instruction->next;
        Value value = round < MOST_REWRITES_OF_ONE ? simpler_form(b, instruction) : NO_REGISTER;
        if (!value || !rewrite(rewriter, instruction, value)) {
            Instruction *equal = is_computed ? find_available(function, available, instruction) : NULL;
            if (equal && rewrite(rewriter, instruction, register_at(equal, 0)))
                equal->flags &= instruction->flags;
            return;
        }
        /* The root of what was built may combine further. */
        instruction = next ? next->previous : b->block->last;
        if (instruction == previous)
            return;
    }
}

/* Returns whether it decided a branch. Definitions that die stay for now, so the walk loses nothing ahead of
 * it. */
static bool walk(Rewriter *rewriter, BlockList blocks)
{
    Function *function = rewriter->function;
    CseTable available = {.expressions = hash_set_make(&function->arena)};
    if (blocks.count > 1 && !(available.tree = dominator_tree(function)))
        return false;
    bool has_decided = false;
    function->records_changes = rewriter->legality;
    while (blocks.count-- && !function->context->failed) {
        Block *block = blocks.items[blocks.count];
        builder_move(&rewriter->builder, block, NULL);
        FOR_EACH_INSTRUCTION (instruction, block)
            combine_instruction(rewriter, &available, instruction);
        function->records_changes = false;
        has_decided |= fold_branch(block);
        function->records_changes = rewriter->legality;
    }
    function->records_changes = false;
    return has_decided;
}

bool combine_function(Function *function, const Legality *legality)
{
    Rewriter rewriter = {builder_make(function), function, legality};
    BlockList blocks = erase_unreachable_blocks(function);
    for (unsigned walks = 0; walks < MOST_WALKS && walk(&rewriter, blocks); walks++)
        blocks = erase_unreachable_blocks(function);
    return !function->context->failed;
}
