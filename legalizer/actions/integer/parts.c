#include "legalizer/actions/integer/parts.h"

#include "mir/analysis/known_bits.h"

Parts parts_make(Builder *b, uint32_t count)
{
    Value *at = b->function->context->failed ? NULL : ARENA_ARRAY(&b->function->arena, Value, count);
    return (Parts){at, at ? count : 0};
}

Parts split(Builder *b, Value x, Type part, Opcode extension)
{
    return split_into(b, x, part, extension, (uint32_t)divide_up(bits_of(b, x), type_bits(part)));
}

/* Looking through an extension now, not when artifacts are combined, lets the caller fold its zeros. */
static Register before_extension(const Function *function, Register x, uint32_t wanted, Opcode *extension)
{
    const Instruction *def = register_def(function, x);
    bool is_extended_further = type_bits(register_type(function, x)) < wanted && *extension != G_ANYEXT;
    if (def->opcode != G_ZEXT && (def->opcode != G_SEXT || (is_extended_further && *extension != G_SEXT)))
        return x;
    *extension = def->opcode;
    return register_at(def, 1);
}

Parts split_into(Builder *b, Value x, Type part, Opcode extension, uint32_t count)
{
    uint32_t size = type_bits(part);
    x = before_extension(b->function, emit(b, x), count * size, &extension);
    uint32_t bits = bits_of(b, x), own = (uint32_t)divide_up(bits, size);
    Parts parts = parts_make(b, count);
    if (!parts.count)
        return parts;
    if (own == 1) {
        parts.at[0] = build_resize(b, extension, part, x);
    } else {
        const Register *pieces =
            build_unmerge(b, part, resize(b, G_ANYEXT, scalar_type((uint64_t)own * size), x));
        if (!pieces)
            return (Parts){0};
        memcpy(parts.at, pieces, MIN(own, count) * sizeof *pieces);
        if (own <= count)
            parts.at[own - 1] =
                emit(b, extend_in_place(b, extension, pieces[own - 1], bits - (own - 1) * size));
    }
    if (own < count) {
        Value fill = extension == G_SEXT   ? sign_of(b, parts.at[own - 1])
                     : extension == G_ZEXT ? constant(b, part, 0)
                                           : undefined(b, part);
        while (own < count)
            parts.at[own++] = emit(b, fill);
    }
    return parts;
}

Value join(Builder *b, Type type, Parts parts)
{
    if (!parts.count)
        return undefined(b, type);
    Type whole = scalar_type((uint64_t)parts.count * bits_of(b, parts.at[0]));
    return resize(b, G_ANYEXT, type, build_merge(b, whole, parts.at, parts.count));
}

bool replace_with_parts(Legalizer *legalizer, Instruction *instruction, Parts parts)
{
    Type type = type_at(legalizer->function, instruction, 0);
    return replace_with(legalizer, instruction, join(&legalizer->builder, type, parts));
}

/* The sources come first and the chain is unbroken, so a machine can keep the carry in its flags. */
Value add_parts(Legalizer *legalizer, Opcode chained, Parts x, Parts y, Value carry)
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
    Type flag = carry ? type_of(b, carry) : rules_allow(legalizer->rules, chained, part, part) ? part : s1;
    for (uint32_t i = 0; i < count; i++) {
        if (!carry && is_constant_equal(b->function, y.at[i], 0))
            continue;
        if (!carry && chained == G_UADDE && is_constant_equal(b->function, x.at[i], 0)) {
            x.at[i] = y.at[i];
            continue;
        }
        Opcode opcode = carry ? chained : chained == G_UADDE ? G_UADDO : G_USUBO;
        Pair sum = build_pair(b, opcode, part, flag, x.at[i], y.at[i], carry);
        x.at[i] = sum.first;
        carry = sum.second;
    }
    return carry;
}
