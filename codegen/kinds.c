/* BPF's verifier rewrites an access for the kind of pointer that it goes through, and a call for its
 * arguments, so one instruction must always meet the same kinds. Nothing here knows what they are. A kind is
 * the digest of how a value was computed from arguments, constants and calls: values that were computed alike
 * are of one kind. A value that depends on the path, or comes back from the stack, has none. */
#include "codegen/effects.h"
#include "codegen/merge_blocks.h"
#include "mir/analysis/loops.h"

enum { UNKNOWN = 0 };

typedef struct Kinds {
    uint64_t of_unit[UNIT_COUNT + 1];
} Kinds;

static uint64_t kind_of_result(const Function *function, const Instruction *instruction, const Kinds *kinds)
{
    const TargetCodegen *codegen = function->target->codegen;
    if (instruction->opcode < FIRST_TARGET_OPCODE)
        return UNKNOWN;
    if (instruction_is(function, instruction, CALLS))
        return mix(0, (uintptr_t)instruction);
    uint64_t kind = instruction->opcode;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_IMMEDIATE || operand->kind == OPERAND_GLOBAL) {
            kind = mix(mix(kind, operand->kind), operand_digest(operand));
        } else if (operand->kind != OPERAND_REGISTER) {
            return UNKNOWN;
        } else if (!(operand->flags & IS_DEF)) {
            RegUnit unit = unit_of(codegen, operand->reg);
            if (!kinds->of_unit[unit] ||
                ((codegen->steady & unit_bit(unit)) && instruction_is(function, instruction, LOADS)))
                return UNKNOWN;
            if (instruction->opcode == codegen->move)
                return kinds->of_unit[unit];
            kind = mix(kind, kinds->of_unit[unit]);
        }
    }
    return kind;
}

/* The walk has not been round a loop when it comes to its header, where only the steady units are known. */
static void enter(const Node *node, RegSet steady, Kinds *all)
{
    Kinds *kinds = &all[node->index];
    for (RegUnit unit = 0; unit < UNIT_COUNT; unit++)
        kinds->of_unit[unit] = !node->in || (steady & unit_bit(unit))
                                   ? mix(1, ~(uint64_t)unit)
                                   : all[node->in->from->index].of_unit[unit];
    FOR_EACH_ARC_IN (arc, node)
        FOR_EACH_UNIT (unit, ~steady)
            if (is_back_arc(arc) || all[arc->from->index].of_unit[unit] != kinds->of_unit[unit])
                kinds->of_unit[unit] = UNKNOWN;
}

static uint64_t walk(const Block *block, Kinds *kinds)
{
    const Function *function = block->function;
    uint64_t digest = 1;
    for (const Instruction *at = block->first; at; at = at->next) {
        FOR_EACH_UNIT (unit, typed_units_of(function, at))
            digest = digest && kinds->of_unit[unit] ? mix(digest, kinds->of_unit[unit]) : UNKNOWN;
        RegSet written = (RegSet)effects_of(function, at).writes;
        uint64_t kind = written ? kind_of_result(function, at, kinds) : UNKNOWN;
        FOR_EACH_UNIT (unit, written)
            kinds->of_unit[unit] = kind;
    }
    return digest;
}

uint64_t *digest_kinds(Function *function)
{
    Arena arena = arena_make(function->context);
    Flow flow;
    uint64_t *digests = ARENA_ARRAY(&function->arena, uint64_t, function->block_count);
    Kinds *all =
        digests && analyze_flow(&flow, function, &arena) ? ARENA_ARRAY(&arena, Kinds, flow.count) : NULL;
    for (const Node *node = all ? flow.nodes : NULL; node && node < flow.end; node++) {
        enter(node, function->target->codegen->steady, all);
        digests[node->block->id] = walk(node->block, &all[node->index]);
    }
    arena_clear(&arena);
    return digests;
}
