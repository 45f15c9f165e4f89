/* Stack objects whose lifetimes never overlap become one object. This happens before selection, which drops
 * the lifetime markers, so that selected MIR has a small frame whoever finishes it. BPF's has only 512 bytes.
 */
#ifndef ISEL_STACK_SHARING_H
#define ISEL_STACK_SHARING_H

#include "mir/function.h"

void share_stack_objects(Function *function);

#endif
