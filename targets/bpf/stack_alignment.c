/* Decides whether the stack objects that ask for more alignment than a frame has really get it.
 *
 * The pass stack-realign aligns such an object by masking its address, and the kernel's verifier refuses `&=`
 * on a pointer. No BPF instruction needs more than 8 bytes of alignment, though, so the mask matters only to
 * code that looks at the bits of the address. An escape analysis of generic MIR follows the addresses. If no
 * code can observe their low bits, the objects get only the frame's alignment. */
#include "targets/bpf/select.h"

typedef struct AlignmentEscape {
    Function *function;
    /* The verifier forbids looking at the bits of a pointer, so in code for the kernel an address that leaves
     * the function is taken to stay unobserved. */
    bool is_for_kernel;
    bool *is_derived; /* By register: whether it holds an overaligned address, plus any offset. */
    ARRAY(Register) worklist;
} AlignmentEscape;

static bool is_overaligned(const Function *function, const FrameObject *object)
{
    return object->alignment > function->target->stack_alignment;
}

static void mark_derived(AlignmentEscape *escape, Register reg)
{
    if (escape->is_derived[reg])
        return;
    escape->is_derived[reg] = true;
    ARRAY_PUSH(&escape->function->arena, escape->worklist, reg);
}

static void find_addresses(AlignmentEscape *escape)
{
    const Function *function = escape->function;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            bool calls_helper =
                instruction->opcode == BPF_JAL && instruction->operands[0].kind == OPERAND_IMMEDIATE;
            escape->is_for_kernel |= calls_helper;
            if (instruction->opcode == G_FRAME_INDEX && instruction->operands[1].kind == OPERAND_STACK &&
                is_overaligned(function, &function->stack.items[instruction->operands[1].index]))
                mark_derived(escape, register_at(instruction, 0));
        }
    }
}

static bool is_converted_pointer(const Function *function, const Instruction *def)
{
    return (def->opcode == G_TRUNC ? def_at(function, def, 1) : def)->opcode == G_PTRTOINT;
}

/* Any result of inline assembly may be the address that went in, as with libbpf's barrier_var. */
static void mark_results_derived(AlignmentEscape *escape, const Instruction *assembly)
{
    for (uint32_t i = 0; i < assembly->operand_count; i++) {
        const Operand *operand = &assembly->operands[i];
        if (operand->kind == OPERAND_REGISTER && (operand->flags & IS_DEF) && is_virtual(operand->reg))
            mark_derived(escape, operand->reg);
    }
}

/* Whether this use of an address may depend on its low bits. A derived address joins the worklist. */
static bool may_observe(AlignmentEscape *escape, Operand *use)
{
    const Instruction *user = operand_instruction(use);
    if (instruction_is(user, SHIFTS | DIVIDES))
        return true;
    switch (user->opcode) {
    case G_AND:
    case G_OR:
    case G_XOR:
    case G_MUL: return true;
    case G_SUB:
        if (use->position == 2) /* A distance, or the negation from which padding is computed. */
            return !escape->is_for_kernel || def_at(escape->function, user, 1)->opcode == G_CONSTANT;
        if (is_converted_pointer(escape->function, def_at(escape->function, user, 2)))
            return !escape->is_for_kernel;
        break;
    case COPY:
        if (is_physical(register_at(user, 0)))
            return !escape->is_for_kernel;
        break;
    case G_PTR_ADD:
    case G_ADD:
    case G_PTRTOINT:
    case G_INTTOPTR:
    case G_TRUNC:
    case G_ZEXT:
    case G_SEXT:
    case G_ANYEXT:
    case G_FREEZE:
    case G_PHI:
    case G_SELECT: break;
    case G_ICMP: return false;
    case INLINEASM: mark_results_derived(escape, user); return !escape->is_for_kernel;
    default: /* The address escapes, unless it is only what a load or store accesses. */
        return !escape->is_for_kernel && !(user->access && use->position == 1);
    }
    mark_derived(escape, register_at(user, 0));
    return false;
}

static bool is_alignment_observable(Function *function)
{
    AlignmentEscape escape = {function, function->module->target_flags & BPF_MODULE_FOR_KERNEL,
                              ARENA_ARRAY(&function->arena, bool, function->registers.count)};
    if (!escape.is_derived)
        return true;
    find_addresses(&escape);
    while (escape.worklist.count) {
        Register address = escape.worklist.items[--escape.worklist.count];
        FOR_EACH_USE (use, function, address)
            if (!(use->flags & IS_DEBUG_USE) && may_observe(&escape, use))
                return true;
    }
    return false;
}

void bpf_relax_stack_alignment(Function *function)
{
    FrameObject *objects = function->stack.items;
    bool has_overaligned = false;
    for (uint32_t i = 0; i < function->stack.count; i++)
        has_overaligned |= is_overaligned(function, &objects[i]);
    if (!has_overaligned || is_alignment_observable(function))
        return;
    for (uint32_t i = 0; i < function->stack.count; i++)
        objects[i].alignment = MIN(objects[i].alignment, function->target->stack_alignment);
}
