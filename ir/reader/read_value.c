/* Reads operands and constants, and the pure operations, which are either instructions or constant
 * expressions. */
#include "ir/reader/reader.h"

static inline IrValue *new_constant(IrReader *reader, IrOpcode opcode, IrType *type)
{
    bool has_operands = opcode == IR_AGGREGATE || opcode == IR_SPLAT;
    IrValue *value = has_operands ? new_user(reader, opcode, type) : new_value(reader, opcode, type);
    value->is_constant = true;
    return value;
}

static IrValue *fail_expecting_value(IrReader *reader, const IrType *type)
{
    Buffer wanted = buffer_make(reader->context);
    put_format(&wanted, "a value of type %s", ir_type_name(reader->types, type));
    fail_expecting(reader, buffer_string(&wanted));
    buffer_release(&wanted);
    return &reader->error_value;
}

__attribute__((cold)) static bool fail_on_type(IrReader *reader, const char *position, const IrType *found,
                                               const IrType *wanted)
{
    return reader_fail(reader, position, "expected a value of type %s, but this has type %s",
                       ir_type_name(reader->types, wanted), ir_type_name(reader->types, found));
}

static inline bool require_type(IrReader *reader, const char *position, const IrType *found,
                                const IrType *wanted)
{
    return found == wanted || fail_on_type(reader, position, found, wanted);
}

static IrValue *require_constant(IrReader *reader, IrValue *value, const char *position)
{
    if (!value->is_constant)
        reader_fail(reader, position, "a constant can only be made of constants");
    return value;
}

bool open_members(IrReader *reader, const IrType *type)
{
    if (type->kind == TYPE_STRUCT)
        return (!type->is_packed || expect(reader, '<')) && expect(reader, '{');
    return expect(reader, type->kind == TYPE_ARRAY ? '[' : '<');
}

bool next_member(IrReader *reader, const IrType *type, uint64_t index)
{
    static const char closing_brackets[] = {[TYPE_VECTOR] = '>', [TYPE_ARRAY] = ']', [TYPE_STRUCT] = '}'};
    char close = closing_brackets[type->kind];
    bool is_complete = index == ir_member_count(type);
    if (sees(reader, is_complete ? ',' : close))
        return reader_fail(reader, reader->cursor, "too %s members for the type %s",
                           is_complete ? "many" : "few", ir_type_name(reader->types, type));
    if (is_complete) {
        if (expect(reader, close) && type->is_packed)
            expect(reader, '>');
        return false;
    }
    if (index)
        expect(reader, ',');
    const char *start = reader->cursor;
    return require_type(reader, start, read_type(reader), ir_member_type(type, index)) &&
           !reader->context->failed;
}

Text read_bytes(IrReader *reader, const IrType *type)
{
    Text bytes = text_unescape(reader->arena, peek_token(reader).text);
    if (type->kind != TYPE_ARRAY || type->element != ir_integer_type(reader->types, 8) ||
        type->number != bytes.length) {
        reader_fail(reader, reader->cursor, "this string has type [%zu x i8], not %s", bytes.length,
                    ir_type_name(reader->types, type));
        return TEXT("");
    }
    advance(reader);
    return bytes;
}

static IrValue *read_members(IrReader *reader, IrType *type)
{
    IrValue *value = new_constant(reader, IR_AGGREGATE, type);
    open_members(reader, type);
    for (uint64_t i = 0; next_member(reader, type, i); i++) {
        const char *start = reader->cursor;
        append_operand(reader, value,
                       require_constant(reader, read_value(reader, ir_member_type(type, i)), start));
    }
    return value;
}

static IrValue *read_splat(IrReader *reader, IrType *type)
{
    IrValue *value = new_constant(reader, IR_SPLAT, type);
    advance(reader);
    expect(reader, '(');
    const char *start = reader->cursor;
    IrValue *lane = require_constant(reader, read_typed_value(reader), start);
    require_type(reader, start, lane->type, type->element);
    append_operand(reader, value, lane);
    expect(reader, ')');
    return value;
}

bool declare_symbol(IrReader *reader, Symbol *symbol, SymbolKind kind)
{
    Module *module = reader->module;
    IrPrototype *prototype =
        kind == SYMBOL_FUNCTION ? ARENA_NEW(&module->arena, IrPrototype) : &module->ir->no_prototype;
    IrGlobal *global = symbol->ir ? symbol->ir : ARENA_NEW(&module->arena, IrGlobal);
    if (!prototype || !global)
        return false;
    global->prototype = prototype;
    symbol->ir = global;
    symbol->kind = kind;
    return true;
}

/* Notes where a symbol is first used. In a body only an intrinsic needs no declaration. */
static NEVER_INLINE void use_undeclared(IrReader *reader, Symbol *symbol, Text spelling)
{
    const char *start = spelling.data - 1;
    symbol->source_offset = symbol->source_offset ? symbol->source_offset : offset_of(reader, start);
    if (reader->function && text_starts_with(symbol->name, "llvm."))
        declare_symbol(reader, symbol, SYMBOL_FUNCTION);
    else if (reader->function)
        reader_fail(reader, start, "@%.*s is not declared", TEXT_FORMAT(spelling));
}

static ALWAYS_INLINE Symbol *take_symbol(IrReader *reader)
{
    Text spelling = take_name(reader).spelling;
    Symbol *symbol = module_symbol(reader->module, spelling);
    if (symbol && symbol->kind == SYMBOL_UNDECLARED)
        use_undeclared(reader, symbol, spelling);
    return reader->context->failed ? NULL : symbol;
}

static bool expect_symbol(IrReader *reader)
{
    return sees_name(reader, '@') || fail_expecting(reader, "a name that starts with @");
}

Symbol *read_symbol(IrReader *reader)
{
    return expect_symbol(reader) ? take_symbol(reader) : NULL;
}

static NEVER_INLINE IrValue *take_global(IrReader *reader, IrType *type)
{
    const char *start = reader->cursor;
    IrValue *value = new_constant(reader, IR_GLOBAL, type);
    value->symbol = take_symbol(reader);
    if (!value->symbol)
        return &reader->error_value;
    if (value->symbol->kind != SYMBOL_UNDECLARED)
        require_type(reader, start, ir_pointer_type(reader->types, value->symbol->address_space), type);
    return value;
}

static IrValue *read_block_address(IrReader *reader, IrType *type)
{
    IrValue *value = new_constant(reader, IR_BLOCK_ADDRESS, type);
    advance(reader);
    expect(reader, '(');
    value->label.symbol = read_symbol(reader);
    expect(reader, ',');
    if (sees_name(reader, '%'))
        value->label.block = take_name(reader).spelling;
    else
        fail_expecting(reader, "the name of a block");
    expect(reader, ')');
    return value;
}

uint32_t take_flag_word(IrReader *reader, const KeywordInfo *flag, Opcode operation)
{
    if (flag->fact & ~ir_flags_allowed_on(operation))
        return reader_fail(reader, reader->cursor, "this instruction cannot be %s", flag->spelling);
    take_keyword(reader, flag);
    return flag->fact;
}

static uint16_t read_condition(IrReader *reader, bool is_float)
{
    Condition condition = ICMP_EQ;
    const char *end = skip_name(reader->cursor);
    if (continues_word(*end) || !condition_from_name(text_between(reader->cursor, end), is_float, &condition))
        fail_expecting(reader, is_float ? "a predicate such as olt" : "a predicate such as ult");
    else
        move_past(reader, end);
    return (uint16_t)condition;
}

/* In `add i32 %a, %b` the second operand has no type of its own, and neither has an index of extractvalue or
 * insertvalue. */
static IrValue *read_next_operand(IrReader *reader, IrOpcode opcode, bool is_constant,
                                  const IrValue *previous)
{
    if (!is_constant && previous && (opcode == IR_ARITHMETIC || opcode == IR_COMPARE))
        return read_value(reader, previous->type);
    if ((opcode == IR_EXTRACTVALUE || opcode == IR_INSERTVALUE) && sees_token(reader, TOKEN_INTEGER))
        return read_value(reader, ir_integer_type(reader->types, 64));
    if (!is_constant)
        return read_value(reader, read_type(reader));
    accept_word(reader, "inrange");
    const char *start = reader->cursor;
    return require_constant(reader, read_typed_value(reader), start);
}

IrValue *read_operation(IrReader *reader, const KeywordInfo *word, bool is_constant)
{
    IrOpcode opcode = (IrOpcode)word->fact;
    IrValue *value = new_user(reader, opcode, &reader->types->plain[TYPE_VOID]);
    value->is_constant = is_constant;
    take_keyword(reader, word);
    value->flags = read_flags(reader, word->detail);
    value->operation = opcode == IR_COMPARE ? read_condition(reader, word->detail == G_FCMP) : word->detail;
    if (accept_word(reader, "inrange") && sees(reader, '('))
        skip_brackets(reader);
    if (is_constant)
        expect(reader, '(');
    if (opcode == IR_GETELEMENTPTR) {
        value->pointee = read_type(reader);
        expect(reader, ',');
    }
    IrValue *operand = NULL;
    do {
        operand = read_next_operand(reader, opcode, is_constant, operand);
        append_operand(reader, value, operand);
    } while (accept_separator(reader));
    if (opcode == IR_CAST && expect_word(reader, "to"))
        value->type = read_type(reader);
    if (is_constant && expect(reader, ')') && !reader->context->failed)
        ir_check_value(reader->types, value, ir_location(reader->source, value));
    return value;
}

static IrValue *read_expression(IrReader *reader, const IrType *type)
{
    const char *start = reader->cursor;
    IrValue *value = read_operation(reader, peek_keyword_info(reader), true);
    if (reader->context->failed || !require_type(reader, start, value->type, type))
        return &reader->error_value;
    /* A cast between typed pointers does nothing, since both are read as ptr. */
    return value->opcode == IR_CAST && value->operands[0]->type == type ? value->operands[0] : value;
}

static IrValue *read_simple_constant(IrReader *reader, IrOpcode opcode, IrType *type)
{
    IrValue *value = new_constant(reader, opcode, type);
    if (opcode == IR_INTEGER) {
        value->bits = wide_zero((uint32_t)type->number);
        if (sees_word(reader, "true"))
            value->bits.word = 1;
    } else if (opcode == IR_UNDEF) {
        value->is_poison = sees_word(reader, "poison");
    }
    take_keyword(reader, peek_keyword_info(reader));
    return value;
}

static IrValue *read_nested_constant(IrReader *reader, IrType *type)
{
    if (sees_constant_expression(reader))
        return read_expression(reader, type);
    if (type->kind == TYPE_VECTOR && sees_word(reader, "splat"))
        return read_splat(reader, type);
    if (ir_has_members(type) && (sees(reader, '{') || sees(reader, '[') || sees(reader, '<')))
        return read_members(reader, type);
    return fail_expecting_value(reader, type);
}

/* Reads a constant that starts with a keyword, such as null. Returns NULL, having read nothing, if there is
 * none of this type. */
static IrValue *read_constant_word(IrReader *reader, IrType *type)
{
    switch (peek_keyword(reader)) {
    case KEYWORD_true:
    case KEYWORD_false: return ir_is_boolean(type) ? read_simple_constant(reader, IR_INTEGER, type) : NULL;
    case KEYWORD_null: return type->kind == TYPE_POINTER ? read_simple_constant(reader, IR_ZERO, type) : NULL;
    case KEYWORD_none: return type->kind == TYPE_TOKEN ? read_simple_constant(reader, IR_ZERO, type) : NULL;
    case KEYWORD_zeroinitializer:
        return read_simple_constant(reader, type->kind == TYPE_INTEGER ? IR_INTEGER : IR_ZERO, type);
    case KEYWORD_undef:
    case KEYWORD_poison: return read_simple_constant(reader, IR_UNDEF, type);
    case KEYWORD_blockaddress: return type->kind == TYPE_POINTER ? read_block_address(reader, type) : NULL;
    case KEYWORD_dso_local_equivalent:
    case KEYWORD_no_cfi:
        advance(reader);
        return expect_symbol(reader) ? take_global(reader, type) : &reader->error_value;
    default: return NULL;
    }
}

/* Reads a literal that is not a decimal integer. Returns NULL, having read nothing, if there is none of this
 * type. */
static IrValue *read_literal(IrReader *reader, IrType *type)
{
    int kind = peek_token(reader).kind;
    IrValue *value = NULL;
    if (kind == TOKEN_HEX_INTEGER && type->kind == TYPE_INTEGER) {
        value = new_constant(reader, IR_INTEGER, type);
        value->bits = read_hexadecimal_integer(reader, type);
    } else if (kind == TOKEN_FLOAT && type->kind == TYPE_FLOAT) {
        value = new_constant(reader, IR_FLOAT, type);
        value->bits = read_float(reader, type);
    } else if (kind == TOKEN_BYTES) {
        value = new_constant(reader, IR_BYTES, type);
        value->text = read_bytes(reader, type);
    }
    return value;
}

static NEVER_INLINE IrValue *read_other_constant(IrReader *reader, IrType *type)
{
    IrValue *value = peek_keyword(reader) ? read_constant_word(reader, type) : read_literal(reader, type);
    if (!value && enter_nesting(reader)) {
        value = read_nested_constant(reader, type);
        reader->depth--;
    }
    return value ? value : &reader->error_value;
}

static NEVER_INLINE IrValue *read_integer_constant(IrReader *reader, IrType *type)
{
    IrNumber number = scan_integer(reader->cursor);
    if (!number.end)
        return read_other_constant(reader, type);
    IrValue *value = new_constant(reader, IR_INTEGER, type);
    value->bits = take_integer(reader, type, number);
    return value;
}

/* Each case is a tail call, so that the common constants do not pay for the stack frame of the rare ones. */
IrValue *read_constant_value(IrReader *reader, IrType *type)
{
    if (type->kind == TYPE_INTEGER)
        return read_integer_constant(reader, type);
    return type->kind == TYPE_POINTER && sees_name(reader, '@') ? take_global(reader, type)
                                                                : read_other_constant(reader, type);
}

IrValue *read_global_operand(IrReader *reader, IrType *type)
{
    return ir_lay_out(reader->types, type, current_location(reader)) ? read_constant_value(reader, type)
                                                                     : &reader->error_value;
}

IrValue *read_typed_value(IrReader *reader)
{
    return read_value(reader, read_type(reader));
}
