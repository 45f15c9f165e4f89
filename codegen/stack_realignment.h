/* The pass stack-realign. Frames are aligned only to the target's `stack_alignment`. An object that needs
 * more gets slack, and its address is rounded up at run time. The pass needs legal generic MIR, and leaves no
 * object that is aligned more strictly than the frame. */
#ifndef CODEGEN_STACK_REALIGNMENT_H
#define CODEGEN_STACK_REALIGNMENT_H

#include "mir/function.h"

void realign_stack_objects(Function *function);

#endif
