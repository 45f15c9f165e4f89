/* Where BPF's operands lie, and what its objects look like. The tables describe an instruction as the word
 *
 *     imm:32 offset:16 src:4 dst:4 opcode:8
 *
 * and a second such word holds the upper half of a 64-bit constant in its imm. */
#include "codegen/mc/object.h"
#include "targets/bpf/assembly.h"
#include "targets/bpf/bpf.h"
#include "targets/bpf/btf/btf.h"
#include "targets/bpf/core.h"

enum { DST = 8, SRC = 12, OFFSET = 16, IMM = 32, SECOND_WORD = 64 };

// clang-format off
static const BitField dst          = {&bpf_register,     {{DST, 4}}};
static const BitField src          = {&bpf_register,     {{SRC, 4}}};
static const BitField dst32        = {&bpf_register32,   {{DST, 4}}};
static const BitField src32        = {&bpf_register32,   {{SRC, 4}}};
static const BitField kind         = {&bpf_number,       {{SRC, 4}}};
static const BitField imm          = {&bpf_number,       {{IMM, 32}},      RANGE_EITHER};
static const BitField imm64        = {&bpf_number,       {{IMM, 32}, {SECOND_WORD + IMM, 32}}, RANGE_EITHER, {BPF_RELOCATION_CONSTANT}};
static const BitField to_space     = {&bpf_number,       {{IMM + 16, 16}}};
static const BitField from_space   = {&bpf_number,       {{IMM, 16}}};
static const BitField displacement = {&bpf_displacement, {{OFFSET, 16}},   RANGE_SIGNED};
static const BitField distance     = {&bpf_distance,     {{OFFSET, 16}},   RANGE_SIGNED, .is_relative = true};
static const BitField distance32   = {&bpf_distance,     {{IMM, 32}},      RANGE_SIGNED, .is_relative = true};
/* A number names a helper of the kernel; a src of 1 makes the call relative. */
static const BitField routine      = {&bpf_number,       {{IMM, 32}},      RANGE_EITHER, {BPF_RELOCATION_CALL},
                                      .is_relative = true, .symbolic_bits = 1 << SRC};

static const Layout nothing     = {8};
static const Layout only_r      = {8, {&dst}};
static const Layout only_source = {8, {&src}};
static const Layout only_i      = {8, {&imm}};
static const Layout r_r         = {8, {&dst, &src}};
static const Layout w_w         = {8, {&dst32, &src32}};
static const Layout r_i         = {8, {&dst, &imm}};
static const Layout w_i         = {8, {&dst32, &imm}};
static const Layout r_tied      = {8, {&dst, &dst}};
static const Layout w_tied      = {8, {&dst32, &dst32}};
static const Layout r_tied_r    = {8, {&dst, &dst, &src}};
static const Layout w_tied_w    = {8, {&dst32, &dst32, &src32}};
static const Layout r_tied_i    = {8, {&dst, &dst, &imm}};
static const Layout w_tied_i    = {8, {&dst32, &dst32, &imm}};
static const Layout r_long      = {16, {&dst, &imm64}};
static const Layout r_kind_long = {16, {&dst, &kind, &imm64}};
static const Layout r_r_spaces  = {8, {&dst, &src, &to_space, &from_space}};
static const Layout r_from      = {8, {&dst, &src, &displacement}};
static const Layout w_from      = {8, {&dst32, &src, &displacement}};
static const Layout r_into      = {8, {&src, &dst, &displacement}};
static const Layout w_into      = {8, {&src32, &dst, &displacement}};
static const Layout i_into      = {8, {&imm, &dst, &displacement}};
static const Layout r_atomic    = {8, {&src, &dst, &displacement, &src}};
static const Layout w_atomic    = {8, {&src32, &dst, &displacement, &src32}};
static const Layout r_exchange  = {8, {&dst, &displacement, &src}};
static const Layout w_exchange  = {8, {&dst, &displacement, &src32}};
static const Layout r_r_near    = {8, {&dst, &src, &distance}};
static const Layout w_w_near    = {8, {&dst32, &src32, &distance}};
static const Layout r_i_near    = {8, {&dst, &imm, &distance}};
static const Layout w_i_near    = {8, {&dst32, &imm, &distance}};
static const Layout near        = {8, {&distance}};
static const Layout far         = {8, {&distance32}};
static const Layout callee      = {8, {&routine, &kind}};

static const uint8_t register_numbers[] = {
    0,
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
};
// clang-format on

static const Encoding encodings[] = {
#define OFFSET(opcode, value) ((opcode) | (uint64_t)(value) << OFFSET)
#define IMM(opcode, value) ((opcode) | (uint64_t)(value) << IMM)
#define INSTRUCTION(name, form, properties, layout, bits, syntax) {layout, bits, syntax},
#include "targets/bpf/instructions.def"
#undef INSTRUCTION
};

static const Alias aliases[] = {{BPF_JALX, false, "call $0"}};

static uint64_t load_little(const uint8_t *bytes)
{
    uint64_t word = 0;
    for (unsigned i = 0; i < 8; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static void store_little(uint8_t *bytes, uint64_t word)
{
    for (unsigned i = 0; i < 8; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

/* bpfeb keeps the fields in their places, reverses the bytes of each, and swaps the two registers. */
static uint64_t swap_order(uint64_t word)
{
    return (word & 0xff) | (word >> DST & 0xf) << SRC | (word >> SRC & 0xf) << DST |
           (uint64_t)__builtin_bswap16((uint16_t)(word >> OFFSET)) << OFFSET |
           (uint64_t)__builtin_bswap32((uint32_t)(word >> IMM)) << IMM;
}

static uint64_t load_big(const uint8_t *bytes)
{
    return swap_order(load_little(bytes));
}

static void store_big(uint8_t *bytes, uint64_t word)
{
    store_little(bytes, swap_order(word));
}

/* The four-byte references that .BTF and .BTF.ext make are offsets, which a JIT's linker must leave alone.
 * LLVM tells them from others by what they point at: a label in code, or a variable. */
static uint8_t data_relocation(const ObjectSymbol *symbol, unsigned size)
{
    if (size != 4)
        return size == 8 ? BPF_RELOCATION_DATA64 : 0;
    bool is_label = symbol->is_temporary || symbol->type == STT_SECTION;
    uint32_t flags = SHF_ALLOC | (is_label ? SHF_EXECINSTR : SHF_WRITE);
    return symbol->section && (symbol->section->flags & flags) == flags ? BPF_RELOCATION_OFFSET32
                                                                        : BPF_RELOCATION_DATA32;
}

static const ObjectHooks hooks = {.finish = btf_finish};

#define BPF_MACHINE(order)                        \
    {                                             \
        .encodings = encodings,                   \
        .encoding_count = COUNT_OF(encodings),    \
        .aliases = TABLE_OF(aliases),             \
        .register_numbers = register_numbers,     \
        .unit = 8,                                \
        .no_operation = BPF_NOP,                  \
        .load_word = load_##order,                \
        .store_word = store_##order,              \
        .comment = '#',                           \
        .register_prefix = "",                    \
        .is_register_name = bpf_is_register_name, \
        .is_reserved_word = bpf_is_reserved_word, \
        .print_address = bpf_print_address,       \
        .elf_machine = EM_BPF,                    \
        .data_relocation = data_relocation,       \
        .jump_table_section = ".jumptables",      \
        .jump_table_prefix = "BPF.JT.",           \
        .lower = bpf_lower_core_constant,         \
        .hooks = &hooks,                          \
        .weak_routine = BPF_TRAP,                 \
    }

const TargetMC bpfel_mc = BPF_MACHINE(little);
const TargetMC bpfeb_mc = BPF_MACHINE(big);
