/* A simulated processor: its state, and what a target supplies to make it run.
 *
 * A target turns each instruction into a form of its own when control first reaches it, and runs those for as
 * long as control stays in the code. Anything else, such as a host routine, has an address outside the code,
 * so a call of it simply ends the run, and whoever started the run serves the call and goes on. */
#ifndef EXEC_SIMULATOR_CPU_H
#define EXEC_SIMULATOR_CPU_H

#include "codegen/mc/target_mc.h"
#include "exec/host/host.h"

enum {
    CPU_REGISTERS = 40,
    RETURN_ADDRESS = 0xe7d0, /* Of a call that the host makes. */
};

/* A function that the code calls by number has this bit in its address. */
#define NUMBERED_CALLEE (1ULL << 63)

static inline bool is_numbered_callee(uint64_t address)
{
    return (address & ~low_mask(32)) == NUMBERED_CALLEE;
}

typedef struct Cpu Cpu;
struct Linked;

/* One relocation, for a target to apply. */
typedef struct Patch {
    uint32_t type;
    uint8_t *bytes;
    uint64_t room;    /* How many there are before the end of the section. */
    uint64_t address; /* Of `bytes`. */
    uint64_t value;   /* The symbol's address, plus the addend unless that is in `bytes`. */
} Patch;

typedef struct TargetSim {
    /* Why the relocation cannot be applied, or NULL. */
    const char *(*relocate)(const TargetMC *machine, const Patch *patch);

    uint8_t prepared_bytes; /* Of its own form of an instruction. Zeros are one that is yet to be prepared. */
    uint8_t register_count; /* Those after these are for its own use. */
    uint32_t preserved;     /* The registers that a function itself must restore. */
    uint8_t stack_register; /* Its own, if the machine has none. */
    uint8_t pushed_bytes;   /* Between the stack pointer and the arguments, when a callee starts. */

    void (*reset)(Cpu *cpu);
    /* Runs at most `budget` instructions, until a fault or until control leaves the code. */
    void (*run)(Cpu *cpu, uint64_t budget);
    /* What a caller does once the arguments are in place, with RETURN_ADDRESS to come back to. */
    void (*call)(Cpu *cpu, uint64_t callee);
    /* What a callee does to return at once. It leaves junk in the registers that a callee may change. */
    void (*leave)(Cpu *cpu);
    /* Whether the call just made has all its argument words on the stack. NULL if no call has. */
    bool (*has_stack_arguments)(const Cpu *cpu, uint32_t words);
} TargetSim;

struct Cpu {

    const TargetSim *processor;
    const Target *target;
    Host *host;
    Memory *memory;
    uint32_t features;
    const uint8_t *code;
    uint64_t code_start, code_size;
    void *prepared; /* One for each Machine.unit of the code. */
    /* Where the machine gives each call a frame: the first lies above `frames_start`, and the others follow.
     */
    uint64_t frames_start, frames_end, frame_bytes;
    Buffer reason; /* Of the ending. */

    uint64_t registers[CPU_REGISTERS];
    uint64_t pc, current; /* The next instruction, and the last that began. */
    uint64_t steps;
    ARRAY(uint64_t) saved; /* What the machine itself keeps for the calls in progress. */
    uint64_t stack_pages;
    uint32_t untraced; /* The registers that have got junk, or that the machine moves by itself. */
    Ending ending;
};

/* `prepared` has zeros, or what an earlier run of the program left. The caller releases `reason`. */
void cpu_begin(Cpu *cpu, const struct Linked *linked, const Target *target, Host *host, void *prepared);
/* Does nothing on a machine that has a stack. */
void cpu_give_frames(Cpu *cpu, uint64_t start, uint64_t bytes, uint64_t count);
/* Abandons all calls in progress. */
void cpu_reset(Cpu *cpu);
/* Ends the run, unless it has ended. All three return false. */
REPORTS_LIKE_PRINTF(3) bool cpu_stop(Cpu *cpu, Ending ending, const char *format, ...);
bool cpu_refuse_access(Cpu *cpu, uint64_t address, unsigned size, unsigned right);
/* `features` are those that it needs, or 0 if no processor has it. */
bool cpu_refuse_instruction(Cpu *cpu, uint32_t features);
/* Ends the run unless all the bytes give the right. */
bool cpu_allows(Cpu *cpu, uint64_t address, uint64_t size, unsigned right);
/* Gives junk to the registers in the mask. */
void cpu_scramble(Cpu *cpu, uint32_t registers);
/* Gives a new page of the stack or of a frame its junk. False for any other page. */
bool cpu_fill_stack_page(Cpu *cpu, Page *page);
/* Its size, or 0 if there is none. */
unsigned cpu_decode(const Cpu *cpu, uint64_t address, MCInstruction *instruction);
void put_instruction_at(Buffer *out, const Cpu *cpu, uint64_t address);

void cpu_set_result(Cpu *cpu, uint32_t index, uint64_t word);
/* Readies a call of a host routine from the state in which a callee starts. `declared` may be NULL. */
HostCall cpu_begin_host_call(Cpu *cpu, const Routine *routine, const CallSignature *declared);
/* Returns from it with its result, or ends the run as it says. */
void cpu_finish_host_call(Cpu *cpu, const HostCall *call);

static inline bool cpu_is_running(const Cpu *cpu)
{
    return !cpu->ending && !cpu->memory->arena.context->failed;
}

static inline bool cpu_is_in_code(const Cpu *cpu, uint64_t address)
{
    return address - cpu->code_start < cpu->code_size && !(address & (cpu->target->mc->unit - 1U));
}

static inline uint64_t *cpu_register(Cpu *cpu, Register reg)
{
    return &cpu->registers[cpu->target->mc->register_numbers[physical_number(reg)]];
}

static inline uint64_t *cpu_stack_pointer(Cpu *cpu)
{
    return &cpu->registers[cpu->processor->stack_register];
}

static inline bool cpu_has_stack_arguments(const Cpu *cpu, uint32_t words)
{
    return cpu->processor->has_stack_arguments && cpu->processor->has_stack_arguments(cpu, words);
}

/* ---- Frames ---- */

/* From the top of one frame to that of the next. No page between them belongs to either. */
static inline uint64_t cpu_frame_spacing(const Cpu *cpu)
{
    return round_up(cpu->frame_bytes, PAGE_BYTES) + PAGE_BYTES;
}

/* ---- Loads and stores ----
 *
 * An access is aligned, so it lies within one aligned 64-bit word. That word, and the rights of its bytes,
 * are handled whole, which needs no case for each size. */

typedef struct Subword {
    Page *page;
    size_t word; /* Its offset in the page. */
    unsigned shift;
    uint64_t mask;
} Subword;

static inline uint64_t ordered_word(const Cpu *cpu, uint64_t word)
{
    bool is_host_order = cpu->memory->is_big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    return is_host_order ? word : __builtin_bswap64(word);
}

static inline uint64_t word_in(const Cpu *cpu, const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return ordered_word(cpu, word);
}

/* With `may_overhang`, one byte that gives the right is enough: code may widen an access to an aligned word.
 */
static inline bool find_subword(Cpu *cpu, uint64_t address, unsigned size, unsigned right, bool may_overhang,
                                Subword *subword)
{
    unsigned offset = address % 8;
    subword->page = address & (size - 1) ? NULL : memory_page(cpu->memory, address);
    if (UNLIKELY(!subword->page))
        return cpu_refuse_access(cpu, address, size, right), false;
    subword->word = address % PAGE_BYTES - offset;
    subword->shift = 8 * (cpu->memory->is_big_endian ? 8 - size - offset : offset);
    subword->mask = UINT64_MAX >> (64 - 8 * size) << subword->shift;
    uint64_t wanted = subword->mask & 0x0101010101010101 * right;
    uint64_t given = word_in(cpu, subword->page->rights + subword->word) & wanted;
    return (may_overhang ? given != 0 : given == wanted) || cpu_refuse_access(cpu, address, size, right);
}

static inline uint64_t subword_value(const Cpu *cpu, const Subword *subword)
{
    return (word_in(cpu, subword->page->now.bytes + subword->word) & subword->mask) >> subword->shift;
}

static inline void set_subword(Cpu *cpu, const Subword *subword, uint64_t value)
{
    uint8_t *bytes = subword->page->now.bytes + subword->word;
    if (UNLIKELY(subword->page->is_watched))
        memory_note_change(cpu->memory, subword->page);
    uint64_t word =
        ordered_word(cpu, (word_in(cpu, bytes) & ~subword->mask) | (value << subword->shift & subword->mask));
    memcpy(bytes, &word, sizeof word);
}

/* Both are false after a fault. */
static inline bool cpu_load(Cpu *cpu, uint64_t address, unsigned size, uint64_t *value)
{
    Subword subword;
    if (!find_subword(cpu, address, size, MAY_READ, true, &subword))
        return false;
    *value = subword_value(cpu, &subword);
    return true;
}

static inline bool cpu_store(Cpu *cpu, uint64_t address, unsigned size, uint64_t value)
{
    Subword subword;
    if (!find_subword(cpu, address, size, MAY_WRITE, false, &subword))
        return false;
    set_subword(cpu, &subword, value);
    return true;
}

#endif
