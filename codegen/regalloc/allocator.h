/* The data that the stages of the register allocator share. regalloc.c gives the overview.
 *
 * A *variable* is an SSA value together with all its copies. A variable is in at most one register at a time.
 * A live variable that is in no register is in its spill slot, or is a *constant*, which is rematerialized
 * instead. A register is *dirty* if its variable's slot may lack the value, so that eviction needs a store.
 * Registers are identified by their RegUnit, hence the name `unit`. The units of all banks are numbered
 * together, and a variable's class confines it to those of its own bank. */
#ifndef CODEGEN_REGALLOC_ALLOCATOR_H
#define CODEGEN_REGALLOC_ALLOCATOR_H

#include "codegen/target_codegen.h"
#include "mir/analysis/loops.h"

typedef struct RegVariable RegVariable;

/* A position numbers an instruction, or the start or end of a block, from 1 and in the order of the CfgNodes.
 * A next use in another block is given as the position of this block's end, plus the length of the shortest
 * path from there to the use. */
enum {
    DEAD = 0,                   /* The next use of a variable that has none. */
    LOOP_EXIT_LENGTH = 1 << 16, /* Makes any use after a loop seem farther than all uses within the loop. */
    MAX_DISTANCE = 1 << 28,     /* Stands for infinity, but can be added to without overflow. */
};

/* A factor that keeps rounding errors from deciding a comparison of two equal frequencies. */
#define ROUNDING_MARGIN 1.01F

/* The uses of a variable in one block other than the block of its definition. */
typedef struct UseSite {
    struct UseSite *next; /* Of the same variable. */
    RegVariable *variable;
    const CfgNode *node;
    uint32_t first, last; /* Positions. */
    struct UseSite
        *next_constant; /* The sites of all constants also form one list, in the order of the nodes. */
} UseSite;

struct RegVariable {
    RegVariable *next; /* All variables but the constants form a list, in the order of their definitions. */
    Instruction *def;  /* NULL for a PHI or a parameter. For a constant, the instruction to rematerialize. */
    const CfgNode *node; /* Of the definition; NULL for a constant. */
    /* While registers are assigned, a constant's `sites` is its next site, and `last_site` the one just
     * passed. */
    UseSite *sites, *last_site;
    uint32_t first, last;     /* The variable is not live outside these positions. */
    uint32_t first_local_use; /* The position of the first use in the defining block, or 0. */
    uint32_t phi_index;       /* Among the PHIs of its block. */
    bool is_constant, is_phi, is_used;
    uint8_t class_id; /* A class with `moves`. The variable may be in any of its allocatable registers. */

    uint8_t invariant_unit;   /* The invariant register that always holds this constant, or NO_UNIT. */
    RegVariable *remat_input; /* Another constant that this constant's `def` reads, or NULL. */

    /* Variables that PHIs connect form a web, whose members should share a register and a slot. */
    RegVariable *web;         /* The member that is defined first, called the root; NULL outside webs. */
    uint32_t live_members;    /* Of a root: a counter for next_uses.c. */
    bool interferes_with_web; /* The variable is live along with another member, so needs its own slot. */

    /* The state at the current position, while a block's registers are assigned. */
    bool crosses_call; /* The variable is live across some later call. */
    uint8_t unit;
    uint8_t entry_unit; /* The register at the block's start; NO_UNIT after an eviction. */
    uint32_t next_use;

    /* What guides the choice of a register. Each unit may be NO_UNIT. */
    uint8_t hint; /* The fixed register that a later instruction of this block wants the variable in. */
    uint8_t preferred_unit; /* The register for the whole function. In a web, only the root's counts. */
    bool has_been_assigned; /* `preferred_unit` is a register that the variable or its web has really had. */
    RegSet avoided_units;   /* The hints of other variables that are live along with this one. */
    RegVariable *tied_result; /* The variable that two-address instructions turn this one into, or NULL. */

    uint8_t def_unit;       /* Written by the definition; NO_UNIT for a spilled PHI. */
    bool is_always_spilled; /* The variable is in no live set, and crosses edges only in its slot. */
    bool needs_slot, is_stored_at_def;
    uint32_t slot;    /* The stack object, if `needs_slot`. */
    float store_cost; /* The frequency of the stores that are needed unless `is_stored_at_def`. */

    /* Scratch space for single stages. */
    uint32_t mark;        /* Equals the allocator's `last_mark` if the variable is in the current set. */
    uint32_t list_number; /* The index plus 1 in a list that is being worked on; otherwise 0. */
    uint32_t calls_after; /* The calls in the current block that follow the variable's last use. */
    RegVariable *next_slot_owner;
};

/* A register operand that the allocator must fill in, or make room for. `next_use`, `avoided_units`, `hint`
 * and `crosses_call` are those of the variable just after the instruction. */
typedef struct OperandInfo {
    RegVariable *variable;
    Operand *operand;
    RegSet avoided_units;
    uint32_t next_use;
    uint16_t tied_to;   /* Of a use: the index of the result that must get the same register, or NOT_TIED. */
    uint8_t fixed_unit; /* The only register that will do, or NO_UNIT. */
    uint8_t class_id;   /* The class that the instruction needs; 0 for a physical register. */
    uint8_t unit, hint;
    bool is_early_clobber, crosses_call;
} OperandInfo;

enum { NOT_TIED = UINT16_MAX };

typedef struct InstrInfo {
    struct InstrInfo *previous, *next;
    Instruction *instruction;
    uint32_t position;
    uint32_t next_call; /* The position of the block's first call from here on, or UINT32_MAX. */
    uint16_t def_count, count;
    RegSet clobbers;     /* An instruction with any counts as a call for `crosses_call`. */
    bool is_constrained; /* It has fixed or restricted registers, clobbers, early clobbers or several results.
                          */
    OperandInfo operands[]; /* Results first. */
} InstrInfo;

#define FOR_EACH_RESULT(result, instr) \
    for (OperandInfo *result = (instr)->operands; result < (instr)->operands + (instr)->def_count; result++)
#define FOR_EACH_SOURCE(source, instr)                                 \
    for (OperandInfo *source = (instr)->operands + (instr)->def_count; \
         source < (instr)->operands + (instr)->count; source++)

typedef struct LiveVariable {
    RegVariable *variable;
    uint32_t distance; /* From the start of the block to the next use. */
    bool crosses_call;
} LiveVariable;

/* What the registers hold at some position. */
typedef struct RegState {
    RegSet occupied, dirty;
    RegVariable **holders; /* By unit; valid for the occupied ones. */
} RegState;

typedef struct BlockInfo {
    InstrInfo *first_instr, *last_instr;
    uint32_t start, end, first_call; /* Positions. `first_call` is 0 if the block has no call. */
    uint32_t calls_before;           /* The number of earlier blocks that have a call. */
    LiveVariable *live;              /* The block's PHIs, and then the variables that are live into it. */
    uint32_t phi_count, live_count;  /* `live_count` includes the PHIs. */
    UseSite *constants;              /* The first use of any constant in this block or a later one. */
    /* Several indirect jumps lead here. Their edges cannot be split, so the block starts with empty
     * registers. */
    bool has_unsplittable_edges;
    bool reaches_call, precedes_save_point; /* See save_point.c. */

    RegState entry, exit;
    RegSet used;          /* The registers of `entry` whose variables the block reads before evicting them. */
    RegSet branch_units;  /* The registers that the block's branches read or write. */
    uint8_t *entry_units; /* By unit of `exit`: the `entry_unit` of its variable. */
    float *read_chances;  /* By unit of `entry`; see sink_reloads.c. */
} BlockInfo;

/* A dirty variable lost its register here, and needs a store unless it is stored at its definition. */
typedef struct Eviction {
    RegVariable *variable;
    const CfgNode *node;
    Instruction *after; /* Where the store goes; NULL for the start of the block. */
    uint8_t unit, entry_unit;
} Eviction;

/* A reload that was made before its variable had a slot. */
typedef struct Reload {
    Instruction *instruction;
    RegVariable *variable;
} Reload;

/* A location is a unit, or FIRST_SLOT plus the index of a stack object. As a source, NO_UNIT means the
 * variable's own slot, or rematerialization. */
enum { FIRST_SLOT = NO_UNIT + 1 };

/* One part of a parallel copy. The last three fields belong to parallel_copy.c. */
typedef struct PendingMove {
    uint32_t to, from; /* Locations. */
    RegVariable *variable;
    struct PendingMove *next_ready;
    bool is_done;
    bool reads_temporary; /* The source was saved in `from` to break a cycle. */
} PendingMove;

typedef struct LocationUse {
    uint32_t readers;    /* The moves that have yet to read the location. */
    PendingMove *writer; /* May be NULL. */
} LocationUse;

/* For parallel copies. Each is a stack object plus 1, or 0 until it is needed. */
typedef struct TemporarySlots {
    uint32_t to_break_cycle, to_free_register;
} TemporarySlots;

/* A variable that could be in a register at the start of a block. */
typedef struct EntryCandidate {
    RegVariable *variable;
    uint64_t eviction_score;
    float weight;      /* How often the variable arrives in a register, plus a bonus if the loop uses it. */
    RegUnit unit;      /* The register in which it mostly arrives, or NO_UNIT. */
    float unit_weight; /* How often it arrives in `unit`. */
    bool is_dirty;
} EntryCandidate;

typedef struct Allocator {
    Function *function;
    const TargetCodegen *codegen;
    Arena arena;
    LoopInfo loops;
    BlockInfo *blocks;         /* By node index, with a sentinel at the end. */
    RegVariable ***phi_inputs; /* By edge, and then by `phi_index`. */
    RegSet *edge_stores;       /* By edge: the registers that must be stored on it. */
    RegVariable *variables;
    HashSet constants;
    RegVariable **undefined; /* By class: the constant that stands for any undefined value, or NULL. */
    RegVariable *inert;      /* Stands in for a variable for which there is no memory. */
    RegVariable *invariant_constants[UNIT_COUNT];
    uint32_t position_count, last_mark;
    RegSet allocatable, call_clobbers;
    RegSet invariant;      /* The target's invariant registers that this function does not assign to. */
    RegSet callee_saved;   /* The allocatable registers that a call preserves. */
    uint64_t used_classes; /* A bit for each class that a variable has. Class 64 has bit 0. */
    uint32_t unit_limit;   /* All allocatable units are below this. */
    /* The callee-saved registers that are unused so far, if using one costs a save and a restore. */
    RegSet unsaved;
    /* Before this block, values stay out of callee-saved registers, so that an early return needs no frame.
     */
    const CfgNode *save_point;
    bool has_speculative_reloads; /* Some entry state has a variable that not every edge may bring along. */

    /* The block whose registers are being assigned. */
    const CfgNode *node;
    InstrInfo *instr;
    uint32_t position;
    RegState state;
    RegVariable *holders[UNIT_COUNT];        /* The storage for `state.holders`. */
    Instruction *last_reference[UNIT_COUNT]; /* The block's last instruction to name each, or NULL. */
    RegSet used;                             /* Becomes the BlockInfo's `used`. */
    ARRAY(RegVariable *) live_outs;          /* Those whose `next_use` must be reset, including constants. */
    ARRAY(EntryCandidate) candidates;

    /* The insertion point for new instructions. */
    Block *block;
    Instruction *before;

    ARRAY(Eviction) evictions;
    ARRAY(Reload) reloads;
    ARRAY(PendingMove) moves;
    ARRAY(LocationUse) location_uses;
    TemporarySlots *temporary_slots; /* By class. */
} Allocator;

static inline BlockInfo *block_info(const Allocator *a, const CfgNode *node)
{
    return &a->blocks[node->index];
}

static inline RegVariable **phi_inputs(const Allocator *a, const CfgEdge *edge)
{
    return a->phi_inputs[edge - a->loops.edges];
}

/* The allocatable members of a class. */
static inline RegSet class_units(const Allocator *a, unsigned class_id)
{
    return a->codegen->classes.items[class_id].units & a->allocatable;
}

static inline RegSet variable_units(const Allocator *a, const RegVariable *variable)
{
    return class_units(a, variable->class_id);
}

static inline bool is_undefined(const Allocator *a, const RegVariable *variable)
{
    return variable == a->undefined[variable->class_id];
}

/* Whether the tied source may be exchanged with the source after it. */
static inline bool can_commute(const InstrInfo *instr, const OperandInfo *tied)
{
    return tied + 1 < instr->operands + instr->count && instruction_is(instr->instruction, COMMUTES);
}

/* Records, for sink_reloads, that the current block reads the variable. */
static inline void note_read(Allocator *a, const RegVariable *variable)
{
    a->used |= unit_bit(variable->entry_unit);
}

/* An `asm goto` ends its block, which leaves no place for a store after it. */
static inline bool can_store_at_def(const RegVariable *variable)
{
    return !variable->def || variable->def->opcode != INLINEASM_BR;
}

/* After a second return from setjmp, the code may read a variable that liveness analysis considered dead.
 * longjmp restores the callee-saved registers but no spill slot, so such a function does not share slots. */
static inline bool may_share_slots(const Allocator *a)
{
    return !a->function->exposes_returns_twice;
}

/* A variable in no web is its own root. */
static inline RegVariable *web_root(RegVariable *variable)
{
    return variable->web ? variable->web : variable;
}

/* The last variable of the chain of two-address instructions that this variable starts. */
static inline RegVariable *end_of_ties(RegVariable *variable)
{
    return variable->tied_result ? variable->tied_result : variable;
}

/* The variable that has the `slot` and `needs_slot` for this one. */
static inline RegVariable *slot_owner(RegVariable *variable)
{
    return variable->interferes_with_web ? variable : web_root(variable);
}

/* Whether the PHI has no register at the start of its block, so that its inputs must go to its slot. */
static inline bool is_spilled_phi(const RegVariable *phi)
{
    return phi->is_used && phi->def_unit == NO_UNIT;
}

/* Returns what an edge adds to a next-use distance. An edge is unlikely if under an eighth of its source's
 * executions take it. UNLIKELY_LENGTH makes the uses behind such an edge seem farther than the uses in a
 * likely successor of typical length. */
static inline uint32_t edge_length(const CfgEdge *edge)
{
    enum { UNLIKELY_ODDS = 8, UNLIKELY_LENGTH = 64 };
    if (is_exit_edge(edge))
        return LOOP_EXIT_LENGTH;
    return edge->frequency * (float)UNLIKELY_ODDS < edge->from->frequency ? UNLIKELY_LENGTH : 0;
}

/* Whether a next use, seen from the current position, comes without leaving a loop. */
static inline bool is_within_loop(const Allocator *a, uint32_t next_use)
{
    return next_use - a->position < LOOP_EXIT_LENGTH;
}

/* Returns NO_UNIT if the variable is in no register. */
static inline RegUnit find_unit(const RegState *state, const RegVariable *variable)
{
    FOR_EACH_UNIT (unit, state->occupied)
        if (state->holders[unit] == variable)
            return unit;
    return NO_UNIT;
}

static inline bool state_has(const RegState *state, RegUnit unit, const RegVariable *variable)
{
    return (state->occupied & unit_bit(unit)) && state->holders[unit] == variable;
}

/* Translates a variable of the edge's destination to its source: a PHI becomes its input. */
static inline RegVariable *incoming_variable(const Allocator *a, const CfgEdge *edge, RegVariable *variable)
{
    return variable->is_phi && variable->node == edge->to ? phi_inputs(a, edge)[variable->phi_index]
                                                          : variable;
}

/* Whether the block simply goes on with the registers that its only predecessor leaves. */
static inline bool inherits_state(const Allocator *a, const CfgNode *node)
{
    return node->in_count == 1 && !block_info(a, node)->phi_count;
}

static inline bool loop_has_call(const Allocator *a, const CfgNode *header)
{
    return a->blocks[header->loop_end - a->loops.nodes].calls_before > block_info(a, header)->calls_before;
}

/* Narrows `units` to the preferred ones, unless none would be left. */
static inline RegSet prefer(RegSet units, RegSet preferred)
{
    return units & preferred ? units & preferred : units;
}

/* The stages, in order. Those that return a value return false after an error. assign_registers runs all that
 * follow it, and the four from find_next_uses to leave_block run on one block at a time. */
bool lower_cross_copies(Function *function);
bool prepare_edges(Function *function);
bool assign_registers(Function *function);
bool collect_variables(Allocator *a);
bool find_liveness(Allocator *a);
void form_webs(Allocator *a);
void choose_save_point(Allocator *a);
void find_next_uses(Allocator *a);
void enter_block(Allocator *a);
void assign_instruction(Allocator *a);
void leave_block(Allocator *a);
void sink_reloads(Allocator *a);
bool place_spills(Allocator *a);
void resolve_edges(Allocator *a);

/* variables.c and remat.c. Without memory, those that return a variable return `a->inert`. */
RegVariable *variable_create(Allocator *a, unsigned class_id);
/* Returns the constant that the instruction defines, or NULL if the instruction cannot be rematerialized. */
RegVariable *find_constant(Allocator *a, Instruction *instruction, RegVariable *const *of_register);
RegVariable *invariant_constant(Allocator *a, Register physical);
RegVariable *undefined_constant(Allocator *a, unsigned class_id);
/* Sets the constant's `next_use` as of the end of the current block, and adds the constant to `live_outs`. */
void track_constant(Allocator *a, RegVariable *constant);
void rematerialize(Allocator *a, const RegVariable *constant, RegUnit unit);

/* choose_register.c. The first four change the state, and emit nothing. */
void occupy(Allocator *a, RegUnit unit, RegVariable *variable, bool is_dirty);
void vacate(Allocator *a, RegUnit unit);
/* Frees the register if it is occupied, and records the store that a dirty variable needs. */
void evict(Allocator *a, RegUnit unit);
void relocate(Allocator *a, RegUnit from, RegUnit to);
/* Copies the register's variable to a free callee-saved register, if there is one and the variable crosses a
 * call. */
void move_to_callee_saved(Allocator *a, RegUnit unit);
/* The higher the score, the less is lost if the variable has no register at `position`. */
uint64_t eviction_score(const RegVariable *variable, bool is_dirty, uint32_t position);
/* Returns the register that would save the operand's variable a copy, or NO_UNIT. */
RegUnit desired_unit(const OperandInfo *operand);
/* Returns the best of the `allowed` registers for the operand. The caller must evict what that register
 * holds. */
RegUnit choose_unit(const Allocator *a, const OperandInfo *operand, RegSet allowed);

/* assign.c and constraints.c. */
/* Gives the variables that the instruction reads the next uses that they have after it. */
void advance_sources(const InstrInfo *instr);
/* Writes the chosen registers into the current instruction, and occupies those of its results, which are
 * free. */
void rewrite_instruction(Allocator *a);
void assign_constrained_instruction(Allocator *a);

/* parallel_copy.c and spills.c. Instructions go to the allocator's insertion point. */
void emit_def(Allocator *a, Instruction *instruction, RegUnit written_unit);
void emit_copy(Allocator *a, unsigned class_id, RegUnit to, RegUnit from);
/* Reloads or rematerializes the variable. */
void emit_load(Allocator *a, RegUnit to, RegVariable *variable);
void emit_store(Allocator *a, unsigned class_id, uint32_t object, RegUnit from);
void add_move(Allocator *a, uint32_t to, uint32_t from, RegVariable *variable);
/* Emits the added moves as if all happened at once. The `kept` registers are not used as temporaries. */
void emit_parallel_copy(Allocator *a, RegSet kept);

#endif
