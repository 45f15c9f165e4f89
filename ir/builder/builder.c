/* Creates and destroys an IR builder, reports its errors, and checks the handles that the user passes. */
#include "ir/builder/builder.h"

#include "support/limits.h"

/* A message quotes at most this many characters of an instruction, which may have thousands of operands. */
enum { LONGEST_INSTRUCTION = 300 };

static void *allocate_from_host(void *user, size_t size)
{
    const gisel_context_options *host = &((IrBuilder *)user)->host->host;
    return host->allocate(host->user, size);
}

static void release_to_host(void *user, void *memory)
{
    context_release(((IrBuilder *)user)->host, memory);
}

static void report_failure(IrBuilder *ir)
{
    BuilderLocation location = ir->failure_location;
    report_in(ir->host, GISEL_ERROR, location.file ? location.file->name.data : NULL, location.line,
              location.column, buffer_string(&ir->failure));
}

static const IrValue *blamed_instruction(const IrBuilder *ir)
{
    return ir->blamed_function ? ir->blamed_function->body.invalid_instruction : ir->blamed_instruction;
}

/* Sets the location of the failure, and starts the message with the function's name. */
static void locate_failure(Buffer *out, IrBuilder *ir)
{
    const BuiltGlobal *function = ir->blamed_function;
    ir->failure_location = function ? function->node.location : ir->location;
    if (blamed_instruction(ir))
        ir->failure_location = ((const BuiltValue *)blamed_instruction(ir))->location;
    if (!function && ir->block)
        function = ir->block->function;
    if (function)
        put_format(out, "in function @%.*s: ", TEXT_FORMAT(function->symbol.spelling));
}

/* The diagnostic handler of the builder's own context. It completes the message, and fails the user's
 * context. */
static void forward_diagnostic(void *user, const gisel_diagnostic *diagnostic)
{
    IrBuilder *ir = user;
    Buffer *out = &ir->failure;
    context_begin(ir->host);
    if (ir->context.failed) {
        context_out_of_memory(ir->host);
        return;
    }
    locate_failure(out, ir);
    put_string(out, diagnostic->message);
    if (blamed_instruction(ir)) {
        size_t longest = out->length + LONGEST_INSTRUCTION;
        put_string(out, ": ");
        ir_print_instruction(out, blamed_instruction(ir), NULL);
        if (out->length > longest) {
            out->length = longest;
            put_string(out, "...");
        }
    }
    report_failure(ir);
}

IrBuilder *ir_builder_create(Context *host)
{
    IrBuilder *ir = context_allocate(host, sizeof *ir);
    if (!ir)
        return NULL;
    *ir = (IrBuilder){.host = host, .text = buffer_make(&ir->context), .failure = buffer_make(host)};
    ir->scratch = buffer_make(&ir->context);
    ir->context.host = (gisel_context_options){.user = ir,
                                               .diagnose = forward_diagnostic,
                                               .allocate = allocate_from_host,
                                               .release = release_to_host};
    ir->module = module_create(&ir->context);
    if (ir->module)
        ir_types_begin(&ir->types, ir->module);
    if (!ir->context.failed)
        return ir;
    gisel_ir_destroy(ir);
    return NULL;
}

void gisel_ir_destroy(gisel_ir *ir)
{
    if (!ir)
        return;
    if (ir->module)
        module_destroy(ir->module);
    buffer_release(&ir->text);
    buffer_release(&ir->scratch);
    buffer_release(&ir->failure);
    arena_release_spares(&ir->context);
    context_release(&ir->context, ir->context.error);
    context_release(ir->host, ir);
}

bool ir_begin(IrBuilder *ir)
{
    if (!ir)
        return false;
    ir->blamed_instruction = NULL;
    ir->blamed_function = NULL;
    return !ir->context.failed;
}

void ir_repeat_failure(IrBuilder *ir)
{
    Context *host = ir->host;
    gisel_context_options handlers = host->host;
    host->host.diagnose = NULL;
    context_begin(host);
    if (ir->failure.length && ir->context.error)
        report_failure(ir);
    else
        context_out_of_memory(host);
    host->host = handlers;
}

void *ir_misuse(IrBuilder *ir, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fail_list(&ir->context, NOWHERE, format, arguments);
    va_end(arguments);
    return NULL;
}

/* Types are interned, so a type belongs to this builder if interning it gives the same pointer. */
static bool is_own_type(IrBuilder *ir, const IrType *type)
{
    IrTypes *types = &ir->types;
    if (type->kind == TYPE_INTEGER)
        return type == ir_integer_type(types, type->number);
    return type == types->pointer || type == &types->plain[TYPE_VOID] || type == ir_intern_type(types, *type);
}

static bool accept_handle(IrBuilder *ir, const void *handle, bool is_own, const char *kind, const char *call)
{
    if (!handle)
        ir_misuse(ir, "%s needs a %s, but got NULL", call, kind);
    else if (!is_own)
        ir_misuse(ir, "%s got a %s of another builder", call, kind);
    return !ir->context.failed;
}

bool ir_accept_type(IrBuilder *ir, gisel_ir_type *type, const char *call)
{
    return accept_handle(ir, type, type && is_own_type(ir, type_behind(type)), "type", call);
}

bool ir_accept_value(IrBuilder *ir, const BuiltValue *value, const char *call)
{
    return accept_handle(ir, value, value && value->builder == ir, "value", call);
}

bool ir_accept_block(IrBuilder *ir, const BuiltBlock *block, const char *call)
{
    return accept_handle(ir, block, block && block->function->node.builder == ir, "block", call);
}

bool ir_accept_list(IrBuilder *ir, const void *items, size_t count, const char *call)
{
    if (count > LIMIT_INPUT_BYTES)
        ir_misuse(ir, "%s got a list of %zu, and the limit is %d", call, count, LIMIT_INPUT_BYTES);
    return !count || accept_handle(ir, items, true, "list", call);
}

bool ir_accept_string(IrBuilder *ir, const char *string, const char *call)
{
    return accept_handle(ir, string, true, "string", call);
}

BuiltValue *ir_new_node(IrBuilder *ir, IrOpcode opcode, IrType *type, size_t capacity)
{
    BuiltValue *node = arena_allocate(arena_of(ir), sizeof *node + capacity * sizeof(IrValue *));
    if (!node || ir->context.failed)
        return NULL;
    *node = (BuiltValue){
        .value = {.opcode = (uint8_t)opcode, .type = type, .operands = (IrValue **)(void *)(node + 1)},
        .builder = ir,
        .location = ir->location,
        .capacity = (uint32_t)capacity};
    return node;
}

Text ir_keep_text(IrBuilder *ir, Buffer *buffer)
{
    Text text = text_copy(arena_of(ir), (Text){buffer->data, buffer->length});
    buffer->length = 0;
    return text;
}
