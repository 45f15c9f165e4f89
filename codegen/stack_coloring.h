/* Stack objects whose lifetimes never overlap become one object. This happens before selection, which drops
 * the lifetime markers, so that selected MIR has a small frame whoever finishes it. BPF's has only 512 bytes.
 */
#ifndef CODEGEN_STACK_COLORING_H
#define CODEGEN_STACK_COLORING_H

#include "mir/function.h"

void color_stack_objects(Function *function);

#endif
