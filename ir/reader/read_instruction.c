/* The syntax of the instructions that are not pure; read_value.c has the others. Each function appends the
 * operands in the order that ir.h gives. */
#include "ir/reader/reader.h"

#include "mir/metadata.h"

#include <strings.h>

static inline void append_typed_value(IrReader *reader, IrValue *value)
{
    append_operand(reader, value, read_typed_value(reader));
}

/* A large aggregate of zeros can be stored, although it is no value that fits in registers. */
static IrValue *read_stored_value(IrReader *reader, IrType *type)
{
    if (!ir_is_aggregate(type) || !sees_word(reader, "zeroinitializer") ||
        !ir_lay_out(reader->types, type, current_location(reader)) || !ir_is_large_aggregate(type))
        return read_value(reader, type);
    IrValue *zero = new_value(reader, IR_ZERO, type);
    zero->is_constant = true;
    advance(reader);
    return zero;
}

static void append_typed_values(IrReader *reader, IrValue *value, unsigned count)
{
    append_typed_value(reader, value);
    for (unsigned i = 1; i < count && expect(reader, ','); i++)
        append_typed_value(reader, value);
}

/* The source from `start` up to the current token. */
static Text text_since(const IrReader *reader, const char *start)
{
    return text_between(start, reader->cursor);
}

static inline void append_block(IrReader *reader, IrValue *value)
{
    if (sees_name(reader, '%'))
        append_operand(reader, value, read_local(reader, &reader->types->plain[TYPE_LABEL]));
    else
        fail_expecting(reader, "the name of a block");
}

static void append_label(IrReader *reader, IrValue *value)
{
    expect_word(reader, "label");
    append_block(reader, value);
}

static void append_label_list(IrReader *reader, IrValue *value)
{
    expect(reader, '[');
    if (!sees(reader, ']')) {
        do
            append_label(reader, value);
        while (accept(reader, ','));
    }
    expect(reader, ']');
}

static uint8_t read_ordering(IrReader *reader)
{
    const KeywordInfo *word = peek_keyword_info(reader);
    if (word->role != ROLE_ORDERING)
        return fail_expecting(reader, "an ordering such as seq_cst");
    advance(reader);
    return (uint8_t)word->fact;
}

static void read_scope_and_ordering(IrReader *reader, IrMemory *memory)
{
    if (accept_word(reader, "syncscope") && expect(reader, '(')) {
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
    Text word = peek_token(reader).text;
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT && sees_token(reader, TOKEN_WORD); opcode++) {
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

/* Reads the end of an instruction that accesses memory: its orderings if it is atomic, and its alignment. */
static ALWAYS_INLINE void read_ordering_and_alignment(IrReader *reader, IrValue *value, bool is_atomic)
{
    if (is_atomic)
        read_scope_and_ordering(reader, &value->memory);
    if (is_atomic && value->opcode == IR_CMPXCHG)
        value->memory.failure_ordering = read_ordering(reader);
    if (accept_separator(reader) && expect_word(reader, "align"))
        value->memory.alignment = read_alignment(reader);
}

static inline void read_volatile(IrReader *reader, IrValue *value)
{
    if (accept_word(reader, "volatile"))
        value->memory.flags |= ACCESS_VOLATILE;
}

static void read_load_or_store(IrReader *reader, IrValue *value, IrOpcode opcode)
{
    bool is_atomic = accept_word(reader, "atomic");
    read_volatile(reader, value);
    IrType *type = read_type(reader);
    if (opcode == IR_LOAD)
        value->type = type;
    else
        append_operand(reader, value, read_stored_value(reader, type));
    expect(reader, ',');
    append_operand(reader, value, read_value(reader, read_type(reader)));
    read_ordering_and_alignment(reader, value, is_atomic);
}

/* Reads the rest of an atomicrmw or a cmpxchg. */
static void read_atomic_update(IrReader *reader, IrValue *value, IrOpcode opcode)
{
    if (opcode == IR_CMPXCHG)
        accept_word(reader, "weak");
    read_volatile(reader, value);
    if (opcode == IR_ATOMICRMW)
        value->operation = read_rmw_operation(reader);
    append_typed_values(reader, value, opcode == IR_CMPXCHG ? 3 : 2);
    read_ordering_and_alignment(reader, value, true);
}

/* alloca type [, type count] [, align N] [, addrspace(N)] */
static void read_alloca(IrReader *reader, IrValue *value)
{
    accept_word(reader, "inalloca");
    accept_word(reader, "swifterror");
    value->pointee = read_type(reader);
    uint32_t address_space = 0;
    for (bool is_first = true; accept_separator(reader); is_first = false) {
        if (sees_word(reader, "addrspace"))
            address_space = read_address_space(reader);
        else if (is_first && !sees_word(reader, "align"))
            append_typed_value(reader, value);
        else if (expect_word(reader, "align"))
            value->memory.alignment = read_alignment(reader);
    }
    value->type = ir_pointer_type(reader->types, address_space);
}

static IrValue *read_assembly(IrReader *reader, IrType *type)
{
    IrValue *value = new_value(reader, IR_INLINE_ASM, type);
    IrInlineAsm assembly = {0};
    advance(reader);
    assembly.has_side_effects = accept_word(reader, "sideeffect");
    assembly.aligns_stack = accept_word(reader, "alignstack");
    assembly.is_intel = accept_word(reader, "inteldialect");
    assembly.may_unwind = accept_word(reader, "unwind");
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
    if (sees(reader, '!'))
        value->text = read_metadata(reader);
    else
        read_typed_value(reader)->use_count--;
    return value;
}

static void read_arguments(IrReader *reader, IrValue *value, IrPrototype *prototype, bool is_musttail)
{
    reader->tables->parameters.count = 0;
    expect(reader, '(');
    if (!sees(reader, ')')) {
        do {
            if (is_musttail && accept_word(reader, "..."))
                break;
            if (sees_word(reader, "..."))
                reader_fail(reader, reader->cursor, "only a musttail call can pass on variadic arguments");
            ParsedAttributes attributes = {.parameter.type = read_type(reader)};
            IrType *type = attributes.parameter.type;
            const char *start = reader->cursor;
            read_attributes(reader, &attributes);
            attributes.parameter.attribute_text = text_since(reader, start);
            append_operand(reader, value,
                           type->kind == TYPE_METADATA ? read_metadata_argument(reader, type)
                                                       : read_value(reader, type));
            ARRAY_PUSH(&reader->module->arena, reader->tables->parameters, attributes.parameter);
        } while (accept(reader, ','));
    }
    expect(reader, ')');
    uint32_t count = reader->tables->parameters.count;
    prototype->parameters =
        arena_duplicate(reader->arena, reader->tables->parameters.items, count * sizeof(IrParameter));
    prototype->parameter_count = prototype->fixed_count = prototype->parameters ? count : 0;
}

/* Of all operand bundles only the convergence token reaches MIR. The bundles of llvm.assume are hints, and
 * any other is refused. */
static void read_bundles(IrReader *reader, IrValue *value, const IrValue *callee)
{
    bool are_hints = callee->opcode == IR_GLOBAL && text_is(callee->symbol->name, "llvm.assume");
    do {
        const char *start = reader->cursor;
        Text name = read_string(reader);
        const AttributeRow *row = find_attribute_row(OF_BUNDLE, name);
        bool is_convergence = row->treatment != TREATMENT_REFUSED;
        if (!is_convergence && !are_hints)
            note_attribute(reader, row, name, start);
        if (!is_convergence && sees(reader, '(')) {
            skip_brackets(reader);
        } else if (expect(reader, '(')) {
            append_typed_value(reader, value);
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
        expect_word(reader, "call");
    value->flags = read_flags(reader, G_INTRINSIC);
    ParsedAttributes attributes = {0};
    const char *start = reader->cursor;
    read_attributes(reader, &attributes);
    Text result_attributes = text_since(reader, start);
    IrType *type = read_type(reader);
    const char *position = reader->cursor;
    if (value->opcode == IR_CALL && starts_with(position, "@llvm.dbg.") &&
        start_of_next_token(reader) == '(') {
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
    IrValue *callee = sees_word(reader, "asm") ? read_assembly(reader, pointer) : read_value(reader, pointer);
    append_operand(reader, value, callee);
    read_arguments(reader, value, prototype, first_word == KEYWORD_musttail);
    start = reader->cursor;
    read_attributes(reader, &attributes);
    prototype->attribute_text = text_since(reader, start);
    if (accept(reader, '['))
        read_bundles(reader, value, callee);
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

    if (value->opcode != IR_CALL && expect_word(reader, "to"))
        append_label(reader, value);
    if (value->opcode == IR_INVOKE && expect_word(reader, "unwind"))
        append_label(reader, value);
    if (value->opcode == IR_CALLBR)
        append_label_list(reader, value);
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
        append_operand(reader, value, read_value(reader, value->type));
        expect(reader, ',');
        append_block(reader, value);
        expect(reader, ']');
    } while (accept_separator(reader));
}

static void read_branch(IrReader *reader, IrValue *value)
{
    if (accept_word(reader, "label")) {
        append_block(reader, value);
    } else {
        append_typed_value(reader, value);
        expect(reader, ',');
        append_label(reader, value);
        expect(reader, ',');
        append_label(reader, value);
    }
}

static void read_switch(IrReader *reader, IrValue *value)
{
    append_typed_value(reader, value);
    expect(reader, ',');
    append_label(reader, value);
    expect(reader, '[');
    while (!reader->context->failed && !accept(reader, ']')) {
        append_typed_value(reader, value);
        expect(reader, ',');
        append_label(reader, value);
    }
}

static void read_return(IrReader *reader, IrValue *value)
{
    IrType *type = read_type(reader);
    if (type->kind != TYPE_VOID)
        append_operand(reader, value, read_value(reader, type));
}

static void read_landing_pad(IrReader *reader, IrValue *value)
{
    value->type = read_type(reader);
    const char *start = reader->cursor;
    accept_word(reader, "cleanup");
    while (accept_word(reader, "catch") || accept_word(reader, "filter"))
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

/* Keeps an attachment of a kind that gisel honours, if it applies to the instruction. */
static void apply_attachment(IrReader *reader, IrValue *value, Text kind, Text node)
{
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

/* Reads each `, !kind node` after an instruction. */
static void read_attachments(IrReader *reader, IrValue *value)
{
    while (accept(reader, ',')) {
        const AttributeRow *kind = read_attachment_kind(reader);
        Text node = read_metadata(reader);
        if (kind->treatment == TREATMENT_HONOURED)
            apply_attachment(reader, value, kind->name, node);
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
    case IR_STORE: read_load_or_store(reader, value, opcode); break;
    case IR_ATOMICRMW:
    case IR_CMPXCHG: read_atomic_update(reader, value, opcode); break;
    case IR_FENCE: read_scope_and_ordering(reader, &value->memory); break;
    case IR_VA_ARG:
        append_typed_value(reader, value);
        expect(reader, ',');
        value->type = read_type(reader);
        break;
    case IR_LANDINGPAD: read_landing_pad(reader, value); break;
    case IR_CALL:
    case IR_INVOKE:
    case IR_CALLBR: return read_call(reader, value, first_word);
    case IR_RETURN: read_return(reader, value); break;
    case IR_BRANCH: read_branch(reader, value); break;
    case IR_SWITCH: read_switch(reader, value); break;
    case IR_INDIRECTBR:
        append_typed_value(reader, value);
        expect(reader, ',');
        append_label_list(reader, value);
        break;
    case IR_RESUME: append_typed_value(reader, value); break;
    default: break;
    }
    return true;
}

IrValue *read_instruction(IrReader *reader, Keyword first_word)
{
    const KeywordInfo *word = &ir_keywords[first_word];
    IrOpcode opcode = (IrOpcode)word->fact;
    IrValue *value;
    bool has_code = true;
    if (ir_opcode_properties[opcode] & IR_PURE) {
        value = read_operation(reader, word, false);
    } else {
        value = new_user(reader, opcode, &reader->types->plain[TYPE_VOID]);
        take_keyword(reader, word);
        has_code = read_operands(reader, value, opcode, first_word);
    }
    read_attachments(reader, value);
    return has_code ? value : NULL;
}
