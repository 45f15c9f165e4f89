/* Shows functions as they pass through the pipeline. */
#ifndef TOOLS_WATCH_H
#define TOOLS_WATCH_H

#include "command_line.h"
#include "output_file.h"

typedef struct Watch {
    /* From the command line. */
    StringList before, after, functions;
    bool before_all, after_all, changes, in_color;
    const char *graph_path;

    OutputFile graphs;
    /* For -print-changed, a stack of the function's text before the current pass and its current subpasses.
     */
    const char *previous[4];
    unsigned depth;
    bool has_failed;
} Watch;

/* Tests whether any option needs the observer. */
bool watch_is_wanted(const Watch *watch);
/* The `observe` callback of gisel_pipeline_options, whose `user` is a Watch. */
void watch_observe(void *user, gisel_function *function, gisel_moment moment, const char *pass);

#endif
