/* memcmp and bcmp in line, for a target without a library. There are no branches, since each would double the
 * paths that BPF's verifier walks, and only bytes are loaded, since it forbids a misaligned load. */
#include "irtranslator/translator.h"

/* A run of bytes is a number that fits 64 bits with its sign. There are fewer runs than an int has bits. */
enum { RUN_BYTES = 7, LONGEST_COMPARISON = 128 };

static bool is_short_comparison(const Translator *t, const IrValue *call, int64_t *length)
{
    const IrValue *callee = call->operands[0];
    if (!t->module->target->lacks_library || callee->opcode != IR_GLOBAL || callee->symbol->is_defined ||
        !(text_is(callee->symbol->name, "memcmp") || text_is(callee->symbol->name, "bcmp")))
        return false;
    return call->type->kind == TYPE_INTEGER && call->type->low == s32 &&
           call->interface->parameter_count == 3 && ir_argument(call, 0)->type->kind == TYPE_POINTER &&
           ir_argument(call, 1)->type->kind == TYPE_POINTER && ir_is_integer(ir_argument(call, 2), length) &&
           *length >= 0 && *length <= LONGEST_COMPARISON;
}

static Value load_byte(Translator *t, const IrValue *pointer, int64_t offset)
{
    Builder *b = &t->builder;
    Register address = build_offset(b, register_of(t, pointer), offset);
    return build_unary(b, G_ZEXT, s64, build_load(b, G_LOAD, s8, address, access_make(0, s8, 1)));
}

/* Each run gives -1, 0 or 1, and weighs more than all that follow it. */
bool expand_memory_comparison(Translator *t, const IrValue *call, Register *results)
{
    Builder *b = &t->builder;
    int64_t length;
    if (!is_short_comparison(t, call, &length))
        return false;
    Value result = constant(b, s64, 0);
    for (int64_t start = 0; start < length; start += RUN_BYTES) {
        Value difference = constant(b, s64, 0);
        for (int64_t i = start; i < MIN(start + RUN_BYTES, length); i++) {
            Value first = load_byte(t, ir_argument(call, 0), i);
            Value second = load_byte(t, ir_argument(call, 1), i);
            difference = emit(b, add(b, shl_by(b, difference, 8), sub(b, first, second)));
        }
        Value sign = bor(b, sign_of(b, difference), lshr_by(b, negate(b, difference), 63));
        result = emit(b, add(b, shl_by(b, result, 1), sign));
    }
    results[0] = build_unary(b, G_TRUNC, s32, result);
    return true;
}
