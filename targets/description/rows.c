/* The words of the rows that describe a target, and the mistakes in them. */
#include "targets/description/described.h"

bool begin_description(Described *target)
{
    if (!target)
        return false;
    context_begin(target->context);
    if (target->mistake)
        return fail(target->context, NOWHERE, "%s", target->mistake);
    return !target->is_in_use ||
           fail(target->context, NOWHERE, "the target %s cannot be changed, as a module has used it",
                target->target.name);
}

bool end_description(Described *target)
{
    if (target->context->failed && !target->mistake)
        target->mistake = "out of memory";
    return !target->mistake;
}

Row row_of(Described *target, const char *text)
{
    return (Row){target, text ? text : "", text ? text : ""};
}

bool row_fail(const Row *row, const char *format, ...)
{
    Described *target = row->target;
    if (target->context->failed)
        return false;
    Buffer message = buffer_make(target->context);
    put_format(&message, "in the target %s, at \"%s\": ", target->target.name, row->text);
    va_list arguments;
    va_start(arguments, format);
    put_format_list(&message, format, arguments);
    va_end(arguments);
    Text kept = text_copy(&target->arena, (Text){message.data, message.length});
    buffer_release(&message);
    if (!target->context->failed)
        target->mistake = kept.data;
    return fail(target->context, NOWHERE, "%.*s", TEXT_FORMAT(kept));
}

bool row_has_ended(Row *row)
{
    row->at += strspn(row->at, " \t\r\n");
    return !*row->at || row->target->context->failed;
}

bool row_accept(Row *row, const char *punctuation)
{
    if (row_has_ended(row) || strncmp(row->at, punctuation, strlen(punctuation)) != 0)
        return false;
    row->at += strlen(punctuation);
    return true;
}

bool row_expect(Row *row, const char *punctuation)
{
    return row_accept(row, punctuation) || row_fail(row, "expected '%s' before \"%s\"", punctuation, row->at);
}

bool row_finish(Row *row)
{
    return row_has_ended(row) ? !row->target->context->failed : row_fail(row, "\"%s\" is left over", row->at);
}

Text row_word(Row *row)
{
    const char *start = row_has_ended(row) ? "" : row->at, *end = start;
    while (is_digit(*end) || ((*end | 0x20) >= 'a' && (*end | 0x20) <= 'z') || *end == '_' ||
           (*end == '-' && end[1] != '>'))
        end++;
    if (end == start)
        row_fail(row, "expected a name before \"%s\"", row->at);
    else
        row->at = end;
    return text_between(start, end);
}

#define FIND_NAME(array, wanted)                       \
    for (uint32_t i = 1; i < (array).count; i++)       \
        if (text_equal((array).items[i].name, wanted)) \
            return i;                                  \
    return 0

static uint32_t register_number(const Described *target, Text name)
{
    FIND_NAME(target->registers, name);
}

Register find_described_register(const Described *target, Text name)
{
    uint32_t number = register_number(target, name);
    return number ? PHYSICAL(number) : NO_REGISTER;
}

unsigned find_described_class(const Described *target, Text name)
{
    FIND_NAME(target->classes, name);
}

unsigned find_described_bank(const Described *target, Text name)
{
    FIND_NAME(target->banks, name);
}

Opcode find_described_opcode(const Described *target, Text name)
{
    for (uint32_t i = 0; i < target->opcodes.count; i++)
        if (text_equal(target->opcodes.items[i].name, name))
            return FIRST_TARGET_OPCODE + i;
    for (Opcode opcode = 1; opcode < SHARED_OPCODE_COUNT; opcode++)
        if (text_equal(shared_opcodes[opcode].name, name))
            return opcode;
    return GISEL_NO_OPCODE;
}

Register row_register(Row *row)
{
    Text name = row_word(row);
    Register reg = find_described_register(row->target, name);
    return reg ? reg : row_fail(row, "no register is named '%.*s'", TEXT_FORMAT(name));
}

Opcode row_opcode(Row *row)
{
    Text name = row_word(row);
    Opcode opcode = find_described_opcode(row->target, name);
    return opcode ? opcode : row_fail(row, "no instruction is named '%.*s'", TEXT_FORMAT(name));
}

Register *row_registers(Row *row, uint32_t *count)
{
    Arena *arena = &row->target->arena;
    ARRAY(Register) list = {0};
    while (!row_has_ended(row))
        ARRAY_PUSH(arena, list, row_register(row));
    *count = list.count;
    return ARRAY_PUSH(arena, list, NO_REGISTER) ? list.items : NULL;
}
