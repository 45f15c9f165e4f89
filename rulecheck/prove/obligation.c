/* Builds a formula that is satisfiable if a legalization is wrong, and reads the counterexample. */
#include "rulecheck/prove/obligation.h"

/* Makes a variable for each input register, for each input's poison, and for each byte that is accessed. */
static SymbolicInputs make_inputs(Smt *smt, const Harness *harness)
{
    Domain *d = &smt->domain;
    Symbolic *inputs = ARENA_ARRAY(d->arena, Symbolic, harness->input_registers + 1);
    for (uint32_t i = 0; inputs && i < harness->input_count; i++) {
        const HarnessValue *input = &harness->inputs[i];
        Bits is_poison = smt_variable(smt, "poison", i, 1);
        for (uint32_t reg = input->first_register; reg < input->first_register + register_count(input); reg++)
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
 * undefined bits go straight to its result. So its defined bits are those that agree between two runs, which
 * fill undefined bits with zeros and with ones. The formula then needs no quantifier. */
static Bits violates(Domain *d, Symbolic with_zeros, Symbolic with_ones, Symbolic target,
                     Bits branches_on_poison)
{
    Bits defined = inverted(d, apply(d, BITS_XOR, with_zeros.bits, with_ones.bits));
    target.is_poison = either(d, target.is_poison, branches_on_poison);
    return fails_to_refine(d, with_zeros, defined, target);
}

/* The final value of one part of one lane of an output, without the undefined bits above the lane. */
static Symbolic output_part(SymbolicRun *run, const HarnessValue *output, uint32_t index)
{
    Domain *d = &run->smt->domain;
    uint32_t lanes = type_lanes(output->part), bits = type_element_bits(output->part);
    Register reg = output_register(run->harness->factory, output->first_register + index / lanes);
    Symbolic value = part_of_value(d, read_symbolically(run, reg, output->part), index % lanes, lanes);
    return any_resized(d, value,
                       MIN(bits, type_element_bits(output->type) - index % output->part_count * bits));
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
    /* A loop in an expansion takes at most one iteration for each bit. */
    SymbolicRun target = run_symbolically(smt, &pair->target, start, width + 1);
    obligation->unsupported = zeros.unsupported ? pair->source.instruction : target.unsupported;
    if (obligation->unsupported || d->arena->context->failed)
        return;

    obligation->is_unrolled_in_part = !smt_is_number(smt, target.is_unfinished, 0);
    Bits is_new_fault = target.state.is_undefined.word == zeros.state.is_undefined.word
                            ? number(d, 1, 0)
                            : target.state.is_undefined;
    Bits is_wrong = either(d, is_new_fault, target.is_unfinished);
    for (uint32_t i = 0; i < pair->source.output_count; i++) {
        const HarnessValue *output = &pair->source.outputs[i];
        for (uint32_t part = 0; part < output->part_count * type_lanes(output->type); part++) {
            Symbolic expected[] = {output_part(&zeros, output, part), output_part(&ones, output, part)};
            is_wrong = either(d, is_wrong,
                              violates(d, expected[0], expected[1], output_part(&target, output, part),
                                       target.branches_on_poison));
        }
    }
    for (uint32_t i = 0; i < start->memory.size; i++)
        is_wrong =
            either(d, is_wrong,
                   violates(d, zeros.state.regions.items[0].bytes[i], ones.state.regions.items[0].bytes[i],
                            target.state.regions.items[0].bytes[i], target.branches_on_poison));
    Bits is_exempt = either(d, zeros.state.is_undefined, zeros.branches_on_poison);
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
        test.inputs[i] = wide_zero(register_count(input) * bits);
        for (uint64_t part = 0; part < register_count(input); part++)
            test.inputs[i] =
                with_part(arena, test.inputs[i], smt_read_value(smt, reply, parts[part].bits), part * bits);
        test.poisoned |= smt_read_value(smt, reply, parts->is_poison).word << i;
    }
    for (uint64_t i = 0; i < memory->size; i++)
        test.memory = with_part(arena, test.memory, smt_read_value(smt, reply, memory->bytes[i].bits), 8 * i);
    return test;
}
