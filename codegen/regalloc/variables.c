/* Builds the allocator's view of the function: a RegVariable for each value, and an InstrInfo for each
 * instruction that stays.
 *
 * Copies, PHIs and the definitions of constants are erased here. A copy between virtual registers only gives
 * a variable a second name. A copy to or from a physical register becomes a fixed-register constraint on the
 * instruction that reads or writes that register. The PHIs' inputs are kept by edge. */
#include "codegen/branches.h"
#include "codegen/regalloc/allocator.h"
#include "mir/builder/calls.h"
#include "mir/text/error.h"

typedef struct VariableCollector {
    Allocator *a;
    RegVariable **of_register;
    RegVariable **last_variable;  /* The end of the list of variables. */
    UseSite **last_constant_site; /* The end of the list of the constants' sites. */
    const CfgNode *node;
    BlockInfo *info;
    RegVariable *in_physical[UNIT_COUNT]; /* By unit: what the input code has put there. */
    RegSet set_units;                     /* The units for which `in_physical` is valid. */
    bool keeps_call_frames;
} VariableCollector;

RegVariable *variable_create(Allocator *a, unsigned class_id)
{
    a->used_classes |= (uint64_t)1 << class_id % 64;
    RegVariable *variable = arena_allocate(&a->arena, sizeof *variable);
    if (!variable)
        return a->inert;
    *variable = (RegVariable){.class_id = (uint8_t)class_id,
                              .unit = NO_UNIT,
                              .hint = NO_UNIT,
                              .entry_unit = NO_UNIT,
                              .preferred_unit = NO_UNIT,
                              .def_unit = NO_UNIT,
                              .invariant_unit = NO_UNIT};
    return variable;
}

/* Returns the move class of the operand's register. Fails if no class with `moves` can hold it. */
static unsigned variable_class(const Allocator *a, Operand *operand)
{
    unsigned class_id = move_class_of(a->function, operand->reg);
    if (!class_id)
        fail_on(a->function, operand_instruction(operand), NULL,
                "%s has no `moves` for the class of operand %u", a->function->target->name,
                operand->position);
    return class_id;
}

static RegVariable *define(VariableCollector *c, Instruction *def, unsigned class_id, uint32_t position)
{
    RegVariable *variable = variable_create(c->a, class_id);
    variable->def = def;
    variable->node = c->node;
    variable->first = variable->last = position;
    *c->last_variable = variable;
    c->last_variable = &variable->next;
    return variable;
}

static void set_physical(VariableCollector *c, RegUnit unit, RegVariable *variable)
{
    c->in_physical[unit] = variable;
    c->set_units |= unit_bit(unit);
}

/* Returns NO_UNIT for a reserved register. */
static RegUnit allocatable_unit(const Allocator *a, Register physical)
{
    RegUnit unit = unit_of(a->codegen, physical);
    return a->allocatable & unit_bit(unit) ? unit : NO_UNIT;
}

/* Returns the variable that a use names, or NULL for a reserved register. */
static inline RegVariable *variable_read_by(VariableCollector *c, Operand *operand)
{
    Allocator *a = c->a;
    if (is_virtual(operand->reg))
        return c->of_register[operand->reg] ? c->of_register[operand->reg]
                                            : undefined_constant(a, variable_class(a, operand));
    RegUnit unit = operand->reg ? allocatable_unit(a, operand->reg) : NO_UNIT;
    if (unit == NO_UNIT)
        return NULL;
    if (c->set_units & unit_bit(unit))
        return c->in_physical[unit];
    if (c->node->index && !(operand->flags & IS_UNDEF))
        fail_on(a->function, operand_instruction(operand), "carry values between blocks in virtual registers",
                "operand %u is a physical register that this block has not set", operand->position);
    return undefined_constant(a, variable_class(a, operand));
}

/* Extends the variable's interval, and records the use in its site for that block. */
static void note_use(VariableCollector *c, RegVariable *variable, const CfgNode *node, uint32_t position)
{
    variable->is_used = true;
    variable->last = MAX(variable->last, position);
    UseSite *last = variable->last_site;
    if (variable->node == node) {
        if (!variable->first_local_use && position != block_info(c->a, node)->end)
            variable->first_local_use = position;
        return;
    }
    if (last && last->node == node) {
        last->last = MAX(last->last, position);
        return;
    }
    UseSite *site = arena_allocate(&c->a->arena, sizeof *site);
    if (!site)
        return;
    *site = (UseSite){NULL, variable, node, position, position, NULL};
    if (last)
        last->next = site;
    else
        variable->sites = site;
    variable->last_site = site;
    if (variable->is_constant) {
        *c->last_constant_site = site;
        c->last_constant_site = &site->next_constant;
        if (!c->info->constants)
            c->info->constants = site;
    }
}

/* Returns the position of the result that a use is tied to, or NOT_TIED. Inline assembly has no signature. */
static uint32_t tied_result(const TargetSignature *signature, const Operand *use)
{
    if (use->flags & IS_TIED)
        return use->tied_to;
    return signature && signature->tied && signature->tied == use->position ? 0 : NOT_TIED;
}

/* Lets target instructions read an invariant register in place of its copy, except as a tied source or
 * where the class excludes it. */
static void propagate_invariant(const Allocator *a, Register copy, RegUnit invariant)
{
    Function *function = a->function;
    FOR_EACH_USE (use, function, copy) {
        Instruction *user = operand_instruction(use);
        const TargetSignature *signature = signature_of(function, user);
        unsigned class_id = operand_class(function, signature, use);
        if (!signature || tied_result(signature, use) != NOT_TIED ||
            !(a->codegen->classes.items[class_id].units & unit_bit(invariant)))
            continue;
        Register physical = register_of(a->codegen, invariant, class_id);
        instruction_set_operand(function, user, use->position,
                                register_operand(physical, use->flags & IS_IMPLICIT));
    }
}

/* Erases the copy and returns NULL. A copy to or from a reserved register becomes the target's move instead,
 * which is returned. */
static Instruction *coalesce_copy(VariableCollector *c, Instruction *copy, Operand *source)
{
    Allocator *a = c->a;
    const TargetCodegen *codegen = a->codegen;
    Register to = register_at(copy, 0);
    RegVariable *variable = variable_read_by(c, source);
    if (!variable && (a->invariant & unit_bit(unit_of(codegen, source->reg))))
        variable = invariant_constant(a, source->reg);
    unsigned class_id = move_class_of(a->function, to);
    if (!class_id || class_id != (variable ? variable->class_id : move_class_of(a->function, source->reg))) {
        fail_on(a->function, copy, NULL, "%s cannot copy this register", a->function->target->name);
        return NULL;
    }
    if (variable && is_virtual(to)) {
        c->of_register[to] = variable;
        if (variable->invariant_unit != NO_UNIT)
            propagate_invariant(a, to, variable->invariant_unit);
    } else if (variable && allocatable_unit(a, to) != NO_UNIT) {
        set_physical(c, allocatable_unit(a, to), variable);
    } else {
        Register ends[] = {to, source->reg}; /* The physical ones are widened to the size of the move. */
        for (size_t i = 0; i < COUNT_OF(ends); i++)
            if (is_physical(ends[i]) && unit_of(codegen, ends[i]) != NO_UNIT)
                ends[i] = register_of(codegen, unit_of(codegen, ends[i]), class_id);
        return replace_instruction(copy, make_copy(a->function, class_id, ends[0], ends[1]));
    }
    instruction_erase(a->function, copy);
    return NULL;
}

/* Handles an opcode that is not the target's own. Returns what remains in its place, or NULL. */
static Instruction *lower_pseudo(VariableCollector *c, Instruction *instruction)
{
    Function *function = c->a->function;
    switch (instruction->opcode) {
    case COPY:
    case EXTRACT_SUBREG: return coalesce_copy(c, instruction, &instruction->operands[1]);
    case SUBREG_TO_REG: return coalesce_copy(c, instruction, &instruction->operands[2]);
    case INSERT_SUBREG: { /* Only an insertion into an undefined value is a copy. */
        const RegVariable *whole = variable_read_by(c, &instruction->operands[1]);
        if (whole && is_undefined(c->a, whole))
            return coalesce_copy(c, instruction, &instruction->operands[2]);
        break;
    }
    case INLINEASM:
    case INLINEASM_BR:
    case MEMBARRIER: return instruction;
    case IMPLICIT_DEF:
        if (is_physical(register_at(instruction, 0)) &&
            allocatable_unit(c->a, register_at(instruction, 0)) != NO_UNIT)
            set_physical(c, allocatable_unit(c->a, register_at(instruction, 0)),
                         undefined_constant(c->a, variable_class(c->a, instruction->operands)));
        instruction_erase(function, instruction);
        return NULL;
    case LIFETIME_START:
    case LIFETIME_END:
    case FAKE_USE: instruction_erase(function, instruction); return NULL;
    default:
        if (!instruction_is(instruction, DEBUG))
            break;
        instruction_erase(function, instruction);
        return NULL;
    }
    fail_on(function, instruction, NULL, "gisel cannot make machine code of this");
    return NULL;
}

static inline OperandInfo *add_operand_info(const VariableCollector *c, InstrInfo *instr,
                                            const TargetSignature *signature, Operand *operand,
                                            RegVariable *variable)
{
    const Allocator *a = c->a;
    OperandInfo *added = &instr->operands[instr->count++];
    *added = (OperandInfo){variable, operand, .tied_to = NOT_TIED, .fixed_unit = NO_UNIT};
    if (is_physical(operand->reg))
        added->fixed_unit = (uint8_t)unit_of(a->codegen, operand->reg);
    else
        added->class_id = (uint8_t)operand_class(a->function, signature, operand);
    instr->is_constrained |=
        added->fixed_unit != NO_UNIT || a->codegen->classes.items[added->class_id].is_restricted;
    return added;
}

static void add_source(VariableCollector *c, InstrInfo *instr, const TargetSignature *signature,
                       Operand *operand)
{
    uint32_t tied_to = tied_result(signature, operand);
    RegVariable *variable = variable_read_by(c, operand);
    if (!variable)
        return;
    OperandInfo *added = add_operand_info(c, instr, signature, operand, variable);
    for (uint16_t i = 0; tied_to != NOT_TIED && i < instr->def_count; i++) {
        if (instr->operands[i].operand->position == tied_to) { /* If either is fixed, both are. */
            added->tied_to = i;
            if (instr->operands[i].fixed_unit == NO_UNIT)
                instr->operands[i].fixed_unit = added->fixed_unit;
            added->fixed_unit = instr->operands[i].fixed_unit;
        }
    }
    if (variable->preferred_unit == NO_UNIT)
        variable->preferred_unit = added->fixed_unit;
    /* A tied or fixed use would need a copy, which is no better than rematerializing in one instruction. So
     * such a use is no reason to keep that constant in a register. */
    if (!variable->is_constant || variable->remat_input ||
        (added->tied_to == NOT_TIED && added->fixed_unit == NO_UNIT))
        note_use(c, variable, c->node, instr->position);
}

static void add_instr_info(VariableCollector *c, Instruction *instruction, const TargetSignature *signature)
{
    Allocator *a = c->a;
    Operand *const end = instruction->operands + instruction->operand_count;
    InstrInfo *instr =
        arena_allocate(&a->arena, sizeof *instr + instruction->operand_count * sizeof(OperandInfo));
    if (instruction->operand_count >= NOT_TIED)
        fail_on(a->function, instruction, NULL, "this passes the limit of %d operands", NOT_TIED - 1);
    if (!instr || instruction->operand_count >= NOT_TIED)
        return;
    *instr = (InstrInfo){
        .previous = c->info->last_instr, .instruction = instruction, .position = a->position_count++};
    if (instr->previous)
        instr->previous->next = instr;
    else
        c->info->first_instr = instr;
    c->info->last_instr = instr;
    for (Operand *def = instruction->operands; def < end; def++)
        if ((def->flags & IS_DEF) && def->reg &&
            (is_virtual(def->reg) || allocatable_unit(a, def->reg) != NO_UNIT))
            add_operand_info(c, instr, signature, def,
                             define(c, instruction, variable_class(a, def), instr->position));
    instr->def_count = instr->count;
    for (Operand *use = instruction->operands; use < end; use++)
        if (use->kind == OPERAND_REGISTER && !(use->flags & IS_DEF))
            add_source(c, instr, signature, use);

    if (signature && instruction_is(instruction, CALLS) && !instruction_is(instruction, RETURNS))
        instr->clobbers = a->call_clobbers;
    c->set_units &= ~instr->clobbers;
    FOR_EACH_RESULT (result, instr) {
        if (is_virtual(result->operand->reg))
            c->of_register[result->operand->reg] = result->variable;
        else
            set_physical(c, result->fixed_unit, result->variable);
        instr->clobbers |= unit_bit(result->fixed_unit);
        result->is_early_clobber = is_early_clobber(signature, result->operand);
        instr->is_constrained |= result->is_early_clobber;
    }
    instr->is_constrained |= instr->clobbers || !signature || instr->def_count > 1;
    if (instr->clobbers && !c->info->first_call)
        c->info->first_call = instr->position;
}

static void collect_instruction(VariableCollector *c, Instruction *instruction)
{
    Function *function = c->a->function;
    if (instruction->opcode < FIRST_TARGET_OPCODE)
        instruction = lower_pseudo(c, instruction);
    if (!instruction)
        return;
    if (instruction->opcode < FIRST_TARGET_OPCODE) {
        add_instr_info(c, instruction, NULL);
        return;
    }
    const TargetSignature *signature = target_opcode(function->target, instruction->opcode)->signature;
    if (!signature) {
        fail_on(function, instruction, NULL, "gisel cannot make machine code of this");
        return;
    }
    /* Erases the call-frame pseudo-instructions that frame layout does not need: those of size 0, and
     * `frame_destroy` unless the stack pointer is adjusted around each call. `frame_setup` alone gives the
     * size of the stack arguments. */
    const Convention *convention = function->target->convention;
    bool is_destroy = instruction->opcode == convention->frame_destroy;
    if ((is_destroy || instruction->opcode == convention->frame_setup) &&
        (!instruction->operands[0].immediate || (is_destroy && !c->keeps_call_frames))) {
        instruction_erase(function, instruction);
        return;
    }
    RegVariable *constant = find_constant(c->a, instruction, c->of_register);
    if (constant) {
        c->of_register[register_at(instruction, 0)] = constant;
        instruction_erase(function, instruction);
    } else {
        add_instr_info(c, instruction, signature);
    }
}

/* Parameters arrive in physical registers, and so may the results of an `asm goto`. */
static void collect_live_ins(VariableCollector *c)
{
    const CfgNode *node = c->node;
    BlockInfo *info = c->info;
    c->set_units = 0;
    for (uint32_t i = 0; !node->index && i < node->block->live_ins.count; i++) {
        Register parameter = node->block->live_ins.items[i];
        RegUnit unit = allocatable_unit(c->a, parameter);
        if (unit == NO_UNIT)
            continue;
        set_physical(c, unit, define(c, NULL, move_class_of(c->a->function, parameter), info->start));
        info->entry.holders[unit] = c->in_physical[unit];
        info->entry.occupied |= unit_bit(unit);
    }
    InstrInfo *last = node->in_count == 1 ? block_info(c->a, node->in->from)->last_instr : NULL;
    if (last && last->instruction->opcode == INLINEASM_BR)
        FOR_EACH_RESULT (result, last)
            if (result->fixed_unit != NO_UNIT)
                set_physical(c, result->fixed_unit, result->variable);
}

static void collect_block(VariableCollector *c)
{
    Allocator *a = c->a;
    BlockInfo *info = c->info;
    info->start = a->position_count++;
    collect_live_ins(c);
    FOR_EACH_INSTRUCTION (instruction, c->node->block) {
        if (instruction->opcode != PHI) {
            collect_instruction(c, instruction);
            continue;
        }
        RegVariable *phi = c->of_register[register_at(instruction, 0)] =
            define(c, NULL, variable_class(a, instruction->operands), info->start);
        phi->is_phi = true;
        phi->phi_index = info->phi_count++;
    }
    info->end = a->position_count++;
    info[1].calls_before = info->first_call ? info->calls_before + 1 : info->calls_before;
    /* After prepare_edges, either all of a join's predecessors end in indirect jumps, or none. */
    info->has_unsplittable_edges = c->node->in_count > 1 && ends_in_indirect_jump(c->node->in->from->block);
}

/* Moves the inputs of a block's PHIs to its in-edges. A PHI uses its input at the end of the predecessor.
 * `by_source` is scratch space, by node index. */
static void collect_phi_inputs(VariableCollector *c, const CfgNode *node, RegVariable ***by_source)
{
    Allocator *a = c->a;
    uint32_t count = block_info(a, node)->phi_count;
    FOR_EACH_IN_EDGE (edge, node)
        by_source[edge->from->index] = a->phi_inputs[edge - a->loops.edges] =
            ARENA_ARRAY(&a->arena, RegVariable *, count);
    for (uint32_t index = 0; index < count && !a->function->context->failed; index++) {
        Instruction *phi = node->block->first;
        for (uint32_t i = 1; i < phi->operand_count; i += 2) {
            const CfgNode *from = a->loops.of_block[phi->operands[i + 1].block->id];
            RegVariable *input = by_source[from->index][index] = variable_read_by(c, &phi->operands[i]);
            if (input->class_id != move_class_of(a->function, register_at(phi, 0)))
                fail_on(a->function, phi, "copy it in the predecessor",
                        "operand %u is of another bank or size than the result", i);
            if (!input->is_constant)
                note_use(c, input, from, block_info(a, from)->end);
        }
        instruction_erase(a->function, phi);
    }
}

/* A register is not invariant in a function that assigns to it. */
static RegSet invariant_units(const Allocator *a)
{
    RegSet invariant = a->codegen->invariant;
    FOR_EACH_BLOCK (block, a->function)
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->opcode == COPY && is_physical(register_at(at, 0)))
                invariant &= ~unit_bit(unit_of(a->codegen, register_at(at, 0)));
    return invariant;
}

bool collect_variables(Allocator *a)
{
    Function *function = a->function;
    UseSite *first_constant_site = NULL;
    VariableCollector c = {a, ARENA_ARRAY(&a->arena, RegVariable *, function->registers.count), &a->variables,
                           &first_constant_site};
    RegVariable ***by_source = ARENA_ARRAY(&a->arena, RegVariable **, a->loops.count);
    a->invariant = invariant_units(a);
    c.keeps_call_frames = !a->codegen->lay_out_frame && has_dynamic_stack(function);
    a->position_count = 1;
    for (c.node = a->loops.nodes; c.node < a->loops.end && !function->context->failed; c.node++) {
        c.info = block_info(a, c.node);
        collect_block(&c);
    }
    /* A block without constants points to those of the next block that has some. */
    FOR_EACH_NODE_BACKWARDS (node, &a->loops) {
        BlockInfo *info = block_info(a, node);
        if (!info->constants)
            info->constants = info[1].constants;
    }
    for (UseSite *site = first_constant_site; site; site = site->next_constant)
        site->variable->last_site = NULL; /* From here on, this field is the site last passed. */
    FOR_EACH_NODE (node, &a->loops)
        if (block_info(a, node)->phi_count && !function->context->failed)
            collect_phi_inputs(&c, node, by_source);
    return !function->context->failed;
}
