#include "rulecheck/prove/obligation.h"

#include "mir/semantics/terms.h"

static Start make_start(Smt *smt, const Probe *probe)
{
    Domain *d = &smt->domain;
    Symbolic *inputs = ARENA_ARRAY(d->arena, Symbolic, probe->input_count + 1);
    for (uint32_t i = 0; inputs && i < probe->source_count; i++) {
        const Crossing *source = &probe->sources[i];
        Bits is_poison = smt_variable(smt, "poison", i, 1);
        for (uint32_t port = source->first_port; port < source->first_port + source->piece_count; port++)
            inputs[port] = (Symbolic){smt_variable(smt, "in", port, type_bits(source->piece)), is_poison};
    }
    Start start = {inputs};
    uint32_t size = inputs && address_source(probe) ? type_bytes(probe->instruction->access->type) : 0;
    Symbolic *bytes = size ? ARENA_ARRAY(d->arena, Symbolic, size) : NULL;
    for (uint32_t i = 0; bytes && i < size; i++)
        bytes[i] = (Symbolic){smt_variable(smt, "byte", i, 8), number(d, 1, 0)};
    if (bytes)
        start.memory = (Region){inputs[address_source(probe)->first_port].bits, size, bytes};
    return start;
}

/* In one instruction an undefined bit goes straight to a result. So the defined bits are those that are the
 * same whether the junk is zeros or ones. */
static Bits breaches(Domain *d, Symbolic with_zeros, Symbolic with_ones, Symbolic after, Bits is_derailed)
{
    if (after.bits.bits != with_zeros.bits.bits)
        return number(d, 1, 1);
    Bits defined = inverted(d, apply(d, BITS_XOR, with_zeros.bits, with_ones.bits));
    Bits has_changed = differs(d, both(d, with_zeros.bits, defined), both(d, after.bits, defined));
    Bits is_poison = either(d, after.is_poison, is_derailed);
    Bits is_new_poison = is_poison.word == with_zeros.is_poison.word ? number(d, 1, 0) : is_poison;
    return both(d, inverted(d, with_zeros.is_poison), either(d, is_new_poison, has_changed));
}

/* Without the junk above the value. */
static Symbolic piece_of(const SymbolicRun *run, const Crossing *result, uint32_t piece)
{
    Symbolic value =
        run->physicals[physical_number(output_port(run->probe->prober, result->first_port + piece))];
    uint32_t bits = type_bits(result->piece);
    if (value.bits.bits)
        value.bits =
            resized(&run->smt->domain, value.bits, MIN(bits, type_bits(result->type) - piece * bits), false);
    return value;
}

void state_obligation(Obligation *obligation, const Twins *twins, uint32_t width)
{
    Smt *smt = &obligation->smt;
    Domain *d = &smt->domain;
    smt_begin(smt, twins->arena);
    const Start *start = &obligation->start;
    obligation->start = make_start(smt, &twins->before);
    smt->junk = JUNK_ZEROS;
    SymbolicRun zeros = run_symbolically(smt, &twins->before, start, 1);
    smt->junk = JUNK_ONES;
    SymbolicRun ones = run_symbolically(smt, &twins->before, start, 1);
    smt->junk = JUNK_FREE;
    SymbolicRun after = run_symbolically(smt, &twins->after, start, width + 1);
    obligation->obstacle = zeros.obstacle ? twins->before.instruction : after.obstacle;
    if (obligation->obstacle || d->arena->context->failed)
        return;

    obligation->is_unrolled_in_part = !smt_is_number(smt, after.is_unfinished, 0);
    Bits is_new_fault =
        after.is_undefined.word == zeros.is_undefined.word ? number(d, 1, 0) : after.is_undefined;
    Bits is_wrong = either(d, is_new_fault, after.is_unfinished);
    for (uint32_t i = 0; i < twins->before.result_count; i++) {
        const Crossing *result = &twins->before.results[i];
        for (uint32_t piece = 0; piece < result->piece_count; piece++) {
            Symbolic old[] = {piece_of(&zeros, result, piece), piece_of(&ones, result, piece)};
            is_wrong = either(
                d, is_wrong, breaches(d, old[0], old[1], piece_of(&after, result, piece), after.is_derailed));
        }
    }
    for (uint32_t i = 0; i < start->memory.size; i++)
        is_wrong = either(d, is_wrong,
                          breaches(d, zeros.regions.items[0].bytes[i], ones.regions.items[0].bytes[i],
                                   after.regions.items[0].bytes[i], after.is_derailed));
    Bits is_excused = either(d, zeros.is_undefined, zeros.is_derailed);
    if (start->memory.size) { /* No object wraps around the end of memory. */
        Bits address = start->memory.address,
             end = plus(d, address, number(d, address.bits, start->memory.size));
        is_excused = either(d, is_excused, less(d, end, address, false));
    }
    obligation->is_breached = both(d, both(d, inverted(d, is_excused), after.is_placed), is_wrong);
}

static Wide with_part(Arena *arena, Wide whole, Wide part, uint64_t offset)
{
    return wide_or(arena, whole,
                   wide_shift_left(arena, wide_extract(arena, part, 0, whole.bits, false), offset));
}

Example read_example(const Obligation *obligation, const Probe *probe, const char *reply)
{
    const Smt *smt = &obligation->smt;
    Arena *arena = smt->domain.arena;
    const Region *memory = &obligation->start.memory;
    Example example = {.memory = wide_zero(8 * memory->size)};
    for (uint32_t i = 0; i < probe->source_count; i++) {
        const Crossing *source = &probe->sources[i];
        const Symbolic *pieces = &obligation->start.inputs[source->first_port];
        uint32_t bits = type_bits(source->piece);
        example.sources[i] = wide_zero(source->piece_count * bits);
        for (uint64_t piece = 0; piece < source->piece_count; piece++)
            example.sources[i] = with_part(arena, example.sources[i],
                                           smt_read_value(smt, reply, pieces[piece].bits), piece * bits);
        example.poisoned |= smt_read_value(smt, reply, pieces->is_poison).word << i;
    }
    for (uint64_t i = 0; i < memory->size; i++)
        example.memory =
            with_part(arena, example.memory, smt_read_value(smt, reply, memory->bytes[i].bits), 8 * i);
    return example;
}
