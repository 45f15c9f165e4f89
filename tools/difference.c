/* Lines that stand once in each text are paired, the longest run of pairs that is in order on both sides is
 * kept, and equal lines next to those join them. In SSA form nearly every line stands once, so this finds
 * what a search for the shortest difference would, in n log n. */
#include "difference.h"

#include <stdlib.h>
#include <string.h>

#define NONE ((size_t)-1)

typedef struct Line {
    const char *text;
    size_t length;
    size_t twin;     /* For an old line that stands once in each text, the index of the new one. */
    size_t previous; /* In the best run of pairs that ends here; later, the next in the chosen run. */
} Line;

static size_t split_lines(const char *text, Line *lines)
{
    size_t count = 0;
    for (size_t length; *text; text += length + (text[length] == '\n'), count++) {
        length = strcspn(text, "\n");
        if (lines)
            lines[count] = (Line){text, length, NONE, NONE};
    }
    return count;
}

static int compare_text(const Line *a, const Line *b)
{
    return a->length != b->length ? (a->length < b->length ? -1 : 1) : memcmp(a->text, b->text, a->length);
}

static int compare_lines(const void *first, const void *second)
{
    const Line *a = *(Line *const *)first, *b = *(Line *const *)second;
    int order = compare_text(a, b);
    return order ? order : (a > b) - (a < b);
}

/* `lines` has the old ones, then the new. */
static void pair_unique_lines(Line *lines, size_t old_count, size_t count, Line **sorted)
{
    for (size_t i = 0; i < count; i++)
        sorted[i] = &lines[i];
    qsort((void *)sorted, count, sizeof(Line *), compare_lines);
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && compare_text(sorted[start], sorted[end]) == 0;)
            end++;
        if (end == start + 2 && sorted[start] < lines + old_count && sorted[start + 1] >= lines + old_count)
            sorted[start]->twin = (size_t)(sorted[start + 1] - lines);
    }
}

/* Returns the first old line of the run. `ends[n]` is the best last line of a run of n + 1 pairs. */
static size_t longest_ordered_run(Line *lines, size_t old_count, Line **ends)
{
    size_t longest = 0, first = NONE;
    for (size_t i = 0; i < old_count; i++) {
        if (lines[i].twin == NONE)
            continue;
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            size_t middle = (low + high) / 2;
            if (ends[middle]->twin < lines[i].twin)
                low = middle + 1;
            else
                high = middle;
        }
        lines[i].previous = low ? (size_t)(ends[low - 1] - lines) : NONE;
        ends[low] = &lines[i];
        longest += low == longest;
    }
    for (size_t at = longest ? (size_t)(ends[longest - 1] - lines) : NONE, previous; at != NONE;
         first = at, at = previous) {
        previous = lines[at].previous;
        lines[at].previous = first;
    }
    return first;
}

static void print_lines(FILE *out, char mark, const Line *line, const Line *end, bool in_color)
{
    const char *color = !in_color || mark == ' ' ? "" : mark == '-' ? "\033[31m" : "\033[32m";
    for (; line < end; line++)
        (void)fprintf(out, "%s%c%.*s%s\n", color, mark, (int)line->length, line->text,
                      *color ? "\033[0m" : "");
}

static void print_gap(FILE *out, const Line *old, const Line *old_end, const Line *new, const Line *new_end,
                      bool in_color)
{
    for (; old < old_end && new < new_end && compare_text(old, new) == 0; old++, new++)
        print_lines(out, ' ', old, old + 1, in_color);
    const Line *end = old_end;
    for (; old < old_end && new < new_end && compare_text(old_end - 1, new_end - 1) == 0; new_end--)
        old_end--;
    print_lines(out, '-', old, old_end, in_color);
    print_lines(out, '+', new, new_end, in_color);
    print_lines(out, ' ', old_end, end, in_color);
}

bool print_difference(FILE *out, const char *before, const char *after, bool in_color)
{
    size_t old_count = split_lines(before, NULL), count = old_count + split_lines(after, NULL);
    Line *lines = calloc(count + 1, sizeof *lines);
    Line **scratch = (Line **)calloc(count + 1, sizeof(Line *));
    bool has_memory = lines && scratch;
    if (has_memory) {
        split_lines(before, lines);
        split_lines(after, lines + old_count);
        pair_unique_lines(lines, old_count, count, scratch);
        size_t old = 0, new = old_count;
        for (size_t at = longest_ordered_run(lines, old_count, scratch); at != NONE;
             at = lines[at].previous) {
            print_gap(out, lines + old, lines + at, lines + new, lines + lines[at].twin, in_color);
            old = at;
            new = lines[at].twin;
        }
        print_gap(out, lines + old, lines + old_count, lines + new, lines + count, in_color);
    }
    free(lines);
    free((void *)scratch);
    return has_memory;
}
