/* Prints and parses BPF's operands, in the C-like syntax of LLVM: `*(u32 *)(r10 - 8) = w1`. */
#include "targets/bpf/assembly.h"

#include "codegen/mc/syntax.h"

#include <strings.h>

/* As in LLVM, assembly can name r11, though the machine has none. */
enum { LAST_REGISTER = 11 };

/* Parses `letter` followed by a register number without leading zeros. */
static bool read_register(Text name, char letter, uint64_t *number)
{
    return name.length >= 2 && name.data[0] == letter && (name.length == 2 || name.data[1] != '0') &&
           text_to_unsigned(text_drop(name, 1), number) && *number <= LAST_REGISTER;
}

bool bpf_is_register_name(Text name)
{
    uint64_t number;
    return read_register(name, 'r', &number) || read_register(name, 'w', &number);
}

#define WORD(word) TEXT_INITIALIZER(#word)

/* llvm-mc takes these words for parts of an instruction wherever they stand, in upper or lower case. */
bool bpf_is_reserved_word(Text name)
{
    // clang-format off
    static const Text words[] = {
        WORD(u8), WORD(u16), WORD(u32), WORD(u64), WORD(s8), WORD(s16), WORD(s32),
        WORD(be16), WORD(be32), WORD(be64), WORD(le16), WORD(le32), WORD(le64),
        WORD(bswap16), WORD(bswap32), WORD(bswap64),
        WORD(goto), WORD(gotol), WORD(ll), WORD(skb), WORD(s), WORD(addr_space_cast),
        WORD(atomic_fetch_add), WORD(atomic_fetch_and), WORD(atomic_fetch_or), WORD(atomic_fetch_xor),
        WORD(xchg_64), WORD(xchg32_32), WORD(cmpxchg_64), WORD(cmpxchg32_32), WORD(load_acquire),
    };
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (name.length == words[i].length && strncasecmp(name.data, words[i].data, name.length) == 0)
            return true;
    return false;
}

static void print_register(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                           unsigned position)
{
    put_char(text, field_of(mc, instruction, position)->notation == &bpf_register ? 'r' : 'w');
    put_signed(text, instruction->operands[position]);
}

static bool scan_register(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    char letter = field_of(scanner->object->mc, instruction, position)->notation == &bpf_register ? 'r' : 'w';
    uint64_t number;
    if (scan_peek(scanner) != letter || !read_register(scan_word(scanner), letter, &number))
        return false;
    instruction->operands[position] = (int64_t)number;
    return true;
}

static void print_number(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                         unsigned position)
{
    print_expression(text, mc, operand_expression(instruction, position));
}

static void put_displacement(Buffer *text, int64_t offset)
{
    put_string(text, offset < 0 ? "- " : "+ ");
    put_unsigned(text, offset < 0 ? 0 - (uint64_t)offset : (uint64_t)offset);
}

static void print_displacement(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                               unsigned position)
{
    if (is_symbolic(instruction, position)) {
        put_string(text, "+ ");
        print_number(text, mc, instruction, position);
    } else {
        put_displacement(text, instruction->operands[position]);
    }
}

/* An address may omit its displacement, which is then 0. */
static bool scan_displacement(AsmScanner *scanner, MCInstruction *instruction, unsigned position)
{
    char sign = scan_peek(scanner);
    return (sign != '+' && sign != '-') || scan_operand(scanner, instruction, position);
}

static void print_distance(Buffer *text, const TargetMC *mc, const MCInstruction *instruction,
                           unsigned position)
{
    if (!is_symbolic(instruction, position) && instruction->operands[position] >= 0)
        put_char(text, '+');
    print_number(text, mc, instruction, position);
}

void bpf_print_address(Buffer *text, Text base, int64_t offset)
{
    put_char(text, '(');
    put_text(text, base);
    put_char(text, ' ');
    put_displacement(text, offset);
    put_char(text, ')');
}

const Notation bpf_register = {print_register, scan_register};
const Notation bpf_register32 = {print_register, scan_register};
const Notation bpf_number = {print_number, scan_operand};
const Notation bpf_displacement = {print_displacement, scan_displacement};
const Notation bpf_distance = {print_distance, scan_operand};
