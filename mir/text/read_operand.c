/* Reads types and operands. */
#include "mir/text/parser.h"

#include "support/limits.h"

/* ---- Types ---- */

static bool parse_element_type(Parser *parser, uint32_t most_bits, Type *type)
{
    char letter = *parser->at;
    uint64_t number = 0;
    if ((letter != 's' && letter != 'p') || !is_digit(parser->at[1]))
        return parser_expected(parser, "a type such as s32, p0 or <4 x s8>");
    parser->at++;
    if (!parse_unsigned(parser, letter == 's' ? most_bits : LIMIT_ADDRESS_SPACE, &number))
        return false;
    *type =
        letter == 's' ? scalar_type(number) : layout_pointer_type(&parser->module->layout, (uint32_t)number);
    return true;
}

bool parse_type(Parser *parser, uint32_t most_bits, Type *type)
{
    const char *start = parser->at;
    if (!accept(parser, "<"))
        return parse_element_type(parser, most_bits, type);
    bool is_scalable = accept_word(parser, "vscale");
    uint64_t lanes = 0;
    if ((is_scalable && !expect(parser, "x")) || !parse_unsigned(parser, LIMIT_LANES, &lanes) ||
        !expect(parser, "x") || !parse_element_type(parser, most_bits, type) || !expect(parser, ">"))
        return false;
    if (lanes + is_scalable < 2 || !type_bits(*type))
        return parser_fail(parser, start, "a vector has at least two lanes, of at least one bit");
    if (lanes * type_bits(*type) > most_bits)
        return parser_fail(parser, start, "this vector is above the limit of %u bits", most_bits);
    *type = is_scalable ? GISEL_SCALABLE_VECTOR(lanes, *type) : GISEL_VECTOR(lanes, *type);
    return true;
}

/* ---- Registers ---- */

/* A register's name ends at a point, where its subregister starts. Leaves the cursor just after it. */
static bool scan_register(Parser *parser, Register *reg)
{
    char sigil = *parser->at;
    if (sigil != '%' && sigil != '$')
        return parser_expected(parser, "a register");
    parser->at++;
    if (sigil == '%' && is_digit(*parser->at)) {
        uint64_t number = 0;
        return scan_unsigned(parser, INT32_MAX, &number) &&
               (*reg = numbered_register(parser, (uint32_t)number));
    }
    Text word = word_at(parser->at), name = text_split(&word, '.');
    parser->at += name.length;
    if (sigil == '%')
        return name.length ? (*reg = named_register(parser, name)) != NO_REGISTER
                           : parser_expected(parser, "the number or name of a register");
    *reg =
        text_equal(name, TEXT("noreg")) ? NO_REGISTER : PHYSICAL(resolve_name(parser, NAME_REGISTER, name));
    return *reg != PHYSICAL(0);
}

bool parse_register(Parser *parser, Register *reg)
{
    if (!scan_register(parser, reg))
        return false;
    skip_to(parser, parser->at);
    return true;
}

static bool parse_tie_or_type(Parser *parser, Operand *operand)
{
    const char *start = parser->at;
    if (accept_word(parser, "tied-def")) {
        uint64_t position = 0;
        bool is_read = parse_unsigned(parser, UINT32_MAX, &position);
        operand->flags |= IS_TIED;
        operand->tied_to = (uint32_t)position;
        return is_read;
    }
    Type type = NO_TYPE;
    if (!parse_type(parser, LIMIT_VALUE_BITS, &type))
        return false;
    if (!is_virtual(operand->reg))
        return parser_fail(parser, start, "only a virtual register has a type");
    VirtualRegister *info = register_info(parser->function, operand->reg);
    if (info->type != NO_TYPE && info->type != type)
        return parser_fail(parser, start, "this register already has another type");
    info->type = type;
    return true;
}

bool parse_register_operand(Parser *parser, unsigned flags, Operand *operand)
{
    *operand = register_operand(NO_REGISTER, flags | take_flags(parser, register_flag_names));
    if (accept_word(parser, "_"))
        return true;
    if (!parse_register(parser, &operand->reg))
        return false;
    if (accept(parser, ".") &&
        !(operand->modifier = (uint8_t)resolve_name(parser, NAME_SUBREGISTER, take_word(parser))))
        return false;
    if (!starts_with(parser->at, "::") && accept(parser, ":")) {
        if (!is_virtual(operand->reg))
            return parser_fail(parser, parser->at, "only a virtual register has a class or bank");
        if (!constrain_register(parser, operand->reg, take_word(parser)))
            return false;
    }
    while (accept(parser, "("))
        if (!parse_tie_or_type(parser, operand) || !expect(parser, ")"))
            return false;
    return true;
}

/* ---- References ---- */

/* Such as %stack.0.name. The name after the number is only a reminder. */
static bool parse_index(Parser *parser, const char *prefix, const NumberMap *map, uint32_t *index)
{
    const char *start = parser->at;
    uint64_t number = 0;
    parser->at += strlen(prefix);
    if (!scan_unsigned(parser, UINT32_MAX, &number))
        return false;
    uint32_t found = number_map_find(map, (uint32_t)number);
    if (!found)
        return parser_fail(parser, start, "the function has no %s%u", prefix, (unsigned)number);
    *index = found - 1;
    skip_to(parser, parser->at + (*parser->at == '.' ? word_at(parser->at).length : 0));
    return true;
}

bool parse_block_reference(Parser *parser, Block **block)
{
    uint32_t index = 0;
    if (!starts_with(parser->at, "%bb."))
        return parser_expected(parser, "a block such as %bb.1");
    if (!parse_index(parser, "%bb.", &parser->block_numbers, &index))
        return false;
    *block = parser->blocks.items[index];
    return true;
}

/* Without an IR document, naming a global is all that it takes to declare it. */
static bool parse_global(Parser *parser, Symbol **symbol)
{
    Module *module = parser->module;
    const char *start = parser->at;
    Text spelling = {0};
    if (!expect(parser, "@") || !parse_spelling(parser, &spelling))
        return false;
    if ((*symbol = module_find_symbol(module, spelling)))
        return true;
    if (parser->has_ir)
        return parser_fail(parser, start, "the IR document has no global @%.*s", TEXT_FORMAT(spelling));
    return (*symbol = module_symbol(module, text_copy(&module->arena, spelling)));
}

static bool parse_block_address(Parser *parser, Operand *operand)
{
    Label *label = ARENA_NEW(&parser->function->arena, Label);
    *operand = (Operand){.kind = OPERAND_BLOCK_ADDRESS, .offset = 0, .label = label};
    return label && expect(parser, "(") && parse_global(parser, &label->symbol) && expect(parser, ",") &&
           expect(parser, "%ir-block.") && parse_spelling(parser, &label->block) && expect(parser, ")") &&
           parse_offset(parser, &operand->offset);
}

static bool parse_external(Parser *parser, Operand *operand)
{
    Text spelling = {0};
    if (!expect(parser, "&") || !parse_spelling(parser, &spelling))
        return false;
    *operand = text_operand(OPERAND_EXTERNAL, name_of_spelling(&parser->function->arena, spelling));
    return parse_offset(parser, &operand->offset);
}

static bool parse_opaque(Parser *parser, OperandKind kind, Operand *operand)
{
    *operand = text_operand(kind, TEXT(""));
    return parse_item(parser, &operand->text);
}

static bool parse_after_percent(Parser *parser, Opcode opcode, Operand *operand)
{
    const struct {
        const char *prefix;
        OperandKind kind;
        const NumberMap *map;
    } lists[] = {{"%stack.", OPERAND_STACK, &parser->stack},
                 {"%fixed-stack.", OPERAND_FIXED_STACK, &parser->fixed_stack},
                 {"%const.", OPERAND_CONSTANT_POOL, &parser->constants},
                 {"%jump-table.", OPERAND_JUMP_TABLE, &parser->jump_tables}};
    if (starts_with(parser->at, "%bb.")) {
        *operand = block_operand(NULL);
        return parse_block_reference(parser, &operand->block);
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (starts_with(parser->at, lists[i].prefix)) {
            *operand = index_operand(lists[i].kind, 0);
            return parse_index(parser, lists[i].prefix, lists[i].map, &operand->index) &&
                   (lists[i].kind != OPERAND_CONSTANT_POOL || parse_offset(parser, &operand->offset));
        }
    }
    if (!starts_with(parser->at, "%subreg."))
        return parse_register_operand(parser, 0, operand);
    if (parser->module->target->foreign && !is_subregister_position(opcode, parser->operands.count))
        return parse_opaque(parser, OPERAND_OPAQUE, operand);
    accept(parser, "%subreg.");
    *operand = immediate_operand(resolve_name(parser, NAME_SUBREGISTER, take_word(parser)));
    return operand->immediate;
}

/* ---- The other operands ---- */

/* Where a number stands for a foreign subregister or class, or llc explains it in a comment, only its own
 * text can say so again. */
static bool parse_immediate(Parser *parser, Opcode opcode, Operand *operand)
{
    const char *start = parser->at;
    *operand = immediate_operand(0);
    if (!parse_signed(parser, &operand->immediate))
        return false;
    bool is_explained =
        opcode >= FIRST_TARGET_OPCODE && starts_with(start + strspn(start, "-0123456789"), " /*");
    if (parser->module->target->foreign && (is_explained || opcode == INLINEASM || opcode == INLINEASM_BR ||
                                            is_subregister_position(opcode, parser->operands.count))) {
        parser->at = start;
        return parse_opaque(parser, OPERAND_OPAQUE, operand);
    }
    return true;
}

static bool parse_condition(Parser *parser, bool is_float, Operand *operand)
{
    Condition condition;
    if (!expect(parser, "("))
        return false;
    Text name = take_word(parser);
    if (!condition_from_name(name, is_float, &condition))
        return parser_fail(parser, name.data, "expected a condition such as %s",
                           is_float ? "oeq or ult" : "eq or slt");
    *operand = condition_operand(condition);
    return expect(parser, ")");
}

static bool parse_shuffle_mask(Parser *parser, Operand *operand)
{
    ARRAY(int32_t) mask = {0};
    if (!expect(parser, "("))
        return false;
    do {
        uint64_t lane = 0;
        bool is_undefined = accept_word(parser, "undef") || accept_word(parser, "-1");
        if ((!is_undefined && !parse_unsigned(parser, INT32_MAX, &lane)) ||
            !ARRAY_PUSH(&parser->function->arena, mask, is_undefined ? -1 : (int32_t)lane))
            return false;
    } while (accept(parser, ","));
    *operand = (Operand){.kind = OPERAND_SHUFFLE_MASK, .offset = mask.count, .mask = mask.items};
    return expect(parser, ")");
}

static bool parse_after_word(Parser *parser, Operand *operand)
{
    const char *start = parser->at;
    if (starts_typed_number(start))
        return parse_typed_number(parser, operand);
    unsigned flags = take_flags(parser, register_flag_names);
    if (flags || text_equal(word_at(start), TEXT("_")))
        return parse_register_operand(parser, flags, operand);
    if (accept_word(parser, "intpred") || accept_word(parser, "floatpred"))
        return parse_condition(parser, *start == 'f', operand);
    if (accept_word(parser, "shufflemask"))
        return parse_shuffle_mask(parser, operand);
    if (accept_word(parser, "blockaddress"))
        return parse_block_address(parser, operand);
    if (accept_word(parser, "intrinsic")) {
        *operand = text_operand(OPERAND_INTRINSIC, TEXT(""));
        return expect(parser, "(") && expect(parser, "@") && parse_spelling(parser, &operand->text) &&
               expect(parser, ")");
    }
    if (starts_with(start, "csr") || starts_with(start, "CustomRegMask("))
        return parse_opaque(parser, OPERAND_REGISTER_MASK, operand);
    if (starts_with(start, "distinct "))
        return parse_opaque(parser, OPERAND_METADATA, operand);
    Text word = word_at(start);
    if (word.length && (start[word.length] == '(' || parser->module->target->foreign))
        return parse_opaque(parser, OPERAND_OPAQUE, operand);
    return parser_expected(parser, "an operand");
}

static bool parse_plain_operand(Parser *parser, Opcode opcode, Operand *operand)
{
    switch (*parser->at) {
    case '%':
        return is_digit(parser->at[1]) ? parse_register_operand(parser, 0, operand)
                                       : parse_after_percent(parser, opcode, operand);
    case '$': return parse_register_operand(parser, 0, operand);
    case '&': return parse_external(parser, operand);
    case '!': return parse_opaque(parser, OPERAND_METADATA, operand);
    case '<': return parse_opaque(parser, OPERAND_OPAQUE, operand);
    case '@':
        *operand = global_operand(NULL);
        return parse_global(parser, &operand->symbol) && parse_offset(parser, &operand->offset);
    default:
        return is_digit(*parser->at) || *parser->at == '-' ? parse_immediate(parser, opcode, operand)
                                                           : parse_after_word(parser, operand);
    }
}

/* All the flags in the brackets count as one name. */
bool parse_operand(Parser *parser, Opcode opcode, Operand *operand)
{
    const char *start = parser->at;
    if (!accept(parser, "target-flags("))
        return parse_plain_operand(parser, opcode, operand);
    Text first = word_at(parser->at), last;
    do
        last = take_word(parser);
    while (last.length && accept(parser, ","));
    uint32_t flag =
        resolve_name(parser, NAME_OPERAND_FLAG, text_between(first.data, last.data + last.length));
    if (!flag || !expect(parser, ")") || !parse_plain_operand(parser, opcode, operand))
        return false;
    if (operand->kind == OPERAND_REGISTER || operand->kind == OPERAND_FLOAT)
        return parser_fail(parser, start, "this operand cannot have target flags");
    operand->modifier = (uint8_t)flag;
    return true;
}
