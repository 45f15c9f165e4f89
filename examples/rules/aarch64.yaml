# AArch64: arithmetic in 32 and 64 bits with flags, and Advanced SIMD in 64 and 128.
# A set says what is legal, and any step that is particular to the machine. `generic` has the other steps.
version: 2
target: aarch64
data_layout: e-i64:64-i128:128-n32:64-p270:32:32-p271:32:32-p272:64:64
extends: generic
features:
  cssc: false       # Scalar abs, cnt, ctz, minimum and maximum
  fullfp16: false   # Arithmetic in half precision
  lse: false        # Atomic updates in one instruction
  mops: false       # Instructions that copy and fill memory
costs: {G_MUL: 3, G_UMULH: 4, G_SMULH: 4, G_SDIV: 12, G_UDIV: 12, G_FDIV: 12, G_FSQRT: 14}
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
      - legal_for: [s32, s64, v8s8, v4s16, v2s32, v16s8, v8s16, v4s32, v2s64, v2p0]

  - ops: G_CONSTANT
    rules:
      - legal_for: [s32, s64]

  - ops: [G_ADD, G_SUB, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s32, s64, v8s8, v4s16, v2s32, v16s8, v8s16, v4s32, v2s64]

  # No vector instruction multiplies lanes of 64 bits.
  - ops: G_MUL
    rules:
      - legal_for: [s32, s64, v8s8, v4s16, v2s32, v16s8, v8s16, v4s32]

  - ops: [G_UMULH, G_SMULH]
    rules:
      - legal_for: [s64, v16s8, v8s16, v4s32]

  - ops: [G_SDIV, G_UDIV]
    rules:
      - legal_for: [s32, s64]

  # A remainder is a division and an msub.
  - ops: [G_SREM, G_UREM]
    rules:
      - lower_for: [s32, s64]

  - ops: [G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for: [[s32, s32], [s64, s64], [v8s8, v8s8], [v4s16, v4s16], [v2s32, v2s32]]
      - legal_for: [[v16s8, v16s8], [v8s16, v8s16], [v4s32, v4s32], [v2s64, v2s64]]

  - ops: G_ROTR
    rules:
      - legal_for_cartesian_product: [[s32, s64], [s64]]
      - min_scalar_if: [{type_in_set: [0, [s32, s64]]}, 1, s64]

  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SADDO, G_SSUBO, G_SADDE, G_SSUBE]
    rules:
      - legal_for_cartesian_product: [[s32, s64], [s32]]
      - min_scalar_if: [{type_in_set: [0, [s32, s64]]}, 1, s32]
      - max_scalar: [1, s32]

  - ops: [G_UADDSAT, G_SADDSAT, G_USUBSAT, G_SSUBSAT]
    rules:
      - legal_for: [v8s8, v4s16, v2s32, v16s8, v8s16, v4s32, v2s64]

  - ops: [G_ABDS, G_ABDU]
    rules:
      - legal_for: [v8s8, v4s16, v2s32, v16s8, v8s16, v4s32]

  - ops: [G_SMIN, G_SMAX, G_UMIN, G_UMAX]
    rules:
      - legal_for: [v8s8, v4s16, v2s32, v16s8, v8s16, v4s32]
      - {legal_for: [s32, s64], when: +cssc}

  - ops: G_ABS
    rules:
      - legal_for: [v8s8, v4s16, v2s32, v16s8, v8s16, v4s32, v2s64]
      - {legal_for: [s32, s64], when: +cssc}

  - ops: G_BSWAP
    rules:
      - legal_for: [s32, s64, v4s16, v2s32, v8s16, v4s32, v2s64]

  - ops: G_BITREVERSE
    rules:
      - legal_for: [s32, s64, v8s8, v16s8]

  # sbfm
  - ops: G_SEXT_INREG
    rules:
      - legal_for_type_with_any_imm: [s32, s64]
      - lower_for: [v8s8, v4s16, v2s32, v16s8, v8s16, v4s32, v2s64]

  - ops: G_CTLZ
    rules:
      - legal_for: [[s32, s32], [s64, s64], [v8s8, v8s8], [v4s16, v4s16], [v2s32, v2s32]]
      - legal_for: [[v16s8, v16s8], [v8s16, v8s16], [v4s32, v4s32]]

  - ops: G_CTTZ
    rules:
      - {legal_for: [[s32, s32], [s64, s64]], when: +cssc}
      - {custom_for: [[[s32, s32], [s64, s64]], reverse_and_count], when: -cssc}

  - ops: G_CTPOP
    rules:
      - legal_for: [[v8s8, v8s8], [v16s8, v16s8]]
      - {legal_for: [[s32, s32], [s64, s64]], when: +cssc}

  # A comparison of vectors gives lanes of all ones, where gisel's conditions are 1. So vectors are compared by lane.
  - ops: G_ICMP
    rules:
      - legal_for_cartesian_product: [[s32], [s32, s64, p0]]

  # csel
  - ops: G_SELECT
    rules:
      - legal_for_cartesian_product: [[s32, s64, p0], [s32]]

  - ops: G_BRCOND
    rules:
      - legal_for: [s32]

  # smov and umov extend a lane. sshll, ushll and xtn resize a vector.
  - ops: [G_ANYEXT, G_ZEXT, G_SEXT]
    rules:
      - legal_for: [[s32, s8], [s32, s16], [s64, s8], [s64, s16], [s64, s32]]
      - legal_for: [[v8s16, v8s8], [v4s32, v4s16], [v2s64, v2s32]]

  - ops: [G_TRUNC, G_TRUNC_SSAT_S, G_TRUNC_SSAT_U, G_TRUNC_USAT_U]
    rules:
      - legal_for: [[v8s8, v8s16], [v4s16, v4s32], [v2s32, v2s64]]

  - ops: G_BITCAST
    rules:
      - legal_for_cartesian_product: [[s64, v8s8, v4s16, v2s32]]
      - legal_for_cartesian_product: [[v16s8, v8s16, v4s32, v2s64]]

  - ops: G_PTR_ADD
    rules:
      - legal_for: [[v2p0, v2s64]]

  # Normal memory needs no alignment.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_for_types_with_mem_desc:
          [[s32, p0, s8, 8], [s32, p0, s16, 8], [s32, p0, s32, 8], [s64, p0, s64, 8], [p0, p0, p0, 8],
           [v8s8, p0, s64, 8], [v4s16, p0, s64, 8], [v2s32, p0, s64, 8],
           [v16s8, p0, s128, 8], [v8s16, p0, s128, 8], [v4s32, p0, s128, 8], [v2s64, p0, s128, 8]]
      - bitcast_if: [{type_is: [0, v2p0]}, {change_to: [0, v2s64]}]
      - max_scalar_if: [{all: [{type_is: [0, s64]}, {mem_size_at_most: [0, 32]}]}, 0, s32]

  - ops: [G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - lower_if: {atomic_ordering_at_least_or_stronger_than: [0, acquire]}
      - legal_for_types_with_mem_desc:
          [[s32, p0, s8, 8], [s32, p0, s16, 8], [s64, p0, s8, 8], [s64, p0, s16, 8], [s64, p0, s32, 8]]

  # Without LSE, a loop around ldaxr and stlxr serves all updates. The selector makes it of a compare-and-swap.
  - ops: G_ATOMIC_CMPXCHG
    rules:
      - legal_for: [[s32, p0], [s64, p0]]
      - min_scalar: [0, s32]

  - ops: [G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD, G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_OR, G_ATOMICRMW_XOR,
          G_ATOMICRMW_MAX, G_ATOMICRMW_MIN, G_ATOMICRMW_UMAX, G_ATOMICRMW_UMIN]
    rules:
      - {legal_for: [[s32, p0], [s64, p0]], when: +lse}
      - {min_scalar: [0, s32], when: +lse}
      - lower_for: [s8, s16, s32, s64]

  - ops: [G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMICRMW_NAND]
    rules:
      - lower_for: [s8, s16, s32, s64]

  - ops: [G_FENCE, G_TRAP, G_DEBUGTRAP, G_UBSANTRAP]
    rules: [always_legal]

  - ops: G_VASTART
    rules:
      - legal_for: [p0]

  - ops: [G_MEMCPY, G_MEMMOVE]
    when: +mops
    rules:
      - legal_for: [[p0, p0, s64]]
      - min_scalar: [2, s64]

  - ops: G_FCONSTANT
    rules:
      - legal_for: [s32, s64, s128]
      - {legal_for: [s16], when: +fullfp16}

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FMA, G_FSQRT, G_FNEG, G_FABS, G_FMINNUM, G_FMAXNUM, G_FMINIMUM,
          G_FMAXIMUM, G_FCEIL, G_FFLOOR, G_FRINT, G_FNEARBYINT, G_INTRINSIC_TRUNC, G_INTRINSIC_ROUND,
          G_INTRINSIC_ROUNDEVEN]
    rules:
      - legal_for: [s32, s64, v2s32, v4s32, v2s64]
      - {legal_for: [s16, v4s16, v8s16], when: +fullfp16}

  - ops: G_FCMP
    rules:
      - legal_for_cartesian_product: [[s32], [s32, s64]]
      - {legal_for: [[s32, s16]], when: +fullfp16}
      - clamp_scalar: [0, s32, s32]
      - min_scalar: [1, s32]

  - ops: G_FPEXT
    rules:
      - legal_for: [[s32, s16], [s64, s16], [s64, s32], [v4s32, v4s16], [v2s64, v2s32]]

  - ops: G_FPTRUNC
    rules:
      - legal_for: [[s16, s32], [s16, s64], [s32, s64], [v4s16, v4s32], [v2s32, v2s64]]

  # These conversions saturate.
  - ops: [G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT]
    rules:
      - legal_for_cartesian_product: [[s32, s64]]
      - legal_for: [[v2s32, v2s32], [v4s32, v4s32], [v2s64, v2s64]]
      - {legal_for: [[s32, s16], [s64, s16], [v4s16, v4s16], [v8s16, v8s16]], when: +fullfp16}
      - min_scalar: [0, s32]

  - ops: [G_SITOFP, G_UITOFP]
    rules:
      - legal_for_cartesian_product: [[s32, s64]]
      - legal_for: [[v2s32, v2s32], [v4s32, v4s32], [v2s64, v2s64]]
      - {legal_for: [[s16, s32], [s16, s64], [v4s16, v4s16], [v8s16, v8s16]], when: +fullfp16}

  - ops: [G_LROUND, G_LLROUND]
    rules:
      - legal_for_cartesian_product: [[s64], [s32, s64]]

  # addv and its relatives. Another reduction works on halves of the vector.
  - ops: G_VECREDUCE_ADD
    rules:
      - legal_for: [[s8, v8s8], [s8, v16s8], [s16, v4s16], [s16, v8s16], [s32, v2s32], [s32, v4s32], [s64, v2s64]]
      - clamp_max_num_elements: [1, s8, 16]
      - clamp_max_num_elements: [1, s16, 8]
      - clamp_max_num_elements: [1, s32, 4]
      - clamp_max_num_elements: [1, s64, 2]

  - ops: [G_VECREDUCE_SMAX, G_VECREDUCE_SMIN, G_VECREDUCE_UMAX, G_VECREDUCE_UMIN]
    rules:
      - legal_for: [[s8, v8s8], [s8, v16s8], [s16, v4s16], [s16, v8s16], [s32, v2s32], [s32, v4s32]]

  - ops: [G_VECREDUCE_FADD, G_VECREDUCE_FMAX, G_VECREDUCE_FMIN, G_VECREDUCE_FMAXIMUM, G_VECREDUCE_FMINIMUM]
    rules:
      - legal_for: [[s32, v2s32], [s32, v4s32], [s64, v2s64]]

  # tbl
  - ops: G_SHUFFLE_VECTOR
    rules:
      - legal_for: [[v8s8, v8s8], [v4s16, v4s16], [v2s32, v2s32]]
      - legal_for: [[v16s8, v16s8], [v8s16, v8s16], [v4s32, v4s32], [v2s64, v2s64]]
