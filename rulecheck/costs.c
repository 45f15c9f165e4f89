/* Looks up the costs of instructions and calls. */
#include "rulecheck/costs.h"

#include "mir/builder/calls.h"
#include "rulecheck/queries.h"

/* The default costs. A call moves its arguments and saves registers. A routine of compiler-rt that
 * multiplies, divides or adds floats takes some tens of instructions more. */
enum { USUAL_COST = 1, CALL_COST = 5, LIBCALL_COST = 40 };

static uint32_t cost_by_key(const Rules *rules, Text key, uint32_t otherwise)
{
    for (uint32_t i = rules->costs.count; i--;)
        if (!rules->costs.items[i].opcode && text_equal(rules->costs.items[i].key, key))
            return rules->costs.items[i].cost;
    return otherwise;
}

/* A `costs` entry for the opcode and type takes precedence over an entry for the opcode alone. */
static uint32_t cost_of_generic(const Rules *rules, const Function *function, const Instruction *instruction)
{
    const CostEntry *found = NULL;
    for (uint32_t i = rules->costs.count; i--;) {
        const CostEntry *entry = &rules->costs.items[i];
        if (entry->opcode != instruction->opcode)
            continue;
        if (!entry->type && !found)
            found = entry;
        else if (entry->type && opcode_has_rules(entry->opcode) &&
                 query_of(function, instruction).types[principal_index(entry->opcode, entry->type)] ==
                     entry->type)
            return entry->cost;
    }
    return found ? found->cost : cost_by_key(rules, TEXT("default"), USUAL_COST);
}

/* Returns the name of the routine that a call goes to, or nothing for a function of the module or an address.
 */
static Text routine_called(const Instruction *call)
{
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const Operand *operand = &call->operands[i];
        if (operand->kind == OPERAND_EXTERNAL)
            return operand->text;
        if (operand->kind == OPERAND_GLOBAL && !operand->symbol->is_defined)
            return operand->symbol->name;
    }
    return (Text){0};
}

Charge charge_for(const Rules *rules, const Function *function, const Instruction *instruction)
{
    Opcode opcode = instruction->opcode;
    const Convention *convention = function->target->convention;
    if (opcode_is(opcode, GENERIC) && !opcode_is(opcode, HINT))
        return (Charge){CHARGE_INSTRUCTION, shared_opcodes[opcode].name,
                        cost_of_generic(rules, function, instruction)};
    if (opcode < FIRST_TARGET_OPCODE ||
        (convention && (opcode == convention->frame_setup || opcode == convention->frame_destroy)))
        return (Charge){CHARGE_NONE};
    if (!instruction_is(instruction, CALLS))
        return (Charge){CHARGE_INSTRUCTION,
                        instruction_is(instruction, RETURNS) ? TEXT("return")
                                                             : opcode_name(function->target, opcode),
                        cost_by_key(rules, TEXT("default"), USUAL_COST)};
    Text routine = routine_called(instruction);
    if (!routine.length)
        return (Charge){CHARGE_INSTRUCTION, TEXT("call"), cost_by_key(rules, TEXT("call"), CALL_COST)};
    return (Charge){CHARGE_ROUTINE, routine,
                    cost_by_key(rules, routine, cost_by_key(rules, TEXT("libcall"), LIBCALL_COST))};
}

uint64_t function_cost(const Rules *rules, const Function *function)
{
    uint64_t cost = 0;
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next)
            cost += charge_for(rules, function, at).cost;
    return cost;
}
