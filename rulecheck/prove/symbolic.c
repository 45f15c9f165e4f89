/* Executes the instructions and the control flow of a harness symbolically. mir/semantics/ supplies the
 * formula and the poison of each operation. Vectors and floating point are not supported. */
#include "rulecheck/prove/symbolic.h"

#include "exec/interpreter/interpreter.h"
#include "mir/analysis/control_flow.h"
#include "mir/semantics/poison.h"
#include "mir/semantics/terms.h"

/* Limits on the formula's size, and on the iterations of a loop whose guard is constant. No solver would
 * answer beyond them, so going on would only waste memory. */
enum { MOST_NODES = 400000, MOST_CERTAIN_ROUNDS = 4096 };

Symbolic guarded(SymbolicRun *run, Bits guard, Symbolic now, Symbolic old)
{
    Domain *d = &run->smt->domain;
    if (!old.bits.bits)
        return now;
    return (Symbolic){choose(d, guard, now.bits, old.bits), choose(d, guard, now.is_poison, old.is_poison)};
}

void undefined_if(SymbolicRun *run, Bits condition)
{
    Domain *d = &run->smt->domain;
    run->is_undefined = either(d, run->is_undefined, both(d, run->guard, condition));
}

static Symbolic not_poison(SymbolicRun *run, Bits bits)
{
    return (Symbolic){bits, number(&run->smt->domain, 1, 0)};
}

/* Truncates the value, or extends it with junk. An unwritten value is all junk. */
static Symbolic any_resized(SymbolicRun *run, Symbolic value, uint32_t bits)
{
    Domain *d = &run->smt->domain;
    if (!value.bits.bits)
        return not_poison(run, d->junk(d, bits));
    value.bits = bits > value.bits.bits ? joined(d, d->junk(d, bits - value.bits.bits), value.bits)
                                        : resized(d, value.bits, bits, false);
    return value;
}

static Symbolic *state_of(SymbolicRun *run, Register reg)
{
    if (!is_physical(reg))
        return &run->registers[reg];
    return &run->physicals[physical_number(super_register(run->harness->function->target->convention, reg))];
}

static Symbolic read_register(SymbolicRun *run, Register reg, uint32_t bits)
{
    Symbolic value = *state_of(run, reg);
    /* The upper bits of a G_ANYEXT may differ at each use: a copy or a spill may move only its source. */
    const Instruction *def = is_virtual(reg) ? register_def(run->harness->function, reg) : NULL;
    if (def && def->opcode == G_ANYEXT)
        value = any_resized(run, value, type_bits(type_at(run->harness->function, def, 1)));
    value = (Symbolic){smt_read_anew(run->smt, value.bits), smt_read_anew(run->smt, value.is_poison)};
    return any_resized(run, value, bits);
}

/* Freezes a condition or an address, which goes into many later formulas and must be the same in all. */
static Symbolic frozen(SymbolicRun *run, Symbolic value)
{
    return (Symbolic){smt_freeze(run->smt, value.bits), smt_freeze(run->smt, value.is_poison)};
}

static void write_register(SymbolicRun *run, Register reg, Symbolic value)
{
    Symbolic *state = state_of(run, reg);
    /* A virtual register is read only where it has been written, but a physical one may be read anywhere. */
    bool keeps_old = !smt_is_number(run->smt, run->guard, 1) && (state->bits.bits || is_physical(reg));
    *state = keeps_old ? guarded(run, run->guard, value, any_resized(run, *state, value.bits.bits)) : value;
}

static uint32_t width_at(const SymbolicRun *run, const Instruction *instruction, uint32_t position)
{
    return type_bits(type_at(run->harness->function, instruction, position));
}

static Symbolic source_at(SymbolicRun *run, const Instruction *instruction, uint32_t position)
{
    return read_register(run, register_at(instruction, position), width_at(run, instruction, position));
}

/* Whether poison makes a division undefined: as a divisor it may be 0, and as a dividend INT_MIN. */
static Bits divides_poison(Domain *d, Opcode opcode, const Symbolic *sources)
{
    if (!opcode_is(opcode, DIVIDES))
        return number(d, 1, 0);
    if (opcode_has_signature(opcode, SIGNATURE_FIXED_POINT) || !opcode_is(opcode, SIGNED))
        return sources[1].is_poison;
    return either(d, sources[1].is_poison,
                  both(d, sources[0].is_poison, is_zero(d, inverted(d, sources[1].bits))));
}

static bool compute(SymbolicRun *run, Operation *operation, const Symbolic *sources, uint32_t count,
                    Symbolic results[2])
{
    Domain *d = &run->smt->domain;
    Bits poisons[COUNT_OF(operation->sources)] = {0};
    for (uint32_t i = 0; i < count; i++) {
        operation->sources[i] = sources[i].bits;
        poisons[i] = sources[i].is_poison;
    }
    Outcome outcome = {0};
    if (!semantics_of(d, operation, &outcome))
        return false;
    if (operation->opcode == G_FREEZE)
        outcome.results[0] =
            smt_freeze(run->smt, choose(d, poisons[0], d->junk(d, sources[0].bits.bits), outcome.results[0]));
    undefined_if(run, either(d, outcome.is_undefined, divides_poison(d, operation->opcode, sources)));
    Bits is_poison = either(d, propagated_poison(d, operation, poisons, count), outcome.is_poison);
    for (size_t i = 0; i < COUNT_OF(outcome.results); i++)
        results[i] = (Symbolic){outcome.results[i], is_poison};
    return true;
}

static bool run_operation(SymbolicRun *run, const Instruction *instruction)
{
    const GenericSignature *signature = generic_signature(instruction->opcode);
    if (!opcode_is(instruction->opcode, LANEWISE | HINT))
        return false;
    Operation operation = {.opcode = instruction->opcode, .flags = instruction->flags};
    Symbolic sources[COUNT_OF(operation.sources)] = {0}, results[2];
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->slot_count; i++) {
        if (i < signature->def_count)
            operation.result_bits[i] = width_at(run, instruction, i);
        else if (instruction->operands[i].kind == OPERAND_REGISTER)
            sources[count++] = source_at(run, instruction, i);
        else
            operation.immediate = instruction->operands[i].immediate;
    }
    if (!compute(run, &operation, sources, count, results))
        return false;
    for (uint32_t i = 0; i < signature->def_count; i++)
        write_register(run, register_at(instruction, i), results[i]);
    return true;
}

/* Concatenates two values, either of which may be empty. */
static Symbolic merged(SymbolicRun *run, Symbolic high, Symbolic low)
{
    Domain *d = &run->smt->domain;
    if (!high.bits.bits || !low.bits.bits)
        return high.bits.bits ? high : low;
    return (Symbolic){joined(d, high.bits, low.bits), either(d, low.is_poison, high.is_poison)};
}

static Symbolic field_of(SymbolicRun *run, Symbolic whole, uint32_t offset, uint32_t bits)
{
    return bits ? (Symbolic){field(&run->smt->domain, whole.bits, offset, bits), whole.is_poison}
                : (Symbolic){0};
}

static Symbolic inserted(SymbolicRun *run, const Instruction *instruction)
{
    Symbolic whole = source_at(run, instruction, 1), part = source_at(run, instruction, 2);
    uint32_t start = (uint32_t)instruction->operands[3].immediate, end = start + part.bits.bits;
    return merged(run, field_of(run, whole, end, whole.bits.bits - end),
                  merged(run, part, field_of(run, whole, 0, start)));
}

static Symbolic loaded(SymbolicRun *run, const Instruction *load)
{
    Symbolic value = load_symbolically(run, source_at(run, load, 1), load->access);
    if (load->opcode != G_LOAD)
        value.bits =
            resized(&run->smt->domain, value.bits, width_at(run, load, 0), load->opcode == G_SEXTLOAD);
    return any_resized(run, value, width_at(run, load, 0));
}

/* Executes a libcall as the generic opcode that its routine stands for. Returns false unless all the
 * arguments and the result are in registers, where the words of each value come in memory order. */
static bool run_call(SymbolicRun *run, const Instruction *call)
{
    const Convention *convention = run->harness->function->target->convention;
    bool is_big_endian = run->harness->function->module->layout.is_big_endian;
    Routine routine;
    if (call->operands[0].kind != OPERAND_EXTERNAL ||
        !host_find_routine(run->harness->function->target, call->operands[0].text, true, &routine) ||
        !routine.is_operation || !opcode_is(routine.row->variant, LANEWISE) ||
        opcode_is(routine.row->variant, FLOATING))
        return false;
    const char *signature = routine.row->signature;
    uint32_t word = type_bits(convention->word), bits = host_operand_bits(&routine, convention, 0), taken = 0,
             count = 0;
    Operation operation = {routine.row->variant,
                           .result_bits = {bits, routine.row->variant == G_SMULO ? 32 : bits}};
    Symbolic sources[COUNT_OF(operation.sources)] = {0}, results[2];
    for (; signature[count + 1]; count++) {
        uint32_t wanted = host_operand_bits(&routine, convention, count + 1);
        while (sources[count].bits.bits < wanted) {
            if (taken == convention->arguments.count)
                return false;
            Symbolic next = read_register(run, convention->arguments.items[taken++], MIN(word, wanted));
            sources[count] =
                is_big_endian ? merged(run, sources[count], next) : merged(run, next, sources[count]);
        }
    }
    uint32_t words = (uint32_t)divide_up(bits, word);
    bool stores_second = signature[count] == 'p'; /* As __mulodi4 stores its overflow flag. */
    if (words > convention->results.count ||
        !compute(run, &operation, sources, stores_second ? count - 1 : count, results))
        return false;
    if (stores_second) {
        MemOperand access = mem_operand_make(ACCESS_STORE, scalar_type(operation.result_bits[1]), 1);
        store_symbolically(run, sources[count - 1], &access, results[1]);
    }
    for (uint32_t i = 0; i < words; i++)
        write_register(run, convention->results.items[is_big_endian ? words - 1 - i : i],
                       field_of(run, results[0], i * word, MIN(word, bits)));
    return true;
}

static bool has_vector(const Function *function, const Instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER &&
            type_is_vector(type_at(function, instruction, i)))
            return true;
    return false;
}

/* Returns false if the instruction has no formula. */
static bool run_instruction(SymbolicRun *run, const Instruction *instruction)
{
    Domain *d = &run->smt->domain;
    const Function *function = run->harness->function;
    const Convention *convention = function->target->convention;
    if (instruction->opcode >= FIRST_TARGET_OPCODE)
        return convention && (instruction->opcode == convention->frame_setup ||
                              instruction->opcode == convention->frame_destroy ||
                              (instruction_is(function, instruction, CALLS) && run_call(run, instruction)));
    uint32_t last = instruction->operand_count - 1;
    const Operand *second = &instruction->operands[1];
    Symbolic value = {0};
    switch (instruction->opcode) {
    case COPY:
        value = read_register(run, second->reg, width_at(run, instruction, is_physical(second->reg) ? 0 : 1));
        if (!value.bits.bits)
            return false;
        break;
    case G_CONSTANT: value = not_poison(run, d->literal(d, second->wide)); break;
    case G_IMPLICIT_DEF: value = not_poison(run, smt_undef(run->smt, width_at(run, instruction, 0))); break;
    case G_FRAME_INDEX:
        if (second->kind != OPERAND_STACK)
            return false;
        value = not_poison(run, run->regions.items[1 + second->index].address);
        break;
    case G_MERGE_VALUES:
        for (uint32_t i = 1; i <= last; i++)
            value = merged(run, source_at(run, instruction, i), value);
        break;
    case G_UNMERGE_VALUES:
        for (uint32_t i = 0, bits = width_at(run, instruction, 0); i < last; i++)
            write_register(run, register_at(instruction, i),
                           field_of(run, source_at(run, instruction, last), i * bits, bits));
        return true;
    case G_EXTRACT:
        value = field_of(run, source_at(run, instruction, 1), (uint32_t)instruction->operands[2].immediate,
                         width_at(run, instruction, 0));
        break;
    case G_INSERT: value = inserted(run, instruction); break;
    case G_LOAD:
    case G_SEXTLOAD:
    case G_ZEXTLOAD: value = loaded(run, instruction); break;
    case G_STORE:
        value = source_at(run, instruction, 0);
        store_symbolically(run, frozen(run, source_at(run, instruction, 1)), instruction->access, value);
        return true;
    default: return run_operation(run, instruction);
    }
    write_register(run, register_at(instruction, 0), value);
    return true;
}

/* The worklist of blocks that wait to be executed. Their guards, and those of the paths that have ended, are
 * mutually exclusive and together cover all runs. */
typedef struct BlockWorklist {
    SymbolicRun *run;
    Bits *guards;       /* By block id; of width 0 if the block is not waiting. */
    uint32_t *rounds;   /* By block id: how often the block has been executed. */
    Symbolic *arriving; /* By register: what a PHI will have when its block is run. */
    uint32_t waiting_count;
    bool has_ended_path;
} BlockWorklist;

static void take_edge(BlockWorklist *worklist, const Block *from, const Block *to, Bits guard)
{
    SymbolicRun *run = worklist->run;
    if (smt_is_number(run->smt, guard, 0))
        return;
    Bits *waiting = &worklist->guards[to->id];
    for (const Instruction *phi = to->first; phi && instruction_is_phi(phi); phi = phi->next) {
        Symbolic *arriving = &worklist->arriving[register_at(phi, 0)];
        for (uint32_t i = 1; i < phi->operand_count; i += 2)
            if (phi->operands[i + 1].block == from)
                *arriving =
                    guarded(run, guard, source_at(run, phi, i), waiting->bits ? *arriving : (Symbolic){0});
    }
    worklist->waiting_count += waiting->bits ? 0 : 1;
    *waiting = waiting->bits ? either(&run->smt->domain, *waiting, guard) : guard;
}

static void run_block(BlockWorklist *worklist, const Block *block)
{
    SymbolicRun *run = worklist->run;
    Domain *d = &run->smt->domain;
    for (const Instruction *at = block->first; at && !d->arena->context->failed; at = at->next) {
        if (at->opcode == G_BR) {
            take_edge(worklist, block, at->operands[0].block, run->guard);
            return;
        }
        if (at->opcode == G_BRCOND) {
            Symbolic condition = frozen(run, source_at(run, at, 0));
            run->branches_on_poison =
                either(d, run->branches_on_poison, both(d, run->guard, condition.is_poison));
            take_edge(worklist, block, at->operands[1].block, both(d, run->guard, is_set(d, condition.bits)));
            run->guard = both(d, run->guard, is_zero(d, condition.bits));
        } else if (instruction_is_phi(at)) {
            write_register(run, register_at(at, 0), worklist->arriving[register_at(at, 0)]);
        } else if (has_vector(block->function, at) || run->smt->nodes.count > MOST_NODES ||
                   !run_instruction(run, at)) {
            run->unsupported = at;
            return;
        }
    }
    if (block->successors.count && block->next)
        take_edge(worklist, block, block->next, run->guard);
    else
        worklist->has_ended_path = true;
}

/* Any order of blocks would be correct, but reverse post-order merges paths before going on. */
static void run_blocks(SymbolicRun *run, uint32_t most_rounds)
{
    Domain *d = &run->smt->domain;
    Function *function = run->harness->function;
    BlockList blocks = blocks_in_post_order(function, NULL);
    BlockWorklist worklist = {run};
    worklist.guards = ARENA_ARRAY(d->arena, Bits, function->block_count);
    worklist.rounds = ARENA_ARRAY(d->arena, uint32_t, function->block_count);
    worklist.arriving = ARENA_ARRAY(d->arena, Symbolic, function->registers.count);
    if (!function->context->failed)
        take_edge(&worklist, NULL, function->first, run->guard);
    while (worklist.waiting_count && !run->unsupported && !function->context->failed) {
        uint32_t place = blocks.count - 1;
        while (!worklist.guards[blocks.items[place]->id].bits)
            place--;
        const Block *block = blocks.items[place];
        worklist.waiting_count--;
        bool is_only_path = !worklist.waiting_count && !worklist.has_ended_path;
        run->guard = is_only_path ? number(d, 1, 1) : worklist.guards[block->id];
        worklist.guards[block->id] = (Bits){0};
        uint32_t limit = smt_is_number(run->smt, run->guard, 1) ? MOST_CERTAIN_ROUNDS : most_rounds;
        if (worklist.rounds[block->id]++ < limit) {
            run_block(&worklist, block);
        } else {
            run->is_unfinished = either(d, run->is_unfinished, run->guard);
            worklist.has_ended_path = true;
        }
    }
}

SymbolicRun run_symbolically(Smt *smt, const Harness *harness, const SymbolicInputs *start,
                             uint32_t most_rounds)
{
    Domain *d = &smt->domain;
    const Function *function = harness->function;
    SymbolicRun run = {smt, harness};
    run.guard = run.has_valid_addresses = number(d, 1, 1);
    run.is_undefined = run.branches_on_poison = run.is_unfinished = number(d, 1, 0);
    run.registers = ARENA_ARRAY(d->arena, Symbolic, function->registers.count);
    run.physicals = ARENA_ARRAY(d->arena, Symbolic, function->target->registers.count);
    place_regions(&run, &start->memory);
    if (function->context->failed)
        return run;
    for (uint32_t i = 0; i < harness->input_registers; i++)
        write_register(&run, input_register(harness->factory, i), start->inputs[i]);
    run_blocks(&run, most_rounds);
    return run;
}
