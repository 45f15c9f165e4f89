/* Variadic arguments, the stack pointer and named registers. */
#include "legalizer/actions/runtime.h"
#include "mir/builder/calls.h"
#include "mir/text/error.h"

static MemOperand list_access(const Function *function)
{
    Type pointer = module_pointer_type(function->module);
    return mem_operand_make(0, pointer, type_bytes(pointer));
}

/* A va_list is the address of the next argument. That of the first is the implicit operand. */
static bool lower_va_start(Legalizer *legalizer, Instruction *instruction)
{
    if (instruction->operand_count < 2)
        return false;
    build_store(&legalizer->builder, register_at(instruction, 1), register_at(instruction, 0),
                list_access(legalizer->function));
    return replace_results(legalizer, instruction, NULL, 0);
}

/* As mir/builder/calls.c passes it: each lane is the low bits of an integer of whole words, and nothing is
 * padded. */
static bool lower_va_arg(Legalizer *legalizer, Instruction *instruction)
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
    for (uint32_t i = 0; i < type_lanes(type); i++) {
        Register words = build_load(b, G_LOAD, slot, next, mem_operand_make(0, slot, type_bytes(list.type)));
        lanes[i] = build_reinterpret(b, element, resize(b, G_ANYEXT, scalar_type(type_bits(element)), words));
        next = build_offset(b, next, type_bytes(slot));
    }
    build_store(b, next, register_at(instruction, 1), list);
    return replace_with(legalizer, instruction, build_merge(b, type, lanes, type_lanes(type)));
}

/* Where there is no stack pointer, nothing can move it. */
static bool lower_stack_pointer(Legalizer *legalizer, Instruction *instruction)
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

bool lower_machine_state(Legalizer *legalizer, Instruction *instruction)
{
    switch (instruction->opcode) {
    case G_VASTART: return lower_va_start(legalizer, instruction);
    case G_VAARG: return lower_va_arg(legalizer, instruction);
    case G_STACKSAVE:
    case G_STACKRESTORE: return lower_stack_pointer(legalizer, instruction);
    case G_GET_ROUNDING: /* Software floating point always rounds to the nearest. */
        return replace_with(legalizer, instruction,
                            constant(&legalizer->builder, type_at(legalizer->function, instruction, 0), 1));
    case G_PREFETCH:
    case G_INVOKE_REGION_START: return replace_results(legalizer, instruction, NULL, 0);
    default: return false;
    }
}

/* ---- Named registers ---- */

/* The operand is a node !{!"name"}, or a reference to one. */
static Text register_name(const Module *module, const Operand *operand)
{
    if (operand->kind != OPERAND_METADATA)
        return TEXT("");
    MetadataReference reference = metadata_reference(operand->text);
    Text name = metadata_element(reference ? metadata_node(module, reference) : operand->text, 0);
    return name.length >= 3 ? (Text){name.data + 2, name.length - 3} : TEXT("");
}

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
    Text name = register_name(b->function->module, &instruction->operands[!is_write]);
    const NamedRegister *found = table;
    while (found < table + count && !text_is(name, found->name))
        found++;
    if (found == table + count || (is_write && !found->is_writable))
        return fail_register(b->function, instruction, name, table, count);
    Type word = b->function->target->convention->word, type = type_at(b->function, instruction, is_write);
    Type integer = scalar_type(type_bits(type));
    if (!is_write) {
        Register value = build_resize(b, G_ZEXT, integer, build_copy_from(b, word, found->reg));
        return replace_with(legalizer, instruction, build_reinterpret(b, type, value));
    }
    build_copy_to(b, found->reg,
                  resize(b, G_ZEXT, word, build_reinterpret(b, integer, register_at(instruction, 1))));
    return replace_results(legalizer, instruction, NULL, 0);
}

/* ---- Intrinsics ---- */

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
