/* LLVM IR, through all passes for each target: mostly to an object, sometimes to assembly or MIR. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gisel_format format = size % 11 == 0   ? GISEL_FORMAT_MIR
                          : size % 11 <= 2 ? GISEL_FORMAT_ASSEMBLY
                                           : GISEL_FORMAT_ELF;
    compile_ir((const char *)data, size, lanai_options(size), format);
    compile_ir((const char *)data, size, bpf_options(size), format);
    compile_ir((const char *)data, size, riscv_options(size), format);
    return 0;
}
