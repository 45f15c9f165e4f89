/* The actions on integers, pointers, loads and stores, and the helpers that they share. In their formulas, w
 * is the width of the operation and W the width that it is widened to. */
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
/* merge.c */
TypeAction widen_merge, narrow_merge, widen_unmerge, narrow_unmerge, widen_container;
LowerAction lower_merge, lower_unmerge, lower_extract, lower_insert;
/* load_store.c */
TypeAction widen_load, narrow_load, narrow_store;
LowerAction lower_load, lower_store, lower_indexed;

/* The next three functions are for the custom actions of a target without a multiplier or divider. Each
 * returns false, and builds nothing, unless the operand is a suitable constant. */

/* Expands G_MUL to a sum or difference of at most `most_terms` shifts. */
bool multiply_by_shifts(Legalizer *legalizer, Instruction *instruction, uint32_t most_terms);
/* Expands a division or remainder by a power of two or, if signed, by its negative. */
bool divide_by_shifts(Legalizer *legalizer, Instruction *instruction);
/* From -O1 up, also expands a division by any other constant of at most 32 bits, to about 40 instructions. */
bool divide_by_shifts_and_adds(Legalizer *legalizer, Instruction *instruction);

/* Gives a result another type. Its old register is then defined just after the instruction, by a G_TRUNC or
 * by `extension`. */
void resize_result(Function *function, Instruction *instruction, uint32_t position, Type type,
                   Opcode extension);
/* Changes the instruction in place, so that it has `type` for type index `index`. Sources and results are
 * truncated to fit, or extended with `extension`. */
bool retype(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type, Opcode extension);
/* Resizes a type index that holds conditions or carries. */
bool resize_condition(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type);
/* Replaces an instruction whose second result is an overflow or carry flag. Both values are resized to
 * fit. */
bool replace_with_flag(Legalizer *legalizer, Instruction *instruction, Value result, Value flag);
/* Converts a condition of any width to one bit. */
Value truth_of(Builder *b, Register condition);
/* Builds a cast without folding it. An action on an artifact needs this, since folding would undo the
 * action. */
Register build_cast(Builder *b, Opcode opcode, Type type, Value source);
/* Tests for a constant, and reads it. A constant that needs more than 64 bits reads as UINT64_MAX. */
bool is_unsigned_constant(const Function *function, Register reg, uint64_t *value);
/* Returns a scalar type that can hold `most`: the smallest in which the target adds, if there is one. */
Type counter_type(Legalizer *legalizer, uint32_t most);
/* Returns the action that the rules give for an opcode without a memory operand. */
gisel_action action_for(Legalizer *legalizer, Opcode opcode, Type type0, Type type1);

static inline bool can_count_to(Type type, uint64_t most)
{
    return most <= low_mask(type_element_bits(type));
}

static inline bool is_signed_operation(const Instruction *instruction)
{
    return opcode_is(instruction->opcode, SIGNED);
}

/* Returns the extension that keeps the value of the instruction's sources. */
static inline Opcode extension_for(const Instruction *instruction)
{
    return is_signed_operation(instruction) ? G_SEXT : G_ZEXT;
}

/* Extends the low `bits` bits of x within its own type, as G_ANYEXT, G_ZEXT or G_SEXT would. */
static inline Value extend_in_place(Builder *b, Opcode extension, Value x, uint32_t bits)
{
    if (extension == G_SEXT)
        return sign_extend_in_place(b, x, bits);
    return extension == G_ZEXT ? zero_extend_in_place(b, x, bits) : x;
}

/* Returns floor(x / 2^amount), even if the amount reaches the width. */
static inline Value shift_down(Builder *b, Value x, uint32_t amount, bool is_signed)
{
    if (amount >= bits_of(b, x))
        return is_signed ? sign_of(b, x) : like(b, x, 0);
    return is_signed ? ashr_by(b, x, amount) : lshr_by(b, x, amount);
}

/* Returns x if `sign` is zero, and -x if it is all ones. */
static inline Value negate_where(Builder *b, Value sign, Value x)
{
    return sub(b, bxor(b, x, sign), sign);
}

static inline Value single_bit(Builder *b, Type type, uint32_t position)
{
    return position < 63 ? constant(b, type, (int64_t)1 << position)
                         : shl_by(b, constant(b, type, 1), position);
}

/* These two convert a pointer to an integer, and back. An integer is returned unchanged. */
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
