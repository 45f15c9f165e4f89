/* Builds the calls that attributes ask for: instrumentation hooks, trap functions and __stack_chk_fail. */
#include "irtranslator/translator.h"

enum { MOST_HOOK_ARGUMENTS = 2 };

/* The arguments are passed as the module declares the routine. Without a declaration they are passed as in a
 * library call, which matches how clang compiles a routine written in C. */
void build_hook_call(Translator *t, Text name, const Register *arguments, uint32_t count)
{
    name = text_drop(name, text_starts_with(name, "\1")); /* LLVM's mark for "do not mangle". */
    Symbol *symbol = module_symbol_named(t->module, name);
    const IrPrototype *declared = symbol && symbol->ir ? symbol->ir->prototype : NULL;
    if (declared && declared->parameter_count != count)
        declared = NULL;
    ArgInfo parameters[MOST_HOOK_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++) {
        parameters[i] = (ArgInfo){.reg = arguments[i], .type = type_of(&t->builder, arguments[i])};
        parameters[i].flags =
            PASS_ZERO_EXTENDED | (declared ? declared->parameters[i].passing & PASS_IN_REGISTER : 0);
    }
    CallSignature signature = {.parameters = parameters,
                               .parameter_count = count,
                               .fixed_count = count,
                               .is_fast = !declared || (declared->attributes & IR_FASTCC)};
    Operand callee = symbol && symbol->ir
                         ? global_operand(symbol)
                         : text_operand(OPERAND_EXTERNAL, text_copy(&t->function->arena, name));
    if (!has_failed(t))
        lower_call(&t->builder, callee, &signature);
}

static Register build_return_address(Translator *t, Type pointer)
{
    Instruction *intrinsic = build_instruction(&t->builder, G_INTRINSIC, 3);
    Register address = add_result(t->function, intrinsic, pointer);
    add_operand(t->function, intrinsic, text_operand(OPERAND_INTRINSIC, TEXT("llvm.returnaddress")));
    add_operand(t->function, intrinsic, immediate_operand(0));
    t->function->is_return_address_taken = true;
    return address;
}

/* GCC's two hooks take the function and its return address. Any other hook, such as mcount, takes nothing. */
void call_instrumentation_hook(Translator *t, const char *attribute)
{
    Symbol *symbol = t->function->symbol;
    Text hook = ir_attribute_value(symbol->ir->attribute_list, attribute);
    if (!hook.length || symbol->is_naked)
        return;
    Register arguments[MOST_HOOK_ARGUMENTS] = {0};
    uint32_t count = 0;
    if (text_is(hook, "__cyg_profile_func_enter") || text_is(hook, "__cyg_profile_func_exit")) {
        Type pointer = module_pointer_type(t->module);
        arguments[count++] = build_address(&t->builder, pointer, global_operand(symbol));
        arguments[count++] = build_return_address(t, pointer);
    }
    build_hook_call(t, hook, arguments, count);
}
