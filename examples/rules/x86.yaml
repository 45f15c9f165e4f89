# x86-64: arithmetic in four sizes, flags, shift amounts in a byte, and SSE2. The rest depends on -mattr.
version: 1
target: x86_64
extends: common/formulas.yaml
features: {popcnt: false, lzcnt: false, bmi: false, sse4.1: false, avx2: false}
sets:
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE]
    rules:
      - legal_for: [s8, s16, s32, s64, p0, v16s8, v8s16, v4s32, v2s64]
      - legal_for: [v32s8, v16s16, v8s32, v4s64]
        when: +avx2
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_CONSTANT, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s8, s16, s32, s64, p0]
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_ADD, G_SUB, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s8, s16, s32, s64, v16s8, v8s16, v4s32, v2s64]
      - legal_for: [v32s8, v16s16, v8s32, v4s64]
        when: +avx2
      - clamp_max_num_elements: [0, s32, 4]
      - clamp_max_num_elements: [0, s64, 2]
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0

  # SSE2 multiplies only lanes of 16 bits.
  - ops: [G_MUL]
    rules:
      - legal_for: [s8, s16, s32, s64, v8s16]
      - legal_for: [v4s32]
        when: +sse4.1
      - legal_for: [v16s16, v8s32]
        when: +avx2
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_UMULH, G_SMULH]
    rules:
      - legal_for: [s8, s16, s32, s64]
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_SDIV, G_UDIV, G_SREM, G_UREM, G_SDIVREM, G_UDIVREM]
    rules:
      - legal_for: [s8, s16, s32, s64]
      - libcall_for: [s128]
      - scalarize: 0
      - clamp_scalar: [0, s8, s128]
      - widen_scalar_to_next_pow2: 0

  # setcc makes a byte of a flag, and a shift takes its amount from cl.
  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SADDO, G_SSUBO, G_SADDE, G_SSUBE, G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32, s64], [s8]]
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0
      - clamp_scalar: [1, s8, s8]

  - ops: [G_ROTL, G_ROTR]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32, s64], [s8]]
      - max_scalar_if: {predicate: {type_in_set: [0, [s8, s16, s32, s64]]}, index: 1, type: s8}

  # shld and shrd take their amount modulo 32 or 64, so the 16-bit forms are no funnel shifts.
  - ops: [G_FSHL, G_FSHR]
    rules:
      - legal_for_cartesian_product: [[s32, s64], [s8]]
      - max_scalar_if: {predicate: {type_in_set: [0, [s32, s64]]}, index: 1, type: s8}

  - ops: [G_BSWAP]
    rules:
      - legal_for: [s32, s64]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  # bsr and bsf leave their result undefined for zero.
  - ops: [G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF]
    rules:
      - legal_for: [[s16, s16], [s32, s32], [s64, s64]]
      - scalarize: 1
      - clamp_scalar: [1, s16, s64]
      - widen_scalar_to_next_pow2: 1
      - scalar_same_size_as: [0, 1]

  - ops: [G_CTLZ]
    rules:
      - legal_for: [[s16, s16], [s32, s32], [s64, s64]]
        when: +lzcnt
      - scalarize: 1
      - clamp_scalar: [1, s16, s64]
      - widen_scalar_to_next_pow2: 1
      - scalar_same_size_as: [0, 1]

  - ops: [G_CTTZ]
    rules:
      - legal_for: [[s16, s16], [s32, s32], [s64, s64]]
        when: +bmi
      - scalarize: 1
      - clamp_scalar: [1, s16, s64]
      - widen_scalar_to_next_pow2: 1
      - scalar_same_size_as: [0, 1]

  - ops: [G_CTPOP]
    rules:
      - legal_for: [[s16, s16], [s32, s32], [s64, s64]]
        when: +popcnt
      - scalarize: 1
      - clamp_scalar: [1, s16, s64]
      - widen_scalar_to_next_pow2: 1
      - scalar_same_size_as: [0, 1]

  - ops: [G_ICMP]
    rules:
      - legal_for_cartesian_product: [[s8], [s8, s16, s32, s64, p0]]
      - scalarize: 1
      - clamp_scalar: [1, s8, s64]
      - widen_scalar_to_next_pow2: 1
      - clamp_scalar: [0, s8, s8]

  # There is no cmov of a byte.
  - ops: [G_SELECT]
    rules:
      - legal_for_cartesian_product: [[s16, s32, s64, p0], [s8]]
      - scalarize: 0
      - clamp_scalar: [0, s16, s64]
      - widen_scalar_to_next_pow2: 0
      - clamp_scalar: [1, s8, s8]

  - ops: [G_BRCOND]
    rules:
      - legal_for: [s8]
      - clamp_scalar: [0, s8, s8]

  - ops: [G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32, s64], [s8, s16, s32, s64]]
      - scalarize: 0
      - max_scalar: [0, s64]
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

  # No access needs alignment.
  - ops: [G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - legal_if:
          all:
            - type_in_set: [0, [s8, s16, s32, s64, p0]]
            - type_is: [1, p0]
            - pred_not: {mem_size_not_byte_size_pow2: 0}
      - legal_for_types_with_mem_desc:
          [[v16s8, p0, s128, 8], [v8s16, p0, s128, 8], [v4s32, p0, s128, 8], [v2s64, p0, s128, 8]]
      - unsupported_if: {all: [{scalar_wider_than: [0, 64]}, {atomic_ordering_at_least_or_stronger_than: [0, unordered]}]}
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0
      - lower

  - ops: [G_FRAME_INDEX, G_GLOBAL_VALUE, G_JUMP_TABLE, G_BRINDIRECT]
    rules:
      - legal_for: [p0]

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT]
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

  - ops: [G_BUILD_VECTOR]
    rules:
      - legal_for: [[v16s8, s8], [v8s16, s16], [v4s32, s32], [v2s64, s64]]
      - legal_for: [[v32s8, s8], [v16s16, s16], [v8s32, s32], [v4s64, s64]]
        when: +avx2

  # An operation that stands for a library call takes and gives its wide values in several registers.
  - ops: [G_MERGE_VALUES]
    rules:
      - legal_for: [[s128, s64]]

  - ops: [G_UNMERGE_VALUES]
    rules:
      - legal_for: [[s64, s128]]
      - legal_for: [[s8, v16s8], [s16, v8s16], [s32, v4s32], [s64, v2s64]]
      - legal_for: [[s8, v32s8], [s16, v16s16], [s32, v8s32], [s64, v4s64]]
        when: +avx2
