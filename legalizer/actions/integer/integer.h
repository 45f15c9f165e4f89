/* The actions on integers, pointers and memory, by family. The table in dispatch.c says which opcode takes
 * which. In the formulas, w is the width of the operation and W the width that it is widened to. */
#ifndef LEGALIZER_ACTIONS_INTEGER_INTEGER_H
#define LEGALIZER_ACTIONS_INTEGER_INTEGER_H

#include "legalizer/actions/helpers.h"

/* values.c */
TypeAction widen_plainly, resize_constant, resize_phi, resize_unsigned, narrow_bitwise;
LowerAction lower_undefined, lower_barrier;
/* add.c */
TypeAction narrow_add, widen_overflow, narrow_overflow;
LowerAction lower_subtract, lower_overflow, lower_abs, lower_difference, lower_average;
/* multiply.c */
TypeAction narrow_multiply, widen_high_product, widen_checked_product, narrow_checked_product;
LowerAction lower_multiply, lower_high_product, lower_checked_product;
/* divide.c */
TypeAction narrow_divide;
LowerAction lower_divide, lower_divide_pair;
/* shift.c */
TypeAction widen_shift, narrow_shift, widen_funnel, narrow_funnel, narrow_field;
LowerAction lower_arithmetic_shift, lower_funnel, lower_field;
/* bits.c */
TypeAction widen_count, narrow_count, widen_reversal, narrow_reversal;
LowerAction lower_count_ones, lower_count_zeros, lower_reversal;
/* saturate.c */
TypeAction widen_saturating, widen_saturating_truncation;
LowerAction lower_saturating_add, lower_saturating_shift, lower_saturating_truncation, lower_fixed_point;
/* compare.c */
TypeAction widen_compare, narrow_compare, widen_three_way, narrow_three_way, widen_select, narrow_select;
LowerAction lower_compare, lower_three_way, lower_min_max, lower_select;
/* casts.c */
TypeAction widen_cast, narrow_cast, narrow_sign_extend_in_place, resize_address_integer;
LowerAction lower_cast, lower_sign_extend_in_place, lower_pointer_cast, lower_pointer_arithmetic;
/* pieces.c */
TypeAction widen_merge, narrow_merge, widen_unmerge, narrow_unmerge, widen_container;
LowerAction lower_merge, lower_unmerge, lower_extract, lower_insert;
/* load_store.c */
TypeAction widen_load, narrow_load, narrow_store;
LowerAction lower_load, lower_store, lower_indexed;

/* These three are for the custom actions of a target without a multiplier or divider. Each returns false, and
 * builds nothing, unless the operand is a suitable constant. */

/* Expands G_MUL to a sum or difference of at most `most_terms` shifts. */
bool multiply_by_shifts(Legalizer *legalizer, Instruction *instruction, uint32_t most_terms);
/* Expands a division or remainder by a power of two or, if signed, by its negative. */
bool divide_by_shifts(Legalizer *legalizer, Instruction *instruction);
/* From -O1 up, also expands a division by any other constant of at most 32 bits, to about 40 instructions. */
bool divide_by_shifts_and_adds(Legalizer *legalizer, Instruction *instruction);

/* The same operation, with `type` for type index `index`. Sources and results are truncated to fit, or
 * extended with `extension`. */
bool retype(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type, Opcode extension);
/* Gives a type index of conditions or carries another width. */
bool resize_condition(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
/* For an opcode whose second result is a flag. Both values are resized to fit. */
bool replace_with_flag(Legalizer *legalizer, Instruction *instruction, Value result, Value flag);
/* A condition of any width, as one bit. */
Value truth_of(Builder *b, Register condition);
/* A cast that is not folded. An action on an artifact needs it, or folding would undo the action. */
Register build_cast(Builder *b, Opcode opcode, Type type, Value source);
/* False unless the register is a constant. One of more than 64 bits reads as UINT64_MAX. */
bool is_unsigned_constant(const Function *function, Register reg, uint64_t *value);
/* A scalar that can count to `most`, and that the machine computes in if there is one. */
Type counter_type(Legalizer *legalizer, uint32_t most);
/* What the rules do with an operation that has no memory operand. */
gisel_action action_for(Legalizer *legalizer, Opcode opcode, Type type0, Type type1);

static inline bool can_count_to(Type type, uint64_t most)
{
    return most <= low_mask(type_element_bits(type));
}

static inline bool is_signed_operation(const Instruction *instruction)
{
    return opcode_is(instruction->opcode, SIGNED);
}

/* The extension that keeps the value of a source. */
static inline Opcode extension_for(const Instruction *instruction)
{
    return is_signed_operation(instruction) ? G_SEXT : G_ZEXT;
}

/* The low `bits` bits of x, extended in place as by G_ANYEXT, G_ZEXT or G_SEXT. */
static inline Value extend_in_place(Builder *b, Opcode extension, Value x, uint32_t bits)
{
    return extension == G_SEXT   ? sign_extend_in_place(b, x, bits)
           : extension == G_ZEXT ? zero_extend_in_place(b, x, bits)
                                 : x;
}

/* floor(x / 2^amount), also where the amount reaches the width. */
static inline Value shift_down(Builder *b, Value x, uint32_t amount, bool is_signed)
{
    if (amount >= bits_of(b, x))
        return is_signed ? sign_of(b, x) : like(b, x, 0);
    return is_signed ? ashr_by(b, x, amount) : lshr_by(b, x, amount);
}

/* x where `sign` is zero, and -x where it is all ones. */
static inline Value negate_where(Builder *b, Value sign, Value x)
{
    return sub(b, bxor(b, x, sign), sign);
}

static inline Value single_bit(Builder *b, Type type, uint32_t position)
{
    return position < 63 ? constant(b, type, (int64_t)1 << position)
                         : shl_by(b, constant(b, type, 1), position);
}

/* A pointer as an integer, and back. Integers stay as they are. */
static inline Value as_integer(Builder *b, Value x)
{
    Type type = type_of(b, x), integer = type_with_element_bits(type, type_element_bits(type));
    return type == integer ? x : convert(b, G_PTRTOINT, integer, x);
}

static inline Value from_integer(Builder *b, Type type, Value x)
{
    return type_of(b, x) == type ? x : convert(b, G_INTTOPTR, type, x);
}

#endif
