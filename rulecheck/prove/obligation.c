/* Builds a formula that is satisfiable if a legalization is wrong, and reads the counterexample. */
#include "rulecheck/prove/obligation.h"

#include "mir/semantics/terms.h"

/* Makes a variable for each input register, for each input's poison, and for each byte that is accessed. */
static SymbolicInputs make_inputs(Smt *smt, const Harness *harness)
{
    Domain *d = &smt->domain;
    Symbolic *inputs = ARENA_ARRAY(d->arena, Symbolic, harness->input_registers + 1);
    for (uint32_t i = 0; inputs && i < harness->input_count; i++) {
        const HarnessValue *input = &harness->inputs[i];
        Bits is_poison = smt_variable(smt, "poison", i, 1);
        for (uint32_t reg = input->first_register; reg < input->first_register + input->part_count; reg++)
            inputs[reg] = (Symbolic){smt_variable(smt, "in", reg, type_bits(input->part)), is_poison};
    }
    SymbolicInputs start = {inputs};
    uint32_t size = inputs && address_input(harness) ? type_bytes(harness->instruction->access->type) : 0;
    Symbolic *bytes = size ? ARENA_ARRAY(d->arena, Symbolic, size) : NULL;
    for (uint32_t i = 0; bytes && i < size; i++)
        bytes[i] = (Symbolic){smt_variable(smt, "byte", i, 8), number(d, 1, 0)};
    if (bytes)
        start.memory = (MemoryRegion){inputs[address_input(harness)->first_register].bits, size, bytes};
    return start;
}

/* Whether one value of the target fails to refine the source's. The source is a single instruction, whose
 * undefined bits go straight to its result. So its defined bits are those that agree between a run with zeros
 * and a run with ones for junk, and the formula needs no quantifier. */
static Bits violates(Domain *d, Symbolic with_zeros, Symbolic with_ones, Symbolic target,
                     Bits branches_on_poison)
{
    if (target.bits.bits != with_zeros.bits.bits)
        return number(d, 1, 1);
    Bits defined = inverted(d, apply(d, BITS_XOR, with_zeros.bits, with_ones.bits));
    Bits has_changed = differs(d, both(d, with_zeros.bits, defined), both(d, target.bits, defined));
    Bits is_poison = either(d, target.is_poison, branches_on_poison);
    /* Equal handles are the same formula, which the solver need not be asked about. */
    Bits is_new_poison = is_poison.word == with_zeros.is_poison.word ? number(d, 1, 0) : is_poison;
    return both(d, inverted(d, with_zeros.is_poison), either(d, is_new_poison, has_changed));
}

/* The final value of an output register, without the undefined bits above the output. */
static Symbolic output_part(const SymbolicRun *run, const HarnessValue *output, uint32_t part)
{
    Symbolic value = run->physicals[physical_number(
        output_register(run->harness->factory, output->first_register + part))];
    uint32_t bits = type_bits(output->part);
    if (value.bits.bits)
        value.bits =
            resized(&run->smt->domain, value.bits, MIN(bits, type_bits(output->type) - part * bits), false);
    return value;
}

void state_obligation(Obligation *obligation, const HarnessPair *pair, uint32_t width)
{
    Smt *smt = &obligation->smt;
    Domain *d = &smt->domain;
    smt_begin(smt, pair->arena);
    const SymbolicInputs *start = &obligation->start;
    obligation->start = make_inputs(smt, &pair->source);
    smt->junk = JUNK_ZEROS;
    SymbolicRun zeros = run_symbolically(smt, &pair->source, start, 1);
    smt->junk = JUNK_ONES;
    SymbolicRun ones = run_symbolically(smt, &pair->source, start, 1);
    smt->junk = JUNK_FREE;
    SymbolicRun target = run_symbolically(smt, &pair->target, start, width + 1); /* Loops go bit by bit. */
    obligation->unsupported = zeros.unsupported ? pair->source.instruction : target.unsupported;
    if (obligation->unsupported || d->arena->context->failed)
        return;

    obligation->is_unrolled_in_part = !smt_is_number(smt, target.is_unfinished, 0);
    Bits is_new_fault =
        target.is_undefined.word == zeros.is_undefined.word ? number(d, 1, 0) : target.is_undefined;
    Bits is_wrong = either(d, is_new_fault, target.is_unfinished);
    for (uint32_t i = 0; i < pair->source.output_count; i++) {
        const HarnessValue *output = &pair->source.outputs[i];
        for (uint32_t part = 0; part < output->part_count; part++) {
            Symbolic expected[] = {output_part(&zeros, output, part), output_part(&ones, output, part)};
            is_wrong = either(d, is_wrong,
                              violates(d, expected[0], expected[1], output_part(&target, output, part),
                                       target.branches_on_poison));
        }
    }
    for (uint32_t i = 0; i < start->memory.size; i++)
        is_wrong = either(d, is_wrong,
                          violates(d, zeros.regions.items[0].bytes[i], ones.regions.items[0].bytes[i],
                                   target.regions.items[0].bytes[i], target.branches_on_poison));
    Bits is_exempt = either(d, zeros.is_undefined, zeros.branches_on_poison);
    if (start->memory.size) { /* No object wraps around the end of memory. */
        Bits address = start->memory.address,
             end = plus(d, address, number(d, address.bits, start->memory.size));
        is_exempt = either(d, is_exempt, less(d, end, address, false));
    }
    obligation->is_violated = both(d, both(d, inverted(d, is_exempt), target.has_valid_addresses), is_wrong);
}

TestCase read_counterexample(const Obligation *obligation, const Harness *harness, const char *reply)
{
    const Smt *smt = &obligation->smt;
    Arena *arena = smt->domain.arena;
    const MemoryRegion *memory = &obligation->start.memory;
    TestCase test = {.memory = wide_zero(8 * memory->size)};
    for (uint32_t i = 0; i < harness->input_count; i++) {
        const HarnessValue *input = &harness->inputs[i];
        const Symbolic *parts = &obligation->start.inputs[input->first_register];
        uint32_t bits = type_bits(input->part);
        test.inputs[i] = wide_zero(input->part_count * bits);
        for (uint64_t part = 0; part < input->part_count; part++)
            test.inputs[i] =
                with_part(arena, test.inputs[i], smt_read_value(smt, reply, parts[part].bits), part * bits);
        test.poisoned |= smt_read_value(smt, reply, parts->is_poison).word << i;
    }
    for (uint64_t i = 0; i < memory->size; i++)
        test.memory = with_part(arena, test.memory, smt_read_value(smt, reply, memory->bytes[i].bits), 8 * i);
    return test;
}
