/* The interpreter of generic MIR: its state, and what its files share.
 *
 * Every value has concrete bits, and beside them a mask of those that MIR leaves undefined. Such bits hold
 * junk, so code that depends on them goes wrong as it would on a machine. The mask may be too large but never
 * too small. Poison is undefined in every bit of its lane, and stays so through any operation. */
#ifndef EXEC_INTERPRETER_INTERPRETER_H
#define EXEC_INTERPRETER_INTERPRETER_H

#include "exec/host/host.h"
#include "exec/interpreter/image.h"

/* Says what the undefined bits of a value are. With MAYBE_POISON it depends on other undefined bits. */
typedef enum Poison { NOT_POISON, MAYBE_POISON, POISON } Poison;

/* The lanes of a vector lie side by side, the first in the low bits. Wide bits last until the step ends. */
typedef struct Datum {
    Wide bits, undefined;
    Poison poison;
} Datum;

/* Where a virtual register is kept in its frame: a word for the poison, then the bits, then the mask. */
typedef struct Cell {
    uint32_t offset, bits;
} Cell;

/* What all calls of a function share. */
typedef struct Plan {
    Function *function;
    Cell *cells;
    uint64_t cell_words, locals_size, locals_alignment;
    uint64_t *object_offsets;
    uint64_t *constants; /* The addresses of the jump tables and then of the pool; 0 until one is needed. */
} Plan;

typedef struct Frame {
    const Plan *plan;
    const Instruction *call; /* The caller's instruction; NULL in the first frame. */
    bool is_callback;        /* The caller is the last of `waiting`. */
    size_t first_word;
    uint64_t locals, locals_before, entry_stack_pointer;
} Frame;

typedef struct Physical {
    bool is_written;
    uint32_t bits;
    ARRAY(uint64_t) words; /* As in a cell. */
} Physical;

enum { ADDRESS_MOVE = 0x1357ac0 }; /* See `is_moved`. */

typedef struct Interpreter Interpreter;

/* Stands for all that is outside a function which runs alone. */
typedef struct Surroundings {
    /* The value of a physical register that nothing has written. */
    Datum (*input)(Interpreter *interpreter, Register reg, Type type);
    void (*output)(Interpreter *interpreter, Register reg, Datum value);
    /* A call of a host routine has taken the copies to its argument registers. */
    void (*consume)(Interpreter *interpreter, const Instruction *call);
    /* Any other call, a return, or an instruction that the interpreter does not know. */
    void (*effect)(Interpreter *interpreter, const Instruction *instruction, uint64_t callee);
} Surroundings;

struct Interpreter {
    Context *context;
    Module *module;
    const Convention *convention; /* NULL for a target that gisel only reads. */
    Image *image;
    Arena arena, scratch; /* The scratch arena is cleared after each step. */
    Domain domain;
    Memory memory;
    Host host;

    /* Settings. */
    uint64_t step_limit;
    bool faults_on_poison; /* If control or an address depends on it, before the legalizer. */
    /* Gives other addresses to all that code generation places: labels, tables and the stack, whose objects
     * then lie in reverse order and are no better aligned than they ask. */
    bool is_moved;
    const Surroundings *surroundings;
    void (*trace)(void *user, const char *line);
    void *user;

    const Instruction *current, *next; /* `next` is NULL at the end of the block. */
    const Block *block;
    ARRAY(Frame) frames;
    ARRAY(uint64_t) words, staging;
    ARRAY(Physical) physicals;
    ARRAY(HostCall) waiting;
    uint64_t stack_pointer, locals_top, outgoing_bytes;
    Register last_written;
    /* Of the last frame. */
    Function *function;
    const Cell *cells;
    uint64_t *frame_words;

    Plan **plans; /* By symbol index. */
    Table routines[2];

    uint64_t steps;
    bool is_doubtful; /* Undefined bits have decided what happens, so another run might differ altogether. */
    Ending ending;
    int64_t exit_status;
    Buffer reason;
};

/* ---- interpreter.c ---- */

/* It must stay where it is until interpreter_finish. */
void interpreter_begin(Interpreter *interpreter, Image *image, uint64_t seed);
void interpreter_finish(Interpreter *interpreter);

/* What counts against the step limit. Where a function runs alone, so do long copies and large frames. */
static inline uint64_t interpreter_work(const Interpreter *interpreter)
{
    enum { BYTES_PER_STEP = 64 };
    return interpreter->steps +
           (interpreter->surroundings ? interpreter->memory.traffic / BYTES_PER_STEP : 0);
}

/* Runs the function. When it returns its frame stays, and `current` is its last instruction. */
Ending interpreter_run(Interpreter *interpreter, Function *function);
/* Ends the run at the current instruction, unless it has ended. Returns false. */
REPORTS_LIKE_PRINTF(3) bool stop(Interpreter *interpreter, Ending ending, const char *format, ...);
bool stop_at_bad_access(Interpreter *interpreter);
void jump_to(Interpreter *interpreter, const Block *destination);

/* ---- registers.c ---- */

Datum read_physical(Interpreter *interpreter, Register reg, Type type);
void write_physical(Interpreter *interpreter, Register reg, Datum value);
/* What it holds, at the width at which it was written. False if it was not. */
bool peek_physical(Interpreter *interpreter, Register reg, Datum *value);
void forget_physical(Interpreter *interpreter, Register reg);
void copy_phis(Interpreter *interpreter, const Block *from, const Block *to);
void store_wide_cell(uint64_t *words, uint32_t bits, Datum value);
/* For building a value in place: clear the register, then put each part. */
void clear_register(Interpreter *interpreter, Register reg);
void put_part(Interpreter *interpreter, Register reg, uint64_t offset, Datum part);
Datum part_of(Interpreter *interpreter, Datum whole, uint64_t offset, uint32_t bits);
/* Cuts it, or extends it with junk. */
Datum fitted(Interpreter *interpreter, Datum value, uint32_t bits);
Datum undefined_datum(Interpreter *interpreter, uint32_t bits, Poison poison);
/* Notes that the value decides what happens next. False if that ends the run. */
bool depend_on(Interpreter *interpreter, Datum value, const char *use);
/* Undefined bits show as a mask after the number. */
void put_datum(Buffer *out, Datum value, Type type);

static inline Datum defined_datum(Wide bits)
{
    return (Datum){bits, wide_zero(bits.bits), NOT_POISON};
}

static inline Datum number_datum(Interpreter *interpreter, uint32_t bits, uint64_t value)
{
    return defined_datum(bits <= 64 ? (Wide){.bits = bits, .word = value & low_mask(bits)}
                                    : wide_from_unsigned(&interpreter->scratch, bits, value));
}

static inline bool is_defined(Datum value)
{
    return value.undefined.bits <= 64 ? !value.undefined.word : wide_is_zero(value.undefined);
}

static inline uint64_t cell_size(uint32_t bits)
{
    return 1 + 2 * divide_up(bits, 64);
}

static inline Datum load_cell(const uint64_t *words, uint32_t bits)
{
    if (bits <= 64)
        return (Datum){{.bits = bits, .word = words[1]}, {.bits = bits, .word = words[2]}, (Poison)words[0]};
    return (Datum){{.bits = bits, .words = words + 1},
                   {.bits = bits, .words = words + 1 + divide_up(bits, 64)},
                   (Poison)words[0]};
}

static inline void store_cell(uint64_t *words, uint32_t bits, Datum value)
{
    if (bits > 64 || value.bits.bits != bits) {
        store_wide_cell(words, bits, value);
        return;
    }
    words[0] = value.poison;
    words[1] = value.bits.word;
    words[2] = value.undefined.word;
}

/* These four are for virtual registers. */
static inline Datum get(const Interpreter *interpreter, Register reg)
{
    return load_cell(interpreter->frame_words + interpreter->cells[reg].offset, interpreter->cells[reg].bits);
}

static inline void set(Interpreter *interpreter, Register reg, Datum value)
{
    store_cell(interpreter->frame_words + interpreter->cells[reg].offset, interpreter->cells[reg].bits,
               value);
}

static inline Datum get_at(const Interpreter *interpreter, const Instruction *instruction, uint32_t position)
{
    return get(interpreter, register_at(instruction, position));
}

static inline uint32_t bits_at(const Interpreter *interpreter, const Instruction *instruction,
                               uint32_t position)
{
    return interpreter->cells[register_at(instruction, position)].bits;
}

/* An address, size or index that decides what happens. One beyond 64 bits reads as the largest. */
static inline bool number_at(Interpreter *interpreter, const Instruction *instruction, uint32_t position,
                             const char *use, uint64_t *number)
{
    Datum value = get_at(interpreter, instruction, position);
    *number =
        value.bits.bits > 64 && wide_active_bits(value.bits) > 64 ? UINT64_MAX : wide_word(value.bits, 0);
    return is_defined(value) || depend_on(interpreter, value, use);
}

/* ---- The instructions. Each run_ function is false for an opcode that is not its own. ---- */

void run_lanewise(Interpreter *interpreter, const Instruction *instruction);
/* One step of a reduction or an atomicrmw. */
Datum combine_lanes(Interpreter *interpreter, const Instruction *instruction, Datum old, Datum operand);
bool run_on_parts(Interpreter *interpreter, const Instruction *instruction);
/* The bits of a vector as one number in the target's byte order, and the way back. */
Datum in_memory_order(Interpreter *interpreter, Datum value, Type type);
bool run_on_memory(Interpreter *interpreter, const Instruction *instruction);

/* ---- frames.c ---- */

static inline Frame *top_frame(const Interpreter *interpreter)
{
    return &interpreter->frames.items[interpreter->frames.count - 1];
}

bool push_frame(Interpreter *interpreter, Function *function, const Instruction *call);
void pop_frame(Interpreter *interpreter);
/* For a tail call: the function takes the place of the last frame, and returns to the same caller. */
bool replace_frame(Interpreter *interpreter, Function *function);
/* Of a stack object, global, jump table, constant or label. */
uint64_t operand_address(Interpreter *interpreter, const Operand *operand);
/* What it passes on the way down becomes an object, and what it passes on the way up ceases to be one. */
void move_stack_pointer(Interpreter *interpreter, uint64_t address);
uint64_t allocate_on_stack(Interpreter *interpreter, uint64_t size, uint64_t alignment);

/* ---- calls.c ---- */

/* Both are NULL if there is none. */
const Routine *find_routine(Interpreter *interpreter, Text name, bool is_invented);
Symbol *function_at(const Interpreter *interpreter, uint64_t address);
void run_call(Interpreter *interpreter, const Instruction *call);
/* `instruction` is NULL where control leaves the last block. */
void run_return(Interpreter *interpreter, const Instruction *instruction);
void run_target_instruction(Interpreter *interpreter, const Instruction *instruction);
void run_inline_assembly(Interpreter *interpreter, const Instruction *instruction);

#endif
