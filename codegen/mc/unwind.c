/* Call frame information (section 6.4), in the form of .eh_frame that the Linux Standard Base describes.
 *
 * MIR has no CFI instructions. This file instead interprets the instructions that codegen/prologue.c has
 * flagged, and so knows the state of the frame after each, wherever later passes have moved or merged them.
 * Each change of state, by an instruction or from one block to the next, becomes directives. */
#include "codegen/mc/dwarf.h"
#include "mir/builder/calls.h"

enum {
    CFA_ADVANCE_LOC = 0x40, /* These three have their first operand in the low 6 bits. */
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    CFA_SMALL_OPERAND = 0x3f,
    CFA_ADVANCE_LOC1 = 0x02, /* The forms with 2 and 4 bytes follow. */
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_DEF_CFA = 0x0c,
    CFA_DEF_CFA_OFFSET = 0x0e,
    EH_PE_PCREL_SDATA4 = 0x1b,
};

enum { MOST_SAVED = 64 }; /* The bits of FrameState.saved. */

typedef struct FrameState {
    int64_t sp_depth, fp_depth; /* The CFA minus sp, and minus fp. */
    int64_t temporary;          /* The constant in the return address register, for a large step of sp. */
    uint64_t saved;             /* A bit for each of the writer's `slots` that holds its register now. */
    bool is_from_fp;            /* The CFA is found from fp. */
    bool is_known;
} FrameState;

typedef struct SaveSlot {
    Register reg;
    uint64_t depth; /* The CFA minus the address of the slot. */
} SaveSlot;

struct UnwindWriter {
    Object *object;
    const Function *function;
    FrameState *entries;  /* By block id; NULL in a function of one block or without a frame. */
    FrameState described; /* The state that the directives so far describe. */
    SaveSlot slots[MOST_SAVED];
    uint32_t slot_count;
    uint64_t start, position; /* In the code's section: of the function, and of the last directive. */
    Buffer program;
};

static unsigned dwarf_number(const Target *target, Register reg)
{
    const PhysicalRegister *info = &target->registers.items[physical_number(reg)];
    for (uint32_t i = 0; i < target->mc->dwarf_registers.count; i++) {
        const DwarfRegisters *row = &target->mc->dwarf_registers.items[i];
        if (target->classes.items[row->class_id].bank == target->classes.items[info->class_id].bank)
            return row->first + info->number;
    }
    return info->number;
}

/* ---- Interpreting prologues and epilogues ---- */

/* Returns `slot_count` if the register has no slot yet. */
static uint32_t find_slot(const UnwindWriter *w, Register reg)
{
    uint32_t index = 0;
    while (index < w->slot_count && w->slots[index].reg != reg)
        index++;
    return index;
}

/* Records that a store of the prologue has put a register in its slot. */
static void save_register(UnwindWriter *w, FrameState *state, const Instruction *store)
{
    const Convention *convention = w->function->target->convention;
    Register saved = NO_REGISTER;
    for (const Operand *at = store->operands; at < store->operands + store->operand_count && !saved; at++)
        if (at->kind == OPERAND_REGISTER && is_physical(at->reg) && at->reg != convention->stack_pointer)
            saved = at->reg;
    uint32_t index = find_slot(w, saved);
    if (!saved || index == MOST_SAVED || !store->access || store->access->base != BASE_STACK)
        return;
    w->slots[index] =
        (SaveSlot){saved, 0 - (uint64_t)w->function->stack.items[store->access->base_index].offset};
    w->slot_count = MAX(w->slot_count, index + 1);
    state->saved |= (uint64_t)1 << index;
}

/* Updates the state for `to = from + amount`. */
static void add_to_register(const UnwindWriter *w, FrameState *state, Register to, Register from,
                            uint64_t amount)
{
    const Convention *convention = w->function->target->convention;
    int64_t depth =
        (int64_t)((uint64_t)(from == convention->stack_pointer ? state->sp_depth : state->fp_depth) - amount);
    if (to == convention->stack_pointer) {
        state->sp_depth = depth;
    } else if (to == convention->frame_pointer) {
        state->fp_depth = depth;
        state->is_from_fp = true;
    } else {
        state->temporary = (int64_t)((uint64_t)state->temporary + amount);
    }
}

/* Applies an instruction of a prologue or an epilogue to the frame's state. */
static void interpret(UnwindWriter *w, FrameState *state, const Instruction *instruction)
{
    const Function *function = w->function;
    const FrameOpcodes *model = &w->object->mc->frame;
    const Operand *operands = instruction->operands;
    if (instruction_is(instruction, STORES)) {
        save_register(w, state, instruction);
    } else if (!instruction_def_count(instruction) || !is_physical(operands[0].reg)) {
        return;
    } else if (instruction_is(instruction, LOADS)) {
        uint32_t index = find_slot(w, operands[0].reg);
        state->saved &= index < w->slot_count ? ~((uint64_t)1 << index) : UINT64_MAX;
        state->is_from_fp &= operands[0].reg != function->target->convention->frame_pointer;
    } else if (instruction->opcode == model->add_immediate) {
        add_to_register(w, state, operands[0].reg, operands[1].reg, (uint64_t)operands[2].immediate);
    } else if (instruction->opcode == model->add) {
        add_to_register(w, state, operands[0].reg, operands[1].reg, (uint64_t)state->temporary);
    } else if (instruction->opcode == model->load_upper) {
        unsigned bits =
            target_opcode(function->target, instruction->opcode)->signature->fields[1]->range.bits;
        state->temporary = sign_extend((uint64_t)operands[1].immediate << (32 - bits), 32);
    }
}

/* Finds the frame's state at the start of each block. All edges into a block bring the same state, so each
 * block is visited once. */
static void find_entry_states(UnwindWriter *w, Arena *arena)
{
    const Function *function = w->function;
    const Block **pending = ARENA_ARRAY(arena, const Block *, function->block_count);
    FrameState *entries = ARENA_ARRAY(arena, FrameState, function->block_count);
    if (!pending || !entries)
        return;
    w->entries = entries;
    entries[function->first->id].is_known = true;
    pending[0] = function->first;
    for (uint32_t count = 1; count;) {
        const Block *block = pending[--count];
        FrameState state = entries[block->id];
        for (const Instruction *at = block->first; at; at = at->next)
            if (at->flags & (FLAG_FRAME_SETUP | FLAG_FRAME_DESTROY))
                interpret(w, &state, at);
        for (uint32_t i = 0; i < block->successors.count; i++) {
            const Block *next = block->successors.items[i].block;
            if (!entries[next->id].is_known) {
                entries[next->id] = state;
                pending[count++] = next;
            }
        }
    }
}

/* ---- Directives ---- */

/* Brings the program's address up to the end of the code. The code alignment factor is 1. */
static void advance(UnwindWriter *w)
{
    uint64_t distance = w->object->section->size - w->position;
    w->position += distance;
    if (distance > CFA_SMALL_OPERAND) {
        unsigned size_log2 = distance <= UINT8_MAX ? 0 : distance <= UINT16_MAX ? 1 : 2;
        uint8_t bytes[4];
        store_number(w->object, bytes, distance, 1U << size_log2);
        put_char(&w->program, (char)(CFA_ADVANCE_LOC1 + size_log2));
        put_bytes(&w->program, bytes, 1U << size_log2);
    } else if (distance) {
        put_char(&w->program, (char)(CFA_ADVANCE_LOC | distance));
    }
}

/* Starts a directive: `name` in assembly text, or the opcode `code` in the program. `reg` is its first
 * operand, or NO_REGISTER. */
static void begin_directive(UnwindWriter *w, const char *name, unsigned code, Register reg)
{
    Buffer *text = w->object->listing;
    unsigned number = reg ? dwarf_number(w->function->target, reg) : 0;
    if (text) {
        put_string(text, name);
        if (reg)
            put_unsigned(text, number);
        return;
    }
    advance(w);
    if (code >= CFA_OFFSET && number <= CFA_SMALL_OPERAND) {
        put_char(&w->program, (char)(code | number));
        return;
    }
    put_char(&w->program, (char)(code == CFA_OFFSET    ? CFA_OFFSET_EXTENDED
                                 : code == CFA_RESTORE ? CFA_RESTORE_EXTENDED
                                                       : code));
    if (reg)
        put_uleb128(&w->program, number);
}

/* Writes a directive's last operand. The data alignment factor is -1, so the program has the depth of a slot
 * where the text has its offset. */
static void end_directive(UnwindWriter *w, const char *separator, uint64_t depth)
{
    Buffer *text = w->object->listing;
    if (!text) {
        put_uleb128(&w->program, depth);
        return;
    }
    put_string(text, separator);
    put_unsigned(text, depth);
    put_char(text, '\n');
}

static int64_t cfa_offset(const FrameState *state)
{
    return state->is_from_fp ? state->fp_depth : state->sp_depth;
}

/* Emits the directives that lead from the state described so far to `state`. */
static void describe(UnwindWriter *w, FrameState state)
{
    const Convention *convention = w->function->target->convention;
    if (state.is_from_fp != w->described.is_from_fp) {
        begin_directive(w, "\t.cfi_def_cfa ", CFA_DEF_CFA,
                        state.is_from_fp ? convention->frame_pointer : convention->stack_pointer);
        end_directive(w, ", ", (uint64_t)cfa_offset(&state));
    } else if (cfa_offset(&state) != cfa_offset(&w->described)) {
        begin_directive(w, "\t.cfi_def_cfa_offset ", CFA_DEF_CFA_OFFSET, NO_REGISTER);
        end_directive(w, "", (uint64_t)cfa_offset(&state));
    }
    for (uint64_t changed = state.saved ^ w->described.saved; changed; changed &= changed - 1) {
        const SaveSlot *slot = &w->slots[__builtin_ctzll(changed)];
        if (state.saved >> (slot - w->slots) & 1) {
            begin_directive(w, "\t.cfi_offset ", CFA_OFFSET, slot->reg);
            end_directive(w, ", -", slot->depth);
            continue;
        }
        begin_directive(w, "\t.cfi_restore ", CFA_RESTORE, slot->reg);
        if (w->object->listing)
            put_char(w->object->listing, '\n');
    }
    w->described = state;
}

UnwindWriter *unwind_begin(Object *object, const Function *function, Arena *arena)
{
    UnwindWriter *w = object->mc->dwarf_registers.count ? arena_allocate(arena, sizeof *w) : NULL;
    if (!w)
        return NULL;
    w->object = object;
    w->function = function;
    w->slot_count = 0;
    w->entries = NULL;
    w->described = (FrameState){0};
    w->start = w->position = object->section->size;
    w->program = buffer_make(object->context);
    if (function->first->next && function->frame_size)
        find_entry_states(w, arena);
    if (object->listing)
        put_string(object->listing, "\t.cfi_startproc\n");
    return w;
}

void unwind_enter_block(UnwindWriter *writer, const Block *block)
{
    if (writer->entries && writer->entries[block->id].is_known && block->first)
        describe(writer, writer->entries[block->id]);
}

void unwind_follow(UnwindWriter *writer, const Instruction *instruction)
{
    FrameState state = writer->described;
    interpret(writer, &state, instruction);
    describe(writer, state);
}

/* ---- The section ---- */

static void put_word(Object *object, uint64_t value)
{
    object_put_value(object, (MCValue){.addend = (int64_t)value}, 4);
}

/* Pads a CIE or an FDE with zeros, which are DW_CFA_nop, and fills in its length. */
static void finish_entry(Object *object, uint64_t start)
{
    object_align(object, 4);
    finish_length(object, start);
}

/* The one common information entry: at a function's entry, the CFA is sp. */
static void put_cie(Object *object, const Target *target)
{
    Buffer bytes = buffer_make(object->context);
    put_word(object, 0);
    put_word(object, 0);          /* Marks a CIE. */
    put_bytes(&bytes, "\1zR", 4); /* The version, and an augmentation with the encoding of addresses. */
    put_uleb128(&bytes, 1);       /* The code alignment factor. */
    put_sleb128(&bytes, -1);      /* The data alignment factor. */
    put_char(&bytes, (char)dwarf_number(target, target->mc->frame.return_address));
    /* The augmentation data: its length, and the encoding of addresses. */
    put_uleb128(&bytes, 1);
    put_char(&bytes, EH_PE_PCREL_SDATA4);
    put_char(&bytes, CFA_DEF_CFA);
    put_uleb128(&bytes, dwarf_number(target, target->convention->stack_pointer));
    put_uleb128(&bytes, 0);
    flush_bytes(object, &bytes);
    buffer_release(&bytes);
}

/* Writes the function's frame description entry: its length, the distance back to the CIE, the PC-relative
 * start and the size of the code, and the program. */
static void put_fde(UnwindWriter *w)
{
    Object *object = w->object;
    Section *code = object->section;
    Section *frames = object->section =
        object_section(object, NULL, TEXT(".eh_frame"), SHT_PROGBITS, SHF_ALLOC);
    if (!object->has_cie) { /* Module assembly may have put entries of its own first. */
        object_align(object, object_address_size(object));
        object->has_cie = true;
        object->cie_offset = frames->size;
        put_cie(object, w->function->target);
        finish_entry(object, object->cie_offset);
    }
    uint64_t start = frames->size;
    put_word(object, 0);
    put_word(object, frames->size - object->cie_offset);
    object_put_value(object, (MCValue){code->symbol, frames->symbol, (int64_t)(w->start - frames->size)}, 4);
    put_word(object, code->size - w->start);
    object_fill(object, 0, 1); /* The length of the augmentation data. */
    flush_bytes(object, &w->program);
    finish_entry(object, start);
    object->section = code;
}

void unwind_end(UnwindWriter *writer)
{
    if (writer->object->listing)
        put_string(writer->object->listing, "\t.cfi_endproc\n");
    else
        put_fde(writer);
    buffer_release(&writer->program);
}
