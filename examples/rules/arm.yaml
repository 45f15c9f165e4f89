# 32-bit ARM and Thumb-2: flags and a barrel shifter. Division, VFP and NEON are optional.
# The defaults are those of ARMv7-A. A triple without a version, such as arm, switches v6t2 and vfp off.
version: 2
target: armv7
data_layout: e-p:32:32-i64:64-n32
extends: generic
features:
  v5t: true
  v6: {default: true, implies: [v5t]}
  v6t2: {default: true, implies: [v6]}
  v7: {default: false, implies: [v6t2]}
  hwdiv: false
  hwdiv-arm: {default: false, implies: [hwdiv]}
  soft-float: false
  vfp: true
  vfp2: {default: true, implies: [vfp]}
  vfp3: {default: true, implies: [vfp2]}
  vfp4: {default: false, implies: [vfp3]}
  neon: {default: true, implies: [vfp3]}
costs: {G_MUL: 2, G_UMULH: 3, G_SMULH: 3, G_SDIV: 12, G_UDIV: 12, G_FDIV: 15, G_FSQRT: 17}
libcalls:
  __aeabi_idiv: {op: G_SDIV, type: s32}
  __aeabi_uidiv: {op: G_UDIV, type: s32}
expansions:
  # rbit, then clz.
  reverse_and_count:
    operands: [count, x]
    body: |
      %reversed = G_BITREVERSE %x
      %count = G_CTLZ %reversed
sets:
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s32]
      - {legal_for: [v16s8, v8s16, v4s32, v2s64], when: +neon}

  - ops: G_CONSTANT
    rules:
      - legal_for: [s32]

  - ops: [G_ADD, G_SUB]
    rules:
      - legal_for: [s32]
      - {legal_for: [s64, v16s8, v8s16, v4s32, v2s64], when: +neon}

  - ops: [G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s32]
      - {legal_for: [v16s8, v8s16, v4s32, v2s64], when: +neon}

  - ops: G_MUL
    rules:
      - legal_for: [s32]
      - {legal_for: [v16s8, v8s16, v4s32], when: +neon}

  # The high half of a product is the second result of umull or smull.
  - ops: [G_UMULH, G_SMULH]
    rules:
      - legal_for: [s32]

  # qadd, qsub and rev
  - ops: [G_SADDSAT, G_SSUBSAT, G_BSWAP]
    when: +v6
    rules:
      - legal_for: [s32]

  - ops: G_BITREVERSE
    when: +v6t2
    rules:
      - legal_for: [s32]

  - ops: [G_SDIV, G_UDIV]
    when: +hwdiv
    rules:
      - legal_for: [s32]

  # Even with sdiv there is no remainder, but mls makes one from the quotient.
  - ops: [G_SREM, G_UREM]
    when: +hwdiv
    rules:
      - lower_for: [s32]

  - ops: [G_SHL, G_LSHR, G_ASHR, G_ROTR]
    rules:
      - legal_for: [[s32, s32]]

  - ops: G_CTLZ
    when: +v5t
    rules:
      - legal_for: [[s32, s32]]

  - ops: G_CTTZ
    when: +v6t2
    rules:
      - custom_for: [[[s32, s32]], reverse_and_count]

  # A condition is a flag, of one bit.
  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SADDO, G_SSUBO, G_SADDE, G_SSUBE]
    rules:
      - legal_for: [[s32, s1]]
      - max_scalar: [1, s1]

  - ops: G_ICMP
    rules:
      - legal_for: [[s1, s32], [s1, p0]]
      - max_scalar: [0, s1]

  - ops: G_SELECT
    rules:
      - legal_for: [[s32, s1], [p0, s1]]
      - max_scalar: [1, s1]

  - ops: G_BRCOND
    rules:
      - legal_for: [s1]
      - max_scalar: [0, s1]

  - ops: [G_ZEXT, G_SEXT]
    rules:
      - legal_for_cartesian_product: [[s32], [s1, s8, s16]]

  # Single loads and stores need no alignment.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_for_types_with_mem_desc: [[s8, p0, s8, 8], [s16, p0, s16, 8], [s32, p0, s32, 8], [p0, p0, p0, 8]]
      - {legal_for_types_with_mem_desc: [[s64, p0, s64, 32]], when: [+vfp, -soft-float]}
      - legal_for_types_with_mem_desc: [[v16s8, p0, s128, 8], [v8s16, p0, s128, 8], [v4s32, p0, s128, 8], [v2s64, p0, s128, 8]]
        when: +neon
      - min_scalar: [0, s8]
      - lower_if: {all: [{type_in_set: [0, [s16, s32]]}, {mem_size_at_most: [0, 16]}]}

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT, G_FNEG, G_FABS, G_FCONSTANT]
    when: [+vfp, -soft-float]
    rules:
      - legal_for: [s32, s64]

  - ops: G_FMA
    when: [+vfp4, -soft-float]
    rules:
      - legal_for: [s32, s64]

  - ops: G_FCMP
    when: [+vfp, -soft-float]
    rules:
      - legal_for: [[s1, s32], [s1, s64]]
      - max_scalar: [0, s1]

  - ops: [G_FPEXT, G_SITOFP, G_UITOFP]
    when: [+vfp, -soft-float]
    rules:
      - legal_for: [[s64, s32], [s32, s32]]

  - ops: [G_FPTRUNC, G_FPTOSI, G_FPTOUI]
    when: [+vfp, -soft-float]
    rules:
      - legal_for: [[s32, s64], [s32, s32]]

  # The environment is the register FPSCR.
  - ops: [G_GET_FPENV, G_SET_FPENV, G_GET_FPMODE, G_SET_FPMODE]
    rules:
      - {legal_for: [s32], when: [+vfp, -soft-float]}
      - libcall

  - ops: [G_RESET_FPENV, G_RESET_FPMODE]
    rules: [libcall]

  - ops: [G_TRAP, G_DEBUGTRAP]
    rules: [always_legal]
