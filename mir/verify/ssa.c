/* Verifies SSA form: each register has one definition, which dominates its uses, and each PHI has one value
 * for each predecessor. */
#include "mir/verify/verifier.h"

/* Marks on a block as a predecessor, which let a PHI be checked in linear time. */
typedef struct IncomingMarks {
    const Block *successor; /* The latest verified block that has this block as a predecessor. */
    const Instruction *phi; /* The latest PHI that names this block, and its value for this block. */
    Register value;
} IncomingMarks;

typedef struct SsaVerifier {
    Verifier *verifier;
    const BlockList *predecessors;
    const DominatorNode *tree;
    IncomingMarks *incoming; /* Indexed by block id. */
    bool *is_defined;        /* Indexed by register: the walk has passed the definition. */
} SsaVerifier;

/* `flags` is IS_DEF to test for a definition, or 0 for a use outside debug instructions. */
static bool is_virtual_operand(const Operand *operand, unsigned flags)
{
    return operand->kind == OPERAND_REGISTER && is_virtual(operand->reg) &&
           (operand->flags & (IS_DEF | IS_DEBUG_USE)) == flags;
}

/* llc repeats a predecessor for each switch case that leads here, so repeats of one value are allowed. */
static bool verify_phi(const SsaVerifier *ssa, const Instruction *phi)
{
    for (uint32_t i = 1; i < phi->operand_count; i += 2) {
        const Block *from = phi->operands[i + 1].block;
        IncomingMarks *marks = &ssa->incoming[from->id];
        if (marks->successor != phi->block)
            return violation(ssa->verifier, "a PHI may name only predecessors, and bb.%u is none",
                             block_own_number(from));
        if (marks->phi == phi && marks->value != register_at(phi, i))
            return violation(ssa->verifier, "a PHI cannot have two values for bb.%u", block_own_number(from));
        marks->phi = phi;
        marks->value = register_at(phi, i);
    }
    const BlockList *list = &ssa->predecessors[phi->block->id];
    for (uint32_t i = 0; i < list->count; i++)
        if (ssa->incoming[list->items[i]->id].phi != phi)
            return violation(ssa->verifier,
                             "a PHI needs a value for each predecessor, and has none for bb.%u",
                             block_own_number(list->items[i]));
    return true;
}

/* Checks that a definition dominates the use. A PHI uses its value at the end of the predecessor, which the
 * next operand names. */
static bool verify_use(const SsaVerifier *ssa, const Instruction *user, const Operand *use)
{
    const Instruction *def = register_info(ssa->verifier->function, use->reg)->def;
    if (!def || !def->block)
        return (use->flags & IS_UNDEF) ||
               violation(ssa->verifier, "operand %u has no definition", use->position);
    if (ssa->verifier->function->has_left_ssa)
        return true;
    bool is_phi = instruction_is_phi(user);
    const Block *block = is_phi ? use[1].block : user->block;
    if (def->block == block)
        return is_phi || ssa->is_defined[use->reg] ||
               violation(ssa->verifier, "operand %u is used before its definition", use->position);
    return !block_is_reached(ssa->tree, block) ||
           (block_is_reached(ssa->tree, def->block) && block_dominates(ssa->tree, def->block, block)) ||
           violation(ssa->verifier, "the definition of operand %u, in bb.%u, must dominate this use",
                     use->position, block_own_number(def->block));
}

static bool verify_registers(const SsaVerifier *ssa, const Instruction *instruction)
{
    ssa->verifier->instruction = instruction;
    if (instruction_is_phi(instruction) && !verify_phi(ssa, instruction))
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (is_virtual_operand(&instruction->operands[i], 0) &&
            !verify_use(ssa, instruction, &instruction->operands[i]))
            return false;
    return true;
}

static bool verify_single_definitions(const SsaVerifier *ssa)
{
    const Function *function = ssa->verifier->function;
    FOR_EACH_BLOCK (block, function) {
        for (const Instruction *at = block->first; at; at = at->next) {
            ssa->verifier->instruction = at;
            for (uint32_t i = 0; i < at->operand_count; i++) {
                if (!is_virtual_operand(&at->operands[i], IS_DEF))
                    continue;
                if (ssa->is_defined[register_at(at, i)])
                    return violation(ssa->verifier,
                                     "in SSA form a register has one definition, and operand %u has had one",
                                     i);
                ssa->is_defined[register_at(at, i)] = true;
            }
        }
    }
    memset(ssa->is_defined, 0, function->registers.count);
    return true;
}

static bool verify_block(const SsaVerifier *ssa, const Block *block)
{
    const BlockList *list = &ssa->predecessors[block->id];
    for (uint32_t i = 0; i < list->count; i++)
        ssa->incoming[list->items[i]->id].successor = block;
    for (const Instruction *at = block->first; at; at = at->next) {
        if (!verify_registers(ssa, at))
            return false;
        for (uint32_t i = 0; i < at->operand_count; i++)
            if (is_virtual_operand(&at->operands[i], IS_DEF))
                ssa->is_defined[register_at(at, i)] = true;
    }
    return true;
}

/* Dominance means nothing in unreachable code, but a pass that follows definitions must still terminate
 * there. So a depth-first search over registers looks for a cycle of definitions that has no PHI. */
typedef struct CycleVisit {
    enum { UNSEEN, ON_PATH, FINISHED } state;
    uint32_t operands_tried; /* The number of the definition's operands that the search has followed. */
    Register from;           /* The parent in the search. */
} CycleVisit;

/* Identifies an instruction by its first result, so that an instruction with several is visited once. */
static Register visit_key(const Function *function, Register reg)
{
    const Instruction *def = register_def(function, reg);
    return def->block && is_virtual_operand(&def->operands[0], IS_DEF) ? register_at(def, 0) : reg;
}

static bool verify_no_cycle_from(const SsaVerifier *ssa, CycleVisit *visits, Register at)
{
    const Function *function = ssa->verifier->function;
    while (at && visits[at].state != FINISHED) {
        const Instruction *def = register_def(function, at);
        visits[at].state = ON_PATH;
        if (!def->block || instruction_is_phi(def) || block_is_reached(ssa->tree, def->block) ||
            visits[at].operands_tried == def->operand_count) {
            visits[at].state = FINISHED;
            at = visits[at].from;
            continue;
        }
        const Operand *operand = &def->operands[visits[at].operands_tried++];
        Register next = is_virtual_operand(operand, 0) ? visit_key(function, operand->reg) : NO_REGISTER;
        if (!next || visits[next].state == FINISHED)
            continue;
        ssa->verifier->instruction = def;
        if (visits[next].state == ON_PATH)
            return violation(ssa->verifier, "only through a PHI may a value depend on itself");
        visits[next].from = at;
        at = next;
    }
    return true;
}

static bool verify_no_cycles(const SsaVerifier *ssa)
{
    const Function *function = ssa->verifier->function;
    CycleVisit *visits = ARENA_ARRAY(&ssa->verifier->arena, CycleVisit, function->registers.count);
    for (Register reg = 1; visits && reg < function->registers.count; reg++)
        if (!verify_no_cycle_from(ssa, visits, visit_key(function, reg)))
            return false;
    return visits;
}

bool verify_ssa(Verifier *verifier)
{
    Function *function = verifier->function;
    SsaVerifier ssa = {.verifier = verifier, .predecessors = block_predecessors(function)};
    ssa.tree = dominator_tree(function);
    ssa.incoming = ARENA_ARRAY(&verifier->arena, IncomingMarks, function->block_count);
    ssa.is_defined = ARENA_ARRAY(&verifier->arena, bool, function->registers.count);
    if (!ssa.tree || !ssa.incoming || !ssa.is_defined ||
        (!function->has_left_ssa && !verify_single_definitions(&ssa)))
        return false;
    bool is_all_reached = true;
    FOR_EACH_BLOCK (block, function) {
        if (!verify_block(&ssa, block))
            return false;
        is_all_reached &= block_is_reached(ssa.tree, block);
    }
    return is_all_reached || function->has_left_ssa || verify_no_cycles(&ssa);
}
