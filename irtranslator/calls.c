/* Translates parameters, returns and calls. This file turns IR types and attributes into a CallSignature, and
 * mir/calls/ lowers that by the target's convention. */
#include "irtranslator/translator.h"

#include "support/limits.h"

typedef struct SignatureMaker {
    IrTypes *types;
    Arena *arena;
    Location location;
} SignatureMaker;

/* Writes an ArgInfo for each leaf of the parameter from `next` on, and returns the position after the
 * last. */
static ArgInfo *pass_leaves(const SignatureMaker *maker, const IrParameter *parameter, ArgInfo *next)
{
    const IrType *type = parameter->type;
    ArgInfo passed = {.flags = parameter->passing};
    if (passed.flags & PASS_BY_VALUE) {
        if (type->kind != TYPE_POINTER)
            fail(maker->arena->context, maker->location, "only a pointer can be byval");
        ir_lay_out(maker->types, parameter->pointee, maker->location);
        passed.size = parameter->pointee->size;
        passed.alignment = parameter->alignment ? parameter->alignment : parameter->pointee->alignment;
    }
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        const IrType *leaf = type->leaves[i].type, *lane = ir_lane_type(leaf);
        passed.type = leaf->low;
        passed.is_float = lane->kind == TYPE_FLOAT;
        passed.format = passed.is_float ? (FloatFormat)lane->number : FLOAT_HALF;
        passed.offset = type->leaves[i].offset;
        *next++ = passed;
    }
    return next;
}

static bool make_signature(const SignatureMaker *maker, const IrPrototype *prototype,
                           CallSignature *signature)
{
    IrType *result = prototype->result.type;
    *signature =
        (CallSignature){.is_variadic = prototype->is_variadic, .is_fast = prototype->attributes & IR_FASTCC};
    if (result->kind != TYPE_VOID && !ir_require_value(maker->types, result, maker->location))
        return false;
    for (uint32_t i = 0; i < prototype->parameter_count; i++) {
        if (!ir_require_value(maker->types, prototype->parameters[i].type, maker->location))
            return false;
        signature->parameter_count += prototype->parameters[i].type->leaf_count;
        if (signature->parameter_count > LIMIT_AGGREGATE_PARTS)
            return fail(maker->arena->context, maker->location,
                        "the arguments have more than the limit of %d parts", LIMIT_AGGREGATE_PARTS);
        if (i < prototype->fixed_count)
            signature->fixed_count = signature->parameter_count;
    }
    ArgInfo *next = arena_allocate(maker->arena,
                                   ((size_t)signature->parameter_count + result->leaf_count) * sizeof *next);
    if (!next)
        return false;
    signature->parameters = next;
    for (uint32_t i = 0; i < prototype->parameter_count; i++)
        next = pass_leaves(maker, &prototype->parameters[i], next);
    signature->results = next;
    pass_leaves(
        maker, &(IrParameter){result, .passing = prototype->result.passing & ~(uint32_t)PASS_BY_VALUE}, next);
    signature->result_count = result->leaf_count;
    signature->result_size = result->size;
    signature->result_alignment = MAX(result->alignment, 1);
    return !maker->arena->context->failed;
}

bool signature_of_symbol(Module *module, const Symbol *symbol, Arena *arena, CallSignature *signature)
{
    SignatureMaker maker = {&module->ir->types, arena, {module->ir_text, symbol->source_offset}};
    if (!symbol->ir || !symbol->ir->prototype->result.type ||
        !make_signature(&maker, symbol->ir->prototype, signature))
        return false;
    signature->has_variadic_block = symbol->ir->memory_entry == symbol;
    return true;
}

bool signature_of_call(Module *module, const IrValue *call, Arena *arena, CallSignature *signature)
{
    SignatureMaker maker = {&module->ir->types, arena, ir_location(module->ir_text, call)};
    return make_signature(&maker, call->prototype, signature);
}

void translate_parameters(Translator *t)
{
    const Symbol *symbol = t->function->symbol;
    if (!signature_of_symbol(t->module, symbol, t->scratch, &t->signature))
        return;
    t->entry = lower_parameters(&t->builder, &t->signature);
    const ArgInfo *next = t->signature.parameters;
    for (uint32_t i = 0; i < symbol->ir->prototype->parameter_count; i++) {
        const IrValue *argument = t->ir->arguments[i];
        Register *leaves = bind_value(t, argument);
        for (uint32_t leaf = 0; leaves && leaf < argument->type->leaf_count; leaf++)
            leaves[leaf] = next++->reg;
    }
}

void translate_return(Translator *t, const IrValue *terminator)
{
    const Register *leaves = terminator->operand_count ? leaves_of(t, terminator->operands[0]) : NULL;
    for (uint32_t i = 0; leaves && i < t->signature.result_count; i++)
        t->signature.results[i].reg = leaves[i];
    if (!has_failed(t))
        lower_return(&t->builder, &t->signature, t->entry);
}

bool call_never_returns(const IrValue *call)
{
    const IrValue *callee = call->operands[0];
    return (ir_call_attributes(call) & IR_NO_RETURN) ||
           (callee->opcode == IR_GLOBAL &&
            (text_is(callee->symbol->name, "llvm.trap") || text_is(callee->symbol->name, "llvm.ubsantrap")));
}

/* Copies the callee's parameter attributes to the call. As in LLVM, they apply only if the call has the
 * callee's type. */
static void inherit_attributes(const IrValue *call)
{
    const IrPrototype *declared = ir_callee_prototype(call);
    if (!declared || !ir_same_function_type(call->prototype, declared))
        return;
    for (uint32_t i = 0; i < declared->fixed_count; i++) {
        IrParameter *argument = &call->prototype->parameters[i];
        const IrParameter *parameter = &declared->parameters[i];
        argument->passing |= parameter->passing;
        argument->pointee = argument->pointee ? argument->pointee : parameter->pointee;
        argument->alignment = argument->alignment ? argument->alignment : parameter->alignment;
    }
}

/* A constant address becomes an immediate, for a target that calls its platform's routines by number. */
static Operand callee_operand(Translator *t, const IrValue *callee)
{
    int64_t number;
    if (callee->opcode == IR_GLOBAL)
        return global_operand(callee->symbol);
    if (callee->opcode == IR_CAST && callee->operation == G_INTTOPTR &&
        ir_is_integer(callee->operands[0], &number))
        return immediate_operand((int64_t)((uint64_t)number & low_mask(callee->operands[0]->type->number)));
    return register_operand(register_of(t, callee), 0);
}

/* LangRef allows only a bitcast of the result between a musttail call and its `ret`. */
static bool is_in_tail_position(const IrValue *call)
{
    const IrValue *last = call;
    if (call->next && call->next->opcode == IR_CAST && call->next->operation == G_BITCAST &&
        call->next->operands[0] == call)
        last = call->next;
    const IrValue *exit = last->next;
    return exit && exit->opcode == IR_RETURN &&
           (!exit->operand_count || exit->operands[0] == last || exit->operands[0]->opcode == IR_UNDEF);
}

static void translate_tail_call(Translator *t, const IrValue *call, Operand callee, CallSignature *signature)
{
    if (!is_in_tail_position(call))
        REFUSE(t, "a musttail call must be followed by a ret of its result");
    else
        lower_tail_call(&t->builder, callee, signature, &t->signature, t->entry);
    t->tail_call = call;
}

/* `tail` promises that the callee reads nothing in the caller's frame. Code that runs at the function's exit,
 * such as the check of a stack protector, must come after the call. */
static bool may_be_sibling_call(const Translator *t, const IrValue *call)
{
    const uint32_t obstacles = IR_NO_TAIL_CALL | IR_ANY_SSP | IR_INSTRUMENTED | IR_INSTRUMENTED_LATE;
    return t->module->target->convention->makes_sibling_calls &&
           (call->prototype->attributes & IR_TAIL_CALL) && function_is_optimized(t->function) &&
           !(t->ir->attributes & obstacles) && !(ir_call_attributes(call) & IR_RETURNS_TWICE) &&
           is_in_tail_position(call);
}

static void call_function(Translator *t, const IrValue *call, Register *results)
{
    CallSignature signature;
    if (!signature_of_call(t->module, call, t->scratch, &signature))
        return;
    ArgInfo *next = signature.parameters;
    for (uint32_t i = 0; i < call->prototype->parameter_count; i++) {
        const Register *leaves = leaves_of(t, ir_argument(call, i));
        for (uint32_t leaf = 0; leaves && leaf < ir_argument(call, i)->type->leaf_count; leaf++)
            next++->reg = leaves[leaf];
    }
    Operand callee = callee_operand(t, call->operands[0]);
    if (callee.kind == OPERAND_GLOBAL && callee.symbol->ir->is_dropped)
        REFUSE(t, "@%.*s gets no code, since ir-opt inlines all of its calls; run that pass, or use -O0",
               TEXT_FORMAT(callee.symbol->spelling));
    if (has_failed(t))
        return;
    if (signature.is_variadic && ir_callee_prototype(call))
        callee.symbol = choose_variadic_entry(t->module, callee.symbol, &signature);
    if (call->prototype->attributes & IR_MUST_TAIL) {
        translate_tail_call(t, call, callee, &signature);
        return;
    }
    if (may_be_sibling_call(t, call) && lower_sibling_call(&t->builder, callee, &signature, &t->signature)) {
        t->tail_call = call;
        return;
    }
    lower_call(&t->builder, callee, &signature);
    for (uint32_t i = 0; i < signature.result_count; i++)
        results[i] = signature.results[i].reg;
}

void translate_call(Translator *t, const IrValue *call, Register *results)
{
    const IrValue *callee = call->operands[0];
    inherit_attributes(call);
    t->function->exposes_returns_twice |= (ir_call_attributes(call) & IR_RETURNS_TWICE) != 0;
    if (callee->opcode == IR_INLINE_ASM)
        translate_assembly(t, call, results);
    else if (callee->opcode == IR_GLOBAL && text_starts_with(callee->symbol->name, "llvm."))
        translate_intrinsic(t, call, results);
    else if ((call->prototype->attributes & IR_NO_BUILTIN) || !expand_memory_comparison(t, call, results))
        call_function(t, call, results);
}

Register build_library_call(Translator *t, const char *name, Type result, Register argument)
{
    bool is_float = result != NO_TYPE;
    ArgInfo parameter = {.reg = argument, .type = type_of(&t->builder, argument), .is_float = is_float},
            returned = {.type = result, .is_float = is_float};
    CallSignature signature = {&parameter, &returned, 1, result != NO_TYPE, 1, .is_fast = true};
    if (!has_failed(t))
        lower_call(&t->builder, text_operand(OPERAND_EXTERNAL, text_of(name)), &signature);
    return returned.reg;
}
