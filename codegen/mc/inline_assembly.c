/* Puts operands into the text of inline assembly, and hands that to the assembler and the listing. */
#include "mir/inline_assembly.h"

#include "codegen/mc/assembler.h"
#include "codegen/mc/emit.h"
#include "codegen/mc/listing.h"

typedef struct Substitution {
    Object *object;
    const Instruction *instruction;
    ARRAY(const Operand *) groups; /* Their flag words. */
    Buffer text;
} Substitution;

static bool find_groups(Substitution *substitution, Arena *arena)
{
    const Instruction *instruction = substitution->instruction;
    for (uint32_t i = ASSEMBLY_FIRST_GROUP; i < instruction->operand_count;) {
        const Operand *word = &instruction->operands[i];
        if (word->kind != OPERAND_IMMEDIATE ||
            (i += 1 + flag_word_size(word->immediate)) > instruction->operand_count)
            break;
        ARRAY_PUSH(arena, substitution->groups, word);
    }
    return instruction->operand_count && instruction->operands[ASSEMBLY_TEXT].kind == OPERAND_EXTERNAL;
}

static Text register_name(const Object *object, const Operand *operand)
{
    bool is_register = operand->kind == OPERAND_REGISTER && is_physical(operand->reg);
    return is_register ? object->module->target->registers.items[physical_number(operand->reg)].name
                       : TEXT("");
}

static bool put_memory(Substitution *substitution, const Operand *base, int64_t offset)
{
    Text name = register_name(substitution->object, base);
    substitution->object->mc->print_address(&substitution->text, name, offset);
    return name.length;
}

/* The modifiers are LLVM's: c, a bare constant; n, its negation; l, a label; a, an address; H, the second of
 * two registers. */
static bool put_operand(Substitution *substitution, const Operand *word, char modifier)
{
    Object *object = substitution->object;
    uint32_t size = flag_word_size(word->immediate);
    if (size <= (modifier == 'H'))
        return false;
    const Operand *operand = word + 1 + (modifier == 'H');
    if (flag_word_kind(word->immediate) == GROUP_MEMORY)
        return !modifier &&
               put_memory(substitution, operand,
                          size > 1 && operand[1].kind == OPERAND_IMMEDIATE ? operand[1].immediate : 0);
    if (operand->kind == OPERAND_REGISTER && modifier == 'a')
        return put_memory(substitution, operand, 0);
    if (operand->kind == OPERAND_REGISTER) {
        put_string(&substitution->text, object->mc->register_prefix);
        put_text(&substitution->text, register_name(object, operand));
        return is_physical(operand->reg) && (!modifier || modifier == 'H');
    }
    MCValue value;
    if (!emit_operand_value(object, operand, &value) ||
        (modifier && !strchr(value.plus ? "cla" : "cna", modifier)))
        return false;
    if (value.plus)
        object_publish(object, value.plus);
    if (modifier == 'n')
        value.addend = (int64_t)(0 - (uint64_t)value.addend);
    print_expression(&substitution->text, object->mc, value);
    return true;
}

/* What stands between the braces of ${...}, or the digits of $1. */
static bool put_reference(Substitution *substitution, Text reference)
{
    Object *object = substitution->object;
    Text modifier = reference, digits = text_split(&modifier, ':');
    uint64_t number;
    if (text_is(reference, ":uid"))
        put_unsigned(&substitution->text, object->assembler->piece_count);
    else if (text_is(reference, ":comment"))
        put_char(&substitution->text, object->mc->comment);
    else if (text_is(reference, ":private"))
        put_string(&substitution->text, ".L");
    else if (!text_to_unsigned(digits, &number) || number >= substitution->groups.count)
        return object_fail(object, "the inline assembly has no operand ${%.*s}", TEXT_FORMAT(reference));
    else if (modifier.length > 1 || !put_operand(substitution, substitution->groups.items[number],
                                                 (char)(modifier.length ? modifier.data[0] : 0)))
        return object_fail(object, "the operand ${%.*s} of inline assembly cannot be written that way",
                           TEXT_FORMAT(reference));
    return true;
}

/* `$(a$|b$)` offers dialects, and these machines have only the first. */
static bool substitute_operands(Substitution *substitution, Text source)
{
    bool is_in_choice = false, is_skipping = false;
    for (const char *at = source.data, *end = at + source.length; at < end;) {
        char character = *at++, next = (char)(character == '$' && at < end ? *at++ : 0);
        const char *start = at - is_digit(next);
        if (next == '(' || next == ')') {
            is_in_choice = next == '(';
            is_skipping = false;
        } else if (next == '|' && is_in_choice) {
            is_skipping = true;
        } else if (character != '$' || next == '$' || next == '|') {
            put_repeated(&substitution->text, (char)(next ? next : character), !is_skipping);
        } else {
            while (at < end && (next == '{' ? *at != '}' : is_digit(*at)))
                at++;
            if (next == '{' ? at == end : !is_digit(next))
                return object_fail(substitution->object,
                                   "a $ in inline assembly must start $$, $1 or ${...}");
            if (!is_skipping && !put_reference(substitution, text_between(start, at)))
                return false;
            at += next == '{';
        }
    }
    return true;
}

/* The code that follows is in the section that this started in, wherever the text leaves off. */
static void assemble_and_list(Object *object, Text text)
{
    Section *section = object->section;
    if (!text.length)
        return;
    assemble(object->assembler, text);
    list_source(object, text);
    enter_section(object, section);
}

void emit_inline_assembly(Object *object, const Instruction *instruction)
{
    if (!assembler_of(object))
        return;
    Arena arena = arena_make(object->context);
    Substitution substitution = {object, instruction, .text = buffer_make(object->context)};
    if (!find_groups(&substitution, &arena))
        object_fail(object, "the inline assembly has no text");
    else if (substitute_operands(&substitution, instruction->operands[ASSEMBLY_TEXT].text))
        assemble_and_list(object, (Text){substitution.text.data, substitution.text.length});
    object->assembler->piece_count++;
    buffer_release(&substitution.text);
    arena_clear(&arena);
}

/* The lines are one text, as a macro may span them. */
void emit_module_assembly(Object *object)
{
    Module *module = object->module;
    if (!module->assembly.count || !assembler_of(object))
        return;
    Buffer text = buffer_make(object->context);
    for (uint32_t i = 0; i < module->assembly.count; i++) {
        put_text(&text, text_unescape(&object->arena, module->assembly.items[i]));
        put_char(&text, '\n');
    }
    object->source_offset = location_at(module->ir_text, module->assembly.items[0].data).offset;
    enter_section(object, object->section);
    assemble_and_list(object, (Text){text.data, text.length});
    buffer_release(&text);
}
