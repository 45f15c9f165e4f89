/* Turns Lanai's MIR instructions into machine instructions: calls expand, accesses get their mode bits, and
 * constants take the form that an assembler would choose. */
#include "codegen/mc/emit.h"
#include "mir/text/error.h"
#include "targets/lanai/hooks.h"

enum { PC = 2, SP = 4, RCA = 15 }; /* The numbers of these registers. */

/* Emits the push of the return address, and turns the call into a jump. The return address is pc + 16: past
 * the addition, the push, the jump and its delay slot. */
static NEVER_INLINE void expand_call(Object *object, MCInstruction *call)
{
    emit_instruction(object, &(MCInstruction){LANAI_ADD_I_LO, .operands = {RCA, PC, 16}});
    emit_instruction(
        object,
        &(MCInstruction){LANAI_SW_RI, .operands = {RCA, SP, -4, LANAI_MODE_ADDS | LANAI_MODE_UPDATES}});
    if (call->opcode == LANAI_CALL)
        call->opcode = LANAI_BT;
    else
        *call = (MCInstruction){LANAI_ADD_R, .operands = {PC, call->operands[0]}};
}

/* In MIR an access ends in LLVM's code for an operation, with LANAI_BEFORE_ACCESS or LANAI_AFTER_ACCESS. */
enum { SHIFT_LEFT = 0x17, SHIFT_RIGHT = 0x27, ARITHMETIC_SHIFT = 0x37 };

/* Turns the ALU code in operand 3 of a load or store into the mode bits of its encoding. */
static void lower_access(const Instruction *instruction, MCInstruction *access, bool is_indexed)
{
    int64_t code = access->operands[3], operation = code & ~(LANAI_BEFORE_ACCESS | LANAI_AFTER_ACCESS),
            operation_bits = 0;
    if (is_indexed && (operation == SHIFT_LEFT || operation == SHIFT_RIGHT))
        operation_bits = LANAI_MODE_SHIFT;
    else if (is_indexed && operation == ARITHMETIC_SHIFT)
        operation_bits = LANAI_MODE_ARITHMETIC_SHIFT;
    else if (is_indexed && operation >= 0 && operation < 7)
        operation_bits = LANAI_MODE_OPERATION(operation);
    else if (operation)
        fail_on(instruction->block->function, instruction, NULL, "this access has no such operation");
    access->operands[3] =
        operation_bits | lanai_access_mode(access->operands[2] || operation_bits || is_symbolic(access, 2),
                                           code & LANAI_BEFORE_ACCESS, code & LANAI_AFTER_ACCESS);
}

#define HALVES(name) {LANAI_##name##_LO, LANAI_##name##_HI}

/* The instructions that differ only in the half that their constant fills. */
static const Opcode halves[][2] = {
    HALVES(ADD_I),   HALVES(ADD_F_I), HALVES(ADDC_I),   HALVES(ADDC_F_I), HALVES(SUB_I),
    HALVES(SUB_F_I), HALVES(SUBB_I),  HALVES(SUBB_F_I), HALVES(AND_I),    HALVES(AND_F_I),
    HALVES(OR_I),    HALVES(OR_F_I),  HALVES(XOR_I),    HALVES(XOR_F_I),  HALVES(SFSUB_F_RI),
};

static Opcode with_other_half(Opcode opcode)
{
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        if (opcode == halves[i][0] || opcode == halves[i][1])
            return halves[i][opcode == halves[i][0]];
    return opcode;
}

/* Several instructions can share one text, such as `mov 0, %r3`. The object must have the instruction that
 * llvm-mc makes of that text. `field` is that of the last operand, whose value is `value`. */
static void choose_canonical_form(MCInstruction *lowered, const OperandField *field, int64_t value)
{
    int64_t result = lowered->operands[0], upper = value >> 16, lower = value & 0xffff;
    bool is_constant =
        lowered->opcode == LANAI_SLI || (lowered->opcode == LANAI_ADD_I_LO && !lowered->operands[1]);
    if (lowered->opcode == LANAI_MOVHI && !value) {
        lowered->opcode = LANAI_ADD_I_LO;
    } else if ((field->number == LANAI_FIELD_HIGH && !value) ||
               (field->number == LANAI_FIELD_LOW_MASK && value == 0xffff)) {
        lowered->opcode = with_other_half(lowered->opcode);
    } else if (is_constant && range_holds(field->range, value)) {
        if (lower == 0xffff)
            *lowered = (MCInstruction){LANAI_AND_I_HI, .operands = {result, 1, upper}};
        else if (!upper)
            *lowered = (MCInstruction){LANAI_ADD_I_LO, .operands = {result, 0, lower}};
        else if (!lower)
            *lowered = (MCInstruction){LANAI_ADD_I_HI, .operands = {result, 0, upper}};
    }
}

void lanai_lower_instruction(Object *object, const Instruction *instruction, MCInstruction *lowered)
{
    if (object->listing)
        lanai_prepare_listing(object, lowered);
    unsigned last = MAX(encoding_of(object->mc, lowered->opcode)->operand_count, 1) - 1U;
    const OperandField *field = field_of(object->mc, lowered, last);
    if (lowered->opcode == LANAI_CALL || lowered->opcode == LANAI_CALLR)
        expand_call(object, lowered);
    else if (!field)
        return;
    else if (field->number == LANAI_FIELD_MODE || field->number == LANAI_FIELD_SHORT_MODE ||
             field->number == LANAI_FIELD_INDEXED_MODE)
        lower_access(instruction, lowered, field->number == LANAI_FIELD_INDEXED_MODE);
    else if (!lowered->plus)
        choose_canonical_form(lowered, field, lowered->operands[last]);
}
