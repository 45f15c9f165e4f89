/* The body of a function: its blocks, and the names of its values.
 *
 * A name that is used before its definition gets a pending value. The definition takes over that object, so
 * no operand has to be patched. */
#include "ir/reader/read.h"
#include "ir/reader/reader.h"

enum { FIRST_NUMBERS = 64 };

/* What follows a %. A value that the text does not name has only a number. */
typedef struct Name {
    Text spelling;
    uint64_t number;
} Name;

static Name name_from_spelling(Text spelling)
{
    Name name = {spelling, NOT_NUMBERED};
    text_to_unsigned(spelling, &name.number);
    return name;
}

static void **find_in_table(Reader *reader, Table *table, Text key)
{
    TableEntry *entry = table_insert(reader->arena, table, key);
    return entry ? &entry->value : NULL;
}

/* The place of a name's value; NULL without memory. Only text with large gaps in its numbering has numbers
 * above the length of the body, and those go to a table. */
static void **find_local(Reader *reader, Name name)
{
    if (name.number == NOT_NUMBERED)
        return find_in_table(reader, &reader->named, name_of_spelling(reader->arena, name.spelling));
    if (name.number >= reader->function->symbol->ir->body_length) {
        const char *key = arena_duplicate(reader->arena, &name.number, sizeof name.number);
        return key ? find_in_table(reader, &reader->sparse, (Text){key, sizeof name.number}) : NULL;
    }
    uint32_t known = reader->numbered.count;
    if (name.number >= known) {
        if (!ARRAY_RESERVE(reader->arena, reader->numbered, MAX(name.number + 1, FIRST_NUMBERS)))
            return NULL;
        reader->numbered.count = reader->numbered.capacity;
        memset((void *)(reader->numbered.items + known), 0,
               (reader->numbered.count - known) * sizeof(void *));
    }
    return &reader->numbered.items[name.number];
}

static IrValue *new_pending(Reader *reader, IrType *type, Text spelling)
{
    IrValue *value = new_value(reader, IR_PENDING, type);
    if (type->kind == TYPE_LABEL) {
        IrBlock *block = ARENA_NEW(reader->arena, IrBlock);
        if (!block)
            return &reader->inert;
        block->label = *value;
        value = &block->label;
        value->block = block;
    }
    value->name = spelling;
    return value;
}

static bool fail_on_type(Reader *reader, const char *position, Text name, const IrType *defined,
                         const IrType *used)
{
    return reader_fail(reader, position, "%%%.*s has type %s, but is used as %s", TEXT_FORMAT(name),
                       ir_type_name(reader->types, defined), ir_type_name(reader->types, used));
}

IrValue *read_local(Reader *reader, IrType *type)
{
    const Token *token = token_of(reader);
    void **place = find_local(reader, (Name){token->text, token->number});
    IrValue *value = place ? *place : &reader->inert;
    if (!value) {
        *place = value = new_pending(reader, type, token->text);
        ARRAY_PUSH(reader->arena, reader->forward_references, value);
    } else if (value->type != type) {
        fail_on_type(reader, token->start, token->text, value->type, type);
        return &reader->inert;
    }
    value->use_count++;
    advance(reader);
    return value;
}

/* The place for a definition, which is empty or has a pending value of this type. NULL after an error. */
static void **claim_name(Reader *reader, Name name, const IrType *type, const char *position)
{
    if (!name.spelling.length)
        name.number = reader->next_number;
    if (name.number != NOT_NUMBERED) {
        if (name.number < reader->next_number || name.number > UINT32_MAX) {
            reader_fail(reader, position, "expected a 32-bit number of at least %llu",
                        (unsigned long long)reader->next_number);
            return NULL;
        }
        reader->function->has_gaps |= name.number != reader->next_number;
        reader->next_number = name.number + 1;
    }
    void **place = find_local(reader, name);
    const IrValue *known = place ? *place : NULL;
    if (known && known->opcode != IR_PENDING)
        reader_fail(reader, position, "%%%.*s is defined twice", TEXT_FORMAT(name.spelling));
    else if (known && known->type != type)
        fail_on_type(reader, reader->source->text.data + known->origin.offset, known->name, type,
                     known->type);
    return reader->context->failed ? NULL : place;
}

/* Returns the object that stands for the value from now on. */
static IrValue *define_value(Reader *reader, IrValue *value, Name name, const char *position)
{
    value->id = reader->function->value_count++;
    value->name = name.spelling;
    if (value->type->kind == TYPE_VOID && value->opcode != IR_ARGUMENT) {
        if (name.spelling.length)
            reader_fail(reader, position, "this instruction has no result to name");
        return value;
    }
    if (!ir_require_value(reader->types, value->type, location_at(reader->source, position)))
        return value;
    void **place = claim_name(reader, name, value->type, position);
    IrValue *pending = place ? *place : NULL;
    if (pending) {
        value->use_count = pending->use_count;
        *pending = *value;
        return pending;
    }
    if (place)
        *place = value;
    return value;
}

/* ---- Blocks ---- */

static IrBlock *begin_block(Reader *reader)
{
    const Token *token = token_of(reader);
    IrType *label = &reader->types->plain[TYPE_LABEL];
    Name name = token->kind == TOKEN_LABEL ? (Name){token->text, token->number} : (Name){0};
    void **place = claim_name(reader, name, label, token->start);
    if (!place)
        return NULL;
    IrValue *value = *place ? *place : (*place = new_pending(reader, label, name.spelling));
    if (reader->context->failed || !ARRAY_PUSH(reader->arena, reader->function->blocks, value->block))
        return NULL;
    value->opcode = IR_LABEL;
    value->block->index = reader->function->blocks.count - 1;
    accept(reader, TOKEN_LABEL);
    return value->block;
}

static void read_statement(Reader *reader, IrBlock *block)
{
    const Token *token = token_of(reader);
    const char *start = token->start;
    Name name = {0};
    if (token->kind == TOKEN_LOCAL) {
        name = (Name){token->text, token->number};
        advance(reader);
        expect(reader, '=');
    } else if (token->kind == TOKEN_LABEL || token->kind == '}') {
        reader_fail(reader, start, "the block before this lacks a terminator, such as br or ret");
    }
    IrValue *instruction = read_instruction(reader);
    if (!instruction || reader->context->failed)
        return;
    instruction->origin.offset = offset_of(reader, start);
    if (!ir_check_value(reader->types, instruction, ir_location(reader->source, instruction)))
        return;
    instruction = define_value(reader, instruction, name, start);
    instruction->block = block;
    *(block->last ? &block->last->next : &block->first) = instruction;
    block->last = instruction;
    block->is_landing_pad |= instruction->opcode == IR_LANDING_PAD;
}

static void read_block(Reader *reader)
{
    IrBlock *block = begin_block(reader);
    while (!reader->context->failed && !(block->last && ir_is_terminator(block->last))) {
        if (!accept(reader, TOKEN_RECORD))
            read_statement(reader, block);
        else if (sees(reader, '('))
            skip_brackets(reader);
        else
            fail_expecting_character(reader, '(');
    }
}

void skip_use_list_order(Reader *reader)
{
    while (!sees(reader, TOKEN_END) && !(sees(reader, ',') && lexer_peek(&reader->lexer) == '{')) {
        if (sees(reader, '(') || sees(reader, '{'))
            skip_brackets(reader);
        else
            advance(reader);
    }
    if (expect(reader, ','))
        skip_brackets(reader);
}

/* ---- The whole body ---- */

static void define_arguments(Reader *reader)
{
    IrFunction *function = reader->function;
    const IrInterface *interface = function->symbol->ir->interface;
    function->arguments = ARENA_ARRAY(reader->arena, IrValue *, interface->parameter_count);
    for (uint32_t i = 0; i < interface->parameter_count && !reader->context->failed; i++) {
        const IrParameter *parameter = &interface->parameters[i];
        const char *position = parameter->name.length
                                   ? parameter->name.data - 1
                                   : reader->source->text.data + function->symbol->source_offset;
        IrValue *argument = new_value(reader, IR_ARGUMENT, parameter->type);
        function->arguments[i] =
            define_value(reader, argument, name_from_spelling(parameter->name), position);
    }
}

static void check_references(Reader *reader)
{
    for (uint32_t i = 0; i < reader->forward_references.count; i++) {
        const IrValue *value = reader->forward_references.items[i];
        if (value->opcode == IR_PENDING)
            fail(reader->context, ir_location(reader->source, value), "%%%.*s is not defined",
                 TEXT_FORMAT(value->name));
    }
}

static void mark_taken_blocks(Reader *reader)
{
    const Symbol *symbol = reader->function->symbol;
    for (uint32_t i = 0; i < symbol->ir->taken_blocks.count && !reader->context->failed; i++) {
        Name name = name_from_spelling(symbol->ir->taken_blocks.items[i]);
        const char *position = name.spelling.data - 1;
        void **place = find_local(reader, name);
        IrValue *label = place ? *place : NULL;
        if (!label || label->opcode != IR_LABEL) {
            reader_fail(reader, position, "@%.*s has no block %%%.*s", TEXT_FORMAT(symbol->spelling),
                        TEXT_FORMAT(name.spelling));
        } else if (label->block->index == 0) {
            reader_fail(reader, position, "the entry block has no address");
        } else if (name.number != NOT_NUMBERED && reader->function->has_gaps) {
            reader_fail(
                reader, position,
                "MIR cannot refer to this block, as the numbering of its function has gaps; give it a name");
        } else {
            label->block->is_address_taken = true;
            label->name = name.spelling;
        }
    }
}

IrFunction *ir_read_function(Module *module, Symbol *symbol, Arena *arena)
{
    Context *context = module->context;
    Reader reader;
    reader_begin(&reader, module, arena, symbol->ir->body_offset + 1);
    IrFunction *function = reader.function = ARENA_NEW(arena, IrFunction);
    if (!function)
        return NULL;
    function->symbol = symbol;
    function->source = reader.source;
    function->attributes = symbol->ir->interface->attributes;
    define_arguments(&reader);
    if (sees(&reader, '}'))
        reader_fail(&reader, token_of(&reader)->start, "a function needs at least one block");
    while (!context->failed && !sees(&reader, '}')) {
        if (function->blocks.count && sees_word(&reader, KEYWORD_uselistorder))
            skip_use_list_order(&reader);
        else
            read_block(&reader);
    }
    check_references(&reader);
    mark_taken_blocks(&reader);
    return !context->failed && ir_check_function(reader.types, function, arena) ? function : NULL;
}
