/* Reports the unsupported attributes that the reader has recorded, at the places where they would affect the
 * output. */
#include "irtranslator/translator.h"

enum { DEFAULT_PROBE_SIZE = 4096 }; /* LangRef's default for "stack-probe-size". */

static void refuse_attribute(Translator *t, const IrAttribute *attribute, Origin origin)
{
    fail_at(t->function, origin, "%s", ir_describe_refusal(t->scratch, attribute));
}

/* A newer LLVM may bring a keyword that attributes.def lacks. Most are hints, but gisel cannot know. */
static void warn_of_unknown_word(Module *module, const IrAttribute *list)
{
    for (; list && !module->ir->has_warned_of_attribute; list = list->next) {
        if (list->row->section == OF_OTHER) {
            module->ir->has_warned_of_attribute = true;
            warn(module->context, (Location){module->ir_text, list->offset},
                 "the attribute %.*s is unknown, and is taken for a hint", TEXT_FORMAT(list->key));
        }
    }
}

/* gisel emits no stack probes. A frame smaller than a page needs none, since it cannot reach past the guard
 * page. */
static bool could_skip_guard_page(const Translator *t, uint64_t page)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < t->function->stack.count; i++) {
        const FrameObject *object = &t->function->stack.items[i];
        if (object->is_variable_sized || __builtin_add_overflow(bytes, object->size, &bytes) || bytes >= page)
            return true;
    }
    return false;
}

static void refuse_with_advice(Translator *t, const IrAttribute *attribute, const char *advice)
{
    IrAttribute refusal = *attribute;
    refusal.advice = advice;
    refuse_attribute(t, &refusal, (Origin){attribute->offset});
}

void check_function_attributes(Translator *t)
{
    const IrAttribute *list = t->function->symbol->ir->attribute_list, *refusal = ir_find_refusal(list);
    refusal = refusal ? refusal : t->ir->refused_metadata;
    if (refusal)
        refuse_attribute(t, refusal, (Origin){refusal->offset});
    warn_of_unknown_word(t->module, list);

    const IrAttribute *xray = ir_find_attribute(list, TEXT("function-instrument"));
    xray = xray ? xray : ir_find_attribute(list, TEXT("xray-instruction-threshold"));
    if (xray && !text_is(xray->value, "xray-never"))
        refuse_with_advice(t, xray, "compile without -fxray-instrument");

    const IrAttribute *probe = ir_find_attribute(list, TEXT("probe-stack"));
    uint64_t page;
    if (!text_to_unsigned(ir_attribute_value(list, "stack-probe-size"), &page))
        page = DEFAULT_PROBE_SIZE;
    if (probe && could_skip_guard_page(t, page))
        refuse_with_advice(t, probe,
                           "this frame would need probes, so make it smaller or remove the attribute");
}

/* Of the callee's own attributes, only its calling convention and its parameter attributes affect a call. */
void check_call_attributes(Translator *t, const IrValue *call)
{
    const IrAttribute *refusal = ir_find_refusal(call->prototype->attribute_list);
    const IrValue *callee = call->operands[0];
    const IrAttribute *declared = callee->opcode == IR_GLOBAL ? callee->symbol->ir->attribute_list : NULL;
    for (const IrAttribute *at = declared; at && !refusal; at = at->next)
        if (at->advice && (at->row->section == OF_CONVENTION || at->row->section == OF_PARAMETER))
            refusal = at;
    if (refusal)
        refuse_attribute(t, refusal, call->origin);
    warn_of_unknown_word(t->module, call->prototype->attribute_list);
    warn_of_unknown_word(t->module, declared);
}

static bool check_list(Module *module, const IrAttribute *list)
{
    const IrAttribute *refusal = ir_find_refusal(list);
    warn_of_unknown_word(module, list);
    return !refusal || fail(module->context, (Location){module->ir_text, refusal->offset}, "%s",
                            ir_describe_refusal(&module->arena, refusal));
}

bool check_module_attributes(Module *module)
{
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const Symbol *symbol = module->symbols.items[i];
        if (symbol->kind != SYMBOL_FUNCTION && symbol->is_defined &&
            !check_list(module, symbol->ir->attribute_list))
            return false;
    }
    return check_list(module, module->ir->attribute_list);
}
