/* RegBankSelect: chooses a mapping of operands to banks for each instruction. Instructions are mapped in
 * reverse post-order, so their sources already have banks, except for those of PHIs. A source in the wrong
 * bank is repaired with a copy before the instruction, and a result with a copy after it. */
#include "regbank/regbank.h"

#include "mir/analysis/control_flow.h"
#include "mir/builder/builder.h"
#include "mir/rewrite/observer.h"
#include "mir/text/error.h"

/* A MappingRow, applied to one instruction. Operands past the end of `banks` take the last bank. */
typedef struct Mapping {
    const MappingRow *row;
    uint8_t banks[MAPPED_OPERANDS]; /* By operand position. */
} Mapping;

static const Mapping default_mapping = {NULL}; /* Every operand is in the first bank. */

static bool is_virtual_operand(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && is_virtual(operand->reg);
}

/* Fills in the mapping from the row. False if the row is not for this instruction, or if one of its banks has
 * no class for the value that the bank would get. */
static bool apply_row(const Function *function, const Instruction *instruction, const MappingRow *row,
                      Mapping *mapping)
{
    if (!module_passes(function->module, row->when) ||
        (row->bits && (!instruction->operand_count || !is_virtual_operand(instruction->operands) ||
                       type_bits(type_at(function, instruction, 0)) != row->bits)) ||
        (row->memory_bits &&
         (!instruction->access || type_bits(instruction->access->type) != row->memory_bits)))
        return false;
    mapping->row = row;
    for (uint32_t i = 0, next = 0; i < MIN(instruction->operand_count, MAPPED_OPERANDS); i++) {
        mapping->banks[i] = row->banks[MIN(next, row->bank_count - 1U)];
        if (instruction->operands[i].kind != OPERAND_REGISTER)
            continue;
        Type type = type_at(function, instruction, i);
        if (type && !class_for_type(function->target, type, mapping->banks[i]))
            return false;
        next++;
    }
    return true;
}

static bool has_rows(const BankModel *model, Opcode opcode)
{
    return model->starts[opcode] != model->starts[opcode + 1];
}

/* The rows of an opcode, the usual one first. */
#define FOR_EACH_MAPPING_ROW(row, model, opcode)                                            \
    for (const MappingRow *row = (model)->rows.items + (model)->starts[opcode],             \
                          *row##_end = (model)->rows.items + (model)->starts[(opcode) + 1]; \
         row < row##_end; row++)

static uint32_t copy_cost(const BankModel *model, unsigned from, unsigned to)
{
    for (uint32_t i = model->copies.count; i--;)
        if (model->copies.items[i].from == from && model->copies.items[i].to == to)
            return model->copies.items[i].cost;
    return 1;
}

/* The bank of a register or of its class; 0 while the register has neither. */
static unsigned bank_of(const Function *function, Register reg)
{
    const Target *target = function->target;
    const VirtualRegister *info = register_info(function, reg);
    unsigned class_id =
        is_physical(reg) ? target->registers.items[physical_number(reg)].class_id : info->class_id;
    return class_id ? target->classes.items[class_id].bank : info->bank;
}

/* The bank that the mapping gives an operand. The default mapping has no row, and gives bank 1. All operands
 * of a PHI take the bank of its result. */
static unsigned wanted_bank(const Mapping *mapping, const Instruction *instruction, uint32_t position)
{
    if (!mapping->row)
        return 1;
    return mapping->banks[instruction_is_phi(instruction) ? 0 : MIN(position, MAPPED_OPERANDS - 1)];
}

/* The bank in which a user needs a value whatever mapping it gets, or 0. */
static unsigned bank_needed_by(const Function *function, Operand *use)
{
    const Instruction *user = operand_instruction(use);
    if (!instruction_is(user, GENERIC))
        return user->opcode == COPY ? bank_of(function, register_at(user, 0)) : 0;
    const BankModel *model = function->target->bank_model;
    if (!has_rows(model, user->opcode))
        return wanted_bank(&default_mapping, user, use->position);
    unsigned needed = 0;
    FOR_EACH_MAPPING_ROW (row, model, user->opcode) {
        Mapping mapping;
        if (!apply_row(function, user, row, &mapping))
            continue;
        unsigned wanted = wanted_bank(&mapping, user, use->position);
        if (needed && wanted != needed)
            return 0;
        needed = wanted;
    }
    return needed;
}

/* The bank that the users of a register need, or 0 if they disagree or are too many to examine. Users with a
 * choice of banks are ignored. */
static unsigned bank_of_destination(const Function *function, Register reg)
{
    enum { MOST_USERS = 8 };
    unsigned agreed = 0;
    if (register_use_count(function, reg) > MOST_USERS)
        return 0;
    FOR_EACH_USE (use, function, reg) {
        unsigned needed = bank_needed_by(function, use);
        if (needed && agreed && needed != agreed)
            return 0;
        agreed = needed ? needed : agreed;
    }
    return agreed;
}

/* The mapping's own cost, plus that of the repair copies which it would need. */
static uint64_t total_cost(const Function *function, const Instruction *instruction, const Mapping *mapping)
{
    const BankModel *model = function->target->bank_model;
    uint64_t cost = mapping->row->cost;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (!is_virtual_operand(operand))
            continue;
        bool is_def = operand->flags & IS_DEF;
        unsigned wanted = wanted_bank(mapping, instruction, i), has = bank_of(function, operand->reg);
        if (!has && is_def)
            has = bank_of_destination(function, operand->reg);
        if (has && has != wanted)
            cost += is_def ? copy_cost(model, wanted, has) : copy_cost(model, has, wanted);
    }
    return cost;
}

/* After the operand at `position` has been repaired, lets the next few operands that want `old` in the same
 * bank use the same copy. */
static void share_repair(Function *function, Instruction *instruction, const Mapping *mapping,
                         uint32_t position, Register old)
{
    uint32_t end = mapping ? MIN(instruction->operand_count, position + MAPPED_OPERANDS) : 0;
    for (uint32_t i = position + 1; i < end; i++)
        if (is_virtual_operand(&instruction->operands[i]) && register_at(instruction, i) == old &&
            wanted_bank(mapping, instruction, i) == wanted_bank(mapping, instruction, position))
            instruction_set_register(function, instruction, i, register_at(instruction, position));
}

/* Gives an operand a new register in `bank`, with a copy from or to the old register. The copy for a PHI's
 * input goes at the end of its predecessor. */
static void repair(Builder *builder, Instruction *instruction, uint32_t position, unsigned bank,
                   const Mapping *mapping)
{
    Function *function = builder->function;
    Register old = register_at(instruction, position);
    Register moved = register_create(function, register_type(function, old));
    if (!moved)
        return;
    register_info(function, moved)->bank = (uint16_t)bank;
    instruction_set_register(function, instruction, position, moved);
    if (!instruction_is_phi(instruction) && !(instruction->operands[position].flags & IS_DEF))
        share_repair(function, instruction, mapping, position, old);
    builder->origin = instruction->origin;
    Block *block = instruction->block;
    if (instruction->operands[position].flags & IS_DEF) {
        builder_move(builder, block,
                     instruction_is_phi(instruction) ? block_first_after_phis(block) : instruction->next);
        build_copy_to(builder, old, moved);
        return;
    }
    if (instruction_is_phi(instruction))
        block = instruction->operands[position + 1].block;
    bool at_end = instruction_is_phi(instruction) || instruction_is(instruction, TERMINATES);
    builder_move(builder, block, at_end ? block_first_terminator(block) : instruction);
    build_copy_to(builder, moved, old);
}

/* Gives the operand's register the bank, or repairs the operand if the register has another. `mapping` is
 * NULL if the instruction is not generic. */
static inline void assign(Builder *builder, Instruction *instruction, uint32_t position, unsigned bank,
                          const Mapping *mapping)
{
    Register reg = register_at(instruction, position);
    VirtualRegister *info = &builder->function->registers.items[reg];
    unsigned has = info->class_id ? bank_of(builder->function, reg) : info->bank;
    if (!has)
        info->bank = (uint16_t)bank;
    else if (UNLIKELY(has != bank))
        repair(builder, instruction, position, bank, mapping);
}

/* Finds the usual mapping, or the cheapest if `is_greedy`. Returns false if there is none. Costs are worked
 * out only once a second row applies. */
static bool choose_mapping(const Function *function, const Instruction *instruction, bool is_greedy,
                           Mapping *best)
{
    uint64_t least = UINT64_MAX;
    FOR_EACH_MAPPING_ROW (row, function->target->bank_model, instruction->opcode) {
        Mapping mapping;
        if (!apply_row(function, instruction, row, &mapping))
            continue;
        if (best->row) {
            least = least == UINT64_MAX ? total_cost(function, instruction, best) : least;
            uint64_t cost = row->cost < least ? total_cost(function, instruction, &mapping) : least;
            if (cost >= least)
                continue;
            least = cost;
        }
        *best = mapping;
        if (!is_greedy)
            break;
    }
    return best->row;
}

static void map_generic(Builder *builder, Instruction *instruction, bool is_greedy)
{
    Function *function = builder->function;
    Mapping chosen = default_mapping;
    const Mapping *mapping = &chosen;
    if (has_rows(function->target->bank_model, instruction->opcode) &&
        !choose_mapping(function, instruction, is_greedy, &chosen)) {
        fail_on(function, instruction, NULL, "no register bank can execute this instruction");
        return;
    }
    begin_lookup(function, RULE_MAPPING, instruction, NULL);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (is_virtual_operand(&instruction->operands[i]))
            assign(builder, instruction, i, wanted_bank(mapping, instruction, i), mapping);
    end_lookup(function, mapping->row);
}

/* Maps an instruction that is not generic. A COPY can cross banks, so its result just takes the bank of its
 * source. A target instruction's signature names classes, which imply banks. */
static void map_other(Builder *builder, Instruction *instruction)
{
    Function *function = builder->function;
    const Target *target = function->target;
    const TargetSignature *form = instruction->opcode >= FIRST_TARGET_OPCODE
                                      ? target_opcode(target, instruction->opcode)->signature
                                      : NULL;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (!is_virtual_operand(operand) || (operand->flags & IS_DEBUG_USE))
            continue;
        unsigned source_bank =
            instruction->opcode == COPY ? bank_of(function, register_at(instruction, 1)) : 0;
        if (form && i < form->operand_count && form->operands[i] < target->classes.count)
            assign(builder, instruction, i, target->classes.items[form->operands[i]].bank, NULL);
        else if (!bank_of(function, operand->reg))
            assign(builder, instruction, i, source_bank ? source_bank : 1, NULL);
    }
}

/* Tests whether the opcode's usual row always applies, has only the first bank, and costs no more than any
 * other. */
static bool prefers_first_bank(const BankModel *model, Opcode opcode)
{
    const MappingRow *usual = &model->rows.items[model->starts[opcode]];
    bool prefers = !usual->bits && !usual->memory_bits && !usual->when.wanted && !usual->when.unwanted;
    for (unsigned i = 0; i < usual->bank_count; i++)
        prefers &= usual->banks[i] == 1;
    FOR_EACH_MAPPING_ROW (row, model, opcode)
        prefers &= usual->cost <= row->cost;
    return prefers;
}

/* Tests whether the instruction may put a register in another bank than the first, or read one from there. A
 * target instruction may, through the classes of its signature. */
static bool may_involve_other_bank(const Function *function, const Instruction *instruction)
{
    const BankModel *model = function->target->bank_model;
    if (instruction_is(instruction, GENERIC))
        return has_rows(model, instruction->opcode) && !prefers_first_bank(model, instruction->opcode);
    if (instruction->opcode == COPY)
        return bank_of(function, register_at(instruction, 0)) > 1 ||
               bank_of(function, register_at(instruction, 1)) > 1;
    if (instruction->opcode < FIRST_TARGET_OPCODE)
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (is_virtual_operand(&instruction->operands[i]))
            return true;
    return false;
}

/* Tests whether there is nothing to choose or to repair, as in a function without floating point: every value
 * fits the first bank, and no instruction or given bank asks for another. */
static bool needs_only_first_bank(const Function *function)
{
    const Target *target = function->target;
    if (target->banks.count == 2 && !target->bank_model->rows.count) /* Entry 0 is unused. */
        return true;
    FOR_EACH_BLOCK (block, function)
        for (const Instruction *at = block->first; at; at = at->next)
            if (may_involve_other_bank(function, at))
                return false;
    for (Register reg = 1; reg < function->registers.count; reg++) {
        const VirtualRegister *info = &function->registers.items[reg];
        if (info->def &&
            (bank_of(function, reg) > 1 || (info->type && !class_for_type(target, info->type, 1))))
            return false;
    }
    return true;
}

bool select_banks(Function *function, bool is_greedy)
{
    /* An observer is told of each instruction's mapping, so it needs the walk. */
    if (!function->module->rewrite_observer && needs_only_first_bank(function)) {
        for (Register reg = 1; reg < function->registers.count; reg++)
            if (!function->registers.items[reg].class_id)
                function->registers.items[reg].bank = 1;
        function->has_banks = true;
        return true;
    }
    Builder builder = builder_make(function);
    BlockList blocks = blocks_in_post_order(function, NULL);
    while (blocks.count-- && !function->context->failed) {
        FOR_EACH_INSTRUCTION (instruction, blocks.items[blocks.count]) {
            if (instruction_is(instruction, GENERIC))
                map_generic(&builder, instruction, is_greedy);
            else
                map_other(&builder, instruction);
        }
    }
    function->has_banks = true;
    return !function->context->failed;
}

void assign_default_banks(Function *function, Register first)
{
    const Target *target = function->target;
    for (Register reg = first; reg < function->registers.count; reg++) {
        VirtualRegister *info = &function->registers.items[reg];
        if (!info->bank && !info->class_id)
            info->bank = MAX(target->classes.items[class_for_type(target, info->type, 0)].bank, 1);
    }
}
