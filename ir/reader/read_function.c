/* Reads the body of a function: its blocks, and the names of its values.
 *
 * A name that is used before its definition gets a placeholder value. The definition overwrites that object,
 * so no operand has to be patched. */
#include "ir/reader/read.h"
#include "ir/reader/reader.h"

#include "support/source.h"

enum { FIRST_NUMBERS = 64 }; /* The initial size of `numbered`, enough for a small function. */

/* The spelling must be part of the source, or empty. */
static IrName name_from_spelling(Text spelling)
{
    IrName name = {spelling, NOT_NUMBERED};
    uint64_t number;
    if (spelling.length && scan_digits_saturating(spelling.data, &number) == spelling.data + spelling.length)
        name.number = number;
    return name;
}

static void **find_in_table(IrReader *reader, Table *table, Text key)
{
    TableEntry *entry = table_insert(reader->arena, table, key);
    return entry ? &entry->value : NULL;
}

/* A number above the body's length in bytes arises only from a gap in the numbering. Such numbers go to a
 * hash table, so that the size of the array stays linear in the input. */
static void **find_local_slowly(IrReader *reader, Text spelling, uint64_t number)
{
    uint32_t known = reader->numbered.count;
    if (number == NOT_NUMBERED)
        return find_in_table(reader, &reader->named, name_of_spelling(reader->arena, spelling));
    const IrGlobal *global = reader->function->symbol->ir;
    uint32_t body_length = global->end_offset - global->body_offset;
    if (number >= body_length) {
        const char *key = arena_duplicate(reader->arena, &number, sizeof number);
        return key ? find_in_table(reader, &reader->sparse, (Text){key, sizeof number}) : NULL;
    }
    if (!ARRAY_RESERVE(reader->arena, reader->numbered, MAX(number + 1, FIRST_NUMBERS)))
        return NULL;
    reader->numbered.count = MIN(reader->numbered.capacity, body_length);
    memset((void *)(reader->numbered.items + known), 0, (reader->numbered.count - known) * sizeof(void *));
    return &reader->numbered.items[number];
}

/* Returns the slot for the value with this name; NULL without memory. */
static inline void **find_local(IrReader *reader, IrName name)
{
    return name.number < reader->numbered.count ? &reader->numbered.items[name.number]
                                                : find_local_slowly(reader, name.spelling, name.number);
}

/* The placeholder of a label is part of its block already. */
static IrValue *new_placeholder(IrReader *reader, IrType *type, Text spelling, const char *position)
{
    bool is_label = type->kind == TYPE_LABEL;
    IrBlock *block = is_label ? ARENA_NEW(reader->arena, IrBlock) : NULL;
    IrValue *value = block ? &block->label : new_value(reader, IR_PLACEHOLDER, type);
    value->type = type;
    value->block = block;
    value->name = spelling;
    value->origin.offset = offset_of(reader, position);
    return value;
}

__attribute__((cold)) static bool fail_on_type(IrReader *reader, const char *position, Text name,
                                               const IrType *defined, const IrType *used)
{
    return reader_fail(reader, position, "%%%.*s has type %s, but is used as %s", TEXT_FORMAT(name),
                       ir_type_name(reader->types, defined), ir_type_name(reader->types, used));
}

/* The general case of read_local: a name, a forward reference, a large number, or a wrong type. */
static NEVER_INLINE IrValue *read_local_slowly(IrReader *reader, IrType *type)
{
    const char *start = reader->cursor;
    IrName name = take_name(reader);
    void **slot = find_local(reader, name);
    IrValue *value = slot ? *slot : &reader->error_value;
    if (!value) {
        *slot = value = new_placeholder(reader, type, name.spelling, start);
        ARRAY_PUSH(reader->arena, reader->forward_references, value);
    } else if (value->type != type) {
        fail_on_type(reader, start, name.spelling, value->type, type);
        return &reader->error_value;
    }
    value->use_count++;
    return value;
}

/* The fast path here is for a numbered value that has been defined or used before, as in most uses. */
IrValue *read_local(IrReader *reader, IrType *type)
{
    uint64_t number;
    const char *digits = reader->cursor + 1, *end = scan_digits_saturating(digits, &number);
    IrValue *value = end != digits && number < reader->numbered.count ? reader->numbered.items[number] : NULL;
    if (!value || value->type != type)
        return read_local_slowly(reader, type);
    value->use_count++;
    move_past(reader, end);
    return value;
}

/* Returns the slot for a new definition, which is empty or holds a placeholder of this type. A value without
 * a name takes the next number. NULL after an error. */
static ALWAYS_INLINE void **begin_definition(IrReader *reader, IrName name, const IrType *type,
                                             const char *position)
{
    if (!name.spelling.length)
        name.number = reader->next_number;
    if (name.number != NOT_NUMBERED) {
        if (name.number < reader->next_number || name.number > UINT32_MAX) {
            reader_fail(reader, position, "expected a 32-bit number of at least %llu",
                        (unsigned long long)reader->next_number);
            return NULL;
        }
        if (name.number != reader->next_number)
            reader->function->has_numbering_gaps = true;
        reader->next_number = name.number + 1;
    }
    void **slot = find_local(reader, name);
    const IrValue *known = slot ? *slot : NULL;
    if (!known)
        return slot;
    if (known->opcode != IR_PLACEHOLDER)
        reader_fail(reader, position, "%%%.*s is defined twice", TEXT_FORMAT(name.spelling));
    else if (known->type != type)
        fail_on_type(reader, reader->source->text.data + known->origin.offset, known->name, type,
                     known->type);
    return reader->context->failed ? NULL : slot;
}

/* Returns the object that stands for the value from now on, which is its placeholder if it has one. */
static ALWAYS_INLINE IrValue *define_value(IrReader *reader, IrValue *value, IrName name,
                                           const char *position)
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
    void **slot = begin_definition(reader, name, value->type, position);
    IrValue *placeholder = slot ? *slot : NULL;
    if (placeholder) {
        value->use_count = placeholder->use_count;
        *placeholder = *value;
        return placeholder;
    }
    if (slot)
        *slot = value;
    return value;
}

static IrBlock *begin_block(IrReader *reader)
{
    const char *start = reader->cursor;
    IrType *label = &reader->types->plain[TYPE_LABEL];
    IrToken token = peek_token(reader);
    IrName name = {0};
    if (token.kind == TOKEN_LABEL) {
        name = name_from_spelling(token.text);
        reader->cursor = skip_long_blanks(token.end);
    }
    void **slot = begin_definition(reader, name, label, start);
    if (!slot)
        return NULL;
    if (!*slot)
        *slot = new_placeholder(reader, label, name.spelling, start);
    IrValue *value = *slot;
    if (reader->context->failed || !ARRAY_PUSH(reader->arena, reader->function->blocks, value->block))
        return NULL;
    value->opcode = IR_LABEL;
    value->block->index = reader->function->blocks.count - 1;
    return value->block;
}

/* statement ::= [%name =] instruction */
static void read_statement(IrReader *reader, IrBlock *block)
{
    const char *start = reader->cursor;
    IrName name = {0};
    if (sees_name(reader, '%')) {
        name = take_name(reader);
        expect(reader, '=');
    }
    Keyword first_word = peek_word(reader)->keyword;
    if (ir_keywords[first_word].role != ROLE_INSTRUCTION) {
        if (!name.spelling.length && (sees(reader, '}') || sees_token(reader, TOKEN_LABEL)))
            reader_fail(reader, start, "the block before this lacks a terminator, such as br or ret");
        else
            fail_expecting(reader, "an instruction");
        return;
    }
    IrValue *instruction = read_instruction(reader, first_word);
    if (!instruction || reader->context->failed)
        return;
    instruction->origin.offset = offset_of(reader, start);
    if (!ir_check_value(reader->types, instruction, ir_location(reader->source, instruction)))
        return;
    instruction = define_value(reader, instruction, name, start);
    instruction->block = block;
    if (block->last)
        block->last->next = instruction;
    else
        block->first = instruction;
    block->last = instruction;
    if (instruction->opcode == IR_LANDINGPAD)
        block->is_landing_pad = true;
}

static void skip_debug_record(IrReader *reader)
{
    take_name(reader);
    if (sees(reader, '('))
        skip_brackets(reader);
    else
        fail_expecting_character(reader, '(');
}

/* block ::= [label:] (statement | #dbg_record(...))... up to a terminator */
static void read_block(IrReader *reader)
{
    IrBlock *block = begin_block(reader);
    while (!reader->context->failed && !(block->last && ir_is(block->last, IR_TERMINATOR))) {
        if (sees_name(reader, '#') && !is_digit(reader->cursor[1]))
            skip_debug_record(reader);
        else
            read_statement(reader, block);
    }
}

/* Skips `uselistorder type value, { indices }`. */
void skip_use_list_order(IrReader *reader)
{
    while (!sees(reader, '\0') && !(sees(reader, ',') && start_of_next_token(reader) == '{')) {
        if (sees(reader, '(') || sees(reader, '{'))
            skip_brackets(reader);
        else
            advance(reader);
    }
    if (expect(reader, ','))
        skip_brackets(reader);
}

static void define_arguments(IrReader *reader)
{
    IrFunction *function = reader->function;
    const IrPrototype *prototype = function->symbol->ir->prototype;
    function->arguments = ARENA_ARRAY(reader->arena, IrValue *, prototype->parameter_count);
    for (uint32_t i = 0; i < prototype->parameter_count && !reader->context->failed; i++) {
        const IrParameter *parameter = &prototype->parameters[i];
        const char *position = parameter->name.length
                                   ? parameter->name.data - 1
                                   : reader->source->text.data + function->symbol->source_offset;
        IrValue *argument = new_value(reader, IR_ARGUMENT, parameter->type);
        function->arguments[i] =
            define_value(reader, argument, name_from_spelling(parameter->name), position);
    }
}

static void check_references(IrReader *reader)
{
    for (uint32_t i = 0; i < reader->forward_references.count; i++) {
        const IrValue *value = reader->forward_references.items[i];
        if (value->opcode == IR_PLACEHOLDER)
            fail(reader->context, ir_location(reader->source, value), "%%%.*s is not defined",
                 TEXT_FORMAT(value->name));
    }
}

/* Marks the blocks that some blockaddress in the module names. */
static void mark_taken_blocks(IrReader *reader)
{
    const Symbol *symbol = reader->function->symbol;
    for (uint32_t i = 0; i < symbol->ir->address_taken_blocks.count && !reader->context->failed; i++) {
        IrName name = name_from_spelling(symbol->ir->address_taken_blocks.items[i]);
        const char *position = name.spelling.data - 1;
        void **slot = find_local(reader, name);
        IrValue *label = slot ? *slot : NULL;
        if (!label || label->opcode != IR_LABEL) {
            reader_fail(reader, position, "@%.*s has no block %%%.*s", TEXT_FORMAT(symbol->spelling),
                        TEXT_FORMAT(name.spelling));
        } else if (label->block->index == 0) {
            reader_fail(reader, position, "the entry block has no address");
        } else if (name.number != NOT_NUMBERED && reader->function->has_numbering_gaps) {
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
    IrReader reader;
    reader_begin(&reader, module, arena, symbol->ir->body_offset + 1);
    IrFunction *function = reader.function = ARENA_NEW(arena, IrFunction);
    if (!function)
        return NULL;
    function->symbol = symbol;
    function->source = reader.source;
    function->attributes = symbol->ir->prototype->attributes;
    define_arguments(&reader);
    if (sees(&reader, '}'))
        reader_fail(&reader, reader.cursor, "a function needs at least one block");
    while (!context->failed && !sees(&reader, '}')) {
        if (function->blocks.count && sees_word(&reader, "uselistorder"))
            skip_use_list_order(&reader);
        else
            read_block(&reader);
    }
    check_references(&reader);
    mark_taken_blocks(&reader);
    source_passed(reader.source, symbol->ir->end_offset - symbol->ir->body_offset);
    return !context->failed && ir_check_function(reader.types, function, arena) ? function : NULL;
}

bool ir_load_body(Function *function)
{
    if (function->ir)
        return true;
    function->source = function->module->ir_text;
    function->source_offset = function->symbol->source_offset;

    function->ir = ir_read_function(function->module, function->symbol, &function->ir_arena);
    for (uint32_t i = 0; function->ir && i < function->ir->inline_locations.count; i++)
        ARRAY_PUSH(&function->arena, function->inline_locations, function->ir->inline_locations.items[i]);
    return !function->context->failed;
}
