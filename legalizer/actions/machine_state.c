/* The actions on machine state: variadic arguments, the stack pointer, the rounding mode and named
 * registers. */
#include "legalizer/actions/runtime.h"
#include "mir/builder/calls.h"
#include "mir/text/error.h"
#include "support/limits.h"

/* Returns the memory operand for a load or store of a va_list. */
static MemOperand list_access(const Function *function)
{
    Type pointer = module_pointer_type(function->module);
    return mem_operand_make(0, pointer, type_bytes(pointer));
}

/* A va_list holds the address of the next argument. The address of the first is G_VASTART's implicit
 * operand. */
bool lower_va_start(Legalizer *legalizer, Instruction *instruction)
{
    if (instruction->operand_count < 2)
        return false;
    build_store(&legalizer->builder, register_at(instruction, 1), register_at(instruction, 0),
                list_access(legalizer->function));
    return replace_results(legalizer, instruction, NULL, 0);
}

/* Reads an argument as mir/calls/ passes it: each lane is the low bits of an integer of whole words. */
bool lower_va_arg(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    MemOperand list = list_access(b->function);
    Type type = type_at(b->function, instruction, 0), element = type_element(type);
    Type slot = type_is_pointer(element) && type_bits(element) == type_bits(list.type)
                    ? element
                    : scalar_type(round_up(type_bits(element), type_bits(list.type)));
    Register *lanes = ARENA_ARRAY(&b->function->arena, Register, type_lanes(type));
    if (!lanes || type_is_scalable(type))
        return false;
    Register next = build_load(b, G_LOAD, list.type, register_at(instruction, 1), list);
    const Convention *convention = b->function->target->convention;
    if (convention && is_passed_by_reference(convention, type)) {
        Register copy = build_load(b, G_LOAD, list.type, next, list);
        build_store(b, build_offset(b, next, type_bytes(list.type)), register_at(instruction, 1), list);
        return replace_with(
            legalizer, instruction,
            build_load(b, G_LOAD, type, copy, mem_operand_make(0, type, type_bytes(list.type))));
    }
    if (convention && convention->aligns_pairs && type_bits(slot) == 2 * type_bits(list.type))
        next = emit(b, binary(b, G_PTRMASK, build_offset(b, next, type_bytes(slot) - 1),
                              constant(b, convention->word, -(int64_t)type_bytes(slot))));
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        Register words = build_load(b, G_LOAD, slot, next, mem_operand_make(0, slot, type_bytes(list.type)));
        lanes[i] = build_reinterpret(b, element, resize(b, G_ANYEXT, scalar_type(type_bits(element)), words));
        next = build_offset(b, next, type_bytes(slot));
    }
    build_store(b, next, register_at(instruction, 1), list);
    return replace_with(legalizer, instruction, build_merge(b, type, lanes, type_lanes(type)));
}

/* On a target without a stack pointer the stack never grows, so there is nothing to save or restore. */
bool lower_stack_pointer(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    const Convention *convention = b->function->target->convention;
    Type type = type_at(b->function, instruction, 0);
    if (!convention)
        return false;
    Register pointer = convention->stack_pointer;
    if (instruction->opcode == G_STACKSAVE)
        return replace_with(legalizer, instruction,
                            pointer ? build_copy_from(b, type, pointer) : constant(b, type, 0));
    if (pointer)
        build_copy_to(b, pointer, register_at(instruction, 0));
    return replace_results(legalizer, instruction, NULL, 0);
}

/* The block starts at the new stack pointer, (sp - size) & -alignment. Calls make room for their arguments
 * below it; see codegen/prologue.c. */
bool lower_stack_allocation(Legalizer *legalizer, Instruction *instruction)
{
    Builder *b = &legalizer->builder;
    const Target *target = b->function->target;
    if (!target->convention || !target->convention->stack_pointer)
        return false;
    Type pointer = type_at(b->function, instruction, 0), word = scalar_type(type_bits(pointer));
    int64_t alignment = MAX(instruction->operands[2].immediate, (int64_t)MAX(target->stack_alignment, 1));
    Register old = build_copy_from(b, pointer, target->convention->stack_pointer);
    Value end =
        sub(b, convert(b, G_PTRTOINT, word, old), resize(b, G_ZEXT, word, register_at(instruction, 1)));
    Register block = emit(b, convert(b, G_INTTOPTR, pointer, band(b, end, constant(b, word, -alignment))));
    build_copy_to(b, target->convention->stack_pointer, block);
    return replace_with(legalizer, instruction, block);
}

/* Software floating point always rounds to nearest, for which FLT_ROUNDS is 1. */
bool lower_get_rounding(Legalizer *legalizer, Instruction *instruction)
{
    return replace_with(legalizer, instruction, like(&legalizer->builder, register_at(instruction, 0), 1));
}

/* Widens a rounding mode or the size of a G_DYN_STACKALLOC. Both are unsigned. */
bool widen_state_operand(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return convert_operands(legalizer, instruction, 1U << index, type, G_ZEXT, G_TRUNC);
}

/* The size of a G_DYN_STACKALLOC may lose only the bits that a pointer lacks. */
bool narrow_allocation_size(Legalizer *legalizer, Instruction *instruction, unsigned index, Type type)
{
    return type_bits(type) >= type_bits(type_at(legalizer->function, instruction, 0)) &&
           convert_operands(legalizer, instruction, 1U << index, type, G_TRUNC, 0);
}

/* Returns the name in a metadata operand !{!"name"}, or in the node that the operand refers to. The leading
 * !" and the closing quote are stripped. */
static Text register_name(const Module *module, const Operand *operand)
{
    if (operand->kind != OPERAND_METADATA)
        return TEXT("");
    MetadataReference reference = metadata_reference(operand->text);
    Text name = metadata_element(reference ? metadata_node(module, reference) : operand->text, 0);
    return name.length >= 3 ? (Text){name.data + 2, name.length - 3} : TEXT("");
}

/* Reports that the target cannot read or write the register `name`, and lists those that it can. */
static bool fail_register(Function *function, const Instruction *instruction, Text name,
                          const NamedRegister *table, size_t count)
{
    bool is_write = instruction->opcode == G_WRITE_REGISTER;
    Buffer names = buffer_make(function->context);
    for (size_t i = 0; i < count; i++)
        if (table[i].is_writable || !is_write)
            put_format(&names, "%s%s", names.length ? ", " : "; use one of ", table[i].name);
    fail_at(function, instruction->origin, "%s cannot %s a register named '%.*s'%s", function->target->name,
            is_write ? "write" : "read", TEXT_FORMAT(name), buffer_string(&names));
    buffer_release(&names);
    return false;
}

bool copy_named_register(Legalizer *legalizer, Instruction *instruction, const NamedRegister *table,
                         size_t count)
{
    Builder *b = &legalizer->builder;
    bool is_write = instruction->opcode == G_WRITE_REGISTER;
    uint32_t name_position = is_write ? 0 : 1, value_position = is_write ? 1 : 0;
    Text name = register_name(b->function->module, &instruction->operands[name_position]);
    const NamedRegister *found = table;
    while (found < table + count && !text_is(name, found->name))
        found++;
    if (found == table + count || (is_write && !found->is_writable))
        return fail_register(b->function, instruction, name, table, count);
    Type word = b->function->target->convention->word,
         type = type_at(b->function, instruction, value_position);
    Type integer = scalar_type(type_bits(type));
    if (!is_write) {
        Register value = build_resize(b, G_ZEXT, integer, build_copy_from(b, word, found->reg));
        return replace_with(legalizer, instruction, build_reinterpret(b, type, value));
    }
    build_copy_to(b, found->reg,
                  resize(b, G_ZEXT, word, build_reinterpret(b, integer, register_at(instruction, 1))));
    return replace_results(legalizer, instruction, NULL, 0);
}

Text intrinsic_name(const Instruction *instruction)
{
    uint32_t position = instruction_def_count(instruction);
    bool has_name =
        position < instruction->operand_count && instruction->operands[position].kind == OPERAND_INTRINSIC;
    return has_name ? instruction->operands[position].text : TEXT("");
}

bool is_frame_intrinsic(const Function *function, const Instruction *instruction, const char *name,
                        uint64_t *depth)
{
    if (!text_starts_with(intrinsic_name(instruction), name) || instruction->operand_count != 3 ||
        instruction_def_count(instruction) != 1 || instruction->operands[2].kind != OPERAND_IMMEDIATE)
        return false;
    *depth = (uint64_t)instruction->operands[2].immediate;
    return type_at(function, instruction, 0) == module_pointer_type(function->module);
}

static Register load_from_frame_record(Builder *b, Register frame, int64_t word_index)
{
    Type pointer = type_of(b, frame);
    return build_load(b, G_LOAD, pointer, build_offset(b, frame, word_index * (int64_t)type_bytes(pointer)),
                      mem_operand_make(0, pointer, type_bytes(pointer)));
}

bool reads_frame_record(const Function *function, const Instruction *instruction)
{
    uint64_t depth;
    return function->target->convention && function->target->convention->frame_pointer &&
           (is_frame_intrinsic(function, instruction, "llvm.returnaddress", &depth) ||
            is_frame_intrinsic(function, instruction, "llvm.frameaddress", &depth));
}

bool lower_frame_intrinsic(Legalizer *legalizer, Instruction *instruction)
{
    enum { RETURN_ADDRESS = -1, PREVIOUS_FRAME = -2 }; /* In words from the frame pointer. */
    Function *function = legalizer->function;
    Builder *b = &legalizer->builder;
    if (!reads_frame_record(function, instruction))
        return false;
    uint64_t depth = (uint64_t)instruction->operands[2].immediate;
    if (depth > LIMIT_EXPANSION)
        return fail_on(function, instruction, NULL, "the depth passes the limit of %d frames",
                       LIMIT_EXPANSION);
    function->is_frame_address_taken = true;
    Register frame = build_copy_from(b, module_pointer_type(function->module),
                                     function->target->convention->frame_pointer);
    while (depth--)
        frame = load_from_frame_record(b, frame, PREVIOUS_FRAME);
    bool is_return = text_starts_with(intrinsic_name(instruction), "llvm.returnaddress");
    return replace_with(legalizer, instruction,
                        is_return ? load_from_frame_record(b, frame, RETURN_ADDRESS) : frame);
}
