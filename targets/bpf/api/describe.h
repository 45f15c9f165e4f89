/* The debug information that the calls of <gisel/bpf.h> write, and from which .BTF is made. */
#ifndef TARGETS_BPF_API_DESCRIBE_H
#define TARGETS_BPF_API_DESCRIBE_H

#include "ir/builder/builder.h"

#include <gisel/bpf.h>

/* Starts a public call. Fails the builder unless its target is BPF. */
bool bpf_begin(IrBuilder *ir, const char *call);
/* The kernel takes no other names in BTF. */
bool is_c_identifier(Text name);

typedef ARRAY(MetadataReference) NodeList;

/* In all of these, the reference 0 is void. */
MetadataReference describe_list(IrBuilder *ir, NodeList nodes);
/* `encoding` is the end of a DW_ATE_ name. */
MetadataReference describe_basic_type(IrBuilder *ir, const char *name, uint64_t bits, const char *encoding);
MetadataReference describe_pointer(IrBuilder *ir, MetadataReference pointee);
MetadataReference describe_array(IrBuilder *ir, MetadataReference element, uint64_t count);
MetadataReference describe_member(IrBuilder *ir, const char *name, MetadataReference type, uint64_t offset,
                                  uint64_t size);
MetadataReference describe_struct(IrBuilder *ir, NodeList members, uint64_t size);
/* Integers are unsigned, and fields are named field0, field1 and so on. The type has its layout. `known`
 * keeps what has been described. */
MetadataReference describe_ir_type(IrBuilder *ir, Table *known, const IrType *type);

#endif
