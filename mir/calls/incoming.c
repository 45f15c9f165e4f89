/* The callee's side of call lowering: formal arguments and returns. */
#include "mir/calls/assign.h"

static Register copy_live_in(Builder *builder, Type type, Register physical)
{
    ARRAY_PUSH(&builder->function->arena, builder->function->live_ins, (LiveIn){physical, NO_REGISTER});
    block_add_live_in(builder->block, physical);
    return build_copy_from(builder, type, physical);
}

/* Loads a part from the argument block if there is one, and otherwise from a new fixed stack object. */
static Register load_part(const ArgAssignment *arguments, const ArgPart *part, Register block)
{
    Builder *builder = arguments->builder;
    MemOperand slot = slot_mem_operand(arguments, part);
    Register address;
    if (block) {
        address = build_offset(builder, block, part->offset);
    } else {
        slot.base = BASE_FIXED_STACK;
        slot.base_index = frame_add_fixed_object(builder->function, part->offset, type_bytes(slot.type),
                                                 mem_operand_alignment(&slot));
        address = build_frame_index(builder, OPERAND_FIXED_STACK, slot.base_index);
    }
    return build_resize(builder, G_ANYEXT, part->type, build_load(builder, G_LOAD, slot.type, address, slot));
}

/* Stores the argument registers that the fixed parameters left over, and returns the address of the first. */
static Register save_variadic_registers(const ArgAssignment *arguments)
{
    Builder *builder = arguments->builder;
    Function *function = builder->function;
    const Convention *convention = arguments->convention;
    uint32_t first = arguments->used_registers, count = convention->arguments.count - first;
    uint64_t size = type_bytes(convention->word);
    Register *values = ARENA_ARRAY(&function->arena, Register, count), area;
    for (uint32_t i = 0; values && i < count; i++)
        values[i] = copy_live_in(builder, convention->word, convention->arguments.items[first + i]);
    if (convention->has_variadic_save_area) {
        uint32_t index = frame_add_fixed_object(function, -(int64_t)(count * size), count * size, size);
        if (!function->context->failed)
            function->fixed_stack.items[index].is_immutable = false;
        area = build_frame_index(builder, OPERAND_FIXED_STACK, index);
    } else {
        area = build_temporary(builder, MAX(count, 1) * size, size);
    }
    for (uint32_t i = 0; values && i < count; i++)
        build_store(builder, values[i], build_offset(builder, area, (int64_t)(i * size)),
                    mem_operand_make(0, convention->word, size));
    return area;
}

/* Returns the address of the first variadic argument. */
static Register find_variadic_area(const ArgAssignment *arguments, Register block)
{
    Builder *builder = arguments->builder;
    if (arguments->has_block)
        return build_offset(builder, block, arguments->memory_bytes);
    const Convention *convention = arguments->convention;
    if (convention->uses_argument_block ||
        (convention->has_variadic_save_area && arguments->used_registers < convention->arguments.count))
        return save_variadic_registers(arguments);
    uint32_t size = type_bytes(convention->word);
    uint32_t index = frame_add_fixed_object(builder->function, arguments->memory_bytes, size, size);
    return build_frame_index(builder, OPERAND_FIXED_STACK, index);
}

FunctionEntry lower_parameters(Builder *builder, CallSignature *signature)
{
    Type pointer = module_pointer_type(builder->function->module);
    ArgAssignment arguments = assign_arguments(builder, signature, NO_REGISTER);
    const Convention *convention = arguments.convention;
    FOR_EACH_PART (part, &arguments)
        if (part->location)
            part->reg = copy_live_in(builder, part->type, part->location);
    Register block = arguments.has_block ? copy_live_in(builder, pointer, argument_block_register(convention))
                                         : NO_REGISTER;
    FOR_EACH_PART (part, &arguments)
        if (!part->location)
            part->reg = load_part(&arguments, part, block);

    FunctionEntry entry = {0};
    if (signature->is_variadic)
        entry.variadic_area = find_variadic_area(&arguments, block);
    if (returns_in_memory(convention, builder->function->module->features, signature))
        entry.result_address = merge_next_value(&arguments, &(ArgInfo){.type = pointer});
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        ArgInfo *parameter = &signature->parameters[i];
        parameter->reg = merge_next_value(&arguments, parameter);
        if ((parameter->flags & PASS_STRUCT_RETURN) && convention->returns_struct_pointer)
            entry.struct_pointer = parameter->reg;
    }
    return entry;
}

void lower_return(Builder *builder, const CallSignature *signature, FunctionEntry entry)
{
    const ArgInfo *results = signature->results;
    uint32_t count = signature->result_count;
    ArgInfo struct_pointer = {.reg = entry.struct_pointer, .type = type_of(builder, entry.struct_pointer)};
    if (entry.result_address) { /* A demoted result takes no registers. */
        for (uint32_t i = 0; i < count; i++) {
            Register address = build_offset(builder, entry.result_address, (int64_t)results[i].offset);
            build_store(builder, results[i].reg, address, result_mem_operand(signature, &results[i]));
        }
        count = 0;
    } else if (entry.struct_pointer && !count) {
        results = &struct_pointer;
        count = 1;
    }
    ArgAssignment returned = assign_results(builder, results, count);
    copy_to_locations(&returned);
    Instruction *ret = build_target_instruction(builder, returned.convention->ret, returned.parts.count);
    add_implicit_operands(builder->function, ret);
    add_location_operands(&returned, ret, IS_IMPLICIT);
}
