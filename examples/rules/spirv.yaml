# SPIR-V for OpenCL kernels. It is a typed language, not a machine: integers have 8 to 64 bits, vectors have 2, 3,
# 4, 8 or 16 lanes, conditions are booleans, and nearly every operation exists on all of them.
version: 1
target: spirv64
extends: common/formulas.yaml
sets:
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE]
    rules:
      - legal_for: [s1, s8, s16, s32, s64]
      - legal_if: {is_pointer: 0}
      - legal_if:
          all:
            - any: [{element_type_is: [0, s8]}, {element_type_is: [0, s16]},
                    {element_type_is: [0, s32]}, {element_type_is: [0, s64]}]
            - vector_element_count_is_less_than_or_equal_to: [0, 16]
            - any: [{vector_element_count_is_less_than_or_equal_to: [0, 4]}, {pred_not: {num_elements_not_pow2: 0}}]
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_CONSTANT, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s1, s8, s16, s32, s64]
      - legal_if: {is_pointer: 0}
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_ADD, G_SUB, G_MUL, G_SDIV, G_UDIV, G_SREM, G_UREM, G_AND, G_OR, G_XOR, G_UMULH, G_SMULH, G_SMIN,
          G_SMAX, G_UMIN, G_UMAX, G_ABS, G_BITREVERSE, G_UADDSAT, G_SADDSAT, G_USUBSAT, G_SSUBSAT]
    rules:
      - legal_for: [s8, s16, s32, s64]
      - legal_if:
          all:
            - any: [{element_type_is: [0, s8]}, {element_type_is: [0, s16]},
                    {element_type_is: [0, s32]}, {element_type_is: [0, s64]}]
            - vector_element_count_is_less_than_or_equal_to: [0, 16]
            - any: [{vector_element_count_is_less_than_or_equal_to: [0, 4]}, {pred_not: {num_elements_not_pow2: 0}}]
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0

  # OpIAddCarry and OpISubBorrow give the carry in the type of the sum.
  - ops: [G_SHL, G_LSHR, G_ASHR, G_UADDO, G_USUBO]
    rules:
      - legal_for: [[s8, s8], [s16, s16], [s32, s32], [s64, s64]]
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0
      - scalar_same_size_as: [1, 0]

  - ops: [G_CTPOP, G_CTLZ, G_CTTZ]
    rules:
      - legal_for: [[s8, s8], [s16, s16], [s32, s32], [s64, s64]]
      - scalarize: 1
      - clamp_scalar: [1, s8, s64]
      - widen_scalar_to_next_pow2: 1
      - scalar_same_size_as: [0, 1]

  - ops: [G_ICMP]
    rules:
      - legal_for_cartesian_product: [[s1], [s8, s16, s32, s64]]
      - legal_if: {all: [{type_is: [0, s1]}, {is_pointer: 1}]}
      - scalarize: 1
      - clamp_scalar: [1, s8, s64]
      - widen_scalar_to_next_pow2: 1
      - max_scalar: [0, s1]

  - ops: [G_SELECT]
    rules:
      - legal_for_cartesian_product: [[s1, s8, s16, s32, s64], [s1]]
      - legal_if: {all: [{is_pointer: 0}, {type_is: [1, s1]}]}
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0
      - max_scalar: [1, s1]

  - ops: [G_BRCOND]
    rules:
      - legal_for: [s1]
      - max_scalar: [0, s1]

  - ops: [G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC]
    rules:
      - legal_for_cartesian_product: [[s1, s8, s16, s32, s64], [s1, s8, s16, s32, s64]]
      - scalarize: 0

  # OpCompositeConstruct and OpCompositeExtract.
  - ops: [G_BUILD_VECTOR]
    rules:
      - legal_if:
          all:
            - any: [{element_type_is: [0, s8]}, {element_type_is: [0, s16]},
                    {element_type_is: [0, s32]}, {element_type_is: [0, s64]}]
            - vector_element_count_is_less_than_or_equal_to: [0, 16]
            - any: [{vector_element_count_is_less_than_or_equal_to: [0, 4]}, {pred_not: {num_elements_not_pow2: 0}}]

  - ops: [G_UNMERGE_VALUES]
    rules:
      - legal_if:
          all:
            - type_in_set: [0, [s8, s16, s32, s64]]
            - vector_element_count_is_less_than_or_equal_to: [1, 16]

  - ops: [G_VECREDUCE_SEQ_FADD, G_VECREDUCE_SEQ_FMUL]
    rules: [lower]

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM, G_FMA, G_FSQRT]
    rules:
      - legal_for: [s16, s32, s64, v2s32, v3s32, v4s32, v8s32, v16s32, v2s64, v3s64, v4s64]
      - scalarize: 0
      - unsupported

  - ops: [G_PTRTOINT]
    rules:
      - legal_if: {all: [{type_is: [0, s64]}, {is_pointer: 1}]}
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  - ops: [G_INTTOPTR, G_PTR_ADD]
    rules:
      - legal_if: {all: [{is_pointer: 0}, {type_is: [1, s64]}]}
      - scalarize: 1
      - clamp_scalar: [1, s64, s64]

  - ops: [G_ADDRSPACE_CAST]
    rules:
      - legal_if: {all: [{is_pointer: 0}, {is_pointer: 1}]}
      - scalarize: 0

  - ops: [G_GLOBAL_VALUE, G_FRAME_INDEX]
    rules:
      - legal_if: {is_pointer: 0}

  # An access states its own alignment.
  - ops: [G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - legal_if:
          all:
            - any: [{type_in_set: [0, [s8, s16, s32, s64]]}, {is_pointer: 0}]
            - is_pointer: 1
            - pred_not: {mem_size_not_byte_size_pow2: 0}
      - legal_if:
          all:
            - any: [{element_type_is: [0, s8]}, {element_type_is: [0, s16]},
                    {element_type_is: [0, s32]}, {element_type_is: [0, s64]}]
            - vector_element_count_is_less_than_or_equal_to: [0, 16]
            - pred_not: {num_elements_not_pow2: 0}
            - is_pointer: 1
      - unsupported_if: {all: [{scalar_wider_than: [0, 64]}, {atomic_ordering_at_least_or_stronger_than: [0, unordered]}]}
      - scalarize: 0
      - clamp_scalar: [0, s8, s64]
      - widen_scalar_to_next_pow2: 0
      - lower

  # OpCopyMemorySized
  - ops: [G_MEMCPY, G_MEMMOVE]
    rules:
      - legal_if: {all: [{is_pointer: 0}, {is_pointer: 1}, {type_is: [2, s64]}]}
      - clamp_scalar: [2, s64, s64]

  - ops: [G_MEMSET]
    rules: [lower]
