/* Bram Cohen's patience diff. Lines that occur exactly once in each text are paired, the longest increasing
 * subsequence of those pairs is kept as anchors, and equal lines next to an anchor match too. In SSA form
 * nearly every line is unique, so the result is close to a shortest diff, in time n log n. */
#include "difference.h"

#include <stdlib.h>
#include <string.h>

#define NONE ((size_t)-1)

typedef struct DiffLine {
    const char *text;
    size_t length;
    size_t partner; /* For an old line that is unique in each text, the index of the equal new line. */
    size_t link;    /* The previous line in the best subsequence that ends here; finally, the next anchor. */
} DiffLine;

/* Counts the lines, and stores them unless `lines` is NULL. */
static size_t split_lines(const char *text, DiffLine *lines)
{
    size_t count = 0;
    for (; *text; count++) {
        size_t length = strcspn(text, "\n");
        if (lines)
            lines[count] = (DiffLine){text, length, NONE, NONE};
        text += text[length] ? length + 1 : length;
    }
    return count;
}

static int compare_text(const DiffLine *a, const DiffLine *b)
{
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return memcmp(a->text, b->text, a->length);
}

static int compare_lines(const void *first, const void *second)
{
    const DiffLine *a = *(DiffLine *const *)first, *b = *(DiffLine *const *)second;
    int order = compare_text(a, b);
    return order ? order : (a > b) - (a < b);
}

/* `lines` holds the old lines and then the new ones. Sorting brings equal lines together, old before new. */
static void pair_unique_lines(DiffLine *lines, size_t old_count, size_t count, DiffLine **sorted)
{
    for (size_t i = 0; i < count; i++)
        sorted[i] = &lines[i];
    qsort((void *)sorted, count, sizeof(DiffLine *), compare_lines);
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && compare_text(sorted[start], sorted[end]) == 0;)
            end++;
        if (end == start + 2 && sorted[start] < lines + old_count && sorted[start + 1] >= lines + old_count)
            sorted[start]->partner = (size_t)(sorted[start + 1] - lines);
    }
}

/* Finds the longest increasing subsequence of partners by patience sorting, and returns its first line.
 * `ends[n]` is the line with the least partner that ends a subsequence of n + 1 pairs. */
static size_t find_anchors(DiffLine *lines, size_t old_count, DiffLine **ends)
{
    size_t longest = 0, first = NONE;
    for (size_t i = 0; i < old_count; i++) {
        if (lines[i].partner == NONE)
            continue;
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            size_t middle = (low + high) / 2;
            if (ends[middle]->partner < lines[i].partner)
                low = middle + 1;
            else
                high = middle;
        }
        lines[i].link = low ? (size_t)(ends[low - 1] - lines) : NONE;
        ends[low] = &lines[i];
        if (low == longest)
            longest++;
    }
    size_t at = longest ? (size_t)(ends[longest - 1] - lines) : NONE;
    while (at != NONE) { /* Reverse the links. */
        size_t previous = lines[at].link;
        lines[at].link = first;
        first = at;
        at = previous;
    }
    return first;
}

static void print_lines(FILE *out, char mark, const DiffLine *line, const DiffLine *end, bool in_color)
{
    const char *color = "";
    if (in_color && mark != ' ')
        color = mark == '-' ? "\033[31m" : "\033[32m";
    for (; line < end; line++)
        (void)fprintf(out, "%s%c%.*s%s\n", color, mark, (int)line->length, line->text,
                      *color ? "\033[0m" : "");
}

/* Prints the lines from one anchor up to the next: a common prefix, the changes, and a common suffix. */
static void print_gap(FILE *out, const DiffLine *old, const DiffLine *old_end, const DiffLine *new,
                      const DiffLine *new_end, bool in_color)
{
    for (; old < old_end && new < new_end && compare_text(old, new) == 0; old++, new++)
        print_lines(out, ' ', old, old + 1, in_color);
    const DiffLine *end = old_end;
    for (; old < old_end && new < new_end && compare_text(old_end - 1, new_end - 1) == 0; new_end--)
        old_end--;
    print_lines(out, '-', old, old_end, in_color);
    print_lines(out, '+', new, new_end, in_color);
    print_lines(out, ' ', old_end, end, in_color);
}

bool print_difference(FILE *out, const char *before, const char *after, bool in_color)
{
    size_t old_count = split_lines(before, NULL), count = old_count + split_lines(after, NULL);
    DiffLine *lines = calloc(count + 1, sizeof *lines);
    DiffLine **scratch = (DiffLine **)calloc(count + 1, sizeof(DiffLine *));
    bool has_memory = lines && scratch;
    if (has_memory) {
        split_lines(before, lines);
        split_lines(after, lines + old_count);
        pair_unique_lines(lines, old_count, count, scratch);
        size_t old = 0, new = old_count;
        for (size_t at = find_anchors(lines, old_count, scratch); at != NONE; at = lines[at].link) {
            print_gap(out, lines + old, lines + at, lines + new, lines + lines[at].partner, in_color);
            old = at;
            new = lines[at].partner;
        }
        print_gap(out, lines + old, lines + old_count, lines + new, lines + count, in_color);
    }
    free(lines);
    free((void *)scratch);
    return has_memory;
}
