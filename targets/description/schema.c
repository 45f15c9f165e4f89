/* Lists the members of each struct in a Target, with their offsets, sizes and kinds. See schema.h. */
#include "targets/description/schema.h"

#include "targets/description/description.h"

/* Each list of members defines OWNER as its struct. */
#define SIZE_OF(member) sizeof(((OWNER *)NULL)->member)
#define ROW(member, size, kind, is_setting, ...) \
    {#member, offsetof(OWNER, member), size, VALUE_##kind, is_setting, __VA_ARGS__}

/* A member that the reader derives, and a member that a description sets by its name. */
#define DERIVED(member, kind) ROW(member, SIZE_OF(member), kind, false, JUST_ONE)
#define SETTING(member, kind) ROW(member, SIZE_OF(member), kind, true, JUST_ONE)
#define NESTED(member, members) ROW(member, SIZE_OF(member), STRUCT, false, JUST_ONE, 1, NULL, members)
#define WHEN ROW(when, sizeof(FeatureTest), STRUCT, true, JUST_ONE, 1, NULL, test_members)
#define POINTER(member, Struct, members) \
    ROW(member, sizeof(void *), POINTER, false, JUST_ONE, 1, #Struct, members)
#define ARRAY_OF(member, kind, Struct, members)                                                           \
    ROW(member, SIZE_OF(member[0]), kind, false, IN_ARRAY, SIZE_OF(member) / SIZE_OF(member[0]), #Struct, \
        members)
#define DERIVED_TABLE(member, kind, Type, members) \
    ROW(member, SIZE_OF(member.items[0]), kind, false, IN_TABLE, 0, #Type, members)
#define SETTING_TABLE(member, kind, Type, members) \
    ROW(member, SIZE_OF(member.items[0]), kind, true, IN_TABLE, 0, #Type, members)
#define REGISTER_LIST(member) ROW(member, sizeof(Register), REGISTER, false, ENDED_BY_ZERO, 0, "Register")

// clang-format off
// NOLINTBEGIN(bugprone-sizeof-expression): some tables hold pointers.
#define OWNER NumberRange
static const Member range_members[] = {DERIVED(signedness, NUMBER), DERIVED(bits, NUMBER), DERIVED(scale_log2, NUMBER), {0}};
#undef OWNER
#define OWNER FeatureTest
const Member test_members[] = {DERIVED(wanted, FEATURES), DERIVED(unwanted, FEATURES), {0}};
#undef OWNER
#define OWNER FeatureName
static const Member feature_members[] = {
    DERIVED(name, STRING), DERIVED(bit, FEATURES), DERIVED(implied, FEATURES), DERIVED(is_cpu, TRUTH), DERIVED(is_default, TRUTH), {0}};
#undef OWNER
#define OWNER NamedNumber
static const Member constant_members[] = {DERIVED(name, STRING), DERIVED(value, SIGNED), {0}};
#undef OWNER
#define OWNER NamedFunction
static const Member function_members[] = {DERIVED(name, STRING), DERIVED(text, STRING), {0}};
#undef OWNER
#define OWNER DescriptionFile
static const Member file_members[] = {DERIVED(name, STRING), DERIVED(text, STRING), {0}};
#undef OWNER

/* ---- Rewrites ---- */

#define OWNER TreeNode
static const Member node_members[] = {
    DERIVED(kind, NUMBER), DERIVED(operand_count, NUMBER), DERIVED(variable, NUMBER), DERIVED(class_id, CLASS),
    DERIVED(modifier, NUMBER), DERIVED(swap_bit, NUMBER), DERIVED(size, NUMBER), DERIVED(opcode, OPCODE), DERIVED(bits, NUMBER),
    DERIVED(memory_bits, NUMBER), NESTED(range, range_members), DERIVED(flags, NUMBER), DERIVED(offset, NUMBER),
    DERIVED(number, SIGNED), {0}};
#undef OWNER
#define OWNER Rewrite
static const Member rewrite_members[] = {
    DERIVED(name, RELATIVE_STRING), DERIVED(file, RELATIVE_STRING), DERIVED(text, RELATIVE_STRING), DERIVED(line, NUMBER),
    ROW(nodes, sizeof(TreeNode), STRUCT, false, IN_RELATIVE_TABLE, 0, "TreeNode", node_members),
    DERIVED(guard, NUMBER), DERIVED(steps, NUMBER), DERIVED(results, NUMBER),
    DERIVED(variable_count, NUMBER), DERIVED(swap_mask, NUMBER), DERIVED(is_built_in, TRUTH), DERIVED(opcode, OPCODE),
    DERIVED(class_id, CLASS), DERIVED(type, NUMBER), NESTED(when, test_members),
    DERIVED(shape, NUMBER), DERIVED(shape_mask, NUMBER),
    DERIVED(hook, NUMBER), {0}};
#undef OWNER
#define OWNER RewriteTable
static const Member rewrite_table_members[] = {
    DERIVED_TABLE(rows, STRUCT, Rewrite, rewrite_members), ARRAY_OF(starts, NUMBER, uint16_t, NULL), {0}};
#undef OWNER

/* ---- Registers and banks ---- */

#define OWNER PhysicalRegister
static const Member register_members[] = {
    DERIVED(name, TEXT), DERIVED(class_id, CLASS), DERIVED(number, NUMBER), DERIVED(use, NUMBER),
    DERIVED(assembly_name, STRING), {0}};
#undef OWNER
#define OWNER RegisterClass
static const Member class_members[] = {
    DERIVED(name, TEXT), DERIVED(bits, NUMBER), DERIVED(bank, NUMBER), DERIVED(holds_vectors, TRUTH), DERIVED(holds_narrower, TRUTH),
    DERIVED_TABLE(members, REGISTER, Register, NULL), POINTER(copy, Rewrite, rewrite_members), POINTER(spill, Rewrite, rewrite_members),
    POINTER(reload, Rewrite, rewrite_members), POINTER(clear, Rewrite, rewrite_members), {0}};
#undef OWNER
#define OWNER RegisterBank
static const Member bank_members[] = {DERIVED(name, TEXT), {0}};
#undef OWNER
#define OWNER MappingRow
static const Member mapping_members[] = {
    DERIVED(file, STRING), DERIVED(line, NUMBER), DERIVED(opcode, OPCODE), ARRAY_OF(banks, NUMBER, uint8_t, NULL),
    DERIVED(bank_count, NUMBER), DERIVED(cost, NUMBER), DERIVED(bits, NUMBER), DERIVED(memory_bits, NUMBER),
    NESTED(when, test_members), {0}};
#undef OWNER
#define OWNER BankCopy
static const Member bank_copy_members[] = {DERIVED(from, NUMBER), DERIVED(to, NUMBER), DERIVED(cost, NUMBER), {0}};
#undef OWNER
#define OWNER BankModel
static const Member bank_model_members[] = {
    DERIVED_TABLE(rows, STRUCT, MappingRow, mapping_members), ARRAY_OF(starts, NUMBER, uint16_t, NULL),
    DERIVED_TABLE(copies, STRUCT, BankCopy, bank_copy_members), {0}};
#undef OWNER

/* ---- Instructions ---- */

#define OWNER FieldPiece
static const Member piece_members[] = {DERIVED(shift, NUMBER), DERIVED(width, NUMBER), {0}};
#undef OWNER
#define OWNER OperandField
const Member operand_field_members[] = {
    DERIVED(name, TEXT), DERIVED(number, NUMBER), DERIVED(operand_type, NUMBER), DERIVED(class_id, CLASS), NESTED(range, range_members),
    ARRAY_OF(pieces, STRUCT, FieldPiece, piece_members), ARRAY_OF(relocations, NUMBER, uint8_t, NULL),
    SETTING(is_relative, TRUTH),
    SETTING(symbolic_bits, NUMBER),
    SETTING(notation, OBJECT),
    SETTING_TABLE(words, STRING, CString, NULL),
    {0}};
#undef OWNER
#define OWNER TargetSignature
static const Member signature_members[] = {
    DERIVED(def_count, NUMBER), DERIVED(operand_count, NUMBER), ARRAY_OF(operands, NUMBER, uint8_t, NULL), DERIVED(tied, NUMBER),
    REGISTER_LIST(implicit_defs), REGISTER_LIST(implicit_uses), ARRAY_OF(fields, POINTER, OperandField, operand_field_members),
    ARRAY_OF(names, STRING, char, NULL), DERIVED(early_clobbers, NUMBER), {0}};
#undef OWNER
#define OWNER TargetOpcode
static const Member opcode_members[] = {
    DERIVED(name, TEXT), DERIVED(properties, NUMBER), POINTER(signature, TargetSignature, signature_members),
    POINTER(means, Rewrite, rewrite_members), {0}};
#undef OWNER
#define OWNER TargetFlag
const Member flag_members[] = {
    DERIVED(name, TEXT), POINTER(function, Rewrite, rewrite_members), SETTING(syntax, STRING), SETTING(needs_symbol, TRUTH),
    SETTING(is_thread_offset, TRUTH), SETTING(is_in_got, TRUTH), SETTING(is_relative, TRUTH), SETTING(is_paired, TRUTH), {0}};
#undef OWNER
#define OWNER PieceMove
static const Member move_members[] = {DERIVED(mask, NUMBER), DERIVED(rotation, NUMBER), DERIVED(word, NUMBER), {0}};
#undef OWNER
#define OWNER FieldLayout
static const Member layout_members[] = {
    DERIVED(bias, NUMBER), DERIVED(span, NUMBER), DERIVED(unencoded_bits, NUMBER), DERIVED(piece_count, NUMBER),
    DERIVED(symbolic_bits, NUMBER), DERIVED(is_plain, TRUTH), ARRAY_OF(pieces, STRUCT, PieceMove, move_members), {0}};
#undef OWNER
#define OWNER Encoding
static const Member encoding_members[] = {
    DERIVED(size, NUMBER), DERIVED(has_bits, TRUTH), DERIVED(operand_count, NUMBER), DERIVED(tied, NUMBER),
    DERIVED(register_fields, NUMBER), DERIVED(number_fields, NUMBER), DERIVED(fields, NUMBER), DERIVED(bits, NUMBER),
    DERIVED(second_bits, NUMBER), {0}};
#undef OWNER
#define OWNER AssemblyForm
static const Member form_members[] = {DERIVED(syntax, STRING), POINTER(expansion, Rewrite, rewrite_members), {0}};
#undef OWNER
#define OWNER Alias
static const Member alias_members[] = {
    DERIVED(opcode, OPCODE), DERIVED(is_printed, TRUTH), DERIVED(syntax, STRING), ARRAY_OF(operands, SIGNED, int64_t, NULL), {0}};
#undef OWNER

/* ---- The sections of settings ---- */

#define OWNER RegisterLetter
static const Member register_letter_members[] = {
    SETTING(letter, CHARACTER), SETTING(class_id, CLASS), SETTING(detail, NUMBER), SETTING(features, FEATURES), {0}};
#undef OWNER
#define OWNER NumberLetter
static const Member number_letter_members[] = {
    SETTING(letter, CHARACTER), SETTING(least, SIGNED), SETTING(most, SIGNED), SETTING(zero_bits, SIGNED), {0}};
#undef OWNER
#define OWNER ConstraintLetters
const Member constraint_members[] = {
    SETTING_TABLE(registers, STRUCT, RegisterLetter, register_letter_members),
    SETTING_TABLE(numbers, STRUCT, NumberLetter, number_letter_members),
    SETTING(offset_bits, NUMBER),
    SETTING(base_only_letter, CHARACTER),
    SETTING(addition, SIGNED),
    {0}};
#undef OWNER

#define OWNER FloatRegisters
static const Member float_register_members[] = {
    WHEN, SETTING(class_id, CLASS), DERIVED(bits, NUMBER),
    SETTING_TABLE(arguments, REGISTER, Register, NULL), SETTING_TABLE(results, REGISTER, Register, NULL),
    SETTING(register_mask, STRING), {0}};
#undef OWNER
#define OWNER Convention
const Member convention_members[] = {
    SETTING_TABLE(arguments, REGISTER, Register, NULL),
    SETTING_TABLE(results, REGISTER, Register, NULL),
    SETTING_TABLE(callee_saved, REGISTER, Register, NULL),
    SETTING_TABLE(floats, STRUCT, FloatRegisters, float_register_members),
    SETTING(aligns_pairs, TRUTH),
    SETTING(most_parts_by_value, NUMBER),
    SETTING(has_variadic_save_area, TRUTH),
    SETTING(trusts_extensions, TRUTH),
    SETTING(sign_extends_int, TRUTH),
    SETTING(makes_sibling_calls, TRUTH),
    SETTING(thread_pointer, REGISTER),
    SETTING(call_flag, TARGET_FLAG),
    SETTING(needs_in_register, TRUTH),
    SETTING(returns_struct_pointer, TRUTH),
    SETTING(uses_argument_block, TRUTH),
    SETTING(stack_pointer, REGISTER),
    SETTING(frame_pointer, REGISTER),
    SETTING(forbids_undefined_registers, TRUTH),
    SETTING(zero_register, REGISTER),
    SETTING(ones_register, REGISTER),
    SETTING(half_word_class, CLASS),
    SETTING(half_word_features, FEATURES),
    SETTING(is_register_only, FUNCTION),
    SETTING(register_only_noun, STRING),
    SETTING(call, OPCODE),
    SETTING(indirect_call, OPCODE),
    SETTING(tail_call, OPCODE),
    SETTING(indirect_tail_call, OPCODE),
    SETTING(ret, OPCODE),
    SETTING(calls_by_number, TRUTH),
    SETTING(register_mask, STRING),
    SETTING(defined_by_call, REGISTER),
    DERIVED(word, NUMBER), DERIVED(half_word, NUMBER), DERIVED_TABLE(low_halves, REGISTER, Register, NULL),
    DERIVED(frame_setup, OPCODE), DERIVED(frame_destroy, OPCODE), POINTER(letters, ConstraintLetters, constraint_members),
    {0}};
#undef OWNER

#define OWNER ClassUnits
static const Member class_units_members[] = {
    DERIVED(units, NUMBER), DERIVED(bank_units, NUMBER), DERIVED(move_class, CLASS), DERIVED(subregister_class, CLASS),
    DERIVED(is_restricted, TRUTH), ARRAY_OF(registers, REGISTER, Register, NULL), {0}};
#undef OWNER
#define OWNER CrossCopy
static const Member cross_copy_members[] = {DERIVED(to, CLASS), DERIVED(from, CLASS), POINTER(move, Rewrite, rewrite_members), {0}};
#undef OWNER
#define OWNER BranchPair
static const Member branch_pair_members[] = {SETTING(branch, OPCODE), SETTING(inverse, OPCODE), {0}};
#undef OWNER
#define OWNER SavedRegisters
static const Member saved_members[] = {
    WHEN, SETTING_TABLE(registers, REGISTER, Register, NULL), DERIVED(units, NUMBER), {0}};
#undef OWNER
#define OWNER FrameModel
const Member frame_members[] = {
    SETTING(return_address, REGISTER),
    SETTING(add_immediate, OPCODE),
    SETTING(add, OPCODE),
    SETTING(load_upper, OPCODE),
    SETTING_TABLE(also_saved, STRUCT, SavedRegisters, saved_members),
    {0}};
#undef OWNER
#define OWNER TargetCodegen
const Member codegen_members[] = {
    SETTING(jump_cost, NUMBER),
    SETTING(merges_tails, TRUTH),
    SETTING(merge_guard, OBJECT),
    SETTING(long_jump, OPCODE),
    SETTING_TABLE(opposite_branches, STRUCT, BranchPair, branch_pair_members),
    SETTING(invert_branch, FUNCTION),
    SETTING(optimize_selected, FUNCTION),
    SETTING(lay_out_frame, FUNCTION),
    SETTING(optimize_allocated, FUNCTION),
    SETTING(relax_branches, FUNCTION),
    SETTING(fill_delay_slots, FUNCTION),
    DERIVED_TABLE(units, NUMBER, uint8_t, NULL), DERIVED_TABLE(classes, STRUCT, ClassUnits, class_units_members),
    DERIVED_TABLE(cross_copies, STRUCT, CrossCopy, cross_copy_members), DERIVED(word_class, CLASS), DERIVED(has_one_move_class, TRUTH),
    NESTED(frame, frame_members),
    DERIVED(word_bytes, NUMBER), DERIVED(allocatable, NUMBER), DERIVED(call_clobbers, NUMBER), DERIVED(invariant, NUMBER),
    DERIVED(jump, OPCODE),
    {0}};
#undef OWNER

#define OWNER DataRelocation
static const Member data_relocation_members[] = {
    SETTING(size, NUMBER), SETTING(type, NUMBER), SETTING(is_relative, TRUTH), SETTING(accumulates, SIGNED), {0}};
#undef OWNER
#define OWNER OutputOption
static const Member output_option_members[] = {WHEN, SETTING(elf_flags, NUMBER), SETTING(directive, STRING), {0}};
#undef OWNER
#define OWNER DwarfRegisters
static const Member dwarf_register_members[] = {SETTING(class_id, CLASS), SETTING(first, NUMBER), {0}};
#undef OWNER
#define OWNER FrameOpcodes
static const Member frame_opcode_members[] = {
    DERIVED(return_address, REGISTER), DERIVED(add_immediate, OPCODE), DERIVED(add, OPCODE), DERIVED(load_upper, OPCODE), {0}};
#undef OWNER
#define OWNER TargetMC
const Member mc_members[] = {
    SETTING(unit, ALIGNMENT),
    SETTING(no_operation, OPCODE),
    SETTING(reorder_word, FUNCTION),
    SETTING(lower, FUNCTION),
    SETTING(counts_from_start, TRUTH),
    SETTING(aligns_by_logarithm, TRUTH),
    SETTING_TABLE(options, STRUCT, OutputOption, output_option_members),
    SETTING(ignored_directive, STRING),
    SETTING(comment, CHARACTER),
    SETTING(register_prefix, STRING),
    SETTING(is_register_name, FUNCTION),
    SETTING(is_reserved_word, FUNCTION),
    SETTING(print_address, FUNCTION),
    SETTING(elf_machine, NUMBER),
    SETTING(has_explicit_addends, TRUTH),
    SETTING(has_stack_note, TRUTH),
    SETTING(has_section_groups, TRUTH),
    SETTING_TABLE(data_relocations, STRUCT, DataRelocation, data_relocation_members),
    SETTING(data_relocation, FUNCTION),
    SETTING(jump_table_section, STRING),
    SETTING(jump_table_prefix, STRING),
    SETTING_TABLE(dwarf_registers, STRUCT, DwarfRegisters, dwarf_register_members),
    SETTING(has_line_tables, TRUTH),
    SETTING(finish_object, FUNCTION),
    DERIVED_TABLE(encodings, STRUCT, Encoding, encoding_members), DERIVED_TABLE(aliases, STRUCT, Alias, alias_members),
    DERIVED_TABLE(forms, STRUCT, AssemblyForm, form_members), DERIVED_TABLE(fields, POINTER, OperandField, operand_field_members),
    DERIVED_TABLE(layouts, STRUCT, FieldLayout, layout_members),
    NESTED(frame, frame_opcode_members), DERIVED(is_big_endian, TRUTH), DERIVED_TABLE(flags, STRUCT, TargetFlag, flag_members),
    {0}};
#undef OWNER

#define OWNER Target
const Member target_members[] = {
    SETTING(default_cpu, STRING),
    SETTING(function_alignment, ALIGNMENT),
    SETTING(stack_alignment, ALIGNMENT),
    SETTING(jump_table_features, FEATURES),
    SETTING(fewest_jump_table_cases, NUMBER),
    SETTING(has_position_independent_code, TRUTH),
    SETTING(has_dynamic_linker, TRUTH),
    SETTING(float_fma_features, FEATURES),
    SETTING(double_fma_features, FEATURES),
    SETTING(is_partial, TRUTH),
    SETTING(float_environment_features, FEATURES),
    SETTING_TABLE(refused_features, STRING, CString, NULL),
    SETTING(takes_features_from_ir, TRUTH),
    SETTING(linux_features, STRING),
    SETTING(traps_when_unreachable, TRUTH),
    SETTING(has_small_stack, TRUTH),
    SETTING(lacks_library, TRUTH),
    SETTING(has_quad_long_double, TRUTH),
    SETTING(has_conditional_moves, TRUTH),
    SETTING(trap_routine, STRING),
    SETTING(define_rules, FUNCTION),
    SETTING(prepare_module, FUNCTION),
    SETTING(prepare_selection, FUNCTION),
    SETTING(keeps_jump, FUNCTION),
    SETTING(is_relocated_offset, FUNCTION),
    SETTING(verifies_ranges, FUNCTION),
    SETTING(intrinsics, OBJECT),
    SETTING(simulator, OBJECT),
    DERIVED(name, STRING), DERIVED(data_layout, STRING), DERIVED(jump, OPCODE),
    DERIVED_TABLE(features, STRUCT, FeatureName, feature_members),
    DERIVED_TABLE(registers, STRUCT, PhysicalRegister, register_members),
    DERIVED_TABLE(classes, STRUCT, RegisterClass, class_members),
    DERIVED_TABLE(banks, STRUCT, RegisterBank, bank_members),
    DERIVED_TABLE(subregisters, TEXT, Text, NULL),
    DERIVED_TABLE(operand_flags, STRUCT, TargetFlag, flag_members),
    DERIVED_TABLE(opcodes, STRUCT, TargetOpcode, opcode_members),
    DERIVED_TABLE(fields, POINTER, OperandField, operand_field_members),
    DERIVED_TABLE(constants, STRUCT, NamedNumber, constant_members),
    DERIVED_TABLE(functions, STRUCT, NamedFunction, function_members),
    DERIVED_TABLE(hooks, HOOK, Hook, NULL),
    DERIVED_TABLE(files, STRUCT, DescriptionFile, file_members),
    POINTER(combines, RewriteTable, rewrite_table_members),
    POINTER(patterns, RewriteTable, rewrite_table_members),
    POINTER(convention, Convention, convention_members),
    POINTER(bank_model, BankModel, bank_model_members),
    POINTER(codegen, TargetCodegen, codegen_members),
    POINTER(mc, TargetMC, mc_members),
    {0}};
#undef OWNER
// NOLINTEND(bugprone-sizeof-expression)
// clang-format on

uint64_t load_integer(const void *place, size_t size)
{
    switch (size) {
    case 1: return *(const uint8_t *)place;
    case 2: return *(const uint16_t *)place;
    case 4: return *(const uint32_t *)place;
    default: return *(const uint64_t *)place;
    }
}

void store_integer(void *place, size_t size, uint64_t value)
{
    switch (size) {
    case 1: *(uint8_t *)place = (uint8_t)value; break;
    case 2: *(uint16_t *)place = (uint16_t)value; break;
    case 4: *(uint32_t *)place = (uint32_t)value; break;
    default: *(uint64_t *)place = value;
    }
}
