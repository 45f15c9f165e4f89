#include "tests/harness/unit.h"

#include "support/diagnostic.h"
#include "support/hash_set.h"
#include "support/sort.h"
#include "support/wide.h"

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

START_TEST(arrays_keep_their_items_as_they_grow)
{
    ARRAY(uint32_t) numbers = {0};
    for (uint32_t i = 0; i < 100000; i++)
        ARRAY_PUSH(&arena, numbers, i * 3);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < numbers.count; i++)
        wrong += numbers.items[i] != i * 3;
    ck_assert_uint_eq(numbers.count, 100000);
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(an_impossible_size_fails_the_context)
{
    ck_assert_ptr_null(arena_allocate_zeroed(&arena, SIZE_MAX / 2, 4));
    ck_assert_str_eq(gisel_context_error(context), "error: out of memory\n");
}
END_TEST

START_TEST(a_table_finds_what_it_was_given)
{
    Table table = {0};
    static char keys[1000];
    memset(keys, 'k', sizeof keys);
    for (size_t length = 0; length < sizeof keys; length += 2)
        table_insert(&arena, &table, (Text){keys, length})->value = keys + length;
    for (size_t length = 0; length < sizeof keys; length++)
        ck_assert_ptr_eq(table_find(&table, (Text){keys, length}), length % 2 ? NULL : keys + length);
}
END_TEST

static bool is_same_number(const void *item, const void *key)
{
    return *(const uint32_t *)item == *(const uint32_t *)key;
}

/* Adds the numbers, four to each hash, and returns how many were there already. */
static uint32_t add_numbers(HashSet *set, uint32_t *numbers, uint32_t count)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = i;
        HashEntry *entry = hash_set_insert(set, i / 4, is_same_number, &numbers[i]);
        found += entry->item != NULL;
        entry->item = &numbers[i];
    }
    return found;
}

START_TEST(a_hash_set_keeps_its_items_until_it_is_cleared)
{
    static uint32_t numbers[5000];
    HashSet set = hash_set_make(&arena);
    ck_assert_uint_eq(add_numbers(&set, numbers, 1000), 0);
    ck_assert_uint_eq(add_numbers(&set, numbers, 2000), 1000);
    hash_set_clear(&set);
    ck_assert_uint_eq(add_numbers(&set, numbers, 100), 0);
    ck_assert_uint_eq(add_numbers(&set, numbers, 5000), 100); /* Growth must not revive cleared entries. */
    ck_assert_uint_eq(set.count, 5000);
}
END_TEST

START_TEST(numbers_print_and_parse_at_their_extremes)
{
    Buffer buffer = buffer_make(context);
    put_signed(&buffer, INT64_MIN);
    put_char(&buffer, ' ');
    put_unsigned(&buffer, UINT64_MAX);
    put_char(&buffer, ' ');
    put_unsigned(&buffer, 0);
    ck_assert_str_eq(buffer_string(&buffer), "-9223372036854775808 18446744073709551615 0");
    buffer_release(&buffer);
    uint64_t value;
    ck_assert(text_to_unsigned(TEXT("18446744073709551615"), &value) && value == UINT64_MAX);
    ck_assert(!text_to_unsigned(TEXT("18446744073709551616"), &value));
    ck_assert(!text_to_unsigned(TEXT(""), &value));
}
END_TEST

START_TEST(escapes_decode_up_to_the_end)
{
    ck_assert(text_is(text_unescape(&arena, TEXT("a\\\\b\\22")), "a\\b\""));
    ck_assert(text_is(text_unescape(&arena, TEXT("a\\2")), "a\\2"));
}
END_TEST

START_TEST(the_first_error_points_into_a_file_saved_on_windows)
{
    const Source *source = source_from_memory(&arena, "a.ll", TEXT("\xef\xbb\xbfone\r\n\ttwo three\r\n"));
    fail(context, location_at(source, strstr(source->text.data, "three")), "no %d", 3);
    fail(context, NOWHERE, "a later one");
    ck_assert_str_eq(gisel_context_error(context), "a.ll:2:6: error: no 3\n\ttwo three\n\t    ^\n");
}
END_TEST

/* Words at their extremes are what makes the guess of a digit too large. */
static Wide extreme_number(uint64_t *random, uint32_t bits)
{
    uint64_t words[5] = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        *random = *random * 6364136223846793005U + 1442695040888963407U;
        const uint64_t choices[] = {0,          1,       INT64_MAX,    1ULL << 63, UINT64_MAX - 1,
                                    UINT64_MAX, *random, *random >> 20};
        words[i] = choices[*random >> 61];
    }
    return wide_from_words(&arena, bits, words, 1 + (*random >> 40) % COUNT_OF(words));
}

START_TEST(wide_division_undoes_multiplication)
{
    uint64_t random = 1;
    unsigned wrong = 0;
    for (uint32_t i = 0; i < 20000; i++, arena_clear(&arena)) {
        uint32_t bits = i % 2 ? 320 : 65 + i % 255;
        Wide a = extreme_number(&random, bits), b = extreme_number(&random, bits), rest;
        Wide quotient = wide_extract(&arena, wide_divide(&arena, a, b, &rest), 0, 2 * bits, false);
        Wide product = wide_multiply(&arena, quotient, wide_extract(&arena, b, 0, 2 * bits, false));
        Wide expected = wide_extract(&arena, wide_subtract(&arena, a, rest), 0, 2 * bits, false);
        wrong += !wide_equal(product, expected) || !(wide_less(rest, b) || wide_is_zero(b));
    }
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(sorting_is_stable_at_every_length)
{
    enum { LONGEST = 70 };
    char places[LONGEST];
    for (size_t count = 0; count <= LONGEST; count++) {
        SortItem items[LONGEST];
        for (size_t i = 0; i < count; i++)
            items[i] = (SortItem){hash_mix(count, i) % 9 << 60, &places[i]};
        const SortItem *sorted = sort_by_key(items, count, &arena);
        for (size_t i = 0; i < count; i++) {
            const char *place = sorted[i].object;
            ck_assert_uint_eq(sorted[i].key, hash_mix(count, (size_t)(place - places)) % 9 << 60);
            ck_assert(!i || sorted[i - 1].key < sorted[i].key ||
                      (sorted[i - 1].key == sorted[i].key && (const char *)sorted[i - 1].object < place));
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, arrays_keep_their_items_as_they_grow);
    tcase_add_test(tests, an_impossible_size_fails_the_context);
    tcase_add_test(tests, a_table_finds_what_it_was_given);
    tcase_add_test(tests, a_hash_set_keeps_its_items_until_it_is_cleared);
    tcase_add_test(tests, sorting_is_stable_at_every_length);
    tcase_add_test(tests, numbers_print_and_parse_at_their_extremes);
    tcase_add_test(tests, wide_division_undoes_multiplication);
    tcase_add_test(tests, escapes_decode_up_to_the_end);
    tcase_add_test(tests, the_first_error_points_into_a_file_saved_on_windows);
}
