/* The artifact combiner. Every legalization step leaves casts, merges and unmerges between what it has
 * rewritten and what it has not. None of them computes anything: each bit of a result is a bit of some other
 * register, a copy of one, or a constant. So instead of a fold for each pair of artifacts there is one
 * question, "where do these bits come from?", followed up through the artifacts to the leaves, the registers
 * whose definitions are not transparent. The answer is rebuilt with shifts and masks in the type that is
 * wanted, and the artifacts in between die. In a vector, lane 0 counts as the low bits. */
#include "legalizer/artifacts.h"

#include "mir/builder/fold.h"
#include "mir/builder/formula.h"

/* After this many artifacts in a row a register counts as a leaf. The limit bounds the recursion. */
enum { MOST_TRACED_ARTIFACTS = 24 };

/* The bits [offset, offset + width) of a register, reached through `depth` artifacts. */
typedef struct BitRange {
    Register reg;
    uint32_t offset, width;
    unsigned depth;
} BitRange;

typedef struct ArtifactCombiner {
    Builder *builder;
    Function *function;
    Rules *rules;
    /* The last leaf that was unmerged, and its parts. The next range probably lies in the same leaf. */
    Register split_leaf;
    Type split_type;
    const Register *split_parts;
} ArtifactCombiner;

static bool is_merge(Opcode opcode)
{
    return opcode == G_MERGE_VALUES || opcode == G_BUILD_VECTOR || opcode == G_CONCAT_VECTORS;
}

/* Returns the register that a G_UNMERGE_VALUES or G_EXTRACT takes apart. */
static Register unmerged_source(const Instruction *instruction)
{
    return register_at(instruction, instruction->opcode == G_EXTRACT ? 1 : instruction->operand_count - 1);
}

/* An unmerge of a leaf is not transparent: it is how a target takes a register apart, so the rules must
 * decide whether it is legal. */
bool is_transparent(const Function *function, const Instruction *instruction)
{
    for (unsigned depth = 0; instruction->opcode == G_UNMERGE_VALUES || instruction->opcode == G_EXTRACT;
         depth++) {
        if (depth == MOST_TRACED_ARTIFACTS)
            return false;
        instruction = register_def(function, unmerged_source(instruction));
    }
    Opcode opcode = instruction->opcode;
    Type type = type_at(function, instruction, 0);
    if (type_is_scalable(type))
        return false;
    return is_merge(opcode) || opcode == G_IMPLICIT_DEF ||
           ((opcode == G_CONSTANT || opcode_is(opcode, RESIZES)) && type_is_scalar(type));
}

/* Tests whether the target computes in this type, so that shifts and masks in it make no new artifacts. */
static bool is_legal_scalar(const ArtifactCombiner *combiner, Type type)
{
    return type_is_scalar(type) && rules_allow(combiner->rules, G_OR, type, NO_TYPE);
}

/* Returns a range of `reg`, which is a source of the artifact that defines `range`. */
static BitRange source_range(BitRange range, Register reg, uint32_t offset, uint32_t width)
{
    return (BitRange){reg, offset, width, range.depth + 1};
}

/* Returns the position of `reg` among the results. They are usually numbered consecutively, which saves the
 * search. */
static uint32_t result_position(const Instruction *unmerge, Register reg)
{
    uint32_t position = reg - register_at(unmerge, 0);
    if (position + 1 < unmerge->operand_count && position + 1 && register_at(unmerge, position) == reg)
        return position;
    for (position = 0; register_at(unmerge, position) != reg;)
        position++;
    return position;
}

static bool is_leaf(const Function *function, BitRange range)
{
    return range.depth >= MOST_TRACED_ARTIFACTS ||
           !is_transparent(function, register_def(function, range.reg));
}

/* Follows the range up through artifacts for as long as one source holds all of its bits. It stops early at a
 * whole register of the type `wanted`, unless that register is only a part of a wider one. */
static BitRange trace(const Function *function, BitRange range, Type wanted)
{
    while (!is_leaf(function, range)) {
        const Instruction *def = register_def(function, range.reg);
        uint32_t bits = type_bits(register_type(function, range.reg));
        if (def->opcode == G_UNMERGE_VALUES) {
            range = source_range(range, unmerged_source(def),
                                 range.offset + result_position(def, range.reg) * bits, range.width);
        } else if (def->opcode == G_EXTRACT) {
            range = source_range(range, unmerged_source(def),
                                 range.offset + (uint32_t)def->operands[2].immediate, range.width);
        } else if (register_type(function, range.reg) == wanted && range.width == bits) {
            break;
        } else if (instruction_is(def, RESIZES) &&
                   range.offset + range.width <= type_bits(type_at(function, def, 1))) {
            range = source_range(range, register_at(def, 1), range.offset, range.width);
        } else if (is_merge(def->opcode)) {
            uint32_t part_bits = type_bits(type_at(function, def, 1));
            if (range.offset % part_bits + range.width > part_bits)
                break;
            range = source_range(range, register_at(def, 1 + range.offset / part_bits),
                                 range.offset % part_bits, range.width);
        } else {
            break;
        }
    }
    return range;
}

static const Register *unmerge_leaf(ArtifactCombiner *combiner, Register leaf, Type part)
{
    if (combiner->split_leaf != leaf || combiner->split_type != part) {
        combiner->split_leaf = leaf;
        combiner->split_type = part;
        combiner->split_parts = build_unmerge(combiner->builder, part, leaf);
    }
    return combiner->split_parts;
}

/* Builds a value of the legal scalar `type` whose low bits are the range. The bits above it are undefined. */
static Value gather(ArtifactCombiner *combiner, BitRange range, Type type);

/* Gathers a range that spans several sources of `merge` or, if that is NULL, several of `parts`. */
static Value gather_parts(ArtifactCombiner *combiner, BitRange range, Type type, const Instruction *merge,
                          const Register *parts)
{
    Builder *b = combiner->builder;
    uint32_t part_bits = type_bits(type_of(b, merge ? register_at(merge, 1) : parts[0]));
    Value result = constant(b, type, 0);
    for (uint32_t done = 0, width; done < range.width; done += width) {
        uint32_t index = (range.offset + done) / part_bits, offset = (range.offset + done) % part_bits;
        width = MIN(part_bits - offset, range.width - done);
        Value piece = gather(
            combiner,
            source_range(range, merge ? register_at(merge, 1 + index) : parts[index], offset, width), type);
        if (done + width < range.width)
            piece = zero_extend_in_place(b, piece, width);
        result = done ? bor(b, result, shl_by(b, piece, done)) : piece;
    }
    return result;
}

/* Returns the parts into which a leaf must be unmerged before it can be shifted in `type`, or NO_TYPE. */
static Type part_of_leaf(const ArtifactCombiner *combiner, Type leaf, Type type, bool is_high)
{
    if (type_is_vector(leaf))
        return type_element(leaf);
    if (!is_high || !type_is_scalar(leaf) || is_legal_scalar(combiner, leaf))
        return NO_TYPE;
    if (type_bits(leaf) % type_bits(type) == 0)
        return type;
    /* A register of an odd size, as the s80 of x87, has smaller parts if the rules say so. */
    Type part = scalar_type(type_bits(leaf) & -type_bits(leaf));
    return part != leaf && rules_allow(combiner->rules, G_UNMERGE_VALUES, part, leaf) ? part : NO_TYPE;
}

/* Shifts a range of a leaf down to bit 0. A vector, or a scalar too wide to be shifted, is unmerged first. */
static Value gather_leaf(ArtifactCombiner *combiner, BitRange range, Type type)
{
    Builder *b = combiner->builder;
    Type leaf = type_of(b, range.reg);
    bool is_high = range.offset + range.width > type_bits(type);
    Type part = part_of_leaf(combiner, leaf, type, is_high);
    if (part) {
        const Register *parts = unmerge_leaf(combiner, range.reg, part);
        range.depth = MOST_TRACED_ARTIFACTS;
        return parts ? gather_parts(combiner, range, type, NULL, parts) : NO_REGISTER;
    }
    Value value =
        type_is_pointer(leaf) ? convert(b, G_PTRTOINT, scalar_type(type_bits(leaf)), range.reg) : range.reg;
    if (is_high)
        return resize(b, G_ANYEXT, type, lshr_by(b, value, range.offset));
    return lshr_by(b, resize(b, G_ANYEXT, type, value), range.offset);
}

/* Gathers a range that reaches above the source of a G_ANYEXT, G_ZEXT or G_SEXT. */
static Value gather_extension(ArtifactCombiner *combiner, BitRange range, Type type,
                              const Instruction *extension)
{
    Builder *b = combiner->builder;
    Register source = register_at(extension, 1);
    uint32_t bits = bits_of(b, source);
    if (range.offset >= bits && extension->opcode != G_SEXT)
        return extension->opcode == G_ZEXT ? constant(b, type, 0) : undefined(b, type);
    /* A range that lies wholly above the source needs only the sign, which is in the source's top part. */
    uint32_t start = range.offset < bits ? range.offset : (bits - 1) / type_bits(type) * type_bits(type);
    Value low = gather(combiner, source_range(range, source, start, bits - start), type);
    if (extension->opcode != G_SEXT)
        return extension->opcode == G_ZEXT ? zero_extend_in_place(b, low, bits - start) : low;
    low = sign_extend_in_place(b, low, bits - start);
    return range.offset < bits ? low : sign_of(b, low);
}

static Value gather(ArtifactCombiner *combiner, BitRange range, Type type)
{
    Builder *b = combiner->builder;
    range = trace(combiner->function, range, NO_TYPE);
    if (is_leaf(combiner->function, range))
        return gather_leaf(combiner, range, type);
    const Instruction *def = register_def(combiner->function, range.reg);
    if (def->opcode == G_IMPLICIT_DEF)
        return undefined(b, type);
    if (def->opcode == G_CONSTANT)
        return build_wide_constant(b, type,
                                   wide_extract(&combiner->function->arena, def->operands[1].wide,
                                                range.offset, type_bits(type), true));
    return is_merge(def->opcode) ? gather_parts(combiner, range, type, def, NULL)
                                 : gather_extension(combiner, range, type, def);
}

static Value find_whole(ArtifactCombiner *combiner, BitRange range, Type type);

/* Builds a shorter vector from a range that spans several sources of a vector's merge. It gives up if the
 * rules would only pad that vector again. */
static Value regroup(ArtifactCombiner *combiner, BitRange range, Type type)
{
    Function *function = combiner->function;
    Type part = type_at(function, register_def(function, range.reg), 1);
    if (range.offset % type_bits(part) || range.width % type_bits(part))
        part = type_element(type);
    LegalityQuery query = {{type, part}, .opcode = type_is_vector(part) ? G_CONCAT_VECTORS : G_BUILD_VECTOR};
    uint32_t bits = type_bits(part), count = range.width / bits;
    Value *parts = ARENA_ARRAY(&function->arena, Value, count);
    if (!parts || rules_get_action(combiner->rules, &query).action == GISEL_MORE_ELEMENTS)
        return NO_REGISTER;
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = find_whole(combiner, source_range(range, range.reg, range.offset + i * bits, bits), part);
        if (!parts[i])
            return NO_REGISTER;
    }
    return build_merge(combiner->builder, type, parts, count);
}

/* Returns a register that holds exactly the range, for a type in which the target cannot shift and mask.
 * Returns NO_REGISTER if that would take arithmetic. */
static Value find_whole(ArtifactCombiner *combiner, BitRange range, Type type)
{
    range = trace(combiner->function, range, type);
    Type found = type_of(combiner->builder, range.reg);
    if (found == type)
        return range.reg;
    if (register_def(combiner->function, range.reg)->opcode == G_IMPLICIT_DEF)
        return undefined(combiner->builder, type);
    if (type_element(found) != type_element(type) || range.offset % type_element_bits(type))
        return NO_REGISTER;
    if (!is_leaf(combiner->function, range))
        return type_is_vector(type) ? regroup(combiner, range, type) : NO_REGISTER;
    if (range.offset % range.width || type_bits(found) % range.width)
        return NO_REGISTER;
    const Register *parts = unmerge_leaf(combiner, range.reg, type);
    return parts ? parts[range.offset / range.width] : NO_REGISTER;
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
static Register merge_of_unmerge(const Function *function, const Instruction *merge)
{
    const Instruction *unmerge = def_at(function, merge, 1);
    if (unmerge->opcode != G_UNMERGE_VALUES || unmerge->operand_count != merge->operand_count)
        return NO_REGISTER;
    for (uint32_t i = 1; i < merge->operand_count; i++)
        if (register_at(merge, i) != register_at(unmerge, i - 1))
            return NO_REGISTER;
    return register_type(function, unmerged_source(unmerge)) == type_at(function, merge, 0)
               ? unmerged_source(unmerge)
               : NO_REGISTER;
}

/* Replaces each result of a G_UNMERGE_VALUES or G_EXTRACT that can be found elsewhere. The instruction stays
 * for any others. `can_compute` says that the target has shifts and masks in the results' type. */
static bool combine_unmerge(Legalizer *legalizer, ArtifactCombiner *combiner, Instruction *unmerge,
                            bool can_compute)
{
    Function *function = legalizer->function;
    Type type = type_at(function, unmerge, 0);
    bool has_changed = false;
    uint32_t result_count = unmerge->opcode == G_EXTRACT ? 1 : unmerge->operand_count - 1;
    for (uint32_t i = 0; i < result_count; i++) {
        BitRange range = {register_at(unmerge, i), 0, type_bits(type), 0};
        if (!register_use_count(function, range.reg))
            continue;
        Value value = can_compute ? gather(combiner, range, type) : find_whole(combiner, range, type);
        if (value && value != range.reg) {
            register_replace(function, range.reg, emit(combiner->builder, value));
            has_changed = true;
        }
    }
    if (instruction_is_dead(function, unmerge))
        instruction_erase(function, unmerge);
    else if (has_changed)
        instruction_set_opcode(function, unmerge, unmerge->opcode); /* Puts it back on the worklist. */
    return has_changed;
}

bool combine_artifact(Legalizer *legalizer, Instruction *instruction)
{
    Function *function = legalizer->function;
    ArtifactCombiner combiner = {
        .builder = &legalizer->builder, .function = function, .rules = legalizer->rules};
    Opcode opcode = instruction->opcode;
    Register result = register_at(instruction, 0), simpler = NO_REGISTER;
    Type type = register_type(function, result);
    if (opcode_is(opcode, RESIZES)) {
        InstrDesc desc;
        describe_instruction(function, instruction, &desc);
        simpler = fold(&legalizer->builder, &desc);
    } else if (is_merge(opcode)) {
        simpler = merge_of_unmerge(function, instruction);
    }
    if (simpler)
        return replace_with(legalizer, instruction, simpler);
    if (!opcode_is(opcode, ARTIFACT) || !is_transparent(function, instruction) ||
        !has_transparent_source(function, instruction))
        return false;
    if (opcode == G_UNMERGE_VALUES || opcode == G_EXTRACT)
        return combine_unmerge(legalizer, &combiner, instruction, is_legal_scalar(&combiner, type));
    if (!is_legal_scalar(&combiner, type) ||
        (is_merge(opcode) && rules_allow(legalizer->rules, opcode, type, type_at(function, instruction, 1))))
        return false;
    return replace_with(legalizer, instruction,
                        gather(&combiner, (BitRange){result, 0, type_bits(type), 0}, type));
}
