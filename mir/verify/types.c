/* Verifies the types, immediates and memory operands of generic instructions. The tables at the end give the
 * kinds of type that each type index may have, and a function that checks how the types relate. */
#include "mir/verify/verifier.h"

#include "support/limits.h"

/* The four kinds of type, and sets of them. An omitted entry of a table, which is 0, stands for NUMBERS. */
enum {
    SCALAR = 1,
    POINTER = 2,
    SCALAR_VECTOR = 4,
    POINTER_VECTOR = 8,
    NUMBERS = SCALAR | SCALAR_VECTOR,
    POINTERS = POINTER | POINTER_VECTOR,
    ELEMENT = SCALAR | POINTER,
    VECTOR = SCALAR_VECTOR | POINTER_VECTOR,
    ANY = ELEMENT | VECTOR,
    ANY_LANES = 16, /* This type index of a lanewise opcode may be a scalar beside vectors. */
};

static const char *const kind_names[ANY + 1] = {
    [SCALAR] = "a scalar",
    [POINTER] = "a pointer",
    [SCALAR_VECTOR] = "a vector of scalars",
    [NUMBERS] = "a scalar or a vector of scalars",
    [POINTERS] = "a pointer or a vector of pointers",
    [ELEMENT] = "a scalar or a pointer",
    [VECTOR] = "a vector",
};

/* The instruction that is being checked, with the type of each type index. */
typedef struct TypedInstr {
    const Verifier *verifier;
    const Instruction *instruction;
    Type types[MOST_TYPE_INDICES];
    int64_t immediate; /* The last immediate operand. */
} TypedInstr;

static bool require(const TypedInstr *typed, bool holds, const char *rule)
{
    return holds || violation(typed->verifier, "%s", rule);
}

static bool immediate_within(const TypedInstr *typed, uint32_t position, int64_t least, int64_t most)
{
    int64_t value = typed->instruction->operands[position].immediate;
    return (value >= least && value <= most) ||
           violation(typed->verifier, "operand %u must be from %lld to %lld", position, (long long)least,
                     (long long)most);
}

static bool have_same_lanes(Type a, Type b)
{
    return type_with_element(a, NO_TYPE) == type_with_element(b, NO_TYPE);
}

/* Tests whether `count` values of type `part` have the size of `whole`. */
static bool fills(Type part, uint64_t count, Type whole)
{
    return type_bits(part) * count == type_bits(whole) && type_is_scalable(part) == type_is_scalable(whole);
}

/* The functions from here to the tables are the `holds` checks of a TypeRule. Each is named after what a
 * valid instruction does, and reports a violation otherwise. Operand positions count from the results. */
static bool constant_fits(const TypedInstr *typed)
{
    return require(typed, typed->instruction->operands[1].wide.bits == type_element_bits(typed->types[0]),
                   "the constant must have the size of the result");
}

static bool widens(const TypedInstr *typed)
{
    return require(typed, type_element_bits(typed->types[0]) > type_element_bits(typed->types[1]),
                   "the result must be wider than the source");
}

static bool narrows(const TypedInstr *typed)
{
    return require(typed, type_element_bits(typed->types[0]) < type_element_bits(typed->types[1]),
                   "the result must be narrower than the source");
}

static bool keeps_bits(const TypedInstr *typed)
{
    Type to = typed->types[0], from = typed->types[1];
    return require(typed, fills(from, 1, to), "a bitcast cannot change the size") &&
           require(typed, to != from, "a bitcast must change the type") &&
           require(typed, type_is_pointer(to) == type_is_pointer(from),
                   "a bitcast cannot make or unmake a pointer");
}

static bool changes_space(const TypedInstr *typed)
{
    return require(typed, type_address_space(typed->types[0]) != type_address_space(typed->types[1]),
                   "the address spaces must differ");
}

/* LLVM 14 wrote offsets of any width, and left them to the legalizer. */
static bool adds_index(const TypedInstr *typed)
{
    const Function *function = typed->verifier->function;
    return require(typed,
                   !function->is_legalized ||
                       typed->types[1] == layout_index_type(&function->module->layout, typed->types[0]),
                   "after legalization, the offset must have the index size of the pointer");
}

static bool extends_low_bits(const TypedInstr *typed)
{
    return immediate_within(typed, 2, 1, (int64_t)type_element_bits(typed->types[0]) - 1);
}

static bool takes_alignment(const TypedInstr *typed)
{
    uint64_t alignment = (uint64_t)typed->immediate;
    return require(
        typed,
        alignment <= LIMIT_ALIGNMENT &&
            (is_power_of_two(alignment) || (!alignment && typed->instruction->opcode != G_ASSERT_ALIGN)),
        "the alignment must be a power of two, up to the limit of 2^32");
}

static bool takes_scale(const TypedInstr *typed)
{
    return immediate_within(typed, 3, 0, type_element_bits(typed->types[0]));
}

static bool swaps_bytes(const TypedInstr *typed)
{
    return require(typed, type_element_bits(typed->types[0]) % 8 == 0, "only whole bytes can be swapped");
}

static bool compares(const TypedInstr *typed)
{
    bool is_float = typed->instruction->opcode == G_FCMP;
    return require(typed, (typed->instruction->operands[1].immediate <= FCMP_TRUE) == is_float,
                   "G_ICMP takes an intpred, and G_FCMP a floatpred");
}

static bool compares_three_ways(const TypedInstr *typed)
{
    return require(typed, type_element_bits(typed->types[0]) >= 2, "the result needs at least two bits");
}

static bool tests_class(const TypedInstr *typed)
{
    enum { ALL_CLASSES = 0x3ff }; /* The ten bits of LLVM's FPClassTest. */
    return immediate_within(typed, 2, 0, ALL_CLASSES);
}

static bool merges(const TypedInstr *typed)
{
    return require(typed, fills(typed->types[1], typed->instruction->operand_count - 1, typed->types[0]),
                   "the sizes of the parts must add up to that of the whole");
}

static bool has_same_elements(const TypedInstr *typed)
{
    return require(typed, type_element(typed->types[0]) == type_element(typed->types[1]),
                   "the types of the lanes must agree");
}

static bool merges_lanes(const TypedInstr *typed)
{
    return has_same_elements(typed) && merges(typed);
}

static bool truncates_lanes(const TypedInstr *typed)
{
    return narrows(typed) &&
           require(typed, type_lanes(typed->types[0]) == typed->instruction->operand_count - 1,
                   "there must be one source for each lane");
}

static bool unmerges(const TypedInstr *typed)
{
    Type part = typed->types[0], whole = typed->types[1];
    bool keeps_lanes =
        type_element(part) == type_element(whole) ||
        (type_is_pointer(type_element(whole)) && type_element_bits(part) == type_element_bits(whole));
    return require(typed, fills(part, typed->instruction->operand_count - 1, whole),
                   "the sizes of the parts must add up to that of the whole") &&
           require(typed, !type_is_vector(part) || (type_is_vector(whole) && keeps_lanes),
                   "only a vector with the same type of lane splits into vectors");
}

/* Checks that `part` bits fit within `whole` bits, at the offset that the operand at `position` gives. */
static bool is_within(const TypedInstr *typed, uint32_t part, uint32_t whole, uint32_t position)
{
    return require(typed, part < whole, "the part must be smaller than the whole") &&
           immediate_within(typed, position, 0, whole - part);
}

static bool extracts_bits(const TypedInstr *typed)
{
    return is_within(typed, type_bits(typed->types[0]), type_bits(typed->types[1]), 2);
}

static bool inserts_bits(const TypedInstr *typed)
{
    return is_within(typed, type_bits(typed->types[1]), type_bits(typed->types[0]), 3);
}

/* The length of a scalable vector is unknown, so any index of a fixed subvector in it is allowed. */
static bool is_subvector(const TypedInstr *typed, Type part, Type whole, uint32_t position)
{
    int64_t most = type_is_scalable(whole) && !type_is_scalable(part)
                       ? LIMIT_LANES
                       : (int64_t)type_lanes(whole) - type_lanes(part);
    return has_same_elements(typed) && immediate_within(typed, position, 0, most) &&
           require(typed, typed->immediate % type_lanes(part) == 0,
                   "the index must be a multiple of the subvector's length");
}

static bool extracts_lanes(const TypedInstr *typed)
{
    return is_subvector(typed, typed->types[0], typed->types[1], 2);
}

static bool inserts_lanes(const TypedInstr *typed)
{
    return is_subvector(typed, typed->types[1], typed->types[0], 3);
}

/* Up to LLVM 21, a vector of one lane was shuffled as a scalar. */
static bool shuffles(const TypedInstr *typed)
{
    const Operand *mask = &typed->instruction->operands[3];
    if (!has_same_elements(typed) || !require(typed, mask->offset == type_lanes(typed->types[0]),
                                              "the mask must have one entry for each lane of the result"))
        return false;
    for (int64_t i = 0; i < mask->offset; i++)
        if (mask->mask[i] >= 2 * (int64_t)type_lanes(typed->types[1]))
            return require(typed, false, "the mask must pick lanes of the two sources");
    return true;
}

static bool splats(const TypedInstr *typed)
{
    return require(typed, type_element_bits(typed->types[0]) <= type_bits(typed->types[1]),
                   "the source must be at least as wide as a lane") &&
           ((type_is_scalar(typed->types[1]) && type_is_scalar(type_element(typed->types[0]))) ||
            has_same_elements(typed));
}

static bool reduces_in_order(const TypedInstr *typed)
{
    return has_same_elements(typed) && require(typed, type_element(typed->types[2]) == typed->types[0],
                                               "the types of the lanes must agree");
}

static bool compresses(const TypedInstr *typed)
{
    return require(typed, have_same_lanes(typed->types[0], typed->types[1]),
                   "the mask must have one entry for each lane of the result");
}

/* `first` and `second` are the required directions of the memory operands; `second` is 0 if there is one. */
static bool has_mem_operands(const TypedInstr *typed, unsigned first, unsigned second)
{
    static const char *const rules[] = {[ACCESS_LOAD] = "this opcode needs one memory operand, a load",
                                        [ACCESS_STORE] = "this opcode needs one memory operand, a store",
                                        [ACCESS_LOAD | ACCESS_STORE] =
                                            "this opcode needs one memory operand, a 'load store'"};
    const MemOperand *access = typed->instruction->access, *next = access ? access->next : NULL;
    bool has_first = access && (access->flags & first) == first;
    if (!second)
        return require(typed, has_first && !next, rules[first]);
    return require(typed, has_first && next && (next->flags & second) && !next->next,
                   "this opcode needs two memory operands, a store and then a load");
}

static bool accesses_value(const TypedInstr *typed, unsigned direction, Type value)
{
    if (!has_mem_operands(typed, direction, 0))
        return false;
    const MemOperand *access = typed->instruction->access;
    Ordering forbidden = direction == ACCESS_LOAD ? ORDERING_RELEASE : ORDERING_ACQUIRE;
    return require(typed, type_bits(access->type), "the memory operand needs a size") &&
           require(typed, type_bytes(access->type) <= type_bytes(value),
                   "the memory operand cannot be larger than the value") &&
           require(typed,
                   direction == (ACCESS_LOAD | ACCESS_STORE) ||
                       (access->ordering != forbidden && access->ordering != ORDERING_ACQUIRE_RELEASE),
                   "a load cannot release, and a store cannot acquire");
}

static bool loads(const TypedInstr *typed)
{
    return accesses_value(typed, ACCESS_LOAD, typed->types[0]);
}

static bool loads_and_extends(const TypedInstr *typed)
{
    return loads(typed) &&
           require(typed, type_bits(typed->instruction->access->type) < type_bits(typed->types[0]),
                   "the result must be wider than the memory operand");
}

static bool stores(const TypedInstr *typed)
{
    unsigned value_index = typed->instruction->opcode == G_INDEXED_STORE ? 1 : 0;
    return accesses_value(typed, ACCESS_STORE, typed->types[value_index]);
}

static bool modifies(const TypedInstr *typed)
{
    return accesses_value(typed, ACCESS_LOAD | ACCESS_STORE, typed->types[0]);
}

/* The last operand of G_MEMSET, G_BZERO, G_MEMCPY and G_MEMMOVE is 1 if it may become a tail call. */
static bool fills_memory(const TypedInstr *typed)
{
    return has_mem_operands(typed, ACCESS_STORE, 0) &&
           immediate_within(typed, typed->instruction->opcode == G_BZERO ? 2 : 3, 0, 1);
}

static bool copies_memory(const TypedInstr *typed)
{
    return has_mem_operands(typed, ACCESS_STORE, ACCESS_LOAD) &&
           (typed->instruction->opcode == G_MEMCPY_INLINE || immediate_within(typed, 3, 0, 1));
}

/* The immediates are read or write, the locality, and instruction or data cache. */
static bool prefetches(const TypedInstr *typed)
{
    return immediate_within(typed, 1, 0, 1) && immediate_within(typed, 2, 0, 3) &&
           immediate_within(typed, 3, 0, 1);
}

/* The immediates are the ordering and the synchronization scope. */
static bool fences(const TypedInstr *typed)
{
    return immediate_within(typed, 0, ORDERING_ACQUIRE, ORDERING_SEQUENTIAL) &&
           immediate_within(typed, 1, 0, UINT8_MAX);
}

typedef struct TypeRule {
    uint8_t kinds[MOST_TYPE_INDICES];
    bool (*holds)(const TypedInstr *typed);
} TypeRule;

/* A row gives the allowed kinds for each type index, and an optional further check. An opcode without a row
 * in `by_opcode` takes the row of its signature. Without either, every type index is NUMBERS. */
// clang-format off
static const TypeRule by_signature[] = {
    [SIGNATURE_ADDRESS]          = {{POINTER}},
    [SIGNATURE_SIGNED_ADDRESS]   = {{POINTER, ELEMENT}},
    [SIGNATURE_NULLARY]          = {{ANY}},
    [SIGNATURE_PHI]              = {{ANY}},
    [SIGNATURE_FIXED_POINT]      = {{NUMBERS},                   takes_scale},
    [SIGNATURE_BIT_FIELD]        = {{NUMBERS, NUMBERS | ANY_LANES}},
    [SIGNATURE_THREE_WAY]        = {{NUMBERS, NUMBERS},          compares_three_ways},
    [SIGNATURE_REDUCE]           = {{SCALAR, NUMBERS}},
    [SIGNATURE_INDEXED_LOAD]     = {{ANY, POINTER, SCALAR},      loads},
    [SIGNATURE_INDEXED_STORE]    = {{POINTER, ANY, SCALAR},      stores},
    [SIGNATURE_MODIFY]           = {{NUMBERS, POINTER},          modifies},
    [SIGNATURE_EXCHANGE]         = {{ELEMENT, POINTER},          modifies},
    [SIGNATURE_EXCHANGE_SUCCESS] = {{ELEMENT, SCALAR, POINTER},  modifies},
    [SIGNATURE_READ_REGISTER]    = {{ANY}},
    [SIGNATURE_WRITE_REGISTER]   = {{ANY}},
};

static const TypeRule by_opcode[SHARED_OPCODE_COUNT] = {
    [G_ASSERT_SEXT]           = {{NUMBERS},                  extends_low_bits},
    [G_ASSERT_ZEXT]           = {{ANY},                      extends_low_bits},
    [G_ASSERT_ALIGN]          = {{ANY},                      takes_alignment},
    [G_CONSTANT]              = {{ELEMENT},                  constant_fits},
    [G_FCONSTANT]             = {{SCALAR},                   constant_fits},
    [G_FREEZE]                = {{ANY}},
    [G_CONSTANT_FOLD_BARRIER] = {{ANY}},
    [G_BSWAP]                 = {{NUMBERS},                  swaps_bytes},
    [G_ICMP]                  = {{NUMBERS, ANY},             compares},
    [G_FCMP]                  = {{NUMBERS, NUMBERS},         compares},
    [G_SELECT]                = {{ANY, NUMBERS | ANY_LANES}},
    [G_FPOWI]                 = {{NUMBERS, NUMBERS | ANY_LANES}},
    [G_IS_FPCLASS]            = {{NUMBERS, NUMBERS},         tests_class},

    [G_ANYEXT]                = {{NUMBERS, NUMBERS},         widens},
    [G_ZEXT]                  = {{NUMBERS, NUMBERS},         widens},
    [G_SEXT]                  = {{NUMBERS, NUMBERS},         widens},
    [G_FPEXT]                 = {{NUMBERS, NUMBERS},         widens},
    [G_TRUNC]                 = {{NUMBERS, NUMBERS},         narrows},
    [G_FPTRUNC]               = {{NUMBERS, NUMBERS},         narrows},
    [G_TRUNC_SSAT_S]          = {{NUMBERS, NUMBERS},         narrows},
    [G_TRUNC_SSAT_U]          = {{NUMBERS, NUMBERS},         narrows},
    [G_TRUNC_USAT_U]          = {{NUMBERS, NUMBERS},         narrows},
    [G_SEXT_INREG]            = {{NUMBERS},                  extends_low_bits},
    [G_PTRTOINT]              = {{NUMBERS, POINTERS}},
    [G_INTTOPTR]              = {{POINTERS, NUMBERS}},
    [G_ADDRSPACE_CAST]        = {{POINTERS, POINTERS},       changes_space},
    [G_BITCAST]               = {{ANY, ANY},                 keeps_bits},
    [G_PTR_ADD]               = {{POINTERS, NUMBERS},        adds_index},
    [G_PTRMASK]               = {{POINTERS, NUMBERS}},

    [G_MERGE_VALUES]          = {{ELEMENT, ELEMENT},         merges},
    [G_BUILD_VECTOR]          = {{VECTOR, ELEMENT},          merges_lanes},
    [G_CONCAT_VECTORS]        = {{VECTOR, VECTOR},           merges_lanes},
    [G_BUILD_VECTOR_TRUNC]    = {{SCALAR_VECTOR, SCALAR},    truncates_lanes},
    [G_UNMERGE_VALUES]        = {{ANY, ANY},                 unmerges},
    [G_EXTRACT]               = {{ANY, ANY},                 extracts_bits},
    [G_INSERT]                = {{ANY, ANY},                 inserts_bits},
    [G_INSERT_VECTOR_ELT]     = {{VECTOR, ELEMENT, SCALAR},  has_same_elements},
    [G_EXTRACT_VECTOR_ELT]    = {{ELEMENT, VECTOR, SCALAR},  has_same_elements},
    [G_INSERT_SUBVECTOR]      = {{VECTOR, VECTOR},           inserts_lanes},
    [G_EXTRACT_SUBVECTOR]     = {{VECTOR, VECTOR},           extracts_lanes},
    [G_SHUFFLE_VECTOR]        = {{ANY, ANY},                 shuffles},
    [G_SPLAT_VECTOR]          = {{VECTOR, ELEMENT},          splats},
    [G_STEP_VECTOR]           = {{SCALAR_VECTOR},            constant_fits},
    [G_VSCALE]                = {{SCALAR},                   constant_fits},
    [G_VECTOR_COMPRESS]       = {{VECTOR, SCALAR_VECTOR},    compresses},
    [G_VECREDUCE_SEQ_FADD]    = {{SCALAR, SCALAR, SCALAR_VECTOR}, reduces_in_order},
    [G_VECREDUCE_SEQ_FMUL]    = {{SCALAR, SCALAR, SCALAR_VECTOR}, reduces_in_order},

    [G_LOAD]                  = {{ANY, POINTER},             loads},
    [G_SEXTLOAD]              = {{ANY, POINTER},             loads_and_extends},
    [G_ZEXTLOAD]              = {{ANY, POINTER},             loads_and_extends},
    [G_STORE]                 = {{ANY, POINTER},             stores},
    [G_PREFETCH]              = {{POINTER},                  prefetches},
    [G_MEMCPY]                = {{POINTER, POINTER, SCALAR}, copies_memory},
    [G_MEMMOVE]               = {{POINTER, POINTER, SCALAR}, copies_memory},
    [G_MEMCPY_INLINE]         = {{POINTER, POINTER, SCALAR}, copies_memory},
    [G_MEMSET]                = {{POINTER, SCALAR, SCALAR},  fills_memory},
    [G_BZERO]                 = {{POINTER, SCALAR},          fills_memory},
    [G_INDEXED_SEXTLOAD]      = {{NUMBERS, POINTER, SCALAR}, loads_and_extends},
    [G_INDEXED_ZEXTLOAD]      = {{NUMBERS, POINTER, SCALAR}, loads_and_extends},
    [G_ATOMICRMW_XCHG]        = {{ANY, POINTER},             modifies},
    [G_FENCE]                 = {{ANY},                      fences},

    [G_BRCOND]                = {{SCALAR}},
    [G_BRINDIRECT]            = {{POINTER}},
    [G_BRJT]                  = {{POINTER, SCALAR}},
    [G_STACKSAVE]             = {{POINTER}},
    [G_STACKRESTORE]          = {{POINTER}},
    [G_DYN_STACKALLOC]        = {{POINTER, SCALAR},          takes_alignment},
    [G_GET_ROUNDING]          = {{SCALAR}},
    [G_SET_ROUNDING]          = {{SCALAR}},
    [G_VASTART]               = {{POINTER}},
    [G_VAARG]                 = {{ANY, POINTER},             takes_alignment},
};
// clang-format on

static const TypeRule *rule_of(Opcode opcode)
{
    uint8_t signature = shared_opcodes[opcode].signature;
    if (by_opcode[opcode].kinds[0] || signature >= COUNT_OF(by_signature))
        return &by_opcode[opcode];
    return &by_signature[signature];
}

static unsigned kind_of(Type type)
{
    if (type_is_pointer(type_element(type)))
        return type_is_vector(type) ? POINTER_VECTOR : POINTER;
    return type_is_vector(type) ? SCALAR_VECTOR : SCALAR;
}

bool type_suits_index(Opcode opcode, unsigned index, Type type)
{
    unsigned kinds = rule_of(opcode)->kinds[index];
    return (kinds ? kinds : NUMBERS) & kind_of(type);
}

static bool verify_type(const TypedInstr *typed, uint32_t position, Type type, unsigned kinds)
{
    unsigned kind = kind_of(type);
    if (!type_bits(type))
        return violation(typed->verifier, "operand %u needs at least one bit", position);
    if (!(kinds & kind))
        return violation(typed->verifier, "operand %u must be %s", position, kind_names[kinds & ANY]);
    if (!opcode_is(typed->instruction->opcode, LANEWISE) || have_same_lanes(type, typed->types[0]) ||
        ((kinds & ANY_LANES) && kind == SCALAR))
        return true;
    return violation(typed->verifier, "operand %u must have as many lanes as operand 0", position);
}

bool verify_types(const Verifier *verifier)
{
    const Instruction *instruction = verifier->instruction;
    const TypeRule *rule = rule_of(instruction->opcode);
    TypedInstr typed = {.verifier = verifier, .instruction = instruction};
    uint32_t firsts[MOST_TYPE_INDICES] = {0}; /* The first operand with each type index. */
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        Slot slot = instruction_slot(instruction, i);
        if (slot == SLOT_IMMEDIATE)
            typed.immediate = instruction->operands[i].immediate;
        if (slot > SLOT_T2)
            continue;
        Type type = type_at(verifier->function, instruction, i);
        if (typed.types[slot] == NO_TYPE) {
            typed.types[slot] = type;
            firsts[slot] = i;
            if (!verify_type(&typed, i, type, rule->kinds[slot] ? rule->kinds[slot] : NUMBERS))
                return false;
        } else if (typed.types[slot] != type) {
            return violation(verifier, "operand %u must have the type of operand %u", i, firsts[slot]);
        }
    }
    return !rule->holds || rule->holds(&typed);
}
