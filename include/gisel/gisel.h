/* gisel: instruction selection for RISC-V, BPF and Lanai. This is the one header that a program needs.
 *
 * A function that can fail returns false or NULL; gisel_context_error then says why. Given NULL for its first
 * handle, any function does nothing and returns false, NULL or 0. Strings and lists are copied, unless a
 * function says otherwise. docs/embedding.md has the rest. */
#ifndef GISEL_GISEL_H
#define GISEL_GISEL_H

#include <gisel/analysis.h>
#include <gisel/base.h>
#include <gisel/bpf.h>
#include <gisel/code.h>
#include <gisel/ir.h>
#include <gisel/mir.h>
#include <gisel/module.h>
#include <gisel/opcode.h>
#include <gisel/pipeline.h>
#include <gisel/prove.h>
#include <gisel/reduce.h>
#include <gisel/rules.h>
#include <gisel/run.h>
#include <gisel/simulator.h>
#include <gisel/target.h>
#include <gisel/type.h>

#endif
