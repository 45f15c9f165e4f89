/* An action may look at more than the types: at a flag, a condition, an alignment or a constant. So each
 * opcode comes in the forms that have expansions of their own, and the verifier sorts out those that cannot
 * be. */
#include "rulecheck/prove/instances.h"

#include "mir/semantics/semantics.h"

typedef struct Maker {
    Arena *arena;
    Prober *prober;
    SubjectList list;
    uint32_t width;
} Maker;

bool is_provable(Opcode opcode)
{
    switch (opcode) {
    case G_PHI:
    case G_CONSTANT:
    case G_MERGE_VALUES:
    case G_UNMERGE_VALUES:
    case G_EXTRACT:
    case G_INSERT:
    case G_LOAD:
    case G_SEXTLOAD:
    case G_ZEXTLOAD:
    case G_STORE: return true;
    case G_ADDRSPACE_CAST: return false;
    default: return opcode_is(opcode, LANEWISE) && !opcode_is(opcode, FLOATING);
    }
}

static bool is_listed(const Maker *maker, const Subject *subject)
{
    for (const Subject *other = maker->list.items; other != maker->list.items + maker->list.count; other++)
        if (memcmp(&other->query, &subject->query, sizeof(LegalityQuery)) == 0 &&
            other->immediate == subject->immediate && other->constant.bits == subject->constant.bits &&
            wide_equal(other->constant, subject->constant))
            return true;
    return false;
}

/* Each flag stands alone, since one could hide that another is kept where it no longer holds. */
static void add_subject(Maker *maker, Subject subject)
{
    Probe probe;
    subject.has_immediate = true;
    bool is_new = probe_build(maker->prober, &subject, &probe) && !is_listed(maker, &subject);
    probe_destroy(&probe);
    if (!is_new)
        return;
    ARRAY_PUSH(maker->arena, maker->list, subject);
    for (uint32_t flags = poison_flags_of(subject.query.opcode); flags; flags &= flags - 1) {
        subject.flags = flags & (0 - flags);
        ARRAY_PUSH(maker->arena, maker->list, subject);
    }
}

static void add_with_types(Maker *maker, Subject subject, Type first, Type second)
{
    subject.query.types[0] = first;
    subject.query.types[1] = second;
    add_subject(maker, subject);
}

static void add_with_immediates(Maker *maker, Subject subject, const int64_t *immediates, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        subject.immediate = immediates[i];
        add_subject(maker, subject);
    }
}

static void add_with_constants(Maker *maker, Subject subject, const int64_t *constants, size_t count)
{
    add_subject(maker, subject);
    for (size_t i = 0; i < count; i++) {
        subject.constant = wide_from_signed(maker->arena, maker->width, constants[i]);
        if (!constants[i] || !wide_is_zero(subject.constant)) /* Or a divisor could become 0. */
            add_subject(maker, subject);
    }
}

#define ADD_WITH(what, maker, subject, ...)                         \
    add_with_##what(maker, subject, (const int64_t[]){__VA_ARGS__}, \
                    sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

/* For the other side of a cast: below, at and above the sizes of registers. */
static const uint32_t other_widths[] = {1, 8, 13, 32, 33, 64, 128, 200};

static void add_accesses(Maker *maker, Subject subject, uint32_t bits_in_memory)
{
    subject.query.types[1] = module_pointer_type(maker->prober->module);
    subject.query.memory_type = scalar_type(bits_in_memory);
    for (uint64_t alignment = next_power_of_two(divide_up(bits_in_memory, 8)); alignment; alignment /= 2) {
        subject.query.alignment_bits = 8 * (uint32_t)alignment;
        add_subject(maker, subject);
    }
}

static void add_conversions(Maker *maker, Subject subject)
{
    Opcode opcode = subject.query.opcode;
    Type type = subject.query.types[0], pointer = module_pointer_type(maker->prober->module);
    if (opcode == G_PTRTOINT || opcode == G_INTTOPTR) {
        add_with_types(maker, subject, opcode == G_PTRTOINT ? type : pointer,
                       opcode == G_PTRTOINT ? pointer : type);
    } else if (opcode_is(opcode, COUNTS_BITS)) {
        add_with_types(maker, subject, type, type);
        add_with_types(maker, subject, s32, type);
    } else if (opcode == G_LOAD) {
        add_accesses(maker, subject, maker->width);
    } else {
        for (size_t i = 0; i < COUNT_OF(other_widths); i++)
            if (opcode_is(opcode, LOADS))
                add_accesses(maker, subject, other_widths[i]);
            else
                add_with_types(maker, subject, type, scalar_type(other_widths[i]));
    }
}

static void add_fields(Maker *maker, Subject subject)
{
    for (size_t i = 0; i < COUNT_OF(other_widths); i++) {
        int64_t room = (int64_t)MAX(maker->width, other_widths[i]) - MIN(maker->width, other_widths[i]);
        subject.query.types[1] = scalar_type(other_widths[i]);
        ADD_WITH(immediates, maker, subject, 0, room / 2, room);
    }
}

static void add_shifts(Maker *maker, Subject subject)
{
    int64_t width = maker->width;
    Type type = subject.query.types[0];
    if (subject.query.opcode == G_PTR_ADD || subject.query.opcode == G_PTRMASK) {
        add_with_types(maker, subject, module_pointer_type(maker->prober->module), type);
        return;
    }
    subject.query.types[1] = type;
    ADD_WITH(constants, maker, subject, 1, width / 2, width - 1);
    add_with_types(maker, subject, type, s8);
}

SubjectList subjects_for(Arena *arena, Prober *prober, Opcode opcode, uint32_t width)
{
    Maker maker = {arena, prober, .width = width};
    Type type = scalar_type(width);
    int64_t w = width;
    Subject subject = {{{type}, .opcode = (uint16_t)opcode}};
    switch (shared_opcodes[opcode].signature) {
    case SIGNATURE_BINARY:
    case SIGNATURE_BINARY_PAIR:
        if (opcode == G_MUL ||
            (opcode_is(opcode, DIVIDES) && !opcode_has_signature(opcode, SIGNATURE_FIXED_POINT)))
            ADD_WITH(constants, &maker, subject, 1, -1, 16, -16, 7, 10);
        add_subject(&maker, subject);
        break;
    case SIGNATURE_CONSTANT:
        ADD_WITH(immediates, &maker, subject, 1, -2, 0x123456789abcdef1, -0x123456789abcdef1);
        break;
    case SIGNATURE_UNARY_IMMEDIATE: ADD_WITH(immediates, &maker, subject, 1, 8, 32, w / 2, w - 1); break;
    case SIGNATURE_FIXED_POINT: ADD_WITH(immediates, &maker, subject, 0, w / 2, w - 1); break;
    case SIGNATURE_SHIFT:
    case SIGNATURE_FUNNEL: add_shifts(&maker, subject); break;
    case SIGNATURE_BIT_FIELD: add_with_types(&maker, subject, type, type); break;
    case SIGNATURE_OVERFLOW:
    case SIGNATURE_CARRY:
    case SIGNATURE_SELECT: add_with_types(&maker, subject, type, s1); break;
    case SIGNATURE_THREE_WAY:
        add_with_types(&maker, subject, scalar_type(2), type);
        add_with_types(&maker, subject, s32, type);
        break;
    case SIGNATURE_COMPARE:
        subject.query = (LegalityQuery){{s1, type}, .opcode = G_ICMP};
        for (subject.immediate = ICMP_EQ; subject.immediate <= ICMP_SLE; subject.immediate++)
            ADD_WITH(constants, &maker, subject, 0, -1);
        break;
    case SIGNATURE_MERGE:
    case SIGNATURE_UNMERGE:
        for (uint64_t count = 2; count <= 3; count++)
            add_with_types(&maker, subject, opcode == G_MERGE_VALUES ? scalar_type(count * width) : type,
                           opcode == G_MERGE_VALUES ? type : scalar_type(count * width));
        break;
    case SIGNATURE_CONVERT: add_conversions(&maker, subject); break;
    case SIGNATURE_EXTRACT:
    case SIGNATURE_INSERT: add_fields(&maker, subject); break;
    case SIGNATURE_STORE: add_accesses(&maker, subject, width); break;
    default: add_subject(&maker, subject); break;
    }
    return maker.list;
}
