/* What gisel knows of the machines that it has no selector for: enough to read, verify and print their MIR,
 * to translate IR for them, and to find their built-in legalization rules. */
#include "mir/text/foreign.h"
#include "pipeline/targets.h"

#include <fnmatch.h>

/* Data layouts, by byte order and pointer size. */
#define LITTLE_32 "e-p:32:32-i64:64-n32"
#define BIG_32 "E-p:32:32-i64:64-n32"
#define LITTLE_64 "e-i64:64-i128:128-n32:64"
#define BIG_64 "E-i64:64-i128:128-n32:64"
/* The address spaces of Microsoft's __ptr32 and __ptr64, which AArch64 has too. */
#define X86_SPACES "-p270:32:32-p271:32:32-p272:64:64"

// clang-format off
/* All foreign targets share one calling convention. Each row spells it with the machine's own registers and
 * opcodes, so that llc can read the calls. The first registers are those of the platform's ABI. Columns:
 * arguments, results, stack pointer, call, indirect call, return, register mask, traits. */
static const ForeignCalls
    neutral_calls = {"arg0 arg1 arg2 arg3 arg4 arg5 arg6 arg7", "arg0 arg1", "sp", "CALL", "CALL_INDIRECT", "RET", "csr_default"},
    aarch64_calls = {"x0 x1 x2 x3 x4 x5 x6 x7", "x0 x1", "sp", "BL", "BLR", "RET_ReallyLR", "csr_aarch64_aapcs", STRUCTURED_VA_LIST},
    arm_calls     = {"r0 r1 r2 r3 r4 r5 r6 r7", "r0 r1", "sp", "BL", "BLX", "BX_RET", "csr_aapcs", ALIGNS_PAIRS},
    thumb_calls   = {"r0 r1 r2 r3 r4 r5 r6 r7", "r0 r1", "sp", "tBL", "tBLXr", "tBX_RET", "csr_aapcs", ALIGNS_PAIRS | PREDICATED_CALLS},
    riscv_calls   = {"x10 x11 x12 x13 x14 x15 x16 x17", "x10 x11", "x2", "PseudoCALL", "PseudoCALLIndirect", "PseudoRET", "csr_ilp32_lp64", ALIGNS_PAIRS},
    mips32_calls  = {"a0 a1 a2 a3 t0 t1 t2 t3", "v0 v1", "sp", "JAL", "JALRPseudo", "RetRA", "csr_o32", ALIGNS_PAIRS},
    mips64_calls  = {"a0_64 a1_64 a2_64 a3_64 t0_64 t1_64 t2_64 t3_64", "v0_64 v1_64", "sp_64", "JAL", "JALR64Pseudo", "RetRA", "csr_n64", ALIGNS_PAIRS},
    x86_32_calls  = {"eax edx ecx ebx esi edi", "eax edx", "esp", "CALLpcrel32", "CALL32r", "RET32", "csr_32"},
    x86_64_calls  = {"rdi rsi rdx rcx r8 r9", "rax rdx", "rsp", "CALL64pcrel32", "CALL64r", "RET64", "csr_64", STRUCTURED_VA_LIST},
    ppc32_calls   = {"r3 r4 r5 r6 r7 r8 r9 r10", "r3 r4", "r1", "BL", "BCTRL", "BLR", "csr_svr432", STRUCTURED_VA_LIST},
    ppc64_calls   = {"x3 x4 x5 x6 x7 x8 x9 x10", "x3 x4", "x1", "BL8_NOP", "BCTRL8", "BLR8", "csr_ppc64"},
    m68k_calls    = {"d0 d1 d2 d3 d4 d5 d6 d7", "d0 d1", "sp", "CALLb", "CALLj", "RTS", "csr_std"},
    avr_calls     = {"r25r24 r23r22 r21r20 r19r18 r17r16 r15r14 r13r12 r11r10", "r25r24 r23r22", "sp", "CALLk", "ICALL", "RET", "csr_normal"};

/* The features that the oldest CPUs of these architectures lack. */
#define OLD_ARM "-v6t2,-vfp"
#define OLD_X86 "-64bit,-sse,-cmov"

/* Triples as shell patterns; the first match wins. A layout has only the byte order, the sizes of pointers, the
 * main alignments, and the widths in which the machine computes. */
static const Architecture architectures[] = {
    /* pattern        name           rules      calls           data layout, attributes */
    {"aarch64_be*",   "AArch64",     "aarch64", &aarch64_calls, BIG_64 X86_SPACES},
    {"a*64_32*",      "AArch64",     "aarch64", &neutral_calls, LITTLE_32 ":64" X86_SPACES},
    {"aarch64*",      "AArch64",     "aarch64", &aarch64_calls, LITTLE_64 X86_SPACES},
    {"arm64*",        "AArch64",     "aarch64", &aarch64_calls, LITTLE_64 X86_SPACES},
    {"armebv[78]*",   "ARM",         "arm",     &arm_calls,     BIG_32},
    {"armeb*",        "ARM",         "arm",     &arm_calls,     BIG_32, OLD_ARM},
    {"thumbeb*",      "ARM",         "arm",     &thumb_calls,   BIG_32, "-vfp"},
    {"armv[78]*",     "ARM",         "arm",     &arm_calls,     LITTLE_32},
    {"arm*",          "ARM",         "arm",     &arm_calls,     LITTLE_32, OLD_ARM},
    {"thumbv[78]*",   "ARM",         "arm",     &thumb_calls,   LITTLE_32},
    {"thumb*",        "ARM",         "arm",     &thumb_calls,   LITTLE_32, OLD_ARM},
    {"riscv32*",      "RISC-V",      "riscv32", &riscv_calls,   LITTLE_32, "-m"},
    {"riscv64*",      "RISC-V",      NULL,      &riscv_calls,   LITTLE_64}, /* For MIR beyond gisel's own RISC-V target. */
    {"mips*64*el*",   "Mips",        "mips",    &mips64_calls,  LITTLE_64, "+mips64"},
    {"mips*64*",      "Mips",        "mips",    &mips64_calls,  BIG_64, "+mips64"},
    {"mipsel*",       "Mips",        "mips",    &mips32_calls,  LITTLE_32, "-mips32r2"},
    {"mips*r6el*",    "Mips",        "mips",    &mips32_calls,  LITTLE_32, "+mips32r6"},
    {"mips*",         "Mips",        "mips",    &mips32_calls,  BIG_32},
    {"i[3-9]86*",     "X86",         "x86",     &x86_32_calls,  "e-p:32:32-i128:128-n8:16:32" X86_SPACES, OLD_X86},
    {"x86_64*x32",    "X86",         "x86",     &x86_32_calls,  "e-p:32:32-i64:64-n8:16:32:64" X86_SPACES},
    {"x86*",          "X86",         "x86",     &x86_64_calls,  "e-i64:64-i128:128-n8:16:32:64" X86_SPACES},
    {"amd64*",        "X86",         "x86",     &x86_64_calls,  "e-i64:64-i128:128-n8:16:32:64" X86_SPACES},
    {"p*pc64le*",     "PowerPC",     "powerpc", &ppc64_calls,   "e-i64:64-i128:128-n64"},
    {"p*pc64*",       "PowerPC",     "powerpc", &ppc64_calls,   "E-i64:64-i128:128-n64"},
    {"p*pcle*",       "PowerPC",     "powerpc", &ppc32_calls,   LITTLE_32, "-64bit"},
    {"ppc32le*",      "PowerPC",     "powerpc", &ppc32_calls,   LITTLE_32, "-64bit"},
    {"powerpc*",      "PowerPC",     "powerpc", &ppc32_calls,   BIG_32, "-64bit"},
    {"ppc*",          "PowerPC",     "powerpc", &ppc32_calls,   BIG_32, "-64bit"},
    {"m68k*",         "M68k",        "m68k",    &m68k_calls,    "E-p:32:16:32-i32:16:32-n8:16:32"},
    {"amdg[cp][nu]*", "AMDGPU",      "amdgpu",  &neutral_calls, "e-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-"
                                                                "p8:128:128:128:48-p9:192:256:256:32-i64:64-n16:32"},
    {"r600*",         "AMDGPU",      NULL,      &neutral_calls, LITTLE_32},
    {"spirv32*",      "SPIR-V",      "spirv",   &neutral_calls, "e-p:32:32-i64:64-n8:16:32:64"},
    {"spirv*",        "SPIR-V",      "spirv",   &neutral_calls, "e-i64:64-n8:16:32:64"},
    {"wasm32*",       "WebAssembly", NULL,      &neutral_calls, LITTLE_32 ":64-p10:8:8-p20:8:8"},
    {"wasm64*",       "WebAssembly", NULL,      &neutral_calls, LITTLE_64 "-p10:8:8-p20:8:8"},
    {"loongarch32*",  "LoongArch",   NULL,      &neutral_calls, LITTLE_32},
    {"loongarch64*",  "LoongArch",   NULL,      &neutral_calls, LITTLE_64},
    {"avr*",          "AVR",         "avr",     &avr_calls,     "e-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8"},
    {"generic",       "generic",     NULL,      &neutral_calls, "e-i64:64-i128:128"}, /* For a file that names no machine. */
};

/* The opcodes that never fall through, as shell patterns. The reader needs them to infer successors. */
static const char *const returns[] = {
    "RET", "RET[0-9I]*", "RET_*", "RetRA*", "*_RET", "PseudoRET", "PseudoReturn*", "RTS", "BLR8", "TCRETURN*",
    "PseudoTAIL*", "TAILCALL*", "TAILJMP*", "S_ENDPGM", "SI_RETURN*", "SI_TCRETURN*", "S_SETPC_B64_return",
    "OpReturn*", "RETURN",
};
static const char *const jumps[] = {
    "B", "BR", "tB", "t2B", "JMP_[124]", "JMP[0-9][0-9][rm]", "PseudoBR", "PseudoBRIND*", "PseudoIndirectBranch*",
    "J", "BRA[0-9]*", "BCTR", "BCTR8", "S_BRANCH", "OpBranch",
};
// clang-format on

static bool matches_any(const char *const *patterns, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

/* Infers the properties of a foreign opcode from its name. */
static uint16_t guess_properties(const char *name)
{
    if (matches_any(returns, COUNT_OF(returns), name))
        return OPAQUE | EFFECTS | TERMINATES | BARRIER | RETURNS;
    return matches_any(jumps, COUNT_OF(jumps), name) ? OPAQUE | EFFECTS | TERMINATES | BARRIER
                                                     : OPAQUE | EFFECTS;
}

const Architecture *find_architecture(const char *triple)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (fnmatch(architectures[i].pattern, triple, 0) == 0)
            return &architectures[i];
    return NULL;
}

const Target *foreign_target_for(Module *module, const char *triple, const char *data_layout)
{
    const Architecture *known = find_architecture(triple);
    if (known)
        return foreign_target_create(module, known->name, data_layout ? data_layout : known->data_layout,
                                     known->calls, guess_properties);
    if (data_layout)
        return foreign_target_create(module, triple, data_layout, &neutral_calls, guess_properties);
    fail(module->context, NOWHERE,
         "unknown target triple '%s'; gisel compiles for " BUILT_IN_TARGETS ", and reads the MIR of "
         "LLVM's other GlobalISel targets",
         triple);
    return NULL;
}

static const DescriptionFile *find_machine_file(const char *name)
{
    for (const DescriptionFile *file = machine_files; file->name; file++) {
        Text stem = text_of(strrchr(file->name, '/') + 1);
        if (text_is(text_split(&stem, '.'), name))
            return file;
    }
    return NULL;
}

static const Source *machine_source(Arena *arena, const DescriptionFile *file)
{
    return file ? source_from_memory(arena, file->name, text_of(file->text)) : NULL;
}

/* If the last file in the chain of `extends` names a foreign machine, by its file's name or by a triple, that
 * machine's built-in rule file is appended to the chain. */
const RuleFile *open_rules(Arena *arena, const Source *source)
{
    const RuleFile *file = rule_file_open(arena, source);
    RuleFile *last = (RuleFile *)file;
    while (last && last->base)
        last = (RuleFile *)last->base;
    const Field *name = last ? last->extended_target : NULL;
    if (!name || name->kind != FIELD_SCALAR || find_built_in(name->text))
        return file;
    const DescriptionFile *machine = find_machine_file(name->text.data);
    const Architecture *known = machine ? NULL : find_architecture(name->text.data);
    if (known && known->rules) {
        machine = find_machine_file(known->rules);
        last->extended_triple = name;
    }
    if (machine) {
        last->extended_target = NULL;
        last->base = open_rules(arena, machine_source(arena, machine));
    }
    return arena->context->failed ? NULL : file;
}

const RuleFile *open_machine_rules(Arena *arena, const char *triple)
{
    const Architecture *known = find_architecture(triple);
    return known && known->rules ? open_rules(arena, machine_source(arena, find_machine_file(known->rules)))
                                 : NULL;
}
