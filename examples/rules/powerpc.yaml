# PowerPC, as of POWER8. Integers are computed in whole registers; narrower types are there for floats and lanes,
# and a condition is one bit of the condition register. The triple powerpc switches 64bit off.
version: 2
target: powerpc64le
data_layout: e-i64:64-i128:128-n64
extends: generic
features:
  64bit: true
  altivec: true
  power9: false
  pwr9: {default: false, implies: [power9]}
  pwr10: {default: false, implies: [pwr9]}
costs: {G_MUL: 4, G_UMULH: 4, G_SMULH: 4, G_SDIV: 20, G_UDIV: 20, G_SREM: 20, G_UREM: 20, G_FDIV: 26, G_FSQRT: 32}
sets:
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER, G_ADD, G_SUB]
    rules:
      - {legal_for: [s64], when: +64bit}
      - {legal_for: [s32], when: -64bit}
      - {legal_for: [v16s8, v8s16, v4s32, v2s64], when: +altivec}

  # Logic does not care about lanes, so one vector type will do.
  - ops: [G_AND, G_OR, G_XOR]
    rules:
      - {legal_for: [s64], when: +64bit}
      - {legal_for: [s32], when: -64bit}
      - {legal_for: [v4s32], when: +altivec}
      - {bitcast_if: [{type_in_set: [0, [v16s8, v8s16, v2s64]]}, {change_to: [0, v4s32]}], when: +altivec}

  - ops: G_BITCAST
    when: +altivec
    rules:
      - legal_for_cartesian_product: [[v16s8, v8s16, v4s32, v2s64]]

  - ops: [G_CONSTANT, G_MUL, G_UMULH, G_SMULH, G_SDIV, G_UDIV]
    rules:
      - {legal_for: [s64], when: +64bit}
      - {legal_for: [s32], when: -64bit}

  - ops: [G_SREM, G_UREM]
    rules:
      - {legal_for: [s64], when: [+64bit, +power9]}
      - {lower_for: [s64], when: [+64bit, -power9]}
      - {lower_for: [s32], when: -64bit}

  - ops: [G_SHL, G_LSHR, G_ASHR, G_ROTL, G_CTLZ, G_CTPOP]
    rules:
      - {legal_for: [[s64, s64]], when: +64bit}
      - {legal_for: [[s32, s32]], when: -64bit}

  - ops: G_CTTZ
    when: [+64bit, +power9]
    rules:
      - legal_for: [[s64, s64]]

  # The carry is a bit of XER. The selected value of isel is any register.
  - ops: [G_UADDO, G_UADDE, G_USUBO, G_USUBE, G_SELECT]
    rules:
      - {legal_for: [[s64, s1], [p0, s1]], when: +64bit}
      - {legal_for: [[s32, s1], [p0, s1]], when: -64bit}
      - max_scalar: [1, s1]

  - ops: G_ICMP
    rules:
      - {legal_for: [[s1, s64], [s1, p0]], when: +64bit}
      - {legal_for: [[s1, s32], [s1, p0]], when: -64bit}
      - max_scalar: [0, s1]

  - ops: G_BRCOND
    rules:
      - legal_for: [s1]
      - max_scalar: [0, s1]

  - ops: [G_ZEXT, G_SEXT]
    rules:
      - {legal_for_cartesian_product: [[s64], [s1, s8, s16, s32]], when: +64bit}
      - {legal_for_cartesian_product: [[s32], [s1, s8, s16]], when: -64bit}

  - ops: [G_LOAD, G_STORE, G_ZEXTLOAD]
    rules:
      - legal_for_types_with_mem_desc: [[s32, p0, s32, 8], [s64, p0, s64, 8], [p0, p0, p0, 8]]
      - {legal_for_types_with_mem_desc: [[s64, p0, s8, 8], [s64, p0, s16, 8], [s64, p0, s32, 8]], when: +64bit}
      - {legal_for_types_with_mem_desc: [[s32, p0, s8, 8], [s32, p0, s16, 8]], when: -64bit}
      - legal_for_types_with_mem_desc: [[v16s8, p0, s128, 8], [v8s16, p0, s128, 8], [v4s32, p0, s128, 8], [v2s64, p0, s128, 8]]
        when: +altivec

  # lha and lwa extend the sign, but there is no such load of a byte.
  - ops: G_SEXTLOAD
    rules:
      - {legal_for_types_with_mem_desc: [[s64, p0, s16, 8], [s64, p0, s32, 8]], when: +64bit}
      - {legal_for_types_with_mem_desc: [[s32, p0, s16, 8]], when: -64bit}

  - ops: [G_FENCE, G_TRAP]
    rules: [always_legal]

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FMA, G_FSQRT, G_FNEG, G_FABS]
    rules:
      - legal_for: [s32, s64]
      - {legal_for: [v4s32, v2s64], when: +altivec}
      - {legal_for: [s128], when: +power9}

  - ops: [G_FPEXT, G_FPTRUNC]
    rules:
      - legal_for: [[s64, s32], [s32, s64]]

  - ops: G_FCMP
    rules:
      - legal_for_cartesian_product: [[s1], [s32, s64]]
      - max_scalar: [0, s1]

  - ops: [G_FPTOSI, G_FPTOUI]
    when: +64bit
    rules:
      - legal_for_cartesian_product: [[s64], [s32, s64]]
      - min_scalar: [0, s64]

  - ops: [G_SITOFP, G_UITOFP]
    when: +64bit
    rules:
      - legal_for_cartesian_product: [[s32, s64], [s64]]
      - min_scalar: [1, s64]
