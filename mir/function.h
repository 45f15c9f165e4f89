/* A machine function: blocks of linked instructions, over a dense table of virtual registers.
 *
 * Everything lives in the function's arena. Instructions never move and their memory is not reused, so a
 * worklist may hold an erased instruction. Every change goes through the functions here, which maintain the
 * use lists and record the changed instructions. When memory runs out they fail the context and return the
 * function's "inert" block or instruction: a dummy that ignores changes, so that a pass need not test every
 * call. The "notes" structures hold what a MIR file said and only the printer and diagnostics need.
 *
 * No pass may depend on the numbers of registers or blocks, nor on the order of a use list: none of these
 * survives a trip through text, and stopping after a pass must not change the result. */
#ifndef MIR_FUNCTION_H
#define MIR_FUNCTION_H

#include "mir/metadata.h"
#include "mir/operand.h"

typedef struct gisel_instruction Instruction;
typedef ARRAY(Instruction *) InstructionList;
/* The YAML that an object was read from, so that the printer can repeat the keys that gisel ignores. */
typedef struct Field Field;

/* Instruction flags (LLVM's MIFlag), in the order in which MIR prints them. */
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

/* Where an instruction came from. The instructions that replace it inherit its origin. */
typedef struct Origin {
    uint32_t offset;         /* The position in the function's `source`. */
    uint32_t debug_location; /* A MetadataReference, or INLINE_LOCATION | an index into `inline_locations`. */
} Origin;

#define INLINE_LOCATION 0x80000000U

struct gisel_instruction {
    Instruction *previous, *next;
    Block *block;             /* NULL before the instruction is inserted, and after it is erased. */
    const MemOperand *access; /* The first memory operand, or NULL. */
    Origin origin;
    uint32_t notes;      /* 1 + an index into the function's `instruction_notes`, or 0. */
    uint32_t properties; /* Those of the opcode, repeated here because every pass tests them. */
    uint16_t opcode;
    bool is_queued;  /* The instruction is in the function's `changes`. */
    bool is_bundled; /* The instruction is in a bundle with its predecessor. */
    uint32_t flags;
    uint32_t operand_count, capacity;
    Operand operands[]; /* Results first. */
};

typedef struct Edge {
    Block *block;
    uint32_t probability; /* Out of 2^31, or UNKNOWN_PROBABILITY. */
} Edge;

#define UNKNOWN_PROBABILITY UINT32_MAX

typedef struct BlockNotes {
    uint32_t number; /* The N of `bb.N`. */
    uint32_t offset; /* The position of the label in the function's `source`. */
    /* The text listed no successors, and the block's opaque last instruction may or may not fall through. */
    bool has_guessed_successors;
    ARRAY(Text) attributes; /* Such as `call-frame-size 8`. */
    ARRAY(Text) lane_masks; /* Entry i belongs to live-in i; later live-ins have no mask. */
} BlockNotes;

struct gisel_block {
    Block *previous, *next;
    Instruction *first, *last;
    Function *function;
    uint32_t id;  /* An index for side tables, below the function's `block_count`. */
    Text ir_name; /* The name of the corresponding IR block, as spelled after the %; or empty. */
    bool is_ir_address_taken, is_address_taken, is_landing_pad, is_inline_asm_target;
    uint32_t alignment;
    ARRAY(Edge) successors; /* Without duplicates. Passes change them only through the block_* functions. */
    ARRAY(Register) live_ins;
    Operand *phi_uses; /* The list of PHI operands that name this block as a predecessor. */
    BlockNotes *notes; /* NULL unless the block was read from MIR. */
};

typedef struct VirtualRegister {
    Type type;
    Instruction *def;
    Operand *first_use;
    uint32_t use_count; /* Debug uses do not count. */
    uint16_t bank, class_id;
} VirtualRegister;

typedef struct RegisterNotes {
    uint32_t number; /* The N of `%N`. */
    const Field *yaml;
} RegisterNotes;

typedef struct FrameObject {
    Text name; /* The name of the alloca, if it needs no quotes. */
    uint64_t size, alignment;
    int64_t offset;
    bool is_variable_sized, is_spill_slot, is_immutable, is_aliased;
    bool is_protector; /* The object holds the stack protector's copy of the guard. */
    const Field *yaml;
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
    Register physical, copy; /* `copy` is the virtual register that receives the value, or NO_REGISTER. */
} LiveIn;

struct gisel_function {
    Context *context;
    Module *module;
    const Target *target;
    Arena arena;
    Symbol *symbol;
    const Source *source; /* The IR or MIR file that diagnostics point into. */
    uint32_t source_offset;
    uint32_t alignment;
    uint64_t frame_size; /* In bytes; valid once `has_frame` is set. */

    bool is_legalized, has_banks, is_selected, tracks_liveness;
    bool has_calls, has_va_start, is_frame_address_taken, is_return_address_taken;
    /* The function calls setjmp or the like, so control may come back by an edge that the CFG lacks. */
    bool exposes_returns_twice;
    bool has_tail_call;
    bool has_frame;     /* The frame is laid out: stack objects have offsets, and no operand names them. */
    bool is_finished;   /* The last pass has run, so the passes after allocation must not run again. */
    bool is_unverified; /* The API or a user's target has changed the function since it was last verified. */
    bool has_left_ssa;  /* A register may have several definitions, of which `def` is just one. */
    bool has_failed_isel; /* A pass has failed under -global-isel-abort=0 or 2, so all passes skip it. */
    bool is_bisected_out; /* -opt-bisect-limit leaves out the pass that is running. */
    bool keeps_numbers;   /* No pass has run since reading, so registers print with their original numbers. */

    /* The function's LLVM IR, from the first pass on IR until the translator has consumed it; otherwise NULL.
     */
    struct IrFunction *ir;
    Arena ir_arena;

    Block *first, *last;
    uint32_t block_count;
    /* The analyses of the control-flow graph that were made since it last changed, or NULL. Each function
     * here that changes blocks or edges resets this. See mir/analysis/control_flow.h. */
    struct FlowAnalyses *flow;
    ARRAY(VirtualRegister) registers;    /* Entry 0 is a dummy: no type, no definition and no uses. */
    ARRAY(Text) register_names;          /* Indexed like `registers`, but possibly shorter. */
    ARRAY(RegisterNotes) register_notes; /* Likewise; only registers that were read from MIR have notes. */
    ARRAY(LiveIn) live_ins;
    ARRAY(FrameObject) stack, fixed_stack; /* A fixed object is at a given offset, as a stack argument is. */
    ARRAY(JumpTable) jump_tables;
    ARRAY(PoolConstant) constant_pool;
    ARRAY(Text) inline_locations;  /* !DILocation nodes that have no number in the module's metadata. */
    ARRAY(Text) instruction_notes; /* The MIR text after instructions' operands, such as `pcsections !3`. */
    const Field *yaml;

    /* While `records_changes` is set, each inserted or changed instruction joins the worklist `changes`. */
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

/* Returns NULL when memory runs out. */
Function *function_create(Module *module, Symbol *symbol);
void function_destroy(Function *function);
/* Returns false at -O0, and for a function that is marked optnone. */
static inline bool function_is_optimized(const Function *function)
{
    return function->module->optimization_level > 0 && !function->symbol->is_optnone &&
           !function->is_bisected_out;
}

/* Both return the index of the new object. */
uint32_t frame_add_object(Function *function, uint64_t size, uint64_t alignment);
uint32_t frame_add_fixed_object(Function *function, int64_t offset, uint64_t size, uint64_t alignment);
/* Raises the size and alignment of a stack object to at least these values. */
void frame_grow_object(Function *function, uint32_t index, uint64_t size, uint64_t alignment);
/* Returns the stack object that holds the stack protector's copy of the guard, or NULL. */
FrameObject *frame_protector(const Function *function);
/* Returns the text of the !DILocation for an Origin's `debug_location`; empty if there is none. */
Text debug_location_node(const Function *function, uint32_t debug_location);

static inline Register register_create(Function *function, Type type)
{
    if (!ARRAY_PUSH(&function->arena, function->registers, (VirtualRegister){.type = type}))
        return NO_REGISTER;
    return function->registers.count - 1;
}

/* All physical registers map to the dummy entry 0. Creating a register invalidates the returned pointer. */
static inline VirtualRegister *register_info(const Function *function, Register reg)
{
    return &function->registers.items[is_physical(reg) ? 0 : reg];
}

static inline Type register_type(const Function *function, Register reg)
{
    return register_info(function, reg)->type;
}

/* Never returns NULL: an undefined register yields the inert instruction, whose opcode matches nothing. */
static inline Instruction *register_def(const Function *function, Register reg)
{
    Instruction *def = register_info(function, reg)->def;
    return def ? def : function->inert_instruction;
}

/* Returns the class that a virtual register has, or that selection will give it; 0 if no class fits. */
static inline unsigned class_of(const Function *function, Register reg)
{
    const VirtualRegister *info = register_info(function, reg);
    return info->class_id ? info->class_id : class_for_type(function->target, info->type, info->bank);
}

static inline uint32_t register_use_count(const Function *function, Register reg)
{
    return register_info(function, reg)->use_count;
}

/* Replaces every use of `old`. An unnamed replacement also inherits the name of `old`. */
void register_replace(Function *function, Register old, Register replacement);

/* Creates an instruction that is in no block yet and has room for `capacity` operands. */
Instruction *instruction_create(Function *function, Opcode opcode, size_t capacity);
/* Both place the instruction before `before`, or at the end of the block if `before` is NULL. */
void instruction_insert(Instruction *instruction, Block *block, Instruction *before);
void instruction_move(Instruction *instruction, Block *block, Instruction *before);
/* Creates an instruction and inserts it. */
Instruction *instruction_create_in(Block *block, Instruction *before, Opcode opcode, size_t capacity,
                                   Origin origin);
/* Unlinks the instruction from its block and from the use lists. Its operands stay readable. */
void instruction_erase(Function *function, Instruction *instruction);
/* Erases the instruction and, transitively, the definitions of its sources that become dead. */
void instruction_erase_tree(Function *function, Instruction *instruction);
bool instruction_has_no_effect(const Function *function, const Instruction *instruction);

/* Tests whether the instruction has no side effects and no used results. This is instruction_has_no_effect
 * with inline tests of the opcode and the first result, which settle most cases. */
static inline bool instruction_is_dead(const Function *function, const Instruction *instruction)
{
    const Operand *first = instruction->operands;
    if (instruction->properties & HAS_SIDE_EFFECTS)
        return false;
    if (instruction->operand_count && (first->flags & IS_DEF) && register_use_count(function, first->reg))
        return false;
    return instruction_has_no_effect(function, instruction);
}

void function_erase_dead_code(Function *function);

/* Empties the worklist `changes`. */
static inline void function_forget_changes(Function *function)
{
    while (function->changes.count)
        function->changes.items[--function->changes.count]->is_queued = false;
}

void instruction_set_opcode(Function *function, Instruction *instruction, Opcode opcode);
/* Gives the instruction another opcode and other operands, for which it must have the capacity. */
void instruction_rewrite(Function *function, Instruction *instruction, Opcode opcode, const Operand *operands,
                         uint32_t count);
void instruction_set_mem_operand(Function *function, Instruction *instruction, MemOperand access);
void instruction_set_operand(Function *function, Instruction *instruction, uint32_t position,
                             Operand operand);
void instruction_set_register(Function *function, Instruction *instruction, uint32_t position, Register reg);
/* Removes `count` operands at `position`, and fills the gap with the last operands. */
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

/* Like link_register for any kind of operand; a PHI's block operand joins the block's `phi_uses`. */
void link_operand(Function *function, Instruction *instruction, Operand *operand);

/* The add_* functions append an operand. They do nothing to a full instruction, such as the inert one. */
static ALWAYS_INLINE void add_operand(Function *function, Instruction *instruction, Operand operand)
{
    if (UNLIKELY(instruction->operand_count == instruction->capacity))
        return;
    Operand *added = &instruction->operands[instruction->operand_count];
    copy_operand(added, operand);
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

/* Creates a virtual register, appends it as a result, and returns it. */
static inline Register add_result(Function *function, Instruction *instruction, Type type)
{
    Register reg = register_create(function, type);
    add_def(function, instruction, reg);
    return reg;
}

/* Returns the instruction that contains the operand. */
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

static inline uint32_t opcode_properties(const Target *target, Opcode opcode)
{
    return opcode < FIRST_TARGET_OPCODE ? shared_opcodes[opcode].properties
                                        : target_opcode(target, opcode)->properties;
}

/* Tests whether the opcode, shared or the target's, has any of the properties of mir/opcode.h. */
static inline bool instruction_is(const Instruction *instruction, unsigned properties)
{
    return instruction->properties & properties;
}

/* Like generic_signature, but without a look at the table of opcodes. */
static inline const GenericSignature *generic_signature_of(const Instruction *instruction)
{
    return &generic_signatures[instruction->properties >> PROPERTY_BITS];
}

/* A tail call both calls and returns: the callee returns in place of the caller. */
static inline bool instruction_is_tail_call(const Instruction *instruction)
{
    return instruction_is(instruction, CALLS) && instruction_is(instruction, RETURNS);
}

static inline bool instruction_is_phi(const Instruction *instruction)
{
    return instruction->opcode == G_PHI || instruction->opcode == PHI;
}

/* Counts the explicit results. */
static inline uint32_t instruction_def_count(const Instruction *instruction)
{
    uint32_t count = 0;
    while (count < instruction->operand_count && instruction->operands[count].kind == OPERAND_REGISTER &&
           (instruction->operands[count].flags & (IS_DEF | IS_IMPLICIT)) == IS_DEF)
        count++;
    return count;
}

/* Returns the kind of operand that the signature of a generic instruction expects at a position. */
static inline Slot instruction_slot(const Instruction *instruction, uint32_t position)
{
    return signature_slot(generic_signature_of(instruction), instruction->operand_count, position);
}

/* Returns the number for diagnostics: the block's number in the MIR file, if it came from one. */
static inline uint32_t block_own_number(const Block *block)
{
    return block->notes ? block->notes->number : block->id;
}

/* Creates a block after `previous`, or at the end of the function if `previous` is NULL. */
Block *block_create(Function *function, Block *previous);
void block_move_after(Block *block, Block *previous);
/* Erases the block and its instructions. No branch or PHI may still name the block. */
void block_erase(Block *block);
/* block_append_successor requires a new edge; block_add_successor searches the successors for a duplicate. */
void block_append_successor(Block *block, Block *successor);
void block_add_successor(Block *block, Block *successor);
/* Makes the edge at `position` lead to `successor`, with the probability that it had. */
void block_set_successor(Block *block, uint32_t position, Block *successor);
/* Both make the probabilities of the remaining edges unknown, if they drop any edge. */
void block_truncate_successors(Block *block, uint32_t count);
void block_remove_successor(Block *block, const Block *successor);
/* Replaces the successors of `to` by those of `from`, which is left with none. PHIs are not updated. */
void block_move_successors(Block *from, Block *to);
void block_add_live_in(Block *block, Register physical);
/* Moves the instructions from `first` on (none if NULL) and the successors to a new block just after. */
Block *block_split(Block *block, Instruction *first);
/* Both return NULL if the block has no such instruction, which as an insertion point means its end. */
Instruction *block_first_terminator(const Block *block);
Instruction *block_first_after_phis(const Block *block);

#endif
