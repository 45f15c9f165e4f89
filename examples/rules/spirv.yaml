# SPIR-V for OpenCL kernels. It is a typed language, not a machine: integers have 8 to 64 bits, vectors have 2, 3,
# 4, 8 or 16 lanes, conditions are booleans, and nearly every operation exists on all of them.
version: 2
target: spirv64
data_layout: e-i64:64-n8:16:32:64
extends: generic
sets:
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER, G_ADD, G_SUB, G_MUL, G_SDIV, G_UDIV, G_SREM,
          G_UREM, G_AND, G_OR, G_XOR, G_UMULH, G_SMULH, G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_ABS, G_BITREVERSE,
          G_UADDSAT, G_SADDSAT, G_USUBSAT, G_SSUBSAT]
    rules:
      - legal_for: [s8, s16, s32, s64, v2s8, v3s8, v4s8, v8s8, v16s8, v2s16, v3s16, v4s16, v8s16, v16s16,
                    v2s32, v3s32, v4s32, v8s32, v16s32, v2s64, v3s64, v4s64, v8s64, v16s64]

  - ops: G_CONSTANT
    rules:
      - legal_for: [s1, s8, s16, s32, s64]

  # OpIAddCarry and OpISubBorrow give the carry in the type of the sum.
  - ops: [G_UADDO, G_USUBO]
    rules:
      - legal_for: [[s8, s8], [s16, s16], [s32, s32], [s64, s64]]
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0
      - scalarize: 0
      - scalar_same_size_as: [1, 0]

  - ops: [G_SHL, G_LSHR, G_ASHR, G_CTPOP, G_CTLZ, G_CTTZ]
    rules:
      - legal_for: [[s8, s8], [s16, s16], [s32, s32], [s64, s64], [v2s32, v2s32], [v3s32, v3s32], [v4s32, v4s32],
                    [v8s32, v8s32], [v16s32, v16s32], [v2s64, v2s64], [v3s64, v3s64], [v4s64, v4s64]]

  - ops: G_ICMP
    rules:
      - legal_for_cartesian_product: [[s1], [s8, s16, s32, s64]]
      - legal_if: {all: [{type_is: [0, s1]}, {is_pointer: 1}]}
      - max_scalar: [0, s1]

  - ops: G_SELECT
    rules:
      - legal_for_cartesian_product: [[s1, s8, s16, s32, s64], [s1]]
      - legal_if: {all: [{is_pointer: 0}, {type_is: [1, s1]}]}
      - max_scalar: [1, s1]

  - ops: G_BRCOND
    rules:
      - legal_for: [s1]
      - max_scalar: [0, s1]

  - ops: [G_ZEXT, G_SEXT]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32, s64], [s1, s8, s16, s32]]

  - ops: G_ADDRSPACE_CAST
    rules:
      - legal_if: {all: [{is_pointer: 0}, {is_pointer: 1}]}

  # An access states its own alignment.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_if:
          all:
            - any:
                - type_in_set: [0, [s8, s16, s32, s64, v2s8, v4s8, v8s8, v16s8, v2s16, v4s16, v8s16, v16s16,
                                    v2s32, v4s32, v8s32, v16s32, v2s64, v4s64, v8s64, v16s64]]
                - is_pointer: 0
            - is_pointer: 1
            - pred_not: {mem_size_not_byte_size_pow2: 0}

  - ops: [G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD, G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_OR,
          G_ATOMICRMW_XOR, G_ATOMICRMW_MAX, G_ATOMICRMW_MIN, G_ATOMICRMW_UMAX, G_ATOMICRMW_UMIN]
    rules:
      - legal_if: {all: [{type_in_set: [0, [s8, s16, s32, s64]]}, {is_pointer: 1}]}

  - ops: [G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMICRMW_NAND]
    rules:
      - lower_for: [s8, s16, s32, s64]

  - ops: G_FENCE
    rules: [always_legal]

  # OpCopyMemorySized
  - ops: [G_MEMCPY, G_MEMMOVE]
    rules:
      - legal_if: {all: [{is_pointer: 0}, {is_pointer: 1}, {type_is: [2, s64]}]}
      - clamp_scalar: [2, s64, s64]

  - ops: G_MEMSET
    rules: [lower]

  # The extended instruction set OpenCL.std has all of libm.
  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM, G_FMA, G_FSQRT, G_FNEG, G_FABS, G_FMINNUM, G_FMAXNUM, G_FPOW,
          G_FEXP, G_FEXP2, G_FEXP10, G_FLOG, G_FLOG2, G_FLOG10, G_FCOS, G_FSIN, G_FTAN, G_FACOS, G_FASIN, G_FATAN,
          G_FATAN2, G_FCOSH, G_FSINH, G_FTANH, G_FCEIL, G_FFLOOR, G_FRINT, G_FNEARBYINT, G_INTRINSIC_TRUNC,
          G_INTRINSIC_ROUND, G_INTRINSIC_ROUNDEVEN]
    rules:
      - legal_for: [s16, s32, s64, v2s16, v3s16, v4s16, v8s16, v16s16,
                    v2s32, v3s32, v4s32, v8s32, v16s32, v2s64, v3s64, v4s64, v8s64, v16s64]

  - ops: G_FCONSTANT
    rules:
      - legal_for: [s16, s32, s64]

  - ops: G_FCMP
    rules:
      - legal_for_cartesian_product: [[s1], [s16, s32, s64]]
      - max_scalar: [0, s1]

  - ops: [G_FPEXT, G_FPTRUNC]
    rules:
      - legal_for_cartesian_product: [[s16, s32, s64]]

  - ops: [G_FPTOSI, G_FPTOUI]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32, s64], [s16, s32, s64]]

  - ops: [G_SITOFP, G_UITOFP]
    rules:
      - legal_for_cartesian_product: [[s16, s32, s64], [s8, s16, s32, s64]]
