/* The actions on G_MERGE_VALUES, G_UNMERGE_VALUES, G_EXTRACT and G_INSERT. The forms on vectors are passed on
 * to actions/vector/. */
#include "legalizer/actions/integer/parts.h"
#include "legalizer/actions/vector/vector.h"

static bool has_vector(const Function *function, const Instruction *instruction)
{
    LegalityQuery query = query_of(function, instruction);
    return type_is_vector(query.types[0]) || type_is_vector(query.types[1]);
}

/* Returns the same bits as `count` parts of another type. Each is the OR of the old parts that overlap it. */
static PartList regroup_by_shifts(Builder *b, PartList old, Type part, uint32_t count)
{
    PartList new = parts_make(b, old.count ? count : 0);
    uint32_t size = type_bits(part), old_size = new.count ? bits_of(b, old.at[0]) : 0;
    for (uint32_t i = 0; i < new.count; i++) {
        uint32_t start = i * size, j = start / old_size;
        new.at[i] = resize(b, G_ZEXT, part, lshr_by(b, old.at[j], start % old_size));
        for (j++; j < old.count && j * old_size < start + size; j++)
            new.at[i] =
                bor(b, new.at[i], shl_by(b, resize(b, G_ZEXT, part, old.at[j]), j * old_size - start));
    }
    return new;
}

/* Like regroup_by_shifts, but uses merges or unmerges where one size divides the other. */
static PartList regroup_by_merges(Builder *b, PartList old, Type part, uint32_t count)
{
    uint32_t size = type_bits(part), old_size = old.count ? bits_of(b, old.at[0]) : 0;
    if (!old_size || MAX(size, old_size) % MIN(size, old_size))
        return regroup_by_shifts(b, old, part, count);
    PartList new = parts_make(b, count), pieces = {0};
    uint32_t ratio = MAX(size, old_size) / MIN(size, old_size);
    for (uint32_t i = 0; i < new.count; i++) {
        if (size > old_size) {
            new.at[i] = join(b, part, (PartList){old.at + i * ratio, MIN(ratio, old.count - i * ratio)});
            continue;
        }
        if (i % ratio == 0)
            pieces = split(b, old.at[i / ratio], part, G_ANYEXT);
        new.at[i] = pieces.count ? pieces.at[i % ratio] : NO_REGISTER;
    }
    return new;
}

typedef PartList Regrouping(Builder *b, PartList old, Type part, uint32_t count);

/* Regroups the sources into parts of the type `part`, and merges those. */
static bool merge_through(Legalizer *legalizer, Instruction *merge, Type part, Regrouping *regrouping)
{
    Builder *b = &legalizer->builder;
    Type type = type_at(b->function, merge, 0);
    PartList sources = parts_make(b, merge->operand_count - 1);
    for (uint32_t i = 0; i < sources.count; i++)
        sources.at[i] = as_integer(b, register_at(merge, i + 1));
    PartList parts = regrouping(b, sources, part, (uint32_t)divide_up(type_bits(type), type_bits(part)));
    return replace_with(legalizer, merge,
                        from_integer(b, type, join(b, scalar_type(type_bits(type)), parts)));
}

bool widen_merge(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    return merge_through(legalizer, instruction, type, regroup_by_shifts);
}

/* Narrowing the result to the type of the sources would give the same merge. */
bool narrow_merge(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    return type != type_at(legalizer->function, instruction, 1) &&
           merge_through(legalizer, instruction, type, regroup_by_merges);
}

bool lower_merge(Legalizer *legalizer, Instruction *instruction)
{
    Type type = scalar_type(type_bits(type_at(legalizer->function, instruction, 0)));
    return merge_through(legalizer, instruction, type, regroup_by_shifts);
}

/* Splits the source into parts of the type `part`, and regroups those into the results. */
static bool unmerge_through(Legalizer *legalizer, Instruction *unmerge, Type part, Regrouping *regrouping)
{
    Builder *b = &legalizer->builder;
    uint32_t count = unmerge->operand_count - 1;
    Type type = type_at(b->function, unmerge, 0);
    PartList parts = split(b, as_integer(b, register_at(unmerge, count)), part, G_ANYEXT);
    PartList results = regrouping(b, parts, scalar_type(type_bits(type)), count);
    for (uint32_t i = 0; i < results.count; i++)
        results.at[i] = from_integer(b, type, results.at[i]);
    return replace_results(legalizer, unmerge, results.at, results.count);
}

bool widen_unmerge(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    if (!has_vector(legalizer->function, instruction))
        return unmerge_through(legalizer, instruction, type, regroup_by_shifts);
    LegalityQuery query = query_of(legalizer->function, instruction);
    return type_element(query.types[0]) == type_element(query.types[1])
               ? widen_all_lanes(legalizer, instruction, index, type)
               : lower_vector_unmerge(legalizer, instruction);
}

bool narrow_unmerge(Legalizer *legalizer, Instruction *instruction, UNUSED unsigned index, Type type)
{
    if (has_vector(legalizer->function, instruction))
        return !type_is_vector(type) && lower_vector_unmerge(legalizer, instruction);
    return type != type_at(legalizer->function, instruction, 0) &&
           unmerge_through(legalizer, instruction, type, regroup_by_merges);
}

bool lower_unmerge(Legalizer *legalizer, Instruction *instruction)
{
    if (has_vector(legalizer->function, instruction))
        return lower_vector_unmerge(legalizer, instruction);
    Type whole = type_at(legalizer->function, instruction, instruction->operand_count - 1);
    return unmerge_through(legalizer, instruction, scalar_type(type_bits(whole)), regroup_by_shifts);
}

/* G_EXTRACT and G_INSERT. The value that holds the bit field can be widened. The field cannot, so the
 * instruction is then lowered. */
bool widen_container(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    unsigned container_index = instruction->opcode == G_EXTRACT ? 1 : 0;
    if (index != container_index || has_vector(legalizer->function, instruction))
        return lower(legalizer, instruction);
    return retype(legalizer, instruction, index, type, G_ANYEXT);
}

bool lower_extract(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    if (has_vector(b->function, instruction))
        return lower_subvector(legalizer, instruction);
    Type type = type_at(b->function, instruction, 0);
    Value moved =
        lshr_by(b, as_integer(b, register_at(instruction, 1)), (uint64_t)instruction->operands[2].immediate);
    return replace_with(legalizer, instruction,
                        from_integer(b, type, resize(b, G_ANYEXT, scalar_type(type_bits(type)), moved)));
}

/* insert(x, field, offset) = x & ~(ones << offset) | zext field << offset */
bool lower_insert(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    if (has_vector(b->function, instruction))
        return lower_subvector(legalizer, instruction);
    Value x = as_integer(b, register_at(instruction, 1)), field = as_integer(b, register_at(instruction, 2));
    Type type = type_of(b, x);
    uint64_t offset = (uint64_t)instruction->operands[3].immediate;
    Value kept = band(b, x, bnot(b, shl_by(b, low_ones(b, type, bits_of(b, field)), offset)));
    Value result = bor(b, kept, shl_by(b, resize(b, G_ZEXT, type, field), offset));
    return replace_with(legalizer, instruction,
                        from_integer(b, type_at(b->function, instruction, 0), result));
}
