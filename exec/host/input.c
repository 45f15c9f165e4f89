/* The host's routines that read standard input. They take one byte at a time from the embedder, so a program
 * never waits for more than it needs. */
#include "exec/host/host.h"

enum { END_OF_FILE = -1 };
enum { FROM_FILE = 1 }; /* The variant of a routine that has a FILE argument. */

static int take_byte(Host *host)
{
    char byte = host->unread;
    if (!host->has_unread && (host->is_at_end || !host->input || !host->input(host->user, &byte, 1))) {
        host->is_at_end = true;
        return END_OF_FILE;
    }
    host->has_unread = false;
    return (unsigned char)byte;
}

static int put_back(Host *host, int byte)
{
    if (byte == END_OF_FILE || host->has_unread)
        return END_OF_FILE;
    host->unread = (char)byte;
    host->has_unread = true;
    host->is_at_end = false;
    return (unsigned char)byte;
}

static int peek_byte(Host *host)
{
    return put_back(host, take_byte(host));
}

/* Complains unless the argument is stdin, or the routine has no FILE argument. */
static bool reads_standard_input(HostCall *call, unsigned index)
{
    if (call->routine.row->variant == FROM_FILE && argument(call, index) != STDIN_STREAM)
        host_complain(call, "the stream is not stdin");
    return host_is_running(call);
}

static void read_character(HostCall *call)
{
    if (reads_standard_input(call, 0))
        call->result = (Bits128)take_byte(call->host);
}

static void unread_character(HostCall *call)
{
    if (reads_standard_input(call, 1))
        call->result =
            (Bits128)put_back(call->host, (int)sign_extend(argument(call, 0), host_int_bits(&call->routine)));
}

static void test_end(HostCall *call)
{
    call->result = reads_standard_input(call, 0) && call->host->is_at_end;
}

/* fgets(buffer, size, stream) */
static void read_line(HostCall *call)
{
    int64_t room = sign_extend(argument(call, 1), host_int_bits(&call->routine)), length = 0;
    int byte = 0;
    while (reads_standard_input(call, 2) && length + 1 < room && byte != '\n' &&
           (byte = take_byte(call->host)) != END_OF_FILE)
        host_store(call, argument(call, 0) + (uint64_t)length++, 8, (Bits128)byte);
    if (!length && room != 1)
        return;
    host_store(call, argument(call, 0) + (uint64_t)length, 8, 0);
    call->result = argument(call, 0);
}

/* fread(buffer, size, count, stream) */
static void read_items(HostCall *call)
{
    uint64_t wanted = (uint64_t)MIN(call->arguments[1] * call->arguments[2], UINT64_MAX), length = 0;
    for (int byte;
         reads_standard_input(call, 3) && length < wanted && (byte = take_byte(call->host)) != END_OF_FILE;)
        host_store(call, argument(call, 0) + length++, 8, (Bits128)byte);
    call->result = length ? length / argument(call, 1) : 0;
}

/* ---- scanf ---- */

/* One conversion of a format string, such as %5ld. */
typedef struct InputConversion {
    uint64_t width; /* The bytes that it may still take. */
    uint64_t destination;
    uint32_t bits;
    bool is_stored;
    char letter;
} InputConversion;

static bool is_space(int byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static void skip_spaces(Host *host)
{
    while (is_space(peek_byte(host)))
        take_byte(host);
}

/* Takes the next byte if, in lower case, it is among the first `count` of `bytes` and the width allows.
 * Returns its position there, or -1. */
static int accept_byte(Host *host, InputConversion *conversion, const char *bytes, size_t count)
{
    int byte = conversion->width ? peek_byte(host) : END_OF_FILE;
    const char *found =
        byte > 0 ? memchr(bytes, byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte, count) : NULL;
    if (!found)
        return -1;
    take_byte(host);
    conversion->width--;
    return (int)(found - bytes);
}

static bool scan_integer(HostCall *call, InputConversion *conversion)
{
    Host *host = call->host;
    char letter = conversion->letter;
    unsigned base = letter == 'x' || letter == 'X' ? 16 : letter == 'o' ? 8 : 10;
    bool is_negative = accept_byte(host, conversion, "+-", 2) == 1;
    bool has_digits = accept_byte(host, conversion, "0", 1) == 0;
    if (has_digits && (base == 16 || letter == 'i'))
        base = accept_byte(host, conversion, "x", 1) == 0 || base == 16 ? 16 : 8;
    uint64_t value = 0;
    for (int digit; (digit = accept_byte(host, conversion, "0123456789abcdef", base)) >= 0; has_digits = true)
        value = value * base + (unsigned)digit;
    if (has_digits && conversion->is_stored)
        host_store(call, conversion->destination, conversion->bits, is_negative ? 0 - value : value);
    return has_digits;
}

static bool scan_characters(HostCall *call, const InputConversion *conversion)
{
    bool is_string = conversion->letter == 's';
    uint64_t length = 0;
    for (; length < conversion->width && host_is_running(call); length++) {
        int byte = peek_byte(call->host);
        if (byte == END_OF_FILE || (is_string && is_space(byte)))
            break;
        take_byte(call->host);
        if (conversion->is_stored)
            host_store(call, conversion->destination + length, 8, (Bits128)byte);
    }
    if (length && is_string && conversion->is_stored)
        host_store(call, conversion->destination + length, 8, 0);
    return length;
}

/* Parses the conversion at `*at`, just after its %, and advances `*at` past it. */
static InputConversion read_conversion(HostCall *call, uint64_t *at)
{
    InputConversion conversion = {.bits = host_int_bits(&call->routine),
                                  .is_stored = host_load(call, *at, 8) != '*'};
    *at += !conversion.is_stored;
    char letter;
    while (is_digit(letter = (char)host_load(call, (*at)++, 8)))
        conversion.width = MIN(conversion.width, UINT32_MAX) * 10 + (uint64_t)(letter - '0');
    for (char last = 0; letter && strchr("hljzt", letter);
         last = letter, letter = (char)host_load(call, (*at)++, 8)) {
        if (letter == 'h')
            conversion.bits = last == 'h' ? 8 : 16;
        else
            conversion.bits =
                letter == 'j' || last == 'l' ? 64 : MAX(host_word_bits(call->host), letter == 'l' ? 32U : 0);
    }
    conversion.letter = letter;
    conversion.width = conversion.width ? conversion.width : letter == 'c' ? 1 : UINT64_MAX;
    if (!letter || !strchr("diuxXocs", letter))
        host_complain(call, "the format has a conversion other than %d, %i, %u, %x, %o, %c and %s");
    if (conversion.is_stored)
        conversion.destination = (uint64_t)host_take(call, host_word_bits(call->host));
    return conversion;
}

/* scanf(format, ...) and fscanf(stream, format, ...) */
static void scan_formatted(HostCall *call)
{
    Host *host = call->host;
    uint64_t at = argument(call, call->routine.row->variant == FROM_FILE), stored = 0;
    bool matches = reads_standard_input(call, 0), has_converted = false;
    for (int wanted; matches && (wanted = (int)host_load(call, at++, 8));) {
        if (is_space(wanted)) {
            skip_spaces(host);
        } else if (wanted != '%' || host_load(call, at, 8) == '%') {
            if (wanted == '%')
                skip_spaces(host);
            at += wanted == '%';
            matches = peek_byte(host) == wanted && take_byte(host) == wanted;
        } else {
            InputConversion conversion = read_conversion(call, &at);
            if (!host_is_running(call))
                return;
            if (conversion.letter != 'c')
                skip_spaces(host);
            matches = strchr("cs", conversion.letter) ? scan_characters(call, &conversion)
                                                      : scan_integer(call, &conversion);
            has_converted |= matches;
            stored += matches && conversion.is_stored;
        }
    }
    call->result = !matches && !has_converted && host->is_at_end ? (Bits128)END_OF_FILE : stored;
}

// clang-format off
/* Columns: name, signature (see mir/libcalls.def), function, variant, is_variadic. */
static const RoutineRow rows[] = {
    {"getchar", "i",     read_character},
    {"getc",    "ip",    read_character, FROM_FILE},
    {"fgetc",   "ip",    read_character, FROM_FILE},
    {"ungetc",  "iip",   unread_character, FROM_FILE},
    {"feof",    "ip",    test_end, FROM_FILE},
    {"fgets",   "ppip",  read_line, FROM_FILE},
    {"fread",   "lpllp", read_items, FROM_FILE},
    {"scanf",   "ip",    scan_formatted, 0, true},
    {"fscanf",  "ipp",   scan_formatted, FROM_FILE, true},
};
// clang-format on

const RoutineTable input_routines = TABLE_OF(rows);
