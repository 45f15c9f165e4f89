/* The selections of RV64 that no pattern can express: long constants, dynamic thread-local variables, and
 * cmpxchg. */
#include "targets/riscv/hooks.h"
#include "targets/riscv/riscv.h"

/* A constant that takes more instructions than this is loaded from memory, in two. */
enum { MOST_STEPS = 4 };

/* Instructions that build a constant. Each but the first changes the result of the one before. */
typedef struct ConstantSteps {
    struct {
        Opcode opcode;
        int64_t operand;
    } items[8]; /* LUI and ADDIW give 32 bits, and each SLLI and ADDI at least 12 more. */
    uint32_t count;
} ConstantSteps;

static void add_step(ConstantSteps *steps, Opcode opcode, int64_t operand)
{
    steps->items[steps->count].opcode = opcode;
    steps->items[steps->count++].operand = operand;
}

/* Appends the steps that build `value` as (upper << shift) + low, with 12 signed bits in `low`. The recursion
 * ends once `upper` fits 32 bits. */
static void plan_from_the_top(ConstantSteps *steps, int64_t value)
{
    int64_t low = sign_extend((uint64_t)value, 12);
    uint64_t rest = (uint64_t)value - (uint64_t)low;
    if (!fits_signed(value, 32)) {
        unsigned shift = (unsigned)__builtin_ctzll(rest);
        int64_t upper = sign_extend(rest >> shift, 64 - shift);
        if (shift > 12 && !fits_signed(upper, 12) && fits_signed(upper, 20)) { /* LUI shifts by 12 itself. */
            shift -= 12;
            upper *= 1 << 12;
        }
        plan_from_the_top(steps, upper);
        add_step(steps, RISCV_SLLI, shift);
    } else if (rest) {
        add_step(steps, RISCV_LUI, (int64_t)(rest >> 12 & low_mask(20)));
    }
    if (low || !rest)
        add_step(steps, rest && fits_signed(value, 32) ? RISCV_ADDIW : RISCV_ADDI, low);
}

/* A value with leading zeros, such as a mask, may be shorter as a negative number that is shifted to the
 * right. */
static ConstantSteps plan_constant(int64_t value)
{
    ConstantSteps direct = {0}, shifted = {0};
    plan_from_the_top(&direct, value);
    if (value <= 0 || direct.count <= 2)
        return direct;
    unsigned zeros = 63 - floor_log2((uint64_t)value);
    plan_from_the_top(&shifted, (int64_t)((uint64_t)value << zeros | low_mask(zeros)));
    if (shifted.count + 1 >= direct.count)
        return direct;
    add_step(&shifted, RISCV_SRLI, zeros);
    return shifted;
}

static void emit_steps(Selection *selection, const ConstantSteps *steps, Register result)
{
    Register previous = RISCV_X0;
    for (uint32_t i = 0; i < steps->count; i++) {
        Register next = i + 1 == steps->count ? result : selection_register(selection, RISCV_GPR);
        Operand operand = immediate_operand(steps->items[i].operand);
        if (steps->items[i].opcode == RISCV_LUI)
            EMIT(selection, RISCV_LUI, next, operand);
        else
            EMIT(selection, steps->items[i].opcode, next, use_of(previous), operand);
        previous = next;
    }
}

/* Returns the index of the entry. No two entries may be equal, since llc would renumber them. */
static uint32_t add_to_pool(Selection *selection, uint64_t value)
{
    Function *function = selection->function;
    uint8_t *bytes = ARENA_ARRAY(&function->arena, uint8_t, sizeof value);
    for (size_t i = 0; bytes && i < sizeof value; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
    Text key = {(const char *)bytes, sizeof value};
    TableEntry *entry = bytes ? table_insert(&function->arena, &selection->pool_entries, key) : NULL;
    if (!entry)
        return 0;
    if (!entry->value) {
        Buffer text = buffer_make(function->context);
        put_string(&text, "i64 ");
        put_signed(&text, (int64_t)value);
        entry->value = arena_duplicate(&function->arena, &function->constant_pool.count, sizeof(uint32_t));
        ARRAY_PUSH(&function->arena, function->constant_pool,
                   (PoolConstant){text_copy(&function->arena, (Text){text.data, text.length}), bytes,
                                  sizeof value, sizeof value});
        buffer_release(&text);
    }
    return entry->value ? *(const uint32_t *)entry->value : 0;
}

static void load_from_pool(Selection *selection, Opcode load, uint64_t value, Register result)
{
    Function *function = selection->function;
    Operand entry = index_operand(OPERAND_CONSTANT_POOL, add_to_pool(selection, value));
    Register address = selection_register(selection, RISCV_GPR);
    EMIT(selection, RISCV_PseudoLLA, address, entry);
    MemOperand access = mem_operand_make(ACCESS_LOAD | ACCESS_INVARIANT | ACCESS_DEREFERENCEABLE, s64, 8);
    instruction_set_mem_operand(function,
                                EMIT(selection, load, result, use_of(address), immediate_operand(0)), access);
}

/* A float is built as an integer and moved over, which counts as a step. */
bool riscv_select_constant(Selection *selection, Instruction *instruction)
{
    Register result = register_at(instruction, 0);
    Wide bits = instruction->operands[1].wide;
    unsigned class_id = class_of(selection->function, result);
    bool is_float = class_id == RISCV_FPR32 || class_id == RISCV_FPR64;
    if (!class_id)
        return false;
    ConstantSteps steps = plan_constant(sign_extend(bits.word, bits.bits));
    if (steps.count + is_float > MOST_STEPS - (class_id == RISCV_FPR64)) {
        load_from_pool(selection, is_float ? RISCV_FLD : RISCV_LD, bits.word, result);
    } else if (!is_float) {
        emit_steps(selection, &steps, result);
    } else {
        Register integer = bits.word ? selection_register(selection, RISCV_GPR) : RISCV_X0;
        if (bits.word)
            emit_steps(selection, &steps, integer);
        EMIT(selection, class_id == RISCV_FPR32 ? RISCV_FMV_W_X : RISCV_FMV_D_X, result, use_of(integer));
    }
    return true;
}

/* The general dynamic model, which is right for any variable in any shared library: __tls_get_addr takes the
 * address of a pair of GOT entries. */
bool riscv_select_dynamic_thread_local(Selection *selection, Instruction *instruction)
{
    Function *function = selection->function;
    Register result = register_at(instruction, 0);
    if (!is_thread_local(function, result))
        return false;
    Type pointer = register_type(function, result);
    ArgInfo entries = {register_create(function, pointer), .type = pointer}, address = {.type = pointer};
    EMIT(selection, RISCV_PseudoLA_TLS_GD, entries.reg, instruction->operands[1]);
    lower_call(&selection->builder, text_operand(OPERAND_EXTERNAL, TEXT("__tls_get_addr")),
               &(CallSignature){&entries, &address, 1, 1, 1});
    return select_as_copy(selection, result, address.reg);
}

/* LR.W sign-extends, so the expected word must be extended too. The loop writes both results while it still
 * needs its sources. */
bool riscv_select_compare_exchange(Selection *selection, Instruction *instruction)
{
    enum { SEQUENTIALLY_CONSISTENT = 7 }; /* In LLVM's numbering. */
    bool is_word = type_bits(instruction->access->type) == 32;
    Register expected = register_at(instruction, 2);
    if (is_word) {
        expected = selection_register(selection, RISCV_GPR);
        EMIT(selection, RISCV_ADDIW, expected, use_of(register_at(instruction, 2)), immediate_operand(0));
    }
    Instruction *loop =
        EMIT(selection, is_word ? RISCV_PseudoCmpXchg32 : RISCV_PseudoCmpXchg64, NO_REGISTER,
             register_operand(register_at(instruction, 0), IS_DEF | IS_EARLY_CLOBBER),
             register_operand(selection_register(selection, RISCV_GPR), IS_DEF | IS_EARLY_CLOBBER),
             use_of(register_at(instruction, 1)), use_of(expected), use_of(register_at(instruction, 3)),
             immediate_operand(SEQUENTIALLY_CONSISTENT));
    loop->access = instruction->access;
    return true;
}
