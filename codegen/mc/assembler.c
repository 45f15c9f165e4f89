/* The assembler's driver: splits the source into statements, defines their labels, and passes each statement
 * on as an assignment, a directive, a macro or an instruction. */
#include "codegen/mc/assembler.h"

#include "codegen/mc/emit.h"
#include "codegen/mc/listing.h"

Assembler *assembler_of(Object *object)
{
    if (!object->assembler)
        object->assembler = arena_duplicate(&object->arena, &(Assembler){object}, sizeof(Assembler));
    return object->assembler;
}

bool fail_scanning(const AsmScanner *scanner, const char *wanted)
{
    return scanner->complaint ? object_fail(scanner->object, "%s", scanner->complaint)
                              : object_fail(scanner->object, "expected %s", wanted);
}

bool expect_end(AsmScanner *scanner)
{
    scan_peek(scanner);
    return scanner->at == scanner->end || fail_scanning(scanner, "the end of the statement");
}

Text trim_blanks(const char *start, const char *end)
{
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start < end && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    return text_between(start, end);
}

/* A label such as `1:` may be defined many times. `1b` names the last definition, and `1f` the next. */
typedef struct NumericLabel {
    ObjectSymbol *last, *next;
} NumericLabel;

static NumericLabel *find_numeric_label(Object *object, Text digits)
{
    Table *labels = &object->assembler->numeric_labels;
    NumericLabel *label = table_find(labels, digits);
    if (label)
        return label;
    TableEntry *entry = table_insert(&object->arena, labels, text_copy(&object->arena, digits));
    if (!entry)
        return NULL;
    return entry->value = ARENA_NEW(&object->arena, NumericLabel);
}

ObjectSymbol *numeric_label(Object *object, Text digits, bool is_forward)
{
    NumericLabel *label = find_numeric_label(object, digits);
    if (!label || !is_forward)
        return label ? label->last : NULL;
    if (!label->next) {
        label->next = object_temporary(object, "", 0);
        label->next->name = text_copy(&object->arena, digits);
    }
    return label->next;
}

/* Defines the label at the scanner's position. Returns false if there is none. */
static bool assemble_label(AsmScanner *scanner)
{
    Object *object = scanner->object;
    AsmScanner start = *scanner;
    uint64_t number;
    Text name = scan_word(scanner);
    bool is_numeric = text_to_unsigned(name, &number);
    if ((!name.length && !scan_string(scanner, &name)) || !scan_character(scanner, ':')) {
        *scanner = start;
        return false;
    }
    ObjectSymbol *symbol = is_numeric ? numeric_label(object, name, true) : object_symbol(object, name);
    NumericLabel *label = is_numeric ? find_numeric_label(object, name) : NULL;
    if (label)
        *label = (NumericLabel){.last = symbol};
    return symbol && object_define(object, symbol);
}

bool assemble_assignment(AsmScanner *scanner, Text name)
{
    MCValue value;
    if (!scan_expression(scanner, &value))
        return fail_scanning(scanner, "an expression");
    object_assign(scanner->object, object_symbol(scanner->object, name), value);
    return expect_end(scanner);
}

/* Whether the name is a register, or a two-character register name with further digits. On BPF, `r12 = 1` is
 * then reported as a bad instruction instead of defining a symbol. */
static bool looks_like_register(const TargetMC *mc, Text name)
{
    uint64_t number;
    return is_register_name(mc, name) ||
           (text_to_unsigned(text_drop(name, 2), &number) && is_register_name(mc, (Text){name.data, 2}));
}

static void assemble_instruction(Object *object, AsmScanner *scanner)
{
    MCInstruction instruction;
    bool is_known = scan_instruction(scanner, &instruction);
    if (is_known && form_of(object->mc, instruction.opcode)->expansion)
        expand_pseudo(object, &instruction, false);
    else if (is_known)
        object_put_instruction(object, &instruction);
    else if (object->is_measuring) /* The statement may use a macro or a symbol of other assembly. */
        object_fill(object, 0, MOST_INSTRUCTION_BYTES);
    else
        object_fail(object, "%s",
                    scanner->complaint ? scanner->complaint : "the machine has no such instruction");
}

static void assemble_statement(Assembler *assembler, AsmScanner *scanner,
                               Text *lines) // NOLINT(misc-no-recursion)
{
    Object *object = assembler->object;
    while (assemble_label(scanner))
        continue;
    if (!scan_peek(scanner) && scanner->at == scanner->end)
        return;
    AsmScanner start = *scanner;
    Text word = scan_word(scanner);
    if (word.length && !looks_like_register(object->mc, word) && scan_character(scanner, '='))
        assemble_assignment(scanner, word);
    else if (try_macro_directive(assembler, word, scanner, lines) ||
             try_directive(assembler, word, scanner) ||
             (object->mc->ignored_directive && text_is(word, object->mc->ignored_directive)))
        return;
    else if (text_starts_with(word, "."))
        object_fail(object, "gisel does not know this directive");
    else
        assemble_instruction(object, &start);
}

/* Macros and repetitions recur here, to a depth of LIMIT_ASSEMBLY_NESTING. */
bool assemble_lines(Assembler *assembler, Text lines) // NOLINT(misc-no-recursion)
{
    Object *object = assembler->object;
    while (lines.length && !object->context->failed) {
        Text line = text_split(&lines, '\n');
        line = object->statement = trim_blanks(line.data, line.data + line.length);
        AsmScanner scanner = {line.data, line.data + line.length, object};
        assemble_statement(assembler, &scanner, &lines);
        skip_listing(object);
    }
    return !object->context->failed;
}

static const char *find_or_end(const char *at, const char *end, const char *wanted)
{
    while (at < end && !text_starts_with(text_between(at, end), wanted))
        at++;
    return at;
}

/* Returns the end of the string or character constant at `at`, or else the next position. */
static const char *skip_token(const char *at, const char *end)
{
    if (*at == '\'' && end - at >= 3) {
        /* The position of the closing quote, as in '\n' or 'a'. */
        ptrdiff_t close = at[1] == '\\' ? 3 : 2;
        return close < end - at && at[close] == '\'' ? at + close + 1 : at + 1;
    }
    if (*at++ != '"')
        return at;
    while (at < end && *at != '"' && *at != '\n')
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at < end && *at == '"' ? at + 1 : at;
}

/* Copies the source to `lines`, without comments and with one statement on each line. */
static void split_statements(const Object *object, Text source, Buffer *lines)
{
    bool is_at_start = true;
    for (const char *at = source.data, *end = at + source.length; at < end;) {
        Text rest = text_between(at, end);
        if (*at == object->mc->comment || (*at == '#' && is_at_start) || text_starts_with(rest, "//")) {
            at = find_or_end(at, end, "\n");
        } else if (text_starts_with(rest, "/*")) {
            at = find_or_end(at + 2, end, "*/");
            if (at == end)
                object_fail(object, "a comment in assembly has no end");
            at += at < end ? 2 : 0;
            put_char(lines, ' ');
        } else if (*at == ';' || *at == '\n' || *at == '\r') {
            put_char(lines, '\n');
            is_at_start = true;
            at++;
        } else {
            is_at_start &= *at == ' ' || *at == '\t';
            at = skip_token(at, end);
            put_text(lines, text_between(rest.data, at));
        }
    }
}

bool assemble(Assembler *assembler, Text source)
{
    Object *object = assembler->object;
    Buffer lines = buffer_make(object->context);
    split_statements(object, source, &lines);
    assemble_lines(assembler, (Text){lines.data, lines.length});
    object->statement = TEXT("");
    buffer_release(&lines);
    if (assembler->open_conditions)
        object_fail(object, "an .if in assembly has no .endif");
    return !object->context->failed;
}
