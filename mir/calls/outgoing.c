/* The caller's side of call lowering: passing the arguments, the call itself, and receiving the results. */
#include "mir/calls/assign.h"
#include "mir/text/error.h"

/* Returns the address of memory that is needed during one call only. The n-th temporary of every call is the
 * same stack object, so that the frame does not grow with the number of calls. */
static Register call_temporary(Builder *builder, uint32_t *temporaries, uint64_t size, uint64_t alignment)
{
    Function *function = builder->function;
    if (*temporaries == builder->call_objects.count)
        ARRAY_PUSH(&function->arena, builder->call_objects, frame_add_object(function, 1, 1));
    if (function->context->failed)
        return register_create(function, module_pointer_type(function->module));
    uint32_t index = builder->call_objects.items[(*temporaries)++];
    frame_grow_object(function, index, size, alignment);
    return build_frame_index(builder, OPERAND_STACK, index);
}

void copy_byval(Builder *builder, const ArgInfo *argument, Register destination)
{
    Function *function = builder->function;
    Register size = build_constant(builder, function->target->convention->word, (int64_t)argument->size);
    MemOperand load = mem_operand_make(ACCESS_LOAD, s8, argument->alignment);
    MemOperand store = mem_operand_make(ACCESS_STORE, s8, argument->alignment);
    store.next = arena_duplicate(&function->arena, &load, sizeof load);
    Instruction *instruction = build_instruction(builder, G_MEMCPY, 4);
    add_use(function, instruction, destination);
    add_use(function, instruction, argument->reg);
    add_use(function, instruction, size);
    add_operand(function, instruction, immediate_operand(0)); /* Not a tail call. */
    instruction_set_mem_operand(function, instruction, store);
}

Register copy_byval_to_temporary(Builder *builder, const ArgInfo *argument, uint32_t *temporaries)
{
    Register copy = call_temporary(builder, temporaries, argument->size, argument->alignment);
    copy_byval(builder, argument, copy);
    return copy;
}

/* Copies an argument that is passed by reference into a temporary aligned to two words, and returns its
 * address. */
static Register store_to_temporary(Builder *builder, const ArgInfo *argument, uint32_t *temporaries)
{
    uint64_t alignment = 2ULL * type_bytes(builder->function->target->convention->word);
    Register copy =
        call_temporary(builder, temporaries, round_up(type_bytes(argument->type), alignment), alignment);
    build_store(builder, argument->reg, copy, mem_operand_make(0, argument->type, alignment));
    return copy;
}

/* llc requires a class on the operands of a target instruction even before selection, so the address of an
 * indirect call is copied into the class that the instruction `indirect` takes, or else the first of its
 * size. */
Operand constrain_callee(Builder *builder, Opcode indirect, Operand callee)
{
    if (callee.kind != OPERAND_REGISTER)
        return callee;
    const Target *target = builder->function->target;
    callee.reg = build_copy_from(builder, type_of(builder, callee.reg), callee.reg);
    unsigned wanted = target_opcode(target, indirect)->signature->operands[0];
    if (callee.reg)
        register_info(builder->function, callee.reg)->class_id =
            (uint16_t)(wanted < OPERAND_TYPE_IMMEDIATE ? wanted
                                                       : class_for_type(target, target->convention->word, 0));
    return callee;
}

Instruction *build_transfer(Builder *builder, Opcode direct, Opcode indirect, Operand callee, size_t extra)
{
    Function *function = builder->function;
    if (callee.kind == OPERAND_IMMEDIATE && !function->target->convention->calls_by_number)
        callee = register_operand(
            build_constant(builder, module_pointer_type(function->module), callee.immediate), 0);
    if (callee.kind != OPERAND_REGISTER)
        callee.modifier = function->target->convention->call_flag;
    Instruction *transfer =
        build_target_instruction(builder, callee.kind == OPERAND_REGISTER ? indirect : direct, extra);
    if (function->target->convention->has_predicated_calls) {
        enum { ALWAYS = 14 }; /* Arm's condition code AL. */
        add_operand(function, transfer, immediate_operand(ALWAYS));
        add_operand(function, transfer, register_operand(NO_REGISTER, 0));
    }
    add_operand(function, transfer, callee);
    return transfer;
}

static const char *register_mask_of(const Module *module)
{
    const Convention *convention = module->target->convention;
    for (uint32_t i = convention->floats.count; i--;)
        if (convention->floats.items[i].register_mask &&
            module_passes(module, convention->floats.items[i].when))
            return convention->floats.items[i].register_mask;
    return convention->register_mask;
}

static Instruction *build_call(Builder *builder, Operand callee, size_t extra)
{
    Function *function = builder->function;
    const Convention *convention = function->target->convention;
    Instruction *call =
        build_transfer(builder, convention->call, convention->indirect_call, callee, extra + 2);
    add_operand(function, call,
                text_operand(OPERAND_REGISTER_MASK, text_of(register_mask_of(function->module))));
    add_implicit_operands(function, call);
    if (convention->defined_by_call)
        add_register(function, call, convention->defined_by_call, IS_IMPLICIT | IS_DEF);
    return call;
}

/* Builds the frame setup or destroy pseudo-instruction, with the size of the arguments on the stack. */
static void mark_call_frame(const ArgAssignment *arguments, Opcode opcode)
{
    Function *function = arguments->builder->function;
    /* llc does not know the default convention's pseudo-instructions, so omit the empty ones.
     */
    if (function->target->foreign && !arguments->memory_bytes)
        return;
    Instruction *instruction = build_target_instruction(arguments->builder, opcode, 0);
    add_operand(function, instruction, immediate_operand(arguments->has_block ? 0 : arguments->memory_bytes));
    add_operand(function, instruction, immediate_operand(0));
    add_implicit_operands(function, instruction);
}

static void store_arguments(const ArgAssignment *arguments, Register base)
{
    Builder *builder = arguments->builder;
    FOR_EACH_PART (part, arguments) {
        if (part->location)
            continue;
        MemOperand slot = slot_mem_operand(arguments, part);
        Register value = build_resize(builder, G_ANYEXT, slot.type, part->reg);
        build_store(builder, value, build_offset(builder, base, part->offset), slot);
    }
}

/* Refuses a call that needs memory which the callee does not expect. A variadic callee whose fixed parameters
 * fit in registers expects an argument block only if the signature has `has_variadic_block`. */
static void check_callee(const ArgAssignment *arguments, const CallSignature *signature,
                         bool is_register_only)
{
    const Convention *convention = arguments->convention;
    Function *function = arguments->builder->function;
    Origin origin = arguments->builder->origin;
    uint32_t registers = convention->arguments.count, count = arguments->parts.count;
    if (is_register_only && returns_in_memory(convention, function->module->features, signature))
        fail_at(function, origin, "%s returns one register; declare it with a result of at most %u bits",
                convention->register_only_noun, type_bits(convention->word));
    else if (is_register_only && count > registers)
        fail_at(function, origin,
                "%s takes at most %u argument registers, and this call needs %u; check its declaration",
                convention->register_only_noun, registers, count);
    else if (arguments->has_block && !signature->has_variadic_block &&
             count_argument_parts(convention, function->module->features, signature,
                                  signature->fixed_count) <= registers)
        fail_at(function, origin,
                "a variadic call takes at most %u argument registers on %s, and this one needs %u; for more, "
                "call by name a function that this module defines and that is not weak, or pass a va_list",
                registers, function->target->name, count);
}

static void pass_in_register(ArgAssignment *arguments, Register value, Register physical)
{
    Builder *builder = arguments->builder;
    ARRAY_PUSH(&builder->function->arena, arguments->parts,
               (ArgPart){type_of(builder, value), value, physical});
}

/* A variadic callee without an argument block stores all argument registers, whether they are used or not. */
static void zero_unused_registers(ArgAssignment *arguments)
{
    const Convention *convention = arguments->convention;
    for (uint32_t i = arguments->parts.count; i < convention->arguments.count; i++)
        pass_in_register(arguments, build_constant(arguments->builder, convention->word, 0),
                         convention->arguments.items[i]);
}

/* Sets the `reg` of each result after the call. `address` is the memory of a demoted result, or
 * NO_REGISTER. */
static void receive_results(ArgAssignment *results, CallSignature *signature, Register address)
{
    Builder *builder = results->builder;
    FOR_EACH_PART (part, results)
        part->reg = build_copy_from(builder, part->type, part->location);
    for (uint32_t i = 0; i < signature->result_count; i++) {
        ArgInfo *result = &signature->results[i];
        if (address)
            result->reg = build_load(builder, G_LOAD, result->type,
                                     build_offset(builder, address, (int64_t)result->offset),
                                     result_mem_operand(signature, result));
        else
            result->reg = merge_next_value(results, result);
    }
}

/* A library call that the compiler creates assumes the convention of the usual library. If the module defines
 * the routine itself, the call must follow the inreg and fastcc of that definition. */
static void follow_definition(Function *function, Text routine, CallSignature *signature)
{
    Module *module = function->module;
    const Symbol *symbol = module_symbol_named(module, routine);
    CallSignature defined;
    if (!symbol || !symbol->is_defined || !module->signature_of ||
        !module->signature_of(module, symbol, &function->arena, &defined))
        return;
    signature->is_fast = defined.is_fast;
    for (uint32_t i = 0; i < MIN(signature->parameter_count, defined.parameter_count); i++)
        signature->parameters[i].flags |= defined.parameters[i].flags & PASS_IN_REGISTER;
}

void lower_call(Builder *builder, Operand callee, CallSignature *signature)
{
    Function *function = builder->function;
    const Convention *convention = function->target->convention;
    if (callee.kind == OPERAND_EXTERNAL && convention->needs_in_register)
        follow_definition(function, callee.text, signature);
    uint32_t temporaries = 0;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        ArgInfo *argument = &signature->parameters[i];
        if (argument->flags & PASS_BY_VALUE)
            argument->reg = copy_byval_to_temporary(builder, argument, &temporaries);
        else if (is_passed_by_reference(convention, argument->type))
            argument->reg = store_to_temporary(builder, argument, &temporaries);
    }

    for (uint32_t i = 0; i < signature->result_count; i++)
        signature->results[i].reg = NO_REGISTER;
    bool is_demoted = returns_in_memory(convention, function->module->features, signature);
    Register result_address = NO_REGISTER;
    if (is_demoted)
        result_address =
            call_temporary(builder, &temporaries, signature->result_size, signature->result_alignment);
    ArgAssignment results =
        assign_results(builder, signature->results, is_demoted ? 0 : signature->result_count);
    ArgAssignment arguments = assign_arguments(builder, signature, result_address);

    bool is_register_only = convention->is_register_only && convention->is_register_only(callee);
    check_callee(&arguments, signature, is_register_only);
    if (arguments.has_block) {
        Register block =
            call_temporary(builder, &temporaries, arguments.memory_bytes, type_bytes(convention->word));
        store_arguments(&arguments, block);
        pass_in_register(&arguments, block, argument_block_register(convention));
    } else if (signature->is_variadic && convention->forbids_undefined_registers && !is_register_only) {
        zero_unused_registers(&arguments);
    }
    callee = constrain_callee(builder, convention->indirect_call, callee);

    mark_call_frame(&arguments, convention->frame_setup);
    Type pointer = module_pointer_type(function->module);
    if (arguments.memory_bytes && !arguments.has_block)
        store_arguments(&arguments, build_copy_from(builder, pointer, convention->stack_pointer));
    copy_to_locations(&arguments);
    Instruction *call = build_call(builder, callee, (size_t)arguments.parts.count + results.parts.count);
    add_location_operands(&arguments, call, IS_IMPLICIT);
    add_location_operands(&results, call, IS_IMPLICIT | IS_DEF);
    mark_call_frame(&arguments, convention->frame_destroy);
    receive_results(&results, signature, result_address);
    function->has_calls = true;
}
