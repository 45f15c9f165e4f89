/* The intrinsics that clang wraps around ordinary operations to hide them from LLVM's optimizer, which could
 * otherwise rewrite them into forms that the kernel's verifier rejects. Each becomes the plain operation
 * again. */
#include "irtranslator/intrinsics.h"

/* llvm.bpf.compare(predicate, x, y) is an icmp. */
static void translate_wrapped_compare(const IntrinsicCall *c)
{
    uint64_t condition = constant_argument(c, 0);
    InstrDesc desc = {.opcode = G_ICMP, .immediate = (int64_t)condition, .source_count = 2};
    if (condition >= ICMP_EQ && condition <= ICMP_SLE)
        build_generic(c->t, desc, c->call->type, c->arguments + 1, c->results);
    else
        refuse_intrinsic(c, "needs the number of an integer predicate");
}

/* The positions of the arguments, counted from the base pointer. A store has its value before the base. */
enum { AT_VOLATILE = 1, AT_ORDERING, AT_SCOPE, AT_ALIGNMENT_LOG2, AT_INBOUNDS, AT_INDICES };

/* A getelementptr together with the load or store that uses it. */
static void translate_wrapped_access(const IntrinsicCall *c)
{
    Translator *t = c->t;
    uint32_t base = c->detail == G_STORE ? 1 : 0, first_index = base + AT_INDICES;
    IrValue element = {.opcode = IR_GETELEMENTPTR, .operand_count = c->argument_count - first_index + 1};
    element.pointee = c->call->prototype->parameters[base].pointee;
    element.operands = arena_duplicate(t->scratch, (const void *)&c->arguments[first_index - 1],
                                       element.operand_count * sizeof(IrValue *));
    uint64_t ordering = constant_argument(c, base + AT_ORDERING),
             alignment_log2 = constant_argument(c, base + AT_ALIGNMENT_LOG2);
    /* The number just below acquire is C's consume, which LLVM does not have. */
    if (!element.operands || !element.pointee || alignment_log2 > 32 || ordering > ORDERING_SEQUENTIAL ||
        ordering == ORDERING_ACQUIRE - 1) {
        refuse_intrinsic(c, "needs an elementtype, an ordering and an alignment");
        return;
    }
    element.operands[0] = c->arguments[base];
    if (!ir_check_value(t->types, &element, ir_location(t->ir->source, c->call)) ||
        element.type->kind != TYPE_POINTER) {
        refuse_intrinsic(c, "takes no vectors");
        return;
    }
    Register address = translate_getelementptr(t, &element);
    MemOperand access = mem_operand_make(constant_argument(c, base + AT_VOLATILE) ? ACCESS_VOLATILE : 0,
                                         NO_TYPE, (uint64_t)1 << alignment_log2);
    access.ordering = (uint8_t)ordering;
    if (c->detail == G_STORE)
        build_value_store(t, c->arguments[0], address, access);
    else
        build_value_load(t, c->call->type, address, access, c->results);
}

/* The name after `llvm.`, the signature, the translator and its detail; see Intrinsic. */
static const Intrinsic rows[] = {
    {TEXT_INITIALIZER("bpf.passthrough"), "a:na", intrinsic_argument, 1},
    {TEXT_INITIALIZER("bpf.compare"), "b:kii", translate_wrapped_compare, 0},
    {TEXT_INITIALIZER("bpf.getelementptr.and.load"), "?:pkkkkk*", translate_wrapped_access, G_LOAD},
    {TEXT_INITIALIZER("bpf.getelementptr.and.store"), ":?pkkkkk*", translate_wrapped_access, G_STORE},
};

const IntrinsicTable bpf_intrinsics = TABLE_OF(rows);
