/* The builder's calls, phis and terminators. A call and inline assembly keep their function type in
 * `pointee`. */
#include "ir/builder/builder.h"

#include "support/limits.h"

static bool check_arguments(IrBuilder *ir, const IrValue *call, BuiltValue *const *arguments, size_t count)
{
    const IrType *type = call->pointee;
    ir->blamed_instruction = call;
    if (call->operands[0]->type->kind != TYPE_POINTER)
        ir_misuse(ir, "only a pointer can be called");
    if (count < type->field_count || (count > type->field_count && !type->is_variadic))
        ir_misuse(ir, "a function of type %s cannot take %zu argument%s", ir_type_name(&ir->types, type),
                  count, count == 1 ? "" : "s");
    for (uint32_t i = 0; i < type->field_count && !ir->context.failed; i++)
        if (arguments[i]->value.type != type->fields[i])
            ir_misuse(ir, "parameter %u has type %s, but its argument has type %s", i,
                      ir_type_name(&ir->types, type->fields[i]),
                      ir_type_name(&ir->types, arguments[i]->value.type));
    ir->blamed_instruction = NULL;
    return !ir->context.failed;
}

/* If `type` is NULL, the callee must be a function or inline assembly, which supplies the type. */
static BuiltValue *new_call(IrBuilder *ir, IrOpcode opcode, IrType *type, BuiltValue *callee,
                            BuiltValue *const *arguments, size_t count, const char *call)
{
    BuiltValue *node = ir_new_instruction(ir, opcode, &callee, 1, call);
    if (!ir_add_operands(ir, node, arguments, count, call))
        return NULL;
    const IrValue *target = &callee->value;
    if (target->opcode == IR_INLINE_ASM)
        type = target->pointee;
    else if (!type && target->opcode == IR_GLOBAL && target->symbol->kind == SYMBOL_FUNCTION)
        type = target->symbol->ir->type;
    else if (!type)
        return ir_misuse(
            ir, "%s needs a function or inline assembly; for a pointer use gisel_ir_call_indirect", call);
    node->value.pointee = type;
    node->value.type = type->element;
    /* By sharing the callee's prototype, the call gets even the attributes that are set later. */
    if (target->opcode == IR_GLOBAL && target->symbol->ir->type == type)
        node->value.prototype = target->symbol->ir->prototype;
    return check_arguments(ir, &node->value, arguments, count) ? node : NULL;
}

gisel_ir_value *gisel_ir_call(gisel_ir *ir, gisel_ir_value *callee, gisel_ir_value *const *arguments,
                              size_t count)
{
    return ir_append(ir, new_call(ir, IR_CALL, NULL, callee, arguments, count, __func__));
}

gisel_ir_value *gisel_ir_call_indirect(gisel_ir *ir, gisel_ir_type *function_type, gisel_ir_value *pointer,
                                       gisel_ir_value *const *arguments, size_t count)
{
    if (!ir_begin(ir) || !ir_accept_function_type(ir, function_type, __func__))
        return NULL;
    return ir_append(ir,
                     new_call(ir, IR_CALL, type_behind(function_type), pointer, arguments, count, __func__));
}

/* An intrinsic is never declared, so that one name without suffixes serves for all of its types. */
gisel_ir_value *gisel_ir_intrinsic(gisel_ir *ir, const char *name, gisel_ir_type *result,
                                   gisel_ir_value *const *arguments, size_t count)
{
    if (!ir_begin(ir) || !ir_accept_string(ir, name, __func__) || !ir_accept_type(ir, result, __func__))
        return NULL;
    if (!text_starts_with(text_of(name), "llvm.") || !is_plain_name(text_of(name)))
        return ir_misuse(ir, "'%s' is no name of an intrinsic, such as llvm.ctpop", name);
    Symbol symbol = {.spelling = text_copy(arena_of(ir), text_of(name))};
    Symbol *kept = arena_duplicate(arena_of(ir), &symbol, sizeof symbol);
    BuiltValue *callee = ir_new_node(ir, IR_GLOBAL, ir_pointer_type(&ir->types, 0), 0);
    if (!callee)
        return NULL;
    callee->value.symbol = kept;
    callee->value.is_constant = true;
    BuiltValue *node = ir_new_instruction(ir, IR_CALL, &callee, 1, __func__);
    if (!ir_add_operands(ir, node, arguments, count, __func__))
        return NULL;
    return ir_append(ir, type_behind(result)->kind == TYPE_VOID ? node
                                                                : ir_with_type(ir, node, result, __func__));
}

/* Calls llvm.memcpy, llvm.memmove or llvm.memset. */
static BuiltValue *call_bulk_memory(IrBuilder *ir, const char *name, BuiltValue *destination,
                                    BuiltValue *source, BuiltValue *size, uint64_t alignment,
                                    const char *call)
{
    if (!ir_begin(ir) || !ir_accept_value(ir, destination, call) || !ir_accept_value(ir, source, call) ||
        !ir_accept_value(ir, size, call))
        return NULL;
    const IrType *to = destination->value.type, *from = source->value.type, *length = size->value.type;
    bool copies = strcmp(name, "memset") != 0;
    if (to->kind != TYPE_POINTER || length->kind != TYPE_INTEGER ||
        (copies ? from->kind != TYPE_POINTER : from != ir_integer_type(&ir->types, 8)))
        return ir_misuse(ir, "%s needs a pointer, %s and an integer", call, copies ? "a pointer" : "an i8");
    if (!is_power_of_two(alignment) || alignment > LIMIT_ALIGNMENT)
        return ir_misuse(ir, "an alignment must be a power of two up to 2^32, not %llu",
                         (unsigned long long)alignment);
    put_format(&ir->scratch, "llvm.%s.p%u", name, (unsigned)to->number);
    if (copies)
        put_format(&ir->scratch, ".p%u", (unsigned)from->number);
    put_format(&ir->scratch, ".i%u", (unsigned)length->number);
    const char *intrinsic = ir_keep_text(ir, &ir->scratch).data;
    BuiltValue *arguments[] = {destination, source, size, gisel_ir_int(ir, gisel_ir_int_type(ir, 1), 0)};
    Text aligned = arena_format(arena_of(ir), "align %llu", (unsigned long long)alignment);
    const IrParameter parameters[] = {{.attribute_text = aligned},
                                      {.attribute_text = copies ? aligned : TEXT("")}};
    IrPrototype prototype = {.parameters = arena_duplicate(arena_of(ir), parameters, sizeof parameters),
                             .parameter_count = COUNT_OF(parameters)};
    IrPrototype *kept = arena_duplicate(arena_of(ir), &prototype, sizeof prototype);
    BuiltValue *node =
        gisel_ir_intrinsic(ir, intrinsic, gisel_ir_void_type(ir), arguments, COUNT_OF(arguments));
    if (node)
        node->value.prototype = kept;
    return node;
}

gisel_ir_value *gisel_ir_memcpy(gisel_ir *ir, gisel_ir_value *destination, gisel_ir_value *source,
                                gisel_ir_value *size, uint64_t alignment)
{
    return call_bulk_memory(ir, "memcpy", destination, source, size, alignment, __func__);
}

gisel_ir_value *gisel_ir_memmove(gisel_ir *ir, gisel_ir_value *destination, gisel_ir_value *source,
                                 gisel_ir_value *size, uint64_t alignment)
{
    return call_bulk_memory(ir, "memmove", destination, source, size, alignment, __func__);
}

gisel_ir_value *gisel_ir_memset(gisel_ir *ir, gisel_ir_value *destination, gisel_ir_value *byte,
                                gisel_ir_value *size, uint64_t alignment)
{
    return call_bulk_memory(ir, "memset", destination, byte, size, alignment, __func__);
}

static BuiltValue *with_labels(IrBuilder *ir, BuiltValue *node, BuiltBlock *const *blocks, size_t count,
                               const char *call)
{
    bool holds = node && ir_accept_list(ir, (const void *)blocks, count, call);
    for (size_t i = 0; holds && i < count; i++)
        holds = ir_add_label(ir, node, blocks[i], call);
    return holds ? node : NULL;
}

gisel_ir_value *gisel_ir_invoke(gisel_ir *ir, gisel_ir_value *callee, gisel_ir_value *const *arguments,
                                size_t count, gisel_ir_block *normal, gisel_ir_block *unwind)
{
    BuiltValue *node = new_call(ir, IR_INVOKE, NULL, callee, arguments, count, __func__);
    return ir_append(ir, with_labels(ir, node, (BuiltBlock *[]){normal, unwind}, 2, __func__));
}

gisel_ir_value *gisel_ir_callbr(gisel_ir *ir, gisel_ir_value *assembly, gisel_ir_value *const *arguments,
                                size_t count, gisel_ir_block *const *targets, size_t target_count)
{
    BuiltValue *node = new_call(ir, IR_CALLBR, NULL, assembly, arguments, count, __func__);
    if (node && !target_count)
        return ir_misuse(ir, "%s needs a block to fall through to", __func__);
    return ir_append(ir, with_labels(ir, node, targets, target_count, __func__));
}

gisel_ir_value *gisel_ir_landingpad(gisel_ir *ir, gisel_ir_type *type, gisel_ir_value *personality)
{
    BuiltValue *node =
        ir_with_type(ir, ir_new_instruction(ir, IR_LANDINGPAD, NULL, 0, __func__), type, __func__);
    if (!node || !ir_accept_global(ir, personality, SYMBOL_FUNCTION, __func__) || !ir_append(ir, node))
        return NULL;
    if (node->function->initializer && node->function->initializer != &personality->value)
        return ir_misuse(ir, "all landing pads of a function need the same personality");
    node->function->initializer = &personality->value;
    node->value.block->is_landing_pad = true;
    node->value.text = TEXT("cleanup");
    return node;
}

gisel_ir_value *gisel_ir_phi(gisel_ir *ir, gisel_ir_type *type)
{
    return ir_append(ir, ir_with_type(ir, ir_new_instruction(ir, IR_PHI, NULL, 0, __func__), type, __func__));
}

/* Adds an input to a phi, or a case to a switch. The value must have the type of the phi, or of the switch's
 * condition. */
static bool add_pair(IrBuilder *ir, BuiltValue *user, IrOpcode opcode, BuiltValue *value, BuiltBlock *block,
                     const char *call)
{
    if (!ir_begin(ir) || !ir_accept_value(ir, user, call))
        return false;
    if (user->value.opcode != opcode)
        return ir_misuse(ir, "%s needs a %s", call, ir_keyword_spelling(ROLE_INSTRUCTION, opcode, 0));
    if (!ir_add_operand(ir, user, value, call) || !ir_add_label(ir, user, block, call))
        return false;
    const IrType *type = opcode == IR_PHI ? user->value.type : user->value.operands[0]->type;
    ir->blamed_instruction = &user->value;
    if (value->value.type != type)
        ir_misuse(ir, "expected %s, but %s got a value of type %s", ir_type_name(&ir->types, type), call,
                  ir_type_name(&ir->types, value->value.type));
    return !ir->context.failed;
}

void gisel_ir_add_incoming(gisel_ir *ir, gisel_ir_value *phi, gisel_ir_value *value, gisel_ir_block *from)
{
    add_pair(ir, phi, IR_PHI, value, from, __func__);
}

gisel_ir_value *gisel_ir_switch(gisel_ir *ir, gisel_ir_value *value, gisel_ir_block *otherwise)
{
    BuiltValue *node = ir_new_instruction(ir, IR_SWITCH, &value, 1, __func__);
    return ir_append(ir, with_labels(ir, node, &otherwise, 1, __func__));
}

void gisel_ir_add_case(gisel_ir *ir, gisel_ir_value *switch_instruction, gisel_ir_value *constant,
                       gisel_ir_block *target)
{
    if (!add_pair(ir, switch_instruction, IR_SWITCH, constant, target, __func__))
        return;
    if (constant->value.opcode != IR_INTEGER) {
        ir_misuse(ir, "a case must be an integer constant");
        return;
    }
    /* The key is the case's digits, followed by the id of the switch. */
    put_wide(&ir->scratch, constant->value.bits, true);
    size_t digits = ir->scratch.length;
    put_bytes(&ir->scratch, &switch_instruction->value.id, sizeof(uint32_t));
    Text key = ir_keep_text(ir, &ir->scratch);
    TableEntry *entry = table_insert(arena_of(ir), &switch_instruction->function->cases, key);
    if (entry && entry->value)
        ir_misuse(ir, "this switch has two cases for %.*s", (int)digits, key.data);
    else if (entry)
        entry->value = target;
}

void gisel_ir_ret(gisel_ir *ir, gisel_ir_value *value)
{
    BuiltValue *node = ir_append(ir, ir_new_instruction(ir, IR_RETURN, &value, value != NULL, __func__));
    if (node)
        ir_check_return(&ir->types, &node->function->body, &node->value);
}

void gisel_ir_br(gisel_ir *ir, gisel_ir_block *target)
{
    ir_append(ir,
              with_labels(ir, ir_new_instruction(ir, IR_BRANCH, NULL, 0, __func__), &target, 1, __func__));
}

void gisel_ir_br_if(gisel_ir *ir, gisel_ir_value *condition, gisel_ir_block *if_true,
                    gisel_ir_block *if_false)
{
    BuiltValue *node = ir_new_instruction(ir, IR_BRANCH, &condition, 1, __func__);
    ir_append(ir, with_labels(ir, node, (BuiltBlock *[]){if_true, if_false}, 2, __func__));
}

void gisel_ir_indirectbr(gisel_ir *ir, gisel_ir_value *address, gisel_ir_block *const *targets, size_t count)
{
    BuiltValue *node = ir_new_instruction(ir, IR_INDIRECTBR, &address, 1, __func__);
    ir_append(ir, with_labels(ir, node, targets, count, __func__));
}

void gisel_ir_unreachable(gisel_ir *ir)
{
    ir_append(ir, ir_new_instruction(ir, IR_UNREACHABLE, NULL, 0, __func__));
}

void gisel_ir_resume(gisel_ir *ir, gisel_ir_value *exception)
{
    ir_append(ir, ir_new_instruction(ir, IR_RESUME, &exception, 1, __func__));
}
