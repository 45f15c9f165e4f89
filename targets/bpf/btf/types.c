/* Translates debug types into BTF. This is a worklist algorithm, since types form cycles and deep chains. A
 * type gets its id when it is first referred to (intern_type), and its contents when it is first visited
 * (translate_type). A named struct that is never visited keeps the forward declaration that it was interned
 * with. */
#include "targets/bpf/btf/types.h"

#include "support/limits.h"

#include <stdlib.h>

/* How a type was reached, which decides whether a struct behind it is translated in full. */
typedef enum VisitMode {
    VISIT_DIRECTLY,
    VISIT_AS_MAP, /* As the definition of a map, whose pointers are all followed. */
    VISIT_AS_MEMBER,
    VISIT_BEHIND_POINTER, /* Through a member's pointer. A named struct stays a forward declaration. */
    /* As the type of a member, when that type is already translated. Then `struct s *` leaves s a forward
     * declaration, but `const struct s *` completes it. llc does the same, so the types match those in its
     * objects. */
    VISIT_AS_MEMBER_AGAIN,
} VisitMode;

typedef struct KnownType {
    Text node;
    BtfId id;
    BtfKind kind;
    uint8_t visited_modes; /* A bit for each VisitMode. */
    bool is_translated;
    bool is_opaque;       /* BTF has no kind for the type, so it becomes an array of bytes. */
    bool is_named_record; /* A forward declaration can stand for the type. */
    /* A pointer without a type tag. The kernel needs the full pointee type of a tagged pointer. */
    bool is_plain_pointer;
    struct KnownType *base; /* Of a pointer, a typedef or a qualifier. */
} KnownType;

typedef struct TypeVisit {
    KnownType *type;
    VisitMode mode;
} TypeVisit;

// clang-format off
static const struct {
    const char *tag;
    BtfKind kind;
} kinds[] = {
    {"DW_TAG_pointer_type", BTF_PTR},      {"DW_TAG_typedef", BTF_TYPEDEF},
    {"DW_TAG_structure_type", BTF_STRUCT}, {"DW_TAG_union_type", BTF_UNION},
    {"DW_TAG_array_type", BTF_ARRAY},      {"DW_TAG_enumeration_type", BTF_ENUM},
    {"DW_TAG_const_type", BTF_CONST},      {"DW_TAG_volatile_type", BTF_VOLATILE},
    {"DW_TAG_restrict_type", BTF_RESTRICT},
    /* Tags of C++ and Rust map to the nearest kind of C. */
    {"DW_TAG_class_type", BTF_STRUCT},     {"DW_TAG_variant_part", BTF_UNION},
    {"DW_TAG_reference_type", BTF_PTR},    {"DW_TAG_rvalue_reference_type", BTF_PTR},
};

enum { IS_SIGNED = 1, IS_BOOLEAN = 4 }; /* The encoding bits of a BTF_INT. */
static const struct DwarfEncoding {
    const char *name;
    BtfKind kind;
    uint32_t bits;
} encodings[] = {
    {"DW_ATE_signed", BTF_INT, IS_SIGNED},   {"DW_ATE_signed_char", BTF_INT, IS_SIGNED},
    {"DW_ATE_unsigned", BTF_INT, 0},         {"DW_ATE_unsigned_char", BTF_INT, 0},
    {"DW_ATE_boolean", BTF_INT, IS_BOOLEAN}, {"DW_ATE_UTF", BTF_INT, 0},
    {"DW_ATE_float", BTF_FLOAT, 0},
};
// clang-format on

uint32_t btf_name(BtfTypes *types, Text value)
{
    return btf_identifier(&types->table, metadata_string(types->table.arena, value));
}

static uint32_t bytes_in(const DebugNode *node)
{
    return (uint32_t)divide_up(debug_number(node->size), 8);
}

/* Returns NULL unless the node is a basic type with an encoding that BTF has. */
static const struct DwarfEncoding *find_encoding(const DebugNode *node)
{
    for (size_t i = 0; node->encoding.length && i < COUNT_OF(encodings); i++)
        if (text_is(node->encoding, encodings[i].name))
            return &encodings[i];
    return NULL;
}

static BtfKind kind_by_tag(const DebugNode *node)
{
    if (find_encoding(node))
        return find_encoding(node)->kind;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_is(node->tag, kinds[i].tag))
            return kinds[i].kind;
    return 0;
}

/* Returns 0 if BTF has no kind for the type. The kernel takes integers of 1 to 16 bytes and enums of 1 to 8.
 * So Rust's `()` and its enums of one variant, which have size 0, become empty structs. */
static BtfKind kind_of(const Module *module, Text text, const DebugNode *node)
{
    if (text_starts_with(text, "!DISubroutineType"))
        return BTF_FUNC_PROTO;
    BtfKind kind = kind_by_tag(node);
    uint32_t size = bytes_in(node);
    if (kind != BTF_INT && kind != BTF_ENUM)
        return kind;
    if (!size)
        return kind == BTF_INT || debug_list(module, node->elements).length ? BTF_STRUCT : BTF_ENUM;
    return is_power_of_two(size) && size <= (kind == BTF_INT ? 16 : 8) ? kind : 0;
}

static bool is_derived(BtfKind kind)
{
    return kind == BTF_PTR || kind == BTF_TYPEDEF || kind == BTF_CONST || kind == BTF_VOLATILE ||
           kind == BTF_RESTRICT;
}

static BtfType forward_declaration(BtfTypes *types, const DebugNode *node, BtfKind kind)
{
    return (BtfType){BTF_FWD, kind == BTF_UNION, btf_name(types, node->name)};
}

static Text address_key(const char *const *address)
{
    return (Text){(const char *)address, sizeof *address};
}

/* Finds a type, or gives it an id. Returns NULL for void. _Atomic, which BTF lacks, is looked through. */
static KnownType *intern_type(BtfTypes *types, Text text)
{
    Arena *arena = types->table.arena;
    for (unsigned depth = 0; text.length && depth < LIMIT_NESTING; depth++) {
        KnownType *type = table_find(&types->known, address_key(&text.data));
        if (type)
            return type;
        DebugNode node = debug_node(text);
        BtfKind kind = kind_of(types->module, text, &node);
        if (!kind && text_is(node.tag, "DW_TAG_atomic_type")) {
            text = metadata_resolve(types->module, node.base_type);
            continue;
        }
        if (!kind && !bytes_in(&node))
            break;
        KnownType fresh = {.node = text, .kind = kind ? kind : BTF_ARRAY, .is_opaque = !kind};
        type = arena_duplicate(arena, &fresh, sizeof fresh);
        TableEntry *entry = type ? table_insert(arena, &types->known, address_key(&type->node.data)) : NULL;
        if (!entry)
            break;
        type->is_named_record =
            (kind == BTF_STRUCT || kind == BTF_UNION) && node.name.length > sizeof "\"\"" - 1;
        type->id = btf_add(&types->table,
                           type->is_named_record ? forward_declaration(types, &node, kind) : (BtfType){0});
        return entry->value = type;
    }
    return NULL;
}

static BtfId enqueue_type(BtfTypes *types, KnownType *type, VisitMode mode)
{
    if (type)
        ARRAY_PUSH(types->table.arena, types->worklist, (TypeVisit){type, mode});
    return type ? type->id : 0;
}

static BtfId enqueue_field_type(BtfTypes *types, Text value, VisitMode mode)
{
    return enqueue_type(types, intern_type(types, metadata_resolve(types->module, value)), mode);
}

BtfId btf_type(BtfTypes *types, Text node)
{
    return enqueue_type(types, intern_type(types, node), VISIT_DIRECTLY);
}

BtfId btf_map_type(BtfTypes *types, Text node)
{
    return enqueue_type(types, intern_type(types, node), VISIT_AS_MAP);
}

/* Steps to the next annotation !{!"kind", !"text"} of this kind. `name` gets the offset of its text. */
static bool next_tag(BtfTypes *types, Text *list, const char *kind, uint32_t *name)
{
    for (Text element; debug_next(list, &element);) {
        Text pair = debug_list(types->module, element);
        if (text_is(metadata_string(types->table.arena, metadata_next_item(&pair)), kind)) {
            *name = btf_string(&types->table, metadata_string(types->table.arena, metadata_next_item(&pair)));
            return true;
        }
    }
    return false;
}

void btf_add_tags(BtfTypes *types, Text annotations, BtfId id, uint32_t component)
{
    uint32_t name;
    for (Text list = debug_list(types->module, annotations); next_tag(types, &list, "btf_decl_tag", &name);) {
        BtfType tag = {BTF_DECL_TAG, .name = name, .size_or_type = id};
        BTF_APPEND(&types->table, &tag.words, component);
        btf_add(&types->table, tag);
    }
}

/* A BTF_INT is followed by a word with its encoding from bit 24 up, and its width in the low byte. */
static BtfType translate_number(BtfTypes *types, const KnownType *type, const DebugNode *node)
{
    uint32_t name = btf_string(&types->table, metadata_string(types->table.arena, node->name));
    BtfType number = {type->kind, .name = name, .size_or_type = bytes_in(node)};
    if (type->kind == BTF_INT)
        BTF_APPEND(&types->table, &number.words,
                   find_encoding(node)->bits << 24 | (uint8_t)debug_number(node->size));
    return number;
}

/* Translates a pointer, typedef or qualifier. Type tags are chained between a pointer and its pointee, the
 * last tag first. */
static BtfType translate_derived(BtfTypes *types, KnownType *type, const DebugNode *node)
{
    type->base = intern_type(types, metadata_resolve(types->module, node->base_type));
    BtfType derived = {type->kind, .size_or_type = type->base ? type->base->id : 0};
    if (type->kind == BTF_TYPEDEF) {
        derived.name = btf_name(types, node->name);
        btf_add_tags(types, node->annotations, type->id, BTF_WHOLE);
    } else if (type->kind == BTF_PTR) {
        Text list = debug_list(types->module, node->annotations);
        type->is_plain_pointer = !list.length;
        for (uint32_t name; next_tag(types, &list, "btf_type_tag", &name);)
            derived.size_or_type = btf_add(
                &types->table, (BtfType){BTF_TYPE_TAG, .name = name, .size_or_type = derived.size_or_type});
    }
    return derived;
}

/* Returns a BTF_ARRAY. Its index type is a 32-bit integer, which is added on first use. */
static BtfType array_of(BtfTypes *types, BtfId element, uint32_t count)
{
    BtfTable *table = &types->table;
    if (!types->index_type) {
        BtfType index = {BTF_INT, .name = btf_string(table, TEXT("__ARRAY_SIZE_TYPE__")), .size_or_type = 4};
        BTF_APPEND(table, &index.words, 32);
        types->index_type = btf_add(table, index);
    }
    BtfType array = {BTF_ARRAY};
    BTF_APPEND(table, &array.words, element, types->index_type, count);
    return array;
}

/* Translates a type that BTF has no kind for, such as a complex number or a pointer to a member. As void,
 * such a type would make the kernel refuse all of .BTF. */
static BtfType translate_opaque(BtfTypes *types, const DebugNode *node)
{
    static const char byte[] =
        "!DIBasicType(name: \"unsigned char\", size: 8, encoding: DW_ATE_unsigned_char)";
    return array_of(types, btf_type(types, TEXT(byte)), bytes_in(node));
}

/* An array of several dimensions is an array of arrays. An unknown length becomes 0. */
static BtfType translate_array(BtfTypes *types, const DebugNode *node)
{
    BtfWords counts = {0};
    for (Text list = debug_list(types->module, node->elements), range; debug_next(&list, &range);) {
        uint64_t count = debug_number(debug_node_at(types->module, range).count);
        BTF_APPEND(&types->table, &counts, count <= UINT32_MAX ? (uint32_t)count : 0);
    }
    BtfId element = enqueue_field_type(types, node->base_type, VISIT_DIRECTLY);
    while (counts.count > 1)
        element = btf_add(&types->table, array_of(types, element, counts.items[--counts.count]));
    return array_of(types, element, counts.count ? counts.items[0] : 0);
}

static bool is_signed_type(const Module *module, Text value)
{
    DebugNode node = debug_node_at(module, value);
    for (unsigned depth = 0; node.base_type.length && depth < LIMIT_NESTING; depth++)
        node = debug_node_at(module, node.base_type);
    return find_encoding(&node) && find_encoding(&node)->bits == IS_SIGNED;
}

/* An enum that is only declared has no size, which the kernel would refuse, so it gets that of an int. */
static BtfType translate_enum(BtfTypes *types, const DebugNode *node)
{
    uint32_t size = bytes_in(node) ? bytes_in(node) : 4;
    BtfType result = {size > 4 ? BTF_ENUM64 : BTF_ENUM, is_signed_type(types->module, node->base_type),
                      btf_name(types, node->name), 0, size};
    for (Text list = debug_list(types->module, node->elements), element; debug_next(&list, &element);) {
        DebugNode enumerator = debug_node_at(types->module, element);
        uint64_t value = debug_number(enumerator.value);
        const uint32_t words[] = {btf_name(types, enumerator.name), (uint32_t)value, (uint32_t)(value >> 32)};
        btf_append(&types->table, &result.words, words, size > 4 ? 3 : 2);
        result.item_count++;
    }
    return result;
}

/* Returns the reference to a member's type; empty for an element that takes no room, such as a method. */
static Text type_of_member(Text element, const DebugNode *member)
{
    if (text_is(member->tag, "DW_TAG_variant_part"))
        return element;
    bool is_data = text_is(member->tag, "DW_TAG_member") || text_is(member->tag, "DW_TAG_inheritance");
    return is_data && !debug_has_flag(member->flags, "DIFlagStaticMember") ? member->base_type : TEXT("");
}

typedef struct BtfMember {
    uint32_t name;
    BtfId type;
    uint64_t offset;   /* In bits. */
    uint32_t width;    /* Of a bit-field; otherwise 0. */
    uint32_t position; /* In the source, which keeps the sort stable. */
    Text annotations;
} BtfMember;

/* The kernel wants each member of a union at offset 0, and a Rust enum may have its discriminator anywhere.
 * An unnamed struct holds such a member at its offset. */
static void wrap_in_struct(BtfTypes *types, BtfMember *member, uint32_t size)
{
    BtfType wrapper = {BTF_STRUCT, member->width > 0, .item_count = 1, .size_or_type = size};
    BTF_APPEND(&types->table, &wrapper.words, member->name, member->type,
               member->width << 24 | (uint32_t)member->offset);
    *member = (BtfMember){.type = btf_add(&types->table, wrapper), .position = member->position};
}

/* Leaves out a member that the kernel would refuse: one whose type BTF lacks, and the unsized tail of a Rust
 * struct, which has the type of one element but no room for it. */
static void add_member(BtfTypes *types, BtfKind kind, const DebugNode *record, Text element)
{
    DebugNode node = debug_node_at(types->module, element);
    Text type = type_of_member(element, &node);
    if (!type.length)
        return;
    uint64_t offset = debug_number(node.offset), bits = debug_number(node.size);
    if (!bits && offset + debug_type_bits(types->module, type) > debug_number(record->size))
        return;
    BtfMember member = {.name = btf_name(types, node.name),
                        .type = enqueue_field_type(types, type, VISIT_AS_MEMBER),
                        .offset = offset,
                        .width = debug_has_flag(node.flags, "DIFlagBitField") ? (uint32_t)bits : 0,
                        .position = types->members.count,
                        .annotations = node.annotations};
    if (!member.type)
        return;
    if (kind == BTF_UNION && offset)
        wrap_in_struct(types, &member, bytes_in(record));
    ARRAY_PUSH(types->table.arena, types->members, member);
}

static int compare_offsets(const void *first, const void *second)
{
    const BtfMember *a = first, *b = second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* The kernel wants members by rising offset, while rustc lists them as they were declared. A bit-field has
 * its width in the top byte of the word that holds its offset. */
static BtfType translate_record(BtfTypes *types, const KnownType *type, const DebugNode *node)
{
    if (debug_has_flag(node->flags, "DIFlagFwdDecl"))
        return forward_declaration(types, node, type->kind);
    BtfType record = {type->kind, .name = btf_name(types, node->name), .size_or_type = bytes_in(node)};
    btf_add_tags(types, node->annotations, type->id, BTF_WHOLE);
    types->members.count = 0;
    add_member(types, type->kind, node, node->discriminator);
    for (Text list = debug_list(types->module, node->elements), element; debug_next(&list, &element);)
        add_member(types, type->kind, node, element);
    if (types->members.count)
        qsort(types->members.items, types->members.count, sizeof(BtfMember), compare_offsets);
    uint64_t offsets = 0;
    for (; record.item_count < types->members.count; record.item_count++) {
        const BtfMember *member = &types->members.items[record.item_count];
        BTF_APPEND(&types->table, &record.words, member->name, member->type,
                   member->width << 24 | (uint32_t)member->offset);
        btf_add_tags(types, member->annotations, type->id, record.item_count);
        record.flag |= member->width > 0;
        offsets |= member->offset;
    }
    if (offsets >> (record.flag ? 24 : 32) || debug_number(node->size) / 8 > UINT32_MAX)
        record.item_count = UINT32_MAX; /* Makes translate_type treat the record as too large. */
    return record;
}

/* The list of types starts with the result. A null is void in that place, and `...` at the end. */
BtfType btf_prototype(BtfTypes *types, const DebugNode *node)
{
    Text list = debug_list(types->module, node->types);
    BtfType prototype = {BTF_FUNC_PROTO};
    prototype.size_or_type = enqueue_field_type(types, metadata_next_item(&list), VISIT_DIRECTLY);
    for (Text element; prototype.item_count < BTF_MAX_ITEMS && debug_next(&list, &element);) {
        BTF_APPEND(&types->table, &prototype.words, 0, enqueue_field_type(types, element, VISIT_DIRECTLY));
        prototype.item_count++;
    }
    return prototype;
}

static void translate_type(BtfTypes *types, KnownType *type)
{
    DebugNode node = debug_node(type->node);
    BtfType result;
    switch (type->kind) {
    case BTF_INT:
    case BTF_FLOAT: result = translate_number(types, type, &node); break;
    case BTF_ARRAY: result = (type->is_opaque ? translate_opaque : translate_array)(types, &node); break;
    case BTF_ENUM: result = translate_enum(types, &node); break;
    case BTF_STRUCT:
    case BTF_UNION: result = translate_record(types, type, &node); break;
    case BTF_FUNC_PROTO: result = btf_prototype(types, &node); break;
    default: result = translate_derived(types, type, &node); break;
    }
    if (result.item_count > BTF_MAX_ITEMS) {
        warn(types->module->context, location_at(types->module->ir_text, type->node.data),
             "this type is too large for BTF, which gets only its name and size");
        result = (BtfType){result.kind, .name = result.name, .size_or_type = result.size_or_type};
    }
    type->is_translated = true;
    btf_replace(&types->table, type->id, result);
}

/* The mode in which to visit the type that a pointer, a typedef or a qualifier refers to. */
static VisitMode mode_for_base(const KnownType *type, VisitMode mode)
{
    bool hides_base =
        mode == VISIT_AS_MEMBER || (mode == VISIT_AS_MEMBER_AGAIN && !is_derived(type->base->kind));
    return type->is_plain_pointer && hides_base ? VISIT_BEHIND_POINTER : mode;
}

/* A map's members include arrays of pointers to inner maps, and structs that wrap a map. */
static void enqueue_map_members(BtfTypes *types, const KnownType *map)
{
    DebugNode node = debug_node(map->node);
    if (map->kind == BTF_ARRAY)
        enqueue_field_type(types, node.base_type, VISIT_AS_MAP);
    if (map->kind != BTF_STRUCT)
        return;
    for (Text list = debug_list(types->module, node.elements), element; debug_next(&list, &element);) {
        DebugNode member = debug_node_at(types->module, element);
        KnownType *part =
            intern_type(types, metadata_resolve(types->module, type_of_member(element, &member)));
        enqueue_type(types, part, part && !is_derived(part->kind) ? VISIT_AS_MAP : VISIT_DIRECTLY);
    }
}

static void visit(BtfTypes *types, KnownType *type, VisitMode mode)
{
    if (mode == VISIT_AS_MEMBER && type->is_translated)
        mode = VISIT_AS_MEMBER_AGAIN;
    if ((type->visited_modes & 1U << mode) || (mode == VISIT_BEHIND_POINTER && type->is_named_record))
        return;
    type->visited_modes |= (uint8_t)(1 << mode);
    if (!type->is_translated)
        translate_type(types, type);
    if (type->base)
        enqueue_type(types, type->base, mode_for_base(type, mode));
    else if (mode == VISIT_AS_MAP)
        enqueue_map_members(types, type);
}

void btf_complete_types(BtfTypes *types)
{
    for (uint32_t i = 0; i < types->worklist.count && !types->module->context->failed; i++)
        visit(types, types->worklist.items[i].type, types->worklist.items[i].mode);
    types->worklist.count = 0;
}

BtfId btf_extern_prototype(BtfTypes *types, Text text)
{
    KnownType *type = intern_type(types, text);
    if (type && type->kind == BTF_FUNC_PROTO && !type->is_translated) {
        visit(types, type, VISIT_DIRECTLY);
        return type->id;
    }
    DebugNode node = debug_node(text);
    return btf_add(&types->table, btf_prototype(types, &node));
}
