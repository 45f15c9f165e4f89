/* The processor of a machine that has only a description. It decodes by the encodings, executes each
 * instruction by its `means`, and is called by the convention. A register named pc holds the address of the
 * running instruction. A call leaves the return address in the first register that the convention's `call`
 * defines.
 *
 * Cpu.registers is indexed by the number of the first physical register of those that overlap. */
#include "codegen/target_codegen.h"
#include "exec/simulator/linker.h"
#include "mir/rewrite/means.h"
#include "mir/rewrite/parse.h"

enum { DISCARDED = 0 }; /* The entry of Cpu.registers that absorbs writes to constant registers. */

typedef struct DecodedOperand {
    uint64_t value;         /* A number or an address, or the index of a register. */
    uint32_t written;       /* The index to which a result goes. */
    uint16_t register_bits; /* 0 unless the operand is a register. */
} DecodedOperand;

/* An entry of Cpu.decoded points to one of these. */
typedef struct DecodedInstruction {
    const TargetOpcode *opcode;
    unsigned size;
    DecodedOperand operands[];
} DecodedInstruction;

typedef struct DescribedRun {
    Execution execution; /* Comes first, so that the callbacks can cast it to the DescribedRun. */
    Cpu *cpu;
    const TargetOpcode *opcode;
    Arena scratch; /* For values of over 64 bits within one instruction. */
} DescribedRun;

/* ---- Decoding ---- */

static uint32_t written_index(const Cpu *cpu, Register reg)
{
    const Convention *convention = cpu->host->convention;
    uint32_t index = cpu_register_index(cpu, reg);
    bool is_constant = index == cpu_register_index(cpu, convention->zero_register) ||
                       index == cpu_register_index(cpu, convention->ones_register);
    return is_constant ? DISCARDED : index;
}

static bool decode_operand(const Cpu *cpu, const OperandField *field, int64_t value, unsigned size,
                           DecodedOperand *operand)
{
    const TargetMC *mc = cpu->target->mc;
    *operand = (DecodedOperand){(uint64_t)value};
    if (field && field->is_relative)
        operand->value =
            cpu->current + (mc->counts_from_start ? (uint64_t)value : size + (uint64_t)value * mc->unit);
    if (!field || !field->class_id)
        return true;
    const RegisterClass *class = &cpu->target->classes.items[field->class_id];
    for (uint32_t i = 0; i < class->members.count; i++) {
        Register reg = class->members.items[i];
        if (cpu->target->registers.items[physical_number(reg)].number == value) {
            *operand = (DecodedOperand){cpu_register_index(cpu, reg), written_index(cpu, reg), class->bits};
            return true;
        }
    }
    return false;
}

/* Decodes the instruction at `current`. Returns NULL after a fault. */
static const DecodedInstruction *decode(Cpu *cpu)
{
    MCInstruction instruction;
    unsigned size = cpu_decode(cpu, cpu->current, &instruction);
    if (!size)
        return cpu_refuse_instruction(cpu, 0), NULL;
    const TargetOpcode *opcode = target_opcode(cpu->target, instruction.opcode);
    if (!opcode->means)
        return cpu_stop(cpu, CANNOT_RUN, "%.*s has no `means`, so it cannot run", TEXT_FORMAT(opcode->name)),
               NULL;
    const TargetSignature *signature = opcode->signature;
    DecodedInstruction *decoded = arena_allocate(
        cpu->program->arena, sizeof *decoded + signature->operand_count * sizeof(DecodedOperand));
    if (!decoded)
        return NULL;
    decoded->opcode = opcode;
    decoded->size = size;
    for (unsigned i = 0; i < signature->operand_count; i++) {
        if (!decode_operand(cpu, signature->fields[i], instruction.operands[i], size, &decoded->operands[i]))
            return cpu_refuse_instruction(cpu, 0), NULL;
        if (decoded->operands[i].register_bits > 64)
            return cpu_stop(cpu, CANNOT_RUN, "the simulator has no registers of over 64 bits"), NULL;
    }
    return decoded;
}

/* ---- The machine, as a `means` sees it ---- */

static Cpu *cpu_of(Execution *execution)
{
    return ((DescribedRun *)execution)->cpu;
}

static Bits cut_to(uint32_t bits, uint64_t value)
{
    return (Bits){.bits = bits, .word = value & low_mask(bits)};
}

static Bits read_register(Execution *execution, Register reg)
{
    Cpu *cpu = cpu_of(execution);
    return cut_to(MIN(physical_bits(cpu->target, reg), 64), *cpu_register(cpu, reg));
}

static void write_register(Execution *execution, Register reg, Bits value)
{
    Cpu *cpu = cpu_of(execution);
    cpu->registers[written_index(cpu, reg)] = wide_word(value, 0);
}

static bool has_access_of(Cpu *cpu, uint32_t bits)
{
    return (bits >= 8 && bits <= 64 && is_power_of_two(bits)) ||
           cpu_stop(cpu, CANNOT_RUN, "the simulator has no access of %u bits", bits);
}

static Bits load(Execution *execution, Bits address, uint32_t bits)
{
    Cpu *cpu = cpu_of(execution);
    uint64_t value;
    if (cpu->ending || !has_access_of(cpu, bits) || !cpu_load(cpu, wide_word(address, 0), bits / 8, &value))
        return wide_zero(bits);
    return cut_to(bits, value);
}

/* An instruction that does more than store is atomic, and may have been widened to the word around its
 * object. */
static void store(Execution *execution, Bits address, Bits value)
{
    DescribedRun *run = (DescribedRun *)execution;
    Subword place;
    if (!run->cpu->ending && has_access_of(run->cpu, value.bits) &&
        find_subword(run->cpu, wide_word(address, 0), value.bits / 8, MAY_WRITE,
                     run->opcode->properties & (LOADS | EFFECTS), &place))
        set_subword(run->cpu, &place, value.word);
}

static void jump(Execution *execution, Bits target, bool is_indirect)
{
    (void)is_indirect;
    cpu_of(execution)->pc = wide_word(target, 0);
}

static bool compute(Execution *execution, const Operation *operation, Outcome *outcome)
{
    DescribedRun *run = (DescribedRun *)execution;
    if (operation->opcode != G_TRAP && operation->opcode != G_DEBUGTRAP)
        return float_outcome_of(&run->scratch, operation, outcome);
    outcome->results[0] = wide_zero(operation->result_bits[0]);
    cpu_stop(run->cpu, TRAPPED, "the program traps");
    return true;
}

/* ---- Running ---- */

static void run_instruction(DescribedRun *run, const DecodedInstruction *decoded)
{
    Cpu *cpu = run->cpu;
    Execution *execution = &run->execution;
    const TargetSignature *signature = decoded->opcode->signature;
    for (unsigned i = 0; i < signature->operand_count; i++) {
        const DecodedOperand *operand = &decoded->operands[i];
        uint32_t bits = operand->register_bits;
        execution_set_operand(
            execution, i, bits ? cut_to(bits, cpu->registers[operand->value]) : cut_to(64, operand->value),
            bits);
    }
    run->opcode = decoded->opcode;
    cpu->pc += decoded->size;
    execute_means(execution, decoded->opcode);
    if (!execution->is_described.word || execution->unknown)
        cpu_stop(cpu, CANNOT_RUN, "the `means` of this instruction does not say what it does here");
    else if (execution->is_undefined.word)
        cpu_stop(cpu, FAULTED, "by its `means`, this instruction has undefined behaviour");
    for (unsigned i = 0; i < signature->def_count; i++) {
        Bits result = execution_result(execution, i);
        cpu->registers[decoded->operands[i].written] =
            execution->is_poison.word ? next_junk(cpu->memory) & low_mask(result.bits) : wide_word(result, 0);
    }
}

static void run(Cpu *cpu, uint64_t budget)
{
    static const MachineState state = {read_register, write_register, load, store, jump, compute};
    const DecodedInstruction **code = cpu->decoded;
    DescribedRun described = {.cpu = cpu, .scratch = arena_make(cpu->memory->arena.context)};
    Domain domain = concrete_domain(&described.scratch);
    execution_begin(&described.execution, &domain, cpu->program->module, &state);
    unsigned unit_log2 = floor_log2(cpu->target->mc->unit);
    for (; budget && cpu_is_running(cpu) && cpu_is_in_code(cpu, cpu->pc); budget--) {
        const DecodedInstruction **decoded = &code[(cpu->pc - cpu->code_start) >> unit_log2];
        cpu->current = cpu->registers[cpu->program_counter] = cpu->pc;
        cpu->steps++;
        if (*decoded || (*decoded = decode(cpu)))
            run_instruction(&described, *decoded);
        if (described.scratch.chunks)
            arena_clear(&described.scratch);
    }
    cpu->is_untraced[DISCARDED] = cpu->is_untraced[cpu->program_counter] = true;
}

/* ---- Calls ---- */

static uint64_t *return_address(Cpu *cpu)
{
    Opcode call = cpu->host->convention->call;
    const Register *defined = call ? target_opcode(cpu->target, call)->signature->implicit_defs : NULL;
    if (!defined || !*defined || *defined == cpu->host->convention->stack_pointer)
        cpu_stop(cpu, CANNOT_RUN,
                 "the simulator needs the convention's `call` to have the register of the return address as "
                 "its first implicit-def");
    return cpu_register(cpu, cpu->ending ? NO_REGISTER : *defined);
}

static void call(Cpu *cpu, uint64_t callee)
{
    *return_address(cpu) = RETURN_ADDRESS;
    cpu->pc = callee;
}

static void return_to_caller(Cpu *cpu)
{
    cpu->pc = *return_address(cpu);
    for (uint32_t i = 0; i < cpu->register_count; i++) {
        if (cpu->preserved_bits[i] == UINT64_MAX)
            continue;
        cpu->registers[i] ^= next_junk(cpu->memory) & ~cpu->preserved_bits[i];
        cpu->is_untraced[i] = true;
    }
}

static void reset(Cpu *cpu)
{
    const Convention *convention = cpu->host->convention;
    *cpu_register(cpu, convention->zero_register) = 0;
    *cpu_register(cpu, convention->ones_register) = UINT64_MAX;
    *cpu_register(cpu, convention->thread_pointer) = THREAD_POINTER;
}

static void preserve(Cpu *cpu, const Register *registers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        cpu->preserved_bits[cpu_register_index(cpu, registers[i])] =
            low_mask(MIN(physical_bits(cpu->target, registers[i]), 64));
}

static void lay_out_registers(Cpu *cpu)
{
    const Target *target = cpu->target;
    const Convention *convention = target->convention;
    for (uint32_t i = 1; i < target->registers.count; i++) {
        cpu->register_indices[i] = physical_number(first_overlapping(target, PHYSICAL(i)));
        if (target->registers.items[i].use == REGISTER_INVARIANT)
            cpu->preserved_bits[cpu->register_indices[i]] = UINT64_MAX;
    }
    cpu->register_indices[NO_REGISTER] = DISCARDED;
    cpu->stack_register = cpu_register_index(cpu, convention->stack_pointer);
    cpu->program_counter = cpu_register_index(cpu, find_physical_register(target, TEXT("pc")));
    preserve(cpu, convention->callee_saved.items, convention->callee_saved.count);
    const FrameModel *frame = target->codegen ? &target->codegen->frame : NULL;
    for (uint32_t i = 0; frame && i < frame->also_saved.count; i++)
        if (features_pass(cpu->host->features, frame->also_saved.items[i].when))
            preserve(cpu, frame->also_saved.items[i].registers.items,
                     frame->also_saved.items[i].registers.count);
    const Register fixed[] = {convention->stack_pointer, convention->zero_register, convention->ones_register,
                              convention->thread_pointer};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        if (fixed[i])
            cpu->preserved_bits[cpu_register_index(cpu, fixed[i])] = UINT64_MAX;
}

const TargetSim described_simulator = {
    .decoded_bytes = sizeof(DecodedInstruction *),
    .lay_out_registers = lay_out_registers,
    .reset = reset,
    .run = run,
    .call = call,
    .return_to_caller = return_to_caller,
};
