/* Prints the body of a function: each block's label, successors, live-ins and instructions. */
#include "mir/text/printer.h"

/* The scratch space of infer_successors. */
typedef struct SuccessorScratch {
    const Block **marks;
    Block **successors;
} SuccessorScratch;

/* Appends one attribute to a block's label. `*is_open` records whether the opening parenthesis has been
 * printed. */
static void put_attribute(Buffer *out, bool *is_open, const char *text)
{
    put_string(out, *is_open ? ", " : " (");
    put_string(out, text);
    *is_open = true;
}

void put_label(const Printer *printer, const Block *block)
{
    Buffer *out = printer->out;
    bool is_open = false;
    put_string(out, "bb.");
    put_unsigned(out, printer->block_numbers[block->id]);
    if (is_plain_name(block->ir_name)) {
        put_char(out, '.');
        put_text(out, block->ir_name);
    } else if (block->ir_name.length) {
        put_attribute(out, &is_open, "%ir-block.");
        put_spelling(out, block->ir_name);
    }
    if (block->is_address_taken)
        put_attribute(out, &is_open, "machine-block-address-taken");
    if (block->is_ir_address_taken) {
        put_attribute(out, &is_open, "ir-block-address-taken %ir-block.");
        put_spelling(out, block->ir_name);
    }
    if (block->is_landing_pad)
        put_attribute(out, &is_open, "landing-pad");
    if (block->is_inline_asm_target)
        put_attribute(out, &is_open, "inlineasm-br-indirect-target");
    if (block->alignment > 1) {
        put_attribute(out, &is_open, "align ");
        put_unsigned(out, block->alignment);
    }
    for (uint32_t i = 0; block->notes && i < block->notes->attributes.count; i++) {
        put_attribute(out, &is_open, "");
        put_text(out, block->notes->attributes.items[i]);
    }
    put_text(out, is_open ? TEXT("):\n") : TEXT(":\n"));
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

/* Prints the `successors:` line, and returns whether it did. A list that the MIR reader can infer is omitted
 * in simplified output, or if it is empty. It is also omitted if the input had none and the block ends in an
 * opaque instruction: gisel only guessed whether that falls through, whereas llc knows. */
static bool put_successors(const Printer *printer, const Block *block, const SuccessorScratch *scratch)
{
    Buffer *out = printer->out;
    bool is_guess = block->notes && block->notes->has_guessed_successors && block->last &&
                    instruction_is(block->last, OPAQUE);
    if ((printer->simplify || is_guess || !block->successors.count) &&
        has_inferable_successors(block, scratch))
        return false;
    bool shows_probabilities = !printer->simplify || !has_uniform_probabilities(block);
    uint32_t share = unknown_share(block);
    put_string(out, "    successors:");
    for (uint32_t i = 0; i < block->successors.count; i++) {
        const Edge *edge = &block->successors.items[i];
        put_text(out, i ? TEXT(", ") : TEXT(" "));
        put_block_reference(printer, edge->block);
        if (shows_probabilities) {
            put_string(out, "(0x");
            put_hex(out, edge->probability == UNKNOWN_PROBABILITY ? share : edge->probability, 8, false);
            put_char(out, ')');
        }
    }
    put_char(out, '\n');
    return true;
}

/* Returns whether a list was printed. */
static bool put_live_ins(const Printer *printer, const Block *block)
{
    const BlockNotes *notes = block->notes;
    for (uint32_t i = 0; i < block->live_ins.count; i++) {
        put_string(printer->out, i ? ", " : "    liveins: ");
        put_register(printer, block->live_ins.items[i]);
        if (notes && i < notes->lane_masks.count && notes->lane_masks.items[i].length) {
            put_char(printer->out, ':');
            put_text(printer->out, notes->lane_masks.items[i]);
        }
    }
    if (block->live_ins.count)
        put_char(printer->out, '\n');
    return block->live_ins.count;
}

static void put_instructions(const Printer *printer, const Block *block)
{
    Buffer *out = printer->out;
    bool in_bundle = false;
    for (const Instruction *instruction = block->first; instruction; instruction = instruction->next) {
        if (in_bundle)
            put_string(out, "  ");
        put_string(out, "    ");
        put_instruction(printer, instruction);
        bool bundle_goes_on = instruction->next && instruction->next->is_bundled;
        if (bundle_goes_on != in_bundle)
            put_string(out, bundle_goes_on ? " {" : "\n    }");
        in_bundle = bundle_goes_on;
        put_char(out, '\n');
    }
}

void put_body(const Printer *printer, Arena *arena)
{
    const Function *function = printer->function;
    SuccessorScratch scratch = {ARENA_ARRAY(arena, const Block *, function->block_count),
                                ARENA_ARRAY(arena, Block *, function->block_count)};
    if (!scratch.marks || !scratch.successors)
        return;
    FOR_EACH_BLOCK (block, function) {
        /* The blank line between blocks is indented, as in llc's output. */
        put_text(printer->out, block == function->first ? TEXT("  ") : TEXT("  \n  "));
        put_label(printer, block);
        bool has_lists = put_successors(printer, block, &scratch);
        has_lists |= put_live_ins(printer, block);
        if (has_lists && block->first)
            put_string(printer->out, "  \n");
        put_instructions(printer, block);
    }
}

void print_listing(Buffer *out, Function *function)
{
    Printer printer = {.out = out, .function = function, .simplify = true, .keeps_numbers = true};
    Arena arena = arena_make(function->context);
    if (number_function(&printer, &arena))
        put_body(&printer, &arena);
    arena_clear(&arena);
}
