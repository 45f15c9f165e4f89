/* Workarounds for faults of llc's Lanai back end. llc must be able to finish the MIR that gisel selects, so
 * selection avoids code that llc would reject or miscompile. gisel's own later passes need none of this.
 *
 * Two more are in select_flags.c: zero is compared as a register, and a BT follows each BRCC. */
#include "targets/lanai/select.h"

/* Copies and PHIs do not count as code, since register allocation may remove them. */
static bool is_only_code_in_block(const Instruction *jump)
{
    for (const Instruction *other = jump->previous; other; other = other->previous)
        if (other->opcode >= FIRST_TARGET_OPCODE)
            return false;
    return true;
}

/* llc takes BRCC for a barrier, and rejects a block that falls through after one. Its assembly printer also
 * crashes or hangs on an empty block that falls through, and at -O0 no pass removes such a block. */
bool lanai_keeps_jump(const Instruction *jump)
{
    const Block *block = jump->block;
    bool follows_branch = block_first_terminator(block) != jump;
    return follows_branch || (!function_is_optimized(block->function) && is_only_code_in_block(jump));
}

/* When the offset of a stack object turns out not to fit a store, llc may build the address in the very
 * register that is being stored. So in a frame that may be that large, the address gets its own register. */
bool lanai_select_distant_store(Selection *selection, Instruction *instruction)
{
    enum { FRAME_OVERHEAD = 16 }; /* Room for the return address, the saved fp, and padding. */
    static const Opcode stores[] = {LANAI_STB_RI, LANAI_STH_RI, LANAI_SW_RI};
    unsigned size_log2 = floor_log2(type_bytes(instruction->access->type));
    if (size_log2 >= COUNT_OF(stores))
        return false;
    NumberRange offsets =
        target_opcode(selection->function->target, stores[size_log2])->signature->fields[2]->range;
    Operand object = {0};
    int64_t offset = split_address(selection->function, register_at(instruction, 1), offsets, &object);
    uint64_t farthest = selection->frame_size + FRAME_OVERHEAD + (uint64_t)MAX(-offset, 0);
    if (object.kind != OPERAND_STACK || range_holds(offsets, (int64_t)farthest))
        return false;
    Register base = selection_register(selection, LANAI_GPR);
    EMIT(selection, LANAI_ADD_I_LO, base, object, immediate_operand(0));
    Instruction *store = EMIT(selection, stores[size_log2], NO_REGISTER, use_of(register_at(instruction, 0)),
                              use_of(base), immediate_operand(offset), immediate_operand(0));
    store->access = instruction->access;
    return true;
}
