/* The functions of <gisel/mir.h> that change MIR. They check their arguments, which the internal functions of
 * mir/function.h take on trust, and mark the function for verification before the next pass. */
#include "mir/builder/builder.h"
#include "mir/text/error.h"
#include "mir/verify/verify.h"
#include "support/caller.h"

#include <gisel/mir.h>

/* Returns the function if it may be changed, and otherwise NULL. A NULL handle comes from an earlier failure,
 * whose error is kept. After module_begin_change, an error leaves the module unusable. */
static Function *begin_change(Function *function)
{
    if (!function || !module_begin_within(function->module))
        return NULL;
    module_begin_change(function->module);
    function->is_unverified = true;
    function->keeps_numbers = false;
    return function;
}

static Function *begin_block_change(Block *block)
{
    return begin_change(block ? block->function : NULL);
}

static Function *begin_instruction_change(Instruction *instruction)
{
    return begin_block_change(instruction ? instruction->block : NULL);
}

static bool misuse(const Function *function, const char *message)
{
    return fail_at(function, (Origin){0}, "%s", message);
}

static bool owns_block(const Function *function, const Block *block)
{
    return (block && block->function == function) ||
           misuse(function, "a block of another function, or none, was given");
}

static bool owns_virtual(const Function *function, Register reg)
{
    return (reg && reg < function->registers.count) ||
           misuse(function, "a register was given that is no virtual one of this function");
}

gisel_block *gisel_block_create(gisel_function *function, gisel_block *previous)
{
    if (!begin_change(function) || (previous && !owns_block(function, previous)))
        return NULL;
    Block *block = block_create(function, previous);
    return function->context->failed ? NULL : block;
}

gisel_block *gisel_block_split(gisel_instruction *first)
{
    Function *function = begin_instruction_change(first);
    Block *tail = function ? block_split(first->block, first) : NULL;
    return tail && !function->context->failed ? tail : NULL;
}

void gisel_block_add_successor(gisel_block *block, gisel_block *successor)
{
    if (begin_block_change(block) && owns_block(block->function, successor))
        block_add_successor(block, successor);
}

void gisel_block_remove_successor(gisel_block *block, gisel_block *successor)
{
    if (begin_block_change(block))
        block_remove_successor(block, successor);
}

gisel_register gisel_register_create(gisel_function *function, gisel_type type)
{
    if (!begin_change(function))
        return NO_REGISTER;
    if (!type || type_is_valid(type))
        return register_create(function, type);
    misuse(function, "a register cannot have this type");
    return NO_REGISTER;
}

void gisel_register_constrain(gisel_function *function, gisel_register reg, const char *name)
{
    if (!begin_change(function) || !owns_virtual(function, reg))
        return;
    const Target *target = function->target;
    uint16_t bank = 0, class_id = 0;
    for (uint32_t i = 1; i < target->banks.count; i++)
        if (text_is(target->banks.items[i].name, name))
            bank = (uint16_t)i;
    for (uint32_t i = 1; i < target->classes.count; i++)
        if (text_is(target->classes.items[i].name, name))
            class_id = (uint16_t)i;
    if (!bank && !class_id)
        fail_at(function, (Origin){0}, "%s has no register bank or class '%s'", target->name,
                name ? name : "");
    register_info(function, reg)->class_id = class_id;
    register_info(function, reg)->bank = class_id ? 0 : bank;
}

void gisel_register_replace(gisel_function *function, gisel_register old, gisel_register replacement)
{
    if (!begin_change(function) || !owns_virtual(function, old) || !owns_virtual(function, replacement))
        return;
    if (register_type(function, old) == register_type(function, replacement))
        register_replace(function, old, replacement);
    else
        misuse(function, "a register can be replaced only by one of the same type");
}

/* The import_* functions convert a public structure to the internal one, and fail if it is invalid. */
static bool import_register(const Function *function, gisel_operand given, Operand *operand)
{
    *operand = register_operand(given.reg, (given.kind == GISEL_OPERAND_DEF ? IS_DEF : 0U) |
                                               (given.is_implicit ? IS_IMPLICIT : 0U));
    uint32_t number = physical_number(given.reg);
    if (is_physical(given.reg) && number >= 1 && number < function->target->registers.count)
        return true;
    return owns_virtual(function, given.reg);
}

static bool import_name(Function *function, const Instruction *instruction, gisel_operand given,
                        Operand *operand)
{
    Text name = text_of(given.name);
    Condition condition;
    if (given.kind == GISEL_OPERAND_EXTERNAL) {
        *operand = text_operand(OPERAND_EXTERNAL, text_copy(&function->arena, name));
    } else if (given.kind == GISEL_OPERAND_GLOBAL) {
        *operand = global_operand(module_symbol_named(function->module, name));
        operand->offset = given.number;
        return operand->symbol ||
               fail_at(function, (Origin){0}, "the module has no global '%.*s'", TEXT_FORMAT(name));
    } else if (condition_from_name(name, instruction->opcode == G_FCMP, &condition)) {
        *operand = condition_operand(condition);
    } else {
        return fail_at(function, (Origin){0}, "'%.*s' is no condition of this comparison", TEXT_FORMAT(name));
    }
    return true;
}

/* The operands before `position` must be in place: the value of a G_CONSTANT takes the width of operand 0. */
static bool import_operand(Function *function, const Instruction *instruction, uint32_t position,
                           gisel_operand given, Operand *operand)
{
    switch (given.kind) {
    case GISEL_OPERAND_USE:
    case GISEL_OPERAND_DEF: return import_register(function, given, operand);
    case GISEL_OPERAND_IMMEDIATE:
        *operand = immediate_operand(given.number);
        if (instruction->opcode == G_CONSTANT && position == 1 &&
            instruction->operands[0].kind == OPERAND_REGISTER) {
            uint32_t bits = type_bits(type_at(function, instruction, 0));
            *operand =
                (Operand){OPERAND_INTEGER, .wide = wide_from_signed(&function->arena, bits, given.number)};
        }
        return true;
    case GISEL_OPERAND_BLOCK: *operand = block_operand(given.block); return owns_block(function, given.block);
    case GISEL_OPERAND_STACK:
        *operand = index_operand(OPERAND_STACK, (uint32_t)given.number);
        return (uint64_t)given.number < function->stack.count ||
               misuse(function, "there is no such stack object");
    case GISEL_OPERAND_CONDITION:
    case GISEL_OPERAND_GLOBAL:
    case GISEL_OPERAND_EXTERNAL: return import_name(function, instruction, given, operand);
    default: return misuse(function, "an operand of the kind GISEL_OPERAND_OTHER cannot be built");
    }
}

static void import_mem_operand(Function *function, Instruction *instruction, const gisel_access *given)
{
    gisel_access view = {0};
    TAKE_OPTIONS(function->context, &view, given);
    if (!type_is_valid(view.type) || !is_power_of_two(view.alignment))
        misuse(function, "a memory operand needs a type, and an alignment that is a power of two");
    unsigned flags = (instruction_is(instruction, LOADS) ? ACCESS_LOAD : 0U) |
                     (instruction_is(instruction, STORES) ? ACCESS_STORE : 0U) |
                     (view.is_volatile ? ACCESS_VOLATILE : 0U);
    MemOperand access = mem_operand_make(flags, view.type, view.alignment);
    access.ordering = view.is_atomic ? ORDERING_SEQUENTIAL : ORDERING_NONE;
    instruction_set_mem_operand(function, instruction, access);
}

/* Inserts an instruction with room for `count` operands and the implicit ones. NULL after an error. */
static Instruction *begin_instruction(Block *block, Instruction *before, Opcode opcode, size_t count)
{
    Function *function = begin_block_change(block);
    if (!function)
        return NULL;
    if (!gisel_opcode_name(function, opcode) || count > INT32_MAX || (before && before->block != block)) {
        misuse(function, "an instruction needs an opcode of its target, and a position within its block");
        return NULL;
    }
    Builder builder = builder_make(function);
    builder_move(&builder, block, before);
    const Instruction *neighbour = before ? before : block->last;
    if (neighbour)
        builder.origin = neighbour->origin;
    bool has_signature = opcode >= FIRST_TARGET_OPCODE && target_opcode(function->target, opcode)->signature;
    return has_signature ? build_target_instruction(&builder, opcode, count)
                         : build_instruction(&builder, opcode, count);
}

/* Returns the new instruction if it passes the verifier. Otherwise erases it and returns NULL. */
static Instruction *finish_instruction(Function *function, Instruction *instruction)
{
    if (!function->context->failed && verify_instruction(function, instruction))
        return instruction;
    instruction_erase(function, instruction);
    return NULL;
}

gisel_instruction *gisel_instruction_insert(gisel_block *block, gisel_instruction *before,
                                            gisel_opcode opcode, const gisel_operand *operands, size_t count,
                                            const gisel_access *access)
{
    if (!begin_block_change(block) ||
        !is_list_given(block->function->context, operands, count, "the operands"))
        return NULL;
    Instruction *instruction = begin_instruction(block, before, opcode, count);
    if (!instruction)
        return NULL;
    Function *function = block->function;
    Operand operand;
    for (uint32_t i = 0; i < count && import_operand(function, instruction, i, operands[i], &operand); i++)
        add_operand(function, instruction, operand);
    if (instruction->capacity > count)
        add_implicit_operands(function, instruction);
    if (access)
        import_mem_operand(function, instruction, access);
    return finish_instruction(function, instruction);
}

gisel_register gisel_instruction_compute(gisel_instruction *before, gisel_opcode opcode, gisel_type type,
                                         const gisel_register *sources, size_t count)
{
    Function *function = begin_instruction_change(before);
    Register result = gisel_register_create(function, type);
    if (!result || !is_list_given(function->context, sources, count, "the sources"))
        return NO_REGISTER;
    Instruction *instruction = begin_instruction(before->block, before, opcode, count + 1);
    if (!instruction)
        return NO_REGISTER;
    add_def(function, instruction, result);
    Operand operand;
    for (size_t i = 0; i < count && !function->context->failed; i++)
        if (import_register(function, (gisel_operand){GISEL_OPERAND_USE, sources[i]}, &operand))
            add_operand(function, instruction, operand);
    return finish_instruction(function, instruction) ? result : NO_REGISTER;
}

gisel_register gisel_instruction_constant(gisel_instruction *before, gisel_type type, int64_t value)
{
    Register result = gisel_register_create(begin_instruction_change(before), type);
    gisel_operand operands[] = {{GISEL_OPERAND_DEF, result}, {GISEL_OPERAND_IMMEDIATE, .number = value}};
    if (!result || !gisel_instruction_insert(before->block, before, G_CONSTANT, operands, 2, NULL))
        return NO_REGISTER;
    return result;
}

void gisel_instruction_set_operand(gisel_instruction *instruction, size_t position, gisel_operand given)
{
    Function *function = begin_instruction_change(instruction);
    Operand operand;
    if (function && position >= instruction->operand_count)
        misuse(function, "the instruction has no operand at this position");
    if (!function || function->context->failed ||
        !import_operand(function, instruction, (uint32_t)position, given, &operand))
        return;
    Operand old = instruction->operands[position];
    instruction_set_operand(function, instruction, (uint32_t)position, operand);
    if (!verify_instruction(function, instruction))
        instruction_set_operand(function, instruction, (uint32_t)position, old);
}

void gisel_instruction_erase(gisel_instruction *instruction)
{
    Function *function = begin_instruction_change(instruction);
    if (function)
        instruction_erase(function, instruction);
}

bool gisel_instruction_fail(gisel_instruction *instruction, const char *message)
{
    Function *function = begin_instruction_change(instruction);
    return function && fail_on(function, instruction, NULL, "%s", message ? message : "it is refused");
}

/* Dead code elimination follows definitions, so the function is verified first. */
void gisel_function_erase_dead_code(gisel_function *function)
{
    if (begin_change(function) && verify_function(function, NULL) && !function->has_left_ssa)
        function_erase_dead_code(function);
}
