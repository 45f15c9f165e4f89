/* Rewrites generic MIR, just before selection, for the kernel's verifier. It knows more about a register than
 * the IR does, and wants to go on knowing it. */
#include "targets/bpf/select.h"

#include "mir/analysis/control_flow.h"
#include "mir/analysis/known_bits.h"

enum { MOST_MEMBERS = 32, MOST_OPERANDS = 64, MOST_USES = 64 };

/* ---- Packet pointers ----
 * ctx->data is an i32 in the IR and a pointer to the verifier, which any 32-bit move turns into a number. The
 * selector makes an extended load one 64-bit value; this does so for a choice among such loads. */

typedef struct Web {
    Instruction *members[MOST_MEMBERS]; /* PHIs and selects. */
    Register wide[MOST_MEMBERS];
    uint32_t count;
    bool has_load;
} Web;

static uint32_t first_choice(const Instruction *instruction)
{
    return instruction->opcode == G_PHI ? 1 : 2;
}

static uint32_t choice_step(const Instruction *instruction)
{
    return instruction->opcode == G_PHI ? 2 : 1;
}

static uint32_t place_in(const Web *web, const Instruction *instruction)
{
    uint32_t place = 0;
    while (place < web->count && web->members[place] != instruction)
        place++;
    return place;
}

/* False unless all that the choices lead back to are loads, constants and halves of 64-bit values. */
static bool join_web(Web *web, Instruction *def)
{
    if (def->opcode != G_PHI && def->opcode != G_SELECT) {
        web->has_load |= def->opcode == G_LOAD;
        return def->opcode == G_LOAD || def->opcode == G_CONSTANT || def->opcode == G_IMPLICIT_DEF ||
               def->opcode == G_TRUNC;
    }
    if (place_in(web, def) < web->count)
        return true;
    if (web->count == MOST_MEMBERS)
        return false;
    web->members[web->count++] = def;
    return true;
}

static bool find_web(const Function *function, Instruction *root, Web *web)
{
    if (!join_web(web, root))
        return false;
    for (uint32_t i = 0; i < web->count; i++) {
        const Instruction *member = web->members[i];
        if (member->operand_count > MOST_OPERANDS)
            return false;
        for (uint32_t at = first_choice(member); at < member->operand_count; at += choice_step(member))
            if (!join_web(web, def_at(function, member, at)))
                return false;
    }
    return web->count && web->has_load;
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

static void widen_web(Builder *builder, Web *web)
{
    Function *function = builder->function;
    for (uint32_t i = 0; i < web->count; i++)
        web->wide[i] = register_create(function, s64);
    for (uint32_t i = 0; i < web->count; i++) {
        Instruction *member = web->members[i];
        for (uint32_t at = first_choice(member); at < member->operand_count; at += choice_step(member)) {
            Instruction *def = def_at(function, member, at);
            uint32_t place = place_in(web, def);
            move_after(builder, def);
            instruction_set_register(function, member, at,
                                     place < web->count
                                         ? web->wide[place]
                                         : build_unary(builder, G_ZEXT, s64, register_at(member, at)));
        }
    }
    for (uint32_t i = 0; i < web->count; i++) {
        Register narrow = register_at(web->members[i], 0);
        instruction_set_register(function, web->members[i], 0, web->wide[i]);
        move_after(builder, web->members[i]);
        Instruction *truncation = build_instruction(builder, G_TRUNC, 2);
        add_def(function, truncation, narrow);
        add_use(function, truncation, web->wide[i]);
        replace_extensions(function, narrow, web->wide[i]);
    }
}

static void widen_pointer_source(Builder *builder, const Instruction *conversion)
{
    const Function *function = builder->function;
    const Instruction *extension = def_at(function, conversion, 1);
    Web web = {0};
    if (extension->opcode == G_ZEXT && find_web(function, def_at(function, extension, 1), &web))
        widen_web(builder, &web);
}

/* ---- Bounds ---- */

/* The tree is made when it is first needed. */
static bool dominates(Function *function, const DominatorNode **tree, const Block *block, const Block *other)
{
    if (block == other)
        return true;
    if (!*tree)
        *tree = dominator_tree(function);
    return *tree && block_is_reached(*tree, other) && block_dominates(*tree, block, other);
}

static bool is_compared_later(Function *function, const DominatorNode **tree, const Instruction *extension)
{
    Register narrow = register_at(extension, 1);
    if (register_use_count(function, narrow) > MOST_USES)
        return false;
    FOR_EACH_USE (use, function, narrow) {
        const Instruction *user = operand_instruction(use);
        if (user->opcode == G_ICMP && dominates(function, tree, extension->block, user->block))
            return true;
    }
    return false;
}

typedef struct Extended {
    Instruction *extension; /* It still lacks its source. */
    Register whole, low_half;
} Extended;

/* Builds trunc(zext), which the builder's folds would undo. */
static Extended build_extension(Builder *builder)
{
    Function *function = builder->function;
    Instruction *extension = build_instruction(builder, G_ZEXT, 2);
    Instruction *truncation = build_instruction(builder, G_TRUNC, 2);
    Register whole = add_result(function, extension, s64), low_half = add_result(function, truncation, s32);
    add_use(function, truncation, whole);
    return (Extended){extension, whole, low_half};
}

/* An extension is a copy, which learns nothing from a later compare of its source. So the value is extended
 * where it is made, and all its users take the low half of that: one register, with one bound. */
static void extend_at_source(Builder *builder, const DominatorNode **tree, Instruction *extension)
{
    Function *function = builder->function;
    Register narrow = register_at(extension, 1);
    Instruction *def = register_def(function, narrow);
    if (!def->block || bpf_has_clear_upper_half(function, narrow) ||
        (def->opcode == G_TRUNC && def_at(function, def, 1)->opcode == G_ZEXT) ||
        !is_compared_later(function, tree, extension))
        return;
    move_after(builder, def);
    /* The copies out of argument and result registers stay together. */
    while (builder->before && builder->before->opcode == COPY && is_physical(register_at(builder->before, 1)))
        builder->before = builder->before->next;
    Extended early = build_extension(builder);
    replace_extensions(function, narrow, early.whole);
    register_replace(function, narrow, early.low_half);
    add_use(function, early.extension, narrow);
}

/* ---- Unused arguments ---- */

static Text parameter_type(const Module *module, const Symbol *function, size_t index)
{
    Text type = metadata_resolve(module, metadata_field(metadata_node(module, function->debug_info), "type"));
    return metadata_element(metadata_resolve(module, metadata_field(type, "types")), 1 + index);
}

/* The optimizer passes poison for a parameter that the callee ignores. The verifier checks a global function
 * on its own, though, and takes nothing but the context for a parameter of the context's type. So where the
 * types agree, the caller hands on its own first parameter. */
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

/* ---- Arguments and results of 32 bits ---- */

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
    bool is_atomic = def->access && instruction_is(function, def, STORES);
    return is_atomic || def->opcode == G_ICMP || def->opcode == G_IMPLICIT_DEF ||
           (def->block && bpf_has_clear_upper_half(function, register_at(def, 0)));
}

/* Whether the verifier will know that the upper half of the value's 64-bit register is zero. */
static bool is_known_zero_extended(const Function *function, Register value)
{
    Web web = {.members = {register_def(function, value)}, .count = 1};
    for (uint32_t i = 0; i < web.count; i++) {
        const Instruction *def = web.members[i];
        if (def->opcode != G_PHI && def->opcode != G_SELECT) {
            if (!defines_zero_extended(function, def))
                return false;
            continue;
        }
        if (def->operand_count > MOST_OPERANDS)
            return false;
        for (uint32_t at = first_choice(def); at < def->operand_count; at += choice_step(def)) {
            Instruction *choice = def_at(function, def, at);
            if (defines_zero_extended(function, choice) || place_in(&web, choice) < web.count)
                continue;
            if (web.count == MOST_MEMBERS)
                return false;
            web.members[web.count++] = choice;
        }
    }
    return true;
}

/* A 32-bit compare bounds only the low half of a register, and the verifier checks all 64 bits of a size, an
 * index or a return code. So each 32-bit value is zero-extended as it is passed or returned: after any
 * compare, since an earlier copy would not learn the bound. */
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
        Extended extended = build_extension(builder);
        add_use(function, extended.extension, value);
        instruction_set_register(function, copy, 1, extended.low_half);
    }
}

/* ---- The walk ---- */

void bpf_prepare_selection(Function *function)
{
    Builder builder = builder_make(function);
    const DominatorNode *tree = NULL;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->opcode == G_INTTOPTR)
                widen_pointer_source(&builder, instruction);
            else if (instruction->opcode == G_ZEXT &&
                     register_use_count(function, register_at(instruction, 0)))
                extend_at_source(&builder, &tree, instruction);
            else if (instruction->opcode == BPF_JAL)
                pass_context(&builder, instruction);
        }
    }
    for (Block *block = module_has(function->module, BPF_ALU32) ? function->first : NULL; block;
         block = block->next)
        FOR_EACH_INSTRUCTION (instruction, block)
            if (instruction->opcode == BPF_JAL || instruction->opcode == BPF_RET)
                extend_outgoing_values(&builder, instruction);
    bpf_prepare_addresses(function);
    bpf_relax_stack_alignment(function);
}
