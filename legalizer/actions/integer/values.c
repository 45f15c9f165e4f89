/* The helpers that all integer actions share, and the actions on the opcodes that treat every bit alike:
 * constants, PHIs and bitwise logic. */
#include "legalizer/actions/integer/parts.h"
#include "mir/analysis/known_bits.h"
#include "mir/builder/fold.h"

gisel_action action_for(Legalizer *legalizer, Opcode opcode, Type type0, Type type1)
{
    LegalityQuery query = {.types = {type0, type1}, .opcode = (uint16_t)opcode};
    return (gisel_action)rules_get_action(legalizer->rules, &query).action;
}

Type counter_type(Legalizer *legalizer, uint32_t most)
{
    uint64_t least = MAX(8, next_power_of_two(floor_log2(most) + 1));
    for (uint64_t bits = least; bits <= 64; bits *= 2)
        if (rules_allow(legalizer->rules, G_ADD, scalar_type(bits), NO_TYPE))
            return scalar_type(bits);
    return scalar_type(least);
}

bool is_unsigned_constant(const Function *function, Register reg, uint64_t *value)
{
    Wide wide;
    if (!is_wide_constant(function, reg, &wide))
        return false;
    *value = wide_active_bits(wide) > 64 ? UINT64_MAX : wide_word(wide, 0);
    return true;
}

Register build_cast(Builder *b, Opcode opcode, Type type, Value source)
{
    Register from = emit(b, source);
    if (type_of(b, from) == type)
        return from;
    Instruction *cast =
        build_instruction(b, bits_of(b, from) > type_element_bits(type) ? G_TRUNC : opcode, 2);
    Register result = add_result(b->function, cast, type);
    add_use(b->function, cast, from);
    return result;
}

bool replace_with_flag(Legalizer *legalizer, Instruction *instruction, Value result, Value flag)
{
    Builder *b = &legalizer->builder;
    Value results[] = {resize(b, G_ANYEXT, type_at(b->function, instruction, 0), result),
                       resize(b, G_ZEXT, type_at(b->function, instruction, 1), flag)};
    return replace_results(legalizer, instruction, results, 2);
}

/* Resizes a source. ext(trunc x) back to the type of x becomes an extension within x at once: the artifact
 * combiner would do the same later, but separately for each user. If x is a PHI this is left to the combiner,
 * which may know more of its bits by then. */
static Register build_source(Builder *b, Opcode extension, Type type, Register source)
{
    const Instruction *def = register_def(b->function, source);
    if (def->opcode != G_TRUNC || type_at(b->function, def, 1) != type || type_is_vector(type) ||
        def_at(b->function, def, 1)->opcode == G_PHI)
        return build_resize(b, extension, type, source);
    /* The fold finds the extensions that change no bit of x, before a mask is built for them. */
    Register folded = fold(b, &(InstrDesc){extension, 0, type, 0, 1, {source}});
    return folded ? folded : emit(b, extend_in_place(b, extension, register_at(def, 1), bits_of(b, source)));
}

void resize_result(Function *function, Instruction *instruction, uint32_t position, Type type,
                   Opcode extension)
{
    Register old = register_at(instruction, position), resized = register_create(function, type);
    instruction_set_register(function, instruction, position, resized);
    bool is_wider = type_element_bits(type) > type_element_bits(register_type(function, old));
    Instruction *cast = instruction_create_in(instruction->block, instruction->next,
                                              is_wider ? G_TRUNC : extension, 2, instruction->origin);
    add_def(function, cast, old);
    add_use(function, cast, resized);
}

/* Gives the instruction the flags, sources and condition of `desc`. The condition is among them because fold
 * swaps it when it exchanges the sources of a comparison. */
static void set_sources(Function *function, Instruction *instruction, const InstrDesc *desc)
{
    const GenericSignature *signature = generic_signature_of(instruction);
    const Register *next_source = desc->sources;
    instruction->flags = desc->flags;
    for (uint32_t i = signature->def_count; i < signature->slot_count; i++) {
        if (signature->slots[i] == SLOT_PREDICATE) {
            instruction->operands[i].immediate = desc->immediate;
        } else if (signature->slots[i] <= SLOT_T2) {
            Register source = *next_source++;
            if (register_at(instruction, i) != source)
                instruction_set_register(function, instruction, i, source);
        }
    }
}

/* Of the instruction's flags only `exact` still holds in another width. */
bool retype(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type, Opcode extension)
{
    Builder *b = &legalizer->builder;
    const GenericSignature *signature = generic_signature_of(instruction);
    InstrDesc desc = {.opcode = instruction->opcode, .flags = instruction->flags & FLAG_EXACT};
    for (uint32_t i = signature->def_count; i < signature->slot_count; i++) {
        const Operand *operand = &instruction->operands[i];
        if (signature->slots[i] > SLOT_T2)
            desc.immediate = operand->immediate;
        else
            desc.sources[desc.source_count++] =
                signature->slots[i] == index ? build_source(b, extension, type, operand->reg) : operand->reg;
    }
    if (signature->def_count == 1) {
        Type wanted = type_at(b->function, instruction, 0);
        desc.type = index == 0 ? type : wanted;
        Register folded = fold(b, &desc);
        if (folded)
            return replace_with(legalizer, instruction, build_resize(b, extension, wanted, folded));
    }
    set_sources(b->function, instruction, &desc);
    for (uint32_t i = signature->def_count; i--;)
        if (signature->slots[i] == index)
            resize_result(b->function, instruction, i, type, extension);
    return true;
}

/* op(x, y) = trunc(op(ext x, ext y)), with the extension that the table of opcodes gives. */
bool widen_plainly(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return retype(legalizer, instruction, index, type, widening_extension(instruction->opcode));
}

bool resize_unsigned(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return retype(legalizer, instruction, index, type, G_ZEXT);
}

Value truth_of(Builder *b, Register condition)
{
    if (bits_of(b, condition) == 1 || nonzero_bits(b->function, condition) <= 1)
        return resize(b, G_ZEXT, type_of_condition(type_of(b, condition)), condition);
    return compare_with(b, ICMP_NE, condition, 0);
}

/* Any value but zero is true, so a condition is normalized to 0 or 1 before it is truncated. */
bool resize_condition(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    for (uint32_t i = generic_signature_of(instruction)->def_count; i < instruction->operand_count; i++) {
        if (instruction_slot(instruction, i) != index)
            continue;
        Register condition = register_at(instruction, i);
        if (bits_of(b, condition) > type_element_bits(type))
            instruction_set_register(b->function, instruction, i,
                                     build_resize(b, G_ZEXT, type_of(b, condition), truth_of(b, condition)));
    }
    return retype(legalizer, instruction, index, type, G_ZEXT);
}

/* Resizes a G_CONSTANT or G_IMPLICIT_DEF. The builder folds a split or an extension of either to the same
 * opcode in the new type. */
bool resize_constant(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    Register old = register_at(instruction, 0);
    Type wanted = type_of(b, old);
    if (type_bits(type) < type_bits(wanted))
        return replace_with_parts(legalizer, instruction, split(b, old, type, G_ANYEXT));
    return replace_with(legalizer, instruction,
                        build_cast(b, G_TRUNC, wanted, resize(b, G_ANYEXT, type, old)));
}

bool lower_undefined(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    return replace_with(legalizer, instruction, like(b, register_at(instruction, 0), 0));
}

bool lower_barrier(Legalizer *legalizer, Instruction *instruction)
{
    return replace_with(legalizer, instruction, register_at(instruction, 1));
}

/* Each incoming value is extended or split at the end of its block, and the result is reassembled after the
 * last PHI. */
bool resize_phi(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    Function *function = legalizer->function;
    uint32_t count = (uint32_t)divide_up(bits_of(b, register_at(instruction, 0)), type_element_bits(type));
    PartList results = parts_make(b, count);
    for (uint32_t i = 0; i < results.count; i++)
        results.at[i] = add_result(function, build_instruction(b, G_PHI, instruction->operand_count), type);
    for (uint32_t position = 1; position < instruction->operand_count; position += 2) {
        Block *from = instruction->operands[position + 1].block;
        Value value = register_at(instruction, position);
        builder_move(b, from, block_first_terminator(from));
        PartList parts = {&value, 1};
        if (count == 1)
            value = build_resize(b, G_ANYEXT, type, value);
        else
            parts = split(b, value, type, G_ANYEXT);
        for (uint32_t i = 0; i < MIN(parts.count, results.count); i++)
            add_incoming(function, register_def(function, results.at[i]), parts.at[i], from);
    }
    move_after_phis(legalizer, instruction);
    return replace_with_parts(legalizer, instruction, results);
}

/* Repeats a unary or binary operation on each part. */
bool narrow_bitwise(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    Builder *b = &legalizer->builder;
    PartList x = split(b, register_at(instruction, 1), type, G_ANYEXT), y = {0};
    if (instruction->operand_count > 2)
        y = split(b, register_at(instruction, 2), type, G_ANYEXT);
    for (uint32_t i = 0; i < x.count; i++)
        x.at[i] = binary(b, instruction->opcode, x.at[i], y.count ? y.at[i] : NO_REGISTER);
    return replace_with_parts(legalizer, instruction, x);
}
