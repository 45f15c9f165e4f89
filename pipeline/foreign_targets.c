/* The little that gisel knows of LLVM's other targets: enough to read, verify and print their MIR, and to
 * legalize it by a rule file. */
#include "mir/text/foreign.h"
#include "pipeline/targets.h"

#include <fnmatch.h>

#define LITTLE_32 "e-p:32:32-i64:64"
#define BIG_32 "E-p:32:32-i64:64"
#define LITTLE_64 "e-i64:64-i128:128"
#define BIG_64 "E-i64:64-i128:128"
#define X86_SPACES "-p270:32:32-p271:32:32-p272:64:64"

/* Triples as shell patterns; the first match wins. The layout serves MIR without an IR document, so it has
 * only the byte order, the sizes of pointers and the main alignments. */
// clang-format off
static const struct {
    const char *pattern, *name, *data_layout;
} architectures[] = {
    {"aarch64_be*",   "AArch64",   BIG_64 X86_SPACES},
    {"a*64_32*",      "AArch64",   LITTLE_32 X86_SPACES},
    {"aarch64*",      "AArch64",   LITTLE_64 X86_SPACES},
    {"arm64*",        "AArch64",   LITTLE_64 X86_SPACES},
    {"armeb*",        "ARM",       BIG_32},
    {"thumbeb*",      "ARM",       BIG_32},
    {"arm*",          "ARM",       LITTLE_32},
    {"thumb*",        "ARM",       LITTLE_32},
    {"riscv32*",      "RISC-V",    LITTLE_32},
    {"riscv64*",      "RISC-V",    LITTLE_64},
    {"mips*64*el*",   "Mips",      LITTLE_64},
    {"mips*64*",      "Mips",      BIG_64},
    {"mipsel*",       "Mips",      LITTLE_32},
    {"mips*r6el*",    "Mips",      LITTLE_32},
    {"mips*",         "Mips",      BIG_32},
    {"i[3-9]86*",     "X86",       "e-p:32:32-i128:128" X86_SPACES},
    {"x86_64*x32",    "X86",       LITTLE_32 X86_SPACES},
    {"x86_64*",       "X86",       LITTLE_64 X86_SPACES},
    {"amd64*",        "X86",       LITTLE_64 X86_SPACES},
    {"p*pc64le*",     "PowerPC",   LITTLE_64},
    {"p*pc64*",       "PowerPC",   BIG_64},
    {"p*pcle*",       "PowerPC",   LITTLE_32},
    {"ppc32le*",      "PowerPC",   LITTLE_32},
    {"powerpc*",      "PowerPC",   BIG_32},
    {"ppc*",          "PowerPC",   BIG_32},
    {"m68k*",         "M68k",      "E-p:32:16:32-i32:16:32"},
    {"amdgcn*",       "AMDGPU",    "e-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-"
                                   "p9:192:256:256:32-i64:64"},
    {"r600*",         "AMDGPU",    LITTLE_32},
    {"spirv32*",      "SPIR-V",    LITTLE_32},
    {"spirv*",        "SPIR-V",    "e-i64:64"},
    {"wasm32*",       "WebAssembly", LITTLE_32 "-p10:8:8-p20:8:8"},
    {"wasm64*",       "WebAssembly", LITTLE_64 "-p10:8:8-p20:8:8"},
    {"loongarch32*",  "LoongArch", LITTLE_32},
    {"loongarch64*",  "LoongArch", LITTLE_64},
    {"avr*",          "AVR",       "e-p:16:8-i16:8-i32:8-i64:8"},
    {"generic",       "generic",   LITTLE_64}, /* For a rule file that names no machine. */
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

static uint16_t guess_properties(const char *name)
{
    if (matches_any(returns, COUNT_OF(returns), name))
        return OPAQUE | EFFECTS | TERMINATES | BARRIER | RETURNS;
    return matches_any(jumps, COUNT_OF(jumps), name) ? OPAQUE | EFFECTS | TERMINATES | BARRIER
                                                     : OPAQUE | EFFECTS;
}

const Target *foreign_target_for(Module *module, const char *triple)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (fnmatch(architectures[i].pattern, triple, 0) == 0)
            return foreign_target_create(module, architectures[i].name, architectures[i].data_layout,
                                         guess_properties);
    fail(module->context, NOWHERE,
         "unknown target triple '%s'; gisel compiles for " BUILT_IN_TARGETS ", and reads the MIR of "
         "LLVM's other GlobalISel targets",
         triple);
    return NULL;
}
