/* Removes the copies, PHIs and other target-independent pseudo-instructions, as part of collect_variables.
 *
 * A copy between virtual registers only gives a variable a second name. A copy to or from a physical register
 * becomes a fixed-register constraint on the instruction that reads or writes that register. The PHIs' inputs
 * are kept by edge. */
#include "codegen/regalloc/collector.h"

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
    RegVariable *phi = define_variable(c, NULL, variable_class(c->a, instruction->operands), c->info->start);
    c->of_register[register_at(instruction, 0)] = phi;
    phi->is_phi = true;
    phi->phi_index = c->info->phi_count++;
}

Instruction *collect_pseudo(VariableCollector *c, Instruction *instruction)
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

/* A PHI's input counts as used at the end of the predecessor. */
void collect_phi_inputs(VariableCollector *c, const CfgNode *node, RegVariable ***by_source)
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
            predecessor->phi_uses = NULL; /* Every PHI is dropped, so the whole list can go at once. */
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
