/* BPF's pass isel-prepare. It needs legal generic MIR and leaves it legal. The kernel's verifier tracks a
 * type and bounds for each register, and refuses a program once it has lost them. These rewrites keep its
 * knowledge:
 *
 *     widen_pointer_source     a 32-bit field of the context that is really a pointer stays in 64 bits
 *     extend_at_source         a value is zero-extended before it is compared, so the bound holds for both
 *     pass_context             an unused context parameter still gets the context
 *     extend_outgoing_values   32-bit arguments and results have a clear upper half */
#include "targets/bpf/select.h"

#include "mir/analysis/control_flow.h"
#include "mir/analysis/known_bits.h"

/* Searches give up at these sizes, so that the pass stays linear. */
enum { MAX_WEB_MEMBERS = 32, MAX_PHI_OPERANDS = 64, MAX_USES = 64 };

/* PHIs and selects that feed each other. Their inputs are the values that they choose from. */
typedef struct PhiWeb {
    Instruction *members[MAX_WEB_MEMBERS];
    uint32_t count;
} PhiWeb;

static bool is_phi_or_select(const Instruction *instruction)
{
    return instruction->opcode == G_PHI || instruction->opcode == G_SELECT;
}

/* The position of the first value to choose from. A select has its condition before that. */
static uint32_t first_input(const Instruction *instruction)
{
    return instruction->opcode == G_PHI ? 1 : 2;
}

/* In a PHI, a block follows each value. */
static uint32_t input_stride(const Instruction *instruction)
{
    return instruction->opcode == G_PHI ? 2 : 1;
}

/* Returns the web's count if the instruction is no member. */
static uint32_t index_in_web(const PhiWeb *web, const Instruction *instruction)
{
    uint32_t index = 0;
    while (index < web->count && web->members[index] != instruction)
        index++;
    return index;
}

/* Returns false if the web is full, or the instruction too large. */
static bool add_to_web(PhiWeb *web, Instruction *member)
{
    if (index_in_web(web, member) < web->count)
        return true;
    if (web->count == MAX_WEB_MEMBERS || member->operand_count > MAX_PHI_OPERANDS)
        return false;
    web->members[web->count++] = member;
    return true;
}

/* Collects the web that ends in `root`. Returns true if some input is a load, and each other one is a
 * constant, undefined, or the low half of a 64-bit value. */
static bool find_web_of_loads(const Function *function, Instruction *root, PhiWeb *web)
{
    if (!is_phi_or_select(root) || !add_to_web(web, root))
        return false;
    bool has_load = false;
    for (uint32_t i = 0; i < web->count; i++) {
        const Instruction *member = web->members[i];
        for (uint32_t at = first_input(member); at < member->operand_count; at += input_stride(member)) {
            Instruction *input = def_at(function, member, at);
            Opcode opcode = input->opcode;
            bool is_leaf =
                opcode == G_LOAD || opcode == G_CONSTANT || opcode == G_IMPLICIT_DEF || opcode == G_TRUNC;
            if (!is_leaf && !(is_phi_or_select(input) && add_to_web(web, input)))
                return false;
            has_load |= opcode == G_LOAD;
        }
    }
    return has_load;
}

static void move_after(Builder *builder, Instruction *def)
{
    builder_move(builder, def->block, def->opcode == G_PHI ? block_first_after_phis(def->block) : def->next);
    builder->origin = def->origin;
}

static void replace_extensions(Function *function, Register narrow, Register wide)
{
    FOR_EACH_USE (use, function, narrow) {
        const Instruction *user = operand_instruction(use);
        if (user->opcode == G_ZEXT)
            register_replace(function, register_at(user, 0), wide);
    }
}

/* Makes the members of a web 64 bits wide: each input is zero-extended, and each result truncated. */
static void widen_web(Builder *builder, PhiWeb *web)
{
    Function *function = builder->function;
    Register wide[MAX_WEB_MEMBERS];
    for (uint32_t i = 0; i < web->count; i++)
        wide[i] = register_create(function, s64);
    for (uint32_t i = 0; i < web->count; i++) {
        Instruction *member = web->members[i];
        for (uint32_t at = first_input(member); at < member->operand_count; at += input_stride(member)) {
            Instruction *def = def_at(function, member, at);
            uint32_t index = index_in_web(web, def);
            move_after(builder, def);
            Register input =
                index < web->count ? wide[index] : build_unary(builder, G_ZEXT, s64, register_at(member, at));
            instruction_set_register(function, member, at, input);
        }
    }
    for (uint32_t i = 0; i < web->count; i++) {
        Register narrow = register_at(web->members[i], 0);
        instruction_set_register(function, web->members[i], 0, wide[i]);
        move_after(builder, web->members[i]);
        Instruction *truncation = build_instruction(builder, G_TRUNC, 2);
        add_def(function, truncation, narrow);
        add_use(function, truncation, wide[i]);
        replace_extensions(function, narrow, wide[i]);
    }
}

/* ctx->data is an i32 in the IR but a pointer to the verifier, which any 32-bit move turns into a number.
 * Selection folds inttoptr(zext(load)) into one 64-bit load. Where PHIs or selects stand between the load and
 * the extension, this function widens them. */
static void widen_pointer_source(Builder *builder, const Instruction *conversion)
{
    const Function *function = builder->function;
    const Instruction *extension = def_at(function, conversion, 1);
    PhiWeb web = {0};
    if (extension->opcode == G_ZEXT && find_web_of_loads(function, def_at(function, extension, 1), &web))
        widen_web(builder, &web);
}

/* Whether the extension dominates a compare of its source. */
static bool is_compared_later(Function *function, const Instruction *extension)
{
    Register narrow = register_at(extension, 1);
    if (register_use_count(function, narrow) > MAX_USES)
        return false;
    FOR_EACH_USE (use, function, narrow) {
        const Instruction *user = operand_instruction(use);
        if (user->opcode != G_ICMP)
            continue;
        if (user->block == extension->block)
            return true;
        const DominatorNode *tree = dominator_tree(function);
        if (tree && block_is_reached(tree, user->block) &&
            block_dominates(tree, extension->block, user->block))
            return true;
    }
    return false;
}

typedef struct ZeroExtension {
    Instruction *extension; /* The caller adds its source operand. */
    Register whole, low_half;
} ZeroExtension;

/* Builds trunc(zext(...)) directly, since the builder's folds would cancel the two. */
static ZeroExtension build_extension(Builder *builder)
{
    Function *function = builder->function;
    Instruction *extension = build_instruction(builder, G_ZEXT, 2);
    Instruction *truncation = build_instruction(builder, G_TRUNC, 2);
    Register whole = add_result(function, extension, s64), low_half = add_result(function, truncation, s32);
    add_use(function, truncation, whole);
    return (ZeroExtension){extension, whole, low_half};
}

/* To the verifier an extension is a copy, which learns nothing from a later compare of its source. So the
 * value is extended where it is defined, and its users take the low half: one register, with one bound. */
static void extend_at_source(Builder *builder, Instruction *extension)
{
    Function *function = builder->function;
    Register narrow = register_at(extension, 1);
    Instruction *def = register_def(function, narrow);
    if (!def->block || bpf_has_clear_upper_half(function, narrow) ||
        (def->opcode == G_TRUNC && def_at(function, def, 1)->opcode == G_ZEXT) ||
        !is_compared_later(function, extension))
        return;
    move_after(builder, def);
    /* The copies out of argument and result registers stay together. */
    while (builder->before && builder->before->opcode == COPY && is_physical(register_at(builder->before, 1)))
        builder->before = builder->before->next;
    ZeroExtension early = build_extension(builder);
    replace_extensions(function, narrow, early.whole);
    register_replace(function, narrow, early.low_half);
    add_use(function, early.extension, narrow);
}

/* Returns the reference to a parameter's type in the debug information, which lists the result's type
 * first. */
static Text parameter_type(const Module *module, const Symbol *function, size_t index)
{
    Text type = metadata_resolve(module, metadata_field(metadata_node(module, function->debug_info), "type"));
    return metadata_element(metadata_resolve(module, metadata_field(type, "types")), 1 + index);
}

/* LLVM's optimizer passes poison for a parameter that the callee ignores. But the verifier checks a global
 * function on its own, and accepts only the context for a parameter of the context's type. So where the types
 * agree, the caller passes its own first parameter. */
static void pass_context(Builder *builder, const Instruction *call)
{
    Function *function = builder->function;
    const Module *module = function->module;
    const Operand *callee = &call->operands[0];
    if (callee->kind != OPERAND_GLOBAL || callee->symbol->linkage == LINKAGE_INTERNAL)
        return;
    for (Instruction *copy = call->previous; copy && copy->opcode == COPY; copy = copy->previous) {
        Register to = register_at(copy, 0);
        Type type = type_at(function, copy, 1);
        if (to < BPF_R(1) || to > BPF_R(5) || def_at(function, copy, 1)->opcode != G_IMPLICIT_DEF ||
            !type_is_pointer(type))
            continue;
        Text own = parameter_type(module, function->symbol, 0);
        if (!metadata_reference(own) ||
            !text_equal(own, parameter_type(module, callee->symbol, to - BPF_R(1))))
            continue;
        builder_move(builder, function->first, function->first->first);
        builder->origin = function->first->first->origin;
        block_add_live_in(function->first, BPF_R(1));
        instruction_set_register(function, copy, 1, build_copy_from(builder, type, BPF_R(1)));
    }
}

/* The verifier follows a call into a static function, which extends its own result. */
static bool is_result_of_static_function(const Instruction *copy)
{
    const Instruction *call = copy->previous;
    if (call && call->opcode == BPF_ADJCALLSTACKUP)
        call = call->previous;
    if (register_at(copy, 1) != BPF_W(0) || !call || call->opcode != BPF_JAL ||
        call->operands[0].kind != OPERAND_GLOBAL)
        return false;
    const Symbol *callee = call->operands[0].symbol;
    return callee->linkage == LINKAGE_INTERNAL && !callee->is_naked;
}

static bool defines_zero_extended(const Function *function, const Instruction *def)
{
    if (def->opcode == G_TRUNC) {
        const Instruction *whole = def_at(function, def, 1);
        return (whole->opcode == G_ZEXT || whole->opcode == G_ZEXTLOAD || whole->opcode == G_AND) &&
               nonzero_bits(function, register_at(def, 1)) <= UINT32_MAX;
    }
    if (def->opcode == COPY)
        return is_result_of_static_function(def);
    bool is_atomic = def->access && instruction_is(def, STORES);
    return is_atomic || def->opcode == G_ICMP || def->opcode == G_IMPLICIT_DEF ||
           (def->block && bpf_has_clear_upper_half(function, register_at(def, 0)));
}

/* Whether the verifier will know that the upper half of the value's 64-bit register is zero. */
static bool is_known_zero_extended(const Function *function, Register value)
{
    Instruction *def = register_def(function, value);
    if (!is_phi_or_select(def))
        return defines_zero_extended(function, def);
    PhiWeb web = {.members = {def}, .count = 1};
    if (web.members[0]->operand_count > MAX_PHI_OPERANDS)
        return false;
    for (uint32_t i = 0; i < web.count; i++) {
        const Instruction *member = web.members[i];
        for (uint32_t at = first_input(member); at < member->operand_count; at += input_stride(member)) {
            Instruction *input = def_at(function, member, at);
            if (!defines_zero_extended(function, input) &&
                !(is_phi_or_select(input) && add_to_web(&web, input)))
                return false;
        }
    }
    return true;
}

/* A 32-bit compare bounds only the low half of a register, but the verifier checks all 64 bits of a size, an
 * index or a return code. So each 32-bit value is zero-extended at the call or return `transfer`. An earlier
 * extension would not learn the bounds of the compares in between. */
static void extend_outgoing_values(Builder *builder, Instruction *transfer)
{
    Function *function = builder->function;
    Instruction *first = transfer;
    while (first->previous && first->previous->opcode == COPY && is_physical(register_at(first->previous, 0)))
        first = first->previous;
    builder_move(builder, first->block, first);
    builder->origin = transfer->origin;
    for (Instruction *copy = first; copy != transfer; copy = copy->next) {
        Register value = register_at(copy, 1);
        if (!is_virtual(value) || register_type(function, value) != s32 ||
            is_known_zero_extended(function, value))
            continue;
        ZeroExtension extended = build_extension(builder);
        add_use(function, extended.extension, value);
        instruction_set_register(function, copy, 1, extended.low_half);
    }
}

static bool is_derived_pointer(const Instruction *def)
{
    return def->opcode == G_PTR_ADD || def->opcode == G_INTTOPTR || def->opcode == G_FREEZE;
}

/* Whether the access is into an arena, or its address is more than one step from its base. Every memory
 * access that BPF selects has its address as operand 1. */
static bool may_need_new_address(const Function *function, const Instruction *access)
{
    if (access->operand_count < 2 || access->operands[1].kind != OPERAND_REGISTER)
        return false;
    Type type = type_at(function, access, 1);
    const Instruction *def = def_at(function, access, 1);
    bool is_plain = !is_derived_pointer(def) ||
                    (def->opcode == G_PTR_ADD && !is_derived_pointer(def_at(function, def, 1)));
    return (!is_plain || type_address_space(type)) && type_is_pointer(type);
}

/* One walk does the first rewrites, and lists the instructions that the later ones apply to. */
void bpf_prepare_selection(Function *function)
{
    Builder builder = builder_make(function);
    InstructionList transfers = {0}, arithmetic = {0}, accesses = {0};
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            Opcode opcode = instruction->opcode;
            if (instruction->access && instruction_is(instruction, GENERIC)) {
                if (may_need_new_address(function, instruction))
                    ARRAY_PUSH(&function->arena, accesses, instruction);
            } else if (opcode == G_ADD || opcode == G_SUB || opcode == G_OR) {
                ARRAY_PUSH(&function->arena, arithmetic, instruction);
            } else if (opcode == G_INTTOPTR) {
                widen_pointer_source(&builder, instruction);
            } else if (opcode == G_ZEXT && register_use_count(function, register_at(instruction, 0))) {
                extend_at_source(&builder, instruction);
            } else if (opcode == BPF_JAL || opcode == BPF_RET) {
                if (opcode == BPF_JAL)
                    pass_context(&builder, instruction);
                ARRAY_PUSH(&function->arena, transfers, instruction);
            }
        }
    }
    for (uint32_t i = 0; i < transfers.count && module_has(function->module, BPF_ALU32); i++)
        extend_outgoing_values(&builder, transfers.items[i]);
    bpf_prepare_addresses(function, &arithmetic, &accesses);
    bpf_relax_stack_alignment(function);
}
