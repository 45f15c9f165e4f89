/* Every step leaves casts, merges and unmerges between what it has rewritten and what it has not. None of
 * them computes anything: each bit of a result is a bit of some other register, a copy of one, or a constant.
 * So instead of a fold for each pair of artifacts there is one question, "where do these bits come from?",
 * followed up through the artifacts to the leaves. The answer is rebuilt with shifts and masks in the type
 * that is wanted, and the artifacts in between die. In a vector, lane 0 counts as the low bits. */
#include "legalizer/artifacts.h"

#include "mir/builder/fold.h"
#include "mir/builder/formula.h"

/* Beyond this many artifacts in a row a register counts as a leaf. It bounds the recursion. */
enum { DEEPEST = 24 };

/* Some bits of a register. */
typedef struct Field {
    Register reg;
    uint32_t offset, width;
    unsigned depth;
} Field;

typedef struct Combiner {
    Builder *builder;
    Function *function;
    Rules *rules;
    /* The last leaf that had to be unmerged: the next field is likely in it too. */
    Register split_leaf;
    Type split_type;
    const Register *split_parts;
} Combiner;

static bool is_cast(Opcode opcode)
{
    return opcode == G_TRUNC || opcode == G_ANYEXT || opcode == G_ZEXT || opcode == G_SEXT;
}

static bool is_merge(Opcode opcode)
{
    return opcode == G_MERGE_VALUES || opcode == G_BUILD_VECTOR || opcode == G_CONCAT_VECTORS;
}

static Register last_source(const Instruction *instruction)
{
    return register_at(instruction, instruction->opcode == G_EXTRACT ? 1 : instruction->operand_count - 1);
}

/* An unmerge of a leaf is how a machine takes a register apart, so it is for the rules to judge. */
bool is_transparent(const Function *function, const Instruction *instruction)
{
    for (unsigned depth = 0; instruction->opcode == G_UNMERGE_VALUES || instruction->opcode == G_EXTRACT;
         depth++) {
        if (depth == DEEPEST)
            return false;
        instruction = register_def(function, last_source(instruction));
    }
    Opcode opcode = instruction->opcode;
    Type type = type_at(function, instruction, 0);
    if (type_is_scalable(type))
        return false;
    return is_merge(opcode) || opcode == G_IMPLICIT_DEF ||
           ((opcode == G_CONSTANT || is_cast(opcode)) && type_is_scalar(type));
}

/* Whether the machine computes in this type, so that shifts and masks in it make no more artifacts. */
static bool is_native(const Combiner *combiner, Type type)
{
    return type_is_scalar(type) && rules_allow(combiner->rules, G_OR, type, NO_TYPE);
}

static Field within(Field field, Register reg, uint32_t offset, uint32_t width)
{
    return (Field){reg, offset, width, field.depth + 1};
}

/* The results of one instruction are mostly numbered in a row; the search is for those that are not. */
static uint32_t result_position(const Instruction *unmerge, Register reg)
{
    uint32_t position = reg - register_at(unmerge, 0);
    if (position + 1 < unmerge->operand_count && position + 1 && register_at(unmerge, position) == reg)
        return position;
    for (position = 0; register_at(unmerge, position) != reg;)
        position++;
    return position;
}

static bool is_leaf(const Function *function, Field field)
{
    return field.depth >= DEEPEST || !is_transparent(function, register_def(function, field.reg));
}

/* Follows the field up for as long as one source holds all of it. It stops early at a whole register of
 * the type `wanted`, unless that is just a part of something else. */
static Field trace(const Function *function, Field field, Type wanted)
{
    while (!is_leaf(function, field)) {
        const Instruction *def = register_def(function, field.reg);
        uint32_t bits = type_bits(register_type(function, field.reg));
        if (def->opcode == G_UNMERGE_VALUES) {
            field = within(field, last_source(def), field.offset + result_position(def, field.reg) * bits,
                           field.width);
        } else if (def->opcode == G_EXTRACT) {
            field = within(field, last_source(def), field.offset + (uint32_t)def->operands[2].immediate,
                           field.width);
        } else if (register_type(function, field.reg) == wanted && field.width == bits) {
            break;
        } else if (is_cast(def->opcode) &&
                   field.offset + field.width <= type_bits(type_at(function, def, 1))) {
            field = within(field, register_at(def, 1), field.offset, field.width);
        } else if (is_merge(def->opcode)) {
            uint32_t part_bits = type_bits(type_at(function, def, 1));
            if (field.offset % part_bits + field.width > part_bits)
                break;
            field = within(field, register_at(def, 1 + field.offset / part_bits), field.offset % part_bits,
                           field.width);
        } else {
            break;
        }
    }
    return field;
}

static const Register *split(Combiner *combiner, Register leaf, Type part)
{
    if (combiner->split_leaf != leaf || combiner->split_type != part) {
        combiner->split_leaf = leaf;
        combiner->split_type = part;
        combiner->split_parts = build_unmerge(combiner->builder, part, leaf);
    }
    return combiner->split_parts;
}

static Value gather(Combiner *combiner, Field field, Type type);

/* The field spans several sources of a merge, or, without one, several of `parts`. */
static Value gather_parts(Combiner *combiner, Field field, Type type, const Instruction *merge,
                          const Register *parts)
{
    Builder *b = combiner->builder;
    uint32_t part_bits = type_bits(type_of(b, merge ? register_at(merge, 1) : parts[0]));
    Value result = constant(b, type, 0);
    for (uint32_t done = 0, width; done < field.width; done += width) {
        uint32_t index = (field.offset + done) / part_bits, offset = (field.offset + done) % part_bits;
        width = MIN(part_bits - offset, field.width - done);
        Value piece =
            gather(combiner,
                   within(field, merge ? register_at(merge, 1 + index) : parts[index], offset, width), type);
        if (done + width < field.width)
            piece = zero_extend_in_place(b, piece, width);
        result = done ? bor(b, result, shl_by(b, piece, done)) : piece;
    }
    return result;
}

static Value gather_leaf(Combiner *combiner, Field field, Type type)
{
    Builder *b = combiner->builder;
    Type leaf = type_of(b, field.reg);
    bool is_high = field.offset + field.width > type_bits(type);
    if (type_is_vector(leaf) || (is_high && type_is_scalar(leaf) && !is_native(combiner, leaf) &&
                                 type_bits(leaf) % type_bits(type) == 0)) {
        const Register *parts = split(combiner, field.reg, type_is_vector(leaf) ? type_element(leaf) : type);
        field.depth = DEEPEST;
        return parts ? gather_parts(combiner, field, type, NULL, parts) : NO_REGISTER;
    }
    Value value =
        type_is_pointer(leaf) ? convert(b, G_PTRTOINT, scalar_type(type_bits(leaf)), field.reg) : field.reg;
    if (is_high)
        return resize(b, G_ANYEXT, type, lshr_by(b, value, field.offset));
    return lshr_by(b, resize(b, G_ANYEXT, type, value), field.offset);
}

/* The field reaches above the source of an extension. */
static Value gather_extension(Combiner *combiner, Field field, Type type, const Instruction *extension)
{
    Builder *b = combiner->builder;
    Register source = register_at(extension, 1);
    uint32_t bits = bits_of(b, source);
    if (field.offset >= bits && extension->opcode != G_SEXT)
        return extension->opcode == G_ZEXT ? constant(b, type, 0) : undefined(b, type);
    /* Wholly above, it is the sign of the source's top part. */
    uint32_t start = field.offset < bits ? field.offset : (bits - 1) / type_bits(type) * type_bits(type);
    Value low = gather(combiner, within(field, source, start, bits - start), type);
    if (extension->opcode != G_SEXT)
        return extension->opcode == G_ZEXT ? zero_extend_in_place(b, low, bits - start) : low;
    low = sign_extend_in_place(b, low, bits - start);
    return field.offset < bits ? low : sign_of(b, low);
}

/* A value of a native type whose low bits are the field. The bits above may be anything. */
static Value gather(Combiner *combiner, Field field, Type type)
{
    Builder *b = combiner->builder;
    field = trace(combiner->function, field, NO_TYPE);
    if (is_leaf(combiner->function, field))
        return gather_leaf(combiner, field, type);
    const Instruction *def = register_def(combiner->function, field.reg);
    if (def->opcode == G_IMPLICIT_DEF)
        return undefined(b, type);
    if (def->opcode == G_CONSTANT)
        return build_wide_constant(b, type,
                                   wide_extract(&combiner->function->arena, def->operands[1].wide,
                                                field.offset, type_bits(type), true));
    return is_merge(def->opcode) ? gather_parts(combiner, field, type, def, NULL)
                                 : gather_extension(combiner, field, type, def);
}

static Value find_whole(Combiner *combiner, Field field, Type type);

/* The field is a shorter vector, that spans several sources of a vector's merge. It is not made if the rules
 * would only pad it again. */
static Value regroup(Combiner *combiner, Field field, Type type)
{
    Function *function = combiner->function;
    Type part = type_at(function, register_def(function, field.reg), 1);
    if (field.offset % type_bits(part) || field.width % type_bits(part))
        part = type_element(type);
    LegalityQuery query = {{type, part}, .opcode = type_is_vector(part) ? G_CONCAT_VECTORS : G_BUILD_VECTOR};
    uint32_t bits = type_bits(part), count = field.width / bits;
    Value *parts = ARENA_ARRAY(&function->arena, Value, count);
    if (!parts || rules_get_action(combiner->rules, &query).action == GISEL_MORE_ELEMENTS)
        return NO_REGISTER;
    for (uint32_t i = 0; i < count; i++)
        if (!(parts[i] = find_whole(combiner, within(field, field.reg, field.offset + i * bits, bits), part)))
            return NO_REGISTER;
    return build_merge(combiner->builder, type, parts, count);
}

/* A register that holds just the field, in a type that is not native. NO_REGISTER if that takes arithmetic.
 */
static Value find_whole(Combiner *combiner, Field field, Type type)
{
    field = trace(combiner->function, field, type);
    Type found = type_of(combiner->builder, field.reg);
    if (found == type)
        return field.reg;
    if (register_def(combiner->function, field.reg)->opcode == G_IMPLICIT_DEF)
        return undefined(combiner->builder, type);
    if (type_element(found) != type_element(type) || field.offset % type_element_bits(type))
        return NO_REGISTER;
    if (!is_leaf(combiner->function, field))
        return type_is_vector(type) ? regroup(combiner, field, type) : NO_REGISTER;
    if (field.offset % field.width || type_bits(found) % field.width)
        return NO_REGISTER;
    const Register *parts = split(combiner, field.reg, type);
    return parts ? parts[field.offset / field.width] : NO_REGISTER;
}

static bool has_transparent_source(const Function *function, const Instruction *artifact)
{
    for (uint32_t i = instruction_def_count(artifact); i < artifact->operand_count; i++)
        if (artifact->operands[i].kind == OPERAND_REGISTER &&
            is_transparent(function, def_at(function, artifact, i)))
            return true;
    return false;
}

/* merge(unmerge(x)) is x. */
static Register remerged(const Function *function, const Instruction *merge)
{
    const Instruction *unmerge = def_at(function, merge, 1);
    if (unmerge->opcode != G_UNMERGE_VALUES || unmerge->operand_count != merge->operand_count)
        return NO_REGISTER;
    for (uint32_t i = 1; i < merge->operand_count; i++)
        if (register_at(merge, i) != register_at(unmerge, i - 1))
            return NO_REGISTER;
    return register_type(function, last_source(unmerge)) == type_at(function, merge, 0) ? last_source(unmerge)
                                                                                        : NO_REGISTER;
}

/* The results that are found are replaced, and the unmerge stays for the others. */
static bool combine_unmerge(Legalizer *legalizer, Combiner *combiner, Instruction *unmerge, bool is_gathered)
{
    Function *function = legalizer->function;
    Type type = type_at(function, unmerge, 0);
    bool has_changed = false;
    for (uint32_t i = 0; i < (unmerge->opcode == G_EXTRACT ? 1 : unmerge->operand_count - 1); i++) {
        Field field = {register_at(unmerge, i), 0, type_bits(type), 0};
        if (!register_use_count(function, field.reg))
            continue;
        Value value = is_gathered ? gather(combiner, field, type) : find_whole(combiner, field, type);
        if (value && value != field.reg) {
            register_replace(function, field.reg, emit(combiner->builder, value));
            has_changed = true;
        }
    }
    if (instruction_is_dead(function, unmerge))
        instruction_erase(function, unmerge);
    else if (has_changed)
        instruction_set_opcode(function, unmerge, unmerge->opcode); /* Back to the worklist. */
    return has_changed;
}

bool combine_artifact(Legalizer *legalizer, Instruction *instruction)
{
    Function *function = legalizer->function;
    Combiner combiner = {.builder = &legalizer->builder, .function = function, .rules = legalizer->rules};
    Opcode opcode = instruction->opcode;
    Register result = register_at(instruction, 0), simpler = NO_REGISTER;
    Type type = register_type(function, result);
    if (is_cast(opcode)) {
        InstrDesc desc = desc_of(function, instruction);
        simpler = fold(&legalizer->builder, &desc);
    } else if (is_merge(opcode)) {
        simpler = remerged(function, instruction);
    }
    if (simpler)
        return replace_with(legalizer, instruction, simpler);
    if (!opcode_is(opcode, ARTIFACT) || !is_transparent(function, instruction) ||
        !has_transparent_source(function, instruction))
        return false;
    if (opcode == G_UNMERGE_VALUES || opcode == G_EXTRACT)
        return combine_unmerge(legalizer, &combiner, instruction, is_native(&combiner, type));
    if (!is_native(&combiner, type) ||
        (is_merge(opcode) && rules_allow(legalizer->rules, opcode, type, type_at(function, instruction, 1))))
        return false;
    return replace_with(legalizer, instruction,
                        gather(&combiner, (Field){result, 0, type_bits(type), 0}, type));
}
