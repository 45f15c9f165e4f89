/* Reads the sections `target_flags`, `fields`, `instructions` and `aliases`: the operands, encoding, assembly
 * syntax and semantics of the target's instructions. */
#include "targets/description/reader.h"

#include "codegen/mc/encoding.h"

enum { MOST_INSTRUCTIONS = 8192, MOST_FIELDS = 255 };

void read_target_flag(Description *d, const Field *entry)
{
    Rewrite *function = ARENA_NEW(d->arena, Rewrite);
    TargetFlag flag = {checked_name(d, entry->key, key_location(d, entry)), function};
    bool is_map = entry->kind == FIELD_MAP;
    if (function)
        parse_function(&d->names, text_of_field(d, is_map ? required_key(d, entry, "is") : entry), true,
                       function);
    for (const Field *key = is_map ? entry->first : NULL; key; key = key->next)
        if (!text_is(key->key, "is"))
            read_setting(d, key, flag_members, &flag);
    check_limit(d, key_location(d, entry), d->target.operand_flags.count, MOST_MODIFIERS - 1, "target flags");
    APPEND(d, d->target.operand_flags, flag);
}

/* ---- Fields ---- */

/* The type of MIR operand that `imm`, `block`, `any` or a class stands for; 0 for any other word. */
static unsigned operand_type_named(const Target *target, Text word)
{
    return text_is(word, "imm")     ? OPERAND_TYPE_IMMEDIATE
           : text_is(word, "block") ? OPERAND_TYPE_BLOCK
           : text_is(word, "any")   ? OPERAND_TYPE_ANY
                                    : find_class(target, word);
}

/* text = (class | range) ["@" position ":" width {"," position ":" width}], with the low bits of the value
 * first */
static void read_field_layout(Description *d, const Field *text, OperandField *field)
{
    Scanner scanner = scan_field(d, text);
    if (find_class(&d->target, scanner_peek_name(&scanner, "-")) ||
        !accept_number_range(&scanner, &field->range))
        field->class_id = (uint8_t)scan_class(&scanner, &d->target);
    if (field->range.bits > 64)
        fail(d->context, value_location(d, text), "a field holds at most 64 bits");
    field->operand_type = field->class_id ? field->class_id : OPERAND_TYPE_IMMEDIATE;
    unsigned width = 0, count = 0;
    for (bool has_more = scanner_accept(&scanner, "@"); has_more && count < COUNT_OF(field->pieces);
         count++) {
        uint64_t shift =
            scanner_take_number(&scanner, "the position of a bit", 0, 8 * MOST_INSTRUCTION_BYTES - 1);
        scanner_expect(&scanner, ":");
        field->pieces[count] = (FieldPiece){
            (uint8_t)shift, (uint8_t)scanner_take_number(&scanner, "a width", 1, MIN(64 - shift % 64, 32))};
        width += field->pieces[count].width;
        has_more = count + 1 < COUNT_OF(field->pieces) && scanner_accept(&scanner, ",");
    }
    if (field->class_id)
        field->range.bits = (uint8_t)MIN(width, 16);
    if (scanner_finish(&scanner) && width > field->range.bits)
        fail(d->context, value_location(d, text), "the pieces hold %u bits, which is more than the value has",
             width);
    field->range.scale_log2 =
        width ? (uint8_t)(field->range.bits - width) : 0; /* Unencoded low bits are zero. */
}

/* Reads a field's ELF relocation types: either one type, for an address without a target flag, or a map from
 * target flags to types, in which the key `none` means no flag. */
static void read_relocations(Description *d, const Field *relocations, OperandField *field)
{
    if (relocations->kind != FIELD_MAP) {
        field->relocations[0] = (uint8_t)read_number(d, relocations, 1, UINT8_MAX);
        return;
    }
    FOR_EACH_FIELD (relocation, relocations) {
        Scanner key = scan_key(d, relocation);
        unsigned flag = text_is(relocation->key, "none") ? 0 : scan_modifier(&key, &d->target, false);
        field->relocations[flag] = (uint8_t)read_number(d, relocation, 1, UINT8_MAX);
    }
}

/* Fills in the field's assembly name for each register number. If registers of the class share a number, the
 * last one wins. */
static void name_registers(Description *d, OperandField *field)
{
    const RegisterClass *registers = &d->target.classes.items[field->class_id];
    uint32_t count = 1U << MIN(field->range.bits, 8);
    const char **words = ARENA_ARRAY(d->arena, const char *, count);
    for (uint32_t i = 0; words && i < count; i++)
        words[i] = "";
    for (uint32_t i = 0; words && i < registers->members.count; i++) {
        const PhysicalRegister *reg =
            &d->target.registers.items[physical_number(registers->members.items[i])];
        if (reg->number < count)
            words[reg->number] = reg->assembly_name ? reg->assembly_name : reg->name.data;
    }
    field->words.items = words;
    field->words.count = words ? count : 0;
}

void read_field(Description *d, const Field *entry)
{
    OperandField *field = ARENA_NEW(d->arena, OperandField);
    if (!field)
        return;
    field->name = checked_name(d, entry->key, key_location(d, entry));
    field->number = (uint8_t)d->target.fields.count;
    if (find_field(&d->target, field->name) || operand_type_named(&d->target, field->name))
        fail(d->context, key_location(d, entry),
             "a field, a class or a type of operand has this name already");
    check_limit(d, key_location(d, entry), d->target.fields.count + 1, MOST_FIELDS, "fields");
    read_field_layout(d, entry->kind == FIELD_MAP ? required_key(d, entry, "is") : entry, field);
    for (const Field *key = entry->kind == FIELD_MAP ? entry->first : NULL; key; key = key->next) {
        if (text_is(key->key, "relocation"))
            read_relocations(d, key, field);
        else if (text_is(key->key, "operand"))
            field->operand_type = (uint8_t)operand_type_named(&d->target, key->text);
        else if (!text_is(key->key, "is"))
            read_setting(d, key, operand_field_members, field);
        if (!field->operand_type)
            fail(d->context, value_location(d, key), "expected imm, block or any");
    }
    if (field->class_id && !field->notation && !field->words.count && !d->context->failed)
        name_registers(d, field);
    APPEND(d, d->target.fields, field);
}

/* ---- Operand lists ----
 *
 *     list    = [operand {"," operand} "="] [operand {"," operand}] [";" {property}]
 *     operand = ["encoded" | "early-clobber"] [name ":"] (field | class | "imm" | "block" | "any")
 *             | ("implicit" | "implicit-def") "$" registers
 *
 * A field names its operand unless a name is given. A source with the name of the first result is tied to it.
 */

typedef struct OperandList {
    TargetSignature signature;
    unsigned count; /* With the operands that are only encoded, which MIR does not have. */
    RegisterList implicit_defs, implicit_uses;
} OperandList;

static void fail_unknown_operand(const Target *target, Scanner *scanner, Text word)
{
    Nearest nearest = {word};
    for (uint32_t i = 0; i < target->fields.count; i++)
        nearest_offer(&nearest, target->fields.items[i]->name);
    for (uint32_t i = 1; i < target->classes.count; i++)
        nearest_offer(&nearest, target->classes.items[i].name);
    nearest_offer(&nearest, TEXT("imm"));
    nearest_offer(&nearest, TEXT("block"));
    nearest_offer(&nearest, TEXT("any"));
    scanner_fail_unknown(scanner, "field or class", &nearest);
}

/* The position of the first operand with this name; -1 if there is none. */
static int find_operand(const TargetSignature *signature, Text name)
{
    for (int i = 0; i < MOST_TARGET_OPERANDS; i++)
        if (signature->names[i] && text_is(name, signature->names[i]))
            return i;
    return -1;
}

static void scan_explicit_operand(Description *d, Scanner *scanner, OperandList *list)
{
    TargetSignature *signature = &list->signature;
    const char *start = scanner->at;
    bool is_only_encoded = scanner_accept_word(scanner, "encoded");
    bool is_early = scanner_accept_word(scanner, "early-clobber");
    Text name = scanner_take_word(scanner, "an operand"), word = name;
    bool is_named = scanner_accept(scanner, ":");
    if (is_named)
        word = scanner_take_word(scanner, "a field or a class");
    int earlier = find_operand(signature, name);
    bool is_tied = earlier == 0 && signature->def_count && !signature->tied && !is_named;
    const OperandField *field = is_tied ? signature->fields[0] : find_field(&d->target, word);
    unsigned type = is_tied ? signature->operands[0]
                    : field ? field->operand_type
                            : operand_type_named(&d->target, word);
    if (!type)
        fail_unknown_operand(&d->target, scanner, word);
    else if (earlier >= 0 && !is_tied)
        scanner_fail(scanner, start,
                     "an operand has this name already; only the first result can be tied to a source");
    else if (list->count == MOST_TARGET_OPERANDS)
        scanner_fail(scanner, start, "an instruction has at most %d operands", MOST_TARGET_OPERANDS);
    else if (!is_only_encoded && list->count > signature->operand_count)
        scanner_fail(scanner, start, "operands that are only encoded must come last");
    if (scanner_has_failed(scanner))
        return;
    unsigned position = list->count++;
    signature->names[position] = is_named || field || is_tied ? text_copy(d->arena, name).data : NULL;
    signature->fields[position] = field;
    signature->early_clobbers |= (uint8_t)(is_early ? 1U << position : 0);
    signature->tied = is_tied ? (uint8_t)position : signature->tied;
    if (!is_only_encoded)
        signature->operands[signature->operand_count++] = (uint8_t)type;
}

static void scan_operands(Description *d, Scanner *scanner, OperandList *list)
{
    if (scanner_at_end(scanner) || scanner_sees(scanner, ";"))
        return;
    do {
        bool is_def = scanner_accept_word(scanner, "implicit-def");
        if (!is_def && !scanner_accept_word(scanner, "implicit"))
            scan_explicit_operand(d, scanner, list);
        else if (scanner_expect(scanner, "$"))
            scan_registers(d, scanner, is_def ? &list->implicit_defs : &list->implicit_uses);
    } while (scanner_accept(scanner, ","));
}

static unsigned scan_property(Scanner *scanner)
{
    static const struct {
        const char *name;
        unsigned properties;
    } words[] = {
        {"loads", LOADS},
        {"stores", STORES},
        {"effects", EFFECTS},
        {"calls", CALLS | EFFECTS},
        {"branches", TERMINATES},
        {"jumps", TERMINATES | BARRIER},
        {"returns", TERMINATES | BARRIER | RETURNS},
        {"commutes", COMMUTES},
        {"opaque", OPAQUE},
    };
    Nearest nearest = {scanner_take_word(scanner, "a property")};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (text_is(nearest.written, words[i].name))
            return words[i].properties;
        nearest_offer(&nearest, text_of(words[i].name));
    }
    return scanner_fail_unknown(scanner, "property", &nearest);
}

static const Register *ended_list(Description *d, RegisterList list)
{
    return list.count && ARRAY_PUSH(d->arena, list, NO_REGISTER) ? list.items : NULL;
}

static const TargetSignature *read_operand_list(Description *d, const Field *text, unsigned *properties)
{
    Scanner scanner = scan_field(d, text);
    OperandList list = {0};
    TargetSignature *signature = &list.signature;
    scan_operands(d, &scanner, &list);
    if (scanner_accept(&scanner, "=")) {
        signature->def_count = signature->operand_count;
        for (unsigned i = 0; i < signature->def_count; i++)
            if (signature->operands[i] >= OPERAND_TYPE_IMMEDIATE)
                fail(d->context, value_location(d, text), "a result must be a class");
        scan_operands(d, &scanner, &list);
    }
    for (bool has_more = scanner_accept(&scanner, ";"); has_more && !scanner_at_end(&scanner);)
        *properties |= scan_property(&scanner);
    if (signature->early_clobbers >> signature->def_count)
        fail(d->context, value_location(d, text), "only a result can be an early clobber");
    bool has_two_sources = signature->def_count == 1 && signature->operand_count >= 3 &&
                           signature->operands[1] == signature->operands[2];
    if ((*properties & COMMUTES) && !has_two_sources)
        fail(d->context, value_location(d, text),
             "only an instruction with one result and two sources of one class commutes");
    signature->implicit_defs = ended_list(d, list.implicit_defs);
    signature->implicit_uses = ended_list(d, list.implicit_uses);
    return scanner_finish(&scanner) ? arena_duplicate(d->arena, signature, sizeof *signature) : NULL;
}

/* ---- Instructions ---- */

/* Reads an instruction's assembly syntax, and replaces each $name by $ and the operand's position. */
static const char *read_syntax(Description *d, const Field *text, const TargetSignature *signature)
{
    Scanner scanner = scan_field(d, text);
    Buffer syntax = buffer_make(d->context);
    while (!scanner_at_end(&scanner)) {
        put_char(&syntax, *scanner.at);
        if (*scanner.at++ != '$')
            continue;
        Nearest nearest = {scanner_peek_name(&scanner, "")};
        int position = find_operand(signature, nearest.written);
        for (int i = 0; i < MOST_TARGET_OPERANDS; i++)
            nearest_offer(&nearest, text_of(signature->names[i]));
        if (position < 0)
            scanner_fail_unknown(&scanner, "operand", &nearest);
        else if (!signature->fields[position])
            scanner_fail(&scanner, scanner.at, "this operand needs a field");
        put_char(&syntax, (char)('0' + position));
        scanner.at += nearest.written.length;
    }
    const char *result = text_copy(d->arena, (Text){syntax.data, syntax.length}).data;
    buffer_release(&syntax);
    return result;
}

static const Rewrite *read_expansion(Description *d, const Field *entry, const Field *text,
                                     const TargetSignature *signature)
{
    Rewrite *expansion = new_rewrite(d, entry->key.data, d->file->name, text->line + 1);
    if (!expansion)
        return NULL;
    if (!parse_expansion(&d->names, text_of_field(d, text), signature, expansion))
        return NULL;
    FOR_EACH_STEP (step, expansion) {
        /* If a step is an assignment, its instruction is the next node. */
        if (!encoding_of(&d->mc, step[step->kind == TREE_ASSIGN].opcode)->has_bits)
            fail(d->context, value_location(d, text),
                 "an expansion consists of earlier instructions that have 'bits'");
    }
    return expansion;
}

/* Reads an instruction's encoding. `bits` is a number, or a pair of numbers for an instruction of two units
 * (the `unit` of the section `output`). A pseudo-instruction has an expansion and perhaps a syntax, or at
 * most a `size`. finish_output fills in a size that is left at 0. */
static Encoding read_encoding(Description *d, const Field *entry, const TargetSignature *signature,
                              AssemblyForm *form)
{
    const Field *size = field_find(entry, TEXT("size")), *expands = field_find(entry, TEXT("expands"));
    const Field *bits = field_find(entry, TEXT("bits")), *syntax = field_find(entry, TEXT("syntax"));
    Encoding encoding = {size ? (uint8_t)read_number(d, size, 1, MOST_INSTRUCTION_BYTES) : 0};
    lay_out_encoding(&encoding, signature);
    if (expands && (bits || size))
        fail(d->context, key_location(d, expands),
             "an instruction that expands has no 'bits' or 'size' of its own");
    if (expands) {
        form->expansion = read_expansion(d, entry, expands, signature);
    } else if (bits || syntax) {
        encoding.has_bits = true;
        bits = required_key(d, entry, "bits");
        bool is_pair =
            bits->kind == FIELD_LIST && bits->first && bits->first->next && !bits->first->next->next;
        encoding.bits = (uint64_t)read_number(d, is_pair ? bits->first : bits, INT64_MIN, INT64_MAX);
        encoding.second_bits =
            is_pair ? (uint64_t)read_number(d, bits->first->next, INT64_MIN, INT64_MAX) : 0;
        syntax = required_key(d, entry, "syntax");
    }
    form->syntax = syntax ? read_syntax(d, syntax, signature) : NULL;
    return encoding;
}

static const Rewrite *read_means(Description *d, const Field *entry, const TargetSignature *signature)
{
    const Field *text = field_find(entry, TEXT("means"));
    Rewrite *means = text ? new_rewrite(d, entry->key.data, d->file->name, text->line + 1) : NULL;
    if (!means)
        return NULL;
    return parse_means(&d->names, text_of_field(d, text), signature, means) ? means : NULL;
}

void read_opcode_entry(Description *d, const Field *entry)
{
    static const char *const keys[] = {"operands", "bits", "size", "syntax", "expands", "means", NULL};
    Text name = checked_name(d, entry->key, key_location(d, entry));
    if (find_opcode(&d->names, name))
        fail(d->context, key_location(d, entry), "an instruction is named %s already", name.data);
    check_limit(d, key_location(d, entry), d->target.opcodes.count + 1, MOST_INSTRUCTIONS, "instructions");
    bool is_map = entry->kind == FIELD_MAP && expect_map(d, entry, "key of an instruction", keys);
    unsigned properties = 0;
    const TargetSignature *signature =
        read_operand_list(d, is_map ? required_key(d, entry, "operands") : entry, &properties);
    if (!signature)
        return;
    /* The verifier does not check the operands of an instruction without a signature. */
    add_opcode(d, name, properties & ~(unsigned)OPAQUE, properties & OPAQUE ? NULL : signature);
    if (!is_map || d->context->failed)
        return;
    uint32_t last = d->target.opcodes.count - 1;
    ((Encoding *)d->mc.encodings.items)[last] =
        read_encoding(d, entry, signature, (AssemblyForm *)&d->mc.forms.items[last]);
    ((TargetOpcode *)d->target.opcodes.items)[last].means = read_means(d, entry, signature);
}

void read_alias(Description *d, const Field *entry)
{
    static const char *const keys[] = {"of", "syntax", "with", "is_printed", NULL};
    if (!expect_map(d, entry, "key of an alias", keys))
        return;
    Scanner name = scan_field(d, required_key(d, entry, "of"));
    Alias alias = {scan_opcode(&name, &d->names)};
    if (!scanner_finish(&name) || alias.opcode < FIRST_TARGET_OPCODE ||
        !form_of(&d->mc, alias.opcode)->syntax || !target_opcode(&d->target, alias.opcode)->signature) {
        fail(d->context, value_location(d, entry), "an alias is for an instruction that has a syntax");
        return;
    }
    const TargetSignature *signature = target_opcode(&d->target, alias.opcode)->signature;
    const Field *is_printed = field_find(entry, TEXT("is_printed")),
                *values = field_find(entry, TEXT("with"));
    alias.syntax = read_syntax(d, required_key(d, entry, "syntax"), signature);
    alias.is_printed = is_printed && read_truth(d, is_printed);
    FOR_EACH_FIELD (value, values) {
        int position = find_operand(signature, value->key);
        if (position < 0)
            fail(d->context, key_location(d, value), "expected the name of an operand");
        else
            alias.operands[position] = read_number(d, value, INT64_MIN, INT64_MAX);
    }
    APPEND(d, d->mc.aliases, alias);
}
