/* Lanai's legalization rules and custom actions for atomics, bulk memory, the stack and intrinsics. Lanai has
 * no atomic instructions, but it has a C library. */
#include "legalizer/actions/runtime.h"
#include "targets/lanai/lanai.h"
#include "targets/software_rules.h"

enum {
    MOST_STORES_IN_LINE = 16, /* A longer memcpy or memset is a call, to keep the code small. */
    STACK_ALIGNMENT = 8,
};

static bool expand_bulk_memory(Legalizer *legalizer, Instruction *instruction)
{
    return lower_short_bulk_memory(legalizer, instruction, MOST_STORES_IN_LINE);
}

/* The stack is never realigned. A G_DYN_STACKALLOC with a stricter alignment allocates a larger block, and
 * rounds the address up within it. */
static bool align_allocation(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    int64_t alignment = instruction->operands[2].immediate;
    if (alignment <= STACK_ALIGNMENT)
        return true;
    Value size = add(b, register_at(instruction, 1), constant(b, s32, alignment - STACK_ALIGNMENT));
    Value block =
        term(b, G_DYN_STACKALLOC, type_at(b->function, instruction, 0), STACK_ALIGNMENT, size, 0, 0);
    Value gap = band(b, negate(b, convert(b, G_PTRTOINT, s32, block)), constant(b, s32, alignment - 1));
    return replace_with(legalizer, instruction, pointer_add(b, block, gap));
}

/* Only reserved registers can be named, since the allocator may use any other between two instructions. */
static bool expand_register(Legalizer *legalizer, Instruction *instruction)
{
    static const NamedRegister names[] = {
        {"pc", LANAI_PC, false},    {"sp", LANAI_SP, true},     {"fp", LANAI_FP, true},
        {"rca", LANAI_RCA, true},   {"rr1", LANAI_RR1, true},   {"rr2", LANAI_RR2, true},
        {"r10", LANAI_R(10), true}, {"r11", LANAI_R(11), true},
    };
    return copy_named_register(legalizer, instruction, names, COUNT_OF(names));
}

static const CustomAction actions[] = {
    {"lanai_bulk_memory", expand_bulk_memory},
    {"lanai_align_allocation", align_allocation},
    {"lanai_register", expand_register},
};

void lanai_define_runtime_rules(Rules *rules, const Module *module)
{
    rules_register_actions(rules, actions, COUNT_OF(actions));
    rules->legalize_intrinsic = lower_frame_intrinsic;

    define_library_rules(rules);
    gisel_custom(gisel_rules_for(rules, G_MEMCPY, G_MEMMOVE, G_MEMSET, G_BZERO), "lanai_bulk_memory");

    RuleSet *set = gisel_rules_for(rules, G_DYN_STACKALLOC);
    gisel_clamp_scalar(set, 1, s32, s32);
    gisel_custom(set, "lanai_align_allocation");
    gisel_legal_for(gisel_rules_for(rules, G_STACKSAVE, G_STACKRESTORE), module_pointer_type(module));

    gisel_custom(gisel_rules_for(rules, G_READ_REGISTER, G_WRITE_REGISTER), "lanai_register");
}
