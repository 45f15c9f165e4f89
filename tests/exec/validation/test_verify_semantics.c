/* -verify-semantics against a pass that miscompiles. */
#include "tests/harness/unit.h"

#include "exec/validation/validator.h"
#include "mir/function.h"
#include "pipeline/input.h"
#include "pipeline/passes.h"
#include "targets/bpf/bpf.h"
#include "targets/lanai/lanai.h"

#include <gisel/gisel.h>

/* ---- Before selection: the pass replaces a function's body by one given here ---- */

/* Bodies have the inputs %x, %y and %p, and their result is %r. `;` ends a line. */
typedef struct Rewrite {
    const char *before, *after;
    const char *complaint; /* NULL if the rewrite is right. */
} Rewrite;

#define BYTES "%a:_(s8) = G_TRUNC %x; %b:_(s8) = G_TRUNC %y;"
#define ADD_BYTES(flags) BYTES "%s:_(s8) = " flags " G_ADD %a, %b; %r:_(s32) = G_ZEXT %s"
#define ADD_WIDENED(flags)                                                                        \
    BYTES "%c:_(s32) = G_ANYEXT %a; %d:_(s32) = G_ANYEXT %b; %w:_(s32) = " flags " G_ADD %c, %d;" \
          "%s:_(s8) = G_TRUNC %w; %r:_(s32) = G_ZEXT %s"
#define SET_R "%r:_(s32) = COPY %x;"
#define CALL(callee, first, second)                             \
    "$r6 = COPY " first "; $r7 = COPY " second "; CALL " callee \
    ", csr, implicit $r6, implicit $r7, implicit-def $rv;"      \
    "%r:_(s32) = COPY $rv"
#define STORE_HALVES(first, second)                                                                \
    SET_R "%low:_(s16), %high:_(s16) = G_UNMERGE_VALUES %x; %two:_(s32) = G_CONSTANT i32 2;"       \
          "%q:_(p0) = G_PTR_ADD %p, %two; G_STORE " first ", %p :: (store (s16)); G_STORE " second \
          ", %q :: (store (s16))"
#define COPY_WORD "%v:_(s32) = G_LOAD %q :: (load (s32), align 1); G_STORE %v, %p :: (store (s32), align 1)"
#define FAR "%k:_(s32) = G_CONSTANT i32 64; %q:_(p0) = G_PTR_ADD %p, %k;"
#define MEMCPY(size) \
    SET_R FAR "%n:_(s32) = G_CONSTANT i32 " size "; G_MEMCPY %p, %q, %n, 0 :: (store (s8)), (load (s8))"
#define PASS_OBJECT(value) \
    "%o:_(p0) = G_FRAME_INDEX %stack.0; G_STORE " value ", %o :: (store (s32));" CALL("@g", "%o", "%o")

// clang-format off
static const Rewrite rewrites[] = {
    {"%r:_(s32) = G_ADD %x, %y", "%r:_(s32) = G_ADD %y, %x", NULL},
    {"%r:_(s32) = G_ADD %x, %y", "%r:_(s32) = G_OR %x, %y", "$rv at RET was"},
    {"%r:_(s32) = G_SMIN %x, %y", "%r:_(s32) = G_UMIN %x, %y", "$rv at RET was"},
    {"%r:_(s32) = G_ICMP intpred(ult), %x, %y", "%r:_(s32) = G_ICMP intpred(ule), %x, %y", "was 0 and is now 1"},

    /* Poison and undefined bits may go, but not come. */
    {"%r:_(s32) = nsw G_ADD %x, %y", "%r:_(s32) = G_SADDSAT %x, %y", NULL},
    {"%r:_(s32) = G_ADD %x, %y", "%r:_(s32) = nsw G_ADD %x, %y", "poison"},
    {ADD_BYTES("nuw"), ADD_WIDENED(""), NULL},
    {ADD_BYTES("nuw"), ADD_WIDENED("nuw"), "poison"},
    {BYTES "%r:_(s32) = G_ANYEXT %a", BYTES "%r:_(s32) = G_SEXT %a", NULL},
    {BYTES "%r:_(s32) = G_ZEXT %a", BYTES "%r:_(s32) = G_ANYEXT %a", "undefined bits"},
    {BYTES "%r:_(s32) = G_ANYEXT %a", BYTES "%r:_(s32) = G_ANYEXT %b", "$rv at RET was"},
    {"%r:_(s32) = G_CTLZ_ZERO_UNDEF %x", "%r:_(s32) = G_CTLZ %x", NULL},
    {"%r:_(s32) = G_CTLZ %x", "%r:_(s32) = G_CTLZ_ZERO_UNDEF %x", "was 32"},

    /* So may undefined behaviour. */
    {SET_R "%d:_(s32) = G_UDIV %x, %y", SET_R, NULL},
    {SET_R, SET_R "%d:_(s32) = G_UDIV %x, %y", "it returned, and now division by zero"},
    {SET_R "G_TRAP", SET_R, "it trapped, and now it returns"},

    /* Library calls. */
    {"%r:_(s32) = G_SDIV %x, %y", CALL("&__divsi3", "%x", "%y"), NULL},
    {"%r:_(s32) = G_SDIV %x, %y", CALL("&__udivsi3", "%x", "%y"), "$rv at RET was"},
    {"%r:_(s32) = G_FSUB %x, %y", CALL("&__subsf3", "%x", "%y"), NULL},
    {"%r:_(s32) = G_FSUB %x, %y", CALL("&__subsf3", "%y", "%x"), "$rv at RET was"},

    /* Memory, on a big-endian machine. */
    {SET_R "G_STORE %x, %p :: (store (s32))", STORE_HALVES("%high", "%low"), NULL},
    {SET_R "G_STORE %x, %p :: (store (s32))", STORE_HALVES("%low", "%high"), "the byte at 0x"},
    {SET_R "G_STORE %x, %p :: (store (s32))", SET_R, "is now left at"},
    {SET_R, SET_R "G_STORE %x, %p :: (store (s8))", "was left at"},
    {SET_R "G_STORE %x, %p :: (store (s32), align 1)", SET_R "G_STORE %x, %p :: (store (s32))", "is not aligned"},
    {MEMCPY("4"), SET_R FAR COPY_WORD, NULL},
    {MEMCPY("5"), SET_R FAR COPY_WORD, "the byte at 0x"},

    /* Other calls. */
    {CALL("@g", "%x", "%y"), CALL("@g", "%x", "%y"), NULL},
    {CALL("@g", "%x", "%y"), CALL("@g", "%y", "%x"), "$r6 at g was"},
    {CALL("@g", "%x", "%y"), CALL("@h", "%x", "%y"), "what was g is now h"},
    {PASS_OBJECT("%x"), PASS_OBJECT("%y"), "a stack object passed to g"},
    {"G_STORE %x, %p :: (store (s32));" CALL("@g", "%x", "%y"),
     CALL("@g", "%x", "%y") "; G_STORE %x, %p :: (store (s32))", "the byte at 0x"},
};
// clang-format on

static void put_function(Buffer *text, const char *name, const char *body)
{
    put_format(text, "---\nname: %s\nstack:\n  - {id: 0, size: 4, alignment: 4}\nbody: |\n  bb.0:\n    ",
               name);
    Buffer lines = buffer_make(text->context);
    put_format(&lines,
               "%%x:_(s32) = COPY $r6; %%y:_(s32) = COPY $r7; %%p:_(p0) = COPY $r18; %s;"
               "$rv = COPY %%r; RET implicit $rca, implicit $rv",
               body);
    for (const char *at = buffer_string(&lines); *at; at++) {
        if (*at == ';')
            put_string(text, "\n    ");
        else
            put_char(text, *at);
    }
    put_string(text, "\n...\n");
    buffer_release(&lines);
}

static void count_note(void *notes, const gisel_diagnostic *diagnostic)
{
    *(unsigned *)notes += diagnostic->severity == GISEL_NOTE;
}

START_TEST(a_rewrite_is_judged)
{
    const Rewrite *rewrite = &rewrites[_i];
    unsigned notes = 0;
    Context *context =
        gisel_context_create(&(gisel_context_options){sizeof(gisel_context_options), &notes, count_note});
    Buffer text = buffer_make(context);
    put_function(&text, "before", rewrite->before);
    put_function(&text, "after", rewrite->after);
    Module *module = gisel_module_read(context, "rewrite.mir", text.data, text.length,
                                       &(gisel_module_options){sizeof(gisel_module_options), "lanai"});
    ck_assert_msg(module && read_all_functions(module), "%s", gisel_context_error(context));

    TranslationValidator *validator = validator_create(module, 0, run_remaining_passes);
    ck_assert_ptr_nonnull(validator);
    validator_begin_function(validator);
    validator_before_pass(validator, module->functions.items[0]);
    bool agrees = validator_after_pass(validator, module->functions.items[1], "the-rewrite", 0);
    const char *error = agrees ? "no complaint" : gisel_context_error(context);
    ck_assert_uint_eq(notes, 0);
    ck_assert_msg(agrees == !rewrite->complaint, "%s", error);
    if (rewrite->complaint) {
        ck_assert_msg(strstr(error, "the-rewrite changed what the function does: with $r6 = "), "%s", error);
        ck_assert_msg(strstr(error, rewrite->complaint), "%s", error);
    }
    validator_finish(validator);
    gisel_module_destroy(module);
    buffer_release(&text);
    gisel_context_destroy(context);
}

/* ---- After selection: the pass spoils one instruction, between two of the standard passes ---- */

static const char PROGRAM[] = "@g = global [2 x i32] zeroinitializer\n"
                              "declare i32 @outside(i32)\n"
                              "define i32 @f(i32 %x, i32 %y) {\n"
                              "  %a = sub i32 %x, %y\n"
                              "  store i32 %a, ptr @g\n"
                              "  %b = or i32 %x, %y\n"
                              "  %c = call i32 @outside(i32 %b)\n"
                              "  %d = xor i32 %c, %y\n"
                              "  ret i32 %d\n"
                              "}\n"
                              "define void @never_returns(i32 %x, i32 %y) {\n"
                              "  %a = sub i32 %x, %y\n"
                              "  call i32 @outside(i32 %a)\n"
                              "  store i32 %y, ptr @g\n"
                              "  unreachable\n"
                              "}\n";

typedef struct Fault {
    const char *triple, *after;
    Opcode right, wrong;
    const char *complaint; /* NULL if the change is harmless. */
    unsigned function;
} Fault;

static const Fault faults[] = {
    {"bpfel", "instruction-select", BPF_SUB_rr_32, BPF_SUB_rr_32, NULL},
    {"bpfel", "instruction-select", BPF_SUB_rr_32, BPF_ADD_rr_32, "the byte at 0x"},
    {"bpfeb", "instruction-select", BPF_STW32, BPF_STH32, "the byte at 0x"},
    {"bpfeb", "regalloc", BPF_OR_rr_32, BPF_AND_rr_32, "$w1 at outside was"},
    {"bpfel", "delay-slot-filler", BPF_XOR_rr_32, BPF_OR_rr_32, "$w0 at RET was"},
    {"lanai", "instruction-select", LANAI_XOR_R, LANAI_OR_R, "$rv at RET was"},
    {"lanai", "regalloc", LANAI_OR_R, LANAI_XOR_R, "outside"},
    {"lanai", "prologepilog", LANAI_SUB_I_LO, LANAI_ADD_I_LO, "the byte at 0x7"},
    {"lanai", "regalloc", LANAI_SUB_R, LANAI_SUB_R, NULL, 1},
    {"lanai", "regalloc", LANAI_SUB_R, LANAI_ADD_R, "outside", 1},
    {"lanai", "delay-slot-filler", LANAI_SUB_R, LANAI_SUB_R, NULL},
    {"lanai", "delay-slot-filler", LANAI_SUB_R, LANAI_ADD_R, "the byte at 0x"},
};

static void plant_fault(Function *function, const Fault *fault)
{
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->opcode == fault->right) {
                instruction_set_opcode(function, instruction, fault->wrong);
                return;
            }
        }
    }
    ck_abort_msg("there is no instruction to spoil");
}

START_TEST(a_fault_in_machine_code_is_found)
{
    const Fault *fault = &faults[_i];
    unsigned notes = 0;
    Context *context =
        gisel_context_create(&(gisel_context_options){sizeof(gisel_context_options), &notes, count_note});
    Module *module = gisel_module_read(context, "program.ll", PROGRAM, strlen(PROGRAM),
                                       &(gisel_module_options){sizeof(gisel_module_options), fault->triple});
    ck_assert(module && read_all_functions(module));
    Function *function = module->functions.items[fault->function];
    TranslationValidator *validator = validator_create(module, 0, run_remaining_passes);
    ck_assert_ptr_nonnull(validator);
    validator_begin_function(validator);
    for (size_t i = 0, end = find_pass(context, fault->after).end; i < end; i++) {
        const Pass *pass = &standard_passes[i];
        validator_before_pass(validator, function);
        ck_assert(run_standard_pass(pass, function, false) &&
                  validator_after_pass(validator, function, pass->name, i + 1));
    }
    validator_before_pass(validator, function);
    plant_fault(function, fault);
    bool agrees = validator_after_pass(validator, function, "the-fault", 0);
    const char *error = agrees ? "no complaint" : gisel_context_error(context);
    ck_assert_uint_eq(notes, 0);
    ck_assert_msg(agrees == !fault->complaint, "%s", error);
    if (fault->complaint) {
        ck_assert_msg(strstr(error, "the-fault, or a step from there to machine code, changed"), "%s", error);
        ck_assert_msg(strstr(error, fault->complaint), "%s", error);
    }
    validator_finish(validator);
    gisel_module_destroy(module);
    gisel_context_destroy(context);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_rewrite_is_judged, 0, COUNT_OF(rewrites));
    tcase_add_loop_test(tests, a_fault_in_machine_code_is_found, 0, COUNT_OF(faults));
}
