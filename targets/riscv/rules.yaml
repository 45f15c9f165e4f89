# The legalization rules of RV64. What they leave out has the default rules: formulas for the rarer integer
# operations, library calls for the other floating-point ones, and a scalar for each lane of a vector.
#
# To change them, copy this file and pass it with -rules. actions.c has the custom actions.
version: 2
target: riscv64
extends: generic
expansions:
  # A shift of 32 bits, in the form that the W instructions have. The mask changes only amounts that give poison.
  shl_word:
    operands: [result, x, amount]
    body: |
      %wide:_(s64) = G_ANYEXT %x
      %count:_(s64) = G_ANYEXT %amount
      %masked:_(s64) = G_AND %count, 31
      %shifted:_(s64) = G_SHL %wide, %masked
      %result = G_TRUNC %shifted
  lshr_word:
    operands: [result, x, amount]
    body: |
      %wide:_(s64) = G_ZEXT %x
      %count:_(s64) = G_ANYEXT %amount
      %masked:_(s64) = G_AND %count, 31
      %shifted:_(s64) = G_LSHR %wide, %masked
      %result = G_TRUNC %shifted
  ashr_word:
    operands: [result, x, amount]
    body: |
      %wide:_(s64) = G_SEXT %x
      %count:_(s64) = G_ANYEXT %amount
      %masked:_(s64) = G_AND %count, 31
      %shifted:_(s64) = G_ASHR %wide, %masked
      %result = G_TRUNC %shifted

sets:
  # ---- Integers ----
  - ops: [G_CONSTANT, G_CONSTANT_FOLD_BARRIER]
    rules: [legal_for: [s64], legal_if: {is_pointer: 0}, scalarize: 0, clamp_scalar: [0, s64, s64]]
  - ops: G_IMPLICIT_DEF
    rules: [legal_for: [s64], legal_if: {is_pointer: 0}, {legal_for: [s32], when: +f}, scalarize: 0, clamp_scalar: [0, s64, s64]]
  - ops: [G_PHI, G_FREEZE]
    rules:
      - legal_for: [s64]
      - legal_if: {is_pointer: 0}
      - custom_for: {types: [s32], action: widen_unless_float}
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]
  - ops: [G_ADD, G_SUB, G_AND, G_OR, G_XOR, G_SEXT_INREG]
    rules: [legal_for: [s64], scalarize: 0, clamp_scalar: [0, s64, s64]]
  - {ops: G_SHL, rules: [custom_for: {types: [s32], action: shl_word}]}
  - {ops: G_LSHR, rules: [custom_for: {types: [s32], action: lshr_word}]}
  - {ops: G_ASHR, rules: [custom_for: {types: [s32], action: ashr_word}]}
  - {ops: G_SHL, rules: [legal_for: [[s64, s64]], scalarize: 0, clamp_scalar: [0, s64, s64], clamp_scalar: [1, s64, s64]]}
  - {ops: G_LSHR, rules: [legal_for: [[s64, s64]], scalarize: 0, clamp_scalar: [0, s64, s64], clamp_scalar: [1, s64, s64]]}
  - {ops: G_ASHR, rules: [legal_for: [[s64, s64]], scalarize: 0, clamp_scalar: [0, s64, s64], clamp_scalar: [1, s64, s64]]}
  # There are no flags, so a carry is a comparison.
  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE]
    rules: [scalarize: 0, clamp_scalar: [0, s64, s64], lower]

  - ops: G_MUL
    rules:
      - {legal_for: [s64], when: +m}
      - {libcall_for: [s64, s128], when: -m}
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]
  - {ops: [G_UMULH, G_SMULH], when: +m, rules: [legal_for: [s64]]}
  - ops: [G_SDIV, G_SREM, G_UDIV, G_UREM]
    rules:
      - {custom_for: {types: [s64], action: shift_if_power_of_two}, when: +m}
      - libcall_for: [s64, s128]
      - scalarize: 0
      - clamp_scalar: [0, s64, s128]
      - widen_scalar_to_next_pow2: 0

  - {ops: [G_SMIN, G_SMAX, G_UMIN, G_UMAX], when: +zbb, rules: [legal_for: [s64]]}
  - {ops: [G_ROTL, G_ROTR], when: +zbb, rules: [legal_for: [[s64, s64]]]}
  - ops: [G_CTPOP, G_CTLZ, G_CTTZ, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF]
    rules:
      - {legal_for: [[s64, s64]], when: +zbb}
      - scalarize: 0
      - {lower_for: [[s32, s32]], when: -zbb}
      - clamp_scalar: [1, s64, s64]
      - clamp_scalar: [0, s64, s64]
      - lower
  - ops: G_BSWAP
    rules:
      - {legal_for: [s64], when: +zbb}
      - {lower_for: [s16, s32, s64], when: -zbb}
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]

  - ops: G_ICMP
    rules:
      - legal_for: [[s64, s64]]
      - legal_if: {all: [type_is: [0, s64], is_pointer: 1]}
      - scalarize: 1
      - custom_if: [type_is: [1, s32], compare_sign_extended]
      - clamp_scalar: [1, s64, s64]
      - clamp_scalar: [0, s64, s64]
  - ops: G_SELECT
    rules:
      - scalarize: 0
      - clamp_scalar: [1, s64, s64]
      - legal_for: [[s64, s64]]
      - legal_if: {all: [is_pointer: 0, type_is: [1, s64]]}
      - custom_for: {types: [[s32, s64]], action: widen_unless_float}
      - clamp_scalar: [0, s64, s64]
  - {ops: G_BRCOND, rules: [legal_for: [s64], clamp_scalar: [0, s64, s64]]}

  # The only narrow values that survive are floats.
  - {ops: [G_ANYEXT, G_ZEXT, G_SEXT], rules: [legal_for_cartesian_product: [[s64], [s1, s8, s16, s32]], scalarize: 0, min_scalar: [0, s64]]}
  - {ops: G_TRUNC, rules: [legal_for_cartesian_product: [[s1, s8, s16, s32], [s64]], scalarize: 0, min_scalar: [1, s64]]}

  # ---- Pointers and memory ----
  - ops: [G_FRAME_INDEX, G_GLOBAL_VALUE, G_JUMP_TABLE, G_BLOCK_ADDR, G_CONSTANT_POOL, G_ADDRSPACE_CAST, G_BRINDIRECT,
          G_STACKSAVE, G_STACKRESTORE]
    rules: [legal_if: {is_pointer: 0}, scalarize: 0]
  - {ops: G_PTRMASK, rules: [legal_for: [[p0, s64]]]}
  - {ops: G_PTRTOINT, rules: [legal_for: [s64], scalarize: 0, clamp_scalar: [0, s64, s64]]}
  - ops: [G_INTTOPTR, G_PTR_ADD, G_BRJT]
    rules: [legal_if: {type_is: [1, s64]}, scalarize: 1, clamp_scalar: [1, s64, s64]]
  - {ops: G_DYN_STACKALLOC, rules: [clamp_scalar: [1, s64, s64], lower]}

  # A misaligned access may trap, so it is split.
  - ops: [G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - custom_if:
          - all: [atomic_ordering_at_least_or_stronger_than: [0, unordered],
                  any: [pred_not: {mem_is_aligned: 0}, pred_not: {mem_size_at_most: [0, 128]}, mem_size_not_byte_size_pow2: 0]]
          - refuse_atomic
      - libcall_if: {all: [atomic_ordering_at_least_or_stronger_than: [0, unordered], pred_not: {mem_size_at_most: [0, 64]}]}
      - {libcall_if: {atomic_ordering_at_least_or_stronger_than: [0, unordered]}, when: -a}
      - legal_if: {all: [any: [type_is: [0, s64], is_pointer: 0], mem_is_aligned: 0, pred_not: {mem_size_not_byte_size_pow2: 0}]}
      - custom_if: [all: [type_in_set: [0, [s16, s32]], mem_is_aligned: 0, pred_not: {mem_size_not_byte_size_pow2: 0}], widen_unless_float]
      - scalarize: 0
      - clamp_scalar: [0, s64, s64]
      - lower
  - {ops: [G_MEMCPY, G_MEMMOVE, G_MEMSET, G_BZERO], rules: [custom: lower_if_short]}

  - ops: [G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD, G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_OR,
          G_ATOMICRMW_XOR, G_ATOMICRMW_MIN, G_ATOMICRMW_MAX, G_ATOMICRMW_UMIN, G_ATOMICRMW_UMAX]
    when: +a
    rules:
      - legal_for_types_with_mem_desc: [[s64, p0, s32, 32], [s64, p0, s64, 64], [p0, p0, p0, 64]]
      - custom_if: [type_pair_and_mem_desc_in_set: [0, 1, 0, [[s8, p0, s8, 8], [s16, p0, s16, 16]]], update_containing_word]
      - min_scalar_if: [type_pair_and_mem_desc_in_set: [0, 1, 0, [[s32, p0, s32, 32]]], 0, s64]
  - ops: [G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMICRMW_NAND]
    when: +a
    rules: [lower_if: {all: [mem_size_at_most: [0, 64], mem_is_aligned: 0]}]
  - {ops: [G_FENCE, G_TRAP, G_DEBUGTRAP, G_UBSANTRAP], rules: [always_legal]}
  - {ops: [G_READCYCLECOUNTER, G_READSTEADYCOUNTER], rules: [legal_for: [s64]]}
  - {ops: [G_READ_REGISTER, G_WRITE_REGISTER], rules: [custom: copy_reserved_register]}

  # ---- Floating point ----
  - ops: [G_FCONSTANT, G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT, G_FMA, G_FNEG, G_FABS, G_FMINNUM, G_FMAXNUM, G_FMINIMUMNUM,
          G_FMAXIMUMNUM, G_STRICT_FADD, G_STRICT_FSUB, G_STRICT_FMUL, G_STRICT_FDIV, G_STRICT_FSQRT, G_STRICT_FMA]
    rules: [{legal_for: [s32], when: +f}, {legal_for: [s64], when: +d}]
  - {ops: G_FCOPYSIGN, rules: [{legal_for: [[s32, s32]], when: +f}, {legal_for: [[s64, s64], [s32, s64], [s64, s32]], when: +d}]}
  - {ops: G_FPEXT, when: +d, rules: [legal_for: [[s64, s32]]]}
  - {ops: G_FPTRUNC, when: +d, rules: [legal_for: [[s32, s64]]]}
  - ops: [G_FCMP, G_FPTOSI, G_FPTOUI]
    rules:
      - {legal_for: [[s64, s32]], when: +f}
      - {legal_for: [[s64, s64]], when: +d}
      - {min_scalar_if: [type_is: [1, s32], 0, s64], when: +f}
      - {min_scalar_if: [type_is: [1, s64], 0, s64], when: +d}
  - ops: [G_SITOFP, G_UITOFP]
    rules:
      - {legal_for: [[s32, s64]], when: +f}
      - {legal_for: [[s64, s64]], when: +d}
      - {min_scalar_if: [type_is: [0, s32], 1, s64], when: +f}
      - {min_scalar_if: [type_is: [0, s64], 1, s64], when: +d}
  - {ops: G_GET_ROUNDING, when: +f, rules: [legal_for: [s64], min_scalar: [0, s64]]}
