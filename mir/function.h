/* A machine function: blocks of linked instructions, over a dense table of virtual registers.
 *
 * All of it lives in the function's arena. Instructions never move and their memory is not reused, so a
 * worklist may hold one that has been erased. Every change goes through the functions here, which keep the
 * use lists right and record what changed. Without memory they return inert objects that absorb changes.
 *
 * No pass may depend on the numbers of registers or blocks, nor on the order of a use list: none of these
 * survives a trip through text, and stopping after a pass must not change the result. */
#ifndef MIR_FUNCTION_H
#define MIR_FUNCTION_H

#include "mir/metadata.h"
#include "mir/operand.h"

typedef struct gisel_instruction Instruction;
/* YAML that was read with a function, for the keys that only the printer looks at. */
typedef struct Field Field;

/* In the order in which MIR prints them. */
enum {
    FLAG_FRAME_SETUP = 1 << 0,
    FLAG_FRAME_DESTROY = 1 << 1,
    FLAG_NNAN = 1 << 2,
    FLAG_NINF = 1 << 3,
    FLAG_NSZ = 1 << 4,
    FLAG_ARCP = 1 << 5,
    FLAG_CONTRACT = 1 << 6,
    FLAG_AFN = 1 << 7,
    FLAG_REASSOC = 1 << 8,
    FLAG_NUW = 1 << 9,
    FLAG_NSW = 1 << 10,
    FLAG_EXACT = 1 << 11,
    FLAG_NOFPEXCEPT = 1 << 12,
    FLAG_NOMERGE = 1 << 13,
    FLAG_UNPREDICTABLE = 1 << 14,
    FLAG_NOCONVERGENT = 1 << 15,
    FLAG_NNEG = 1 << 16,
    FLAG_DISJOINT = 1 << 17,
    FLAG_NUSW = 1 << 18,
    FLAG_SAMESIGN = 1 << 19,
    FLAG_INBOUNDS = 1 << 20,
    FLAGS_FAST_MATH = FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN | FLAG_REASSOC,
};

/* Where an instruction came from. What replaces it inherits this. */
typedef struct Origin {
    uint32_t offset; /* In the function's `source`. */
    uint32_t
        debug_location; /* A metadata reference, or INLINE_LOCATION and an index into `inline_locations`. */
} Origin;

#define INLINE_LOCATION 0x80000000U

struct gisel_instruction {
    Instruction *previous, *next;
    Block *block; /* NULL once it is erased. */
    const MemOperand *access;
    const Text *notes; /* What MIR wrote after the operands, such as `pcsections !3`; or NULL. */
    Origin origin;
    uint16_t opcode;
    bool is_queued;  /* It is on the function's list of changes. */
    bool is_bundled; /* With the instruction before it. */
    uint32_t flags;
    uint32_t operand_count, capacity;
    Operand operands[]; /* Results first. */
};

typedef struct Edge {
    Block *block;
    uint32_t probability; /* Out of 2^31, or UNKNOWN_PROBABILITY. */
} Edge;

#define UNKNOWN_PROBABILITY UINT32_MAX

/* What MIR wrote about a block, that only the printer and messages look at. */
typedef struct BlockNotes {
    uint32_t number;
    uint32_t offset;             /* Of its label, in the function's `source`. */
    bool has_guessed_successors; /* The text listed none, and an opaque instruction may or may not fall
                                    through. */
    ARRAY(Text) attributes;      /* Such as `call-frame-size 8`. */
    ARRAY(Text) lane_masks;      /* Of the first live-ins. */
} BlockNotes;

struct gisel_block {
    Block *previous, *next;
    Instruction *first, *last;
    Function *function;
    uint32_t id;  /* Below the function's `block_count`, for side tables. */
    Text ir_name; /* The IR block that it stands for, as spelled after the %; or empty. */
    bool is_ir_address_taken, is_address_taken, is_landing_pad, is_inline_asm_target;
    uint32_t alignment;
    ARRAY(Edge) successors; /* No block stands twice. */
    ARRAY(Register) live_ins;
    Operand *phi_uses;
    BlockNotes *notes; /* NULL unless it was read. */
};

typedef struct VirtualRegister {
    Type type;
    Instruction *def;
    Operand *first_use;
    uint32_t use_count; /* Debug uses do not count. */
    uint16_t bank, class_id;
} VirtualRegister;

/* How MIR wrote a virtual register. */
typedef struct RegisterNotes {
    uint32_t number;
    const Field *kept;
} RegisterNotes;

typedef struct FrameObject {
    Text name; /* Of its alloca, if that has a plain one. */
    uint64_t size, alignment;
    int64_t offset;
    bool is_variable_sized, is_spill_slot, is_immutable, is_aliased;
    bool is_protector; /* It holds the stack protector's copy of the guard. */
    const Field *kept;
} FrameObject;

typedef struct JumpTable {
    Block **blocks;
    uint32_t count;
} JumpTable;

typedef struct PoolConstant {
    Text text; /* A typed IR constant. */
    const uint8_t *bytes;
    uint64_t size, alignment;
    bool is_target_specific;
} PoolConstant;

typedef struct LiveIn {
    Register physical, copy;
} LiveIn;

struct gisel_function {
    Context *context;
    Module *module;
    const Target *target;
    Arena arena;
    Symbol *symbol;
    const Source *source;
    uint32_t source_offset;
    uint32_t alignment;
    uint64_t frame_size; /* In bytes, once it has a frame. */

    bool is_legalized, has_banks, is_selected, tracks_liveness;
    bool has_calls, has_va_start, is_frame_address_taken, is_return_address_taken;
    /* It calls a function such as setjmp, so control may come back by an edge that the CFG lacks. */
    bool exposes_returns_twice;
    bool has_tail_call;
    bool has_frame;     /* It is laid out: stack objects have their offsets, and no operand names one. */
    bool is_finished;   /* It has been through the last pass, and must not go through the late ones again. */
    bool is_unverified; /* It has been changed through the API. */
    bool has_left_ssa;  /* A register may have several definitions, of which `def` is just one. */
    bool keeps_numbers; /* No pass has run since it was read, so registers print with the numbers they had. */

    Block *first, *last;
    uint32_t block_count;
    ARRAY(VirtualRegister) registers;    /* Entry 0 is inert. */
    ARRAY(Text) register_names;          /* As many as `registers`, or fewer; most have none. */
    ARRAY(RegisterNotes) register_notes; /* For those that were read. */
    ARRAY(LiveIn) live_ins;
    ARRAY(FrameObject) stack, fixed_stack;
    ARRAY(JumpTable) jump_tables;
    ARRAY(PoolConstant) constant_pool;
    ARRAY(Text) inline_locations;
    const Field *kept;

    /* While this is set, each inserted or changed instruction joins `changes`, once until it is dequeued. */
    bool records_changes;
    ARRAY(Instruction *) changes;

    Block *inert_block;
    Instruction *inert_instruction;
};

/* The loop bodies may erase the current item, but not the one after it. */
#define FOR_EACH_BLOCK(block, function) for (Block *block = (function)->first; block; block = block->next)
#define FOR_EACH_INSTRUCTION(instruction, block)                         \
    for (Instruction *instruction = (block)->first, *instruction##_next; \
         instruction && (instruction##_next = instruction->next, true); instruction = instruction##_next)
#define FOR_EACH_USE(use, function, reg)                                      \
    for (Operand *use = register_info(function, reg)->first_use, *use##_next; \
         use && (use##_next = use->next_use, true); use = use##_next)

/* ---- Functions ---- */

/* NULL without memory. */
Function *function_create(Module *module, Symbol *symbol);
void function_destroy(Function *function);
/* False at -O0, and for a function that is marked optnone. */
static inline bool function_is_optimized(const Function *function)
{
    return function->module->optimization_level > 0 && !function->symbol->is_optnone;
}

/* Returns the index of the new object. */
uint32_t frame_add_object(Function *function, uint64_t size, uint64_t alignment);
uint32_t frame_add_fixed_object(Function *function, int64_t offset, uint64_t size, uint64_t alignment);
void frame_grow_object(Function *function, uint32_t index, uint64_t size, uint64_t alignment);
/* The stack object with the stack protector's copy of the guard; NULL if there is none. */
FrameObject *frame_protector(const Function *function);
/* The !DILocation that a debug location stands for; empty if there is none. */
Text debug_location_node(const Function *function, uint32_t debug_location);

/* ---- Registers ---- */

static inline Register register_create(Function *function, Type type)
{
    if (!ARRAY_PUSH(&function->arena, function->registers, (VirtualRegister){.type = type}))
        return NO_REGISTER;
    return function->registers.count - 1;
}

/* Physical registers share the inert entry. Making a register moves the entries. */
static inline VirtualRegister *register_info(const Function *function, Register reg)
{
    return &function->registers.items[is_physical(reg) ? 0 : reg];
}

static inline Type register_type(const Function *function, Register reg)
{
    return register_info(function, reg)->type;
}

/* Never NULL: a register without a definition has the inert instruction, whose opcode matches nothing. */
static inline Instruction *register_def(const Function *function, Register reg)
{
    Instruction *def = register_info(function, reg)->def;
    return def ? def : function->inert_instruction;
}

static inline uint32_t register_use_count(const Function *function, Register reg)
{
    return register_info(function, reg)->use_count;
}

/* Makes every use of `old` a use of `replacement`, which also takes its name if it has none. */
void register_replace(Function *function, Register old, Register replacement);

/* ---- Instructions ---- */

/* In no block yet, and with room for `capacity` operands. */
Instruction *instruction_create(Function *function, Opcode opcode, size_t capacity);
/* Before `before`, or at the end if that is NULL. */
void instruction_insert(Instruction *instruction, Block *block, Instruction *before);
void instruction_move(Instruction *instruction, Block *block, Instruction *before);
/* Its operands stay readable. */
void instruction_erase(Function *function, Instruction *instruction);
/* Also erases the definitions that only it kept alive, and theirs. */
void instruction_erase_tree(Function *function, Instruction *instruction);
bool instruction_has_no_effect(const Function *function, const Instruction *instruction);

/* It has no effect, and nothing uses its results. A look at the first result settles most cases. */
static inline bool instruction_is_dead(const Function *function, const Instruction *instruction)
{
    const Operand *first = instruction->operands;
    return !(instruction->operand_count && (first->flags & IS_DEF) &&
             register_use_count(function, first->reg)) &&
           instruction_has_no_effect(function, instruction);
}

void function_erase_dead_code(Function *function);

void instruction_set_opcode(Function *function, Instruction *instruction, Opcode opcode);
void instruction_set_mem_operand(Function *function, Instruction *instruction, MemOperand access);
void instruction_set_operand(Function *function, Instruction *instruction, uint32_t position,
                             Operand operand);
void instruction_set_register(Function *function, Instruction *instruction, uint32_t position, Register reg);
/* Moves the last `count` operands over those at `position`. */
void instruction_remove_operands(Function *function, Instruction *instruction, uint32_t position,
                                 uint32_t count);

/* Puts a register operand on its use list, or makes its instruction the definition. */
static inline void link_register(Function *function, Instruction *instruction, Operand *operand)
{
    if (!is_virtual(operand->reg))
        return;
    VirtualRegister *info = &function->registers.items[operand->reg];
    if (operand->flags & IS_DEF) {
        info->def = instruction;
        return;
    }
    operand->next_use = info->first_use;
    if (info->first_use)
        info->first_use->previous_use = &operand->next_use;
    info->first_use = operand;
    operand->previous_use = NULL; /* The head has none, since the table moves when it grows. */
    info->use_count += !(operand->flags & IS_DEBUG_USE);
}

void link_operand(Function *function, Instruction *instruction, Operand *operand);

static inline void add_operand(Function *function, Instruction *instruction, Operand operand)
{
    if (UNLIKELY(instruction->operand_count == instruction->capacity))
        return;
    Operand *added = &instruction->operands[instruction->operand_count];
    *added = operand;
    added->position = instruction->operand_count++;
    if (operand.kind == OPERAND_REGISTER)
        link_register(function, instruction, added);
    else if (operand.kind == OPERAND_BLOCK)
        link_operand(function, instruction, added);
}

static inline void add_register(Function *function, Instruction *instruction, Register reg, unsigned flags)
{
    if (UNLIKELY(instruction->operand_count == instruction->capacity))
        return;
    Operand *operand = &instruction->operands[instruction->operand_count];
    operand->kind = OPERAND_REGISTER;
    operand->modifier = 0;
    operand->flags = (uint16_t)flags;
    operand->position = instruction->operand_count++;
    operand->reg = reg;
    operand->tied_to = 0;
    link_register(function, instruction, operand);
}

static inline void add_def(Function *function, Instruction *instruction, Register reg)
{
    add_register(function, instruction, reg, IS_DEF);
}

static inline void add_use(Function *function, Instruction *instruction, Register reg)
{
    add_register(function, instruction, reg, 0);
}

/* Adds a new register as a result, and returns it. */
static inline Register add_result(Function *function, Instruction *instruction, Type type)
{
    Register reg = register_create(function, type);
    add_def(function, instruction, reg);
    return reg;
}

static inline Instruction *operand_instruction(Operand *operand)
{
    return (Instruction *)(void *)((char *)(operand - operand->position) - offsetof(Instruction, operands));
}

static inline Register register_at(const Instruction *instruction, uint32_t position)
{
    return instruction->operands[position].reg;
}

static inline Type type_at(const Function *function, const Instruction *instruction, uint32_t position)
{
    return register_type(function, register_at(instruction, position));
}

static inline Instruction *def_at(const Function *function, const Instruction *instruction, uint32_t position)
{
    return register_def(function, register_at(instruction, position));
}

static inline const TargetOpcode *target_opcode(const Target *target, Opcode opcode)
{
    return &target->opcodes.items[opcode - FIRST_TARGET_OPCODE];
}

static inline Text opcode_name(const Target *target, Opcode opcode)
{
    return opcode < FIRST_TARGET_OPCODE ? shared_opcodes[opcode].name : target_opcode(target, opcode)->name;
}

/* Whether it has any of these properties. */
static inline bool instruction_is(const Function *function, const Instruction *instruction,
                                  unsigned properties)
{
    Opcode opcode = instruction->opcode;
    return properties & (opcode < FIRST_TARGET_OPCODE ? shared_opcodes[opcode].properties
                                                      : target_opcode(function->target, opcode)->properties);
}

/* A tail call both calls and returns: the callee returns in place of the caller. */
static inline bool instruction_is_tail_call(const Function *function, const Instruction *instruction)
{
    return instruction_is(function, instruction, CALLS) && instruction_is(function, instruction, RETURNS);
}

static inline bool instruction_is_phi(const Instruction *instruction)
{
    return instruction->opcode == G_PHI || instruction->opcode == PHI;
}

/* The number of explicit results. */
static inline uint32_t instruction_def_count(const Instruction *instruction)
{
    uint32_t count = 0;
    while (count < instruction->operand_count && instruction->operands[count].kind == OPERAND_REGISTER &&
           (instruction->operands[count].flags & (IS_DEF | IS_IMPLICIT)) == IS_DEF)
        count++;
    return count;
}

/* What a generic instruction's opcode wants at a position. */
static inline Slot instruction_slot(const Instruction *instruction, uint32_t position)
{
    const GenericSignature *signature = generic_signature(instruction->opcode);
    if (!signature->is_variadic)
        return position < signature->slot_count ? (Slot)signature->slots[position] : SLOT_OTHER;
    switch (signature - generic_signatures) {
    case SIGNATURE_PHI: return position && position % 2 == 0 ? SLOT_BLOCK : SLOT_T0;
    case SIGNATURE_MERGE: return position ? SLOT_T1 : SLOT_T0;
    case SIGNATURE_UNMERGE: return position + 1 == instruction->operand_count ? SLOT_T1 : SLOT_T0;
    default: return SLOT_OTHER;
    }
}

/* ---- Blocks ---- */

/* For messages: the number that the input gave it, if any. */
static inline uint32_t block_own_number(const Block *block)
{
    return block->notes ? block->notes->number : block->id;
}

/* After `previous`, or at the end if that is NULL. */
Block *block_create(Function *function, Block *previous);
void block_move_after(Block *block, Block *previous);
/* Erases its instructions too. Nothing may branch to it, and no PHI may name it. */
void block_erase(Block *block);
/* The caller knows that the edge is new; block_add_successor checks, in time linear in their number. */
void block_append_successor(Block *block, Block *successor);
void block_add_successor(Block *block, Block *successor);
void block_add_live_in(Block *block, Register physical);
/* Moves the instructions from `first` on (none if NULL) and the successors to a new block just after. */
Block *block_split(Block *block, Instruction *first);
/* Both are NULL where the position that they name is the end of the block. */
Instruction *block_first_terminator(const Block *block);
Instruction *block_first_after_phis(const Block *block);

#endif
