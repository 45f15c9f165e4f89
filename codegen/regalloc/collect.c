/* The allocator's first stage, collect_variables. One walk builds the allocator's view of the function: a
 * RegVariable for each value, and an InstrInfo for each instruction that stays. The definitions of constants
 * are dropped here, and copies and PHIs in pseudos.c. */
#include "codegen/branches.h"
#include "codegen/regalloc/collector.h"
#include "mir/builder/calls.h"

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
        RegVariable *variable =
            define_variable(c, instr->instruction, variable_class(a, def), instr->position);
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
        bool is_tied_or_fixed = is_physical(use->reg);
        if (is_tied_or_fixed) {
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
            is_tied_or_fixed = true;
        }
        count++;
        /* A tied or fixed use would need a copy, which is no better than rematerializing in one instruction.
         * So such a use is no reason to keep that constant in a register. */
        if (!is_tied_or_fixed || !variable->is_constant || variable->remat_input)
            note_use(c, variable, instr->position);
    }
    instr->count = (uint16_t)count;
}

/* Marks the instruction as constrained, passes fixed registers on to tied operands and to the variables'
 * preferences, and records which physical registers it sets or clobbers. */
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
    /* A signature lists the results first. Only an instruction with further operands, such as implicit ones,
     * can have a result after a source, and so needs a search through all operands. */
    add_results(c, instr, signature, count == signature->operand_count ? signature->def_count : count);
    add_sources(c, instr, signature);
    if (instr->is_constrained || instr->def_count > 1 || signature->early_clobbers ||
        signature == &empty_signature || is_returning_call(instruction))
        add_constraints(c, instr, signature);
}

/* Returns the constant that a target instruction defines, or NULL. Most instructions have effects or a first
 * source that is no constant, and those two quick tests spare them the call of find_constant. */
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
           (!instruction->operands[0].immediate || (is_destroy && !c->adjusts_stack_around_calls));
}

static void collect_instruction(VariableCollector *c, Instruction *instruction)
{
    Function *function = c->a->function;
    if (instruction->opcode < FIRST_TARGET_OPCODE && !(instruction = collect_pseudo(c, instruction)))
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
            set_physical(c, unit,
                         define_variable(c, NULL, move_class_of(a->function, parameter), c->info->start));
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
    c.adjusts_stack_around_calls = !a->codegen->lay_out_frame && has_dynamic_stack(function);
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
