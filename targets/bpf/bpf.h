/* BPF's features, registers, relocation types and opcodes, and the parts that make up the target. */
#ifndef TARGETS_BPF_BPF_H
#define TARGETS_BPF_BPF_H

#include "mir/target.h"

extern const Target bpfel_target, bpfeb_target;

enum {
    BPF_JUMP_LESS = 1 << 0, /* v2: jlt, jle, jslt, jsle */
    BPF_JUMP32 = 1 << 1,    /* v3: jumps that compare 32 bits */
    BPF_ALU32 = 1 << 2,     /* v3, or +alu32: 32-bit values live in the w registers */
    BPF_V4 =
        1 << 3, /* v4: signed division, sign extension, bswap, immediate stores, gotox, acquire/release */
    BPF_MISALIGNED = 1 << 4, /* +allows-misaligned-mem-access: a plain load or store needs no alignment */
};

#define BPF_R(number) PHYSICAL(1 + (number))
#define BPF_W(number) PHYSICAL(13 + (number))

/* The kernel function (kfunc) that a trap calls. Kernels before 6.16 lack it, so its symbol is weak. */
#define BPF_TRAP "__bpf_trap"

enum { BPF_GPR = 1, BPF_GPR32 }; /* Register classes: r0 to r10, and their low halves w0 to w10. */
enum { BPF_SUB_32 = 1 };         /* The subregister index of a low half. */
/* The target flag of a global that stands for a CO-RE constant; see core.h. */
enum { BPF_CORE_VALUE = 1 };
/* In a module's `target_flags`: the names of its sections show that libbpf will load the module. */
enum { BPF_MODULE_FOR_KERNEL = 1 };

/* R_BPF_64_64, R_BPF_64_ABS64, R_BPF_64_ABS32, R_BPF_64_NODYLD32 and R_BPF_64_32. */
enum {
    BPF_RELOCATION_CONSTANT = 1,
    BPF_RELOCATION_DATA64,
    BPF_RELOCATION_DATA32,
    BPF_RELOCATION_OFFSET32,
    BPF_RELOCATION_CALL = 10,
};

enum {
    BPF_BEFORE_FIRST = FIRST_TARGET_OPCODE - 1,
#define INSTRUCTION(name, ...) BPF_##name,
#include "targets/bpf/instructions.def"
#undef INSTRUCTION
};

extern const struct Convention bpf_convention;
extern const struct IntrinsicTable bpf_intrinsics;
extern const struct TargetMC bpfel_mc, bpfeb_mc;
extern const struct Selector bpf_selector;
extern const struct TargetCodegen bpf_codegen;
void bpf_prepare_module(Module *module);
/* Whether the global stands for the CO-RE offset of a field. */
bool bpf_is_field_offset(const struct Symbol *global);
void bpf_define_rules(struct gisel_rules *rules, const Module *module);
/* Adds the rules for atomics, memcpy and its like, the stack, traps and intrinsics, after
 * define_software_rules. */
void bpf_define_runtime_rules(struct gisel_rules *rules, const Module *module);

#endif
