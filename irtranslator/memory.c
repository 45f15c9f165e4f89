/* Translates address arithmetic, allocas, loads, stores and atomic instructions. */
#include "irtranslator/translator.h"

#include "support/limits.h"

enum { STACK_ALIGNMENT = 8 }; /* A dynamic alloca keeps the stack aligned to this many bytes. */

/* Repeats a scalar for each lane of the vector type `shape`. A vector stays as it is. */
static Register splat_scalar(Translator *t, Type shape, Register value)
{
    Type type = type_of(&t->builder, value);
    if (type_is_vector(type))
        return value;
    Register *lanes = ARENA_ARRAY(t->scratch, Register, type_lanes(shape));
    for (uint32_t i = 0; lanes && i < type_lanes(shape); i++)
        lanes[i] = value;
    return lanes ? build_merge(&t->builder, type_with_element(shape, type), lanes, type_lanes(shape))
                 : NO_REGISTER;
}

static inline Register splat_if_vector(Translator *t, Type shape, Register value)
{
    return type_is_vector(shape) ? splat_scalar(t, shape, value) : value;
}

static Value scale(Builder *b, Value count, uint64_t size)
{
    if (is_power_of_two(size) && floor_log2(size) < bits_of(b, count))
        return shl_by(b, count, floor_log2(size));
    return mul(b, count, like(b, count, (int64_t)size));
}

/* The constant offset is added last, where a load or store can absorb it. That reorders the additions, and
 * flags such as inbounds speak of each addition, so they are kept only for a single index. */
Register translate_getelementptr(Translator *t, const IrValue *value)
{
    Builder *b = &t->builder;
    Type type = value->type->low, offsets = index_type(t, type);
    uint32_t flags = value->operand_count == 2 ? value->flags : 0;
    Register address = splat_if_vector(t, type, register_of(t, value->operands[0]));
    IrIndexWalk walk = ir_walk_indices(value);
    uint64_t stride;
    for (const IrValue *index = ir_next_variable_index(&walk, &stride); index;
         index = ir_next_variable_index(&walk, &stride)) {
        Register count = splat_if_vector(t, type, register_of(t, index));
        address =
            build_binary(b, G_PTR_ADD, address, scale(b, resize(b, G_SEXT, offsets, count), stride), flags);
    }
    if (!walk.offset)
        return address;
    return build_binary(b, G_PTR_ADD, address, build_constant(b, offsets, (int64_t)walk.offset), flags);
}

/* Creates the alloca's stack object, and returns its index. A size of 0 stands for a dynamic alloca. */
static uint32_t add_frame_object(Translator *t, const IrValue *alloca, uint64_t size, uint64_t alignment)
{
    uint32_t index = frame_add_object(t->function, size, alignment);
    Text name = ir_name_in_mir(t->ir, alloca);
    if (!has_failed(t)) {
        t->function->stack.items[index].name = is_plain_name(name) ? name : TEXT("");
        t->function->stack.items[index].is_variable_sized = !size;
    }
    return index;
}

static void translate_alloca(Translator *t, const IrValue *alloca, Register *result)
{
    Builder *b = &t->builder;
    uint64_t size = alloca->pointee->size;
    uint64_t alignment =
        alloca->memory.alignment ? alloca->memory.alignment : alloca->pointee->preferred_alignment;
    if (ir_is_static_alloca(alloca)) {
        Wide count = alloca->operand_count ? alloca->operands[0]->bits : (Wide){.bits = 1, .word = 1};
        if (wide_active_bits(count) > 64 || __builtin_mul_overflow(size, wide_word(count, 0), &size) ||
            size > (uint64_t)1 << LIMIT_SIZE_LOG2)
            REFUSE(t, "this alloca is larger than the limit of 2^%d bytes", LIMIT_SIZE_LOG2);
        t->bindings[alloca->id].frame_object = add_frame_object(t, alloca, MAX(size, 1), alignment);
        return;
    }
    Type word = index_type(t, alloca->type->low);
    Value count = alloca->operand_count ? resize(b, G_ZEXT, word, register_of(t, alloca->operands[0]))
                                        : constant(b, word, 1);
    Value bytes = scale(b, count, size);
    if (size % STACK_ALIGNMENT)
        bytes = band(b, add(b, bytes, like(b, bytes, STACK_ALIGNMENT - 1)), like(b, bytes, -STACK_ALIGNMENT));
    alignment = alignment > STACK_ALIGNMENT ? alignment : 1; /* 1 asks for no realignment. */
    *result = emit(b, term(b, G_DYN_STACKALLOC, alloca->type->low, (int64_t)alignment, bytes, 0, 0));
    add_frame_object(t, alloca, 0, alignment);
}

MemOperand mem_operand_for(Translator *t, const IrValue *pointer, unsigned flags, Type type,
                           uint64_t alignment)
{
    MemOperand access = mem_operand_make(flags, type, alignment);
    if (!pointer)
        return access;
    access.address_space = (uint32_t)pointer->type->number;
    access.base_text =
        pointer->opcode == IR_GLOBAL ? pointer->symbol->spelling : ir_name_in_mir(t->ir, pointer);
    if (access.base_text.length)
        access.base = pointer->opcode == IR_GLOBAL ? BASE_GLOBAL : BASE_IR_VALUE;
    return access;
}

static ALWAYS_INLINE MemOperand mem_operand_of(Translator *t, const IrValue *instruction,
                                               const IrValue *pointer, const IrType *type)
{
    const IrMemory *memory = &instruction->memory;
    uint64_t natural = memory->ordering ? type_bytes(type->low) : type->alignment;
    MemOperand access = mem_operand_for(t, pointer, memory->flags, type->low,
                                        memory->alignment ? memory->alignment : natural);
    access.ordering = memory->ordering;
    access.failure_ordering = memory->failure_ordering;
    if (memory->scope.length)
        access.notes = arena_duplicate(&t->function->arena, &(MemOperandNotes){.scope = memory->scope},
                                       sizeof(MemOperandNotes));
    return access;
}

void build_value_load(Translator *t, const IrType *type, Register address, MemOperand access,
                      Register *results)
{
    for (const IrLeaf *leaf = type->leaves; leaf < type->leaves + type->leaf_count; leaf++)
        *results++ = build_load(&t->builder, G_LOAD, leaf->type->low,
                                build_offset(&t->builder, address, (int64_t)leaf->offset),
                                mem_operand_part(&access, leaf->type->low, leaf->offset));
}

static void build_zeroing(Translator *t, Register address, uint64_t size, MemOperand access)
{
    Builder *b = &t->builder;
    Register zero = build_constant(b, s8, 0);
    Register length = build_constant(b, index_type(t, type_of(b, address)), (int64_t)size);
    Instruction *fill = build_instruction(b, G_MEMSET, 4);
    add_use(t->function, fill, address);
    add_use(t->function, fill, zero);
    add_use(t->function, fill, length);
    add_operand(t->function, fill, immediate_operand(0)); /* Not a tail call. */
    access.type = s8;
    access.flags |= ACCESS_STORE;
    instruction_set_mem_operand(t->function, fill, access);
}

void build_value_store(Translator *t, const IrValue *value, Register address, MemOperand access)
{
    const IrType *type = value->type;
    if (value->opcode == IR_ZERO && ir_is_large_aggregate(type)) {
        build_zeroing(t, address, type->size, access);
        return;
    }
    const Register *sources = leaves_of(t, value);
    for (const IrLeaf *leaf = type->leaves; sources && leaf < type->leaves + type->leaf_count; leaf++)
        build_store(&t->builder, *sources++, build_offset(&t->builder, address, (int64_t)leaf->offset),
                    mem_operand_part(&access, leaf->type->low, leaf->offset));
}

void translate_load(Translator *t, const IrValue *load, Register *results)
{
    Register address = register_of(t, load->operands[0]);
    MemOperand access = mem_operand_of(t, load, load->operands[0], load->type);
    if (ir_is_aggregate(load->type))
        build_value_load(t, load->type, address, access, results);
    else
        *results = build_load(&t->builder, G_LOAD, load->type->low, address, access);
}

void translate_store(Translator *t, const IrValue *store)
{
    const IrValue *value = store->operands[0], *pointer = store->operands[1];
    Register address = register_of(t, pointer);
    if (ir_is_aggregate(value->type)) {
        build_value_store(t, value, address, mem_operand_of(t, store, pointer, value->type));
    } else {
        Register source = register_of(t, value);
        build_store(&t->builder, source, address, mem_operand_of(t, store, pointer, value->type));
    }
}

/* MIR would take a bfloat for a half, so this atomicrmw is expanded here into a compare-and-swap loop. The
 * loop starts by guessing that the memory holds 0. */
static Register update_bfloat(Translator *t, const IrValue *atomic)
{
    Builder *b = &t->builder;
    Type type = atomic->type->low, bits = scalar_type(type_bits(type));
    Register address = register_of(t, atomic->operands[0]), operand = register_of(t, atomic->operands[1]);
    Register guess = build_constant(b, bits, 0);
    Block *before = b->block, *loop = block_create(t->function, before),
          *after = block_create(t->function, loop);
    build_branch(b, loop);
    builder_move(b, loop, NULL);
    Instruction *phi = build_phi(b, loop, bits, 2);
    Register old = build_reinterpret(b, type, register_at(phi, 0));
    Register updated = build_reinterpret(b, bits, combine_bfloats(t, atomic->operation, old, operand));
    Instruction *exchange = build_instruction(b, G_ATOMIC_CMPXCHG_WITH_SUCCESS, 5);
    Register seen = add_result(t->function, exchange, bits),
             has_succeeded = add_result(t->function, exchange, s1);
    add_use(t->function, exchange, address);
    add_use(t->function, exchange, register_at(phi, 0));
    add_use(t->function, exchange, updated);
    MemOperand access = mem_operand_of(t, atomic, atomic->operands[0], atomic->type);
    access.type = bits;
    access.flags |= ACCESS_LOAD | ACCESS_STORE;
    access.failure_ordering = ORDERING_MONOTONIC;
    instruction_set_mem_operand(t->function, exchange, access);
    add_incoming(t->function, phi, guess, before);
    add_incoming(t->function, phi, seen, loop);
    build_branch_if(b, has_succeeded, after, loop);
    builder_move(b, after, NULL);
    return old;
}

static void translate_atomic(Translator *t, const IrValue *atomic, Register *results)
{
    Opcode opcode = atomic->opcode == IR_CMPXCHG ? G_ATOMIC_CMPXCHG_WITH_SUCCESS : atomic->operation;
    if (opcode_is(opcode, FLOATING) && is_bfloat(atomic->type)) {
        *results = update_bfloat(t, atomic);
        return;
    }
    if (opcode_is(opcode, FLOATING))
        check_float_format(t, atomic->type, opcode);
    Register sources[3];
    for (uint32_t i = 0; i < atomic->operand_count; i++)
        sources[i] = register_of(t, atomic->operands[i]);
    Instruction *instruction = build_instruction(&t->builder, opcode, generic_signature(opcode)->slot_count);
    for (uint32_t i = 0; i < atomic->type->leaf_count; i++)
        results[i] = add_result(t->function, instruction, atomic->type->leaves[i].type->low);
    for (uint32_t i = 0; i < atomic->operand_count; i++)
        add_use(t->function, instruction, sources[i]);
    MemOperand access = mem_operand_of(t, atomic, atomic->operands[0], atomic->operands[1]->type);
    access.flags |= ACCESS_LOAD | ACCESS_STORE;
    instruction_set_mem_operand(t->function, instruction, access);
}

/* LLVM numbers the scope of a single thread 0, and the scope of the system 1. The system's scope is a safe
 * substitute for any other. */
static void translate_fence(Translator *t, const IrMemory *memory)
{
    Instruction *fence = build_instruction(&t->builder, G_FENCE, 2);
    add_operand(t->function, fence, immediate_operand(memory->ordering));
    add_operand(t->function, fence, immediate_operand(!text_is(memory->scope, "\"singlethread\"")));
}

static void translate_va_arg(Translator *t, const IrValue *value, Register *results)
{
    const IrType *type = value->type;
    if (ir_is_aggregate(type) || !ir_is_data(type)) {
        REFUSE(t, "va_arg of %s is not supported; fetch its parts one by one", ir_type_name(t->types, type));
        return;
    }
    Register list = register_of(t, value->operands[0]);
    *results = build_from_desc(&t->builder,
                               &(InstrDesc){G_VAARG, 0, type->low, (int64_t)type->alignment, 1, {list}});
}

void translate_memory(Translator *t, const IrValue *instruction, Register *results)
{
    switch (instruction->opcode) {
    case IR_ALLOCA: translate_alloca(t, instruction, results); break;
    case IR_FENCE: translate_fence(t, &instruction->memory); break;
    case IR_VA_ARG: translate_va_arg(t, instruction, results); break;
    default: translate_atomic(t, instruction, results); break;
    }
}
