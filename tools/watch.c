/* The pipeline observer behind -print-before, -print-after, -print-changed and -dot-cfg. */
#include "watch.h"

#include "difference.h"

#include <string.h>

static bool contains(const StringList *list, const char *word)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], word) == 0)
            return true;
    return false;
}

bool watch_is_wanted(const Watch *watch)
{
    return watch->before.count || watch->after.count || watch->before_all || watch->after_all ||
           watch->changes || watch->graph_path;
}

static void print_heading(const Watch *watch, const char *when, const char *pass, gisel_function *function,
                          const char *remark)
{
    (void)fprintf(stderr, "%s# *** %s %s: %s%s ***%s\n", watch->in_color ? "\033[1m" : "", when, pass,
                  gisel_function_name(function), remark, watch->in_color ? "\033[0m" : "");
}

static void print_body(const Watch *watch, const char *when, const char *pass, gisel_function *function)
{
    print_heading(watch, when, pass, function, "");
    (void)fputs(gisel_function_text(function, GISEL_VIEW_BODY), stderr);
}

static void print_change(Watch *watch, const char *pass, gisel_function *function)
{
    const char *text = gisel_function_text(function, GISEL_VIEW_BODY);
    const char *previous = watch->previous[--watch->depth];
    bool is_same = strcmp(text, previous) == 0;
    print_heading(watch, "after", pass, function, is_same ? " is unchanged" : "");
    if (!is_same && !print_difference(stderr, previous, text, watch->in_color))
        watch->has_failed = true;
}

void watch_observe(void *user, gisel_function *function, gisel_moment moment, const char *pass)
{
    Watch *watch = user;
    if (watch->functions.count && !contains(&watch->functions, gisel_function_name(function)))
        return;
    if (moment == GISEL_AFTER_PIPELINE)
        watch->depth = 0; /* A pass that has failed has no GISEL_AFTER_PASS. */
    if (moment == GISEL_BEFORE_PASS) {
        if (watch->before_all || contains(&watch->before, pass))
            print_body(watch, "before", pass, function);
        if (watch->changes)
            watch->previous[watch->depth++] = gisel_function_text(function, GISEL_VIEW_BODY);
    } else if (moment == GISEL_AFTER_PASS) {
        if (watch->after_all || contains(&watch->after, pass))
            print_body(watch, "after", pass, function);
        if (watch->changes)
            print_change(watch, pass, function);
    } else if (watch->graph_path) {
        const char *graph = gisel_function_text(function, GISEL_VIEW_DOT);
        watch->has_failed |= !output_file_write(&watch->graphs, graph, strlen(graph));
    }
}
