<abi-corpus version='2.1'>
  <elf-function-symbols>
    <elf-symbol name='gisel_alias_action_definitions' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_align_num_elements_to' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_all' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_always_legal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_any' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_atomic_ordering_at_least_or_stronger_than' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_bitcast_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_block_add_successor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_block_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_block_first_instruction' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_block_function' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_block_last_instruction' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_block_next' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_block_remove_successor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_block_split' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_block_successor' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_bpf_call_helper' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_bpf_function' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_bpf_kfunc' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_bpf_map' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_bpf_set_license' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_change_element_count_to' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_change_element_size_to' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_change_element_to' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_change_to' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_clamp_max_num_elements' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_clamp_max_num_elements_strict' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_clamp_min_num_elements' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_clamp_num_elements' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_clamp_scalar' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_clamp_scalar_or_elt' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_code_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_code_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_code_find_line' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_code_find_symbol' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_code_relocation_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_code_section_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_code_symbol_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_context_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_context_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_context_error' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_custom' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_custom_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_custom_for_cartesian_product' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_custom_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_element_type_is' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_fewer_elements_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_function_erase_dead_code' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_function_first_block' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_function_module' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_function_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_function_stack_object' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_function_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_access' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_block' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_compute' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_constant' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_erase' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_fail' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_insert' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_next' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_opcode' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_operand' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_operand_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_previous' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_instruction_set_operand' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_add_case' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_add_incoming' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_aggregate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_alignment_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_alloca' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_array_type' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_asm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_atomicrmw' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_binary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_block_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_blockaddress' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_br' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_br_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_bytes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_call' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_call_indirect' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_callbr' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_cast' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_cmpxchg' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_compare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_current_block' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_enter' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_extractelement' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_extractvalue' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_fence' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_float' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_float_type' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_fneg' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_freeze' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_function' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_function_type' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_getelementptr' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_global' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_indirectbr' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_insertelement' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_insertvalue' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_int' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_int_type' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_intrinsic' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_invoke' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_landingpad' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_memcpy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_memmove' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_memset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_named' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_offset_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_parameter' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_phi' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_pointer_type' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_poison' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_resume' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_ret' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_select' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_set_alignment' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_set_attribute' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_set_initializer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_set_location' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_set_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_set_ordering' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_set_section' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_set_type_attribute' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_shufflevector' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_size_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_store' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_string' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_struct_type' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_switch' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_to_module' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_type_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_unreachable' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_va_arg' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_vector_type' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_void_type' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_wide_int' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_ir_zero' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_is_pointer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_is_pointer_vector' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_is_scalar' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_is_vector' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_larger_than' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_legal_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_legal_for_cartesian_product' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_legal_for_type_with_any_imm' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_legal_for_types_with_mem_desc' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_legal_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_libcall' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_libcall_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_libcall_for_cartesian_product' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_libcall_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_lower' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_lower_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_lower_for_cartesian_product' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_lower_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_lower_if_mem_size_not_byte_size_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_lower_if_mem_size_not_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_max_scalar' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_max_scalar_elt_same_as_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_max_scalar_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_max_scalar_or_elt' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_max_scalar_same_as' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_mem_is_aligned' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_mem_size_at_most' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_mem_size_in_bytes_not_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_mem_size_not_byte_size_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_min_scalar' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_min_scalar_elt_same_as_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_min_scalar_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_min_scalar_or_elt' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_min_scalar_or_elt_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_min_scalar_same_as' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_compile' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_function' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_global' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_map_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_prove' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_read_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_reduce' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_rules' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_module_write' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_more_elements_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_more_elements_to_next_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_more_elements_to_next_pow2_mutation' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_mutation_callback' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_narrow_scalar' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_narrow_scalar_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_narrow_scalar_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_num_elements_not_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_opcode_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_opcode_named' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_pipeline_add' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_pipeline_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_pipeline_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_pipeline_insert' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_pipeline_register' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_pipeline_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_pipeline_stream' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_pipeline_time' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_pred_not' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_predicate_callback' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_bank' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_class' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_constant' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_constrain' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_def' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_is_physical' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_named' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_replace' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_type' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_register_use_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rule_set_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_add_combine' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_add_instruction' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_add_pattern' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_check' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_clear' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_compare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_disable' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_dump' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_explain' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_extend' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_for_opcodes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_have_feature' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_list' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_opcode_named' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_read_file' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_register_action' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_start_counting' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_table' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_trace' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_trace_pass' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_rules_write_counts' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_same_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_scalar_narrower_than' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_scalar_or_elt_narrower_than' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_scalar_or_elt_size_not_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_scalar_or_elt_wider_than' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_scalar_same_size_as' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_scalar_wider_than' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_scalarize' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_scalarize_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_scalarize_mutation' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_add_module' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_add_object' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_address' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_allocate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_call' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_define' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_fail' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_steps' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_simulator_write' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_size_is' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_size_not_multiple_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_size_not_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_smaller_than' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_add_class' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_add_combine' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_add_instruction' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_add_mapping' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_add_pattern' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_add_selector' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_destroy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_set_convention' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_set_copy_cost' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_target_set_rules' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_type_in_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_type_is' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_type_is_not' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_type_pair_and_mem_desc_in_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_type_pair_in_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_type_tuple_in_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_unsupported' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_unsupported_for' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_unsupported_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_unsupported_if_mem_size_not_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_vector_element_count_is_greater_than' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_vector_element_count_is_less_than_or_equal_to' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_when' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_widen_scalar_if' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_widen_scalar_or_elt_to_next_multiple_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_widen_scalar_or_elt_to_next_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_widen_scalar_or_elt_to_next_pow2_mutation' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_widen_scalar_or_elt_to_next_pow2_or_min_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_widen_scalar_to_next_multiple_of' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_widen_scalar_to_next_pow2' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='gisel_widen_vector_elts_to_vector_min_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='stubs.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='c894953d'/>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='gisel_bank_mode' id='7228eb9f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_BANKS_DEFAULT' value='0'/>
      <enumerator name='GISEL_BANKS_FAST' value='1'/>
      <enumerator name='GISEL_BANKS_GREEDY' value='2'/>
    </enum-decl>
    <enum-decl name='gisel_fallback' id='bc6f897f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_FALLBACK_ABORT' value='0'/>
      <enumerator name='GISEL_FALLBACK_WARN' value='1'/>
      <enumerator name='GISEL_FALLBACK_SILENT' value='2'/>
    </enum-decl>
    <enum-decl name='gisel_format' id='e67f752e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_FORMAT_MIR' value='0'/>
      <enumerator name='GISEL_FORMAT_SIMPLE_MIR' value='1'/>
      <enumerator name='GISEL_FORMAT_ASSEMBLY' value='2'/>
      <enumerator name='GISEL_FORMAT_ELF' value='3'/>
      <enumerator name='GISEL_FORMAT_NOTHING' value='4'/>
    </enum-decl>
    <enum-decl name='gisel_ir_attribute' id='0b491869'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_IR_INTERNAL' value='0'/>
      <enumerator name='GISEL_IR_PRIVATE' value='1'/>
      <enumerator name='GISEL_IR_WEAK' value='2'/>
      <enumerator name='GISEL_IR_HIDDEN' value='3'/>
      <enumerator name='GISEL_IR_CONSTANT' value='4'/>
      <enumerator name='GISEL_IR_ALWAYSINLINE' value='5'/>
      <enumerator name='GISEL_IR_NOINLINE' value='6'/>
      <enumerator name='GISEL_IR_OPTNONE' value='7'/>
      <enumerator name='GISEL_IR_NORETURN' value='8'/>
      <enumerator name='GISEL_IR_SIGNEXT' value='9'/>
      <enumerator name='GISEL_IR_ZEROEXT' value='10'/>
      <enumerator name='GISEL_IR_INREG' value='11'/>
      <enumerator name='GISEL_IR_NUW' value='12'/>
      <enumerator name='GISEL_IR_NSW' value='13'/>
      <enumerator name='GISEL_IR_EXACT' value='14'/>
      <enumerator name='GISEL_IR_INBOUNDS' value='15'/>
      <enumerator name='GISEL_IR_FAST' value='16'/>
      <enumerator name='GISEL_IR_VOLATILE' value='17'/>
      <enumerator name='GISEL_IR_BYVAL' value='18'/>
      <enumerator name='GISEL_IR_SRET' value='19'/>
    </enum-decl>
    <enum-decl name='gisel_ir_condition' id='cbbcb7e4'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_FCMP_FALSE' value='0'/>
      <enumerator name='GISEL_FCMP_OEQ' value='1'/>
      <enumerator name='GISEL_FCMP_OGT' value='2'/>
      <enumerator name='GISEL_FCMP_OGE' value='3'/>
      <enumerator name='GISEL_FCMP_OLT' value='4'/>
      <enumerator name='GISEL_FCMP_OLE' value='5'/>
      <enumerator name='GISEL_FCMP_ONE' value='6'/>
      <enumerator name='GISEL_FCMP_ORD' value='7'/>
      <enumerator name='GISEL_FCMP_UNO' value='8'/>
      <enumerator name='GISEL_FCMP_UEQ' value='9'/>
      <enumerator name='GISEL_FCMP_UGT' value='10'/>
      <enumerator name='GISEL_FCMP_UGE' value='11'/>
      <enumerator name='GISEL_FCMP_ULT' value='12'/>
      <enumerator name='GISEL_FCMP_ULE' value='13'/>
      <enumerator name='GISEL_FCMP_UNE' value='14'/>
      <enumerator name='GISEL_FCMP_TRUE' value='15'/>
      <enumerator name='GISEL_ICMP_EQ' value='32'/>
      <enumerator name='GISEL_ICMP_NE' value='33'/>
      <enumerator name='GISEL_ICMP_UGT' value='34'/>
      <enumerator name='GISEL_ICMP_UGE' value='35'/>
      <enumerator name='GISEL_ICMP_ULT' value='36'/>
      <enumerator name='GISEL_ICMP_ULE' value='37'/>
      <enumerator name='GISEL_ICMP_SGT' value='38'/>
      <enumerator name='GISEL_ICMP_SGE' value='39'/>
      <enumerator name='GISEL_ICMP_SLT' value='40'/>
      <enumerator name='GISEL_ICMP_SLE' value='41'/>
    </enum-decl>
    <enum-decl name='gisel_ir_ordering' id='1920851b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_IR_UNORDERED' value='1'/>
      <enumerator name='GISEL_IR_MONOTONIC' value='2'/>
      <enumerator name='GISEL_IR_ACQUIRE' value='4'/>
      <enumerator name='GISEL_IR_RELEASE' value='5'/>
      <enumerator name='GISEL_IR_ACQ_REL' value='6'/>
      <enumerator name='GISEL_IR_SEQ_CST' value='7'/>
    </enum-decl>
    <enum-decl name='gisel_language' id='d07e1267'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_LANGUAGE_DEFAULT' value='0'/>
      <enumerator name='GISEL_LANGUAGE_IR' value='1'/>
      <enumerator name='GISEL_LANGUAGE_MIR' value='2'/>
    </enum-decl>
    <enum-decl name='gisel_moment' id='3ebd5589'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_BEFORE_PASS' value='0'/>
      <enumerator name='GISEL_AFTER_PASS' value='1'/>
      <enumerator name='GISEL_AFTER_PIPELINE' value='2'/>
    </enum-decl>
    <enum-decl name='gisel_operand_kind' id='05c44d9d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_OPERAND_OTHER' value='0'/>
      <enumerator name='GISEL_OPERAND_USE' value='1'/>
      <enumerator name='GISEL_OPERAND_DEF' value='2'/>
      <enumerator name='GISEL_OPERAND_IMMEDIATE' value='3'/>
      <enumerator name='GISEL_OPERAND_CONDITION' value='4'/>
      <enumerator name='GISEL_OPERAND_BLOCK' value='5'/>
      <enumerator name='GISEL_OPERAND_STACK' value='6'/>
      <enumerator name='GISEL_OPERAND_GLOBAL' value='7'/>
      <enumerator name='GISEL_OPERAND_EXTERNAL' value='8'/>
    </enum-decl>
    <enum-decl name='gisel_optimization' id='b4ecc100'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_OPTIMIZATION_DEFAULT' value='0'/>
      <enumerator name='GISEL_O0' value='1'/>
      <enumerator name='GISEL_O1' value='2'/>
      <enumerator name='GISEL_O2' value='3'/>
      <enumerator name='GISEL_O3' value='4'/>
    </enum-decl>
    <enum-decl name='gisel_proof_basis' id='7a9aa6ec'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_REWRITTEN' value='0'/>
      <enumerator name='GISEL_ALREADY_LEGAL' value='1'/>
      <enumerator name='GISEL_LIBRARY_CALL' value='2'/>
      <enumerator name='GISEL_HOOK' value='3'/>
    </enum-decl>
    <enum-decl name='gisel_proof_kind' id='b747a460'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_PROVE_LEGALIZATION' value='1'/>
      <enumerator name='GISEL_PROVE_COMBINES' value='2'/>
      <enumerator name='GISEL_PROVE_PATTERNS' value='4'/>
    </enum-decl>
    <enum-decl name='gisel_reduction' id='21f60786'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_REDUCE_IR_REFERENCES' value='0'/>
      <enumerator name='GISEL_REDUCE_EXITS' value='1'/>
      <enumerator name='GISEL_REDUCE_BRANCHES' value='2'/>
      <enumerator name='GISEL_REDUCE_BLOCKS' value='3'/>
      <enumerator name='GISEL_REDUCE_INSTRUCTIONS' value='4'/>
      <enumerator name='GISEL_REDUCE_RESULTS' value='5'/>
      <enumerator name='GISEL_REDUCE_OPERANDS' value='6'/>
    </enum-decl>
    <enum-decl name='gisel_severity' id='f79e816e'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_ERROR' value='0'/>
      <enumerator name='GISEL_WARNING' value='1'/>
      <enumerator name='GISEL_NOTE' value='2'/>
    </enum-decl>
    <enum-decl name='gisel_stream' id='dfa99b69'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_STDOUT' value='1'/>
      <enumerator name='GISEL_STDERR' value='2'/>
    </enum-decl>
    <enum-decl name='gisel_verdict' id='ef8f6d3a'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_PROVED' value='0'/>
      <enumerator name='GISEL_TESTED' value='1'/>
      <enumerator name='GISEL_REFUTED' value='2'/>
      <enumerator name='GISEL_SKIPPED' value='3'/>
    </enum-decl>
    <enum-decl name='gisel_view' id='397f160c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='GISEL_VIEW_BODY' value='0'/>
      <enumerator name='GISEL_VIEW_DOT' value='1'/>
    </enum-decl>
    <array-type-def dimensions='1' type-id='11db1d65' size-in-bits='192' id='3ab0642d'>
      <subrange length='3' type-id='f0981eeb' id='56f209d2'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='95e97e5e'/>
    <class-decl name='gisel_access' size-in-bits='256' is-struct='yes' visibility='default' id='c5db3786'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='11db1d65' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='alignment' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='is_volatile' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='200'>
        <var-decl name='is_atomic' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_bpf_map_options' size-in-bits='384' is-struct='yes' visibility='default' id='a88689e4'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='type' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='max_entries' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='flags' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='key' type-id='96cd63b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='value' type-id='96cd63b6' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='inner_map' type-id='e9906f73' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_code_line' size-in-bits='256' is-struct='yes' visibility='default' id='3cb85210'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='line' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='column' type-id='f0981eec' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_code_relocation' size-in-bits='320' is-struct='yes' visibility='default' id='ee728a28'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='section' type-id='ffb49036' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='type' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='symbol' type-id='109f45a5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='addend' type-id='9da381c4' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_code_section' size-in-bits='320' is-struct='yes' visibility='default' id='85e9851d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes' type-id='9f7200cf' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='alignment' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='is_loaded' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='264'>
        <var-decl name='is_writable' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='272'>
        <var-decl name='is_executable' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_code_symbol' size-in-bits='384' is-struct='yes' visibility='default' id='43090b12'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='section' type-id='ffb49036' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='offset' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='frame_size' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='is_defined' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='328'>
        <var-decl name='is_function' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='336'>
        <var-decl name='is_global' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='344'>
        <var-decl name='is_weak' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='is_common' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_compare_options' size-in-bits='640' is-struct='yes' visibility='default' id='ec68f5d2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='program' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='machines' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='machine_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='optimization' type-id='07033b4c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='entry' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='arguments' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='argument_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='step_limit' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='as_html' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_context_options' size-in-bits='320' is-struct='yes' visibility='default' id='1c164f4e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='diagnose' type-id='f3839857' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='allocate' type-id='0bc7c9b4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='release' type-id='debb4ee8' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_convention' size-in-bits='448' is-struct='yes' visibility='default' id='27d298b3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='arguments' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='results' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stack_pointer' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='call' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='indirect_call' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='ret' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_diagnostic' size-in-bits='384' is-struct='yes' visibility='default' id='762087d3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='severity' type-id='b4ad035a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='file' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='line' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='column' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='message' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_global' size-in-bits='384' is-struct='yes' visibility='default' id='a600e023'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='section' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='alignment' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='is_function' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='328'>
        <var-decl name='is_defined' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='336'>
        <var-decl name='is_constant' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='344'>
        <var-decl name='is_local' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_instruction_description' size-in-bits='384' is-struct='yes' visibility='default' id='1187e125'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='operands' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='syntax' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bits' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='bytes' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='means' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_module_options' size-in-bits='576' is-struct='yes' visibility='default' id='06a2f299'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='triple' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='cpu' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='attributes' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='optimization' type-id='07033b4c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='language' type-id='fe1a5fe3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='stack_size' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='352'>
        <var-decl name='small_code_model' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='rules' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='target' type-id='4f7084f5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='read_source_files' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='520'>
        <var-decl name='position_independent' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='528'>
        <var-decl name='function_sections' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='536'>
        <var-decl name='data_sections' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='omit_unreachable_traps' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_operand' size-in-bits='320' is-struct='yes' visibility='default' id='fa1ca8a1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='kind' type-id='febe93c1' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='reg' type-id='c4b07fd8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='number' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='block' type-id='e8e39da5' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='is_implicit' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_output' size-in-bits='256' is-struct='yes' visibility='default' id='dee274c1'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='format' type-id='9210e0ba' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='write' type-id='ad1921a0' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_pipeline_options' size-in-bits='832' is-struct='yes' visibility='default' id='3a661aab'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='start_before' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='start_after' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='stop_before' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='stop_after' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='is_empty' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='328'>
        <var-decl name='verify' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='336'>
        <var-decl name='skip_legality_check' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='344'>
        <var-decl name='measure_time' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='observe' type-id='ff9f880a' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='verify_semantics' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='bisect_limit' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='bisects' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='712'>
        <var-decl name='debugify' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='736'>
        <var-decl name='fallback' type-id='c7f710f3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='bank_mode' type-id='76b92753' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_proof' size-in-bits='704' is-struct='yes' visibility='default' id='888310ba'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='opcode' type-id='0ea8220f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='opcode_name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='width' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='224'>
        <var-decl name='verdict' type-id='6989d67e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='instruction_count' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='288'>
        <var-decl name='refused_count' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='explanation' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='number' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='total' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='kind' type-id='9242e93c' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='544'>
        <var-decl name='basis' type-id='9578fc80' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='type_name' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_prove_options' size-in-bits='832' is-struct='yes' visibility='default' id='f0547ee3'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='opcodes' type-id='daa6ec8f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='opcode_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='widths' type-id='5b2fd8e8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='width_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='solve' type-id='f31b951b' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='report' type-id='b7f4bb38' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='kinds' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='words' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='word_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='wants' type-id='8e618528' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_query' size-in-bits='576' is-struct='yes' visibility='default' id='40372888'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='opcode' type-id='0ea8220f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='types' type-id='3ab0642d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='memory_type' type-id='11db1d65' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='alignment_bits' type-id='8f92235e' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='ordering' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='failure_ordering' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_run_options' size-in-bits='640' is-struct='yes' visibility='default' id='546a1dac'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='entry' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='arguments' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='argument_count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='step_limit' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='output' type-id='745b553f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='trace' type-id='8102f025' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='input' type-id='38cab634' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_run_result' size-in-bits='320' is-struct='yes' visibility='default' id='e5c3191b'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='has_exited' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='steps' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='text' type-id='80f4b756' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_simulator_options' size-in-bits='640' is-struct='yes' visibility='default' id='62a22bcf'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cpu' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='stack_size' type-id='f0981eec' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='step_limit' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='seed' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='user' type-id='eaa32e2f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='output' type-id='745b553f' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='trace' type-id='8102f025' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='rules' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='input' type-id='38cab634' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_stack_object' size-in-bits='384' is-struct='yes' visibility='default' id='fd544c6e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='80f4b756' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='alignment' type-id='9c313c2d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='offset' type-id='9da381c4' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='is_fixed' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='328'>
        <var-decl name='is_spill_slot' type-id='c894953d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='336'>
        <var-decl name='is_variable_sized' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_table_options' size-in-bits='256' is-struct='yes' visibility='default' id='95fe849d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='size' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='words' type-id='13956559' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='as_html' type-id='c894953d' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='gisel_type_list' size-in-bits='128' is-struct='yes' visibility='default' id='2185690d'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='types' type-id='7a4ab56d' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='count' type-id='b59d7dce' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5e' id='0c9942d2'/>
    <typedef-decl name='__uint32_t' type-id='f0981eec' id='62f1140c'/>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' id='8910171f'/>
    <typedef-decl name='__uint8_t' type-id='002ac4a6' id='c51d6389'/>
    <typedef-decl name='gisel_access' type-id='c5db3786' id='cd14ae73'/>
    <typedef-decl name='gisel_action_function' type-id='a8dcf4f7' id='6e337080'/>
    <typedef-decl name='gisel_bank_mode' type-id='7228eb9f' id='76b92753'/>
    <typedef-decl name='gisel_block' type-id='aa0e6945' id='9dccebaa'/>
    <typedef-decl name='gisel_bpf_map_options' type-id='a88689e4' id='d2ff53bb'/>
    <typedef-decl name='gisel_code' type-id='15986dc9' id='0147766c'/>
    <typedef-decl name='gisel_code_line' type-id='3cb85210' id='1127b013'/>
    <typedef-decl name='gisel_code_relocation' type-id='ee728a28' id='1217230b'/>
    <typedef-decl name='gisel_code_section' type-id='85e9851d' id='af945428'/>
    <typedef-decl name='gisel_code_symbol' type-id='43090b12' id='8eff8bbd'/>
    <typedef-decl name='gisel_compare_options' type-id='ec68f5d2' id='7a51aa31'/>
    <typedef-decl name='gisel_context' type-id='459b6d0f' id='5eab00e4'/>
    <typedef-decl name='gisel_context_options' type-id='1c164f4e' id='d0567679'/>
    <typedef-decl name='gisel_convention' type-id='27d298b3' id='4a568bba'/>
    <typedef-decl name='gisel_diagnostic' type-id='762087d3' id='b7737386'/>
    <typedef-decl name='gisel_fallback' type-id='bc6f897f' id='c7f710f3'/>
    <typedef-decl name='gisel_format' type-id='e67f752e' id='9210e0ba'/>
    <typedef-decl name='gisel_function' type-id='fba7bbf4' id='96ef5391'/>
    <typedef-decl name='gisel_global' type-id='a600e023' id='d8654406'/>
    <typedef-decl name='gisel_host_function' type-id='365e8edf' id='fa33c940'/>
    <typedef-decl name='gisel_instruction' type-id='6f5a3d04' id='d065bda7'/>
    <typedef-decl name='gisel_instruction_description' type-id='1187e125' id='1db119c2'/>
    <typedef-decl name='gisel_ir' type-id='a631f157' id='72fdc89a'/>
    <typedef-decl name='gisel_ir_attribute' type-id='0b491869' id='fd0d9995'/>
    <typedef-decl name='gisel_ir_block' type-id='e21ca629' id='f429ad10'/>
    <typedef-decl name='gisel_ir_condition' type-id='cbbcb7e4' id='e0176fc8'/>
    <typedef-decl name='gisel_ir_ordering' type-id='1920851b' id='2b0373ef'/>
    <typedef-decl name='gisel_ir_type' type-id='e28429d0' id='d6cb3b67'/>
    <typedef-decl name='gisel_ir_value' type-id='57d02c29' id='15340654'/>
    <typedef-decl name='gisel_language' type-id='d07e1267' id='fe1a5fe3'/>
    <typedef-decl name='gisel_module' type-id='a996c0c4' id='b6ef0775'/>
    <typedef-decl name='gisel_module_options' type-id='06a2f299' id='9d1bd4d0'/>
    <typedef-decl name='gisel_moment' type-id='3ebd5589' id='1818aa45'/>
    <typedef-decl name='gisel_mutation' type-id='eb478ca3' id='96ba51ca'/>
    <typedef-decl name='gisel_mutation_function' type-id='9acd1688' id='56a2b8af'/>
    <typedef-decl name='gisel_opcode' type-id='f0981eec' id='0ea8220f'/>
    <typedef-decl name='gisel_operand' type-id='fa1ca8a1' id='00a86516'/>
    <typedef-decl name='gisel_operand_kind' type-id='05c44d9d' id='febe93c1'/>
    <typedef-decl name='gisel_optimization' type-id='b4ecc100' id='07033b4c'/>
    <typedef-decl name='gisel_output' type-id='dee274c1' id='3891c9dc'/>
    <typedef-decl name='gisel_pass_function' type-id='d87552df' id='d13ebbd1'/>
    <typedef-decl name='gisel_pipeline' type-id='134f5d0a' id='51bbddab'/>
    <typedef-decl name='gisel_pipeline_options' type-id='3a661aab' id='236f9562'/>
    <typedef-decl name='gisel_predicate' type-id='1ec4a0f5' id='6ca246a6'/>
    <typedef-decl name='gisel_predicate_function' type-id='fb3465f8' id='3351b5db'/>
    <typedef-decl name='gisel_proof' type-id='888310ba' id='258b2b21'/>
    <typedef-decl name='gisel_proof_basis' type-id='7a9aa6ec' id='9578fc80'/>
    <typedef-decl name='gisel_proof_kind' type-id='b747a460' id='9242e93c'/>
    <typedef-decl name='gisel_prove_options' type-id='f0547ee3' id='923b82e0'/>
    <typedef-decl name='gisel_query' type-id='40372888' id='4f220d6b'/>
    <typedef-decl name='gisel_reduction' type-id='21f60786' id='d974d5ba'/>
    <typedef-decl name='gisel_register' type-id='8f92235e' id='c4b07fd8'/>
    <typedef-decl name='gisel_rule_set' type-id='6f3a650d' id='ccc78a94'/>
    <typedef-decl name='gisel_rules' type-id='16d70c53' id='898a41a8'/>
    <typedef-decl name='gisel_rules_function' type-id='f4a96ed2' id='3b32ae99'/>
    <typedef-decl name='gisel_run_options' type-id='546a1dac' id='00973563'/>
    <typedef-decl name='gisel_run_result' type-id='e5c3191b' id='dcd6498e'/>
    <typedef-decl name='gisel_severity' type-id='f79e816e' id='b4ad035a'/>
    <typedef-decl name='gisel_simulator' type-id='a763a056' id='e1643d25'/>
    <typedef-decl name='gisel_simulator_options' type-id='62a22bcf' id='47f0d980'/>
    <typedef-decl name='gisel_stack_object' type-id='fd544c6e' id='e93886df'/>
    <typedef-decl name='gisel_stream' type-id='dfa99b69' id='702aba1d'/>
    <typedef-decl name='gisel_table_options' type-id='95fe849d' id='d6c2afb6'/>
    <typedef-decl name='gisel_target' type-id='95c1bbb5' id='8ae5e130'/>
    <typedef-decl name='gisel_type' type-id='9c313c2d' id='11db1d65'/>
    <typedef-decl name='gisel_type_list' type-id='2185690d' id='cb071a1a'/>
    <typedef-decl name='gisel_verdict' type-id='ef8f6d3a' id='6989d67e'/>
    <typedef-decl name='gisel_view' type-id='397f160c' id='a3a96f30'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='size_t' type-id='f0981eeb' id='b59d7dce'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' id='8f92235e'/>
    <typedef-decl name='uint64_t' type-id='8910171f' id='9c313c2d'/>
    <typedef-decl name='uint8_t' type-id='c51d6389' id='b96825af'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <type-decl name='unsigned char' size-in-bits='8' id='002ac4a6'/>
    <type-decl name='unsigned int' size-in-bits='32' id='f0981eec'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='f0981eeb'/>
    <pointer-type-def type-id='bd87c53e' size-in-bits='64' id='b7f4bb38'/>
    <pointer-type-def type-id='5c15e3d6' size-in-bits='64' id='8e618528'/>
    <pointer-type-def type-id='0a27ccae' size-in-bits='64' id='ad1921a0'/>
    <pointer-type-def type-id='c894953d' size-in-bits='64' id='d8e6b335'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' id='26a90f95'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <pointer-type-def type-id='c2efb16f' size-in-bits='64' id='f31b951b'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <qualified-type-def type-id='cd14ae73' const='yes' id='301354c3'/>
    <pointer-type-def type-id='301354c3' size-in-bits='64' id='976eaacb'/>
    <qualified-type-def type-id='a88689e4' const='yes' id='8122068b'/>
    <qualified-type-def type-id='d2ff53bb' const='yes' id='8122068c'/>
    <pointer-type-def type-id='8122068b' size-in-bits='64' id='e9906f73'/>
    <pointer-type-def type-id='8122068c' size-in-bits='64' id='e9906f74'/>
    <qualified-type-def type-id='0147766c' const='yes' id='2889b23c'/>
    <pointer-type-def type-id='2889b23c' size-in-bits='64' id='e6c358a2'/>
    <qualified-type-def type-id='1127b013' const='yes' id='07446163'/>
    <pointer-type-def type-id='07446163' size-in-bits='64' id='b9a525eb'/>
    <qualified-type-def type-id='1217230b' const='yes' id='c7efe65b'/>
    <pointer-type-def type-id='c7efe65b' size-in-bits='64' id='2fa7c3e3'/>
    <qualified-type-def type-id='af945428' const='yes' id='d789a898'/>
    <pointer-type-def type-id='d789a898' size-in-bits='64' id='ffb49036'/>
    <qualified-type-def type-id='8eff8bbd' const='yes' id='f87afecd'/>
    <pointer-type-def type-id='f87afecd' size-in-bits='64' id='109f45a5'/>
    <qualified-type-def type-id='7a51aa31' const='yes' id='e47012e1'/>
    <pointer-type-def type-id='e47012e1' size-in-bits='64' id='676d9591'/>
    <qualified-type-def type-id='5eab00e4' const='yes' id='672c5cb4'/>
    <pointer-type-def type-id='672c5cb4' size-in-bits='64' id='08d5ccba'/>
    <qualified-type-def type-id='d0567679' const='yes' id='b7648e09'/>
    <pointer-type-def type-id='b7648e09' size-in-bits='64' id='d64bc119'/>
    <qualified-type-def type-id='4a568bba' const='yes' id='2b034a4a'/>
    <pointer-type-def type-id='2b034a4a' size-in-bits='64' id='162e1520'/>
    <qualified-type-def type-id='b7737386' const='yes' id='3c4fa196'/>
    <pointer-type-def type-id='3c4fa196' size-in-bits='64' id='ad5b9af4'/>
    <qualified-type-def type-id='1db119c2' const='yes' id='d8265f72'/>
    <pointer-type-def type-id='d8265f72' size-in-bits='64' id='9c681788'/>
    <qualified-type-def type-id='9d1bd4d0' const='yes' id='a8ade840'/>
    <pointer-type-def type-id='a8ade840' size-in-bits='64' id='f3c4dede'/>
    <qualified-type-def type-id='96ba51ca' const='yes' id='6cf02bfa'/>
    <pointer-type-def type-id='6cf02bfa' size-in-bits='64' id='4e14f870'/>
    <qualified-type-def type-id='0ea8220f' const='yes' id='7c0b36bf'/>
    <pointer-type-def type-id='7c0b36bf' size-in-bits='64' id='daa6ec8f'/>
    <qualified-type-def type-id='00a86516' const='yes' id='e374e086'/>
    <pointer-type-def type-id='e374e086' size-in-bits='64' id='bcfdaec4'/>
    <qualified-type-def type-id='3891c9dc' const='yes' id='ca982f4c'/>
    <pointer-type-def type-id='ca982f4c' size-in-bits='64' id='53929d92'/>
    <qualified-type-def type-id='51bbddab' const='yes' id='ac31513b'/>
    <pointer-type-def type-id='ac31513b' size-in-bits='64' id='22a29dc3'/>
    <qualified-type-def type-id='236f9562' const='yes' id='52d7e932'/>
    <pointer-type-def type-id='52d7e932' size-in-bits='64' id='81e3f0c8'/>
    <qualified-type-def type-id='6ca246a6' const='yes' id='ec9b0a36'/>
    <pointer-type-def type-id='ec9b0a36' size-in-bits='64' id='9410ea14'/>
    <qualified-type-def type-id='9410ea14' const='yes' id='aa75345f'/>
    <pointer-type-def type-id='aa75345f' size-in-bits='64' id='cb81942f'/>
    <qualified-type-def type-id='258b2b21' const='yes' id='661b1cd1'/>
    <pointer-type-def type-id='661b1cd1' size-in-bits='64' id='b7ae9f21'/>
    <qualified-type-def type-id='923b82e0' const='yes' id='ef1d1370'/>
    <pointer-type-def type-id='ef1d1370' size-in-bits='64' id='c4c576ae'/>
    <qualified-type-def type-id='4f220d6b' const='yes' id='747941db'/>
    <pointer-type-def type-id='747941db' size-in-bits='64' id='4be2ce63'/>
    <qualified-type-def type-id='c4b07fd8' const='yes' id='3f6591e8'/>
    <pointer-type-def type-id='3f6591e8' size-in-bits='64' id='8ee47466'/>
    <qualified-type-def type-id='00973563' const='yes' id='25c85353'/>
    <pointer-type-def type-id='25c85353' size-in-bits='64' id='f35b677b'/>
    <qualified-type-def type-id='e1643d25' const='yes' id='fc251a55'/>
    <pointer-type-def type-id='fc251a55' size-in-bits='64' id='6d68b5ed'/>
    <qualified-type-def type-id='47f0d980' const='yes' id='c4325bf0'/>
    <pointer-type-def type-id='c4325bf0' size-in-bits='64' id='b546982e'/>
    <qualified-type-def type-id='d6c2afb6' const='yes' id='c0282986'/>
    <pointer-type-def type-id='c0282986' size-in-bits='64' id='2b3999c4'/>
    <qualified-type-def type-id='11db1d65' const='yes' id='02d8ccd5'/>
    <pointer-type-def type-id='02d8ccd5' size-in-bits='64' id='7a4ab56d'/>
    <qualified-type-def type-id='cb071a1a' const='yes' id='df34e34a'/>
    <pointer-type-def type-id='df34e34a' size-in-bits='64' id='c041f020'/>
    <qualified-type-def type-id='9da381c4' const='yes' id='f07b7694'/>
    <pointer-type-def type-id='f07b7694' size-in-bits='64' id='505bed1a'/>
    <qualified-type-def type-id='9c313c2d' const='yes' id='c3b7ba7d'/>
    <pointer-type-def type-id='c3b7ba7d' size-in-bits='64' id='713a56f5'/>
    <qualified-type-def type-id='b96825af' const='yes' id='2b61797f'/>
    <pointer-type-def type-id='2b61797f' size-in-bits='64' id='9f7200cf'/>
    <qualified-type-def type-id='f0981eec' const='yes' id='20f5f452'/>
    <pointer-type-def type-id='20f5f452' size-in-bits='64' id='5b2fd8e8'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='cd14ae73' size-in-bits='64' id='7a27090c'/>
    <pointer-type-def type-id='6e337080' size-in-bits='64' id='2d766ed3'/>
    <pointer-type-def type-id='9dccebaa' size-in-bits='64' id='e8e39da5'/>
    <pointer-type-def type-id='0147766c' size-in-bits='64' id='ff7ef2d1'/>
    <pointer-type-def type-id='5eab00e4' size-in-bits='64' id='a2ff6c87'/>
    <pointer-type-def type-id='96ef5391' size-in-bits='64' id='a9282782'/>
    <pointer-type-def type-id='d8654406' size-in-bits='64' id='6ecf25c3'/>
    <pointer-type-def type-id='fa33c940' size-in-bits='64' id='953470a3'/>
    <pointer-type-def type-id='d065bda7' size-in-bits='64' id='1e3acb92'/>
    <pointer-type-def type-id='72fdc89a' size-in-bits='64' id='569ff51f'/>
    <pointer-type-def type-id='f429ad10' size-in-bits='64' id='eaeff191'/>
    <qualified-type-def type-id='eaeff191' const='yes' id='1511456e'/>
    <pointer-type-def type-id='1511456e' size-in-bits='64' id='6e300a0c'/>
    <pointer-type-def type-id='d6cb3b67' size-in-bits='64' id='96cd63b6'/>
    <qualified-type-def type-id='96cd63b6' const='yes' id='f40e1ea9'/>
    <pointer-type-def type-id='f40e1ea9' size-in-bits='64' id='b53a0839'/>
    <pointer-type-def type-id='15340654' size-in-bits='64' id='46630af1'/>
    <qualified-type-def type-id='46630af1' const='yes' id='1c101c4e'/>
    <pointer-type-def type-id='1c101c4e' size-in-bits='64' id='915cb16c'/>
    <pointer-type-def type-id='b6ef0775' size-in-bits='64' id='7ecf7be2'/>
    <pointer-type-def type-id='56a2b8af' size-in-bits='64' id='9a8e832a'/>
    <pointer-type-def type-id='d13ebbd1' size-in-bits='64' id='be6dd9c0'/>
    <pointer-type-def type-id='51bbddab' size-in-bits='64' id='96d1c188'/>
    <pointer-type-def type-id='3351b5db' size-in-bits='64' id='364254f0'/>
    <pointer-type-def type-id='ccc78a94' size-in-bits='64' id='28310aad'/>
    <pointer-type-def type-id='898a41a8' size-in-bits='64' id='9b6efb83'/>
    <pointer-type-def type-id='3b32ae99' size-in-bits='64' id='b4340c3a'/>
    <pointer-type-def type-id='dcd6498e' size-in-bits='64' id='15bdbf7b'/>
    <pointer-type-def type-id='e1643d25' size-in-bits='64' id='bebfa0ac'/>
    <pointer-type-def type-id='e93886df' size-in-bits='64' id='588fe114'/>
    <pointer-type-def type-id='8ae5e130' size-in-bits='64' id='4f7084f5'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='b59d7dce' size-in-bits='64' id='78c01427'/>
    <pointer-type-def type-id='f7fec5ea' size-in-bits='64' id='38cab634'/>
    <pointer-type-def type-id='f0981eec' size-in-bits='64' id='807869d3'/>
    <pointer-type-def type-id='fda39aa9' size-in-bits='64' id='8102f025'/>
    <pointer-type-def type-id='09050afb' size-in-bits='64' id='f3839857'/>
    <pointer-type-def type-id='a4d3cef0' size-in-bits='64' id='ff9f880a'/>
    <pointer-type-def type-id='16497eab' size-in-bits='64' id='745b553f'/>
    <pointer-type-def type-id='c039af2e' size-in-bits='64' id='debb4ee8'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <pointer-type-def type-id='3b757b4a' size-in-bits='64' id='0bc7c9b4'/>
    <class-decl name='gisel_block' is-struct='yes' visibility='default' is-declaration-only='yes' id='aa0e6945'/>
    <class-decl name='gisel_code' is-struct='yes' visibility='default' is-declaration-only='yes' id='15986dc9'/>
    <class-decl name='gisel_context' is-struct='yes' visibility='default' is-declaration-only='yes' id='459b6d0f'/>
    <class-decl name='gisel_function' is-struct='yes' visibility='default' is-declaration-only='yes' id='fba7bbf4'/>
    <class-decl name='gisel_instruction' is-struct='yes' visibility='default' is-declaration-only='yes' id='6f5a3d04'/>
    <class-decl name='gisel_ir' is-struct='yes' visibility='default' is-declaration-only='yes' id='a631f157'/>
    <class-decl name='gisel_ir_block' is-struct='yes' visibility='default' is-declaration-only='yes' id='e21ca629'/>
    <class-decl name='gisel_ir_type' is-struct='yes' visibility='default' is-declaration-only='yes' id='e28429d0'/>
    <class-decl name='gisel_ir_value' is-struct='yes' visibility='default' is-declaration-only='yes' id='57d02c29'/>
    <class-decl name='gisel_module' is-struct='yes' visibility='default' is-declaration-only='yes' id='a996c0c4'/>
    <class-decl name='gisel_mutation' is-struct='yes' visibility='default' is-declaration-only='yes' id='eb478ca3'/>
    <class-decl name='gisel_pipeline' is-struct='yes' visibility='default' is-declaration-only='yes' id='134f5d0a'/>
    <class-decl name='gisel_predicate' is-struct='yes' visibility='default' is-declaration-only='yes' id='1ec4a0f5'/>
    <class-decl name='gisel_rule_set' is-struct='yes' visibility='default' is-declaration-only='yes' id='6f3a650d'/>
    <class-decl name='gisel_rules' is-struct='yes' visibility='default' is-declaration-only='yes' id='16d70c53'/>
    <class-decl name='gisel_simulator' is-struct='yes' visibility='default' is-declaration-only='yes' id='a763a056'/>
    <class-decl name='gisel_target' is-struct='yes' visibility='default' is-declaration-only='yes' id='95c1bbb5'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='gisel_function_stack_object' mangled-name='gisel_function_stack_object' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_function_stack_object'>
      <parameter type-id='a9282782'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='588fe114'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_instruction_access' mangled-name='gisel_instruction_access' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_access'>
      <parameter type-id='1e3acb92'/>
      <parameter type-id='7a27090c'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_instruction_fail' mangled-name='gisel_instruction_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_fail'>
      <parameter type-id='1e3acb92'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_module_global' mangled-name='gisel_module_global' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_global'>
      <parameter type-id='7ecf7be2'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6ecf25c3'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_module_prove' mangled-name='gisel_module_prove' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_prove'>
      <parameter type-id='7ecf7be2'/>
      <parameter type-id='c4c576ae'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_module_reduce' mangled-name='gisel_module_reduce' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_reduce'>
      <parameter type-id='7ecf7be2'/>
      <parameter type-id='d974d5ba'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='78c01427'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_module_run' mangled-name='gisel_module_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_run'>
      <parameter type-id='7ecf7be2'/>
      <parameter type-id='f35b677b'/>
      <parameter type-id='15bdbf7b'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_module_write' mangled-name='gisel_module_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_write'>
      <parameter type-id='7ecf7be2'/>
      <parameter type-id='53929d92'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_pipeline_add' mangled-name='gisel_pipeline_add' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_pipeline_add'>
      <parameter type-id='96d1c188'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_pipeline_insert' mangled-name='gisel_pipeline_insert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_pipeline_insert'>
      <parameter type-id='96d1c188'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_pipeline_register' mangled-name='gisel_pipeline_register' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_pipeline_register'>
      <parameter type-id='96d1c188'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='be6dd9c0'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_pipeline_run' mangled-name='gisel_pipeline_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_pipeline_run'>
      <parameter type-id='96d1c188'/>
      <parameter type-id='7ecf7be2'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_pipeline_stream' mangled-name='gisel_pipeline_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_pipeline_stream'>
      <parameter type-id='96d1c188'/>
      <parameter type-id='7ecf7be2'/>
      <parameter type-id='53929d92'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_register_constant' mangled-name='gisel_register_constant' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_constant'>
      <parameter type-id='a9282782'/>
      <parameter type-id='c4b07fd8'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_register_is_physical' mangled-name='gisel_register_is_physical' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_is_physical'>
      <parameter type-id='a9282782'/>
      <parameter type-id='c4b07fd8'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_add_combine' mangled-name='gisel_rules_add_combine' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_add_combine'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_add_instruction' mangled-name='gisel_rules_add_instruction' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_add_instruction'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9c681788'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_add_pattern' mangled-name='gisel_rules_add_pattern' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_add_pattern'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_check' mangled-name='gisel_rules_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_check'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='53929d92'/>
      <parameter type-id='78c01427'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_compare' mangled-name='gisel_rules_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_compare'>
      <parameter type-id='a2ff6c87'/>
      <parameter type-id='676d9591'/>
      <parameter type-id='53929d92'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_disable' mangled-name='gisel_rules_disable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_disable'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_dump' mangled-name='gisel_rules_dump' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_dump'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='53929d92'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_explain' mangled-name='gisel_rules_explain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_explain'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='53929d92'/>
      <parameter type-id='d8e6b335'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_have_feature' mangled-name='gisel_rules_have_feature' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_have_feature'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_list' mangled-name='gisel_rules_list' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_list'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='53929d92'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_read' mangled-name='gisel_rules_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_read'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_read_file' mangled-name='gisel_rules_read_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_read_file'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_start_counting' mangled-name='gisel_rules_start_counting' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_start_counting'>
      <parameter type-id='9b6efb83'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_table' mangled-name='gisel_rules_table' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_table'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='2b3999c4'/>
      <parameter type-id='53929d92'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_trace' mangled-name='gisel_rules_trace' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_trace'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='53929d92'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_trace_pass' mangled-name='gisel_rules_trace_pass' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_trace_pass'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='53929d92'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_rules_write_counts' mangled-name='gisel_rules_write_counts' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_write_counts'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='53929d92'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_simulator_add_module' mangled-name='gisel_simulator_add_module' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_add_module'>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='7ecf7be2'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_simulator_add_object' mangled-name='gisel_simulator_add_object' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_add_object'>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_simulator_call' mangled-name='gisel_simulator_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_call'>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='505bed1a'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='cb785ebf'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_simulator_define' mangled-name='gisel_simulator_define' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_define'>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='953470a3'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_simulator_read' mangled-name='gisel_simulator_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_read'>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_simulator_run' mangled-name='gisel_simulator_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_run'>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='15bdbf7b'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_simulator_write' mangled-name='gisel_simulator_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_write'>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_target_add_class' mangled-name='gisel_target_add_class' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_add_class'>
      <parameter type-id='4f7084f5'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_target_add_combine' mangled-name='gisel_target_add_combine' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_add_combine'>
      <parameter type-id='4f7084f5'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_target_add_instruction' mangled-name='gisel_target_add_instruction' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_add_instruction'>
      <parameter type-id='4f7084f5'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_target_add_mapping' mangled-name='gisel_target_add_mapping' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_add_mapping'>
      <parameter type-id='4f7084f5'/>
      <parameter type-id='0ea8220f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_target_add_pattern' mangled-name='gisel_target_add_pattern' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_add_pattern'>
      <parameter type-id='4f7084f5'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_target_add_selector' mangled-name='gisel_target_add_selector' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_add_selector'>
      <parameter type-id='4f7084f5'/>
      <parameter type-id='0ea8220f'/>
      <parameter type-id='2d766ed3'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_target_set_convention' mangled-name='gisel_target_set_convention' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_set_convention'>
      <parameter type-id='4f7084f5'/>
      <parameter type-id='162e1520'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_target_set_copy_cost' mangled-name='gisel_target_set_copy_cost' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_set_copy_cost'>
      <parameter type-id='4f7084f5'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_target_set_rules' mangled-name='gisel_target_set_rules' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_set_rules'>
      <parameter type-id='4f7084f5'/>
      <parameter type-id='b4340c3a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='c894953d'/>
    </function-decl>
    <function-decl name='gisel_code_file' mangled-name='gisel_code_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_code_file'>
      <parameter type-id='e6c358a2'/>
      <parameter type-id='78c01427'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_context_error' mangled-name='gisel_context_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_context_error'>
      <parameter type-id='08d5ccba'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_function_name' mangled-name='gisel_function_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_function_name'>
      <parameter type-id='a9282782'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_function_text' mangled-name='gisel_function_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_function_text'>
      <parameter type-id='a9282782'/>
      <parameter type-id='a3a96f30'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_ir_text' mangled-name='gisel_ir_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_text'>
      <parameter type-id='569ff51f'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_opcode_name' mangled-name='gisel_opcode_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_opcode_name'>
      <parameter type-id='a9282782'/>
      <parameter type-id='0ea8220f'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_pipeline_time' mangled-name='gisel_pipeline_time' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_pipeline_time'>
      <parameter type-id='22a29dc3'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='7408d286'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_register_bank' mangled-name='gisel_register_bank' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_bank'>
      <parameter type-id='a9282782'/>
      <parameter type-id='c4b07fd8'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_register_class' mangled-name='gisel_register_class' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_class'>
      <parameter type-id='a9282782'/>
      <parameter type-id='c4b07fd8'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_register_name' mangled-name='gisel_register_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_name'>
      <parameter type-id='a9282782'/>
      <parameter type-id='c4b07fd8'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_version' mangled-name='gisel_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_version'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='gisel_code_find_line' mangled-name='gisel_code_find_line' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_code_find_line'>
      <parameter type-id='109f45a5'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='b9a525eb'/>
    </function-decl>
    <function-decl name='gisel_code_relocation_at' mangled-name='gisel_code_relocation_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_code_relocation_at'>
      <parameter type-id='e6c358a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='2fa7c3e3'/>
    </function-decl>
    <function-decl name='gisel_code_section_at' mangled-name='gisel_code_section_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_code_section_at'>
      <parameter type-id='e6c358a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='ffb49036'/>
    </function-decl>
    <function-decl name='gisel_code_find_symbol' mangled-name='gisel_code_find_symbol' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_code_find_symbol'>
      <parameter type-id='e6c358a2'/>
      <parameter type-id='80f4b756'/>
      <return type-id='109f45a5'/>
    </function-decl>
    <function-decl name='gisel_code_symbol_at' mangled-name='gisel_code_symbol_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_code_symbol_at'>
      <parameter type-id='e6c358a2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='109f45a5'/>
    </function-decl>
    <function-decl name='gisel_change_element_count_to' mangled-name='gisel_change_element_count_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_change_element_count_to'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='4e14f870'/>
    </function-decl>
    <function-decl name='gisel_change_element_size_to' mangled-name='gisel_change_element_size_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_change_element_size_to'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='4e14f870'/>
    </function-decl>
    <function-decl name='gisel_change_element_to' mangled-name='gisel_change_element_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_change_element_to'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='4e14f870'/>
    </function-decl>
    <function-decl name='gisel_change_to' mangled-name='gisel_change_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_change_to'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='4e14f870'/>
    </function-decl>
    <function-decl name='gisel_more_elements_to_next_pow2_mutation' mangled-name='gisel_more_elements_to_next_pow2_mutation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_more_elements_to_next_pow2_mutation'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='4e14f870'/>
    </function-decl>
    <function-decl name='gisel_mutation_callback' mangled-name='gisel_mutation_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_mutation_callback'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a8e832a'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='4e14f870'/>
    </function-decl>
    <function-decl name='gisel_scalarize_mutation' mangled-name='gisel_scalarize_mutation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_scalarize_mutation'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <return type-id='4e14f870'/>
    </function-decl>
    <function-decl name='gisel_widen_scalar_or_elt_to_next_multiple_of' mangled-name='gisel_widen_scalar_or_elt_to_next_multiple_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_widen_scalar_or_elt_to_next_multiple_of'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='4e14f870'/>
    </function-decl>
    <function-decl name='gisel_widen_scalar_or_elt_to_next_pow2_mutation' mangled-name='gisel_widen_scalar_or_elt_to_next_pow2_mutation' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_widen_scalar_or_elt_to_next_pow2_mutation'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='4e14f870'/>
    </function-decl>
    <function-decl name='gisel_all' mangled-name='gisel_all' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_all'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='cb81942f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_any' mangled-name='gisel_any' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_any'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='cb81942f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_atomic_ordering_at_least_or_stronger_than' mangled-name='gisel_atomic_ordering_at_least_or_stronger_than' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_atomic_ordering_at_least_or_stronger_than'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='80f4b756'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_element_type_is' mangled-name='gisel_element_type_is' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_element_type_is'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_is_pointer' mangled-name='gisel_is_pointer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_is_pointer'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_is_pointer_vector' mangled-name='gisel_is_pointer_vector' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_is_pointer_vector'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_is_scalar' mangled-name='gisel_is_scalar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_is_scalar'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_is_vector' mangled-name='gisel_is_vector' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_is_vector'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_larger_than' mangled-name='gisel_larger_than' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_larger_than'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_mem_is_aligned' mangled-name='gisel_mem_is_aligned' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_mem_is_aligned'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_mem_size_at_most' mangled-name='gisel_mem_size_at_most' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_mem_size_at_most'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_mem_size_in_bytes_not_pow2' mangled-name='gisel_mem_size_in_bytes_not_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_mem_size_in_bytes_not_pow2'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_mem_size_not_byte_size_pow2' mangled-name='gisel_mem_size_not_byte_size_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_mem_size_not_byte_size_pow2'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_num_elements_not_pow2' mangled-name='gisel_num_elements_not_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_num_elements_not_pow2'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_pred_not' mangled-name='gisel_pred_not' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_pred_not'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='9410ea14'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_predicate_callback' mangled-name='gisel_predicate_callback' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_predicate_callback'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='364254f0'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_same_size' mangled-name='gisel_same_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_same_size'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_scalar_narrower_than' mangled-name='gisel_scalar_narrower_than' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_scalar_narrower_than'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_scalar_or_elt_narrower_than' mangled-name='gisel_scalar_or_elt_narrower_than' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_scalar_or_elt_narrower_than'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_scalar_or_elt_size_not_pow2' mangled-name='gisel_scalar_or_elt_size_not_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_scalar_or_elt_size_not_pow2'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_scalar_or_elt_wider_than' mangled-name='gisel_scalar_or_elt_wider_than' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_scalar_or_elt_wider_than'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_scalar_wider_than' mangled-name='gisel_scalar_wider_than' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_scalar_wider_than'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_size_is' mangled-name='gisel_size_is' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_size_is'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_size_not_multiple_of' mangled-name='gisel_size_not_multiple_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_size_not_multiple_of'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_size_not_pow2' mangled-name='gisel_size_not_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_size_not_pow2'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_smaller_than' mangled-name='gisel_smaller_than' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_smaller_than'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_type_in_set' mangled-name='gisel_type_in_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_type_in_set'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_type_is' mangled-name='gisel_type_is' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_type_is'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_type_is_not' mangled-name='gisel_type_is_not' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_type_is_not'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_type_pair_and_mem_desc_in_set' mangled-name='gisel_type_pair_and_mem_desc_in_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_type_pair_and_mem_desc_in_set'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_type_pair_in_set' mangled-name='gisel_type_pair_in_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_type_pair_in_set'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_type_tuple_in_set' mangled-name='gisel_type_tuple_in_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_type_tuple_in_set'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_vector_element_count_is_greater_than' mangled-name='gisel_vector_element_count_is_greater_than' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_vector_element_count_is_greater_than'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_vector_element_count_is_less_than_or_equal_to' mangled-name='gisel_vector_element_count_is_less_than_or_equal_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_vector_element_count_is_less_than_or_equal_to'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9410ea14'/>
    </function-decl>
    <function-decl name='gisel_block_create' mangled-name='gisel_block_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_block_create'>
      <parameter type-id='a9282782'/>
      <parameter type-id='e8e39da5'/>
      <return type-id='e8e39da5'/>
    </function-decl>
    <function-decl name='gisel_block_next' mangled-name='gisel_block_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_block_next'>
      <parameter type-id='e8e39da5'/>
      <return type-id='e8e39da5'/>
    </function-decl>
    <function-decl name='gisel_block_split' mangled-name='gisel_block_split' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_block_split'>
      <parameter type-id='1e3acb92'/>
      <return type-id='e8e39da5'/>
    </function-decl>
    <function-decl name='gisel_block_successor' mangled-name='gisel_block_successor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_block_successor'>
      <parameter type-id='e8e39da5'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='e8e39da5'/>
    </function-decl>
    <function-decl name='gisel_function_first_block' mangled-name='gisel_function_first_block' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_function_first_block'>
      <parameter type-id='a9282782'/>
      <return type-id='e8e39da5'/>
    </function-decl>
    <function-decl name='gisel_instruction_block' mangled-name='gisel_instruction_block' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_block'>
      <parameter type-id='1e3acb92'/>
      <return type-id='e8e39da5'/>
    </function-decl>
    <function-decl name='gisel_module_compile' mangled-name='gisel_module_compile' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_compile'>
      <parameter type-id='7ecf7be2'/>
      <parameter type-id='9210e0ba'/>
      <return type-id='ff7ef2d1'/>
    </function-decl>
    <function-decl name='gisel_context_create' mangled-name='gisel_context_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_context_create'>
      <parameter type-id='d64bc119'/>
      <return type-id='a2ff6c87'/>
    </function-decl>
    <function-decl name='gisel_block_function' mangled-name='gisel_block_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_block_function'>
      <parameter type-id='e8e39da5'/>
      <return type-id='a9282782'/>
    </function-decl>
    <function-decl name='gisel_module_function' mangled-name='gisel_module_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_function'>
      <parameter type-id='7ecf7be2'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='a9282782'/>
    </function-decl>
    <function-decl name='gisel_block_first_instruction' mangled-name='gisel_block_first_instruction' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_block_first_instruction'>
      <parameter type-id='e8e39da5'/>
      <return type-id='1e3acb92'/>
    </function-decl>
    <function-decl name='gisel_block_last_instruction' mangled-name='gisel_block_last_instruction' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_block_last_instruction'>
      <parameter type-id='e8e39da5'/>
      <return type-id='1e3acb92'/>
    </function-decl>
    <function-decl name='gisel_instruction_insert' mangled-name='gisel_instruction_insert' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_insert'>
      <parameter type-id='e8e39da5'/>
      <parameter type-id='1e3acb92'/>
      <parameter type-id='0ea8220f'/>
      <parameter type-id='bcfdaec4'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='976eaacb'/>
      <return type-id='1e3acb92'/>
    </function-decl>
    <function-decl name='gisel_instruction_next' mangled-name='gisel_instruction_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_next'>
      <parameter type-id='1e3acb92'/>
      <return type-id='1e3acb92'/>
    </function-decl>
    <function-decl name='gisel_instruction_previous' mangled-name='gisel_instruction_previous' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_previous'>
      <parameter type-id='1e3acb92'/>
      <return type-id='1e3acb92'/>
    </function-decl>
    <function-decl name='gisel_register_def' mangled-name='gisel_register_def' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_def'>
      <parameter type-id='a9282782'/>
      <parameter type-id='c4b07fd8'/>
      <return type-id='1e3acb92'/>
    </function-decl>
    <function-decl name='gisel_ir_create' mangled-name='gisel_ir_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_create'>
      <parameter type-id='a2ff6c87'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f3c4dede'/>
      <return type-id='569ff51f'/>
    </function-decl>
    <function-decl name='gisel_ir_block_create' mangled-name='gisel_ir_block_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_block_create'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='80f4b756'/>
      <return type-id='eaeff191'/>
    </function-decl>
    <function-decl name='gisel_ir_current_block' mangled-name='gisel_ir_current_block' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_current_block'>
      <parameter type-id='569ff51f'/>
      <return type-id='eaeff191'/>
    </function-decl>
    <function-decl name='gisel_ir_array_type' mangled-name='gisel_ir_array_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_array_type'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='96cd63b6'/>
    </function-decl>
    <function-decl name='gisel_ir_float_type' mangled-name='gisel_ir_float_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_float_type'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='f0981eec'/>
      <return type-id='96cd63b6'/>
    </function-decl>
    <function-decl name='gisel_ir_function_type' mangled-name='gisel_ir_function_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_function_type'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='b53a0839'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <return type-id='96cd63b6'/>
    </function-decl>
    <function-decl name='gisel_ir_int_type' mangled-name='gisel_ir_int_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_int_type'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='f0981eec'/>
      <return type-id='96cd63b6'/>
    </function-decl>
    <function-decl name='gisel_ir_pointer_type' mangled-name='gisel_ir_pointer_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_pointer_type'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='f0981eec'/>
      <return type-id='96cd63b6'/>
    </function-decl>
    <function-decl name='gisel_ir_struct_type' mangled-name='gisel_ir_struct_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_struct_type'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='b53a0839'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='c894953d'/>
      <return type-id='96cd63b6'/>
    </function-decl>
    <function-decl name='gisel_ir_type_of' mangled-name='gisel_ir_type_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_type_of'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <return type-id='96cd63b6'/>
    </function-decl>
    <function-decl name='gisel_ir_vector_type' mangled-name='gisel_ir_vector_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_vector_type'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='96cd63b6'/>
    </function-decl>
    <function-decl name='gisel_ir_void_type' mangled-name='gisel_ir_void_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_void_type'>
      <parameter type-id='569ff51f'/>
      <return type-id='96cd63b6'/>
    </function-decl>
    <function-decl name='gisel_bpf_call_helper' mangled-name='gisel_bpf_call_helper' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_bpf_call_helper'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='915cb16c'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_bpf_function' mangled-name='gisel_bpf_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_bpf_function'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_bpf_kfunc' mangled-name='gisel_bpf_kfunc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_bpf_kfunc'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_bpf_map' mangled-name='gisel_bpf_map' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_bpf_map'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='e9906f74'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_aggregate' mangled-name='gisel_ir_aggregate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_aggregate'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='915cb16c'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_alloca' mangled-name='gisel_ir_alloca' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_alloca'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_asm' mangled-name='gisel_ir_asm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_asm'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_atomicrmw' mangled-name='gisel_ir_atomicrmw' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_atomicrmw'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='0ea8220f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_binary' mangled-name='gisel_ir_binary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_binary'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='0ea8220f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_blockaddress' mangled-name='gisel_ir_blockaddress' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_blockaddress'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='eaeff191'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_bytes' mangled-name='gisel_ir_bytes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_bytes'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_call' mangled-name='gisel_ir_call' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_call'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='915cb16c'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_call_indirect' mangled-name='gisel_ir_call_indirect' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_call_indirect'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='915cb16c'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_callbr' mangled-name='gisel_ir_callbr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_callbr'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='915cb16c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='6e300a0c'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_cast' mangled-name='gisel_ir_cast' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_cast'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='0ea8220f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='96cd63b6'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_cmpxchg' mangled-name='gisel_ir_cmpxchg' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_cmpxchg'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_compare' mangled-name='gisel_ir_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_compare'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='e0176fc8'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_extractelement' mangled-name='gisel_ir_extractelement' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_extractelement'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_extractvalue' mangled-name='gisel_ir_extractvalue' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_extractvalue'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='8f92235e'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_fence' mangled-name='gisel_ir_fence' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_fence'>
      <parameter type-id='569ff51f'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_float' mangled-name='gisel_ir_float' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_float'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_fneg' mangled-name='gisel_ir_fneg' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_fneg'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_freeze' mangled-name='gisel_ir_freeze' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_freeze'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_function' mangled-name='gisel_ir_function' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_function'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='96cd63b6'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_getelementptr' mangled-name='gisel_ir_getelementptr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_getelementptr'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='915cb16c'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_global' mangled-name='gisel_ir_global' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_global'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='96cd63b6'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_insertelement' mangled-name='gisel_ir_insertelement' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_insertelement'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_insertvalue' mangled-name='gisel_ir_insertvalue' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_insertvalue'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='8f92235e'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_int' mangled-name='gisel_ir_int' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_int'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='9da381c4'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_intrinsic' mangled-name='gisel_ir_intrinsic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_intrinsic'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='915cb16c'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_invoke' mangled-name='gisel_ir_invoke' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_invoke'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='915cb16c'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='eaeff191'/>
      <parameter type-id='eaeff191'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_landingpad' mangled-name='gisel_ir_landingpad' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_landingpad'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_load' mangled-name='gisel_ir_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_load'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_memcpy' mangled-name='gisel_ir_memcpy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_memcpy'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_memmove' mangled-name='gisel_ir_memmove' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_memmove'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_memset' mangled-name='gisel_ir_memset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_memset'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_named' mangled-name='gisel_ir_named' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_named'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_parameter' mangled-name='gisel_ir_parameter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_parameter'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_phi' mangled-name='gisel_ir_phi' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_phi'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_poison' mangled-name='gisel_ir_poison' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_poison'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_select' mangled-name='gisel_ir_select' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_select'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_shufflevector' mangled-name='gisel_ir_shufflevector' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_shufflevector'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_store' mangled-name='gisel_ir_store' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_store'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_string' mangled-name='gisel_ir_string' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_string'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_switch' mangled-name='gisel_ir_switch' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_switch'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='eaeff191'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_va_arg' mangled-name='gisel_ir_va_arg' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_va_arg'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='46630af1'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_wide_int' mangled-name='gisel_ir_wide_int' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_wide_int'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='713a56f5'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_ir_zero' mangled-name='gisel_ir_zero' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_zero'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <return type-id='46630af1'/>
    </function-decl>
    <function-decl name='gisel_function_module' mangled-name='gisel_function_module' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_function_module'>
      <parameter type-id='a9282782'/>
      <return type-id='7ecf7be2'/>
    </function-decl>
    <function-decl name='gisel_ir_to_module' mangled-name='gisel_ir_to_module' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_to_module'>
      <parameter type-id='569ff51f'/>
      <return type-id='7ecf7be2'/>
    </function-decl>
    <function-decl name='gisel_module_map_file' mangled-name='gisel_module_map_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_map_file'>
      <parameter type-id='a2ff6c87'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f3c4dede'/>
      <return type-id='7ecf7be2'/>
    </function-decl>
    <function-decl name='gisel_module_read' mangled-name='gisel_module_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_read'>
      <parameter type-id='a2ff6c87'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='f3c4dede'/>
      <return type-id='7ecf7be2'/>
    </function-decl>
    <function-decl name='gisel_module_read_file' mangled-name='gisel_module_read_file' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_read_file'>
      <parameter type-id='a2ff6c87'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f3c4dede'/>
      <return type-id='7ecf7be2'/>
    </function-decl>
    <function-decl name='gisel_instruction_opcode' mangled-name='gisel_instruction_opcode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_opcode'>
      <parameter type-id='1e3acb92'/>
      <return type-id='0ea8220f'/>
    </function-decl>
    <function-decl name='gisel_opcode_named' mangled-name='gisel_opcode_named' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_opcode_named'>
      <parameter type-id='a9282782'/>
      <parameter type-id='80f4b756'/>
      <return type-id='0ea8220f'/>
    </function-decl>
    <function-decl name='gisel_rules_opcode_named' mangled-name='gisel_rules_opcode_named' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_opcode_named'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <return type-id='0ea8220f'/>
    </function-decl>
    <function-decl name='gisel_instruction_operand' mangled-name='gisel_instruction_operand' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_operand'>
      <parameter type-id='1e3acb92'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='00a86516'/>
    </function-decl>
    <function-decl name='gisel_pipeline_create' mangled-name='gisel_pipeline_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_pipeline_create'>
      <parameter type-id='a2ff6c87'/>
      <parameter type-id='81e3f0c8'/>
      <return type-id='96d1c188'/>
    </function-decl>
    <function-decl name='gisel_instruction_compute' mangled-name='gisel_instruction_compute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_compute'>
      <parameter type-id='1e3acb92'/>
      <parameter type-id='0ea8220f'/>
      <parameter type-id='11db1d65'/>
      <parameter type-id='8ee47466'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='c4b07fd8'/>
    </function-decl>
    <function-decl name='gisel_instruction_constant' mangled-name='gisel_instruction_constant' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_constant'>
      <parameter type-id='1e3acb92'/>
      <parameter type-id='11db1d65'/>
      <parameter type-id='9da381c4'/>
      <return type-id='c4b07fd8'/>
    </function-decl>
    <function-decl name='gisel_register_create' mangled-name='gisel_register_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_create'>
      <parameter type-id='a9282782'/>
      <parameter type-id='11db1d65'/>
      <return type-id='c4b07fd8'/>
    </function-decl>
    <function-decl name='gisel_register_named' mangled-name='gisel_register_named' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_named'>
      <parameter type-id='a9282782'/>
      <parameter type-id='80f4b756'/>
      <return type-id='c4b07fd8'/>
    </function-decl>
    <function-decl name='gisel_rule_set_at' mangled-name='gisel_rule_set_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rule_set_at'>
      <parameter type-id='28310aad'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <return type-id='28310aad'/>
    </function-decl>
    <function-decl name='gisel_rules_for_opcodes' mangled-name='gisel_rules_for_opcodes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_for_opcodes'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='daa6ec8f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='28310aad'/>
    </function-decl>
    <function-decl name='gisel_when' mangled-name='gisel_when' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_when'>
      <parameter type-id='28310aad'/>
      <parameter type-id='c894953d'/>
      <return type-id='28310aad'/>
    </function-decl>
    <function-decl name='gisel_module_rules' mangled-name='gisel_module_rules' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_rules'>
      <parameter type-id='7ecf7be2'/>
      <return type-id='9b6efb83'/>
    </function-decl>
    <function-decl name='gisel_rules_at' mangled-name='gisel_rules_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_at'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <return type-id='9b6efb83'/>
    </function-decl>
    <function-decl name='gisel_simulator_create' mangled-name='gisel_simulator_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_create'>
      <parameter type-id='a2ff6c87'/>
      <parameter type-id='b546982e'/>
      <return type-id='bebfa0ac'/>
    </function-decl>
    <function-decl name='gisel_target_create' mangled-name='gisel_target_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_create'>
      <parameter type-id='a2ff6c87'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='4f7084f5'/>
    </function-decl>
    <function-decl name='gisel_register_type' mangled-name='gisel_register_type' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_type'>
      <parameter type-id='a9282782'/>
      <parameter type-id='c4b07fd8'/>
      <return type-id='11db1d65'/>
    </function-decl>
    <function-decl name='gisel_instruction_operand_count' mangled-name='gisel_instruction_operand_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_operand_count'>
      <parameter type-id='1e3acb92'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='gisel_register_use_count' mangled-name='gisel_register_use_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_use_count'>
      <parameter type-id='a9282782'/>
      <parameter type-id='c4b07fd8'/>
      <return type-id='b59d7dce'/>
    </function-decl>
    <function-decl name='gisel_ir_alignment_of' mangled-name='gisel_ir_alignment_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_alignment_of'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='gisel_ir_offset_of' mangled-name='gisel_ir_offset_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_offset_of'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='gisel_ir_size_of' mangled-name='gisel_ir_size_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_size_of'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='96cd63b6'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='gisel_simulator_address' mangled-name='gisel_simulator_address' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_address'>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='80f4b756'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='gisel_simulator_allocate' mangled-name='gisel_simulator_allocate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_allocate'>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='gisel_simulator_steps' mangled-name='gisel_simulator_steps' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_steps'>
      <parameter type-id='6d68b5ed'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='gisel_alias_action_definitions' mangled-name='gisel_alias_action_definitions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_alias_action_definitions'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='0ea8220f'/>
      <parameter type-id='0ea8220f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_align_num_elements_to' mangled-name='gisel_align_num_elements_to' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_align_num_elements_to'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_always_legal' mangled-name='gisel_always_legal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_always_legal'>
      <parameter type-id='28310aad'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_bitcast_if' mangled-name='gisel_bitcast_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_bitcast_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='4e14f870'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_block_add_successor' mangled-name='gisel_block_add_successor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_block_add_successor'>
      <parameter type-id='e8e39da5'/>
      <parameter type-id='e8e39da5'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_block_remove_successor' mangled-name='gisel_block_remove_successor' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_block_remove_successor'>
      <parameter type-id='e8e39da5'/>
      <parameter type-id='e8e39da5'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_bpf_set_license' mangled-name='gisel_bpf_set_license' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_bpf_set_license'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_clamp_max_num_elements' mangled-name='gisel_clamp_max_num_elements' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_clamp_max_num_elements'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_clamp_max_num_elements_strict' mangled-name='gisel_clamp_max_num_elements_strict' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_clamp_max_num_elements_strict'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_clamp_min_num_elements' mangled-name='gisel_clamp_min_num_elements' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_clamp_min_num_elements'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_clamp_num_elements' mangled-name='gisel_clamp_num_elements' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_clamp_num_elements'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <parameter type-id='11db1d65'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_clamp_scalar' mangled-name='gisel_clamp_scalar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_clamp_scalar'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <parameter type-id='11db1d65'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_clamp_scalar_or_elt' mangled-name='gisel_clamp_scalar_or_elt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_clamp_scalar_or_elt'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <parameter type-id='11db1d65'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_code_destroy' mangled-name='gisel_code_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_code_destroy'>
      <parameter type-id='ff7ef2d1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_context_destroy' mangled-name='gisel_context_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_context_destroy'>
      <parameter type-id='a2ff6c87'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_custom' mangled-name='gisel_custom' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_custom'>
      <parameter type-id='28310aad'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_custom_for' mangled-name='gisel_custom_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_custom_for'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_custom_for_cartesian_product' mangled-name='gisel_custom_for_cartesian_product' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_custom_for_cartesian_product'>
      <parameter type-id='28310aad'/>
      <parameter type-id='c041f020'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_custom_if' mangled-name='gisel_custom_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_custom_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_fewer_elements_if' mangled-name='gisel_fewer_elements_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_fewer_elements_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='4e14f870'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_function_erase_dead_code' mangled-name='gisel_function_erase_dead_code' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_function_erase_dead_code'>
      <parameter type-id='a9282782'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_instruction_erase' mangled-name='gisel_instruction_erase' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_erase'>
      <parameter type-id='1e3acb92'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_instruction_set_operand' mangled-name='gisel_instruction_set_operand' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_instruction_set_operand'>
      <parameter type-id='1e3acb92'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='00a86516'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_add_case' mangled-name='gisel_ir_add_case' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_add_case'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='eaeff191'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_add_incoming' mangled-name='gisel_ir_add_incoming' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_add_incoming'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='eaeff191'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_br' mangled-name='gisel_ir_br' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_br'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='eaeff191'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_br_if' mangled-name='gisel_ir_br_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_br_if'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='eaeff191'/>
      <parameter type-id='eaeff191'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_destroy' mangled-name='gisel_ir_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_destroy'>
      <parameter type-id='569ff51f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_enter' mangled-name='gisel_ir_enter' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_enter'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='eaeff191'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_indirectbr' mangled-name='gisel_ir_indirectbr' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_indirectbr'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='6e300a0c'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_resume' mangled-name='gisel_ir_resume' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_resume'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_ret' mangled-name='gisel_ir_ret' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_ret'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_set_alignment' mangled-name='gisel_ir_set_alignment' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_set_alignment'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_set_attribute' mangled-name='gisel_ir_set_attribute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_set_attribute'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='fd0d9995'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_set_initializer' mangled-name='gisel_ir_set_initializer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_set_initializer'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='46630af1'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_set_location' mangled-name='gisel_ir_set_location' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_set_location'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_set_name' mangled-name='gisel_ir_set_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_set_name'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_set_ordering' mangled-name='gisel_ir_set_ordering' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_set_ordering'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='2b0373ef'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_set_section' mangled-name='gisel_ir_set_section' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_set_section'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_set_type_attribute' mangled-name='gisel_ir_set_type_attribute' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_set_type_attribute'>
      <parameter type-id='569ff51f'/>
      <parameter type-id='46630af1'/>
      <parameter type-id='fd0d9995'/>
      <parameter type-id='96cd63b6'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_ir_unreachable' mangled-name='gisel_ir_unreachable' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_ir_unreachable'>
      <parameter type-id='569ff51f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_legal_for' mangled-name='gisel_legal_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_legal_for'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_legal_for_cartesian_product' mangled-name='gisel_legal_for_cartesian_product' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_legal_for_cartesian_product'>
      <parameter type-id='28310aad'/>
      <parameter type-id='c041f020'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_legal_for_type_with_any_imm' mangled-name='gisel_legal_for_type_with_any_imm' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_legal_for_type_with_any_imm'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_legal_for_types_with_mem_desc' mangled-name='gisel_legal_for_types_with_mem_desc' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_legal_for_types_with_mem_desc'>
      <parameter type-id='28310aad'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_legal_if' mangled-name='gisel_legal_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_legal_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_libcall' mangled-name='gisel_libcall' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_libcall'>
      <parameter type-id='28310aad'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_libcall_for' mangled-name='gisel_libcall_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_libcall_for'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_libcall_for_cartesian_product' mangled-name='gisel_libcall_for_cartesian_product' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_libcall_for_cartesian_product'>
      <parameter type-id='28310aad'/>
      <parameter type-id='c041f020'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_libcall_if' mangled-name='gisel_libcall_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_libcall_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_lower' mangled-name='gisel_lower' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_lower'>
      <parameter type-id='28310aad'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_lower_for' mangled-name='gisel_lower_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_lower_for'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4e14f870'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_lower_for_cartesian_product' mangled-name='gisel_lower_for_cartesian_product' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_lower_for_cartesian_product'>
      <parameter type-id='28310aad'/>
      <parameter type-id='c041f020'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_lower_if' mangled-name='gisel_lower_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_lower_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='4e14f870'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_lower_if_mem_size_not_byte_size_pow2' mangled-name='gisel_lower_if_mem_size_not_byte_size_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_lower_if_mem_size_not_byte_size_pow2'>
      <parameter type-id='28310aad'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_lower_if_mem_size_not_pow2' mangled-name='gisel_lower_if_mem_size_not_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_lower_if_mem_size_not_pow2'>
      <parameter type-id='28310aad'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_max_scalar' mangled-name='gisel_max_scalar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_max_scalar'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_max_scalar_elt_same_as_if' mangled-name='gisel_max_scalar_elt_same_as_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_max_scalar_elt_same_as_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_max_scalar_if' mangled-name='gisel_max_scalar_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_max_scalar_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_max_scalar_or_elt' mangled-name='gisel_max_scalar_or_elt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_max_scalar_or_elt'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_max_scalar_same_as' mangled-name='gisel_max_scalar_same_as' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_max_scalar_same_as'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_min_scalar' mangled-name='gisel_min_scalar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_min_scalar'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_min_scalar_elt_same_as_if' mangled-name='gisel_min_scalar_elt_same_as_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_min_scalar_elt_same_as_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_min_scalar_if' mangled-name='gisel_min_scalar_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_min_scalar_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_min_scalar_or_elt' mangled-name='gisel_min_scalar_or_elt' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_min_scalar_or_elt'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_min_scalar_or_elt_if' mangled-name='gisel_min_scalar_or_elt_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_min_scalar_or_elt_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='11db1d65'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_min_scalar_same_as' mangled-name='gisel_min_scalar_same_as' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_min_scalar_same_as'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_module_destroy' mangled-name='gisel_module_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_module_destroy'>
      <parameter type-id='7ecf7be2'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_more_elements_if' mangled-name='gisel_more_elements_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_more_elements_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='4e14f870'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_more_elements_to_next_pow2' mangled-name='gisel_more_elements_to_next_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_more_elements_to_next_pow2'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_narrow_scalar' mangled-name='gisel_narrow_scalar' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_narrow_scalar'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='4e14f870'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_narrow_scalar_for' mangled-name='gisel_narrow_scalar_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_narrow_scalar_for'>
      <parameter type-id='28310aad'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='4e14f870'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_narrow_scalar_if' mangled-name='gisel_narrow_scalar_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_narrow_scalar_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='4e14f870'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_pipeline_destroy' mangled-name='gisel_pipeline_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_pipeline_destroy'>
      <parameter type-id='96d1c188'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_register_constrain' mangled-name='gisel_register_constrain' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_constrain'>
      <parameter type-id='a9282782'/>
      <parameter type-id='c4b07fd8'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_register_replace' mangled-name='gisel_register_replace' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_register_replace'>
      <parameter type-id='a9282782'/>
      <parameter type-id='c4b07fd8'/>
      <parameter type-id='c4b07fd8'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_rules_clear' mangled-name='gisel_rules_clear' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_clear'>
      <parameter type-id='9b6efb83'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_rules_extend' mangled-name='gisel_rules_extend' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_extend'>
      <parameter type-id='9b6efb83'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_rules_register_action' mangled-name='gisel_rules_register_action' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_rules_register_action'>
      <parameter type-id='9b6efb83'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='2d766ed3'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_scalar_same_size_as' mangled-name='gisel_scalar_same_size_as' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_scalar_same_size_as'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_scalarize' mangled-name='gisel_scalarize' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_scalarize'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_scalarize_if' mangled-name='gisel_scalarize_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_scalarize_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_simulator_destroy' mangled-name='gisel_simulator_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_destroy'>
      <parameter type-id='bebfa0ac'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_simulator_fail' mangled-name='gisel_simulator_fail' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_simulator_fail'>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_target_destroy' mangled-name='gisel_target_destroy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_target_destroy'>
      <parameter type-id='4f7084f5'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_unsupported' mangled-name='gisel_unsupported' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_unsupported'>
      <parameter type-id='28310aad'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_unsupported_for' mangled-name='gisel_unsupported_for' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_unsupported_for'>
      <parameter type-id='28310aad'/>
      <parameter type-id='7a4ab56d'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_unsupported_if' mangled-name='gisel_unsupported_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_unsupported_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_unsupported_if_mem_size_not_pow2' mangled-name='gisel_unsupported_if_mem_size_not_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_unsupported_if_mem_size_not_pow2'>
      <parameter type-id='28310aad'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_widen_scalar_if' mangled-name='gisel_widen_scalar_if' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_widen_scalar_if'>
      <parameter type-id='28310aad'/>
      <parameter type-id='9410ea14'/>
      <parameter type-id='4e14f870'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_widen_scalar_or_elt_to_next_pow2' mangled-name='gisel_widen_scalar_or_elt_to_next_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_widen_scalar_or_elt_to_next_pow2'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_widen_scalar_or_elt_to_next_pow2_or_min_size' mangled-name='gisel_widen_scalar_or_elt_to_next_pow2_or_min_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_widen_scalar_or_elt_to_next_pow2_or_min_size'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_widen_scalar_to_next_multiple_of' mangled-name='gisel_widen_scalar_to_next_multiple_of' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_widen_scalar_to_next_multiple_of'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_widen_scalar_to_next_pow2' mangled-name='gisel_widen_scalar_to_next_pow2' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_widen_scalar_to_next_pow2'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='gisel_widen_vector_elts_to_vector_min_size' mangled-name='gisel_widen_vector_elts_to_vector_min_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='gisel_widen_vector_elts_to_vector_min_size'>
      <parameter type-id='28310aad'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='f0981eec'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' id='bd87c53e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b7ae9f21'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='fb3465f8'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='4be2ce63'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='d87552df'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a9282782'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='a8dcf4f7'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='1e3acb92'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='5c15e3d6'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='0a27ccae'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='c894953d'/>
    </function-type>
    <function-type size-in-bits='64' id='c2efb16f'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-type>
    <function-type size-in-bits='64' id='365e8edf'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='bebfa0ac'/>
      <parameter type-id='505bed1a'/>
      <return type-id='9da381c4'/>
    </function-type>
    <function-type size-in-bits='64' id='f7fec5ea'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='26a90f95'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='b59d7dce'/>
    </function-type>
    <function-type size-in-bits='64' id='9acd1688'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='4be2ce63'/>
      <parameter type-id='807869d3'/>
      <return type-id='11db1d65'/>
    </function-type>
    <function-type size-in-bits='64' id='fda39aa9'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='09050afb'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='ad5b9af4'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='16497eab'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='702aba1d'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='a4d3cef0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='a9282782'/>
      <parameter type-id='1818aa45'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='f4a96ed2'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9b6efb83'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='c039af2e'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='eaa32e2f'/>
      <return type-id='48b5725f'/>
    </function-type>
    <function-type size-in-bits='64' id='3b757b4a'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <return type-id='eaa32e2f'/>
    </function-type>
  </abi-instr>
</abi-corpus>
