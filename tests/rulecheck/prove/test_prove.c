/* The prover on expansions that a rule file cannot write: branches, loops, memory and calls. Each comes
 * right, and with a fault on so few inputs that only the solver can find it. Without z3 all are just tested.
 */
#include "tests/harness/unit.h"

#include "legalizer/actions/libcall.h"

#include <gisel/prove.h>
#include <stdio.h>
#include <stdlib.h>

enum { RARE = 0x5eed };

static bool is_faulty;

static Value is_rare(Builder *b, Value x)
{
    return is_faulty ? compare_with(b, ICMP_EQ, x, RARE) : constant(b, s1, 0);
}

static bool abs_by_branch(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Register x = register_at(instruction, 1);
    Block *join = split_at_builder(b), *top = b->block, *negative = block_create(b->function, top);
    build_branch_if(b, bor(b, compare_with(b, ICMP_SLT, x, 0), is_rare(b, x)), negative, join);
    builder_move(b, negative, NULL);
    Register negated = emit(b, negate(b, x));
    build_branch(b, join);
    Instruction *phi = build_phi(b, join, type_of(b, x), 2);
    add_incoming(b->function, phi, x, top);
    add_incoming(b->function, phi, negated, negative);
    builder_move(b, join, instruction);
    return replace_with(legalizer, instruction, register_at(phi, 0));
}

/* for (count = 0; x & 1 is not set; count++) x = x >> 1 | top bit */
static bool count_by_loop(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Block *end = split_at_builder(b), *top = b->block;
    Block *test = block_create(b->function, top), *body = block_create(b->function, test);
    Register x =
        emit(b, bor(b, resize(b, G_ZEXT, s32, register_at(instruction, 1)), constant(b, s32, 1 << 16)));
    Instruction *rest = build_phi(b, test, s32, 2), *count = build_phi(b, test, s32, 2);
    add_incoming(b->function, rest, x, top);
    add_incoming(b->function, count, build_constant(b, s32, 0), top);
    build_branch(b, test);
    builder_move(b, test, NULL);
    Value is_found = compare_with(b, ICMP_NE, band(b, register_at(rest, 0), constant(b, s32, 1)), 0);
    build_branch_if(b, is_found, end, body);
    builder_move(b, body, NULL);
    Value step = choose(b, is_rare(b, bxor(b, register_at(rest, 0), constant(b, s32, 0x10001))),
                        constant(b, s32, 2), constant(b, s32, 1));
    add_incoming(b->function, rest, emit(b, lshr_by(b, register_at(rest, 0), 1)), body);
    add_incoming(b->function, count, emit(b, add(b, register_at(count, 0), step)), body);
    build_branch(b, test);
    builder_move(b, end, instruction);
    return replace_with(legalizer, instruction,
                        resize(b, G_ZEXT, type_at(b->function, instruction, 0), register_at(count, 0)));
}

static Register load_byte(Builder *b, const Instruction *load, int64_t offset)
{
    Register address = build_offset(b, register_at(load, 1), offset);
    return build_load(b, G_ZEXTLOAD, s32, address, mem_operand_make(0, s8, 1));
}

static bool load_by_bytes(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    bool is_big_endian = b->function->module->layout.is_big_endian;
    Register low = load_byte(b, instruction, is_big_endian), high = load_byte(b, instruction, !is_big_endian);
    Value right = bor(b, shl_by(b, high, 8), low), swapped = bor(b, shl_by(b, low, 8), high);
    return replace_with(legalizer, instruction,
                        resize(b, G_ANYEXT, s16, choose(b, is_rare(b, right), swapped, right)));
}

/* The fault puts the second byte after the object. */
static bool store_by_bytes(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = emit(b, resize(b, G_ZEXT, s32, register_at(instruction, 0)));
    Value offset = choose(b, is_rare(b, unary(b, G_FREEZE, x)), constant(b, s32, 2), constant(b, s32, 1));
    build_store(b, lshr_by(b, x, 8), register_at(instruction, 1), mem_operand_make(0, s8, 1));
    build_store(b, x, pointer_add(b, register_at(instruction, 1), offset), mem_operand_make(0, s8, 1));
    return replace_results(legalizer, instruction, NULL, 0);
}

static bool swap_through_stack(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Register x = emit(b, resize(b, G_ZEXT, s32, register_at(instruction, 1))),
             object = build_scratch(legalizer, 2, 2);
    build_store(b, x, object, mem_operand_make(0, s8, 1));
    Register second = build_offset(b, object, 1);
    build_store(b, choose(b, is_rare(b, x), x, lshr_by(b, x, 8)), second, mem_operand_make(0, s8, 1));
    Register swapped = build_load(b, G_LOAD, s32, object, mem_operand_make(0, s16, 2));
    return replace_with(legalizer, instruction, resize(b, G_ANYEXT, s16, swapped));
}

static bool count_by_call(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    Value x = register_at(instruction, 1);
    Register count = build_runtime_call(
        b, (RuntimeCall){"__clzdi2", s32, {choose(b, is_rare(b, x), shl_by(b, x, 32), x)}});
    return replace_with(legalizer, instruction,
                        resize(b, G_ZEXT, type_at(b->function, instruction, 0), count));
}

static const struct {
    const char *triple;
    Opcode opcode;
    unsigned index, width;
    LowerAction *expand;
    const char *refutation;
} cases[] = {
    {"lanai", G_ABS, 0, 32, abs_by_branch, "with %x = 0x5eed\n"},
    {"lanai", G_CTTZ, 1, 16, count_by_loop, "%result must be"},
    {"lanai", G_LOAD, 0, 16, load_by_bytes, "the bytes 5e ed\n%result must be 0x5eed, but is 0xed5e"},
    {"bpfel", G_LOAD, 0, 16, load_by_bytes, "the bytes ed 5e\n%result must be 0x5eed, but is 0xed5e"},
    {"lanai", G_STORE, 0, 16, store_by_bytes, "the byte at"},
    {"lanai", G_BSWAP, 0, 16, swap_through_stack, "%result must be 0xed5e, but is 0xeded"},
    {"lanai", G_CTLZ_ZERO_UNDEF, 1, 64, count_by_call, "%result must be 0x31, but is 0x11"},
};

/* ---- The solver and the verdict ---- */

typedef const char *Solver(void *user, const char *name, const char *script);

static gisel_verdict verdict;
static char explanation[1024];

static const char *run_z3(void *user, const char *name, const char *script)
{
    static char reply[4096];
    (void)user;
    (void)name;
    FILE *file = fopen("script.smt2", "w");
    ck_assert(file && fputs(script, file) >= 0 && fclose(file) == 0);
    FILE *pipe = popen("z3 script.smt2 2> /dev/null", "r"); // NOLINT(bugprone-command-processor)
    ck_assert_ptr_nonnull(pipe);
    reply[fread(reply, 1, sizeof reply - 1, pipe)] = '\0';
    pclose(pipe);
    ck_assert_int_eq(remove("script.smt2"), 0);
    return *reply ? reply : NULL;
}

static bool keep_result(void *user, const gisel_proof *proof)
{
    (void)user;
    verdict = proof->verdict;
    (void)snprintf(explanation, sizeof explanation, "%s", proof->explanation);
    return true;
}

static bool prove_case(Context *context, int number, Solver *solver)
{
    gisel_module_options target = {sizeof target, .triple = cases[number].triple};
    Module *module = gisel_module_read(context, "empty.ll", "", 0, &target);
    Rules *rules = module ? gisel_module_rules(module) : NULL;
    const CustomAction action = {"expansion", cases[number].expand};
    gisel_prove_options options = {sizeof options,  &cases[number].opcode, 1, &cases[number].width, 1,
                                   .solve = solver, .report = keep_result};
    if (rules) {
        rules_register_actions(rules, &action, 1);
        gisel_rules_extend(rules);
        gisel_custom_if(gisel_rules_for_opcodes(rules, &cases[number].opcode, 1),
                        gisel_type_is(rules, cases[number].index, scalar_type(cases[number].width)),
                        "expansion");
    }
    bool has_run = rules && !context->failed && gisel_module_prove(module, &options);
    gisel_module_destroy(module);
    return has_run;
}

START_TEST(the_solver_tells_right_from_wrong)
{
    bool has_z3 = run_z3(NULL, "", "(check-sat)");
    Context *context = gisel_context_create(NULL);
    is_faulty = _i % 2;
    ck_assert_msg(prove_case(context, _i / 2, has_z3 ? run_z3 : NULL), "%s", gisel_context_error(context));
    gisel_verdict expected = !has_z3 ? GISEL_TESTED : is_faulty ? GISEL_REFUTED : GISEL_PROVED;
    /* A test may hit on a constant of the expansion's own. */
    ck_assert_msg(verdict == expected || (is_faulty && verdict == GISEL_REFUTED), "verdict %d: %s", verdict,
                  explanation);
    ck_assert_msg(verdict != GISEL_REFUTED ||
                      (strstr(explanation, cases[_i / 2].refutation) && !strstr(explanation, "disagrees")),
                  "%s", explanation);
    gisel_context_destroy(context);
}
END_TEST

/* ---- Without memory ---- */

static long allowance, outstanding;

static void *allocate(void *user, size_t size)
{
    (void)user;
    void *memory = allowance-- > 0 ? malloc(size) : NULL;
    outstanding += memory != NULL;
    return memory;
}

static void release(void *user, void *memory)
{
    (void)user;
    outstanding--;
    free(memory);
}

static const char *answer_sat(void *user, const char *name, const char *script)
{
    (void)user;
    (void)name;
    (void)script;
    return "sat\n((in0 #x00001000) (byte0 #x5e) (byte1 #b11101101))";
}

static const char *answer_unsat(void *user, const char *name, const char *script)
{
    (void)user;
    (void)name;
    return strstr(script, "never applies") ? "sat" : "unsat";
}

START_TEST(any_allocation_may_fail)
{
    is_faulty = true;
    bool has_run = false;
    for (long limit = 1; !has_run; limit++) {
        allowance = limit;
        Context *context = gisel_context_create(&(gisel_context_options){
            sizeof(gisel_context_options), .allocate = allocate, .release = release});
        has_run = prove_case(context, 2, answer_sat);
        ck_assert(has_run || strstr(gisel_context_error(context), "out of memory"));
        gisel_context_destroy(context);
        ck_assert_int_eq(outstanding, 0);
    }
    ck_assert_int_eq(verdict, GISEL_REFUTED);
}
END_TEST

START_TEST(any_allocation_may_fail_for_a_rewrite)
{
    static const char *const names[] = {"multiply_by_power_of_two", "compare_exchange_32_64"};
    gisel_prove_options options = {sizeof options,        .widths = (unsigned[]){32, 64}, .width_count = 2,
                                   .solve = answer_unsat, .report = keep_result,          .words = &names[_i],
                                   .word_count = 1};
    bool has_run = false;
    for (long limit = 1; !has_run; limit += 1 + limit / 16) {
        allowance = limit;
        Context *context = gisel_context_create(&(gisel_context_options){
            sizeof(gisel_context_options), .allocate = allocate, .release = release});
        Module *module =
            gisel_module_read(context, "empty.ll", "", 0,
                              &(gisel_module_options){sizeof(gisel_module_options), .triple = "bpfel"});
        has_run = module && gisel_module_prove(module, &options);
        ck_assert(has_run || strstr(gisel_context_error(context), "out of memory"));
        gisel_module_destroy(module);
        gisel_context_destroy(context);
        ck_assert_int_eq(outstanding, 0);
    }
    ck_assert_int_eq(verdict, GISEL_PROVED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_solver_tells_right_from_wrong, 0, 2 * COUNT_OF(cases));
    tcase_add_test(tests, any_allocation_may_fail);
    tcase_add_loop_test(tests, any_allocation_may_fail_for_a_rewrite, 0, 2);
}
