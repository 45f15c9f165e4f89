/* The operands of an instruction, and its memory operands. */
#ifndef MIR_OPERAND_H
#define MIR_OPERAND_H

#include "mir/module.h"
#include "support/wide.h"

typedef struct gisel_block Block;

/* The comment on each kind shows its MIR syntax, and the fields of Operand that hold its value. */
typedef enum OperandKind {
    OPERAND_REGISTER,
    OPERAND_IMMEDIATE,     /* 5, in `immediate` */
    OPERAND_INTEGER,       /* i32 5, in `wide` */
    OPERAND_FLOAT,         /* double 1.5: its bits in `wide`, a FloatFormat in `modifier` */
    OPERAND_CONDITION,     /* intpred(eq), in `immediate` */
    OPERAND_BLOCK,         /* %bb.1, in `block` */
    OPERAND_STACK,         /* %stack.0, in `index`; likewise the next three kinds */
    OPERAND_FIXED_STACK,   /* %fixed-stack.0 */
    OPERAND_JUMP_TABLE,    /* %jump-table.0 */
    OPERAND_CONSTANT_POOL, /* %const.0 */
    OPERAND_GLOBAL,        /* @name + 4, in `symbol` and `offset` */
    OPERAND_EXTERNAL,      /* &name: `text` has the bytes, without quotes or escapes */
    OPERAND_BLOCK_ADDRESS, /* blockaddress(@f, %ir-block.name), in `label` */
    OPERAND_INTRINSIC,     /* intrinsic(@llvm.name): `text` lacks the @ */
    OPERAND_SHUFFLE_MASK,  /* shufflemask(0, undef): `mask` has `offset` entries, with -1 for undef */
    OPERAND_REGISTER_MASK, /* csr, in `text` */
    OPERAND_METADATA,      /* !7, in `text` */
    OPERAND_OPAQUE,        /* Anything else, in `text`, printed as it was read. */
} OperandKind;

typedef enum FloatFormat {
    FLOAT_HALF,
    FLOAT_BFLOAT,
    FLOAT_SINGLE,
    FLOAT_DOUBLE,
    FLOAT_X87,
    FLOAT_QUAD,
    FLOAT_DOUBLE_DOUBLE,
} FloatFormat;

/* The flags of a register operand, as in LLVM's RegState. */
enum {
    IS_DEF = 1 << 0,
    IS_IMPLICIT = 1 << 1,
    IS_DEAD = 1 << 2,
    IS_KILLED = 1 << 3,
    IS_UNDEF = 1 << 4,
    IS_EARLY_CLOBBER = 1 << 5,
    IS_DEBUG_USE = 1 << 6, /* The operand is on the use list, but does not keep the definition alive. */
    IS_RENAMABLE = 1 << 7,
    IS_INTERNAL = 1 << 8,
    IS_TIED = 1 << 9, /* The use shares the register of operand `tied_to`, though no signature says so. */
};

typedef struct Operand {
    uint8_t kind;
    uint8_t modifier; /* A register's subregister index, or an address's target flag. */
    uint16_t flags;
    uint32_t position; /* The index in the instruction's `operands`; see operand_instruction. */
    union {
        struct {
            union {
                struct {
                    Register reg;
                    uint32_t tied_to;
                };
                Block *block;
            };
            /* The other uses of the virtual register, or the other PHI operands that name the block. */
            struct Operand *next_use, **previous_use;
        };
        uint64_t words[3]; /* The whole value, for copy_operand. */
        int64_t immediate;
        Wide wide;
        struct {
            int64_t offset;
            union {
                uint32_t index;
                Symbol *symbol;
                const Label *label;
                const int32_t *mask;
                Text text;
            };
        };
    };
} Operand;

/* Copies an operand, but for its position and its links, member by member. An operand is mostly copied just
 * after it is made, and a processor cannot forward several narrow stores to the wide loads of a plain
 * assignment, which therefore stall. */
static ALWAYS_INLINE void copy_operand(Operand *copy, Operand operand)
{
    copy->kind = operand.kind;
    copy->modifier = operand.modifier;
    copy->flags = operand.flags;
    if (operand.kind == OPERAND_REGISTER) {
        copy->reg = operand.reg;
        copy->tied_to = operand.tied_to;
        return;
    }
    copy->words[0] = operand.words[0];
    copy->words[1] = operand.words[1];
    copy->words[2] = operand.words[2];
}

static inline Operand register_operand(Register reg, unsigned flags)
{
    return (Operand){.kind = OPERAND_REGISTER, .flags = (uint16_t)flags, .reg = reg};
}

static inline Operand immediate_operand(int64_t value)
{
    return (Operand){.kind = OPERAND_IMMEDIATE, .immediate = value};
}

static inline Operand condition_operand(Condition condition)
{
    return (Operand){.kind = OPERAND_CONDITION, .immediate = condition};
}

static inline Operand block_operand(Block *block)
{
    return (Operand){.kind = OPERAND_BLOCK, .block = block};
}

static inline Operand index_operand(OperandKind kind, uint32_t index)
{
    return (Operand){.kind = (uint8_t)kind, .offset = 0, .index = index};
}

static inline Operand global_operand(Symbol *symbol)
{
    return (Operand){.kind = OPERAND_GLOBAL, .offset = 0, .symbol = symbol};
}

static inline Operand text_operand(OperandKind kind, Text text)
{
    return (Operand){.kind = (uint8_t)kind, .offset = 0, .text = text};
}

/* The memory ordering of an atomic access, numbered like LLVM's AtomicOrdering, which leaves 3 unused. */
typedef enum Ordering {
    ORDERING_NONE,
    ORDERING_UNORDERED,
    ORDERING_MONOTONIC,
    ORDERING_ACQUIRE = 4,
    ORDERING_RELEASE,
    ORDERING_ACQUIRE_RELEASE,
    ORDERING_SEQUENTIAL,
} Ordering;

enum {
    ACCESS_LOAD = 1 << 0,
    ACCESS_STORE = 1 << 1,
    ACCESS_VOLATILE = 1 << 2,
    ACCESS_NON_TEMPORAL = 1 << 3,
    ACCESS_DEREFERENCEABLE = 1 << 4,
    ACCESS_INVARIANT = 1 << 5,
};

/* The object that a memory operand is known to point into (LLVM's MachinePointerInfo). */
typedef enum MemBase {
    BASE_UNKNOWN,
    BASE_IR_VALUE,    /* %ir.name, with the spelling in `base_text` */
    BASE_GLOBAL,      /* @name, likewise */
    BASE_STACK,       /* %stack.N, with N in `base_index` */
    BASE_FIXED_STACK, /* %fixed-stack.N, likewise */
    BASE_OPAQUE,      /* Anything else, such as jump-table: `base_text` is printed verbatim. */
} MemBase;

/* The rare parts of a memory operand, which gisel only reads and prints. */
typedef struct MemOperandNotes {
    Text target_flags; /* The quoted strings before `load` or `store`. */
    Text scope;        /* The quoted string in syncscope(...). */
    Text metadata;     /* Such as `, !tbaa !5`. */
} MemOperandNotes;

/* LLVM's MachineMemOperand. Instructions share memory operands, so an attached one is never changed. */
typedef struct MemOperand {
    Type type;                                       /* NO_TYPE if the size is unknown. */
    int64_t offset;                                  /* In bytes from the base. */
    uint8_t flags, ordering, failure_ordering, base; /* ACCESS_* flags, two Orderings and a MemBase. */
    uint8_t base_alignment_log2;
    uint32_t address_space, base_index;
    Text base_text;
    const MemOperandNotes *notes;
    const struct MemOperand *next; /* The instruction's next memory operand, or NULL. */
} MemOperand;

/* Returns the alignment of base + offset in bytes: the lowest bit set in the offset or the base alignment. */
static inline uint64_t mem_operand_alignment(const MemOperand *access)
{
    uint64_t bits = (uint64_t)access->offset | (uint64_t)1 << access->base_alignment_log2;
    return bits & (0 - bits);
}

static inline MemOperand mem_operand_make(unsigned flags, Type type, uint64_t alignment)
{
    return (MemOperand){
        .type = type, .flags = (uint8_t)flags, .base_alignment_log2 = (uint8_t)floor_log2(alignment)};
}

/* Describes an access of `type` at `offset` bytes into `whole`. */
static inline MemOperand mem_operand_part(const MemOperand *whole, Type type, uint64_t offset)
{
    MemOperand part = *whole;
    part.type = type;
    part.offset = (int64_t)((uint64_t)part.offset + offset);
    part.next = NULL;
    if (part.base == BASE_UNKNOWN) { /* MIR has no offset without a base. */
        part.base_alignment_log2 = (uint8_t)floor_log2(mem_operand_alignment(&part));
        part.offset = 0;
    }
    return part;
}

#endif
