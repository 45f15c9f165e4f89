/* Splits arguments and results into register-sized parts, assigns each part to a register or to memory, and
 * merges incoming parts again. Callers and callees agree because both go through this file. */
#include "mir/calls/assign.h"

static uint32_t parts_per_lane(const Convention *convention, Type type)
{
    return (uint32_t)divide_up(type_element_bits(type), type_bits(convention->word));
}

static uint64_t count_parts(const Convention *convention, const ArgInfo *values, uint32_t count)
{
    uint64_t parts = 0;
    for (uint32_t i = 0; i < count; i++)
        parts += (uint64_t)type_lanes(values[i].type) * parts_per_lane(convention, values[i].type);
    return parts;
}

bool returns_in_memory(const Convention *convention, const CallSignature *signature)
{
    return count_parts(convention, signature->results, signature->result_count) > convention->results.count;
}

uint64_t count_argument_words(const Convention *convention, const CallSignature *signature, uint32_t count)
{
    uint64_t hidden = returns_in_memory(convention, signature) ? 1 : 0;
    return hidden + count_parts(convention, signature->parameters, count);
}

static Type part_type(const ArgAssignment *assignment, Type type)
{
    const Convention *convention = assignment->convention;
    Type element = type_element(type);
    if (type_is_pointer(element) && type_bits(element) == type_bits(convention->word))
        return element;
    if (type_bits(element) <= type_bits(convention->half_word) &&
        module_has(assignment->builder->function->module, convention->half_word_features))
        return convention->half_word;
    return convention->word;
}

/* Converts a part's position in memory order to its position in a merge, which starts at the low end. */
static uint32_t significance(const Builder *builder, uint32_t position, uint32_t count)
{
    return builder->function->module->layout.is_big_endian ? count - 1 - position : position;
}

static Opcode extension_of(const ArgInfo *value)
{
    if (value->flags & PASS_SIGN_EXTENDED)
        return G_SEXT;
    return value->flags & PASS_ZERO_EXTENDED ? G_ZEXT : G_ANYEXT;
}

/* Appends the parts of a value. Each is a copy of `part` with the type and the register filled in. */
static void split_value(ArgAssignment *assignment, const ArgInfo *value, ArgPart part)
{
    Builder *builder = assignment->builder;
    uint32_t count = parts_per_lane(assignment->convention, value->type);
    part.type = part_type(assignment, value->type);
    const Register *lanes = &value->reg;
    if (value->reg && type_is_vector(value->type))
        lanes = build_unmerge(builder, type_element(value->type), value->reg);
    for (uint32_t lane = 0; lanes && lane < type_lanes(value->type); lane++) {
        Register whole = value->reg ? lanes[lane] : NO_REGISTER;
        if (whole && type_of(builder, whole) != part.type) {
            whole = build_reinterpret(builder, scalar_type(bits_of(builder, whole)), whole);
            whole = build_resize(builder, extension_of(value),
                                 scalar_type((uint64_t)count * type_bits(part.type)), whole);
        }
        const Register *pieces = whole && count > 1 ? build_unmerge(builder, part.type, whole) : NULL;
        for (uint32_t i = 0; i < count; i++) {
            part.reg = pieces ? pieces[significance(builder, i, count)] : whole;
            ARRAY_PUSH(&builder->function->arena, assignment->parts, part);
        }
    }
}

Register merge_next_value(ArgAssignment *assignment, Type type)
{
    Builder *builder = assignment->builder;
    uint32_t count = parts_per_lane(assignment->convention, type), lane_count = type_lanes(type);
    Register *lanes = ARENA_ARRAY(&builder->function->arena, Register, (size_t)lane_count + count);
    if (!lanes || builder->function->context->failed)
        return register_create(builder->function, type);
    Register *pieces = lanes + lane_count;
    Type element = type_element(type);
    Type padded = scalar_type((uint64_t)count * type_bits(part_type(assignment, type)));
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        for (uint32_t i = 0; i < count; i++)
            pieces[significance(builder, i, count)] = assignment->parts.items[assignment->merged_count++].reg;
        Register whole = build_merge(builder, padded, pieces, count);
        whole = build_resize(builder, G_ANYEXT, scalar_type(type_bits(element)), whole);
        lanes[lane] = build_reinterpret(builder, element, whole);
    }
    return build_merge(builder, type, lanes, lane_count);
}

static void assign_to_register(const Convention *convention, ArgPart *part, Register reg)
{
    part->location = part->type == convention->half_word ? low_half(convention, reg) : reg;
}

static void split_arguments(ArgAssignment *assignment, const CallSignature *signature,
                            Register result_address)
{
    Function *function = assignment->builder->function;
    bool all_may =
        !assignment->convention->needs_in_register || (signature->is_fast && !signature->is_variadic);
    if (returns_in_memory(assignment->convention, signature))
        ARRAY_PUSH(
            &function->arena, assignment->parts,
            (ArgPart){module_pointer_type(function->module), result_address, .may_take_register = all_may});
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const ArgInfo *argument = &signature->parameters[i];
        bool is_inreg = (argument->flags & PASS_IN_REGISTER) && !signature->is_variadic;
        split_value(
            assignment, argument,
            (ArgPart){.may_take_register = all_may || is_inreg, .is_variadic = i >= signature->fixed_count});
    }
}

ArgAssignment assign_arguments(Builder *builder, const CallSignature *signature, Register result_address)
{
    const Convention *convention = builder->function->target->convention;
    ArgAssignment assignment = {builder, convention};
    split_arguments(&assignment, signature, result_address);
    uint32_t available = convention->arguments.count, used = 0;
    if (convention->uses_argument_block &&
        (signature->has_variadic_block || assignment.parts.count > available)) {
        assignment.has_block = true;
        available--; /* The last register points to the block. */
    }
    /* va_arg walks over memory, so variadic parts take registers only if the callee will store them. */
    bool are_variadics_in_memory = !convention->uses_argument_block || signature->has_variadic_block;
    FOR_EACH_PART (part, &assignment) {
        if (part->may_take_register && used < available && !(are_variadics_in_memory && part->is_variadic)) {
            assign_to_register(convention, part, convention->arguments.items[used++]);
        } else {
            part->offset = assignment.memory_bytes;
            assignment.memory_bytes += type_bytes(convention->word);
        }
    }
    return assignment;
}

ArgAssignment assign_results(Builder *builder, const ArgInfo *results, uint32_t count)
{
    const Convention *convention = builder->function->target->convention;
    ArgAssignment assignment = {builder, convention};
    for (uint32_t i = 0; i < count; i++)
        split_value(&assignment, &results[i], (ArgPart){0});
    for (uint32_t i = 0; i < assignment.parts.count; i++)
        assign_to_register(convention, &assignment.parts.items[i], convention->results.items[i]);
    return assignment;
}

void copy_to_locations(const ArgAssignment *assignment)
{
    FOR_EACH_PART (part, assignment)
        if (part->location)
            build_copy_to(assignment->builder, part->location, part->reg);
}

void add_location_operands(const ArgAssignment *assignment, Instruction *instruction, unsigned flags)
{
    FOR_EACH_PART (part, assignment)
        if (part->location)
            add_register(assignment->builder->function, instruction, part->location, flags);
}

MemOperand slot_mem_operand(const ArgAssignment *assignment, const ArgPart *part)
{
    Type type = type_is_pointer(part->type) ? part->type : assignment->convention->word;
    return mem_operand_make(0, type, type_bytes(type));
}

MemOperand result_mem_operand(const CallSignature *signature, const ArgInfo *result)
{
    MemOperand whole = mem_operand_make(0, NO_TYPE, signature->result_alignment);
    return mem_operand_part(&whole, result->type, result->offset);
}
