/* Selects the Lanai instructions that set or read the flags: branches, comparisons, selects, conditional
 * operations and carry chains. */
#include "targets/lanai/select.h"

#include "mir/analysis/known_bits.h"

/* This and is_high_half tell whether a constant has zeros outside that half, and give the half's 16 bits. */
static bool is_low_half(int64_t value, int64_t *half)
{
    *half = value & 0xffff;
    return (uint32_t)value >> 16 == 0;
}

static bool is_high_half(int64_t value, int64_t *half)
{
    *half = (uint32_t)value >> 16;
    return (value & 0xffff) == 0;
}

bool lanai_is_undefined(const Function *function, Register reg)
{
    const Instruction *def = register_def(function, reg);
    while (def->opcode == G_PTRTOINT || def->opcode == G_INTTOPTR || def->opcode == G_ADDRSPACE_CAST)
        def = def_at(function, def, 1);
    return def->opcode == G_IMPLICIT_DEF;
}

/* Returns the operand that reads `reg`: r0 for the constant 0 or NO_REGISTER, r1 for -1, and otherwise `reg`
 * itself. */
static Operand source_operand(const Function *function, Register reg)
{
    int64_t value = 0;
    if (reg && (!is_constant(function, reg, &value) || value > 0 || value < -1))
        return use_of(reg);
    return use_of(value ? LANAI_ONES : LANAI_ZERO);
}

/* The forms of one ALU operation, by its second source. */
typedef struct AluForms {
    Opcode with_register, with_low_half, with_high_half;
} AluForms;

#define ALU_FORMS(name) {LANAI_##name##_R, LANAI_##name##_I_LO, LANAI_##name##_I_HI}

static void emit_alu(Selection *selection, const AluForms *forms, Register result, Register left,
                     Register right)
{
    const Function *function = selection->function;
    int64_t value, half;
    bool is_immediate = is_constant(function, right, &value) && value != 0;
    if (is_immediate && is_low_half(value, &half))
        EMIT(selection, forms->with_low_half, result, source_operand(function, left),
             immediate_operand(half));
    else if (is_immediate && is_high_half(value, &half))
        EMIT(selection, forms->with_high_half, result, source_operand(function, left),
             immediate_operand(half));
    else
        EMIT(selection, forms->with_register, result, source_operand(function, left),
             source_operand(function, right), immediate_operand(LANAI_ALWAYS));
}

/* Sets the flags, and returns the condition under which the test holds.
 *
 * Zero is compared as a register. llc drops a comparison with the immediate zero after an ALU operation and
 * has that set the flags instead, even if it is conditional. */
static LanaiCondition emit_test(Selection *selection, Test test)
{
    /* By Condition, from ICMP_EQ on. */
    static const LanaiCondition conditions[] = {LANAI_EQ,  LANAI_NE, LANAI_UGT, LANAI_CARRY, LANAI_NO_CARRY,
                                                LANAI_ULE, LANAI_GT, LANAI_GE,  LANAI_LT,    LANAI_LE};
    const Function *function = selection->function;
    Operand left = source_operand(function, test.left);
    int64_t value, half;
    bool is_immediate = is_constant(function, test.right, &value) && value != 0 && value != -1;
    if (is_immediate && is_low_half(value, &half))
        EMIT(selection, LANAI_SFSUB_F_RI_LO, NO_REGISTER, left, immediate_operand(half));
    else if (is_immediate && is_high_half(value, &half))
        EMIT(selection, LANAI_SFSUB_F_RI_HI, NO_REGISTER, left, immediate_operand(half));
    else if (is_immediate && is_low_half(-value, &half)) /* x - (-k) and x + k set the same flags. */
        EMIT(selection, LANAI_ADD_F_I_LO, selection_register(selection, LANAI_GPR), left,
             immediate_operand(half));
    else
        EMIT(selection, LANAI_SFSUB_F_RR, NO_REGISTER, left, source_operand(function, test.right));
    return conditions[test.condition - ICMP_EQ];
}

static LanaiCondition emit_condition(Selection *selection, Register condition, bool is_inverted)
{
    return emit_test(selection, test_of(selection->function, condition)) ^ is_inverted;
}

bool lanai_select_branch(Selection *selection, Instruction *instruction)
{
    bool is_inverted = favor_fall_through(selection, instruction);
    LanaiCondition condition = emit_condition(selection, register_at(instruction, 0), is_inverted);
    EMIT(selection, LANAI_BRCC, NO_REGISTER, instruction->operands[1], immediate_operand(condition));
    if (!instruction->next && instruction->block->next) {
        builder_move(&selection->builder, instruction->block, NULL);
        EMIT(selection, LANAI_BT, NO_REGISTER, block_operand(instruction->block->next));
    }
    return true;
}

bool lanai_select_compare(Selection *selection, Instruction *instruction)
{
    LanaiCondition condition = emit_condition(selection, register_at(instruction, 0), false);
    EMIT(selection, LANAI_SCC, register_at(instruction, 0), immediate_operand(condition));
    return true;
}

/* ---- Conditional operations ---- */

/* A generic operation, the instruction that does it under a condition, and its right identity. */
typedef struct Conditional {
    Opcode generic, opcode;
    int64_t identity;
} Conditional;

static const Conditional conditionals[] = {
    {G_ADD, LANAI_ADD_R, 0}, {G_SUB, LANAI_SUB_R, 0}, {G_AND, LANAI_AND_R, -1},
    {G_OR, LANAI_OR_R, 0},   {G_XOR, LANAI_XOR_R, 0},
};

static const Conditional *conditional_form(Opcode generic)
{
    for (size_t i = 0; i < COUNT_OF(conditionals); i++)
        if (conditionals[i].generic == generic)
            return &conditionals[i];
    return NULL;
}

/* Emits `result = condition ? sources[0] op sources[1] : sources[2]`. The result is tied to sources[2], whose
 * value it keeps if the condition fails. */
static bool emit_conditional(Selection *selection, Opcode opcode, Register result, LanaiCondition condition,
                             const Register sources[3])
{
    Function *function = selection->function;
    Instruction *operation = build_target_instruction(&selection->builder, opcode, 2);
    add_def(function, operation, result);
    add_operand(function, operation, source_operand(function, sources[0]));
    add_operand(function, operation, source_operand(function, sources[1]));
    add_operand(function, operation, immediate_operand(condition));
    add_register(function, operation, LANAI_SR, IS_IMPLICIT);
    add_register(function, operation, sources[2], IS_IMPLICIT | IS_TIED);
    return true;
}

/* Whether `def` can fold into `user`, which must be its only user and in the same block. */
static bool is_absorbable(const Function *function, const Instruction *def, const Instruction *user)
{
    return def->block == user->block && register_use_count(function, register_at(def, 0)) == 1;
}

/* Whether predicating `operation` beats a separate select. Only register-register forms take a condition, so
 * an immediate would have to be materialized, which cancels the gain. Predication still pays if the constant
 * fits no immediate anyway, or if the result can overwrite the first source in place, because nothing reads
 * that source but the operation, the select and the test. */
static bool gains_by_condition(const Function *function, const Instruction *operation, Register otherwise,
                               Test test)
{
    int64_t value, half;
    if (!is_constant(function, register_at(operation, 2), &value))
        return true;
    int64_t held = operation->opcode == G_AND ? ~value : value;
    bool is_immediate = is_low_half(held, &half) || is_high_half(held, &half) ||
                        (operation->opcode == G_ADD && is_low_half(-held, &half));
    return !is_immediate || (otherwise == register_at(operation, 1) &&
                             register_use_count(function, otherwise) == (test.left == otherwise ? 3 : 2));
}

/* Selects a G_SELECT, as a conditional operation if one of its arms allows. The arms are operands 2 and 3, so
 * 5 - arm is the other one. */
bool lanai_select_select(Selection *selection, Instruction *instruction)
{
    const Function *function = selection->function;
    Register result = register_at(instruction, 0), condition = register_at(instruction, 1);
    for (uint32_t arm = 2; arm <= 3; arm++) {
        const Instruction *def = def_at(function, instruction, arm);
        const Conditional *form = conditional_form(def->opcode);
        if (form && is_absorbable(function, def, instruction) &&
            gains_by_condition(function, def, register_at(instruction, 5 - arm),
                               test_of(function, condition))) {
            Register sources[] = {register_at(def, 1), register_at(def, 2),
                                  register_at(instruction, 5 - arm)};
            return emit_conditional(selection, form->opcode, result,
                                    emit_condition(selection, condition, arm == 3), sources);
        }
    }
    Operand holds = immediate_operand(emit_condition(selection, condition, false));
    EMIT(selection, LANAI_SELECT, result, source_operand(function, register_at(instruction, 2)),
         source_operand(function, register_at(instruction, 3)), holds);
    return true;
}

/* Selects x op (c ? y : identity) as c ? x op y : x. The operation's sources are operands 1 and 2, so 3 -
 * side is the other source. The select's arms are operands 2 and 3, so 5 - arm is the other arm. */
bool lanai_select_conditional_operation(Selection *selection, Instruction *instruction)
{
    const Function *function = selection->function;
    for (uint32_t side = 2; side >= (opcode_is(instruction->opcode, COMMUTES) ? 1 : 2); side--) {
        const Instruction *choice = def_at(function, instruction, side);
        if (choice->opcode != G_SELECT || !is_absorbable(function, choice, instruction))
            continue;
        const Conditional *form = conditional_form(instruction->opcode);
        Register x = register_at(instruction, 3 - side);
        for (uint32_t arm = 2; arm <= 3; arm++) {
            if (!is_constant_equal(function, register_at(choice, 5 - arm), form->identity))
                continue;
            LanaiCondition condition = emit_condition(selection, register_at(choice, 1), arm == 3);
            return emit_conditional(selection, form->opcode, register_at(instruction, 0), condition,
                                    (Register[]){x, register_at(choice, arm), x});
        }
    }
    return false;
}

/* ---- Carry chains ---- */

/* By whether a link subtracts, whether it takes a carry, and whether it sets the flags. */
static const AluForms carry_forms[2][2][2] = {
    {{ALU_FORMS(ADD), ALU_FORMS(ADD_F)}, {ALU_FORMS(ADDC), ALU_FORMS(ADDC_F)}},
    {{ALU_FORMS(SUB), ALU_FORMS(SUB_F)}, {ALU_FORMS(SUBB), ALU_FORMS(SUBB_F)}},
};

static bool subtracts(const Instruction *link)
{
    return link->opcode == G_USUBO || link->opcode == G_USUBE;
}

static bool takes_carry(const Instruction *link)
{
    return link->opcode == G_UADDE || link->opcode == G_USUBE;
}

/* Whether the previous instruction passes its carry to `link` and to nothing else. A link's operands are the
 * sum, the carry out, two sources, and the carry in. */
static bool continues_chain(const Function *function, const Instruction *link)
{
    const Instruction *above = link->previous;
    if (!takes_carry(link) || !above || def_at(function, link, 4) != above ||
        register_at(link, 4) != register_at(above, 1))
        return false;
    bool is_same_kind =
        subtracts(link) ? subtracts(above) : above->opcode == G_UADDO || above->opcode == G_UADDE;
    return is_same_kind && register_use_count(function, register_at(link, 4)) == 1;
}

/* Selects the whole chain that ends here, so that the carry stays in the flags. A carry that comes from a
 * register gets there as c + (-1), and a borrow as 0 - b. */
bool lanai_select_carry_chain(Selection *selection, Instruction *instruction)
{
    Function *function = selection->function;
    Instruction *link = instruction;
    const Instruction *last_but_one =
        instruction->previous; /* The new instructions are inserted after this one. */
    while (continues_chain(function, link))
        link = link->previous;
    bool is_subtraction = subtracts(instruction),
         gives_carry = register_use_count(function, register_at(instruction, 1));
    if (takes_carry(link)) {
        Register unused = selection_register(selection, LANAI_GPR);
        Operand carry = use_of(register_at(link, 4)), always = immediate_operand(LANAI_ALWAYS);
        if (is_subtraction)
            EMIT(selection, LANAI_SUB_F_R, unused, use_of(LANAI_ZERO), carry, always);
        else
            EMIT(selection, LANAI_ADD_F_R, unused, carry, use_of(LANAI_ONES), always);
    }
    for (Instruction *next; link; link = next) {
        next = link == instruction ? NULL : link == last_but_one ? instruction : link->next;
        bool sets_flags = next || gives_carry;
        emit_alu(selection, &carry_forms[is_subtraction][takes_carry(link)][sets_flags], register_at(link, 0),
                 register_at(link, 2), register_at(link, 3));
        if (next)
            instruction_erase(function, link);
    }
    if (gives_carry)
        EMIT(selection, LANAI_SCC, register_at(instruction, 1),
             immediate_operand(is_subtraction ? LANAI_NO_CARRY : LANAI_CARRY));
    return true;
}
