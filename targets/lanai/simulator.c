/* Executes Lanai instructions. A jump is a write to pc, and takes effect after its delay slots: one for an
 * ALU instruction or a branch, and two for a load. */
#include "targets/lanai/simulator.h"

#include "codegen/mc/encoding.h"
#include "targets/lanai/lanai.h"
#include "targets/lanai/stack_arguments.h"

enum { CALLEE_SAVED = 1 << SP | 1 << FP | 1 << 10 | 1 << 11, FIXED = 1 << 0 | 1 << ONES | 1 << PC };
enum { ZERO = 1, NEGATIVE = 2, OVERFLOW = 4, CARRY = 8 }; /* The bits of FLAGS. */

/* What an explicit operand of the MCInstruction supplies: the registers `result`, `first` and `second`; the
 * condition; the addressing mode; an immediate; its upper half; and either half with ones in the other. */
typedef enum LanaiOperandRole {
    NONE,
    RD,
    RS1,
    RS2,
    CC,
    MODE,
    IMM,
    HIGH,
    LOW_ONES,
    HIGH_ONES
} LanaiOperandRole;

/* How to decode one opcode. `size` is the bytes of a load or store, and otherwise 0. */
typedef struct LanaiDecodeRow {
    uint8_t roles[4];
    uint8_t operation;
    bool sets_flags;
    uint8_t size;
} LanaiDecodeRow;

#define ROW(name) [LANAI_##name - FIRST_TARGET_OPCODE]
// clang-format off
#define PLAIN_AND_F(name, form, operation, ...) /* The _F variant of an instruction also sets the flags. */ \
    ROW(name##form) = {{__VA_ARGS__}, operation}, ROW(name##_F##form) = {{__VA_ARGS__}, operation, true}
#define ALU(name, low, high) PLAIN_AND_F(name, _R, name, RD, RS1, RS2, CC), \
    PLAIN_AND_F(name, _I_LO, name, RD, RS1, low), PLAIN_AND_F(name, _I_HI, name, RD, RS1, high)
#define ACCESS(name, operation, size) ROW(name##_RI) = {{RD, RS1, IMM, MODE}, operation, false, size}, \
                                   ROW(name##_RR) = {{RD, RS1, RS2, MODE}, operation, false, size}

/* Where several opcodes have the same encoding, only the one that the decoder returns has a row. */
static const LanaiDecodeRow rows[] = {
    ROW(NOP)  = {{NONE}, ADD}, ROW(LOG0) = {{NONE}, ADD}, ROW(LOG1) = {{NONE}, ADD}, /* r0 = r0 + r0 */
    ROW(LOG2) = {{NONE}, ADD}, ROW(LOG3) = {{NONE}, ADD}, ROW(LOG4) = {{NONE}, ADD},
    ALU(ADD, IMM, HIGH), ALU(ADDC, IMM, HIGH), ALU(SUB, IMM, HIGH), ALU(SUBB, IMM, HIGH),
    ALU(AND, LOW_ONES, HIGH_ONES), ALU(OR, IMM, HIGH), ALU(XOR, IMM, HIGH),
    PLAIN_AND_F(SL, _I, SHIFT, RD, RS1, IMM),        PLAIN_AND_F(SHL, _R, SHIFT, RD, RS1, RS2, CC),
    PLAIN_AND_F(SA, _I, SHIFT_SIGNED, RD, RS1, IMM), PLAIN_AND_F(SRA, _R, SHIFT_SIGNED, RD, RS1, RS2, CC),
    ROW(POPC) = {{RD, RS1}, POPC}, ROW(LEADZ) = {{RD, RS1}, LEADZ}, ROW(TRAILZ) = {{RD, RS1}, TRAILZ},
    ROW(SLI)  = {{RD, IMM}, ADD},  ROW(SCC)   = {{RD, CC}, SELECT}, ROW(SELECT) = {{RD, RS1, RS2, CC}, SELECT},

    ACCESS(LDW, LOAD, 4), ACCESS(LDHz, LOAD, 2), ACCESS(LDBz, LOAD, 1),
    ACCESS(LDHs, LOAD_SIGNED, 2), ACCESS(LDBs, LOAD_SIGNED, 1),
    ACCESS(SW, STORE, 4), ACCESS(STH, STORE, 2), ACCESS(STB, STORE, 1),
    ROW(LDWz_RR) = {{RD, RS1, RS2, MODE}, LOAD, false, 4},
    ROW(LDADDR) = {{RD, IMM}, LOAD, false, 4}, ROW(STADDR) = {{RD, IMM}, STORE, false, 4},

    ROW(BT) = {{IMM}, ADD}, ROW(BRCC) = {{IMM, CC}, ADD}, ROW(BRR) = {{IMM, CC}, ADD}, /* With pc as the result. */
};
// clang-format on

/* Decodes the addressing mode of a load or store. Returns false if it names no ALU operation. */
static bool take_mode(LanaiDecoded *decoded, int64_t mode)
{
    int64_t alu = mode & ~(LANAI_MODE_ADDS | LANAI_MODE_UPDATES);
    decoded->is_pre_indexed = mode & LANAI_MODE_ADDS;
    decoded->updated = mode & LANAI_MODE_UPDATES && decoded->first > PC ? decoded->first : DISCARDED;
    decoded->address_operation = alu == LANAI_MODE_SHIFT ? SHIFT : UNDECODED;
    if (alu == LANAI_MODE_ARITHMETIC_SHIFT)
        decoded->address_operation = SHIFT_SIGNED;
    for (int code = 0; code < SHIFT - ADD; code++)
        if (alu == LANAI_MODE_OPERATION(code))
            decoded->address_operation = (uint8_t)(ADD + code);
    return decoded->address_operation != UNDECODED;
}

static bool take_operands(LanaiDecoded *decoded, const LanaiDecodeRow *row, const int64_t *operands)
{
    for (unsigned i = 0; i < COUNT_OF(row->roles) && row->roles[i] != NONE; i++) {
        uint32_t value = (uint32_t)operands[i];
        switch (row->roles[i]) {
        case RD: decoded->result = (uint8_t)value; break;
        case RS1: decoded->first = (uint8_t)value; break;
        case RS2: decoded->second = (uint8_t)value; break;
        case CC: decoded->condition = (uint8_t)value; break;
        case IMM: decoded->immediate = value; break;
        case HIGH: decoded->immediate = value << 16; break;
        case LOW_ONES: decoded->immediate = value | 0xffff0000; break;
        case HIGH_ONES: decoded->immediate = value << 16 | 0xffff; break;
        default: return take_mode(decoded, operands[i]); /* MODE is always last. */
        }
    }
    return true;
}

static bool decode(Cpu *cpu, uint64_t address, LanaiDecoded *place)
{
    MCInstruction instruction;
    size_t index =
        cpu_decode(cpu, address, &instruction) ? (size_t)instruction.opcode - FIRST_TARGET_OPCODE : SIZE_MAX;
    if (index >= COUNT_OF(rows) || !rows[index].operation)
        return cpu_refuse_instruction(cpu, 0);
    const LanaiDecodeRow *row = &rows[index];
    LanaiDecoded decoded = {row->operation,           .sets_flags = row->sets_flags, .size = row->size,
                            .address_operation = ADD, .updated = DISCARDED,          .is_pre_indexed = true};
    if (!take_operands(&decoded, row, instruction.operands))
        return cpu_refuse_instruction(cpu, 0);
    switch (instruction.opcode) {
    case LANAI_BRR: decoded.first = PC; /* fall through */
    case LANAI_BT:
    case LANAI_BRCC: decoded.result = PC; break;
    case LANAI_SCC: /* cc ? 1 : 0 is the select !cc ? r0 : 1. */
        decoded.condition ^= 1;
        decoded.immediate = 1;
        break;
    default: break;
    }
    summarize_for_tracking(&decoded);
    if (decoded.operation != STORE && decoded.result == PC) {
        decoded.delay = decoded.size ? 2 : 1;
        decoded.result = JUMP_TARGET;
    } else if (decoded.operation != STORE && decoded.result <= ONES) {
        decoded.result = DISCARDED;
    }
    *place = decoded;
    return true;
}

static void reset(Cpu *cpu)
{
    cpu->registers[0] = 0;
    cpu->registers[ONES] = UINT32_MAX;
}

/* The caller pushes the return address, and the callee pops it. */
static void call(Cpu *cpu, uint64_t callee)
{
    cpu->registers[SP] = (uint32_t)(cpu->registers[SP] - WORD);
    cpu_store(cpu, cpu->registers[SP], WORD, RETURN_ADDRESS);
    cpu->registers[STORED_WORDS] = 0;
    cpu->pc = callee;
}

static void return_to_caller(Cpu *cpu)
{
    cpu_load(cpu, cpu->registers[SP], WORD, &cpu->pc);
    cpu->registers[SP] = (uint32_t)(cpu->registers[SP] + WORD);
    cpu->registers[STORED_WORDS] = cpu->registers[STACK_COPIES] = 0;
    /* A callee leaves arbitrary values in all four flags. */
    cpu->registers[FLAGS] = next_junk(cpu->memory) % (2 * CARRY);
    cpu_clobber(cpu, ~(uint32_t)(CALLEE_SAVED | FIXED));
}

/* Evaluates a condition code. Each odd code is the negation of the even one before it. */
static inline bool holds(unsigned condition, uint64_t flags)
{
    bool is_less = !(flags & NEGATIVE) != !(flags & OVERFLOW), is_true;
    switch (condition & ~1U) {
    case LANAI_UGT: is_true = (flags & (CARRY | ZERO)) == CARRY; break;
    case LANAI_NO_CARRY: is_true = !(flags & CARRY); break;
    case LANAI_NE: is_true = !(flags & ZERO); break;
    case LANAI_NO_OVERFLOW: is_true = !(flags & OVERFLOW); break;
    case LANAI_POSITIVE: is_true = !(flags & NEGATIVE); break;
    case LANAI_GE: is_true = !is_less; break;
    case LANAI_GT: is_true = !is_less && !(flags & ZERO); break;
    default: is_true = true; break;
    }
    return is_true != (condition & 1);
}

/* A negative amount shifts right. Lanai leaves the result undefined for amounts beyond 31 either way. */
static inline uint32_t shift(Cpu *cpu, uint32_t value, int32_t amount, bool is_signed)
{
    if (amount <= -32 || amount >= 32)
        return (uint32_t)next_junk(cpu->memory);
    if (amount >= 0)
        return value << amount;
    return is_signed ? (uint32_t)((int32_t)value >> -amount) : value >> -amount;
}

/* The ALU. An addition or subtraction sets `flags` to its carry and overflow; a - b is a + ~b + 1. */
static inline uint32_t compute(Cpu *cpu, LanaiOperation operation, uint32_t a, uint32_t b, unsigned *flags)
{
    uint64_t sum = 0;
    switch (operation) {
    case AND: return a & b;
    case OR: return a | b;
    case XOR: return a ^ b;
    case SHIFT: return shift(cpu, a, (int32_t)b, false);
    case SHIFT_SIGNED: return shift(cpu, a, (int32_t)b, true);
    case SELECT: return a;
    case POPC: return (uint32_t)__builtin_popcount(a);
    case LEADZ: return a ? (uint32_t)__builtin_clz(a) : 32;
    case TRAILZ: return a ? (uint32_t)__builtin_ctz(a) : 32;
    case SUB: b = ~b, sum = 1; break;
    case SUBB: b = ~b; /* fall through */
    case ADDC: sum = !!(cpu->registers[FLAGS] & CARRY); break;
    default: break;
    }
    sum += (uint64_t)a + b;
    bool overflows = ((a ^ sum) & (b ^ sum)) >> 31 & 1; /* The sum's sign differs from both operands'. */
    *flags = (sum >> 32 ? CARRY : 0U) | (overflows ? OVERFLOW : 0U);
    return (uint32_t)sum;
}

static inline bool run_access(Cpu *cpu, const LanaiDecoded *at, uint32_t base, uint32_t offset)
{
    unsigned flags;
    uint32_t computed = at->address_operation == ADD
                            ? base + offset
                            : compute(cpu, at->address_operation, base, offset, &flags);
    uint64_t *registers = cpu->registers, address = at->is_pre_indexed ? computed : base,
             value = registers[at->result];
    if (at->operation == STORE ? !cpu_store(cpu, address, at->size, value)
                               : !cpu_load(cpu, address, at->size, &value))
        return false;
    registers[at->updated] = computed;
    if (at->operation == STORE)
        track_store(registers, at, address);
    else
        registers[at->result] = at->operation == LOAD ? value : (uint32_t)sign_extend(value, 8ULL * at->size);
    return true;
}

/* Returns false after a fault. */
static inline bool run_instruction(Cpu *cpu, const LanaiDecoded *at)
{
    uint64_t *registers = cpu->registers;
    uint32_t a = (uint32_t)registers[at->first], b = (uint32_t)registers[at->second] + at->immediate;
    if (UNLIKELY(at->delay && registers[SLOTS_LEFT]))
        return cpu_stop(cpu, FAULTED, "a jump is in the delay slot of another");
    if (at->size) {
        if (!run_access(cpu, at, a, b))
            return false;
    } else if (!at->condition || holds(at->condition, registers[FLAGS])) {
        unsigned flags = 0;
        uint32_t value = compute(cpu, at->operation, a, b, &flags);
        registers[at->result] = value;
        if (at->sets_flags)
            registers[FLAGS] = flags | (value ? 0 : ZERO) | (value >> 31 ? NEGATIVE : 0);
    } else if (at->operation == SELECT) {
        registers[at->result] = b;
    } else {
        return true; /* The condition fails, so the instruction does nothing. */
    }
    if (at->delay) {
        registers[SLOTS_LEFT] = at->delay + 1U;
        registers[JUMP_ORIGIN] = registers[PC];
    }
    return true;
}

static void run(Cpu *cpu, uint64_t budget)
{
    LanaiDecoded *code = cpu->decoded;
    uint64_t *registers = cpu->registers, start = cpu->code_start, size = cpu->code_size, pc = cpu->pc,
             steps = 0;
    bool has_jumped = false;
    while (steps < budget && pc - start < size && pc % WORD == 0) {
        LanaiDecoded *at = &code[(pc - start) / WORD];
        registers[PC] = pc;
        steps++;
        has_jumped = false;
        if (!(at->operation || decode(cpu, pc, at)) || !run_instruction(cpu, at))
            break;
        track_registers(registers, at);
        if (registers[SLOTS_LEFT])
            has_jumped = --registers[SLOTS_LEFT] == 0;
        pc = has_jumped ? registers[JUMP_TARGET] : pc + WORD;
    }
    cpu->pc = pc;
    cpu->current = registers[has_jumped ? JUMP_ORIGIN : PC];
    cpu->steps += steps;
    cpu->is_untraced[PC] = true;
}

static const char *relocate(const TargetMC *mc, const RelocationSite *site)
{
    enum { SPLIT = 0x7cffff, BRANCH = 0x1fffffc, HALF = 0xffff }; /* The masks of the fields. */
    uint32_t value = (uint32_t)site->value, mask, reach = 32;
    switch (site->type) {
    case 0: return NULL;
    case LANAI_RELOCATION_SPLIT: mask = SPLIT, reach = 21; break;
    case LANAI_RELOCATION_SPLIT_WORD: mask = SPLIT & ~3U, reach = 21; break;
    case LANAI_RELOCATION_BRANCH: mask = BRANCH, reach = 25; break;
    case LANAI_RELOCATION_DATA: mask = UINT32_MAX; break;
    case LANAI_RELOCATION_HIGH: mask = HALF, value >>= 16; break;
    case LANAI_RELOCATION_LOW: mask = HALF; break;
    default: return "is of no type that Lanai has";
    }
    if (site->room < WORD)
        return "passes the end of its section";
    if (value > low_mask(reach))
        return reach == 21 ? "needs an address of 21 bits; the program is too large for the small code model"
                           : "needs an address of 25 bits";
    if (reach == 21) /* The upper 5 bits of a split field start at bit 18. */
        value = (value & HALF) | (value >> 16 << 18);
    store_instruction_word(mc, site->bytes,
                           (load_instruction_word(mc, site->bytes) & ~mask) | (value & mask));
    return NULL;
}

const TargetSim lanai_simulator = {
    .relocate = relocate,
    .decoded_bytes = sizeof(LanaiDecoded),
    .register_count = REGISTER_COUNT,
    .private_count = STACK_COPIES + 1 - REGISTER_COUNT,
    .callee_saved = CALLEE_SAVED,
    .stack_register = SP,
    .pushed_bytes = WORD,
    .reset = reset,
    .run = run,
    .call = call,
    .return_to_caller = return_to_caller,
    .has_stack_arguments = has_stack_arguments,
};
