/* Verifies the number and kinds of an instruction's operands against the signature of its generic or target
 * opcode, or against a table for COPY and the other shared opcodes. Also verifies that each register has the
 * type, bank or class that the function's stage requires. */
#include "mir/inline_assembly.h"
#include "mir/verify/verifier.h"

#define KIND(name) (1U << OPERAND_##name)

enum {
    KINDS_OF_OBJECTS = KIND(STACK) | KIND(FIXED_STACK),
    KINDS_OF_ADDRESSES = KINDS_OF_OBJECTS | KIND(JUMP_TABLE) | KIND(CONSTANT_POOL) | KIND(GLOBAL) |
                         KIND(EXTERNAL) | KIND(BLOCK_ADDRESS) | KIND(BLOCK) | KIND(OPAQUE),
};

/* The kinds of operand that a position accepts, as a set of KIND bits, and their name in diagnostics. */
typedef struct OperandRule {
    unsigned kinds;
    const char *noun;
} OperandRule;

#define WANTS_REGISTER {KIND(REGISTER), "a register"}
#define WANTS_IMMEDIATE {KIND(IMMEDIATE), "an immediate"}
#define WANTS_BLOCK {KIND(BLOCK), "a block"}
#define WANTS_OBJECT {KINDS_OF_OBJECTS, "a stack object"}
#define WANTS_METADATA {KIND(METADATA), "metadata"}

static bool verify_kind(const Verifier *verifier, uint32_t position, OperandRule wanted)
{
    return (wanted.kinds >> verifier->instruction->operands[position].kind & 1) ||
           violation(verifier, "operand %u must be %s", position, wanted.noun);
}

static bool is_implicit(const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER_MASK || (operand->flags & IS_IMPLICIT);
}

/* Requires exactly `count` explicit operands, of which the first `results` are results. */
static bool verify_counts(const Verifier *verifier, uint32_t results, uint32_t count)
{
    const Instruction *instruction = verifier->instruction;
    uint32_t given = instruction->operand_count;
    while (given && is_implicit(&instruction->operands[given - 1]))
        given--;
    if (instruction_def_count(instruction) != results)
        return violation(verifier, "this opcode has %u result%s", results, results == 1 ? "" : "s");
    if (given != count)
        return violation(verifier, "this opcode takes %u operand%s after its results", count - results,
                         count - results == 1 ? "" : "s");
    for (uint32_t i = results; i < count; i++)
        if (instruction->operands[i].flags & (IS_DEF | IS_IMPLICIT))
            return violation(verifier, "operand %u must be a plain use, not a definition or implicit", i);
    return true;
}

/* Checks that a virtual register has the type, bank or class that the passes so far must have given it. */
static bool verify_stage(const Verifier *verifier, const Operand *operand)
{
    const Function *function = verifier->function;
    const VirtualRegister *info = register_info(function, operand->reg);
    if (info->class_id || ((operand->flags & IS_DEBUG_USE) && !info->def))
        return true;
    if (function->is_selected)
        return violation(verifier, "after instruction selection, operand %u needs a register class",
                         operand->position);
    if (info->type == NO_TYPE)
        return violation(verifier, "operand %u needs a type or a register class", operand->position);
    return !function->has_banks || info->bank ||
           violation(verifier, "after RegBankSelect, operand %u needs a register bank or class",
                     operand->position);
}

static bool verify_register(const Verifier *verifier, const Operand *operand)
{
    const Instruction *instruction = verifier->instruction;
    bool is_def = operand->flags & IS_DEF;
    if (operand->flags & (is_def ? IS_KILLED | IS_TIED : IS_DEAD | IS_EARLY_CLOBBER))
        return violation(verifier, "operand %u has a flag that only a %s can have", operand->position,
                         is_def ? "use" : "definition");
    if (is_def && instruction_is(instruction, DEBUG))
        return violation(verifier, "a debug instruction cannot define a register");
    if ((operand->flags & IS_TIED) && (operand->tied_to >= instruction->operand_count ||
                                       !(instruction->operands[operand->tied_to].flags & IS_DEF)))
        return violation(verifier, "operand %u must be tied to a definition", operand->position);
    if (!is_virtual(operand->reg))
        return !operand->modifier ||
               violation(verifier, "only a virtual register can have a subregister index");
    if (is_def && operand->modifier && !verifier->function->has_left_ssa)
        return violation(verifier, "in SSA form a definition cannot have a subregister index");
    return verify_stage(verifier, operand);
}

static OperandRule wanted_in_slot(Opcode opcode, Slot slot)
{
    static const OperandRule by_slot[] = {
        [SLOT_IMMEDIATE] = WANTS_IMMEDIATE,
        [SLOT_INTEGER] = {KIND(INTEGER), "an integer with its type, such as i32 5"},
        [SLOT_FLOAT] = {KIND(FLOAT), "a floating-point constant, such as double 1.5"},
        [SLOT_PREDICATE] = {KIND(CONDITION), "a condition, such as intpred(eq)"},
        [SLOT_BLOCK] = WANTS_BLOCK,
    };
    if (slot != SLOT_OTHER)
        return by_slot[slot];
    switch (opcode) {
    case G_FRAME_INDEX: return (OperandRule)WANTS_OBJECT;
    case G_CONSTANT_POOL: return (OperandRule){KIND(CONSTANT_POOL), "an entry of the constant pool"};
    case G_BLOCK_ADDR: return (OperandRule){KIND(BLOCK_ADDRESS), "a block address"};
    case G_SHUFFLE_VECTOR: return (OperandRule){KIND(SHUFFLE_MASK), "a shuffle mask"};
    case G_JUMP_TABLE:
    case G_BRJT: return (OperandRule){KIND(JUMP_TABLE), "a jump table"};
    case G_READ_REGISTER:
    case G_WRITE_REGISTER: return (OperandRule)WANTS_METADATA;
    default: return (OperandRule){KIND(GLOBAL) | KIND(EXTERNAL), "a global"};
    }
}

static bool verify_generic_register(const Verifier *verifier, uint32_t position)
{
    const Operand *operand = &verifier->instruction->operands[position];
    if (operand->kind != OPERAND_REGISTER || !is_virtual(operand->reg) || operand->modifier)
        return violation(verifier, "operand %u must be a whole virtual register", position);
    return register_type(verifier->function, operand->reg) != NO_TYPE ||
           violation(verifier, "operand %u of a generic instruction needs a type", position);
}

/* The passes take every operand of a PHI, merge or unmerge as explicit, so none may be implicit. */
static bool verify_variadic_counts(const Verifier *verifier, GenericSignatureName signature)
{
    uint32_t count = verifier->instruction->operand_count;
    if (signature == SIGNATURE_PHI)
        return count % 2 ? verify_counts(verifier, 1, count)
                         : violation(verifier, "a PHI has a result, and pairs of a value and a block");
    if (count < 3)
        return violation(verifier, "this opcode needs at least two parts");
    return verify_counts(verifier, signature == SIGNATURE_MERGE ? 1 : count - 1, count);
}

static bool verify_intrinsic(const Verifier *verifier)
{
    const Instruction *instruction = verifier->instruction;
    uint32_t results = instruction_def_count(instruction);
    if (results == instruction->operand_count || instruction->operands[results].kind != OPERAND_INTRINSIC)
        return violation(verifier, "the first operand after the results must name the intrinsic");
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (operand->kind == OPERAND_REGISTER && !is_implicit(operand) &&
            !verify_generic_register(verifier, i))
            return false;
    }
    return true;
}

static bool verify_generic(const Verifier *verifier)
{
    const Instruction *instruction = verifier->instruction;
    const GenericSignature *signature = generic_signature(instruction->opcode);
    if (verifier->function->is_selected)
        return violation(verifier, "no generic instruction may remain after instruction selection");
    if (signature == &generic_signatures[SIGNATURE_FREE])
        return verify_intrinsic(verifier);
    uint32_t count = signature->is_variadic ? instruction->operand_count : signature->slot_count;
    if (signature->is_variadic
            ? !verify_variadic_counts(verifier, shared_opcodes[instruction->opcode].signature)
            : !verify_counts(verifier, signature->def_count, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        Slot slot = instruction_slot(instruction, i);
        if (!(slot <= SLOT_T2 ? verify_generic_register(verifier, i)
                              : verify_kind(verifier, i, wanted_in_slot(instruction->opcode, slot))))
            return false;
    }
    return true;
}

/* A foreign target's subregister indices and flag words may be opaque. */
#define WANTS_NUMBER {KIND(IMMEDIATE) | KIND(OPAQUE), "an immediate"}
#define WANTS_ANYTHING {~0U, NULL}

/* The operands of the shared opcodes that are not generic, which all precede G_ASSERT_SEXT. A row says
 * whether the count is fixed, and gives the number of results, the number of all operands, and the kind of
 * each. */
// clang-format off
static const struct OperandList {
    bool is_fixed; /* Otherwise `count` is a minimum. */
    uint8_t results, count;
    OperandRule operands[4];
} operand_lists[G_ASSERT_SEXT] = {
    [COPY]           = {true,  1, 2, {WANTS_REGISTER, WANTS_REGISTER}},
    [IMPLICIT_DEF]   = {true,  1, 1, {WANTS_REGISTER}},
    [SUBREG_TO_REG]  = {true,  1, 4, {WANTS_REGISTER, WANTS_NUMBER, WANTS_REGISTER, WANTS_NUMBER}},
    [INSERT_SUBREG]  = {true,  1, 4, {WANTS_REGISTER, WANTS_REGISTER, WANTS_REGISTER, WANTS_NUMBER}},
    [EXTRACT_SUBREG] = {true,  1, 3, {WANTS_REGISTER, WANTS_REGISTER, WANTS_NUMBER}},
    [LIFETIME_START] = {true,  0, 1, {WANTS_OBJECT}},
    [LIFETIME_END]   = {true,  0, 1, {WANTS_OBJECT}},
    [DBG_VALUE]      = {true,  0, 4, {WANTS_ANYTHING, WANTS_ANYTHING, WANTS_METADATA, WANTS_METADATA}},
    [DBG_LABEL]      = {true,  0, 1, {WANTS_METADATA}},
    [INLINEASM]      = {false, 0, 2, {{KIND(EXTERNAL), "the text of the assembly"}, WANTS_NUMBER}},
    [INLINEASM_BR]   = {false, 0, 2, {{KIND(EXTERNAL), "the text of the assembly"}, WANTS_NUMBER}},
};
// clang-format on

static const RegisterClass *class_of_operand(const Function *function, Register reg)
{
    const Target *target = function->target;
    uint16_t id = is_physical(reg) ? target->registers.items[physical_number(reg)].class_id
                                   : register_info(function, reg)->class_id;
    return id ? &target->classes.items[id] : NULL;
}

/* Returns the size of a register operand, or 0 if that is unknown, as it is for a subregister. */
static uint32_t operand_bits(const Function *function, const Operand *operand)
{
    if (operand->modifier)
        return 0;
    const RegisterClass *class = class_of_operand(function, operand->reg);
    Type type = register_type(function, operand->reg);
    return type == NO_TYPE && class ? class->bits : type_bits(type);
}

static bool verify_copy(const Verifier *verifier)
{
    const Function *function = verifier->function;
    const Instruction *copy = verifier->instruction;
    Type to = type_at(function, copy, 0), from = type_at(function, copy, 1);
    uint32_t to_bits = operand_bits(function, &copy->operands[0]),
             from_bits = operand_bits(function, &copy->operands[1]);
    if (!register_at(copy, 0) || !register_at(copy, 1))
        return violation(verifier, "a copy needs two registers, and $noreg is none");
    if (!to_bits || !from_bits || (to == NO_TYPE && from == NO_TYPE) || function->is_selected)
        return true;
    if (to != NO_TYPE && from != NO_TYPE)
        return to == from || violation(verifier, "a copy cannot change the type");
    return to_bits == from_bits ||
           violation(verifier, "a copy cannot change the size, here from %u to %u bits", from_bits, to_bits);
}

/* Each flag word says how many operands its group has. */
static bool verify_assembly_groups(const Verifier *verifier)
{
    const Instruction *instruction = verifier->instruction;
    uint32_t position = ASSEMBLY_FIRST_GROUP;
    while (position < instruction->operand_count && instruction->operands[position].kind == OPERAND_IMMEDIATE)
        position += 1 + flag_word_size(instruction->operands[position].immediate);
    return position <= instruction->operand_count ||
           violation(verifier, "the last flag word counts more operands than follow it");
}

static bool verify_selected_phi(const Verifier *verifier)
{
    if (!verify_variadic_counts(verifier, SIGNATURE_PHI))
        return false;
    for (uint32_t i = 0; i < verifier->instruction->operand_count; i++) {
        const Operand *operand = &verifier->instruction->operands[i];
        if (instruction_slot(verifier->instruction, i) == SLOT_BLOCK) {
            if (!verify_kind(verifier, i, (OperandRule)WANTS_BLOCK))
                return false;
        } else if (operand->kind != OPERAND_REGISTER || !is_virtual(operand->reg)) {
            return violation(verifier, "operand %u must be a virtual register", i);
        }
    }
    return true;
}

static bool verify_shared(const Verifier *verifier)
{
    const Instruction *instruction = verifier->instruction;
    const struct OperandList *list = &operand_lists[instruction->opcode];
    if (list->is_fixed && !verify_counts(verifier, list->results, list->count))
        return false;
    if (instruction->operand_count < list->count)
        return violation(verifier, "this opcode takes at least %u operands", list->count);
    for (uint32_t i = 0; i < list->count; i++)
        if (!verify_kind(verifier, i, list->operands[i]))
            return false;
    switch (instruction->opcode) {
    case PHI: return verify_selected_phi(verifier);
    case COPY: return verify_copy(verifier);
    case INLINEASM:
    case INLINEASM_BR: return verify_assembly_groups(verifier);
    default: return true;
    }
}

/* Classes of the same bank and size are interchangeable. Before selection, a type of that size suffices. */
static bool verify_class(const Verifier *verifier, uint32_t position, const RegisterClass *wanted)
{
    const Operand *operand = &verifier->instruction->operands[position];
    if (operand->kind == OPERAND_REGISTER) {
        const RegisterClass *class = class_of_operand(verifier->function, operand->reg);
        if (operand->modifier || (class ? class->bits == wanted->bits && class->bank == wanted->bank
                                        : operand_bits(verifier->function, operand) == wanted->bits))
            return true;
    }
    return violation(verifier, "operand %u must be a register of the class %.*s", position,
                     TEXT_FORMAT(wanted->name));
}

static bool verify_target_operand(const Verifier *verifier, uint32_t position, uint8_t wanted)
{
    switch (wanted) {
    case OPERAND_TYPE_IMMEDIATE: /* A global with a target flag, such as its high half, is an immediate. */
        return (verifier->instruction->operands[position].kind == OPERAND_GLOBAL &&
                verifier->instruction->operands[position].modifier) ||
               verify_kind(verifier, position, (OperandRule)WANTS_IMMEDIATE);
    case OPERAND_TYPE_BLOCK: return verify_kind(verifier, position, (OperandRule)WANTS_BLOCK);
    case OPERAND_TYPE_ANY:
        return verify_kind(verifier, position,
                           (OperandRule){KIND(REGISTER) | KIND(IMMEDIATE) | KIND(FLOAT) | KINDS_OF_ADDRESSES,
                                         "a register, an immediate or an address"});
    default: return verify_class(verifier, position, &verifier->function->target->classes.items[wanted]);
    }
}

/* Requires an operand with exactly these implicit flags for each register of the list, which may be NULL. */
static bool verify_implicit(const Verifier *verifier, const Register *registers, unsigned flags)
{
    const Instruction *instruction = verifier->instruction;
    for (; registers && *registers; registers++) {
        bool is_there = false;
        for (uint32_t i = 0; i < instruction->operand_count && !is_there; i++) {
            const Operand *operand = &instruction->operands[i];
            is_there = (operand->flags & (IS_IMPLICIT | IS_DEF)) == flags && operand->reg == *registers;
        }
        if (!is_there)
            return violation(
                verifier, "this opcode needs the operand '%s $%.*s'",
                flags & IS_DEF ? "implicit-def" : "implicit",
                TEXT_FORMAT(verifier->function->target->registers.items[physical_number(*registers)].name));
    }
    return true;
}

/* As in llc, a call need not have the implicit operands of its signature. */
static bool verify_target_instruction(const Verifier *verifier, const TargetSignature *signature)
{
    const Instruction *instruction = verifier->instruction;
    if (!verify_counts(verifier, signature->def_count, signature->operand_count))
        return false;
    for (uint32_t i = 0; i < signature->operand_count; i++)
        if (!verify_target_operand(verifier, i, signature->operands[i]))
            return false;
    if (signature->tied) {
        Register result = register_at(instruction, 0), source = register_at(instruction, signature->tied);
        if (is_physical(result) && is_physical(source) && result != source)
            return violation(verifier, "operand %u must be the same register as the result", signature->tied);
    }
    return instruction_is(instruction, CALLS) ||
           (verify_implicit(verifier, signature->implicit_defs, IS_IMPLICIT | IS_DEF) &&
            verify_implicit(verifier, signature->implicit_uses, IS_IMPLICIT));
}

bool verify_operands(const Verifier *verifier)
{
    const Instruction *instruction = verifier->instruction;
    if (instruction_is(instruction, GENERIC) && !verify_generic(verifier))
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_REGISTER &&
            !verify_register(verifier, &instruction->operands[i]))
            return false;
    if (instruction->opcode < FIRST_TARGET_OPCODE)
        return instruction_is(instruction, GENERIC) || verify_shared(verifier);
    const TargetSignature *signature =
        target_opcode(verifier->function->target, instruction->opcode)->signature;
    return !signature || verify_target_instruction(verifier, signature);
}
