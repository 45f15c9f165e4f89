/* What every unit test program has. */
#ifndef TESTS_HARNESS_UNIT_H
#define TESTS_HARNESS_UNIT_H

#include <check.h>

/* Check's old name for ck_abort_msg. The library has a function of that name. */
#undef fail

/* Each test_NAME.c defines this, and adds its tests to the case. */
void add_tests(TCase *tests);

#endif
