/* Lanai's legalization rules for integers and pointers. Lanai computes in 32 bits, and cannot multiply or
 * divide. */
#include "legalizer/actions/integer/integer.h"
#include "targets/derived_rules.h"
#include "targets/lanai/lanai.h"
#include "targets/software_rules.h"

/* A product of up to this many shifts and adds is about as long as a call with its spills, and far faster. */
enum { MOST_TERMS_OF_WORD = 12, MOST_TERMS_OF_DOUBLE_WORD = 4 };

/* Expands a multiplication or division by a suitable constant in line, and calls compiler-rt for any
 * other. */
static bool shifts_or_libcall(Legalizer *legalizer, Instruction *instruction)
{
    bool is_word = type_at(legalizer->function, instruction, 0) == s32;
    bool is_expanded = instruction->opcode == G_MUL
                           ? multiply_by_shifts(legalizer, instruction,
                                                is_word ? MOST_TERMS_OF_WORD : MOST_TERMS_OF_DOUBLE_WORD)
                           : divide_by_shifts_and_adds(legalizer, instruction);
    return is_expanded || libcall(legalizer, instruction);
}

static const CustomAction custom_actions[] = {{"shifts_or_libcall", shifts_or_libcall}};

static void define_values(Rules *rules)
{
    RuleSet *set =
        gisel_rules_for(rules, G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER);
    gisel_legal_for(set, s32);
    gisel_legal_if(set, gisel_is_pointer(rules, 0));
    FIT_TO_REGISTERS(set, 0, s32, s32);

    set = gisel_rules_for(rules, G_FRAME_INDEX, G_GLOBAL_VALUE, G_JUMP_TABLE, G_BLOCK_ADDR, G_CONSTANT_POOL,
                          G_ADDRSPACE_CAST);
    gisel_legal_if(set, gisel_is_pointer(rules, 0));
    gisel_scalarize(set, 0);
}

static void define_arithmetic(Rules *rules)
{
    RuleSet *set = gisel_rules_for(rules, G_ADD, G_SUB, G_AND, G_OR, G_XOR, G_SEXT_INREG);
    gisel_legal_for(set, s32);
    FIT_TO_REGISTERS(set, 0, s32, s32);

    set = gisel_rules_for(rules, G_SHL, G_LSHR, G_ASHR, G_UADDO, G_USUBO, G_UADDE, G_USUBE);
    gisel_legal_for_pairs(set, s32, s32);
    FIT_TO_REGISTERS(set, 0, s32, s32);
    gisel_clamp_scalar(set, 1, s32, s32);

    set = gisel_rules_for(rules, G_MUL, G_UDIV, G_SDIV, G_UREM, G_SREM);
    gisel_custom_if(set, gisel_type_in_set(rules, 0, s32, s64), "shifts_or_libcall");
    FIT_TO_REGISTERS(set, 0, s32, s64);

    set = gisel_rules_for(rules, G_CTPOP, G_CTLZ, G_CTTZ, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF);
    gisel_legal_for_pairs(set, s32, s32);
    FIT_TO_REGISTERS(set, 0, s32, s32);
    gisel_clamp_scalar(set, 1, s32, s32);

    set = gisel_rules_for(rules, G_BSWAP);
    gisel_lower_for(set, s16, s32);
    FIT_TO_REGISTERS(set, 0, s32, s32);
}

static void define_casts(Rules *rules)
{
    /* There is only one register size, so the artifact combiner removes every cast of a scalar. */
    gisel_scalarize(gisel_rules_for(rules, G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC), 0);

    RuleSet *set = gisel_rules_for(rules, G_PTRTOINT);
    gisel_legal_for(set, s32);
    FIT_TO_REGISTERS(set, 0, s32, s32);

    set = gisel_rules_for(rules, G_INTTOPTR, G_PTR_ADD, G_BRJT);
    gisel_legal_if(set, gisel_type_is(rules, 1, s32));
    FIT_TO_REGISTERS(set, 1, s32, s32);
}

static void define_control(Rules *rules)
{
    RuleSet *set = gisel_rules_for(rules, G_ICMP);
    gisel_legal_for_pairs(set, s32, s32);
    gisel_legal_if(set, gisel_all(rules, gisel_type_is(rules, 0, s32), gisel_is_pointer(rules, 1)));
    FIT_TO_REGISTERS(set, 1, s32, s32);
    gisel_clamp_scalar(set, 0, s32, s32);

    set = gisel_rules_for(rules, G_SELECT);
    gisel_legal_for_pairs(set, s32, s32);
    gisel_legal_if(set, gisel_all(rules, gisel_is_pointer(rules, 0), gisel_type_is(rules, 1, s32)));
    FIT_TO_REGISTERS(set, 0, s32, s32);
    gisel_clamp_scalar(set, 1, s32, s32);

    set = gisel_rules_for(rules, G_BRCOND);
    gisel_legal_for(set, s32);
    gisel_clamp_scalar(set, 0, s32, s32);

    gisel_legal_if(gisel_rules_for(rules, G_BRINDIRECT), gisel_is_pointer(rules, 0));
}

static void define_memory(Rules *rules)
{
    RuleSet *set = gisel_rules_for(rules, G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE);
    refuse_atomics_beyond(set, 128);
    gisel_libcall_if(set, gisel_atomic_ordering_at_least_or_stronger_than(rules, 0, "unordered"));
    gisel_legal_if(set, gisel_all(rules,
                                  gisel_any(rules, gisel_type_is(rules, 0, s32), gisel_is_pointer(rules, 0)),
                                  gisel_pred_not(rules, gisel_mem_size_not_byte_size_pow2(rules, 0)),
                                  gisel_mem_is_aligned(rules, 0)));
    FIT_TO_REGISTERS(set, 0, s32, s32);
    gisel_lower(set);
}

void lanai_define_rules(Rules *rules, const Module *module)
{
    rules_register_actions(rules, custom_actions, COUNT_OF(custom_actions));
    define_values(rules);
    define_arithmetic(rules);
    define_casts(rules);
    define_control(rules);
    define_software_rules(rules, module);
    define_memory(rules);
    define_derived_rules(rules, s32, s32);
    lanai_define_runtime_rules(rules, module);
}
