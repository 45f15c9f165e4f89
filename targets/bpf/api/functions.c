/* Programs, subprograms and kfuncs, from their declarations in C. The IR's types would not do: the verifier
 * tells the context by the name of its struct, and libbpf compares what a kfunc's pointers point to. */
#include "targets/bpf/api/describe.h"

typedef struct Parser {
    IrBuilder *ir;
    const char *declaration, *at;
    Text word; /* The next name or character; empty at the end. */
} Parser;

/* A result or a parameter. */
typedef struct Declared {
    Text name;
    gisel_ir_type *type;
    MetadataReference node;
    bool is_narrow, is_signed;
} Declared;

typedef struct IntegerType {
    const char *name;
    unsigned bits;
    const char *encoding;
} IntegerType;

// clang-format off
static const IntegerType integers[] = {
    {"u8", 8, "unsigned"},      {"u16", 16, "unsigned"},      {"u32", 32, "unsigned"},      {"u64", 64, "unsigned"},
    {"s8", 8, "signed"},        {"s16", 16, "signed"},        {"s32", 32, "signed"},        {"s64", 64, "signed"},
    {"uint8_t", 8, "unsigned"}, {"uint16_t", 16, "unsigned"}, {"uint32_t", 32, "unsigned"}, {"uint64_t", 64, "unsigned"},
    {"int8_t", 8, "signed"},    {"int16_t", 16, "signed"},    {"int32_t", 32, "signed"},    {"int64_t", 64, "signed"},
    {"size_t", 64, "unsigned"}, {"bool", 8, "boolean"},       {"_Bool", 8, "boolean"},
};

/* By the logarithm of their bytes; signed, then unsigned. */
static const IntegerType keyword_integers[][2] = {
    {{"char", 8, "signed"},   {"unsigned char", 8, "unsigned"}},
    {{"short", 16, "signed"}, {"unsigned short", 16, "unsigned"}},
    {{"int", 32, "signed"},   {"unsigned int", 32, "unsigned"}},
    {{"long", 64, "signed"},  {"unsigned long", 64, "unsigned"}},
};
// clang-format on

static void next_word(Parser *parser)
{
    const char *start = parser->at + strspn(parser->at, " \t\r\n");
    size_t length = strspn(start, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    parser->word = (Text){start, length ? length : *start != '\0'};
    parser->at = start + parser->word.length;
}

static bool accept(Parser *parser, const char *word)
{
    if (!text_is(parser->word, word))
        return false;
    next_word(parser);
    return true;
}

static void expected(const Parser *parser, const char *what)
{
    ir_misuse(parser->ir, "in the declaration '%s': expected %s %s%.*s%s", parser->declaration, what,
              parser->word.length ? "at '" : "at the end", TEXT_FORMAT(parser->word),
              parser->word.length ? "'" : "");
}

/* Empty if none follows. */
static Text accept_name(Parser *parser)
{
    Text name = parser->word;
    if (!is_c_identifier(name))
        return TEXT("");
    next_word(parser);
    return name;
}

/* Nobody who reads BTF tells types apart by them. */
static void skip_qualifiers(Parser *parser)
{
    while (accept(parser, "const") || accept(parser, "volatile") || accept(parser, "restrict"))
        continue;
}

/* NULL if none follows. */
static const IntegerType *accept_integer(Parser *parser)
{
    Text name = text_drop(parser->word, text_starts_with(parser->word, "__") ? 2 : 0);
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        if (text_is(name, integers[i].name)) {
            next_word(parser);
            return &integers[i];
        }
    }
    const char *start = parser->word.data;
    bool is_unsigned = false;
    for (unsigned size = 2;;) {
        if (accept(parser, "unsigned"))
            is_unsigned = true;
        else if (accept(parser, "char"))
            size = 0;
        else if (accept(parser, "short"))
            size = 1;
        else if (accept(parser, "long"))
            size = 3;
        else if (!accept(parser, "int") && !accept(parser, "signed"))
            return parser->word.data == start ? NULL : &keyword_integers[size][is_unsigned];
    }
}

/* Only its name matters, so it has no members. */
static MetadataReference parse_tagged(Parser *parser, const char *tag, unsigned bits)
{
    Text name = accept_name(parser);
    if (!name.length)
        expected(parser, "a name");
    return ir_add_metadata(parser->ir,
                           "!DICompositeType(tag: DW_TAG_%s_type, name: \"%.*s\", size: %u, elements: !{})",
                           tag, TEXT_FORMAT(name), bits);
}

/* The type is NULL for a struct or a union. */
static Declared parse_base_type(Parser *parser)
{
    IrBuilder *ir = parser->ir;
    Declared base = {0};
    const IntegerType *integer = accept_integer(parser);
    if (integer) {
        base.type = gisel_ir_int_type(ir, integer->bits);
        base.node = describe_basic_type(ir, integer->name, integer->bits, integer->encoding);
        base.is_narrow = integer->bits < 32;
        base.is_signed = strcmp(integer->encoding, "signed") == 0;
    } else if (accept(parser, "void")) {
        base.type = gisel_ir_void_type(ir);
    } else if (accept(parser, "enum")) {
        base.type = gisel_ir_int_type(ir, 32);
        base.node = parse_tagged(parser, "enumeration", 32);
    } else if (accept(parser, "struct")) {
        base.node = parse_tagged(parser, "structure", 0);
    } else if (accept(parser, "union")) {
        base.node = parse_tagged(parser, "union", 0);
    } else {
        expected(parser, "a type (for a typedef, write what it stands for)");
    }
    return base;
}

static Declared parse_declared(Parser *parser)
{
    skip_qualifiers(parser);
    Declared declared = parse_base_type(parser);
    for (skip_qualifiers(parser); accept(parser, "*"); skip_qualifiers(parser))
        declared = (Declared){.type = gisel_ir_pointer_type(parser->ir, 0),
                              .node = describe_pointer(parser->ir, declared.node)};
    if (!declared.type)
        expected(parser, "'*', as a struct or a union cannot be passed itself,");
    declared.name = accept_name(parser);
    return declared;
}

enum { MOST_PARAMETERS = 5 };

typedef struct Declaration {
    Declared result, parameters[MOST_PARAMETERS];
    uint32_t count;
} Declaration;

static Declaration parse_declaration(Parser *parser)
{
    Declaration declaration = {parse_declared(parser)};
    if (!declaration.result.name.length)
        expected(parser, "the function's name");
    if (!accept(parser, "("))
        expected(parser, "'('");
    for (bool has_more = !text_is(parser->word, ")"); has_more && !parser->ir->context.failed;) {
        Declared parameter = parse_declared(parser);
        has_more = accept(parser, ",");
        if (!parameter.node && (declaration.count || has_more || parameter.name.length))
            ir_misuse(parser->ir, "in the declaration '%s': a parameter cannot be void", parser->declaration);
        else if (declaration.count == MOST_PARAMETERS)
            ir_misuse(parser->ir, "in the declaration '%s': the kernel allows %d parameters",
                      parser->declaration, MOST_PARAMETERS);
        else if (parameter.node)
            declaration.parameters[declaration.count++] = parameter;
    }
    if (!accept(parser, ")"))
        expected(parser, "',' or ')'");
    accept(parser, ";");
    if (parser->word.length)
        expected(parser, "the end");
    return declaration;
}

static void describe_declaration(IrBuilder *ir, Global *function, const Declaration *declaration,
                                 bool is_kfunc)
{
    NodeList types = {0}, variables = {0};
    MetadataReference scope = ir_debug_subprogram(ir, function);
    ARRAY_PUSH(arena_of(ir), types, declaration->result.node);
    for (uint32_t i = 0; i < declaration->count; i++) {
        const Declared *parameter = &declaration->parameters[i];
        ARRAY_PUSH(arena_of(ir), types, parameter->node);
        if (parameter->name.length && !is_kfunc)
            ARRAY_PUSH(arena_of(ir), variables,
                       ir_add_metadata(ir, "!DILocalVariable(name: \"%.*s\", arg: %u, scope: !%u, type: !%u)",
                                       TEXT_FORMAT(parameter->name), i + 1, scope - 1, parameter->node - 1));
    }
    function->debug_type = ir_add_metadata(ir, "!DISubroutineType(types: !%u)", describe_list(ir, types) - 1);
    if (variables.count)
        function->debug_variables = describe_list(ir, variables);
}

static gisel_ir_value *declare(IrBuilder *ir, const char *text, const char *section, bool is_kfunc)
{
    Parser parser = {ir, text, text};
    next_word(&parser);
    bool is_static = !accept(&parser, "extern") && accept(&parser, "static");
    if (is_static && section)
        return ir_misuse(ir, "in the declaration '%s': only a subprogram can be static", text);
    Declaration declaration = parse_declaration(&parser);
    gisel_ir_type *types[MOST_PARAMETERS];
    for (uint32_t i = 0; i < declaration.count; i++)
        types[i] = declaration.parameters[i].type;
    gisel_ir_type *type =
        gisel_ir_function_type(ir, declaration.result.type, types, declaration.count, false);
    gisel_ir_value *function =
        gisel_ir_function(ir, text_copy(arena_of(ir), declaration.result.name).data, type);
    if (!function)
        return NULL;
    if (is_static)
        gisel_ir_set_attribute(ir, function, GISEL_IR_INTERNAL);
    if (section)
        gisel_ir_set_section(ir, function, section);
    for (uint32_t i = 0; i < declaration.count; i++) {
        const Declared *declared = &declaration.parameters[i];
        gisel_ir_value *parameter = gisel_ir_parameter(ir, function, i);
        if (declared->is_narrow)
            gisel_ir_set_attribute(ir, parameter, declared->is_signed ? GISEL_IR_SIGNEXT : GISEL_IR_ZEROEXT);
        if (declared->name.length)
            gisel_ir_set_name(ir, parameter, text_copy(arena_of(ir), declared->name).data);
    }
    describe_declaration(ir, (Global *)function, &declaration, is_kfunc);
    return ir->context.failed ? NULL : function;
}

gisel_ir_value *gisel_bpf_function(gisel_ir *ir, const char *declaration, const char *section)
{
    bool is_ready = bpf_begin(ir, __func__) && ir_accept_string(ir, declaration, __func__);
    return is_ready ? declare(ir, declaration, section, false) : NULL;
}

gisel_ir_value *gisel_bpf_kfunc(gisel_ir *ir, const char *declaration)
{
    bool is_ready = bpf_begin(ir, __func__) && ir_accept_string(ir, declaration, __func__);
    return is_ready ? declare(ir, declaration, ".ksyms", true) : NULL;
}
