/* Creating, changing and erasing instructions, while maintaining the use lists and the list of changes. */
#include "mir/function.h"

static inline void record_change(Function *function, Instruction *instruction)
{
    if (function->records_changes && !instruction->is_queued && instruction->block)
        instruction->is_queued = ARRAY_PUSH(&function->arena, function->changes, instruction);
}

void link_operand(Function *function, Instruction *instruction, Operand *operand)
{
    if (operand->kind == OPERAND_REGISTER) {
        link_register(function, instruction, operand);
    } else if (operand->kind == OPERAND_BLOCK && instruction_is_phi(instruction)) {
        Operand **head = &operand->block->phi_uses;
        operand->next_use = *head;
        operand->previous_use = NULL;
        if (*head)
            (*head)->previous_use = &operand->next_use;
        *head = operand;
    }
}

static inline void unlink_use(Operand **head, Operand *operand)
{
    *(operand->previous_use ? operand->previous_use : head) = operand->next_use;
    if (operand->next_use)
        operand->next_use->previous_use = operand->previous_use;
}

static inline void unlink_operand(Function *function, Instruction *instruction, Operand *operand)
{
    if (operand->kind == OPERAND_REGISTER && is_virtual(operand->reg)) {
        VirtualRegister *info = &function->registers.items[operand->reg];
        if (!(operand->flags & IS_DEF)) {
            unlink_use(&info->first_use, operand);
            info->use_count -= !(operand->flags & IS_DEBUG_USE);
        } else if (info->def == instruction) {
            info->def = NULL;
        }
    } else if (operand->kind == OPERAND_BLOCK && instruction_is_phi(instruction)) {
        unlink_use(&operand->block->phi_uses, operand);
    }
}

/* create and insert are the bodies of instruction_create and instruction_insert. They are apart so that
 * instruction_create_in, through which builders make every instruction, inlines both. */
static inline Instruction *create(Function *function, Opcode opcode, size_t capacity)
{
    Instruction *instruction =
        arena_allocate(&function->arena, sizeof *instruction + capacity * sizeof(Operand));
    if (UNLIKELY(!instruction))
        return function->inert_instruction;
    *instruction = (Instruction){.opcode = (uint16_t)opcode,
                                 .properties = opcode_properties(function->target, opcode),
                                 .capacity = (uint32_t)capacity};
    return instruction;
}

Instruction *instruction_create(Function *function, Opcode opcode, size_t capacity)
{
    return create(function, opcode, capacity);
}

static bool is_inert(const Instruction *instruction)
{
    return instruction->opcode == GISEL_NO_OPCODE;
}

static inline void insert(Instruction *instruction, Block *block, Instruction *before)
{
    if (UNLIKELY(is_inert(instruction) || (before && before->block != block)))
        return;
    instruction->block = block;
    instruction->next = before;
    instruction->previous = before ? before->previous : block->last;
    *(instruction->previous ? &instruction->previous->next : &block->first) = instruction;
    *(before ? &before->previous : &block->last) = instruction;
    record_change(block->function, instruction);
}

void instruction_insert(Instruction *instruction, Block *block, Instruction *before)
{
    insert(instruction, block, before);
}

Instruction *instruction_create_in(Block *block, Instruction *before, Opcode opcode, size_t capacity,
                                   Origin origin)
{
    Instruction *instruction = create(block->function, opcode, capacity);
    instruction->origin = origin;
    insert(instruction, block, before);
    return instruction;
}

static void unlink_instruction(Instruction *instruction)
{
    Block *block = instruction->block;
    *(instruction->previous ? &instruction->previous->next : &block->first) = instruction->next;
    *(instruction->next ? &instruction->next->previous : &block->last) = instruction->previous;
    instruction->block = NULL;
}

void instruction_move(Instruction *instruction, Block *block, Instruction *before)
{
    if (!instruction->block || instruction == before)
        return;
    unlink_instruction(instruction);
    instruction_insert(instruction, block, before);
}

/* A debug instruction must not name a register that has lost its definition. */
static NEVER_INLINE void forget_debug_uses(Function *function, Register reg)
{
    FOR_EACH_USE (use, function, reg) {
        unlink_operand(function, operand_instruction(use), use);
        use->reg = NO_REGISTER;
    }
}

void instruction_erase(Function *function, Instruction *instruction)
{
    if (!instruction->block)
        return;
    unlink_instruction(instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        Operand *operand = &instruction->operands[i];
        unlink_operand(function, instruction, operand);
        if (operand->flags & IS_DEF) {
            const VirtualRegister *info = register_info(function, operand->reg);
            bool has_only_debug_uses = !info->use_count && info->first_use;
            if (UNLIKELY(has_only_debug_uses && !info->def))
                forget_debug_uses(function, operand->reg);
        }
    }
}

bool instruction_has_no_effect(const Function *function, const Instruction *instruction)
{
    if (!instruction->block || instruction_is(instruction, HAS_SIDE_EFFECTS))
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (!(operand->flags & IS_DEF))
            continue;
        if (is_physical(operand->reg) ? !(operand->flags & IS_DEAD)
                                      : register_use_count(function, operand->reg))
            return false;
    }
    const MemOperand *access = instruction->access;
    return !instruction_is(instruction, LOADS) ||
           (access && !(access->flags & ACCESS_VOLATILE) && access->ordering <= ORDERING_UNORDERED);
}

/* The worklist of erased instructions is linked through `previous`, which they no longer need. */
void instruction_erase_tree(Function *function, Instruction *instruction)
{
    if (!instruction->block)
        return;
    instruction_erase(function, instruction);
    instruction->previous = NULL;
    for (Instruction *pending = instruction; pending;) {
        instruction = pending;
        pending = pending->previous;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            const Operand *operand = &instruction->operands[i];
            if (operand->kind != OPERAND_REGISTER || (operand->flags & IS_DEF))
                continue;
            const VirtualRegister *info = register_info(function, operand->reg);
            Instruction *def = info->def;
            if (!info->use_count && def && instruction_is_dead(function, def)) {
                instruction_erase(function, def);
                def->previous = pending;
                pending = def;
            }
        }
    }
}

/* Scans the register table for unused definitions, which is much faster than walking the instructions. */
void function_erase_dead_code(Function *function)
{
    const VirtualRegister *end = function->registers.items + function->registers.count;
    for (const VirtualRegister *info = function->registers.items + 1; info < end; info++) {
        /* Erased registers have no uses either, and would make a branch on the count alone unpredictable. */
        uint32_t is_used_or_erased = info->use_count | !info->def;
        if (UNLIKELY(!is_used_or_erased) && instruction_is_dead(function, info->def))
            instruction_erase_tree(function, info->def);
    }
}

void instruction_set_opcode(Function *function, Instruction *instruction, Opcode opcode)
{
    if (is_inert(instruction))
        return;
    instruction->opcode = (uint16_t)opcode;
    instruction->properties = opcode_properties(function->target, opcode);
    record_change(function, instruction);
}

/* Tests whether two operands are the same use, or the same definition, of one register. */
static bool is_same_reference(const Operand *old, const Operand *new)
{
    return old->kind == OPERAND_REGISTER && new->kind == OPERAND_REGISTER && old->reg == new->reg &&
           old->flags == new->flags && old->modifier == new->modifier;
}

void instruction_rewrite(Function *function, Instruction *instruction, Opcode opcode, const Operand *operands,
                         uint32_t count)
{
    /* The leading operands that stay the same, such as the result, remain linked to their registers. */
    uint32_t kept = 0;
    while (kept < MIN(count, instruction->operand_count) &&
           is_same_reference(&instruction->operands[kept], &operands[kept]))
        kept++;
    while (instruction->operand_count > kept)
        unlink_operand(function, instruction, &instruction->operands[--instruction->operand_count]);
    instruction_set_opcode(function, instruction, opcode);
    for (uint32_t i = kept; i < count; i++)
        add_operand(function, instruction, operands[i]);
}

void instruction_set_mem_operand(Function *function, Instruction *instruction, MemOperand access)
{
    const MemOperand *copy = arena_duplicate(&function->arena, &access, sizeof access);
    if (copy)
        instruction->access = copy;
    record_change(function, instruction);
}

void instruction_set_operand(Function *function, Instruction *instruction, uint32_t position, Operand operand)
{
    if (position >= instruction->operand_count)
        return;
    Operand *slot = &instruction->operands[position];
    unlink_operand(function, instruction, slot);
    *slot = operand;
    slot->position = position;
    link_operand(function, instruction, slot);
    record_change(function, instruction);
}

void instruction_set_register(Function *function, Instruction *instruction, uint32_t position, Register reg)
{
    if (position >= instruction->operand_count)
        return;
    Operand *operand = &instruction->operands[position];
    unlink_operand(function, instruction, operand);
    operand->reg = reg;
    operand->flags &= (uint16_t)~IS_KILLED;
    link_register(function, instruction, operand);
    record_change(function, instruction);
}

void instruction_remove_operands(Function *function, Instruction *instruction, uint32_t position,
                                 uint32_t count)
{
    uint32_t kept = instruction->operand_count - count;
    for (uint32_t i = 0; i < count && position < kept; i++)
        instruction_set_operand(function, instruction, position + i, instruction->operands[kept + i]);
    while (instruction->operand_count > kept)
        unlink_operand(function, instruction, &instruction->operands[--instruction->operand_count]);
}

static void transfer_name(Function *function, Register old, Register replacement)
{
    if (old >= function->register_names.count || !function->register_names.items[old].length ||
        !is_virtual(replacement))
        return;
    while (function->register_names.count <= replacement)
        if (!ARRAY_PUSH(&function->arena, function->register_names, (Text){0}))
            return;
    Text *names = function->register_names.items;
    if (!names[replacement].length) {
        names[replacement] = names[old];
        names[old] = (Text){0};
    }
}

/* The instructions that use `old` keep their types, so they do not join the `changes` worklist. */
void register_replace(Function *function, Register old, Register replacement)
{
    if (old == replacement || !is_virtual(old))
        return;
    VirtualRegister *info = register_info(function, old);
    Operand *use = info->first_use;
    info->first_use = NULL;
    info->use_count = 0;
    for (Operand *next; use; use = next) {
        next = use->next_use;
        use->reg = replacement;
        use->flags &= (uint16_t)~IS_KILLED;
        link_register(function, NULL, use);
    }
    transfer_name(function, old, replacement);
}
