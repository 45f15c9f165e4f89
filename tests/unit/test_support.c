#include "unit.h"

#include "support/diagnostic.h"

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

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, arrays_keep_their_items_as_they_grow);
    tcase_add_test(tests, an_impossible_size_fails_the_context);
    tcase_add_test(tests, a_table_finds_what_it_was_given);
    tcase_add_test(tests, numbers_print_and_parse_at_their_extremes);
    tcase_add_test(tests, escapes_decode_up_to_the_end);
    tcase_add_test(tests, the_first_error_points_into_a_file_saved_on_windows);
}
