/* Emits inline assembly: substitutes the operands into its text, and hands the result to the assembler and
 * the listing. mir/inline_assembly.h describes the operand groups of an INLINEASM. */
#include "mir/inline_assembly.h"

#include "codegen/mc/assembler.h"
#include "codegen/mc/emit.h"
#include "codegen/mc/listing.h"
#include "mir/builder/calls.h"

typedef struct Substitution {
    Object *object;
    const Instruction *instruction;
    ARRAY(const Operand *) groups; /* The flag word of each operand group. */
    Buffer text;
} Substitution;

static void find_groups(Substitution *substitution, Arena *arena)
{
    const Instruction *instruction = substitution->instruction;
    for (uint32_t i = ASSEMBLY_FIRST_GROUP; i < instruction->operand_count;) {
        const Operand *word = &instruction->operands[i];
        if (word->kind != OPERAND_IMMEDIATE)
            break;
        i += 1 + flag_word_size(word->immediate);
        if (i <= instruction->operand_count)
            ARRAY_PUSH(arena, substitution->groups, word);
    }
}

static Text register_name(const Object *object, const Operand *operand)
{
    if (operand->kind != OPERAND_REGISTER || !is_physical(operand->reg))
        return TEXT("");
    const PhysicalRegister *reg = &object->module->target->registers.items[physical_number(operand->reg)];
    return reg->assembly_name ? text_of(reg->assembly_name) : reg->name;
}

static bool put_memory(Substitution *substitution, const Operand *base, int64_t offset)
{
    Text name = register_name(substitution->object, base);
    if (substitution->object->mc->print_address)
        substitution->object->mc->print_address(&substitution->text, name, offset);
    else
        put_format(&substitution->text, "%lld(%.*s)", (long long)offset, TEXT_FORMAT(name));
    return name.length;
}

/* Prints the group that starts with the flag `word`; false if the modifier does not suit it. The modifiers
 * are LLVM's: c, a bare constant; n, its negation; l, a label; a, an address; H, the second register; z, the
 * zero register in place of 0; i, the letter i for a constant and nothing for a register. */
static bool put_operand(Substitution *substitution, const Operand *word, char modifier)
{
    Object *object = substitution->object;
    uint32_t size = flag_word_size(word->immediate), index = modifier == 'H' ? 1 : 0;
    if (index >= size)
        return false;
    const Operand *operand = word + 1 + index;
    if (flag_word_kind(word->immediate) == GROUP_MEMORY) {
        bool has_offset = !modifier && size > 1 && operand[1].kind == OPERAND_IMMEDIATE;
        return !modifier && put_memory(substitution, operand, has_offset ? operand[1].immediate : 0);
    }
    Operand zero = register_operand(object->module->target->convention->zero_register, 0);
    if (modifier == 'z' && zero.reg && operand->kind == OPERAND_IMMEDIATE && !operand->immediate)
        operand = &zero;
    if (modifier == 'z')
        modifier = 0;
    if (modifier == 'i') {
        put_string(&substitution->text, operand->kind == OPERAND_REGISTER ? "" : "i");
        return true;
    }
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

/* Substitutes one `reference`: the text between the braces of ${...}, or the digits of $1. */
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

/* `$(a$|b$)` offers a text for each dialect of assembly, and gisel's targets have only the first. */
static bool substitute_operands(Substitution *substitution, Text source)
{
    bool is_in_dialects = false, is_skipping = false;
    for (const char *at = source.data, *end = at + source.length; at < end;) {
        char character = *at++;
        bool is_escape = character == '$';
        if (is_escape)
            character = (char)(at < end ? *at++ : 0);
        if (is_escape && (character == '(' || character == ')')) {
            is_in_dialects = character == '(';
            is_skipping = false;
        } else if (is_escape && character == '|' && is_in_dialects) {
            is_skipping = true;
        } else if (!is_escape || character == '$' || character == '|') {
            if (!is_skipping)
                put_char(&substitution->text, character);
        } else {
            bool has_braces = character == '{';
            const char *start = has_braces ? at : at - 1;
            while (at < end && (has_braces ? *at != '}' : is_digit(*at)))
                at++;
            if (has_braces ? at == end : !is_digit(character))
                return object_fail(substitution->object,
                                   "a $ in inline assembly must start $$, $1 or ${...}");
            if (!is_skipping && !put_reference(substitution, text_between(start, at)))
                return false;
            if (has_braces)
                at++;
        }
    }
    return true;
}

/* Afterwards the current section is restored, even if the text has switched to another. */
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
    find_groups(&substitution, &arena);
    if (!instruction->operand_count || instruction->operands[ASSEMBLY_TEXT].kind != OPERAND_EXTERNAL)
        object_fail(object, "the inline assembly has no text");
    else if (substitute_operands(&substitution, instruction->operands[ASSEMBLY_TEXT].text))
        assemble_and_list(object, (Text){substitution.text.data, substitution.text.length});
    object->assembler->piece_count++;
    buffer_release(&substitution.text);
    arena_clear(&arena);
}

/* The lines of `module asm` are assembled as one text, since a macro may span them. */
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
