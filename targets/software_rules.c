/* The default rules for a target without floating point or vectors. Floats live in integer registers:
 * arithmetic becomes a library call, and the other operations work on the bits. Vectors are scalarized. */
#include "targets/software_rules.h"

#include "legalizer/actions/state.h"
#include "mir/text/error.h"

static bool refuse(Legalizer *legalizer, Instruction *instruction)
{
    return fail_on(legalizer->function, instruction, NULL, "%s has nothing that corresponds to %.*s",
                   legalizer->function->target->name, TEXT_FORMAT(shared_opcodes[instruction->opcode].name));
}

static bool refuse_format(Legalizer *legalizer, Instruction *instruction)
{
    return fail_on(legalizer->function, instruction, "use half, float, double or fp128",
                   "%s has no routines for this floating-point format", legalizer->function->target->name);
}

static bool refuse_atomic(Legalizer *legalizer, Instruction *instruction)
{
    return fail_on(legalizer->function, instruction, "guard the data with a lock",
                   "%s has no atomic access of this size and alignment", legalizer->function->target->name);
}

void refuse_atomics_beyond(RuleSet *set, uint32_t bits)
{
    Rules *rules = set ? set->rules : NULL;
    const Predicate *is_possible =
        gisel_all(rules, gisel_mem_size_at_most(rules, 0, bits), gisel_mem_is_aligned(rules, 0),
                  gisel_pred_not(rules, gisel_mem_size_not_byte_size_pow2(rules, 0)));
    gisel_custom_if(set,
                    gisel_all(rules, gisel_atomic_ordering_at_least_or_stronger_than(rules, 0, "unordered"),
                              gisel_pred_not(rules, is_possible)),
                    "refuse_atomic");
}

static const CustomAction actions[] = {
    {"refuse_atomic", refuse_atomic}, {"refuse", refuse}, {"refuse_format", refuse_format}};

static RuleSet *refuse_other_formats(RuleSet *set, unsigned index)
{
    Rules *rules = set ? set->rules : NULL;
    gisel_custom_if(set, gisel_pred_not(rules, gisel_type_in_set(rules, index, s16, s32, s64, s128)),
                    "refuse_format");
    return set;
}

/* Starts a set with the rules that scalarize vectors, and that refuse a type `index` which is not a float
 * format. */
static RuleSet *float_set(RuleSet *set, unsigned index)
{
    gisel_scalarize(set, 0);
    return refuse_other_formats(set, index);
}

static void define_arithmetic_rules(Rules *rules)
{
    RuleSet *set =
        float_set(gisel_rules_for(rules, G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM, G_FMA, G_FSQRT, G_FMINNUM,
                                  G_FMAXNUM, G_FPOW, G_FEXP, G_FEXP2, G_FEXP10, G_FLOG, G_FLOG2, G_FLOG10,
                                  G_FCOS, G_FSIN, G_FTAN, G_FACOS, G_FASIN, G_FATAN, G_FATAN2, G_FCOSH,
                                  G_FSINH, G_FTANH, G_FFREXP, G_INTRINSIC_TRUNC, G_INTRINSIC_ROUND, G_FCEIL,
                                  G_FFLOOR, G_FRINT, G_FNEARBYINT, G_STRICT_FADD, G_STRICT_FSUB,
                                  G_STRICT_FMUL, G_STRICT_FDIV, G_STRICT_FREM, G_STRICT_FMA, G_STRICT_FSQRT),
                  0);
    gisel_min_scalar(set, 0, s32);
    gisel_libcall(set);

    set = float_set(gisel_rules_for(rules, G_FPOWI, G_FLDEXP, G_STRICT_FLDEXP), 0);
    gisel_min_scalar(set, 0, s32);
    gisel_max_scalar(set, 1, s32);
    gisel_libcall(set);

    /* Few C libraries have routines for these. */
    set = float_set(gisel_rules_for(rules, G_FMINIMUM, G_FMAXIMUM, G_FMINIMUMNUM, G_FMAXIMUMNUM,
                                    G_FMINNUM_IEEE, G_FMAXNUM_IEEE, G_FCANONICALIZE, G_INTRINSIC_ROUNDEVEN,
                                    G_FMAD, G_FSINCOS, G_FMODF),
                    0);
    gisel_lower(set);

    set = gisel_rules_for(rules, G_FCONSTANT, G_FNEG, G_FABS, G_FCOPYSIGN);
    gisel_scalarize(set, 0);
    gisel_lower(set);

    set = float_set(gisel_rules_for(rules, G_FCMP), 1);
    gisel_lower_if(set, gisel_type_is(rules, 1, s16));
    gisel_libcall(set);
}

/* compiler-rt converts integers of up to `widest` bits, which is two words. Wider ones are converted in
 * line. */
static void define_conversion_rules(Rules *rules, unsigned widest)
{
    RuleSet *set = refuse_other_formats(float_set(gisel_rules_for(rules, G_FPEXT), 0), 1);
    gisel_lower_if(set,
                   gisel_all(rules, gisel_type_is(rules, 1, s16), gisel_scalar_wider_than(rules, 0, 32)));
    gisel_libcall(set);

    gisel_libcall(refuse_other_formats(float_set(gisel_rules_for(rules, G_FPTRUNC), 0), 1));

    /* `integer` and `floating` are type indices: the result is the integer in the first round, and the source
     * in the second. */
    for (unsigned integer = 0; integer < 2; integer++) {
        unsigned floating = 1 - integer;
        set =
            integer ? gisel_rules_for(rules, G_SITOFP, G_UITOFP) : gisel_rules_for(rules, G_FPTOSI, G_FPTOUI);
        float_set(set, floating);
        gisel_lower_if(set, gisel_scalar_wider_than(rules, integer, widest));
        gisel_min_scalar(set, floating, s32);
        gisel_min_scalar(set, integer, s32);
        gisel_widen_scalar_to_next_pow2(set, integer, 0);
        gisel_libcall(set);
    }

    set = gisel_rules_for(rules, G_FPTOSI_SAT, G_FPTOUI_SAT, G_INTRINSIC_LRINT, G_INTRINSIC_LLRINT, G_LROUND,
                          G_LLROUND, G_IS_FPCLASS);
    gisel_lower(float_set(set, 1));
}

static void define_vector_rules(Rules *rules)
{
    gisel_lower(gisel_rules_for(rules, G_BITCAST, G_INSERT_VECTOR_ELT, G_EXTRACT_VECTOR_ELT,
                                G_INSERT_SUBVECTOR, G_EXTRACT_SUBVECTOR, G_SHUFFLE_VECTOR, G_SPLAT_VECTOR,
                                G_VECTOR_COMPRESS, G_BUILD_VECTOR_TRUNC, G_CONCAT_VECTORS));
    gisel_lower(gisel_rules_for(rules, G_VECREDUCE_ADD, G_VECREDUCE_MUL, G_VECREDUCE_AND, G_VECREDUCE_OR,
                                G_VECREDUCE_XOR, G_VECREDUCE_SMAX, G_VECREDUCE_SMIN, G_VECREDUCE_UMAX,
                                G_VECREDUCE_UMIN, G_VECREDUCE_FADD, G_VECREDUCE_FMUL, G_VECREDUCE_FMAX,
                                G_VECREDUCE_FMIN, G_VECREDUCE_FMAXIMUM, G_VECREDUCE_FMINIMUM,
                                G_VECREDUCE_SEQ_FADD, G_VECREDUCE_SEQ_FMUL));
    /* A G_BUILD_VECTOR dies once its users are scalarized. One that survives would need a vector register. */
    gisel_unsupported(gisel_rules_for(rules, G_BUILD_VECTOR));
}

void define_software_rules(Rules *rules, const Module *module)
{
    rules_register_actions(rules, actions, COUNT_OF(actions));
    define_arithmetic_rules(rules);
    define_conversion_rules(rules, 2 * type_bits(module_pointer_type(module)));
    define_vector_rules(rules);
    gisel_lower(gisel_rules_for(rules, G_PREFETCH, G_INVOKE_REGION_START, G_GET_ROUNDING));
    gisel_custom(gisel_rules_for(rules, G_INTRINSIC_FPTRUNC_ROUND, G_GET_FPENV, G_SET_FPENV, G_RESET_FPENV,
                                 G_GET_FPMODE, G_SET_FPMODE, G_RESET_FPMODE, G_SET_ROUNDING,
                                 G_READCYCLECOUNTER, G_READSTEADYCOUNTER, G_VSCALE, G_STEP_VECTOR,
                                 G_PTRAUTH_GLOBAL_VALUE),
                 "refuse");
}

void define_library_rules(Rules *rules)
{
    RuleSet *set = gisel_rules_for(rules, G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG,
                                   G_ATOMICRMW_ADD, G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_NAND,
                                   G_ATOMICRMW_OR, G_ATOMICRMW_XOR);
    refuse_atomics_beyond(set, 128);
    gisel_lower_if(set, gisel_is_vector(rules, 0));
    gisel_libcall(set);
    gisel_libcall(gisel_rules_for(rules, G_FENCE));
    gisel_lower(gisel_rules_for(rules, G_ATOMICRMW_MAX, G_ATOMICRMW_MIN, G_ATOMICRMW_UMAX, G_ATOMICRMW_UMIN,
                                G_ATOMICRMW_UINC_WRAP, G_ATOMICRMW_UDEC_WRAP, G_ATOMICRMW_USUB_COND,
                                G_ATOMICRMW_USUB_SAT, G_ATOMICRMW_FADD, G_ATOMICRMW_FSUB, G_ATOMICRMW_FMAX,
                                G_ATOMICRMW_FMIN, G_ATOMICRMW_FMAXIMUM, G_ATOMICRMW_FMINIMUM));

    gisel_lower(gisel_rules_for(rules, G_MEMCPY_INLINE, G_VASTART, G_VAARG));
    gisel_libcall(gisel_rules_for(rules, G_TRAP, G_DEBUGTRAP, G_UBSANTRAP));
}
