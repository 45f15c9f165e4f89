# The Motorola 68000, big-endian: arithmetic on bytes, words and longs, with an extend flag for chains.
# It multiplies and divides only words, and a word or long needs an even address; -mattr=+isa-68020 lifts both.
version: 2
target: m68k
data_layout: E-p:32:16:32-i32:16:32-n8:16:32
extends: generic
features:
  isa-68020: false
  isa-68881: false   # The floating-point coprocessor
  M68020: {default: false, implies: [isa-68020]}
  M68030: {default: false, implies: [M68020]}
  M68040: {default: false, implies: [M68030, isa-68881]}
costs: {G_MUL: 10, G_UMULH: 10, G_SMULH: 10, G_SDIV: 25, G_UDIV: 25, G_SREM: 25, G_UREM: 25}
sets:
  - ops: [G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER, G_ADD, G_SUB, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s8, s16, s32]

  - ops: [G_MUL, G_UDIV, G_SDIV, G_UREM, G_SREM, G_UMULH, G_SMULH]
    rules:
      - legal_for: [s16]
      - {legal_for: [s32], when: +isa-68020}
      - min_scalar: [0, s16]

  # scc makes a byte of a flag, and a shift reads only the low bits of its amount.
  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SADDO, G_SSUBO, G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32], [s8]]
      - clamp_scalar: [0, s8, s32]
      - widen_scalar_to_next_pow2: 0
      - clamp_scalar: [1, s8, s8]

  - ops: [G_ROTL, G_ROTR]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32], [s8]]
      - max_scalar_if: [{type_in_set: [0, [s8, s16, s32]]}, 1, s8]

  - ops: G_ICMP
    rules:
      - legal_for_cartesian_product: [[s8], [s8, s16, s32, p0]]

  - ops: G_SELECT
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32, p0], [s8]]

  - ops: G_BRCOND
    rules:
      - legal_for: [s8]

  - ops: [G_ZEXT, G_SEXT]
    rules:
      - legal_for: [[s16, s8], [s32, s8], [s32, s16]]

  # Alignments are in bits. A move leaves the rest of its register as it was, so no load extends.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_for_types_with_mem_desc: [[s8, p0, s8, 8], [s16, p0, s16, 16], [s32, p0, s32, 16], [p0, p0, p0, 16]]
      - legal_for_types_with_mem_desc: [[s16, p0, s8, 8], [s32, p0, s8, 8], [s32, p0, s16, 16]]
      - legal_for_types_with_mem_desc: [[s16, p0, s16, 8], [s32, p0, s16, 8], [s32, p0, s32, 8], [p0, p0, p0, 8]]
        when: +isa-68020

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT, G_FNEG, G_FABS]
    when: +isa-68881
    rules:
      - legal_for: [s32, s64]

  - ops: G_FCMP
    when: +isa-68881
    rules:
      - legal_for: [[s8, s32], [s8, s64]]
      - clamp_scalar: [0, s8, s8]

  - ops: [G_FPEXT, G_SITOFP]
    when: +isa-68881
    rules:
      - legal_for: [[s64, s32], [s32, s32]]

  - ops: [G_FPTRUNC, G_FPTOSI]
    when: +isa-68881
    rules:
      - legal_for: [[s32, s64], [s32, s32]]
