/* The pass prologepilog for a target that describes its frames by a FrameModel. It needs allocated registers,
 * adds the prologue and the epilogues, and replaces each reference to a stack object by a register and an
 * offset. A frame is, from high addresses to low:
 *
 *             arguments on the stack
 *     CFA ->  the registers of variadic arguments (fixed objects at negative offsets)
 *     fp  ->  the return address, the caller's fp, and the other callee-saved registers
 *             large objects; then small objects and spill slots, within reach of a short offset
 *     sp  ->  arguments for calls
 *
 * The CFA (canonical frame address) is the stack pointer at the function's entry. Objects are addressed from
 * sp, except in a function that allocates stack at run time. There they are addressed from fp, the small ones
 * come first, and each call makes its own room for arguments.
 *
 * An offset that fits no immediate is built in the return address register, which is saved for the purpose.
 * The registers are therefore saved after a first, short step of the stack pointer, and restored before the
 * last. codegen/mc/unwind.c derives the unwind tables from the instructions that are flagged as setting up or
 * destroying the frame. */
#include "codegen/branches.h"
#include "codegen/codegen.h"
#include "codegen/effects.h"
#include "codegen/frame.h"
#include "mir/builder/calls.h"
#include "mir/text/error.h"

enum { SMALL_OBJECT = 64 }; /* Objects of up to this many bytes lie nearest to the base register. */

typedef struct SavedRegister {
    Register reg;
    unsigned class_id;
    uint32_t object; /* Its spill slot. */
    int64_t offset;  /* From the CFA. */
} SavedRegister;

typedef struct FrameBuilder {
    Function *function;
    const TargetCodegen *codegen;
    const FrameModel *model;
    Register sp, fp; /* `fp` is NO_REGISTER if the function keeps no frame pointer. */
    bool is_dynamic; /* The function allocates stack at run time. */

    FrameLayout layout;
    RegSet to_save;
    bool *needs_frame; /* By block id. */
    SavedRegister saved[UNIT_COUNT];
    uint32_t saved_count;
    /* In bytes from the CFA down: to fp, to sp while registers are saved, and to sp in the body. */
    int64_t variadic_bytes, first_step, size;

    /* The last instruction to use a distant address, and the offset of the temporary from the base there. */
    const Instruction *last_distant;
    int64_t last_distance;

    /* Where instructions go, and the flags that they get. */
    Block *block;
    Instruction *before;
    uint32_t flags;
} FrameBuilder;

static Instruction *insert(const FrameBuilder *f, Instruction *instruction)
{
    insert_in_block(f->block, f->before, instruction)->flags = f->flags;
    return instruction;
}

static void move_to(FrameBuilder *f, Block *block, Instruction *before, uint32_t flags)
{
    f->block = block;
    f->before = before;
    f->flags = flags;
}

/* ---- Offsets ---- */

/* The range of the opcode's last operand, which is its immediate. */
static NumberRange immediate_range(const FrameBuilder *f, Opcode opcode)
{
    const TargetSignature *signature = target_opcode(f->function->target, opcode)->signature;
    return signature->fields[signature->operand_count - 1]->range;
}

/* Whether a single `add_immediate` can add the offset. */
static bool is_short(const FrameBuilder *f, int64_t offset)
{
    return range_holds(immediate_range(f, f->model->add_immediate), offset);
}

/* The part of an offset that `load_upper` leaves to a signed immediate. */
static int64_t low_part(const FrameBuilder *f, int64_t offset)
{
    return sign_extend((uint64_t)offset, 32U - immediate_range(f, f->model->load_upper).bits);
}

static void emit_add_immediate(const FrameBuilder *f, Register to, Register from, int64_t offset)
{
    insert(f, MAKE(f->function, f->model->add_immediate, written(to), read_from(from),
                   immediate_operand(offset)));
}

/* Emits `to = from + offset`. A long offset is built in `temporary`, which may be `to` but not `from`. That
 * way sp never holds a partial sum, below which a signal handler could overwrite the frame. */
static void emit_add(const FrameBuilder *f, Register to, Register from, int64_t offset, Register temporary)
{
    if (is_short(f, offset)) {
        if (offset || to != from)
            emit_add_immediate(f, to, from, offset);
        return;
    }
    NumberRange range = immediate_range(f, f->model->load_upper);
    int64_t low = low_part(f, offset),
            high = sign_extend((uint64_t)(offset - low) >> (32 - range.bits), range.bits);
    high = range_holds(range, high) ? high : (int64_t)((uint64_t)high & low_mask(range.bits));
    insert(f, MAKE(f->function, f->model->load_upper, written(temporary), immediate_operand(high)));
    if (low)
        emit_add_immediate(f, temporary, temporary, low);
    insert(f, MAKE(f->function, f->model->add, written(to), read_from(from), read_from(temporary)));
}

/* The offset of a referenced address from fp in a dynamic frame, and else from sp. */
static int64_t base_offset(const FrameBuilder *f, Operand *reference)
{
    return (int64_t)((uint64_t)frame_offset(f->function, reference) +
                     (uint64_t)(f->is_dynamic ? f->variadic_bytes : f->size));
}

/* Whether the instruction can add the offset to the base register that takes the place of `reference`. */
static inline bool can_add(const FrameBuilder *f, Operand *reference, int64_t offset)
{
    const Instruction *instruction = operand_instruction(reference);
    const TargetSignature *signature = signature_of(f->function, instruction);
    uint32_t next = reference->position + 1;
    if (!signature || next >= signature->operand_count || reference[1].kind != OPERAND_IMMEDIATE ||
        !signature->fields[next])
        return offset == 0;
    return range_holds(signature->fields[next]->range, offset);
}

/* Whether the reference is the base in `result = add_immediate object, offset`. */
static bool computes_address(const FrameBuilder *f, Operand *reference)
{
    return operand_instruction(reference)->opcode == f->model->add_immediate && reference->position == 1 &&
           reference[1].kind == OPERAND_IMMEDIATE;
}

static bool needs_temporary(const FrameBuilder *f, Operand *reference)
{
    return !computes_address(f, reference) && !can_add(f, reference, base_offset(f, reference));
}

/* Whether the return address register still holds base + `distance` from an earlier reference in the block,
 * so that `instruction` can reuse it. References are resolved in the order of the code. */
static bool still_holds(const FrameBuilder *f, const Instruction *instruction, int64_t distance)
{
    Resources needed = resource_of(f->function, f->model->return_address) | resource_of(f->function, f->sp);
    const Instruction *at = f->last_distant;
    if (!at || at->block != instruction->block || distance != f->last_distance)
        return false;
    while (at && at != instruction && !instruction_is(at, CALLS) &&
           !(effects_of(f->function, at).writes & needed))
        at = at->next;
    return at == instruction;
}

/* Replaces a reference to a stack object by a base register and an offset. An address that no immediate
 * reaches is built in a register first. */
static void resolve_reference(FrameBuilder *f, Operand *reference)
{
    Function *function = f->function;
    Instruction *instruction = operand_instruction(reference);
    Register base = f->is_dynamic ? f->fp : f->sp, temporary = f->model->return_address;
    int64_t offset = base_offset(f, reference);
    if (can_add(f, reference, offset)) {
        set_address(reference, base, offset);
        return;
    }
    int64_t low = low_part(f, offset);
    move_to(f, instruction->block, instruction, 0);
    if (!fits_signed(offset, 32) || !fits_signed(offset - low, 32)) {
        fail_on(function, instruction, NULL, "this address lies more than 2 GiB from the stack pointer");
    } else if (computes_address(f, reference)) {
        emit_add(f, register_at(instruction, 0), base, offset, register_at(instruction, 0));
        instruction_erase(function, instruction);
    } else if (effects_of(function, instruction).reads & resource_of(function, temporary)) {
        fail_on(function, instruction, "pass the address in a register",
                "this needs the return address register for a distant address, and for something else");
    } else {
        int64_t rest = can_add(f, reference, low) ? low : 0;
        if (!still_holds(f, instruction, offset - rest))
            emit_add(f, temporary, base, offset - rest, temporary);
        f->last_distant = instruction;
        f->last_distance = offset - rest;
        set_address(reference, temporary, rest);
    }
}

/* ---- What the function needs ---- */

/* Finds the registers to save, the references to stack objects, and whether the block needs the frame. A
 * return reads the return address and perhaps sp only after the epilogue, and what a tail call overwrites is
 * its callee's concern. */
static void scan_block(FrameBuilder *f, const Block *block, Resources preserved)
{
    Function *function = f->function;
    Resources link = resource_of(function, f->model->return_address);
    Resources frame = f->is_dynamic || function->is_frame_address_taken ? resource_of(function, f->fp) : 0;
    Resources reads = 0, writes = 0;
    uint32_t earlier_references = f->layout.references.count;
    FOR_EACH_INSTRUCTION (at, block) {
        Effects effects = instruction_is(at, RETURNS) ? (Effects){0} : effects_of(function, at);
        if (effects.writes & frame)
            fail_on(function, at, "use another register", "this overwrites the frame pointer, which %s needs",
                    f->is_dynamic ? "a dynamic alloca" : "llvm.frameaddress or llvm.returnaddress");
        writes |= effects.writes | (instruction_is(at, CALLS) && !instruction_is(at, RETURNS) ? link : 0);
        reads |= effects.reads;
        scan_for_frame(function, &f->layout, at);
    }
    f->to_save |= writes & (preserved | link);
    f->needs_frame[block->id] = f->layout.references.count > earlier_references ||
                                ((reads | writes) & (preserved | link | resource_of(function, f->sp)));
}

/* Whether the code refers to an object that is no spill slot. A pointer to such an object may be anywhere. */
static bool has_escaping_objects(const FrameBuilder *f)
{
    for (uint32_t i = 0; i < f->layout.references.count; i++)
        if (f->layout.references.items[i]->kind == OPERAND_FIXED_STACK ||
            !f->function->stack.items[f->layout.references.items[i]->index].is_spill_slot)
            return true;
    return false;
}

/* In a dynamic frame, nothing at the bottom is reserved for the arguments of calls. */
static void adjust_stack_around_calls(FrameBuilder *f, Block *block)
{
    const Convention *convention = f->function->target->convention;
    FOR_EACH_INSTRUCTION (at, block) {
        if (at->opcode != convention->frame_setup && at->opcode != convention->frame_destroy)
            continue;
        int64_t bytes =
            (int64_t)round_up((uint32_t)at->operands[0].immediate, f->function->target->stack_alignment);
        move_to(f, block, at, 0);
        emit_add(f, f->sp, f->sp, at->opcode == convention->frame_setup ? -bytes : bytes,
                 f->model->return_address);
        instruction_erase(f->function, at);
    }
}

/* ---- Layout ---- */

/* Gives the register the next slot below `*bytes`, if it must be saved and has none yet. */
static void add_saved(FrameBuilder *f, Register reg, RegSet *pending, uint64_t *bytes)
{
    Function *function = f->function;
    RegSet unit = resource_of(function, reg) & *pending;
    if (!unit)
        return;
    *pending &= ~unit;
    unsigned class_id = move_class_of(function, reg);
    uint64_t size = (function->target->classes.items[class_id].bits + 7U) / 8;
    *bytes = round_up(*bytes + size, MIN((uint64_t)1 << floor_log2(size), function->target->stack_alignment));
    f->saved[f->saved_count++] = (SavedRegister){register_of(f->codegen, first_unit(unit), class_id),
                                                 class_id, .offset = -(int64_t)*bytes};
}

/* Returns the bytes from the CFA to the end of the saved registers. A register is saved at the size of the
 * name that the description lists, so f8_f takes 4 bytes and f8_d takes 8. */
static uint64_t place_saved_registers(FrameBuilder *f)
{
    const Convention *convention = f->function->target->convention;
    RegSet pending = f->to_save;
    uint64_t bytes = (uint64_t)f->variadic_bytes;
    f->saved_count = 0;
    add_saved(f, f->model->return_address, &pending, &bytes);
    add_saved(f, convention->frame_pointer, &pending, &bytes);
    for (uint32_t i = 0; i < convention->callee_saved.count; i++)
        add_saved(f, convention->callee_saved.items[i], &pending, &bytes);
    for (const SavedRegisters *row = f->model->also_saved.items;
         pending && row < f->model->also_saved.items + f->model->also_saved.count; row++)
        for (uint32_t i = 0; i < row->registers.count && module_passes(f->function->module, row->when); i++)
            add_saved(f, row->registers.items[i], &pending, &bytes);
    return bytes;
}

/* Places the saved registers and the stack objects, and sets the frame's size. Returns whether the frame
 * needs a temporary that is not yet among the saved registers. */
static bool lay_out(FrameBuilder *f)
{
    FrameLayout *frame = &f->layout;
    Function *function = f->function;
    uint64_t alignment = function->target->stack_alignment;
    uint64_t saved_bytes = place_saved_registers(f);
    if (!place_stack_objects(function, frame, saved_bytes, SMALL_OBJECT,
                             f->is_dynamic ? FROM_FRAME_POINTER : FROM_STACK_POINTER))
        return false;
    function->frame_size = round_up(frame->bytes + frame->argument_bytes, alignment);
    f->size = (int64_t)function->frame_size;
    bool is_large = !is_short(f, f->size);
    f->first_step = is_large ? (int64_t)round_up(saved_bytes, alignment) : f->size;
    if (f->to_save & resource_of(function, f->model->return_address))
        return false;
    for (uint32_t i = 0; i < frame->references.count && !is_large; i++)
        is_large = needs_temporary(f, frame->references.items[i]);
    return is_large;
}

/* ---- Prologue and epilogues ---- */

/* Inserts the save or restore `move`, addressed from where sp is after its first step. */
static void emit_at_slot(FrameBuilder *f, Instruction *move, const SavedRegister *saved)
{
    set_spill_slot(f->function, insert(f, move), saved->object);
    for (Operand *at = move->operands; at < move->operands + move->operand_count; at++) {
        if (at->kind != OPERAND_STACK || f->function->context->failed)
            continue;
        int64_t offset = frame_offset(f->function, at) + f->first_step;
        if (!can_add(f, at, offset))
            fail_on(f->function, move, NULL, "this cannot reach the slot of a saved register");
        set_address(at, f->sp, offset);
    }
}

static void emit_prologue(FrameBuilder *f, Block *block)
{
    Function *function = f->function;
    move_to(f, block, block->first, FLAG_FRAME_SETUP);
    emit_add(f, f->sp, f->sp, -f->first_step, NO_REGISTER);
    for (SavedRegister *at = f->saved; at < f->saved + f->saved_count; at++) {
        at->object = add_spill_slot(function, at->class_id);
        if (function->context->failed)
            return;
        function->stack.items[at->object].offset = at->offset;
        emit_at_slot(f, make_spill(function, at->class_id, at->reg, at->object), at);
    }
    if (f->fp)
        emit_add(f, f->fp, f->sp, f->first_step - f->variadic_bytes, NO_REGISTER);
    emit_add(f, f->sp, f->sp, f->first_step - f->size, f->model->return_address);
}

static void emit_epilogue(FrameBuilder *f, Block *block, Instruction *before)
{
    move_to(f, block, before, FLAG_FRAME_DESTROY);
    if (f->is_dynamic)
        emit_add(f, f->sp, f->fp, f->variadic_bytes - f->first_step, NO_REGISTER);
    else
        emit_add(f, f->sp, f->sp, f->size - f->first_step, f->model->return_address);
    for (const SavedRegister *at = f->saved; at < f->saved + f->saved_count; at++)
        emit_at_slot(f, make_reload(f->function, at->class_id, at->reg, at->object), at);
    emit_add(f, f->sp, f->sp, f->first_step, NO_REGISTER);
}

/* Sends an edge out of the frame through the epilogue that all such edges to `to` share. */
static void leave_frame(FrameBuilder *f, Block *from, Block *to, Block **epilogues)
{
    if (!epilogues[to->id]) {
        Block *middle = epilogues[to->id] = split_edge(from, to);
        emit_epilogue(f, middle, middle->first);
        return;
    }
    if (fall_through(from) == to)
        add_jump(from, to);
    redirect_block(from, to, epilogues[to->id]);
}

/* Emits an epilogue on each way out of the blocks that the save point dominates. `tree` is NULL if the save
 * point is the entry. */
static void emit_epilogues(FrameBuilder *f, const DominatorNode *tree, const Block *save)
{
    Function *function = f->function;
    uint32_t block_count = function->block_count; /* The blocks from here on are new. */
    Block **epilogues = tree ? ARENA_ARRAY(&function->arena, Block *, block_count) : NULL;
    FOR_EACH_BLOCK (block, function) {
        if (tree && (block->id >= block_count || !block_is_reached(tree, block) ||
                     !block_dominates(tree, save, block)))
            continue;
        if (block->last && instruction_is(block->last, RETURNS))
            emit_epilogue(f, block, block->last);
        for (uint32_t i = 0; epilogues && i < block->successors.count; i++) {
            Block *to = block->successors.items[i].block;
            if (!block_dominates(tree, save, to))
                leave_frame(f, block, to, epilogues);
        }
    }
}

/* A tail call's register must survive the epilogue. */
static void check_tail_calls(const FrameBuilder *f)
{
    Resources restored = f->to_save & ~resource_of(f->function, f->model->return_address);
    FOR_EACH_BLOCK (block, f->function)
        if (block->last && instruction_is(block->last, RETURNS) &&
            (effects_of(f->function, block->last).reads & restored))
            fail_on(f->function, block->last, "give its operand a class without callee-saved registers",
                    "this reads a register that the epilogue restores");
}

bool insert_prologue_and_epilogues(Function *function)
{
    const Target *target = function->target;
    FrameBuilder f = {function,
                      target->codegen,
                      &target->codegen->frame,
                      target->convention->stack_pointer,
                      has_frame_pointer(function) ? target->convention->frame_pointer : NO_REGISTER,
                      has_dynamic_stack(function),
                      .needs_frame = ARENA_ARRAY(&function->arena, bool, function->block_count)};
    if (function->symbol->is_naked)
        return scan_frame(function, &f.layout) &&
               place_stack_objects(function, &f.layout, 0, 0, FROM_STACK_POINTER) &&
               (!f.layout.references.count ||
                fail_at(function, (Origin){0}, "a naked function has no frame; write all of it in assembly"));
    if (f.is_dynamic && !f.fp)
        return fail_at(function, (Origin){0},
                       "a dynamic alloca needs a 'frame_pointer' in the convention of %s", target->name);
    if (!f.needs_frame || !begin_frame_scan(function, &f.layout))
        return false;
    Resources link = resource_of(function, f.model->return_address);
    Resources preserved = f.codegen->allocatable & ~call_clobbers(function);
    FOR_EACH_BLOCK (block, function) {
        if (f.is_dynamic)
            adjust_stack_around_calls(&f, block);
        scan_block(&f, block, preserved);
    }
    /* A long jump may stand anywhere, and a second return from setjmp comes by no edge. */
    bool has_long_jumps = may_need_long_jumps(function);
    f.to_save |= f.fp ? link | resource_of(function, f.fp) : has_long_jumps ? link : 0;
    f.needs_frame[function->first->id] |=
        f.fp || has_long_jumps || function->exposes_returns_twice || !function_is_optimized(function);
    for (uint32_t i = 0; i < function->fixed_stack.count; i++)
        if (function->fixed_stack.items[i].offset < 0)
            f.variadic_bytes = MAX(f.variadic_bytes, -MAX(function->fixed_stack.items[i].offset, -INT32_MAX));
    f.variadic_bytes = (int64_t)round_up((uint64_t)f.variadic_bytes, target->stack_alignment);
    if (lay_out(&f)) {
        f.to_save |= link;
        lay_out(&f);
    }
    /* The largest size whose upper part still fits 32 signed bits after it is rounded up. */
    int64_t limit = INT32_MAX - (int64_t)low_mask(32U - immediate_range(&f, f.model->load_upper).bits);
    if (f.size > limit || !is_short(&f, f.first_step))
        return fail_at(function, (Origin){0}, "the stack frame takes %lld bytes, and the limit is %lld",
                       (long long)f.size, (long long)limit);
    check_tail_calls(&f);
    bool has_escapes = has_escaping_objects(&f);
    for (uint32_t i = 0; i < f.layout.references.count && !function->context->failed; i++)
        resolve_reference(&f, f.layout.references.items[i]);
    if (!f.size || function->context->failed)
        return !function->context->failed;
    const DominatorNode *tree = f.needs_frame[function->first->id] ? NULL : dominator_tree(function);
    Block *save = tree ? find_save_point(function, tree, f.needs_frame, has_escapes) : function->first;
    emit_prologue(&f, save);
    emit_epilogues(&f, save == function->first ? NULL : tree, save);
    return !function->context->failed;
}
