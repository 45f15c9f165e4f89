#include "targets/bpf/btf/types.h"

#include "support/limits.h"

#include <stdlib.h>

/* How a type was come upon, which decides whether a struct at the end of it is spelled out. */
typedef enum Reach {
    REACH_DIRECTLY,
    REACH_AS_MAP,
    REACH_AS_MEMBER,
    REACH_BEHIND_POINTER, /* A member's pointer came before. */
    /* As the type of a second member. Only a pointer straight to a struct then hides it, while `const struct
     * s *` does not. The rule is llc's, and keeps the types the same as in its objects. */
    REACH_AGAIN,
} Reach;

typedef struct KnownType {
    Text node;
    BtfId id;
    BtfKind kind;
    uint8_t reaches; /* A bit for each that it has been visited with. */
    bool is_described;
    bool is_opaque;         /* BTF has no kind for it, so it is an array of bytes. */
    bool is_nameable;       /* A forward declaration can stand for it. */
    bool is_plain_pointer;  /* It has no type tag. The kernel wants to see what a tagged one points to. */
    struct KnownType *base; /* Of a pointer, a typedef or a qualifier. */
} KnownType;

typedef struct TypeVisit {
    KnownType *type;
    Reach reach;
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
    /* What C has for these of C++ and Rust. */
    {"DW_TAG_class_type", BTF_STRUCT},     {"DW_TAG_variant_part", BTF_UNION},
    {"DW_TAG_reference_type", BTF_PTR},    {"DW_TAG_rvalue_reference_type", BTF_PTR},
};

enum { IS_SIGNED = 1, IS_BOOLEAN = 4 };
static const struct {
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

static size_t encoding_of(const DebugNode *node)
{
    size_t row = 0;
    while (row < COUNT_OF(encodings) && !text_is(node->encoding, encodings[row].name))
        row++;
    return row;
}

static BtfKind kind_by_tag(const DebugNode *node)
{
    if (node->encoding.length && encoding_of(node) < COUNT_OF(encodings))
        return encodings[encoding_of(node)].kind;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_is(node->tag, kinds[i].tag))
            return kinds[i].kind;
    return 0;
}

/* 0 if BTF has nothing for the type. The kernel takes integers of 1 to 16 bytes and enums of 1 to 8, so
 * Rust's
 * `()` and its enums of one variant, which take no room, become empty structs. */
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
    return kind == BTF_PTR || (kind >= BTF_TYPEDEF && kind <= BTF_RESTRICT);
}

/* ---- Meeting types ---- */

static BtfType forward_declaration(BtfTypes *types, const DebugNode *node, BtfKind kind)
{
    return (BtfType){BTF_FWD, kind == BTF_UNION, btf_name(types, node->name)};
}

static Text address_key(const char *const *address)
{
    return (Text){(const char *)address, sizeof *address};
}

/* NULL for void. _Atomic, which BTF lacks, is looked through. */
static KnownType *meet(BtfTypes *types, Text text)
{
    Arena *arena = types->table.arena;
    for (unsigned depth = 0; text.length && depth < LIMIT_NESTING; depth++) {
        KnownType *type = table_find(&types->known, address_key(&text.data));
        if (type)
            return type;
        DebugNode node = debug_node(text);
        BtfKind kind = kind_of(types->module, text, &node);
        bool is_opaque = !kind && bytes_in(&node) && !text_is(node.tag, "DW_TAG_atomic_type");
        if (is_opaque) {
            kind = BTF_ARRAY;
        } else if (!kind) {
            text = text_is(node.tag, "DW_TAG_atomic_type") ? metadata_resolve(types->module, node.base_type)
                                                           : TEXT("");
            continue;
        }
        type = arena_duplicate(arena, &(KnownType){.node = text, .kind = kind, .is_opaque = is_opaque},
                               sizeof *type);
        TableEntry *entry = type ? table_insert(arena, &types->known, address_key(&type->node.data)) : NULL;
        if (!entry)
            break;
        type->is_nameable = (kind == BTF_STRUCT || kind == BTF_UNION) && node.name.length > sizeof "\"\"" - 1;
        type->id = btf_add(&types->table,
                           type->is_nameable ? forward_declaration(types, &node, kind) : (BtfType){0});
        return entry->value = type;
    }
    return NULL;
}

static BtfId plan_visit(BtfTypes *types, KnownType *type, Reach reach)
{
    if (type)
        ARRAY_PUSH(types->table.arena, types->visits, (TypeVisit){type, reach});
    return type ? type->id : 0;
}

static BtfId type_in(BtfTypes *types, Text value, Reach reach)
{
    return plan_visit(types, meet(types, metadata_resolve(types->module, value)), reach);
}

BtfId btf_type(BtfTypes *types, Text node)
{
    return plan_visit(types, meet(types, node), REACH_DIRECTLY);
}

BtfId btf_map_type(BtfTypes *types, Text node)
{
    return plan_visit(types, meet(types, node), REACH_AS_MAP);
}

/* ---- Tags ---- */

/* Steps to the next annotation !{!"kind", !"text"} of this kind, and gives its text. */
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

/* ---- Describing each kind ---- */

static BtfType describe_number(BtfTypes *types, const KnownType *type, const DebugNode *node)
{
    uint32_t name = btf_string(&types->table, metadata_string(types->table.arena, node->name));
    BtfType number = {type->kind, .name = name, .size_or_type = bytes_in(node)};
    if (type->kind == BTF_INT)
        BTF_APPEND(&types->table, &number.words,
                   encodings[encoding_of(node)].bits << 24 | (uint8_t)debug_number(node->size));
    return number;
}

/* Type tags stand between a pointer and what it points to, the last one first. */
static BtfType describe_derived(BtfTypes *types, KnownType *type, const DebugNode *node)
{
    type->base = meet(types, metadata_resolve(types->module, node->base_type));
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

/* A type that BTF has no kind for, such as a complex number or a pointer to a member. As void it would make
 * the kernel refuse all of .BTF. */
static BtfType describe_bytes(BtfTypes *types, const DebugNode *node)
{
    static const char byte[] =
        "!DIBasicType(name: \"unsigned char\", size: 8, encoding: DW_ATE_unsigned_char)";
    return array_of(types, btf_type(types, TEXT(byte)), bytes_in(node));
}

/* An array of several dimensions is an array of arrays. One of unknown length has none. */
static BtfType describe_array(BtfTypes *types, const DebugNode *node)
{
    BtfWords counts = {0};
    for (Text list = debug_list(types->module, node->elements), range; debug_next(&list, &range);) {
        uint64_t count = debug_number(debug_node_at(types->module, range).count);
        BTF_APPEND(&types->table, &counts, count <= UINT32_MAX ? (uint32_t)count : 0);
    }
    BtfId element = type_in(types, node->base_type, REACH_DIRECTLY);
    while (counts.count > 1)
        element = btf_add(&types->table, array_of(types, element, counts.items[--counts.count]));
    return array_of(types, element, counts.count ? counts.items[0] : 0);
}

static bool is_signed_type(const Module *module, Text value)
{
    DebugNode node = debug_node_at(module, value);
    for (unsigned depth = 0; node.base_type.length && depth < LIMIT_NESTING; depth++)
        node = debug_node_at(module, node.base_type);
    return encoding_of(&node) < COUNT_OF(encodings) && encodings[encoding_of(&node)].bits == IS_SIGNED;
}

/* One that is only declared has no size, and the kernel takes none but 1, 2, 4 and 8. */
static BtfType describe_enum(BtfTypes *types, const DebugNode *node)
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

/* The field that holds a member's type; empty for what takes no room, such as a method. */
static Text type_of_member(Text element, const DebugNode *member)
{
    if (text_is(member->tag, "DW_TAG_variant_part"))
        return element;
    bool is_data = text_is(member->tag, "DW_TAG_member") || text_is(member->tag, "DW_TAG_inheritance");
    return is_data && !debug_has_flag(member->flags, "DIFlagStaticMember") ? member->base_type : TEXT("");
}

typedef struct Member {
    uint32_t name;
    BtfId type;
    uint64_t offset; /* In bits. */
    uint32_t width;  /* Of a bit-field; otherwise 0. */
    uint32_t position;
    Text annotations;
} Member;

/* The kernel wants each member of a union at offset 0, and a Rust enum may have its discriminator anywhere.
 * An unnamed struct holds such a member at its offset. */
static void wrap_in_struct(BtfTypes *types, Member *member, uint32_t size)
{
    BtfType wrapper = {BTF_STRUCT, member->width > 0, .item_count = 1, .size_or_type = size};
    BTF_APPEND(&types->table, &wrapper.words, member->name, member->type,
               member->width << 24 | (uint32_t)member->offset);
    *member = (Member){.type = btf_add(&types->table, wrapper), .position = member->position};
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
    Member member = {.name = btf_name(types, node.name),
                     .type = type_in(types, type, REACH_AS_MEMBER),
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

static int by_offset(const void *first, const void *second)
{
    const Member *a = first, *b = second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* The kernel wants members by rising offset, while rustc lists them as they were declared. A bit-field has
 * its width in the top byte of the word that holds its offset. */
static BtfType describe_record(BtfTypes *types, const KnownType *type, const DebugNode *node)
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
        qsort(types->members.items, types->members.count, sizeof(Member), by_offset);
    uint64_t offsets = 0;
    for (; record.item_count < types->members.count; record.item_count++) {
        const Member *member = &types->members.items[record.item_count];
        BTF_APPEND(&types->table, &record.words, member->name, member->type,
                   member->width << 24 | (uint32_t)member->offset);
        btf_add_tags(types, member->annotations, type->id, record.item_count);
        record.flag |= member->width > 0;
        offsets |= member->offset;
    }
    if (offsets >> (record.flag ? 24 : 32) || debug_number(node->size) / 8 > UINT32_MAX)
        record.item_count = UINT32_MAX;
    return record;
}

/* The first element is the result. A null is void there, and `...` at the end. */
BtfType btf_prototype(BtfTypes *types, const DebugNode *node)
{
    Text list = debug_list(types->module, node->types);
    BtfType prototype = {BTF_FUNC_PROTO};
    prototype.size_or_type = type_in(types, metadata_next_item(&list), REACH_DIRECTLY);
    for (Text element; debug_next(&list, &element) && prototype.item_count < BTF_MOST_ITEMS;
         prototype.item_count++)
        BTF_APPEND(&types->table, &prototype.words, 0, type_in(types, element, REACH_DIRECTLY));
    return prototype;
}

static void describe(BtfTypes *types, KnownType *type)
{
    DebugNode node = debug_node(type->node);
    BtfType result;
    switch (type->kind) {
    case BTF_INT:
    case BTF_FLOAT: result = describe_number(types, type, &node); break;
    case BTF_ARRAY: result = (type->is_opaque ? describe_bytes : describe_array)(types, &node); break;
    case BTF_ENUM: result = describe_enum(types, &node); break;
    case BTF_STRUCT:
    case BTF_UNION: result = describe_record(types, type, &node); break;
    case BTF_FUNC_PROTO: result = btf_prototype(types, &node); break;
    default: result = describe_derived(types, type, &node); break;
    }
    if (result.item_count > BTF_MOST_ITEMS) {
        warn(types->module->context, location_at(types->module->ir_text, type->node.data),
             "this type is too large for BTF, which gets only its name and size");
        result = (BtfType){result.kind, .name = result.name, .size_or_type = result.size_or_type};
    }
    type->is_described = true;
    btf_replace(&types->table, type->id, result);
}

/* ---- The walk ---- */

static Reach reach_of_base(const KnownType *type, Reach reach)
{
    if (type->is_plain_pointer &&
        (reach == REACH_AS_MEMBER || (reach == REACH_AGAIN && !is_derived(type->base->kind))))
        return REACH_BEHIND_POINTER;
    return reach;
}

/* Among the members are also arrays of pointers to inner maps, and structs that wrap a map. */
static void visit_parts_of_map(BtfTypes *types, const KnownType *map)
{
    DebugNode node = debug_node(map->node);
    if (map->kind == BTF_ARRAY)
        type_in(types, node.base_type, REACH_AS_MAP);
    if (map->kind != BTF_STRUCT)
        return;
    for (Text list = debug_list(types->module, node.elements), element; debug_next(&list, &element);) {
        DebugNode member = debug_node_at(types->module, element);
        KnownType *part = meet(types, metadata_resolve(types->module, type_of_member(element, &member)));
        plan_visit(types, part, part && !is_derived(part->kind) ? REACH_AS_MAP : REACH_DIRECTLY);
    }
}

static void visit(BtfTypes *types, KnownType *type, Reach reach)
{
    if (reach == REACH_AS_MEMBER && type->is_described)
        reach = REACH_AGAIN;
    if (type->reaches & 1 << reach || (reach == REACH_BEHIND_POINTER && type->is_nameable))
        return;
    type->reaches |= (uint8_t)(1 << reach);
    if (!type->is_described)
        describe(types, type);
    if (type->base)
        plan_visit(types, type->base, reach_of_base(type, reach));
    else if (reach == REACH_AS_MAP)
        visit_parts_of_map(types, type);
}

void btf_complete_types(BtfTypes *types)
{
    for (uint32_t i = 0; i < types->visits.count && !types->module->context->failed; i++)
        visit(types, types->visits.items[i].type, types->visits.items[i].reach);
    types->visits.count = 0;
}

BtfId btf_extern_prototype(BtfTypes *types, Text text)
{
    KnownType *type = meet(types, text);
    if (type && type->kind == BTF_FUNC_PROTO && !type->is_described) {
        visit(types, type, REACH_DIRECTLY);
        return type->id;
    }
    DebugNode node = debug_node(text);
    return btf_add(&types->table, btf_prototype(types, &node));
}
