#include "support/nearest.h"

enum { LONGEST_NAME = 64 };

static size_t normalize(Text name, char *letters)
{
    size_t count = 0;
    for (size_t i = 0; i < name.length && count < LONGEST_NAME; i++)
        if (name.data[i] != '_')
            letters[count++] = (char)(name.data[i] | 0x20);
    return count;
}

/* The edits that make `a` into `b`. A letter that is missing costs less than a wrong one, as names are more
 * often cut short than made up, and so do two that are swapped. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    enum { MISSING = 2, SWAPPED = 2, WRONG = 3 };
    uint16_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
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
    char written[LONGEST_NAME], valid[LONGEST_NAME];
    size_t written_length = normalize(nearest->written, written), valid_length = normalize(name, valid);
    size_t distance = edit_distance(written, written_length, valid, valid_length);
    if (!nearest->name.length || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}
