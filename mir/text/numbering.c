/* Chooses the numbers that the printer shows. Registers are numbered by first appearance and blocks by
 * position, so the output does not depend on internal ids. A function that was read from MIR and that no pass
 * has touched keeps the numbers of its registers. */
#include "mir/text/printer.h"

/* Entry 0 of `register_notes` holds the first number that the input left free. */
uint32_t register_own_number(const Function *function, Register reg)
{
    uint32_t count = function->register_notes.count;
    if (reg < count)
        return function->register_notes.items[reg].number;
    return count ? function->register_notes.items[0].number + (reg - count) : reg - 1;
}

static inline void number_register(Printer *printer, Register reg)
{
    const Function *function = printer->function;
    if (register_name(function, reg).length)
        return;
    RegisterSpelling *spelling = &printer->spellings[reg];
    uint32_t number = printer->keeps_numbers ? register_own_number(function, reg) : printer->numbered_count;
    printer->numbered[printer->numbered_count++] = reg;
    spelling->length = (uint8_t)(write_number(WRITE_LITERAL(spelling->text, "%"), number) - spelling->text);
}

static inline void number_if_new(Printer *printer, Register reg)
{
    if (is_virtual(reg) && !printer->spellings[reg].length)
        number_register(printer, reg);
}

Register live_in_copy(const Function *function, const LiveIn *live_in)
{
    const VirtualRegister *info = register_info(function, live_in->copy);
    return function->keeps_numbers || info->def || info->first_use ? live_in->copy : NO_REGISTER;
}

bool number_function(Printer *printer, Arena *arena)
{
    const Function *function = printer->function;
    printer->keeps_numbers |= function->keeps_numbers;
    uint32_t *block_numbers = ARENA_ARRAY(arena, uint32_t, function->block_count), blocks = 0;
    printer->spellings = ARENA_ARRAY(arena, RegisterSpelling, function->registers.count);
    printer->numbered = arena_allocate(arena, function->registers.count * sizeof(Register));
    if (!block_numbers || !printer->spellings || !printer->numbered)
        return false;
    printer->spelling_count = function->registers.count;
    if (function->keeps_numbers) /* Number all registers at once, even those that no instruction mentions. */
        for (Register reg = 1; reg < function->registers.count; reg++)
            number_register(printer, reg);
    FOR_EACH_BLOCK (block, function) {
        block_numbers[block->id] = blocks++;
        printer->has_phis |= block->first && instruction_is_phi(block->first);
        for (const Instruction *instruction = block->first; instruction; instruction = instruction->next) {
            printer->has_fake_uses |= instruction->opcode == FAKE_USE;
            if (function->keeps_numbers)
                continue;
            const Operand *end = instruction->operands + instruction->operand_count;
            for (const Operand *operand = instruction->operands; operand < end; operand++)
                if (operand->kind == OPERAND_REGISTER)
                    number_if_new(printer, operand->reg);
        }
    }
    printer->block_numbers = block_numbers;
    for (uint32_t i = 0; i < function->live_ins.count; i++)
        number_if_new(printer, live_in_copy(function, &function->live_ins.items[i]));
    return true;
}
