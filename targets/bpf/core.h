/* CO-RE: constants that the loader corrects for the running kernel, such as the offset of a field.
 *
 * clang writes each as a load from a global that does not exist, and whose name says all but the type:
 *
 *     @"llvm.task_struct:0:8$0:1"      llvm.TYPE:KIND:VALUE$ACCESS
 *     @"llvm.btf_type_id.3$6"          llvm.btf_type_id.NUMBER$KIND; the value is the type's number in .BTF
 *
 * Selection treats them as any other load, which is also how llc wants to find them in selected MIR. */
#ifndef TARGETS_BPF_CORE_H
#define TARGETS_BPF_CORE_H

#include "mir/function.h"

/* Of enum bpf_core_relo_kind in Linux's include/uapi/linux/bpf.h, those that need more than their number. */
enum {
    CORE_FIELD_OFFSET = 0,
    CORE_LEFT_SHIFT = 4,
    CORE_RIGHT_SHIFT = 5,
    CORE_LOCAL_TYPE_ID = 6,
    CORE_KERNEL_TYPE_ID = 7,
    CORE_ENUM_VALUE = 11,
};

typedef struct CoreConstant {
    uint32_t kind;
    bool is_type_id;
    int64_t value; /* By the program's own types. */
    Text access;   /* The path from the type to the field, such as 0:1. */
} CoreConstant;

/* False if the symbol stands for none. Its `debug_info` is the type. */
bool bpf_core_constant(const Symbol *symbol, CoreConstant *constant);

/* A pass over selected MIR in SSA form. It turns each such load into an immediate operand: the global, with
 * the flag BPF_CORE_VALUE. */
bool bpf_fold_relocations(Function *function);

#endif
