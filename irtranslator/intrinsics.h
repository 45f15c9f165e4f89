/* The handlers that intrinsics.def names. Each gets a call that fits the signature in its row. */
#ifndef IRTRANSLATOR_INTRINSICS_H
#define IRTRANSLATOR_INTRINSICS_H

#include "irtranslator/translator.h"

typedef struct IntrinsicCall {
    Translator *t;
    const IrValue *call;
    IrValue *const *arguments;
    uint32_t argument_count;
    unsigned detail; /* From the row; mostly an opcode. */
    Register *results;
} IntrinsicCall;

typedef void IntrinsicHandler(const IntrinsicCall *c);

/* intrinsics_arithmetic.c */
IntrinsicHandler intrinsic_generic, intrinsic_three_way, intrinsic_byte_swap, intrinsic_count_zeros,
    intrinsic_fixed_point, intrinsic_pointer_mask, intrinsic_multiply_add, intrinsic_convert_float,
    intrinsic_compare_floats, intrinsic_compare_integers, intrinsic_reduce, intrinsic_reduce_in_order,
    intrinsic_compress, intrinsic_subvector, intrinsic_reverse, intrinsic_interleave, intrinsic_deinterleave,
    intrinsic_step_vector, intrinsic_splice, intrinsic_active_lanes, intrinsic_multiply_bits;

/* intrinsics_memory.c */
IntrinsicHandler intrinsic_statement, intrinsic_bulk_memory, intrinsic_prefetch, intrinsic_lifetime,
    intrinsic_start_arguments, intrinsic_copy_arguments, intrinsic_protect_stack, intrinsic_escape_locals,
    intrinsic_walk_frames, intrinsic_access_element, intrinsic_load_relative, intrinsic_set_inline,
    intrinsic_trap;

/* intrinsics_masked.c. The detail says where the lanes are: side by side, at an address each, or side by side
 * without those that are off. */
enum { LANES_IN_ORDER, LANES_SCATTERED, LANES_PACKED };
IntrinsicHandler intrinsic_masked_load, intrinsic_masked_store;

/* The argument is an integer constant; this is its value, without a sign. */
static inline uint64_t constant_argument(const IntrinsicCall *c, uint32_t index)
{
    return wide_word(c->arguments[index]->bits, 0);
}

/* Refuses the call, naming the intrinsic and then `complaint`. */
void refuse_intrinsic(const IntrinsicCall *c, const char *complaint);

#endif
