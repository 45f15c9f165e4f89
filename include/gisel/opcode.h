/* The opcodes that all targets share, with LLVM's names: GISEL_G_ADD, GISEL_COPY. */
#ifndef GISEL_OPCODE_H
#define GISEL_OPCODE_H

/* A constant of the enum below, or a target's opcode, from GISEL_FIRST_TARGET_OPCODE up. */
typedef unsigned gisel_opcode;

enum {
    GISEL_NO_OPCODE,
#define GISEL_OPCODE(name, signature, widening, properties) GISEL_##name,
#include <gisel/opcodes.def>
#undef GISEL_OPCODE
    GISEL_FIRST_TARGET_OPCODE = 1024
};

#endif

#if defined(GISEL_SHORT_NAMES) && !defined(GISEL_OPCODE_SHORT_NAMES_H)
#define GISEL_OPCODE_SHORT_NAMES_H
enum {
#define GISEL_OPCODE(name, signature, widening, properties) name = GISEL_##name,
#include <gisel/opcodes.def>
#undef GISEL_OPCODE
};
#endif
