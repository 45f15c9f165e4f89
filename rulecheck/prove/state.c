/* Symbolic operations, loads and stores. There is no theory of arrays: objects are small, so each byte is a
 * formula, and an address is compared with every offset in every object at which the access could start. */
#include "rulecheck/prove/state.h"

#include "mir/semantics/poison.h"

Symbolic guarded(Domain *d, Bits guard, Symbolic now, Symbolic old)
{
    if (!old.bits.bits)
        return now;
    return (Symbolic){choose(d, guard, now.bits, old.bits), choose(d, guard, now.is_poison, old.is_poison)};
}

Symbolic any_resized(Domain *d, Symbolic value, uint32_t bits)
{
    if (!value.bits.bits)
        return not_poison(d, d->junk(d, bits));
    value.bits = bits > value.bits.bits ? joined(d, d->junk(d, bits - value.bits.bits), value.bits)
                                        : resized(d, value.bits, bits, false);
    return value;
}

void undefined_if(SymbolicState *state, Bits condition)
{
    Domain *d = state->domain;
    state->is_undefined = either(d, state->is_undefined, both(d, state->guard, condition));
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

bool compute_symbolically(SymbolicState *state, Operation *operation, const Symbolic *sources, uint32_t count,
                          Symbolic results[2])
{
    Domain *d = state->domain;
    Bits poisons[COUNT_OF(operation->sources)] = {0};
    for (uint32_t i = 0; i < count; i++) {
        operation->sources[i] = sources[i].bits;
        poisons[i] = sources[i].is_poison;
    }
    Outcome outcome = {0};
    if (!semantics_of(d, operation, &outcome))
        return false;
    if (operation->opcode == G_FREEZE)
        outcome.results[0] = choose(d, poisons[0], d->junk(d, sources[0].bits.bits), outcome.results[0]);
    undefined_if(state, either(d, outcome.is_undefined, divides_poison(d, operation->opcode, sources)));
    Bits is_poison = either(d, propagated_poison(d, operation, poisons, count), outcome.is_poison);
    for (size_t i = 0; i < COUNT_OF(outcome.results); i++)
        results[i] = (Symbolic){outcome.results[i], is_poison};
    return true;
}

Bits fails_to_refine(Domain *d, Symbolic source, Bits defined, Symbolic target)
{
    if (target.bits.bits != source.bits.bits)
        return number(d, 1, 1);
    Bits has_changed = differs(d, both(d, source.bits, defined), both(d, target.bits, defined));
    /* Equal handles are the same formula, so their comparison is folded here. */
    Bits is_new_poison = target.is_poison.word == source.is_poison.word ? number(d, 1, 0) : target.is_poison;
    return both(d, inverted(d, source.is_poison), either(d, is_new_poison, has_changed));
}

/* ---- Memory ---- */

/* A load may be widened to an aligned word of up to this size that only partly lies in its object. */
enum { MOST_WIDENED_BYTES = 16 };

static Bits is_misaligned(Domain *d, Bits address, uint64_t alignment)
{
    return is_set(d, both(d, address, number(d, address.bits, (int64_t)alignment - 1)));
}

static Bits contains(Domain *d, const MemoryRegion *region, Bits address)
{
    return less(d, minus(d, address, region->address), number(d, address.bits, region->size), false);
}

Bits add_region(SymbolicState *state, Bits address, uint32_t size, uint64_t alignment)
{
    Domain *d = state->domain;
    MemoryRegion region = {address, size, ARENA_ARRAY(d->arena, Symbolic, size)};
    for (uint32_t at = 0; region.bytes && at < size; at++)
        region.bytes[at] = not_poison(d, d->junk(d, 8));
    Bits is_bad = is_misaligned(d, address, alignment);
    for (uint32_t i = 0; i < state->regions.count; i++) {
        const MemoryRegion *other = &state->regions.items[i];
        if (other->size && other->address.bits == address.bits)
            is_bad = either(d, is_bad,
                            either(d, contains(d, other, address), contains(d, &region, other->address)));
    }
    if (!d->arena->context->failed)
        ARRAY_PUSH(d->arena, state->regions, region);
    return inverted(d, is_bad);
}

/* Copies `bytes`, which is in address order, to or from memory. A widened load leaves the bytes that lie
 * outside the object unchanged. */
static void transfer(SymbolicState *state, Symbolic address, uint64_t alignment, int64_t size,
                     Symbolic *bytes, bool is_store)
{
    Domain *d = state->domain;
    bool may_be_widened = !is_store && is_power_of_two((uint64_t)size) && size <= MOST_WIDENED_BYTES;
    Bits is_allowed = number(d, 1, 0),
         is_whole_word = inverted(d, is_misaligned(d, address.bits, (uint64_t)size));
    for (const MemoryRegion *region = state->regions.items;
         region < state->regions.items + state->regions.count; region++) {
        if (!region->size || region->address.bits != address.bits.bits)
            continue;
        Bits offset = minus(d, address.bits, region->address);
        int64_t first = may_be_widened ? 1 - size : 0, last = region->size - (may_be_widened ? 1 : size);
        for (int64_t start = first; start <= last; start++) {
            Bits is_here = equals(d, offset, number(d, offset.bits, start));
            if (start < 0 || start + size > region->size)
                is_here = both(d, is_here, is_whole_word);
            is_allowed = either(d, is_allowed, is_here);
            for (int64_t i = MAX(0, -start); i < MIN(size, region->size - start); i++) {
                Symbolic *byte = &region->bytes[start + i];
                if (is_store)
                    *byte = guarded(d, both(d, state->guard, is_here), bytes[i], *byte);
                else
                    bytes[i] = guarded(d, is_here, *byte, bytes[i]);
            }
        }
    }
    undefined_if(state, either(d, address.is_poison, inverted(d, is_allowed)));
    undefined_if(state, is_misaligned(d, address.bits, alignment));
}

/* The offset in memory of an integer's byte `index`, where 0 is the least significant. */
static uint32_t offset_of_byte(const SymbolicState *state, uint32_t size, uint32_t index)
{
    return state->module->layout.is_big_endian ? size - 1 - index : index;
}

/* A type that does not fill its last byte is stored with zeros there, and a load may rely on them. */
Symbolic load_symbolically(SymbolicState *state, Symbolic address, uint32_t bits, uint64_t alignment)
{
    Domain *d = state->domain;
    uint32_t size = (uint32_t)divide_up(bits, 8);
    Symbolic *bytes = ARENA_ARRAY(d->arena, Symbolic, size);
    if (!bytes)
        return (Symbolic){number(d, bits, 0), number(d, 1, 0)};
    for (uint32_t i = 0; i < size; i++)
        bytes[i] = (Symbolic){d->junk(d, 8), number(d, 1, 0)};
    transfer(state, address, alignment, size, bytes, false);
    Symbolic value = bytes[offset_of_byte(state, size, 0)];
    for (uint32_t i = 1; i < size; i++) {
        Symbolic byte = bytes[offset_of_byte(state, size, i)];
        value = (Symbolic){joined(d, byte.bits, value.bits), either(d, value.is_poison, byte.is_poison)};
    }
    Bits has_padding = outgrows(d, value.bits, bits, false);
    return (Symbolic){resized(d, value.bits, bits, false), either(d, value.is_poison, has_padding)};
}

void store_symbolically(SymbolicState *state, Symbolic address, uint64_t alignment, Symbolic value)
{
    Domain *d = state->domain;
    uint32_t size = (uint32_t)divide_up(value.bits.bits, 8);
    Symbolic *bytes = ARENA_ARRAY(d->arena, Symbolic, size);
    if (!bytes)
        return;
    for (uint32_t i = 0; i < size; i++)
        bytes[offset_of_byte(state, size, i)] = (Symbolic){field(d, value.bits, 8 * i, 8), value.is_poison};
    transfer(state, address, alignment, size, bytes, true);
}
