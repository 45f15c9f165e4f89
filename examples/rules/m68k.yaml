# The Motorola 68000, big-endian: arithmetic on bytes, words and longs, with an extend flag for chains.
# It multiplies and divides only words, and a word or long needs an even address; -mattr=+isa-68020 lifts both.
version: 1
target: m68k
extends: common/formulas.yaml
features: {isa-68020: false}
sets:
  - ops: [G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s8, s16, s32, p0]
      - scalarize: 0
      - clamp_scalar: [0, s8, s32]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_ADD, G_SUB, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s8, s16, s32]
      - scalarize: 0
      - clamp_scalar: [0, s8, s32]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_MUL, G_UDIV, G_SDIV, G_UREM, G_SREM]
    rules:
      - legal_for: [s16]
      - legal_for: [s32]
        when: +isa-68020
      - libcall_for: [s32, s64]
      - scalarize: 0
      - clamp_scalar: [0, s16, s64]
      - widen_scalar_to_next_pow2: 0

  - ops: [G_UMULH, G_SMULH]
    rules:
      - legal_for: [s16]
      - legal_for: [s32]
        when: +isa-68020
      - scalarize: 0
      - clamp_scalar: [0, s16, s64]
      - widen_scalar_to_next_pow2: 0

  # scc makes a byte of a flag, and a shift reads only the low bits of its amount.
  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SADDO, G_SSUBO, G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32], [s8]]
      - scalarize: 0
      - clamp_scalar: [0, s8, s32]
      - widen_scalar_to_next_pow2: 0
      - clamp_scalar: [1, s8, s8]

  - ops: [G_ROTL, G_ROTR]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32], [s8]]
      - max_scalar_if: {predicate: {type_in_set: [0, [s8, s16, s32]]}, index: 1, type: s8}

  - ops: [G_ICMP]
    rules:
      - legal_for_cartesian_product: [[s8], [s8, s16, s32, p0]]
      - scalarize: 1
      - clamp_scalar: [1, s8, s32]
      - widen_scalar_to_next_pow2: 1
      - clamp_scalar: [0, s8, s8]

  - ops: [G_SELECT]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32, p0], [s8]]
      - scalarize: 0
      - clamp_scalar: [0, s8, s32]
      - widen_scalar_to_next_pow2: 0
      - clamp_scalar: [1, s8, s8]

  - ops: [G_BRCOND]
    rules:
      - legal_for: [s8]
      - clamp_scalar: [0, s8, s8]

  - ops: [G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32], [s8, s16, s32]]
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

  # Alignments are in bits. A move leaves the rest of its register as it was, so no load extends.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_for_types_with_mem_desc: [[s8, p0, s8, 8], [s16, p0, s16, 16], [s32, p0, s32, 16], [p0, p0, p0, 16]]
      - legal_for_types_with_mem_desc: [[s16, p0, s8, 8], [s32, p0, s8, 8], [s32, p0, s16, 16]]
      - legal_for_types_with_mem_desc: [[s16, p0, s16, 8], [s32, p0, s16, 8], [s32, p0, s32, 8], [p0, p0, p0, 8]]
        when: +isa-68020
      - unsupported_if: {all: [{scalar_wider_than: [0, 32]}, {atomic_ordering_at_least_or_stronger_than: [0, unordered]}]}
      - scalarize: 0
      - clamp_scalar: [0, s8, s32]
      - widen_scalar_to_next_pow2: 0
      - lower

  - ops: [G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - scalarize: 0
      - clamp_scalar: [0, s8, s32]
      - widen_scalar_to_next_pow2: 0
      - lower

  - ops: [G_FRAME_INDEX, G_GLOBAL_VALUE, G_BRINDIRECT]
    rules:
      - legal_for: [p0]

  # An operation that stands for a library call takes and gives its wide values in several registers.
  - ops: [G_MERGE_VALUES]
    rules:
      - legal_for: [[s64, s32]]

  - ops: [G_UNMERGE_VALUES]
    rules:
      - legal_for: [[s32, s64]]
