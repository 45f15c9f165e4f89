/* Every row of each instruction table, with random operands, through the encoder, the decoder, the printer
 * and the assembler. With GISEL_LISTING set, it also prints what it made, for
 * tests/codegen/mc/llvm-rows.test. */
#include "codegen/mc/encoding.h"
#include "tests/harness/unit.h"

#include "codegen/mc/assembler.h"

#include <gisel/gisel.h>

#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 40 };

static const char *const TRIPLES[] = {"bpfel", "bpfeb", "lanai"};

typedef struct Bench {
    Context *context;
    Module *module;
    const TargetMC *machine;
    Buffer text, again;
    uint64_t state;
} Bench;

static Bench open_bench(const char *triple)
{
    Context *context = gisel_context_create(NULL);
    gisel_module_options options = {.size = sizeof options, .triple = triple};
    Module *module = gisel_module_read(context, "empty.ll", "", 0, &options);
    ck_assert_ptr_nonnull(module);
    return (Bench){context, module, module->target->mc, buffer_make(context), buffer_make(context), 1};
}

static void close_bench(Bench *bench)
{
    buffer_release(&bench->text);
    buffer_release(&bench->again);
    gisel_module_destroy(bench->module);
    gisel_context_destroy(bench->context);
}

static uint64_t next_random(Bench *bench)
{
    bench->state = bench->state * 6364136223846793005U + 1442695040888963407U;
    return bench->state ^ bench->state >> 32;
}

static const char *text_for(const Bench *bench, Buffer *buffer, const MCInstruction *instruction)
{
    buffer->length = 0;
    print_machine_instruction(buffer, bench->machine, instruction);
    return buffer_string(buffer);
}

/* Returns the size; 0 if the text is refused. */
static unsigned assemble_one(Bench *bench, const char *text, uint8_t *bytes)
{
    Object *object = object_create(bench->module, NULL);
    unsigned size = assemble(assembler_of(object), text_of(text)) ? (unsigned)object->section->size : 0;
    if (size)
        memcpy(bytes, object->section->bytes.data, size);
    object_destroy(object);
    context_begin(bench->context);
    return size;
}

/* Small values, the edges of the field, or anything. Operands that share a field are equal. */
static MCInstruction random_instruction(Bench *bench, Opcode opcode)
{
    MCInstruction instruction = {.opcode = opcode};
    for (unsigned i = 0; i < MOST_MACHINE_OPERANDS; i++) {
        const OperandField *field = field_of(bench->machine, &instruction, i);
        if (!field)
            continue;
        unsigned width = (unsigned)field->pieces[0].width + field->pieces[1].width;
        uint64_t choices[] = {next_random(bench) % 5, UINT64_MAX, (uint64_t)1 << (width - 1),
                              next_random(bench), next_random(bench)};
        uint64_t bits = choices[next_random(bench) % COUNT_OF(choices)] & low_mask(width);
        bits = width == 4 && bench->machine->unit == 8 ? bits % 11 : bits; /* BPF has r0 to r10. */
        instruction.operands[i] =
            (field->range.signedness == RANGE_UNSIGNED ? (int64_t)bits : sign_extend(bits, width)) *
            (1 << field->range.scale_log2);
        for (unsigned j = 0; j < i; j++)
            if (field_of(bench->machine, &instruction, j) == field)
                instruction.operands[i] = instruction.operands[j];
    }
    return instruction;
}

static void show(const char *triple, const char *text, const uint8_t *bytes, unsigned size)
{
    const char *wanted = getenv("GISEL_LISTING"); // NOLINT(concurrency-mt-unsafe)
    if (!wanted || strcmp(wanted, triple) != 0)
        return;
    for (unsigned i = 0; i < size; i++)
        printf("%02x", bytes[i]);
    printf("\t%s\n", text);
}

/* Several encodings can have one text, so a trip through text may change the bytes; a second one may not.
 * Returns whether it left them as they were. */
static bool survives_text(Bench *bench, const MCInstruction *instruction, const uint8_t *bytes, unsigned size)
{
    const char *text = text_for(bench, &bench->text, instruction);
    if (strchr(text, '?')) /* The mode of a Lanai access has values without a meaning. */
        return false;
    uint8_t assembled[MOST_INSTRUCTION_BYTES], twice[MOST_INSTRUCTION_BYTES];
    ck_assert_msg(assemble_one(bench, text, assembled) == size, "'%s' does not assemble", text);
    MCInstruction decoded;
    ck_assert_uint_eq(decode_instruction(bench->machine, assembled, size, &decoded), size);
    const char *again = text_for(bench, &bench->again, &decoded);
    ck_assert_msg(assemble_one(bench, again, twice) == size, "'%s' does not assemble", again);
    ck_assert_msg(memcmp(assembled, twice, size) == 0, "'%s' and '%s' differ", text, again);
    show(bench->module->target->name, text, assembled, size);
    return memcmp(assembled, bytes, size) == 0;
}

/* What a decoder finds may be another row with the same bits, so it is the bytes that must come back. */
static void try_row(Bench *bench, Opcode opcode)
{
    const TargetMC *machine = bench->machine;
    unsigned survivors = 0;
    for (unsigned trial = 0; trial < TRIALS || (!survivors && trial < 100 * TRIALS); trial++) {
        MCInstruction instruction = random_instruction(bench, opcode), decoded;
        uint8_t bytes[MOST_INSTRUCTION_BYTES], again[MOST_INSTRUCTION_BYTES];
        ck_assert_int_eq(misfit_operand(machine, &instruction), -1);
        unsigned size = encode_instruction(machine, &instruction, bytes);
        ck_assert_uint_eq(decode_instruction(machine, bytes, size - 1, &decoded), 0);
        ck_assert_uint_eq(decode_instruction(machine, bytes, size, &decoded), size);
        ck_assert(decoded.opcode <= opcode);
        if (decoded.opcode == opcode)
            ck_assert_mem_eq(decoded.operands, instruction.operands, sizeof decoded.operands);
        ck_assert_uint_eq(encode_instruction(machine, &decoded, again), size);
        ck_assert_mem_eq(bytes, again, size);
        survivors += survives_text(bench, &instruction, bytes, size);
    }
    Text name = opcode_name(bench->module->target, opcode);
    ck_assert_msg(survivors, "no text gives %.*s", TEXT_FORMAT(name));
}

START_TEST(each_row_makes_the_round_trip)
{
    Bench bench = open_bench(TRIPLES[_i]);
    ck_assert_uint_eq(bench.machine->encodings.count, bench.module->target->opcodes.count);
    for (uint32_t row = 0; row < bench.machine->encodings.count; row++)
        if (bench.machine->forms.items[row].syntax)
            try_row(&bench, (Opcode)(FIRST_TARGET_OPCODE + row));
    close_bench(&bench);
}
END_TEST

/* Worked out from the layouts in RFC 9669 and docs/lanai.md. */
static const struct {
    const char *triple, *text, *bytes;
} KNOWN[] = {
    {"bpfel", "r1 += 287454020", "0701000044332211"},
    {"bpfeb", "r1 += 287454020", "0710000011223344"},
    {"bpfel", "*(u16 *)(r10 - 6) = r2", "6b2afaff00000000"},
    {"bpfeb", "*(u16 *)(r10 - 6) = r2", "6ba2fffa00000000"},
    {"bpfel", "r3 = 4294967298 ll", "18030000020000000000000001000000"},
    {"bpfeb", "r3 = 4294967298 ll", "18300000000000020000000000000001"},
    {"bpfel", "if w1 s< w2 goto -2", "ce21feff00000000"},
    {"bpfel", "r1 s%= r2", "9f21010000000000"},
    {"bpfel", "r0 = cmpxchg_64(r1 + 8, r0, r2)", "db210800f1000000"},
    {"lanai", "and %r3, 0xfffffff8, %r6", "430cfff8"},
    {"lanai", "st %fp, [--%sp]", "9293fffc"},
    {"lanai", "ld [%sp++], %pc", "81110004"},
    {"lanai", "uld.h [*%r3 sub %r7], %r6", "a30f3a01"},
    {"lanai", "sel.eq %r3, %r7, %r6", "c30d3f03"},
    {"lanai", "mov 0x50001, %r6", "f3160001"},
    {"lanai", "ble 0x1234", "ee001235"},
};

START_TEST(known_instructions_have_their_bytes)
{
    Bench bench = open_bench(KNOWN[_i].triple);
    uint8_t bytes[MOST_INSTRUCTION_BYTES];
    unsigned size = assemble_one(&bench, KNOWN[_i].text, bytes);
    for (unsigned i = 0; i < size; i++)
        put_hex(&bench.again, bytes[i], 2, false);
    ck_assert_str_eq(buffer_string(&bench.again), KNOWN[_i].bytes);
    MCInstruction decoded;
    ck_assert_uint_eq(decode_instruction(bench.machine, bytes, size, &decoded), size);
    ck_assert_str_eq(text_for(&bench, &bench.text, &decoded), KNOWN[_i].text);
    close_bench(&bench);
}
END_TEST

/* Whatever decodes can be printed, and is no other bytes than those that it encodes to. */
START_TEST(random_bytes_decode_exactly_or_not_at_all)
{
    Bench bench = open_bench(TRIPLES[_i]);
    unsigned decoded_count = 0;
    for (unsigned trial = 0; trial < 20000; trial++) {
        uint64_t words[] = {next_random(&bench), next_random(&bench)};
        words[0] &= next_random(&bench);
        uint8_t again[MOST_INSTRUCTION_BYTES];
        MCInstruction decoded;
        unsigned size = decode_instruction(bench.machine, (const uint8_t *)words, sizeof words, &decoded);
        decoded_count += size > 0;
        if (size && (encode_instruction(bench.machine, &decoded, again) != size ||
                     memcmp(words, again, size) != 0 || !*text_for(&bench, &bench.text, &decoded)))
            ck_abort_msg("trial %u decodes inexactly", trial);
    }
    ck_assert_uint_gt(decoded_count, 100);
    close_bench(&bench);
}
END_TEST

static const char *const ALL_TRIPLES[] = {"bpfel", "lanai", "riscv64"};

/* The encoder checks a value by the field's layout, and the selector by its range. They can differ only at an
 * edge of the range or in the low bits, so the values tried lie around each power of two. */
START_TEST(layouts_hold_what_their_ranges_hold)
{
    Bench bench = open_bench(ALL_TRIPLES[_i]);
    ck_assert_uint_gt(bench.machine->fields.count, 0);
    for (uint32_t i = 0; i < bench.machine->fields.count; i++) {
        const OperandField *field = bench.machine->fields.items[i];
        const FieldLayout *layout = &bench.machine->layouts.items[i + 1];
        for (unsigned bit = 0; bit < 64; bit++) {
            for (int step = -4; step <= 4; step++) {
                uint64_t value = ((uint64_t)1 << bit) + (uint64_t)step;
                if (layout_holds(layout, value) != range_holds(field->range, (int64_t)value) ||
                    layout_holds(layout, 0 - value) != range_holds(field->range, (int64_t)(0 - value)))
                    ck_abort_msg("%s disagrees on 2^%u + %d or its negation", field->name.data, bit, step);
            }
        }
    }
    close_bench(&bench);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_row_makes_the_round_trip, 0, COUNT_OF(TRIPLES));
    tcase_add_loop_test(tests, layouts_hold_what_their_ranges_hold, 0, COUNT_OF(ALL_TRIPLES));
    tcase_add_loop_test(tests, known_instructions_have_their_bytes, 0, COUNT_OF(KNOWN));
    tcase_add_loop_test(tests, random_bytes_decode_exactly_or_not_at_all, 0, COUNT_OF(TRIPLES));
}
