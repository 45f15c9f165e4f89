# 64-bit PowerPC, as of POWER8. Integers are computed in whole registers; narrower types are there for floats
# and lanes, and a condition is one bit of the condition register.
version: 1
target: powerpc64le
extends: common/formulas.yaml
features: {power9: false}
sets:
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE]
    rules:
      - legal_for: [s64, p0, v16s8, v8s16, v4s32, v2s64]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  - ops: [G_CONSTANT, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s64, p0]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  - ops: [G_ADD, G_SUB]
    rules:
      - legal_for: [s64, v16s8, v8s16, v4s32, v2s64]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  # Logic does not care about lanes, so one vector type will do.
  - ops: [G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s64, v4s32]
      - bitcast_if: {predicate: {type_in_set: [0, [v16s8, v8s16, v2s64]]}, mutation: {change_to: [0, v4s32]}}
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  - ops: [G_BITCAST]
    rules:
      - legal_for_cartesian_product: [[v16s8, v8s16, v4s32, v2s64], [v16s8, v8s16, v4s32, v2s64]]

  - ops: [G_MUL, G_UMULH, G_SMULH]
    rules:
      - legal_for: [s64]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  - ops: [G_SDIV, G_UDIV]
    rules:
      - legal_for: [s64]
      - libcall_for: [s128]
      - scalarize: 0
      - clamp_scalar: [0, s64, s128]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_SREM, G_UREM]
    rules:
      - legal_for: [s64]
        when: +power9
      - lower_for: [s64]
        when: -power9
      - libcall_for: [s128]
      - scalarize: 0
      - clamp_scalar: [0, s64, s128]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_SHL, G_LSHR, G_ASHR, G_CTLZ, G_CTPOP, G_UADDO, G_UADDE, G_USUBO, G_USUBE]
    rules:
      - legal_for: [[s64, s64]]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]
      - clamp_scalar: [1, s64, s64]

  - ops: [G_CTTZ]
    rules:
      - legal_for: [[s64, s64]]
        when: +power9
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]
      - clamp_scalar: [1, s64, s64]

  - ops: [G_ROTL]
    rules:
      - legal_for: [[s64, s64]]

  - ops: [G_ICMP]
    rules:
      - legal_for: [[s1, s64], [s1, p0]]
      - scalarize: 1
      - clamp_scalar: [1, s64, s64]
      - max_scalar: [0, s1]

  # isel
  - ops: [G_SELECT]
    rules:
      - legal_for: [[s64, s1], [p0, s1]]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]
      - max_scalar: [1, s1]

  - ops: [G_BRCOND]
    rules:
      - legal_for: [s1]
      - max_scalar: [0, s1]

  - ops: [G_ANYEXT, G_ZEXT, G_SEXT]
    rules:
      - legal_for_cartesian_product: [[s64], [s1, s8, s16, s32]]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  - ops: [G_TRUNC]
    rules:
      - legal_for_cartesian_product: [[s1, s8, s16, s32], [s64]]
      - scalarize: 0
      - max_scalar: [1, s64]

  - ops: [G_PTRTOINT]
    rules:
      - legal_for: [[s64, p0]]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  - ops: [G_INTTOPTR, G_PTR_ADD]
    rules:
      - legal_for: [[p0, s64]]
      - scalarize: 1
      - clamp_scalar: [1, s64, s64]

  - ops: [G_LOAD, G_STORE, G_ZEXTLOAD]
    rules:
      - legal_for_types_with_mem_desc: [[s64, p0, s8, 8], [s64, p0, s16, 8], [s64, p0, s32, 8], [s64, p0, s64, 8]]
      - legal_for_types_with_mem_desc: [[p0, p0, p0, 8]]
      - legal_for_types_with_mem_desc:
          [[v16s8, p0, s128, 8], [v8s16, p0, s128, 8], [v4s32, p0, s128, 8], [v2s64, p0, s128, 8]]
      - unsupported_if: {all: [{scalar_wider_than: [0, 64]}, {atomic_ordering_at_least_or_stronger_than: [0, unordered]}]}
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]
      - lower

  # lha and lwa extend the sign, but there is no such load of a byte.
  - ops: [G_SEXTLOAD]
    rules:
      - legal_for_types_with_mem_desc: [[s64, p0, s16, 8], [s64, p0, s32, 8]]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]
      - lower

  - ops: [G_FRAME_INDEX, G_GLOBAL_VALUE, G_CONSTANT_POOL]
    rules:
      - legal_for: [p0]

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV]
    rules:
      - legal_for: [s32, s64, v4s32, v2s64]
      - scalarize: 0
      - min_scalar: [0, s32]
      - libcall_for: [s128]

  - ops: [G_FPEXT]
    rules:
      - legal_for: [[s64, s32]]
      - scalarize: 0
      - libcall

  - ops: [G_FPTRUNC]
    rules:
      - legal_for: [[s32, s64]]
      - scalarize: 0
      - libcall

  - ops: [G_FCMP]
    rules:
      - legal_for_cartesian_product: [[s1], [s32, s64]]
      - scalarize: 0
      - min_scalar: [1, s32]
      - max_scalar: [0, s1]
      - libcall_for: [[s1, s128]]

  - ops: [G_FPTOSI, G_FPTOUI]
    rules:
      - legal_for_cartesian_product: [[s64], [s32, s64]]
      - scalarize: 0
      - min_scalar: [0, s64]
      - min_scalar: [1, s32]
      - widen_scalar_to_next_pow2: 0
      - libcall_for_cartesian_product: [[s64, s128], [s32, s64, s128]]
      - lower

  - ops: [G_SITOFP, G_UITOFP]
    rules:
      - legal_for_cartesian_product: [[s32, s64], [s64]]
      - scalarize: 0
      - min_scalar: [1, s64]
      - min_scalar: [0, s32]
      - widen_scalar_to_next_pow2: 1
      - libcall_for_cartesian_product: [[s32, s64, s128], [s64, s128]]
      - lower

  - ops: [G_BUILD_VECTOR]
    rules:
      - legal_for: [[v16s8, s8], [v8s16, s16], [v4s32, s32], [v2s64, s64]]

  # An operation that stands for a library call takes and gives its wide values in several registers.
  - ops: [G_MERGE_VALUES]
    rules:
      - legal_for: [[s128, s64]]

  - ops: [G_UNMERGE_VALUES]
    rules:
      - legal_for: [[s64, s128]]
      - legal_for: [[s8, v16s8], [s16, v8s16], [s32, v4s32], [s64, v2s64]]
