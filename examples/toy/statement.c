/* Statements and declarations. Each variable is a slot in memory, and gisel moves it to a register. */
#include "toy.h"

#include <stdlib.h>

static const Type BOOL = {.bits = 1};

/* ---- Names ---- */

static Token parse_name(Compiler *c)
{
    if (c->token.kind != NAME)
        fail(c, c->token, "expected a name");
    return advance(c);
}

static Symbol *declare(Compiler *c, Symbol model)
{
    if (find_symbol(c, model.name.text))
        fail(c, model.name, "%s is declared already", model.name.text);
    Symbol *symbol = malloc(sizeof *symbol);
    if (!symbol)
        fail(c, model.name, "out of memory");
    *symbol = model;
    symbol->outer = c->symbols;
    return c->symbols = symbol;
}

static void leave_scope(Compiler *c, const Symbol *outer)
{
    while (c->symbols != outer) {
        Symbol *symbol = c->symbols;
        c->symbols = symbol->outer;
        free(symbol);
    }
}

static void declare_local(Compiler *c, Token name, Type type, gisel_ir_value *value)
{
    gisel_ir_value *slot = type.is_array ? value : gisel_ir_alloca(c->ir, lower_type(c, type), NULL);
    if (!type.is_array)
        gisel_ir_store(c->ir, value, slot);
    gisel_ir_set_name(c->ir, slot, name.text);
    declare(c, (Symbol){.name = name, .type = type, .ir = slot});
}

static gisel_ir_value *zeroed_array(Compiler *c, gisel_ir_type *type)
{
    gisel_ir *ir = c->ir;
    gisel_ir_value *array = gisel_ir_alloca(ir, type, NULL);
    gisel_ir_value *arguments[] = {
        array, gisel_ir_zero(ir, gisel_ir_int_type(ir, 8)),
        gisel_ir_int(ir, gisel_ir_int_type(ir, 32), (int64_t)gisel_ir_size_of(ir, type)),
        gisel_ir_zero(ir, gisel_ir_int_type(ir, 1))};
    gisel_ir_intrinsic(ir, "llvm.memset", gisel_ir_void_type(ir), arguments, 4);
    return array;
}

/* variable = "var" name ":" type ("[" number "]" | "=" expression)? ";" */
static void parse_variable(Compiler *c)
{
    Token name = parse_name(c);
    expect(c, ":");
    Type type = parse_scalar_type(c);
    gisel_ir_type *storage = lower_type(c, type);
    gisel_ir_value *value = gisel_ir_zero(c->ir, storage);
    if ((type.is_array = accept(c, "["))) {
        if (c->token.kind != NUMBER || !c->token.number || c->token.number > 1 << 24)
            fail(c, c->token, "expected a length from 1 to 16777216");
        storage = gisel_ir_array_type(c->ir, storage, advance(c).number);
        value = c->function ? zeroed_array(c, storage) : gisel_ir_zero(c->ir, storage);
        expect(c, "]");
    } else if (accept(c, "=")) {
        if (!c->function && c->token.kind != NUMBER)
            fail(c, c->token, "a global can only start as a number");
        value = convert(c, c->function ? parse_expression(c) : parse_number(c), type);
    }
    expect(c, ";");
    if (c->function) {
        declare_local(c, name, type, value);
        return;
    }
    Symbol *global = declare(c, (Symbol){.name = name, .type = type});
    global->ir = gisel_ir_global(c->ir, name.text, storage);
    gisel_ir_set_initializer(c->ir, global->ir, value);
}

/* ---- Statements ---- */

static void parse_block(Compiler *c);

/* Does nothing where a return, break or continue has ended the block. */
static bool fall_into(const Compiler *c, gisel_ir_block *target)
{
    return gisel_ir_current_block(c->ir) && (gisel_ir_br(c->ir, target), true);
}

/* if = "if" expression block ("else" (if | block))? */
static void parse_if(Compiler *c)
{
    gisel_ir_block *then = new_block(c, "then"), *otherwise = new_block(c, "else"),
                   *end = new_block(c, "end");
    descend(c);
    gisel_ir_br_if(c->ir, convert(c, parse_expression(c), BOOL), then, otherwise);
    gisel_ir_enter(c->ir, then);
    parse_block(c);
    bool goes_on = fall_into(c, end);
    gisel_ir_enter(c->ir, otherwise);
    if (accept(c, "else"))
        (accept(c, "if") ? parse_if : parse_block)(c);
    if (fall_into(c, end) || goes_on)
        gisel_ir_enter(c->ir, end);
    c->depth--;
}

/* while = "while" expression block */
static void parse_while(Compiler *c)
{
    gisel_ir_block *outer_test = c->loop_test, *outer_end = c->loop_end, *body = new_block(c, "body");
    c->loop_test = new_block(c, "test");
    c->loop_end = new_block(c, "end");
    gisel_ir_br(c->ir, c->loop_test);
    gisel_ir_enter(c->ir, c->loop_test);
    gisel_ir_br_if(c->ir, convert(c, parse_expression(c), BOOL), body, c->loop_end);
    gisel_ir_enter(c->ir, body);
    parse_block(c);
    fall_into(c, c->loop_test);
    gisel_ir_enter(c->ir, c->loop_end);
    c->loop_test = outer_test;
    c->loop_end = outer_end;
}

/* simple = "return" expression? | "break" | "continue" | reference ("=" expression)? */
static void parse_simple_statement(Compiler *c)
{
    Token first = c->token;
    if (accept(c, "return")) {
        gisel_ir_ret(c->ir,
                     c->function->type.bits ? convert(c, parse_expression(c), c->function->type) : NULL);
    } else if (accept(c, "break") || accept(c, "continue")) {
        if (!c->loop_test)
            fail(c, first, "%s needs a loop", first.text);
        gisel_ir_br(c->ir, first.text[0] == 'b' ? c->loop_end : c->loop_test);
    } else {
        bool is_place;
        Value target = parse_reference(c, &is_place);
        if (is_place) {
            expect(c, "=");
            gisel_ir_value *value = convert(c, parse_expression(c), target.type);
            locate(c, first);
            gisel_ir_store(c->ir, value, target.ir);
        }
    }
    expect(c, ";");
}

/* block = "{" (variable | if | while | simple ";")* "}" */
static void parse_block(Compiler *c)
{
    const Symbol *outer = c->symbols;
    descend(c);
    expect(c, "{");
    while (!accept(c, "}")) {
        if (c->token.kind != END && !gisel_ir_current_block(c->ir))
            fail(c, c->token, "this can never run");
        locate(c, c->token);
        if (accept(c, "var"))
            parse_variable(c);
        else if (accept(c, "if"))
            parse_if(c);
        else if (accept(c, "while"))
            parse_while(c);
        else
            parse_simple_statement(c);
    }
    leave_scope(c, outer);
    c->depth--;
}

/* ---- Functions ---- */

static Symbol *declare_function(Compiler *c, Symbol model)
{
    gisel_ir_type *parameters[MOST_PARAMETERS];
    for (unsigned i = 0; i < model.parameter_count; i++)
        parameters[i] = lower_type(c, model.parameters[i]);
    gisel_ir_type *type =
        gisel_ir_function_type(c->ir, lower_type(c, model.type), parameters, model.parameter_count, false);
    Symbol *function = declare(c, model);
    function->ir = gisel_ir_function(c->ir, model.name.text, type);
    for (unsigned i = 0; i < model.parameter_count; i++) /* Lanai would pass them on the stack. */
        gisel_ir_set_attribute(c->ir, gisel_ir_parameter(c->ir, function->ir, i), GISEL_IR_INREG);
    return function;
}

/* signature = name "(" (name ":" type ("[" "]")?),* ")" (":" type)? */
static Symbol *parse_signature(Compiler *c, Token *names)
{
    Symbol model = {.name = parse_name(c), .is_function = true};
    locate(c, model.name);
    expect(c, "(");
    while (!accept(c, ")")) {
        if (model.parameter_count)
            expect(c, ",");
        if (model.parameter_count == MOST_PARAMETERS)
            fail(c, c->token, "a function has at most %d parameters", MOST_PARAMETERS);
        names[model.parameter_count] = parse_name(c);
        expect(c, ":");
        Type *type = &model.parameters[model.parameter_count++];
        *type = parse_scalar_type(c);
        if ((type->is_array = accept(c, "[")))
            expect(c, "]");
    }
    if (accept(c, ":"))
        model.type = parse_scalar_type(c);
    return declare_function(c, model);
}

/* function = "inline"? "fn" signature block */
static void parse_function(Compiler *c)
{
    Token names[MOST_PARAMETERS];
    bool is_inline = accept(c, "inline");
    expect(c, "fn");
    Symbol *function = c->function = parse_signature(c, names);
    if (is_inline) {
        gisel_ir_set_attribute(c->ir, function->ir, GISEL_IR_ALWAYSINLINE);
        gisel_ir_set_attribute(c->ir, function->ir, GISEL_IR_INTERNAL);
    }
    gisel_ir_enter(c->ir, new_block(c, "entry"));
    for (unsigned i = 0; i < function->parameter_count; i++)
        declare_local(c, names[i], function->parameters[i], gisel_ir_parameter(c->ir, function->ir, i));
    parse_block(c);
    if (gisel_ir_current_block(c->ir)) {
        if (function->type.bits)
            fail(c, function->name, "%s can end without a return", function->name.text);
        gisel_ir_ret(c->ir, NULL);
    }
    leave_scope(c, function);
    c->function = NULL;
}

/* An executable has no host that serves `print`, so the program gets one that calls the C library. */
static void define_print(gisel_ir *ir, gisel_ir_value *print)
{
    gisel_ir_type *pointer = gisel_ir_pointer_type(ir, 0);
    gisel_ir_value *callee = gisel_ir_function(
        ir, "printf", gisel_ir_function_type(ir, gisel_ir_int_type(ir, 32), &pointer, 1, true));
    gisel_ir_set_attribute(ir, print, GISEL_IR_INTERNAL);
    gisel_ir_enter(ir, gisel_ir_block_create(ir, print, "entry"));
    gisel_ir_value *arguments[] = {gisel_ir_string(ir, "%lld\n"), gisel_ir_parameter(ir, print, 0)};
    gisel_ir_call(ir, callee, arguments, 2);
    gisel_ir_ret(ir, NULL);
}

/* program = (variable | function)* */
void compile_program(gisel_ir *ir, const char *path, const char *text, bool has_c_library)
{
    Compiler *c = &(Compiler){.path = path, .cursor = text, .line_start = text, .line = 1, .ir = ir};
    const Symbol *print = declare_function(c, (Symbol){.name.text = "print",
                                                       .is_function = true,
                                                       .parameters = {{.bits = 64, .is_signed = true}},
                                                       .parameter_count = 1});
    if (has_c_library)
        define_print(ir, print->ir);
    advance(c);
    while (c->token.kind != END)
        (accept(c, "var") ? parse_variable : parse_function)(c);
    leave_scope(c, NULL);
}
