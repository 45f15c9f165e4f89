/* Splits wide integers into parts, joins them again, and adds them with a carry chain. */
#include "legalizer/actions/integer/parts.h"

#include "mir/analysis/known_bits.h"

PartList parts_make(Builder *b, uint32_t count)
{
    Value *at = b->function->context->failed ? NULL : ARENA_ARRAY(&b->function->arena, Value, count);
    return (PartList){at, at ? count : 0};
}

PartList split(Builder *b, Value x, Type part, Opcode extension)
{
    return split_into(b, x, part, extension, (uint32_t)divide_up(bits_of(b, x), type_bits(part)));
}

/* If x is a G_ZEXT or G_SEXT, returns its source and sets `extension` to that opcode. Doing this now, and not
 * when artifacts are combined, lets the caller fold the known zeros. A G_SEXT must stay if x is then
 * zero-extended to `wanted` bits. */
static Register before_extension(const Function *function, Register x, uint32_t wanted, Opcode *extension)
{
    const Instruction *def = register_def(function, x);
    bool adds_zeros = type_bits(register_type(function, x)) < wanted && *extension == G_ZEXT;
    if (def->opcode != G_ZEXT && (def->opcode != G_SEXT || adds_zeros))
        return x;
    *extension = def->opcode;
    return register_at(def, 1);
}

PartList split_into(Builder *b, Value x, Type part, Opcode extension, uint32_t count)
{
    uint32_t size = type_bits(part);
    x = before_extension(b->function, emit(b, x), count * size, &extension);
    uint32_t bits = bits_of(b, x), source_count = (uint32_t)divide_up(bits, size);
    PartList parts = parts_make(b, count);
    if (!parts.count)
        return parts;
    if (source_count == 1) {
        parts.at[0] = build_resize(b, extension, part, x);
    } else {
        const Register *pieces =
            build_unmerge(b, part, resize(b, G_ANYEXT, scalar_type((uint64_t)source_count * size), x));
        if (!pieces)
            return (PartList){0};
        memcpy(parts.at, pieces, MIN(source_count, count) * sizeof *pieces);
        if (source_count <= count)
            parts.at[source_count - 1] = emit(
                b, extend_in_place(b, extension, pieces[source_count - 1], bits - (source_count - 1) * size));
    }
    if (source_count < count) {
        Value fill = extension == G_ZEXT ? constant(b, part, 0) : undefined(b, part);
        if (extension == G_SEXT)
            fill = sign_of(b, parts.at[source_count - 1]);
        while (source_count < count)
            parts.at[source_count++] = emit(b, fill);
    }
    return parts;
}

Value join(Builder *b, Type type, PartList parts)
{
    if (!parts.count)
        return undefined(b, type);
    Type whole = scalar_type((uint64_t)parts.count * bits_of(b, parts.at[0]));
    return resize(b, G_ANYEXT, type, build_merge(b, whole, parts.at, parts.count));
}

bool replace_with_parts(Legalizer *legalizer, Instruction *instruction, PartList parts)
{
    Type type = type_at(legalizer->function, instruction, 0);
    return replace_with(legalizer, instruction, join(&legalizer->builder, type, parts));
}

/* All sources are emitted before the chain, so that nothing comes between its links and a target can keep the
 * carry in its flags. Low parts that add zero need no instruction. */
Value add_parts(Legalizer *legalizer, Opcode chained, PartList x, PartList y, Value carry)
{
    Builder *b = &legalizer->builder;
    uint32_t count = MIN(x.count, y.count);
    if (!count)
        return carry;
    for (uint32_t i = 0; i < count; i++) {
        x.at[i] = emit(b, x.at[i]);
        y.at[i] = emit(b, y.at[i]);
    }
    Type part = type_of(b, x.at[0]);
    Type flag = carry ? type_of(b, carry) : s1;
    if (!carry && rules_allow(legalizer->rules, chained, part, part))
        flag = part;
    Opcode unchained = chained == G_UADDE ? G_UADDO : G_USUBO;
    for (uint32_t i = 0; i < count; i++) {
        if (!carry && is_constant_equal(b->function, y.at[i], 0))
            continue;
        if (!carry && chained == G_UADDE && is_constant_equal(b->function, x.at[i], 0)) {
            x.at[i] = y.at[i];
            continue;
        }
        Pair sum = build_pair(b, carry ? chained : unchained, part, flag, x.at[i], y.at[i], carry);
        x.at[i] = sum.first;
        carry = sum.second;
    }
    return carry;
}
