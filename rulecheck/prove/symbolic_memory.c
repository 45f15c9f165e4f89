/* Symbolic loads and stores, without a theory of arrays. Objects are small, so each byte is a formula, and an
 * address is compared with every offset in every object at which the access could start. */
#include "mir/semantics/terms.h"
#include "rulecheck/prove/symbolic.h"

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

void place_regions(SymbolicRun *run, const MemoryRegion *memory)
{
    Domain *d = &run->smt->domain;
    const Function *function = run->harness->function;
    MemoryRegion own = *memory;
    own.bytes =
        memory->size ? arena_duplicate(d->arena, memory->bytes, memory->size * sizeof(Symbolic)) : NULL;
    ARRAY_PUSH(d->arena, run->regions, own);
    for (uint32_t i = 0; i < function->stack.count && !d->arena->context->failed; i++) {
        const FrameObject *object = &function->stack.items[i];
        MemoryRegion region = {d->junk(d, type_bits(module_pointer_type(function->module))),
                               (uint32_t)object->size, ARENA_ARRAY(d->arena, Symbolic, object->size)};
        for (uint32_t at = 0; region.bytes && at < region.size; at++)
            region.bytes[at] = (Symbolic){d->junk(d, 8), number(d, 1, 0)};
        Bits is_bad = is_misaligned(d, region.address, object->alignment);
        for (const MemoryRegion *other = run->regions.items; other < run->regions.items + run->regions.count;
             other++)
            if (other->size && other->address.bits == region.address.bits)
                is_bad = either(
                    d, is_bad,
                    either(d, contains(d, other, region.address), contains(d, &region, other->address)));
        run->has_valid_addresses = both(d, run->has_valid_addresses, inverted(d, is_bad));
        ARRAY_PUSH(d->arena, run->regions, region);
    }
}

/* Copies `bytes`, which is in address order, to or from memory. A widened load leaves the bytes that lie
 * outside the object unchanged. */
static void transfer(SymbolicRun *run, Symbolic address, const MemOperand *access, Symbolic *bytes,
                     bool is_store)
{
    Domain *d = &run->smt->domain;
    int64_t size = type_bytes(access->type);
    bool may_be_widened = !is_store && is_power_of_two((uint64_t)size) && size <= MOST_WIDENED_BYTES;
    Bits is_allowed = number(d, 1, 0),
         is_whole_word = inverted(d, is_misaligned(d, address.bits, (uint64_t)size));
    for (const MemoryRegion *region = run->regions.items; region < run->regions.items + run->regions.count;
         region++) {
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
                    *byte = guarded(run, both(d, run->guard, is_here), bytes[i], *byte);
                else
                    bytes[i] = guarded(run, is_here, *byte, bytes[i]);
            }
        }
    }
    undefined_if(run, either(d, address.is_poison, inverted(d, is_allowed)));
    undefined_if(run, is_misaligned(d, address.bits, mem_operand_alignment(access)));
}

/* The offset in memory of an integer's byte `index`, where 0 is the least significant. */
static uint32_t offset_of_byte(const SymbolicRun *run, uint32_t size, uint32_t index)
{
    return run->harness->function->module->layout.is_big_endian ? size - 1 - index : index;
}

/* A type that does not fill its last byte is stored with zeros there, and a load may rely on them. */
Symbolic load_symbolically(SymbolicRun *run, Symbolic address, const MemOperand *access)
{
    Domain *d = &run->smt->domain;
    uint32_t size = type_bytes(access->type), bits = type_bits(access->type);
    Symbolic *bytes = ARENA_ARRAY(d->arena, Symbolic, size);
    if (!bytes)
        return (Symbolic){number(d, bits, 0), number(d, 1, 0)};
    for (uint32_t i = 0; i < size; i++)
        bytes[i] = (Symbolic){d->junk(d, 8), number(d, 1, 0)};
    transfer(run, address, access, bytes, false);
    Symbolic value = bytes[offset_of_byte(run, size, 0)];
    for (uint32_t i = 1; i < size; i++) {
        Symbolic byte = bytes[offset_of_byte(run, size, i)];
        value = (Symbolic){joined(d, byte.bits, value.bits), either(d, value.is_poison, byte.is_poison)};
    }
    Bits has_padding = outgrows(d, value.bits, bits, false);
    return (Symbolic){resized(d, value.bits, bits, false), either(d, value.is_poison, has_padding)};
}

void store_symbolically(SymbolicRun *run, Symbolic address, const MemOperand *access, Symbolic value)
{
    Domain *d = &run->smt->domain;
    uint32_t size = type_bytes(access->type);
    Symbolic *bytes = ARENA_ARRAY(d->arena, Symbolic, size);
    if (!bytes)
        return;
    Bits stored = resized(d, value.bits, type_bits(access->type), false);
    for (uint32_t i = 0; i < size; i++)
        bytes[offset_of_byte(run, size, i)] = (Symbolic){field(d, stored, 8 * i, 8), value.is_poison};
    transfer(run, address, access, bytes, true);
}
