/* BPF's legalization rules for integers and pointers. There is no run-time library, so whatever BPF lacks is
 * expanded in line.
 *
 * BPF computes in 64 bits, and with ALU32 also in 32. Throughout, `least` is the narrowest of those types,
 * which is also the type of conditions. */
#include "targets/bpf/bpf.h"
#include "targets/derived_rules.h"
#include "targets/software_rules.h"

static void define_values(Rules *rules, Type least)
{
    RuleSet *set =
        gisel_rules_for(rules, G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER);
    gisel_legal_for(set, least, s64);
    gisel_legal_if(set, gisel_is_pointer(rules, 0));
    FIT_TO_REGISTERS(set, 0, least, s64);

    set = gisel_rules_for(rules, G_FRAME_INDEX, G_GLOBAL_VALUE, G_JUMP_TABLE, G_BLOCK_ADDR, G_CONSTANT_POOL,
                          G_ADDRSPACE_CAST);
    gisel_legal_if(set, gisel_is_pointer(rules, 0));
    gisel_scalarize(set, 0);
}

static void define_arithmetic(Rules *rules, Type least, bool is_v4)
{
    RuleSet *set =
        gisel_rules_for(rules, G_ADD, G_SUB, G_MUL, G_UDIV, G_UREM, G_AND, G_OR, G_XOR, G_SEXT_INREG);
    gisel_legal_for(set, least, s64);
    FIT_TO_REGISTERS(set, 0, least, s64);

    set = gisel_rules_for(rules, G_SDIV, G_SREM);
    if (is_v4) /* Earlier cpus divide only unsigned numbers. */
        gisel_legal_for(set, least, s64);
    else
        gisel_lower_for(set, least, s64);
    FIT_TO_REGISTERS(set, 0, least, s64);

    set = gisel_rules_for(rules, G_SHL, G_LSHR, G_ASHR);
    gisel_legal_for_pairs(set, least, least, s64, s64);
    FIT_TO_REGISTERS(set, 0, least, s64);
    gisel_scalar_same_size_as(set, 1, 0);

    set = gisel_rules_for(rules, G_BSWAP);
    gisel_legal_for(set, s64);
    FIT_TO_REGISTERS(set, 0, s64, s64);

    set = gisel_rules_for(rules, G_UADDO, G_USUBO, G_UADDE, G_USUBE);
    gisel_lower_for(set, least, s64);
    FIT_TO_REGISTERS(set, 0, least, s64);

    set = gisel_rules_for(rules, G_CTPOP, G_CTLZ, G_CTTZ, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF);
    FIT_TO_REGISTERS(set, 1, least, s64);
    gisel_lower(set);
}

static void define_casts(Rules *rules, Type least)
{
    RuleSet *extensions = gisel_rules_for(rules, G_ANYEXT, G_ZEXT, G_SEXT);
    RuleSet *truncation = gisel_rules_for(rules, G_TRUNC);
    if (least == s32) {
        gisel_legal_for_pairs(extensions, s64, s32);
        gisel_legal_for_pairs(truncation, s32, s64);
    }
    gisel_scalarize(extensions, 0);
    gisel_scalarize(truncation, 0);

    RuleSet *set = gisel_rules_for(rules, G_PTRTOINT);
    gisel_legal_for(set, s64);
    FIT_TO_REGISTERS(set, 0, s64, s64);

    set = gisel_rules_for(rules, G_INTTOPTR, G_PTR_ADD);
    gisel_legal_if(set, gisel_type_is(rules, 1, s64));
    FIT_TO_REGISTERS(set, 1, s64, s64);
}

static void define_control(Rules *rules, Type least, Type least_compared, bool is_v4)
{
    RuleSet *set = gisel_rules_for(rules, G_ICMP);
    gisel_legal_for_pairs(set, least, least_compared, least, s64);
    gisel_legal_if(set, gisel_all(rules, gisel_type_is(rules, 0, least), gisel_is_pointer(rules, 1)));
    FIT_TO_REGISTERS(set, 1, least_compared, s64);
    gisel_clamp_scalar(set, 0, least, least);

    set = gisel_rules_for(rules, G_SELECT);
    gisel_legal_for_pairs(set, least, least, s64, least);
    gisel_legal_if(set, gisel_all(rules, gisel_is_pointer(rules, 0), gisel_type_is(rules, 1, least)));
    FIT_TO_REGISTERS(set, 0, least, s64);
    gisel_clamp_scalar(set, 1, least, least);

    set = gisel_rules_for(rules, G_BRCOND);
    gisel_legal_for(set, least);
    gisel_clamp_scalar(set, 0, least, least);

    if (is_v4) {
        gisel_legal_if(gisel_rules_for(rules, G_BRINDIRECT), gisel_is_pointer(rules, 0));
        set = gisel_rules_for(rules, G_BRJT);
        gisel_legal_if(set, gisel_type_is(rules, 1, s64));
        gisel_clamp_scalar(set, 1, s64, s64);
    }
}

/* Before v4, loads and stores have no ordering and loads cannot sign-extend. runtime_rules.c adds the
 * fences. */
static void define_memory(Rules *rules, Type least, bool is_v4, bool allows_misaligned)
{
    const Predicate *is_atomic = gisel_atomic_ordering_at_least_or_stronger_than(rules, 0, "unordered");
    const Predicate *is_aligned = gisel_mem_is_aligned(rules, 0);
    if (allows_misaligned)
        is_aligned = gisel_any(rules, is_aligned, gisel_pred_not(rules, is_atomic));
    const Predicate *is_native = gisel_all(
        rules, gisel_any(rules, gisel_type_in_set(rules, 0, least, s64), gisel_is_pointer(rules, 0)),
        gisel_pred_not(rules, gisel_mem_size_not_byte_size_pow2(rules, 0)), is_aligned);

    const Predicate *acquires = gisel_atomic_ordering_at_least_or_stronger_than(rules, 0, "acquire");
    const Predicate *releases = gisel_atomic_ordering_at_least_or_stronger_than(rules, 0, "release");
    const Predicate *is_sequential = gisel_atomic_ordering_at_least_or_stronger_than(rules, 0, "seq_cst");

    RuleSet *set = gisel_rules_for(rules, G_LOAD, G_ZEXTLOAD);
    if (!is_v4)
        gisel_custom_if(set, gisel_all(rules, acquires, is_native), "bpf_order_by_fences");
    gisel_legal_if(set, is_native);
    refuse_atomics_beyond(set, 64);
    FIT_TO_REGISTERS(set, 0, least, s64);
    gisel_lower(set);

    set = gisel_rules_for(rules, G_STORE);
    gisel_custom_if(set, gisel_all(rules, is_v4 ? is_sequential : releases, is_native),
                    "bpf_order_by_fences");
    gisel_legal_if(set, is_native);
    refuse_atomics_beyond(set, 64);
    FIT_TO_REGISTERS(set, 0, least, s64);
    gisel_lower(set);

    set = gisel_rules_for(rules, G_SEXTLOAD);
    if (is_v4)
        gisel_legal_if(set, gisel_all(rules, is_native, gisel_pred_not(rules, is_atomic)));
    FIT_TO_REGISTERS(set, 0, least, s64);
    gisel_lower(set);
}

void bpf_define_rules(Rules *rules, const Module *module)
{
    Type least = module_has(module, BPF_ALU32) ? s32 : s64;
    bool is_v4 = module_has(module, BPF_V4);
    define_values(rules, least);
    define_arithmetic(rules, least, is_v4);
    define_casts(rules, least);
    define_control(rules, least, module_has(module, BPF_V3) ? least : s64, is_v4);
    define_software_rules(rules, module);
    bpf_define_runtime_rules(rules, module);
    define_memory(rules, least, is_v4, module_has(module, BPF_ALLOWS_MISALIGNED_MEM_ACCESS));
    define_derived_rules(rules, least, s64);
}
