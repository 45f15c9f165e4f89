/* What Lanai's instructions do. A jump is a write to pc, and takes effect after its delay slots. */
#include "targets/lanai/simulator.h"

#include "targets/lanai/lanai.h"

enum { WORD = 4, ONES = 1, PC = 2, SP = 4, FP = 5, FIRST_ARGUMENT = 6, REGISTER_COUNT = 32 };
enum {
    DISCARDED = REGISTER_COUNT,
    FLAGS,
    SLOTS_LEFT,
    JUMP_TARGET,
    JUMP_ORIGIN,
    STORED,
    UNREAD,
    STACK_COPIES
};
enum { PRESERVED = 1 << SP | 1 << FP | 1 << 10 | 1 << 11, FIXED = 1 | 1 << ONES | 1 << PC };
enum { ZERO = 1, NEGATIVE = 2, OVERFLOW = 4, CARRY = 8 };

// clang-format off
typedef enum Action {
    UNPREPARED,
    ADD, ADDC, SUB, SUBB, AND, OR, XOR, SHIFT, /* In the order of their codes. */
    SHIFT_SIGNED, SELECT, POPC, LEADZ, TRAILZ, LOAD, LOAD_SIGNED, STORE,
} Action;
// clang-format on

/* The second operand is always second + immediate; an instruction has one of them, and the other is zero. */
typedef struct Prepared {
    uint8_t action, condition;
    uint8_t result, first, second; /* A store's `result` is what it stores. */
    uint8_t delay;                 /* The slots that follow, if it jumps. */
    bool sets_flags;
    /* An access joins its operands with an ALU operation, and may use that as its address or its new base. */
    uint8_t size, joining, updated;
    bool uses_joined;
    bool copies_stack_pointer, starts_over;
    uint32_t immediate;
    uint32_t reads, writes;
} Prepared;

typedef struct Row {
    /* For each operand: d is the result, a the first and b the second register, c the condition, and m the
     * mode of an access. i is an immediate, h its upper half, and I and H the same with ones in the other
     * half. */
    const char *roles;
    uint8_t action;
    bool sets_flags;
    uint8_t size;
} Row;

#define ROW(name) [LANAI_##name - FIRST_TARGET_OPCODE]
// clang-format off
#define ALU(name, low, high) \
    ROW(name##_R)    = {"dabc", name},    ROW(name##_F_R)    = {"dabc", name, true}, \
    ROW(name##_I_LO) = {"da" low, name},  ROW(name##_F_I_LO) = {"da" low, name, true}, \
    ROW(name##_I_HI) = {"da" high, name}, ROW(name##_F_I_HI) = {"da" high, name, true}
#define ACCESS(name, action, size) \
    ROW(name##_RI) = {"daim", action, false, size}, ROW(name##_RR) = {"dabm", action, false, size}

/* Of instructions with the same bits, only the one that the decoder finds has a row. */
static const Row rows[] = {
    ROW(NOP) = {"", ADD}, ROW(LOG0) = {"", ADD}, ROW(LOG1) = {"", ADD}, ROW(LOG2) = {"", ADD},
    ROW(LOG3) = {"", ADD}, ROW(LOG4) = {"", ADD},
    ALU(ADD, "i", "h"), ALU(ADDC, "i", "h"), ALU(SUB, "i", "h"), ALU(SUBB, "i", "h"),
    ALU(AND, "I", "H"), ALU(OR, "i", "h"), ALU(XOR, "i", "h"),
    ROW(SL_I)  = {"dai", SHIFT},         ROW(SL_F_I)  = {"dai", SHIFT, true},
    ROW(SHL_R) = {"dabc", SHIFT},        ROW(SHL_F_R) = {"dabc", SHIFT, true},
    ROW(SA_I)  = {"dai", SHIFT_SIGNED},  ROW(SA_F_I)  = {"dai", SHIFT_SIGNED, true},
    ROW(SRA_R) = {"dabc", SHIFT_SIGNED}, ROW(SRA_F_R) = {"dabc", SHIFT_SIGNED, true},
    ROW(SLI) = {"di", ADD}, ROW(POPC) = {"da", POPC}, ROW(LEADZ) = {"da", LEADZ}, ROW(TRAILZ) = {"da", TRAILZ},
    ROW(SCC) = {"dc", SELECT}, ROW(SELECT) = {"dabc", SELECT},

    ACCESS(LDW, LOAD, 4), ACCESS(LDHz, LOAD, 2), ACCESS(LDBz, LOAD, 1),
    ACCESS(LDHs, LOAD_SIGNED, 2), ACCESS(LDBs, LOAD_SIGNED, 1),
    ACCESS(SW, STORE, 4), ACCESS(STH, STORE, 2), ACCESS(STB, STORE, 1),
    ROW(LDWz_RR) = {"dabm", LOAD, false, 4},
    ROW(LDADDR) = {"di", LOAD, false, 4}, ROW(STADDR) = {"di", STORE, false, 4},

    ROW(BT) = {"i", ADD}, ROW(BRCC) = {"ic", ADD}, ROW(BRR) = {"ic", ADD},
};
// clang-format on

/* False if the mode names no operation. */
static bool take_mode(Prepared *prepared, int64_t mode)
{
    int64_t joining = mode & ~(LANAI_MODE_ADDS | LANAI_MODE_UPDATES);
    prepared->uses_joined = mode & LANAI_MODE_ADDS;
    prepared->updated = mode & LANAI_MODE_UPDATES && prepared->first > PC ? prepared->first : DISCARDED;
    prepared->joining = joining == LANAI_MODE_SHIFT              ? SHIFT
                        : joining == LANAI_MODE_ARITHMETIC_SHIFT ? SHIFT_SIGNED
                                                                 : 0;
    for (int code = 0; code < SHIFT - ADD; code++)
        if (joining == LANAI_MODE_OPERATION(code))
            prepared->joining = (uint8_t)(ADD + code);
    return prepared->joining;
}

static bool take_operands(Prepared *prepared, const char *roles, const int64_t *operands)
{
    for (unsigned i = 0; roles[i]; i++) {
        uint32_t value = (uint32_t)operands[i];
        switch (roles[i]) {
        case 'd': prepared->result = (uint8_t)value; break;
        case 'a': prepared->first = (uint8_t)value; break;
        case 'b': prepared->second = (uint8_t)value; break;
        case 'c': prepared->condition = (uint8_t)value; break;
        case 'i': prepared->immediate = value; break;
        case 'I': prepared->immediate = value | 0xffff0000; break;
        case 'h': prepared->immediate = value << 16; break;
        case 'H': prepared->immediate = value << 16 | 0xffff; break;
        default: return take_mode(prepared, operands[i]);
        }
    }
    return true;
}

/* An object does not say whether a function that it calls takes its arguments in registers, as clang declares
 * them, or on the stack, as the optimizer and hand-written IR do. The caller's code tells. It has stored the
 * first and the last word through the stack pointer, and since then put nothing in r6 that it has not read
 * itself.
 *
 * STORED has a bit for each word so stored, by its address modulo 64 words. UNREAD and STACK_COPIES have one
 * for each register whose value is unread, or comes from the stack pointer. A new frame and a return start
 * over. */
static void note_uses(Prepared *at)
{
    at->reads = 1U << at->first | 1U << at->second | (at->action == STORE ? 1U << at->result : 0);
    at->writes = at->action == STORE ? 0 : 1U << at->result;
    at->starts_over = at->writes == 1U << FP || (at->writes == 1U << PC && at->size);
    at->copies_stack_pointer =
        at->first == SP && !at->second && (at->action == ADD || at->action == OR) && !at->starts_over;
}

static inline uint64_t bit_of_word(uint64_t address)
{
    return 1ULL << address / WORD % 64;
}

static inline void note_store(Cpu *cpu, const Prepared *at, uint64_t address)
{
    uint64_t *registers = cpu->registers;
    if (at->size == WORD && at->updated == DISCARDED && address - registers[SP] < 64ULL * WORD &&
        (registers[STACK_COPIES] | 1 << SP) >> at->first & 1) {
        registers[STORED] |= bit_of_word(address);
        registers[UNREAD] = 0;
    }
}

static inline void note_registers(uint64_t *registers, const Prepared *at)
{
    registers[UNREAD] = (registers[UNREAD] & ~at->reads) | at->writes;
    registers[STACK_COPIES] =
        (registers[STACK_COPIES] & ~at->writes) | (at->copies_stack_pointer ? at->writes : 0);
    registers[STORED] = at->starts_over ? 0 : registers[STORED];
}

static bool has_stack_arguments(const Cpu *cpu, uint32_t words)
{
    const uint64_t *registers = cpu->registers;
    uint64_t wanted = bit_of_word(registers[SP] + WORD) | bit_of_word(registers[SP] + (uint64_t)words * WORD);
    return (registers[STORED] & wanted) == wanted && !(registers[UNREAD] >> FIRST_ARGUMENT & 1);
}

static bool prepare(Cpu *cpu, uint64_t address, Prepared *place)
{
    MCInstruction instruction;
    size_t index =
        cpu_decode(cpu, address, &instruction) ? (size_t)instruction.opcode - FIRST_TARGET_OPCODE : SIZE_MAX;
    if (index >= COUNT_OF(rows) || !rows[index].action)
        return cpu_refuse_instruction(cpu, 0);
    const Row *row = &rows[index];
    Prepared prepared = {row->action,    .sets_flags = row->sets_flags, .size = row->size,
                         .joining = ADD, .updated = DISCARDED,          .uses_joined = true};
    if (!take_operands(&prepared, row->roles, instruction.operands))
        return cpu_refuse_instruction(cpu, 0);
    switch (instruction.opcode) {
    case LANAI_BRR: prepared.first = PC; /* fall through */
    case LANAI_BT:
    case LANAI_BRCC: prepared.result = PC; break;
    case LANAI_SCC: /* The opposite condition selects between r0 and 1. */
        prepared.condition ^= 1;
        prepared.immediate = 1;
        break;
    default: break;
    }
    note_uses(&prepared);
    if (prepared.action != STORE && prepared.result <= PC) {
        prepared.delay = prepared.result != PC ? 0 : prepared.size ? 2 : 1;
        prepared.result = prepared.result == PC ? JUMP_TARGET : DISCARDED;
    }
    *place = prepared;
    return true;
}

/* ---- Calls. The caller pushes the return address, and the callee pops it. ---- */

static void reset(Cpu *cpu)
{
    cpu->registers[0] = 0;
    cpu->registers[ONES] = UINT32_MAX;
}

static void call(Cpu *cpu, uint64_t callee)
{
    cpu->registers[SP] = (uint32_t)(cpu->registers[SP] - WORD);
    cpu_store(cpu, cpu->registers[SP], WORD, RETURN_ADDRESS);
    cpu->registers[STORED] = 0;
    cpu->pc = callee;
}

static void leave(Cpu *cpu)
{
    cpu_load(cpu, cpu->registers[SP], WORD, &cpu->pc);
    cpu->registers[SP] = (uint32_t)(cpu->registers[SP] + WORD);
    cpu->registers[STORED] = cpu->registers[STACK_COPIES] = 0;
    cpu->registers[FLAGS] = next_junk(cpu->memory) % (2 * CARRY);
    cpu_scramble(cpu, ~(uint32_t)(PRESERVED | FIXED));
}

/* ---- Running ---- */

static inline bool holds(unsigned condition, uint64_t flags)
{
    bool is_less = !(flags & NEGATIVE) != !(flags & OVERFLOW), is_true;
    switch (condition & ~1U) {
    case LANAI_UGT: is_true = (flags & (CARRY | ZERO)) == CARRY; break;
    case LANAI_NO_CARRY: is_true = !(flags & CARRY); break;
    case LANAI_NE: is_true = !(flags & ZERO); break;
    case LANAI_NO_OVERFLOW: is_true = !(flags & OVERFLOW); break;
    case LANAI_PLUS: is_true = !(flags & NEGATIVE); break;
    case LANAI_GE: is_true = !is_less; break;
    case LANAI_GT: is_true = !is_less && !(flags & ZERO); break;
    default: is_true = true; break;
    }
    return is_true != (condition & 1);
}

/* The machine leaves amounts beyond 31 undefined. */
static inline uint32_t shift(Cpu *cpu, uint32_t value, int32_t amount, bool is_signed)
{
    if (amount <= -32 || amount >= 32)
        return (uint32_t)next_junk(cpu->memory);
    return amount >= 0 ? value << amount
           : is_signed ? (uint32_t)((int32_t)value >> -amount)
                       : value >> -amount;
}

/* Sets `flags` to the carry and the overflow. Subtraction adds the complement. */
static inline uint32_t compute(Cpu *cpu, Action action, uint32_t a, uint32_t b, unsigned *flags)
{
    uint64_t sum = 0;
    switch (action) {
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
    *flags = (sum >> 32 ? CARRY : 0U) | (((a ^ sum) & (b ^ sum)) >> 31 & 1 ? OVERFLOW : 0U);
    return (uint32_t)sum;
}

static inline bool run_access(Cpu *cpu, const Prepared *at, uint32_t base, uint32_t offset)
{
    unsigned flags;
    uint32_t joined = at->joining == ADD ? base + offset : compute(cpu, at->joining, base, offset, &flags);
    uint64_t *registers = cpu->registers, address = at->uses_joined ? joined : base,
             value = registers[at->result];
    if (at->action == STORE ? !cpu_store(cpu, address, at->size, value)
                            : !cpu_load(cpu, address, at->size, &value))
        return false;
    registers[at->updated] = joined;
    if (at->action == STORE)
        note_store(cpu, at, address);
    else
        registers[at->result] = at->action == LOAD ? value : (uint32_t)sign_extend(value, 8ULL * at->size);
    return true;
}

/* False after a fault. */
static inline bool run_instruction(Cpu *cpu, const Prepared *at)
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
        uint32_t value = compute(cpu, at->action, a, b, &flags);
        registers[at->result] = value;
        if (at->sets_flags)
            registers[FLAGS] = flags | (value ? 0 : ZERO) | (value >> 31 ? NEGATIVE : 0);
    } else if (at->action == SELECT) {
        registers[at->result] = b;
    } else {
        return true;
    }
    if (at->delay) {
        registers[SLOTS_LEFT] = at->delay + 1U;
        registers[JUMP_ORIGIN] = registers[PC];
    }
    return true;
}

static void run(Cpu *cpu, uint64_t budget)
{
    Prepared *code = cpu->prepared;
    uint64_t *registers = cpu->registers, start = cpu->code_start, size = cpu->code_size, pc = cpu->pc,
             steps = 0;

    bool has_jumped = false;
    while (steps < budget && pc - start < size && pc % WORD == 0) {
        Prepared *at = &code[(pc - start) / WORD];
        registers[PC] = pc;
        steps++;
        has_jumped = false;
        if (!(at->action || prepare(cpu, pc, at)) || !run_instruction(cpu, at))
            break;
        note_registers(registers, at);
        has_jumped = registers[SLOTS_LEFT] && !--registers[SLOTS_LEFT];
        pc = has_jumped ? registers[JUMP_TARGET] : pc + WORD;
    }

    cpu->pc = pc;
    cpu->current = registers[has_jumped ? JUMP_ORIGIN : PC];
    cpu->steps += steps;
    cpu->untraced |= 1 << PC;
}

/* ---- Relocations ---- */

static const char *relocate(const TargetMC *machine, const Patch *patch)
{
    enum { SPLIT = 0x7cffff, BRANCH = 0x1fffffc, HALF = 0xffff };
    uint32_t value = (uint32_t)patch->value, mask, reach = 32;
    switch (patch->type) {
    case 0: return NULL;
    case LANAI_RELOCATION_SPLIT: mask = SPLIT, reach = 21; break;
    case LANAI_RELOCATION_SPLIT_WORD: mask = SPLIT & ~3U, reach = 21; break;
    case LANAI_RELOCATION_BRANCH: mask = BRANCH, reach = 25; break;
    case LANAI_RELOCATION_DATA: mask = UINT32_MAX; break;
    case LANAI_RELOCATION_HIGH: mask = HALF, value >>= 16; break;
    case LANAI_RELOCATION_LOW: mask = HALF; break;
    default: return "is of no type that Lanai has";
    }
    if (patch->room < WORD)
        return "passes the end of its section";
    if (value > low_mask(reach))
        return reach == 21 ? "needs an address of 21 bits; the program is too large for the small code model"
                           : "needs an address of 25 bits";
    value = reach == 21 ? (value & HALF) | value >> 16 << 18 : value;
    machine->store_word(patch->bytes, (machine->load_word(patch->bytes) & ~mask) | (value & mask));
    return NULL;
}

const TargetSim lanai_simulator = {
    .relocate = relocate,
    .prepared_bytes = sizeof(Prepared),
    .register_count = REGISTER_COUNT,
    .preserved = PRESERVED,
    .stack_register = SP,
    .pushed_bytes = WORD,
    .reset = reset,
    .run = run,
    .call = call,
    .leave = leave,
    .has_stack_arguments = has_stack_arguments,
};
