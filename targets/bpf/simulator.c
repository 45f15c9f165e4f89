/* Executes BPF instructions as RFC 9669 defines them. On a call, the processor itself saves the return
 * address and r6 to r9, out of the program's reach, and points r10 at the top of a new frame. */
#include "targets/bpf/simulator.h"

#include "codegen/mc/encoding.h"
#include "exec/simulator/elf_file.h"
#include "targets/bpf/bpf.h"

enum { SLOT = 8 }; /* The bytes of an instruction; LD_imm64 takes two slots. */
enum { FIRST_SAVED = 6, SAVED_COUNT = 4, ARGUMENT_REGISTERS = 0x3e /* A mask of r1 to r5. */ };
/* Indices into Cpu.registers. Those after r10 are private to the simulator. */
enum { FRAME_POINTER = 10, ARGUMENT_AREA, ALWAYS_ZERO, LOOPS_TAKEN };
enum { MOST_LOOPS = 1 << 23 }; /* may_goto jumps once it has run this often, as in the kernel. */

// clang-format off
typedef enum BpfOperation {
    UNDECODED,
    /* The operations before STORE write `destination`. */
    ADD, SUB, MUL, DIV, MOD, SDIV, SMOD, OR, AND, XOR, SLL, SRL, SRA,
    MOVE, MOVE_LONG, MOVE_SIGNED, NEGATE, KEEP_ORDER, SWAP_ORDER, LOAD, LOAD_SIGNED,
    STORE, ATOMIC_ADD, ATOMIC_AND, ATOMIC_OR, ATOMIC_XOR, EXCHANGE, EXCHANGE_IF_EQUAL,
    JEQ, JNE, JUGT, JUGE, JULT, JULE, JSGT, JSGE, JSLT, JSLE, JSET,
    JUMP, MAY_GOTO, JUMP_INDIRECT, CALL_RELATIVE, CALL, EXIT,
    NEEDS_KERNEL,
} BpfOperation;
// clang-format on

/* A decoded instruction. Its second operand is source + immediate, of which the unused one reads as zero. */
typedef struct BpfDecoded {
    uint8_t operation;
    uint8_t destination, source;
    uint8_t unused_bits; /* 32 in an instruction on w registers. */
    uint8_t size;        /* The bytes that are accessed, swapped or sign-extended. */
    bool fetches;        /* An atomic operation puts the old value of memory in `source`. */
    int32_t offset;
    uint64_t immediate;
} BpfDecoded;

/* What an operand of the MCInstruction supplies. OLD is a source that receives the old memory value. */
typedef enum BpfOperandRole { NONE, DST, SRC, OLD, IMM, OFF } BpfOperandRole;

/* How to decode one opcode: the roles of its operands, its operation, its width, the `size` of BpfDecoded,
 * and the features that it needs. */
typedef struct BpfDecodeRow {
    uint8_t roles[3];
    uint8_t operation, bits, size, features;
} BpfDecodeRow;

#define ROW(name) [BPF_##name - FIRST_TARGET_OPCODE]
// clang-format off
#define ALU(name, features) \
    ROW(name##_rr)    = {{DST, NONE, SRC}, name, 64, 0, features}, ROW(name##_ri)    = {{DST, NONE, IMM}, name, 64, 0, features}, \
    ROW(name##_rr_32) = {{DST, NONE, SRC}, name, 32, 0, features}, ROW(name##_ri_32) = {{DST, NONE, IMM}, name, 32, 0, features}
#define IF(name, features) \
    ROW(name##_rr)    = {{DST, SRC, OFF}, name, 64, 0, features},   ROW(name##_ri)    = {{DST, IMM, OFF}, name, 64, 0, features}, \
    ROW(name##_rr_32) = {{DST, SRC, OFF}, name, 32, 0, BPF_V3}, ROW(name##_ri_32) = {{DST, IMM, OFF}, name, 32, 0, BPF_V3}
#define EXTENDS(name, bits, size)       ROW(name) = {{DST, SRC}, MOVE_SIGNED, bits, size, BPF_V4}
#define SWAPS(bits) \
    ROW(LE##bits) = {{DST}, KEEP_ORDER, 64, bits / 8}, ROW(BE##bits) = {{DST}, SWAP_ORDER, 64, bits / 8}, \
    ROW(BSWAP##bits) = {{DST}, SWAP_ORDER, 64, bits / 8, BPF_V4}
#define LOADS(name, operation, size, features) ROW(name) = {{DST, SRC, OFF}, operation, 64, size, features}
#define STORES(name, value, size, features) ROW(name) = {{value, DST, OFF}, STORE, 64, size, features}
#define ATOMIC(name64, name32, operation, ...) \
    ROW(name64) = {{__VA_ARGS__}, operation, 64, 8}, ROW(name32) = {{__VA_ARGS__}, operation, 32, 4}

/* Where several opcodes have the same encoding, only the one that the decoder returns has a row. */
static const BpfDecodeRow rows[] = {
    ALU(ADD, 0), ALU(SUB, 0), ALU(MUL, 0), ALU(DIV, 0), ALU(MOD, 0), ALU(SDIV, BPF_V4), ALU(SMOD, BPF_V4),
    ALU(OR, 0), ALU(AND, 0), ALU(XOR, 0), ALU(SLL, 0), ALU(SRL, 0), ALU(SRA, 0),
    IF(JEQ, 0), IF(JNE, 0), IF(JUGT, 0), IF(JUGE, 0), IF(JSGT, 0), IF(JSGE, 0), IF(JSET, 0),
    IF(JULT, BPF_V2), IF(JULE, BPF_V2), IF(JSLT, BPF_V2), IF(JSLE, BPF_V2),

    ROW(MOV_rr)    = {{DST, SRC}, MOVE, 64},      ROW(MOV_ri)          = {{DST, IMM}, MOVE, 64},
    ROW(MOV_rr_32) = {{DST, SRC}, MOVE, 32},      ROW(MOV_ri_32)       = {{DST, IMM}, MOVE, 32},
    ROW(LD_imm64)  = {{DST, IMM}, MOVE_LONG, 64}, ROW(ADDR_SPACE_CAST) = {{DST, SRC}, MOVE, 64},
    ROW(NEG_64)    = {{DST}, NEGATE, 64},         ROW(NEG_32)          = {{DST}, NEGATE, 32},
    EXTENDS(MOVSX_rr_8, 64, 1),    EXTENDS(MOVSX_rr_16, 64, 2),    EXTENDS(MOVSX_rr_32, 64, 4),
    EXTENDS(MOVSX_rr_32_8, 32, 1), EXTENDS(MOVSX_rr_32_16, 32, 2),
    SWAPS(16), SWAPS(32), SWAPS(64), /* For a little-endian target; `decode` adapts them to a big-endian one. */

    LOADS(LDB, LOAD, 1, 0), LOADS(LDBACQ32, LOAD, 1, BPF_V4), LOADS(LDBSX, LOAD_SIGNED, 1, BPF_V4),
    LOADS(LDH, LOAD, 2, 0), LOADS(LDHACQ32, LOAD, 2, BPF_V4), LOADS(LDHSX, LOAD_SIGNED, 2, BPF_V4),
    LOADS(LDW, LOAD, 4, 0), LOADS(LDWACQ32, LOAD, 4, BPF_V4), LOADS(LDWSX, LOAD_SIGNED, 4, BPF_V4),
    LOADS(LDD, LOAD, 8, 0), LOADS(LDDACQ,   LOAD, 8, BPF_V4),
    STORES(STB, SRC, 1, 0), STORES(STBREL32, SRC, 1, BPF_V4), STORES(STB_imm, IMM, 1, 0),
    STORES(STH, SRC, 2, 0), STORES(STHREL32, SRC, 2, BPF_V4), STORES(STH_imm, IMM, 2, 0),
    STORES(STW, SRC, 4, 0), STORES(STWREL32, SRC, 4, BPF_V4), STORES(STW_imm, IMM, 4, 0),
    STORES(STD, SRC, 8, 0), STORES(STDREL,   SRC, 8, BPF_V4), STORES(STD_imm, IMM, 8, 0),

    ATOMIC(XADDD, XADDW32,   ATOMIC_ADD, SRC, DST, OFF), ATOMIC(XFADDD, XFADDW32, ATOMIC_ADD, OLD, DST, OFF),
    ATOMIC(XANDD, XANDW32, ATOMIC_AND, SRC, DST, OFF), ATOMIC(XFANDD, XFANDW32, ATOMIC_AND, OLD, DST, OFF),
    ATOMIC(XORD,  XORW32,  ATOMIC_OR,  SRC, DST, OFF), ATOMIC(XFORD,  XFORW32,  ATOMIC_OR,  OLD, DST, OFF),
    ATOMIC(XXORD, XXORW32, ATOMIC_XOR, SRC, DST, OFF), ATOMIC(XFXORD, XFXORW32, ATOMIC_XOR, OLD, DST, OFF),
    ATOMIC(XCHGD, XCHGW32, EXCHANGE,   OLD, DST, OFF), ATOMIC(CMPXCHGD, CMPXCHGW32, EXCHANGE_IF_EQUAL, DST, OFF, SRC),

    ROW(JMP)   = {{OFF}, JUMP, 64},          ROW(JMPL) = {{OFF}, JUMP, 64, 0, BPF_V4},
    ROW(JCOND) = {{OFF}, MAY_GOTO, 64}, ROW(JX)   = {{SRC}, JUMP_INDIRECT, 64, 0, BPF_V4},
    ROW(JAL)   = {{OFF}, CALL_RELATIVE, 64}, ROW(JALX) = {{SRC}, CALL, 64},
    ROW(RET)   = {{NONE}, EXIT, 64},

    ROW(LD_ABS_B) = {{NONE}, NEEDS_KERNEL}, ROW(LD_IND_B) = {{NONE}, NEEDS_KERNEL},
    ROW(LD_ABS_H) = {{NONE}, NEEDS_KERNEL}, ROW(LD_IND_H) = {{NONE}, NEEDS_KERNEL},
    ROW(LD_ABS_W) = {{NONE}, NEEDS_KERNEL}, ROW(LD_IND_W) = {{NONE}, NEEDS_KERNEL},
    ROW(LD_pseudo) = {{NONE}, NEEDS_KERNEL},
};
// clang-format on

/* Returns false if the instruction names a register that does not exist. */
static bool take_operands(BpfDecoded *decoded, const BpfDecodeRow *row, const int64_t *operands)
{
    for (unsigned i = 0; i < COUNT_OF(row->roles); i++) {
        BpfOperandRole role = row->roles[i];
        if ((role == DST || role == SRC || role == OLD) && operands[i] > FRAME_POINTER)
            return false;
        switch (role) {
        case DST: decoded->destination = (uint8_t)operands[i]; break;
        case OLD: decoded->fetches = true; /* fall through */
        case SRC: decoded->source = (uint8_t)operands[i]; break;
        case IMM: decoded->immediate = (uint64_t)operands[i]; break;
        case OFF: decoded->offset = (int32_t)operands[i]; break;
        case NONE: break;
        }
    }
    return true;
}

/* The kernel refuses an immediate divisor of zero, and an immediate shift by the width or more. */
static bool has_valid_constant(const BpfDecoded *decoded)
{
    if (decoded->source != ALWAYS_ZERO)
        return true;
    if (decoded->operation >= SLL && decoded->operation <= SRA)
        return decoded->immediate < 64U - decoded->unused_bits;
    return decoded->immediate || decoded->operation < DIV || decoded->operation > SMOD;
}

static bool decode(Cpu *cpu, uint64_t address, BpfDecoded *place)
{
    enum { HELPER, RELATIVE }; /* The kinds of call, in operand 1 of JAL. */
    MCInstruction instruction;
    size_t index =
        cpu_decode(cpu, address, &instruction) ? (size_t)instruction.opcode - FIRST_TARGET_OPCODE : SIZE_MAX;
    if (index >= COUNT_OF(rows) || !rows[index].operation)
        return cpu_refuse_instruction(cpu, 0);
    const BpfDecodeRow *row = &rows[index];
    BpfDecoded decoded = {row->operation, .source = ALWAYS_ZERO, .unused_bits = (uint8_t)(64 - row->bits),
                          .size = row->size};
    if (!take_operands(&decoded, row, instruction.operands) || !has_valid_constant(&decoded))
        return cpu_refuse_instruction(cpu, 0);
    if ((cpu->features & row->features) != row->features)
        return cpu_refuse_instruction(cpu, row->features);
    if ((decoded.fetches && decoded.source == FRAME_POINTER) ||
        (row->operation < STORE && decoded.destination == FRAME_POINTER))
        return cpu_stop(cpu, FAULTED, "r10 is read-only");
    if (row->operation == NEEDS_KERNEL ||
        (row->operation == CALL_RELATIVE && instruction.operands[1] > RELATIVE))
        return cpu_stop(cpu, CANNOT_RUN, "only the kernel can run this instruction");
    if (row->operation == CALL_RELATIVE && instruction.operands[1] == HELPER)
        decoded = (BpfDecoded){CALL, .source = ALWAYS_ZERO,
                               .immediate = NUMBERED_CALLEE | (uint32_t)decoded.offset};
    bool converts_order =
        (row->operation == KEEP_ORDER || row->operation == SWAP_ORDER) && !row->features; /* Not BSWAP. */
    if (converts_order && cpu->memory->is_big_endian)
        decoded.operation = row->operation == KEEP_ORDER ? SWAP_ORDER : KEEP_ORDER;
    *place = decoded;
    return true;
}

static void reset(Cpu *cpu)
{
    cpu->registers[FRAME_POINTER] = cpu->frames_start;
}

static bool push_call(Cpu *cpu, uint64_t return_address)
{
    if (cpu->registers[FRAME_POINTER] == cpu->frames_end)
        return cpu_stop(cpu, FAULTED, "the stack overflows: %u calls are in progress",
                        cpu->call_stack.count / (SAVED_COUNT + 1));
    if (!ARRAY_RESERVE(&cpu->memory->arena, cpu->call_stack, cpu->call_stack.count + SAVED_COUNT + 1))
        return false;
    uint64_t *saved = cpu->call_stack.items + cpu->call_stack.count;
    memcpy(saved, cpu->registers + FIRST_SAVED, SAVED_COUNT * sizeof *saved);
    saved[SAVED_COUNT] = return_address;
    cpu->call_stack.count += SAVED_COUNT + 1;
    cpu->registers[FRAME_POINTER] += cpu_frame_spacing(cpu);
    return true;
}

/* Returns the return address. Without a call in progress, there is only the host to return to. */
static uint64_t pop_call(Cpu *cpu)
{
    if (!cpu->call_stack.count)
        return RETURN_ADDRESS;
    cpu->call_stack.count -= SAVED_COUNT + 1;
    const uint64_t *saved = cpu->call_stack.items + cpu->call_stack.count;
    memcpy(cpu->registers + FIRST_SAVED, saved, SAVED_COUNT * sizeof *saved);
    cpu->registers[FRAME_POINTER] -= cpu_frame_spacing(cpu);
    cpu_clobber(cpu, ARGUMENT_REGISTERS);
    return saved[SAVED_COUNT];
}

static void call(Cpu *cpu, uint64_t callee)
{
    push_call(cpu, RETURN_ADDRESS);
    cpu->pc = callee;
}

static void return_to_caller(Cpu *cpu)
{
    cpu->pc = pop_call(cpu);
    cpu_clobber(cpu, 1 << 0); /* r0 */
    cpu->is_untraced[FRAME_POINTER] = true;
}

/* Faults if the address is in a frame above the current one, which belongs to a call that has returned. */
static inline bool check_frame_is_live(Cpu *cpu, uint64_t address)
{
    uint64_t top = cpu->registers[FRAME_POINTER];
    return address - top >= cpu->frames_end - top ||
           cpu_stop(cpu, FAULTED, "0x%llx is above the frame of the running function",
                    (unsigned long long)address);
}

static bool run_atomic(Cpu *cpu, const BpfDecoded *at, uint64_t address, uint64_t operand)
{
    Subword place;
    if (!check_frame_is_live(cpu, address) || !find_subword(cpu, address, at->size, MAY_WRITE, true, &place))
        return false;
    uint64_t old = subword_value(cpu, &place), *registers = cpu->registers;
    switch (at->operation) {
    case ATOMIC_ADD: operand += old; break;
    case ATOMIC_AND: operand &= old; break;
    case ATOMIC_OR: operand |= old; break;
    case ATOMIC_XOR: operand ^= old; break;
    case EXCHANGE_IF_EQUAL:
        if ((registers[0] ^ old) << at->unused_bits) /* r0 holds the expected value. */
            operand = old;
        registers[0] = old;
        break;
    default: break;
    }
    if (at->fetches)
        registers[at->source] = old;
    set_subword(cpu, &place, operand);
    return true;
}

/* x / 0 is 0 and x % 0 is x. The one quotient that overflows, INT_MIN / -1, wraps. */
static uint64_t divide(const BpfDecoded *at, uint64_t a, uint64_t b)
{
    unsigned bits = 64U - at->unused_bits;
    int64_t x = sign_extend(a, bits), y = sign_extend(b, bits);
    a &= low_mask(bits);
    b &= low_mask(bits);
    if (!b)
        return at->operation == DIV || at->operation == SDIV ? 0 : a;
    switch (at->operation) {
    case DIV: return a / b;
    case MOD: return a % b;
    case SDIV: return y == -1 ? 0 - a : (uint64_t)(x / y);
    default: return y == -1 ? 0 : (uint64_t)(x % y);
    }
}

/* Runs one instruction and updates `pc`, which is past its first slot. Returns false after a fault. */
static inline bool run_instruction(Cpu *cpu, const BpfDecoded *at, uint64_t *pc)
{
    uint64_t *registers = cpu->registers, a = registers[at->destination],
             b = registers[at->source] + at->immediate;
    uint64_t offset = (uint64_t)at->offset, mask = UINT64_MAX >> at->unused_bits;
    /* With 32-bit operands shifted to the top, one 64-bit comparison serves both widths. */
    uint64_t left = a << at->unused_bits, right = b << at->unused_bits;
    unsigned amount = (unsigned)b & (63U - at->unused_bits);
    switch ((BpfOperation)at->operation) {
    case ADD: a += b; break;
    case SUB: a -= b; break;
    case MUL: a *= b; break;
    case DIV:
    case MOD:
    case SDIV:
    case SMOD: a = divide(at, a, b); break;
    case OR: a |= b; break;
    case AND: a &= b; break;
    case XOR: a ^= b; break;
    case SLL: a <<= amount; break;
    case SRL: a = (a & mask) >> amount; break;
    case SRA: a = (uint64_t)((int64_t)left >> (amount + at->unused_bits)); break;
    case MOVE_LONG: *pc += SLOT; /* fall through */
    case MOVE: a = b; break;
    case MOVE_SIGNED: a = (uint64_t)sign_extend(b, 8ULL * at->size); break;
    case NEGATE: a = 0 - a; break;
    case KEEP_ORDER: a &= low_mask(8ULL * at->size); break;
    case SWAP_ORDER: a = __builtin_bswap64(a) >> (64 - 8 * at->size); break;
    case LOAD:
    case LOAD_SIGNED:
        if (!check_frame_is_live(cpu, b + offset) || !cpu_load(cpu, b + offset, at->size, &a))
            return false;
        a = at->operation == LOAD ? a : (uint64_t)sign_extend(a, 8ULL * at->size);
        break;
    case STORE: return check_frame_is_live(cpu, a + offset) && cpu_store(cpu, a + offset, at->size, b);
    case JEQ: *pc += left == right ? offset * SLOT : 0; return true;
    case JNE: *pc += left != right ? offset * SLOT : 0; return true;
    case JUGT: *pc += left > right ? offset * SLOT : 0; return true;
    case JUGE: *pc += left >= right ? offset * SLOT : 0; return true;
    case JULT: *pc += left < right ? offset * SLOT : 0; return true;
    case JULE: *pc += left <= right ? offset * SLOT : 0; return true;
    case JSGT: *pc += (int64_t)left > (int64_t)right ? offset * SLOT : 0; return true;
    case JSGE: *pc += (int64_t)left >= (int64_t)right ? offset * SLOT : 0; return true;
    case JSLT: *pc += (int64_t)left < (int64_t)right ? offset * SLOT : 0; return true;
    case JSLE: *pc += (int64_t)left <= (int64_t)right ? offset * SLOT : 0; return true;
    case JSET: *pc += left & right ? offset * SLOT : 0; return true;
    case JUMP: *pc += offset * SLOT; return true;
    case MAY_GOTO: *pc += ++registers[LOOPS_TAKEN] > MOST_LOOPS ? offset * SLOT : 0; return true;
    case JUMP_INDIRECT: *pc = b; return true;
    case CALL_RELATIVE: b = *pc + offset * SLOT; /* fall through */
    case CALL:
        a = *pc;
        *pc = b;
        return push_call(cpu, a);
    case EXIT: *pc = pop_call(cpu); return true;
    default: return run_atomic(cpu, at, a + offset, b);
    }
    registers[at->destination] = a & mask;
    return true;
}

static void run(Cpu *cpu, uint64_t budget)
{
    BpfDecoded *code = cpu->decoded;
    uint64_t start = cpu->code_start, size = cpu->code_size, pc = cpu->pc, current = cpu->current, steps = 0;
    for (bool is_running = true; is_running && steps < budget && pc - start < size && pc % SLOT == 0;
         steps++) {
        BpfDecoded *at = &code[(pc - start) / SLOT];
        current = pc;
        pc += SLOT;
        is_running = (at->operation || decode(cpu, current, at)) && run_instruction(cpu, at, &pc);
    }
    cpu->pc = pc;
    cpu->current = current;
    cpu->steps += steps;
    cpu->is_untraced[FRAME_POINTER] = true;
}

static uint64_t immediate_at(const TargetMC *mc, const uint8_t *slot)
{
    return load_instruction_word(mc, slot) >> 32;
}

static void set_immediate(const TargetMC *mc, uint8_t *slot, uint64_t value)
{
    store_instruction_word(mc, slot, (uint32_t)load_instruction_word(mc, slot) | value << 32);
}

/* BPF has SHT_REL relocations, so each addend is in the field that is patched. */
static const char *relocate(const TargetMC *mc, const RelocationSite *site)
{
    bool is_big_endian = mc->reorder_word;
    uint8_t *at = site->bytes;
    unsigned size = site->type == BPF_RELOCATION_CONSTANT ? 2 * SLOT : SLOT;
    if (site->type == BPF_RELOCATION_DATA32 || site->type == BPF_RELOCATION_OFFSET32)
        size = 4;
    if (site->type && size > site->room)
        return "passes the end of its section";
    uint64_t value = site->value;
    switch (site->type) {
    case 0: return NULL;
    case BPF_RELOCATION_CONSTANT:
        value += (uint64_t)sign_extend(immediate_at(mc, at), 32);
        set_immediate(mc, at, value);
        set_immediate(mc, at + SLOT, value >> 32);
        return NULL;
    case BPF_RELOCATION_CALL:
        set_immediate(mc, at, immediate_at(mc, at) + (uint64_t)((int64_t)(value - site->address) / SLOT));
        return NULL;
    case BPF_RELOCATION_DATA64:
    case BPF_RELOCATION_DATA32:
    case BPF_RELOCATION_OFFSET32:
        set_ordered(at, size, is_big_endian, get_ordered(at, size, is_big_endian) + value);
        return NULL;
    default: return "is of no type that BPF has";
    }
}

const TargetSim bpf_simulator = {
    .relocate = relocate,
    .decoded_bytes = sizeof(BpfDecoded),
    .register_count = FRAME_POINTER + 1,
    .private_count = LOOPS_TAKEN - FRAME_POINTER,
    .stack_register = ARGUMENT_AREA,
    .allocates_frames = true,
    .reset = reset,
    .run = run,
    .call = call,
    .return_to_caller = return_to_caller,
};
