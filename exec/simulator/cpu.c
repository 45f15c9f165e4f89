/* The target-independent part of a simulated processor: its stack, faults and calls of host routines. */
#include "exec/simulator/cpu.h"

#include "codegen/mc/encoding.h"
#include "exec/simulator/linker.h"

enum { MOST_STACK_PAGES = (STACK_START - STACK_END) / PAGE_BYTES };

/* Indexes Cpu.registers by architectural register number. A register without such a number, such as the
 * flags, maps to the first private entry. */
static void lay_out_by_numbers(Cpu *cpu)
{
    for (uint32_t i = 1; i < cpu->target->registers.count; i++) {
        uint32_t number = cpu->target->registers.items[i].number;
        cpu->register_indices[i] = number < cpu->register_count ? number : cpu->register_count;
    }
    for (uint32_t i = 0; i < cpu->register_count; i++)
        cpu->preserved_bits[i] = cpu->sim->callee_saved >> i & 1 ? UINT64_MAX : 0;
    cpu->stack_register = cpu->sim->stack_register;
}

bool cpu_begin(Cpu *cpu, const LinkedProgram *program, Host *host)
{
    *cpu = (Cpu){.program = program,
                 .sim = simulator_of(program->target),
                 .target = program->target,
                 .host = host,
                 .memory = host->memory,
                 .features = UINT64_MAX,
                 .code = program->code,
                 .code_start = program->code_start,
                 .code_size = program->code_size,
                 .decoded = program->decoded,
                 .reason = buffer_make(host->memory->arena.context)};
    Arena *arena = &host->memory->arena;
    cpu->register_count = cpu->sim->register_count ? cpu->sim->register_count : cpu->target->registers.count;
    cpu->registers = arena_allocate_zeroed(arena, 1, cpu_register_bytes(cpu));
    cpu->preserved_bits = ARENA_ARRAY(arena, uint64_t, cpu->register_count);
    cpu->is_untraced = ARENA_ARRAY(arena, bool, cpu->register_count);
    cpu->register_indices = ARENA_ARRAY(arena, uint32_t, cpu->target->registers.count);
    if (arena->context->failed)
        return false;
    (cpu->sim->register_count ? lay_out_by_numbers : cpu->sim->lay_out_registers)(cpu);
    return true;
}

uint64_t *cpu_save_registers(const Cpu *cpu, Arena *arena)
{
    return arena_duplicate(arena, cpu->registers, cpu_register_bytes(cpu));
}

void put_register_name(Buffer *out, const Cpu *cpu, uint32_t index)
{
    const PhysicalRegister *reg = cpu->sim->register_count ? NULL : &cpu->target->registers.items[index];
    if (reg)
        put_text(out, reg->assembly_name ? text_of(reg->assembly_name) : reg->name);
    else
        put_format(out, "r%u", index);
}

void cpu_place_frames(Cpu *cpu, uint64_t start, uint64_t bytes, uint64_t count)
{
    if (!cpu->sim->allocates_frames)
        return;
    cpu->frame_bytes = bytes;
    cpu->frames_start = start;
    cpu->frames_end = start + count * cpu_frame_spacing(cpu);
}

void cpu_clobber(Cpu *cpu, uint32_t registers)
{
    uint64_t junk = next_junk(cpu->memory) | 1, mask = low_mask(host_word_bits(cpu->host));
    for (; registers; registers &= registers - 1) {
        cpu->registers[__builtin_ctz(registers)] = junk & mask;
        cpu->is_untraced[__builtin_ctz(registers)] = true;
        junk *= 0x9e3779b97f4a7c15; /* Cheaper than a new draw; odd, so the junk never becomes zero. */
    }
}

void cpu_reset(Cpu *cpu)
{
    memset(cpu->registers, 0, cpu_register_bytes(cpu));
    for (uint32_t i = 0; i < cpu->register_count; i++)
        cpu->registers[i] = next_junk(cpu->memory) & low_mask(host_word_bits(cpu->host));
    *cpu_stack_pointer(cpu) = STACK_START;
    cpu->call_stack.count = 0;
    cpu->reason.length = 0;
    cpu->ending = STILL_RUNNING;
    cpu->current = 0;
    cpu->memory->fault.size = 0;
    cpu->sim->reset(cpu);
}

bool cpu_stop(Cpu *cpu, Ending ending, const char *format, ...)
{
    if (cpu->ending)
        return false;
    cpu->ending = ending;
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&cpu->reason, format, arguments);
    va_end(arguments);
    return false;
}

static bool is_in_frames(const Cpu *cpu, uint64_t address)
{
    return address >= cpu->frames_start && address < cpu->frames_end;
}

static bool stop_at_refused_access(Cpu *cpu)
{
    uint64_t address = cpu->memory->fault.address;
    if (cpu->ending)
        return false;
    bool overflows = is_in_frames(cpu, address)
                         ? cpu->stack_pages > MOST_STACK_PAGES
                         : is_stack_address(cpu->memory, address) && *cpu_stack_pointer(cpu) < STACK_END;
    if (overflows)
        return cpu_stop(cpu, FAULTED, "the stack overflows its %d bytes", STACK_START - STACK_END);
    cpu->ending = FAULTED;
    put_refused_access(&cpu->reason, cpu->memory);
    if (is_in_frames(cpu, address))
        put_format(&cpu->reason, ", outside the frames of %llu bytes", (unsigned long long)cpu->frame_bytes);
    else
        put_missed_area(&cpu->reason, cpu->memory, address);
    return false;
}

bool cpu_refuse_access(Cpu *cpu, uint64_t address, unsigned size, unsigned right)
{
    if (address % size)
        return cpu_stop(cpu, FAULTED, "%s of %u bytes at 0x%llx is not aligned",
                        right == MAY_READ ? "read" : "write", size, (unsigned long long)address);
    cpu_allows(cpu, address, size, right);
    return false;
}

bool cpu_allows(Cpu *cpu, uint64_t address, uint64_t size, unsigned right)
{
    return memory_allows(cpu->memory, address, size, right) || stop_at_refused_access(cpu);
}

bool cpu_refuse_instruction(Cpu *cpu, FeatureSet needed_features)
{
    for (uint32_t i = 0; needed_features && i < cpu->target->features.count; i++) {
        const FeatureName *model = &cpu->target->features.items[i]; /* Older cpus are listed first. */
        if (model->is_cpu && !(needed_features & ~model->implied))
            return cpu_stop(cpu, FAULTED, "the instruction needs -mcpu=%s", model->name);
    }
    return cpu_stop(cpu, FAULTED, "this is no valid instruction");
}

bool cpu_fill_stack_page(Cpu *cpu, Page *page)
{
    Overlap usable = overlap(page, STACK_END, STACK_START - STACK_END);
    if (!usable.size && !is_in_frames(cpu, page->address))
        return false;
    if (!usable.size) {
        uint64_t top =
            cpu->frames_start + round_up(page->address - cpu->frames_start + 1, cpu_frame_spacing(cpu));
        usable = overlap(page, top - cpu->frame_bytes, cpu->frame_bytes);
    }
    memory_fill_with_junk(cpu->memory, page->now.bytes + usable.in_page, usable.size);
    if (++cpu->stack_pages <= MOST_STACK_PAGES)
        memset(page->rights + usable.in_page, MAY_READ | MAY_WRITE, usable.size);
    return true;
}

unsigned cpu_decode(const Cpu *cpu, uint64_t address, MCInstruction *instruction)
{
    uint64_t offset = address - cpu->code_start;
    return decode_instruction(cpu->target->mc, cpu->code + offset, cpu->code_size - offset, instruction);
}

void put_instruction_at(Buffer *out, const Cpu *cpu, uint64_t address)
{
    MCInstruction instruction;
    if (cpu_decode(cpu, address, &instruction)) {
        print_machine_instruction(out, cpu->target->mc, &instruction);
        return;
    }
    for (unsigned i = 0; i < cpu->target->mc->unit; i++) {
        put_string(out, i ? " " : "");
        put_hex(out, cpu->code[address - cpu->code_start + i], 2, false);
    }
}

/* Whether a host routine's arguments are all on the stack. The declaration tells, except for a routine that
 * may also be a libcall, which ignores declarations. The target then infers it from the caller's code. */
static bool takes_all_from_stack(const Cpu *cpu, const HostCall *call, const CallSignature *declared)
{
    if (!cpu->host->convention->needs_in_register)
        return false;
    if (call->routine.row->is_variadic)
        return true;
    if (declared && declared->parameter_count && !declared->is_variadic && !call->routine.is_operation)
        return !declared->is_fast && !(declared->parameters->flags & PASS_IN_REGISTER);
    return cpu_has_stack_arguments(cpu, host_argument_words(call));
}

HostCall cpu_begin_host_call(Cpu *cpu, const Routine *routine, const CallSignature *declared)
{
    const Convention *convention = cpu->host->convention;
    HostCall call = {.host = cpu->host, .routine = *routine};
    if (convention->stack_pointer)
        call.stack = *cpu_stack_pointer(cpu) + cpu->sim->pushed_bytes;
    call.register_count = takes_all_from_stack(cpu, &call, declared)
                              ? 0
                              : MIN(convention->arguments.count, COUNT_OF(call.registers));
    for (uint32_t i = 0; i < call.register_count; i++)
        call.registers[i].bits =
            *cpu_register(cpu, convention->arguments.items[i]) & low_mask(host_word_bits(cpu->host));
    const FloatRegisters *floats = float_registers_for(convention, cpu->host->features, 1);
    for (; floats && call.float_count < MIN(floats->arguments.count, MOST_HOST_ARGUMENTS); call.float_count++)
        call.floats[call.float_count].bits = *cpu_register(cpu, floats->arguments.items[call.float_count]);
    return call;
}

void cpu_set_register(Cpu *cpu, Register reg, uint64_t value)
{
    *cpu_register(cpu, reg) = value;
    cpu->is_untraced[cpu_register_index(cpu, reg)] = false;
}

void cpu_set_result(Cpu *cpu, uint32_t index, uint64_t word)
{
    cpu_set_register(cpu, cpu->host->convention->results.items[index],
                     word & low_mask(host_word_bits(cpu->host)));
}

void cpu_finish_host_call(Cpu *cpu, const HostCall *call)
{
    switch (call->status) {
    case HOST_RETURNED:
        cpu->sim->return_to_caller(cpu);
        for (uint32_t i = 0; i < call->result_word_count; i++)
            cpu_set_result(cpu, i, call->result_words[i].bits);
        if (call->float_result)
            cpu_set_register(cpu, call->float_result, call->result_words->bits);
        break;
    case HOST_CALLS_BACK: break;
    case HOST_EXITED: cpu_stop(cpu, EXITED, "the program exits with status %d", (int32_t)call->result); break;
    case HOST_TRAPPED: cpu_stop(cpu, TRAPPED, "the program calls %s", call->routine.name); break;
    case HOST_BAD_ACCESS: stop_at_refused_access(cpu); break;
    case HOST_MISUSED: cpu_stop(cpu, FAULTED, "%s", call->complaint); break;
    }
}
