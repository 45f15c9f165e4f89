/* Interprets selected MIR: each target instruction runs by its `means`. As on a machine, a result has no
 * undefined bits, though it may be computed from junk. */
#include "exec/interpreter/interpreter.h"
#include "mir/rewrite/means.h"

typedef struct SelectedRun {
    Execution execution; /* Comes first, so that the callbacks can cast it to the SelectedRun. */
    Interpreter *interp;
    /* The branch that the instruction takes, after its results are written. */
    bool jumps, is_indirect;
    uint64_t destination; /* An address, or the position of a block operand. */
} SelectedRun;

static Interpreter *interpreter_of(Execution *execution)
{
    return ((SelectedRun *)execution)->interp;
}

static Bits read_register(Execution *execution, Register reg)
{
    Interpreter *interp = interpreter_of(execution);
    return read_physical(interp, reg, scalar_type(physical_bits(interp->module->target, reg))).bits;
}

static void write_register(Execution *execution, Register reg, Bits value)
{
    write_physical(interpreter_of(execution), reg, defined_datum(value));
}

static Bits load(Execution *execution, Bits address, uint32_t bits)
{
    return load_value(interpreter_of(execution), address.word, scalar_type(bits)).bits;
}

static void store(Execution *execution, Bits address, Bits value)
{
    store_value(interpreter_of(execution), address.word, scalar_type(value.bits), defined_datum(value));
}

static void jump(Execution *execution, Bits target, bool is_indirect)
{
    SelectedRun *run = (SelectedRun *)execution;
    run->jumps = true;
    run->is_indirect = is_indirect;
    run->destination = wide_word(target, 0);
}

static bool compute(Execution *execution, const Operation *operation, Outcome *outcome)
{
    Interpreter *interp = interpreter_of(execution);
    if (operation->opcode != G_TRAP && operation->opcode != G_DEBUGTRAP)
        return float_outcome_of(&interp->scratch, operation, outcome);
    stop(interp, TRAPPED, "the program traps");
    return true;
}

/* Returns a register operand's value before the instruction runs. A virtual result starts as junk. */
static Bits register_value(Interpreter *interp, const Operand *operand, uint32_t bits)
{
    if (is_physical(operand->reg) && !(operand->flags & IS_DEF))
        return read_physical(interp, operand->reg, scalar_type(bits)).bits;
    Datum value = undefined_datum(interp, bits, NOT_POISON);
    if (is_physical(operand->reg))
        peek_physical(interp, operand->reg, &value);
    else if (!(operand->flags & IS_DEF))
        value = read_virtual(interp, operand->reg);
    return anyext_or_trunc(interp, value, bits).bits;
}

/* Returns the value of an operand that is not a register. A block stands for its operand position,
 * and a target flag selects a part of an address. */
static uint64_t number_value(Interpreter *interp, const Operand *operand)
{
    if (operand->kind == OPERAND_IMMEDIATE)
        return (uint64_t)operand->immediate;
    if (operand->kind == OPERAND_BLOCK)
        return operand->position;
    uint64_t address = operand_address(interp, operand);
    const Rewrite *part =
        operand->modifier ? interp->module->target->operand_flags.items[operand->modifier].function : NULL;
    return part ? (uint64_t)evaluate_on_number(rewrite_nodes(part), (int64_t)address) : address;
}

/* A result starts with the value of the use that is tied to it, which a conditional instruction keeps. */
static const Operand *initial_value_of(const Instruction *instruction, const Operand *operand)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *use = &instruction->operands[i];
        if (use->kind == OPERAND_REGISTER && (use->flags & IS_TIED) && !(use->flags & IS_DEF) &&
            use->tied_to == operand->position)
            return use;
    }
    return operand;
}

static void set_operands(SelectedRun *run, const Instruction *instruction, const TargetSignature *signature)
{
    Interpreter *interp = run->interp;
    const Target *target = interp->module->target;
    for (unsigned i = 0; i < signature->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_REGISTER) {
            Bits value = number_datum(interp, 64, number_value(interp, operand)).bits;
            execution_set_operand(&run->execution, i, value, false);
            continue;
        }
        uint32_t bits = signature->operands[i] < OPERAND_TYPE_IMMEDIATE
                            ? target->classes.items[signature->operands[i]].bits
                            : type_bits(interp->convention->word);
        execution_set_operand(&run->execution, i,
                              register_value(interp, initial_value_of(instruction, operand), bits), true);
    }
}

void run_by_means(Interpreter *interp, const Instruction *instruction)
{
    static const MachineState state = {read_register, write_register, load, store, jump, compute};
    const TargetOpcode *opcode = target_opcode(interp->module->target, instruction->opcode);
    SelectedRun run = {.interp = interp};
    Execution *execution = &run.execution;
    execution_begin(execution, &interp->domain, interp->module, &state);
    set_operands(&run, instruction, opcode->signature);
    if (interp->isolation)
        interp->isolation->consume_arguments(interp, instruction);
    if (!interp->ending)
        execute_means(execution, opcode);
    if (interp->ending)
        return;
    if (!execution->is_described.word || execution->unknown)
        stop(interp, CANNOT_RUN, "the `means` of this instruction does not say what it does here");
    else if (execution->is_undefined.word)
        stop(interp, FAULTED, "by its `means`, this instruction has undefined behaviour");
    for (unsigned i = 0; i < opcode->signature->def_count; i++) {
        Bits result = execution_result(execution, i);
        write_operand(interp, &instruction->operands[i],
                      execution->is_poison.word ? undefined_datum(interp, result.bits, NOT_POISON)
                                                : defined_datum(result));
    }
    if (run.jumps && run.is_indirect)
        jump_to_address(interp, run.destination);
    else if (run.jumps && run.destination < instruction->operand_count &&
             instruction->operands[run.destination].kind == OPERAND_BLOCK)
        jump_to(interp, instruction->operands[run.destination].block);
    else if (run.jumps)
        stop(interp, CANNOT_RUN, "the `means` of this instruction branches to an operand that is no block");
}
