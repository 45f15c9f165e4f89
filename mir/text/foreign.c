#include "mir/text/foreign.h"

#include "mir/text/read.h"

#include <fnmatch.h>

struct ForeignTarget {
    Target target;
    Arena *arena;
    ARRAY(TargetOpcode) opcodes;
    ARRAY(PhysicalRegister) registers;
    ARRAY(RegisterClass) classes;
    ARRAY(RegisterBank) banks;
    ARRAY(Text) subregisters, operand_flags;
};

#define LITTLE_32 "e-p:32:32-i64:64"
#define BIG_32 "E-p:32:32-i64:64"
#define LITTLE_64 "e-i64:64-i128:128"
#define BIG_64 "E-i64:64-i128:128"
#define X86_SPACES "-p270:32:32-p271:32:32-p272:64:64"

/* Triples as shell patterns, and what gisel needs of their data layouts. The first match wins. */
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

/* Opcodes after which control does not go on, as shell patterns. */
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

#define ADD_ROW(foreign, table, ...)                                                                 \
    (ARRAY_PUSH((foreign)->arena, (foreign)->table, __VA_ARGS__)                                     \
         ? ((foreign)->target.table.items = (foreign)->table.items, (foreign)->target.table.count++) \
         : 0)

uint32_t foreign_add(ForeignTarget *foreign, NameKind kind, Text name)
{
    uint32_t row;
    switch (kind) {
    case NAME_OPCODE:
        row = ADD_ROW(foreign, opcodes,
                      (TargetOpcode){.name = name, .properties = guess_properties(name.data)});
        return foreign->arena->context->failed ? 0 : FIRST_TARGET_OPCODE + row;
    case NAME_REGISTER: return ADD_ROW(foreign, registers, (PhysicalRegister){.name = name});
    case NAME_CLASS: return ADD_ROW(foreign, classes, (RegisterClass){.name = name});
    case NAME_BANK: return ADD_ROW(foreign, banks, (RegisterBank){.name = name});
    case NAME_SUBREGISTER: return ADD_ROW(foreign, subregisters, name);
    default: return ADD_ROW(foreign, operand_flags, name);
    }
}

void foreign_note_branch(ForeignTarget *foreign, Opcode opcode)
{
    foreign->opcodes.items[opcode - FIRST_TARGET_OPCODE].properties |= TERMINATES;
}

const Target *foreign_target_create(Module *module, Text triple)
{
    const char *string = text_copy(&module->arena, triple).data;
    size_t row = 0;
    while (row < COUNT_OF(architectures) && fnmatch(architectures[row].pattern, string, 0) != 0)
        row++;
    if (row == COUNT_OF(architectures)) {
        fail(module->context, NOWHERE,
             "unknown target triple '%s'; gisel compiles for bpfel, bpfeb and lanai, and reads the MIR of "
             "LLVM's other GlobalISel targets",
             string);
        return NULL;
    }
    ForeignTarget *foreign = ARENA_NEW(&module->arena, ForeignTarget);
    if (!foreign)
        return NULL;
    foreign->arena = &module->arena;
    foreign->target = (Target){.name = architectures[row].name,
                               .data_layout = architectures[row].data_layout,
                               .function_alignment = 1,
                               .foreign = foreign};
    for (NameKind kind = NAME_REGISTER; kind < NAME_KIND_COUNT; kind++)
        foreign_add(foreign, kind, TEXT(""));
    return module->context->failed ? NULL : &foreign->target;
}
