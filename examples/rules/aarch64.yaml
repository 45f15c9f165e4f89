# AArch64: arithmetic in 32 and 64 bits with flags, and Advanced SIMD in 64 and 128.
# -mattr=+cssc adds the scalar abs, cnt, ctz, minimum and maximum of Armv8.9.
version: 1
target: aarch64
extends: common/formulas.yaml
features: {cssc: false}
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
      - legal_for: [s32, s64, p0, v8s8, v4s16, v2s32, v16s8, v8s16, v4s32, v2s64]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_CONSTANT, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s32, s64, p0]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_ADD, G_SUB, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s32, s64, v8s8, v4s16, v2s32, v16s8, v8s16, v4s32, v2s64]
      - clamp_max_num_elements: [0, s32, 4]
      - clamp_max_num_elements: [0, s64, 2]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  # No vector instruction multiplies lanes of 64 bits.
  - ops: [G_MUL]
    rules:
      - legal_for: [s32, s64, v8s8, v4s16, v2s32, v16s8, v8s16, v4s32]
      - clamp_max_num_elements: [0, s32, 4]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_UMULH, G_SMULH]
    rules:
      - legal_for: [s64]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  - ops: [G_UMULO, G_SMULO]
    rules:
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0
      - lower

  - ops: [G_SDIV, G_UDIV]
    rules:
      - legal_for: [s32, s64]
      - libcall_for: [s128]
      - scalarize: 0
      - clamp_scalar: [0, s32, s128]
      - widen_scalar_to_next_pow2: 0

  # A remainder is a division and an msub.
  - ops: [G_SREM, G_UREM, G_SDIVREM, G_UDIVREM]
    rules:
      - lower_for: [s32, s64]
      - libcall_for: [s128]
      - scalarize: 0
      - clamp_scalar: [0, s32, s128]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for: [[s32, s32], [s64, s64], [v2s32, v2s32], [v4s32, v4s32], [v2s64, v2s64]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0
      - scalar_same_size_as: [1, 0]

  - ops: [G_ROTR]
    rules:
      - legal_for: [[s32, s32], [s64, s64]]

  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SADDO, G_SSUBO, G_SADDE, G_SSUBE]
    rules:
      - legal_for_cartesian_product: [[s32, s64], [s32]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0
      - clamp_scalar: [1, s32, s32]

  - ops: [G_BSWAP, G_BITREVERSE]
    rules:
      - legal_for: [s32, s64]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  # sbfm
  - ops: [G_SEXT_INREG]
    rules:
      - legal_for_type_with_any_imm: [s32, s64]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_CTLZ]
    rules:
      - legal_for: [[s32, s32], [s64, s64]]
      - scalarize: 1
      - clamp_scalar: [1, s32, s64]
      - widen_scalar_to_next_pow2: 1
      - scalar_same_size_as: [0, 1]

  - ops: [G_CTTZ]
    rules:
      - legal_for: [[s32, s32], [s64, s64]]
        when: +cssc
      - custom_for: {types: [[s32, s32], [s64, s64]], action: reverse_and_count}
        when: -cssc
      - scalarize: 1
      - clamp_scalar: [1, s32, s64]
      - widen_scalar_to_next_pow2: 1
      - scalar_same_size_as: [0, 1]

  - ops: [G_CTPOP]
    rules:
      - legal_for: [[v8s8, v8s8], [v16s8, v16s8]]
      - legal_for: [[s32, s32], [s64, s64]]
        when: +cssc
      - scalarize: 1
      - clamp_scalar: [1, s32, s64]
      - widen_scalar_to_next_pow2: 1
      - scalar_same_size_as: [0, 1]

  - ops: [G_ABS, G_SMIN, G_SMAX, G_UMIN, G_UMAX]
    rules:
      - legal_for: [v8s8, v4s16, v2s32, v16s8, v8s16, v4s32]
      - legal_for: [s32, s64]
        when: +cssc
      - min_scalar: [0, s32]

  - ops: [G_ICMP]
    rules:
      - legal_for_cartesian_product: [[s32], [s32, s64, p0]]
      - scalarize: 1
      - clamp_scalar: [1, s32, s64]
      - widen_scalar_to_next_pow2: 1
      - clamp_scalar: [0, s32, s32]

  # csel
  - ops: [G_SELECT]
    rules:
      - legal_for_cartesian_product: [[s32, s64, p0], [s32]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0
      - clamp_scalar: [1, s32, s32]

  - ops: [G_BRCOND]
    rules:
      - legal_for: [s32]
      - clamp_scalar: [0, s32, s32]

  # smov, umov and ins reach the narrow lanes.
  - ops: [G_ANYEXT, G_ZEXT, G_SEXT]
    rules:
      - legal_for_cartesian_product: [[s32, s64], [s8, s16, s32]]
      - legal_for: [[v8s16, v8s8], [v4s32, v4s16], [v2s64, v2s32]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]

  - ops: [G_TRUNC]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32], [s32, s64]]
      - legal_for: [[v8s8, v8s16], [v4s16, v4s32], [v2s32, v2s64]]
      - scalarize: 0
      - max_scalar: [1, s64]

  - ops: [G_PTRTOINT]
    rules:
      - legal_for: [[s64, p0]]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  - ops: [G_INTTOPTR, G_PTR_ADD, G_PTRMASK]
    rules:
      - legal_for: [[p0, s64]]
      - scalarize: 1
      - clamp_scalar: [1, s64, s64]

  # Normal memory needs no alignment.
  - ops: [G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - legal_if:
          all:
            - type_in_set: [0, [s32, s64, p0]]
            - type_is: [1, p0]
            - pred_not: {mem_size_not_byte_size_pow2: 0}
      - legal_for_types_with_mem_desc: [[v8s8, p0, s64, 8], [v4s16, p0, s64, 8], [v2s32, p0, s64, 8]]
      - legal_for_types_with_mem_desc:
          [[v16s8, p0, s128, 8], [v8s16, p0, s128, 8], [v4s32, p0, s128, 8], [v2s64, p0, s128, 8]]
      - unsupported_if: {all: [{scalar_wider_than: [0, 64]}, {atomic_ordering_at_least_or_stronger_than: [0, unordered]}]}
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0
      - lower

  - ops: [G_FRAME_INDEX, G_GLOBAL_VALUE, G_JUMP_TABLE, G_BLOCK_ADDR, G_BRINDIRECT]
    rules:
      - legal_for: [p0]

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FMA, G_FSQRT]
    rules:
      - legal_for: [s32, s64, v2s32, v4s32, v2s64]
      - scalarize: 0
      - min_scalar: [0, s32]
      - libcall_for: [s128]

  - ops: [G_FPEXT]
    rules:
      - legal_for: [[s32, s16], [s64, s16], [s64, s32]]
      - scalarize: 0
      - libcall

  - ops: [G_FPTRUNC]
    rules:
      - legal_for: [[s16, s32], [s16, s64], [s32, s64]]
      - scalarize: 0
      - libcall

  - ops: [G_BUILD_VECTOR]
    rules:
      - legal_for: [[v8s8, s8], [v16s8, s8], [v4s16, s16], [v8s16, s16], [v2s32, s32], [v4s32, s32], [v2s64, s64]]

  # An operation that stands for a library call takes and gives its wide values in several registers.
  - ops: [G_MERGE_VALUES]
    rules:
      - legal_for: [[s128, s64]]

  - ops: [G_UNMERGE_VALUES]
    rules:
      - legal_for: [[s64, s128]]
      - legal_for: [[s8, v8s8], [s8, v16s8], [s16, v4s16], [s16, v8s16], [s32, v2s32], [s32, v4s32], [s64, v2s64]]
