/* BPF's registers, the forms of its instructions, and its processors. */
#include "targets/bpf/bpf.h"

#include "mir/module.h"
#include "regbank/regbank.h"
#include "targets/bpf/simulator.h"

#define R(number) {TEXT_INITIALIZER("r" #number), BPF_GPR}
#define W(number) {TEXT_INITIALIZER("w" #number), BPF_GPR32}
#define IMM OPERAND_TYPE_IMMEDIATE
#define GPR BPF_GPR
#define GPR32 BPF_GPR32

// clang-format off
/* r11 exists only in MIR, as the stack pointer that call frames pretend to move. */
static const PhysicalRegister registers[] = {
    {{0}, 0},
    R(0), R(1), R(2), R(3), R(4), R(5), R(6), R(7), R(8), R(9), R(10), R(11),
    W(0), W(1), W(2), W(3), W(4), W(5), W(6), W(7), W(8), W(9), W(10), W(11),
};
static const RegisterBank banks[] = {{{0}}, {TEXT_INITIALIZER("gprb")}};
static const RegisterClass classes[] = {{{0}, 0, 0}, {TEXT_INITIALIZER("gpr"), 64, 1}, {TEXT_INITIALIZER("gpr32"), 32, 1}};
static const Text subregisters[] = {{0}, TEXT_INITIALIZER("sub_32")};
static const Text operand_flags[] = {{0}, TEXT_INITIALIZER("bpf-core")};

static const Register r0[] = {BPF_R(0), 0}, w0[] = {BPF_W(0), 0}, r6[] = {BPF_R(6), 0}, r11[] = {BPF_R(11), 0};
static const Register r0_to_r5[] = {BPF_R(0), BPF_R(1), BPF_R(2), BPF_R(3), BPF_R(4), BPF_R(5), 0};

/*                                 results, all  operands              tied  implicit defs, uses */
static const TargetSignature alu_registers    = {1, 3, {GPR, GPR, GPR},             1};
static const TargetSignature alu_immediate    = {1, 3, {GPR, GPR, IMM},             1};
static const TargetSignature alu32_registers  = {1, 3, {GPR32, GPR32, GPR32},       1};
static const TargetSignature alu32_immediate  = {1, 3, {GPR32, GPR32, IMM},         1};
static const TargetSignature in_place         = {1, 2, {GPR, GPR},                  1};
static const TargetSignature in_place32       = {1, 2, {GPR32, GPR32},              1};
static const TargetSignature move             = {1, 2, {GPR, OPERAND_TYPE_ANY}};
static const TargetSignature move32           = {1, 2, {GPR32, GPR32}};
static const TargetSignature widen            = {1, 2, {GPR, GPR32}};
static const TargetSignature constant         = {1, 2, {GPR, OPERAND_TYPE_ANY}};
static const TargetSignature constant32       = {1, 2, {GPR32, IMM}};
static const TargetSignature pseudo_constant  = {1, 3, {GPR, IMM, IMM}};
static const TargetSignature cast             = {1, 4, {GPR, GPR, IMM, IMM}};
static const TargetSignature load             = {1, 3, {GPR, OPERAND_TYPE_ANY, IMM}};
static const TargetSignature load32           = {1, 3, {GPR32, OPERAND_TYPE_ANY, IMM}};
static const TargetSignature store            = {0, 3, {GPR, OPERAND_TYPE_ANY, IMM}};
static const TargetSignature store32          = {0, 3, {GPR32, OPERAND_TYPE_ANY, IMM}};
static const TargetSignature store_immediate  = {0, 3, {IMM, OPERAND_TYPE_ANY, IMM}};
static const TargetSignature packet_absolute  = {0, 1, {IMM},                       0, r0_to_r5, r6};
static const TargetSignature packet_indirect  = {0, 1, {GPR},                       0, r0_to_r5, r6};
static const TargetSignature atomic           = {1, 4, {GPR, OPERAND_TYPE_ANY, IMM, GPR},     3};
static const TargetSignature atomic32         = {1, 4, {GPR32, OPERAND_TYPE_ANY, IMM, GPR32}, 3};
static const TargetSignature exchange         = {0, 3, {OPERAND_TYPE_ANY, IMM, GPR},        0, r0, r0};
static const TargetSignature exchange32       = {0, 3, {OPERAND_TYPE_ANY, IMM, GPR32},      0, w0, w0};
static const TargetSignature jump_registers   = {0, 3, {GPR, GPR, OPERAND_TYPE_BLOCK}};
static const TargetSignature jump_immediate   = {0, 3, {GPR, IMM, OPERAND_TYPE_BLOCK}};
static const TargetSignature jump32_registers = {0, 3, {GPR32, GPR32, OPERAND_TYPE_BLOCK}};
static const TargetSignature jump32_immediate = {0, 3, {GPR32, IMM, OPERAND_TYPE_BLOCK}};
static const TargetSignature jump             = {0, 1, {OPERAND_TYPE_BLOCK}};
static const TargetSignature jump_indirect    = {0, 1, {GPR}};
static const TargetSignature call             = {0, 1, {OPERAND_TYPE_ANY},                  0, NULL, r11};
static const TargetSignature call_indirect    = {0, 1, {GPR},                       0, NULL, r11};
static const TargetSignature call_frame       = {0, 2, {IMM, IMM},                  0, r11, r11};
static const TargetSignature no_operation     = {0, 1, {IMM}};
static const TargetSignature bare             = {0, 0, {0}};

#define V3 (BPF_JUMP_LESS | BPF_JUMP32 | BPF_ALU32)
static const FeatureName cpus[] = {
    {"v3", V3}, {"generic", 0}, {"v1", 0}, {"v2", BPF_JUMP_LESS}, {"v4", V3 | BPF_V4},
};
/* dwarfris asks for DWARF without relocations between sections, and gisel writes no DWARF. */
static const FeatureName attributes[] = {{"alu32", BPF_ALU32}, {"dwarfris", 0}, {"allows-misaligned-mem-access", BPF_MISALIGNED}};
// clang-format on

static const TargetOpcode opcodes[] = {
#define INSTRUCTION(name, form, properties, ...) {TEXT_INITIALIZER(#name), properties, form},
#include "targets/bpf/instructions.def"
#undef INSTRUCTION
};

#define BPF_TARGET(target_name, byte_order, code)                             \
    {                                                                         \
        .name = (target_name),                                                \
        .data_layout = byte_order "-m:e-p:64:64-i64:64-i128:128-n32:64-S128", \
        .function_alignment = 8,                                              \
        .stack_alignment = 16,                                                \
        .cpus = TABLE_OF(cpus),                                               \
        .attributes = TABLE_OF(attributes),                                   \
        .registers = TABLE_OF(registers),                                     \
        .classes = TABLE_OF(classes),                                         \
        .banks = TABLE_OF(banks),                                             \
        .subregisters = TABLE_OF(subregisters),                               \
        .operand_flags = TABLE_OF(operand_flags),                             \
        .opcodes = TABLE_OF(opcodes),                                         \
        .jump_table_features = BPF_V4,                                        \
        .fewest_jump_table_cases = 13,                                        \
        .traps_when_unreachable = true,                                       \
        .has_small_stack = true,                                              \
        .lacks_library = true,                                                \
        .trap_routine = BPF_TRAP,                                             \
        .convention = &bpf_convention,                                        \
        .intrinsics = &bpf_intrinsics,                                        \
        .define_rules = bpf_define_rules,                                     \
        .bank_model = &single_bank_model,                                     \
        .selector = &bpf_selector,                                            \
        .codegen = &bpf_codegen,                                              \
        .mc = &(code),                                                        \
        .simulator = &bpf_simulator,                                          \
        .is_relocated_offset = bpf_is_field_offset,                           \
        .prepare_module = bpf_prepare_module,                                 \
    }

const Target bpfel_target = BPF_TARGET("bpfel", "e", bpfel_mc);
const Target bpfeb_target = BPF_TARGET("bpfeb", "E", bpfeb_mc);
