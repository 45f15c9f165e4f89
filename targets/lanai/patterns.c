/* What Lanai selects, as patterns. */
#include "targets/lanai/select.h"

#include "mir/analysis/known_bits.h"

bool lanai_low_half(int64_t value, int64_t *operand)
{
    *operand = value & 0xffff;
    return (uint32_t)value >> 16 == 0;
}

bool lanai_high_half(int64_t value, int64_t *operand)
{
    *operand = (uint32_t)value >> 16;
    return (value & 0xffff) == 0;
}

static bool negated_low_half(int64_t value, int64_t *operand)
{
    return lanai_low_half(-value, operand);
}

/* AND fills the other half with ones. */
static bool low_half_under_ones(int64_t value, int64_t *operand)
{
    return lanai_low_half(value ^ 0xffff0000, operand);
}

static bool high_half_over_ones(int64_t value, int64_t *operand)
{
    return lanai_high_half(value ^ 0xffff, operand);
}

static bool any_value(int64_t value, int64_t *operand)
{
    *operand = value;
    return true;
}

static bool uimm21(int64_t value, int64_t *operand)
{
    return any_value(value, operand) && value >= 0 && value < 1 << 21;
}

static bool leftward(int64_t value, int64_t *operand)
{
    return any_value(value & 31, operand);
}

static bool rightward(int64_t value, int64_t *operand)
{
    return any_value(-(value & 31), operand);
}

static bool rest_of_word(int64_t value, int64_t *operand)
{
    return any_value(32 - value, operand);
}

static bool is_variable(const Function *function, Register reg)
{
    return register_def(function, reg)->opcode != G_CONSTANT;
}

/* The casts become no instructions, so they pin no value down. */
static bool is_undefined(const Function *function, Register reg)
{
    const Instruction *def = register_def(function, reg);
    while (def->opcode == G_PTRTOINT || def->opcode == G_INTTOPTR || def->opcode == G_ADDRSPACE_CAST)
        def = def_at(function, def, 1);
    return def->opcode == G_IMPLICIT_DEF;
}

static bool is_small_global(const Function *function, Register reg)
{
    return function->module->has_small_code_model && register_def(function, reg)->opcode == G_GLOBAL_VALUE;
}

// clang-format off
#define ALWAYS K(LANAI_ALWAYS)
#define PLUS K(0) /* The operation that joins the base and the offset of an address. */

#define ALU(generic, name, low, high)                                                            \
    PATTERN(s32, OP(generic, REG(X), IMM(C, low)),  OUT(LANAI_##name##_I_LO, USE(X), USE(C))),   \
    PATTERN(s32, OP(generic, REG(X), IMM(C, high)), OUT(LANAI_##name##_I_HI, USE(X), USE(C))),   \
    PATTERN(s32, OP(generic, REG(X), REG(Y)),       OUT(LANAI_##name##_R, USE(X), USE(Y), ALWAYS))

#define FAR_ADDRESS(generic) \
    PATTERN(s32, OP(generic, ANY(P)), OUT(LANAI_OR_I_LO, OUT(LANAI_MOVHI, PART(P, LANAI_HIGH_HALF)), PART(P, LANAI_LOW_HALF)))

#define INDEXED OP(G_PTR_ADD, REG(P), REG_IF(is_variable, Y))
#define LOAD(generic, bits, name, offset_bits)                                                                      \
    PATTERN(s32, MEMORY(bits, OP(generic, INDEXED)),                    OUT(LANAI_##name##_RR, USE(P), USE(Y), PLUS)), \
    PATTERN(s32, MEMORY(bits, OP(generic, ADDRESS(P, C, offset_bits))), OUT(LANAI_##name##_RI, USE(P), USE(C), PLUS))
#define STORE(bits, name, offset_bits)                                                                                                  \
    PATTERN(s32, MEMORY(bits, OP(G_STORE, REG(X), INDEXED)),                      OUT(LANAI_##name##_RR, USE(X), USE(P), USE(Y), PLUS)),  \
    PATTERN(s32, MEMORY(bits, OP(G_STORE, VALUE(0), ADDRESS(P, C, offset_bits))), OUT(LANAI_##name##_RI, FIXED(LANAI_ZERO), USE(P), USE(C), PLUS)), \
    PATTERN(s32, MEMORY(bits, OP(G_STORE, REG(X), ADDRESS(P, C, offset_bits))),   OUT(LANAI_##name##_RI, USE(X), USE(P), USE(C), PLUS))

static const Pattern patterns[] = {
    /* Constants and addresses. */
    PATTERN(s32, OP(G_CONSTANT, VALUE(0)),                    OUT(COPY, FIXED(LANAI_ZERO))),
    PATTERN(s32, OP(G_CONSTANT, VALUE(-1)),                   OUT(COPY, FIXED(LANAI_ONES))),
    PATTERN(s32, OP(G_CONSTANT, IMM(C, uimm21)),              OUT(LANAI_SLI, USE(C))),
    PATTERN(s32, OP(G_CONSTANT, IMM(C, lanai_high_half)),     OUT(LANAI_MOVHI, USE(C))),
    PATTERN(s32, OP(G_CONSTANT, IMM(C, low_half_under_ones)), OUT(LANAI_AND_I_LO, FIXED(LANAI_ONES), USE(C))),
    PATTERN(s32, OP(G_CONSTANT, IMM(C, high_half_over_ones)), OUT(LANAI_AND_I_HI, FIXED(LANAI_ONES), USE(C))),
    PATTERN(s32, OP(G_CONSTANT, IMM(C, any_value)),
            OUT(LANAI_OR_I_LO, OUT(LANAI_MOVHI, ENCODE(C, lanai_high_half)), ENCODE(C, lanai_low_half))),
    PATTERN(s32, OP(G_FREEZE, REG_IF(is_undefined, X)),       OUT(COPY, FIXED(LANAI_ZERO))),
    PATTERN(s32, OP(G_FREEZE, REG(X)),                        OUT(COPY, USE(X))),
    PATTERN(s32, LEAF(G_IMPLICIT_DEF),                        OUT_LEAF(IMPLICIT_DEF)),
    PATTERN(s32, OP(G_FRAME_INDEX, ANY(P)),                   OUT(LANAI_ADD_I_LO, USE(P), K(0))),
    FAR_ADDRESS(G_GLOBAL_VALUE), FAR_ADDRESS(G_CONSTANT_POOL), FAR_ADDRESS(G_JUMP_TABLE), FAR_ADDRESS(G_BLOCK_ADDR),

    /* Arithmetic. */
    PATTERN(s32, OP(G_ADD, REG(X), IMM(C, negated_low_half)),     OUT(LANAI_SUB_I_LO, USE(X), USE(C))),
    PATTERN(s32, OP(G_PTR_ADD, REG(X), IMM(C, negated_low_half)), OUT(LANAI_SUB_I_LO, USE(X), USE(C))),
    PATTERN(s32, OP(G_SUB, REG(X), IMM(C, negated_low_half)),     OUT(LANAI_ADD_I_LO, USE(X), USE(C))),
    PATTERN(s32, OP(G_SUB, VALUE(0), REG(X)),                     OUT(LANAI_SUB_R, FIXED(LANAI_ZERO), USE(X), ALWAYS)),
    PATTERN(s32, OP(G_XOR, REG(X), VALUE(-1)),                    OUT(LANAI_XOR_R, USE(X), FIXED(LANAI_ONES), ALWAYS)),
    ALU(G_ADD,     ADD, lanai_low_half,      lanai_high_half),
    ALU(G_PTR_ADD, ADD, lanai_low_half,      lanai_high_half),
    ALU(G_SUB,     SUB, lanai_low_half,      lanai_high_half),
    ALU(G_AND,     AND, low_half_under_ones, high_half_over_ones),
    ALU(G_OR,      OR,  lanai_low_half,      lanai_high_half),
    ALU(G_XOR,     XOR, lanai_low_half,      lanai_high_half),

    /* A shift to the right is one by a negative amount. */
    PATTERN(s32, OP(G_SHL, REG(X), IMM(C, leftward)),   OUT(LANAI_SL_I, USE(X), USE(C))),
    PATTERN(s32, OP(G_LSHR, REG(X), IMM(C, rightward)), OUT(LANAI_SL_I, USE(X), USE(C))),
    PATTERN(s32, OP(G_ASHR, REG(X), IMM(C, rightward)), OUT(LANAI_SA_I, USE(X), USE(C))),
    PATTERN(s32, OP(G_SHL, REG(X), REG(Y)),  OUT(LANAI_SHL_R, USE(X), USE(Y), ALWAYS)),
    PATTERN(s32, OP(G_LSHR, REG(X), REG(Y)), OUT(LANAI_SRL_R, USE(X), OUT(LANAI_SUB_R, FIXED(LANAI_ZERO), USE(Y), ALWAYS), ALWAYS)),
    PATTERN(s32, OP(G_ASHR, REG(X), REG(Y)), OUT(LANAI_SRA_R, USE(X), OUT(LANAI_SUB_R, FIXED(LANAI_ZERO), USE(Y), ALWAYS), ALWAYS)),
    PATTERN(s32, OP(G_SEXT_INREG, REG(X), IMM(C, rest_of_word)), OUT(LANAI_SA_I, OUT(LANAI_SL_I, USE(X), USE(C)), ENCODE(C, rightward))),

    PATTERN(s32, OP(G_CTPOP, REG(X)),           OUT(LANAI_POPC, USE(X))),
    PATTERN(s32, OP(G_CTLZ, REG(X)),            OUT(LANAI_LEADZ, USE(X))),
    PATTERN(s32, OP(G_CTLZ_ZERO_UNDEF, REG(X)), OUT(LANAI_LEADZ, USE(X))),
    PATTERN(s32, OP(G_CTTZ, REG(X)),            OUT(LANAI_TRAILZ, USE(X))),
    PATTERN(s32, OP(G_CTTZ_ZERO_UNDEF, REG(X)), OUT(LANAI_TRAILZ, USE(X))),

    /* Memory. Words have 16 bits of offset, and the rest 10. */
    PATTERN(s32, MEMORY(32, OP(G_LOAD, IF(is_small_global), OP(G_GLOBAL_VALUE, ANY(P)))),          OUT(LANAI_LDADDR, USE(P))),
    PATTERN(s32, MEMORY(32, OP(G_STORE, REG(X), IF(is_small_global), OP(G_GLOBAL_VALUE, ANY(P)))), OUT(LANAI_STADDR, USE(X), USE(P))),
    LOAD(G_LOAD, 32, LDW, 16),      LOAD(G_LOAD, 16, LDHz, 10),    LOAD(G_LOAD, 8, LDBz, 10),
    LOAD(G_ZEXTLOAD, 16, LDHz, 10), LOAD(G_ZEXTLOAD, 8, LDBz, 10),
    LOAD(G_SEXTLOAD, 16, LDHs, 10), LOAD(G_SEXTLOAD, 8, LDBs, 10),
    STORE(32, SW, 16),              STORE(16, STH, 10),            STORE(8, STB, 10),

    /* Jumps. */
    PATTERN(NO_TYPE, OP(G_BR, ANY(P)),     OUT(LANAI_BT, USE(P))),
    PATTERN(s32, OP(G_BRINDIRECT, REG(X)), OUT(LANAI_JR, USE(X))),
    PATTERN(s32, OP(G_BRJT, REG(X), ANY(P), REG(Y)), OUT(LANAI_JR, OUT(LANAI_LDW_RR, USE(X), OUT(LANAI_SL_I, USE(Y), K(2)), PLUS))),
    PATTERN(s32, LEAF(G_STACKSAVE),        OUT(COPY, FIXED(LANAI_SP))),
};
// clang-format on

static bool select_small_address(Selection *selection, Instruction *instruction)
{
    if (!selection->function->module->has_small_code_model)
        return false;
    EMIT(selection, LANAI_SLI, register_at(instruction, 0), instruction->operands[1]);
    return true;
}

/* The new area lies above the space for outgoing arguments, whose size ADJDYNALLOC will add. */
static bool select_dynamic_allocation(Selection *selection, Instruction *instruction)
{
    Register bottom = selection_register(selection, LANAI_GPR);
    EMIT(selection, LANAI_SUB_R, bottom, use_of(LANAI_SP), use_of(register_at(instruction, 1)),
         immediate_operand(LANAI_ALWAYS));
    EMIT(selection, LANAI_ADJDYNALLOC, register_at(instruction, 0), use_of(bottom));
    EMIT(selection, COPY, LANAI_SP, use_of(bottom));
    return true;
}

static bool select_stack_restore(Selection *selection, Instruction *instruction)
{
    EMIT(selection, COPY, LANAI_SP, use_of(register_at(instruction, 0)));
    return true;
}

static const CustomSelection custom[] = {
    {G_STORE, lanai_select_distant_store},
    {G_BRCOND, lanai_select_branch},
    {G_ICMP, lanai_select_compare},
    {G_SELECT, lanai_select_choice},
    {G_ADD, lanai_select_conditional_operation},
    {G_SUB, lanai_select_conditional_operation},
    {G_AND, lanai_select_conditional_operation},
    {G_OR, lanai_select_conditional_operation},
    {G_XOR, lanai_select_conditional_operation},
    {G_UADDO, lanai_select_carry_chain},
    {G_UADDE, lanai_select_carry_chain},
    {G_USUBO, lanai_select_carry_chain},
    {G_USUBE, lanai_select_carry_chain},
    {G_SEXT_INREG, absorb_into_load},
    {G_GLOBAL_VALUE, select_small_address},
    {G_CONSTANT_POOL, select_small_address},
    {G_JUMP_TABLE, select_small_address},
    {G_PTRTOINT, select_no_operation},
    {G_INTTOPTR, select_no_operation},
    {G_ADDRSPACE_CAST, select_no_operation},
    {G_CONSTANT_FOLD_BARRIER, select_no_operation},
    {G_DYN_STACKALLOC, select_dynamic_allocation},
    {G_STACKRESTORE, select_stack_restore},
};

const Selector lanai_selector = {
    .patterns = TABLE_OF(patterns),
    .custom = TABLE_OF(custom),
    .jump = LANAI_BT,
    .keeps_jump = lanai_keeps_jump,
};
