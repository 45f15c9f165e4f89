/* The legalizer and the selector change an instruction in place where they can. MIR text cannot show that, so
 * these tests keep a pointer to the instruction across the pass. */
#include "tests/harness/unit.h"

#include "isel/select.h"
#include "legalizer/legalizer.h"
#include "mir/text/print.h"
#include "mir/verify/verify.h"
#include "regbank/regbank.h"

#include <gisel/gisel.h>

static bool legalize(Function *function)
{
    return legalize_function(function, module_rules(function->module));
}

static bool select_with_banks(Function *function)
{
    return select_banks(function, false) && select_instructions(function);
}

/* Runs the pass on a block of BPF's MIR, and checks what has become of its first instruction with `opcode`.
 * `expected` is NULL if that instruction must have been erased. */
static void check_fate(bool (*pass)(Function *), const char *block, Opcode opcode, const char *expected)
{
    gisel_context *context = gisel_context_create(NULL);
    Buffer text = buffer_make(context);
    put_format(&text, "---\nname: f\nbody: |\n  bb.0:\n%s    RET implicit $r0\n", block);
    gisel_module_options options = {.size = sizeof options, .triple = "bpfel", .cpu = "v2"};
    gisel_module *module = gisel_module_read(context, "test.mir", text.data, text.length, &options);
    Function *function = module ? gisel_module_function(module, 0) : NULL;
    ck_assert_msg(function, "%s", gisel_context_error(context));
    const Instruction *watched = function->first->first;
    while (watched->opcode != opcode)
        watched = watched->next;

    ck_assert_msg(pass(function) && verify_function(function, NULL), "%s", gisel_context_error(context));
    ck_assert_int_eq(watched->block != NULL, expected != NULL);
    if (expected) {
        text.length = 0;
        print_lone_instruction(&text, function, watched);
        ck_assert_str_eq(buffer_string(&text), expected);
    }
    buffer_release(&text);
    gisel_module_destroy(module);
    gisel_context_destroy(context);
}

START_TEST(a_widened_operation_stays_and_loses_its_flags)
{
    check_fate(legalize,
               "    %x:_(s64) = COPY $r1\n"
               "    %low:_(s8) = G_TRUNC %x\n"
               "    %sum:_(s8) = nuw G_ADD %low, %low\n"
               "    %r:_(s64) = G_ANYEXT %sum\n"
               "    $r0 = COPY %r\n",
               G_ADD, "%r:_(s64) = G_ADD %x(s64), %x(s64)");
}
END_TEST

START_TEST(a_widened_load_stays_and_keeps_its_memory_operand)
{
    check_fate(legalize,
               "    %p:_(p0) = COPY $r1\n"
               "    %byte:_(s8) = G_LOAD %p :: (volatile load (s8))\n"
               "    %r:_(s64) = G_ANYEXT %byte\n"
               "    $r0 = COPY %r\n",
               G_LOAD, "%r:_(s64) = G_ZEXTLOAD %p(p0) :: (volatile load (s8))");
}
END_TEST

START_TEST(a_root_with_room_becomes_the_selected_instruction_without_its_flags)
{
    check_fate(select_with_banks,
               "    %x:_(s64) = COPY $r1\n"
               "    %y:_(s64) = COPY $r2\n"
               "    %r:_(s64) = nsw G_SUB %x, %y\n"
               "    $r0 = COPY %r\n",
               G_SUB, "%r:gpr = SUB_rr %x, %y");
}
END_TEST

/* An instruction from MIR text has no spare room, and the selected load needs an offset too. */
START_TEST(a_root_without_room_is_replaced)
{
    check_fate(select_with_banks,
               "    %p:_(p0) = COPY $r1\n"
               "    %r:_(s64) = G_LOAD %p :: (load (s64))\n"
               "    $r0 = COPY %r\n",
               G_LOAD, NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_widened_operation_stays_and_loses_its_flags);
    tcase_add_test(tests, a_widened_load_stays_and_keeps_its_memory_operand);
    tcase_add_test(tests, a_root_with_room_becomes_the_selected_instruction_without_its_flags);
    tcase_add_test(tests, a_root_without_room_is_replaced);
}
