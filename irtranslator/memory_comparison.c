/* Expands memcmp and bcmp in line, for a target without a library. Only bytes are loaded, since the alignment
 * is unknown and a target may forbid misaligned loads. With a constant length no branch depends on the data,
 * so the code has a single path. */
#include "irtranslator/translator.h"

/* A run of bytes is compared as one number, so the difference of two runs must fit in 64 bits with its sign.
 * Each unrolled run adds a bit to the result, which must fit in an int. */
enum { RUN_BYTES = 7, LONGEST_UNROLLED = 128 };

static bool is_expandable_memcmp(const Translator *t, const IrValue *call)
{
    const IrValue *callee = call->operands[0];
    if (!t->module->target->lacks_library || callee->opcode != IR_GLOBAL || callee->symbol->is_defined ||
        !(text_is(callee->symbol->name, "memcmp") || text_is(callee->symbol->name, "bcmp")))
        return false;
    return call->type->kind == TYPE_INTEGER && call->type->low == s32 &&
           call->prototype->parameter_count == 3 && ir_argument(call, 0)->type->kind == TYPE_POINTER &&
           ir_argument(call, 1)->type->kind == TYPE_POINTER &&
           ir_argument(call, 2)->type->kind == TYPE_INTEGER;
}

typedef struct MemoryComparison {
    Builder *builder;
    Register addresses[2];
} MemoryComparison;

static MemoryComparison advanced_by(MemoryComparison c, Register index)
{
    for (size_t i = 0; i < COUNT_OF(c.addresses); i++)
        c.addresses[i] = emit(c.builder, pointer_add(c.builder, c.addresses[i], index));
    return c;
}

static Value byte_difference(MemoryComparison c, int64_t offset)
{
    Builder *b = c.builder;
    Register bytes[2];
    for (size_t i = 0; i < COUNT_OF(bytes); i++) {
        Register address = build_offset(b, c.addresses[i], offset);
        bytes[i] =
            build_unary(b, G_ZEXT, s64, build_load(b, G_LOAD, s8, address, mem_operand_make(0, s8, 1)));
    }
    return sub(b, bytes[0], bytes[1]);
}

/* -1, 0 or 1, by the sign of the 64-bit x. */
static Value signum(Builder *b, Value x)
{
    return bor(b, sign_of(b, x), lshr_by(b, negate(b, x), 63));
}

/* result = 2 * result + signum(difference) for each run in [start, end). So an earlier run outweighs all
 * later ones together. `result` starts as that of the bytes before `start`. */
static Value compare_unrolled(MemoryComparison c, Value result, int64_t start, int64_t end)
{
    Builder *b = c.builder;
    for (; start < end; start += RUN_BYTES) {
        Value difference = constant(b, s64, 0);
        for (int64_t i = start; i < MIN(start + RUN_BYTES, end); i++) {
            Value next = byte_difference(c, i);
            difference = emit(b, add(b, shl_by(b, difference, 8), next));
        }
        result = emit(b, add(b, shl_by(b, result, 1), signum(b, difference)));
    }
    return result;
}

/* Compares one run in each iteration. `length` is a multiple of RUN_BYTES, and not 0. */
static Value compare_runs_in_loop(MemoryComparison c, int64_t length)
{
    Builder *b = c.builder;
    Block *head = b->block, *loop = block_create(b->function, head), *done = block_create(b->function, loop);
    Register zero = build_constant(b, s64, 0);
    build_branch(b, loop);
    Instruction *index = build_phi(b, loop, s64, 2), *earlier = build_phi(b, loop, s64, 2);
    builder_move(b, loop, NULL);
    Value weighted =
        compare_unrolled(advanced_by(c, register_at(index, 0)), register_at(earlier, 0), 0, RUN_BYTES);
    Register result = emit(b, signum(b, weighted));
    Register next = emit(b, add(b, register_at(index, 0), constant(b, s64, RUN_BYTES)));
    add_incoming(b->function, index, zero, head);
    add_incoming(b->function, index, next, loop);
    add_incoming(b->function, earlier, zero, head);
    add_incoming(b->function, earlier, result, loop);
    build_branch_if(b, compare_with(b, ICMP_ULT, next, length), loop, done);
    builder_move(b, done, NULL);
    return result;
}

/* Compares byte by byte, up to the first difference. */
static Value compare_variable_length(MemoryComparison c, Register length)
{
    Builder *b = c.builder;
    Block *head = b->block, *test = block_create(b->function, head), *body = block_create(b->function, test);
    Block *done = block_create(b->function, body);
    Register zero = build_constant(b, s64, 0);
    build_branch(b, test);
    Instruction *index = build_phi(b, test, s64, 2), *result = build_phi(b, done, s64, 2);
    builder_move(b, test, NULL);
    build_branch_if(b, compare(b, ICMP_ULT, register_at(index, 0), length), body, done);
    builder_move(b, body, NULL);
    Register difference = emit(b, byte_difference(advanced_by(c, register_at(index, 0)), 0));
    Register next = emit(b, add(b, register_at(index, 0), constant(b, s64, 1)));
    build_branch_if(b, compare_with(b, ICMP_EQ, difference, 0), test, done);
    add_incoming(b->function, index, zero, head);
    add_incoming(b->function, index, next, body);
    add_incoming(b->function, result, zero, test);
    add_incoming(b->function, result, difference, body);
    builder_move(b, done, NULL);
    return register_at(result, 0);
}

bool expand_memory_comparison(Translator *t, const IrValue *call, Register *results)
{
    Builder *b = &t->builder;
    if (!is_expandable_memcmp(t, call))
        return false;
    MemoryComparison c = {b};
    for (uint32_t i = 0; i < COUNT_OF(c.addresses); i++)
        c.addresses[i] = register_of(t, ir_argument(call, i));
    int64_t length;
    Value result;
    if (ir_is_integer(ir_argument(call, 2), &length) && length >= 0 && length <= INT32_MAX) {
        int64_t looped = length > LONGEST_UNROLLED ? length - length % RUN_BYTES : 0;
        result = looped ? compare_runs_in_loop(c, looped) : constant(b, s64, 0);
        result = compare_unrolled(c, result, looped, length);
    } else {
        result =
            compare_variable_length(c, build_resize(b, G_ZEXT, s64, register_of(t, ir_argument(call, 2))));
    }
    results[0] = build_unary(b, G_TRUNC, s32, result);
    return true;
}
