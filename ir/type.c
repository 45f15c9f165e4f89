/* IR types: interning, layout by the target's data layout, flattening into leaves, and spelling. */
#include "ir/type.h"

#include "support/limits.h"

/* In the order of FloatFormat. */
static const struct {
    const char *name;
    uint32_t bits;
} float_formats[] = {{"half", 16},     {"bfloat", 16}, {"float", 32},     {"double", 64},
                     {"x86_fp80", 80}, {"fp128", 128}, {"ppc_fp128", 128}};

void ir_types_begin(IrTypes *types, Module *module)
{
    types->module = module;
    types->interned = hash_set_make(&module->arena);
    for (IrTypeKind kind = TYPE_VOID; kind <= TYPE_OPAQUE; kind++)
        types->plain[kind].kind = kind;
    /* MIR needs some register for a token; its bits mean nothing. */
    IrType *token = &types->plain[TYPE_TOKEN];
    token->is_value = true;
    token->low = s32;
    token->leaf_count = 1;
    token->leaves = arena_duplicate(&module->arena, &(IrLeaf){token, 0}, sizeof(IrLeaf));
}

static bool is_same_type(const void *item, const void *key)
{
    const IrType *a = item, *b = key;
    bool holds = a->kind == b->kind && a->number == b->number && a->element == b->element &&
                 a->field_count == b->field_count && a->is_packed == b->is_packed &&
                 a->is_variadic == b->is_variadic && a->is_scalable == b->is_scalable;
    for (uint32_t i = 0; holds && i < a->field_count; i++)
        holds = a->fields[i] == b->fields[i];
    return holds;
}

IrType *ir_intern_type(IrTypes *types, IrType model)
{
    uint64_t hash = hash_mix(hash_mix(model.kind, (uintptr_t)model.element), model.number);
    for (uint32_t i = 0; i < model.field_count; i++)
        hash = hash_mix(hash, (uintptr_t)model.fields[i]);
    HashEntry *entry = hash_set_insert(&types->interned, hash, is_same_type, &model);
    if (entry && !entry->item) {
        Arena *arena = &types->module->arena;
        model.fields =
            arena_duplicate(arena, (const void *)model.fields, model.field_count * sizeof(IrType *));
        IrType *type = model.fields ? arena_duplicate(arena, &model, sizeof model) : NULL;
        entry->item = type ? type : &types->plain[TYPE_VOID];
    }
    return entry ? entry->item : &types->plain[TYPE_VOID];
}

IrType *ir_integer_type_slowly(IrTypes *types, uint64_t bits)
{
    IrType *type = ir_intern_type(types, (IrType){.kind = TYPE_INTEGER, .number = bits});
    if (bits < COUNT_OF(types->integers))
        types->integers[bits] = type;
    return type;
}

IrType *ir_float_type(IrTypes *types, FloatFormat format)
{
    if (!types->floats[format])
        types->floats[format] = ir_intern_type(types, (IrType){.kind = TYPE_FLOAT, .number = format});
    return types->floats[format];
}

IrType *ir_pointer_type_slowly(IrTypes *types, uint64_t address_space)
{
    IrType *type = ir_intern_type(types, (IrType){.kind = TYPE_POINTER, .number = address_space});
    if (!address_space)
        types->pointer = type;
    return type;
}

IrType *ir_type_with_element(IrTypes *types, const IrType *shape, IrType *element)
{
    if (shape->kind != TYPE_VECTOR)
        return element;
    return ir_intern_type(types, (IrType){.kind = TYPE_VECTOR, .number = shape->number, .element = element});
}

uint64_t ir_type_bits(const IrTypes *types, const IrType *type)
{
    switch (type->kind) {
    case TYPE_FLOAT: return float_formats[type->number].bits;
    case TYPE_POINTER: return type_bits(layout_pointer_type(&types->module->layout, (uint32_t)type->number));
    case TYPE_VECTOR: return type->number * ir_type_bits(types, type->element);
    default: return type->number;
    }
}

static bool lay_out(IrTypes *types, IrType *type, Location location, uint32_t depth);

static bool fail_too_deep(IrTypes *types, Location location)
{
    return fail(types->module->context, location, "a type is nested deeper than the limit of %d",
                LIMIT_NESTING);
}

/* IR depends on its machine in two ways that cannot be undone: a front end builds the sizes of pointers into
 * offsets and lengths, and an optimizer builds the byte order into the accesses that it merges or splits. */
bool ir_require_native_memory(const IrTypes *types, uint32_t address_space)
{
    const Module *module = types->module;
    const DataLayout *own = &module->layout, *written = module->written_layout;
    if (!written)
        return true;
    LayoutRule own_rule = layout_rule(own, 'p', address_space),
               rule = layout_rule(written, 'p', address_space);
    if (own->is_big_endian == written->is_big_endian && own_rule.bits == rule.bits)
        return true;
    return fail(
        module->context, (Location){module->ir_text, module->written_layout_offset},
        "the IR is for a %s-endian machine with %u-bit pointers%s, and %s is %s-endian with %u-bit ones; "
        "make the IR with clang -target %s, or delete this line if the IR depends on neither",
        written->is_big_endian ? "big" : "little", rule.bits,
        address_space ? " in an address space that it uses" : "", module->target->name,
        own->is_big_endian ? "big" : "little", own_rule.bits,
        module->target->foreign ? module->triple.data : module->target->name);
}

static bool lay_out_leaf(IrTypes *types, IrType *type, Location location)
{
    uint64_t bits = ir_type_bits(types, type);
    if (bits > LIMIT_TYPE_BITS)
        return fail(types->module->context, location, "%s is wider than the limit of %d bits",
                    ir_type_name(types, type), LIMIT_TYPE_BITS);
    bool is_pointer = type->kind == TYPE_POINTER;
    if ((is_pointer || type->kind == TYPE_VECTOR) &&
        !ir_require_native_memory(types, is_pointer ? (uint32_t)type->number : 0))
        return false;
    /* The letters by which a data layout string names these kinds. */
    static const char letters[] = {
        [TYPE_INTEGER] = 'i', [TYPE_FLOAT] = 'f', [TYPE_POINTER] = 'p', [TYPE_VECTOR] = 'v'};
    LayoutRule rule = layout_rule(&types->module->layout, letters[type->kind],
                                  (uint32_t)(is_pointer ? type->number : bits));
    type->alignment = rule.alignment;
    type->preferred_alignment = rule.preferred_alignment;
    type->size = round_up(divide_up(bits, 8), type->alignment);
    type->leaf_count = 1;
    type->widest_leaf = bits;
    return true;
}

/* Grows the aggregate `type` by `count` members of the type `member`. */
static bool append_members(IrTypes *types, IrType *type, const IrType *member, uint64_t count,
                           Location location)
{
    const uint64_t largest = (uint64_t)1 << LIMIT_SIZE_LOG2, too_many = LIMIT_AGGREGATE_PARTS + 1;
    uint64_t size;
    if (__builtin_mul_overflow(member->size, count, &size) || size > largest || type->size + size > largest)
        return fail(types->module->context, location, "%s is larger than the limit of 2^%d bytes",
                    ir_type_name(types, type), LIMIT_SIZE_LOG2);
    type->size += size;
    type->leaf_count = (uint32_t)MIN(too_many, type->leaf_count + member->leaf_count * MIN(count, too_many));
    type->widest_leaf = MAX(type->widest_leaf, member->widest_leaf);
    type->depth = MAX(type->depth, member->depth + 1);
    return type->depth <= LIMIT_NESTING || fail_too_deep(types, location);
}

static bool lay_out_struct(IrTypes *types, IrType *type, Location location, uint32_t depth)
{
    type->offsets = ARENA_ARRAY(&types->module->arena, uint64_t, type->field_count);
    type->first_leaves = ARENA_ARRAY(&types->module->arena, uint32_t, type->field_count);
    if (!type->offsets || !type->first_leaves)
        return false;
    uint64_t strictest = 1;
    for (uint32_t i = 0; i < type->field_count; i++) {
        IrType *field = type->fields[i];
        if (!lay_out(types, field, location, depth + 1))
            return false;
        uint64_t alignment = type->is_packed ? 1 : field->alignment;
        strictest = MAX(strictest, alignment);
        type->offsets[i] = type->size = round_up(type->size, alignment);
        type->first_leaves[i] = type->leaf_count;
        if (!append_members(types, type, field, 1, location))
            return false;
    }
    LayoutRule aggregates = layout_rule(&types->module->layout, 'a', 0);
    type->alignment = type->is_packed ? 1 : MAX(strictest, aggregates.alignment);
    type->preferred_alignment = MAX(strictest, aggregates.preferred_alignment);
    type->size = round_up(type->size, type->alignment);
    return true;
}

static bool lay_out(IrTypes *types, IrType *type, Location location, uint32_t depth)
{
    Context *context = types->module->context;
    if (type->has_layout)
        return true;
    if (depth > LIMIT_NESTING)
        return fail_too_deep(types, location);
    if (type->is_being_laid_out)
        return fail(context, location, "the type %s contains itself", ir_type_name(types, type));
    if (!ir_is_data(type))
        return fail(context, location, "the type %s has no size", ir_type_name(types, type));
    if (type->is_scalable)
        return fail(context, location, "scalable vectors such as %s are not supported",
                    ir_type_name(types, type));

    type->is_being_laid_out = true;
    type->size = type->leaf_count = 0;
    if (type->kind == TYPE_STRUCT) {
        type->has_layout = lay_out_struct(types, type, location, depth);
    } else if (!type->element || lay_out(types, type->element, location, depth + 1)) {
        type->alignment = type->element ? type->element->alignment : 1;
        type->preferred_alignment = type->element ? type->element->preferred_alignment : 1;
        type->has_layout = type->kind == TYPE_ARRAY
                               ? append_members(types, type, type->element, type->number, location)
                               : lay_out_leaf(types, type, location);
    }
    type->is_being_laid_out = false;
    return type->has_layout;
}

/* A recursive or too deeply nested type counts as sized here, so that ir_lay_out reports it. */
static bool is_sized(IrType *type, uint32_t depth)
{
    if (type->is_known_sized || depth > LIMIT_NESTING)
        return true;
    type->is_known_sized = true;
    bool holds = ir_is_data(type) && (!type->element || is_sized(type->element, depth + 1));
    for (uint32_t i = 0; holds && i < type->field_count; i++)
        holds = is_sized(type->fields[i], depth + 1);
    return type->is_known_sized = holds;
}

bool ir_is_sized(IrType *type)
{
    return is_sized(type, 0);
}

bool ir_lay_out_slowly(IrTypes *types, IrType *type, Location location)
{
    return lay_out(types, type, location, 0);
}

static Type low_level_type(const IrTypes *types, const IrType *type)
{
    if (type->kind == TYPE_VECTOR)
        return vector_type(type->number, low_level_type(types, type->element));
    if (type->kind == TYPE_POINTER)
        return layout_pointer_type(&types->module->layout, (uint32_t)type->number);
    return scalar_type(ir_type_bits(types, type));
}

/* Writes the leaves of `type` from `next` on, and returns the position after the last. */
static IrLeaf *list_leaves(const IrTypes *types, IrType *type, uint64_t offset, IrLeaf *next)
{
    if (!ir_is_aggregate(type)) {
        type->low = low_level_type(types, type);
        *next = (IrLeaf){type, offset};
        return next + 1;
    }
    for (uint64_t i = 0; type->leaf_count && i < ir_member_count(type); i++)
        next = list_leaves(types, ir_member_type(type, i), offset + ir_member_offset(type, i), next);
    return next;
}

bool ir_require_value_slowly(IrTypes *types, IrType *type, Location location)
{
    Context *context = types->module->context;
    if (!ir_is_data(type) && type->kind != TYPE_OPAQUE)
        return fail(context, location, "no value can have the type %s", ir_type_name(types, type));
    if (!ir_lay_out(types, type, location))
        return false;
    if (type->leaf_count > LIMIT_AGGREGATE_PARTS)
        return fail(context, location,
                    "a value of type %s has more than the limit of %d parts; copy it in memory",
                    ir_type_name(types, type), LIMIT_AGGREGATE_PARTS);
    if (type->widest_leaf > LIMIT_VALUE_BITS)
        return fail(context, location, "a value of type %s is wider than the limit of %d bits",
                    ir_type_name(types, type), LIMIT_VALUE_BITS);
    type->leaves = ARENA_ARRAY(&types->module->arena, IrLeaf, type->leaf_count);
    if (!type->leaves || (type->kind == TYPE_VECTOR && !ir_require_value(types, type->element, location)))
        return false;
    list_leaves(types, type, 0, type->leaves);
    type->is_value = true;
    return true;
}

static void spell_fields(Buffer *out, const char *open, const IrType *type, const char *close, size_t limit)
{
    put_string(out, open);
    for (uint32_t i = 0; i < type->field_count && out->length <= limit; i++) {
        put_string(out, i ? ", " : "");
        ir_spell_type(out, type->fields[i], limit);
    }
    if (type->is_variadic)
        put_string(out, type->field_count ? ", ..." : "...");
    put_string(out, close);
}

/* A type with a layout has a bounded depth. Any other type is spelled only in messages, where the small limit
 * bounds the recursion. */
void ir_spell_type(Buffer *out, const IrType *type, size_t limit)
{
    static const char *const plain_names[] = {"void", "label", "metadata", "token", "opaque"};
    if (out->length > limit || !buffer_reserve(out, 1))
        return;
    if (type->name.length) {
        put_char(out, '%');
        put_text(out, type->name);
        return;
    }
    switch (type->kind) {
    case TYPE_INTEGER:
        put_char(out, 'i');
        put_unsigned(out, type->number);
        break;
    case TYPE_FLOAT: put_string(out, float_formats[type->number].name); break;
    case TYPE_POINTER:
        put_string(out, "ptr");
        if (type->number)
            put_format(out, " addrspace(%llu)", (unsigned long long)type->number);
        break;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        put_char(out, type->kind == TYPE_ARRAY ? '[' : '<');
        put_string(out, type->is_scalable ? "vscale x " : "");
        put_unsigned(out, type->number);
        put_string(out, " x ");
        ir_spell_type(out, type->element, limit);
        put_char(out, type->kind == TYPE_ARRAY ? ']' : '>');
        break;
    case TYPE_STRUCT:
        spell_fields(out, type->is_packed ? "<{ " : "{ ", type, type->is_packed ? " }>" : " }", limit);
        break;
    case TYPE_FUNCTION:
        ir_spell_type(out, type->element, limit);
        spell_fields(out, " (", type, ")", limit);
        break;
    default: put_string(out, plain_names[type->kind]); break;
    }
}

const char *ir_type_name(IrTypes *types, const IrType *type)
{
    enum { LONGEST_NAME = 120 };
    Buffer out = buffer_make(types->module->context);
    ir_spell_type(&out, type, LONGEST_NAME);
    if (out.length > LONGEST_NAME) {
        out.length = LONGEST_NAME;
        put_string(&out, "...");
    }
    const char *name = text_copy(&types->module->arena, (Text){out.data, out.length}).data;
    buffer_release(&out);
    return name;
}
