# BPF: its cpus, registers, calls and objects. instructions.yaml and patterns.yaml extend this file, and bpfel.yaml and
# bpfeb.yaml extend those. hooks.h declares the C code that the files name. The legalization rules are in rules.c.
features:
  alu32: false                        # 32-bit values live in the w registers.
  dwarfris: false                     # Asks for DWARF without relocations between sections; gisel writes no DWARF.
  allows-misaligned-mem-access: false # A plain load or store needs no alignment.
cpus:
  generic: []
  v1: []
  v2: [v1]        # Jumps on "less".
  v3: [v2, alu32] # Jumps that compare 32 bits.
  v4: [v3]        # Signed division, sign extension, bswap, stores of constants, gotox, acquire and release.

constants:
  relocation_constant: 1 # R_BPF_64_64
  relocation_data64: 2   # R_BPF_64_ABS64
  relocation_data32: 3   # R_BPF_64_ABS32
  relocation_offset32: 4 # R_BPF_64_NODYLD32
  relocation_call: 10    # R_BPF_64_32

subregisters: [sub_32]
classes:
  # r10 is the frame pointer. r11 exists only in MIR, as the stack pointer that call frames pretend to move, so
  # its number fits no field.
  gpr:   {bank: gprb, bits: 64, registers: [r0..r10, r11=255], invariant: r10, reserved: r11}
  gpr32: {bank: gprb, bits: 32, registers: [w0..w10, w11=255], reserved: w11}
target_flags:
  bpf-core: (value) -> value # The global stands for a CO-RE constant; see core.h.

# Whatever its class, a value moves as 64 bits. The kernel's verifier may see a pointer in the value, and tracks the
# bounds of a number only through whole copies and spills. It also refuses to read a register that was never written.
moves:
  gpr: {copy: MOV_rr(source), spill: "STD(source, slot, 0)", reload: "LDD(slot, 0)", clear: MOV_ri(0)}

properties:
  default_cpu: v3
  function_alignment: 8
  stack_alignment: 16
  jump_table_features: v4
  fewest_jump_table_cases: 13
  has_position_independent_code: true # A program has no address of its own.
  has_small_stack: true
  lacks_library: true
  traps_when_unreachable: true
  trap_routine: __bpf_trap # Kernels before 6.16 lack it, so its symbol is weak.
  define_rules: bpf_define_rules
  is_relocated_offset: bpf_is_field_offset
  verifies_ranges: bpf_is_for_kernel
  prepare_module: bpf_prepare_module
  prepare_selection: bpf_prepare_selection
  intrinsics: bpf_intrinsics
  simulator: bpf_simulator

convention:
  arguments: r1..r5
  results: r0
  callee_saved: r6..r9
  half_word_class: gpr32
  half_word_features: alu32
  uses_argument_block: true
  forbids_undefined_registers: true
  is_register_only: bpf_is_in_kernel
  register_only_noun: a helper or kfunc
  call: JAL
  indirect_call: JALX
  calls_by_number: true
  defined_by_call: r11
  ret: RET

constraints:
  registers: [{letter: r, class_id: gpr, detail: 2}, {letter: w, class_id: gpr32, detail: 1, features: alu32}]
  offset_bits: offset
  addition: 59

codegen:
  jump_cost: 1
  merges_tails: true
  merge_guard: bpf_provenance_guard
  invert_branch: bpf_invert_branch
  optimize_selected: bpf_fold_relocations
  lay_out_frame: bpf_lay_out_frame
  relax_branches: bpf_relax_branches

output:
  unit: 8
  no_operation: NOP
  lower: bpf_lower_core_constant
  comment: "#"
  is_register_name: bpf_is_register_name
  is_reserved_word: bpf_is_reserved_word
  print_address: bpf_print_address
  elf_machine: 247
  data_relocation: bpf_data_relocation
  jump_table_section: .jumptables
  jump_table_prefix: BPF.JT.
  finish_object: btf_finish
