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
    Opcode frame_setup, frame_destroy;
    bool keeps_call_frames;
} VariableCollector;

static inline RegVariable *variable_create(Allocator *a, unsigned class_id)
{
    a->used_classes |= (uint64_t)1 << class_id % 64;
    RegVariable *variable = arena_allocate(&a->arena, sizeof *variable);
    if (!variable)
        return a->inert;
    *variable = a->blank_variable;
    variable->class_id = (uint8_t)class_id;
    variable->web = variable->end_of_ties = variable;
    return variable;
}

RegVariable *constant_create(Allocator *a, unsigned class_id)
{
    RegVariable *constant = variable_create(a, class_id);
    if (constant)
        constant->is_constant = true;
    return constant;
}

/* Takes the instruction out of its block. Unlike instruction_erase, this leaves the use lists as they are,
 * since the allocator drops them all in the end. */
static inline void drop_instruction(Instruction *instruction)
{
    Block *block = instruction->block;
    *(instruction->previous ? &instruction->previous->next : &block->first) = instruction->next;
    *(instruction->next ? &instruction->next->previous : &block->last) = instruction->previous;
    instruction->block = NULL;
}

/* Returns the move class of the operand's register. Fails if no class with `moves` can hold it. */
static inline unsigned variable_class(const Allocator *a, Operand *operand)
{
    unsigned class_id = move_class_of(a->function, operand->reg);
    if (UNLIKELY(!class_id))
        fail_on(a->function, operand_instruction(operand), NULL,
                "%s has no `moves` for the class of operand %u", a->function->target->name,
                operand->position);
    return class_id;
}

static inline RegVariable *define(VariableCollector *c, Instruction *def, unsigned class_id,
                                  uint32_t position)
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
    c->set_units |= bit_of(unit);
}

/* Returns NO_UNIT for a reserved register. */
static RegUnit allocatable_unit(const Allocator *a, Register physical)
{
    RegUnit unit = unit_of(a->codegen, physical);
    return has_unit(a->allocatable, unit) ? unit : NO_UNIT;
}

/* Returns the variable that a use names if it is no virtual register with a definition. */
static RegVariable *physical_or_undefined_variable(VariableCollector *c, Operand *operand)
{
    Allocator *a = c->a;
    if (is_physical(operand->reg)) {
        RegUnit unit = allocatable_unit(a, operand->reg);
        if (unit == NO_UNIT)
            return NULL;
        if (has_unit(c->set_units, unit))
            return c->in_physical[unit];
        if (c->node->index && !(operand->flags & IS_UNDEF))
            fail_on(a->function, operand_instruction(operand),
                    "carry values between blocks in virtual registers",
                    "operand %u is a physical register that this block has not set", operand->position);
    }
    return operand->reg ? undefined_constant(a, variable_class(a, operand)) : NULL;
}

/* Returns the variable that a use names, or NULL for a reserved register. */
static inline RegVariable *variable_read_by(VariableCollector *c, Operand *operand)
{
    RegVariable *variable = is_physical(operand->reg) ? NULL : c->of_register[operand->reg];
    return variable ? variable : physical_or_undefined_variable(c, operand);
}

/* Records a use in another block than that of the definition. */
static void note_distant_use(VariableCollector *c, RegVariable *variable, const CfgNode *node,
                             uint32_t position)
{
    UseSite *last = variable->last_site;
    if (last && last->node == node) {
        last->last = position;
        return;
    }
    UseSite *site = arena_allocate(&c->a->arena, sizeof *site);
    if (!site)
        return;
    *site = (UseSite){NULL, variable, node, position, position, NULL};
    *(last ? &last->next : &variable->sites) = site;
    variable->last_site = site;
    if (variable->is_constant) {
        *c->last_constant_site = site;
        c->last_constant_site = &site->next_constant;
        if (!c->info->constants)
            c->info->constants = site;
    }
}

/* Records a use by an instruction of the current block. The sites of a constant only serve to keep it in a
 * register from one block to the next, which is an optimization. */
static inline void note_use(VariableCollector *c, RegVariable *variable, uint32_t position)
{
    variable->last = position;
    if (variable->node == c->node)
        variable->first_local_use = MIN(variable->first_local_use, position);
    else if (c->a->is_optimizing || !variable->is_constant)
        note_distant_use(c, variable, c->node, position);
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
        if (!signature || (use->flags & IS_TIED) || (signature->tied && signature->tied == use->position) ||
            !has_unit(a->classes[class_id].units, invariant))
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
    if (!variable && has_unit(a->invariant, unit_of(codegen, source->reg)))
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
    drop_instruction(copy);
    return NULL;
}

/* Defines a variable for the PHI. It stays in its block until collect_phi_inputs. */
static void collect_phi(VariableCollector *c, Instruction *instruction)
{
    RegVariable *phi = define(c, NULL, variable_class(c->a, instruction->operands), c->info->start);
    c->of_register[register_at(instruction, 0)] = phi;
    phi->is_phi = true;
    phi->phi_index = c->info->phi_count++;
}

/* Handles an opcode that is not the target's own. Returns what needs an InstrInfo in its place, or NULL. */
static Instruction *lower_pseudo(VariableCollector *c, Instruction *instruction)
{
    Function *function = c->a->function;
    switch (instruction->opcode) {
    case PHI: collect_phi(c, instruction); return NULL;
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
        drop_instruction(instruction);
        return NULL;
    case LIFETIME_START:
    case LIFETIME_END:
    case FAKE_USE: drop_instruction(instruction); return NULL;
    default:
        if (!instruction_is(instruction, DEBUG))
            break;
        drop_instruction(instruction);
        return NULL;
    }
    fail_on(function, instruction, NULL, "gisel cannot make machine code of this");
    return NULL;
}

static inline bool is_restricted(const Allocator *a, unsigned class_id)
{
    return a->restricted_classes >> class_id % 64 & 1;
}

/* Defines a variable for each result among the first `count` operands. */
static inline void add_results(VariableCollector *c, InstrInfo *instr, const TargetSignature *signature,
                               uint32_t count)
{
    Allocator *a = c->a;
    for (uint32_t i = 0; i < count; i++) {
        Operand *def = &instr->instruction->operands[i];
        if (!(def->flags & IS_DEF))
            continue;
        unsigned class_id = 0;
        RegUnit unit = NO_UNIT;
        if (is_virtual(def->reg))
            class_id = operand_class(a->function, signature, def);
        else if (!def->reg || (unit = allocatable_unit(a, def->reg)) == NO_UNIT)
            continue;
        RegVariable *variable = define(c, instr->instruction, variable_class(a, def), instr->position);
        instr->operands[instr->def_count++] =
            (OperandInfo){variable, DEAD, (uint16_t)i, (uint8_t)class_id, (uint8_t)unit};
        if (unit == NO_UNIT)
            c->of_register[def->reg] = variable;
        if (unit != NO_UNIT || is_restricted(a, class_id) || (def->flags & IS_EARLY_CLOBBER))
            instr->is_constrained = true;
    }
}

static inline void add_sources(VariableCollector *c, InstrInfo *instr, const TargetSignature *signature)
{
    const Allocator *a = c->a;
    Instruction *instruction = instr->instruction;
    uint32_t count = instr->def_count;
    const Operand *end = instruction->operands + instruction->operand_count;
    for (Operand *use = instruction->operands + signature->def_count; use < end; use++) {
        if (use->kind != OPERAND_REGISTER || (use->flags & IS_DEF))
            continue;
        RegVariable *variable = variable_read_by(c, use);
        if (!variable)
            continue;
        uint32_t index = use->position;
        OperandInfo *source = &instr->operands[count];
        *source = (OperandInfo){variable, DEAD, (uint16_t)index, 0, NO_UNIT};
        bool is_bound = is_physical(use->reg);
        if (is_bound) {
            source->unit = (uint8_t)unit_of(a->codegen, use->reg);
            instr->is_constrained = true;
        } else {
            unsigned class_id = operand_class(a->function, signature, use);
            source->class_id = (uint8_t)class_id;
            if (UNLIKELY(is_restricted(a, class_id)))
                instr->is_constrained = true;
        }
        if (((index == signature->tied && index) || (use->flags & IS_TIED)) && instr->def_count) {
            instr->tied = (uint16_t)count;
            is_bound = true;
        }
        count++;
        /* A tied or fixed use would need a copy, which is no better than rematerializing in one instruction.
         * So such a use is no reason to keep that constant in a register. */
        if (!is_bound || !variable->is_constant || variable->remat_input)
            note_use(c, variable, instr->position);
    }
    instr->count = (uint16_t)count;
}

/* Completes a constrained instruction, and follows what it does to the physical registers. */
static void add_constraints(VariableCollector *c, InstrInfo *instr, const TargetSignature *signature)
{
    instr->is_constrained = true;
    FOR_EACH_SOURCE (source, instr) {
        OperandInfo *result = instr->tied ? tied_result(instr, signature, source) : NULL;
        if (result) /* If either of two tied operands is fixed, both are. */
            result->unit = source->unit = result->unit != NO_UNIT ? result->unit : source->unit;
        if (source->variable->preferred_unit == NO_UNIT)
            source->variable->preferred_unit = source->unit;
    }
    RegSet clobbers = is_returning_call(instr->instruction) ? c->a->call_clobbers : 0;
    c->set_units &= ~clobbers;
    FOR_EACH_RESULT (result, instr) {
        if (is_physical(register_at(instr->instruction, result->index)))
            set_physical(c, result->unit, result->variable);
        clobbers |= unit_bit(result->unit);
    }
    instr->has_clobbers = clobbers;
    if (clobbers)
        c->info->first_call = MIN(c->info->first_call, instr->position);
}

/* The operands of inline assembly describe themselves, so it counts as having an empty signature. */
static const TargetSignature empty_signature = {0};

static inline void add_instr_info(VariableCollector *c, Instruction *instruction,
                                  const TargetSignature *signature)
{
    Allocator *a = c->a;
    uint32_t count = instruction->operand_count;
    if (UNLIKELY(count >= UINT16_MAX)) {
        fail_on(a->function, instruction, NULL, "this passes the limit of %d operands", UINT16_MAX - 1);
        return;
    }
    InstrInfo *instr = arena_allocate(&a->arena, sizeof *instr + count * sizeof(OperandInfo));
    if (!instr)
        return;
    *instr = (InstrInfo){c->info->instrs, instruction, a->position_count++};
    c->info->instrs = instr;
    /* Only the operands that a signature does not list can be results that follow a source. */
    add_results(c, instr, signature, count == signature->operand_count ? signature->def_count : count);
    add_sources(c, instr, signature);
    if (instr->is_constrained || instr->def_count > 1 || signature->early_clobbers ||
        signature == &empty_signature || is_returning_call(instruction))
        add_constraints(c, instr, signature);
}

/* Returns the constant that a target instruction defines, or NULL. Its effects and its first source rule out
 * most instructions. */
static inline RegVariable *constant_defined_by(const VariableCollector *c, Instruction *instruction,
                                               const TargetSignature *signature)
{
    if (instruction_is(instruction, LOADS | STORES | EFFECTS | TERMINATES | CALLS))
        return NULL;
    const Operand *first = &instruction->operands[1];
    if (instruction->operand_count > 1 && first->kind == OPERAND_REGISTER && is_virtual(first->reg) &&
        !(c->of_register[first->reg] && c->of_register[first->reg]->is_constant))
        return NULL;
    return find_constant(c->a, instruction, signature, c->of_register);
}

/* Frame layout needs no call-frame pseudo-instruction of size 0, and needs `frame_destroy` only if the stack
 * pointer is adjusted around each call. `frame_setup` alone gives the size of the stack arguments. */
static inline bool is_needless_call_frame(const VariableCollector *c, const Instruction *instruction)
{
    bool is_destroy = instruction->opcode == c->frame_destroy;
    return (is_destroy || instruction->opcode == c->frame_setup) &&
           (!instruction->operands[0].immediate || (is_destroy && !c->keeps_call_frames));
}

static void collect_instruction(VariableCollector *c, Instruction *instruction)
{
    Function *function = c->a->function;
    if (instruction->opcode < FIRST_TARGET_OPCODE && !(instruction = lower_pseudo(c, instruction)))
        return;
    const TargetSignature *signature = &empty_signature;
    if (instruction->opcode >= FIRST_TARGET_OPCODE) {
        signature = target_opcode(function->target, instruction->opcode)->signature;
        if (!signature) {
            fail_on(function, instruction, NULL, "gisel cannot make machine code of this");
            return;
        }
        RegVariable *constant = constant_defined_by(c, instruction, signature);
        if (constant)
            c->of_register[register_at(instruction, 0)] = constant;
        if (constant || is_needless_call_frame(c, instruction)) {
            drop_instruction(instruction);
            return;
        }
    }
    add_instr_info(c, instruction, signature);
}

/* Parameters arrive in physical registers, and form the entry state of the first block. */
static void collect_parameters(VariableCollector *c)
{
    Allocator *a = c->a;
    const Block *block = c->node->block;
    for (uint32_t i = 0; i < block->live_ins.count; i++) {
        Register parameter = block->live_ins.items[i];
        RegUnit unit = allocatable_unit(a, parameter);
        if (unit != NO_UNIT)
            set_physical(c, unit, define(c, NULL, move_class_of(a->function, parameter), c->info->start));
    }
    c->info->entry = (RegState){c->set_units, c->set_units, copy_holders(a, c->in_physical, c->set_units)};
}

/* The results of an `asm goto` may arrive in physical registers too. */
static void collect_assembly_results(VariableCollector *c, const CfgNode *from)
{
    InstrInfo *last = block_info(c->a, from)->instrs;
    if (last && last->instruction->opcode == INLINEASM_BR)
        FOR_EACH_RESULT (result, last)
            if (result->unit != NO_UNIT)
                set_physical(c, result->unit, result->variable);
}

static void collect_block(VariableCollector *c)
{
    Allocator *a = c->a;
    const CfgNode *node = c->node;
    BlockInfo *info = c->info;
    info->start = a->position_count++;
    info->first_call = NO_CALL;
    c->set_units = 0;
    if (!node->in_count)
        collect_parameters(c);
    else if (node->in_count == 1)
        collect_assembly_results(c, node->in->from);
    else /* After prepare_edges, either all of a join's predecessors end in indirect jumps, or none. */
        info->has_unsplittable_edges = ends_in_indirect_jump(node->in->from->block);
    FOR_EACH_INSTRUCTION (instruction, node->block)
        collect_instruction(c, instruction);
    info->end = a->position_count++;
    info[1].calls_before = has_call(info) ? info->calls_before + 1 : info->calls_before;
}

/* Moves the inputs of a block's PHIs to its in-edges. A PHI uses its input at the end of the predecessor.
 * `by_source` is scratch space, by node index. */
static void collect_phi_inputs(VariableCollector *c, const CfgNode *node, RegVariable ***by_source)
{
    Allocator *a = c->a;
    uint32_t count = block_info(a, node)->phi_count;
    RegVariable **inputs = ARENA_ARRAY(&a->arena, RegVariable *, (size_t)count * node->in_count);
    if (!inputs)
        return;
    FOR_EACH_IN_EDGE (edge, node) {
        by_source[edge->from->index] = edge_info(a, edge)->phi_inputs = inputs;
        inputs += count;
    }
    for (uint32_t index = 0; index < count; index++) {
        Instruction *phi = node->block->first;
        unsigned class_id = move_class_of(a->function, register_at(phi, 0));
        for (uint32_t i = 1; i < phi->operand_count; i += 2) {
            Block *predecessor = phi->operands[i + 1].block;
            const CfgNode *from = a->loops.of_block[predecessor->id];
            predecessor->phi_uses = NULL; /* All PHIs go, so their operands need not leave one by one. */
            RegVariable *input = by_source[from->index][index] = variable_read_by(c, &phi->operands[i]);
            if (input->class_id != class_id)
                fail_on(a->function, phi, "copy it in the predecessor",
                        "operand %u is of another bank or size than the result", i);
            if (input->is_constant)
                continue;
            uint32_t end = block_info(a, from)->end;
            input->last = MAX(input->last, end);
            if (input->node != from)
                note_distant_use(c, input, from, end);
        }
        drop_instruction(phi);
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
    c.frame_setup = function->target->convention->frame_setup;
    c.frame_destroy = function->target->convention->frame_destroy;
    a->position_count = 1;
    for (c.node = a->loops.nodes; c.node < a->loops.end && !function->context->failed; c.node++) {
        c.info = block_info(a, c.node);
        collect_block(&c);
    }
    /* A block without constants points to those of the next block that has some. */
    for (BlockInfo *info = a->blocks + a->loops.count; first_constant_site && info > a->blocks; info--)
        if (!info[-1].constants)
            info[-1].constants = info->constants;
    for (UseSite *site = first_constant_site; site; site = site->next_constant)
        site->variable->last_site = NULL; /* From here on, this field is the site last passed. */
    FOR_EACH_NODE (node, &a->loops)
        if (block_info(a, node)->phi_count && !function->context->failed)
            collect_phi_inputs(&c, node, by_source);
    return !function->context->failed;
}
