# MIPS32 release 2, big-endian: 32-bit registers without flags, an FPU, and with -mattr=+msa 128-bit vectors.
version: 2
target: mips
data_layout: E-p:32:32-i64:64-n32
extends: generic
features:
  mips32r2: true
  mips32r5: {default: false, implies: [mips32r2]}
  mips32r6: {default: false, implies: [mips32r5]}
  mips64: false
  msa: false
  soft-float: false
costs: {G_MUL: 3, G_UMULH: 4, G_SDIV: 35, G_UDIV: 35, G_SREM: 35, G_UREM: 35, G_FDIV: 17, G_FSQRT: 17}
sets:
  # A pair of FPU registers holds 64 bits.
  - ops: [G_IMPLICIT_DEF, G_PHI]
    rules:
      - legal_for: [s32, s64]
      - {legal_for: [v16s8, v8s16, v4s32, v2s64], when: +msa}

  - ops: [G_CONSTANT, G_FREEZE, G_CONSTANT_FOLD_BARRIER, G_UMULH, G_BRCOND]
    rules:
      - legal_for: [s32]
      - {legal_for: [s64], when: +mips64}

  - ops: [G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SDIV, G_UDIV, G_SREM, G_UREM]
    rules:
      - legal_for: [s32]
      - {legal_for: [s64], when: +mips64}
      - {legal_for: [v16s8, v8s16, v4s32, v2s64], when: +msa}

  # wsbh and a rotation.
  - ops: G_BSWAP
    when: +mips32r2
    rules:
      - legal_for: [s32]

  - ops: [G_SHL, G_LSHR, G_ASHR, G_CTLZ]
    rules:
      - legal_for: [[s32, s32]]
      - {legal_for: [[s64, s64]], when: +mips64}

  - ops: G_ROTR
    when: +mips32r2
    rules:
      - legal_for: [[s32, s32]]

  - ops: G_ICMP
    rules:
      - legal_for: [[s32, s32], [s32, p0]]
      - {legal_for: [[s32, s64]], when: +mips64}

  - ops: G_SELECT
    rules:
      - legal_for: [[s32, s32], [s64, s32], [p0, s32]]

  # lwl and lwr together load a word from anywhere. A halfword must be aligned, before release 6.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_for_types_with_mem_desc:
          [[s32, p0, s8, 8], [s32, p0, s16, 16], [s32, p0, s32, 8], [p0, p0, p0, 8], [s64, p0, s64, 64]]
      - {legal_for_types_with_mem_desc: [[s32, p0, s16, 8], [s64, p0, s64, 8]], when: +mips32r6}
      - legal_for_types_with_mem_desc: [[v16s8, p0, s128, 8], [v8s16, p0, s128, 8], [v4s32, p0, s128, 8], [v2s64, p0, s128, 8]]
        when: +msa

  - ops: [G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - legal_for_types_with_mem_desc: [[s32, p0, s8, 8], [s32, p0, s16, 16]]

  - ops: G_VASTART
    rules:
      - legal_for: [p0]

  - ops: [G_FENCE, G_TRAP]
    rules: [always_legal]

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT, G_FABS]
    when: -soft-float
    rules:
      - legal_for: [s32, s64]
      - {legal_for: [v4s32, v2s64], when: +msa}

  - ops: G_FCONSTANT
    when: -soft-float
    rules:
      - legal_for: [s32, s64]

  - ops: G_FCMP
    when: -soft-float
    rules:
      - legal_for: [[s32, s32], [s32, s64]]
      - clamp_scalar: [0, s32, s32]

  - ops: [G_FPEXT, G_SITOFP]
    when: -soft-float
    rules:
      - legal_for: [[s64, s32], [s32, s32]]

  - ops: [G_FPTRUNC, G_FPTOSI]
    when: -soft-float
    rules:
      - legal_for: [[s32, s64], [s32, s32]]
