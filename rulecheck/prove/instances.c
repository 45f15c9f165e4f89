/* Enumerates the instances of an opcode to prove. An action may look at more than types: at a flag, a
 * condition, an alignment or a constant operand. So there is an instance for each case that has its own
 * expansion. Candidates are generated freely, and the verifier rejects the invalid ones. */
#include "rulecheck/prove/instances.h"

#include "mir/semantics/semantics.h"
#include "rulecheck/prove/user_actions.h"
#include "rulecheck/queries.h"

typedef struct InstanceBuilder {
    Arena *arena;
    HarnessFactory *factory;
    InstanceList list;
    /* Candidates are built with scalar types, and then made vectors of `lanes` lanes. */
    uint32_t width, lanes;
    bool is_thorough, stops_at_first;
    SampleList named; /* The types in the rules of the user's actions. */
} InstanceBuilder;

bool is_provable(Opcode opcode)
{
    switch (opcode) {
    case G_PHI:
    case G_CONSTANT:
    case G_LOAD:
    case G_SEXTLOAD:
    case G_ZEXTLOAD:
    case G_STORE: return true;
    case G_ADDRSPACE_CAST:
    case G_SPLAT_VECTOR: /* These two are for scalable vectors. */
    case G_STEP_VECTOR: return false;
    default: return opcode_is(opcode, LANEWISE | REARRANGES | REDUCES);
    }
}

static bool is_listed(const InstanceBuilder *builder, const Instance *instance)
{
    for (const Instance *other = builder->list.items; other != builder->list.items + builder->list.count;
         other++)
        if (memcmp(&other->query, &instance->query, sizeof(LegalityQuery)) == 0 &&
            other->immediate == instance->immediate && other->constant.bits == instance->constant.bits &&
            wide_equal(other->constant, instance->constant))
            return true;
    return false;
}

/* Adds the instance if it is valid and new, and then a copy for each poison-generating flag. Flags are not
 * combined, since poison from one flag could hide that an expansion wrongly keeps another. */
static void add_if_valid(InstanceBuilder *builder, Instance instance)
{
    if ((builder->stops_at_first && builder->list.count) ||
        (opcode_is(instance.query.opcode, FLOATING) && !query_makes_sense(&instance.query)) ||
        !is_valid_instance(builder->factory, &instance) || is_listed(builder, &instance))
        return;
    ARRAY_PUSH(builder->arena, builder->list, instance);
    if (builder->lanes > 1 && !builder->is_thorough)
        return;
    for (uint32_t flags = poison_flags_of(instance.query.opcode); flags; flags &= flags - 1) {
        instance.flags = flags & (0 - flags); /* The lowest flag. */
        ARRAY_PUSH(builder->arena, builder->list, instance);
    }
}

/* Adds the instance, and its variants with a type from `named` at another index if they reach a user's
 * action. */
static void add_instance(InstanceBuilder *builder, Instance instance)
{
    LegalityQuery *query = &instance.query;
    instance.has_immediate = true;
    for (unsigned i = 0; i < (query->memory_type ? 1 : MOST_TYPE_INDICES) && builder->lanes > 1; i++)
        query->types[i] = query->types[i] ? vector_type(builder->lanes, query->types[i]) : NO_TYPE;
    query->memory_type = query->memory_type ? vector_type(builder->lanes, query->memory_type) : NO_TYPE;
    add_if_valid(builder, instance);
    unsigned principal =
        principal_index(query->opcode, vector_type(builder->lanes, scalar_type(builder->width)));
    for (unsigned index = 0; index < opcode_type_index_count(query->opcode); index++) {
        for (uint32_t i = 0; i < builder->named.count && index != principal; i++) {
            Instance other = instance;
            other.query.types[index] = builder->named.items[i];
            if (is_provable_type(builder->named.items[i]) && query_makes_sense(&other.query) &&
                is_users_action(rules_get_action(builder->factory->rules, &other.query).rule))
                add_if_valid(builder, other);
        }
    }
}

static void add_with_every_immediate(InstanceBuilder *builder, Instance instance, int64_t first, int64_t last)
{
    for (instance.immediate = first; instance.immediate <= last; instance.immediate++)
        add_instance(builder, instance);
}

static void add_with_types(InstanceBuilder *builder, Instance instance, Type first, Type second)
{
    instance.query.types[0] = first;
    instance.query.types[1] = second;
    add_instance(builder, instance);
}

static void add_with_immediates(InstanceBuilder *builder, Instance instance, const int64_t *immediates,
                                size_t count)
{
    for (size_t i = 0; i < count; i++) {
        instance.immediate = immediates[i];
        add_instance(builder, instance);
    }
}

static void add_with_constants(InstanceBuilder *builder, Instance instance, const int64_t *constants,
                               size_t count)
{
    add_instance(builder, instance);
    for (size_t i = 0; i < count && (builder->lanes == 1 || builder->is_thorough); i++) {
        instance.constant = wide_from_signed(builder->arena, builder->width, constants[i]);
        if (!constants[i] || !wide_is_zero(instance.constant)) /* Truncation must not make a divisor 0. */
            add_instance(builder, instance);
    }
}

#define ADD_WITH(what, builder, instance, ...)                         \
    add_with_##what(builder, instance, (const int64_t[]){__VA_ARGS__}, \
                    sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

/* The widths on the other side of a cast: below, at and above the usual sizes of registers. */
static const uint32_t other_widths[] = {1, 8, 13, 32, 33, 64, 128, 200};

static void add_accesses(InstanceBuilder *builder, Instance instance, uint32_t bits_in_memory)
{
    instance.query.types[1] = module_pointer_type(builder->factory->module);
    instance.query.memory_type = scalar_type(bits_in_memory);
    for (uint64_t alignment = next_power_of_two(divide_up((uint64_t)builder->lanes * bits_in_memory, 8));
         alignment; alignment /= 2) {
        instance.query.alignment_bits = 8 * (uint32_t)alignment;
        add_instance(builder, instance);
    }
}

static void add_conversions(InstanceBuilder *builder, Instance instance)
{
    Opcode opcode = instance.query.opcode;
    Type type = instance.query.types[0], pointer = module_pointer_type(builder->factory->module);
    if (opcode == G_PTRTOINT || opcode == G_INTTOPTR) {
        add_with_types(builder, instance, opcode == G_PTRTOINT ? type : pointer,
                       opcode == G_PTRTOINT ? pointer : type);
    } else if (opcode_is(opcode, COUNTS_BITS)) {
        add_with_types(builder, instance, type, type);
        add_with_types(builder, instance, s32, type);
    } else if (opcode == G_LOAD) {
        add_accesses(builder, instance, builder->width);
    } else if (opcode_is(opcode, FLOATING) || builder->lanes > 1) {
        for (uint32_t bits = 8; bits <= (builder->lanes > 1 ? 64 : 128); bits *= 2)
            if (opcode_is(opcode, LOADS))
                add_accesses(builder, instance, bits);
            else
                add_with_types(builder, instance, type, scalar_type(bits));
    } else {
        for (size_t i = 0; i < COUNT_OF(other_widths); i++)
            if (opcode_is(opcode, LOADS))
                add_accesses(builder, instance, other_widths[i]);
            else
                add_with_types(builder, instance, type, scalar_type(other_widths[i]));
    }
}

static void add_fields(InstanceBuilder *builder, Instance instance)
{
    for (size_t i = 0; i < COUNT_OF(other_widths); i++) {
        int64_t room = (int64_t)MAX(builder->width, other_widths[i]) - MIN(builder->width, other_widths[i]);
        instance.query.types[1] = scalar_type(other_widths[i]);
        ADD_WITH(immediates, builder, instance, 0, room / 2, room);
        if (builder->is_thorough)
            add_with_every_immediate(builder, instance, 1, room);
    }
}

static void add_shifts(InstanceBuilder *builder, Instance instance)
{
    int64_t width = builder->width;
    Type type = instance.query.types[0];
    if (instance.query.opcode == G_PTR_ADD || instance.query.opcode == G_PTRMASK) {
        add_with_types(builder, instance, module_pointer_type(builder->factory->module), type);
        return;
    }
    instance.query.types[1] = type;
    ADD_WITH(constants, builder, instance, 1, width / 2, width - 1);
    add_with_types(builder, instance, type, s8);
}

/* Adds instances whose other type indices have their usual types. This serves pointers, floating point and
 * the opcodes that rearrange lanes. */
static void add_completed(InstanceBuilder *builder, Opcode opcode, Type type)
{
    Instance instance = {{.opcode = (uint16_t)opcode}};
    instance.query.types[principal_index(opcode, type)] = type;
    if (!complete_instance(builder->factory, &instance))
        return;
    builder->lanes = 1;
    if (opcode == G_FCMP || opcode == G_ICMP) {
        add_with_every_immediate(builder, instance, opcode == G_FCMP ? FCMP_FALSE : ICMP_EQ,
                                 opcode == G_FCMP ? FCMP_TRUE : ICMP_SLE);
    } else if (opcode == G_IS_FPCLASS) { /* The immediate is a set of ten classes. */
        ADD_WITH(immediates, builder, instance, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 3, 504);
        add_with_every_immediate(builder, instance, 0, builder->is_thorough ? 1023 : 0);
    } else {
        bool has_offset =
            opcode_has_signature(opcode, SIGNATURE_EXTRACT) || opcode_has_signature(opcode, SIGNATURE_INSERT);
        /* The immediate counts bits for G_EXTRACT and G_INSERT, and lanes otherwise. */
        uint32_t unit = opcode == G_EXTRACT || opcode == G_INSERT ? builder->width : 1;
        for (int64_t lane = 0; lane < (has_offset ? type_lanes(type) : 1); lane++)
            ADD_WITH(immediates, builder, instance, lane * unit);
    }
}

static void add_instances(InstanceBuilder *builder, Opcode opcode, Type whole)
{
    uint32_t width = builder->width;
    Type type = scalar_type(width);
    int64_t w = width;
    Instance instance = {{{type}, .opcode = (uint16_t)opcode}};
    bool is_of_bits = type_is_scalar(whole) && opcode_is(opcode, ARTIFACT) && opcode_is(opcode, REARRANGES);
    if (type_is_pointer(type_element(whole)) || (opcode_is(opcode, REARRANGES | REDUCES) && !is_of_bits) ||
        (opcode_is(opcode, FLOATING) && !opcode_has_signature(opcode, SIGNATURE_CONVERT))) {
        add_completed(builder, opcode, whole);
        return;
    }
    switch (shared_opcodes[opcode].signature) {
    case SIGNATURE_BINARY:
    case SIGNATURE_BINARY_PAIR:
        /* Constants that give trivial cases, shifts, and magic-number expansions. */
        if (opcode == G_MUL ||
            (opcode_is(opcode, DIVIDES) && !opcode_has_signature(opcode, SIGNATURE_FIXED_POINT)))
            ADD_WITH(constants, builder, instance, 1, -1, 16, -16, 7, 10);
        add_instance(builder, instance);
        break;
    case SIGNATURE_CONSTANT:
        ADD_WITH(immediates, builder, instance, 1, -2, 0x123456789abcdef1, -0x123456789abcdef1);
        break;
    case SIGNATURE_UNARY_IMMEDIATE: add_with_every_immediate(builder, instance, 1, w - 1); break;
    case SIGNATURE_FIXED_POINT:
        ADD_WITH(immediates, builder, instance, 0, w / 2, w - 1);
        if (builder->is_thorough)
            add_with_every_immediate(builder, instance, 1, w);
        break;
    case SIGNATURE_SHIFT:
    case SIGNATURE_FUNNEL: add_shifts(builder, instance); break;
    case SIGNATURE_BIT_FIELD: add_with_types(builder, instance, type, type); break;
    case SIGNATURE_OVERFLOW:
    case SIGNATURE_CARRY:
    case SIGNATURE_SELECT: add_with_types(builder, instance, type, s1); break;
    case SIGNATURE_THREE_WAY:
        add_with_types(builder, instance, scalar_type(2), type);
        add_with_types(builder, instance, s32, type);
        break;
    case SIGNATURE_COMPARE:
        instance.query = (LegalityQuery){{s1, type}, .opcode = G_ICMP};
        for (instance.immediate = ICMP_EQ; instance.immediate <= ICMP_SLE; instance.immediate++)
            ADD_WITH(constants, builder, instance, 0, -1);
        break;
    case SIGNATURE_MERGE:
    case SIGNATURE_UNMERGE:
        for (uint64_t count = 2; count <= 3; count++)
            add_with_types(builder, instance, opcode == G_MERGE_VALUES ? scalar_type(count * width) : type,
                           opcode == G_MERGE_VALUES ? type : scalar_type(count * width));
        break;
    case SIGNATURE_CONVERT: add_conversions(builder, instance); break;
    case SIGNATURE_EXTRACT:
    case SIGNATURE_INSERT: add_fields(builder, instance); break;
    case SIGNATURE_STORE: add_accesses(builder, instance, width); break;
    default: add_instance(builder, instance); break;
    }
}

static InstanceList build_list(InstanceBuilder *builder, Opcode opcode, Type type)
{
    builder->width = type_element_bits(type);
    builder->lanes = type_lanes(type);
    builder->is_thorough |= add_types_of_user_actions(builder->factory->rules, opcode, &builder->named);
    add_instances(builder, opcode, type);
    return builder->list;
}

InstanceList instances_of(Arena *arena, HarnessFactory *factory, Opcode opcode, Type type, bool is_thorough)
{
    return build_list(&(InstanceBuilder){arena, factory, .is_thorough = is_thorough}, opcode, type);
}

bool has_instances(Arena *arena, HarnessFactory *factory, Opcode opcode, Type type)
{
    return build_list(&(InstanceBuilder){arena, factory, .stops_at_first = true}, opcode, type).count;
}
