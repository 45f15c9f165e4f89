/* Executes the instructions and the control flow of a harness symbolically. mir/semantics/ supplies the
 * formula and the poison of each operation. Floating point is not supported. */
#include "rulecheck/prove/symbolic.h"

#include "exec/interpreter/interpreter.h"
#include "mir/analysis/control_flow.h"

/* Limits on the formula's size, and on the iterations of a loop whose guard is constant. No solver would
 * answer beyond them, so going on would only waste memory. */
enum { MOST_NODES = 400000, MOST_CERTAIN_ROUNDS = 4096 };

/* Regroups the poison of a value for another number of lanes: a new lane is poison if one that it overlaps
 * is. */
static Bits regrouped(Domain *d, Bits is_poison, uint32_t lanes)
{
    if (is_poison.bits == lanes)
        return is_poison;
    Bits all = {0};
    for (uint32_t i = 0; i < lanes; i++) {
        uint32_t first = i * is_poison.bits / lanes,
                 end = (uint32_t)divide_up((i + 1ULL) * is_poison.bits, lanes);
        Bits lane = is_set(d, field(d, is_poison, first, end - first));
        all = i ? joined(d, lane, all) : lane;
    }
    return all;
}

Symbolic part_of_value(Domain *d, Symbolic whole, uint32_t index, uint32_t count)
{
    if (count == 1)
        return whole;
    uint32_t bits = whole.bits.bits / count, lanes = (uint32_t)divide_up(whole.is_poison.bits, count);
    return (Symbolic){field(d, whole.bits, index * bits, bits),
                      field(d, regrouped(d, whole.is_poison, count * lanes), index * lanes, lanes)};
}

/* Concatenates `part` above the parts of `low`, which may be empty. All parts have one type. */
static Symbolic appended(Domain *d, Symbolic low, Symbolic part)
{
    if (!low.bits.bits)
        return part;
    return (Symbolic){joined(d, part.bits, low.bits), joined(d, part.is_poison, low.is_poison)};
}

static Symbolic *state_of(SymbolicRun *run, Register reg)
{
    if (!is_physical(reg))
        return &run->registers[reg];
    return &run->physicals[physical_number(first_overlapping(run->harness->function->target, reg))];
}

Symbolic read_symbolically(SymbolicRun *run, Register reg, Type type)
{
    Domain *d = &run->smt->domain;
    Symbolic value = *state_of(run, reg);
    /* The upper bits of a G_ANYEXT may differ at each use: a copy or a spill may move only its source. */
    const Instruction *def = is_virtual(reg) ? register_def(run->harness->function, reg) : NULL;
    if (def && def->opcode == G_ANYEXT && !type_is_vector(type))
        value = any_resized(d, value, type_bits(type_at(run->harness->function, def, 1)));
    value = (Symbolic){smt_read_anew(run->smt, value.bits), smt_read_anew(run->smt, value.is_poison)};
    value = any_resized(d, value, type_bits(type));
    return (Symbolic){value.bits, regrouped(d, value.is_poison, type_lanes(type))};
}

/* Freezes a condition or an address, which goes into many later formulas and must be the same in all. */
static Symbolic frozen(SymbolicRun *run, Symbolic value)
{
    return (Symbolic){smt_freeze(run->smt, value.bits), smt_freeze(run->smt, value.is_poison)};
}

static void write_register(SymbolicRun *run, Register reg, Symbolic value)
{
    Domain *d = &run->smt->domain;
    Symbolic *state = state_of(run, reg);
    /* A virtual register is read only where it has been written, but a physical one may be read anywhere. */
    bool keeps_old = !smt_is_number(run->smt, run->state.guard, 1) && (state->bits.bits || is_physical(reg));
    if (keeps_old) {
        Symbolic old = any_resized(d, *state, value.bits.bits);
        old.is_poison = regrouped(d, old.is_poison, value.is_poison.bits);
        value = guarded(d, run->state.guard, value, old);
    }
    *state = value;
}

static uint32_t width_at(const SymbolicRun *run, const Instruction *instruction, uint32_t position)
{
    return type_bits(type_at(run->harness->function, instruction, position));
}

static Symbolic source_at(SymbolicRun *run, const Instruction *instruction, uint32_t position)
{
    return read_symbolically(run, register_at(instruction, position),
                             type_at(run->harness->function, instruction, position));
}

static uint32_t lanes_at(const SymbolicRun *run, const Instruction *instruction, uint32_t position)
{
    return type_lanes(type_at(run->harness->function, instruction, position));
}

/* Returns one lane of a source operand. A scalar source, such as a condition, serves every lane. */
static Symbolic lane_at(SymbolicRun *run, const Instruction *instruction, uint32_t position, uint32_t lane)
{
    return part_of_value(&run->smt->domain, source_at(run, instruction, position), lane,
                         lanes_at(run, instruction, position));
}

static bool run_lanewise_operation(SymbolicRun *run, const Instruction *instruction)
{
    const GenericSignature *signature = generic_signature(instruction->opcode);
    Symbolic wholes[2] = {0};
    for (uint32_t lane = 0; lane < lanes_at(run, instruction, 0); lane++) {
        Operation operation = {.opcode = instruction->opcode, .flags = instruction->flags};
        Symbolic sources[COUNT_OF(operation.sources)] = {0}, results[2];
        uint32_t count = 0;
        for (uint32_t i = 0; i < signature->slot_count; i++) {
            if (i < signature->def_count)
                operation.result_bits[i] = width_at(run, instruction, i) / lanes_at(run, instruction, i);
            else if (instruction->operands[i].kind == OPERAND_REGISTER)
                sources[count++] = lane_at(run, instruction, i, lane);
            else
                operation.immediate = instruction->operands[i].immediate;
        }
        if (!compute_symbolically(&run->state, &operation, sources, count, results))
            return false;
        for (uint32_t i = 0; i < signature->def_count; i++)
            wholes[i] = appended(&run->smt->domain, wholes[i], results[i]);
    }
    for (uint32_t i = 0; i < signature->def_count; i++)
        write_register(run, register_at(instruction, i),
                       instruction->opcode == G_FREEZE ? frozen(run, wholes[i]) : wholes[i]);
    return true;
}

/* Concatenates two scalars, either of which may be empty. */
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

/* Converts between a vector and the integer that has the same bytes in memory, in either direction. */
static Symbolic in_byte_order(SymbolicRun *run, Symbolic value, Type type)
{
    Domain *d = &run->smt->domain;
    if (!run->state.module->layout.is_big_endian)
        return value;
    Symbolic reversed = {0};
    for (uint32_t lane = type_lanes(type); lane--;)
        reversed = appended(d, reversed, part_of_value(d, value, lane, type_lanes(type)));
    return reversed;
}

static Symbolic loaded(SymbolicRun *run, const Instruction *load)
{
    Domain *d = &run->smt->domain;
    Type memory = load->access->type;
    uint32_t lanes = lanes_at(run, load, 0), bits = width_at(run, load, 0) / lanes;
    Symbolic address = source_at(run, load, 1), whole = {0};
    Symbolic value =
        load_symbolically(&run->state, address, type_bits(memory), mem_operand_alignment(load->access));
    value = in_byte_order(run, value, type_at(run->harness->function, load, 0));
    for (uint32_t i = 0; i < lanes; i++) {
        Symbolic lane = part_of_value(d, value, i, lanes);
        if (load->opcode != G_LOAD)
            lane.bits = resized(d, lane.bits, bits, load->opcode == G_SEXTLOAD);
        whole = appended(d, whole, any_resized(d, lane, bits));
    }
    return whole;
}

static void run_store(SymbolicRun *run, const Instruction *store)
{
    Domain *d = &run->smt->domain;
    uint32_t lanes = lanes_at(run, store, 0), bits = type_bits(store->access->type) / lanes;
    Symbolic value = {0};
    for (uint32_t i = 0; i < lanes; i++)
        value = appended(d, value, any_resized(d, lane_at(run, store, 0, i), bits));
    value = in_byte_order(run, value, type_at(run->harness->function, store, 0));
    value.is_poison = regrouped(d, value.is_poison, 1);
    store_symbolically(&run->state, frozen(run, source_at(run, store, 1)),
                       mem_operand_alignment(store->access), value);
}

/* G_EXTRACT_VECTOR_ELT and G_INSERT_VECTOR_ELT. An index past the end gives poison. */
static Symbolic with_element_accessed(SymbolicRun *run, const Instruction *instruction)
{
    Domain *d = &run->smt->domain;
    bool inserts = instruction->opcode == G_INSERT_VECTOR_ELT;
    uint32_t lanes = lanes_at(run, instruction, 1);
    Symbolic index = frozen(run, source_at(run, instruction, inserts ? 3 : 2)), value = {0};
    Bits wide_index = resized(d, index.bits, MAX(index.bits.bits, 32), false);
    for (uint32_t i = 0; i < lanes; i++) {
        Symbolic lane = lane_at(run, instruction, 1, i);
        Bits is_chosen = equals(d, wide_index, number(d, wide_index.bits, i));
        if (inserts)
            lane =
                guarded(d, is_chosen, any_resized(d, source_at(run, instruction, 2), lane.bits.bits), lane);
        value = inserts ? appended(d, value, lane) : guarded(d, is_chosen, lane, value);
    }
    Bits is_bad = either(d, index.is_poison, reaches(d, index.bits, lanes));
    value.is_poison = either(d, value.is_poison, regrouped(d, is_bad, value.is_poison.bits));
    return value;
}

static Symbolic shuffled(SymbolicRun *run, const Instruction *shuffle)
{
    Domain *d = &run->smt->domain;
    const Operand *mask = &shuffle->operands[3];
    uint32_t count = lanes_at(run, shuffle, 1), bits = width_at(run, shuffle, 1) / count;
    Symbolic value = {0};
    for (uint32_t i = 0; i < lanes_at(run, shuffle, 0); i++) {
        uint32_t chosen = (uint32_t)mask->mask[i];
        value = appended(d, value,
                         chosen < 2 * count ? lane_at(run, shuffle, 1 + chosen / count, chosen % count)
                                            : not_poison(d, smt_undef(run->smt, bits)));
    }
    return value;
}

static Symbolic reduced(SymbolicRun *run, const Instruction *reduction)
{
    Domain *d = &run->smt->domain;
    Symbolic total = lane_at(run, reduction, 1, 0);
    for (uint32_t i = 1; i < lanes_at(run, reduction, 1); i++) {
        Symbolic lane = lane_at(run, reduction, 1, i);
        total = (Symbolic){semantics_of_combining(d, reduction->opcode, total.bits, lane.bits),
                           either(d, total.is_poison, lane.is_poison)};
    }
    return any_resized(d, total, width_at(run, reduction, 0));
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
            Symbolic next =
                read_symbolically(run, convention->arguments.items[taken++], scalar_type(MIN(word, wanted)));
            sources[count] =
                is_big_endian ? merged(run, sources[count], next) : merged(run, next, sources[count]);
        }
    }
    uint32_t words = (uint32_t)divide_up(bits, word);
    /* A pointer receives the second result, such as the overflow flag of __mulodi4. */
    bool stores_second = signature[count] == 'p';
    if (words > convention->results.count ||
        !compute_symbolically(&run->state, &operation, sources, stores_second ? count - 1 : count, results))
        return false;
    if (stores_second)
        store_symbolically(&run->state, sources[count - 1], 1, results[1]);
    for (uint32_t i = 0; i < words; i++)
        write_register(run, convention->results.items[is_big_endian ? words - 1 - i : i],
                       field_of(run, results[0], i * word, MIN(word, bits)));
    return true;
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
                              (instruction_is(instruction, CALLS) && run_call(run, instruction)));
    uint32_t last = instruction->operand_count - 1;
    const Operand *second = &instruction->operands[1];
    Symbolic value = {0};
    switch (instruction->opcode) {
    case COPY:
        if (!width_at(run, instruction, is_physical(second->reg) ? 0 : 1))
            return false;
        value = read_symbolically(run, second->reg,
                                  type_at(function, instruction, is_physical(second->reg) ? 0 : 1));
        break;
    case G_CONSTANT: value = not_poison(d, d->literal(d, second->wide)); break;
    case G_IMPLICIT_DEF: value = not_poison(d, smt_undef(run->smt, width_at(run, instruction, 0))); break;
    case G_FRAME_INDEX:
        if (second->kind != OPERAND_STACK)
            return false;
        value = not_poison(d, run->state.regions.items[1 + second->index].address);
        break;
    case G_MERGE_VALUES:
    case G_BUILD_VECTOR:
    case G_BUILD_VECTOR_TRUNC:
    case G_CONCAT_VECTORS:
        for (uint32_t i = 1; i <= last; i++)
            value = appended(
                d, value,
                any_resized(d, source_at(run, instruction, i), width_at(run, instruction, 0) / last));
        break;
    case G_UNMERGE_VALUES:
        for (uint32_t i = 0; i < last; i++)
            write_register(run, register_at(instruction, i),
                           part_of_value(d, source_at(run, instruction, last), i, last));
        return true;
    case G_EXTRACT:
    case G_INSERT:
        if (lanes_at(run, instruction, 0) > 1 || lanes_at(run, instruction, 1) > 1 ||
            lanes_at(run, instruction, last - 1) > 1)
            return false;
        value = instruction->opcode == G_INSERT
                    ? inserted(run, instruction)
                    : field_of(run, source_at(run, instruction, 1),
                               (uint32_t)instruction->operands[2].immediate, width_at(run, instruction, 0));
        break;
    case G_BITCAST:
        value = in_byte_order(run, source_at(run, instruction, 1), type_at(function, instruction, 1));
        value = in_byte_order(run, value, type_at(function, instruction, 0));
        break;
    case G_EXTRACT_VECTOR_ELT:
    case G_INSERT_VECTOR_ELT: value = with_element_accessed(run, instruction); break;
    case G_SHUFFLE_VECTOR: value = shuffled(run, instruction); break;
    case G_LOAD:
    case G_SEXTLOAD:
    case G_ZEXTLOAD: value = loaded(run, instruction); break;
    case G_STORE: run_store(run, instruction); return true;
    default:
        if (!instruction_is(instruction, REDUCES) || instruction_is(instruction, FLOATING))
            return instruction_is(instruction, LANEWISE | HINT) && run_lanewise_operation(run, instruction);
        value = reduced(run, instruction);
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
                *arriving = guarded(&run->smt->domain, guard, source_at(run, phi, i),
                                    waiting->bits ? *arriving : (Symbolic){0});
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
            take_edge(worklist, block, at->operands[0].block, run->state.guard);
            return;
        }
        if (at->opcode == G_BRCOND) {
            Symbolic condition = frozen(run, source_at(run, at, 0));
            run->branches_on_poison =
                either(d, run->branches_on_poison, both(d, run->state.guard, condition.is_poison));
            take_edge(worklist, block, at->operands[1].block,
                      both(d, run->state.guard, is_set(d, condition.bits)));
            run->state.guard = both(d, run->state.guard, is_zero(d, condition.bits));
        } else if (instruction_is_phi(at)) {
            write_register(run, register_at(at, 0), worklist->arriving[register_at(at, 0)]);
        } else if (run->smt->nodes.count > MOST_NODES || !run_instruction(run, at)) {
            run->unsupported = at;
            return;
        }
    }
    if (block->successors.count && block->next)
        take_edge(worklist, block, block->next, run->state.guard);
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
        take_edge(&worklist, NULL, function->first, run->state.guard);
    while (worklist.waiting_count && !run->unsupported && !function->context->failed) {
        uint32_t place = blocks.count - 1;
        while (!worklist.guards[blocks.items[place]->id].bits)
            place--;
        const Block *block = blocks.items[place];
        worklist.waiting_count--;
        bool is_only_path = !worklist.waiting_count && !worklist.has_ended_path;
        run->state.guard = is_only_path ? number(d, 1, 1) : worklist.guards[block->id];
        worklist.guards[block->id] = (Bits){0};
        uint32_t limit = smt_is_number(run->smt, run->state.guard, 1) ? MOST_CERTAIN_ROUNDS : most_rounds;
        if (worklist.rounds[block->id]++ < limit) {
            run_block(&worklist, block);
        } else {
            run->is_unfinished = either(d, run->is_unfinished, run->state.guard);
            worklist.has_ended_path = true;
        }
    }
}

static void place_regions(SymbolicRun *run, MemoryRegion memory)
{
    Domain *d = &run->smt->domain;
    const Function *function = run->harness->function;
    if (memory.size)
        memory.bytes = arena_duplicate(d->arena, memory.bytes, memory.size * sizeof(Symbolic));
    ARRAY_PUSH(d->arena, run->state.regions, memory);
    for (uint32_t i = 0; i < function->stack.count; i++) {
        const FrameObject *object = &function->stack.items[i];
        Bits address = d->junk(d, type_bits(module_pointer_type(function->module)));
        run->has_valid_addresses =
            both(d, run->has_valid_addresses,
                 add_region(&run->state, address, (uint32_t)object->size, object->alignment));
    }
}

SymbolicRun run_symbolically(Smt *smt, const Harness *harness, const SymbolicInputs *start,
                             uint32_t most_rounds)
{
    Domain *d = &smt->domain;
    const Function *function = harness->function;
    SymbolicRun run = {smt, harness, .state = state_make(d, function->module)};
    run.has_valid_addresses = number(d, 1, 1);
    run.branches_on_poison = run.is_unfinished = number(d, 1, 0);
    run.registers = ARENA_ARRAY(d->arena, Symbolic, function->registers.count);
    run.physicals = ARENA_ARRAY(d->arena, Symbolic, function->target->registers.count);
    place_regions(&run, start->memory);
    if (function->context->failed)
        return run;
    for (uint32_t i = 0; i < harness->input_registers; i++)
        write_register(&run, input_register(harness->factory, i), start->inputs[i]);
    run_blocks(&run, most_rounds);
    return run;
}
