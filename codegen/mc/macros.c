/* The assembler's conditionals (.if), repetitions (.rept, .irp) and macros. All work on text: a body is cut
 * out of the remaining lines, gets its arguments substituted, and is assembled recursively. */
#include "codegen/mc/assembler.h"
#include "support/limits.h"

typedef struct MacroParameter {
    Text name, value;
    bool is_vararg;
} MacroParameter;

typedef struct Macro {
    Text body;
    ARRAY(MacroParameter) parameters; /* With their default values. */
} Macro;

typedef enum AsmConstruct { CONDITION, REPETITION, DEFINITION } AsmConstruct;

static bool opens(AsmConstruct construct, Text word)
{
    if (construct == REPETITION)
        return text_is(word, ".rept") || text_is(word, ".rep") || text_is(word, ".irp");
    return construct == CONDITION ? text_starts_with(word, ".if") : text_is(word, ".macro");
}

/* Moves into `body` the lines before the directive that closes the construct, or with `stops_at_else` before
 * its next branch. Returns that directive's name, with the scanner just after it; empty after an error. */
static Text take_body(AsmScanner *scanner, AsmConstruct construct, bool stops_at_else, Text *lines,
                      Text *body)
{
    static const char *const endings[] = {".endif", ".endr", ".endm"};
    *body = *lines;
    for (uint32_t depth = 0; lines->length;) {
        Text line = text_split(lines, '\n');
        *scanner = (AsmScanner){line.data, line.data + line.length, scanner->object};
        Text word = scan_word(scanner);
        bool ends =
            text_is(word, endings[construct]) || (construct == DEFINITION && text_is(word, ".endmacro"));
        bool is_else = text_is(word, ".else") || text_is(word, ".elseif");
        if (!depth && (ends || (stops_at_else && is_else))) {
            *body = text_between(body->data, line.data);
            return word;
        }
        if (opens(construct, word))
            depth++;
        else if (ends)
            depth--;
    }
    object_fail(scanner->object, "its %s is missing", endings[construct]);
    return TEXT("");
}

/* Returns the text up to the next comma outside parentheses and quotes, and consumes the comma too. */
static Text take_argument(AsmScanner *scanner)
{
    const char *start = scanner->at;
    Text string;
    for (int depth = 0; scanner->at < scanner->end && (*scanner->at != ',' || depth > 0);) {
        if (*scanner->at == '(' || *scanner->at == ')')
            depth += *scanner->at == '(' ? 1 : -1;
        if (*scanner->at != '"' || !scan_string(scanner, &string))
            scanner->at++;
    }
    Text argument = trim_blanks(start, scanner->at);
    scan_character(scanner, ',');
    return argument;
}

static bool condition_holds(AsmScanner *scanner, Text word)
{
    /* Whether each directive's condition holds for a negative, a zero and a positive operand. */
    static const struct {
        const char *name;
        bool if_negative, if_zero, if_positive;
    } signs[] = {{".if", 1, 0, 1},   {".elseif", 1, 0, 1}, {".ifne", 1, 0, 1}, {".ifeq", 0, 1, 0},
                 {".iflt", 1, 0, 0}, {".ifle", 1, 1, 0},   {".ifgt", 0, 0, 1}, {".ifge", 0, 1, 1}};
    Text name;
    int64_t number;
    if (text_is(word, ".ifdef") || text_is(word, ".ifndef")) {
        if (!scan_name(scanner, &name))
            return fail_scanning(scanner, "a symbol");
        return object_symbol(scanner->object, name)->is_defined == text_is(word, ".ifdef");
    }
    if (text_is(word, ".ifb") || text_is(word, ".ifnb"))
        return !scan_peek(scanner) == text_is(word, ".ifb");
    if (text_is(word, ".ifc") || text_is(word, ".ifnc")) {
        name = take_argument(scanner);
        return text_equal(name, take_argument(scanner)) == text_is(word, ".ifc");
    }
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!text_is(word, signs[i].name))
            continue;
        if (!scan_number(scanner, &number))
            return fail_scanning(scanner, "a number that is known at this point");
        bool if_nonzero = number < 0 ? signs[i].if_negative : signs[i].if_positive;
        return expect_end(scanner) && (number ? if_nonzero : signs[i].if_zero);
    }
    return object_fail(scanner->object, "gisel does not know this directive");
}

/* Skips to the first branch whose condition holds, where the assembler goes on. */
static void begin_condition(Assembler *assembler, Text word, AsmScanner *scanner, Text *lines)
{
    Text skipped;
    while (word.length && !text_is(word, ".endif")) {
        if (text_is(word, ".else") || condition_holds(scanner, word)) {
            assembler->open_conditions++;
            return;
        }
        word = take_body(scanner, CONDITION, true, lines, &skipped);
    }
}

/* The assembler has reached the end of the branch that it took, so any further branches are skipped. */
static void end_branch(Assembler *assembler, Text word, AsmScanner *scanner, Text *lines)
{
    Text skipped;
    if (!assembler->open_conditions) {
        object_fail(assembler->object, "no .if is open");
        return;
    }
    assembler->open_conditions--;
    if (!text_is(word, ".endif"))
        take_body(scanner, CONDITION, false, lines, &skipped);
}

/* NOLINTBEGIN(misc-no-recursion): LIMIT_ASSEMBLY_NESTING bounds the expansions. */
static const MacroParameter *find_parameter(const MacroParameter *parameters, uint32_t count, Text name)
{
    for (uint32_t i = 0; i < count; i++)
        if (text_equal(parameters[i].name, name))
            return &parameters[i];
    return NULL;
}

/* Copies the body to `lines`, replacing `\name` by an argument, `\@` by a counter, and `\()` by nothing. */
static void substitute(Assembler *assembler, Text body, const MacroParameter *parameters, uint32_t count,
                       Buffer *lines)
{
    for (const char *at = body.data, *end = at + body.length;
         at < end && lines->length <= LIMIT_ASSEMBLY_BYTES;) {
        const char *after = at + 1;
        while (*at == '\\' && after < end && is_name_character(*after))
            after++;
        const MacroParameter *parameter =
            after > at + 1 ? find_parameter(parameters, count, text_between(at + 1, after)) : NULL;
        if (parameter) {
            put_text(lines, parameter->value);
        } else if (text_starts_with(text_between(at, end), "\\@")) {
            put_unsigned(lines, assembler->macro_count);
            after++;
        } else if (text_starts_with(text_between(at, end), "\\()")) {
            after += 2;
        } else {
            put_text(lines, text_between(at, after));
        }
        at = after;
    }
}

/* Assembles one copy of the body. If `parameters` is NULL, nothing is substituted. */
static bool expand(Assembler *assembler, Text body, const MacroParameter *parameters, uint32_t count)
{
    Object *object = assembler->object;
    Buffer lines = buffer_make(object->context);
    if (parameters) {
        substitute(assembler, body, parameters, count, &lines);
        body = (Text){lines.data, lines.length};
    }
    assembler->expanded_bytes += body.length + 1;
    bool is_within_limits =
        assembler->depth < LIMIT_ASSEMBLY_NESTING && assembler->expanded_bytes <= LIMIT_ASSEMBLY_BYTES;
    if (is_within_limits) {
        Text statement = object->statement;
        assembler->depth++;
        assemble_lines(assembler, body);
        assembler->depth--;
        object->statement = statement;
    } else {
        assembler->expanded_bytes = LIMIT_ASSEMBLY_BYTES;
        object_fail(object, "macros and repetitions may nest %d deep and expand to %d bytes",
                    LIMIT_ASSEMBLY_NESTING, LIMIT_ASSEMBLY_BYTES);
    }
    buffer_release(&lines);
    return is_within_limits && !object->context->failed;
}

static void assemble_rept(Assembler *assembler, AsmScanner *scanner, Text *lines)
{
    int64_t count;
    Text body;
    if (!scan_number(scanner, &count) || count < 0)
        fail_scanning(scanner, "a count that is known at this point");
    else if (expect_end(scanner) && take_body(scanner, REPETITION, false, lines, &body).length)
        while (count-- && expand(assembler, body, NULL, 0))
            continue;
}

static void assemble_irp(Assembler *assembler, AsmScanner *scanner, Text *lines)
{
    MacroParameter parameter = {scan_word(scanner)};
    scan_character(scanner, ',');
    AsmScanner values = *scanner;
    Text body;
    if (!take_body(scanner, REPETITION, false, lines, &body).length)
        return;
    do
        parameter.value = take_argument(&values);
    while (expand(assembler, body, &parameter, 1) && scan_peek(&values));
}

/* An argument is positional, or has the form `name=value`. An omitted or empty one keeps its default. */
static void call_macro(Assembler *assembler, const Macro *macro, AsmScanner *scanner)
{
    uint32_t count = macro->parameters.count;
    MacroParameter arguments[LIMIT_MACRO_PARAMETERS];
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = macro->parameters.items[i];
    for (uint32_t i = 0; scan_peek(scanner); i++) {
        AsmScanner named = *scanner;
        const MacroParameter *parameter = find_parameter(arguments, count, scan_word(&named));
        if (parameter && scan_character(&named, '=') && scan_peek(&named) != '=') {
            *scanner = named;
            i = (uint32_t)(parameter - arguments);
        }
        if (i >= count) {
            object_fail(assembler->object, "the macro takes %u arguments", count);
            return;
        }
        bool is_vararg = arguments[i].is_vararg;
        Text value = is_vararg ? trim_blanks(scanner->at, scanner->end) : take_argument(scanner);
        if (is_vararg)
            scanner->at = scanner->end;
        bool is_quoted = !is_vararg && value.length >= 2 && value.data[0] == '"';
        if (value.length)
            arguments[i].value = is_quoted ? (Text){value.data + 1, value.length - 2} : value;
    }
    expand(assembler, macro->body, arguments, count);
    assembler->macro_count++;
}

static void define_macro(Assembler *assembler, AsmScanner *scanner, Text *lines)
{
    Object *object = assembler->object;
    Arena *arena = &object->arena;
    TableEntry *entry = table_insert(arena, &assembler->macros, text_copy(arena, scan_word(scanner)));
    Macro *macro = ARENA_NEW(arena, Macro);
    if (!entry || !macro)
        return;
    if (entry->value || !entry->length)
        object_fail(object, "a macro needs a name of its own");
    scan_character(scanner, ',');
    for (Text name = scan_word(scanner); name.length; name = scan_word(scanner)) {
        if (macro->parameters.count == LIMIT_MACRO_PARAMETERS) {
            object_fail(object, "a macro has more than the limit of %d parameters", LIMIT_MACRO_PARAMETERS);
            return;
        }
        MacroParameter parameter = {text_copy(arena, name)};
        parameter.is_vararg = scan_character(scanner, ':') && text_is(scan_word(scanner), "vararg");
        if (scan_character(scanner, '='))
            parameter.value = text_copy(arena, take_argument(scanner));
        else
            scan_character(scanner, ',');
        ARRAY_PUSH(arena, macro->parameters, parameter);
    }
    Text body;
    if (expect_end(scanner) && take_body(scanner, DEFINITION, false, lines, &body).length && entry->length) {
        macro->body = text_copy(arena, body);
        entry->value = macro;
    }
}

static void purge_macro(Assembler *assembler, Text name)
{
    if (!table_find(&assembler->macros, name)) {
        object_fail(assembler->object, "there is no such macro");
        return;
    }
    TableEntry *entry = table_insert(&assembler->object->arena, &assembler->macros, name);
    if (entry)
        entry->value = NULL;
}

bool try_macro_directive(Assembler *assembler, Text word, AsmScanner *scanner, Text *lines)
{
    const Macro *macro = table_find(&assembler->macros, word);
    if (macro)
        call_macro(assembler, macro, scanner);
    else if (opens(CONDITION, word))
        begin_condition(assembler, word, scanner, lines);
    else if (text_is(word, ".else") || text_is(word, ".elseif") || text_is(word, ".endif"))
        end_branch(assembler, word, scanner, lines);
    else if (text_is(word, ".irp"))
        assemble_irp(assembler, scanner, lines);
    else if (opens(REPETITION, word))
        assemble_rept(assembler, scanner, lines);
    else if (opens(DEFINITION, word))
        define_macro(assembler, scanner, lines);
    else if (text_is(word, ".purgem"))
        purge_macro(assembler, scan_word(scanner));
    else
        return false;
    return true;
}
/* NOLINTEND(misc-no-recursion) */
