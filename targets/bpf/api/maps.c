/* The calls of <gisel/bpf.h> for the licence, for calling the kernel's helper functions, and for maps.
 *
 * To libbpf, a map is a zeroed struct in the section .maps, whose type holds the whole definition. A number N
 * is a member of type `int (*)[N]`, and the key and the value are pointers (libbpf's parse_btf_map_def). */
#include "targets/bpf/api/describe.h"

#include "support/caller.h"

enum { POINTER_BYTES = 8, MAX_ARGUMENTS = 5 }; /* Arguments go in r1 to r5. */

void gisel_bpf_set_license(gisel_ir *ir, const char *license)
{
    if (!bpf_begin(ir, __func__) || !ir_accept_string(ir, license, __func__))
        return;
    gisel_ir_value *bytes = gisel_ir_bytes(ir, license, strlen(license) + 1);
    gisel_ir_value *global = gisel_ir_global(ir, "_license", gisel_ir_type_of(ir, bytes));
    gisel_ir_set_initializer(ir, global, bytes);
    gisel_ir_set_section(ir, global, "license");
}

static bool fits_register(const IrType *type)
{
    return type->kind == TYPE_POINTER || (type->kind == TYPE_INTEGER && type->number <= 64);
}

gisel_ir_value *gisel_bpf_call_helper(gisel_ir *ir, uint32_t number, gisel_ir_type *result,
                                      gisel_ir_value *const *arguments, size_t count)
{
    if (!bpf_begin(ir, __func__) || !ir_accept_type(ir, result, __func__) ||
        !ir_accept_list(ir, arguments, count, __func__))
        return NULL;
    if (!number || number > INT32_MAX)
        return ir_misuse(ir, "no helper has the number %u", number);
    if (count > MAX_ARGUMENTS)
        return ir_misuse(ir, "a helper takes at most %d arguments, not %zu", MAX_ARGUMENTS, count);
    if (!fits_register(type_behind(result)) && type_behind(result)->kind != TYPE_VOID)
        return ir_misuse(ir, "a helper cannot return %s", ir_type_name(&ir->types, type_behind(result)));
    gisel_ir_type *word = gisel_ir_int_type(ir, 64), *types[MAX_ARGUMENTS];
    gisel_ir_value *passed[MAX_ARGUMENTS];
    for (size_t i = 0; i < count; i++) {
        if (!ir_accept_value(ir, arguments[i], __func__))
            return NULL;
        const IrType *type = arguments[i]->value.type;
        if (!fits_register(type))
            return ir_misuse(ir, "a helper cannot take %s", ir_type_name(&ir->types, type));
        passed[i] = type->kind == TYPE_INTEGER ? gisel_ir_cast(ir, G_ZEXT, arguments[i], word) : arguments[i];
        types[i] = gisel_ir_type_of(ir, passed[i]);
    }
    /* As in clang's IR, the callee is the helper's number, cast to a pointer. */
    gisel_ir_value *address = gisel_ir_int(ir, word, number);
    address = gisel_ir_cast(ir, G_INTTOPTR, address, gisel_ir_pointer_type(ir, 0));
    return gisel_ir_call_indirect(ir, gisel_ir_function_type(ir, result, types, count, false), address,
                                  passed, count);
}

/* The struct type of a map, while its members are being added. */
typedef struct MapDefinition {
    IrBuilder *ir;
    Table known;
    NodeList members;
    uint64_t size;
} MapDefinition;

static void add_pointer(MapDefinition *map, const char *name, MetadataReference pointee)
{
    MetadataReference pointer = describe_pointer(map->ir, pointee);
    ARRAY_PUSH(arena_of(map->ir), map->members,
               describe_member(map->ir, name, pointer, map->size, POINTER_BYTES));
    map->size += POINTER_BYTES;
}

static void add_number(MapDefinition *map, const char *name, uint32_t number)
{
    if (number)
        add_pointer(map, name,
                    describe_array(map->ir, describe_basic_type(map->ir, "int", 32, "signed"), number));
}

static void add_type(MapDefinition *map, const char *name, gisel_ir_type *handle)
{
    IrBuilder *ir = map->ir;
    IrType *type = type_behind(handle);
    if (!type || !ir_accept_type(ir, handle, "gisel_bpf_map") || !ir_lay_out(&ir->types, type, NOWHERE))
        return;
    /* The size in bits must fit 32 bits. */
    if (type->size > UINT32_MAX / 8)
        ir_misuse(ir, "the %s of a map must be smaller than 512 MiB", name);
    else
        add_pointer(map, name, describe_ir_type(ir, &map->known, type));
}

/* Adds a member for each option that is set. Returns the options of the inner map, or NULL. */
static const gisel_bpf_map_options *add_options(MapDefinition *map, const gisel_bpf_map_options *given)
{
    gisel_bpf_map_options options = {0};
    TAKE_OPTIONS(&map->ir->context, &options, given);
    if (!options.type)
        ir_misuse(map->ir, "a map needs options with their size and a type, such as BPF_MAP_TYPE_ARRAY");
    else if (options.value && options.inner_map)
        ir_misuse(map->ir, "a map of maps has no value");
    add_number(map, "type", options.type);
    add_number(map, "max_entries", options.max_entries);
    add_number(map, "map_flags", options.flags);
    add_type(map, "key", options.key);
    add_type(map, "value", options.value);
    return options.inner_map;
}

/* A map of maps ends in `values`, an empty array of pointers to the inner map's struct. */
static void add_inner_map(MapDefinition *map, const gisel_bpf_map_options *options)
{
    IrBuilder *ir = map->ir;
    MapDefinition inner = {ir};
    if (add_options(&inner, options))
        ir_misuse(ir, "the maps in a map cannot hold maps");
    MetadataReference values =
        describe_array(ir, describe_pointer(ir, describe_struct(ir, inner.members, inner.size)), 0);
    ARRAY_PUSH(arena_of(ir), map->members, describe_member(ir, "values", values, map->size, 0));
}

gisel_ir_value *gisel_bpf_map(gisel_ir *ir, const char *name, const gisel_bpf_map_options *options)
{
    if (!bpf_begin(ir, __func__) || !ir_accept_string(ir, name, __func__))
        return NULL;
    if (!is_c_identifier(text_of(name)))
        return ir_misuse(ir, "the name of a map must be an identifier of C, and '%s' is none", name);
    MapDefinition map = {ir};
    const gisel_bpf_map_options *inner = add_options(&map, options);
    if (inner)
        add_inner_map(&map, inner);
    MetadataReference type = describe_struct(ir, map.members, map.size);

    gisel_ir_type *contents = gisel_ir_array_type(ir, gisel_ir_pointer_type(ir, 0), map.size / POINTER_BYTES);
    gisel_ir_value *global = gisel_ir_global(ir, name, contents);
    gisel_ir_set_initializer(ir, global, gisel_ir_zero(ir, contents));
    gisel_ir_set_section(ir, global, ".maps");
    if (ir->context.failed)
        return NULL;
    MetadataReference variable = ir_add_metadata(
        ir,
        "distinct !DIGlobalVariable(name: \"%s\", scope: !%u, type: !%u, isLocal: false, isDefinition: true)",
        name, ir_debug_unit(ir) - 1, type - 1);
    MetadataReference node =
        ir_add_metadata(ir, "!DIGlobalVariableExpression(var: !%u, expr: !DIExpression())", variable - 1);
    ((BuiltGlobal *)global)->symbol.debug_info = node;
    ARRAY_PUSH(arena_of(ir), ir->debug_globals, node);
    return ir->context.failed ? NULL : global;
}
