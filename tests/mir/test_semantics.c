/* Tests wide integers, the opcodes' semantics and the float formats against the host's arithmetic. */
#include "tests/harness/unit.h"

#include "exec/host/floating.h"
#include "exec/host/memory.h"
#include "mir/function.h"

#include <math.h>

__extension__ typedef __int128 Signed128;

static Context *context;
static Arena arena;

static void set_up(void)
{
    context = gisel_context_create(NULL);
    arena = arena_make(context);
}

static void tear_down(void)
{
    arena_clear(&arena);
    gisel_context_destroy(context);
}

static Bits128 cut(Bits128 value, uint32_t bits)
{
    return value << (128 - bits) >> (128 - bits);
}

static Signed128 as_signed(Bits128 value, uint32_t bits)
{
    return (Signed128)(value << (128 - bits)) >> (128 - bits);
}

/* Of any length, and as often negative as not. */
static Bits128 some_number(uint64_t seed)
{
    Bits128 value = ((Bits128)mix(seed, 1) << 64 | mix(seed, 2)) >> mix(seed, 3) % 128;
    return mix(seed, 4) % 2 ? value : ~value;
}

#define EXPECT(wide, number) wrong += low_128_bits(wide) != cut(number, (wide).bits)

START_TEST(wide_integers_agree_with_native_ones)
{
    unsigned wrong = 0;
    for (uint32_t bits = 1; bits <= 128; bits++)
        for (uint64_t i = 0; i < 200; i++) {
            Bits128 x = cut(some_number(mix(bits, i)), bits), y = cut(some_number(mix(i, bits + 500)), bits);
            Wide a = wide_from_128_bits(&arena, bits, x), b = wide_from_128_bits(&arena, bits, y), rest;
            uint32_t amount = (uint32_t)(i % bits), other = 1 + (uint32_t)i % 128;
            EXPECT(wide_add(&arena, a, b), x + y);
            EXPECT(wide_subtract(&arena, a, b), x - y);
            EXPECT(wide_multiply(&arena, a, b), x * y);
            EXPECT(wide_and(&arena, a, b), x & y);
            EXPECT(wide_or(&arena, a, b), x | y);
            EXPECT(wide_xor(&arena, a, b), x ^ y);
            EXPECT(wide_divide(&arena, a, b, &rest), y ? x / y : ~(Bits128)0);
            EXPECT(rest, y ? x % y : x);
            EXPECT(wide_shift_left(&arena, a, amount), x << amount);
            EXPECT(wide_extract(&arena, a, amount, other, false), x >> amount);
            EXPECT(wide_extract(&arena, a, amount, other, true), (Bits128)(as_signed(x, bits) >> amount));
            wrong += wide_less(a, b) != (x < y) || wide_equal(a, b) != (x == y);
            wrong += wide_less_signed(a, b) != (as_signed(x, bits) < as_signed(y, bits));
            arena_clear(&arena);
        }
    ck_assert_uint_eq(wrong, 0);
}

static Outcome outcome_of(Opcode opcode, uint32_t flags, uint32_t result_bits, Wide x, Wide y)
{
    Domain domain = concrete_domain(&arena);
    Outcome outcome;
    if (!semantics_of(&domain, &(Operation){opcode, flags, {result_bits, 1}, 0, {x, y}}, &outcome))
        ck_abort_msg("%s has no meaning", shared_opcodes[opcode].name.data);
    return outcome;
}

START_TEST(division_is_undefined_by_zero_and_on_overflow)
{
    unsigned wrong = 0;
    for (int x = -16; x < 16; x++)
        for (int y = -16; y < 16; y++) {
            Wide a = wide_from_signed(&arena, 5, x), b = wide_from_signed(&arena, 5, y);
            Outcome quotient = outcome_of(G_SDIV, FLAG_EXACT, 5, a, b),
                    remainder = outcome_of(G_SREM, 0, 5, a, b);
            bool is_undefined = !y || (x == -16 && y == -1);
            wrong +=
                quotient.is_undefined.word != is_undefined || remainder.is_undefined.word != is_undefined;
            wrong += outcome_of(G_UREM, 0, 5, a, b).is_undefined.word != !y;
            if (is_undefined)
                continue;
            EXPECT(quotient.results[0], (Bits128)(x / y));
            EXPECT(remainder.results[0], (Bits128)(x % y));
            wrong += quotient.is_poison.word != (x % y != 0);
        }
    ck_assert_uint_eq(wrong, 0);
}

START_TEST(casts_and_pointers_know_their_ranges)
{
    unsigned wrong = 0;
    for (int x = -128; x < 128; x++) {
        Wide a = wide_from_signed(&arena, 8, x), none = {0};
        EXPECT(outcome_of(G_TRUNC_SSAT_S, 0, 4, a, none).results[0], (Bits128)MAX(-8, MIN(x, 7)));
        EXPECT(outcome_of(G_TRUNC_SSAT_U, 0, 4, a, none).results[0], (Bits128)MAX(0, MIN(x, 15)));
        EXPECT(outcome_of(G_TRUNC_USAT_U, 0, 4, a, none).results[0], (Bits128)MIN(x & 255, 15));
        EXPECT(outcome_of(G_CTLZ, 0, 3, a, none).results[0], (Bits128)(8 - active_bits_128(a.word)));
        wrong += outcome_of(G_TRUNC, FLAG_NSW, 4, a, none).is_poison.word != (x < -8 || x > 7);
        wrong += outcome_of(G_TRUNC, FLAG_NUW, 4, a, none).is_poison.word != (x < 0 || x > 15);
        wrong += outcome_of(G_ZEXT, FLAG_NNEG, 9, a, none).is_poison.word != (x < 0);
        for (int y = -128; y < 128; y++) {
            Outcome sum = outcome_of(G_PTR_ADD, FLAG_NUSW, 8, a, wide_from_signed(&arena, 8, y));
            EXPECT(sum.results[0], (Bits128)(x + y));
            wrong += sum.is_poison.word != ((x & 255) + y < 0 || (x & 255) + y > 255);
        }
    }
    ck_assert_uint_eq(wrong, 0);
}

START_TEST(atomic_updates_wrap_at_their_operand)
{
    Domain domain = concrete_domain(&arena);
    unsigned wrong = 0;
    for (unsigned x = 0; x < 16; x++)
        for (unsigned y = 0; y < 16; y++) {
            Wide a = wide_from_unsigned(&arena, 4, x), b = wide_from_unsigned(&arena, 4, y);
            EXPECT(semantics_of_combining(&domain, G_ATOMICRMW_UINC_WRAP, a, b), x >= y ? 0 : x + 1);
            EXPECT(semantics_of_combining(&domain, G_ATOMICRMW_UDEC_WRAP, a, b), x == 0 || x > y ? y : x - 1);
            EXPECT(semantics_of_combining(&domain, G_ATOMICRMW_USUB_COND, a, b), x >= y ? x - y : x);
            EXPECT(semantics_of_combining(&domain, G_ATOMICRMW_USUB_SAT, a, b), x >= y ? x - y : 0);
            EXPECT(semantics_of_combining(&domain, G_ATOMICRMW_NAND, a, b), ~(x & y));
            EXPECT(semantics_of_combining(&domain, G_VECREDUCE_SMAX, a, b), (x ^ 8) > (y ^ 8) ? x : y);
        }
    ck_assert_uint_eq(wrong, 0);
}

/* A symbolic domain sees only the primitives, so the short cuts must give what those give. */
START_TEST(short_cuts_agree_with_the_primitives)
{
    Domain quick = concrete_domain(&arena), plain = quick;
    plain.is_concrete = false;
    unsigned wrong = 0, known = 0;
    for (Opcode opcode = G_ADD; opcode <= G_SELECT; opcode++)
        for (uint32_t i = 0; i < 640; i++) {
            uint32_t bits = 1 + i % 64;
            Operation operation = {
                opcode, i % 3 ? 0 : UINT32_MAX, {bits, 1}, opcode == G_ICMP ? ICMP_EQ + i % 10 : i % bits};
            for (unsigned j = 0; j < 3; j++)
                operation.sources[j] =
                    wide_from_128_bits(&arena, bits, some_number(mix(i, j)) >> (i % 5 ? 0 : 123));
            Outcome a, b;
            if (!semantics_of(&quick, &operation, &a) || !semantics_of(&plain, &operation, &b))
                continue;
            known += i == 0;
            wrong += !wide_equal(a.results[0], b.results[0]) || a.is_poison.word != b.is_poison.word;
            arena_clear(&arena);
        }
    ck_assert_uint_eq(known, G_SELECT - G_ADD); /* All but G_FCMP. */
    ck_assert_uint_eq(wrong, 0);
}

typedef union Double {
    uint64_t bits;
    double number;
} Double;

typedef union Single {
    uint32_t bits;
    float number;
} Single;

START_TEST(conversions_round_as_the_host_does)
{
    unsigned wrong = 0;
    for (uint64_t i = 0; i < 100000; i++) {
        /* Near the range of float, with few enough bits that some are ties. */
        Double x = {.number = ldexp((double)((int64_t)mix(i, 0) >> (i % 48)), (int)(mix(i, 1) % 360) - 230)};
        Single narrow = {.number = (float)x.number};
        wrong += float_convert(FLOAT_DOUBLE, FLOAT_SINGLE, x.bits) != narrow.bits;
        wrong +=
            float_convert(FLOAT_SINGLE, FLOAT_DOUBLE, narrow.bits) != (Double){.number = narrow.number}.bits;
        wrong += float_convert(FLOAT_QUAD, FLOAT_DOUBLE, float_convert(FLOAT_DOUBLE, FLOAT_QUAD, x.bits)) !=
                 x.bits;

        Bits128 integer = some_number(i);
        Wide wide = wide_from_128_bits(&arena, 128, integer);
        wrong += float_from_integer(&arena, FLOAT_DOUBLE, wide, true) !=
                 (Double){.number = (double)(Signed128)integer}.bits;
        wrong +=
            float_from_integer(&arena, FLOAT_SINGLE, wide, false) != (Single){.number = (float)integer}.bits;

        bool fits;
        Wide whole = float_to_integer(&arena, float_unpack(FLOAT_DOUBLE, x.bits), 32, true, &fits);
        wrong += fits != (x.number > -2147483649.0 && x.number < 2147483648.0);
        EXPECT(whole, (Bits128)(fits ? (int32_t)x.number : x.number < 0 ? INT32_MIN : INT32_MAX));
        arena_clear(&arena);
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert(float_convert(FLOAT_SINGLE, FLOAT_HALF, (Single){.number = 65519}.bits) == 0x7bff);
    ck_assert(float_convert(FLOAT_SINGLE, FLOAT_HALF, (Single){.number = 65520}.bits) == 0x7c00);
    ck_assert(float_convert(FLOAT_SINGLE, FLOAT_BFLOAT, 0x3f818000) == 0x3f82);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, wide_integers_agree_with_native_ones);
    tcase_add_test(tests, division_is_undefined_by_zero_and_on_overflow);
    tcase_add_test(tests, casts_and_pointers_know_their_ranges);
    tcase_add_test(tests, atomic_updates_wrap_at_their_operand);
    tcase_add_test(tests, short_cuts_agree_with_the_primitives);
    tcase_add_test(tests, conversions_round_as_the_host_does);
}
