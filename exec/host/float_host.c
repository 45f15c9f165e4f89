/* Floating-point arithmetic by the host's own types and libm. DEFINE_ARITHMETIC makes one function for each
 * of float, double and, if the host has it, a quad-precision type. */
#include "exec/host/floating.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

// clang-format off
#define UNARY_FUNCTIONS(X) \
    X(G_FSQRT, sqrt)  X(G_FEXP, exp)    X(G_FEXP2, exp2)  X(G_FLOG, log)    X(G_FLOG2, log2)  X(G_FLOG10, log10) \
    X(G_FCOS, cos)    X(G_FSIN, sin)    X(G_FTAN, tan)    X(G_FACOS, acos)  X(G_FASIN, asin)  X(G_FATAN, atan)   \
    X(G_FCOSH, cosh)  X(G_FSINH, sinh)  X(G_FTANH, tanh)  X(G_FCEIL, ceil)  X(G_FFLOOR, floor)                   \
    X(G_INTRINSIC_TRUNC, trunc)  X(G_INTRINSIC_ROUND, round)  X(G_FRINT, rint)
// clang-format on

#if LDBL_MANT_DIG == 113
#define HAS_QUAD 1
#define QUAD_NAME(name) name##l
#define QUAD_MODIFIER "L"
#define print_quad snprintf
typedef long double Quad;
#elif defined(__SIZEOF_FLOAT128__) && defined(__GLIBC__)
#define HAS_QUAD 1
#define QUAD_NAME(name) name##f128
__extension__ typedef __float128 Quad;
/* <math.h> hides these from strict C11 and from some compilers. */
#define DECLARE(opcode, name) Quad name##f128(Quad);
UNARY_FUNCTIONS(DECLARE)
Quad fmodf128(Quad, Quad), powf128(Quad, Quad), atan2f128(Quad, Quad), fmaf128(Quad, Quad, Quad);
int strfromf128(char *, size_t, const char *, Quad);
#define QUAD_MODIFIER ""
#define print_quad strfromf128
#else
#define HAS_QUAD 0
#endif

/* For each type, KIND_NAME adds libm's suffix to a name, and KIND_CASE is the case for a unary function. */
#define FLOAT_NAME(name) name##f
#define DOUBLE_NAME(name) name
#define FLOAT_CASE(opcode, name) \
    case opcode: x.number = FLOAT_NAME(name)(x.number); break;
#define DOUBLE_CASE(opcode, name) \
    case opcode: x.number = DOUBLE_NAME(name)(x.number); break;
#define QUAD_CASE(opcode, name) \
    case opcode: x.number = QUAD_NAME(name)(x.number); break;

#define DEFINE_ARITHMETIC(function, Number, Integer, KIND)                                 \
    static bool function(Opcode opcode, const Bits128 sources[3], Bits128 *result)         \
    {                                                                                      \
        union {                                                                            \
            Integer bits;                                                                  \
            Number number;                                                                 \
        } x = {(Integer)sources[0]}, y = {(Integer)sources[1]}, z = {(Integer)sources[2]}; \
        switch (opcode) {                                                                  \
        case G_FADD: x.number += y.number; break;                                          \
        case G_FSUB: x.number -= y.number; break;                                          \
        case G_FMUL: x.number *= y.number; break;                                          \
        case G_FDIV: x.number /= y.number; break;                                          \
        case G_FREM: x.number = KIND##_NAME(fmod)(x.number, y.number); break;              \
        case G_FPOW: x.number = KIND##_NAME(pow)(x.number, y.number); break;               \
        case G_FEXP10: x.number = KIND##_NAME(pow)(10, x.number); break;                   \
        case G_FATAN2: x.number = KIND##_NAME(atan2)(x.number, y.number); break;           \
        case G_FMA:                                                                        \
            x.number = KIND##_NAME(fma)(x.number, y.number, z.number);                     \
            break;                                                                         \
            UNARY_FUNCTIONS(KIND##_CASE)                                                   \
        default: return false;                                                             \
        }                                                                                  \
        *result = x.bits;                                                                  \
        return true;                                                                       \
    }

DEFINE_ARITHMETIC(single_arithmetic, float, uint32_t, FLOAT)
DEFINE_ARITHMETIC(double_arithmetic, double, uint64_t, DOUBLE)
#if HAS_QUAD
DEFINE_ARITHMETIC(quad_arithmetic, Quad, Bits128, QUAD)
#endif

static bool native_arithmetic(Opcode opcode, FloatFormat format, const Bits128 sources[3], Bits128 *result)
{
    switch (format) {
    case FLOAT_SINGLE: return single_arithmetic(opcode, sources, result);
    case FLOAT_DOUBLE: return double_arithmetic(opcode, sources, result);
#if HAS_QUAD
    case FLOAT_QUAD: return quad_arithmetic(opcode, sources, result);
#endif
    default: return false;
    }
}

/* Half and bfloat are computed in float, whose 24 bits make the second rounding harmless. Their fma needs
 * double. */
bool float_arithmetic(Opcode opcode, FloatFormat format, const Bits128 sources[3], Bits128 *result)
{
    FloatFormat native = format;
    if (float_size(format) == 16)
        native = opcode == G_FMA ? FLOAT_DOUBLE : FLOAT_SINGLE;
    Bits128 widened[3];
    for (unsigned i = 0; i < 3; i++)
        widened[i] = native == format ? sources[i] : float_convert(format, native, sources[i]);
    if (!native_arithmetic(opcode, native, widened, result))
        return false;
    *result = float_convert(native, format, *result);
    return true;
}

bool put_quad_magnitude(Buffer *out, Bits128 bits, char letter, int precision)
{
#if HAS_QUAD
    union {
        Bits128 bits;
        Quad number;
    } x = {bits << 1 >> 1}; /* Clears the sign bit. */
    char format[sizeof "%.2147483647Lf"];
    if (precision < 0)
        (void)snprintf(format, sizeof format, "%%" QUAD_MODIFIER "%c", letter);
    else
        (void)snprintf(format, sizeof format, "%%.%d" QUAD_MODIFIER "%c", precision, letter);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    size_t start = out->length, size = (size_t)MAX(print_quad(NULL, 0, format, x.number), 0) + 1;
    put_repeated(out, 0, size);
    if (out->length == start + size) {
        (void)print_quad(out->data + start, size, format, x.number);
        out->length--;
    }
#pragma GCC diagnostic pop
#else
    (void)out, (void)bits, (void)letter, (void)precision;
#endif
    return HAS_QUAD;
}
