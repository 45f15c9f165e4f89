/* The default rules that `extends: generic` brings in. */
#include "targets/generic.h"

#include "legalizer/actions/actions.h"
#include "targets/derived_rules.h"
#include "targets/software_rules.h"

static void define_lowerings(Rules *rules, const Module *module, Type smallest, Type largest)
{
    define_derived_rules(rules, smallest, largest);
    define_software_rules(rules, module);
    define_library_rules(rules);
    gisel_libcall(gisel_rules_for(rules, G_MEMCPY, G_MEMMOVE, G_MEMSET, G_BZERO));
}

void define_default_rules(Rules *rules, const Module *module)
{
    Type word = scalar_type(type_bits(module_pointer_type(module)));
    define_lowerings(rules, module, word, word);
}

/* ---- A machine in a file ----
 *
 * The machine's rule file says what is legal. These rules bring everything else to the native widths of the
 * data layout. `smallest` and `largest` are the narrowest and the widest of those. */

static void define_integer_defaults(Rules *rules, Type smallest, Type largest)
{
    RuleSet *set =
        gisel_rules_for(rules, G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER);
    gisel_legal_if(set, gisel_is_pointer(rules, 0));
    FIT_TO_REGISTERS(set, 0, smallest, largest);

    set = gisel_rules_for(rules, G_ADD, G_AND, G_OR, G_XOR);
    FIT_TO_REGISTERS(set, 0, smallest, largest);

    set = gisel_rules_for(rules, G_SUB, G_BSWAP, G_SEXT_INREG, G_UADDO, G_USUBO, G_UADDE, G_USUBE);
    FIT_TO_REGISTERS(set, 0, smallest, largest);
    gisel_lower(set);

    set = gisel_rules_for(rules, G_MUL);
    FIT_TO_REGISTERS(set, 0, smallest, largest);
    gisel_libcall_for(set, s32, s64);
    gisel_lower(set);

    /* compiler-rt divides 32 and 64 bits, and on a 64-bit machine 128. */
    set = gisel_rules_for(rules, G_SDIV, G_UDIV, G_SREM, G_UREM);
    FIT_TO_REGISTERS(set, 0, smallest, type_bits(largest) < 64 ? s64 : s128);
    gisel_libcall_for(set, s32, s64, s128);
    gisel_lower(set);

    /* G_ASHR can be lowered to logical shifts. Those have no lowering, so the file must provide them. */
    for (unsigned is_arithmetic = 0; is_arithmetic < 2; is_arithmetic++) {
        set = is_arithmetic ? gisel_rules_for(rules, G_ASHR) : gisel_rules_for(rules, G_SHL, G_LSHR);
        FIT_TO_REGISTERS(set, 0, smallest, largest);
        gisel_scalar_same_size_as(set, 1, 0);
        gisel_lower(gisel_when(set, is_arithmetic));
    }

    set = gisel_rules_for(rules, G_CTPOP, G_CTLZ, G_CTTZ, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF);
    FIT_TO_REGISTERS(set, 1, smallest, largest);
    gisel_scalar_same_size_as(set, 0, 1);
    gisel_lower(set);

    set = gisel_rules_for(rules, G_ICMP);
    FIT_TO_REGISTERS(set, 1, smallest, largest);
    gisel_clamp_scalar(set, 0, smallest, smallest);

    set = gisel_rules_for(rules, G_SELECT);
    FIT_TO_REGISTERS(set, 0, smallest, largest);
    gisel_clamp_scalar(set, 1, smallest, smallest);

    gisel_clamp_scalar(gisel_rules_for(rules, G_BRCOND), 0, smallest, smallest);
}

static void define_address_defaults(Rules *rules, Type smallest, Type largest, Type address)
{
    gisel_legal_if(gisel_rules_for(rules, G_FRAME_INDEX, G_GLOBAL_VALUE, G_JUMP_TABLE, G_BLOCK_ADDR,
                                   G_CONSTANT_POOL, G_BRINDIRECT),
                   gisel_is_pointer(rules, 0));

    RuleSet *set = gisel_rules_for(rules, G_PTRTOINT);
    gisel_scalarize(set, 0);
    gisel_legal_if(set, gisel_same_size(rules, 0, 1));
    gisel_scalar_same_size_as(set, 0, 1);

    set = gisel_rules_for(rules, G_INTTOPTR, G_PTR_ADD, G_BRJT);
    gisel_scalarize(set, 0);
    gisel_legal_if(set, gisel_same_size(rules, 0, 1));
    gisel_scalar_same_size_as(set, 1, 0);

    set = gisel_rules_for(rules, G_ADDRSPACE_CAST);
    gisel_scalarize(set, 0);
    gisel_lower(set);

    set = gisel_rules_for(rules, G_LOAD, G_ZEXTLOAD, G_SEXTLOAD, G_STORE);
    refuse_atomics_beyond(set, 128);
    gisel_libcall_if(set, gisel_atomic_ordering_at_least_or_stronger_than(rules, 0, "unordered"));
    FIT_TO_REGISTERS(set, 0, smallest, largest);
    gisel_lower(set);

    set = gisel_rules_for(rules, G_DYN_STACKALLOC);
    gisel_clamp_scalar(set, 1, address, address);
    gisel_lower(set);
    gisel_lower(gisel_rules_for(rules, G_STACKSAVE, G_STACKRESTORE));
    gisel_custom(gisel_rules_for(rules, G_READ_REGISTER, G_WRITE_REGISTER), "refuse");
}

/* Tests whether the parts of a vector's merge or unmerge are its lanes, or shorter vectors that registers
 * hold. */
static bool has_register_parts(void *rules, const gisel_query *query)
{
    bool is_unmerge = query->opcode == G_UNMERGE_VALUES;
    Type whole = query->types[is_unmerge ? 1 : 0], part = query->types[is_unmerge ? 0 : 1];
    return type_is_vector(whole) && !type_is_scalable(whole) && type_element(whole) == type_element(part) &&
           (!type_is_vector(part) || rules_allow(rules, G_IMPLICIT_DEF, part, NO_TYPE));
}

/* An artifact that survives combining joins a physical register, or an instruction that is legal for an
 * unusual type, to the rest. It stands for a move between registers, and no lowering could do without it. */
static void define_artifact_defaults(Rules *rules, Type largest)
{
    const Predicate *fits[2], *is_wide[2], *is_word[2];
    for (unsigned i = 0; i < 2; i++) {
        is_wide[i] = gisel_scalar_wider_than(rules, i, type_bits(largest));
        is_word[i] = gisel_type_is(rules, i, largest);
        fits[i] = gisel_all(rules, gisel_is_scalar(rules, i), gisel_pred_not(rules, is_wide[i]));
    }
    RuleSet *set = gisel_rules_for(rules, G_ANYEXT, G_TRUNC);
    gisel_legal_if(set, gisel_all(rules, fits[0], fits[1]));
    gisel_scalarize(set, 0);
    gisel_max_scalar(set, 0, largest);
    gisel_max_scalar(set, 1, largest);

    set = gisel_rules_for(rules, G_ZEXT, G_SEXT);
    gisel_scalarize(set, 0);
    gisel_max_scalar(set, 0, largest);
    gisel_lower(set);

    const Predicate *moves_lanes =
        gisel_predicate_callback(rules, "has_register_parts", has_register_parts, rules);
    gisel_legal_if(gisel_rules_for(rules, G_BUILD_VECTOR, G_CONCAT_VECTORS), moves_lanes);
    /* `whole` is the type index of the wide value: 0 for a merge, and 1 for an unmerge. */
    for (unsigned whole = 0; whole < 2; whole++) {
        set = gisel_rules_for(rules, whole ? G_UNMERGE_VALUES : G_MERGE_VALUES);
        gisel_legal_if(gisel_when(set, whole), moves_lanes);
        gisel_legal_if(set, gisel_all(rules, is_wide[whole], is_word[1 - whole]));
        gisel_max_scalar_if(
            set, gisel_pred_not(rules, gisel_size_not_multiple_of(rules, whole, type_bits(largest))), whole,
            largest);
    }
}

/* The longest piece of a vector for which the opcode is legal, or else one lane. `*index` stays 0. */
static Type longest_legal_piece(void *rules, const gisel_query *query, UNUSED unsigned *index)
{
    Type whole = query->types[0];
    for (uint32_t lanes = (uint32_t)next_power_of_two(type_lanes(whole)) / 2; lanes > 1 && !query->ordering;
         lanes /= 2) {
        LegalityQuery piece = {.opcode = (uint16_t)query->opcode};
        for (unsigned i = 0; i < MOST_TYPE_INDICES; i++)
            piece.types[i] = type_is_vector(query->types[i])
                                 ? vector_type(lanes, type_element(query->types[i]))
                                 : query->types[i];
        if (query->memory_type) {
            piece.memory_type =
                vector_type(lanes, scalar_type(MAX(type_bits(query->memory_type) / type_lanes(whole), 1)));
            piece.alignment_bits = MIN(query->alignment_bits, type_bits(piece.memory_type));
        }
        if (rules_get_action(rules, &piece).action == GISEL_LEGAL)
            return piece.types[0];
    }
    return type_element(whole);
}

static void define_vector_defaults(Rules *rules)
{
    Opcode opcodes[SHARED_OPCODE_COUNT] = {G_PHI, G_LOAD, G_STORE};
    size_t count = 3;
    for (Opcode opcode = 0; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (opcode_is(opcode, LANEWISE))
            opcodes[count++] = opcode;
    gisel_fewer_elements_if(
        gisel_rules_for_opcodes(rules, opcodes, count), gisel_is_vector(rules, 0),
        gisel_mutation_callback(rules, "longest_legal_piece", longest_legal_piece, rules));
}

/* Each gisel_rules_extend starts a layer whose sets are tried before those of the earlier layers. So a vector
 * is split into legal pieces before the scalar rules can scalarize it. */
void define_machine_rules(Rules *rules, const Module *module)
{
    DataLayout own; /* The module's layout may be that of its IR. */
    data_layout_parse(&own, text_of(module->target->data_layout));
    Type address = scalar_type(type_bits(module_pointer_type(module)));
    Type smallest = own.narrowest_native ? scalar_type(own.narrowest_native) : address;
    Type largest = own.widest_native ? scalar_type(own.widest_native) : address;
    define_lowerings(rules, module, smallest, largest);
    gisel_rules_extend(rules);
    define_integer_defaults(rules, smallest, largest);
    define_address_defaults(rules, smallest, largest, address);
    if (!module->target->foreign) { /* A selector has patterns only for what its own file makes legal. */
        gisel_scalarize(gisel_rules_for(rules, G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC), 0);
        return;
    }
    define_artifact_defaults(rules, largest);
    gisel_rules_extend(rules);
    define_vector_defaults(rules);
}
