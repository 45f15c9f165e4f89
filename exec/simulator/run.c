/* Runs a linked program: calls from the host into the program, and the program's calls of its imports. */
#include "exec/simulator/simulator.h"

#include "support/caller.h"

#include <elf.h>
#include <stdio.h>

static bool invoke(Simulator *simulator, uint64_t callee, const CallSignature *declared,
                   const Wide *arguments, size_t count, Wide *results);

static void call_host_routine(Simulator *simulator, const ImportBinding *binding)
{
    Cpu *cpu = &simulator->cpu;
    HostCall call = cpu_begin_host_call(cpu, &binding->routine, binding->signature);
    host_call(&call);
    while (call.status == HOST_CALLS_BACK) {
        Wide arguments[COUNT_OF(call.callee_arguments)], result;
        for (size_t i = 0; i < COUNT_OF(arguments); i++)
            arguments[i] = (Wide){.bits = host_word_bits(cpu->host), .word = call.callee_arguments[i]};
        if (!invoke(simulator, call.callee, NULL, arguments, COUNT_OF(arguments), &result))
            return;
        host_resume(&call, (int32_t)result.word);
    }
    if (call.status == HOST_EXITED)
        simulator->exit_status = (int32_t)call.result;
    cpu_finish_host_call(cpu, &call);
}

/* Calls a function of the embedder. An undeclared or variadic one gets one word for each argument. */
static void call_host_function(Simulator *simulator, const ImportBinding *binding)
{
    Cpu *cpu = &simulator->cpu;
    const HostFunction *function = binding->function;
    ArgInfo values[1 + MOST_HOST_PARAMETERS];
    CallSignature signature = untyped_signature(values, cpu->host->convention, function->parameter_count);
    bool is_typed = binding->signature && !binding->signature->is_variadic;
    signature = is_typed ? *binding->signature : signature;
    int64_t arguments[MOST_HOST_PARAMETERS];
    take_arguments(cpu, &signature, !is_typed && cpu_has_stack_arguments(cpu, function->parameter_count),
                   arguments);
    if (!cpu_is_running(cpu))
        return;
    int64_t result = function->run(function->user, simulator, arguments);
    if (!cpu_is_running(cpu))
        return;
    cpu->sim->return_to_caller(cpu);
    pass_result(cpu, &signature, result);
}

static void call_by_number(Simulator *simulator, uint32_t number)
{
    char digits[sizeof "4294967295"];
    Text name = {digits, (size_t)snprintf(digits, sizeof digits, "%u", number)};
    ImportBinding binding = {name, table_find(&simulator->host_functions, name)};
    if (binding.function)
        call_host_function(simulator, &binding);
    else
        cpu_stop(&simulator->cpu, CANNOT_RUN, "the simulator has no helper %u", number);
}

/* Control has left the code: performs the call of the import or numbered function that `pc` points to. */
static void call_import(Simulator *simulator)
{
    Cpu *cpu = &simulator->cpu;
    uint64_t index = (cpu->pc - simulator->program.imports_start) / IMPORT_SPACING;
    bool is_import = index < simulator->program.imports.count && cpu->pc % IMPORT_SPACING == 0;
    const ImportBinding *binding = is_import ? &simulator->bindings[index] : NULL;
    if (is_numbered_callee(cpu->pc))
        call_by_number(simulator, (uint32_t)cpu->pc);
    else if (!binding)
        cpu_stop(cpu, FAULTED, "control goes to 0x%llx, where there is no instruction",
                 (unsigned long long)cpu->pc);
    else if (binding->function)
        call_host_function(simulator, binding);
    else if (binding->routine.row)
        call_host_routine(simulator, binding);
    else
        cpu_stop(cpu, CANNOT_RUN, "%.*s is neither defined in the program nor a host routine",
                 TEXT_FORMAT(binding->name));
}

/* Runs one instruction or one call of an import, and prints it with the registers that it changed. */
static void run_traced(Simulator *simulator)
{
    Cpu *cpu = &simulator->cpu;
    Arena arena = arena_make(simulator->context);
    uint64_t *before = cpu_save_registers(cpu, &arena), address = cpu->pc;
    Buffer line = buffer_make(simulator->context);
    put_code_address(&line, simulator, address);
    put_string(&line, ": ");
    memset(cpu->is_untraced, 0, cpu->register_count * sizeof *cpu->is_untraced);
    if (cpu_is_in_code(cpu, address)) {
        put_instruction_at(&line, cpu, address);
        cpu->sim->run(cpu, 1);
    } else {
        put_string(&line, "in the host");
        call_import(simulator);
    }
    size_t length = line.length;
    for (uint32_t i = 0; i < cpu->register_count && cpu_is_running(cpu); i++) {
        if (before[i] == cpu->registers[i] || cpu->is_untraced[i])
            continue;
        put_string(&line, line.length == length ? "  ; " : ", ");
        put_register_name(&line, cpu, i);
        put_format(&line, " = 0x%llx", (unsigned long long)cpu->registers[i]);
    }
    simulator->options.trace(simulator->options.user, buffer_string(&line));
    buffer_release(&line);
    arena_clear(&arena);
}

static void run_until_return(Simulator *simulator)
{
    Cpu *cpu = &simulator->cpu;
    while (cpu_is_running(cpu) && cpu->pc != RETURN_ADDRESS) {
        bool is_in_code = cpu_is_in_code(cpu, cpu->pc);
        if (is_in_code && cpu->steps >= simulator->last_step) {
            cpu->current = cpu->pc;
            cpu_stop(cpu, OUT_OF_STEPS, "the limit of %llu steps is reached",
                     (unsigned long long)simulator->options.step_limit);
        } else if (simulator->options.trace) {
            run_traced(simulator);
        } else if (is_in_code) {
            cpu->sim->run(cpu, simulator->last_step - cpu->steps);
        } else {
            call_import(simulator);
        }
    }
}

/* Calls the function with a value for each parameter, and sets one for each result. Returns false if the
 * function does not return; otherwise restores the registers, so that a suspended caller can resume. */
static bool invoke(Simulator *simulator, uint64_t callee, const CallSignature *declared,
                   const Wide *arguments, size_t count, Wide *results)
{
    Cpu *cpu = &simulator->cpu;
    if (simulator->depth == MOST_NESTED_CALLS)
        return cpu_stop(cpu, FAULTED, "calls between the host and the program nest over %d deep",
                        MOST_NESTED_CALLS);
    ArgInfo values[1 + MOST_HOST_PARAMETERS];
    CallSignature signature =
        declared ? *declared : untyped_signature(values, cpu->host->convention, (uint32_t)count);
    uint64_t pc = cpu->pc, current = cpu->current,
             **registers = &simulator->saved_registers[simulator->depth];
    uint32_t saved = cpu->call_stack.count;
    if (!*registers && !(*registers = cpu_save_registers(cpu, &simulator->arena)))
        return false;
    memcpy(*registers, cpu->registers, cpu_register_bytes(cpu));
    uint64_t result_address = pass_arguments(cpu, &simulator->scratch, &signature, arguments, !declared);
    cpu->sim->call(cpu, callee);
    simulator->depth++;
    run_until_return(simulator);
    simulator->depth--;
    if (!cpu_is_running(cpu))
        return false;
    take_results(cpu, &simulator->scratch, &signature, result_address, results);
    memcpy(cpu->registers, *registers, cpu_register_bytes(cpu));
    cpu->call_stack.count = saved;
    cpu->pc = pc;
    cpu->current = current;
    return !simulator->context->failed;
}

/* Calls the functions that the sections of this ELF type list. Returns false if any does not return. */
static bool run_constructors(Simulator *simulator, uint32_t type)
{
    Addresses functions = linked_constructors(&simulator->program, &simulator->scratch, type);
    Wide unused;
    for (uint32_t i = 0; i < functions.count; i++) {
        uint64_t function = functions.items[type == SHT_FINI_ARRAY ? functions.count - 1 - i : i];
        if (!invoke(simulator, function, NULL, NULL, 0, &unused))
            return false;
    }
    return !simulator->context->failed;
}

static bool start_program(Simulator *simulator)
{
    if (simulator->has_started)
        return true;
    simulator->has_started = true;
    return run_constructors(simulator, SHT_PREINIT_ARRAY) && run_constructors(simulator, SHT_INIT_ARRAY);
}

static bool finish_program(Simulator *simulator)
{
    if (simulator->has_finished || simulator->depth)
        return true;
    simulator->has_finished = true;
    cpu_reset(&simulator->cpu);
    return run_constructors(simulator, SHT_FINI_ARRAY);
}

typedef struct EntryFunction {
    Text name;
    uint64_t address;
    const CallSignature *signature; /* NULL unless a module declares the function. */
} EntryFunction;

/* Links the program and finds the function. An outermost call also resets the processor. */
static bool begin_call(Simulator *simulator, const char *name, size_t argument_count, EntryFunction *callee)
{
    if (!simulator_link(simulator))
        return false;
    *callee = (EntryFunction){text_of(name), linked_address(&simulator->program, text_of(name)),
                              table_find(&simulator->signatures, text_of(name))};
    if (!callee->address && simulator->loading_error)
        return fail_again(simulator->context, simulator->loading_error);
    if (!cpu_is_in_code(&simulator->cpu, callee->address))
        return fail(simulator->context, NOWHERE, "the program defines no function @%.*s",
                    TEXT_FORMAT(callee->name));
    /* Hand-written MIR often has only stubs as IR, which declare neither parameters nor results. */
    if (callee->signature && !(callee->signature->parameter_count + callee->signature->result_count) &&
        argument_count)
        callee->signature = NULL;
    if (simulator->depth)
        return true;
    uint64_t limit = simulator->options.step_limit, steps = simulator->cpu.steps;
    simulator->last_step = limit && limit < UINT64_MAX - steps ? steps + limit : UINT64_MAX;
    arena_clear(&simulator->scratch);
    cpu_reset(&simulator->cpu);
    return true;
}

static bool check_argument_count(const Simulator *simulator, const EntryFunction *callee, size_t count)
{
    if (callee->signature)
        return has_argument_count(simulator->context, callee->name, count,
                                  callee->signature->parameter_count);
    return count <= MOST_HOST_PARAMETERS ||
           fail(simulator->context, NOWHERE, "a function of an object can be given at most %d arguments",
                MOST_HOST_PARAMETERS);
}

static Type parameter_type(const Simulator *simulator, const EntryFunction *callee, size_t index)
{
    return callee->signature ? callee->signature->parameters[index].type : simulator->host.convention->word;
}

bool gisel_simulator_call(gisel_simulator *simulator, const char *name, const int64_t *arguments,
                          size_t argument_count, int64_t *result)
{
    EntryFunction callee;
    if (!begin_call(simulator, name, argument_count, &callee) ||
        !is_list_given(simulator->context, arguments, argument_count, "the arguments") ||
        !check_argument_count(simulator, &callee, argument_count))
        return false;
    if (callee.signature && !has_simple_types(callee.signature))
        return fail(
            simulator->context, NOWHERE,
            "@%s takes or returns a vector, an aggregate or over 64 bits; call it with gisel_simulator_run",
            name);
    Arena arena = arena_make(simulator->context);
    Wide *values = ARENA_ARRAY(&arena, Wide, argument_count), returned = wide_zero(64);
    for (size_t i = 0; values && i < argument_count; i++)
        values[i] = wide_from_signed(&arena, type_bits(parameter_type(simulator, &callee, i)), arguments[i]);
    bool has_returned =
        values && start_program(simulator) &&
        invoke(simulator, callee.address, callee.signature, values, argument_count, &returned);
    arena_clear(&arena);
    if (has_returned && result)
        *result = number_of(returned);
    return has_returned || simulator_report(simulator);
}

/* Parses the arguments, calls the function and prints its results. An undeclared main is taken for int
 * main(argc, argv, envp). */
static bool run_with_text(Simulator *simulator, const EntryFunction *callee, TextArguments given)
{
    Arena *arena = &simulator->scratch;
    const CallSignature *signature = callee->signature;
    bool is_main = text_is(callee->name, "main");
    bool has_strings = signature ? takes_strings(callee->name, signature) : is_main;
    if (!has_strings && !check_argument_count(simulator, callee, given.count))
        return false;
    size_t count = has_strings ? 3 : given.count, result_count = 1;
    if (signature) {
        count = signature->parameter_count;
        result_count = signature->result_count;
    }
    Wide *values = ARENA_ARRAY(arena, Wide, count + result_count);
    for (uint32_t i = 0; values && i < count; i++) {
        Type type = parameter_type(simulator, callee, i);
        values[i] =
            has_strings
                ? wide_from_unsigned(arena, type_bits(type), string_parameter(&simulator->host, given, i))
                : read_argument(arena, given, i, type, signature ? &signature->parameters[i] : NULL);
    }
    if (simulator->context->failed || !start_program(simulator) ||
        !invoke(simulator, callee->address, signature, values, count, values + count))
        return false;
    simulator->results.text.length = 0;
    for (uint32_t i = 0; i < result_count; i++) {
        Type type = is_main ? s32 : simulator->host.convention->word;
        if (signature)
            type = signature->results[i].type;
        Wide result = wide_extract(arena, values[count + i], 0, type_bits(type), false);
        add_run_result(&simulator->results, defined_datum(result), type);
    }
    return true;
}

static bool has_exited(const Simulator *simulator)
{
    return simulator->cpu.ending == EXITED && !simulator->depth;
}

bool gisel_simulator_run(gisel_simulator *simulator, const char *entry, const char *const *arguments,
                         size_t argument_count, gisel_run_result *wanted)
{
    EntryFunction callee;
    if (!begin_call(simulator, entry ? entry : "main", argument_count, &callee) ||
        !has_result_size(simulator->context, wanted) ||
        !are_strings_given(simulator->context, arguments, argument_count, "the arguments"))
        return false;
    uint64_t steps = simulator->cpu.steps;
    gisel_run_result result = {.text = ""};
    bool has_returned = run_with_text(simulator, &callee, (TextArguments){arguments, argument_count});
    result.has_exited = !has_returned && has_exited(simulator);
    if (!has_returned && !result.has_exited)
        return simulator_report(simulator);
    if ((result.has_exited || text_is(callee.name, "main")) && !finish_program(simulator)) {
        result.has_exited = has_exited(simulator); /* A destructor may call exit. */
        if (!result.has_exited)
            return simulator_report(simulator);
    }
    if (result.has_exited) {
        result.value = simulator->exit_status;
    } else {
        result.value = simulator->results.text.length ? simulator->results.first : 0;
        result.text = buffer_string(&simulator->results.text);
    }
    result.steps = simulator->cpu.steps - steps;
    if (!simulator->context->failed)
        give_result(wanted, &result, sizeof result);
    return !simulator->context->failed;
}
