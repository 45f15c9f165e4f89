/* Parses the arguments that gisel-run passes to a function, and prints the function's results. */
#include "exec/interpreter/arguments.h"

#include "mir/text/print.h"

#include <stdlib.h>

static bool has_only_digits(Text text, int base)
{
    for (size_t i = 0; i < text.length; i++)
        if (hex_digit(text.data[i]) < 0 || hex_digit(text.data[i]) >= base)
            return false;
    return text.length > 0;
}

/* Reads the text as a double, and converts that to the parameter's format. */
static bool read_float(Arena *arena, Text text, uint32_t bits, const ArgInfo *declared, Wide *value)
{
    FloatFormat format;
    char *end;
    Text copy = text_copy(arena, text);
    union {
        double number;
        uint64_t bits;
    } read = {strtod(copy.data, &end)};
    if (!text.length || *end || !float_format_of_size(bits, &format))
        return false;
    if (declared && declared->format == FLOAT_BFLOAT)
        format = FLOAT_BFLOAT;
    else if (declared && (!declared->is_float || declared->format != format))
        return false;
    *value = wide_from_128_bits(arena, bits, float_convert(FLOAT_DOUBLE, format, read.bits));
    return true;
}

/* An integer must fit as a signed or as an unsigned number. For a floating-point parameter, a
 * hexadecimal integer gives the bits, and a decimal one the value. */
static bool read_lane(Arena *arena, Text text, uint32_t bits, const ArgInfo *declared, Wide *value)
{
    bool is_negative = text_starts_with(text, "-");
    Text digits = text_drop(text, is_negative);
    unsigned base = text_starts_with(digits, "0x") ? 16 : 10;
    digits = text_drop(digits, base == 16 ? 2 : 0);
    if (!has_only_digits(digits, (int)base) || (base == 10 && declared && declared->is_float))
        return read_float(arena, text, bits, declared, value);
    Wide exact = wide_from_digits(arena, bits + 4 * (uint32_t)digits.length, digits, base);
    *value = wide_extract(arena, exact, 0, bits, false);
    if (is_negative)
        *value = wide_subtract(arena, wide_zero(bits), *value);
    return wide_active_bits(exact) <= bits &&
           (!is_negative || wide_is_negative(*value) || wide_is_zero(*value));
}

Wide read_argument(Arena *arena, TextArguments arguments, size_t index, Type type, const ArgInfo *declared)
{
    Text rest = text_of(arguments.items[index]);
    uint32_t bits = type_element_bits(type);
    Wide whole = wide_zero(type_bits(type)), lane;
    bool is_good = true;
    for (uint64_t i = 0; is_good && i < type_lanes(type); i++) {
        is_good = read_lane(arena, text_split(&rest, ','), bits, declared, &lane);
        if (is_good)
            whole = with_part(arena, whole, lane, i * bits);
    }
    if (!is_good || rest.length) {
        Buffer name = buffer_make(arena->context);
        print_type(&name, type);
        fail(arena->context, NOWHERE, "argument %zu, '%s', is no value of type %s", index + 1,
             arguments.items[index], buffer_string(&name));
        buffer_release(&name);
    }
    return whole;
}

bool has_argument_count(Context *context, Text function, size_t given, size_t wanted)
{
    return given == wanted || fail(context, NOWHERE, "@%.*s takes %zu argument%s, not %zu",
                                   TEXT_FORMAT(function), wanted, wanted == 1 ? "" : "s", given);
}

bool takes_strings(Text function, const CallSignature *signature)
{
    return text_is(function, "main") && signature->parameter_count >= 2 &&
           type_is_scalar(signature->parameters[0].type) && type_is_pointer(signature->parameters[1].type);
}

uint64_t string_parameter(Host *host, TextArguments arguments, uint32_t index)
{
    enum { ARGC, ARGV };
    if (index == ARGC)
        return arguments.count + 1;
    uint64_t count = index == ARGV ? arguments.count + 1 : 0;
    unsigned size = host_word_bits(host) / 8;
    uint64_t list = host_allocate(host, (count + 1) * size);
    for (uint64_t i = 0; i < count; i++) {
        const char *string = i ? arguments.items[i - 1] : "main";
        uint64_t address = host_allocate(host, strlen(string) + 1);
        if (address)
            memory_poke(host->memory, address, strlen(string) + 1, (const uint8_t *)string, NULL);
        memory_poke_scalar(host->memory, list + i * size, size, (Scalar){.bits = address});
    }
    memory_poke_scalar(host->memory, list + count * size, size, (Scalar){0});
    return list;
}

void add_run_result(RunResults *results, Datum value, Type type)
{
    Buffer *out = &results->text;
    if (!out->length)
        results->first = number_of(value.bits);
    put_string(out, out->length ? ", " : "");
    print_type(out, type);
    put_char(out, ' ');
    put_datum(out, value, type);
}
