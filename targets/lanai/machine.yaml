# Lanai: its registers, calls and objects. instructions.yaml and patterns.yaml extend this file. hooks.h declares the C
# code that the files name. The legalization rules are in rules.c.
target: lanai
data_layout: E-m:e-p:32:32-i64:64-a:0:32-n32-S64
cpus: {generic: [], v11: []}

constants:
  always: 0                # The condition of an unconditional instruction; lanai.h has the others.
  plus: 0                  # The operation that joins the base and the offset of an address.
  relocation_split: 1      # R_LANAI_21
  relocation_split_word: 2 # R_LANAI_21_F
  relocation_branch: 3     # R_LANAI_25
  relocation_data: 4       # R_LANAI_32
  relocation_high: 5       # R_LANAI_HI16
  relocation_low: 6        # R_LANAI_LO16

subregisters: [sub_32]
classes:
  # MIR has registers of their own for the names that the machine gives to some numbers. r0 reads 0 and r1 reads -1.
  gpr: {bank: gprb, bits: 32, registers: [r0..r31, pc=2, sp=4, fp=5, rv=8, rr1=10, rr2=11, rca=15],
        invariant: [r0, r1, sp, fp], reserved: [pc, rr1, rr2, rca]}
  # The flags. Their number fits no field.
  ccr: {bits: 32, registers: sr=255}
  gpr_with_sub_32: {bank: gprb, bits: 32, registers: []} # llc writes this class.
target_flags:
  lanai-hi: (address) -> address >> 16 & 0xffff
  lanai-lo: (address) -> address & 0xffff

moves:
  gpr: {copy: "OR_I_LO(source, 0)", spill: "SW_RI(source, slot, 0, plus)", reload: "LDW_RI(slot, 0, plus)"}

properties:
  function_alignment: 4
  stack_alignment: 8
  fewest_jump_table_cases: 8
  has_conditional_moves: true
  define_rules: lanai_define_rules
  keeps_jump: lanai_keeps_jump
  simulator: lanai_simulator

# Only inreg and fastcc arguments take registers. A call preserves no register.
convention:
  arguments: [r6, r7, r18, r19]
  results: [rv, r9]
  needs_in_register: true
  returns_struct_pointer: true
  stack_pointer: sp
  frame_pointer: fp
  zero_register: r0
  ones_register: r1
  call: CALL
  indirect_call: CALLR
  tail_call: TAIL_CALL
  indirect_tail_call: TAIL_CALLR
  defined_by_call: sp
  ret: RET

constraints:
  registers: [{letter: r, class_id: gpr, detail: 1}]
  numbers:
    - {letter: I, least: -0x8000, most: 0x7fff}
    - {letter: J, least: 0, most: 0}
    - {letter: K, least: 0, most: 0xffff}
    - {letter: L, least: 0, most: 31}
    - {letter: M, least: -0x80000000, most: 0x7fffffff, zero_bits: 0xffff}
    - {letter: N, least: -(1 << 25), most: (1 << 25) - 1}
    - {letter: O, least: 0, most: 0}
  offset_bits: short_offset

codegen:
  jump_cost: 2        # With its delay slot.
  merges_tails: false # The tail is what fills the jump's delay slot.
  invert_branch: lanai_invert_branch
  optimize_selected: lanai_fold_compares
  lay_out_frame: lanai_lay_out_frame
  optimize_allocated: lanai_fold_increments
  fill_delay_slots: lanai_fill_delay_slots

output:
  unit: 4
  no_operation: NOP
  lower: lanai_lower_instruction
  comment: "!"
  register_prefix: "%"
  is_register_name: lanai_is_register_name
  is_reserved_word: lanai_is_reserved_word
  print_address: lanai_print_address
  elf_machine: 244
  has_explicit_addends: true
  has_stack_note: true
  has_section_groups: true
  data_relocations: [{size: 4, type: relocation_data}]
