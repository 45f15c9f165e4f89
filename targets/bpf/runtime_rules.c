/* BPF's legalization rules and custom actions for atomics, bulk memory, the stack and intrinsics. There is no
 * run-time library, so all of them are expanded in line. */
#include "legalizer/actions/libcall.h"
#include "legalizer/actions/runtime.h"
#include "mir/text/error.h"
#include "targets/bpf/bpf.h"
#include "targets/software_rules.h"

static bool refuse_alloca(Legalizer *legalizer, Instruction *instruction)
{
    return fail_at(
        legalizer->function, instruction->origin,
        "BPF's stack cannot grow at run time; give the array a constant size and declare it outside any "
        "loop, or keep it in a per-CPU array map");
}

static bool refuse_indirect_branch(Legalizer *legalizer, Instruction *instruction)
{
    return fail_at(legalizer->function, instruction->origin,
                   "an indirect branch, such as a computed goto, needs -mcpu=v4");
}

/* BPF has no fence instruction, so an atomic fetch-and-add on a stack slot stands in for one. That needs v3:
 * the atomic add of v1 and v2 orders nothing. */
static void build_fence(Legalizer *legalizer)
{
    Builder *b = &legalizer->builder;
    if (!module_has(b->function->module, BPF_V3)) {
        fail_at(b->function, b->origin,
                "BPF before v3 cannot order memory for a fence, an acquiring load or a releasing store; use "
                "-mcpu=v3 or later");
        return;
    }
    MemOperand access = mem_operand_make(0, s64, 8);
    Register slot = build_scratch(legalizer, 8, 8);
    Register zero = build_constant(b, s64, 0);
    build_store(b, zero, slot, access); /* The verifier rejects a read of an unwritten slot. */
    access.ordering = ORDERING_SEQUENTIAL;
    build_atomic_update(b, G_ATOMICRMW_ADD, slot, zero, access);
    build_instruction(b, MEMBARRIER, 0);
}

static bool expand_fence(Legalizer *legalizer, Instruction *instruction)
{
    if (is_single_thread_fence(instruction))
        build_instruction(&legalizer->builder, MEMBARRIER, 0);
    else
        build_fence(legalizer);
    return erase_replaced(legalizer, instruction);
}

/* Only v4 has load-acquire and store-release. Before v4, a fence follows the load or precedes the store. On
 * every cpu a fence also follows a seq_cst store, which a later load must not overtake. */
static bool order_by_fences(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    bool is_v4 = module_has(b->function->module, BPF_V4);
    Register address = register_at(instruction, 1);
    MemOperand access = *instruction->access;
    access.ordering = is_v4 ? ORDERING_RELEASE : ORDERING_MONOTONIC;
    if (instruction->opcode != G_STORE) {
        Type type = type_at(b->function, instruction, 0);
        Register loaded = build_load(b, instruction->opcode, type, address, access);
        build_fence(legalizer);
        return replace_with(legalizer, instruction, loaded);
    }
    if (!is_v4)
        build_fence(legalizer);
    build_store(b, register_at(instruction, 0), address, access);
    if (instruction->access->ordering == ORDERING_SEQUENTIAL)
        build_fence(legalizer);
    return erase_replaced(legalizer, instruction);
}

static bool expand_trap(Legalizer *legalizer, Instruction *instruction)
{
    Symbol *declared = module_symbol_named(legalizer->builder.function->module, TEXT(BPF_TRAP));
    build_runtime_call(&legalizer->builder, (RuntimeCall){.name = BPF_TRAP, .symbol = declared});
    return erase_replaced(legalizer, instruction);
}

static bool expand_register(Legalizer *legalizer, Instruction *instruction)
{
    static const NamedRegister names[] = {{"r10", BPF_R(10), false}};
    return copy_named_register(legalizer, instruction, names, COUNT_OF(names));
}

/* A program can see its own frame, but neither its caller's frame nor any code address; those read as null.
 * The intrinsics in `selected` are left to instruction selection. */
static bool legalize_intrinsic(Legalizer *legalizer, Instruction *instruction)
{
    static const char *const selected[] = {"llvm.bpf.load.byte", "llvm.bpf.load.half", "llvm.bpf.load.word",
                                           "llvm.bpf.pseudo"};
    Builder *b = &legalizer->builder;
    Type pointer = module_pointer_type(b->function->module);
    uint64_t depth;
    if (is_frame_intrinsic(b->function, instruction, "llvm.returnaddress", &depth))
        return replace_with(legalizer, instruction, constant(b, pointer, 0));
    if (is_frame_intrinsic(b->function, instruction, "llvm.frameaddress", &depth))
        return replace_with(legalizer, instruction,
                            depth ? constant(b, pointer, 0) : build_copy_from(b, pointer, BPF_R(10)));
    for (size_t i = 0; i < COUNT_OF(selected); i++)
        if (text_is(intrinsic_name(instruction), selected[i]))
            return true;
    return false;
}

static const CustomAction actions[] = {
    {"bpf_refuse_indirect_branch", refuse_indirect_branch},
    {"bpf_refuse_alloca", refuse_alloca},
    {"bpf_fence", expand_fence},
    {"bpf_order_by_fences", order_by_fences},
    {"bpf_trap", expand_trap},
    {"bpf_register", expand_register},
    {"update_containing_word", update_containing_word},
};

/* Starts a set with the rules that leave only aligned updates of 4 or 8 bytes. */
static RuleSet *atomic_set(Rules *rules, RuleSet *set)
{
    refuse_atomics_beyond(set, 64);
    gisel_custom_if(set, gisel_mem_size_at_most(rules, 0, 16), "update_containing_word");
    return set;
}

void bpf_define_runtime_rules(Rules *rules, const Module *module)
{
    rules_register_actions(rules, actions, COUNT_OF(actions));
    rules->legalize_intrinsic = legalize_intrinsic;

    RuleSet *set = atomic_set(rules, gisel_rules_for(rules, G_ATOMICRMW_ADD, G_ATOMICRMW_AND, G_ATOMICRMW_OR,
                                                     G_ATOMICRMW_XOR, G_ATOMICRMW_XCHG, G_ATOMIC_CMPXCHG));
    gisel_legal_if(set, gisel_any(rules, gisel_type_is(rules, 0, s64), gisel_is_pointer(rules, 0)));
    if (module_has(module, BPF_ALU32))
        gisel_legal_for(set, s32);
    gisel_min_scalar(set, 0, s64);
    gisel_lower_if(set, gisel_is_vector(rules, 0));

    gisel_lower(atomic_set(
        rules, gisel_rules_for(rules, G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMICRMW_SUB, G_ATOMICRMW_NAND,
                               G_ATOMICRMW_MAX, G_ATOMICRMW_MIN, G_ATOMICRMW_UMAX, G_ATOMICRMW_UMIN,
                               G_ATOMICRMW_UINC_WRAP, G_ATOMICRMW_UDEC_WRAP, G_ATOMICRMW_USUB_COND,
                               G_ATOMICRMW_USUB_SAT, G_ATOMICRMW_FADD, G_ATOMICRMW_FSUB, G_ATOMICRMW_FMAX,
                               G_ATOMICRMW_FMIN, G_ATOMICRMW_FMAXIMUM, G_ATOMICRMW_FMINIMUM)));
    gisel_custom(gisel_rules_for(rules, G_FENCE), "bpf_fence");

    gisel_lower(gisel_rules_for(rules, G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE, G_MEMSET, G_BZERO));
    gisel_lower(gisel_rules_for(rules, G_VASTART, G_VAARG, G_STACKSAVE, G_STACKRESTORE));
    gisel_custom(gisel_rules_for(rules, G_DYN_STACKALLOC), "bpf_refuse_alloca");
    if (!module_has(module, BPF_V4))
        gisel_custom(gisel_rules_for(rules, G_BRINDIRECT, G_BRJT), "bpf_refuse_indirect_branch");
    gisel_custom(gisel_rules_for(rules, G_TRAP, G_DEBUGTRAP, G_UBSANTRAP), "bpf_trap");
    gisel_custom(gisel_rules_for(rules, G_READ_REGISTER, G_WRITE_REGISTER), "bpf_register");
}
