/* The host's printf and the other routines that write text. A FILE pointer is just the number of its
 * stream. */
#include "exec/host/host.h"

enum { WIDEST_FIELD = 1 << 20 }; /* Bounds the memory that one conversion can take. */
/* The variants of a routine. FROM_LIST takes a va_list, and BOUNDED the size of the string. */
enum { TO_FILE = 1, TO_STRING = 2, BOUNDED = 4, FROM_LIST = 8, ENDS_LINE = 16 };

bool host_define_variable(Host *host, Text name, uint64_t address)
{
    unsigned stream = text_is(name, "stdout")   ? GISEL_STDOUT
                      : text_is(name, "stderr") ? GISEL_STDERR
                                                : STDIN_STREAM;
    if (stream == STDIN_STREAM && !text_is(name, "stdin"))
        return false;
    unsigned size = host_word_bits(host) / 8;
    memory_set_rights(host->memory, address, size, MAY_READ);
    memory_poke_scalar(host->memory, address, size, (Scalar){.bits = stream});
    return true;
}

static Buffer buffer_for(const HostCall *call)
{
    return buffer_make(call->host->memory->arena.context);
}

static void put_program_bytes(HostCall *call, Buffer *out, uint64_t address, uint64_t size)
{
    for (uint64_t i = 0; i < size && host_is_running(call); i++)
        put_char(out, (char)host_load(call, address + i, 8));
}

static void write_to_stream(HostCall *call, uint64_t stream, Buffer *text)
{
    if (stream != GISEL_STDOUT && stream != GISEL_STDERR)
        host_complain(call, "the stream is neither stdout nor stderr");
    if (host_is_running(call) && call->host->output && text->length)
        call->host->output(call->host->user, (gisel_stream)stream, text->data, text->length);
    buffer_release(text);
}

/* One conversion of a format string, such as %-8.3lx. */
typedef struct FormatSpecifier {
    char flags[6];
    int width, precision; /* A negative width pads on the right, and a negative precision is none. */
    uint32_t bits;
    bool is_quad; /* The modifier is L, and long double is fp128. */
    char letter;
} FormatSpecifier;

static char char_at(HostCall *call, uint64_t at)
{
    return (char)host_load(call, at, 8);
}

/* Reads a width or a precision: digits, or * for the next argument. */
static int read_count(HostCall *call, uint64_t *at)
{
    int64_t count = 0;
    if (char_at(call, *at) == '*') {
        ++*at;
        count = sign_extend((uint64_t)host_take(call, host_int_bits(&call->routine)),
                            host_int_bits(&call->routine));
    }
    for (; is_digit(char_at(call, *at)) && count >= 0 && count <= WIDEST_FIELD; ++*at)
        count = count * 10 + char_at(call, *at) - '0';
    if (count >= -WIDEST_FIELD && count <= WIDEST_FIELD)
        return (int)count;
    host_complain(call, "a field is wider than 1048576 characters");
    return 0;
}

static bool is_one_of(char character, const char *set)
{
    return character && strchr(set, character);
}

static FormatSpecifier read_specifier(HostCall *call, uint64_t *at)
{
    FormatSpecifier specifier = {.precision = -1, .bits = host_int_bits(&call->routine)};
    for (; is_one_of(char_at(call, *at), "-+ #0"); ++*at)
        if (!strchr(specifier.flags, char_at(call, *at)))
            specifier.flags[strlen(specifier.flags)] = char_at(call, *at);
    specifier.width = read_count(call, at);
    if (char_at(call, *at) == '.') {
        ++*at;
        specifier.precision = read_count(call, at);
    }
    for (char previous = 0; is_one_of(char_at(call, *at), "hlztjqL"); ++*at) {
        char modifier = char_at(call, *at);
        if (modifier == 'h')
            specifier.bits = previous == 'h' ? 8 : 16;
        else
            specifier.bits = previous == 'l' || is_one_of(modifier, "jqL")
                                 ? 64
                                 : MAX(host_word_bits(call->host), modifier == 'l' ? 32 : 0);
        specifier.is_quad = modifier == 'L' && call->routine.has_quad_long_double;
        previous = modifier;
    }
    specifier.letter = char_at(call, (*at)++);
    return specifier;
}

/* Formats a number with the host's printf. The format holds only characters that read_specifier has
 * checked. */
static void put_number(Buffer *out, const FormatSpecifier *specifier, const char *size, ...)
{
    Buffer format = buffer_make(out->context);
    put_format(&format, "%%%s*.*%s%c", specifier->flags, size, specifier->letter);
    va_list arguments;
    va_start(arguments, size);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    put_format_list(out, buffer_string(&format), arguments);
#pragma GCC diagnostic pop
    va_end(arguments);
    buffer_release(&format);
}

/* Formats %c and %s. */
static void put_padded(HostCall *call, Buffer *out, const FormatSpecifier *specifier)
{
    bool is_string = specifier->letter == 's',
         pads_right = specifier->width < 0 || strchr(specifier->flags, '-');
    uint64_t value =
        (uint64_t)(is_string ? host_take(call, host_word_bits(call->host)) : host_take_promoted(call, 8));
    uint64_t most = specifier->precision < 0 ? UINT64_MAX : (uint64_t)specifier->precision;
    uint64_t length = is_string ? host_string_length(call, value, most) : 1;
    uint64_t width = (uint64_t)MAX(specifier->width, -specifier->width), padding = width - MIN(width, length);
    put_repeated(out, ' ', pads_right ? 0 : padding);
    if (is_string)
        put_program_bytes(call, out, value, length);
    else
        put_char(out, (char)value);
    put_repeated(out, ' ', pads_right ? padding : 0);
}

/* Formats a long double that is fp128. The host can give only its digits, so the flags are applied here. */
static void put_quad(HostCall *call, Buffer *out, const FormatSpecifier *specifier)
{
    Bits128 value = host_take(call, 128);
    Unpacked number = float_unpack(FLOAT_QUAD, value);
    Buffer digits = buffer_for(call);
    if (strchr(specifier->flags, '#') ||
        !put_quad_magnitude(&digits, value, specifier->letter, specifier->precision))
        host_complain(call, "its format has a conversion that is not supported");
    const char *sign = number.is_negative              ? "-"
                       : strchr(specifier->flags, '+') ? "+"
                       : strchr(specifier->flags, ' ') ? " "
                                                       : "";
    Text text = text_of(buffer_string(&digits));
    size_t width = (size_t)MAX(specifier->width, -specifier->width),
           padding = width - MIN(width, strlen(sign) + text.length);
    bool pads_right = specifier->width < 0 || strchr(specifier->flags, '-');
    bool pads_with_zeros = !pads_right && strchr(specifier->flags, '0') && number.kind < KIND_INFINITE;
    size_t prefix = text_starts_with(text, "0x") || text_starts_with(text, "0X") ? 2 : 0;
    put_repeated(out, ' ', pads_right || pads_with_zeros ? 0 : padding);
    put_format(out, "%s%.*s", sign, (int)prefix, text.data);
    put_repeated(out, '0', pads_with_zeros ? padding : 0);
    put_text(out, text_drop(text, prefix));
    put_repeated(out, ' ', pads_right ? padding : 0);
    buffer_release(&digits);
}

static void put_specifier(HostCall *call, Buffer *out, FormatSpecifier specifier)
{
    int width = specifier.width, precision = specifier.precision;
    bool is_pointer = specifier.letter == 'p';
    if (is_pointer)
        specifier = (FormatSpecifier){"#", .bits = host_word_bits(call->host), .letter = 'x'};
    if (specifier.letter == '%') {
        put_char(out, '%');
    } else if (is_one_of(specifier.letter, "cs")) {
        put_padded(call, out, &specifier);
    } else if (is_one_of(specifier.letter, "di")) {
        long long value = sign_extend((uint64_t)host_take_promoted(call, specifier.bits), specifier.bits);
        put_number(out, &specifier, "ll", width, precision, value);
    } else if (is_one_of(specifier.letter, "ouxX")) {
        put_number(out, &specifier, "ll", width, precision,
                   (unsigned long long)(is_pointer ? host_take : host_take_promoted)(call, specifier.bits));
    } else if (is_one_of(specifier.letter, "aAeEfFgG") && specifier.is_quad) {
        put_quad(call, out, &specifier);
    } else if (is_one_of(specifier.letter, "aAeEfFgG")) {
        union {
            uint64_t bits;
            double number;
        } value = {(uint64_t)host_take(call, 64)};
        put_number(out, &specifier, "", width, precision, value.number);
    } else {
        host_complain(call, "its format has a conversion that is not supported");
    }
}

/* Stores the text and a NUL at the first argument, truncated to `room` bytes. */
static void write_string(HostCall *call, Buffer *text, uint64_t room)
{
    uint64_t length = MIN(text->length, room - 1);
    for (uint64_t i = 0; room && i <= length; i++)
        host_store(call, argument(call, 0) + i, 8, i < length ? (uint8_t)text->data[i] : 0);
    buffer_release(text);
}

static void print_formatted(HostCall *call)
{
    unsigned variant = call->routine.row->variant;
    unsigned last = (unsigned)strlen(call->routine.row->signature) - 2; /* The last fixed argument. */
    if (variant & FROM_LIST) { /* A va_list is the address of the next argument word. */
        call->register_count = 0;
        call->stack = argument(call, last);
    }
    Buffer text = buffer_for(call);
    uint64_t at = argument(call, variant & FROM_LIST ? last - 1 : last);
    for (char character; (character = char_at(call, at++));) {
        if (character == '%')
            put_specifier(call, &text, read_specifier(call, &at));
        else
            put_char(&text, character);
    }
    call->result = text.length;
    if (variant & TO_STRING)
        write_string(call, &text, variant & BOUNDED ? argument(call, 1) : UINT64_MAX);
    else
        write_to_stream(call, variant & TO_FILE ? argument(call, 0) : GISEL_STDOUT, &text);
}

static void print_character(HostCall *call)
{
    Buffer text = buffer_for(call);
    put_char(&text, (char)argument(call, 0));
    call->result = call->arguments[0];
    write_to_stream(call, call->routine.row->variant & TO_FILE ? argument(call, 1) : GISEL_STDOUT, &text);
}

static void print_string(HostCall *call)
{
    Buffer text = buffer_for(call);
    put_program_bytes(call, &text, argument(call, 0),
                      host_string_length(call, argument(call, 0), UINT64_MAX));
    if (call->routine.row->variant & ENDS_LINE)
        put_char(&text, '\n');
    call->result = text.length;
    write_to_stream(call, call->routine.row->variant & TO_FILE ? argument(call, 1) : GISEL_STDOUT, &text);
}

/* fwrite(buffer, size, count, stream) */
static void print_items(HostCall *call)
{
    Buffer text = buffer_for(call);
    put_program_bytes(call, &text, argument(call, 0), argument(call, 1) * argument(call, 2));
    call->result = text.length ? argument(call, 2) : 0;
    write_to_stream(call, argument(call, 3), &text);
}

/* Output is not buffered, so there is nothing to flush. */
static void flush(HostCall *call)
{
    call->result = 0;
}

// clang-format off
/* Columns: name, signature (see mir/libcalls.def), function, variant, is_variadic. */
static const RoutineRow rows[] = {
    {"printf",    "ip",    print_formatted, 0, true},
    {"fprintf",   "ipp",   print_formatted, TO_FILE, true},
    {"sprintf",   "ipp",   print_formatted, TO_STRING, true},
    {"snprintf",  "iplp",  print_formatted, TO_STRING | BOUNDED, true},
    {"vprintf",   "ipp",   print_formatted, FROM_LIST},
    {"vfprintf",  "ippp",  print_formatted, FROM_LIST | TO_FILE},
    {"vsprintf",  "ippp",  print_formatted, FROM_LIST | TO_STRING},
    {"vsnprintf", "iplpp", print_formatted, FROM_LIST | TO_STRING | BOUNDED},
    {"putchar",   "ib",    print_character},
    {"putc",      "ibp",   print_character, TO_FILE},
    {"fputc",     "ibp",   print_character, TO_FILE},
    {"puts",      "ip",    print_string, ENDS_LINE},
    {"fputs",     "ipp",   print_string, TO_FILE},
    {"fwrite",    "lpllp", print_items},
    {"fflush",    "ip",    flush},
};
// clang-format on

const RoutineTable output_routines = TABLE_OF(rows);
