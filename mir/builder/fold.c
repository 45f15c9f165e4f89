/* Constant folding and algebraic simplification, applied to each pure instruction before it is built.
 *
 * The legalizer builds through these folds too. So, apart from constants and casts, no fold may create an
 * opcode or width that was not asked for: it might be the very operation that a rule has just lowered. */
#include "mir/builder/fold.h"

#include "mir/analysis/known_bits.h"
#include "mir/semantics/semantics.h"

/* Evaluates an operation whose sources are all constants. An operation that gives poison or is undefined is
 * not folded, so that the interpreter can report it. Inlined, this would give every fold its large frame. */
static NEVER_INLINE Register fold_constants(Builder *builder, const InstrDesc *desc)
{
    Function *function = builder->function;
    for (uint32_t i = 0; i < desc->source_count; i++)
        if (register_def(function, desc->sources[i])->opcode != G_CONSTANT)
            return NO_REGISTER;
    if (!desc->source_count || !type_is_scalar(desc->type) || desc->opcode == G_CONSTANT_FOLD_BARRIER)
        return NO_REGISTER;
    /* Any extension is valid for G_ANYEXT. This choice keeps small negative numbers small, and true 1. */
    Opcode opcode = desc->opcode;
    if (opcode == G_ANYEXT)
        opcode = bits_of(builder, desc->sources[0]) == 1 ? G_ZEXT : G_SEXT;
    Operation operation = {
        .opcode = opcode, .result_bits = {type_bits(desc->type)}, .immediate = desc->immediate};
    for (uint32_t i = 0; i < desc->source_count; i++)
        is_wide_constant(function, desc->sources[i], &operation.sources[i]);
    Domain domain = concrete_domain(&function->arena);
    Outcome outcome;
    if (!semantics_of(&domain, &operation, &outcome) || outcome.is_poison.word || outcome.is_undefined.word)
        return NO_REGISTER;
    return build_wide_constant(builder, desc->type, outcome.results[0]);
}

static bool is_extension(Opcode opcode)
{
    return opcode == G_ANYEXT || opcode == G_ZEXT || opcode == G_SEXT;
}

static Register fold_extension(Builder *builder, const InstrDesc *desc, const Instruction *def)
{
    const Function *function = builder->function;
    /* ext(ext x) = ext x     anyext(ext x) = ext x     sext(zext x) = zext x */
    if (is_extension(def->opcode) &&
        (def->opcode == desc->opcode || desc->opcode == G_ANYEXT || def->opcode == G_ZEXT))
        return build_unary(builder, def->opcode, desc->type, register_at(def, 1));
    if (def->opcode == G_IMPLICIT_DEF)
        return desc->opcode == G_ANYEXT ? build_undefined(builder, desc->type)
                                        : build_constant(builder, desc->type, 0);
    if (def->opcode != G_TRUNC)
        return NO_REGISTER;
    /* ext(trunc x) = x, resized, if the extension restores the bits that the truncation dropped. */
    Register wide = register_at(def, 1);
    uint32_t kept = bits_of(builder, desc->sources[0]);
    if (desc->opcode == G_ZEXT && (kept >= 64 || may_have_bits(function, wide, ~low_mask(kept))))
        return NO_REGISTER;
    if (desc->opcode == G_SEXT && known_sign_bits(function, wide) <= bits_of(builder, wide) - kept)
        return NO_REGISTER;
    return build_resize(builder, desc->opcode, desc->type, wide);
}

/* trunc(trunc x) and trunc(ext x) are x resized. trunc(merge(low, ...)) may need only `low`. */
static Register fold_truncation(Builder *builder, const InstrDesc *desc, const Instruction *def)
{
    if (def->opcode == G_TRUNC || is_extension(def->opcode))
        return build_resize(builder, def->opcode, desc->type, register_at(def, 1));
    if (def->opcode == G_MERGE_VALUES && bits_of(builder, register_at(def, 1)) >= type_bits(desc->type))
        return build_resize(builder, G_ANYEXT, desc->type, register_at(def, 1));
    return def->opcode == G_IMPLICIT_DEF ? build_undefined(builder, desc->type) : NO_REGISTER;
}

/* cast(inverse(x)) = x, if x has the result's type. */
static Register fold_cast(Builder *builder, const InstrDesc *desc, const Instruction *def, Opcode inverse)
{
    return def->opcode == inverse && type_at(builder->function, def, 1) == desc->type ? register_at(def, 1)
                                                                                      : NO_REGISTER;
}

/* (p + a) + b = p + (a + b), unless the sum wraps in an offset type that is narrower than the pointer. */
static Register fold_offsets(Builder *builder, InstrDesc *desc, const Instruction *def, int64_t offset)
{
    int64_t inner;
    if (def->opcode != G_PTR_ADD || !is_constant(builder->function, register_at(def, 2), &inner))
        return NO_REGISTER;
    Type type = type_of(builder, desc->sources[1]);
    if (type != type_at(builder->function, def, 2) || type_bits(type) > 64)
        return NO_REGISTER;
    int64_t sum = sign_extend((uint64_t)inner + (uint64_t)offset, type_bits(type));
    if (type_bits(type) < type_bits(desc->type) && (uint64_t)sum != (uint64_t)inner + (uint64_t)offset)
        return NO_REGISTER;
    if (!sum)
        return register_at(def, 1);
    desc->sources[0] = register_at(def, 1);
    desc->sources[1] = build_constant(builder, type, sum);
    desc->flags = 0;
    return NO_REGISTER;
}

/* Simplifies `x op y`, where `def` defines x, and y is the constant `value`, sign-extended. */
static Register fold_identity(Builder *builder, InstrDesc *desc, const Instruction *def, int64_t value)
{
    Register x = desc->sources[0], y = desc->sources[1];
    bool is_one = value == 1 || (value == -1 && bits_of(builder, y) == 1);
    switch (desc->opcode) {
    case G_PTR_ADD: return value ? fold_offsets(builder, desc, def, value) : x;
    case G_ADD:
    case G_SUB:
    case G_XOR:
    case G_SHL:
    case G_LSHR:
    case G_ASHR: return value == 0 ? x : NO_REGISTER;
    case G_OR:
        if (value == -1)
            return y;
        return value == 0 ? x : NO_REGISTER;
    case G_MUL:
        if (value == 0)
            return y;
        return is_one ? x : NO_REGISTER;
    case G_UMULH: return value == 0 ? y : NO_REGISTER;
    case G_UDIV: return is_one ? x : NO_REGISTER;
    case G_AND:
        if (value == 0 || value == -1)
            return value ? x : y;
        if (bits_of(builder, x) > 64)
            return NO_REGISTER;
        return may_have_bits(builder->function, x, ~(uint64_t)value) ? NO_REGISTER : x;
    default: return NO_REGISTER;
    }
}

static Register fold_binary(Builder *builder, InstrDesc *desc)
{
    const Function *function = builder->function;
    Register x = desc->sources[0], y = desc->sources[1];
    bool is_compare = desc->opcode == G_ICMP;
    if (register_def(function, x)->opcode == G_CONSTANT && register_def(function, y)->opcode != G_CONSTANT) {
        if (is_compare || opcode_is(desc->opcode, COMMUTES)) { /* Constants go to the right. */
            desc->sources[0] = y;
            desc->sources[1] = x;
            desc->immediate = is_compare ? condition_swapped((Condition)desc->immediate) : desc->immediate;
        } else if (opcode_is(desc->opcode, SHIFTS) && is_constant_equal(function, x, 0)) {
            return x;
        }
    }
    int64_t value;
    if (is_constant(function, desc->sources[1], &value))
        return fold_identity(builder, desc, register_def(function, desc->sources[0]), value);
    return x == y && (desc->opcode == G_AND || desc->opcode == G_OR) ? x : NO_REGISTER;
}

Register fold(Builder *builder, InstrDesc *desc)
{
    const Function *function = builder->function;
    if (!desc->source_count)
        return NO_REGISTER;
    Register x = desc->sources[0];
    const Instruction *def = register_def(function, x);
    Register folded = def->opcode == G_CONSTANT ? fold_constants(builder, desc) : NO_REGISTER;
    if (folded)
        return folded;
    switch (desc->opcode) {
    case G_ANYEXT:
    case G_ZEXT:
    case G_SEXT: return fold_extension(builder, desc, def);
    case G_TRUNC: return fold_truncation(builder, desc, def);
    case G_PTRTOINT: return fold_cast(builder, desc, def, G_INTTOPTR);
    case G_INTTOPTR: return fold_cast(builder, desc, def, G_PTRTOINT);
    case G_BITCAST: return fold_cast(builder, desc, def, G_BITCAST);
    case G_SEXT_INREG:
        return known_sign_bits(function, x) > bits_of(builder, x) - desc->immediate ? x : NO_REGISTER;
    case G_SELECT:
        if (def->opcode == G_CONSTANT)
            return desc->sources[wide_is_zero(def->operands[1].wide) ? 2 : 1];
        return desc->sources[1] == desc->sources[2] ? desc->sources[1] : NO_REGISTER;
    default: return desc->source_count == 2 ? fold_binary(builder, desc) : NO_REGISTER;
    }
}

bool fold_unmerge(Builder *builder, Type part, Register whole, Register *parts, uint32_t count)
{
    Function *function = builder->function;
    const Instruction *def = register_def(function, whole);
    uint32_t bits = type_bits(part);
    bool is_merge =
        def->opcode == G_MERGE_VALUES || def->opcode == G_BUILD_VECTOR || def->opcode == G_CONCAT_VECTORS;
    if (count == 1) {
        parts[0] = build_reinterpret(builder, part, whole);
    } else if (is_merge && type_at(function, def, 1) == part) {
        for (uint32_t i = 0; i < count; i++)
            parts[i] = register_at(def, i + 1);
    } else if (def->opcode == G_CONSTANT && type_is_scalar(part)) {
        for (uint32_t i = 0; i < count; i++) {
            Wide value =
                wide_extract(&function->arena, def->operands[1].wide, (uint64_t)i * bits, bits, false);
            parts[i] = build_wide_constant(builder, part, value);
        }
    } else if (def->opcode == G_IMPLICIT_DEF) {
        for (uint32_t i = 0; i < count; i++)
            parts[i] = build_undefined(builder, part);
    } else {
        return false;
    }
    return true;
}
