/* Size-versioned structs and NULL checks for the public API. */
#include "support/caller.h"

/* No struct will grow past this, so a larger size must be uninitialized. */
enum { MAX_STRUCT_SIZE = 1024 };

/* Reads the `size` field, with which every public struct starts. */
static size_t size_in(const void *given)
{
    return *(const size_t *)given;
}

/* Whether a struct could have this size. The usual mistakes are to leave the size at 0, and to give the size
 * of a pointer. */
static bool is_plausible(size_t size)
{
    return size > sizeof(void *) && size <= MAX_STRUCT_SIZE && size % sizeof(size_t) == 0;
}

bool has_sound_size(const void *given, size_t own_size)
{
    bool is_sound = is_plausible(size_in(given));
    for (size_t i = own_size; is_sound && i < size_in(given); i++)
        is_sound = !((const char *)given)[i];
    return is_sound;
}

static bool refuse_size(Context *context, size_t size)
{
    return fail(context, NOWHERE,
                "a struct gives its size as %zu; set its field `size` to sizeof of the struct", size);
}

bool take_options(Context *context, void *full, size_t full_size, const void *given)
{
    if (!given)
        return true;
    if (!is_plausible(size_in(given)))
        return refuse_size(context, size_in(given));
    if (!has_sound_size(given, full_size))
        return fail(context, NOWHERE, "a struct sets options that are newer than gisel %s", gisel_version());
    memcpy(full, given, MIN(full_size, size_in(given)));
    memcpy(full, &full_size, sizeof full_size);
    return true;
}

bool has_result_size(Context *context, const void *wanted)
{
    return !wanted || is_plausible(size_in(wanted)) || refuse_size(context, size_in(wanted));
}

void give_result(void *wanted, const void *full, size_t full_size)
{
    if (wanted)
        memcpy((size_t *)wanted + 1, (const size_t *)full + 1,
               MIN(size_in(wanted), full_size) - sizeof(size_t));
}

bool is_given(Context *context, const void *pointer, const char *what)
{
    return pointer || fail(context, NOWHERE, "got NULL for %s", what);
}

bool is_list_given(Context *context, const void *items, size_t count, const char *what)
{
    return !count || is_given(context, items, what);
}

bool are_strings_given(Context *context, const char *const *strings, size_t count, const char *what)
{
    bool holds = is_list_given(context, (const void *)strings, count, what);
    for (size_t i = 0; holds && i < count; i++)
        holds = strings[i] || fail(context, NOWHERE, "got NULL for one of %s", what);
    return holds;
}
