/* Turns instructions into steps, and registers into variables.
 *
 * Copies vanish here. One between virtual registers gives a variable a second name. One to or from a physical
 * register becomes a demand of the instruction that reads or writes that register. Constants vanish too, and
 * are made again where they are needed. */
#include "codegen/branches.h"
#include "codegen/regalloc/allocator.h"
#include "mir/builder/calls.h"
#include "mir/text/error.h"

typedef struct Finder {
    Allocator *a;
    Variable **of_register;
    Variable **last_variable;
    Site **last_constant_site;
    const Node *node;
    Region *region;
    Variable *held[UNIT_COUNT]; /* What the input has put into each physical register of `holding`. */
    RegSet holding;
} Finder;

Variable *variable_create(Allocator *a)
{
    Variable *variable = arena_allocate(&a->arena, sizeof *variable);
    if (!variable)
        return a->undefined;
    *variable = (Variable){.unit = NO_UNIT,
                           .hint = NO_UNIT,
                           .origin = NO_UNIT,
                           .home = NO_UNIT,
                           .def_unit = NO_UNIT,
                           .source = NO_UNIT};
    return variable;
}

static Variable *define(Finder *f, Instruction *def, uint32_t position)
{
    Variable *variable = variable_create(f->a);
    variable->def = def;
    variable->node = f->node;
    variable->first = variable->last = position;
    *f->last_variable = variable;
    f->last_variable = &variable->next;
    return variable;
}

static void hold(Finder *f, RegUnit unit, Variable *variable)
{
    f->held[unit] = variable;
    f->holding |= unit_bit(unit);
}

static RegUnit allocatable_unit(const Allocator *a, Register physical)
{
    RegUnit unit = unit_of(a->codegen, physical);
    return a->codegen->allocatable & unit_bit(unit) ? unit : NO_UNIT;
}

/* NULL for a reserved register. */
static Variable *variable_read_by(Finder *f, Operand *operand)
{
    Allocator *a = f->a;
    if (is_virtual(operand->reg))
        return f->of_register[operand->reg] ? f->of_register[operand->reg] : a->undefined;
    RegUnit unit = operand->reg ? allocatable_unit(a, operand->reg) : NO_UNIT;
    if (unit == NO_UNIT)
        return NULL;
    if (f->holding & unit_bit(unit))
        return f->held[unit];
    if (f->node->index && !(operand->flags & IS_UNDEF))
        fail_on(a->function, operand_instruction(operand), "carry values between blocks in virtual registers",
                "operand %u is a physical register that this block has not set", operand->position);
    return a->undefined;
}

static void note_use(Finder *f, Variable *variable, const Node *node, uint32_t position)
{
    variable->is_used = true;
    variable->last = MAX(variable->last, position);
    Site *last = variable->last_site;
    if (variable->node == node) {
        if (!variable->first_local_use && position != region_of(f->a, node)->end)
            variable->first_local_use = position;
        return;
    }
    if (last && last->node == node) {
        last->last = MAX(last->last, position);
        return;
    }
    Site *site = arena_allocate(&f->a->arena, sizeof *site);
    if (!site)
        return;
    *site = (Site){NULL, variable, node, position, position, NULL};
    *(last ? &last->next : &variable->sites) = site;
    variable->last_site = site;
    if (variable->is_constant) {
        *f->last_constant_site = site;
        f->last_constant_site = &site->next_constant;
        if (!f->region->constants)
            f->region->constants = site;
    }
}

static uint32_t tied_result(const TargetSignature *form, const Operand *use)
{
    return use->flags & IS_TIED                                ? use->tied_to
           : form && form->tied && form->tied == use->position ? 0
                                                               : NO_TIE;
}

/* ---- Copies ---- */

/* The machine's instructions read a steady register itself in place of its copy, unless they overwrite it. */
static void bypass_copy(const Allocator *a, Register copy, RegUnit steady)
{
    Function *function = a->function;
    FOR_EACH_USE (use, function, copy) {
        Instruction *user = operand_instruction(use);
        if (user->opcode < FIRST_TARGET_OPCODE ||
            tied_result(target_opcode(function->target, user->opcode)->form, use) != NO_TIE)
            continue;
        unsigned class_id = use->modifier ? a->codegen->part_class : register_info(function, copy)->class_id;
        instruction_set_operand(
            function, user, use->position,
            register_operand(register_of(a->codegen, steady, class_id), use->flags & IS_IMPLICIT));
    }
}

/* Returns what is left of it: NULL, or a real move where a reserved register takes part. */
static Instruction *absorb_copy(Finder *f, Instruction *copy, Operand *source)
{
    Allocator *a = f->a;
    const TargetCodegen *codegen = a->codegen;
    Register to = register_at(copy, 0);
    Variable *variable = variable_read_by(f, source);
    if (!variable && (a->steady & unit_bit(unit_of(codegen, source->reg))))
        variable = steady_constant(a, unit_of(codegen, source->reg));
    if (variable && is_virtual(to)) {
        f->of_register[to] = variable;
        if (variable->source != NO_UNIT)
            bypass_copy(a, to, variable->source);
    } else if (variable && allocatable_unit(a, to) != NO_UNIT) {
        hold(f, allocatable_unit(a, to), variable);
    } else {
        Register ends[] = {to, source->reg};
        for (size_t i = 0; i < COUNT_OF(ends); i++) {
            if (is_virtual(ends[i]))
                continue;
            if (!ends[i] || unit_of(codegen, ends[i]) == NO_UNIT) {
                fail_on(a->function, copy, NULL, "%s cannot copy this register", a->function->target->name);
                return NULL;
            }
            ends[i] = word_register(a, unit_of(codegen, ends[i]));
        }
        return replace_instruction(copy, codegen->copy(a->function, ends[0], ends[1]));
    }
    instruction_erase(a->function, copy);
    return NULL;
}

/* Returns the instruction that needs a step, if any. */
static Instruction *absorb(Finder *f, Instruction *instruction)
{
    Function *function = f->a->function;
    switch (instruction->opcode) {
    case COPY:
    case EXTRACT_SUBREG: return absorb_copy(f, instruction, &instruction->operands[1]);
    case SUBREG_TO_REG: return absorb_copy(f, instruction, &instruction->operands[2]);
    case INSERT_SUBREG:
        if (variable_read_by(f, &instruction->operands[1]) == f->a->undefined)
            return absorb_copy(f, instruction, &instruction->operands[2]);
        break;
    case INLINEASM:
    case INLINEASM_BR:
    case MEMBARRIER: return instruction;
    case IMPLICIT_DEF:
        if (is_physical(register_at(instruction, 0)) &&
            allocatable_unit(f->a, register_at(instruction, 0)) != NO_UNIT)
            hold(f, allocatable_unit(f->a, register_at(instruction, 0)), f->a->undefined);
        instruction_erase(function, instruction);
        return NULL;
    case LIFETIME_START:
    case LIFETIME_END:
    case FAKE_USE: instruction_erase(function, instruction); return NULL;
    default:
        if (!opcode_is(instruction->opcode, DEBUG))
            break;
        instruction_erase(function, instruction);
        return NULL;
    }
    fail_on(function, instruction, NULL, "gisel cannot make machine code of this");
    return NULL;
}

/* ---- Steps ---- */

static Mention *add_mention(const Finder *f, Step *step, Operand *operand, Variable *variable)
{
    const Allocator *a = f->a;
    Mention *mention = &step->mentions[step->count++];
    *mention = (Mention){variable, operand, .tie = NO_TIE, .fixed = NO_UNIT,
                         .is_early = operand->flags & IS_EARLY_CLOBBER};
    if (is_physical(operand->reg))
        mention->fixed = (uint8_t)unit_of(a->codegen, operand->reg);
    else
        mention->class_id = (uint8_t)(operand->modifier ? a->codegen->part_class
                                                        : register_info(a->function, operand->reg)->class_id);
    step->is_constrained |= mention->is_early || mention->fixed != NO_UNIT;
    return mention;
}

static void add_source(Finder *f, Step *step, Operand *operand, uint32_t tied_to)
{
    Variable *variable = variable_read_by(f, operand);
    if (!variable)
        return;
    Mention *mention = add_mention(f, step, operand, variable);
    for (uint16_t i = 0; tied_to != NO_TIE && i < step->def_count; i++) {
        if (step->mentions[i].operand->position == tied_to) {
            mention->tie = i;
            if (step->mentions[i].fixed == NO_UNIT)
                step->mentions[i].fixed = mention->fixed;
            mention->fixed = step->mentions[i].fixed;
        }
    }
    if (variable->home == NO_UNIT)
        variable->home = mention->fixed;
    /* Copying a constant from a unit is no better than making it in one instruction. */
    if (!variable->is_constant || variable->inner || (mention->tie == NO_TIE && mention->fixed == NO_UNIT))
        note_use(f, variable, f->node, step->position);
}

static void add_step(Finder *f, Instruction *instruction, const TargetSignature *form)
{
    Allocator *a = f->a;
    Operand *const end = instruction->operands + instruction->operand_count;
    Step *step = arena_allocate(&a->arena, sizeof *step + instruction->operand_count * sizeof(Mention));
    if (!step ||
        (instruction->operand_count >= NO_TIE &&
         !fail_on(a->function, instruction, NULL, "this passes the limit of %d operands", NO_TIE - 1)))
        return;
    *step =
        (Step){.previous = f->region->last_step, .instruction = instruction, .position = a->position_count++};
    *(step->previous ? &step->previous->next : &f->region->first_step) = step;
    f->region->last_step = step;
    for (Operand *def = instruction->operands; def < end; def++)
        if ((def->flags & IS_DEF) && def->reg &&
            (is_virtual(def->reg) || allocatable_unit(a, def->reg) != NO_UNIT))
            add_mention(f, step, def, define(f, instruction, step->position));
    step->def_count = step->count;
    for (Operand *use = instruction->operands; use < end; use++)
        if (use->kind == OPERAND_REGISTER && !(use->flags & IS_DEF))
            add_source(f, step, use, tied_result(form, use));

    if (form && instruction_is(a->function, instruction, CALLS))
        step->clobbers = a->codegen->call_clobbers;
    f->holding &= ~step->clobbers;
    FOR_EACH_RESULT (result, step) {
        if (is_virtual(result->operand->reg))
            f->of_register[result->operand->reg] = result->variable;
        else
            hold(f, result->fixed, result->variable);
        step->clobbers |= unit_bit(result->fixed);
    }
    step->is_constrained |= step->clobbers || !form || step->def_count > 1;
    if (step->clobbers && !f->region->first_call)
        f->region->first_call = step->position;
}

static void take_instruction(Finder *f, Instruction *instruction)
{
    Function *function = f->a->function;
    if (instruction->opcode < FIRST_TARGET_OPCODE && !(instruction = absorb(f, instruction)))
        return;
    if (instruction->opcode < FIRST_TARGET_OPCODE) {
        add_step(f, instruction, NULL);
        return;
    }
    const TargetSignature *form = target_opcode(function->target, instruction->opcode)->form;
    if (!form) {
        fail_on(function, instruction, NULL, "gisel cannot make machine code of this");
        return;
    }
    /* The frame needs to know only how much room the arguments take. */
    const Convention *convention = function->target->convention;
    if (instruction->opcode == convention->frame_destroy ||
        (instruction->opcode == convention->frame_setup && !instruction->operands[0].immediate)) {
        instruction_erase(function, instruction);
        return;
    }
    Variable *constant = find_constant(f->a, instruction, f->of_register);
    if (constant) {
        f->of_register[register_at(instruction, 0)] = constant;
        instruction_erase(function, instruction);
    } else {
        add_step(f, instruction, form);
    }
}

/* ---- Blocks ---- */

/* Parameters arrive in physical registers, and so may the results of an `asm goto`. */
static void hold_live_ins(Finder *f)
{
    const Node *node = f->node;
    Region *region = f->region;
    f->holding = 0;
    for (uint32_t i = 0; !node->index && i < node->block->live_ins.count; i++) {
        RegUnit unit = allocatable_unit(f->a, node->block->live_ins.items[i]);
        if (unit == NO_UNIT)
            continue;
        hold(f, unit, define(f, NULL, region->start));
        region->entry.holders[unit] = f->held[unit];
        region->entry.occupied |= unit_bit(unit);
    }
    Step *last = node->in_count == 1 ? region_of(f->a, node->in->from)->last_step : NULL;
    if (last && last->instruction->opcode == INLINEASM_BR)
        FOR_EACH_RESULT (result, last)
            if (result->fixed != NO_UNIT)
                hold(f, result->fixed, result->variable);
}

static void take_block(Finder *f)
{
    Allocator *a = f->a;
    Region *region = f->region;
    region->start = a->position_count++;
    hold_live_ins(f);
    FOR_EACH_INSTRUCTION (instruction, f->node->block) {
        if (instruction->opcode != PHI) {
            take_instruction(f, instruction);
            continue;
        }
        Variable *phi = f->of_register[register_at(instruction, 0)] = define(f, NULL, region->start);
        phi->is_phi = true;
        phi->phi_index = region->phi_count++;
    }
    region->end = a->position_count++;
    region[1].calls_before = region->calls_before + (region->first_call != 0);
    region->is_rigid = f->node->in_count > 1 && ends_in_indirect_jump(f->node->in->from->block);
}

/* A PHI uses its argument at the end of the predecessor. */
static void take_phis(Finder *f, const Node *node, Variable ***by_source)
{
    Allocator *a = f->a;
    uint32_t count = region_of(a, node)->phi_count;
    FOR_EACH_ARC_IN (arc, node)
        by_source[arc->from->index] = a->arguments[arc - a->flow.arcs] =
            ARENA_ARRAY(&a->arena, Variable *, count);
    for (uint32_t index = 0; index < count && !a->function->context->failed; index++) {
        Instruction *phi = node->block->first;
        for (uint32_t i = 1; i < phi->operand_count; i += 2) {
            const Node *from = a->flow.of_block[phi->operands[i + 1].block->id];
            Variable *argument = by_source[from->index][index] = variable_read_by(f, &phi->operands[i]);
            if (!argument->is_constant)
                note_use(f, argument, from, region_of(a, from)->end);
        }
        instruction_erase(a->function, phi);
    }
}

/* A reserved register stops being steady if the function assigns to it. */
static RegSet steady_units(const Allocator *a)
{
    RegSet steady = a->codegen->steady;
    FOR_EACH_BLOCK (block, a->function)
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->opcode == COPY && is_physical(register_at(at, 0)))
                steady &= ~unit_bit(unit_of(a->codegen, register_at(at, 0)));
    return steady;
}

bool collect_variables(Allocator *a)
{
    Function *function = a->function;
    Site *first_constant_site = NULL;
    Finder f = {a, ARENA_ARRAY(&a->arena, Variable *, function->registers.count), &a->variables,
                &first_constant_site};
    Variable ***by_source = ARENA_ARRAY(&a->arena, Variable **, a->flow.count);
    a->steady = steady_units(a);
    a->position_count = 1;
    for (f.node = a->flow.nodes; f.node < a->flow.end && !function->context->failed; f.node++) {
        f.region = region_of(a, f.node);
        take_block(&f);
    }
    FOR_EACH_NODE_BACKWARDS (node, &a->flow) {
        Region *region = region_of(a, node);
        if (!region->constants)
            region->constants = region[1].constants;
    }
    for (Site *site = first_constant_site; site; site = site->next_constant)
        site->variable->last_site = NULL;
    FOR_EACH_NODE (node, &a->flow)
        if (region_of(a, node)->phi_count && !function->context->failed)
            take_phis(&f, node, by_source);
    return !function->context->failed;
}
