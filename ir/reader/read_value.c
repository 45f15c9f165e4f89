/* Operands: constants, constant expressions and the operations that they share with instructions. */
#include "ir/reader/reader.h"
#include "mir/semantics/semantics.h"

static IrValue *new_constant(Reader *reader, IrOpcode opcode, IrType *type)
{
    IrValue *value = new_value(reader, opcode, type);
    value->is_constant = true;
    return value;
}

static IrValue *fail_expecting_value(Reader *reader, const IrType *type)
{
    Buffer wanted = buffer_make(reader->context);
    put_format(&wanted, "a value of type %s", ir_type_name(reader->types, type));
    fail_expecting(reader, buffer_string(&wanted));
    buffer_release(&wanted);
    return &reader->inert;
}

static bool require_type(Reader *reader, const char *position, const IrType *found, const IrType *wanted)
{
    return found == wanted ||
           reader_fail(reader, position, "expected a value of type %s, but this has type %s",
                       ir_type_name(reader->types, wanted), ir_type_name(reader->types, found));
}

static IrValue *require_constant(Reader *reader, IrValue *value, const char *position)
{
    if (!value->is_constant)
        reader_fail(reader, position, "a constant can only be made of constants");
    return value;
}

/* ---- Aggregates ---- */

bool open_members(Reader *reader, const IrType *type)
{
    if (type->kind == TYPE_STRUCT)
        return (!type->is_packed || expect(reader, '<')) && expect(reader, '{');
    return expect(reader, type->kind == TYPE_ARRAY ? '[' : '<');
}

bool next_member(Reader *reader, const IrType *type, uint64_t index)
{
    int close = type->kind == TYPE_STRUCT ? '}' : type->kind == TYPE_ARRAY ? ']' : '>';
    bool is_complete = index == ir_member_count(type);
    if (sees(reader, is_complete ? ',' : close))
        return reader_fail(reader, token_of(reader)->start, "too %s members for the type %s",
                           is_complete ? "many" : "few", ir_type_name(reader->types, type));
    if (is_complete) {
        if (expect(reader, close) && type->is_packed)
            expect(reader, '>');
        return false;
    }
    if (index)
        expect(reader, ',');
    const char *start = token_of(reader)->start;
    return require_type(reader, start, read_type(reader), ir_member_type(type, index)) &&
           !reader->context->failed;
}

Text read_bytes(Reader *reader, const IrType *type)
{
    Text bytes = text_unescape(reader->arena, token_of(reader)->text);
    if (type->kind != TYPE_ARRAY || type->element != ir_integer_type(reader->types, 8) ||
        type->number != bytes.length) {
        reader_fail(reader, token_of(reader)->start, "this string has type [%zu x i8], not %s", bytes.length,
                    ir_type_name(reader->types, type));
        return TEXT("");
    }
    advance(reader);
    return bytes;
}

static IrValue *read_members(Reader *reader, IrType *type)
{
    IrValue *value = new_constant(reader, IR_MEMBERS, type);
    uint32_t base = reader->operands.count;
    open_members(reader, type);
    for (uint64_t i = 0; next_member(reader, type, i); i++) {
        const char *start = token_of(reader)->start;
        push_operand(reader, require_constant(reader, read_value(reader, ir_member_type(type, i)), start));
    }
    take_operands(reader, value, base);
    return value;
}

static IrValue *read_splat(Reader *reader, IrType *type)
{
    IrValue *value = new_constant(reader, IR_SPLAT, type);
    advance(reader);
    expect(reader, '(');
    const char *start = token_of(reader)->start;
    uint32_t base = reader->operands.count;
    IrValue *lane = require_constant(reader, read_typed_value(reader), start);
    require_type(reader, start, lane->type, type->element);
    push_operand(reader, lane);
    take_operands(reader, value, base);
    expect(reader, ')');
    return value;
}

/* ---- Globals ---- */

bool declare_symbol(Reader *reader, Symbol *symbol, SymbolKind kind)
{
    Module *module = reader->module;
    IrInterface *interface =
        kind == SYMBOL_FUNCTION ? ARENA_NEW(&module->arena, IrInterface) : &module->ir->no_interface;
    IrGlobal *global = symbol->ir ? symbol->ir : ARENA_NEW(&module->arena, IrGlobal);
    if (!interface || !global)
        return false;
    global->interface = interface;
    symbol->ir = global;
    symbol->kind = kind;
    return true;
}

Symbol *read_symbol(Reader *reader)
{
    const Token *token = token_of(reader);
    if (token->kind != TOKEN_GLOBAL) {
        fail_expecting(reader, "a name that starts with @");
        return NULL;
    }
    Symbol *symbol = module_symbol(reader->module, token->text);
    if (symbol && symbol->kind == SYMBOL_UNDECLARED) {
        symbol->source_offset =
            symbol->source_offset ? symbol->source_offset : offset_of(reader, token->start);
        if (reader->function &&
            text_starts_with(symbol->name, "llvm.")) { /* An intrinsic needs no declaration. */
            declare_symbol(reader, symbol, SYMBOL_FUNCTION);
        } else if (reader->function) {
            reader_fail(reader, token->start, "@%.*s is not declared", TEXT_FORMAT(token->text));
        }
    }
    advance(reader);
    return reader->context->failed ? NULL : symbol;
}

static IrValue *read_global(Reader *reader, IrType *type)
{
    const char *start = token_of(reader)->start;
    IrValue *value = new_constant(reader, IR_GLOBAL, type);
    value->symbol = read_symbol(reader);
    if (!value->symbol)
        return &reader->inert;
    if (value->symbol->kind != SYMBOL_UNDECLARED)
        require_type(reader, start, ir_pointer_type(reader->types, value->symbol->address_space), type);
    return value;
}

static IrValue *read_block_address(Reader *reader, IrType *type)
{
    IrValue *value = new_constant(reader, IR_BLOCK_ADDRESS, type);
    advance(reader);
    expect(reader, '(');
    value->label.symbol = read_symbol(reader);
    expect(reader, ',');
    value->label.block = token_of(reader)->text;
    if (!accept(reader, TOKEN_LOCAL))
        fail_expecting(reader, "the name of a block");
    expect(reader, ')');
    return value;
}

/* ---- Operations ---- */

uint32_t ir_flags_allowed_on(Opcode operation)
{
    switch (operation) {
    case G_UITOFP: return FLAG_NNEG;
    case G_PTR_ADD: return FLAG_INBOUNDS | poison_flags_of(operation);
    case G_SELECT:
    case G_PHI:
    case G_INTRINSIC: return FLAGS_FAST_MATH;
    default: return opcode_is(operation, FLOATING) ? FLAGS_FAST_MATH : poison_flags_of(operation);
    }
}

uint32_t read_flags(Reader *reader, Opcode operation)
{
    uint32_t flags = 0;
    for (const KeywordInfo *word; (word = keyword_of(reader))->role == ROLE_FLAG; advance(reader)) {
        if (word->fact & ~ir_flags_allowed_on(operation))
            reader_fail(reader, token_of(reader)->start, "this instruction cannot be %s", word->spelling);
        flags |= word->fact;
    }
    return flags;
}

static uint16_t read_condition(Reader *reader, bool is_float)
{
    Condition condition = ICMP_EQ;
    if (!sees(reader, TOKEN_WORD) || !condition_from_name(token_of(reader)->text, is_float, &condition))
        fail_expecting(reader, is_float ? "a predicate such as olt" : "a predicate such as ult");
    advance(reader);
    return (uint16_t)condition;
}

/* An instruction writes the type of its two sources once, and the indices of members have none. */
static IrValue *read_next_operand(Reader *reader, const IrValue *value, const IrValue *previous)
{
    if (!value->is_constant && previous && (value->opcode == IR_ARITHMETIC || value->opcode == IR_COMPARE))
        return read_value(reader, previous->type);
    if (sees(reader, TOKEN_INTEGER) &&
        (value->opcode == IR_EXTRACT_MEMBER || value->opcode == IR_INSERT_MEMBER))
        return read_value(reader, ir_integer_type(reader->types, 64));
    if (!value->is_constant)
        return read_typed_value(reader);
    accept_word(reader, KEYWORD_inrange);
    const char *start = token_of(reader)->start;
    return require_constant(reader, read_typed_value(reader), start);
}

IrValue *read_operation(Reader *reader, bool is_constant)
{
    const KeywordInfo *word = keyword_of(reader);
    IrValue *value = new_value(reader, (IrOpcode)word->fact, &reader->types->plain[TYPE_VOID]);
    value->is_constant = is_constant;
    advance(reader);
    value->flags = read_flags(reader, word->detail);
    value->operation =
        word->fact == IR_COMPARE ? read_condition(reader, word->detail == G_FCMP) : word->detail;
    if (accept_word(reader, KEYWORD_inrange) && sees(reader, '('))
        skip_brackets(reader);
    if (is_constant)
        expect(reader, '(');
    if (word->fact == IR_ELEMENT_POINTER) {
        value->pointee = read_type(reader);
        expect(reader, ',');
    }
    uint32_t base = reader->operands.count;
    IrValue *operand = NULL;
    do
        push_operand(reader, operand = read_next_operand(reader, value, operand));
    while (accept_separator(reader));
    take_operands(reader, value, base);
    if (word->fact == IR_CAST && expect_word(reader, KEYWORD_to))
        value->type = read_type(reader);
    if (is_constant && expect(reader, ')') && !reader->context->failed)
        ir_check_value(reader->types, value, ir_location(reader->source, value));
    return value;
}

static IrValue *read_expression(Reader *reader, const IrType *type)
{
    const char *start = token_of(reader)->start;
    IrValue *value = read_operation(reader, true);
    if (reader->context->failed || !require_type(reader, start, value->type, type))
        return &reader->inert;
    /* What typed pointers need a cast for is nothing to opaque ones. */
    return value->opcode == IR_CAST && value->operands[0]->type == type ? value->operands[0] : value;
}

/* ---- Any value ---- */

static IrValue *read_simple_constant(Reader *reader, IrOpcode opcode, IrType *type)
{
    IrValue *value = new_constant(reader, opcode, type);
    if (opcode == IR_INTEGER) {
        value->bits = wide_zero((uint32_t)type->number);
        if (sees_word(reader, KEYWORD_true))
            value->bits.word = 1;
    }
    advance(reader);
    return value;
}

static IrValue *read_nested_constant(Reader *reader, IrType *type)
{
    const KeywordInfo *word = keyword_of(reader);
    if (word->role == ROLE_INSTRUCTION && word->fact <= IR_INSERT_MEMBER)
        return read_expression(reader, type);
    if (type->kind == TYPE_VECTOR && sees_word(reader, KEYWORD_splat))
        return read_splat(reader, type);
    if (type->kind >= TYPE_VECTOR && (sees(reader, '{') || sees(reader, '[') || sees(reader, '<')))
        return read_members(reader, type);
    return fail_expecting_value(reader, type);
}

static IrValue *read_constant_word(Reader *reader, IrType *type)
{
    switch (token_of(reader)->keyword) {
    case KEYWORD_true:
    case KEYWORD_false: return ir_is_boolean(type) ? read_simple_constant(reader, IR_INTEGER, type) : NULL;
    case KEYWORD_null: return type->kind == TYPE_POINTER ? read_simple_constant(reader, IR_ZERO, type) : NULL;
    case KEYWORD_none: return type->kind == TYPE_TOKEN ? read_simple_constant(reader, IR_ZERO, type) : NULL;
    case KEYWORD_zeroinitializer:
        return read_simple_constant(reader, type->kind == TYPE_INTEGER ? IR_INTEGER : IR_ZERO, type);
    case KEYWORD_undef:
    case KEYWORD_poison: return read_simple_constant(reader, IR_UNDEFINED, type);
    case KEYWORD_blockaddress: return type->kind == TYPE_POINTER ? read_block_address(reader, type) : NULL;
    case KEYWORD_dso_local_equivalent:
    case KEYWORD_no_cfi: advance(reader); return read_global(reader, type);
    default: return NULL;
    }
}

static IrValue *read_constant(Reader *reader, IrType *type)
{
    int kind = token_of(reader)->kind;
    IrValue *value = NULL;
    if ((kind == TOKEN_INTEGER || kind == TOKEN_HEX_INTEGER) && type->kind == TYPE_INTEGER) {
        value = new_constant(reader, IR_INTEGER, type);
        value->bits = read_integer(reader, type);
    } else if (kind == TOKEN_FLOAT && type->kind == TYPE_FLOAT) {
        value = new_constant(reader, IR_FLOAT, type);
        value->bits = read_float(reader, type);
    } else if (kind == TOKEN_GLOBAL && type->kind == TYPE_POINTER) {
        value = read_global(reader, type);
    } else if (kind == TOKEN_BYTES) {
        value = new_constant(reader, IR_BYTES, type);
        value->text = read_bytes(reader, type);
    } else if (!(value = read_constant_word(reader, type)) && reader_enter(reader)) {
        value = read_nested_constant(reader, type);
        reader->depth--;
    }
    return value ? value : &reader->inert;
}

IrValue *read_value(Reader *reader, IrType *type)
{
    Location location = location_at(reader->source, token_of(reader)->start);
    if (!reader->function)
        return ir_lay_out(reader->types, type, location) ? read_constant(reader, type) : &reader->inert;
    if (!ir_require_value(reader->types, type, location))
        return &reader->inert;
    return sees(reader, TOKEN_LOCAL) ? read_local(reader, type) : read_constant(reader, type);
}

IrValue *read_typed_value(Reader *reader)
{
    return read_value(reader, read_type(reader));
}
