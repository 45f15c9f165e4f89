# An AMD GPU, as of GFX9. A lane computes in 32 bits, or in 16, or on two halves at once; two registers make a
# 64-bit value for logic, shifts and comparisons. A condition is one bit of a mask. Nothing divides integers and
# there is no library for them, so a division is a loop.
version: 2
target: amdgcn
# Flat, global and constant pointers have 64 bits; those into local and private memory have 32.
data_layout: e-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-n16:32
extends: generic
features: {packed: true}
costs: {G_MUL: 4, G_UMULH: 4, G_SMULH: 4, G_FDIV: 10, G_FSQRT: 4}
sets:
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s16, s32, s64, v2s16]

  - ops: G_CONSTANT
    rules:
      - legal_for: [s1, s16, s32, s64]

  # Saturation is the clamp bit of an addition.
  - ops: [G_ADD, G_SUB, G_MUL, G_UADDSAT, G_USUBSAT, G_SADDSAT, G_SSUBSAT, G_SMIN, G_SMAX, G_UMIN, G_UMAX]
    rules:
      - legal_for: [s16, s32]
      - {legal_for: [v2s16], when: +packed}

  - ops: [G_UMULH, G_SMULH, G_BITREVERSE, G_BSWAP]
    rules:
      - legal_for: [s32]
      - clamp_scalar: [0, s32, s32]

  - ops: [G_SDIV, G_UDIV, G_SREM, G_UREM]
    rules:
      - scalarize: 0
      - lower

  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE]
    rules:
      - legal_for: [[s32, s1]]
      - clamp_scalar: [0, s32, s32]
      - max_scalar: [1, s1]

  - ops: [G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for_cartesian_product: [[s16, s32, s64], [s32]]
      - {legal_for: [[v2s16, v2s16]], when: +packed}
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
      - clamp_scalar: [1, s32, s32]

  - ops: G_ICMP
    rules:
      - legal_for_cartesian_product: [[s1], [s16, s32, s64]]
      - legal_if: {all: [{type_is: [0, s1]}, {is_pointer: 1}]}
      - max_scalar: [0, s1]

  - ops: G_SELECT
    rules:
      - legal_for_cartesian_product: [[s16, s32, s64, v2s16], [s1]]
      - legal_if: {all: [{is_pointer: 0}, {type_is: [1, s1]}]}
      - max_scalar: [1, s1]

  # A branch tests the mask, or a scalar register where all lanes agree.
  - ops: G_BRCOND
    rules:
      - legal_for: [s1, s32]
      - clamp_scalar: [0, s32, s32]

  - ops: [G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC]
    rules:
      - legal_for_cartesian_product: [[s1, s16, s32, s64]]

  - ops: [G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - legal_if:
          all:
            - any: [{type_in_set: [0, [s32, s64, v2s16]]}, {is_pointer: 0}]
            - is_pointer: 1
            - pred_not: {mem_size_not_byte_size_pow2: 0}
            - mem_is_aligned: 0
      - min_scalar: [0, s32]

  - ops: [G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD, G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_OR,
          G_ATOMICRMW_XOR, G_ATOMICRMW_MAX, G_ATOMICRMW_MIN, G_ATOMICRMW_UMAX, G_ATOMICRMW_UMIN,
          G_ATOMICRMW_UINC_WRAP, G_ATOMICRMW_UDEC_WRAP]
    rules:
      - legal_if: {all: [{type_in_set: [0, [s32, s64]]}, {is_pointer: 1}]}

  - ops: [G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMICRMW_NAND]
    rules:
      - lower_for: [s32, s64]

  - ops: [G_MEMCPY, G_MEMMOVE, G_MEMSET]
    rules: [lower]

  - ops: [G_FENCE, G_TRAP, G_DEBUGTRAP]
    rules: [always_legal]

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FMA, G_FNEG, G_FABS, G_FMINNUM, G_FMAXNUM, G_FCANONICALIZE]
    rules:
      - legal_for: [s16, s32, s64]
      - {legal_for: [v2s16], when: +packed}

  - ops: [G_FCONSTANT, G_FDIV, G_FSQRT, G_FCEIL, G_FFLOOR, G_FRINT, G_INTRINSIC_TRUNC, G_INTRINSIC_ROUNDEVEN]
    rules:
      - legal_for: [s16, s32, s64]

  - ops: G_FLDEXP
    rules:
      - legal_for_cartesian_product: [[s32, s64], [s32]]

  - ops: [G_FCMP, G_IS_FPCLASS]
    rules:
      - legal_for_cartesian_product: [[s1], [s16, s32, s64]]
      - max_scalar: [0, s1]

  - ops: [G_FPEXT, G_FPTRUNC]
    rules:
      - legal_for: [[s32, s16], [s64, s32], [s16, s32], [s32, s64]]

  # The hardware converts 32-bit integers. Those of 64 bits are converted in line.
  - ops: [G_FPTOSI, G_FPTOUI]
    rules:
      - legal_for: [[s32, s32], [s32, s64]]
      - lower_for_cartesian_product: [[s64], [s32, s64]]

  - ops: [G_SITOFP, G_UITOFP]
    rules:
      - legal_for: [[s32, s32], [s64, s32]]
      - lower_for_cartesian_product: [[s32, s64], [s64]]
