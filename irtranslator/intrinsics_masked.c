/* Scalarizes masked loads and stores, gathers and scatters, like LLVM's ScalarizeMaskedMemIntrin. Each lane's
 * access gets a branch around it, since a disabled lane must not touch memory. */
#include "irtranslator/intrinsics.h"
#include "mir/analysis/known_bits.h"

typedef struct MaskedAccess {
    Builder *builder;
    bool is_store;
    MemOperand access; /* Of one lane. */
} MaskedAccess;

static Register access_lane(const MaskedAccess *m, Register address, Register value)
{
    if (!m->is_store)
        return build_load(m->builder, G_LOAD, m->access.type, address, m->access);
    build_store(m->builder, value, address, m->access);
    return value;
}

/* Loads or stores one lane if it is enabled. `value` is the lane to store, or for a load the result if the
 * lane is disabled. */
static Register access_lane_if(const MaskedAccess *m, Register is_enabled, Register address, Register value)
{
    Builder *b = m->builder;
    int64_t known;
    if (is_constant(b->function, is_enabled, &known))
        return known ? access_lane(m, address, value) : value;
    Block *before = b->block, *on = block_create(b->function, before), *after = block_create(b->function, on);
    build_branch_if(b, is_enabled, on, after);
    builder_move(b, on, NULL);
    Register loaded = access_lane(m, address, value);
    build_branch(b, after);
    builder_move(b, after, NULL);
    if (m->is_store)
        return value;
    Instruction *phi = build_phi(b, after, m->access.type, 2);
    add_incoming(b->function, phi, value, before);
    add_incoming(b->function, phi, loaded, on);
    return register_at(phi, 0);
}

static Register *lanes_of(Translator *t, const IrValue *vector)
{
    return build_unmerge(&t->builder, type_element(vector->type->low), register_of(t, vector));
}

/* Since LLVM 22 the alignment is an attribute of the address, and no argument:
 *   load(address, [alignment,] mask, values of the disabled lanes)
 *   store(values, address, [alignment,] mask) */
static void translate_masked(const IntrinsicCall *c, bool is_store)
{
    Translator *t = c->t;
    Builder *b = &t->builder;
    uint32_t last = c->argument_count - 1, address_position = is_store ? 1 : 0;
    bool has_alignment_argument = c->argument_count == 4;
    const IrValue *address = c->arguments[address_position], *stated = c->arguments[address_position + 1];
    const IrValue *vector = c->arguments[is_store ? 0 : last],
                  *mask = c->arguments[is_store ? last : last - 1];
    const IrType *type = vector->type;
    bool is_scattered = c->detail == LANES_SCATTERED;
    if (last > 3 || type->kind != TYPE_VECTOR || (!is_store && type != c->call->type) ||
        !ir_same_shape(mask->type, type) || !ir_is_boolean(mask->type->element) ||
        ir_lane_type(address->type)->kind != TYPE_POINTER ||
        (is_scattered ? !ir_same_shape(address->type, type) : address->type->kind != TYPE_POINTER) ||
        (has_alignment_argument && stated->opcode != IR_INTEGER)) {
        refuse_intrinsic(c, "is called with the wrong types");
        return;
    }
    Type lane = type_element(type->low);
    uint64_t size = type_bytes(lane);
    if (!is_scattered && type_bits(lane) % 8) {
        refuse_intrinsic(c, "needs lanes of whole bytes");
        return;
    }
    uint64_t alignment = has_alignment_argument ? wide_word(stated->bits, 0)
                                                : c->call->prototype->parameters[address_position].alignment;
    /* A lane is aligned to the lowest set bit of the vector's alignment and of the distance between lanes. */
    alignment = MAX(alignment, 1) | (is_scattered ? 0 : size);
    MaskedAccess m = {b, is_store, mem_operand_make(0, lane, alignment & (0 - alignment))};
    m.access.address_space = (uint32_t)ir_lane_type(address->type)->number;

    const Register *is_enabled = lanes_of(t, mask), *values = lanes_of(t, vector),
                   *addresses = lanes_of(t, address);
    Register *results = ARENA_ARRAY(t->scratch, Register, type->number);
    if (!is_enabled || !values || !addresses || !results)
        return;
    Register next = addresses[0];
    Type offset = index_type(t, type_of(b, next));
    for (uint32_t i = 0; i < type->number; i++) {
        Register at = is_scattered ? addresses[i] : next;
        if (c->detail == LANES_CONTIGUOUS)
            at = build_offset(b, next, (int64_t)(i * size));
        results[i] = access_lane_if(&m, is_enabled[i], at, values[i]);
        if (c->detail == LANES_COMPRESSED && i + 1 < type->number)
            next = build_binary(
                b, G_PTR_ADD, next,
                choose(b, is_enabled[i], constant(b, offset, (int64_t)size), constant(b, offset, 0)), 0);
    }
    if (!is_store)
        *c->results = build_merge(b, type->low, results, type->number);
}

void intrinsic_masked_load(const IntrinsicCall *c)
{
    translate_masked(c, false);
}

void intrinsic_masked_store(const IntrinsicCall *c)
{
    translate_masked(c, true);
}
