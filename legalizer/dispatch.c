/* Finds the function that carries out a legalization step. The table has a row for each opcode or family of
 * opcodes, and a column for each action; NULL means that the action is not implemented. The libcall action
 * has its own table, mir/libcalls.def. The functions, under actions/, correspond to LLVM's
 * LegalizerHelper. */
#include "legalizer/actions/floats.h"
#include "legalizer/actions/integer/integer.h"
#include "legalizer/actions/runtime.h"
#include "legalizer/actions/vector/vector.h"
#include "legalizer/file/template.h"
#include "legalizer/legalizer.h"

typedef struct OpcodeActions {
    TypeAction *widen_scalar, *narrow_scalar;
    LowerAction *lower;
    TypeAction *fewer_elements, *more_elements; /* For a LANEWISE opcode both are resize_lanewise. */
    TypeAction *bitcast;
} OpcodeActions;

enum { ATOMIC_ROW = SHARED_OPCODE_COUNT, BULK_MEMORY_ROW, REDUCTION_ROW, FLOATING_ROW, ROW_COUNT };

// clang-format off
static const OpcodeActions actions[ROW_COUNT] = {
    /*                           widen_scalar                 narrow_scalar                lower
     *                           fewer_elements               more_elements                bitcast */
    [G_IMPLICIT_DEF]          = {resize_constant,             resize_constant,             lower_undefined, .bitcast = bitcast_operands},
    [G_CONSTANT]              = {resize_constant,             resize_constant,             NULL},
    [G_PHI]                   = {resize_phi,                  resize_phi,                  NULL,
                                 resize_lanewise,             resize_lanewise,             bitcast_phi},
    [G_FREEZE]                = {widen_plainly,               narrow_bitwise,              NULL, .bitcast = bitcast_operands},
    [G_CONSTANT_FOLD_BARRIER] = {widen_plainly,               narrow_bitwise,              lower_barrier, .bitcast = bitcast_operands},

    [G_AND]                   = {widen_plainly,               narrow_bitwise,              NULL, .bitcast = bitcast_logic},
    [G_OR]                    = {widen_plainly,               narrow_bitwise,              NULL, .bitcast = bitcast_logic},
    [G_XOR]                   = {widen_plainly,               narrow_bitwise,              NULL, .bitcast = bitcast_logic},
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
    [G_SELECT]                = {widen_select,                narrow_select,               lower_select, .bitcast = bitcast_select},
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
    [G_UNMERGE_VALUES]        = {widen_unmerge,               narrow_unmerge,              lower_unmerge,
                                 split_unmerge,               resize_by_lowering,          NULL},
    [G_EXTRACT]               = {widen_container,             resize_by_lowering,          lower_extract,
                                 resize_by_lowering,          resize_by_lowering,          NULL},
    [G_INSERT]                = {widen_container,             resize_by_lowering,          lower_insert,
                                 resize_by_lowering,          resize_by_lowering,          NULL},

    [G_LOAD]                  = {widen_load,                  narrow_load,                 lower_load,
                                 split_load_store,            pad_load_store,              bitcast_load_store},
    [G_SEXTLOAD]              = {widen_load,                  narrow_load,                 lower_load,
                                 split_load_store,            pad_load_store,              NULL},
    [G_ZEXTLOAD]              = {widen_load,                  narrow_load,                 lower_load,
                                 split_load_store,            pad_load_store,              NULL},
    [G_STORE]                 = {widen_plainly,               narrow_store,                lower_store,
                                 split_load_store,            pad_load_store,              bitcast_load_store},
    [G_INDEXED_LOAD]          = {resize_by_lowering,          resize_by_lowering,          lower_indexed},
    [G_INDEXED_SEXTLOAD]      = {resize_by_lowering,          resize_by_lowering,          lower_indexed},
    [G_INDEXED_ZEXTLOAD]      = {resize_by_lowering,          resize_by_lowering,          lower_indexed},
    [G_INDEXED_STORE]         = {resize_by_lowering,          resize_by_lowering,          lower_indexed},
[ATOMIC_ROW]              = {widen_atomic,                NULL,                        lower_atomic, .bitcast = bitcast_atomic},
    [BULK_MEMORY_ROW]         = {resize_bulk_operand,         resize_bulk_operand,         lower_bulk_memory},

    [FLOATING_ROW]            = {widen_float,                 narrow_float,                lower_float},
    [G_FCONSTANT]             = {resize_by_lowering,          resize_by_lowering,          lower_float_constant},

    [G_BITCAST]               = {resize_by_lowering,          resize_by_lowering,          lower_bitcast,
                                 split_bitcast,               pad_bitcast,                 NULL},
    [G_EXTRACT_VECTOR_ELT]    = {widen_lane_access,           narrow_lane_access,          lower_extract_lane,
                                 resize_by_lowering,          pad_lane_access,             bitcast_lane_access},
    [G_INSERT_VECTOR_ELT]     = {widen_lane_access,           narrow_lane_access,          lower_insert_lane,
                                 resize_by_lowering,          pad_lane_access,             bitcast_lane_access},
    [G_EXTRACT_SUBVECTOR]     = {widen_all_lanes,             resize_by_lowering,          lower_subvector,
                                 resize_by_lowering,          resize_by_lowering,          resize_by_lowering},
    [G_INSERT_SUBVECTOR]      = {widen_all_lanes,             resize_by_lowering,          lower_subvector,
                                 resize_by_lowering,          resize_by_lowering,          resize_by_lowering},
    [G_SHUFFLE_VECTOR]        = {widen_all_lanes,             resize_by_lowering,          lower_shuffle,
                                 resize_by_lowering,          pad_shuffle,                 resize_by_lowering},
    [G_BUILD_VECTOR]          = {widen_build_vector,          resize_by_lowering,          lower_build_vector,
                                 split_merge,                 pad_merge,                   NULL},
    [G_BUILD_VECTOR_TRUNC]    = {widen_build_vector,          resize_by_lowering,          lower_to_build_vector,
                                 resize_by_lowering,          resize_by_lowering,          NULL},
    [G_SPLAT_VECTOR]          = {widen_build_vector,          resize_by_lowering,          lower_to_build_vector,
                                 resize_by_lowering,          pad_lane_access,             NULL},
    [G_CONCAT_VECTORS]        = {widen_all_lanes,             resize_by_lowering,          lower_to_build_vector,
                                 split_merge,                 pad_merge,                   bitcast_concatenation},
    [G_VECTOR_COMPRESS]       = {widen_compress,              resize_by_lowering,          lower_compress,
                                 resize_by_lowering,          resize_by_lowering,          NULL},
    [REDUCTION_ROW]           = {widen_reduction,             resize_by_lowering,          lower_reduction,
                                 split_reduction,             pad_reduction,               NULL},

    [G_VASTART]               = {NULL,                        NULL,                        lower_va_start},
    [G_VAARG]                 = {resize_by_lowering,          resize_by_lowering,          lower_va_arg},
    [G_DYN_STACKALLOC]        = {widen_state_operand,         narrow_allocation_size,      lower_stack_allocation},
    [G_STACKSAVE]             = {NULL,                        NULL,                        lower_stack_pointer},
    [G_STACKRESTORE]          = {NULL,                        NULL,                        lower_stack_pointer},
    [G_GET_ROUNDING]          = {widen_state_operand,         NULL,                        lower_get_rounding},
    [G_SET_ROUNDING]          = {widen_state_operand,         NULL,                        NULL},
    [G_PREFETCH]              = {NULL,                        NULL,                        erase_replaced},
    [G_INVOKE_REGION_START]   = {NULL,                        NULL,                        erase_replaced},
};
// clang-format on

/* FLOATING is tested last, since some atomics and reductions have that property too. */
static const OpcodeActions *actions_of(Opcode opcode)
{
    if (opcode_is(opcode, ATOMIC))
        return &actions[ATOMIC_ROW];
    if (opcode_is(opcode, BULK_MEMORY))
        return &actions[BULK_MEMORY_ROW];
    if (opcode_is(opcode, REDUCES))
        return &actions[REDUCTION_ROW];
    return &actions[opcode_is(opcode, FLOATING) ? FLOATING_ROW : opcode];
}

/* Tests whether the opcode's actions may take a vector apart. They can then narrow the elements of a vector,
 * which the integer actions cannot, but they must know the number of lanes. */
static bool splits_vectors(Opcode opcode)
{
    return opcode_is(opcode, FLOATING | ATOMIC | REDUCES | REARRANGES) || opcode == G_VAARG;
}

static bool has_scalable_type(const Function *function, const Instruction *instruction)
{
    LegalityQuery query = query_of(function, instruction);
    return type_is_scalable(query.types[0] | query.types[1] | query.types[2]);
}

bool lower(Legalizer *legalizer, Instruction *instruction)
{
    LowerAction *action = actions_of(instruction->opcode)->lower;
    if (splits_vectors(instruction->opcode) && has_scalable_type(legalizer->function, instruction))
        return false;
    return action && action(legalizer, instruction);
}

static TypeAction *find_type_action(Opcode opcode, LegalizeStep step)
{
    const OpcodeActions *row = actions_of(opcode);
    switch (step.action) {
    case GISEL_WIDEN_SCALAR: return row->widen_scalar;
    case GISEL_NARROW_SCALAR:
        return type_is_vector(step.type) && !splits_vectors(opcode) ? NULL : row->narrow_scalar;
    case GISEL_FEWER_ELEMENTS: return opcode_is(opcode, LANEWISE) ? resize_lanewise : row->fewer_elements;
    case GISEL_MORE_ELEMENTS: return opcode_is(opcode, LANEWISE) ? resize_lanewise : row->more_elements;
    default: return row->bitcast;
    }
}

static bool change_type(Legalizer *legalizer, Instruction *instruction, LegalizeStep step)
{
    TypeAction *action = find_type_action(instruction->opcode, step);
    bool keeps_lane_count = step.action == GISEL_WIDEN_SCALAR || step.action == GISEL_NARROW_SCALAR;
    bool needs_fixed_length = !keeps_lane_count || splits_vectors(instruction->opcode);
    if (needs_fixed_length &&
        (type_is_scalable(step.type) || has_scalable_type(legalizer->function, instruction)))
        return false;
    return action && action(legalizer, instruction, step.index, step.type);
}

static bool run_custom_action(Legalizer *legalizer, Instruction *instruction, const CustomAction *action)
{
    if (action->template)
        return expand_template(legalizer, instruction, action->template);
    return action->act ? action->act(action->user, instruction) : action->expand(legalizer, instruction);
}

bool apply_step(Legalizer *legalizer, Instruction *instruction, LegalizeStep step)
{
    builder_forget_terms(&legalizer->builder);
    switch (step.action) {
    case GISEL_LEGAL: return true;
    case GISEL_LOWER: return lower(legalizer, instruction);
    case GISEL_LIBCALL: return libcall(legalizer, instruction);
    case GISEL_CUSTOM: return run_custom_action(legalizer, instruction, step.rule->expr->named);
    case GISEL_UNSUPPORTED: return false;
    default: return change_type(legalizer, instruction, step);
    }
}
