/* gisel_bpf_function and gisel_bpf_kfunc: these parse a declaration in C, and create an IR function with
 * debug information for it. The IR's types alone would not do: the verifier recognizes the context by the
 * name of its struct, and libbpf compares the types that a kernel function's pointers point to. */
#include "targets/bpf/api/describe.h"

typedef struct DeclarationParser {
    IrBuilder *ir;
    const char *declaration, *at;
    Text token; /* The next name or single character; empty at the end. */
} DeclarationParser;

/* A parameter, or the function's name with the type of its result. */
typedef struct TypedName {
    Text name;
    gisel_ir_type *type;
    MetadataReference node;    /* The type in the debug information; 0 for void. */
    bool is_narrow, is_signed; /* A narrow integer has fewer than 32 bits, and is extended when passed. */
} TypedName;

typedef struct CIntegerType {
    const char *name;
    unsigned bits;
    const char *encoding;
} CIntegerType;

// clang-format off
static const CIntegerType integers[] = {
    {"u8", 8, "unsigned"},      {"u16", 16, "unsigned"},      {"u32", 32, "unsigned"},      {"u64", 64, "unsigned"},
    {"s8", 8, "signed"},        {"s16", 16, "signed"},        {"s32", 32, "signed"},        {"s64", 64, "signed"},
    {"uint8_t", 8, "unsigned"}, {"uint16_t", 16, "unsigned"}, {"uint32_t", 32, "unsigned"}, {"uint64_t", 64, "unsigned"},
    {"int8_t", 8, "signed"},    {"int16_t", 16, "signed"},    {"int32_t", 32, "signed"},    {"int64_t", 64, "signed"},
    {"size_t", 64, "unsigned"}, {"bool", 8, "boolean"},       {"_Bool", 8, "boolean"},
};

/* Indexed by log2 of the size in bytes, and then by whether the type is unsigned. */
static const CIntegerType keyword_integers[][2] = {
    {{"char", 8, "signed"},   {"unsigned char", 8, "unsigned"}},
    {{"short", 16, "signed"}, {"unsigned short", 16, "unsigned"}},
    {{"int", 32, "signed"},   {"unsigned int", 32, "unsigned"}},
    {{"long", 64, "signed"},  {"unsigned long", 64, "unsigned"}},
};
// clang-format on

static void next_token(DeclarationParser *parser)
{
    const char *start = parser->at + strspn(parser->at, " \t\r\n");
    size_t length = strspn(start, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
    parser->token = (Text){start, *start ? MAX(length, 1) : 0};
    parser->at = start + parser->token.length;
}

static bool accept(DeclarationParser *parser, const char *token)
{
    if (!text_is(parser->token, token))
        return false;
    next_token(parser);
    return true;
}

static void expected(const DeclarationParser *parser, const char *what)
{
    ir_misuse(parser->ir, "in the declaration '%s': expected %s %s%.*s%s", parser->declaration, what,
              parser->token.length ? "at '" : "at the end", TEXT_FORMAT(parser->token),
              parser->token.length ? "'" : "");
}

/* Returns an empty text if no name follows. */
static Text accept_name(DeclarationParser *parser)
{
    Text name = parser->token;
    if (!is_c_identifier(name))
        return TEXT("");
    next_token(parser);
    return name;
}

/* Neither libbpf nor the verifier tells types apart by their qualifiers. */
static void skip_qualifiers(DeclarationParser *parser)
{
    while (accept(parser, "const") || accept(parser, "volatile") || accept(parser, "restrict"))
        continue;
}

/* Parses a name such as __u32, or keywords such as `unsigned long`. Returns NULL if neither follows. */
static const CIntegerType *accept_integer(DeclarationParser *parser)
{
    Text name = text_drop(parser->token, text_starts_with(parser->token, "__") ? 2 : 0);
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        if (text_is(name, integers[i].name)) {
            next_token(parser);
            return &integers[i];
        }
    }
    const char *start = parser->token.data;
    bool is_unsigned = false;
    for (unsigned size_log2 = 2;;) {
        if (accept(parser, "unsigned"))
            is_unsigned = true;
        else if (accept(parser, "char"))
            size_log2 = 0;
        else if (accept(parser, "short"))
            size_log2 = 1;
        else if (accept(parser, "long"))
            size_log2 = 3;
        else if (!accept(parser, "int") && !accept(parser, "signed"))
            return parser->token.data == start ? NULL : &keyword_integers[size_log2][is_unsigned];
    }
}

/* Parses the name of a struct, union or enum. Only the name matters, so the type gets no members. */
static MetadataReference parse_tagged(DeclarationParser *parser, const char *tag, unsigned bits)
{
    Text name = accept_name(parser);
    if (!name.length)
        expected(parser, "a name");
    return ir_add_metadata(parser->ir,
                           "!DICompositeType(tag: DW_TAG_%s_type, name: \"%.*s\", size: %u, elements: !{})",
                           tag, TEXT_FORMAT(name), bits);
}

/* The result's `type` is NULL for a struct or a union, which can only be pointed to. */
static TypedName parse_base_type(DeclarationParser *parser)
{
    IrBuilder *ir = parser->ir;
    TypedName base = {0};
    const CIntegerType *integer = accept_integer(parser);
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

static TypedName parse_typed_name(DeclarationParser *parser)
{
    skip_qualifiers(parser);
    TypedName declared = parse_base_type(parser);
    for (skip_qualifiers(parser); accept(parser, "*"); skip_qualifiers(parser))
        declared = (TypedName){.type = gisel_ir_pointer_type(parser->ir, 0),
                               .node = describe_pointer(parser->ir, declared.node)};
    if (!declared.type)
        expected(parser, "'*', as a struct or a union cannot be passed itself,");
    declared.name = accept_name(parser);
    return declared;
}

enum { MAX_PARAMETERS = 5 }; /* r1 to r5 */

typedef struct CDeclaration {
    TypedName result, parameters[MAX_PARAMETERS];
    uint32_t count;
} CDeclaration;

static CDeclaration parse_declaration(DeclarationParser *parser)
{
    CDeclaration declaration = {parse_typed_name(parser)};
    if (!declaration.result.name.length)
        expected(parser, "the function's name");
    if (!accept(parser, "("))
        expected(parser, "'('");
    for (bool has_more = !text_is(parser->token, ")"); has_more && !parser->ir->context.failed;) {
        TypedName parameter = parse_typed_name(parser);
        has_more = accept(parser, ",");
        if (!parameter.node && (declaration.count || has_more || parameter.name.length))
            ir_misuse(parser->ir, "in the declaration '%s': a parameter cannot be void", parser->declaration);
        else if (declaration.count == MAX_PARAMETERS)
            ir_misuse(parser->ir, "in the declaration '%s': the kernel allows %d parameters",
                      parser->declaration, MAX_PARAMETERS);
        else if (parameter.node)
            declaration.parameters[declaration.count++] = parameter;
    }
    if (!accept(parser, ")"))
        expected(parser, "',' or ')'");
    accept(parser, ";");
    if (parser->token.length)
        expected(parser, "the end");
    return declaration;
}

static void describe_declaration(IrBuilder *ir, BuiltGlobal *function, const CDeclaration *declaration,
                                 bool is_kfunc)
{
    NodeList types = {0}, variables = {0};
    MetadataReference scope = ir_debug_subprogram(ir, function);
    ARRAY_PUSH(arena_of(ir), types, declaration->result.node);
    for (uint32_t i = 0; i < declaration->count; i++) {
        const TypedName *parameter = &declaration->parameters[i];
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
    DeclarationParser parser = {ir, text, text};
    next_token(&parser);
    bool is_static = !accept(&parser, "extern") && accept(&parser, "static");
    if (is_static && section)
        return ir_misuse(ir, "in the declaration '%s': only a subprogram can be static", text);
    CDeclaration declaration = parse_declaration(&parser);
    gisel_ir_type *types[MAX_PARAMETERS];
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
        const TypedName *declared = &declaration.parameters[i];
        gisel_ir_value *parameter = gisel_ir_parameter(ir, function, i);
        if (declared->is_narrow)
            gisel_ir_set_attribute(ir, parameter, declared->is_signed ? GISEL_IR_SIGNEXT : GISEL_IR_ZEROEXT);
        if (declared->name.length)
            gisel_ir_set_name(ir, parameter, text_copy(arena_of(ir), declared->name).data);
    }
    describe_declaration(ir, (BuiltGlobal *)function, &declaration, is_kfunc);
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
