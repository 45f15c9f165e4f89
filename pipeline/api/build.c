/* The two functions of <gisel/ir.h> that need more than ir/builder/: creating a builder needs the list of
 * targets, and turning its text into a module needs the reader. */
#include "ir/builder/builder.h"
#include "pipeline/input.h"
#include "pipeline/targets.h"

static const char *keep_string(IrBuilder *ir, const char *string)
{
    return string ? text_copy(arena_of(ir), text_of(string)).data : NULL;
}

gisel_ir *gisel_ir_create(gisel_context *context, const char *name, const gisel_module_options *given)
{
    gisel_module_options taken;
    if (!context_begin(context) || !take_module_options(context, &taken, given))
        return NULL;
    /* A described target belongs to the user's context, so it is checked there and not in the builder's. */
    const Target *own = taken.target ? use_api_target(context, taken.target) : NULL;
    if (context->failed)
        return NULL;
    IrBuilder *ir = ir_builder_create(context);
    if (!ir)
        return NULL;
    gisel_module_options *options = &ir->options;
    *options = taken;
    options->language = GISEL_LANGUAGE_IR;
    options->triple = keep_string(ir, options->triple);
    options->cpu = keep_string(ir, options->cpu);
    options->attributes = keep_string(ir, options->attributes);
    options->rules = keep_string(ir, options->rules);
    ir->name = keep_string(ir, name ? name : "<built>");
    if (own)
        adopt_target(ir->module, own);
    else if (!options->triple && !options->rules)
        ir_misuse(ir, "%s needs options with a triple: bpfel, bpfeb, lanai or riscv64", __func__);
    else
        choose_target(ir->module, options, text_of(options->triple), TEXT(""));
    if (!ir->context.failed)
        return ir;
    gisel_ir_destroy(ir);
    return no_handle(context);
}

gisel_module *gisel_ir_to_module(gisel_ir *ir)
{
    const char *text = gisel_ir_text(ir);
    if (!text)
        return ir ? no_handle(ir->host) : NULL;
    /* Diagnostics without a source position point into the printed IR, not into the user's file, so the name
     * says so. */
    put_string(&ir->scratch, ir->name);
    put_string(&ir->scratch, " (IR)");
    const char *name = ir_keep_text(ir, &ir->scratch).data;
    Module *module =
        ir->context.failed ? NULL : gisel_module_read(ir->host, name, text, ir->text.length, &ir->options);
    if (module)
        module->is_built = true;
    return module;
}
