/* The YAML level of the MIR printer: quoting and escaping scalars, and printing the Fields that were kept. */
#include "mir/text/printer.h"

typedef struct Utf8Character {
    uint32_t code;
    size_t length; /* 0 if the bytes are not UTF-8. */
} Utf8Character;

/* Decodes UTF-8, and refuses overlong forms (by `least`) and surrogates. */
static Utf8Character first_character(Text text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text.data;
    if (bytes[0] < 0x80)
        return (Utf8Character){bytes[0], 1};
    size_t length = 0; /* The number of leading ones in the first byte. */
    while (bytes[0] & (0x80U >> length))
        length++;
    if (length < 2 || length > 4 || length > text.length)
        return (Utf8Character){0};
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return (Utf8Character){0};
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_valid = code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code >= 0xe000);
    return is_valid ? (Utf8Character){code, length} : (Utf8Character){0};
}

/* Returns the length of the first character if YAML allows that character within a line, and otherwise 0. */
static size_t printable_length(Text text)
{
    Utf8Character character = first_character(text);
    uint32_t code = character.code;
    bool is_excluded = (code < ' ' && code != '\t') || (code >= 0x7f && code < 0xa0) || code == 0x2028 ||
                       code == 0x2029 || code == 0xfeff || code == 0xfffe || code == 0xffff;
    return is_excluded ? 0 : character.length;
}

Text put_character(Buffer *out, Text text)
{
    size_t length = printable_length(text);
    if (length) {
        put_bytes(out, text.data, length);
    } else {
        put_char(out, '\\');
        put_hex(out, (uint8_t)text.data[0], 2, true);
    }
    return text_drop(text, MAX(length, 1));
}

char *write_escaped(Buffer *out, const char *at, Text text)
{
    end_writing(out, at);
    while (text.length)
        text = put_character(out, text);
    return resume_writing(out);
}

static bool needs_quotes(Text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!is_name_character(text.data[i]))
            return true;
    return !text.length || text_is(text, "-") || text_is(text, "null");
}

/* Tests whether the text is valid UTF-8 and, if `must_be_printable`, can stand within a line of YAML. */
static bool is_text(Text text, bool must_be_printable)
{
    while (text.length) {
        size_t length = must_be_printable ? printable_length(text) : first_character(text).length;
        if (!length)
            return false;
        text = text_drop(text, length);
    }
    return true;
}

/* Prints the inside of a double-quoted scalar. YAML's escapes stand for characters, not bytes, so text that
 * is not UTF-8 gets a character for each byte. */
static void put_with_escapes(Buffer *out, Text text)
{
    bool is_bytes = !is_text(text, false);
    while (text.length) {
        Utf8Character character =
            is_bytes ? (Utf8Character){(uint8_t)text.data[0], 1} : first_character(text);
        Text piece = {text.data, character.length};
        if (character.code == '"' || character.code == '\\')
            put_char(out, '\\');
        if (printable_length(piece)) {
            put_text(out, piece);
        } else {
            put_string(out, character.code > 0xff ? "\\u" : "\\x");
            put_hex(out, character.code, character.code > 0xff ? 4 : 2, true);
        }
        text = text_drop(text, character.length);
    }
}

void put_yaml_scalar(Buffer *out, Text text, bool quoted)
{
    if (!quoted && !needs_quotes(text)) {
        put_text(out, text);
        return;
    }
    char quote = is_text(text, true) ? '\'' : '"'; /* Only double quotes allow escapes. */
    put_char(out, quote);
    if (quote == '"')
        put_with_escapes(out, text);
    else
        for (size_t i = 0; i < text.length; i++)
            put_repeated(out, text.data[i], text.data[i] == quote ? 2 : 1);
    put_char(out, quote);
}

void put_yaml_key(Buffer *out, Text key, unsigned indent)
{
    char *at = begin_writing(out, indent + key.length);
    if (at)
        end_writing(out, write_yaml_key(at, key, indent));
}

/* The reader limits the depth of a Field to LIMIT_YAML_NESTING, which bounds the recursion. */
void put_yaml_flow(Buffer *out, const Field *field)
{
    if (field->kind == FIELD_SCALAR) {
        put_yaml_scalar(out, field->text, field->is_quoted);
        return;
    }
    bool is_map = field->kind == FIELD_MAP;
    put_char(out, is_map ? '{' : '[');
    FOR_EACH_FIELD (child, field) {
        put_char(out, ' ');
        if (is_map) {
            put_yaml_scalar(out, child->key, false);
            put_string(out, ": ");
        }
        put_yaml_flow(out, child);
        put_char(out, child->next ? ',' : ' ');
    }
    put_char(out, is_map ? '}' : ']');
}

static bool fits_on_a_line(const Field *field)
{
    return !field->first || field->is_flow;
}

/* Prints a map or list in YAML's block style. The cursor stands at column `indent`, where the first child
 * starts. */
static void put_yaml_block(Buffer *out, const Field *field, unsigned indent)
{
    FOR_EACH_FIELD (child, field) {
        if (child != field->first)
            put_repeated(out, ' ', indent);
        if (field->kind == FIELD_LIST) {
            put_string(out, "- ");
        } else if (fits_on_a_line(child) && !needs_quotes(child->key)) {
            put_yaml_key(out, child->key, 0);
        } else {
            put_yaml_scalar(out, child->key, false);
            put_string(out, fits_on_a_line(child) ? ": " : ":\n");
            put_repeated(out, ' ', fits_on_a_line(child) ? 0 : indent + 2);
        }
        if (fits_on_a_line(child)) {
            put_yaml_flow(out, child);
            put_char(out, '\n');
        } else {
            put_yaml_block(out, child, indent + 2);
        }
    }
}

void put_yaml_field(Buffer *out, const Field *field, unsigned indent)
{
    Field only = *field;
    only.next = NULL;
    put_repeated(out, ' ', indent);
    put_yaml_block(out, &(Field){.kind = FIELD_MAP, .first = &only}, indent);
}
