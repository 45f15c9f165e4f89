/* Splits the large constant offsets of loads and stores, as LLVM's CodeGenPrepare does. The access takes the
 * low part as its immediate, and neighbouring fields of a large struct share the sum of the base and the high
 * part:
 *
 *     p + 18056, p + 18060    become    q = p + 16384, just after p;  q + 1672, q + 1676 */
#include "mir/analysis/known_bits.h"
#include "support/hash_set.h"
#include "targets/riscv/hooks.h"
#include "targets/riscv/riscv.h"

enum { OFFSET_BITS = 12, LARGEST_OFFSET = 2047 };

typedef struct SharedBase {
    Register base, sum;
    int64_t high;
} SharedBase;

static bool has_same_terms(const void *item, const void *key)
{
    const SharedBase *a = item, *b = key;
    return a->base == b->base && a->high == b->high;
}

/* An ADDI can add the high part of an offset that is only just too large. Any other takes a LUI. */
static int64_t high_part(int64_t offset)
{
    int64_t step = offset < 0 ? -LARGEST_OFFSET : LARGEST_OFFSET;
    return fits_signed(offset - step, OFFSET_BITS) ? step
                                                   : offset - sign_extend((uint64_t)offset, OFFSET_BITS);
}

static bool is_accessed(const Function *function, Register address)
{
    FOR_EACH_USE (use, function, address)
        if (use->position == 1 && instruction_is(operand_instruction(use), LOADS | STORES))
            return true;
    return false;
}

static Register shared_base(Builder *b, HashSet *known, SharedBase wanted)
{
    HashEntry *entry = hash_set_insert(known, hash_mix(hash_mix(0, wanted.base), (uint64_t)wanted.high),
                                       has_same_terms, &wanted);
    if (entry && !entry->item) {
        Instruction *def = register_def(b->function, wanted.base);
        builder_move(b, def->block, instruction_is_phi(def) ? block_first_after_phis(def->block) : def->next);
        b->origin = def->origin;
        wanted.sum = build_binary(b, G_PTR_ADD, wanted.base, build_constant(b, s64, wanted.high), 0);
        entry->item = arena_duplicate(&b->function->arena, &wanted, sizeof wanted);
    }
    return entry && entry->item ? ((const SharedBase *)entry->item)->sum : NO_REGISTER;
}

void riscv_split_offsets(Function *function)
{
    Builder builder = builder_make(function);
    HashSet known = hash_set_make(&function->arena);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (at, block) {
            int64_t offset;
            if (at->opcode != G_PTR_ADD || !is_constant(function, register_at(at, 2), &offset) ||
                fits_signed(offset, OFFSET_BITS) || !fits_signed(offset, 31) ||
                !def_at(function, at, 1)->block || high_part(offset) == offset ||
                !is_accessed(function, register_at(at, 0)))
                continue;
            Register sum =
                shared_base(&builder, &known, (SharedBase){register_at(at, 1), .high = high_part(offset)});
            if (!sum)
                return;
            builder_move(&builder, block, at);
            instruction_set_register(function, at, 2,
                                     build_constant(&builder, s64, offset - high_part(offset)));
            instruction_set_register(function, at, 1, sum);
            at->flags = 0; /* The sum may lie outside the object. */
        }
    }
}
