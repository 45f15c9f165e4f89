/* The syntax of the instructions that are not pure; read_value.c has the others. Each function pushes the
 * operands in the order that ir.h gives. */
#include "ir/reader/reader.h"

#include "mir/metadata.h"

#include <strings.h>

static void push_typed_value(IrReader *reader)
{
    push_operand(reader, read_typed_value(reader));
}

static void push_stored_value(IrReader *reader)
{
    IrType *type = read_type(reader);
    Location location = location_at(reader->source, token_of(reader)->start);
    if (sees_word(reader, KEYWORD_zeroinitializer) && ir_is_aggregate(type) &&
        ir_lay_out(reader->types, type, location) && ir_is_large_aggregate(type)) {
        IrValue *zero = new_value(reader, IR_ZERO, type);
        zero->is_constant = true;
        advance(reader);
        push_operand(reader, zero);
    } else {
        push_operand(reader, read_value(reader, type));
    }
    expect(reader, ',');
}

static void push_typed_values(IrReader *reader, unsigned count)
{
    push_typed_value(reader);
    for (unsigned i = 1; i < count && expect(reader, ','); i++)
        push_typed_value(reader);
}

/* The source from `start` up to the current token. */
static Text text_since(const IrReader *reader, const char *start)
{
    return text_between(start, token_of(reader)->start);
}

static void push_block(IrReader *reader)
{
    if (sees(reader, TOKEN_LOCAL))
        push_operand(reader, read_local(reader, &reader->types->plain[TYPE_LABEL]));
    else
        fail_expecting(reader, "the name of a block");
}

static void push_label(IrReader *reader)
{
    expect_word(reader, KEYWORD_label);
    push_block(reader);
}

static void push_label_list(IrReader *reader)
{
    expect(reader, '[');
    if (!sees(reader, ']')) {
        do
            push_label(reader);
        while (accept(reader, ','));
    }
    expect(reader, ']');
}

static uint8_t read_ordering(IrReader *reader)
{
    const KeywordInfo *word = keyword_of(reader);
    if (word->role != ROLE_ORDERING)
        return fail_expecting(reader, "an ordering such as seq_cst");
    advance(reader);
    return (uint8_t)word->fact;
}

static void read_scope_and_ordering(IrReader *reader, IrMemory *memory)
{
    if (accept_word(reader, KEYWORD_syncscope) && expect(reader, '(')) {
        Text name = read_string(reader);
        if (expect(reader, ')') && name.length)
            memory->scope = (Text){name.data - 1, name.length + 2};
    }
    memory->ordering = read_ordering(reader);
}

/* The operation of an atomicrmw is spelled like the end of its generic opcode's name. */
static uint16_t read_rmw_operation(IrReader *reader)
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

/* Reads the rest of a load, store, atomicrmw or cmpxchg. */
static void read_access(IrReader *reader, IrValue *value, IrOpcode opcode)
{
    IrMemory *memory = &value->memory;
    static const uint8_t operand_counts[] = {
        [IR_LOAD] = 1, [IR_STORE] = 1, [IR_ATOMICRMW] = 2, [IR_CMPXCHG] = 3};
    bool is_atomic = opcode == IR_ATOMICRMW || opcode == IR_CMPXCHG || accept_word(reader, KEYWORD_atomic);
    if (opcode == IR_CMPXCHG)
        accept_word(reader, KEYWORD_weak);
    if (accept_word(reader, KEYWORD_volatile))
        memory->flags |= ACCESS_VOLATILE;
    if (opcode == IR_ATOMICRMW)
        value->operation = read_rmw_operation(reader);
    if (opcode == IR_LOAD) {
        value->type = read_type(reader);
        expect(reader, ',');
    }
    if (opcode == IR_STORE)
        push_stored_value(reader);
    push_typed_values(reader, operand_counts[opcode]);
    if (is_atomic)
        read_scope_and_ordering(reader, memory);
    if (opcode == IR_CMPXCHG)
        memory->failure_ordering = read_ordering(reader);
    if (accept_separator(reader) && expect_word(reader, KEYWORD_align))
        memory->alignment = read_alignment(reader);
}

/* alloca type [, type count] [, align N] [, addrspace(N)] */
static void read_alloca(IrReader *reader, IrValue *value)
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

static IrValue *read_assembly(IrReader *reader, IrType *type)
{
    IrValue *value = new_value(reader, IR_INLINE_ASM, type);
    IrInlineAsm assembly = {0};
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

/* Wrapping a value as metadata does not count as a use of the value. */
static IrValue *read_metadata_argument(IrReader *reader, IrType *type)
{
    IrValue *value = new_value(reader, IR_METADATA, type);
    if (sees(reader, '!') || sees(reader, TOKEN_METADATA))
        value->text = read_metadata(reader);
    else
        read_typed_value(reader)->use_count--;
    return value;
}

static void read_arguments(IrReader *reader, IrPrototype *prototype, bool is_musttail)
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
            ParsedAttributes attributes = {.parameter.type = read_type(reader)};
            IrType *type = attributes.parameter.type;
            const char *start = token_of(reader)->start;
            read_attributes(reader, &attributes);
            attributes.parameter.attribute_text = text_since(reader, start);
            push_operand(reader, type->kind == TYPE_METADATA ? read_metadata_argument(reader, type)
                                                             : read_value(reader, type));
            ARRAY_PUSH(reader->arena, reader->parameters, attributes.parameter);
        } while (accept(reader, ','));
    }
    expect(reader, ')');
    uint32_t count = reader->parameters.count;
    prototype->parameters =
        arena_duplicate(reader->arena, reader->parameters.items, count * sizeof(IrParameter));
    prototype->parameter_count = prototype->fixed_count = prototype->parameters ? count : 0;
}

/* Of all operand bundles only the convergence token reaches MIR. The bundles of llvm.assume are hints, and
 * any other is refused. */
static void read_bundles(IrReader *reader, const IrValue *callee)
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

/* A call may state a whole function type in place of its result type, and a variadic call must. */
static void apply_function_type(IrReader *reader, IrPrototype *prototype, const IrType *type,
                                const char *position)
{
    bool fits = type->is_variadic ? prototype->parameter_count >= type->field_count
                                  : prototype->parameter_count == type->field_count;
    for (uint32_t i = 0; fits && i < type->field_count; i++)
        fits = prototype->parameters[i].type == type->fields[i];
    if (!fits)
        reader_fail(reader, position, "the arguments do not fit the type %s",
                    ir_type_name(reader->types, type));
    prototype->result.type = type->element;
    prototype->fixed_count = type->field_count;
    prototype->is_variadic = type->is_variadic;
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

/* Sets IR_NO_BUILTIN on the call itself, where the bit survives inlining into a caller with other
 * attributes. */
static void resolve_nobuiltin(const IrReader *reader, IrPrototype *call, const Symbol *callee)
{
    const IrGlobal *caller = reader->function->symbol->ir;
    if (((caller->prototype->attributes | call->attributes) & IR_NO_BUILTINS) ||
        (callee->ir->prototype->attributes & IR_NO_BUILTIN) ||
        has_no_builtin_for(caller->attribute_list, callee->name) ||
        has_no_builtin_for(call->attribute_list, callee->name))
        call->attributes |= IR_NO_BUILTIN;
    if (call->attributes & IR_BUILTIN)
        call->attributes &= ~(uint32_t)IR_NO_BUILTIN;
}

/* Reads the rest of a call, invoke or callbr. False for a call that only carries debug information. */
static bool read_call(IrReader *reader, IrValue *value, Keyword first_word)
{
    if (first_word == KEYWORD_tail || first_word == KEYWORD_musttail || first_word == KEYWORD_notail)
        expect_word(reader, KEYWORD_call);
    value->flags = read_flags(reader, G_INTRINSIC);
    ParsedAttributes attributes = {0};
    const char *start = token_of(reader)->start;
    read_attributes(reader, &attributes);
    Text result_attributes = text_since(reader, start);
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
    IrPrototype *prototype = value->prototype = ARENA_NEW(reader->arena, IrPrototype);
    if (!prototype)
        return false;
    prototype->result = (IrParameter){
        .type = type, .passing = attributes.parameter.passing, .attribute_text = result_attributes};
    IrType *pointer = ir_pointer_type(reader->types, attributes.address_space);
    IrValue *callee =
        sees_word(reader, KEYWORD_asm) ? read_assembly(reader, pointer) : read_value(reader, pointer);
    push_operand(reader, callee);
    read_arguments(reader, prototype, first_word == KEYWORD_musttail);
    start = token_of(reader)->start;
    read_attributes(reader, &attributes);
    prototype->attribute_text = text_since(reader, start);
    if (accept(reader, '['))
        read_bundles(reader, callee);
    if (type->kind == TYPE_FUNCTION) {
        value->pointee = type;
        apply_function_type(reader, prototype, type, position);
    }
    prototype->attributes = attributes.properties | tail_call_kind(first_word);
    prototype->attribute_list = take_attribute_list(reader);
    apply_groups(reader, attributes.group, &prototype->attributes, &prototype->attribute_list);
    if (!reader->context->failed && callee->opcode == IR_GLOBAL)
        resolve_nobuiltin(reader, prototype, callee->symbol);
    value->type = prototype->result.type;

    if (value->opcode != IR_CALL && expect_word(reader, KEYWORD_to))
        push_label(reader);
    if (value->opcode == IR_INVOKE && expect_word(reader, KEYWORD_unwind))
        push_label(reader);
    if (value->opcode == IR_CALLBR)
        push_label_list(reader);
    return true;
}

static void read_phi(IrReader *reader, IrValue *value)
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

static void read_branch(IrReader *reader)
{
    if (!sees_word(reader, KEYWORD_label)) {
        push_typed_value(reader);
        expect(reader, ',');
        push_label(reader);
        expect(reader, ',');
    }
    push_label(reader);
}

static void read_switch(IrReader *reader)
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

static void read_return(IrReader *reader)
{
    IrType *type = read_type(reader);
    if (type->kind != TYPE_VOID)
        push_operand(reader, read_value(reader, type));
}

static void read_landing_pad(IrReader *reader, IrValue *value)
{
    value->type = read_type(reader);
    const char *start = token_of(reader)->start;
    accept_word(reader, KEYWORD_cleanup);
    while (accept_word(reader, KEYWORD_catch) || accept_word(reader, KEYWORD_filter))
        read_typed_value(reader);
    value->text = text_since(reader, start);
}

/* A location is a numbered node, or a node in place as the inliner writes it. MIR can repeat the latter only
 * if it is on one line and has a numbered scope. */
static uint32_t debug_location_of(IrReader *reader, Text node)
{
    IrFunction *function = reader->function;
    if (!text_starts_with(node, "!DILocation("))
        return metadata_reference(node);
    if (memchr(node.data, '\n', node.length) || !metadata_reference(metadata_field(node, "scope")))
        return 0;
    uint32_t count = function->inline_locations.count;
    if (count && text_equal(function->inline_locations.items[count - 1], node))
        return INLINE_LOCATION | (count - 1);
    return ARRAY_PUSH(reader->arena, function->inline_locations, node) ? INLINE_LOCATION | count : 0;
}

/* Reads each `, !kind node` after an instruction, and keeps the kinds that gisel honours. */
static void read_attachments(IrReader *reader, IrValue *value)
{
    while (accept(reader, ',')) {
        Text kind = read_attachment_kind(reader);
        Text node = read_metadata(reader);
        bool is_access = value->opcode == IR_LOAD || value->opcode == IR_STORE;
        if (text_is(kind, "dbg"))
            value->origin.debug_location = debug_location_of(reader, node);
        else if (is_access && text_is(kind, "nontemporal"))
            value->memory.flags |= ACCESS_NON_TEMPORAL;
        else if (value->opcode == IR_LOAD && text_is(kind, "invariant.load"))
            value->memory.flags |= ACCESS_INVARIANT;
        else if ((value->opcode == IR_CALL || value->opcode == IR_CALLBR) && text_is(kind, "srcloc") &&
                 metadata_reference(node))
            value->source_location = node;
        else if (text_is(kind, "prof") && ir_takes_branch_weights(value))
            value->text = node;
        else if (value->opcode == IR_ALLOCA && text_is(kind, "stack-protector"))
            value->memory.needs_no_protector =
                text_is(metadata_element(metadata_resolve(reader->module, node), 0), "i32 0");
    }
    if (UNLIKELY(reader->attribute_list))
        reader->function->refused_metadata = take_attribute_list(reader);
}

/* False for a call that only carries debug information. */
static bool read_operands(IrReader *reader, IrValue *value, IrOpcode opcode, Keyword first_word)
{
    switch (opcode) {
    case IR_PHI: read_phi(reader, value); break;
    case IR_ALLOCA: read_alloca(reader, value); break;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMICRMW:
    case IR_CMPXCHG: read_access(reader, value, opcode); break;
    case IR_FENCE: read_scope_and_ordering(reader, &value->memory); break;
    case IR_VA_ARG:
        push_typed_value(reader);
        expect(reader, ',');
        value->type = read_type(reader);
        break;
    case IR_LANDINGPAD: read_landing_pad(reader, value); break;
    case IR_CALL:
    case IR_INVOKE:
    case IR_CALLBR: return read_call(reader, value, first_word);
    case IR_RETURN: read_return(reader); break;
    case IR_BRANCH: read_branch(reader); break;
    case IR_SWITCH: read_switch(reader); break;
    case IR_INDIRECTBR:
        push_typed_value(reader);
        expect(reader, ',');
        push_label_list(reader);
        break;
    case IR_RESUME: push_typed_value(reader); break;
    default: break;
    }
    return true;
}

IrValue *read_instruction(IrReader *reader)
{
    if (keyword_of(reader)->role != ROLE_INSTRUCTION) {
        fail_expecting(reader, "an instruction");
        return NULL;
    }
    Keyword first_word = token_of(reader)->keyword;
    IrOpcode opcode = (IrOpcode)keyword_of(reader)->fact;
    IrValue *value;
    bool has_code = true;
    if (ir_opcode_properties[opcode] & IR_PURE) {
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
