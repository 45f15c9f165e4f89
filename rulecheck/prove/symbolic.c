/* Instructions and control flow as formulas. Values come from the meaning of each opcode; this file adds how
 * poison travels. */
#include "rulecheck/prove/symbolic.h"

#include "exec/host/host.h"
#include "mir/analysis/control_flow.h"
#include "mir/semantics/terms.h"

/* Past these no solver would answer, so memory is better saved. */
enum { MOST_NODES = 400000, MOST_CERTAIN_ROUNDS = 4096 };

/* ---- Registers ---- */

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

static Symbolic plain(SymbolicRun *run, Bits bits)
{
    return (Symbolic){bits, number(&run->smt->domain, 1, 0)};
}

/* Cuts it, or extends it with junk. */
static Symbolic fitted(SymbolicRun *run, Symbolic value, uint32_t bits)
{
    Domain *d = &run->smt->domain;
    if (!value.bits.bits)
        return plain(run, d->junk(d, bits));
    value.bits = bits > value.bits.bits ? joined(d, d->junk(d, bits - value.bits.bits), value.bits)
                                        : resized(d, value.bits, bits, false);
    return value;
}

/* The low half of a register in which values are passed shares the cell of the whole. */
static Symbolic *cell_of(SymbolicRun *run, Register reg)
{
    if (!is_physical(reg))
        return &run->registers[reg];
    const Convention *convention = run->probe->function->target->convention;
    for (uint32_t i = 0; convention && convention->low_half && i < convention->argument_registers.count; i++)
        if (convention->low_half(convention->argument_registers.items[i]) == reg)
            reg = convention->argument_registers.items[i];
    for (uint32_t i = 0; convention && convention->low_half && i < convention->result_registers.count; i++)
        if (convention->low_half(convention->result_registers.items[i]) == reg)
            reg = convention->result_registers.items[i];
    return &run->physicals[physical_number(reg)];
}

static Symbolic read_register(SymbolicRun *run, Register reg, uint32_t bits)
{
    Symbolic value = *cell_of(run, reg);
    /* No register holds the upper bits of a G_ANYEXT for certain: a copy or a spill may move only the source.
     */
    const Instruction *def = is_virtual(reg) ? register_def(run->probe->function, reg) : NULL;
    if (def && def->opcode == G_ANYEXT)
        value = fitted(run, value, type_bits(type_at(run->probe->function, def, 1)));
    value = (Symbolic){smt_read_anew(run->smt, value.bits), smt_read_anew(run->smt, value.is_poison)};
    return fitted(run, value, bits);
}

/* For a condition or an address, which goes into many later formulas and must be the same in all. */
static Symbolic frozen(SymbolicRun *run, Symbolic value)
{
    return (Symbolic){smt_freeze(run->smt, value.bits), smt_freeze(run->smt, value.is_poison)};
}

static void write_register(SymbolicRun *run, Register reg, Symbolic value)
{
    Symbolic *cell = cell_of(run, reg);
    /* A virtual register is read only where it has been written, but a physical one may be read anywhere. */
    bool keeps_old = !smt_is_number(run->smt, run->guard, 1) && (cell->bits.bits || is_physical(reg));
    *cell = keeps_old ? guarded(run, run->guard, value, fitted(run, *cell, value.bits.bits)) : value;
}

static uint32_t bits_at(const SymbolicRun *run, const Instruction *instruction, uint32_t position)
{
    return type_bits(type_at(run->probe->function, instruction, position));
}

static Symbolic source_at(SymbolicRun *run, const Instruction *instruction, uint32_t position)
{
    return read_register(run, register_at(instruction, position), bits_at(run, instruction, position));
}

/* ---- Operations ---- */

/* Poison may stand for any number, and so for one that makes a division undefined. */
static Bits divides_poison(Domain *d, Opcode opcode, const Symbolic *sources)
{
    if (!opcode_is(opcode, DIVIDES))
        return number(d, 1, 0);
    if (opcode_has_signature(opcode, SIGNATURE_FIXED_POINT) || !opcode_is(opcode, SIGNED))
        return sources[1].is_poison;
    return either(d, sources[1].is_poison,
                  both(d, sources[0].is_poison, is_zero(d, inverted(d, sources[1].bits))));
}

/* Only a select and a freeze stop the poison of a source. */
static bool compute(SymbolicRun *run, Operation *operation, const Symbolic *sources, uint32_t count,
                    Symbolic results[2])
{
    Domain *d = &run->smt->domain;
    Bits is_poison = number(d, 1, 0);
    for (uint32_t i = 0; i < count; i++) {
        operation->sources[i] = sources[i].bits;
        is_poison = either(d, is_poison, sources[i].is_poison);
    }
    Outcome outcome = {0};
    if (!semantics_of(d, operation, &outcome))
        return false;
    if (operation->opcode == G_SELECT) {
        Bits of_arm = choose(d, is_zero(d, sources[0].bits), sources[2].is_poison, sources[1].is_poison);
        is_poison = either(d, sources[0].is_poison, of_arm);
    } else if (operation->opcode == G_FREEZE) {
        outcome.results[0] =
            smt_freeze(run->smt, choose(d, is_poison, d->junk(d, sources[0].bits.bits), outcome.results[0]));
        is_poison = number(d, 1, 0);
    }
    undefined_if(run, either(d, outcome.is_undefined, divides_poison(d, operation->opcode, sources)));
    for (size_t i = 0; i < COUNT_OF(outcome.results); i++)
        results[i] = (Symbolic){outcome.results[i], either(d, is_poison, outcome.is_poison)};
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
            operation.result_bits[i] = bits_at(run, instruction, i);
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

static Symbolic merged(SymbolicRun *run, Symbolic high, Symbolic low)
{
    Domain *d = &run->smt->domain;
    if (!high.bits.bits || !low.bits.bits)
        return high.bits.bits ? high : low;
    return (Symbolic){joined(d, high.bits, low.bits), either(d, low.is_poison, high.is_poison)};
}

static Symbolic part_of(SymbolicRun *run, Symbolic whole, uint32_t offset, uint32_t bits)
{
    return bits ? (Symbolic){field(&run->smt->domain, whole.bits, offset, bits), whole.is_poison}
                : (Symbolic){0};
}

static Symbolic inserted(SymbolicRun *run, const Instruction *instruction)
{
    Symbolic whole = source_at(run, instruction, 1), part = source_at(run, instruction, 2);
    uint32_t start = (uint32_t)instruction->operands[3].immediate, end = start + part.bits.bits;
    return merged(run, part_of(run, whole, end, whole.bits.bits - end),
                  merged(run, part, part_of(run, whole, 0, start)));
}

static Symbolic loaded(SymbolicRun *run, const Instruction *load)
{
    Symbolic value = load_symbolically(run, source_at(run, load, 1), load->access);
    if (load->opcode != G_LOAD)
        value.bits =
            resized(&run->smt->domain, value.bits, bits_at(run, load, 0), load->opcode == G_SEXTLOAD);
    return fitted(run, value, bits_at(run, load, 0));
}

/* ---- Calls of the run-time library, by the opcode that the routine stands for ---- */

/* Only if all arguments and the result travel in registers, the words of each in the order of memory. */
static bool run_call(SymbolicRun *run, const Instruction *call)
{
    const Convention *convention = run->probe->function->target->convention;
    bool is_big_endian = run->probe->function->module->layout.is_big_endian;
    Routine routine;
    if (call->operands[0].kind != OPERAND_EXTERNAL ||
        !host_find_routine(run->probe->function->target, call->operands[0].text, true, &routine) ||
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
            if (taken == convention->argument_registers.count)
                return false;
            Symbolic next =
                read_register(run, convention->argument_registers.items[taken++], MIN(word, wanted));
            sources[count] =
                is_big_endian ? merged(run, sources[count], next) : merged(run, next, sources[count]);
        }
    }
    uint32_t words = (uint32_t)divide_up(bits, word);
    bool stores_second = signature[count] == 'p';
    if (words > convention->result_registers.count ||
        !compute(run, &operation, sources, count - stores_second, results))
        return false;
    if (stores_second) {
        MemOperand access = mem_operand_make(ACCESS_STORE, scalar_type(operation.result_bits[1]), 1);
        store_symbolically(run, sources[count - 1], &access, results[1]);
    }
    for (uint32_t i = 0; i < words; i++)
        write_register(run, convention->result_registers.items[is_big_endian ? words - 1 - i : i],
                       part_of(run, results[0], i * word, MIN(word, bits)));
    return true;
}

/* ---- Instructions ---- */

static bool has_vector(const Function *function, const Instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER &&
            type_is_vector(type_at(function, instruction, i)))
            return true;
    return false;
}

/* False if no formula can stand for it. */
static bool run_instruction(SymbolicRun *run, const Instruction *instruction)
{
    Domain *d = &run->smt->domain;
    const Function *function = run->probe->function;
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
        value = read_register(run, second->reg, bits_at(run, instruction, is_physical(second->reg) ? 0 : 1));
        if (!value.bits.bits)
            return false;
        break;
    case G_CONSTANT: value = plain(run, d->literal(d, second->wide)); break;
    case G_IMPLICIT_DEF: value = plain(run, smt_undef(run->smt, bits_at(run, instruction, 0))); break;
    case G_FRAME_INDEX:
        if (second->kind != OPERAND_STACK)
            return false;
        value = plain(run, run->regions.items[1 + second->index].address);
        break;
    case G_MERGE_VALUES:
        for (uint32_t i = 1; i <= last; i++)
            value = merged(run, source_at(run, instruction, i), value);
        break;
    case G_UNMERGE_VALUES:
        for (uint32_t i = 0, bits = bits_at(run, instruction, 0); i < last; i++)
            write_register(run, register_at(instruction, i),
                           part_of(run, source_at(run, instruction, last), i * bits, bits));
        return true;
    case G_EXTRACT:
        value = part_of(run, source_at(run, instruction, 1), (uint32_t)instruction->operands[2].immediate,
                        bits_at(run, instruction, 0));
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

/* ---- Control flow ---- */

/* The guards of the blocks that wait, and of the paths that have ended, exclude each other and cover all
 * runs. */
typedef struct Walk {
    SymbolicRun *run;
    Bits *guards;       /* By block id; without bits if the block does not wait. */
    uint32_t *rounds;   /* By block id. */
    Symbolic *arriving; /* By register: what a PHI will have when its block is run. */
    uint32_t waiting_count;
    bool has_ended_path;
} Walk;

static void take_edge(Walk *walk, const Block *from, const Block *to, Bits guard)
{
    SymbolicRun *run = walk->run;
    if (smt_is_number(run->smt, guard, 0))
        return;
    Bits *waiting = &walk->guards[to->id];
    for (const Instruction *phi = to->first; phi && instruction_is_phi(phi); phi = phi->next) {
        Symbolic *arriving = &walk->arriving[register_at(phi, 0)];
        for (uint32_t i = 1; i < phi->operand_count; i += 2)
            if (phi->operands[i + 1].block == from)
                *arriving =
                    guarded(run, guard, source_at(run, phi, i), waiting->bits ? *arriving : (Symbolic){0});
    }
    walk->waiting_count += !waiting->bits;
    *waiting = waiting->bits ? either(&run->smt->domain, *waiting, guard) : guard;
}

static void run_block(Walk *walk, const Block *block)
{
    SymbolicRun *run = walk->run;
    Domain *d = &run->smt->domain;
    for (const Instruction *at = block->first; at && !d->arena->context->failed; at = at->next) {
        if (at->opcode == G_BR) {
            take_edge(walk, block, at->operands[0].block, run->guard);
            return;
        }
        if (at->opcode == G_BRCOND) {
            Symbolic condition = frozen(run, source_at(run, at, 0));
            run->is_derailed = either(d, run->is_derailed, both(d, run->guard, condition.is_poison));
            take_edge(walk, block, at->operands[1].block, both(d, run->guard, is_set(d, condition.bits)));
            run->guard = both(d, run->guard, is_zero(d, condition.bits));
        } else if (instruction_is_phi(at)) {
            write_register(run, register_at(at, 0), walk->arriving[register_at(at, 0)]);
        } else if (has_vector(block->function, at) || run->smt->nodes.count > MOST_NODES ||
                   !run_instruction(run, at)) {
            run->obstacle = at;
            return;
        }
    }
    if (block->successors.count && block->next)
        take_edge(walk, block, block->next, run->guard);
    else
        walk->has_ended_path = true;
}

/* Any order would be right. The first in reverse post-order lets paths join before they go on. */
static void run_blocks(SymbolicRun *run, uint32_t most_rounds)
{
    Domain *d = &run->smt->domain;
    Function *function = run->probe->function;
    BlockList blocks = blocks_in_post_order(function, NULL);
    Walk walk = {run};
    walk.guards = ARENA_ARRAY(d->arena, Bits, function->block_count);
    walk.rounds = ARENA_ARRAY(d->arena, uint32_t, function->block_count);
    walk.arriving = ARENA_ARRAY(d->arena, Symbolic, function->registers.count);
    if (!function->context->failed)
        take_edge(&walk, NULL, function->first, run->guard);
    while (walk.waiting_count && !run->obstacle && !function->context->failed) {
        uint32_t place = blocks.count - 1;
        while (!walk.guards[blocks.items[place]->id].bits)
            place--;
        const Block *block = blocks.items[place];
        run->guard =
            walk.waiting_count-- == 1 && !walk.has_ended_path ? number(d, 1, 1) : walk.guards[block->id];
        walk.guards[block->id] = (Bits){0};
        if (walk.rounds[block->id]++ <
            (smt_is_number(run->smt, run->guard, 1) ? MOST_CERTAIN_ROUNDS : most_rounds)) {
            run_block(&walk, block);
        } else {
            run->is_unfinished = either(d, run->is_unfinished, run->guard);
            walk.has_ended_path = true;
        }
    }
}

SymbolicRun run_symbolically(Smt *smt, const Probe *probe, const Start *start, uint32_t most_rounds)
{
    Domain *d = &smt->domain;
    const Function *function = probe->function;
    SymbolicRun run = {smt, probe};
    run.guard = run.is_placed = number(d, 1, 1);
    run.is_undefined = run.is_derailed = run.is_unfinished = number(d, 1, 0);
    run.registers = ARENA_ARRAY(d->arena, Symbolic, function->registers.count);
    run.physicals = ARENA_ARRAY(d->arena, Symbolic, function->target->registers.count);
    place_regions(&run, &start->memory);
    if (function->context->failed)
        return run;
    for (uint32_t port = 0; port < probe->input_count; port++)
        write_register(&run, input_port(probe->prober, port), start->inputs[port]);
    run_blocks(&run, most_rounds);
    return run;
}
