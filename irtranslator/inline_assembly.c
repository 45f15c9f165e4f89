/* Translates a call of inline assembly to INLINEASM or INLINEASM_BR. Each input is moved to where its
 * constraint wants it, and each output is converted back.
 *
 * A value is split into parts of the size of its register class. So the instruction has only whole registers
 * with a class, and no later pass has to change it. */
#include "irtranslator/constraints.h"
#include "mir/analysis/known_bits.h"

/* A memory operand is a base register, an offset, and the target's code for adding them. */
enum { MEMORY_GROUP_SIZE = 3 };

typedef struct InlineAsmCall {
    Translator *t;
    const IrValue *call;
    Constraint *first, *end;
    uint32_t properties; /* The ASSEMBLY_ flags. */
} InlineAsmCall;

static bool is_register_output(const Constraint *constraint)
{
    return constraint->kind == GROUP_DEF || constraint->kind == GROUP_EARLY_DEF;
}

static unsigned class_of_constraint(const Target *target, const Constraint *constraint)
{
    return constraint->letter ? constraint->letter->class_id
                              : target->registers.items[physical_number(constraint->physical)].class_id;
}

static Type part_type(const Translator *t, const Constraint *constraint)
{
    const Target *target = t->module->target;
    uint32_t bits = target->classes.items[class_of_constraint(target, constraint)].bits;
    Type type = constraint->type->low;
    return type_is_pointer(type) && type_bits(type) == bits ? type : scalar_type(bits);
}

static Register create_in_class(Translator *t, Type type, unsigned class_id)
{
    Register reg = register_create(t->function, type);
    if (reg)
        register_info(t->function, reg)->class_id = (uint16_t)class_id;
    return reg;
}

/* The parts of a group are in memory order. Returns the significance of the part at `position`. */
static uint32_t part_at(const Translator *t, const Constraint *constraint, uint32_t position)
{
    return t->module->layout.is_big_endian ? constraint->part_count - 1 - position : position;
}

static bool create_parts(Translator *t, Constraint *constraint)
{
    Type word = part_type(t, constraint);
    uint32_t count = (uint32_t)divide_up(type_bits(constraint->type->low), type_bits(word));
    uint32_t room = constraint->physical ? 1 : t->module->target->registers.count;
    if (constraint->tied)
        room = constraint->tied->part_count;
    if (count > room)
        return REFUSE(t, "a value of type %s is too wide for the constraint '%.*s'",
                      ir_type_name(t->types, constraint->type), TEXT_FORMAT(constraint->spelling));
    constraint->part_count = constraint->tied ? room : count;
    constraint->parts = ARENA_ARRAY(t->scratch, Register, constraint->part_count);
    for (uint32_t i = 0; constraint->parts && i < constraint->part_count; i++)
        constraint->parts[i] = constraint->physical ? constraint->physical
                                                    : create_in_class(t, word, constraint->letter->class_id);
    return constraint->parts;
}

/* The upper bits of a narrow operand are unspecified, but programs rely on the zeros that llc leaves above a
 * constant, and above a value from the low half of a register. */
static Opcode extension_for(const Translator *t, Register value)
{
    const Convention *convention = t->module->target->convention;
    bool is_half = register_type(t->function, value) == convention->half_word &&
                   module_has(t->module, convention->half_word_features);
    return is_half || register_def(t->function, value)->opcode == G_CONSTANT ? G_ZEXT : G_ANYEXT;
}

static MemOperand indirect_mem_operand(Translator *t, const Constraint *constraint)
{
    return mem_operand_for(t, constraint->argument, 0, constraint->type->low, constraint->type->alignment);
}

/* Splits an input into the registers of its group. The copy to a physical register waits until all inputs are
 * computed, since computing an input may call a routine. */
static void prepare_input(Translator *t, Constraint *constraint)
{
    Builder *b = &t->builder;
    Type word = part_type(t, constraint);
    Register value = register_of(t, constraint->argument);
    if (constraint->is_indirect)
        value = build_load(b, G_LOAD, constraint->type->low, value, indirect_mem_operand(t, constraint));
    if (type_of(b, value) != word || constraint->part_count > 1) {
        value = build_reinterpret(b, scalar_type(type_bits(type_of(b, value))), value);
        value = build_resize(b, extension_for(t, value),
                             scalar_type((uint64_t)constraint->part_count * type_bits(word)), value);
    }
    const Register *parts =
        constraint->part_count > 1 ? build_unmerge(b, scalar_type(type_bits(word)), value) : &value;
    for (uint32_t i = 0; parts && i < constraint->part_count; i++) {
        Register part = build_reinterpret(b, word, parts[part_at(t, constraint, i)]);
        if (constraint->physical)
            constraint->source = part;
        else
            build_copy_to(b, constraint->parts[i], part);
    }
}

Register value_from_asm_register(Translator *t, Type type, Register word)
{
    Builder *b = &t->builder;
    Register copy = build_copy_from(b, type_of(b, word), word); /* Without the class. */
    return type_of(b, copy) == type
               ? copy
               : build_reinterpret(b, type, build_resize(b, G_ANYEXT, scalar_type(type_bits(type)), copy));
}

/* Converts the registers of an output back to one value. */
static Register join_output(Translator *t, const Constraint *constraint)
{
    Builder *b = &t->builder;
    Type word = part_type(t, constraint);
    Register *parts = ARENA_ARRAY(t->scratch, Register, constraint->part_count);
    if (!parts || constraint->part_count == 1)
        return value_from_asm_register(t, constraint->type->low, constraint->parts[0]);
    for (uint32_t i = 0; i < constraint->part_count; i++)
        parts[part_at(t, constraint, i)] = value_from_asm_register(t, word, constraint->parts[i]);
    Register whole = build_merge(b, scalar_type((uint64_t)constraint->part_count * type_bits(word)), parts,
                                 constraint->part_count);
    whole = build_resize(b, G_ANYEXT, scalar_type(type_bits(constraint->type->low)), whole);
    return build_reinterpret(b, constraint->type->low, whole);
}

/* Computes the base and offset of a memory operand. A plain value is first stored in a stack object. A small
 * constant offset is folded into the operand. */
static void prepare_address(Translator *t, Constraint *constraint)
{
    Builder *b = &t->builder;
    const ConstraintLetters *letters = t->module->target->convention->letters;
    Register address = constraint->is_indirect
                           ? register_of(t, constraint->argument)
                           : build_temporary(b, constraint->type->size, constraint->type->alignment);
    if (!constraint->is_indirect && constraint->argument)
        build_value_store(t, constraint->argument, address,
                          mem_operand_make(0, NO_TYPE, constraint->type->alignment));
    const Instruction *def = register_def(t->function, address);
    int64_t offset;
    bool takes_offset = !letters->base_only_letter ||
                        !memchr(constraint->codes.data, letters->base_only_letter, constraint->codes.length);
    if (takes_offset && def->opcode == G_PTR_ADD && is_constant(t->function, register_at(def, 2), &offset) &&
        sign_extend((uint64_t)offset, letters->offset_bits) == offset) {
        ARRAY_PUSH(t->scratch, t->maybe_dead, address);
        address = register_at(def, 1);
        constraint->immediate = immediate_operand(offset);
    } else {
        constraint->immediate = immediate_operand(0);
    }
    constraint->part_count = MEMORY_GROUP_SIZE;
    if (!(constraint->parts = ARENA_NEW(t->scratch, Register)))
        return;
    constraint->parts[0] = create_in_class(t, type_of(b, address), letters->registers.items[0].class_id);
    constraint->source = address;
    build_copy_to(b, constraint->parts[0], address);
}

static uint32_t properties_of(const IrValue *call)
{
    const IrInlineAsm *assembly = call->operands[0]->assembly;
    return (assembly->has_side_effects ? ASSEMBLY_HAS_SIDE_EFFECTS : 0U) |
           (assembly->aligns_stack ? ASSEMBLY_ALIGNS_STACK : 0U) |
           (assembly->is_intel ? ASSEMBLY_IS_INTEL : 0U) |
           (call->prototype->attributes & IR_CONVERGENT ? ASSEMBLY_IS_CONVERGENT : 0U);
}

/* The block that the constraint names, or NULL. Before LLVM 15 a callbr passed its labels as block
 * addresses. */
static const IrBlock *label_of(const InlineAsmCall *assembly, const Constraint *constraint)
{
    const IrValue *call = assembly->call, *argument = constraint->argument;
    if (constraint->role == FOR_LABEL)
        return argument->block;
    if (call->opcode != IR_CALLBR || argument->opcode != IR_BLOCK_ADDRESS ||
        argument->label.symbol != assembly->t->function->symbol)
        return NULL;
    for (uint32_t i = call->prototype->parameter_count + 2; i < call->operand_count; i++)
        if (text_equal(call->operands[i]->name, argument->label.block))
            return call->operands[i]->block;
    return NULL;
}

static void prepare_operand(InlineAsmCall *assembly, Constraint *constraint)
{
    Translator *t = assembly->t;
    if (constraint->kind == GROUP_MEMORY) {
        assembly->properties |= constraint->role == FOR_INPUT ? ASSEMBLY_MAY_LOAD : ASSEMBLY_MAY_STORE;
        prepare_address(t, constraint);
    } else if (constraint->role == FOR_CLOBBER || constraint->kind == GROUP_IMMEDIATE) {
        constraint->part_count = 1;
        if (text_is(constraint->spelling, "~{memory}"))
            assembly->properties |= ASSEMBLY_MAY_LOAD | ASSEMBLY_MAY_STORE;
    } else if (create_parts(t, constraint) && constraint->kind == GROUP_USE) {
        prepare_input(t, constraint);
    }
}

static uint32_t flag_word_of(const Constraint *constraint)
{
    if (constraint->tied)
        return flag_word(GROUP_USE, constraint->part_count, constraint->tied->group) | GROUP_IS_TIED;
    uint32_t detail = constraint->letter ? constraint->letter->detail : 0;
    if (constraint->kind == GROUP_MEMORY)
        detail = MEMORY_CONSTRAINT_M;
    return flag_word(constraint->kind, constraint->part_count, detail);
}

static void add_group(Function *function, Instruction *instruction, Constraint *constraint)
{
    add_operand(function, instruction, immediate_operand(flag_word_of(constraint)));
    constraint->position = instruction->operand_count;
    if (constraint->kind == GROUP_IMMEDIATE) {
        add_operand(function, instruction, constraint->immediate);
    } else if (constraint->kind == GROUP_CLOBBER) {
        add_register(function, instruction, constraint->physical, IS_DEF | IS_IMPLICIT | IS_EARLY_CLOBBER);
    } else if (constraint->kind == GROUP_MEMORY) {
        add_use(function, instruction, constraint->parts[0]);
        add_operand(function, instruction, constraint->immediate);
        add_operand(function, instruction,
                    immediate_operand(function->target->convention->letters->addition));
    } else {
        unsigned flags = constraint->tied ? IS_TIED : 0;
        if (is_register_output(constraint))
            flags = IS_DEF | (constraint->physical ? IS_IMPLICIT : 0) |
                    (constraint->kind == GROUP_EARLY_DEF ? IS_EARLY_CLOBBER : 0);
        for (uint32_t i = 0; i < constraint->part_count; i++) {
            add_register(function, instruction, constraint->parts[i], flags);
            if (constraint->tied && !function->context->failed)
                instruction->operands[instruction->operand_count - 1].tied_to =
                    constraint->tied->position + i;
        }
    }
}

static void build_assembly(InlineAsmCall *assembly)
{
    Translator *t = assembly->t;
    const IrValue *call = assembly->call;
    size_t capacity = ASSEMBLY_FIRST_GROUP + 1;
    for (Constraint *constraint = assembly->first; constraint != assembly->end; constraint++) {
        capacity += 1 + constraint->part_count;
        if (constraint->kind == GROUP_USE && constraint->physical)
            build_copy_to(&t->builder, constraint->physical, constraint->source);
    }
    Instruction *instruction =
        build_instruction(&t->builder, call->opcode == IR_CALLBR ? INLINEASM_BR : INLINEASM, capacity);
    add_operand(
        t->function, instruction,
        text_operand(OPERAND_EXTERNAL, text_copy(&t->function->arena, call->operands[0]->assembly->text)));
    add_operand(t->function, instruction, immediate_operand(assembly->properties));
    for (Constraint *constraint = assembly->first; constraint != assembly->end; constraint++)
        if (constraint->kind)
            add_group(t->function, instruction, constraint);
    if (call->source_location.length)
        add_operand(t->function, instruction, text_operand(OPERAND_METADATA, call->source_location));
}

/* Moves the outputs to the call's results, or to memory. Physical registers are copied first, since
 * converting or storing an output may call a routine that clobbers them. */
static void take_outputs(InlineAsmCall *assembly, Register *results)
{
    Translator *t = assembly->t;
    for (Constraint *constraint = assembly->first; constraint != assembly->end; constraint++)
        if (is_register_output(constraint) && constraint->physical)
            constraint->parts[0] =
                build_copy_from(&t->builder, part_type(t, constraint), constraint->physical);
    for (Constraint *constraint = assembly->first; constraint != assembly->end; constraint++) {
        if (is_register_output(constraint) && constraint->is_indirect) {
            Register value = join_output(t, constraint);
            build_store(&t->builder, value, register_of(t, constraint->argument),
                        indirect_mem_operand(t, constraint));
        } else if (is_register_output(constraint)) {
            results[constraint->leaf] = join_output(t, constraint);
        } else if (constraint->role == FOR_OUTPUT && !constraint->is_indirect) {
            Type type = constraint->type->low;
            results[constraint->leaf] = build_load(&t->builder, G_LOAD, type, constraint->source,
                                                   mem_operand_make(0, type, constraint->type->alignment));
        }
    }
}

/* Returns the block that the assembly jumps to in order to reach `target`. No code can stand between the
 * assembly and its jump, so an edge to a block with PHIs is split, to hold their inputs and copies.
 * `needs_block` forces the split. The new block follows `previous`. */
static Block *enter_label(Translator *t, const IrBlock *target, bool needs_block, Block *previous)
{
    Block *from = t->builder.block, *entry;
    if (needs_block || target->first->opcode == IR_PHI) {
        entry = block_create(t->function, previous);
        builder_move(&t->builder, entry, NULL);
        build_branch(&t->builder, record_edge_to(t, target));
        builder_move(&t->builder, from, NULL);
        block_append_successor(from, entry);
    } else {
        entry = add_edge_to(t, target);
    }
    return entry;
}

/* Builds the INLINEASM_BR of a callbr, and its edges. The call's operands are the callee, the arguments, the
 * fall-through label, and the indirect labels. */
static void branch_from_assembly(InlineAsmCall *assembly, Register *results)
{
    Translator *t = assembly->t;
    const IrValue *call = assembly->call;
    uint32_t first_label = call->prototype->parameter_count + 2;
    const IrBlock *normal = call->operands[first_label - 1]->block;
    for (Constraint *constraint = assembly->first; constraint != assembly->end; constraint++) {
        if (constraint->role != FOR_OUTPUT || (constraint->is_indirect && constraint->kind == GROUP_MEMORY))
            continue;
        if (!constraint->letter || constraint->is_indirect || constraint->part_count > 1) {
            REFUSE(t,
                   "the output '%.*s' of assembly that branches must be in memory, or in one register that "
                   "the compiler picks",
                   TEXT_FORMAT(constraint->spelling));
            return;
        }
        results[constraint->leaf] = constraint->parts[0];
    }
    uint32_t next_label = first_label;
    t->has_assembly_labels = true;
    for (Constraint *constraint = assembly->first; constraint != assembly->end; constraint++) {
        const IrBlock *target = constraint->kind == GROUP_IMMEDIATE ? label_of(assembly, constraint) : NULL;
        if (!target)
            continue;
        next_label++;
        constraint->immediate = block_operand(enter_label(t, target, target == normal, NULL));
        constraint->immediate.block->is_inline_asm_target = true;
    }
    if (next_label < call->operand_count) {
        REFUSE(t, "each label of a callbr needs a constraint");
        return;
    }
    build_assembly(assembly);
    build_branch(&t->builder, enter_label(t, normal, false, t->builder.block));
}

/* MIR spells the target of an INLINEASM_BR as the address of an IR block. A block that splits an edge has no
 * IR block, so it borrows the name of one whose address is not taken. */
void name_assembly_labels(Translator *t)
{
    FOR_EACH_BLOCK (block, t->function)
        block->is_ir_address_taken |= block->is_inline_asm_target && block->ir_name.length;
    uint32_t lender = 0;
    FOR_EACH_BLOCK (block, t->function) {
        for (; block->is_inline_asm_target && !block->ir_name.length && lender < t->ir->blocks.count;
             lender++) {
            const Block *other = t->blocks[lender].block;
            if (other && !other->is_ir_address_taken && other->ir_name.length) {
                block->ir_name = other->ir_name;
                block->is_ir_address_taken = true;
            }
        }
    }
}

void translate_assembly(Translator *t, const IrValue *call, Register *results)
{
    Constraints constraints;
    if (!read_constraints(t, call, &constraints) || !choose_operands(t, constraints))
        return;
    Constraint *end = constraints.count ? constraints.items + constraints.count : constraints.items;
    InlineAsmCall assembly = {t, call, constraints.items, end, properties_of(call)};
    for (Constraint *constraint = assembly.first; constraint != assembly.end && !has_failed(t); constraint++)
        prepare_operand(&assembly, constraint);
    if (has_failed(t))
        return;
    if (call->opcode == IR_CALLBR) {
        branch_from_assembly(&assembly, results);
    } else {
        build_assembly(&assembly);
        take_outputs(&assembly, results);
    }
}
