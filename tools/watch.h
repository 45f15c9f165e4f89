/* Shows functions as they pass through the pipeline: -print-after and its kin, and -dot-cfg. */
#ifndef TOOLS_WATCH_H
#define TOOLS_WATCH_H

#include "command_line.h"
#include "output_file.h"

typedef struct Watch {
    StringList before, after, functions;
    bool before_all, after_all, changes, in_color;
    const char *graph_path;

    OutputFile graphs;
    const char
        *previous[2]; /* The current function before the current pass, and before its current subpass. */
    unsigned depth;
    bool has_failed;
} Watch;

/* Whether any option asks for it. */
bool watch_is_wanted(const Watch *watch);
/* Has the form of gisel_pipeline_options' `observe`. */
void watch_observe(void *user, gisel_function *function, gisel_moment moment, const char *pass);

#endif
