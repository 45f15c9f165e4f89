/* Writes types as LLVM's debug information (DIBasicType, DIDerivedType, DICompositeType), in textual form. */
#include "targets/bpf/api/describe.h"

#include "targets/bpf/bpf.h"

#include <inttypes.h>

bool bpf_begin(IrBuilder *ir, const char *call)
{
    if (!ir_begin(ir))
        return false;
    const Target *target = ir->module->target;
    return target->define_rules == bpf_define_rules ||
           ir_misuse(ir, "%s needs a builder for bpfel or bpfeb, and this one is for %s", call, target->name);
}

bool is_c_identifier(Text name)
{
    for (size_t i = 0; i < name.length; i++) {
        char character = name.data[i], lower = (char)(character | 0x20);
        bool is_letter = (lower >= 'a' && lower <= 'z') || character == '_';
        if (!is_letter && !(i > 0 && is_digit(character)))
            return false;
    }
    return name.length;
}

MetadataReference describe_list(IrBuilder *ir, NodeList nodes)
{
    Buffer list = buffer_make(&ir->context);
    for (uint32_t i = 0; i < nodes.count; i++) {
        put_string(&list, i ? ", " : "");
        if (nodes.items[i])
            put_format(&list, "!%u", nodes.items[i] - 1);
        else
            put_string(&list, "null");
    }
    MetadataReference node = ir_add_metadata(ir, "!{%s}", buffer_string(&list));
    buffer_release(&list);
    return node;
}

MetadataReference describe_basic_type(IrBuilder *ir, const char *name, uint64_t bits, const char *encoding)
{
    return ir_add_metadata(ir, "!DIBasicType(name: \"%s\", size: %" PRIu64 ", encoding: DW_ATE_%s)", name,
                           bits, encoding);
}

MetadataReference describe_pointer(IrBuilder *ir, MetadataReference pointee)
{
    if (!pointee)
        return ir_add_metadata(ir, "!DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)");
    return ir_add_metadata(ir, "!DIDerivedType(tag: DW_TAG_pointer_type, baseType: !%u, size: 64)",
                           pointee - 1);
}

MetadataReference describe_array(IrBuilder *ir, MetadataReference element, uint64_t count)
{
    return ir_add_metadata(
        ir,
        "!DICompositeType(tag: DW_TAG_array_type, baseType: !%u, elements: !{!DISubrange(count: %" PRIu64
        ")})",
        element - 1, count);
}

MetadataReference describe_member(IrBuilder *ir, const char *name, MetadataReference type, uint64_t offset,
                                  uint64_t size)
{
    return ir_add_metadata(ir,
                           "!DIDerivedType(tag: DW_TAG_member, name: \"%s\", baseType: !%u, size: %" PRIu64
                           ", offset: %" PRIu64 ")",
                           name, type - 1, 8 * size, 8 * offset);
}

MetadataReference describe_struct(IrBuilder *ir, NodeList members, uint64_t size)
{
    return ir_add_metadata(ir,
                           "!DICompositeType(tag: DW_TAG_structure_type, size: %" PRIu64 ", elements: !%u)",
                           8 * size, describe_list(ir, members) - 1);
}

/* A type that C has no arithmetic type for, such as a vector or i24, becomes an array of bytes. */
static MetadataReference describe_scalar(IrBuilder *ir, const IrType *type)
{
    bool is_float = type->kind == TYPE_FLOAT;
    if (type->kind == TYPE_VECTOR || type->size > 16 || !is_power_of_two(type->size))
        return describe_array(ir, describe_basic_type(ir, "u8", 8, "unsigned"), type->size);
    Text name = arena_format(arena_of(ir), "%c%u", is_float ? 'f' : 'u', 8 * (unsigned)type->size);
    return describe_basic_type(ir, name.data, 8 * type->size, is_float ? "float" : "unsigned");
}

static MetadataReference describe_fields(IrBuilder *ir, Table *known, const IrType *type)
{
    NodeList members = {0};
    for (uint32_t i = 0; i < type->field_count && !ir->context.failed; i++) {
        const char *name = arena_format(arena_of(ir), "field%u", i).data;
        MetadataReference field = describe_ir_type(ir, known, type->fields[i]);
        ARRAY_PUSH(arena_of(ir), members,
                   describe_member(ir, name, field, type->offsets[i], type->fields[i]->size));
    }
    return describe_struct(ir, members, type->size);
}

/* The limit on the nesting of types bounds the recursion. */
MetadataReference describe_ir_type(IrBuilder *ir, Table *known, const IrType *type)
{
    Text key = {(const char *)&type, sizeof(const IrType *)}; /* The bytes of the type's address. */
    const MetadataReference *found = table_find(known, key);
    if (found)
        return *found;
    MetadataReference node;
    if (type->kind == TYPE_STRUCT)
        node = describe_fields(ir, known, type);
    else if (type->kind == TYPE_ARRAY)
        node = describe_array(ir, describe_ir_type(ir, known, type->element), type->number);
    else
        node = describe_scalar(ir, type);
    TableEntry *entry = table_insert(arena_of(ir), known, text_copy(arena_of(ir), key));
    if (entry)
        entry->value = arena_duplicate(arena_of(ir), &node, sizeof node);
    return node;
}
