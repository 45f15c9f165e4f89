/* A line-by-line diff, for -print-changed. */
#ifndef TOOLS_DIFFERENCE_H
#define TOOLS_DIFFERENCE_H

#include <stdbool.h>
#include <stdio.h>

/* Prints every line of both texts after a space, a - or a +. Returns false when memory runs out. */
bool print_difference(FILE *out, const char *before, const char *after, bool in_color);

#endif
