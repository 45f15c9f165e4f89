/* What BPF's instructions do, as RFC 9669 has it. The machine keeps the return address and r6 to r9 of each
 * call out of the program's reach, and gives the callee a new frame below r10. */
#include "targets/bpf/simulator.h"

#include "exec/simulator/elf_file.h"
#include "targets/bpf/bpf.h"

enum { SLOT = 8, FIRST_PRESERVED = 6, PRESERVED = 4, ARGUMENT_REGISTERS = 0x3e };
enum { FRAME_POINTER = 10, ARGUMENT_AREA, ALWAYS_ZERO, LOOPS_TAKEN };
enum { MOST_LOOPS = 1 << 23 }; /* After as many times as the kernel allows, may_goto jumps. */

// clang-format off
typedef enum Action {
    UNPREPARED,
    /* These write `destination`. */
    ADD, SUB, MUL, DIV, MOD, SDIV, SMOD, OR, AND, XOR, SLL, SRL, SRA,
    MOVE, MOVE_LONG, MOVE_SIGNED, NEGATE, KEEP_ORDER, SWAP_ORDER, LOAD, LOAD_SIGNED,
    STORE, ATOMIC_ADD, ATOMIC_AND, ATOMIC_OR, ATOMIC_XOR, EXCHANGE, EXCHANGE_IF_EQUAL,
    JEQ, JNE, JUGT, JUGE, JULT, JULE, JSGT, JSGE, JSLT, JSLE, JSET,
    JUMP, JUMP_IF_SPENT, JUMP_INDIRECT, CALL_RELATIVE, CALL, EXIT,
    NEEDS_KERNEL,
} Action;
// clang-format on

/* The second operand is always source + immediate; an instruction has one of them, and the other is zero. */
typedef struct Prepared {
    uint8_t action;
    uint8_t destination, source;
    uint8_t unused_bits; /* 32 in an instruction on w registers. */
    uint8_t size;        /* Of an access, or of the part that is swapped or extended. */
    bool fetches;
    int32_t offset;
    uint64_t immediate;
} Prepared;

typedef struct Row {
    /* For each operand: d is the destination, s the source, i the immediate and o the offset. f is a source
     * that gets the old value of memory. */
    const char *roles;
    uint8_t action, bits, size, features;
} Row;

#define ROW(name) [BPF_##name - FIRST_TARGET_OPCODE]
// clang-format off
#define ALU(name, features) \
    ROW(name##_rr)    = {"d-s", name, 64, 0, features}, ROW(name##_ri)    = {"d-i", name, 64, 0, features}, \
    ROW(name##_rr_32) = {"d-s", name, 32, 0, features}, ROW(name##_ri_32) = {"d-i", name, 32, 0, features}
#define IF(name, features) \
    ROW(name##_rr)    = {"dso", name, 64, 0, features},   ROW(name##_ri)    = {"dio", name, 64, 0, features}, \
    ROW(name##_rr_32) = {"dso", name, 32, 0, BPF_JUMP32}, ROW(name##_ri_32) = {"dio", name, 32, 0, BPF_JUMP32}

/* Of instructions with the same bits, only the one that the decoder finds has a row. */
static const Row rows[] = {
    ALU(ADD, 0), ALU(SUB, 0), ALU(MUL, 0), ALU(DIV, 0), ALU(MOD, 0), ALU(SDIV, BPF_V4), ALU(SMOD, BPF_V4),
    ALU(OR, 0), ALU(AND, 0), ALU(XOR, 0), ALU(SLL, 0), ALU(SRL, 0), ALU(SRA, 0),
    IF(JEQ, 0), IF(JNE, 0), IF(JUGT, 0), IF(JUGE, 0), IF(JSGT, 0), IF(JSGE, 0), IF(JSET, 0),
    IF(JULT, BPF_JUMP_LESS), IF(JULE, BPF_JUMP_LESS), IF(JSLT, BPF_JUMP_LESS), IF(JSLE, BPF_JUMP_LESS),

    ROW(MOV_rr)          = {"ds", MOVE, 64},                   ROW(MOV_ri)         = {"di", MOVE, 64},
    ROW(MOV_rr_32)       = {"ds", MOVE, 32},                   ROW(MOV_ri_32)      = {"di", MOVE, 32},
    ROW(MOVSX_rr_8)      = {"ds", MOVE_SIGNED, 64, 1, BPF_V4}, ROW(MOVSX_rr_32_8)  = {"ds", MOVE_SIGNED, 32, 1, BPF_V4},
    ROW(MOVSX_rr_16)     = {"ds", MOVE_SIGNED, 64, 2, BPF_V4}, ROW(MOVSX_rr_32_16) = {"ds", MOVE_SIGNED, 32, 2, BPF_V4},
    ROW(MOVSX_rr_32)     = {"ds", MOVE_SIGNED, 64, 4, BPF_V4}, ROW(LD_imm64)       = {"di", MOVE_LONG, 64},
    ROW(NEG_64)          = {"d", NEGATE, 64},                  ROW(NEG_32)         = {"d", NEGATE, 32},
    ROW(ADDR_SPACE_CAST) = {"ds", MOVE, 64},
    /* For a little-endian machine. */
    ROW(LE16) = {"d", KEEP_ORDER, 64, 2}, ROW(BE16) = {"d", SWAP_ORDER, 64, 2}, ROW(BSWAP16) = {"d", SWAP_ORDER, 64, 2, BPF_V4},
    ROW(LE32) = {"d", KEEP_ORDER, 64, 4}, ROW(BE32) = {"d", SWAP_ORDER, 64, 4}, ROW(BSWAP32) = {"d", SWAP_ORDER, 64, 4, BPF_V4},
    ROW(LE64) = {"d", KEEP_ORDER, 64, 8}, ROW(BE64) = {"d", SWAP_ORDER, 64, 8}, ROW(BSWAP64) = {"d", SWAP_ORDER, 64, 8, BPF_V4},

    ROW(LDB) = {"dso", LOAD, 64, 1}, ROW(LDBACQ32) = {"dso", LOAD, 64, 1, BPF_V4}, ROW(LDBSX) = {"dso", LOAD_SIGNED, 64, 1, BPF_V4},
    ROW(LDH) = {"dso", LOAD, 64, 2}, ROW(LDHACQ32) = {"dso", LOAD, 64, 2, BPF_V4}, ROW(LDHSX) = {"dso", LOAD_SIGNED, 64, 2, BPF_V4},
    ROW(LDW) = {"dso", LOAD, 64, 4}, ROW(LDWACQ32) = {"dso", LOAD, 64, 4, BPF_V4}, ROW(LDWSX) = {"dso", LOAD_SIGNED, 64, 4, BPF_V4},
    ROW(LDD) = {"dso", LOAD, 64, 8}, ROW(LDDACQ)   = {"dso", LOAD, 64, 8, BPF_V4},
    ROW(STB) = {"sdo", STORE, 64, 1}, ROW(STBREL32) = {"sdo", STORE, 64, 1, BPF_V4}, ROW(STB_imm) = {"ido", STORE, 64, 1},
    ROW(STH) = {"sdo", STORE, 64, 2}, ROW(STHREL32) = {"sdo", STORE, 64, 2, BPF_V4}, ROW(STH_imm) = {"ido", STORE, 64, 2},
    ROW(STW) = {"sdo", STORE, 64, 4}, ROW(STWREL32) = {"sdo", STORE, 64, 4, BPF_V4}, ROW(STW_imm) = {"ido", STORE, 64, 4},
    ROW(STD) = {"sdo", STORE, 64, 8}, ROW(STDREL)   = {"sdo", STORE, 64, 8, BPF_V4}, ROW(STD_imm) = {"ido", STORE, 64, 8},

    ROW(XADDD)    = {"sdo", ATOMIC_ADD, 64, 8},        ROW(XADDW)      = {"sdo", ATOMIC_ADD, 32, 4},
    ROW(XANDD)    = {"sdo", ATOMIC_AND, 64, 8},        ROW(XANDW32)    = {"sdo", ATOMIC_AND, 32, 4},
    ROW(XORD)     = {"sdo", ATOMIC_OR, 64, 8},         ROW(XORW32)     = {"sdo", ATOMIC_OR, 32, 4},
    ROW(XXORD)    = {"sdo", ATOMIC_XOR, 64, 8},        ROW(XXORW32)    = {"sdo", ATOMIC_XOR, 32, 4},
    ROW(XFADDD)   = {"fdo", ATOMIC_ADD, 64, 8},        ROW(XFADDW32)   = {"fdo", ATOMIC_ADD, 32, 4},
    ROW(XFANDD)   = {"fdo", ATOMIC_AND, 64, 8},        ROW(XFANDW32)   = {"fdo", ATOMIC_AND, 32, 4},
    ROW(XFORD)    = {"fdo", ATOMIC_OR, 64, 8},         ROW(XFORW32)    = {"fdo", ATOMIC_OR, 32, 4},
    ROW(XFXORD)   = {"fdo", ATOMIC_XOR, 64, 8},        ROW(XFXORW32)   = {"fdo", ATOMIC_XOR, 32, 4},
    ROW(XCHGD)    = {"fdo", EXCHANGE, 64, 8},          ROW(XCHGW32)    = {"fdo", EXCHANGE, 32, 4},
    ROW(CMPXCHGD) = {"dos", EXCHANGE_IF_EQUAL, 64, 8}, ROW(CMPXCHGW32) = {"dos", EXCHANGE_IF_EQUAL, 32, 4},

    ROW(JMP)   = {"o", JUMP, 64},          ROW(JMPL) = {"o", JUMP, 64, 0, BPF_V4},
    ROW(JCOND) = {"o", JUMP_IF_SPENT, 64}, ROW(JX)   = {"s", JUMP_INDIRECT, 64, 0, BPF_V4},
    ROW(JAL)   = {"o", CALL_RELATIVE, 64}, ROW(JALX) = {"s", CALL, 64},
    ROW(RET)   = {"", EXIT, 64},

    ROW(LD_ABS_B) = {"", NEEDS_KERNEL}, ROW(LD_ABS_H) = {"", NEEDS_KERNEL}, ROW(LD_ABS_W) = {"", NEEDS_KERNEL},
    ROW(LD_IND_B) = {"", NEEDS_KERNEL}, ROW(LD_IND_H) = {"", NEEDS_KERNEL}, ROW(LD_IND_W) = {"", NEEDS_KERNEL},
    ROW(LD_pseudo) = {"", NEEDS_KERNEL},
};
// clang-format on

/* False if the instruction names a register that does not exist. */
static bool take_operands(Prepared *prepared, const char *roles, const int64_t *operands)
{
    for (unsigned i = 0; roles[i]; i++) {
        if (strchr("dsf", roles[i]) && operands[i] > FRAME_POINTER)
            return false;
        switch (roles[i]) {
        case 'd': prepared->destination = (uint8_t)operands[i]; break;
        case 'f': prepared->fetches = true; /* fall through */
        case 's': prepared->source = (uint8_t)operands[i]; break;
        case 'i': prepared->immediate = (uint64_t)operands[i]; break;
        case 'o': prepared->offset = (int32_t)operands[i]; break;
        default: break;
        }
    }
    return true;
}

/* The kernel refuses a constant that is no divisor, or no amount of a shift. */
static bool has_valid_constant(const Prepared *prepared)
{
    if (prepared->source != ALWAYS_ZERO)
        return true;
    if (prepared->action >= SLL && prepared->action <= SRA)
        return prepared->immediate < 64U - prepared->unused_bits;
    return prepared->immediate || prepared->action < DIV || prepared->action > SMOD;
}

static bool prepare(Cpu *cpu, uint64_t address, Prepared *place)
{
    enum { HELPER, RELATIVE };
    MCInstruction instruction;
    size_t index =
        cpu_decode(cpu, address, &instruction) ? (size_t)instruction.opcode - FIRST_TARGET_OPCODE : SIZE_MAX;
    if (index >= COUNT_OF(rows) || !rows[index].action)
        return cpu_refuse_instruction(cpu, 0);
    const Row *row = &rows[index];
    Prepared prepared = {row->action, .source = ALWAYS_ZERO, .unused_bits = (uint8_t)(64 - row->bits),
                         .size = row->size};
    if (!take_operands(&prepared, row->roles, instruction.operands) || !has_valid_constant(&prepared))
        return cpu_refuse_instruction(cpu, 0);
    if ((cpu->features & row->features) != row->features)
        return cpu_refuse_instruction(cpu, row->features);
    if (prepared.fetches ? prepared.source == FRAME_POINTER
                         : row->action < STORE && prepared.destination == FRAME_POINTER)
        return cpu_stop(cpu, FAULTED, "r10 is read-only");
    if (row->action == NEEDS_KERNEL || (row->action == CALL_RELATIVE && instruction.operands[1] > RELATIVE))
        return cpu_stop(cpu, CANNOT_RUN, "only the kernel can run this instruction");
    if (row->action == CALL_RELATIVE && instruction.operands[1] == HELPER)
        prepared =
            (Prepared){CALL, .source = ALWAYS_ZERO, .immediate = NUMBERED_CALLEE | (uint32_t)prepared.offset};
    if (cpu->memory->is_big_endian && !row->features &&
        (row->action == KEEP_ORDER || row->action == SWAP_ORDER))
        prepared.action = row->action == KEEP_ORDER ? SWAP_ORDER : KEEP_ORDER;
    *place = prepared;
    return true;
}

/* ---- Calls ---- */

static void reset(Cpu *cpu)
{
    cpu->registers[FRAME_POINTER] = cpu->frames_start;
}

static bool push_call(Cpu *cpu, uint64_t return_address)
{
    if (cpu->registers[FRAME_POINTER] == cpu->frames_end)
        return cpu_stop(cpu, FAULTED, "the stack overflows: %u calls are in progress",
                        cpu->saved.count / (PRESERVED + 1));
    if (!ARRAY_RESERVE(&cpu->memory->arena, cpu->saved, cpu->saved.count + PRESERVED + 1))
        return false;
    uint64_t *saved = cpu->saved.items + cpu->saved.count;
    memcpy(saved, cpu->registers + FIRST_PRESERVED, PRESERVED * sizeof *saved);
    saved[PRESERVED] = return_address;
    cpu->saved.count += PRESERVED + 1;
    cpu->registers[FRAME_POINTER] += cpu_frame_spacing(cpu);
    return true;
}

/* Without a call in progress, there is only the host to return to. */
static uint64_t pop_call(Cpu *cpu)
{
    if (!cpu->saved.count)
        return RETURN_ADDRESS;
    cpu->saved.count -= PRESERVED + 1;
    const uint64_t *saved = cpu->saved.items + cpu->saved.count;
    memcpy(cpu->registers + FIRST_PRESERVED, saved, PRESERVED * sizeof *saved);
    cpu->registers[FRAME_POINTER] -= cpu_frame_spacing(cpu);
    cpu_scramble(cpu, ARGUMENT_REGISTERS);
    return saved[PRESERVED];
}

static void call(Cpu *cpu, uint64_t callee)
{
    push_call(cpu, RETURN_ADDRESS);
    cpu->pc = callee;
}

static void leave(Cpu *cpu)
{
    cpu->pc = pop_call(cpu);
    cpu_scramble(cpu, 1);
    cpu->untraced |= 1 << FRAME_POINTER;
}

/* ---- Running ---- */

/* The frames above the current one are those of calls that have returned. */
static inline bool is_alive(Cpu *cpu, uint64_t address)
{
    uint64_t top = cpu->registers[FRAME_POINTER];
    return address - top >= cpu->frames_end - top ||
           cpu_stop(cpu, FAULTED, "0x%llx is above the frame of the running function",
                    (unsigned long long)address);
}

static bool run_atomic(Cpu *cpu, const Prepared *at, uint64_t address, uint64_t operand)
{
    Subword place;
    if (!is_alive(cpu, address) || !find_subword(cpu, address, at->size, MAY_WRITE, true, &place))
        return false;
    uint64_t old = subword_value(cpu, &place), *registers = cpu->registers;
    switch (at->action) {
    case ATOMIC_ADD: operand += old; break;
    case ATOMIC_AND: operand &= old; break;
    case ATOMIC_OR: operand |= old; break;
    case ATOMIC_XOR: operand ^= old; break;
    case EXCHANGE_IF_EQUAL:
        operand = (registers[0] ^ old) << at->unused_bits ? old : operand;
        registers[0] = old;
        break;
    default: break;
    }
    if (at->fetches)
        registers[at->source] = old;
    set_subword(cpu, &place, operand);
    return true;
}

/* Dividing by zero gives zero, and leaves the whole dividend. The one quotient that overflows wraps. */
static uint64_t divide(const Prepared *at, uint64_t a, uint64_t b)
{
    unsigned bits = 64U - at->unused_bits;
    int64_t x = sign_extend(a, bits), y = sign_extend(b, bits);
    a &= low_mask(bits);
    b &= low_mask(bits);
    switch (at->action) {
    case DIV: return b ? a / b : 0;
    case MOD: return b ? a % b : a;
    case SDIV: return y == -1 ? 0 - a : y ? (uint64_t)(x / y) : 0;
    default: return y == -1 ? 0 : y ? (uint64_t)(x % y) : a;
    }
}

/* Runs one instruction and moves `pc`, which is past its first slot. False after a fault. */
static inline bool run_instruction(Cpu *cpu, const Prepared *at, uint64_t *pc)
{
    uint64_t *registers = cpu->registers, a = registers[at->destination],
             b = registers[at->source] + at->immediate;
    uint64_t offset = (uint64_t)at->offset, mask = UINT64_MAX >> at->unused_bits;
    /* With the bits that count at the top, one comparison serves both widths. */
    uint64_t left = a << at->unused_bits, right = b << at->unused_bits;
    unsigned amount = (unsigned)b & (63U - at->unused_bits);
    switch ((Action)at->action) {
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
        if (!is_alive(cpu, b + offset) || !cpu_load(cpu, b + offset, at->size, &a))
            return false;
        a = at->action == LOAD ? a : (uint64_t)sign_extend(a, 8ULL * at->size);
        break;
    case STORE: return is_alive(cpu, a + offset) && cpu_store(cpu, a + offset, at->size, b);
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
    case JUMP_IF_SPENT: *pc += ++registers[LOOPS_TAKEN] > MOST_LOOPS ? offset * SLOT : 0; return true;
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
    Prepared *code = cpu->prepared;
    uint64_t start = cpu->code_start, size = cpu->code_size, pc = cpu->pc, current = cpu->current, steps = 0;
    for (bool goes_on = true; goes_on && steps < budget && pc - start < size && pc % SLOT == 0; steps++) {
        Prepared *at = &code[(pc - start) / SLOT];
        current = pc;
        pc += SLOT;
        goes_on = (at->action || prepare(cpu, current, at)) && run_instruction(cpu, at, &pc);
    }
    cpu->pc = pc;
    cpu->current = current;
    cpu->steps += steps;
    cpu->untraced |= 1 << FRAME_POINTER;
}

/* ---- Relocations. Their addends are in place. ---- */

static uint64_t immediate_at(const TargetMC *machine, const uint8_t *slot)
{
    return machine->load_word(slot) >> 32;
}

static void set_immediate(const TargetMC *machine, uint8_t *slot, uint64_t value)
{
    machine->store_word(slot, (uint32_t)machine->load_word(slot) | value << 32);
}

static const char *relocate(const TargetMC *machine, const Patch *patch)
{
    bool is_big_endian = machine == &bpfeb_mc;
    uint8_t *at = patch->bytes;
    unsigned size = patch->type == BPF_RELOCATION_CONSTANT ? 2 * SLOT
                    : patch->type == BPF_RELOCATION_DATA32 || patch->type == BPF_RELOCATION_OFFSET32 ? 4
                                                                                                     : SLOT;
    if (patch->type && size > patch->room)
        return "passes the end of its section";
    uint64_t value = patch->value;
    switch (patch->type) {
    case 0: return NULL;
    case BPF_RELOCATION_CONSTANT:
        value += (uint64_t)sign_extend(immediate_at(machine, at), 32);
        set_immediate(machine, at, value);
        set_immediate(machine, at + SLOT, value >> 32);
        return NULL;
    case BPF_RELOCATION_CALL:
        set_immediate(machine, at,
                      immediate_at(machine, at) + (uint64_t)((int64_t)(value - patch->address) / SLOT));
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
    .prepared_bytes = sizeof(Prepared),
    .register_count = FRAME_POINTER + 1,
    .stack_register = ARGUMENT_AREA,
    .reset = reset,
    .run = run,
    .call = call,
    .leave = leave,
};
