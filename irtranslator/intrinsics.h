/* The handlers of intrinsics. intrinsics.def has a row for each intrinsic of all targets, and a target may
 * bring rows of its own. A handler gets only calls that fit the signature in its row. */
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

/* Whether the processor has a rounding mode and exception flags, which constrained operations must
 * respect. */
static inline bool has_float_environment(const Module *module)
{
    FeatureSet needed = module->target->float_environment_features;
    return needed && module_has(module, needed);
}

typedef void IntrinsicHandler(const IntrinsicCall *c);

/* A row; intrinsics.def explains the fields. */
typedef struct Intrinsic {
    Text name;
    const char *signature;
    IntrinsicHandler *handler;
    unsigned detail;
} Intrinsic;

typedef struct IntrinsicTable {
    const Intrinsic *items;
    uint32_t count;
} IntrinsicTable;

/* The result is the argument whose position is the detail. */
IntrinsicHandler intrinsic_argument;

/* intrinsics_arithmetic.c */
IntrinsicHandler intrinsic_generic, intrinsic_three_way, intrinsic_byte_swap, intrinsic_count_zeros,
    intrinsic_fixed_point, intrinsic_pointer_mask, intrinsic_multiply_add, intrinsic_convert_float,
    intrinsic_compare_floats, intrinsic_reduce, intrinsic_reduce_in_order, intrinsic_compress,
    intrinsic_subvector, intrinsic_reverse, intrinsic_interleave, intrinsic_deinterleave,
    intrinsic_step_vector, intrinsic_splice, intrinsic_active_lanes, intrinsic_carryless_multiply;

/* intrinsics_memory.c */
IntrinsicHandler intrinsic_statement, intrinsic_bulk_memory, intrinsic_prefetch, intrinsic_lifetime,
    intrinsic_va_start, intrinsic_va_copy, intrinsic_stackprotector, intrinsic_localescape,
    intrinsic_frame_or_return_address, intrinsic_load_relative, intrinsic_memset_inline, intrinsic_trap;

/* intrinsics_masked.c. The detail says where the lanes are in memory: side by side, each at its own address,
 * or side by side without the disabled lanes. */
enum { LANES_CONTIGUOUS, LANES_SCATTERED, LANES_COMPRESSED };
IntrinsicHandler intrinsic_masked_load, intrinsic_masked_store;

/* The value of an argument that the signature requires to be a constant, zero-extended. */
static inline uint64_t constant_argument(const IntrinsicCall *c, uint32_t index)
{
    return wide_word(c->arguments[index]->bits, 0);
}

/* Builds an instruction with the call's results, followed by these operands. */
Instruction *build_with_operands(const IntrinsicCall *c, Opcode opcode, const Operand *operands,
                                 uint32_t count);

/* Refuses the call, naming the intrinsic and then `complaint`. */
void refuse_intrinsic(const IntrinsicCall *c, const char *complaint);

#endif
