/* The builder's functions for target instructions, casts, merges, memory accesses and control flow. */
#include "mir/builder/builder.h"
#include "mir/builder/fold.h"

Instruction *build_target_instruction(Builder *builder, Opcode opcode, size_t extra)
{
    const TargetSignature *signature = target_opcode(builder->function->target, opcode)->signature;
    if (!signature) /* An opcode of a foreign target. */
        return build_instruction(builder, opcode, MOST_TARGET_OPERANDS + extra);
    size_t implicit = implicit_operand_count(builder->function->target, opcode);
    return build_instruction(builder, opcode, signature->operand_count + implicit + extra);
}

void add_implicit_operands(Function *function, Instruction *instruction)
{
    if (instruction->opcode < FIRST_TARGET_OPCODE)
        return;
    const TargetSignature *signature = target_opcode(function->target, instruction->opcode)->signature;
    if (!signature)
        return;
    for (const Register *reg = signature->implicit_defs; reg && *reg; reg++)
        add_register(function, instruction, *reg, IS_DEF | IS_IMPLICIT);
    for (const Register *reg = signature->implicit_uses; reg && *reg; reg++)
        add_register(function, instruction, *reg, IS_IMPLICIT);
}

Register build_frame_index(Builder *builder, OperandKind kind, uint32_t index)
{
    return build_address(builder, module_pointer_type(builder->function->module), index_operand(kind, index));
}

Register build_temporary(Builder *builder, uint64_t size, uint64_t alignment)
{
    return build_frame_index(builder, OPERAND_STACK, frame_add_object(builder->function, size, alignment));
}

Register build_offset(Builder *builder, Value pointer, int64_t offset)
{
    Register base = emit(builder, pointer);
    if (!offset)
        return base;
    Type type = layout_index_type(&builder->function->module->layout, type_of(builder, base));
    return build_binary(builder, G_PTR_ADD, base, build_constant(builder, type, offset), 0);
}

Register build_resize(Builder *builder, Opcode extension, Type type, Value value)
{
    uint32_t from = bits_of(builder, value), to = type_element_bits(type);
    return from == to ? emit(builder, value)
                      : build_unary(builder, from < to ? extension : G_TRUNC, type, value);
}

Register build_reinterpret(Builder *builder, Type type, Value value)
{
    Register result = emit(builder, value);
    Type from = type_of(builder, result);
    if (from == type)
        return result;
    Type integer = type_with_element_bits(type, type_element_bits(type));
    if (type_is_pointer(type_element(from)))
        result =
            build_unary(builder, G_PTRTOINT, type_with_element_bits(from, type_element_bits(from)), result);
    if (type_of(builder, result) != integer)
        result = build_unary(builder, G_BITCAST, integer, result);
    return type == integer ? result : build_unary(builder, G_INTTOPTR, type, result);
}

Register build_merge(Builder *builder, Type type, const Value *parts, size_t count)
{
    Function *function = builder->function;
    if (count == 1)
        return emit(builder, parts[0]);
    for (size_t i = 0; i < count; i++) /* The parts must precede the merge. */
        emit(builder, parts[i]);
    Opcode opcode = G_MERGE_VALUES;
    if (type_is_vector(type))
        opcode = count && type_is_vector(type_of(builder, parts[0])) ? G_CONCAT_VECTORS : G_BUILD_VECTOR;
    Instruction *merge = build_instruction(builder, opcode, 1 + count);
    Register result = add_result(function, merge, type);
    for (size_t i = 0; i < count; i++)
        add_use(function, merge, emit(builder, parts[i]));
    return result;
}

Register *build_unmerge(Builder *builder, Type part, Value whole)
{
    Function *function = builder->function;
    Register source = emit(builder, whole);
    if (function->context->failed)
        return NULL;
    uint32_t count = type_bits(type_of(builder, source)) / type_bits(part);
    Register *parts = ARENA_ARRAY(&function->arena, Register, count);
    if (!parts || fold_unmerge(builder, part, source, parts, count))
        return parts;
    Instruction *unmerge = build_instruction(builder, G_UNMERGE_VALUES, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = add_result(function, unmerge, part);
    add_use(function, unmerge, source);
    return parts;
}

Pair build_pair(Builder *builder, Opcode opcode, Type first, Type second, Value a, Value b, Value c)
{
    Function *function = builder->function;
    Register sources[] = {a, b, c};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        sources[i] = emit(builder, sources[i]);
    Instruction *instruction = build_instruction(builder, opcode, generic_signature(opcode)->slot_count);
    Pair results;
    results.first = add_result(function, instruction, first);
    results.second = add_result(function, instruction, second);
    for (size_t i = 0; i < COUNT_OF(sources) && sources[i]; i++)
        add_use(function, instruction, sources[i]);
    return results;
}

/* A load or store has room for the operands of an addressing mode, so that it can be selected in place. */
enum { ACCESS_CAPACITY = 4 };

static void attach_mem_operand(Builder *builder, Instruction *instruction, MemOperand *access,
                               unsigned direction)
{
    access->flags = (uint8_t)((access->flags & ~(unsigned)(ACCESS_LOAD | ACCESS_STORE)) | direction);
    access->address_space = type_address_space(type_at(builder->function, instruction, 1));
    instruction_set_mem_operand(builder->function, instruction, *access);
}

Register build_load(Builder *builder, Opcode opcode, Type type, Value address, MemOperand access)
{
    Register pointer = emit(builder, address);
    Instruction *load = build_instruction(builder, opcode, ACCESS_CAPACITY);
    Register result = add_result(builder->function, load, type);
    add_use(builder->function, load, pointer);
    attach_mem_operand(builder, load, &access, ACCESS_LOAD);
    return result;
}

Instruction *build_store(Builder *builder, Value value, Value address, MemOperand access)
{
    Register source = emit(builder, value);
    Register pointer = emit(builder, address);
    Instruction *store = build_instruction(builder, G_STORE, ACCESS_CAPACITY);
    add_use(builder->function, store, source);
    add_use(builder->function, store, pointer);
    attach_mem_operand(builder, store, &access, ACCESS_STORE);
    return store;
}

void build_copy_to(Builder *builder, Register destination, Value source)
{
    Register reg = emit(builder, source);
    Instruction *copy = build_instruction(builder, COPY, 2);
    add_def(builder->function, copy, destination);
    add_use(builder->function, copy, reg);
}

Register build_copy_from(Builder *builder, Type type, Register source)
{
    Register result = register_create(builder->function, type);
    build_copy_to(builder, result, source);
    return result;
}

void build_branch(Builder *builder, Block *destination)
{
    add_operand(builder->function, build_instruction(builder, G_BR, 1), block_operand(destination));
    block_add_successor(builder->block, destination);
}

void build_branch_if(Builder *builder, Value condition, Block *if_true, Block *if_false)
{
    if (if_true != if_false) {
        Register reg = emit(builder, condition);
        Instruction *branch = build_instruction(builder, G_BRCOND, 2);
        add_use(builder->function, branch, reg);
        add_operand(builder->function, branch, block_operand(if_true));
        block_add_successor(builder->block, if_true);
    }
    build_branch(builder, if_false);
}

Instruction *build_phi(Builder *builder, Block *block, Type type, size_t incoming)
{
    Instruction *phi =
        instruction_create_in(block, block_first_after_phis(block), G_PHI, 1 + 2 * incoming, builder->origin);
    add_result(builder->function, phi, type);
    return phi;
}

void add_incoming(Function *function, Instruction *phi, Register value, Block *predecessor)
{
    add_use(function, phi, value);
    add_operand(function, phi, block_operand(predecessor));
}
