/* Rewrites address arithmetic in legal generic MIR, as part of isel-prepare, into the forms that the kernel's
 * verifier allows on a pointer. The IR may compute an address as an integer, but to the verifier the register
 * stays a pointer. The arithmetic is rewritten first, and then the addresses of loads and stores. */
#include "targets/bpf/select.h"

#include "mir/analysis/known_bits.h"

/* These limits keep the pass linear. A search that follows one operand takes at most MAX_CHAIN steps.
 * provenance_of follows several, so it stops sooner, and reads only two inputs of a PHI. */
enum { MAX_CHAIN = 16, SEARCH_DEPTH = 5, MAX_SEARCHED_OPERANDS = 5 };

typedef struct BaseAndOffset {
    Register base; /* A pointer or an integer. */
    int64_t offset;
} BaseAndOffset;

/* Splits off the constants that were added to an address, as a pointer or as an integer, while their sum fits
 * the offset of an access. */
static BaseAndOffset split_offset(const Function *function, Register address)
{
    BaseAndOffset found = {address, 0};
    for (unsigned step = 0; step < MAX_CHAIN; step++) {
        const Instruction *def = register_def(function, found.base);
        int64_t constant = 0;
        if (def->opcode == G_PTR_ADD || def->opcode == G_ADD || def->opcode == G_SUB) {
            if (!is_constant(function, register_at(def, 2), &constant) || !fits_signed(constant, 32))
                break;
            constant = def->opcode == G_SUB ? -constant : constant;
        } else if (def->opcode != G_PTRTOINT && def->opcode != G_INTTOPTR && def->opcode != G_FREEZE) {
            break;
        }
        if (!fits_signed(found.offset + constant, 16))
            break;
        found = (BaseAndOffset){register_at(def, 1), found.offset + constant};
    }
    return found;
}

/* The verifier refuses an access through a context pointer to which something was added. So the address
 * becomes one G_PTR_ADD of the whole constant, which the patterns fold into the access. */
static void gather_offset(Builder *builder, Instruction *access)
{
    Function *function = builder->function;
    Register address = register_at(access, 1);
    const Instruction *def = register_def(function, address);
    BaseAndOffset split = split_offset(function, address);
    if (split.base == address || (def->opcode != G_FREEZE && register_at(def, 1) == split.base))
        return;
    Type type = register_type(function, address);
    if (type_is_pointer(register_type(function, split.base)) && register_type(function, split.base) != type)
        return;
    builder_advance(builder, access);
    Register base = build_reinterpret(builder, type, split.base);
    instruction_set_register(function, access, 1, build_offset(builder, base, split.offset));
}

/* A pointer into a BPF arena (any address space but 0) is a number to the verifier until it is cast to
 * address space 0. The cast goes before a constant offset, so that the fields of a struct share it. */
static void cast_arena_pointer(Builder *builder, Instruction *access)
{
    Function *function = builder->function;
    Register pointer = register_at(access, 1);
    const Instruction *def = register_def(function, pointer);
    int64_t offset;
    if (def->opcode == G_PTR_ADD && is_constant(function, register_at(def, 2), &offset) &&
        fits_signed(offset, 16))
        pointer = register_at(def, 1);
    else
        offset = 0;
    builder_advance(builder, access);
    Register cast = build_unary(builder, G_ADDRSPACE_CAST, module_pointer_type(function->module), pointer);
    instruction_set_register(function, access, 1, build_offset(builder, cast, offset));
}

/* What a value is computed from. Where several apply, the greatest counts. */
typedef enum AddressProvenance { FROM_NUMBER, FROM_POINTER, FROM_STACK } AddressProvenance;

static AddressProvenance provenance_of(const Function *function, Register value, unsigned depth);

/* The greatest provenance among the operands `first`, `first + stride` and so on. */
static AddressProvenance provenance_of_operands(const Function *function, const Instruction *def,
                                                uint32_t first, uint32_t stride, unsigned depth)
{
    AddressProvenance found = FROM_NUMBER;
    for (uint32_t i = first; i < def->operand_count && i < MAX_SEARCHED_OPERANDS; i += stride) {
        AddressProvenance operand = provenance_of(function, register_at(def, i), depth);
        found = MAX(found, operand);
    }
    return found;
}

static AddressProvenance provenance_of(const Function *function, Register value, unsigned depth)
{
    const Instruction *def = register_def(function, value);
    AddressProvenance by_type = type_is_pointer(register_type(function, value)) ? FROM_POINTER : FROM_NUMBER;
    AddressProvenance found = FROM_NUMBER;
    if (def->opcode == G_FRAME_INDEX)
        return FROM_STACK;
    if (!depth)
        return by_type;
    switch (def->opcode) {
    case G_PTRTOINT:
    case G_INTTOPTR:
    case G_PTR_ADD:
    case G_FREEZE: found = provenance_of(function, register_at(def, 1), depth - 1); break;
    case G_SUB: /* The difference of two addresses is a number. */
        if (provenance_of(function, register_at(def, 2), depth - 1) == FROM_NUMBER)
            found = provenance_of(function, register_at(def, 1), depth - 1);
        break;
    case G_ADD: found = provenance_of_operands(function, def, 1, 1, depth - 1); break;
    case G_SELECT: found = provenance_of_operands(function, def, 2, 1, depth - 1); break;
    case G_PHI: found = provenance_of_operands(function, def, 1, 2, depth - 1); break;
    default: break;
    }
    return MAX(by_type, found);
}

/* Whether one of the value's first few users converts it to a pointer. */
static bool becomes_pointer(const Function *function, Register value)
{
    unsigned seen = 0;
    FOR_EACH_USE (use, function, value) {
        if (operand_instruction(use)->opcode == G_INTTOPTR)
            return true;
        if (!(use->flags & IS_DEBUG_USE) && ++seen == MAX_CHAIN)
            break;
    }
    return false;
}

/* Whether the alignment of a stack object keeps all bits of `mask` clear in the address. */
static bool is_below_alignment(const Function *function, Register address, uint64_t mask)
{
    BaseAndOffset split = split_offset(function, address);
    const Instruction *def = register_def(function, split.base);
    return def->opcode == G_FRAME_INDEX && def->operands[1].kind == OPERAND_STACK &&
           mask < function->stack.items[def->operands[1].index].alignment && !(mask & (uint64_t)split.offset);
}

/* LLVM's optimizer writes an offset into an aligned object as `or`, which the verifier refuses on a pointer.
 * An `or` of operands with no set bit in common is an addition. */
static void add_instead_of_or(Function *function, Instruction *operation)
{
    if (type_at(function, operation, 0) != s64)
        return;
    bool is_addition = (operation->flags & FLAG_DISJOINT) &&
                       (becomes_pointer(function, register_at(operation, 0)) ||
                        provenance_of_operands(function, operation, 1, 1, SEARCH_DEPTH) != FROM_NUMBER);
    for (uint32_t i = 1; i <= 2 && !is_addition; i++) {
        Register address = register_at(operation, i), offset = register_at(operation, i == 1 ? 2 : 1);
        is_addition = register_def(function, address)->opcode == G_PTRTOINT &&
                      is_below_alignment(function, address, nonzero_bits(function, offset));
    }
    if (is_addition) {
        instruction_set_opcode(function, operation, G_ADD);
        operation->flags &= ~(uint32_t)FLAG_DISJOINT;
    }
}

/* The verifier refuses a subtraction from a stack address, and a pointer from elsewhere may be one. So p - n
 * becomes p + (0 - n). The patterns do the same for a constant n. */
static bool add_negated_offset(Builder *builder, Instruction *difference)
{
    Function *function = builder->function;
    Register offset = register_at(difference, 2);
    if (type_at(function, difference, 0) != s64 || register_def(function, offset)->opcode == G_CONSTANT)
        return false;
    AddressProvenance minuend = provenance_of(function, register_at(difference, 1), SEARCH_DEPTH);
    if (minuend == FROM_NUMBER || provenance_of(function, offset, SEARCH_DEPTH) != FROM_NUMBER)
        return false;
    /* `offset` may be a second address that provenance_of has missed, and an address cannot be negated. So
     * the result must be used as a pointer, or `offset` must be too narrow for an address. */
    if (!becomes_pointer(function, register_at(difference, 0)) &&
        (minuend != FROM_STACK || nonzero_bits(function, offset) == UINT64_MAX))
        return false;
    builder_advance(builder, difference);
    Register zero = build_constant(builder, s64, 0);
    instruction_set_register(function, difference, 2, build_binary(builder, G_SUB, zero, offset, 0));
    instruction_set_opcode(function, difference, G_ADD);
    difference->flags &= ~(uint32_t)(FLAG_NUW | FLAG_NSW);
    return true;
}

/* Whether operand `position` is `*source opcode *constant`, and has no other use. */
static bool match_constant_operation(const Function *function, const Instruction *instruction,
                                     uint32_t position, Opcode opcode, Register *source, int64_t *constant)
{
    const Instruction *def = def_at(function, instruction, position);
    if (def->opcode != opcode || register_use_count(function, register_at(def, 0)) != 1 ||
        !is_constant(function, register_at(def, 2), constant) || !fits_signed(*constant, 31))
        return false;
    *source = register_at(def, 1);
    return true;
}

/* LLVM's optimizer moves the constant of `end - data - 14` onto one of the pointers. But the verifier allows
 * no addition to the end of a packet, and no 32-bit addition to any pointer. So the subtraction comes first
 * again:
 *
 *     (x + c) - y = (x - y) + c        x - (y + c) = (x - y) + -c        ~y + x = (x - y) + -1 */
static void subtract_first(Builder *builder, Instruction *outer)
{
    Function *function = builder->function;
    Register x = register_at(outer, 1), y = register_at(outer, 2);
    int64_t constant;
    if (def_at(function, outer, 1)->opcode == G_CONSTANT || def_at(function, outer, 2)->opcode == G_CONSTANT)
        return;
    if (outer->opcode == G_ADD) {
        uint32_t inverted = def_at(function, outer, 1)->opcode == G_XOR ? 1 : 2;
        if (!match_constant_operation(function, outer, inverted, G_XOR, &y, &constant) || constant != -1)
            return;
        x = register_at(outer, inverted == 1 ? 2 : 1);
    } else if (match_constant_operation(function, outer, 2, G_ADD, &y, &constant)) {
        constant = -constant;
    } else if (!match_constant_operation(function, outer, 1, G_ADD, &x, &constant)) {
        return;
    }
    builder_advance(builder, outer);
    Register difference = build_binary(builder, G_SUB, x, y, 0);
    Register step = build_constant(builder, type_at(function, outer, 0), constant);
    instruction_set_opcode(function, outer, G_ADD);
    instruction_set_register(function, outer, 1, difference);
    instruction_set_register(function, outer, 2, step);
    outer->flags &= ~(uint32_t)(FLAG_NUW | FLAG_NSW);
}

void bpf_prepare_addresses(Function *function, const InstructionList *arithmetic,
                           const InstructionList *accesses)
{
    Builder builder = builder_make(function);
    for (uint32_t i = 0; i < arithmetic->count; i++) {
        Instruction *instruction = arithmetic->items[i];
        if (instruction->opcode == G_OR)
            add_instead_of_or(function, instruction);
        else if (instruction->opcode == G_ADD || !add_negated_offset(&builder, instruction))
            subtract_first(&builder, instruction);
    }
    builder = builder_make(function);
    for (uint32_t i = 0; i < accesses->count; i++) {
        Instruction *access = accesses->items[i];
        gather_offset(&builder, access);
        if (type_address_space(type_at(function, access, 1)))
            cast_arena_pointer(&builder, access);
    }
}
