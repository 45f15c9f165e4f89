/* The hooks that BPF's encoding and objects need. */
#include "codegen/mc/object.h"
#include "targets/bpf/hooks.h"

/* bpfeb keeps the fields in their places, reverses the bytes of each, and swaps the two registers. */
uint64_t bpf_swap_byte_order(uint64_t word)
{
    enum { DST = 8, SRC = 12, OFFSET = 16, IMM = 32 };
    return (word & 0xff) | (word >> DST & 0xf) << SRC | (word >> SRC & 0xf) << DST |
           (uint64_t)__builtin_bswap16((uint16_t)(word >> OFFSET)) << OFFSET |
           (uint64_t)__builtin_bswap32((uint32_t)(word >> IMM)) << IMM;
}

/* The four-byte references that .BTF and .BTF.ext make are offsets, which a JIT's linker must leave alone.
 * LLVM tells them from others by what they point at: a label in code, or a variable. */
uint8_t bpf_data_relocation(const ObjectSymbol *symbol, unsigned size)
{
    if (size != 4)
        return size == 8 ? BPF_RELOCATION_DATA64 : 0;
    bool is_label = symbol->is_temporary || symbol->type == STT_SECTION;
    uint32_t flags = SHF_ALLOC | (is_label ? SHF_EXECINSTR : SHF_WRITE);
    return symbol->section && (symbol->section->flags & flags) == flags ? BPF_RELOCATION_OFFSET32
                                                                        : BPF_RELOCATION_DATA32;
}
