/* Pointer provenance, which decides whether two equal pieces of allocated code may be merged.
 *
 * The kernel's verifier rewrites a load or store to suit the type of its pointer (context, map value,
 * packet...), and a call to suit its arguments. It therefore rejects an instruction that meets different
 * types on different paths. This file does not know those types. It relies on the fact that values which were
 * computed in the same way from arguments, constants and calls have the same type: a value's provenance is a
 * hash of that computation. A value that depends on the path, or that was loaded from the stack, has unknown
 * provenance. */
#include "codegen/effects.h"
#include "mir/analysis/loops.h"
#include "targets/bpf/codegen.h"

enum { UNKNOWN = 0 };
/* The registers are r0 to r10. */
enum { REGISTER_COUNT = 11, ALL_REGISTERS = (1 << REGISTER_COUNT) - 1 };

typedef struct Provenances {
    uint64_t of_unit[REGISTER_COUNT];
} Provenances;

/* The registers whose types decide how the verifier rewrites the instruction: the base of a load or store,
 * which is the register before the offset, or else all that a call or the like reads. r10 never changes its
 * type. */
static RegSet type_sensitive_units(const Function *function, const Instruction *instruction)
{
    if (!instruction_is(instruction, LOADS | STORES | CALLS | EFFECTS))
        return 0;
    const Operand *operands = instruction->operands;
    RegSet variable = ALL_REGISTERS & ~function->target->codegen->invariant;
    if (instruction_is(instruction, LOADS | STORES) && !instruction_is(instruction, CALLS))
        for (uint32_t i = 1; i < instruction->operand_count; i++)
            if (operands[i].kind != OPERAND_REGISTER && operands[i - 1].kind == OPERAND_REGISTER)
                return resource_of(function, operands[i - 1].reg) & variable;
    if (instruction_is(instruction, TERMINATES))
        return 0;
    return effects_of(function, instruction).reads & variable;
}

static uint64_t provenance_of_result(const Function *function, const Instruction *instruction,
                                     const Provenances *state)
{
    const TargetCodegen *codegen = function->target->codegen;
    if (instruction->opcode < FIRST_TARGET_OPCODE)
        return UNKNOWN;
    if (instruction_is(instruction, CALLS)) /* The result of each call is unlike any other. */
        return hash_mix(0, (uintptr_t)instruction);
    uint64_t hash = instruction->opcode;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_IMMEDIATE || operand->kind == OPERAND_GLOBAL) {
            hash = hash_mix(hash_mix(hash, operand->kind), operand_hash(operand));
        } else if (operand->kind != OPERAND_REGISTER) {
            return UNKNOWN;
        } else if (!(operand->flags & IS_DEF)) {
            RegUnit unit = unit_of(codegen, operand->reg);
            bool loads_from_stack =
                (codegen->invariant & unit_bit(unit)) && instruction_is(instruction, LOADS);
            if (unit >= REGISTER_COUNT || state->of_unit[unit] == UNKNOWN || loads_from_stack)
                return UNKNOWN;
            if (instruction->opcode == BPF_MOV_rr)
                return state->of_unit[unit];
            hash = hash_mix(hash, state->of_unit[unit]);
        }
    }
    return hash;
}

/* A register keeps its provenance only if all predecessors agree. The analysis makes a single pass, so at a
 * loop header only r10 is known. At the function's entry each register has a provenance of its own. */
static void meet_predecessors(const CfgNode *node, RegSet invariant, Provenances *states)
{
    uint64_t *of_unit = states[node->index].of_unit;
    for (RegUnit unit = 0; unit < REGISTER_COUNT; unit++) {
        bool is_initial = !node->in || (invariant & unit_bit(unit));
        of_unit[unit] =
            is_initial ? hash_mix(1, ~(uint64_t)unit) : states[node->in->from->index].of_unit[unit];
    }
    FOR_EACH_IN_EDGE (edge, node)
        FOR_EACH_UNIT (unit, ALL_REGISTERS & ~invariant)
            if (is_back_edge(edge) || states[edge->from->index].of_unit[unit] != of_unit[unit])
                of_unit[unit] = UNKNOWN;
}

/* Takes `state` from the start of the block to its end. Returns a hash of the provenances that the block's
 * type-sensitive operands have, or UNKNOWN if any of them is unknown. */
static uint64_t analyze_block(const Block *block, Provenances *state)
{
    const Function *function = block->function;
    uint64_t hash = 1;
    for (const Instruction *at = block->first; at; at = at->next) {
        FOR_EACH_UNIT (unit, type_sensitive_units(function, at)) {
            bool is_known = hash != UNKNOWN && state->of_unit[unit] != UNKNOWN;
            hash = is_known ? hash_mix(hash, state->of_unit[unit]) : UNKNOWN;
        }
        RegSet written = effects_of(function, at).writes & ALL_REGISTERS;
        uint64_t result = written ? provenance_of_result(function, at, state) : UNKNOWN;
        FOR_EACH_UNIT (unit, written)
            state->of_unit[unit] = result;
    }
    return hash;
}

static const uint64_t *block_provenances(Function *function)
{
    Arena scratch = arena_make(function->context);
    uint64_t *hashes = ARENA_ARRAY(&function->arena, uint64_t, function->block_count);
    Provenances *states = arena_allocate(&scratch, function->block_count * sizeof *states);
    LoopInfo loops;
    if (hashes && states && analyze_loops(&loops, function)) {
        FOR_EACH_NODE (node, &loops) {
            meet_predecessors(node, function->target->codegen->invariant, states);
            hashes[node->block->id] = analyze_block(node->block, &states[node->index]);
        }
    }
    arena_clear(&scratch);
    return hashes;
}

static bool is_type_sensitive(const Function *function, const Instruction *instruction)
{
    return type_sensitive_units(function, instruction);
}

/* The verifier narrows to 32 bits any arithmetic that it once sees on a pointer into an arena. In a function
 * that makes such pointers, every instruction is therefore type-sensitive. */
static bool casts_arena_pointers(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->opcode == BPF_ADDR_SPACE_CAST)
                return true;
    return false;
}

const MergeGuard bpf_provenance_guard = {casts_arena_pointers, is_type_sensitive, block_provenances};
