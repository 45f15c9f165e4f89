# RV32IM: 32-bit registers and nothing else. There are no flags, so carries are comparisons.
# -mattr=-m takes multiplication and division away, and -mattr=+zbb adds the basic bit manipulations.
version: 1
target: riscv32
extends: common/formulas.yaml
features: {m: true, zbb: false}
sets:
  - ops: [G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s32, p0]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_ADD, G_SUB, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s32]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for: [[s32, s32]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - clamp_scalar: [1, s32, s32]

  # With mul and mulhu a wide product is a few instructions.
  - ops: [G_MUL]
    rules:
      - legal_for: [s32]
        when: +m
      - libcall_for: [s32, s64]
        when: -m
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_UMULH, G_SMULH]
    rules:
      - legal_for: [s32]
        when: +m
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]

  - ops: [G_SDIV, G_UDIV, G_SREM, G_UREM]
    rules:
      - legal_for: [s32]
        when: +m
      - libcall_for: [s32, s64]
      - scalarize: 0
      - clamp_scalar: [0, s32, s64]
      - widen_scalar_to_next_pow2: 0

  # Their formulas are shortest on whole registers.
  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SADDO, G_SSUBO, G_SADDE, G_SSUBE, G_UMULO, G_SMULO, G_SADDSAT,
          G_SSUBSAT, G_ABS, G_BITREVERSE, G_SEXT_INREG]
    rules:
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - lower

  - ops: [G_UADDSAT, G_USUBSAT, G_FSHL, G_FSHR]
    rules:
      - scalarize: 0
      - lower

  - ops: [G_SMIN, G_SMAX, G_UMIN, G_UMAX]
    when: +zbb
    rules:
      - legal_for: [s32]
      - min_scalar: [0, s32]

  - ops: [G_ROTL, G_ROTR]
    when: +zbb
    rules:
      - legal_for: [[s32, s32]]

  - ops: [G_CTPOP, G_CTLZ, G_CTTZ]
    rules:
      - legal_for: [[s32, s32]]
        when: +zbb
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - clamp_scalar: [1, s32, s32]

  - ops: [G_BSWAP]
    rules:
      - legal_for: [s32]
        when: +zbb
      - lower_for: [s16]
        when: -zbb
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

  - ops: [G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC]
    rules:
      - scalarize: 0
      - max_scalar: [0, s32]
      - max_scalar: [1, s32]

  # An operation that stands for a library call takes and gives its wide values in several registers.
  - ops: [G_MERGE_VALUES]
    rules:
      - legal_for: [[s64, s32]]

  - ops: [G_UNMERGE_VALUES]
    rules:
      - legal_for: [[s32, s64]]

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

  # A misaligned access may trap, so it is split.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_for_types_with_mem_desc: [[s32, p0, s8, 8], [s32, p0, s16, 16], [s32, p0, s32, 32], [p0, p0, p0, 32]]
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

  - ops: [G_FRAME_INDEX, G_GLOBAL_VALUE, G_JUMP_TABLE, G_BLOCK_ADDR, G_CONSTANT_POOL, G_BRINDIRECT, G_VASTART]
    rules:
      - legal_for: [p0]

  - ops: [G_BRJT]
    rules:
      - legal_for: [[p0, s32]]
      - clamp_scalar: [1, s32, s32]

  - ops: [G_MEMCPY, G_MEMMOVE, G_MEMSET]
    rules:
      - min_scalar: [1, s32]
      - clamp_scalar: [2, s32, s32]
      - libcall
