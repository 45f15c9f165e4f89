/* Additions to the IR builder for BPF programs. They create the sections and the type information that libbpf
 * looks for. As in <gisel/ir.h>, the builder owns the results, and misuse fails the builder. */
#ifndef GISEL_BPF_H
#define GISEL_BPF_H

#include <gisel/ir.h>

/* Sets the license, such as "GPL". Many helpers and all kfuncs need a GPL-compatible license. */
GISEL_API void gisel_bpf_set_license(gisel_ir *ir, const char *license);

/* Both take a declaration in C, such as "int count(struct xdp_md *context)". Its types are void, bool, C's
 * integers, u8 to s64 with or without two underscores, uint8_t to int64_t, size_t, enums, and pointers to
 * these and to structs and unions. In the IR a bool is an i8 and an enum an i32.
 *
 * gisel_bpf_function creates a function, to which the caller adds blocks. With a section, such as "xdp", the
 * function is a program of that kind. With NULL it is a subprogram, and may be `static`. */
GISEL_API gisel_ir_value *gisel_bpf_function(gisel_ir *ir, const char *declaration, const char *section);
/* Declares a function of the kernel, for gisel_ir_call. GISEL_IR_WEAK allows a kernel to lack it. */
GISEL_API gisel_ir_value *gisel_bpf_kfunc(gisel_ir *ir, const char *declaration);

/* `number` is one of enum bpf_func_id in <linux/bpf.h>. There are at most five arguments. The result and each
 * argument is a pointer or an integer of up to 64 bits, and a narrower argument is extended with zeros. */
GISEL_API gisel_ir_value *gisel_bpf_call_helper(gisel_ir *ir, uint32_t number, gisel_ir_type *result,
                                                gisel_ir_value *const *arguments, size_t count);

typedef struct gisel_bpf_map_options {
    size_t size;
    uint32_t type; /* One of enum bpf_map_type in <linux/bpf.h>. */
    uint32_t max_entries;
    uint32_t flags;
    gisel_ir_type *key, *value; /* NULL where the kind of map has none. */
    /* For a map of maps, in place of `value`: the description of the inner maps. */
    const struct gisel_bpf_map_options *inner_map;
} gisel_bpf_map_options;

/* Defines a map, and returns the pointer that helpers take for it. */
GISEL_API gisel_ir_value *gisel_bpf_map(gisel_ir *ir, const char *name, const gisel_bpf_map_options *options);

#endif
