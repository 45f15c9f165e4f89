/* The MIR grammar of types and operands. The first character of an operand mostly decides its kind. */
#include "mir/text/parser.h"

#include "support/limits.h"

static bool parse_element_type(MirParser *parser, uint32_t most_bits, Type *type)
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

/* element | <N x element> | <vscale x N x element> */
bool parse_type(MirParser *parser, uint32_t most_bits, Type *type)
{
    const char *start = parser->at;
    if (!accept(parser, "<"))
        return parse_element_type(parser, most_bits, type);
    bool is_scalable = accept_word(parser, "vscale");
    uint64_t lanes = 0;
    if ((is_scalable && !expect(parser, "x")) || !parse_unsigned(parser, LIMIT_LANES, &lanes) ||
        !expect(parser, "x") || !parse_element_type(parser, most_bits, type) || !expect(parser, ">"))
        return false;
    if (lanes < (is_scalable ? 1 : 2) || !type_bits(*type))
        return parser_fail(parser, start, "a vector has at least two lanes, of at least one bit");
    if (lanes * type_bits(*type) > most_bits)
        return parser_fail(parser, start, "this vector is above the limit of %u bits", most_bits);
    *type = is_scalable ? GISEL_SCALABLE_VECTOR(lanes, *type) : GISEL_VECTOR(lanes, *type);
    return true;
}

/* Leaves the cursor directly after the name, which ends at a dot because a subregister may follow. */
static inline bool scan_register(MirParser *parser, Register *reg)
{
    char sigil = *parser->at;
    if (sigil != '%' && sigil != '$')
        return parser_expected(parser, "a register");
    parser->at++;
    if (sigil == '%' && is_digit(*parser->at)) {
        uint64_t number = 0;
        if (!scan_unsigned(parser, INT32_MAX, &number))
            return false;
        *reg = number_map_find(&parser->registers, (uint32_t)number);
        if (!*reg)
            *reg = add_numbered_register(parser, (uint32_t)number);
        return *reg != NO_REGISTER;
    }
    Text word = word_at(parser->at), name = text_split(&word, '.');
    parser->at += name.length;
    if (sigil == '$') {
        *reg = text_is(name, "noreg") ? NO_REGISTER : PHYSICAL(resolve_name(parser, NAME_REGISTER, name));
        return *reg != PHYSICAL(0);
    }
    if (!name.length)
        return parser_expected(parser, "the number or name of a register");
    *reg = named_register(parser, name);
    return *reg != NO_REGISTER;
}

bool parse_register(MirParser *parser, Register *reg)
{
    if (!scan_register(parser, reg))
        return false;
    skip_to(parser, parser->at);
    return true;
}

static bool parse_tie_or_type(MirParser *parser, Operand *operand)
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

/* flags (_ | register [.subregister] [:class-or-bank] {(type) | (tied-def N)}) */
bool parse_register_operand(MirParser *parser, unsigned flags, Operand *operand)
{
    *operand = register_operand(NO_REGISTER, flags | take_flags(parser, register_flag_names));
    if (accept_word(parser, "_"))
        return true;
    Register reg = NO_REGISTER;
    if (!scan_register(parser, &reg))
        return false;
    operand->reg = reg;
    skip_to(parser, parser->at);
    if (accept(parser, ".")) {
        operand->modifier = (uint8_t)resolve_name(parser, NAME_SUBREGISTER, take_word(parser));
        if (!operand->modifier)
            return false;
    }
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

/* Parses a reference such as %stack.0.name. The name after the number is redundant, and is skipped. */
static inline bool parse_index(MirParser *parser, const char *prefix, const NumberMap *map, uint32_t *index)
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

bool parse_block_reference(MirParser *parser, Block **block)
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
static bool parse_global(MirParser *parser, Symbol **symbol)
{
    Module *module = parser->module;
    const char *start = parser->at;
    Text spelling = {0};
    if (!expect(parser, "@") || !parse_spelling(parser, &spelling))
        return false;
    *symbol = module_find_symbol(module, spelling);
    if (!*symbol && parser->has_ir)
        return parser_fail(parser, start, "the IR document has no global @%.*s", TEXT_FORMAT(spelling));
    if (!*symbol)
        *symbol = module_symbol(module, text_copy(&module->arena, spelling));
    return *symbol != NULL;
}

static bool parse_block_address(MirParser *parser, Operand *operand)
{
    Label *label = ARENA_NEW(&parser->function->arena, Label);
    *operand = (Operand){.kind = OPERAND_BLOCK_ADDRESS, .offset = 0, .label = label};
    return label && expect(parser, "(") && parse_global(parser, &label->symbol) && expect(parser, ",") &&
           expect(parser, "%ir-block.") && parse_spelling(parser, &label->block) && expect(parser, ")") &&
           parse_offset(parser, &operand->offset);
}

static bool parse_external(MirParser *parser, Operand *operand)
{
    Text spelling = {0};
    if (!expect(parser, "&") || !parse_spelling(parser, &spelling))
        return false;
    *operand = text_operand(OPERAND_EXTERNAL, name_of_spelling(&parser->function->arena, spelling));
    return parse_offset(parser, &operand->offset);
}

static bool parse_opaque(MirParser *parser, OperandKind kind, Operand *operand)
{
    *operand = text_operand(kind, TEXT(""));
    return parse_item(parser, &operand->text);
}

/* Parses an operand that starts with %: a block, a stack object, a constant, a jump table, a subregister
 * index or a named register. */
static bool parse_after_percent(MirParser *parser, Opcode opcode, Operand *operand)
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

/* On a foreign target, an immediate stays verbatim text if it stands for a subregister or a register class,
 * or if llc explains it in a comment. gisel could not print the name or the comment again from the number. */
static bool parse_immediate(MirParser *parser, Opcode opcode, Operand *operand)
{
    const char *start = parser->at;
    *operand = immediate_operand(0);
    if (!parse_signed(parser, &operand->immediate))
        return false;
    if (!parser->module->target->foreign)
        return true;
    bool is_explained =
        opcode >= FIRST_TARGET_OPCODE && starts_with(start + strspn(start, "-0123456789"), " /*");
    if (is_explained || opcode == INLINEASM || opcode == INLINEASM_BR ||
        is_subregister_position(opcode, parser->operands.count)) {
        parser->at = start;
        return parse_opaque(parser, OPERAND_OPAQUE, operand);
    }
    return true;
}

static bool parse_condition(MirParser *parser, bool is_float, Operand *operand)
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

static bool parse_shuffle_mask(MirParser *parser, Operand *operand)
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

/* Parses an operand that starts with a word: a type, a register flag or a keyword. */
static bool parse_after_word(MirParser *parser, Operand *operand)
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

static inline bool parse_plain_operand(MirParser *parser, Opcode opcode, Operand *operand)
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

/* target-flags(a, b) operand. The whole list of flags counts as one name in the target's table. */
static bool parse_flagged_operand(MirParser *parser, Opcode opcode, Operand *operand)
{
    const char *start = parser->at;
    accept(parser, "target-flags(");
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

bool parse_operand(MirParser *parser, Opcode opcode, Operand *operand)
{
    return starts_with(parser->at, "target-flags(") ? parse_flagged_operand(parser, opcode, operand)
                                                    : parse_plain_operand(parser, opcode, operand);
}
