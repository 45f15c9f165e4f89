/* Lowers calls that become jumps. The callee of a musttail call has the signature of the caller, so each
 * argument goes to the location in which the caller received its own parameter. A sibling call may have any
 * signature, but only arguments in registers. */
#include "mir/calls/assign.h"
#include "mir/text/error.h"

static bool are_passed_alike(const ArgInfo *a, const ArgInfo *b, uint32_t count)
{
    const uint32_t location_flags = PASS_IN_REGISTER | PASS_BY_VALUE | PASS_STRUCT_RETURN;
    for (uint32_t i = 0; i < count; i++)
        if (a[i].type != b[i].type || a[i].is_float != b[i].is_float ||
            ((a[i].flags ^ b[i].flags) & location_flags) || a[i].size != b[i].size ||
            a[i].alignment != b[i].alignment)
            return false;
    return true;
}

static bool signatures_match(const CallSignature *a, const CallSignature *b)
{
    return a->parameter_count == b->parameter_count && a->result_count == b->result_count &&
           a->is_variadic == b->is_variadic && a->is_fast == b->is_fast &&
           are_passed_alike(a->parameters, b->parameters, a->parameter_count) &&
           are_passed_alike(a->results, b->results, a->result_count);
}

/* The caller's frame ends at the jump, so each byval argument overwrites the copy that the caller received.
 * One of those copies may be the source of another argument, so all go through temporaries first. */
static void reuse_byval_copies(Builder *builder, CallSignature *signature, const CallSignature *own)
{
    uint32_t temporaries = 0;
    for (uint32_t i = 0; i < own->parameter_count; i++) {
        ArgInfo *argument = &signature->parameters[i];
        if ((argument->flags & PASS_BY_VALUE) && argument->reg != own->parameters[i].reg)
            argument->reg = copy_byval_to_temporary(builder, argument, &temporaries);
    }
    for (uint32_t i = 0; i < own->parameter_count; i++) {
        ArgInfo *argument = &signature->parameters[i];
        if ((argument->flags & PASS_BY_VALUE) && argument->reg != own->parameters[i].reg) {
            copy_byval(builder, argument, own->parameters[i].reg);
            argument->reg = own->parameters[i].reg;
        }
    }
}

/* Stores the outgoing arguments over the caller's incoming ones. lower_parameters has made one fixed object
 * for each part in memory, in order, and has loaded them all in the entry block. So no store here can
 * overwrite a parameter that is still to be read. */
static void overwrite_stack_arguments(const ArgAssignment *arguments)
{
    Builder *builder = arguments->builder;
    uint32_t index = 0;
    FOR_EACH_PART (part, arguments) {
        if (part->location || builder->function->context->failed)
            continue;
        MemOperand slot = slot_mem_operand(arguments, part);
        slot.base = BASE_FIXED_STACK;
        slot.base_index = index++;
        builder->function->fixed_stack.items[slot.base_index].is_immutable = false;
        Register value = build_resize(builder, G_ANYEXT, slot.type, part->reg);
        build_store(builder, value, build_frame_index(builder, OPERAND_FIXED_STACK, slot.base_index), slot);
    }
}

static void build_jump(const ArgAssignment *arguments, Operand callee)
{
    Builder *builder = arguments->builder;
    const Convention *convention = arguments->convention;
    callee = constrain_callee(builder, convention->indirect_tail_call, callee);
    overwrite_stack_arguments(arguments);
    copy_to_locations(arguments);
    Instruction *jump = build_transfer(builder, convention->tail_call, convention->indirect_tail_call, callee,
                                       arguments->parts.count);
    add_implicit_operands(builder->function, jump);
    add_location_operands(arguments, jump, IS_IMPLICIT);
    builder->function->has_tail_call = true;
}

static bool has_argument_by_reference(const Convention *convention, const CallSignature *signature)
{
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        if (is_passed_by_reference(convention, signature->parameters[i].type))
            return true;
    return false;
}

void lower_tail_call(Builder *builder, Operand callee, CallSignature *signature, const CallSignature *own,
                     FunctionEntry entry)
{
    Function *function = builder->function;
    const Convention *convention = function->target->convention;
    if (!convention->tail_call) {
        fail_at(function, builder->origin,
                "%s cannot jump to a function, as musttail demands; use a loop or a plain call",
                function->target->name);
        return;
    }
    if (!signatures_match(signature, own)) {
        fail_at(function, builder->origin,
                "a musttail call must have the prototype, calling convention and parameter attributes of its "
                "caller");
        return;
    }
    if (has_argument_by_reference(convention, signature) ||
        (own->is_variadic && convention->has_variadic_save_area)) {
        fail_at(
            function, builder->origin,
            "on %s a musttail call can pass on neither variadic arguments nor values of more than %u words; "
            "pass a pointer",
            function->target->name, convention->most_parts_by_value);
        return;
    }
    reuse_byval_copies(builder, signature, own);
    ArgAssignment arguments = assign_arguments(builder, signature, entry.result_address);
    build_jump(&arguments, callee);
}

/* Whether the callee can return in the caller's place: its results must be where the caller's own caller
 * expects them. */
static bool can_return_for(const Module *module, const CallSignature *signature, const CallSignature *own)
{
    if (returns_in_memory(module->target->convention, module->features, signature) ||
        (own->result_count && own->result_count != signature->result_count))
        return false;
    for (uint32_t i = 0; i < own->result_count; i++)
        if (own->results[i].flags & ~signature->results[i].flags)
            return false;
    for (uint32_t i = 0; i < own->parameter_count; i++)
        if ((own->parameters[i].flags & PASS_STRUCT_RETURN) &&
            module->target->convention->returns_struct_pointer)
            return false;
    return are_passed_alike(own->results, signature->results, own->result_count);
}

/* Whether any argument is passed in memory. The arguments are assigned as if they were incoming, which builds
 * no instructions. */
static bool needs_memory(Builder *builder, CallSignature signature)
{
    signature.parameters = arena_duplicate(&builder->function->arena, signature.parameters,
                                           signature.parameter_count * sizeof(ArgInfo));
    if (builder->function->context->failed ||
        has_argument_by_reference(builder->function->target->convention, &signature))
        return true;
    for (uint32_t i = 0; i < signature.parameter_count; i++) {
        if (signature.parameters[i].flags & PASS_BY_VALUE)
            return true;
        signature.parameters[i].reg = NO_REGISTER;
    }
    return assign_arguments(builder, &signature, NO_REGISTER).memory_bytes;
}

bool lower_sibling_call(Builder *builder, Operand callee, CallSignature *signature, const CallSignature *own)
{
    if (own->is_variadic || !can_return_for(builder->function->module, signature, own) ||
        needs_memory(builder, *signature))
        return false;
    ArgAssignment arguments = assign_arguments(builder, signature, NO_REGISTER);
    build_jump(&arguments, callee);
    return true;
}
