/* Inline assembly: each operand is brought to where its constraint wants it, and the results back.
 *
 * The instruction sees only whole registers with a class, so no later pass has to change it. */
#include "irtranslator/constraints.h"
#include "mir/analysis/known_bits.h"

enum { MEMORY_GROUP_SIZE = 3 };

typedef struct Assembly {
    Translator *t;
    const IrValue *call;
    Constraint *first, *end;
    uint32_t properties;
} Assembly;

static bool is_register_output(const Constraint *constraint)
{
    return constraint->kind == GROUP_DEF || constraint->kind == GROUP_EARLY_DEF;
}

/* ---- Values in registers ---- */

static unsigned class_of(const Target *target, const Constraint *constraint)
{
    return constraint->letter ? constraint->letter->class_id
                              : target->registers.items[physical_number(constraint->physical)].class_id;
}

static Type word_of(const Translator *t, const Constraint *constraint)
{
    const Target *target = t->module->target;
    uint32_t bits = target->classes.items[class_of(target, constraint)].bits;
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

/* The words of a group are in memory order. */
static uint32_t part_at(const Translator *t, const Constraint *constraint, uint32_t position)
{
    return t->module->layout.is_big_endian ? constraint->word_count - 1 - position : position;
}

static bool reserve_words(Translator *t, Constraint *constraint)
{
    Type word = word_of(t, constraint);
    uint32_t count = (uint32_t)divide_up(type_bits(constraint->type->low), type_bits(word));
    uint32_t room = constraint->tied       ? constraint->tied->word_count
                    : constraint->physical ? 1
                                           : t->module->target->registers.count;
    if (count > room)
        return REFUSE(t, "a value of type %s is too wide for the constraint '%.*s'",
                      ir_type_name(t->types, constraint->type), TEXT_FORMAT(constraint->spelling));
    constraint->word_count = constraint->tied ? room : count;
    constraint->words = ARENA_ARRAY(t->scratch, Register, constraint->word_count);
    for (uint32_t i = 0; constraint->words && i < constraint->word_count; i++)
        constraint->words[i] = constraint->physical ? constraint->physical
                                                    : create_in_class(t, word, constraint->letter->class_id);
    return constraint->words;
}

/* The upper bits of a narrow operand are open, but programs count on the zeros that llc leaves there: above
 * a constant, and above a value from the low half of a register. */
static Opcode extension_for(const Translator *t, Register value)
{
    const Convention *convention = t->module->target->convention;
    bool is_half = register_type(t->function, value) == convention->half_word &&
                   module_has(t->module, convention->half_word_features);
    return is_half || register_def(t->function, value)->opcode == G_CONSTANT ? G_ZEXT : G_ANYEXT;
}

static MemOperand access_of(Translator *t, const Constraint *constraint)
{
    return access_through(t, constraint->argument, 0, constraint->type->low, constraint->type->alignment);
}

/* A physical register is only set once all inputs are computed, since computing one may call a routine. */
static void prepare_input(Translator *t, Constraint *constraint)
{
    Builder *b = &t->builder;
    Type word = word_of(t, constraint);
    Register value = register_of(t, constraint->argument);
    if (constraint->is_indirect)
        value = build_load(b, G_LOAD, constraint->type->low, value, access_of(t, constraint));
    if (type_of(b, value) != word || constraint->word_count > 1) {
        value = build_reinterpret(b, scalar_type(type_bits(type_of(b, value))), value);
        value = build_resize(b, extension_for(t, value),
                             scalar_type((uint64_t)constraint->word_count * type_bits(word)), value);
    }
    const Register *parts =
        constraint->word_count > 1 ? build_unmerge(b, scalar_type(type_bits(word)), value) : &value;
    for (uint32_t i = 0; parts && i < constraint->word_count; i++) {
        Register part = build_reinterpret(b, word, parts[part_at(t, constraint, i)]);
        if (constraint->physical)
            constraint->source = part;
        else
            build_copy_to(b, constraint->words[i], part);
    }
}

Register value_from_word(Translator *t, Type type, Register word)
{
    Builder *b = &t->builder;
    Register copy = build_copy_from(b, type_of(b, word), word); /* Without the class. */
    return type_of(b, copy) == type
               ? copy
               : build_reinterpret(b, type, build_resize(b, G_ANYEXT, scalar_type(type_bits(type)), copy));
}

static Register join_output(Translator *t, const Constraint *constraint)
{
    Builder *b = &t->builder;
    Type word = word_of(t, constraint);
    Register *parts = ARENA_ARRAY(t->scratch, Register, constraint->word_count);
    if (!parts || constraint->word_count == 1)
        return value_from_word(t, constraint->type->low, constraint->words[0]);
    for (uint32_t i = 0; i < constraint->word_count; i++)
        parts[part_at(t, constraint, i)] = value_from_word(t, word, constraint->words[i]);
    Register whole = build_merge(b, scalar_type((uint64_t)constraint->word_count * type_bits(word)), parts,
                                 constraint->word_count);
    whole = build_resize(b, G_ANYEXT, scalar_type(type_bits(constraint->type->low)), whole);
    return build_reinterpret(b, constraint->type->low, whole);
}

/* ---- Values in memory ---- */

/* A value that must be in memory and is not gets a stack object. */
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
    if (def->opcode == G_PTR_ADD && is_constant(t->function, register_at(def, 2), &offset) &&
        sign_extend((uint64_t)offset, letters->offset_bits) == offset) {
        ARRAY_PUSH(t->scratch, t->perhaps_unused, address);
        address = register_at(def, 1);
        constraint->immediate = immediate_operand(offset);
    } else {
        constraint->immediate = immediate_operand(0);
    }
    constraint->word_count = MEMORY_GROUP_SIZE;
    if (!(constraint->words = ARENA_NEW(t->scratch, Register)))
        return;
    constraint->words[0] = create_in_class(t, type_of(b, address), letters->registers.items[0].class_id);
    constraint->source = address;
    build_copy_to(b, constraint->words[0], address);
}

/* ---- The instruction ---- */

static uint32_t properties_of(const IrValue *call)
{
    const IrAssembly *assembly = call->operands[0]->assembly;
    return (assembly->has_side_effects ? ASSEMBLY_HAS_SIDE_EFFECTS : 0U) |
           (assembly->aligns_stack ? ASSEMBLY_ALIGNS_STACK : 0U) |
           (assembly->is_intel ? ASSEMBLY_IS_INTEL : 0U) |
           (call->interface->attributes & IR_CONVERGENT ? ASSEMBLY_IS_CONVERGENT : 0U);
}

/* Before LLVM 15 a callbr passed its labels as block addresses. */
static const IrBlock *label_of(const Assembly *assembly, const Constraint *constraint)
{
    const IrValue *call = assembly->call, *argument = constraint->argument;
    if (constraint->role == FOR_LABEL)
        return argument->block;
    if (call->opcode != IR_CALL_BRANCH || argument->opcode != IR_BLOCK_ADDRESS ||
        argument->label.symbol != assembly->t->function->symbol)
        return NULL;
    for (uint32_t i = call->interface->parameter_count + 2; i < call->operand_count; i++)
        if (text_equal(call->operands[i]->name, argument->label.block))
            return call->operands[i]->block;
    return NULL;
}

static void prepare_operand(Assembly *assembly, Constraint *constraint)
{
    Translator *t = assembly->t;
    if (constraint->kind == GROUP_MEMORY) {
        assembly->properties |= constraint->role == FOR_INPUT ? ASSEMBLY_MAY_LOAD : ASSEMBLY_MAY_STORE;
        prepare_address(t, constraint);
    } else if (constraint->role == FOR_CLOBBER || constraint->kind == GROUP_IMMEDIATE) {
        constraint->word_count = 1;
        if (text_is(constraint->spelling, "~{memory}"))
            assembly->properties |= ASSEMBLY_MAY_LOAD | ASSEMBLY_MAY_STORE;
    } else if (reserve_words(t, constraint) && constraint->kind == GROUP_USE) {
        prepare_input(t, constraint);
    }
}

static uint32_t flag_word_of(const Constraint *constraint)
{
    if (constraint->tied)
        return flag_word(GROUP_USE, constraint->word_count, constraint->tied->group) | GROUP_IS_TIED;
    uint32_t detail = constraint->kind == GROUP_MEMORY ? MEMORY_CONSTRAINT_M
                      : constraint->letter             ? constraint->letter->detail
                                                       : 0;
    return flag_word(constraint->kind, constraint->word_count, detail);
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
        add_use(function, instruction, constraint->words[0]);
        add_operand(function, instruction, constraint->immediate);
        add_operand(function, instruction,
                    immediate_operand(function->target->convention->letters->addition));
    } else {
        unsigned flags = constraint->tied ? IS_TIED : 0;
        if (is_register_output(constraint))
            flags = IS_DEF | (constraint->physical ? IS_IMPLICIT : 0) |
                    (constraint->kind == GROUP_EARLY_DEF ? IS_EARLY_CLOBBER : 0);
        for (uint32_t i = 0; i < constraint->word_count; i++) {
            add_register(function, instruction, constraint->words[i], flags);
            if (constraint->tied && !function->context->failed)
                instruction->operands[instruction->operand_count - 1].tied_to =
                    constraint->tied->position + i;
        }
    }
}

static void build_assembly(Assembly *assembly)
{
    Translator *t = assembly->t;
    const IrValue *call = assembly->call;
    size_t capacity = ASSEMBLY_FIRST_GROUP + 1;
    for (Constraint *constraint = assembly->first; constraint != assembly->end; constraint++) {
        capacity += 1 + constraint->word_count;
        if (constraint->kind == GROUP_USE && constraint->physical)
            build_copy_to(&t->builder, constraint->physical, constraint->source);
    }
    Instruction *instruction =
        build_instruction(&t->builder, call->opcode == IR_CALL_BRANCH ? INLINEASM_BR : INLINEASM, capacity);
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

static void take_outputs(Assembly *assembly, Register *results)
{
    Translator *t = assembly->t;
    for (Constraint *constraint = assembly->first; constraint != assembly->end; constraint++)
        if (is_register_output(constraint) && constraint->physical)
            constraint->words[0] = build_copy_from(&t->builder, word_of(t, constraint), constraint->physical);
    for (Constraint *constraint = assembly->first; constraint != assembly->end; constraint++) {
        if (is_register_output(constraint) && constraint->is_indirect) {
            Register value = join_output(t, constraint);
            build_store(&t->builder, value, register_of(t, constraint->argument), access_of(t, constraint));
        } else if (is_register_output(constraint)) {
            results[constraint->leaf] = join_output(t, constraint);
        } else if (constraint->role == FOR_OUTPUT && !constraint->is_indirect) {
            Type type = constraint->type->low;
            results[constraint->leaf] = build_load(&t->builder, G_LOAD, type, constraint->source,
                                                   mem_operand_make(0, type, constraint->type->alignment));
        }
    }
}

/* ---- Assembly that branches ---- */

/* No code can stand between the assembly and its jump, so an edge that needs some gets a block: that for the
 * inputs of PHIs, and the copies that they become. */
static Block *enter_label(Translator *t, const IrBlock *target, bool needs_block, Block *previous)
{
    Block *from = t->builder.block, *entry;
    if (needs_block || target->first->opcode == IR_PHI) {
        entry = block_create(t->function, previous);
        builder_move(&t->builder, entry, NULL);
        build_branch(&t->builder, arrive_at(t, target));
        builder_move(&t->builder, from, NULL);
        block_append_successor(from, entry);
    } else {
        entry = add_edge_to(t, target);
    }
    return entry;
}

static void branch_from_assembly(Assembly *assembly, Register *results)
{
    Translator *t = assembly->t;
    const IrValue *call = assembly->call;
    uint32_t first_label = call->interface->parameter_count + 2;
    const IrBlock *normal = call->operands[first_label - 1]->block;
    for (Constraint *constraint = assembly->first; constraint != assembly->end; constraint++) {
        if (constraint->role != FOR_OUTPUT || (constraint->is_indirect && constraint->kind == GROUP_MEMORY))
            continue;
        if (!constraint->letter || constraint->is_indirect || constraint->word_count > 1) {
            REFUSE(t,
                   "the output '%.*s' of assembly that branches must be in memory, or in one register that "
                   "the compiler picks",
                   TEXT_FORMAT(constraint->spelling));
            return;
        }
        results[constraint->leaf] = constraint->words[0];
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

/* MIR writes a label as the address of an IR block. One on an edge has none, so it borrows a name that no
 * other address has. */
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
    Assembly assembly = {t, call, constraints.items, end, properties_of(call)};
    for (Constraint *constraint = assembly.first; constraint != assembly.end && !has_failed(t); constraint++)
        prepare_operand(&assembly, constraint);
    if (has_failed(t))
        return;
    if (call->opcode == IR_CALL_BRANCH) {
        branch_from_assembly(&assembly, results);
    } else {
        build_assembly(&assembly);
        take_outputs(&assembly, results);
    }
}
