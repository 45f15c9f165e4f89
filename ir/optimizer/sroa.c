/* The pass sroa, scalar replacement of aggregates. promote.c can take an alloca whose accesses are disjoint
 * or equal. This file brings the others that do not escape into that form: those that are set or copied as a
 * whole, or read as another type.
 *
 * The alloca is cut into partitions at both ends of every access, and a copy passes the cuts of each side on
 * to the other. Then each access is rewritten as one load or store for each partition that it covers. */
#include "ir/optimizer/optimize.h"

enum {
    LARGEST_SPLIT = 128, /* In bytes. A larger alloca is cheaper to copy in memory. */
    /* Promoting a pointer can make the alloca that it pointed to promotable, so the pass is repeated. A fixed
     * number of rounds keeps the time linear, and covers that many levels of indirection. */
    MOST_ROUNDS = 4,
    MOST_SWEEPS = 4, /* Likewise for the cuts that travel along chains of copies. */
};

typedef struct Partitioning {
    bool is_cut[LARGEST_SPLIT + 1];
    IrType *types[LARGEST_SPLIT]; /* By offset: a pointer or float that is accessed there; or NULL. */
} Partitioning;

typedef struct Splitter {
    IrOptimizer *o;
    const SsaVariables *variables;
    ARRAY(IrValue *) copies;
    IrCursor at;
} Splitter;

/* One side of an access. `address.object` is NULL unless the pointer is into an alloca that is being split.
 */
typedef struct Side {
    IrValue *pointer;
    AllocaOffset address;
    uint64_t alignment;
} Side;

static Side side_of(const Splitter *s, IrValue *pointer, uint64_t alignment)
{
    AllocaOffset address = address_of(s->variables, pointer);
    if (!address.object || !address.object->partitioning)
        address.object = NULL;
    return (Side){pointer, address, MAX(alignment, 1)};
}

static Side side_of_argument(const Splitter *s, const IrValue *call, uint32_t index)
{
    return side_of(s, ir_argument(call, index), call->prototype->parameters[index].alignment);
}

/* Returns the flag that says whether a partition starts `offset` bytes after the side's pointer. */
static bool *cut_at(Side side, uint64_t offset)
{
    return &side.address.object->partitioning->is_cut[side.address.offset + offset];
}

/* The length in bytes of a memset, memcpy or memmove. */
static uint64_t length_of(const IrValue *call)
{
    return wide_word(ir_argument(call, 2)->bits, 0);
}

/* ---- Finding the partitions ---- */

/* Whether a value can be reinterpreted as an integer that fills its bytes. */
static bool is_convertible(const IrOptimizer *o, const IrType *type)
{
    return ir_is_scalar(type) && (ir_is_boolean(type) || ir_type_bits(o->types, type) == 8 * type->size) &&
           (type->kind != TYPE_POINTER || !type->number);
}

/* Cuts at both ends of each leaf of the accessed type. A leaf that is not convertible keeps the alloca
 * whole. */
static void cut_for_value(const Splitter *s, Side side, const IrType *type)
{
    for (uint32_t i = 0; i < type->leaf_count && side.address.object->partitioning; i++) {
        IrLeaf leaf = ir_is_aggregate(type) ? type->leaves[i] : (IrLeaf){type, 0};
        *cut_at(side, leaf.offset) = *cut_at(side, leaf.offset + leaf.type->size) = true;
        if (leaf.type->kind != TYPE_INTEGER)
            side.address.object->partitioning->types[side.address.offset + leaf.offset] = (IrType *)leaf.type;
        if (!is_convertible(s->o, leaf.type))
            side.address.object->partitioning = NULL;
    }
}

static void cut_for_access(Splitter *s, IrValue *value)
{
    if (is_simple_access(value)) {
        Side side = side_of(s, accessed_pointer(value), 1);
        if (side.address.object)
            cut_for_value(s, side, accessed_type(value));
    } else if (is_simple_bulk_access(value)) {
        Side sides[] = {side_of_argument(s, value, 0), side_of_argument(s, value, 1)};
        for (unsigned i = 0; i < 2; i++)
            if (sides[i].address.object)
                *cut_at(sides[i], 0) = *cut_at(sides[i], length_of(value)) = true;
        if (sides[0].address.object && sides[1].address.object)
            ARRAY_PUSH(s->o->arena, s->copies, value);
    }
}

/* Gives each side of a copy the cuts of the other. */
static void share_cuts(const Splitter *s, const IrValue *copy)
{
    Side to = side_of_argument(s, copy, 0), from = side_of_argument(s, copy, 1);
    for (uint64_t i = 1; to.address.object && from.address.object && i < length_of(copy); i++)
        *cut_at(to, i) = *cut_at(from, i) = *cut_at(to, i) || *cut_at(from, i);
}

/* The size of the partition at `offset`: a power of two that does not pass the next cut, and at most 8 bytes
 * unless a larger float is there. */
static uint64_t partition_size(Side side, uint64_t offset)
{
    const IrType *type = side.address.object->partitioning->types[side.address.offset + offset];
    uint64_t most = type ? type->size : sizeof(uint64_t), size = 1;
    while (size < most && !*cut_at(side, offset + size))
        size++;
    return (uint64_t)1 << floor_log2(size);
}

static IrType *partition_type(const Splitter *s, Side side, uint64_t offset)
{
    IrType *type = side.address.object->partitioning->types[side.address.offset + offset];
    uint64_t size = partition_size(side, offset);
    return type && type->size == size ? type : integer_type(s->o, 8 * size);
}

/* ---- Rewriting the accesses ---- */

static IrValue *cast(Splitter *s, Opcode operation, IrType *type, IrValue *value)
{
    return value->type == type ? value : insert(&s->at, IR_CAST, operation, type, value, NULL, NULL);
}

static IrValue *to_integer(Splitter *s, IrValue *value)
{
    IrTypeKind kind = value->type->kind;
    Opcode operation = kind == TYPE_POINTER ? G_PTRTOINT : G_BITCAST;
    return cast(s, kind == TYPE_INTEGER ? G_ZEXT : operation, integer_type(s->o, 8 * value->type->size),
                value);
}

static IrValue *from_integer(Splitter *s, IrType *type, IrValue *value)
{
    Opcode operation = type->kind == TYPE_POINTER ? G_INTTOPTR : G_BITCAST;
    return cast(s, type->kind == TYPE_INTEGER ? G_TRUNC : operation, type, value);
}

/* Shifts between the low end of an integer and its `size` bytes at `offset` in memory. */
static IrValue *shift(Splitter *s, Opcode operation, IrValue *whole, uint64_t offset, uint64_t size)
{
    uint64_t bytes = s->o->types->module->layout.is_big_endian ? whole->type->size - size - offset : offset;
    IrValue *amount = integer_constant(s->o, whole->type, (int64_t)(8 * bytes));
    return bytes ? insert(&s->at, IR_ARITHMETIC, operation, whole->type, whole, amount, NULL) : whole;
}

static IrValue *pointer_at(Splitter *s, Side side, uint64_t offset)
{
    if (!offset)
        return side.pointer;
    IrValue *index = integer_constant(s->o, integer_type(s->o, 32), (int64_t)offset);
    IrValue *pointer = insert(&s->at, IR_GETELEMENTPTR, 0, side.pointer->type, side.pointer, index, NULL);
    pointer->pointee = integer_type(s->o, 8);
    return pointer;
}

static uint64_t alignment_at(Side side, uint64_t offset)
{
    return offset ? MIN(side.alignment, offset & -offset) : side.alignment;
}

static IrValue *member_index(Splitter *s, uint64_t index)
{
    return integer_constant(s->o, integer_type(s->o, 64), (int64_t)index);
}

/* Inserts the loads of the partitions that a value covers, and the code that assembles the value from them.
 * The recursion is bounded by the limit on the nesting of types. */
static IrValue *load_value(Splitter *s, Side side, uint64_t offset, IrType *type)
{
    if (ir_is_aggregate(type)) {
        IrValue *whole = zero_constant(s->o, type);
        for (uint64_t i = 0; type->size && i < ir_member_count(type); i++) {
            ir_require_value(s->o->types, ir_member_type(type, i), NOWHERE);
            IrValue *member =
                load_value(s, side, offset + ir_member_offset(type, i), ir_member_type(type, i));
            whole = insert(&s->at, IR_INSERTVALUE, 0, type, whole, member, member_index(s, i));
        }
        return whole;
    }
    if (!side.address.object || partition_type(s, side, offset) == type)
        return insert_load(&s->at, type, pointer_at(s, side, offset), alignment_at(side, offset));
    IrType *bits = integer_type(s->o, 8 * type->size);
    IrValue *whole = NULL;
    for (uint64_t done = 0, size; done < type->size && !s->o->context->failed; done += size) {
        size = partition_size(side, offset + done);
        IrValue *piece = load_value(s, side, offset + done, partition_type(s, side, offset + done));
        piece = shift(s, G_SHL, cast(s, G_ZEXT, bits, to_integer(s, piece)), done, size);
        whole = whole ? insert(&s->at, IR_ARITHMETIC, G_OR, bits, whole, piece, NULL) : piece;
    }
    return whole ? from_integer(s, type, whole) : &s->o->inert;
}

/* The inverse of load_value: takes the value apart, and stores a piece to each partition. */
static void store_value(Splitter *s, Side side, uint64_t offset, IrValue *value)
{
    const IrType *type = value->type;
    if (ir_is_aggregate(type)) {
        for (uint64_t i = 0; type->size && i < ir_member_count(type); i++) {
            ir_require_value(s->o->types, ir_member_type(type, i), NOWHERE);
            store_value(
                s, side, offset + ir_member_offset(type, i),
                insert(&s->at, IR_EXTRACTVALUE, 0, ir_member_type(type, i), value, member_index(s, i), NULL));
        }
        return;
    }
    if (!side.address.object || partition_type(s, side, offset) == type) {
        insert_store(&s->at, value, pointer_at(s, side, offset), alignment_at(side, offset));
        return;
    }
    IrValue *whole = to_integer(s, value);
    for (uint64_t done = 0, size; done < type->size && !s->o->context->failed; done += size) {
        size = partition_size(side, offset + done);
        IrValue *piece = cast(s, G_TRUNC, integer_type(s->o, 8 * size), shift(s, G_LSHR, whole, done, size));
        store_value(s, side, offset + done, from_integer(s, partition_type(s, side, offset + done), piece));
    }
}

/* The value of `type` that a memset with this byte leaves. */
static IrValue *repeated_byte(Splitter *s, const IrValue *byte, IrType *type)
{
    uint64_t word = (wide_word(byte->bits, 0) & 0xff) * (UINT64_MAX / 0xff), words[] = {word, word};
    IrType *bits = integer_type(s->o, 8 * type->size);
    if (!word || s->o->context->failed)
        return zero_constant(s->o, type);
    return from_integer(
        s, type, wide_constant(s->o, bits, wide_from_words(s->o->arena, (uint32_t)bits->number, words, 2)));
}

/* All loads come before the stores, since the two sides of a memmove may overlap.  */
static void split_bulk_access(Splitter *s, const IrValue *call, Side to, Side from)
{
    Side guide = to.address.object ? to : from;
    /* If the cuts have not reached both sides, the source is read as plain memory, and waits for the next
     * round. */
    if (to.address.object && from.address.object &&
        memcmp(cut_at(to, 0), cut_at(from, 0), length_of(call) * sizeof(bool)) != 0)
        from.address.object = NULL;
    IrValue *pieces[LARGEST_SPLIT];
    uint32_t count = 0;
    for (uint64_t done = 0; done < length_of(call) && !s->o->context->failed;
         done += pieces[count++]->type->size) {
        IrType *type = partition_type(s, guide, done);
        pieces[count] = from.pointer->opcode == IR_INTEGER ? repeated_byte(s, from.pointer, type)
                                                           : load_value(s, from, done, type);
    }
    for (uint64_t i = 0, done = 0; i < count && !s->o->context->failed; done += pieces[i++]->type->size)
        store_value(s, to, done, pieces[i]);
}

/* Returns whether the instruction was replaced. */
static bool split_access(Splitter *s, IrValue *value)
{
    if (is_simple_bulk_access(value)) {
        Side to = side_of_argument(s, value, 0), from = side_of_argument(s, value, 1);
        if (to.address.object || from.address.object)
            split_bulk_access(s, value, to, from);
        return to.address.object || from.address.object;
    }
    Side side =
        is_simple_access(value) ? side_of(s, accessed_pointer(value), value->memory.alignment) : (Side){0};
    if (side.address.object && value->opcode == IR_STORE)
        store_value(s, side, 0, value->operands[0]);
    else if (side.address.object)
        replace_value(value, load_value(s, side, 0, value->type));
    return side.address.object;
}

/* Cuts the long stretches that no access divides, so that each partition is a scalar. */
static void complete_cuts(AllocaInfo *object)
{
    Side whole = {object->alloca, {object, 0}};
    *cut_at(whole, object->size) = true;
    for (uint64_t offset = 0; offset < object->size; offset += partition_size(whole, offset))
        *cut_at(whole, offset) = true;
}

static AllocaInfo *alloca_info(const SsaVariables *variables, const IrValue *value)
{
    return value->opcode == IR_ALLOCA ? address_of(variables, value).object : NULL;
}

/* Returns whether any alloca can be split. */
static bool find_partitions(Splitter *s)
{
    const IrFunction *ir = s->o->ir;
    for (const IrValue *value = ir->blocks.items[0]->first; value; value = value->next) {
        AllocaInfo *object = alloca_info(s->variables, value);
        if (object && object->is_irregular && !object->escapes && object->size <= LARGEST_SPLIT)
            object->partitioning = ARENA_NEW(s->o->arena, Partitioning);
    }
    for (uint32_t i = 0; i < ir->order.count; i++)
        for (IrValue *value = ir->order.items[i]->first; value; value = value->next)
            cut_for_access(s, value);
    for (unsigned sweep = 0; sweep < MOST_SWEEPS; sweep++)
        for (uint32_t i = 0; i < s->copies.count; i++)
            share_cuts(s, s->copies.items[sweep % 2 ? s->copies.count - 1 - i : i]);
    bool has_any = false;
    for (const IrValue *value = ir->blocks.items[0]->first; value; value = value->next) {
        AllocaInfo *object = alloca_info(s->variables, value);
        if (object && object->partitioning) {
            complete_cuts(object);
            has_any = true;
        }
    }
    return has_any;
}

static bool split_allocas(IrOptimizer *o, const SsaVariables *variables)
{
    Splitter s = {o, variables};
    if (!variables->irregular_count || !find_partitions(&s))
        return false;
    for (uint32_t i = 0; i < o->ir->order.count; i++) {
        IrBlock *block = o->ir->order.items[i];
        for (IrValue **link = &block->first; *link && !o->context->failed;) {
            IrValue *value = *link;
            s.at = (IrCursor){o, block, link, value->origin};
            bool is_replaced = split_access(&s, value);
            link = is_replaced ? s.at.link : &value->next;
            *link = value->next;
        }
    }
    simplify_function(o);
    return true;
}

static bool has_allocas(const IrFunction *ir)
{
    for (const IrValue *value = ir->blocks.items[0]->first; value; value = value->next)
        if (value->opcode == IR_ALLOCA)
            return true;
    return false;
}

static bool replace_aggregates(IrOptimizer *o)
{
    SsaVariables variables;
    if (!has_allocas(o->ir) || !find_variables(o, &variables))
        return false;
    if (!split_allocas(o, &variables))
        return promote_variables(o, &variables);
    promote_slots(o);
    return true;
}

bool ir_replace_aggregates(Function *function)
{
    IrFunction *ir = function->ir;
    bool has_run = !has_allocas(ir) || run_step(function, replace_aggregates, MOST_ROUNDS);
    ir->needs_no_optimization |= !ir->is_changed;
    return has_run;
}
