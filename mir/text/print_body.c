/* Prints the body of a function: each block's label, successors, live-ins and instructions. */
#include "mir/text/printer.h"

/* The scratch space of infer_successors. */
typedef struct SuccessorScratch {
    const Block **marks;
    Block **successors;
} SuccessorScratch;

/* Starts an attribute of a block's label. `*is_open` records whether the opening parenthesis has been
 * printed. */
static inline char *write_attribute(char *at, bool *is_open, Text start)
{
    at = *is_open ? WRITE_LITERAL(at, ", ") : WRITE_LITERAL(at, " (");
    *is_open = true;
    return write_text(at, start);
}

char *write_label(const Printer *printer, char *at, const Block *block)
{
    Buffer *out = printer->out;
    bool is_open = false;
    at = write_number(WRITE_LITERAL(at, "bb."), printer->block_numbers[block->id]);
    if (is_plain_name(block->ir_name))
        at = write_checked(out, WRITE_LITERAL(at, "."), block->ir_name);
    else if (block->ir_name.length)
        at = write_spelling(out, write_attribute(at, &is_open, TEXT("%ir-block.")), block->ir_name);
    if (block->is_address_taken)
        at = write_attribute(at, &is_open, TEXT("machine-block-address-taken"));
    if (block->is_ir_address_taken)
        at = write_spelling(out, write_attribute(at, &is_open, TEXT("ir-block-address-taken %ir-block.")),
                            block->ir_name);
    if (block->is_landing_pad)
        at = write_attribute(at, &is_open, TEXT("landing-pad"));
    if (block->is_inline_asm_target)
        at = write_attribute(at, &is_open, TEXT("inlineasm-br-indirect-target"));
    if (block->alignment > 1)
        at = write_number(write_attribute(at, &is_open, TEXT("align ")), block->alignment);
    for (uint32_t i = 0; block->notes && i < block->notes->attributes.count; i++)
        at = write_checked(out, write_attribute(at, &is_open, TEXT("")), block->notes->attributes.items[i]);
    return is_open ? WRITE_LITERAL(at, "):\n") : WRITE_LITERAL(at, ":\n");
}

/* Returns the probability of each unknown edge: an equal share of what the known edges leave. */
static uint32_t unknown_share(const Block *block)
{
    /* Probabilities are fractions of 2^31, as in LLVM's BranchProbability. */
    uint64_t left = (uint64_t)1 << 31;
    uint32_t unknown = 0;
    for (uint32_t i = 0; i < block->successors.count; i++) {
        uint32_t probability = block->successors.items[i].probability;
        if (probability == UNKNOWN_PROBABILITY)
            unknown++;
        else
            left -= MIN(left, probability);
    }
    return unknown ? (uint32_t)((left + unknown / 2) / unknown) : 0;
}

static bool has_uniform_probabilities(const Block *block)
{
    uint32_t count = block->successors.count, share = unknown_share(block);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t probability = block->successors.items[i].probability;
        if ((probability == UNKNOWN_PROBABILITY ? share : probability) != uniform_probability(count))
            return false;
    }
    return true;
}

/* Tests whether a reader would infer exactly the block's successors and probabilities. A target of
 * INLINEASM_BR that prints as a block address hides its edge from the reader. */
static bool has_inferable_successors(const Block *block, const SuccessorScratch *scratch)
{
    uint32_t count = infer_successors(block, scratch->marks, scratch->successors);
    if (count != block->successors.count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (scratch->successors[i] != block->successors.items[i].block ||
            (scratch->successors[i]->is_inline_asm_target && scratch->successors[i]->is_ir_address_taken))
            return false;
    return has_uniform_probabilities(block);
}

/* A list of successors that the MIR reader can infer is omitted in simplified output, or if it is empty. It
 * is also omitted if the input had none and the block ends in an opaque instruction: gisel only guessed
 * whether that falls through, whereas llc knows. */
static bool shows_successors(const Printer *printer, const Block *block, const SuccessorScratch *scratch)
{
    bool is_guess = block->notes && block->notes->has_guessed_successors && block->last &&
                    instruction_is(block->last, OPAQUE);
    return !(printer->simplify || is_guess || !block->successors.count) ||
           !has_inferable_successors(block, scratch);
}

static char *write_probability(char *at, uint32_t probability)
{
    at = WRITE_LITERAL(at, "(0x");
    for (unsigned shift = 32; shift; shift -= 4)
        *at++ = "0123456789abcdef"[probability >> (shift - 4) & 15];
    return WRITE_LITERAL(at, ")");
}

static char *write_successors(const Printer *printer, char *at, const Block *block)
{
    bool shows_probabilities = !printer->simplify || !has_uniform_probabilities(block);
    uint32_t share = unknown_share(block);
    at = WRITE_LITERAL(at, "    successors:");
    for (uint32_t i = 0; i < block->successors.count; i++) {
        const Edge *edge = &block->successors.items[i];
        at = keep_room(printer->out, i ? WRITE_LITERAL(at, ", ") : WRITE_LITERAL(at, " "));
        at = write_block_reference(printer, at, edge->block);
        if (shows_probabilities)
            at = write_probability(at, edge->probability == UNKNOWN_PROBABILITY ? share : edge->probability);
    }
    return WRITE_LITERAL(at, "\n");
}

static char *write_live_ins(const Printer *printer, char *at, const Block *block)
{
    const BlockNotes *notes = block->notes;
    for (uint32_t i = 0; i < block->live_ins.count; i++) {
        at = keep_room(printer->out, i ? WRITE_LITERAL(at, ", ") : WRITE_LITERAL(at, "    liveins: "));
        at = write_register(printer, at, block->live_ins.items[i]);
        if (notes && i < notes->lane_masks.count && notes->lane_masks.items[i].length)
            at = write_checked(printer->out, WRITE_LITERAL(at, ":"), notes->lane_masks.items[i]);
    }
    return WRITE_LITERAL(at, "\n");
}

/* The loop needs no keep_room, since write_instruction writes each opcode with write_checked. */
static char *write_instructions(const Printer *printer, char *at, const Block *block)
{
    bool in_bundle = false;
    for (const Instruction *instruction = block->first; instruction; instruction = instruction->next) {
        at = WRITE_LITERAL(in_bundle ? WRITE_LITERAL(at, "  ") : at, "    ");
        at = write_instruction(printer, at, instruction);
        bool bundle_goes_on = instruction->next && instruction->next->is_bundled;
        if (UNLIKELY(bundle_goes_on != in_bundle))
            at = bundle_goes_on ? WRITE_LITERAL(at, " {") : WRITE_LITERAL(at, "\n    }");
        in_bundle = bundle_goes_on;
        *at++ = '\n';
    }
    return at;
}

void put_body(const Printer *printer, Arena *arena)
{
    const Function *function = printer->function;
    SuccessorScratch scratch = {ARENA_ARRAY(arena, const Block *, function->block_count),
                                ARENA_ARRAY(arena, Block *, function->block_count)};
    char *at = begin_writing(printer->out, 0);
    if (!scratch.marks || !scratch.successors || !at)
        return;
    FOR_EACH_BLOCK (block, function) {
        /* The blank line between blocks is indented, as in llc's output. */
        at = block == function->first ? WRITE_LITERAL(at, "  ") : WRITE_LITERAL(at, "  \n  ");
        at = write_label(printer, keep_room(printer->out, at), block);
        bool has_successors = shows_successors(printer, block, &scratch);
        if (has_successors)
            at = write_successors(printer, at, block);
        if (block->live_ins.count)
            at = write_live_ins(printer, at, block);
        if ((has_successors || block->live_ins.count) && block->first)
            at = WRITE_LITERAL(at, "  \n");
        at = write_instructions(printer, at, block);
    }
    end_writing(printer->out, at);
}

void print_listing(Buffer *out, Function *function)
{
    Printer printer = {.out = out, .function = function, .simplify = true, .keeps_numbers = true};
    Arena arena = arena_make(function->context);
    if (number_function(&printer, &arena))
        put_body(&printer, &arena);
    arena_clear(&arena);
}
