/* The interpreter of MIR: its state, and the functions that its files share. interpreter.c has the
 * main loop, and is the place to start.
 *
 * Every value has concrete bits and a mask of the bits that MIR leaves undefined, like the validity bits of
 * Valgrind's Memcheck. Undefined bits hold junk (seeded pseudo-random bits), so code that depends on them
 * goes wrong as it would on a machine. The mask may be too large but never too small. */
#ifndef EXEC_INTERPRETER_INTERPRETER_H
#define EXEC_INTERPRETER_INTERPRETER_H

#include "exec/host/host.h"
#include "exec/interpreter/image.h"

/* Whether a value's undefined bits are poison, which unlike undef spreads to the whole result of an
 * operation. MAYBE_POISON means that the answer depends on the junk in other undefined bits. */
typedef enum Poison { NOT_POISON, MAYBE_POISON, POISON } Poison;

/* A run-time value. The lanes of a vector lie side by side, lane 0 in the low bits. A value of over 64 bits
 * points into a register or the scratch arena, so it is valid only during the current instruction. */
typedef struct Datum {
    Wide bits, undefined;
    Poison poison;
} Datum;

/* Where a call keeps a virtual register, as an offset in 64-bit words. A slot holds one word for the Poison,
 * then the words of the bits, then those of the undefined mask. */
typedef struct RegisterSlot {
    uint32_t offset, bits;
} RegisterSlot;

/* Where a function's virtual registers and stack objects ("locals") lie, computed at its first call. */
typedef struct ActivationLayout {
    Function *function;
    RegisterSlot *slots; /* By virtual register. */
    uint64_t slot_words, locals_size, locals_alignment;
    uint64_t *object_offsets;
    uint64_t *constants; /* The address of each jump table, then of each pool constant; 0 until first used. */
} ActivationLayout;

/* The activation record of a call in progress. */
typedef struct Activation {
    const ActivationLayout *layout;
    const Instruction *call; /* The caller's instruction; NULL in the outermost frame. */
    bool is_callback;        /* The caller is the last of Interpreter.suspended_routines. */
    size_t first_word;       /* The index in Interpreter.words of the first slot. */
    uint64_t locals, locals_before, entry_stack_pointer;
} Activation;

typedef struct PhysicalSlot {
    bool is_written;
    Register owner; /* Of the registers that overlap, the one whose slot has the value; 0 until used. */
    uint32_t bits;  /* The width of the last write. */
    ARRAY(uint64_t) words; /* In the format of a RegisterSlot. */
} PhysicalSlot;

enum { ADDRESS_SHIFT = 0x1357ac0 }; /* For `shifts_addresses`: aligned to 64, and no byte is zero. */

typedef struct Interpreter Interpreter;

/* These hooks stand for the caller and the callees of a function that runs in isolation. */
typedef struct IsolationHooks {
    /* Supplies the value of a physical register that the function has not written. */
    Datum (*read_input)(Interpreter *interp, Register reg, Type type);
    /* Reports a COPY to a physical register. */
    void (*write_output)(Interpreter *interp, Register reg, Datum value);
    /* Reports that the COPYs to the argument registers of this libcall are no outputs. */
    void (*consume_arguments)(Interpreter *interp, const Instruction *call);
    /* Takes the place of any other call, a return, or an instruction that the interpreter does not know. */
    void (*side_effect)(Interpreter *interp, const Instruction *instruction, uint64_t callee);
} IsolationHooks;

struct Interpreter {
    Context *context;
    Module *module;
    const Convention *convention; /* NULL for a description that has none. */
    Image *image;
    Arena arena, scratch; /* The scratch arena is cleared after each instruction. */
    Domain domain;
    Memory memory;
    Host host;

    /* Settings, which may be changed after interpreter_begin. */
    uint64_t step_limit;
    bool faults_on_poison; /* A branch or address that is poison ends the run, before the legalizer. */
    /* Gives other addresses to everything that code generation places: labels, jump tables and the stack.
     * Stack objects then lie in reverse order and have only the alignment that they ask for. */
    bool shifts_addresses;
    const IsolationHooks *isolation; /* NULL when a whole program runs. */
    void (*trace)(void *user, const char *line);
    void (*observe)(void *user, const Function *function, const Instruction *instruction);
    void *user;

    const Instruction *current, *next; /* `next` is NULL at the end of the block. */
    const Block *block;
    ARRAY(Activation) frames;
    ARRAY(uint64_t) words, phi_values; /* The slots of all frames; the temporaries of copy_phis. */
    ARRAY(PhysicalSlot) physicals;
    ARRAY(HostCall) suspended_routines; /* Host routines, such as qsort, that wait for a callback. */
    uint64_t stack_pointer, locals_top;
    uint64_t outgoing_bytes; /* The size of the stack arguments of the call that is being prepared. */
    Register last_written;   /* The physical register that a COPY wrote last. */
    Function *function;      /* This field and the next two cache the innermost frame. */
    const RegisterSlot *slots;
    uint64_t *frame_words;

    ActivationLayout **layouts; /* By symbol index. */
    Table routines[2];          /* The cache of find_routine, indexed by `is_libcall`. */

    uint64_t steps;
    bool is_nondeterministic; /* Undefined bits have decided a branch or an address. */
    Ending ending;
    int64_t exit_status;
    Buffer reason; /* Why the run ended. */
};

/* ---- interpreter.c ---- */

/* The interpreter points into itself, so it must not be moved until interpreter_finish. */
void interpreter_begin(Interpreter *interp, Image *image, uint64_t seed);
void interpreter_finish(Interpreter *interp);
/* Runs the function. After a return its frame remains readable, and `current` is the return instruction. */
Ending interpreter_run(Interpreter *interp, Function *function);
/* Ends the run at the current instruction, unless the run has already ended. Both return false. */
REPORTS_LIKE_PRINTF(3) bool stop(Interpreter *interp, Ending ending, const char *format, ...);
bool stop_at_bad_access(Interpreter *interp);
void jump_to(Interpreter *interp, const Block *destination);
/* The address must be that of a successor of the current block. */
void jump_to_address(Interpreter *interp, uint64_t address);

/* The count that `step_limit` bounds. In isolation, memory traffic counts too, since a random input can make
 * a single G_MEMCPY very long. */
static inline uint64_t interpreter_work(const Interpreter *interp)
{
    enum { BYTES_PER_STEP = 64 };
    return interp->steps + (interp->isolation ? interp->memory.traffic / BYTES_PER_STEP : 0);
}

/* ---- registers.c ---- */

Datum read_physical(Interpreter *interp, Register reg, Type type);
void write_physical(Interpreter *interp, Register reg, Datum value);
/* Writes a register operand of either kind. A virtual register keeps its width. */
void write_operand(Interpreter *interp, const Operand *operand, Datum value);
/* Gets the value last written to `reg`, at the width of that write. Returns false if there is none. */
bool peek_physical(Interpreter *interp, Register reg, Datum *value);
void forget_physical(Interpreter *interp, Register reg);
/* Performs the PHIs of block `to` for the edge from block `from`. */
void copy_phis(Interpreter *interp, const Block *from, const Block *to);
void store_wide_slot(uint64_t *words, uint32_t bits, Datum value);
/* To build a value in place, clear a virtual register and then write each part at its bit offset. */
void clear_register(Interpreter *interp, Register reg);
void write_part(Interpreter *interp, Register reg, uint64_t offset, Datum part);
Datum part_of(Interpreter *interp, Datum whole, uint64_t offset, uint32_t bits);
Datum anyext_or_trunc(Interpreter *interp, Datum value, uint32_t bits);
Datum undefined_datum(Interpreter *interp, uint32_t bits, Poison poison);
/* Notes that control flow or an address depends on `value`. Returns false if that ends the run because the
 * value is poison; `use` then names the value in the message. */
bool depend_on(Interpreter *interp, Datum value, const char *use);
/* Prints the value, followed by the mask of its undefined bits if it has any. */
void put_datum(Buffer *out, Datum value, Type type);
void put_hex_number(Buffer *out, Wide value);

static inline uint32_t width_of(Datum value)
{
    return value.bits.bits;
}

static inline Datum defined_datum(Wide bits)
{
    return (Datum){bits, wide_zero(bits.bits), NOT_POISON};
}

static inline Datum number_datum(Interpreter *interp, uint32_t bits, uint64_t value)
{
    return defined_datum(bits <= 64 ? (Wide){.bits = bits, .word = value & low_mask(bits)}
                                    : wide_from_unsigned(&interp->scratch, bits, value));
}

static inline bool is_defined(Datum value)
{
    return value.undefined.bits <= 64 ? !value.undefined.word : wide_is_zero(value.undefined);
}

static inline Wide full_mask(Interpreter *interp, uint32_t bits)
{
    return wide_from_signed(&interp->scratch, bits, -1);
}

static inline uint8_t byte_of(Wide value, uint64_t index)
{
    return (uint8_t)(wide_word(value, index / 8) >> (index % 8 * 8));
}

/* whole | zext(part) << offset */
static inline Wide with_part(Arena *arena, Wide whole, Wide part, uint64_t offset)
{
    Wide extended = wide_extract(arena, part, 0, whole.bits, false);
    return wide_or(arena, whole, wide_shift_left(arena, extended, offset));
}

static inline bool is_stack_pointer(const Interpreter *interp, Register reg)
{
    return interp->convention && reg == interp->convention->stack_pointer;
}

/* The number of 64-bit words in a RegisterSlot of this width. */
static inline uint64_t slot_size(uint32_t bits)
{
    return 1 + 2 * divide_up(bits, 64);
}

static inline Datum load_slot(const uint64_t *words, uint32_t bits)
{
    if (bits <= 64)
        return (Datum){{.bits = bits, .word = words[1]}, {.bits = bits, .word = words[2]}, (Poison)words[0]};
    return (Datum){{.bits = bits, .words = words + 1},
                   {.bits = bits, .words = words + 1 + divide_up(bits, 64)},
                   (Poison)words[0]};
}

static inline void store_slot(uint64_t *words, uint32_t bits, Datum value)
{
    if (bits > 64 || width_of(value) != bits) {
        store_wide_slot(words, bits, value);
        return;
    }
    words[0] = value.poison;
    words[1] = value.bits.word;
    words[2] = value.undefined.word;
}

static inline Datum read_virtual(const Interpreter *interp, Register reg)
{
    return load_slot(interp->frame_words + interp->slots[reg].offset, interp->slots[reg].bits);
}

static inline void write_virtual(Interpreter *interp, Register reg, Datum value)
{
    store_slot(interp->frame_words + interp->slots[reg].offset, interp->slots[reg].bits, value);
}

/* The value, and the width, of the virtual register that is operand `position` of the instruction. */
static inline Datum value_at(const Interpreter *interp, const Instruction *instruction, uint32_t position)
{
    return read_virtual(interp, register_at(instruction, position));
}

static inline uint32_t bits_at(const Interpreter *interp, const Instruction *instruction, uint32_t position)
{
    return interp->slots[register_at(instruction, position)].bits;
}

/* Reads a condition, address, size or index, saturated to 64 bits. Returns as depend_on does. */
static inline bool number_at(Interpreter *interp, const Instruction *instruction, uint32_t position,
                             const char *use, uint64_t *number)
{
    Datum value = value_at(interp, instruction, position);
    bool is_too_wide = width_of(value) > 64 && wide_active_bits(value.bits) > 64;
    *number = is_too_wide ? UINT64_MAX : wide_word(value.bits, 0);
    return is_defined(value) || depend_on(interp, value, use);
}

/* ---- lanes.c, parts.c, memory_ops.c and selected.c ---- */

void run_lanewise(Interpreter *interp, const Instruction *instruction);
/* Applies the binary operation of a vector reduction or an atomicrmw to two lanes. */
Datum combine_lanes(Interpreter *interp, const Instruction *instruction, Datum old, Datum operand);
void run_rearrangement(Interpreter *interp, const Instruction *instruction);
Wide reverse_lanes(Arena *arena, Wide value, Type type);
/* Converts a vector to the integer that has the same bytes in memory, or back. On a big-endian target both
 * directions reverse the lanes. */
Datum in_memory_order(Interpreter *interp, Datum value, Type type);
/* Returns false, and does nothing, if the opcode does not access memory. */
bool run_memory_operation(Interpreter *interp, const Instruction *instruction);
/* These access memory for the current instruction, and end the run if it may not. */
Datum load_value(Interpreter *interp, uint64_t address, Type type);
void store_value(Interpreter *interp, uint64_t address, Type type, Datum value);
/* Runs a target instruction by the `means` in its description. */
void run_by_means(Interpreter *interp, const Instruction *instruction);

/* ---- frames.c ---- */

static inline Activation *top_frame(const Interpreter *interp)
{
    return &interp->frames.items[interp->frames.count - 1];
}

bool push_frame(Interpreter *interp, Function *function, const Instruction *call);
void pop_frame(Interpreter *interp);
/* For a tail call: the function takes the place of the innermost frame, and returns to the same caller. */
bool replace_frame(Interpreter *interp, Function *function);
/* The address of the stack object, global, jump table, pool constant or label that the operand names. */
uint64_t operand_address(Interpreter *interp, const Operand *operand);
/* The bytes that the stack gains become accessible, and those that it loses inaccessible. */
void move_stack_pointer(Interpreter *interp, uint64_t address);
uint64_t allocate_on_stack(Interpreter *interp, uint64_t size, uint64_t alignment);

/* ---- calls.c ---- */

/* These find a host routine by name, and a function by address, or return NULL. A libcall is a call that the
 * compiler, not the program, introduced. */
const Routine *find_routine(Interpreter *interp, Text name, bool is_libcall);
Symbol *function_at(const Interpreter *interp, uint64_t address);
/* `instruction` is NULL after a tail call, and where control falls off the end of the function. */
void run_return(Interpreter *interp, const Instruction *instruction);
void run_target_instruction(Interpreter *interp, const Instruction *instruction);
void run_inline_assembly(Interpreter *interp, const Instruction *instruction);

#endif
