/* The driver of both combiners. It needs generic MIR in SSA form, and leaves dead definitions for
 * simplifycfg.
 *
 * A walk takes the blocks in reverse post-order, so the sources of an instruction are combined before the
 * instruction is. Each instruction is refolded, else rewritten by the first of the target's combines that
 * matches, else replaced by an equal instruction that dominates it. */
#include "combiner/hooks.h"
#include "combiner/induction.h"
#include "combiner/rewriter.h"
#include "mir/bisect.h"
#include "mir/builder/fold.h"
#include "mir/rewrite/observer.h"
#include "mir/text/error.h"

/* A decided branch can make a PHI constant, which decides the next branch. The bound keeps the time linear.
 */
enum { MOST_WALKS = 4 };
/* A combine that peels off one bit at a time needs 64 rounds. More than this means that combines undo each
 * other. */
enum { MOST_ROUNDS = 256 };

static bool are_changes_legal(const Rewriter *rewriter)
{
    const Function *function = rewriter->function;
    const Legality *legality = rewriter->legality;
    for (uint32_t i = 0; legality && i < function->changes.count; i++)
        if (!legality->allows(legality->rules, function, function->changes.items[i]))
            return false;
    return true;
}

/* Replaces the instruction's results by `values` and erases it, unless the new code is illegal or unusable.
 * `combine` is NULL for a fold. Returns whether the instruction was replaced. */
static bool replace_results(Rewriter *rewriter, Instruction *instruction, const Value *values,
                            const Rewrite *combine)
{
    Function *function = rewriter->function;
    uint32_t count = combine ? generic_signature_of(instruction)->def_count : 1;
    Register replacements[2];
    bool is_usable = true;
    for (uint32_t i = 0; i < count; i++) {
        replacements[i] = emit(&rewriter->builder, values[i]);
        is_usable &= is_unconstrained(function, replacements[i]) &&
                     register_def(function, replacements[i]) != instruction;
    }
    bool is_legal = are_changes_legal(rewriter);
    is_usable =
        is_usable && is_legal &&
        bisection_allows(function, combine ? "combine" : "fold",
                         combine ? rewrite_name(combine) : shared_opcodes[instruction->opcode].name.data);
    if (is_usable && combine)
        note_rewrite(function, combine);
    function_forget_changes(function);
    if (!is_legal) {
        /* Moving empties the builder's table, or a later rewrite would reuse the illegal instructions. */
        builder_move(&rewriter->builder, instruction->block, instruction);
        return false;
    }
    if (!is_usable)
        return false;
    for (uint32_t i = 0; i < count; i++)
        register_replace(function, register_at(instruction, i), replacements[i]);
    instruction_erase(function, instruction);
    return true;
}

bool replace_by_value(Rewriter *rewriter, Instruction *instruction, Value value)
{
    return replace_results(rewriter, instruction, &value, NULL);
}

/* Returns the PHI's input if all inputs other than the PHI itself are one register; otherwise NO_REGISTER. */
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

/* Runs the builder's folds on an existing instruction. Returns NO_REGISTER if they change nothing. */
static Value refold(Builder *b, const Instruction *instruction)
{
    InstrDesc desc;
    describe_instruction(b->function, instruction, &desc);
    Register first = desc.sources[0], second = desc.sources[1], folded = fold(b, &desc);
    if (folded || (desc.sources[0] == first && desc.sources[1] == second))
        return folded;
    return build_from_desc(b, &desc);
}

/* What the instruction comes to without any combine; NO_REGISTER if it stays as it is. */
static Value folded_value(Builder *b, const Instruction *instruction)
{
    const Function *function = b->function;
    if (instruction->opcode == G_PHI)
        return only_incoming(b, instruction);
    if (instruction->opcode == COPY && type_at(function, instruction, 1) == type_at(function, instruction, 0))
        return register_at(instruction, 1);
    return is_pure(instruction) ? refold(b, instruction) : NO_REGISTER;
}

/* Expressions compute in 64 bits, so combines are for scalars and pointers up to that size. */
static bool has_small_types(const Function *function, const Instruction *instruction)
{
    const GenericSignature *signature = generic_signature_of(instruction);
    Type result = type_at(function, instruction, 0);
    Type other = signature->first_with_index[1] == UINT8_MAX
                     ? result
                     : type_at(function, instruction, signature->first_with_index[1]);
    return !type_is_vector(result) && type_bits(result) <= 64 && type_bits(other) <= 64;
}

/* Returns the combine that has replaced the instruction, or NULL. Only the first combine that matches is
 * tried. */
static const Rewrite *apply_combine(Rewriter *rewriter, Instruction *instruction)
{
    Function *function = rewriter->function;
    const RewriteTable *combines = function->target->combines;
    Opcode opcode = instruction->opcode;
    if (combines->starts[opcode] == combines->starts[opcode + 1] || !has_small_types(function, instruction))
        return NULL;
    match_set_root(&rewriter->match, instruction);
    begin_lookup(function, RULE_COMBINE, instruction, &rewriter->match);
    FOR_EACH_CANDIDATE (combine, combines, &rewriter->match) {
        if (!rewrite_matches(&rewriter->match, combine))
            continue;
        Value values[2] = {0};
        if (combine->hook)
            values[0] = ((CombineHook *)rewrite_hook(function->target, combine)->function)(&rewriter->builder,
                                                                                           instruction);
        else if (!build_right_side(rewriter, combine, values))
            return NULL;
        if (values[0])
            return replace_results(rewriter, instruction, values, combine) ? combine : NULL;
    }
    return NULL;
}

/* Fails with the names of the combines that keep rewriting the instruction. `applied` holds the combine of
 * each round, or NULL for a fold. The second half of the rounds is surely in the cycle. */
static void report_cycle(const Function *function, const Instruction *instruction,
                         const Rewrite *const *applied)
{
    Buffer names = buffer_make(function->context);
    for (unsigned round = MOST_ROUNDS / 2; round < MOST_ROUNDS; round++) {
        unsigned first = MOST_ROUNDS / 2;
        while (applied[first] != applied[round])
            first++;
        if (applied[round] && first == round)
            put_format(&names, "%s%s (%s:%u)", names.length ? ", " : "", rewrite_name(applied[round]),
                       rewrite_file(applied[round]), applied[round]->line);
    }
    fail_on(function, instruction, "add a guard, or leave one out with -disable-rule",
            "these combines undo each other, or never end: %s", buffer_string(&names));
    buffer_release(&names);
}

/* Whether the instruction is the increment of a pointer PHI, which CSE must keep. An equal, earlier address
 * folds into its access; used as the increment, it would be live together with the PHI, and cost a copy. */
static bool steps_pointer(const Function *function, const Instruction *instruction)
{
    const Instruction *phi = instruction->opcode == G_PTR_ADD ? def_at(function, instruction, 1) : NULL;
    uint32_t position = phi && phi->opcode == G_PHI ? find_increment(function, phi) : 0;
    return position && def_at(function, phi, position) == instruction;
}

static void replace_by_equal(Rewriter *rewriter, CseTable *available, Instruction *instruction)
{
    Instruction *equal =
        is_pure(instruction) ? find_available(rewriter->function, available, instruction) : NULL;
    if (equal && !steps_pointer(rewriter->function, instruction) &&
        replace_by_value(rewriter, instruction, register_at(equal, 0)))
        equal->flags &= instruction->flags;
}

static bool may_be_replaced(const Function *function, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    return (is_combinable(opcode) || opcode == COPY || opcode == G_PHI) &&
           is_unconstrained(function, register_at(instruction, 0));
}

static void combine_instruction(Rewriter *rewriter, CseTable *available, Instruction *instruction)
{
    Function *function = rewriter->function;
    Builder *b = &rewriter->builder;
    const Rewrite *applied[MOST_ROUNDS];
    for (unsigned round = 0; may_be_replaced(function, instruction); round++) {
        if (round == MOST_ROUNDS) {
            report_cycle(function, instruction, applied);
            return;
        }
        (round ? builder_step_back : builder_advance)(b, instruction);
        builder_forget_terms(b);
        Instruction *previous = instruction->previous, *next = instruction->next;
        Value folded = folded_value(b, instruction);
        applied[round] = folded ? NULL : apply_combine(rewriter, instruction);
        end_lookup(function, NULL);
        if (folded ? !replace_by_value(rewriter, instruction, folded) : !applied[round]) {
            replace_by_equal(rewriter, available, instruction);
            return;
        }
        /* The root of what was built may combine further. */
        instruction = next ? next->previous : b->block->last;
        if (instruction == previous)
            return;
    }
}

/* Returns whether the walk decided a branch. Definitions that die stay for now, so the walk loses nothing
 * ahead of it. */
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
    match_begin(&rewriter.match, function);
    BlockList blocks = erase_unreachable_blocks(function);
    for (unsigned walks = 0; walks < MOST_WALKS && walk(&rewriter, blocks); walks++)
        blocks = erase_unreachable_blocks(function);
    return !function->context->failed;
}
