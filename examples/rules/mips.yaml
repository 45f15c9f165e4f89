# MIPS32 release 2, big-endian: 32-bit registers without flags, an FPU, and with -mattr=+msa 128-bit vectors.
version: 1
target: mips
extends: common/formulas.yaml
features: {msa: false}
sets:
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE]
    rules:
      - legal_for: [s32, p0]
      - legal_for: [v16s8, v8s16, v4s32, v2s64]
        when: +msa
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_CONSTANT, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s32, p0]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s32]
      - legal_for: [v16s8, v8s16, v4s32, v2s64]
        when: +msa
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  # The high half of a product is left in HI. A byte swap is wsbh and a rotation.
  - ops: [G_UMULH, G_SMULH, G_BSWAP]
    rules:
      - legal_for: [s32]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  # One division leaves the quotient in LO and the remainder in HI.
  - ops: [G_SDIV, G_UDIV, G_SREM, G_UREM, G_SDIVREM, G_UDIVREM]
    rules:
      - legal_for: [s32]
      - libcall_for: [s64]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  # A carry is an sltu.
  - ops: [G_UADDO, G_UADDE, G_USUBO, G_USUBE, G_UMULO]
    rules:
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - lower

  - ops: [G_SHL, G_LSHR, G_ASHR, G_CTLZ]
    rules:
      - legal_for: [[s32, s32]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - clamp_scalar: [1, s32, s32]

  - ops: [G_ROTR]
    rules:
      - legal_for: [[s32, s32]]

  - ops: [G_ICMP]
    rules:
      - legal_for: [[s32, s32], [s32, p0]]
      - scalarize: 1
      - clamp_scalar: [1, s32, s32]
      - clamp_scalar: [0, s32, s32]

  - ops: [G_SELECT]
    rules:
      - legal_for: [[s32, s32], [p0, s32]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - clamp_scalar: [1, s32, s32]

  - ops: [G_BRCOND]
    rules:
      - legal_for: [s32]
      - clamp_scalar: [0, s32, s32]

  # An s16 is left only where a library call converts a half.
  - ops: [G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC]
    rules:
      - legal_for: [[s32, s16], [s16, s32]]
      - scalarize: 0
      - max_scalar: [0, s32]
      - max_scalar: [1, s32]

  - ops: [G_PTRTOINT]
    rules:
      - legal_for: [[s32, p0]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_INTTOPTR, G_PTR_ADD]
    rules:
      - legal_for: [[p0, s32]]
      - scalarize: 1
      - clamp_scalar: [1, s32, s32]

  # lwl and lwr together load a word from anywhere. A halfword must be aligned.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_for_types_with_mem_desc: [[s32, p0, s8, 8], [s32, p0, s16, 16], [s32, p0, s32, 8], [p0, p0, p0, 8]]
      - legal_for_types_with_mem_desc:
          [[v16s8, p0, s128, 8], [v8s16, p0, s128, 8], [v4s32, p0, s128, 8], [v2s64, p0, s128, 8]]
        when: +msa
      - unsupported_if: {all: [{scalar_wider_than: [0, 32]}, {atomic_ordering_at_least_or_stronger_than: [0, unordered]}]}
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - lower

  - ops: [G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - legal_for_types_with_mem_desc: [[s32, p0, s8, 8], [s32, p0, s16, 16]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - lower

  - ops: [G_FRAME_INDEX, G_GLOBAL_VALUE, G_JUMP_TABLE, G_BRINDIRECT]
    rules:
      - legal_for: [p0]

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT]
    rules:
      - legal_for: [s32, s64]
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

  # A double, or a wide operand of a library call, travels in several registers.
  - ops: [G_MERGE_VALUES]
    rules:
      - legal_for: [[s64, s32], [s128, s32]]

  - ops: [G_UNMERGE_VALUES]
    rules:
      - legal_for: [[s32, s64], [s32, s128]]
      - legal_for: [[s32, v4s32], [s64, v2s64]]
        when: +msa

  - ops: [G_BUILD_VECTOR]
    when: +msa
    rules:
      - legal_for: [[v4s32, s32], [v2s64, s64]]
