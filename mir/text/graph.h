/* Prints a function's control-flow graph for Graphviz. */
#ifndef MIR_TEXT_GRAPH_H
#define MIR_TEXT_GRAPH_H

#include "mir/function.h"

/* One `digraph`, with a box of MIR for each block. Registers and blocks have the numbers that print_function
 * gives them. */
void print_graph(Buffer *out, Function *function);

#endif
