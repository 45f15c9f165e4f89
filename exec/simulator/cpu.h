/* A simulated processor: its state, and the hooks (TargetSim) with which a target executes its instructions.
 *
 * A target decodes each instruction when control first reaches it, caches the result, and runs for as long as
 * control stays in the program's code. Everything else, such as a host routine, has an address outside the
 * code. A call of it therefore ends TargetSim.run, whose caller serves the call and resumes. */
#ifndef EXEC_SIMULATOR_CPU_H
#define EXEC_SIMULATOR_CPU_H

#include "codegen/mc/target_mc.h"
#include "exec/host/host.h"

enum {
    RETURN_ADDRESS = 0xe7d0, /* Where a call from the host returns to: aligned, and in the null area. */
    THREAD_POINTER = 0x8000, /* There is one thread, whose variables lie among the data. */
};

/* The code may call a function by number, as with BPF's helpers. Its address is the number plus this bit. */
#define NUMBERED_CALLEE (1ULL << 63)

static inline bool is_numbered_callee(uint64_t address)
{
    return (address & ~low_mask(32)) == NUMBERED_CALLEE;
}

typedef struct Cpu Cpu;
struct LinkedProgram;

/* One relocation, for a target to apply. */
typedef struct RelocationSite {
    uint32_t type;
    uint8_t *bytes;
    uint64_t room;    /* The number of bytes from `bytes` to the end of the section. */
    uint64_t address; /* The address of `bytes` in the program. */
    uint64_t value;   /* The symbol's address, plus the addend unless `bytes` holds the addend. */
} RelocationSite;

typedef struct TargetSim {
    /* Applies a relocation. Returns NULL, or why it cannot be applied. */
    const char *(*relocate)(const TargetMC *mc, const RelocationSite *site);

    uint8_t decoded_bytes; /* The size of an entry of Cpu.decoded. */
    /* Cpu.registers has the architectural registers by their numbers, up to 32, and then the target's private
     * state. If `register_count` is 0, Cpu.registers has an entry for each physical register, which
     * `lay_out_registers` arranges. */
    uint8_t register_count, private_count;
    void (*lay_out_registers)(Cpu *cpu);
    uint32_t callee_saved;  /* A mask of the registers that a function's own code must restore. */
    uint8_t stack_register; /* The stack pointer; without one, a private register for stack arguments. */
    uint8_t pushed_bytes;   /* The distance from the stack pointer to the stack arguments, on entry. */
    bool allocates_frames;  /* The processor itself gives each call a frame of a fixed size. */

    void (*reset)(Cpu *cpu);
    /* Runs at most `budget` instructions, until a fault or until control leaves the code. */
    void (*run)(Cpu *cpu, uint64_t budget);
    /* Acts as a call instruction that returns to RETURN_ADDRESS. The arguments are already in place. */
    void (*call)(Cpu *cpu, uint64_t callee);
    /* Acts as a callee that returns at once, and leaves junk in the caller-saved registers. */
    void (*return_to_caller)(Cpu *cpu);
    /* Whether the call just made passes all its `words` on the stack. NULL if the target's calls never do. */
    bool (*has_stack_arguments)(const Cpu *cpu, uint32_t words);
} TargetSim;

/* Runs any machine by its description; see described.c. */
extern const TargetSim described_simulator;

/* Returns NULL if the target has no machine code. */
static inline const TargetSim *simulator_of(const Target *target)
{
    if (target->simulator)
        return target->simulator;
    return target->mc && target->convention && type_bits(target->convention->word) <= 64
               ? &described_simulator
               : NULL;
}

struct Cpu {
    const struct LinkedProgram *program;
    const TargetSim *sim;
    const Target *target;
    Host *host;
    Memory *memory;
    FeatureSet features; /* An instruction that needs other features is a fault. */
    const uint8_t *code;
    uint64_t code_start, code_size;
    void *decoded; /* An entry for each TargetMC.unit bytes of code; all zeros until it is decoded. */
    uint64_t frames_start, frames_end, frame_bytes; /* See cpu_place_frames. */
    Buffer reason;                                  /* Why the run ended. */

    /* The next three arrays have `register_count` entries, and `registers` has the private ones after those.
     */
    uint64_t *registers;
    uint64_t *preserved_bits;   /* What a function's own code must restore. */
    bool *is_untraced;          /* A trace omits the register: it is junk, or implicitly updated. */
    uint32_t *register_indices; /* By the number of a physical register. */
    uint32_t register_count, stack_register, program_counter;
    uint64_t pc, current; /* The addresses of the next instruction, and of the last that began. */
    uint64_t steps;
    ARRAY(uint64_t) call_stack; /* What the processor saves for each call, out of the program's reach. */
    uint64_t stack_pages;       /* The number of pages of stack or frames that have been touched. */
    Ending ending;
};

/* Returns false without memory. The caller must release `reason` afterwards. */
bool cpu_begin(Cpu *cpu, const struct LinkedProgram *program, Host *host);
/* If TargetSim.allocates_frames, reserves addresses for `count` frames. Deeper calls get higher addresses. */
void cpu_place_frames(Cpu *cpu, uint64_t start, uint64_t bytes, uint64_t count);
/* Abandons all calls in progress, and fills the registers with junk. */
void cpu_reset(Cpu *cpu);
/* These three end the run, unless it has already ended, and return false. */
REPORTS_LIKE_PRINTF(3) bool cpu_stop(Cpu *cpu, Ending ending, const char *format, ...);
bool cpu_refuse_access(Cpu *cpu, uint64_t address, unsigned size, unsigned right);
bool cpu_refuse_instruction(Cpu *cpu, FeatureSet needed_features); /* 0 if the instruction is never valid. */
/* Returns whether all the bytes may be accessed with `right`, and ends the run if not. */
bool cpu_allows(Cpu *cpu, uint64_t address, uint64_t size, unsigned right);
/* Copies the registers, private ones included, to the arena. Returns NULL without memory. */
uint64_t *cpu_save_registers(const Cpu *cpu, Arena *arena);
void put_register_name(Buffer *out, const Cpu *cpu, uint32_t index);
/* Fills the registers in the mask with junk. */
void cpu_clobber(Cpu *cpu, uint32_t registers);
/* Initializes a new page of the stack or of a frame with junk. Returns false for any other page. */
bool cpu_fill_stack_page(Cpu *cpu, Page *page);
/* Returns the size of the instruction at `address`, or 0 if the bytes there are no instruction. */
unsigned cpu_decode(const Cpu *cpu, uint64_t address, MCInstruction *instruction);
void put_instruction_at(Buffer *out, const Cpu *cpu, uint64_t address);

/* Writes the calling convention's result register number `index`. */
void cpu_set_result(Cpu *cpu, uint32_t index, uint64_t word);
void cpu_set_register(Cpu *cpu, Register reg, uint64_t value);
/* Collects the arguments of a host routine that the program has just called. `declared` may be NULL. */
HostCall cpu_begin_host_call(Cpu *cpu, const Routine *routine, const CallSignature *declared);
/* Returns to the program with the routine's result, or ends the run if the routine faulted or exited. */
void cpu_finish_host_call(Cpu *cpu, const HostCall *call);

static inline bool cpu_is_running(const Cpu *cpu)
{
    return !cpu->ending && !cpu->memory->arena.context->failed;
}

static inline bool cpu_is_in_code(const Cpu *cpu, uint64_t address)
{
    return address - cpu->code_start < cpu->code_size && !(address & (cpu->target->mc->unit - 1U));
}

static inline size_t cpu_register_bytes(const Cpu *cpu)
{
    return (cpu->register_count + cpu->sim->private_count) * sizeof *cpu->registers;
}

static inline uint32_t cpu_register_index(const Cpu *cpu, Register reg)
{
    return cpu->register_indices[physical_number(reg)];
}

static inline uint64_t *cpu_register(Cpu *cpu, Register reg)
{
    return &cpu->registers[cpu_register_index(cpu, reg)];
}

static inline uint64_t *cpu_stack_pointer(Cpu *cpu)
{
    return &cpu->registers[cpu->stack_register];
}

static inline bool cpu_has_stack_arguments(const Cpu *cpu, uint32_t words)
{
    return cpu->sim->has_stack_arguments && cpu->sim->has_stack_arguments(cpu, words);
}

/* The distance between the tops of two frames, which includes a guard page. */
static inline uint64_t cpu_frame_spacing(const Cpu *cpu)
{
    return round_up(cpu->frame_bytes, PAGE_BYTES) + PAGE_BYTES;
}

/* The bytes of a load or store. An access is aligned, so it lies within one aligned 64-bit word. Masking that
 * word, and the word of its bytes' rights, needs no separate case for each size. */
typedef struct Subword {
    Page *page;
    size_t word; /* The word's byte offset in the page. */
    unsigned shift;
    uint64_t mask;
} Subword;

/* Converts between the host's byte order and the target's. */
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

/* Locates an access and checks its rights. With `may_be_widened`, one accessible byte is enough, since the
 * compiler may widen a load or an atomic operation to the aligned word that holds its object. */
static inline bool find_subword(Cpu *cpu, uint64_t address, unsigned size, unsigned right,
                                bool may_be_widened, Subword *subword)
{
    unsigned offset = address % 8;
    subword->page = address & (size - 1) ? NULL : memory_page(cpu->memory, address);
    if (UNLIKELY(!subword->page))
        return cpu_refuse_access(cpu, address, size, right), false; /* The compiler must see `false`. */
    subword->word = address % PAGE_BYTES - offset;
    subword->shift = 8 * (cpu->memory->is_big_endian ? 8 - size - offset : offset);
    subword->mask = (UINT64_MAX >> (64 - 8 * size)) << subword->shift;
    uint64_t wanted = subword->mask & (0x0101010101010101 * right); /* `right` in each byte accessed. */
    uint64_t given = word_in(cpu, subword->page->rights + subword->word) & wanted;
    return (may_be_widened ? given != 0 : given == wanted) || cpu_refuse_access(cpu, address, size, right);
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
    uint64_t kept = word_in(cpu, bytes) & ~subword->mask;
    uint64_t word = ordered_word(cpu, kept | ((value << subword->shift) & subword->mask));
    memcpy(bytes, &word, sizeof word);
}

/* cpu_load and cpu_store return false after a fault. */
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
