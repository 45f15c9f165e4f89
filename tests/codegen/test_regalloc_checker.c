/* The checker of register allocation, against faults that are planted in allocated code. */
#include "tests/harness/unit.h"

#include "codegen/regalloc/allocator.h"
#include "codegen/regalloc/checker.h"
#include "pipeline/input.h"
#include "targets/bpf/bpf.h"
#include "targets/riscv/riscv.h"

#include <gisel/gisel.h>

/* It has PHIs that trade values, a call with too many survivors, a constant and a two-address form. */
static const char program[] = "---\n"
                              "name: f\n"
                              "selected: true\n"
                              "body: |\n"
                              "  bb.0:\n"
                              "    liveins: $r1, $r2, $r3, $r4, $r5\n"
                              "    %a:gpr = COPY $r1\n"
                              "    %b:gpr = COPY $r2\n"
                              "    %c:gpr = COPY $r3\n"
                              "    %d:gpr = COPY $r4\n"
                              "    %p:gpr = COPY $r5\n"
                              "  bb.1:\n"
                              "    %x:gpr = PHI %a, %bb.0, %y, %bb.1\n"
                              "    %y:gpr = PHI %b, %bb.0, %x, %bb.1\n"
                              "    %k:gpr = MOV_ri 77\n"
                              "    $r1 = COPY %k\n"
                              "    $r2 = COPY %x\n"
                              "    JAL &g, implicit $r1, implicit $r2, implicit-def $r0\n"
                              "    %r:gpr = COPY $r0\n"
                              "    %s:gpr = SUB_rr %r, %y\n"
                              "    JNE_ri %s, 0, %bb.1\n"
                              "  bb.2:\n"
                              "    STD %c, %p, 0\n"
                              "    STD %d, %p, 8\n"
                              "    RET\n"
                              "...\n";

typedef struct CheckedAllocation {
    Context *context;
    Module *module;
    Function *function;
    ValueNumbering numbering;
} CheckedAllocation;

static void allocate_for(CheckedAllocation *trial, const char *text, const char *triple)
{
    trial->context = gisel_context_create(NULL);
    trial->module = gisel_module_read(trial->context, "f.mir", text, strlen(text),
                                      &(gisel_module_options){sizeof(gisel_module_options), triple});
    ck_assert_msg(trial->module && read_all_functions(trial->module), "%s",
                  gisel_context_error(trial->context));
    trial->function = trial->module->functions.items[0];
    ck_assert(prepare_edges(trial->function) && number_values(&trial->numbering, trial->function) &&
              assign_registers(trial->function));
}

static void allocate(CheckedAllocation *trial)
{
    allocate_for(trial, program, "bpfel");
}

/* `complaint` is NULL if the check must pass. */
static void expect(CheckedAllocation *trial, const char *complaint)
{
    const char *error = check_allocation(&trial->numbering) ? NULL : gisel_context_error(trial->context);
    ck_assert_msg(complaint ? error && strstr(error, complaint) : !error, "%s",
                  error ? error : "no complaint");
    arena_clear(&trial->numbering.arena);
    gisel_module_destroy(trial->module);
    gisel_context_destroy(trial->context);
}

/* Counts only the instructions with this opcode, unless it is 0. NULL past the last. */
static Instruction *find(const CheckedAllocation *trial, Opcode opcode, unsigned number)
{
    FOR_EACH_BLOCK (block, trial->function)
        for (Instruction *at = block->first; at; at = at->next)
            if ((opcode ? at->opcode == opcode : at->opcode != BPF_JMP) && !number--)
                return at;
    return NULL;
}

START_TEST(nothing_may_be_lost)
{
    CheckedAllocation trial;
    unsigned number = 0;
    for (allocate(&trial); find(&trial, 0, number); allocate(&trial)) {
        instruction_erase(trial.function, find(&trial, 0, number++));
        expect(&trial, "register allocation went wrong");
    }
    ck_assert_uint_ge(number, 15);
    expect(&trial, NULL);
}

START_TEST(no_result_may_go_astray)
{
    static const Opcode opcodes[] = {BPF_MOV_rr, BPF_MOV_ri, BPF_LDD};
    CheckedAllocation trial;
    unsigned number = 0;
    for (allocate(&trial); find(&trial, opcodes[_i], number); allocate(&trial)) {
        Operand *result = &find(&trial, opcodes[_i], number++)->operands[0];
        result->reg = result->reg == BPF_R(4) ? BPF_R(3) : BPF_R(4);
        expect(&trial, "does not always hold its value");
    }
    ck_assert_uint_gt(number, 0);
    expect(&trial, NULL);
}

START_TEST(a_planted_fault_is_named)
{
    CheckedAllocation trial;
    allocate(&trial);
    Instruction *call = find(&trial, BPF_JAL, 0), *difference = find(&trial, BPF_SUB_rr, 0);
    Instruction *constant = find(&trial, BPF_MOV_ri, 0), *branch = find(&trial, BPF_JNE_ri, 0);
    const char *complaint = "does not always hold its value";
    switch (_i) {
    case 0: constant->operands[1].immediate++; break;
    case 1: find(&trial, BPF_LDD, 0)->operands[1].index = add_spill_slot(trial.function, BPF_GPR); break;
    case 2: /* Right in the first round, and lost in the call. */
        instruction_move(constant, trial.function->first, NULL);
        break;
    case 3:
        difference->operands[1].reg = BPF_R(5);
        complaint = "tied";
        break;
    case 4:
        call->operands[call->operand_count - 2].reg = BPF_R(5);
        complaint = "has left its fixed register";
        break;
    case 5:
        difference->operands[2].reg = BPF_R(11);
        complaint = "has no allocatable register";
        break;
    default: instruction_move(constant, branch->block, branch->next); complaint = "does not belong here";
    }
    expect(&trial, complaint);
}

/* A program with a double that moves to another register, an early clobber, and an operand of a smaller
 * class. */
static const char program_with_classes[] = "---\n"
                                           "name: f\n"
                                           "selected: true\n"
                                           "body: |\n"
                                           "  bb.0:\n"
                                           "    liveins: $x10, $f11_d\n"
                                           "    %p:gprtc = COPY $x10\n"
                                           "    %d:fpr64 = COPY $f11_d\n"
                                           "    %t:gpr = PseudoSD %p, &g\n"
                                           "    $f10_d = COPY %d\n"
                                           "    PseudoTAILIndirect %p, implicit $x2, implicit $f10_d\n"
                                           "...\n";

START_TEST(classes_and_sizes_are_checked)
{
    CheckedAllocation trial;
    allocate_for(&trial, program_with_classes, "riscv64-linux-gnu");
    Instruction *store = find(&trial, RISCV_PseudoSD, 0);
    switch (_i) {
    case 0:
        find(&trial, RISCV_FSGNJ_D, 0)->opcode = RISCV_FSGNJ_S;
        expect(&trial, "does not always hold its value");
        break;
    case 1:
        find(&trial, RISCV_PseudoTAILIndirect, 0)->operands[0].reg = RISCV_X9;
        expect(&trial, "outside its class");
        break;
    case 2:
        store->operands[0].reg = store->operands[1].reg;
        expect(&trial, "overwritten by an early result");
        break;
    default: expect(&trial, NULL);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, nothing_may_be_lost);
    tcase_add_loop_test(tests, no_result_may_go_astray, 0, 3);
    tcase_add_loop_test(tests, a_planted_fault_is_named, 0, 7);
    tcase_add_loop_test(tests, classes_and_sizes_are_checked, 0, 4);
}
