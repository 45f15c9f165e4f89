/* Splits arguments and results into register-sized parts, assigns each part to a register or to memory, and
 * merges incoming parts again. Callers and callees agree because both go through this file. */
#include "mir/calls/assign.h"

#include "mir/builder/formula.h"

static uint32_t parts_per_lane(const Convention *convention, Type type)
{
    uint32_t bits = type_element_bits(type), word = type_bits(convention->word);
    return bits && bits <= word ? 1 : (uint32_t)divide_up(bits, word);
}

static uint64_t count_parts(const Convention *convention, Type type)
{
    return (uint64_t)type_lanes(type) * parts_per_lane(convention, type);
}

bool is_passed_by_reference(const Convention *convention, Type type)
{
    return convention->most_parts_by_value && count_parts(convention, type) > convention->most_parts_by_value;
}

const FloatRegisters *float_registers_for(const Convention *convention, FeatureSet features, uint32_t bits)
{
    for (uint32_t i = 0; i < convention->floats.count; i++) {
        const FloatRegisters *floats = &convention->floats.items[i];
        if (floats->bits >= bits && features_pass(features, floats->when))
            return floats;
    }
    return NULL;
}

static const FloatRegisters *float_registers_of(const Convention *convention, FeatureSet features,
                                                const ArgInfo *value)
{
    return value->is_float ? float_registers_for(convention, features, type_element_bits(value->type)) : NULL;
}

bool returns_in_memory(const Convention *convention, FeatureSet features, const CallSignature *signature)
{
    uint64_t words = 0, used_floats = 0;
    for (const ArgInfo *result = signature->results; result < signature->results + signature->result_count;
         result++) {
        const FloatRegisters *floats = float_registers_of(convention, features, result);
        uint64_t lanes = type_lanes(result->type);
        uint64_t in_floats =
            floats ? MIN(lanes, floats->results.count - MIN(used_floats, floats->results.count)) : 0;
        used_floats += in_floats;
        words += (lanes - in_floats) * parts_per_lane(convention, result->type);
    }
    return words > convention->results.count;
}

uint64_t count_argument_parts(const Convention *convention, FeatureSet features,
                              const CallSignature *signature, uint32_t count)
{
    uint64_t parts = returns_in_memory(convention, features, signature) ? 1 : 0;
    for (uint32_t i = 0; i < count; i++)
        parts += count_parts(convention, signature->parameters[i].type);
    return parts;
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

/* Appends the parts of one lane, whose register is `whole` if the value is outgoing. */
static void split_lane(ArgAssignment *assignment, const ArgInfo *value, Register whole, ArgPart part)
{
    Builder *builder = assignment->builder;
    uint32_t count = parts_per_lane(assignment->convention, value->type);
    part.type = part_type(assignment, value->type);
    if (whole && type_of(builder, whole) != part.type) {
        whole = build_reinterpret(builder, scalar_type(bits_of(builder, whole)), whole);
        whole = build_resize(builder, extension_of(value),
                             scalar_type((uint64_t)count * type_bits(part.type)), whole);
    }
    const Register *pieces = whole && count > 1 ? build_unmerge(builder, part.type, whole) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        part.reg = pieces ? pieces[significance(builder, i, count)] : whole;
        part.starts_pair = assignment->convention->aligns_pairs && count == 2 && i == 0;
        ARRAY_PUSH(&builder->function->arena, assignment->parts, part);
    }
}

/* Appends a part in the float register `location`. An outgoing float that is narrower than `type` is
 * NaN-boxed: the bits above it are ones. */
static void assign_float_lane(ArgAssignment *assignment, Register lane, Type type, Register location)
{
    Builder *b = assignment->builder;
    if (lane && type_of(b, lane) != type)
        lane = emit(b, bor(b, resize(b, G_ANYEXT, type, lane),
                           constant(b, type, (int64_t)~low_mask(bits_of(b, lane)))));
    ARRAY_PUSH(&b->function->arena, assignment->parts, (ArgPart){type, lane, location, .is_float = true});
}

/* Appends the parts of a value. Parts in float registers get their locations at once. Every other part is a
 * copy of `part` with the type and the register filled in. */
static void split_value(ArgAssignment *assignment, const ArgInfo *value, ArgPart part, bool is_result)
{
    Builder *builder = assignment->builder;
    const FloatRegisters *floats =
        part.is_variadic
            ? NULL
            : float_registers_of(assignment->convention, builder->function->module->features, value);
    const Register *lanes = &value->reg;
    if (value->reg && type_is_vector(value->type))
        lanes = build_unmerge(builder, type_element(value->type), value->reg);
    for (uint32_t i = 0; lanes && i < type_lanes(value->type); i++) {
        Register lane = value->reg ? lanes[i] : NO_REGISTER;
        if (floats &&
            assignment->used_float_registers < (is_result ? floats->results.count : floats->arguments.count))
            assign_float_lane(assignment, lane, scalar_type(floats->bits),
                              (is_result ? floats->results.items
                                         : floats->arguments.items)[assignment->used_float_registers++]);
        else
            split_lane(assignment, value, lane, part);
    }
}

/* Wraps a received word in G_ASSERT_SEXT or G_ASSERT_ZEXT, if the convention guarantees the extension. */
static Register assert_extension(const ArgAssignment *assignment, const ArgInfo *value, Register word)
{
    Builder *b = assignment->builder;
    Opcode extension = extension_of(value);
    uint32_t bits = type_bits(value->type);
    if (!assignment->convention->trusts_extensions || extension == G_ANYEXT || !type_is_scalar(value->type) ||
        bits >= type_bits(assignment->convention->word))
        return word;
    return emit(
        b, term(b, extension == G_SEXT ? G_ASSERT_SEXT : G_ASSERT_ZEXT, type_of(b, word), bits, word, 0, 0));
}

Register merge_next_value(ArgAssignment *assignment, const ArgInfo *value)
{
    Builder *builder = assignment->builder;
    Type type = value->type, element = type_element(type);
    const ArgPart *only =
        builder->function->context->failed ? NULL : &assignment->parts.items[assignment->merged_count];
    /* Most values arrive as one part of their own type, which leaves nothing to merge or convert. */
    if (only && only->type == type && !only->is_reference && extension_of(value) == G_ANYEXT)
        return assignment->parts.items[assignment->merged_count++].reg;
    uint32_t words = parts_per_lane(assignment->convention, type), lane_count = type_lanes(type);
    Register *lanes = ARENA_ARRAY(&builder->function->arena, Register, (size_t)lane_count + words);
    if (!lanes || builder->function->context->failed)
        return register_create(builder->function, type);
    if (assignment->parts.items[assignment->merged_count].is_reference)
        return build_load(builder, G_LOAD, type, assignment->parts.items[assignment->merged_count++].reg,
                          mem_operand_make(0, type, type_bytes(assignment->convention->word)));
    Register *pieces = lanes + lane_count;
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        const ArgPart *first = &assignment->parts.items[assignment->merged_count];
        uint32_t count = first->is_float ? 1 : words;
        for (uint32_t i = 0; i < count; i++)
            pieces[significance(builder, i, count)] = first[i].reg;
        assignment->merged_count += count;
        Register whole =
            build_merge(builder, scalar_type((uint64_t)count * type_bits(first->type)), pieces, count);
        whole = build_resize(builder, G_ANYEXT, scalar_type(type_bits(element)),
                             assert_extension(assignment, value, whole));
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
    bool may_all_take_registers =
        !assignment->convention->needs_in_register || (signature->is_fast && !signature->is_variadic);
    if (returns_in_memory(assignment->convention, function->module->features, signature))
        ARRAY_PUSH(&function->arena, assignment->parts,
                   (ArgPart){module_pointer_type(function->module), result_address,
                             .may_take_register = may_all_take_registers});
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const ArgInfo *argument = &signature->parameters[i];
        bool is_inreg = (argument->flags & PASS_IN_REGISTER) && !signature->is_variadic;
        ArgPart part = {module_pointer_type(function->module), argument->reg,
                        .may_take_register = may_all_take_registers || is_inreg,
                        .is_variadic = i >= signature->fixed_count,
                        .is_reference = is_passed_by_reference(assignment->convention, argument->type)};
        if (part.is_reference)
            ARRAY_PUSH(&function->arena, assignment->parts, part);
        else
            split_value(assignment, argument, part, false);
    }
}

ArgAssignment assign_arguments(Builder *builder, const CallSignature *signature, Register result_address)
{
    const Convention *convention = builder->function->target->convention;
    ArgAssignment assignment = {builder, convention};
    /* Most arguments are one part, and one more may be the address of the result. */
    (void)ARRAY_RESERVE(&builder->function->arena, assignment.parts, (size_t)signature->parameter_count + 1);
    split_arguments(&assignment, signature, result_address);
    uint32_t available = convention->arguments.count, used = 0;
    if (convention->uses_argument_block &&
        (signature->has_variadic_block || assignment.parts.count > available)) {
        assignment.has_block = true;
        available--; /* The last register points to the block. */
    }
    /* va_arg walks over memory, so variadic parts take registers only if the callee will store them. */
    bool are_variadics_in_memory =
        convention->uses_argument_block ? signature->has_variadic_block : !convention->has_variadic_save_area;
    uint32_t size = type_bytes(convention->word);
    FOR_EACH_PART (part, &assignment) {
        if (part->is_float)
            continue;
        if (part->starts_pair && part->is_variadic && used < available)
            used += used % 2;
        if (part->may_take_register && used < available && !(are_variadics_in_memory && part->is_variadic)) {
            assign_to_register(convention, part, convention->arguments.items[used++]);
        } else {
            part->offset = (uint32_t)round_up(assignment.memory_bytes, part->starts_pair ? 2 * size : size);
            assignment.memory_bytes = part->offset + size;
        }
    }
    assignment.used_registers = used;
    return assignment;
}

ArgAssignment assign_results(Builder *builder, const ArgInfo *results, uint32_t count)
{
    const Convention *convention = builder->function->target->convention;
    ArgAssignment assignment = {builder, convention};
    for (uint32_t i = 0; i < count; i++)
        split_value(&assignment, &results[i], (ArgPart){0}, true);
    FOR_EACH_PART (part, &assignment)
        if (!part->is_float)
            assign_to_register(convention, part, convention->results.items[assignment.used_registers++]);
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
