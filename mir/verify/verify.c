/* The verifier's walk over a function, and its rules for blocks: the order of PHIs and terminators, and the
 * agreement of the successor lists with the branches. */
#include "mir/text/error.h"
#include "mir/verify/verifier.h"

bool violation(const Verifier *verifier, const char *format, ...)
{
    Buffer rule = buffer_make(verifier->function->context);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&rule, format, arguments);
    va_end(arguments);
    fail_on(verifier->function, verifier->instruction, verifier->when, "%s", buffer_string(&rule));
    buffer_release(&rule);
    return false;
}

static bool block_violation(const Verifier *verifier, const Block *block, const char *rule,
                            const Block *other)
{
    Origin origin = block->last ? block->last->origin : (Origin){0};
    if (block->notes)
        origin = (Origin){.offset = block->notes->offset};
    return fail_at(verifier->function, origin, "bb.%u %s bb.%u%s%s", block_own_number(block), rule,
                   block_own_number(other), verifier->when ? "; " : "", verifier->when ? verifier->when : "");
}

/* Marks on a block as a successor. Each names the latest verified block that has such an edge to it. */
typedef struct EdgeMarks {
    const Block *listed; /* The edge is in the successor list. */
    const Block *taken;  /* A branch or a fall-through takes the edge. */
} EdgeMarks;

static bool take_edge(const Verifier *verifier, EdgeMarks *marks, const Block *target)
{
    const Block *block = verifier->instruction->block;
    marks[target->id].taken = block;
    return marks[target->id].listed == block ||
           violation(verifier, "a branch must go to a successor of its block, and bb.%u is none",
                     block_own_number(target));
}

/* Sets `*has_unnamed_targets` if the current terminator may go to a block that its operands do not name. */
static bool verify_branch(const Verifier *verifier, EdgeMarks *marks, bool *has_unnamed_targets)
{
    const Function *function = verifier->function;
    const Instruction *branch = verifier->instruction;
    bool is_direct = instruction_is(branch, RETURNS);
    for (uint32_t i = 0; i < branch->operand_count; i++) {
        const Operand *operand = &branch->operands[i];
        is_direct |= operand->kind == OPERAND_BLOCK;
        if (operand->kind == OPERAND_BLOCK && !instruction_is(branch, OPAQUE) &&
            !take_edge(verifier, marks, operand->block))
            return false;
    }
    *has_unnamed_targets |= !is_direct;
    if (branch->opcode != G_BRJT)
        return true;
    const JumpTable *table = &function->jump_tables.items[branch->operands[1].index];
    for (uint32_t i = 0; i < table->count; i++)
        if (!take_edge(verifier, marks, table->blocks[i]))
            return false;
    return true;
}

/* Checks that a conditional branch falls through to a successor. `last` is the block's last terminator, or
 * NULL. */
static bool verify_fall_through(Verifier *verifier, const Block *block, EdgeMarks *marks,
                                const Instruction *last)
{
    if (last && instruction_is(last, BARRIER))
        return true;
    if (block->next)
        marks[block->next->id].taken = block;
    if (!last || instruction_is(last, OPAQUE) || (block->next && marks[block->next->id].listed == block))
        return true;
    verifier->instruction = last;
    return violation(verifier,
                     "control goes on after a conditional branch, so the next block must be a successor");
}

/* A block may have neither terminators nor successors, if it ends in code that never returns. llc's selector
 * leaves successors that nothing branches to, so those are errors only before selection. */
static bool verify_edges(Verifier *verifier, const Block *block, EdgeMarks *marks)
{
    const Function *function = verifier->function;
    for (uint32_t i = 0; i < block->successors.count; i++)
        marks[block->successors.items[i].block->id].listed = block;
    bool allows_untaken = function->is_selected || (block->last && instruction_is(block->last, OPAQUE));
    const Instruction *last = NULL;
    for (const Instruction *at = block_first_terminator(block); at; at = at->next) {
        if (instruction_is(at, DEBUG))
            continue;
        verifier->instruction = last = at;
        if (!verify_branch(verifier, marks, &allows_untaken))
            return false;
    }
    if (!verify_fall_through(verifier, block, marks, last))
        return false;
    for (uint32_t i = 0; i < block->successors.count && !allows_untaken; i++) {
        const Block *successor = block->successors.items[i].block;
        if (marks[successor->id].taken != block && !successor->is_landing_pad &&
            !successor->is_inline_asm_target)
            return block_violation(verifier, block, "neither branches nor falls through to its successor",
                                   successor);
    }
    return true;
}

/* Checks the order of PHIs and terminators. `*terminator` is the previous instruction if that is a
 * terminator. Opaque instructions are exempt, because their properties are only guessed. */
static bool verify_position(const Verifier *verifier, const Instruction **terminator)
{
    const Function *function = verifier->function;
    const Instruction *instruction = verifier->instruction;
    if (instruction_is_phi(instruction) && instruction->previous &&
        !instruction_is_phi(instruction->previous))
        return violation(verifier, "a PHI must come before all other instructions of its block");
    if (instruction->is_bundled)
        return function->is_selected || !instruction_is(instruction, GENERIC) ||
               violation(verifier, "a generic instruction cannot be in a bundle");
    if (instruction_is(instruction, OPAQUE | DEBUG))
        return true;
    if (*terminator && !instruction_is(instruction, TERMINATES))
        return violation(verifier, "only terminators may follow a terminator");
    if (*terminator && instruction_is(*terminator, BARRIER))
        return violation(verifier, "nothing may follow a return or an unconditional branch");
    *terminator = instruction_is(instruction, TERMINATES) ? instruction : NULL;
    return true;
}

static bool verify_operands_and_types(const Verifier *verifier)
{
    return verify_operands(verifier) &&
           (!opcode_is(verifier->instruction->opcode, GENERIC) || verify_types(verifier));
}

bool verify_instruction(Function *function, const Instruction *instruction)
{
    return verify_operands_and_types(&(Verifier){.function = function, .instruction = instruction});
}

static bool verify_blocks(Verifier *verifier)
{
    const Function *function = verifier->function;
    EdgeMarks *marks = ARENA_ARRAY(&verifier->arena, EdgeMarks, function->block_count);
    if (!marks)
        return false;
    FOR_EACH_BLOCK (block, function) {
        const Instruction *terminator = NULL;
        for (const Instruction *instruction = block->first; instruction; instruction = instruction->next) {
            verifier->instruction = instruction;
            if (!verify_position(verifier, &terminator) || !verify_operands_and_types(verifier))
                return false;
        }
        if (!verify_edges(verifier, block, marks))
            return false;
    }
    return true;
}

bool verify_function(Function *function, const char *when)
{
    Verifier verifier = {.function = function, .when = when, .arena = arena_make(function->context)};
    bool holds = !function->context->failed && verify_blocks(&verifier) && verify_flow_analyses(&verifier) &&
                 verify_ssa(&verifier);
    arena_clear(&verifier.arena);
    function->is_unverified &= !holds;
    return holds;
}
