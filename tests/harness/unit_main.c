#include "tests/harness/unit.h"

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc ? argv[0] : "gisel");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 0); /* The runner has a limit; speed is for the benchmark to judge. */
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? 1 : 0;
}
