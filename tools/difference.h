/* The difference of two texts, line by line. */
#ifndef TOOLS_DIFFERENCE_H
#define TOOLS_DIFFERENCE_H

#include <stdbool.h>
#include <stdio.h>

/* Prints all lines of both, each after a space, a - or a +. False without memory. */
bool print_difference(FILE *out, const char *before, const char *after, bool in_color);

#endif
