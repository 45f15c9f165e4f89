/* widen_scalar, narrow_scalar and lower: what each does with each integer opcode. */
#include "legalizer/actions/integer/integer.h"
#include "legalizer/actions/others.h"

typedef struct Actions {
    ResizeAction *widen, *narrow;
    LowerAction *lower;
} Actions;

// clang-format off
static const Actions actions[SHARED_OPCODE_COUNT] = {
    [G_IMPLICIT_DEF]          = {resize_constant,             resize_constant,             lower_undefined},
    [G_CONSTANT]              = {resize_constant,             resize_constant,             NULL},
    [G_PHI]                   = {resize_phi,                  resize_phi,                  NULL},
    [G_FREEZE]                = {widen_plainly,               narrow_bitwise,              NULL},
    [G_CONSTANT_FOLD_BARRIER] = {widen_plainly,               narrow_bitwise,              lower_barrier},

    [G_AND]                   = {widen_plainly,               narrow_bitwise,              NULL},
    [G_OR]                    = {widen_plainly,               narrow_bitwise,              NULL},
    [G_XOR]                   = {widen_plainly,               narrow_bitwise,              NULL},
    [G_ADD]                   = {widen_plainly,               narrow_add,                  NULL},
    [G_SUB]                   = {widen_plainly,               narrow_add,                  lower_subtract},
    [G_UADDO]                 = {widen_overflow,              narrow_overflow,             lower_overflow},
    [G_SADDO]                 = {widen_overflow,              narrow_overflow,             lower_overflow},
    [G_USUBO]                 = {widen_overflow,              narrow_overflow,             lower_overflow},
    [G_SSUBO]                 = {widen_overflow,              narrow_overflow,             lower_overflow},
    [G_UADDE]                 = {widen_overflow,              narrow_overflow,             lower_overflow},
    [G_SADDE]                 = {widen_overflow,              narrow_overflow,             lower_overflow},
    [G_USUBE]                 = {widen_overflow,              narrow_overflow,             lower_overflow},
    [G_SSUBE]                 = {widen_overflow,              narrow_overflow,             lower_overflow},
    [G_ABS]                   = {widen_plainly,               resize_by_lowering,          lower_abs},
    [G_ABDS]                  = {widen_plainly,               resize_by_lowering,          lower_difference},
    [G_ABDU]                  = {widen_plainly,               resize_by_lowering,          lower_difference},
    [G_SAVGFLOOR]             = {widen_plainly,               resize_by_lowering,          lower_average},
    [G_SAVGCEIL]              = {widen_plainly,               resize_by_lowering,          lower_average},
    [G_UAVGFLOOR]             = {widen_plainly,               resize_by_lowering,          lower_average},
    [G_UAVGCEIL]              = {widen_plainly,               resize_by_lowering,          lower_average},

    [G_MUL]                   = {widen_plainly,               narrow_multiply,             lower_multiply},
    [G_UMULH]                 = {widen_high_product,          narrow_multiply,             lower_high_product},
    [G_SMULH]                 = {widen_high_product,          resize_by_lowering,          lower_high_product},
    [G_UMULO]                 = {widen_checked_product,       narrow_checked_product,      lower_checked_product},
    [G_SMULO]                 = {widen_checked_product,       narrow_checked_product,      lower_checked_product},
    [G_UDIV]                  = {widen_plainly,               narrow_divide,               lower_divide},
    [G_SDIV]                  = {widen_plainly,               narrow_divide,               lower_divide},
    [G_UREM]                  = {widen_plainly,               narrow_divide,               lower_divide},
    [G_SREM]                  = {widen_plainly,               narrow_divide,               lower_divide},
    [G_UDIVREM]               = {widen_plainly,               narrow_divide,               lower_divide_pair},
    [G_SDIVREM]               = {widen_plainly,               narrow_divide,               lower_divide_pair},

    [G_SHL]                   = {widen_shift,                 narrow_shift,                NULL},
    [G_LSHR]                  = {widen_shift,                 narrow_shift,                NULL},
    [G_ASHR]                  = {widen_shift,                 narrow_shift,                lower_arithmetic_shift},
    [G_FSHL]                  = {widen_funnel,                narrow_funnel,               lower_funnel},
    [G_FSHR]                  = {widen_funnel,                narrow_funnel,               lower_funnel},
    [G_ROTL]                  = {widen_funnel,                narrow_funnel,               lower_funnel},
    [G_ROTR]                  = {widen_funnel,                narrow_funnel,               lower_funnel},
    [G_SBFX]                  = {widen_shift,                 narrow_field,                lower_field},
    [G_UBFX]                  = {widen_shift,                 narrow_field,                lower_field},
    [G_CTPOP]                 = {widen_count,                 narrow_count,                lower_count_ones},
    [G_CTLZ]                  = {widen_count,                 narrow_count,                lower_count_zeros},
    [G_CTTZ]                  = {widen_count,                 narrow_count,                lower_count_zeros},
    [G_CTLZ_ZERO_UNDEF]       = {widen_count,                 narrow_count,                lower_count_zeros},
    [G_CTTZ_ZERO_UNDEF]       = {widen_count,                 narrow_count,                lower_count_zeros},
    [G_BSWAP]                 = {widen_reversal,              narrow_reversal,             lower_reversal},
    [G_BITREVERSE]            = {widen_reversal,              narrow_reversal,             lower_reversal},

    [G_UADDSAT]               = {widen_saturating,            resize_by_lowering,          lower_saturating_add},
    [G_SADDSAT]               = {widen_saturating,            resize_by_lowering,          lower_saturating_add},
    [G_USUBSAT]               = {widen_saturating,            resize_by_lowering,          lower_saturating_add},
    [G_SSUBSAT]               = {widen_saturating,            resize_by_lowering,          lower_saturating_add},
    [G_USHLSAT]               = {widen_saturating,            narrow_field,                lower_saturating_shift},
    [G_SSHLSAT]               = {widen_saturating,            narrow_field,                lower_saturating_shift},
    [G_TRUNC_SSAT_S]          = {widen_saturating_truncation, resize_by_lowering,          lower_saturating_truncation},
    [G_TRUNC_SSAT_U]          = {widen_saturating_truncation, resize_by_lowering,          lower_saturating_truncation},
    [G_TRUNC_USAT_U]          = {widen_saturating_truncation, resize_by_lowering,          lower_saturating_truncation},
    [G_SMULFIX]               = {widen_plainly,               resize_by_lowering,          lower_fixed_point},
    [G_UMULFIX]               = {widen_plainly,               resize_by_lowering,          lower_fixed_point},
    [G_SDIVFIX]               = {widen_plainly,               resize_by_lowering,          lower_fixed_point},
    [G_UDIVFIX]               = {widen_plainly,               resize_by_lowering,          lower_fixed_point},
    [G_SMULFIXSAT]            = {widen_saturating,            resize_by_lowering,          lower_fixed_point},
    [G_UMULFIXSAT]            = {widen_saturating,            resize_by_lowering,          lower_fixed_point},
    [G_SDIVFIXSAT]            = {widen_saturating,            resize_by_lowering,          lower_fixed_point},
    [G_UDIVFIXSAT]            = {widen_saturating,            resize_by_lowering,          lower_fixed_point},

    [G_ICMP]                  = {widen_compare,               narrow_compare,              lower_compare},
    [G_SCMP]                  = {widen_three_way,             narrow_three_way,            lower_three_way},
    [G_UCMP]                  = {widen_three_way,             narrow_three_way,            lower_three_way},
    [G_SMIN]                  = {widen_plainly,               resize_by_lowering,          lower_min_max},
    [G_SMAX]                  = {widen_plainly,               resize_by_lowering,          lower_min_max},
    [G_UMIN]                  = {widen_plainly,               resize_by_lowering,          lower_min_max},
    [G_UMAX]                  = {widen_plainly,               resize_by_lowering,          lower_min_max},
    [G_SELECT]                = {widen_select,                narrow_select,               lower_select},
    [G_BRCOND]                = {resize_condition,            resize_condition,            NULL},
    [G_BRJT]                  = {resize_unsigned,             resize_unsigned,             NULL},

    [G_ANYEXT]                = {widen_cast,                  narrow_cast,                 lower_cast},
    [G_ZEXT]                  = {widen_cast,                  narrow_cast,                 lower_cast},
    [G_SEXT]                  = {widen_cast,                  narrow_cast,                 lower_cast},
    [G_TRUNC]                 = {widen_cast,                  narrow_cast,                 lower_cast},
    [G_SEXT_INREG]            = {widen_plainly,               narrow_sign_extend_in_place, lower_sign_extend_in_place},
    [G_PTRTOINT]              = {resize_address_integer,      resize_address_integer,      lower_pointer_cast},
    [G_INTTOPTR]              = {resize_address_integer,      resize_address_integer,      lower_pointer_cast},
    [G_ADDRSPACE_CAST]        = {NULL,                        NULL,                        lower_pointer_cast},
    [G_PTR_ADD]               = {resize_address_integer,      resize_address_integer,      lower_pointer_arithmetic},
    [G_PTRMASK]               = {resize_address_integer,      resize_address_integer,      lower_pointer_arithmetic},
    [G_MERGE_VALUES]          = {widen_merge,                 narrow_merge,                lower_merge},
    [G_UNMERGE_VALUES]        = {widen_unmerge,               narrow_unmerge,              lower_unmerge},
    [G_EXTRACT]               = {widen_container,             resize_by_lowering,          lower_extract},
    [G_INSERT]                = {widen_container,             resize_by_lowering,          lower_insert},

    [G_LOAD]                  = {widen_load,                  narrow_load,                 lower_load},
    [G_SEXTLOAD]              = {widen_load,                  narrow_load,                 lower_load},
    [G_ZEXTLOAD]              = {widen_load,                  narrow_load,                 lower_load},
    [G_STORE]                 = {widen_plainly,               narrow_store,                lower_store},
    [G_INDEXED_LOAD]          = {resize_by_lowering,          resize_by_lowering,          lower_indexed},
    [G_INDEXED_SEXTLOAD]      = {resize_by_lowering,          resize_by_lowering,          lower_indexed},
    [G_INDEXED_ZEXTLOAD]      = {resize_by_lowering,          resize_by_lowering,          lower_indexed},
    [G_INDEXED_STORE]         = {resize_by_lowering,          resize_by_lowering,          lower_indexed},
};
// clang-format on

bool widen_scalar(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    ResizeAction *widen = actions[instruction->opcode].widen;
    return (widen ? widen : widen_other)(legalizer, instruction, index, type);
}

bool narrow_scalar(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    ResizeAction *narrow = actions[instruction->opcode].narrow;
    if (!narrow)
        return narrow_other(legalizer, instruction, index, type);
    return !type_is_vector(type) && narrow(legalizer, instruction, index, type);
}

bool lower(Legalizer *legalizer, Instruction *instruction)
{
    LowerAction *expand = actions[instruction->opcode].lower;
    return (expand ? expand : lower_other)(legalizer, instruction);
}
