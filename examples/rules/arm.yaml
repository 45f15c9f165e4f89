# ARMv7-A in the ARM state: 32-bit registers, flags, and a barrel shifter. Division, VFP and NEON are optional.
version: 1
target: armv7
extends: common/formulas.yaml
features: {hwdiv: false, vfp: true, neon: true}
expansions:
  # rbit, then clz.
  reverse_and_count:
    operands: [count, x]
    body: |
      %reversed = G_BITREVERSE %x
      %count = G_CTLZ %reversed
sets:
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE]
    rules:
      - legal_for: [s32, p0]
      - legal_for: [v16s8, v8s16, v4s32, v2s64]
        when: +neon
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_CONSTANT, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s32, p0]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_ADD, G_SUB, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s32]
      - legal_for: [v16s8, v8s16, v4s32, v2s64]
        when: +neon
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  # The high half of a product is the second result of umull or smull. A saturating sum is qadd or qsub.
  - ops: [G_MUL, G_UMULH, G_SMULH, G_SADDSAT, G_SSUBSAT, G_BSWAP, G_BITREVERSE]
    rules:
      - legal_for: [s32]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_SDIV, G_UDIV]
    rules:
      - legal_for: [s32]
        when: +hwdiv
      - libcall_for: [s32, s64]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  # Even with sdiv there is no remainder, but mls makes one from the quotient.
  - ops: [G_SREM, G_UREM]
    rules:
      - lower_for: [s32]
        when: +hwdiv
      - libcall_for: [s32, s64]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_SHL, G_LSHR, G_ASHR, G_CTLZ, G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SADDO, G_SSUBO, G_SADDE, G_SSUBE]
    rules:
      - legal_for: [[s32, s32]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - clamp_scalar: [1, s32, s32]

  - ops: [G_ROTR]
    rules:
      - legal_for: [[s32, s32]]

  - ops: [G_CTTZ]
    rules:
      - custom_for: {types: [[s32, s32]], action: reverse_and_count}
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - clamp_scalar: [1, s32, s32]

  # sbfx
  - ops: [G_SEXT_INREG]
    rules:
      - legal_for_type_with_any_imm: [s32]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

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

  # Single loads and stores need no alignment.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_for_types_with_mem_desc: [[s32, p0, s8, 8], [s32, p0, s16, 8], [s32, p0, s32, 8], [p0, p0, p0, 8]]
      - legal_for_types_with_mem_desc:
          [[v16s8, p0, s128, 8], [v8s16, p0, s128, 8], [v4s32, p0, s128, 8], [v2s64, p0, s128, 8]]
        when: +neon
      - unsupported_if: {all: [{scalar_wider_than: [0, 32]}, {atomic_ordering_at_least_or_stronger_than: [0, unordered]}]}
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - lower

  - ops: [G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - legal_for_types_with_mem_desc: [[s32, p0, s8, 8], [s32, p0, s16, 8]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - lower

  - ops: [G_FRAME_INDEX, G_GLOBAL_VALUE, G_BRINDIRECT]
    rules:
      - legal_for: [p0]

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV]
    rules:
      - legal_for: [s32, s64]
        when: +vfp
      - scalarize: 0
      - min_scalar: [0, s32]
      - libcall_for: [s32, s64, s128]

  - ops: [G_FPEXT]
    rules:
      - legal_for: [[s64, s32]]
        when: +vfp
      - scalarize: 0
      - libcall

  - ops: [G_FPTRUNC]
    rules:
      - legal_for: [[s32, s64]]
        when: +vfp
      - scalarize: 0
      - libcall

  # A double, or a wide operand of a library call, travels in several core registers.
  - ops: [G_MERGE_VALUES]
    rules:
      - legal_for: [[s64, s32], [s128, s32]]

  - ops: [G_UNMERGE_VALUES]
    rules:
      - legal_for: [[s32, s64], [s32, s128]]
      - legal_for: [[s32, v4s32], [s64, v2s64]]
        when: +neon

  - ops: [G_BUILD_VECTOR]
    when: +neon
    rules:
      - legal_for: [[v4s32, s32], [v2s64, s64]]
