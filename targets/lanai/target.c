/* Lanai's registers, and the forms of its instructions. */
#include "targets/lanai/lanai.h"

#include "regbank/regbank.h"
#include "targets/lanai/simulator.h"

#define NAMED(name) {TEXT_INITIALIZER(name), LANAI_GPR}
#define R(number) NAMED("r" #number)
#define IMM OPERAND_TYPE_IMMEDIATE
#define ANY OPERAND_TYPE_ANY
#define GPR LANAI_GPR

// clang-format off
static const PhysicalRegister registers[] = {
    {{0}, 0},
    R(0),  R(1),  R(2),  R(3),  R(4),  R(5),  R(6),  R(7),  R(8),  R(9),  R(10), R(11), R(12), R(13), R(14), R(15),
    R(16), R(17), R(18), R(19), R(20), R(21), R(22), R(23), R(24), R(25), R(26), R(27), R(28), R(29), R(30), R(31),
    NAMED("pc"), NAMED("sp"), NAMED("fp"), NAMED("rv"), NAMED("rr1"), NAMED("rr2"), NAMED("rca"),
    {TEXT_INITIALIZER("sr"), LANAI_CCR},
};
static const RegisterBank banks[] = {{{0}}, {TEXT_INITIALIZER("gprb")}};
static const RegisterClass classes[] = {
    {{0}, 0, 0}, {TEXT_INITIALIZER("gpr"), 32, 1}, {TEXT_INITIALIZER("ccr"), 32, 0}, {TEXT_INITIALIZER("gpr_with_sub_32"), 32, 1},
};
static const Text subregisters[] = {{0}, TEXT_INITIALIZER("sub_32")};
static const Text operand_flags[] = {{0}, TEXT_INITIALIZER("lanai-hi"), TEXT_INITIALIZER("lanai-lo")};

static const Register sr[] = {LANAI_SR, 0}, sp[] = {LANAI_SP, 0}, rca[] = {LANAI_RCA, 0};

/*                                        results, all  operands    tied  implicit defs, uses */
static const TargetSignature alu_registers           = {1, 4, {GPR, GPR, GPR, IMM}};
static const TargetSignature alu_immediate           = {1, 3, {GPR, ANY, ANY}};
static const TargetSignature alu_flagged_registers   = {1, 4, {GPR, GPR, GPR, IMM}, 0, sr};
static const TargetSignature alu_flagged_immediate   = {1, 3, {GPR, GPR, IMM},      0, sr};
static const TargetSignature carry_registers         = {1, 4, {GPR, GPR, GPR, IMM}, 0, NULL, sr};
static const TargetSignature carry_immediate         = {1, 3, {GPR, GPR, IMM},      0, NULL, sr};
static const TargetSignature carry_flagged_registers = {1, 4, {GPR, GPR, GPR, IMM}, 0, sr, sr};
static const TargetSignature carry_flagged_immediate = {1, 3, {GPR, GPR, IMM},      0, sr, sr};
static const TargetSignature constant                = {1, 2, {GPR, ANY}};
static const TargetSignature unary                   = {1, 2, {GPR, GPR}};
static const TargetSignature compare_registers       = {0, 2, {GPR, GPR},           0, sr};
static const TargetSignature compare_immediate       = {0, 2, {GPR, IMM},           0, sr};
static const TargetSignature set                     = {1, 2, {GPR, IMM},           0, NULL, sr};
static const TargetSignature selection               = {1, 4, {GPR, GPR, GPR, IMM}, 0, NULL, sr};
static const TargetSignature load_immediate          = {1, 4, {GPR, ANY, ANY, IMM}};
static const TargetSignature load_registers          = {1, 4, {GPR, GPR, GPR, IMM}};
static const TargetSignature store_immediate         = {0, 4, {GPR, ANY, ANY, IMM}};
static const TargetSignature store_registers         = {0, 4, {GPR, GPR, GPR, IMM}};
static const TargetSignature store_absolute          = {0, 2, {GPR, ANY}};
static const TargetSignature branch                  = {0, 1, {OPERAND_TYPE_BLOCK}};
static const TargetSignature branch_if               = {0, 2, {OPERAND_TYPE_BLOCK, IMM},    0, NULL, sr};
static const TargetSignature branch_indirect         = {0, 1, {GPR}};
static const TargetSignature call                    = {0, 1, {ANY},                0, rca, sp};
static const TargetSignature call_indirect           = {0, 1, {GPR},                0, rca, sp};
static const TargetSignature tail_call               = {0, 1, {ANY}};
static const TargetSignature leave                   = {0, 0, {0},                  0, NULL, rca};
static const TargetSignature call_frame              = {0, 2, {IMM, IMM},           0, sp, sp};
static const TargetSignature dynamic_area            = {1, 2, {GPR, GPR},           0, sp, sp};
static const TargetSignature bare                    = {0, 0, {0}};
// clang-format on

static const TargetOpcode opcodes[] = {
#define INSTRUCTION(name, form, properties, ...) {TEXT_INITIALIZER(#name), properties, form},
#include "targets/lanai/instructions.def"
#undef INSTRUCTION
};

static const FeatureName cpus[] = {{"generic", 0}, {"v11", 0}};

const Target lanai_target = {
    .name = "lanai",
    .data_layout = "E-m:e-p:32:32-i64:64-a:0:32-n32-S64",
    .function_alignment = 4,
    .stack_alignment = 8,
    .cpus = TABLE_OF(cpus),
    .registers = TABLE_OF(registers),
    .classes = TABLE_OF(classes),
    .banks = TABLE_OF(banks),
    .subregisters = TABLE_OF(subregisters),
    .operand_flags = TABLE_OF(operand_flags),
    .opcodes = TABLE_OF(opcodes),
    .fewest_jump_table_cases = 8,
    .convention = &lanai_convention,
    .define_rules = lanai_define_rules,
    .bank_model = &single_bank_model,
    .selector = &lanai_selector,
    .codegen = &lanai_codegen,
    .mc = &lanai_mc,
    .simulator = &lanai_simulator,
};
