/* Calls and returns, as mir/builder/calls.c lowers them, and the other instructions of a target. */
#include "exec/interpreter/interpreter.h"

const Routine *find_routine(Interpreter *interpreter, Text name, bool is_invented)
{
    TableEntry *entry = table_insert(&interpreter->arena, &interpreter->routines[is_invented], name);
    if (entry && !entry->value) {
        Routine found;
        if (!host_find_routine(name, is_invented, &found))
            found.row = NULL;
        entry->value = arena_duplicate(&interpreter->arena, &found, sizeof found);
    }
    const Routine *routine = entry ? entry->value : NULL;
    return routine && routine->row ? routine : NULL;
}

Symbol *function_at(const Interpreter *interpreter, uint64_t address)
{
    Symbol *symbol = image_symbol_near(interpreter->image, address);
    bool is_code = symbol && (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_UNDECLARED);
    return is_code && image_symbol_address(interpreter->image, symbol) == address ? symbol : NULL;
}

static void write_word(Interpreter *interpreter, Register reg, Scalar word)
{
    uint32_t bits = type_bits(interpreter->convention->word);
    write_physical(
        interpreter, reg,
        (Datum){{.bits = bits, .word = word.bits}, {.bits = bits, .word = word.undefined}, NOT_POISON});
}

/* The callee may want its arguments in registers or on the stack, so it gets both. */
static void call_back(Interpreter *interpreter, const HostCall *call, const Instruction *instruction)
{
    const Symbol *callee = function_at(interpreter, call->callee);
    if (!callee || !callee->function) {
        stop(interpreter, FAULTED, "%s was given no function of this module to call",
             call->routine.row->name);
        return;
    }
    unsigned size = type_bytes(interpreter->convention->word);
    uint64_t stack = allocate_on_stack(interpreter, COUNT_OF(call->callee_arguments) * size, size);
    for (uint64_t i = 0; i < COUNT_OF(call->callee_arguments); i++) {
        write_word(interpreter, interpreter->convention->argument_registers.items[i],
                   (Scalar){.bits = call->callee_arguments[i]});
        memory_poke_scalar(&interpreter->memory, stack + i * size, size,
                           (Scalar){.bits = call->callee_arguments[i]});
    }
    if (ARRAY_PUSH(&interpreter->arena, interpreter->waiting, *call) &&
        push_frame(interpreter, callee->function, instruction))
        top_frame(interpreter)->is_callback = true;
}

static void conclude(Interpreter *interpreter, const HostCall *call, const Instruction *instruction)
{
    const RoutineRow *row = call->routine.row;
    interpreter->is_doubtful |= call->saw_undefined && strchr(row->signature, 'p');
    switch (call->status) {
    case HOST_RETURNED:
        for (uint32_t i = 0; i < call->result_word_count; i++)
            write_word(interpreter, interpreter->convention->result_registers.items[i],
                       call->result_words[i]);
        if (instruction_is_tail_call(interpreter->function, instruction))
            run_return(interpreter, NULL);
        break;
    case HOST_CALLS_BACK: call_back(interpreter, call, instruction); break;
    case HOST_EXITED:
        interpreter->exit_status = sign_extend((uint64_t)call->result, 32);
        stop(interpreter, EXITED, "the program exits");
        break;
    case HOST_TRAPPED: stop(interpreter, TRAPPED, "the program calls %s", row->name); break;
    case HOST_BAD_ACCESS: stop_at_bad_access(interpreter); break;
    case HOST_MISUSED:
        stop(interpreter, FAULTED, "in the routine that is called, %s", call->complaint);
        break;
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
static void call_routine(Interpreter *interpreter, const Instruction *instruction, const Routine *routine)
{
    const Convention *convention = interpreter->convention;
    HostCall call = {.host = &interpreter->host,
                     .routine = *routine,
                     .stack = convention->stack_pointer ? interpreter->stack_pointer : 0};
    for (uint32_t i = 0; i < MIN(convention->argument_registers.count, MOST_HOST_ARGUMENTS); i++) {
        Register reg = convention->argument_registers.items[i];
        if (!uses_register(instruction, reg) &&
            !(convention->low_half && uses_register(instruction, convention->low_half(reg))))
            break;
        Datum word = read_physical(interpreter, reg, convention->word);
        call.registers[call.register_count++] = (Scalar){word.bits.word, word.undefined.word};
        interpreter->is_doubtful |= word.poison && !is_defined(word);
    }
    if (interpreter->surroundings)
        interpreter->surroundings->consume(interpreter, instruction);
    host_call(&call);
    conclude(interpreter, &call, instruction);
}

static bool find_callee(Interpreter *interpreter, const Instruction *call, uint64_t *address)
{
    const Operand *callee = &call->operands[0];
    Datum value;
    *address = 0;
    switch (callee->kind) {
    case OPERAND_EXTERNAL:
        *address =
            image_symbol_address(interpreter->image, module_symbol_named(interpreter->module, callee->text));
        return true;
    case OPERAND_IMMEDIATE: *address = (uint64_t)callee->immediate; return true;
    case OPERAND_REGISTER:
        value = is_virtual(callee->reg)
                    ? get(interpreter, callee->reg)
                    : read_physical(interpreter, callee->reg, interpreter->convention->word);
        *address = wide_word(value.bits, 0);
        return depend_on(interpreter, value, "the callee");
    default: *address = operand_address(interpreter, callee); return !interpreter->ending;
    }
}

/* The arguments of a tail call lie where the function found its own. */
static void expose_incoming_arguments(Interpreter *interpreter)
{
    const Function *function = interpreter->function;
    move_stack_pointer(interpreter, top_frame(interpreter)->entry_stack_pointer);
    interpreter->outgoing_bytes = 0;
    for (uint32_t i = 0; i < function->fixed_stack.count; i++) {
        const FrameObject *slot = &function->fixed_stack.items[i];
        uint64_t end = (uint64_t)slot->offset + slot->size;
        if (end <= STACK_START - STACK_END)
            interpreter->outgoing_bytes = MAX(interpreter->outgoing_bytes, end);
    }
}

/* A function that runs alone really calls only the routines that a pass may invent. */
void run_call(Interpreter *interpreter, const Instruction *call)
{
    uint64_t address;
    if (!find_callee(interpreter, call, &address))
        return;
    const Symbol *symbol = function_at(interpreter, address);
    bool is_invented = call->operands[0].kind == OPERAND_EXTERNAL;
    bool is_tail = instruction_is_tail_call(interpreter->function, call);
    if (symbol && symbol->function && !interpreter->surroundings) {
        if (is_tail)
            replace_frame(interpreter, symbol->function);
        else
            push_frame(interpreter, symbol->function, call);
        return;
    }
    if (is_tail)
        expose_incoming_arguments(interpreter);
    Text name = is_invented ? call->operands[0].text : symbol ? symbol->name : TEXT("");
    const Routine *routine = name.length && (is_invented || !symbol->is_defined)
                                 ? find_routine(interpreter, name, is_invented)
                                 : NULL;
    if (routine && (routine->is_operation || !interpreter->surroundings))
        call_routine(interpreter, call, routine);
    else if (interpreter->surroundings && is_invented)
        stop(interpreter, CANNOT_RUN, "the interpreter has no routine %.*s", TEXT_FORMAT(name));
    else if (interpreter->surroundings)
        interpreter->surroundings->effect(interpreter, call, address);
    else if (name.length)
        stop(interpreter, CANNOT_RUN, "%.*s is neither defined in the module nor a host routine",
             TEXT_FORMAT(name));
    else
        stop(interpreter, FAULTED, "there is no function at 0x%llx", (unsigned long long)address);
    if (is_tail && interpreter->surroundings)
        run_return(interpreter, NULL);
}

void run_return(Interpreter *interpreter, const Instruction *instruction)
{
    if (interpreter->frames.count == 1) {
        if (interpreter->surroundings && instruction)
            interpreter->surroundings->effect(interpreter, instruction, 0);
        interpreter->ending = interpreter->ending ? interpreter->ending : RETURNED;
        return;
    }
    Frame frame = *top_frame(interpreter);
    pop_frame(interpreter);
    if (!frame.is_callback)
        return;
    HostCall call = interpreter->waiting.items[--interpreter->waiting.count];
    Datum result = read_physical(interpreter, interpreter->convention->result_registers.items[0], s32);
    move_stack_pointer(interpreter, frame.entry_stack_pointer + 2 * OBJECT_GAP);
    host_resume(&call, (int32_t)result.bits.word);
    conclude(interpreter, &call, frame.call);
}

/* The area of the arguments has a gap above it, and keeps the stack aligned. */
static void run_call_frame(Interpreter *interpreter, const Instruction *instruction)
{
    uint64_t size =
        instruction->operands[0].kind == OPERAND_IMMEDIATE ? (uint64_t)instruction->operands[0].immediate : 0;
    bool begins = instruction->opcode == interpreter->convention->frame_setup;
    uint64_t taken = round_up(MIN(size, STACK_END), OBJECT_GAP) + OBJECT_GAP;
    interpreter->outgoing_bytes = begins ? size : 0;
    if (!size)
        return;
    move_stack_pointer(interpreter,
                       begins ? interpreter->stack_pointer - taken : interpreter->stack_pointer + taken);
    if (begins && !interpreter->ending)
        memory_set_rights(&interpreter->memory, interpreter->stack_pointer + size, taken - size, 0);
}

static bool names_block(const Instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_BLOCK)
            return true;
    return false;
}

void run_target_instruction(Interpreter *interpreter, const Instruction *instruction)
{
    const Convention *convention = interpreter->convention;
    const Function *function = interpreter->function;
    /* Of an unknown target, a return is known only by its place. */
    bool ends_function = instruction_is(function, instruction, OPAQUE) && !instruction->next &&
                         !instruction->block->successors.count && !instruction_def_count(instruction);
    if (convention && instruction_is(function, instruction, CALLS))
        run_call(interpreter, instruction);
    else if (ends_function || instruction_is(function, instruction, RETURNS))
        run_return(interpreter, instruction);
    else if (convention && (instruction->opcode == convention->frame_setup ||
                            instruction->opcode == convention->frame_destroy))
        run_call_frame(interpreter, instruction);
    else if (interpreter->surroundings && instruction_is(function, instruction, OPAQUE) &&
             !names_block(instruction))
        interpreter->surroundings->effect(interpreter, instruction, 0);
    else
        stop(interpreter, CANNOT_RUN, "the interpreter runs only generic instructions, calls and returns");
}

static void write_operand(Interpreter *interpreter, const Operand *operand, Datum value)
{
    if (is_virtual(operand->reg))
        set(interpreter, operand->reg, fitted(interpreter, value, interpreter->cells[operand->reg].bits));
    else if (operand->reg)
        write_physical(interpreter, operand->reg, value);
}

/* Only empty assembly can run: it passes each tied input to its output. */
void run_inline_assembly(Interpreter *interpreter, const Instruction *instruction)
{
    const Operand *operands = instruction->operands, *end = operands + instruction->operand_count;
    if (operands == end || operands->kind != OPERAND_EXTERNAL || operands->text.length) {
        if (interpreter->surroundings && instruction->opcode == INLINEASM)
            interpreter->surroundings->effect(interpreter, instruction, 0);
        else
            stop(interpreter, CANNOT_RUN, "the interpreter cannot run inline assembly");
        return;
    }
    for (const Operand *operand = operands; operand < end; operand++) {
        if (operand->kind != OPERAND_REGISTER || !is_virtual(operand->reg))
            continue;
        if (operand->flags & IS_DEF)
            write_operand(interpreter, operand, undefined_datum(interpreter, 1, NOT_POISON));
        else if ((operand->flags & IS_TIED) && operand->tied_to < operand->position &&
                 operands[operand->tied_to].kind == OPERAND_REGISTER)
            write_operand(interpreter, &operands[operand->tied_to], get(interpreter, operand->reg));
    }
}
