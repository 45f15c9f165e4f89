/* Interprets the target instructions that need no `means`: calls, returns and call frame setup, as
 * mir/calls/ emits them. A callee is a function of the module or a host routine (exec/host/). */
#include "exec/interpreter/interpreter.h"
#include "legalizer/actions/libcall.h"

/* Tests whether the program's C compiler had a 16-bit int, by how the program declares the first int in the
 * routine's signature, `letters`. */
static bool has_short_int(Interpreter *interp, Text name, const char *letters)
{
    Module *module = interp->module;
    const Symbol *symbol = module_symbol_named(module, name);
    size_t position = strcspn(letters, "ib");
    CallSignature declared;
    if (type_bits(interp->convention->word) > 16 || !symbol || !module->signature_of ||
        !module->signature_of(module, symbol, &interp->arena, &declared))
        return false;
    return position ? position <= declared.parameter_count && declared.parameters[position - 1].type == s16
                    : declared.result_count && declared.results[0].type == s16;
}

const Routine *find_routine(Interpreter *interp, Text name, bool is_libcall)
{
    TableEntry *entry = table_insert(&interp->arena, &interp->routines[is_libcall], name);
    if (entry && !entry->value) {
        Routine found;
        const OwnLibcall *own = is_libcall ? own_libcall_named(interp->module->rules, name) : NULL;
        RoutineRow *row = own ? ARENA_NEW(&interp->arena, RoutineRow) : NULL;
        if (row)
            found = host_own_routine(own, row);
        else if (!host_find_routine(interp->module->target, name, is_libcall, &found))
            found.row = NULL;
        else if (!is_libcall)
            found.has_short_int = has_short_int(interp, name, found.row->signature);
        entry->value = arena_duplicate(&interp->arena, &found, sizeof found);
    }
    const Routine *routine = entry ? entry->value : NULL;
    return routine && routine->row ? routine : NULL;
}

Symbol *function_at(const Interpreter *interp, uint64_t address)
{
    Symbol *symbol = image_symbol_near(interp->image, address);
    bool is_code = symbol && (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_UNDECLARED);
    return is_code && image_symbol_address(interp->image, symbol) == address ? symbol : NULL;
}

static void write_word(Interpreter *interp, Register reg, Scalar word)
{
    const Target *target = interp->module->target;
    uint32_t bits = target->foreign ? type_bits(interp->convention->word) : physical_bits(target, reg);
    write_physical(
        interp, reg,
        (Datum){{.bits = bits, .word = word.bits}, {.bits = bits, .word = word.undefined}, NOT_POISON});
}

/* Suspends a host routine, such as qsort, to call a function of the program. That function may expect its
 * arguments in registers or on the stack, so it gets them in both. */
static void call_back(Interpreter *interp, const HostCall *call, const Instruction *instruction)
{
    const Symbol *callee = function_at(interp, call->callee);
    if (!callee || !callee->function) {
        stop(interp, FAULTED, "%s was given no function of this module to call", call->routine.row->name);
        return;
    }
    unsigned size = type_bytes(interp->convention->word);
    uint64_t stack = allocate_on_stack(interp, COUNT_OF(call->callee_arguments) * size, size);
    for (uint64_t i = 0; i < COUNT_OF(call->callee_arguments); i++) {
        write_word(interp, interp->convention->arguments.items[i],
                   (Scalar){.bits = call->callee_arguments[i]});
        memory_poke_scalar(&interp->memory, stack + i * size, size,
                           (Scalar){.bits = call->callee_arguments[i]});
    }
    if (ARRAY_PUSH(&interp->arena, interp->suspended_routines, *call) &&
        push_frame(interp, callee->function, instruction))
        top_frame(interp)->is_callback = true;
}

/* Acts on the status with which a host routine has stopped. */
static void finish_routine(Interpreter *interp, const HostCall *call, const Instruction *instruction)
{
    const RoutineRow *row = call->routine.row;
    /* A routine that takes a pointer may have branched on the undefined bits that it read. */
    interp->is_nondeterministic |= call->saw_undefined && strchr(row->signature, 'p');
    switch (call->status) {
    case HOST_RETURNED:
        for (uint32_t i = 0; i < call->result_word_count; i++)
            write_word(interp, interp->convention->results.items[i], call->result_words[i]);
        if (call->float_result)
            write_word(interp, call->float_result, *call->result_words);
        if (instruction_is_tail_call(instruction))
            run_return(interp, NULL);
        break;
    case HOST_CALLS_BACK: call_back(interp, call, instruction); break;
    case HOST_EXITED:
        interp->exit_status = sign_extend((uint64_t)call->result, 32);
        stop(interp, EXITED, "the program exits");
        break;
    case HOST_TRAPPED: stop(interp, TRAPPED, "the program calls %s", call->routine.name); break;
    case HOST_BAD_ACCESS: stop_at_bad_access(interp); break;
    case HOST_MISUSED: stop(interp, FAULTED, "in the routine that is called, %s", call->complaint); break;
    }
}

static bool has_implicit_use(const Interpreter *interp, const Instruction *instruction, Register reg)
{
    const Target *target = interp->module->target;
    const Operand *end = instruction->operands + instruction->operand_count;
    for (const Operand *operand = instruction->operands; operand < end; operand++)
        if (operand->kind == OPERAND_REGISTER && is_physical(operand->reg) &&
            (operand->flags & (IS_DEF | IS_IMPLICIT)) == IS_IMPLICIT &&
            first_overlapping(target, operand->reg) == first_overlapping(target, reg))
            return true;
    return false;
}

/* Reads the argument registers up to the last that the call uses, and returns how many those are. The call's
 * own operands say which they are, whatever the callee was declared as. */
static uint32_t read_arguments(Interpreter *interp, const Instruction *call, const Register *registers,
                               uint32_t count, Type type, Scalar *values)
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < MIN(count, MOST_HOST_ARGUMENTS); i++) {
        if (!has_implicit_use(interp, call, registers[i]))
            continue;
        Datum word = read_physical(interp, registers[i], type);
        values[i] = (Scalar){word.bits.word, word.undefined.word};
        interp->is_nondeterministic |= word.poison && !is_defined(word);
        used = i + 1;
    }
    return used;
}

static void call_routine(Interpreter *interp, const Instruction *instruction, const Routine *routine)
{
    const Convention *convention = interp->convention;
    HostCall call = {.host = &interp->host,
                     .routine = *routine,
                     .stack = convention->stack_pointer ? interp->stack_pointer : 0};
    call.register_count = read_arguments(interp, instruction, convention->arguments.items,
                                         convention->arguments.count, convention->word, call.registers);
    const FloatRegisters *floats = float_registers_for(convention, interp->module->features, 1);
    if (floats)
        call.float_count = read_arguments(interp, instruction, floats->arguments.items,
                                          floats->arguments.count, s64, call.floats);
    if (interp->isolation)
        interp->isolation->consume_arguments(interp, instruction);
    host_call(&call);
    finish_routine(interp, &call, instruction);
}

/* Returns the callee operand. A predicated call has its two predicate operands first. */
static const Operand *callee_of(const Interpreter *interp, const Instruction *call)
{
    return &call->operands[interp->convention->has_predicated_calls && call->operand_count > 2 ? 2 : 0];
}

static bool find_callee(Interpreter *interp, const Instruction *call, uint64_t *address)
{
    const Operand *callee = callee_of(interp, call);
    Datum value;
    *address = 0;
    switch (callee->kind) {
    case OPERAND_EXTERNAL:
        *address = image_symbol_address(interp->image, module_symbol_named(interp->module, callee->text));
        return true;
    case OPERAND_IMMEDIATE: *address = (uint64_t)callee->immediate; return true;
    case OPERAND_REGISTER:
        value = is_virtual(callee->reg) ? read_virtual(interp, callee->reg)
                                        : read_physical(interp, callee->reg, interp->convention->word);
        *address = wide_word(value.bits, 0);
        return depend_on(interp, value, "the callee");
    default: *address = operand_address(interp, callee); return !interp->ending;
    }
}

/* A tail call passes its stack arguments in the place of the function's own. */
static void expose_incoming_arguments(Interpreter *interp)
{
    const Function *function = interp->function;
    move_stack_pointer(interp, top_frame(interp)->entry_stack_pointer);
    interp->outgoing_bytes = 0;
    for (uint32_t i = 0; i < function->fixed_stack.count; i++) {
        const FrameObject *slot = &function->fixed_stack.items[i];
        uint64_t end = (uint64_t)slot->offset + slot->size;
        if (end <= STACK_START - STACK_END)
            interp->outgoing_bytes = MAX(interp->outgoing_bytes, end);
    }
}

/* In isolation, only the routines that stand for a generic opcode run. The hooks get all other calls. */
static void run_call(Interpreter *interp, const Instruction *call)
{
    uint64_t address;
    if (!find_callee(interp, call, &address))
        return;
    interp->last_written = NO_REGISTER; /* The last COPY wrote an argument, not a result. */
    const Symbol *symbol = function_at(interp, address);
    bool is_libcall = callee_of(interp, call)->kind == OPERAND_EXTERNAL;
    bool is_tail = instruction_is_tail_call(call);
    if (symbol && symbol->function && !interp->isolation) {
        if (is_tail)
            replace_frame(interp, symbol->function);
        else
            push_frame(interp, symbol->function, call);
        return;
    }
    if (is_tail)
        expose_incoming_arguments(interp);
    Text name = symbol ? symbol->name : TEXT("");
    if (is_libcall)
        name = callee_of(interp, call)->text;
    bool is_external = name.length && (is_libcall || !symbol->is_defined);
    const Routine *routine = is_external ? find_routine(interp, name, is_libcall) : NULL;
    if (routine && (routine->is_operation || !interp->isolation))
        call_routine(interp, call, routine);
    else if (interp->isolation && is_libcall)
        stop(interp, CANNOT_RUN, "the interpreter has no routine %.*s", TEXT_FORMAT(name));
    else if (interp->isolation)
        interp->isolation->side_effect(interp, call, address);
    else if (name.length)
        stop(interp, CANNOT_RUN, "%.*s is neither defined in the module nor a host routine",
             TEXT_FORMAT(name));
    else
        stop(interp, FAULTED, "there is no function at 0x%llx", (unsigned long long)address);
    if (is_tail && interp->isolation)
        run_return(interp, NULL);
}

void run_return(Interpreter *interp, const Instruction *instruction)
{
    if (interp->frames.count == 1) {
        if (interp->isolation && instruction)
            interp->isolation->side_effect(interp, instruction, 0);
        interp->ending = interp->ending ? interp->ending : RETURNED;
        return;
    }
    Activation frame = *top_frame(interp);
    pop_frame(interp);
    if (!frame.is_callback)
        return;
    HostCall call = interp->suspended_routines.items[--interp->suspended_routines.count];
    Datum result = read_physical(interp, interp->convention->results.items[0], s32);
    move_stack_pointer(interp, frame.entry_stack_pointer + 2 * OBJECT_GAP); /* Frees call_back's arguments. */
    host_resume(&call, (int32_t)result.bits.word);
    finish_routine(interp, &call, frame.call);
}

/* ADJCALLSTACKDOWN and ADJCALLSTACKUP. An inaccessible gap above the arguments catches overruns, and keeps
 * the stack aligned. */
static void run_call_frame(Interpreter *interp, const Instruction *instruction)
{
    uint64_t size = instruction->operand_count && instruction->operands[0].kind == OPERAND_IMMEDIATE
                        ? (uint64_t)instruction->operands[0].immediate
                        : 0;
    bool is_setup = instruction->opcode == interp->convention->frame_setup;
    uint64_t taken = round_up(MIN(size, STACK_END), OBJECT_GAP) + OBJECT_GAP;
    interp->outgoing_bytes = is_setup ? size : 0;
    if (!size)
        return;
    move_stack_pointer(interp, is_setup ? interp->stack_pointer - taken : interp->stack_pointer + taken);
    if (is_setup && !interp->ending)
        memory_set_rights(&interp->memory, interp->stack_pointer + size, taken - size, 0);
}

static bool has_block_operand(const Instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_BLOCK)
            return true;
    return false;
}

void run_target_instruction(Interpreter *interp, const Instruction *instruction)
{
    const Convention *convention = interp->convention;
    const Function *function = interp->function;
    /* On an unknown target, a last instruction without successors or results is taken for a return. */
    bool ends_function = instruction_is(instruction, OPAQUE) && !instruction->next &&
                         !instruction->block->successors.count && !instruction_def_count(instruction);
    if (convention && instruction_is(instruction, CALLS) && instruction->operand_count)
        run_call(interp, instruction);
    else if (ends_function || instruction_is(instruction, RETURNS))
        run_return(interp, instruction);
    else if (convention && (instruction->opcode == convention->frame_setup ||
                            instruction->opcode == convention->frame_destroy))
        run_call_frame(interp, instruction);
    else if (convention && target_opcode(function->target, instruction->opcode)->means)
        run_by_means(interp, instruction);
    else if (interp->isolation && instruction_is(instruction, OPAQUE) && !has_block_operand(instruction))
        interp->isolation->side_effect(interp, instruction, 0);
    else
        stop(interp, CANNOT_RUN,
             "the interpreter runs a target instruction by its `means`, and this one has none");
}

/* Only empty assembly can run. It copies each tied input to its output; other outputs are undefined. */
void run_inline_assembly(Interpreter *interp, const Instruction *instruction)
{
    const Operand *operands = instruction->operands, *end = operands + instruction->operand_count;
    if (operands == end || operands->kind != OPERAND_EXTERNAL || operands->text.length) {
        if (interp->isolation && instruction->opcode == INLINEASM)
            interp->isolation->side_effect(interp, instruction, 0);
        else
            stop(interp, CANNOT_RUN, "the interpreter cannot run inline assembly");
        return;
    }
    for (const Operand *operand = operands; operand < end; operand++) {
        if (operand->kind != OPERAND_REGISTER || !is_virtual(operand->reg))
            continue;
        if (operand->flags & IS_DEF)
            write_operand(interp, operand, undefined_datum(interp, 1, NOT_POISON));
        else if ((operand->flags & IS_TIED) && operand->tied_to < operand->position &&
                 operands[operand->tied_to].kind == OPERAND_REGISTER)
            write_operand(interp, &operands[operand->tied_to], read_virtual(interp, operand->reg));
    }
}
