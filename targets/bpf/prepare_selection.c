/* Rewrites generic MIR, just before selection, for the kernel's verifier. It knows more about a register than
 * the IR does, and wants to go on knowing it. */
#include "targets/bpf/select.h"

#include "mir/dominators.h"
#include "mir/known_bits.h"

enum { MOST_MEMBERS = 32, MOST_OPERANDS = 64, MOST_USES = 64 };

/* ---- Arenas ---- */

/* All that BPF selects have their address as operand 1. */
static bool is_access(const Function *function, const Instruction *instruction)
{
    return instruction->access && opcode_is(instruction->opcode, GENERIC) && instruction->operand_count > 1 &&
           instruction->operands[1].kind == OPERAND_REGISTER &&
           type_is_pointer(type_at(function, instruction, 1));
}

/* A pointer into an arena is a number to the verifier until it is cast to address space 0. The cast goes
 * before a constant offset, so that the fields of a struct share it. */
static void cast_arena_pointer(Builder *builder, Instruction *access)
{
    Function *function = builder->function;
    Register pointer = register_at(access, 1);
    const Instruction *def = register_def(function, pointer);
    int64_t offset;
    if (def->opcode == G_PTR_ADD && is_constant(function, register_at(def, 2), &offset) &&
        fits_signed(offset, 16))
        pointer = register_at(def, 1);
    else
        offset = 0;
    builder_advance(builder, access);
    Register cast = build_unary(builder, G_ADDRSPACE_CAST, module_pointer_type(function->module), pointer);
    instruction_set_register(function, access, 1, build_offset(builder, cast, offset));
}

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
    const BlockList *predecessors = *tree ? NULL : block_predecessors(function);
    if (predecessors)
        *tree = dominator_tree(function, predecessors);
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
    Instruction *early = build_instruction(builder, G_ZEXT, 2),
                *truncation = build_instruction(builder, G_TRUNC, 2);
    Register whole = add_result(function, early, s64), half = add_result(function, truncation, s32);
    add_use(function, truncation, whole);
    replace_extensions(function, narrow, whole);
    register_replace(function, narrow, half);
    add_use(function, early, narrow);
}

/* ---- Arithmetic on pointers ---- */

/* The optimizer writes an offset into an aligned object as `or`, which no pointer survives. */
static void add_to_address(Function *function, Instruction *operation)
{
    if ((operation->flags & FLAG_DISJOINT) && def_at(function, operation, 1)->opcode == G_PTRTOINT) {
        instruction_set_opcode(function, operation, G_ADD);
        operation->flags &= ~(uint32_t)FLAG_DISJOINT;
    }
}

/* Whether operand `position` is `*source op *constant`, made for this instruction alone. */
static bool has_constant_step(const Function *function, const Instruction *instruction, uint32_t position,
                              Opcode opcode, Register *source, int64_t *constant)
{
    const Instruction *def = def_at(function, instruction, position);
    if (def->opcode != opcode || register_use_count(function, register_at(def, 0)) != 1 ||
        !is_constant(function, register_at(def, 2), constant) || !fits_signed(*constant, 31))
        return false;
    *source = register_at(def, 1);
    return true;
}

/* The optimizer spreads the constant of `end - data - 14` over the pointers. Nothing can be added to the end
 * of a packet, though, and in 32 bits to no pointer. So the difference comes first again:
 *
 *     (x + c) - y = (x - y) + c        x - (y + c) = (x - y) + -c        ~y + x = (x - y) + -1 */
static void subtract_first(Builder *builder, Instruction *outer)
{
    Function *function = builder->function;
    Register x = register_at(outer, 1), y = register_at(outer, 2);
    int64_t constant;
    if (def_at(function, outer, 1)->opcode == G_CONSTANT || def_at(function, outer, 2)->opcode == G_CONSTANT)
        return;
    if (outer->opcode == G_ADD) {
        uint32_t inverted = def_at(function, outer, 1)->opcode == G_XOR ? 1 : 2;
        if (!has_constant_step(function, outer, inverted, G_XOR, &y, &constant) || constant != -1)
            return;
        x = register_at(outer, 3 - inverted);
    } else if (has_constant_step(function, outer, 2, G_ADD, &y, &constant)) {
        constant = -constant;
    } else if (!has_constant_step(function, outer, 1, G_ADD, &x, &constant)) {
        return;
    }
    builder_advance(builder, outer);
    Register difference = build_binary(builder, G_SUB, x, y, 0);
    Register step = build_constant(builder, type_at(function, outer, 0), constant);
    instruction_set_opcode(function, outer, G_ADD);
    instruction_set_register(function, outer, 1, difference);
    instruction_set_register(function, outer, 2, step);
    outer->flags &= ~(uint32_t)(FLAG_NUW | FLAG_NSW);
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

void bpf_prepare_selection(Function *function)
{
    Builder in_order = builder_make(function), anywhere = builder_make(function);
    const DominatorNode *tree = NULL;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (instruction->opcode == G_INTTOPTR)
                widen_pointer_source(&anywhere, instruction);
            else if (instruction->opcode == G_ADD || instruction->opcode == G_SUB)
                subtract_first(&in_order, instruction);
            else if (instruction->opcode == G_OR)
                add_to_address(function, instruction);
            else if (instruction->opcode == G_ZEXT &&
                     register_use_count(function, register_at(instruction, 0)))
                extend_at_source(&anywhere, &tree, instruction);
            else if (instruction->opcode == BPF_JAL)
                pass_context(&anywhere, instruction);
            else if (is_access(function, instruction) &&
                     type_address_space(type_at(function, instruction, 1)))
                cast_arena_pointer(&in_order, instruction);
        }
    }
}
