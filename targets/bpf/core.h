/* CO-RE (compile once, run everywhere): constants that libbpf corrects for the running kernel when it loads a
 * program, such as the offset of a field.
 *
 * clang writes each as a load from an undefined global. The global's debug information is the type that the
 * constant is about, and its name holds the rest:
 *
 *     @"llvm.task_struct:0:8$0:1"      llvm.TYPE:KIND:VALUE$ACCESS
 *     @"llvm.btf_type_id.3$6"          llvm.btf_type_id.NUMBER$KIND; the value is the type's number in .BTF
 *
 * Selection treats these loads as any other, which is also how llc expects them in selected MIR. */
#ifndef TARGETS_BPF_CORE_H
#define TARGETS_BPF_CORE_H

#include "codegen/mc/object.h"

/* Whether the symbol is one of the globals above. */
bool bpf_is_core_global(const Symbol *symbol);
/* BPF's pass peephole-opt, over selected MIR in SSA form. It replaces each such load by an immediate operand:
 * the global, with the target flag BPF_CORE. */
bool bpf_fold_relocations(Function *function);
/* BPF's TargetMC.lower. It turns such an operand into its number, and records the relocation in .BTF.ext. */
void bpf_lower_core_constant(Object *object, const Instruction *instruction, MCInstruction *lowered);

#endif
