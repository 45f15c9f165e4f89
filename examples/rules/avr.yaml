# An 8-bit machine, after the AVR: narrowing at its limit. Only an address has 16 bits, in a pair of registers.
# The small chips have no multiplier (-mattr=-mul), and none divides.
version: 1
target: avr
extends: common/formulas.yaml
features: {mul: true}
sets:
  - ops: [G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s8, p0]
      - scalarize: 0
      - clamp_scalar: [0, s8, s8]

  - ops: [G_ADD, G_SUB, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s8]
      - scalarize: 0
      - clamp_scalar: [0, s8, s8]

  # Carries run through adc and sbc. An instruction shifts by one bit, so the selector repeats it.
  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for: [[s8, s8]]
      - scalarize: 0
      - clamp_scalar: [0, s8, s8]
      - clamp_scalar: [1, s8, s8]

  - ops: [G_MUL, G_UMULH, G_SMULH]
    rules:
      - legal_for: [s8]
        when: +mul
      - scalarize: 0
      - clamp_scalar: [0, s8, s8]
      - lower:
        when: -mul

  - ops: [G_SDIV, G_UDIV, G_SREM, G_UREM, G_SEXT_INREG, G_BSWAP, G_BITREVERSE]
    rules:
      - scalarize: 0
      - clamp_scalar: [0, s8, s8]
      - lower

  - ops: [G_CTPOP, G_CTLZ, G_CTTZ]
    rules:
      - scalarize: 1
      - clamp_scalar: [1, s8, s8]

  - ops: [G_ICMP]
    rules:
      - legal_for: [[s8, s8], [s8, p0]]
      - scalarize: 1
      - clamp_scalar: [1, s8, s8]
      - clamp_scalar: [0, s8, s8]

  - ops: [G_SELECT]
    rules:
      - legal_for: [[s8, s8], [p0, s8]]
      - scalarize: 0
      - clamp_scalar: [0, s8, s8]
      - clamp_scalar: [1, s8, s8]

  - ops: [G_BRCOND]
    rules:
      - legal_for: [s8]
      - clamp_scalar: [0, s8, s8]

  - ops: [G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC]
    rules:
      - scalarize: 0
      - max_scalar: [0, s8]
      - max_scalar: [1, s8]

  # An s16 exists only on its way to or from an address.
  - ops: [G_MERGE_VALUES]
    rules:
      - legal_for: [[s16, s8]]

  - ops: [G_UNMERGE_VALUES]
    rules:
      - legal_for: [[s8, s16]]

  - ops: [G_PTRTOINT]
    rules:
      - legal_for: [[s16, p0]]
      - scalarize: 0
      - clamp_scalar: [0, s16, s16]

  - ops: [G_INTTOPTR, G_PTR_ADD]
    rules:
      - legal_for: [[p0, s16]]
      - scalarize: 1
      - clamp_scalar: [1, s16, s16]

  - ops: [G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - legal_for_types_with_mem_desc: [[s8, p0, s8, 8]]
      - unsupported_if: {all: [{scalar_wider_than: [0, 8]}, {atomic_ordering_at_least_or_stronger_than: [0, unordered]}]}
      - scalarize: 0
      - clamp_scalar: [0, s8, s8]
      - lower

  - ops: [G_FRAME_INDEX, G_GLOBAL_VALUE, G_BRINDIRECT]
    rules:
      - legal_for: [p0]
