/* Checks on what the caller of a public function gives it. Each fails the context and returns false. */
#ifndef SUPPORT_CALLER_H
#define SUPPORT_CALLER_H

#include "support/diagnostic.h"

/* Whether a struct whose first field is its size can be taken for one of `own_size` bytes. One from a later
 * header can, if it leaves the fields that are unknown here at zero. */
bool has_sound_size(const void *given, size_t own_size);

/* Copies such a struct, which may be NULL, over the defaults in `full`. */
#define TAKE_OPTIONS(context, full, given) take_options(context, full, sizeof *(full), 1 ? (given) : (full))
bool take_options(Context *context, void *full, size_t full_size, const void *given);
/* For a struct that is to be filled in, and may be NULL. */
bool has_result_size(Context *context, const void *wanted);
void give_result(void *wanted, const void *full, size_t full_size);

/* `what` is such as "the name of a pass". A list is given if it is empty. */
bool is_given(Context *context, const void *pointer, const char *what);
bool is_list_given(Context *context, const void *items, size_t count, const char *what);
bool are_strings_given(Context *context, const char *const *strings, size_t count, const char *what);

#endif
