/* The assembler's conditions, repetitions and macros. */
#include "codegen/mc/assembler.h"
#include "support/limits.h"

typedef struct Parameter {
    Text name, value;
    bool takes_rest;
} Parameter;

typedef struct Macro {
    Text body;
    ARRAY(Parameter) parameters; /* With their default values. */
} Macro;

/* ---- Finding the end of a construct ---- */

typedef enum Construct { CONDITION, REPETITION, DEFINITION } Construct;

static bool opens(Construct construct, Text word)
{
    return construct == CONDITION ? text_starts_with(word, ".if")
           : construct == REPETITION
               ? text_is(word, ".rept") || text_is(word, ".rep") || text_is(word, ".irp")
               : text_is(word, ".macro");
}

/* Takes the lines up to the one that ends the construct, or with `stops_early` that starts its next branch.
 * Leaves the scanner after the first word of that line, which it returns; that is empty after an error. */
static Text take_body(AsmScanner *scanner, Construct construct, bool stops_early, Text *lines, Text *body)
{
    static const char *const endings[] = {".endif", ".endr", ".endm"};
    *body = *lines;
    for (uint32_t depth = 0; lines->length;) {
        Text line = text_split(lines, '\n');
        *scanner = (AsmScanner){line.data, line.data + line.length, scanner->object};
        Text word = scan_word(scanner);
        bool ends =
            text_is(word, endings[construct]) || (construct == DEFINITION && text_is(word, ".endmacro"));
        if (!depth && (ends || (stops_early && (text_is(word, ".else") || text_is(word, ".elseif"))))) {
            *body = text_between(body->data, line.data);
            return word;
        }
        depth += opens(construct, word);
        depth -= ends;
    }
    object_fail(scanner->object, "its %s is missing", endings[construct]);
    return TEXT("");
}

/* ---- Conditions ---- */

static Text trimmed(const char *start, const char *end)
{
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return text_between(start, end);
}

/* Up to a comma outside parentheses and quotes, which it takes too. */
static Text take_argument(AsmScanner *scanner)
{
    const char *start = scanner->at;
    Text string;
    for (int depth = 0; scanner->at < scanner->end && (*scanner->at != ',' || depth > 0);) {
        depth += (*scanner->at == '(') - (*scanner->at == ')');
        if (*scanner->at != '"' || !scan_string(scanner, &string))
            scanner->at++;
    }
    Text argument = trimmed(start, scanner->at);
    scan_character(scanner, ',');
    return argument;
}

static bool condition_holds(AsmScanner *scanner, Text word)
{
    static const struct {
        const char *name;
        bool holds[3]; /* For a value below, at and above zero. */
    } signs[] = {{".if", {1, 0, 1}},   {".elseif", {1, 0, 1}}, {".ifne", {1, 0, 1}}, {".ifeq", {0, 1, 0}},
                 {".iflt", {1, 0, 0}}, {".ifle", {1, 1, 0}},   {".ifgt", {0, 0, 1}}, {".ifge", {0, 1, 1}}};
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
        return expect_end(scanner) && signs[i].holds[(number >= 0) + (number > 0)];
    }
    return object_fail(scanner->object, "gisel does not know this directive");
}

/* Skips to the branch that is taken, and lets the assembler go on there. */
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

/* ---- Expansion. The recursion is bounded by LIMIT_ASSEMBLY_NESTING. ---- */

/* NOLINTBEGIN(misc-no-recursion) */
static const Parameter *find_parameter(const Parameter *parameters, uint32_t count, Text name)
{
    for (uint32_t i = 0; i < count; i++)
        if (text_equal(parameters[i].name, name))
            return &parameters[i];
    return NULL;
}

static void substitute(Assembler *assembler, Text body, const Parameter *parameters, uint32_t count,
                       Buffer *lines)
{
    for (const char *at = body.data, *end = at + body.length;
         at < end && lines->length <= LIMIT_ASSEMBLY_BYTES;) {
        const char *after = at + 1;
        while (*at == '\\' && after < end && is_name_character(*after))
            after++;
        const Parameter *parameter =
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

/* With no parameters at all, the body is taken as it is. */
static bool expand(Assembler *assembler, Text body, const Parameter *parameters, uint32_t count)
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

static void repeat(Assembler *assembler, AsmScanner *scanner, Text *lines)
{
    int64_t count;
    Text body;
    if (!scan_number(scanner, &count) || count < 0)
        fail_scanning(scanner, "a count that is known at this point");
    else if (expect_end(scanner) && take_body(scanner, REPETITION, false, lines, &body).length)
        while (count-- && expand(assembler, body, NULL, 0))
            continue;
}

static void iterate(Assembler *assembler, AsmScanner *scanner, Text *lines)
{
    Parameter parameter = {scan_word(scanner)};
    scan_character(scanner, ',');
    AsmScanner values = *scanner;
    Text body;
    if (!take_body(scanner, REPETITION, false, lines, &body).length)
        return;
    do
        parameter.value = take_argument(&values);
    while (expand(assembler, body, &parameter, 1) && scan_peek(&values));
}

static void call_macro(Assembler *assembler, const Macro *macro, AsmScanner *scanner)
{
    uint32_t count = macro->parameters.count;
    Parameter arguments[LIMIT_MACRO_PARAMETERS];
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = macro->parameters.items[i];
    for (uint32_t i = 0; scan_peek(scanner); i++) {
        AsmScanner named = *scanner;
        const Parameter *parameter = find_parameter(arguments, count, scan_word(&named));
        if (parameter && scan_character(&named, '=') && scan_peek(&named) != '=') {
            *scanner = named;
            i = (uint32_t)(parameter - arguments);
        }
        if (i >= count) {
            object_fail(assembler->object, "the macro takes %u arguments", count);
            return;
        }
        Text value = arguments[i].takes_rest ? trimmed(scanner->at, scanner->end) : take_argument(scanner);
        scanner->at = arguments[i].takes_rest ? scanner->end : scanner->at;
        bool is_quoted = value.length >= 2 && value.data[0] == '"' && !arguments[i].takes_rest;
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
    for (Text name; (name = scan_word(scanner)).length;) {
        if (macro->parameters.count == LIMIT_MACRO_PARAMETERS) {
            object_fail(object, "a macro has more than the limit of %d parameters", LIMIT_MACRO_PARAMETERS);
            return;
        }
        Parameter parameter = {text_copy(arena, name)};
        parameter.takes_rest = scan_character(scanner, ':') && text_is(scan_word(scanner), "vararg");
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

static void forget_macro(Assembler *assembler, Text name)
{
    TableEntry *entry = table_find(&assembler->macros, name)
                            ? table_insert(&assembler->object->arena, &assembler->macros, name)
                            : NULL;
    if (entry)
        entry->value = NULL;
    else
        object_fail(assembler->object, "there is no such macro");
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
        iterate(assembler, scanner, lines);
    else if (opens(REPETITION, word))
        repeat(assembler, scanner, lines);
    else if (opens(DEFINITION, word))
        define_macro(assembler, scanner, lines);
    else if (text_is(word, ".purgem"))
        forget_macro(assembler, scan_word(scanner));
    else
        return false;
    return true;
}
/* NOLINTEND(misc-no-recursion) */
