/* What Duo can do. All that is not here comes from gisel's rules for a machine with a C library. */
#include "duo.h"

/* Vectors go to their lanes, and integers to 32 bits. */
static void fit(gisel_rule_set *set, unsigned index)
{
    gisel_scalarize(set, index);
    gisel_clamp_scalar(set, index, s32, s32);
}

static void define_integers(gisel_rules *rules, gisel_type pointer)
{
    gisel_rule_set *set =
        gisel_rules_for(rules, G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_ADD, G_SUB, G_MUL, G_AND, G_OR,
                        G_XOR, G_FRAME_INDEX, G_GLOBAL_VALUE, G_BRCOND, G_PTRTOINT);
    gisel_legal_for(set, s32, pointer);
    fit(set, 0);

    set = gisel_rules_for(rules, G_SHL, G_LSHR, G_ASHR, G_SELECT, G_PTR_ADD, G_INTTOPTR);
    gisel_legal_for_pairs(set, s32, s32, pointer, s32);
    fit(set, 0);
    fit(set, 1);

    set = gisel_rules_for(rules, G_ICMP);
    gisel_legal_for_pairs(set, s32, s32, s32, pointer);
    fit(set, 1);
    fit(set, 0);

    set = gisel_rules_for(rules, G_SDIV, G_UDIV, G_SREM, G_UREM);
    gisel_libcall_for(set, s32, s64);
    gisel_scalarize(set, 0);
    gisel_clamp_scalar(set, 0, s32, s64);
    gisel_widen_scalar_to_next_pow2(set, 0, 0);

    set = gisel_rules_for(rules, G_UMULH);
    gisel_legal_for(set, s32);

    set = gisel_rules_for(rules, G_SEXT_INREG, G_UADDO, G_UADDE, G_USUBO, G_USUBE, G_BSWAP, G_CTPOP, G_CTLZ,
                          G_CTTZ, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF, G_SEXTLOAD);
    fit(set, 0);
    gisel_lower(set);

    gisel_scalarize(gisel_rules_for(rules, G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC), 0);

    set = gisel_rules_for(rules, G_LOAD, G_ZEXTLOAD, G_STORE);
    gisel_libcall_if(set, gisel_atomic_ordering_at_least_or_stronger_than(rules, 0, "unordered"));
    gisel_legal_for_types_with_mem_desc(set, s32, pointer, s8, 8, s32, pointer, s16, 16, s32, pointer, s32,
                                        32, pointer, pointer, pointer, 32);
    fit(set, 0);
    gisel_lower(set);
}

void duo_define_rules(void *user, gisel_rules *rules)
{
    (void)user;
    define_integers(rules, GISEL_POINTER(0, 32));
    gisel_legal_for(gisel_rules_for(rules, G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FCONSTANT), s32);
    gisel_legal_for_pairs(gisel_rules_for(rules, G_SITOFP, G_FPTOSI), s32, s32);
}
