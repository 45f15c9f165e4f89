/* Filters out legality queries that no program makes, and completes partial ones by trying usual types. */
#include "rulecheck/queries.h"

#include "legalizer/actions/floats.h"
#include "mir/verify/verify.h"
#include "rulecheck/samples.h"

bool is_flag_index(Opcode opcode, unsigned index)
{
    switch (shared_opcodes[opcode].signature) {
    case SIGNATURE_COMPARE:
    case SIGNATURE_BRANCH_IF: return index == 0;
    case SIGNATURE_OVERFLOW:
    case SIGNATURE_CARRY:
    case SIGNATURE_SELECT:
    case SIGNATURE_COMPRESS:
    case SIGNATURE_EXCHANGE_SUCCESS: return index == 1;
    default: return opcode == G_IS_FPCLASS && index == 0;
    }
}

static bool has_atomic_size(Type type)
{
    return type_bits(type) >= 8 && is_power_of_two(type_bits(type));
}

static bool extends_memory(Opcode opcode)
{
    return opcode == G_SEXTLOAD || opcode == G_ZEXTLOAD || opcode == G_INDEXED_SEXTLOAD ||
           opcode == G_INDEXED_ZEXTLOAD;
}

static bool floats_make_sense(const LegalityQuery *query)
{
    Opcode opcode = query->opcode;
    unsigned indices = opcode_is(opcode, LANEWISE) ? float_type_indices(opcode) : 1;
    for (unsigned i = 0; i < 2; i++)
        if ((indices >> i & 1) && query->types[i] && !fraction_bits(query->types[i]))
            return false;
    return true;
}

bool query_makes_sense(const LegalityQuery *query)
{
    Opcode opcode = query->opcode;
    Type first = query->types[0], second = query->types[1];
    for (unsigned i = 0; i < opcode_type_index_count(opcode); i++) {
        Type type = query->types[i];
        bool has_other_lanes = type_with_element(type, NO_TYPE) != type_with_element(first, NO_TYPE);
        if (!type_suits_index(opcode, i, type) ||
            (opcode_is(opcode, LANEWISE) && has_other_lanes && type_is_vector(type)))
            return false;
    }
    if ((opcode_is(opcode, FLOATING) || opcode == G_FCONSTANT) && !floats_make_sense(query))
        return false;
    if (opcode_is(opcode, ATOMIC))
        return has_atomic_size(first);
    if (opcode_has_signature(opcode, SIGNATURE_REDUCE))
        return type_is_vector(second) && first == type_element(second);
    /* The verifier lets these two opcodes give a pointer, but no translator makes them so. */
    if ((extends_memory(opcode) || opcode == G_BITCAST) && type_is_pointer(type_element(first)))
        return false;
    Type memory = query->memory_type ? query->memory_type : first;
    if (opcode_is(opcode, INDEXED))
        return type_is_scalar(query->types[2]) &&
               (!extends_memory(opcode) || type_bits(memory) < type_bits(first));
    switch (opcode) {
    case G_BSWAP: return type_element_bits(first) % 16 == 0;
    case G_MEMSET: return second == s8;
    case G_SHUFFLE_VECTOR: return type_is_vector(first) && type_is_vector(second);
    default: return !query->ordering || (has_atomic_size(memory) && !type_is_vector(first));
    }
}

unsigned principal_index(Opcode opcode, Type type)
{
    unsigned count = opcode_type_index_count(opcode), signature = shared_opcodes[opcode].signature;
    bool is_of_sources = signature == SIGNATURE_THREE_WAY || signature == SIGNATURE_REDUCE ||
                         signature == SIGNATURE_INDEXED_STORE || opcode == G_UNMERGE_VALUES ||
                         opcode == G_EXTRACT_VECTOR_ELT || opcode == G_EXTRACT;
    if (is_of_sources)
        return 1;
    if (opcode_mem_operand_count(opcode))
        return opcode_is(opcode, BULK_MEMORY) ? count - 1 : 0;
    for (unsigned i = 0; i < count; i++)
        if (!is_flag_index(opcode, i) && type_suits_index(opcode, i, type))
            return i;
    return 0;
}

/* Lists the types to try at an open index, in order of preference. `known` is the type at another index. */
static void list_candidates(const Module *module, Opcode opcode, unsigned index, Type known,
                            SampleList *types)
{
    Type element = type_element(known), shape = opcode_is(opcode, LANEWISE) ? known : NO_TYPE;
    if (is_flag_index(opcode, index)) {
        sample_add_type(types, opcode == G_VECTOR_COMPRESS ? type_of_condition(known)
                                                           : type_with_element(shape, s1));
        return;
    }
    Type pointer = module_pointer_type(module), best = element;
    if (index == 2 || opcode == G_PTR_ADD || opcode == G_PTRMASK || type_is_pointer(element))
        best = layout_index_type(&module->layout, pointer); /* An offset or a lane number. */
    else if (opcode_is(opcode, FLOATING) && opcode_is(opcode, LANEWISE) &&
             !(float_type_indices(opcode) >> index & 1))
        best = s32; /* The integer operand of a floating-point opcode. */
    const Type elements[] = {
        best, pointer, s32, s8, s16, s64, s128, s1, layout_pointer_type(&module->layout, 1)};
    for (size_t i = 0; i < COUNT_OF(elements); i++)
        sample_add_type(types, type_with_element(shape, elements[i]));
    /* For opcodes that split, join or bitcast values. */
    uint32_t bits = type_bits(known);
    sample_add_type(types, element);
    sample_add_type(types, vector_type(type_lanes(known) / 2, element));
    sample_add_type(types, vector_type(2 * MIN(type_lanes(known), 1024), element));
    sample_add_type(types, type_is_vector(known) ? scalar_type(bits) : vector_type(2, scalar_type(bits / 2)));
    sample_add_type(types, known);
}

/* Fills the open type indices from `index` on, by backtracking. */
static bool complete_from(HarnessFactory *factory, Instance *instance, unsigned index, Type known)
{
    LegalityQuery *query = &instance->query;
    if (index == opcode_type_index_count(query->opcode))
        return query_makes_sense(query) && is_valid_instance(factory, instance);
    if (query->types[index])
        return complete_from(factory, instance, index + 1, known);
    SampleList candidates = {0};
    list_candidates(factory->module, query->opcode, index, known, &candidates);
    for (uint32_t i = 0; i < candidates.count; i++) {
        query->types[index] = candidates.items[i];
        if (complete_from(factory, instance, index + 1, known))
            return true;
    }
    query->types[index] = NO_TYPE;
    return false;
}

bool complete_instance(HarnessFactory *factory, Instance *instance)
{
    LegalityQuery *query = &instance->query;
    Type known = NO_TYPE;
    for (unsigned i = 0; i < MOST_TYPE_INDICES && !known; i++)
        known = query->types[i];
    if (extends_memory(query->opcode) && !query->memory_type)
        query->memory_type = type_with_element(known, s8);
    return complete_from(factory, instance, 0, known ? known : factory->word);
}
