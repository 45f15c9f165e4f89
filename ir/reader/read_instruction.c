/* The syntax of each instruction. Each reader pushes the operands in the order that ir.h gives. */
#include "ir/reader/reader.h"

#include "mir/metadata.h"

#include <strings.h>

static void push_typed_value(Reader *reader)
{
    push_operand(reader, read_typed_value(reader));
}

static void push_typed_values(Reader *reader, unsigned count)
{
    for (unsigned i = 0; i < count && (!i || expect(reader, ',')); i++)
        push_typed_value(reader);
}

static void push_block(Reader *reader)
{
    if (sees(reader, TOKEN_LOCAL))
        push_operand(reader, read_local(reader, &reader->types->plain[TYPE_LABEL]));
    else
        fail_expecting(reader, "the name of a block");
}

static void push_label(Reader *reader)
{
    expect_word(reader, KEYWORD_label);
    push_block(reader);
}

static void push_label_list(Reader *reader)
{
    expect(reader, '[');
    if (!sees(reader, ']')) {
        do
            push_label(reader);
        while (accept(reader, ','));
    }
    expect(reader, ']');
}

/* ---- Memory ---- */

static uint8_t read_ordering(Reader *reader)
{
    const KeywordInfo *word = keyword_of(reader);
    if (word->role != ROLE_ORDERING)
        return fail_expecting(reader, "an ordering such as seq_cst");
    advance(reader);
    return (uint8_t)word->fact;
}

static void read_synchronization(Reader *reader, IrMemory *memory)
{
    if (accept_word(reader, KEYWORD_syncscope) && expect(reader, '(')) {
        Text name = read_string(reader);
        if (expect(reader, ')') && name.length)
            memory->scope = (Text){name.data - 1, name.length + 2};
    }
    memory->ordering = read_ordering(reader);
}

static uint16_t read_modification(Reader *reader)
{
    static const char prefix[] = "G_ATOMICRMW_";
    Text word = token_of(reader)->text;
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT && sees(reader, TOKEN_WORD); opcode++) {
        if (!opcode_has_signature(opcode, SIGNATURE_MODIFY))
            continue;
        Text name = text_drop(shared_opcodes[opcode].name, sizeof prefix - 1);
        if (name.length == word.length && strncasecmp(name.data, word.data, word.length) == 0) {
            advance(reader);
            return (uint16_t)opcode;
        }
    }
    return fail_expecting(reader, "an atomic operation such as add");
}

static void read_access(Reader *reader, IrValue *value, IrOpcode opcode)
{
    IrMemory *memory = &value->memory;
    bool is_atomic = opcode >= IR_MODIFY || accept_word(reader, KEYWORD_atomic);
    if (opcode == IR_EXCHANGE)
        accept_word(reader, KEYWORD_weak);
    if (accept_word(reader, KEYWORD_volatile))
        memory->flags |= ACCESS_VOLATILE;
    if (opcode == IR_MODIFY)
        value->operation = read_modification(reader);
    if (opcode == IR_LOAD) {
        value->type = read_type(reader);
        expect(reader, ',');
    }
    push_typed_values(reader, opcode == IR_LOAD ? 1 : opcode == IR_EXCHANGE ? 3 : 2);
    if (is_atomic)
        read_synchronization(reader, memory);
    if (opcode == IR_EXCHANGE)
        memory->failure_ordering = read_ordering(reader);
    if (accept_separator(reader) && expect_word(reader, KEYWORD_align))
        memory->alignment = read_alignment(reader);
}

static void read_alloca(Reader *reader, IrValue *value)
{
    accept_word(reader, KEYWORD_inalloca);
    accept_word(reader, KEYWORD_swifterror);
    value->pointee = read_type(reader);
    uint32_t address_space = 0;
    for (bool is_first = true; accept_separator(reader); is_first = false) {
        if (sees_word(reader, KEYWORD_addrspace))
            address_space = read_address_space(reader);
        else if (is_first && !sees_word(reader, KEYWORD_align))
            push_typed_value(reader);
        else if (expect_word(reader, KEYWORD_align))
            value->memory.alignment = read_alignment(reader);
    }
    value->type = ir_pointer_type(reader->types, address_space);
}

/* ---- Calls ---- */

static IrValue *read_assembly(Reader *reader, IrType *type)
{
    IrValue *value = new_value(reader, IR_ASSEMBLY, type);
    IrAssembly assembly = {0};
    advance(reader);
    assembly.has_side_effects = accept_word(reader, KEYWORD_sideeffect);
    assembly.aligns_stack = accept_word(reader, KEYWORD_alignstack);
    assembly.is_intel = accept_word(reader, KEYWORD_inteldialect);
    assembly.may_unwind = accept_word(reader, KEYWORD_unwind);
    assembly.text = text_unescape(reader->arena, read_string(reader));
    expect(reader, ',');
    assembly.constraints = text_unescape(reader->arena, read_string(reader));
    value->assembly = arena_duplicate(reader->arena, &assembly, sizeof assembly);
    return value;
}

/* A value wrapped as metadata is no use of it. */
static IrValue *read_metadata_argument(Reader *reader, IrType *type)
{
    IrValue *value = new_value(reader, IR_METADATA, type);
    if (sees(reader, '!') || sees(reader, TOKEN_METADATA))
        value->text = read_metadata(reader);
    else
        read_typed_value(reader)->use_count--;
    return value;
}

static void read_arguments(Reader *reader, IrInterface *interface, bool is_musttail)
{
    reader->parameters.count = 0;
    expect(reader, '(');
    if (!sees(reader, ')')) {
        do {
            if (is_musttail && accept(reader, TOKEN_ELLIPSIS))
                break;
            if (sees(reader, TOKEN_ELLIPSIS))
                reader_fail(reader, token_of(reader)->start,
                            "only a musttail call can pass on variadic arguments");
            Attributes attributes = {.parameter.type = read_type(reader)};
            IrType *type = attributes.parameter.type;
            read_attributes(reader, &attributes);
            push_operand(reader, type->kind == TYPE_METADATA ? read_metadata_argument(reader, type)
                                                             : read_value(reader, type));
            ARRAY_PUSH(reader->arena, reader->parameters, attributes.parameter);
        } while (accept(reader, ','));
    }
    expect(reader, ')');
    uint32_t count = reader->parameters.count;
    interface->parameters =
        arena_duplicate(reader->arena, reader->parameters.items, count * sizeof(IrParameter));
    interface->parameter_count = interface->fixed_count = interface->parameters ? count : 0;
}

/* Of all operand bundles only the convergence token reaches MIR. Those of llvm.assume merely state facts. */
static void read_bundles(Reader *reader, const IrValue *callee)
{
    bool are_hints = callee->opcode == IR_GLOBAL && text_is(callee->symbol->name, "llvm.assume");
    do {
        const char *start = token_of(reader)->start;
        Text name = read_string(reader);
        const AttributeRow *row = find_attribute_row(OF_BUNDLE, name);
        bool is_convergence = row->treatment != TREATMENT_REFUSED;
        if (!is_convergence && !are_hints)
            note_attribute(reader, row, name, start);
        if (!is_convergence && sees(reader, '(')) {
            skip_brackets(reader);
        } else if (expect(reader, '(')) {
            push_typed_value(reader);
            expect(reader, ')');
        }
    } while (accept(reader, ','));
    expect(reader, ']');
}

static void apply_function_type(Reader *reader, IrInterface *interface, const IrType *type,
                                const char *position)
{
    bool fits = type->is_variadic ? interface->parameter_count >= type->field_count
                                  : interface->parameter_count == type->field_count;
    for (uint32_t i = 0; fits && i < type->field_count; i++)
        fits = interface->parameters[i].type == type->fields[i];
    if (!fits)
        reader_fail(reader, position, "the arguments do not fit the type %s",
                    ir_type_name(reader->types, type));
    interface->result.type = type->element;
    interface->fixed_count = type->field_count;
    interface->is_variadic = type->is_variadic;
}

static uint32_t tail_call_kind(Keyword first_word)
{
    switch (first_word) {
    case KEYWORD_tail: return IR_TAIL_CALL;
    case KEYWORD_musttail: return IR_TAIL_CALL | IR_MUST_TAIL;
    case KEYWORD_notail: return IR_NO_TAIL_CALL;
    default: return 0;
    }
}

static bool has_no_builtin_for(const IrAttribute *list, Text routine)
{
    static const char prefix[] = "no-builtin-";
    for (; list; list = list->next)
        if (text_starts_with(list->key, prefix) &&
            text_equal(text_drop(list->key, sizeof prefix - 1), routine))
            return true;
    return false;
}

/* Leaves IR_NO_BUILTIN on the call itself, where it survives inlining into a caller with other attributes. */
static void settle_builtin(const Reader *reader, IrInterface *call, const Symbol *callee)
{
    const IrGlobal *caller = reader->function->symbol->ir;
    if (((caller->interface->attributes | call->attributes) & IR_NO_BUILTINS) ||
        (callee->ir->interface->attributes & IR_NO_BUILTIN) ||
        has_no_builtin_for(caller->attribute_list, callee->name) ||
        has_no_builtin_for(call->attribute_list, callee->name))
        call->attributes |= IR_NO_BUILTIN;
    if (call->attributes & IR_BUILTIN)
        call->attributes &= ~(uint32_t)IR_NO_BUILTIN;
}

/* False for a call that only carries debug information. */
static bool read_call(Reader *reader, IrValue *value, Keyword first_word)
{
    if (first_word == KEYWORD_tail || first_word == KEYWORD_musttail || first_word == KEYWORD_notail)
        expect_word(reader, KEYWORD_call);
    value->flags = read_flags(reader, G_INTRINSIC);
    Attributes attributes = {0};
    read_attributes(reader, &attributes);
    IrType *type = read_type(reader);
    const char *position = token_of(reader)->start;
    if (value->opcode == IR_CALL && sees(reader, TOKEN_GLOBAL) &&
        text_starts_with(token_of(reader)->text, "llvm.dbg.") && lexer_peek(&reader->lexer) == '(') {
        advance(reader);
        skip_brackets(reader);
        read_attributes(reader, &attributes);
        take_attribute_list(reader);
        return false;
    }
    IrInterface *interface = value->interface = ARENA_NEW(reader->arena, IrInterface);
    if (!interface)
        return false;
    interface->result = (IrParameter){.type = type, .passing = attributes.parameter.passing};
    IrType *pointer = ir_pointer_type(reader->types, attributes.address_space);
    IrValue *callee =
        sees_word(reader, KEYWORD_asm) ? read_assembly(reader, pointer) : read_value(reader, pointer);
    push_operand(reader, callee);
    read_arguments(reader, interface, first_word == KEYWORD_musttail);
    read_attributes(reader, &attributes);
    if (accept(reader, '['))
        read_bundles(reader, callee);
    if (type->kind == TYPE_FUNCTION)
        apply_function_type(reader, interface, type, position);
    interface->attributes = attributes.properties | tail_call_kind(first_word);
    interface->attribute_list = take_attribute_list(reader);
    apply_groups(reader, attributes.group, &interface->attributes, &interface->attribute_list);
    if (!reader->context->failed && callee->opcode == IR_GLOBAL)
        settle_builtin(reader, interface, callee->symbol);
    value->type = interface->result.type;

    if (value->opcode != IR_CALL && expect_word(reader, KEYWORD_to))
        push_label(reader);
    if (value->opcode == IR_INVOKE && expect_word(reader, KEYWORD_unwind))
        push_label(reader);
    if (value->opcode == IR_CALL_BRANCH)
        push_label_list(reader);
    return true;
}

/* ---- Control ---- */

static void read_phi(Reader *reader, IrValue *value)
{
    value->flags = read_flags(reader, G_PHI);
    value->type = read_type(reader);
    if (!sees(reader, '['))
        return;
    do {
        expect(reader, '[');
        push_operand(reader, read_value(reader, value->type));
        expect(reader, ',');
        push_block(reader);
        expect(reader, ']');
    } while (accept_separator(reader));
}

static void read_branch(Reader *reader)
{
    if (!sees_word(reader, KEYWORD_label)) {
        push_typed_value(reader);
        expect(reader, ',');
        push_label(reader);
        expect(reader, ',');
    }
    push_label(reader);
}

static void read_switch(Reader *reader)
{
    push_typed_value(reader);
    expect(reader, ',');
    push_label(reader);
    expect(reader, '[');
    while (!reader->context->failed && !accept(reader, ']')) {
        push_typed_value(reader);
        expect(reader, ',');
        push_label(reader);
    }
}

static void read_return(Reader *reader)
{
    IrType *type = read_type(reader);
    if (type->kind != TYPE_VOID)
        push_operand(reader, read_value(reader, type));
}

static void read_landing_pad(Reader *reader, IrValue *value)
{
    value->type = read_type(reader);
    accept_word(reader, KEYWORD_cleanup);
    while (accept_word(reader, KEYWORD_catch) || accept_word(reader, KEYWORD_filter))
        read_typed_value(reader);
}

/* ---- Any instruction ---- */

static void read_attachments(Reader *reader, IrValue *value)
{
    while (accept(reader, ',')) {
        Text kind = read_attachment_kind(reader);
        Text node = read_metadata(reader);
        bool is_access = value->opcode == IR_LOAD || value->opcode == IR_STORE;
        if (text_is(kind, "dbg"))
            value->origin.debug_location = metadata_reference(node);
        else if (is_access && text_is(kind, "nontemporal"))
            value->memory.flags |= ACCESS_NON_TEMPORAL;
        else if (value->opcode == IR_LOAD && text_is(kind, "invariant.load"))
            value->memory.flags |= ACCESS_INVARIANT;
        else if ((value->opcode == IR_CALL || value->opcode == IR_CALL_BRANCH) && text_is(kind, "srcloc") &&
                 metadata_reference(node))
            value->source_location = node;
        else if (text_is(kind, "prof") && ir_takes_weights(value))
            value->text = node;
        else if (value->opcode == IR_ALLOCA && text_is(kind, "stack-protector"))
            value->memory.needs_no_protector =
                text_is(metadata_element(metadata_resolve(reader->module, node), 0), "i32 0");
    }
    if (UNLIKELY(reader->attribute_list))
        reader->function->refused_metadata = take_attribute_list(reader);
}

static bool read_operands(Reader *reader, IrValue *value, IrOpcode opcode, Keyword first_word)
{
    switch (opcode) {
    case IR_PHI: read_phi(reader, value); break;
    case IR_ALLOCA: read_alloca(reader, value); break;
    case IR_LOAD:
    case IR_STORE:
    case IR_MODIFY:
    case IR_EXCHANGE: read_access(reader, value, opcode); break;
    case IR_FENCE: read_synchronization(reader, &value->memory); break;
    case IR_VA_ARG:
        push_typed_value(reader);
        expect(reader, ',');
        value->type = read_type(reader);
        break;
    case IR_LANDING_PAD: read_landing_pad(reader, value); break;
    case IR_CALL:
    case IR_INVOKE:
    case IR_CALL_BRANCH: return read_call(reader, value, first_word);
    case IR_RETURN: read_return(reader); break;
    case IR_BRANCH: read_branch(reader); break;
    case IR_SWITCH: read_switch(reader); break;
    case IR_INDIRECT_BRANCH:
        push_typed_value(reader);
        expect(reader, ',');
        push_label_list(reader);
        break;
    case IR_RESUME: push_typed_value(reader); break;
    default: break;
    }
    return true;
}

IrValue *read_instruction(Reader *reader)
{
    if (keyword_of(reader)->role != ROLE_INSTRUCTION) {
        fail_expecting(reader, "an instruction");
        return NULL;
    }
    Keyword first_word = token_of(reader)->keyword;
    IrOpcode opcode = (IrOpcode)keyword_of(reader)->fact;
    IrValue *value;
    bool has_code = true;
    if (opcode <= IR_FREEZE) {
        value = read_operation(reader, false);
    } else {
        uint32_t base = reader->operands.count;
        value = new_value(reader, opcode, &reader->types->plain[TYPE_VOID]);
        advance(reader);
        has_code = read_operands(reader, value, opcode, first_word);
        take_operands(reader, value, base);
    }
    read_attachments(reader, value);
    return has_code ? value : NULL;
}
