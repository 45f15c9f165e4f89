/* Lanai's pass prologepilog. It needs allocated registers, adds the prologue, and replaces each reference to
 * a stack object by a register and an offset. A frame is, from high addresses to low:
 *
 *     fp ->  arguments on the stack
 *            the return address, which the caller pushes
 *            the caller's fp
 *            small objects and spill slots, within reach of a short offset; then large objects
 *            dynamic allocations
 *     sp ->  arguments for calls
 *
 * The epilogue lies in the delay slots of RET, so delay_slots.c adds it. A tail call's epilogue stands before
 * the jump. A function that returns, calls nothing and keeps nothing on the stack has no frame. */
#include "codegen/frame.h"

#include "codegen/effects.h"
#include "mir/text/error.h"
#include "targets/lanai/codegen.h"

enum { WORD = 4, STACK_ALIGNMENT = 8 };
enum { LINKAGE_BYTES = 2 * WORD }; /* The return address and the caller's fp. */
/* Objects of up to this size lie nearest to fp, in reach of the 10-bit offsets of narrow accesses. */
enum { SMALL_OBJECT = 64 };

/* Inserts `to = from + offset`, in two instructions if the offset needs both halves of a word. */
static void add_offset(Block *block, Instruction *before, Register to, Register from, int64_t offset,
                       uint32_t flags)
{
    uint32_t size = offset < 0 ? 0 - (uint32_t)offset : (uint32_t)offset;
    Operand high = immediate_operand(size >> 16), low = immediate_operand(size & 0xffff);
    if (high.immediate) {
        Opcode opcode = offset < 0 ? LANAI_SUB_I_HI : LANAI_ADD_I_HI;
        Instruction *added = MAKE(block->function, opcode, written(to), read_from(from), high);
        insert_in_block(block, before, added)->flags = flags;
        from = to;
    }
    if (low.immediate || to != from) {
        Opcode opcode = offset < 0 ? LANAI_SUB_I_LO : LANAI_ADD_I_LO;
        Instruction *added = MAKE(block->function, opcode, written(to), read_from(from), low);
        insert_in_block(block, before, added)->flags = flags;
    }
}

/* Rewrites an operand that names a stack object as an offset from `base`, which lies `bias` bytes below where
 * fp would be. An address that no offset reaches is built in rca, which holds nothing between calls. The
 * instruction's offset still takes the low half if it can. */
static void resolve_reference(Function *function, Operand *reference, Register base, int64_t bias)
{
    Instruction *instruction = operand_instruction(reference);
    bool is_assembly = instruction->opcode < FIRST_TARGET_OPCODE;
    /* Inline assembly may use the address in any access, so it gets the shortest offset. */
    unsigned bits = lanai_offset_bits(function->target, is_assembly ? LANAI_STB_RI : instruction->opcode);
    int64_t offset = frame_offset(function, reference) + bias;
    if (instruction->opcode == LANAI_ADD_I_LO && instruction->operands[2].kind == OPERAND_IMMEDIATE) {
        add_offset(instruction->block, instruction, register_at(instruction, 0), base, offset, 0);
        instruction_erase(function, instruction);
    } else if (!bits) {
        fail_on(function, instruction, "take its address with ADD_I_LO",
                "this cannot have a stack object as its operand");
    } else if (fits_signed(offset, bits)) {
        set_address(reference, base, offset);
    } else {
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            if (instruction->operands[i].kind == OPERAND_REGISTER && register_at(instruction, i) == LANAI_RCA)
                fail_on(function, instruction, NULL,
                        "this needs rca for a distant address, and for something else");
        int64_t low = sign_extend((uint64_t)offset & 0xffff, 16), rest = fits_signed(low, bits) ? low : 0;
        add_offset(instruction->block, instruction, LANAI_RCA, base, offset - rest, 0);
        set_address(reference, LANAI_RCA, rest);
    }
}

static void add_prologue(Function *function, uint64_t bytes)
{
    Block *entry = function->first;
    Instruction *body = entry->first;
    Instruction *push =
        MAKE(function, LANAI_SW_RI, read_from(LANAI_FP), read_from(LANAI_SP), immediate_operand(-WORD),
             immediate_operand(LANAI_BEFORE_ACCESS), register_operand(LANAI_SP, IS_DEF | IS_IMPLICIT));
    insert_in_block(entry, body, push)->flags = FLAG_FRAME_SETUP;
    add_offset(entry, body, LANAI_FP, LANAI_SP, LINKAGE_BYTES, FLAG_FRAME_SETUP);
    add_offset(entry, body, LANAI_SP, LANAI_SP, -(int64_t)(bytes - LINKAGE_BYTES), FLAG_FRAME_SETUP);
}

/* The callee must find what this function found: sp at the return address, and the caller's fp. */
static void add_tail_call_epilogues(Function *function)
{
    FOR_EACH_BLOCK (block, function) {
        Instruction *call = block->last;
        if (!call || !instruction_is_tail_call(call))
            continue;
        add_offset(block, call, LANAI_SP, LANAI_FP, -WORD, FLAG_FRAME_DESTROY);
        insert_before(call, MAKE(function, LANAI_LDW_RI, written(LANAI_FP), read_from(LANAI_FP),
                                 immediate_operand(-LINKAGE_BYTES), immediate_operand(0)))
            ->flags = FLAG_FRAME_DESTROY;
    }
}

/* Does what scan_frame does, and in the same walk lists the dynamic allocations. */
static bool scan_function(Function *function, FrameLayout *frame, InstructionList *dynamic_areas)
{
    if (!begin_frame_scan(function, frame))
        return false;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTRUCTION (at, block) {
            if (at->opcode == LANAI_ADJDYNALLOC)
                ARRAY_PUSH(&function->arena, *dynamic_areas, at);
            scan_for_frame(function, frame, at);
        }
    }
    return !function->context->failed;
}

/* A dynamic allocation lies above the room for arguments. */
static void resolve_dynamic_area(Function *function, Instruction *area, uint64_t argument_bytes)
{
    add_offset(area->block, area, register_at(area, 0), register_at(area, 1), (int64_t)argument_bytes, 0);
    instruction_erase(function, area);
}

static bool needs_frame_pointer(const Function *function)
{
    Resources pointers = resource_of(function, LANAI_SP) | resource_of(function, LANAI_FP);
    FOR_EACH_BLOCK (block, function) {
        for (const Instruction *at = block->first; at; at = at->next) {
            Effects effects = effects_of(function, at);
            if (at->opcode == INLINEASM || at->opcode == INLINEASM_BR || at->opcode == LANAI_CALL ||
                at->opcode == LANAI_CALLR || ((effects.reads | effects.writes) & pointers))
                return true;
        }
    }
    return false;
}

/* A function that never returns may have no code. It keeps its prologue, and so an address of its own. */
static bool has_return(const Function *function)
{
    FOR_EACH_BLOCK (block, function)
        if (block->last && instruction_is(block->last, RETURNS))
            return true;
    return false;
}

/* Without a frame, sp keeps pointing at the return address. RET_POP pops that, and needs no epilogue. */
static void omit_frame(Function *function, const FrameLayout *frame)
{
    for (uint32_t i = 0; i < frame->references.count; i++)
        resolve_reference(function, frame->references.items[i], LANAI_SP, WORD);
    FOR_EACH_BLOCK (block, function)
        if (block->last && block->last->opcode == LANAI_RET)
            instruction_set_opcode(function, block->last, LANAI_RET_POP);
}

bool lanai_lay_out_frame(Function *function)
{
    FrameLayout frame;
    InstructionList dynamic_areas = {0};
    if (!scan_function(function, &frame, &dynamic_areas) ||
        !place_stack_objects(function, &frame, LINKAGE_BYTES, SMALL_OBJECT, FROM_FRAME_POINTER))
        return false;
    bool needs_no_stack = frame.bytes == LINKAGE_BYTES && !function->has_calls;
    if (function->symbol->is_naked)
        return (needs_no_stack && !frame.references.count) ||
               fail_at(function, (Origin){0}, "a naked function has no frame; write all of it in assembly");
    if (needs_no_stack && function_is_optimized(function) && has_return(function) &&
        !needs_frame_pointer(function)) {
        omit_frame(function, &frame);
        return !function->context->failed;
    }
    uint64_t argument_bytes = round_up(frame.argument_bytes, STACK_ALIGNMENT);
    function->frame_size = round_up(frame.bytes, STACK_ALIGNMENT) + argument_bytes;
    if (function->frame_size > INT32_MAX)
        return fail_at(function, (Origin){0}, "the stack frame takes %llu bytes, and the limit is %d",
                       (unsigned long long)function->frame_size, INT32_MAX);
    for (uint32_t i = 0; i < frame.references.count; i++)
        resolve_reference(function, frame.references.items[i], LANAI_FP, 0);
    for (uint32_t i = 0; i < dynamic_areas.count; i++)
        resolve_dynamic_area(function, dynamic_areas.items[i], argument_bytes);
    add_prologue(function, function->frame_size);
    add_tail_call_epilogues(function);
    return !function->context->failed;
}
