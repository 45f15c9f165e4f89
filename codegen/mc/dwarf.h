/* DWARF for debuggers and unwinders: call frame information in .eh_frame, and source lines in .debug_line. An
 * object gets the sections, and assembly text the directives from which an assembler makes them. Section
 * numbers refer to "DWARF Debugging Information Format, Version 4". */
#ifndef CODEGEN_MC_DWARF_H
#define CODEGEN_MC_DWARF_H

#include "codegen/mc/object.h"

/* ---- unwind.c ---- */

typedef struct UnwindWriter UnwindWriter;

/* Call this at the function's label. Returns NULL if the target has no unwind tables, and without memory. */
UnwindWriter *unwind_begin(Object *object, const Function *function, Arena *arena);
void unwind_enter_block(UnwindWriter *writer, const Block *block);
/* Call this after emitting an instruction that sets up or destroys the frame. */
void unwind_follow(UnwindWriter *writer, const Instruction *instruction);
/* Call this after the function's last instruction. */
void unwind_end(UnwindWriter *writer);

/* ---- line_table.c ---- */

/* Call this at the function's label. Returns whether to call lines_note_instruction for its instructions. */
bool lines_begin_function(Object *object, const Function *function);
/* Call this before emitting the instruction. */
void lines_note_instruction(Object *object, const Instruction *instruction);
/* Adds the sections, once all functions are emitted. */
void lines_finish(Object *object);

/* ---- Encodings ---- */

/* Little-endian base 128 (section 7.6). */
static inline void put_uleb128(Buffer *out, uint64_t value)
{
    for (; value > 0x7f; value >>= 7)
        put_char(out, (char)((value & 0x7f) | 0x80));
    put_char(out, (char)value);
}

static inline void put_sleb128(Buffer *out, int64_t value)
{
    for (; !fits_signed(value, 7); value = sign_extend((uint64_t)value >> 7, 57))
        put_char(out, (char)((value & 0x7f) | 0x80));
    put_char(out, (char)(value & 0x7f));
}

/* Appends the bytes to the current section, and empties the buffer. */
static inline void flush_bytes(Object *object, Buffer *bytes)
{
    object_put(object, bytes->data, bytes->length);
    bytes->length = 0;
}

/* Fills in the 32-bit length at `offset` of the current section, which counts the bytes after itself. */
static inline void finish_length(Object *object, uint64_t offset)
{
    Section *section = object->section;
    if (!object->context->failed && section->bytes.length >= offset + 4)
        store_number(object, section->bytes.data + offset, section->size - offset - 4, 4);
}

#endif
