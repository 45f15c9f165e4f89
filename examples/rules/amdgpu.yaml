# An AMD GPU, as of GFX9. A lane computes in 32 bits, or in 16, or on two halves at once; two registers make a
# 64-bit value for logic, shifts and comparisons. A condition is one bit of a mask. Nothing divides integers and
# there is no library, so a division is a loop.
version: 1
target: amdgcn
extends: common/formulas.yaml
features: {packed: true}
sets:
  # Flat, global and constant pointers have 64 bits; those into local and private memory have 32.
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE]
    rules:
      - legal_for: [s16, s32, s64, v2s16]
      - legal_if: {is_pointer: 0}
      - scalarize: 0
      - clamp_scalar: [0, s16, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_CONSTANT, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s1, s16, s32, s64]
      - legal_if: {is_pointer: 0}
      - scalarize: 0
      - clamp_scalar: [0, s16, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_ADD, G_SUB, G_MUL]
    rules:
      - legal_for: [s16, s32]
      - legal_for: [v2s16]
        when: +packed
      - clamp_max_num_elements: [0, s16, 2]
        when: +packed
      - scalarize: 0
      - clamp_scalar: [0, s16, s32]
      - widen_scalar_to_next_pow2: 0

  # Saturation is the clamp bit of an addition.
  - ops: [G_UADDSAT, G_USUBSAT, G_SADDSAT, G_SSUBSAT, G_SMIN, G_SMAX, G_UMIN, G_UMAX]
    rules:
      - legal_for: [s16, s32]
      - legal_for: [v2s16]
        when: +packed
      - min_scalar: [0, s16]

  - ops: [G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s16, s32, s64, v2s16]
      - scalarize: 0
      - clamp_scalar: [0, s16, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_UMULH, G_SMULH, G_BITREVERSE, G_BSWAP]
    rules:
      - legal_for: [s32]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_SDIV, G_UDIV, G_SREM, G_UREM]
    rules:
      - scalarize: 0
      - lower

  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE]
    rules:
      - legal_for: [[s32, s1]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for_cartesian_product: [[s16, s32, s64], [s32]]
      - scalarize: 0
      - clamp_scalar: [0, s16, s64]
      - widen_scalar_to_next_pow2: 0
      - clamp_scalar: [1, s32, s32]

  # v_alignbit and s_bfe
  - ops: [G_FSHR, G_ROTR, G_SBFX, G_UBFX]
    rules:
      - legal_for: [[s32, s32]]

  # v_ffbh and v_ffbl give -1 for zero.
  - ops: [G_CTPOP, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF]
    rules:
      - legal_for: [[s32, s32]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - clamp_scalar: [1, s32, s32]

  - ops: [G_CTLZ, G_CTTZ]
    rules:
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - clamp_scalar: [1, s32, s32]

  - ops: [G_ICMP]
    rules:
      - legal_for_cartesian_product: [[s1], [s16, s32, s64]]
      - legal_if: {all: [{type_is: [0, s1]}, {is_pointer: 1}]}
      - scalarize: 1
      - clamp_scalar: [1, s16, s64]
      - widen_scalar_to_next_pow2: 1
      - max_scalar: [0, s1]

  - ops: [G_SELECT]
    rules:
      - legal_for_cartesian_product: [[s16, s32, s64, v2s16], [s1]]
      - legal_if: {all: [{is_pointer: 0}, {type_is: [1, s1]}]}
      - scalarize: 0
      - clamp_scalar: [0, s16, s64]
      - widen_scalar_to_next_pow2: 0
      - max_scalar: [1, s1]

  # A branch tests the mask, or a scalar register where all lanes agree.
  - ops: [G_BRCOND]
    rules:
      - legal_for: [s1, s32]
      - clamp_scalar: [0, s32, s32]

  - ops: [G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC]
    rules:
      - legal_for_cartesian_product: [[s1, s16, s32, s64], [s1, s16, s32, s64]]
      - scalarize: 0

  - ops: [G_MERGE_VALUES, G_BUILD_VECTOR]
    rules:
      - legal_for: [[s64, s32], [v2s16, s16]]

  - ops: [G_UNMERGE_VALUES]
    rules:
      - legal_for: [[s32, s64], [s16, v2s16]]

  - ops: [G_PTRTOINT]
    rules:
      - legal_if: {all: [{is_scalar: 0}, {same_size: [0, 1]}]}
      - scalarize: 0
      - scalar_same_size_as: [0, 1]

  - ops: [G_INTTOPTR, G_PTR_ADD]
    rules:
      - legal_if: {all: [{is_pointer: 0}, {same_size: [0, 1]}]}
      - scalarize: 0
      - scalar_same_size_as: [1, 0]

  - ops: [G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - legal_if:
          all:
            - any: [{type_is: [0, s32]}, {is_pointer: 0}]
            - is_pointer: 1
            - pred_not: {mem_size_not_byte_size_pow2: 0}
            - mem_is_aligned: 0
      - unsupported_if: {all: [{scalar_wider_than: [0, 32]}, {atomic_ordering_at_least_or_stronger_than: [0, unordered]}]}
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - lower

  - ops: [G_FRAME_INDEX, G_GLOBAL_VALUE]
    rules:
      - legal_if: {is_pointer: 0}

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FMA]
    rules:
      - legal_for: [s16, s32, s64]
      - legal_for: [v2s16]
        when: +packed
      - scalarize: 0
      - unsupported
