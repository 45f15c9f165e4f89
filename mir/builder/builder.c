/* The core of the builder: the insertion point, terms, and the folding and CSE of pure instructions. */
#include "mir/builder/builder.h"

#include "mir/builder/fold.h"
#include "mir/builder/formula.h"

/* The key under which CSE finds a pure instruction. Keys are compared in full: the contents of a lossy cache
 * would depend on register numbers, and so would the output. */
typedef struct ReuseKey {
    Type type;
    uint64_t payload;                            /* The operand that is not a register, if there is one. */
    uint64_t opcode_and_first, second_and_third; /* The opcode and three sources, packed for hashing. */
} ReuseKey;

/* `is_fixed` tells %fixed-stack.N from %stack.N, which have the same payload. */
static inline ReuseKey key_make(Opcode opcode, bool is_fixed, Type type, uint64_t payload,
                                const Register sources[3])
{
    return (ReuseKey){type, payload, (uint64_t)sources[0] << 32 | (uint32_t)is_fixed << 16 | opcode,
                      (uint64_t)sources[2] << 32 | sources[1]};
}

static uint64_t payload_of(const Operand *operand)
{
    switch (operand->kind) {
    case OPERAND_IMMEDIATE:
    case OPERAND_CONDITION: return (uint64_t)operand->immediate;
    case OPERAND_INTEGER: return operand->wide.word;
    case OPERAND_GLOBAL: return operand->symbol->index;
    default: return operand->index;
    }
}

/* Operands may have been replaced since the instruction was entered, so its key is made afresh. An erased
 * instruction matches any key, which lets its entry be used again. */
static bool has_key(const void *item, const void *wanted_key)
{
    const Instruction *instruction = item;
    const ReuseKey *wanted = wanted_key;
    if (!instruction->block)
        return true;
    const Function *function = instruction->block->function;
    Register sources[3] = {0};
    const Operand *other = NULL;
    for (uint32_t i = 1, count = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_REGISTER && count < COUNT_OF(sources))
            sources[count++] = operand->reg;
        else
            other = operand;
    }
    ReuseKey key = key_make(instruction->opcode, other && other->kind == OPERAND_FIXED_STACK,
                            type_at(function, instruction, 0), other ? payload_of(other) : 0, sources);
    return key.type == wanted->type && key.payload == wanted->payload &&
           key.opcode_and_first == wanted->opcode_and_first &&
           key.second_and_third == wanted->second_and_third;
}

/* Returns the entry for a key. Its item is an equal instruction that precedes the insertion point, or else
 * NULL, and the caller then builds the instruction and stores it there. */
static ALWAYS_INLINE HashEntry *find_reusable(Builder *builder, const ReuseKey *key)
{
    /* In a huge block the set starts afresh at this size. A set that outgrew the processor's cache would cost
     * more than the few instructions that are now built twice. */
    enum { MAX_REUSABLE = 1 << 16 };
    HashSet *set = &builder->reusable;
    if (set->count == MAX_REUSABLE)
        hash_set_clear(set);
    /* The odd factor only keeps the two words from cancelling, as has_key compares keys in full. */
    uint64_t hash = hash_mix(key->type + 1021 * key->second_and_third, key->payload) + key->opcode_and_first;
    HashEntry *entry = hash_set_insert(set, hash, has_key, key);
    if (!entry || !entry->item)
        return entry;
    const Instruction *found = entry->item;
    bool precedes = entry->epoch == set->epoch || entry->epoch < builder->settled_epoch;
    if (!precedes || found->block != builder->block || found == builder->before)
        *entry = (HashEntry){NULL, entry->hash, set->epoch};
    return entry;
}

/* Builds an instruction whose only source is a constant or an address. */
static ALWAYS_INLINE Register build_leaf(Builder *builder, Opcode opcode, Type type, const Operand *operand,
                                         bool is_reusable)
{
    HashEntry *entry = NULL;
    if (is_reusable) {
        ReuseKey key = key_make(opcode, operand->kind == OPERAND_FIXED_STACK, type, payload_of(operand),
                                (Register[3]){0});
        entry = find_reusable(builder, &key);
        if (entry && entry->item)
            return register_at(entry->item, 0);
    }
    Instruction *instruction = build_instruction(builder, opcode, 2);
    Register result = add_result(builder->function, instruction, type);
    add_operand(builder->function, instruction, *operand);
    if (entry)
        entry->item = instruction;
    return result;
}

Instruction *build_unfolded(Builder *builder, const InstrDesc *desc)
{
    Function *function = builder->function;
    const GenericSignature *signature = generic_signature(desc->opcode);
    Instruction *instruction = build_instruction(builder, desc->opcode, signature->slot_count);
    instruction->flags = desc->flags;
    add_result(function, instruction, desc->type);
    for (uint32_t i = 1, source = 0; i < signature->slot_count; i++) {
        if (signature->slots[i] <= SLOT_T2)
            add_use(function, instruction, desc->sources[source++]);
        else if (signature->slots[i] == SLOT_PREDICATE)
            add_operand(function, instruction, condition_operand((Condition)desc->immediate));
        else
            add_operand(function, instruction, immediate_operand(desc->immediate));
    }
    return instruction;
}

Register build_from_desc(Builder *builder, InstrDesc *desc)
{
    Function *function = builder->function;
    if (UNLIKELY(function->context->failed))
        return register_create(function, desc->type);
    if (desc->opcode == G_CONSTANT)
        return build_constant(builder, desc->type, desc->immediate);
    Register folded = fold(builder, desc);
    if (folded)
        return folded;

    HashEntry *entry = NULL;
    if (desc->source_count <= 3 && !opcode_is(desc->opcode, EFFECTS | LOADS | STORES)) {
        const Register sources[] = {desc->source_count > 0 ? desc->sources[0] : NO_REGISTER,
                                    desc->source_count > 1 ? desc->sources[1] : NO_REGISTER,
                                    desc->source_count > 2 ? desc->sources[2] : NO_REGISTER};
        ReuseKey key = key_make(desc->opcode, false, desc->type, (uint64_t)desc->immediate, sources);
        entry = find_reusable(builder, &key);
        if (entry && entry->item) {
            Instruction *reused = entry->item;
            reused->flags &= desc->flags; /* Only the flags that hold for both users remain. */
            return register_at(reused, 0);
        }
    }
    Instruction *instruction = build_unfolded(builder, desc);
    if (entry)
        entry->item = instruction;
    return register_at(instruction, 0);
}

Value term(Builder *b, Opcode opcode, Type type, int64_t immediate, Value x, Value y, Value z)
{
    Term added = {type, immediate, {x, y, z}, .opcode = (uint16_t)opcode};
    while (added.source_count < COUNT_OF(added.sources) && added.sources[added.source_count])
        added.source_count++;
    return ARRAY_PUSH(&b->function->arena, b->terms, added) ? TERM_BIT | (b->terms.count - 1) : NO_REGISTER;
}

static Term *term_at(const Builder *builder, Value value)
{
    return &builder->terms.items[value & ~TERM_BIT];
}

/* Emits the terms under `root` in post-order, left to right. `unfinished` is an explicit stack, because a
 * formula over the parts of a wide value can be very deep. A nested call works above `base`. */
Register emit_term(Builder *builder, Value root)
{
    uint32_t base = builder->unfinished.count;
    for (Value current = root; !term_at(builder, root)->result;) {
        const Term *term = term_at(builder, current);
        InstrDesc desc = {.opcode = term->opcode, .type = term->type, .immediate = term->immediate};
        for (; desc.source_count < term->source_count; desc.source_count++) {
            Value source = term->sources[desc.source_count];
            if ((source & TERM_BIT) && !term_at(builder, source)->result)
                break;
            desc.sources[desc.source_count] = source & TERM_BIT ? term_at(builder, source)->result : source;
        }
        if (desc.source_count < term->source_count) { /* Descend into the first source not yet emitted. */
            if (!ARRAY_PUSH(&builder->function->arena, builder->unfinished, current))
                break;
            current = term->sources[desc.source_count];
            continue;
        }
        Register result = build_from_desc(builder, &desc);
        term_at(builder, current)->result = result;
        if (!result || builder->unfinished.count == base)
            break;
        current = builder->unfinished.items[--builder->unfinished.count];
    }
    builder->unfinished.count = base;
    return term_at(builder, root)->result;
}

Register build_unary(Builder *builder, Opcode opcode, Type type, Value source)
{
    return build_from_desc(builder, &(InstrDesc){opcode, 0, type, 0, 1, {emit(builder, source)}});
}

Register build_binary(Builder *builder, Opcode opcode, Value a, Value b, uint32_t flags)
{
    Register left = emit(builder, a);
    Register right = emit(builder, b);
    return build_from_desc(builder, &(InstrDesc){opcode, flags, type_of(builder, left), 0, 2, {left, right}});
}

Register build_compare(Builder *builder, Condition condition, Value a, Value b)
{
    Register left = emit(builder, a);
    Register right = emit(builder, b);
    Opcode opcode = condition <= FCMP_TRUE ? G_FCMP : G_ICMP;
    Type type = type_of_condition(type_of(builder, left));
    return build_from_desc(builder, &(InstrDesc){opcode, 0, type, condition, 2, {left, right}});
}

Register build_constant(Builder *builder, Type type, int64_t value)
{
    return build_wide_constant(builder, type,
                               wide_from_signed(&builder->function->arena, type_element_bits(type), value));
}

Register build_wide_constant(Builder *builder, Type type, Wide value)
{
    Operand operand = {.kind = OPERAND_INTEGER, .wide = value};
    Register element = build_leaf(builder, G_CONSTANT, type_element(type), &operand, value.bits <= 64);
    if (!type_is_vector(type))
        return element;
    if (type_is_scalable(type))
        return build_unary(builder, G_SPLAT_VECTOR, type, element);
    Instruction *splat = build_instruction(builder, G_BUILD_VECTOR, 1 + (size_t)type_lanes(type));
    Register result = add_result(builder->function, splat, type);
    for (uint32_t i = 0; i < type_lanes(type); i++)
        add_use(builder->function, splat, element);
    return result;
}

Register build_float_constant(Builder *builder, FloatFormat format, Wide bits)
{
    Operand operand = {.kind = OPERAND_FLOAT, .modifier = (uint8_t)format, .wide = bits};
    return build_leaf(builder, G_FCONSTANT, scalar_type(bits.bits), &operand, false);
}

Register build_undefined(Builder *builder, Type type)
{
    return build_from_desc(builder, &(InstrDesc){.opcode = G_IMPLICIT_DEF, .type = type});
}

Register build_address(Builder *builder, Type type, Operand operand)
{
    Opcode opcode = G_FRAME_INDEX;
    switch (operand.kind) {
    case OPERAND_GLOBAL: opcode = G_GLOBAL_VALUE; break;
    case OPERAND_JUMP_TABLE: opcode = G_JUMP_TABLE; break;
    case OPERAND_CONSTANT_POOL: opcode = G_CONSTANT_POOL; break;
    case OPERAND_BLOCK_ADDRESS: opcode = G_BLOCK_ADDR; break;
    default: break;
    }
    bool is_reusable = opcode == G_FRAME_INDEX || (opcode == G_GLOBAL_VALUE && !operand.offset);
    return build_leaf(builder, opcode, type, &operand, is_reusable);
}
