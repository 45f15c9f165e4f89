# RV64 with the Linux ABI: its registers, calls and objects. It extends the legalization rules, and
# instructions.yaml and patterns.yaml extend it in turn. hooks.h declares the C code that the files name. The sources are the RISC-V
# unprivileged ISA manual and the RISC-V ELF psABI.
extends: rules.yaml
data_layout: e-m:e-p:64:64-i64:64-i128:128-n32:64-S128
features:
  m: false
  a: false
  f: false
  d: {default: false, implies: f}
  zba: false
  zbb: false
  # The ABI. Without one of these, floats are passed in the widest registers that the machine has.
  lp64: false
  lp64f: {default: false, implies: f}
  lp64d: {default: false, implies: d}
  # These permit instructions that gisel never needs, or stand for what every RV64 machine has.
  i: false
  c: false
  relax: false
  zicsr: false
  zifencei: false
  zmmul: false
  zbkb: false
  zbs: false
  zicond: false
  unaligned-scalar-mem: false
cpus: {generic-rv64: [], generic: []}

constants:
  toward_zero: 1  # Rounding modes. A conversion that is always exact names the mode 0.
  dynamic: 7
  csr_frm: 2
  reads: 2        # The sets of a fence.
  writes: 1

classes:
  gpr:   {bank: gprb, bits: 64, holds_narrower: true, registers: x0..x31, invariant: [x0, x2, x3, x4], reserved: x1,
         
          assembly_names: [zero, ra, sp, gp, tp, t0..t2, s0, s1, a0..a7, s2..s11, t3..t6]}
  fpr32: {bank: fprb, bits: 32, registers: f0_f..f31_f, assembly_names: [ft0..ft7, fs0, fs1, fa0..fa7, fs2..fs11, ft8..ft11]}
  fpr64: {bank: fprb, bits: 64, registers: f0_d..f31_d, assembly_names: [ft0..ft7, fs0, fs1, fa0..fa7, fs2..fs11, ft8..ft11]}
  # A jump through x1 or x5 would be predicted as a return.
  gprjalr: {bank: gprb, bits: 64, registers: x6..x31}
  # The target of a tail call must survive the epilogue.
  gprtc: {bank: gprb, bits: 64, registers: [x6, x7, x10..x17, x28..x31]}
  gprnox0: {bank: gprb, bits: 64, registers: x1..x31} # llc writes this class.
  # The address of the running instruction, for a `means`. llc lists the rounding mode and the exception flags as operands.
  csr: {bits: 64, registers: [pc=253, frm, fflags]}

functions:
  # The low part is signed, so the high part is rounded to the nearest.
  high_part: (c) -> (c + 0x800) >> 12 & 0xfffff
  low_part: (c) -> sext(c, 12)

# The low part of a distance names the label of the AUIPC that has the high part. A call has both parts in one field.
target_flags:
  riscv-call:       {is: (distance) -> high_part(distance) << 12 | distance & 0xfff, is_relative: true}
  riscv-hi:         {is: (address) -> high_part(address), syntax: "%hi"}
  riscv-lo:         {is: (address) -> low_part(address), syntax: "%lo"}
  riscv-pcrel-hi:   {is: (distance) -> high_part(distance), syntax: "%pcrel_hi", is_relative: true}
  riscv-pcrel-lo:   {is: (distance) -> low_part(distance), syntax: "%pcrel_lo", needs_symbol: true, is_paired: true}
  riscv-got-hi:     {is: (distance) -> high_part(distance), syntax: "%got_pcrel_hi", needs_symbol: true,
                     is_in_got: true, is_relative: true}
  riscv-tprel-hi:   {is: (offset) -> high_part(offset), syntax: "%tprel_hi", is_thread_offset: true}
  riscv-tprel-lo:   {is: (offset) -> low_part(offset), syntax: "%tprel_lo", is_thread_offset: true}
  riscv-tls-got-hi: {is: (distance) -> high_part(distance), syntax: "%tls_ie_pcrel_hi",
                     is_thread_offset: true, is_in_got: true, is_relative: true}
  riscv-tls-gd-hi:  {is: (distance) -> high_part(distance), syntax: "%tls_gd_pcrel_hi", is_in_got: true, is_relative: true}

moves:
  gpr:   {copy: "ADDI(source, 0)", spill: "SD(source, slot, 0)", reload: "LD(slot, 0)",
          from: {fpr32: FMV_X_W(source), fpr64: FMV_X_D(source)}}
  fpr32: {copy: "FSGNJ_S(source, source)", spill: "FSW(source, slot, 0)", reload: "FLW(slot, 0)",
          from: {gpr: FMV_W_X(source)}}
  fpr64: {copy: "FSGNJ_D(source, source)", spill: "FSD(source, slot, 0)", reload: "FLD(slot, 0)",
          from: {gpr: FMV_D_X(source)}}

properties:
  function_alignment: 4
  stack_alignment: 16
  fewest_jump_table_cases: 5
  has_position_independent_code: true
  has_dynamic_linker: true
  has_quad_long_double: true
  float_fma_features: f
  double_fma_features: d
  is_partial: true
  float_environment_features: f
  refused_features: [e, reserve-x*] # They take registers away.
  takes_features_from_ir: true
  linux_features: +m,+a,+f,+d
  prepare_module: riscv_check_abi
  define_rules: riscv_define_rules
  prepare_selection: riscv_prepare_selection

convention:
  arguments: x10..x17
  results: [x10, x11]
  floats:
    - {when: [+f, -lp64], class_id: fpr32, arguments: f10_f..f17_f, results: [f10_f, f11_f], register_mask: csr_ilp32f_lp64f}
    - {when: [+d, -lp64], class_id: fpr64, arguments: f10_d..f17_d, results: [f10_d, f11_d],
       register_mask: csr_ilp32d_lp64d}
  callee_saved: [x8, x9, x18..x27]
  register_mask: csr_ilp32_lp64
  aligns_pairs: true
  most_parts_by_value: 2
  has_variadic_save_area: true
  trusts_extensions: true
  sign_extends_int: true
  makes_sibling_calls: true
  stack_pointer: x2
  frame_pointer: x8
  thread_pointer: x4
  zero_register: x0
  call: PseudoCALL
  call_flag: riscv-call
  indirect_call: PseudoCALLIndirect
  tail_call: PseudoTAIL
  indirect_tail_call: PseudoTAILIndirect
  defined_by_call: x2
  ret: PseudoRET

constraints:
  registers:
    - {letter: r, class_id: gprnox0}
    - {letter: f, class_id: fpr32, features: f}
    - {letter: f, class_id: fpr64, features: d}
  numbers:
    - {letter: I, least: -2048, most: 2047}
    - {letter: J, least: 0, most: 0}
    - {letter: K, least: 0, most: 31}
  offset_bits: offset
  base_only_letter: A

frame:
  return_address: x1
  add_immediate: ADDI
  add: ADD
  load_upper: LUI
  also_saved:
    - {when: [+f, -d, -lp64], registers: [f8_f, f9_f, f18_f..f27_f]}
    - {when: [+d, -lp64], registers: [f8_d, f9_d, f18_d..f27_d]}

codegen:
  jump_cost: 1
  merges_tails: true
  long_jump: PseudoLongJump
  opposite_branches: [{branch: BEQ, inverse: BNE}, {branch: BLT, inverse: BGE}, {branch: BLTU, inverse: BGEU}]
  optimize_selected: riscv_run_peepholes

output:
  unit: 4
  no_operation: PseudoNOP
  counts_from_start: true
  aligns_by_logarithm: true
  comment: "#"
  ignored_directive: .option
  elf_machine: 243
  has_explicit_addends: true
  has_stack_note: true
  has_section_groups: true
  data_relocations:
    - {size: 4, type: 1}
    - {size: 8, type: 2}
    - {size: 4, type: 57, is_relative: true}
    # gisel-run meets these in llc's objects: the halves of a difference, and marks for a linker that relaxes.
    - {size: 4, type: 35, accumulates: 1}
    - {size: 4, type: 39, accumulates: -1}
    - {size: 0, type: 32}
    - {size: 0, type: 43}
    - {size: 0, type: 51}
  dwarf_registers: [{class_id: gpr, first: 0}, {class_id: fpr64, first: 32}]
  has_line_tables: true
  options:
    # Assembly text has distances in bytes, so no assembler or linker may shorten an instruction.
    - {directive: .option norvc}
    - {directive: .option norelax}
    - {when: +m, directive: ".option arch, +m"}
    - {when: +a, directive: ".option arch, +a"}
    - {when: +f, directive: ".option arch, +f"}
    - {when: +d, directive: ".option arch, +d"}
    - {when: +zba, directive: ".option arch, +zba"}
    - {when: +zbb, directive: ".option arch, +zbb"}
    # The float ABI.
    - {when: [+f, -d, -lp64], elf_flags: 2}
    - {when: [+d, -lp64], elf_flags: 4}
