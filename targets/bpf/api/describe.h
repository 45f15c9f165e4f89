/* Builds the debug information that the calls of <gisel/bpf.h> attach to a module. .BTF is later made from
 * it, as it is from clang's. */
#ifndef TARGETS_BPF_API_DESCRIBE_H
#define TARGETS_BPF_API_DESCRIBE_H

#include "ir/builder/builder.h"

#include <gisel/bpf.h>

/* Starts a public call. Fails the builder unless its target is BPF. */
bool bpf_begin(IrBuilder *ir, const char *call);
/* The kernel accepts only C identifiers as names in BTF. */
bool is_c_identifier(Text name);

typedef ARRAY(MetadataReference) NodeList;

/* Each of these adds a metadata node and returns its reference. As a type, the reference 0 is void. `offset`
 * and `size` are in bytes. */
MetadataReference describe_list(IrBuilder *ir, NodeList nodes);
/* `encoding` is the end of a DW_ATE_ name, such as "signed". */
MetadataReference describe_basic_type(IrBuilder *ir, const char *name, uint64_t bits, const char *encoding);
MetadataReference describe_pointer(IrBuilder *ir, MetadataReference pointee);
MetadataReference describe_array(IrBuilder *ir, MetadataReference element, uint64_t count);
MetadataReference describe_member(IrBuilder *ir, const char *name, MetadataReference type, uint64_t offset,
                                  uint64_t size);
MetadataReference describe_struct(IrBuilder *ir, NodeList members, uint64_t size);
/* Describes an IR type that has been laid out. Integers are unsigned, and fields are named field0, field1 and
 * so on. `known` caches the types that have been described. */
MetadataReference describe_ir_type(IrBuilder *ir, Table *known, const IrType *type);

#endif
