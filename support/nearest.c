/* Suggestions for misspelt names, by a weighted Damerau-Levenshtein distance. */
#include "support/nearest.h"

enum { MAX_NAME_LENGTH = 64 };

/* Copies the name in lower case and without underscores. Returns the length. */
static size_t normalize(Text name, char *letters)
{
    size_t count = 0;
    for (size_t i = 0; i < name.length && count < MAX_NAME_LENGTH; i++)
        if (name.data[i] != '_')
            letters[count++] = (char)(name.data[i] | 0x20);
    return count;
}

/* The cost of editing `a` into `b`. A missing letter, or two swapped ones, cost less than a wrong or extra
 * letter, since names are more often cut short or mistyped than made up. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    enum { MISSING = 2, SWAPPED = 2, WRONG = 3 };
    uint16_t cost[MAX_NAME_LENGTH + 1][MAX_NAME_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int least = (int)(i * WRONG + j * MISSING);
            if (i && j) {
                least = MIN(cost[i - 1][j] + WRONG, cost[i][j - 1] + MISSING);
                least = MIN(least, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : WRONG));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, cost[i - 2][j - 2] + SWAPPED);
            cost[i][j] = (uint16_t)least;
        }
    }
    return cost[a_length][b_length];
}

void nearest_offer(Nearest *nearest, Text name)
{
    char written[MAX_NAME_LENGTH], valid[MAX_NAME_LENGTH];
    size_t written_length = normalize(nearest->written, written), valid_length = normalize(name, valid);
    size_t distance = edit_distance(written, written_length, valid, valid_length);
    if (!nearest->name.length || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}

void put_unknown(Buffer *out, const char *what, const Nearest *nearest)
{
    put_format(out, "no %s is named '%.*s'; ", what, TEXT_FORMAT(nearest->written));
    if (nearest->name.length)
        put_format(out, "the nearest is '%.*s'", TEXT_FORMAT(nearest->name));
    else
        put_string(out, "there are none");
}

bool fail_unknown(Context *context, Location location, const char *what, const Nearest *nearest)
{
    Buffer message = buffer_make(context);
    put_unknown(&message, what, nearest);
    report(context, GISEL_ERROR, location, buffer_string(&message));
    buffer_release(&message);
    return false;
}
