/* Calls and returns, as mir/calls.c lowers them, and the other instructions of a target. */
#include "mir/interpret/machine.h"

static const Routine *find_routine(Machine *machine, Text name, bool is_invented)
{
    TableEntry *entry = table_insert(&machine->arena, &machine->routines[is_invented], name);
    if (entry && !entry->value) {
        Routine found;
        if (!host_find_routine(name, is_invented, &found))
            found.row = NULL;
        entry->value = arena_duplicate(&machine->arena, &found, sizeof found);
    }
    const Routine *routine = entry ? entry->value : NULL;
    return routine && routine->row ? routine : NULL;
}

static Symbol *function_at(const Machine *machine, uint64_t address)
{
    Symbol *symbol = image_symbol_near(machine->image, address);
    bool is_code = symbol && (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_UNDECLARED);
    return is_code && image_symbol_address(machine->image, symbol) == address ? symbol : NULL;
}

static void write_word(Machine *machine, Register reg, Scalar word)
{
    uint32_t bits = type_bits(machine->convention->word);
    write_physical(
        machine, reg,
        (Datum){{.bits = bits, .word = word.bits}, {.bits = bits, .word = word.undefined}, NOT_POISON});
}

/* The callee may want its arguments in registers or on the stack, so it gets both. */
static void call_back(Machine *machine, const HostCall *call, const Instruction *instruction)
{
    const Symbol *callee = function_at(machine, call->callee);
    if (!callee || !callee->function) {
        stop(machine, FAULTED, "%s was given no function of this module to call", call->routine.row->name);
        return;
    }
    unsigned size = type_bytes(machine->convention->word);
    uint64_t stack = allocate_on_stack(machine, COUNT_OF(call->callee_arguments) * size, size);
    for (uint64_t i = 0; i < COUNT_OF(call->callee_arguments); i++) {
        write_word(machine, machine->convention->argument_registers.items[i],
                   (Scalar){.bits = call->callee_arguments[i]});
        memory_poke_scalar(&machine->memory, stack + i * size, size,
                           (Scalar){.bits = call->callee_arguments[i]});
    }
    if (ARRAY_PUSH(&machine->arena, machine->waiting, *call) &&
        push_frame(machine, callee->function, instruction))
        top_frame(machine)->is_callback = true;
}

static void conclude(Machine *machine, const HostCall *call, const Instruction *instruction)
{
    const RoutineRow *row = call->routine.row;
    machine->is_doubtful |= call->saw_undefined && strchr(row->signature, 'p');
    switch (call->status) {
    case HOST_RETURNED:
        for (uint32_t i = 0; i < call->result_word_count; i++)
            write_word(machine, machine->convention->result_registers.items[i], call->result_words[i]);
        break;
    case HOST_CALLS_BACK: call_back(machine, call, instruction); break;
    case HOST_EXITED:
        machine->exit_status = sign_extend((uint64_t)call->result, 32);
        stop(machine, EXITED, "the program exits");
        break;
    case HOST_TRAPPED: stop(machine, TRAPPED, "the program calls %s", row->name); break;
    case HOST_BAD_ACCESS: stop_at_bad_access(machine); break;
    case HOST_MISUSED: stop(machine, FAULTED, "in the routine that is called, %s", call->complaint); break;
    }
}

static bool uses_register(const Instruction *instruction, Register reg)
{
    for (const Operand *operand = instruction->operands;
         operand < instruction->operands + instruction->operand_count; operand++)
        if (operand->kind == OPERAND_REGISTER && operand->reg == reg &&
            (operand->flags & (IS_DEF | IS_IMPLICIT)) == IS_IMPLICIT)
            return true;
    return false;
}

/* The call's own operands say which registers carry arguments, whatever the callee was declared as. */
static void call_routine(Machine *machine, const Instruction *instruction, const Routine *routine)
{
    const Convention *convention = machine->convention;
    HostCall call = {.host = &machine->host,
                     .routine = *routine,
                     .stack = convention->stack_pointer ? machine->stack_pointer : 0};
    for (uint32_t i = 0; i < MIN(convention->argument_registers.count, MOST_HOST_ARGUMENTS); i++) {
        Register reg = convention->argument_registers.items[i];
        if (!uses_register(instruction, reg) &&
            !(convention->low_half && uses_register(instruction, convention->low_half(reg))))
            break;
        Datum word = read_physical(machine, reg, convention->word);
        call.registers[call.register_count++] = (Scalar){word.bits.word, word.undefined.word};
        machine->is_doubtful |= word.poison && !is_defined(word);
    }
    if (machine->surroundings)
        machine->surroundings->consume(machine, instruction);
    host_call(&call);
    conclude(machine, &call, instruction);
}

static bool find_callee(Machine *machine, const Instruction *call, uint64_t *address)
{
    const Operand *callee = &call->operands[0];
    Datum value;
    *address = 0;
    switch (callee->kind) {
    case OPERAND_EXTERNAL:
        *address = image_symbol_address(machine->image, module_symbol_named(machine->module, callee->text));
        return true;
    case OPERAND_IMMEDIATE: *address = (uint64_t)callee->immediate; return true;
    case OPERAND_REGISTER:
        value = is_virtual(callee->reg) ? get(machine, callee->reg)
                                        : read_physical(machine, callee->reg, machine->convention->word);
        *address = wide_word(value.bits, 0);
        return depend_on(machine, value, "the callee");
    default: *address = operand_address(machine, callee); return !machine->ending;
    }
}

/* A function that runs alone really calls only the routines that a pass may invent. */
void run_call(Machine *machine, const Instruction *call)
{
    uint64_t address;
    if (!find_callee(machine, call, &address))
        return;
    const Symbol *symbol = function_at(machine, address);
    bool is_invented = call->operands[0].kind == OPERAND_EXTERNAL;
    if (symbol && symbol->function && !machine->surroundings) {
        push_frame(machine, symbol->function, call);
        return;
    }
    Text name = is_invented ? call->operands[0].text : symbol ? symbol->name : TEXT("");
    const Routine *routine =
        name.length && (is_invented || !symbol->is_defined) ? find_routine(machine, name, is_invented) : NULL;
    if (routine && (routine->is_operation || !machine->surroundings))
        call_routine(machine, call, routine);
    else if (machine->surroundings && is_invented)
        stop(machine, CANNOT_RUN, "the interpreter has no routine %.*s", TEXT_FORMAT(name));
    else if (machine->surroundings)
        machine->surroundings->effect(machine, call);
    else if (name.length)
        stop(machine, CANNOT_RUN, "%.*s is neither defined in the module nor a host routine",
             TEXT_FORMAT(name));
    else
        stop(machine, FAULTED, "there is no function at 0x%llx", (unsigned long long)address);
}

void run_return(Machine *machine, const Instruction *instruction)
{
    if (machine->frames.count == 1) {
        if (machine->surroundings && instruction)
            machine->surroundings->effect(machine, instruction);
        machine->ending = machine->ending ? machine->ending : RETURNED;
        return;
    }
    Frame frame = *top_frame(machine);
    pop_frame(machine);
    if (!frame.is_callback)
        return;
    HostCall call = machine->waiting.items[--machine->waiting.count];
    Datum result = read_physical(machine, machine->convention->result_registers.items[0], s32);
    move_stack_pointer(machine, frame.entry_stack_pointer + 2 * OBJECT_GAP);
    host_resume(&call, (int32_t)result.bits.word);
    conclude(machine, &call, frame.call);
}

/* The area of the arguments has a gap above it, and keeps the stack aligned. */
static void run_call_frame(Machine *machine, const Instruction *instruction)
{
    uint64_t size =
        instruction->operands[0].kind == OPERAND_IMMEDIATE ? (uint64_t)instruction->operands[0].immediate : 0;
    bool begins = instruction->opcode == machine->convention->frame_setup;
    uint64_t taken = round_up(MIN(size, STACK_END), OBJECT_GAP) + OBJECT_GAP;
    machine->outgoing_bytes = begins ? size : 0;
    if (!size)
        return;
    move_stack_pointer(machine, begins ? machine->stack_pointer - taken : machine->stack_pointer + taken);
    if (begins && !machine->ending)
        memory_set_rights(&machine->memory, machine->stack_pointer + size, taken - size, 0);
}

static bool names_block(const Instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_BLOCK)
            return true;
    return false;
}

void run_target_instruction(Machine *machine, const Instruction *instruction)
{
    const Convention *convention = machine->convention;
    const Function *function = machine->function;
    /* Of an unknown target, a return is known only by its place. */
    bool ends_function = instruction_is(function, instruction, OPAQUE) && !instruction->next &&
                         !instruction->block->successors.count && !instruction_def_count(instruction);
    if (convention && instruction_is(function, instruction, CALLS))
        run_call(machine, instruction);
    else if (ends_function || instruction_is(function, instruction, RETURNS))
        run_return(machine, instruction);
    else if (convention && (instruction->opcode == convention->frame_setup ||
                            instruction->opcode == convention->frame_destroy))
        run_call_frame(machine, instruction);
    else if (machine->surroundings && instruction_is(function, instruction, OPAQUE) &&
             !names_block(instruction))
        machine->surroundings->effect(machine, instruction);
    else
        stop(machine, CANNOT_RUN, "the interpreter runs only generic instructions, calls and returns");
}

static void write_operand(Machine *machine, const Operand *operand, Datum value)
{
    if (is_virtual(operand->reg))
        set(machine, operand->reg, fitted(machine, value, machine->cells[operand->reg].bits));
    else if (operand->reg)
        write_physical(machine, operand->reg, value);
}

/* Only empty assembly can run: it passes each tied input to its output. */
void run_inline_assembly(Machine *machine, const Instruction *instruction)
{
    const Operand *operands = instruction->operands, *end = operands + instruction->operand_count;
    if (operands == end || operands->kind != OPERAND_EXTERNAL || operands->text.length) {
        if (machine->surroundings && instruction->opcode == INLINEASM)
            machine->surroundings->effect(machine, instruction);
        else
            stop(machine, CANNOT_RUN, "the interpreter cannot run inline assembly");
        return;
    }
    for (const Operand *operand = operands; operand < end; operand++) {
        if (operand->kind != OPERAND_REGISTER || !is_virtual(operand->reg))
            continue;
        if (operand->flags & IS_DEF)
            write_operand(machine, operand, undefined_datum(machine, 1, NOT_POISON));
        else if ((operand->flags & IS_TIED) && operand->tied_to < operand->position &&
                 operands[operand->tied_to].kind == OPERAND_REGISTER)
            write_operand(machine, &operands[operand->tied_to], get(machine, operand->reg));
    }
}
