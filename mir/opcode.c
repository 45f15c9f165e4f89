/* The tables of shared opcodes and their signatures, expanded from the .def files, and of conditions. */
#include "mir/opcode.h"

const OpcodeInfo shared_opcodes[SHARED_OPCODE_COUNT] = {
    {TEXT_INITIALIZER("<none>"), 0, SIGNATURE_FREE, WIDENING_NONE},
/* Every row from G_ASSERT_SEXT on is generic. */
#define GISEL_OPCODE(name, signature, widening, properties)                    \
    {TEXT_INITIALIZER(#name),                                                  \
     (properties) | ((int)GISEL_##name >= GISEL_G_ASSERT_SEXT ? GENERIC : 0) | \
         (uint32_t)SIGNATURE_##signature << PROPERTY_BITS,                     \
     SIGNATURE_##signature, WIDENING_##widening},
#include <gisel/opcodes.def>
#undef GISEL_OPCODE
};

/* FIRST(slot, slots...) is the position of `slot` in a signature, or UINT8_MAX, as a constant expression. */
#define FIRST_OF_FIVE(slot, a, b, c, d, e, ...) \
    ((a) == (slot)   ? 0                        \
     : (b) == (slot) ? 1                        \
     : (c) == (slot) ? 2                        \
     : (d) == (slot) ? 3                        \
     : (e) == (slot) ? 4                        \
                     : UINT8_MAX)
#define FIRST(slot, ...) \
    FIRST_OF_FIVE(slot, __VA_ARGS__, SLOT_OTHER, SLOT_OTHER, SLOT_OTHER, SLOT_OTHER, SLOT_OTHER)

/* C has no empty initializer, so FREE and BARE list a slot that their slot_count leaves out. */
const GenericSignature generic_signatures[] = {
#define SIGNATURE(name, defs, variadic, ...)                                    \
    {defs,                                                                      \
     SIGNATURE_##name <= SIGNATURE_BARE ? 0 : sizeof((uint8_t[]){__VA_ARGS__}), \
     variadic,                                                                  \
     {__VA_ARGS__},                                                             \
     {FIRST(SLOT_T0, __VA_ARGS__), FIRST(SLOT_T1, __VA_ARGS__), FIRST(SLOT_T2, __VA_ARGS__)}},
#include "mir/signatures.def"
#undef SIGNATURE
};

_Static_assert(COUNT_OF(generic_signatures) <= 1U << (32 - PROPERTY_BITS),
               "signatures must fit the properties");

unsigned opcode_type_index_count(Opcode opcode)
{
    const GenericSignature *signature = generic_signature(opcode);
    unsigned count = 0;
    for (unsigned i = 0; i < signature->slot_count; i++)
        if (signature->slots[i] <= SLOT_T2)
            count = MAX(count, signature->slots[i] + 1U);
    return count;
}

static const char *const float_names[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                          "uno",   "ueq", "ugt", "uge", "ult", "ule", "une", "true"};

/* The name, the inverse and the swapped condition, in the order of Condition from ICMP_EQ on. */
// clang-format off
static const struct {
    const char *name;
    Condition inverse, swapped;
} integer_conditions[] = {
    {"eq",  ICMP_NE,  ICMP_EQ},  {"ne",  ICMP_EQ,  ICMP_NE},
    {"ugt", ICMP_ULE, ICMP_ULT}, {"uge", ICMP_ULT, ICMP_ULE}, {"ult", ICMP_UGE, ICMP_UGT}, {"ule", ICMP_UGT, ICMP_UGE},
    {"sgt", ICMP_SLE, ICMP_SLT}, {"sge", ICMP_SLT, ICMP_SLE}, {"slt", ICMP_SGE, ICMP_SGT}, {"sle", ICMP_SGT, ICMP_SGE},
};
// clang-format on

const char *condition_name(Condition condition)
{
    return condition <= FCMP_TRUE ? float_names[condition] : integer_conditions[condition - ICMP_EQ].name;
}

bool condition_from_name(Text name, bool is_float, Condition *condition)
{
    unsigned last = is_float ? FCMP_TRUE : ICMP_SLE;
    for (unsigned i = is_float ? FCMP_FALSE : ICMP_EQ; i <= last; i++) {
        *condition = (Condition)i;
        const char *spelling = condition_name(*condition);
        /* Each name has at least two letters, which rule out most of the others at once. */
        if (name.length >= 2 && memcmp(name.data, spelling, 2) == 0 && text_is(name, spelling))
            return true;
    }
    return false;
}

Condition condition_inverse(Condition condition)
{
    return condition <= FCMP_TRUE ? (Condition)(condition ^ FCMP_TRUE)
                                  : integer_conditions[condition - ICMP_EQ].inverse;
}

Condition condition_swapped(Condition condition)
{
    if (condition > FCMP_TRUE)
        return integer_conditions[condition - ICMP_EQ].swapped;
    /* Exchange the bits for "greater" and "less"; keep those for "equal" and "unordered". */
    return (Condition)((condition & FCMP_UEQ) | (condition & FCMP_OGT) << 1 | (condition & FCMP_OLT) >> 1);
}
