/* Checks on the arguments of public functions. A check that takes a context fails it, and returns false, on a
 * bad argument. Public structs start with their own size, so that programs built with other headers keep
 * working. */
#ifndef SUPPORT_CALLER_H
#define SUPPORT_CALLER_H

#include "support/diagnostic.h"

/* Whether the caller's struct can be read as this library's, of `own_size` bytes. A larger struct from a
 * later header is accepted if the fields that are unknown here are zero. */
bool has_sound_size(const void *given, size_t own_size);

/* Copies the caller's struct, which may be NULL, over the defaults in `full`. The `?:` makes the compiler
 * check that the two have one type. */
#define TAKE_OPTIONS(context, full, given) take_options(context, full, sizeof *(full), 1 ? (given) : (full))
bool take_options(Context *context, void *full, size_t full_size, const void *given);
/* For a struct that the library fills in, and that may be NULL: has_result_size checks its size first, and
 * give_result then copies the fields that fit. */
bool has_result_size(Context *context, const void *wanted);
void give_result(void *wanted, const void *full, size_t full_size);

/* These refuse NULL, except for an empty list. `what` names the argument, as in "the name of a pass". */
bool is_given(Context *context, const void *pointer, const char *what);
bool is_list_given(Context *context, const void *items, size_t count, const char *what);
bool are_strings_given(Context *context, const char *const *strings, size_t count, const char *what);

#endif
