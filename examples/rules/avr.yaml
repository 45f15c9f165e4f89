# An 8-bit machine, after the AVR: narrowing at its limit. Only an address has 16 bits, in a pair of registers.
# The small chips have no multiplier (-mattr=-mul), and none divides.
version: 2
target: avr
data_layout: e-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8
extends: generic
features: {mul: true}
costs: {G_MUL: 2, G_UMULH: 2, G_SMULH: 2, G_LOAD: 2, G_STORE: 2, libcall: 300}
sets:
  - ops: [G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER, G_BRCOND]
    rules:
      - legal_for: [s8]

  - ops: [G_ADD, G_SUB, G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s8]
      - clamp_scalar: [0, s8, s8]

  # Carries run through adc and sbc. An instruction shifts by one bit, so the selector repeats it.
  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for: [[s8, s8]]
      - clamp_scalar: [0, s8, s8]
      - clamp_scalar: [1, s8, s8]

  - ops: [G_MUL, G_UMULH, G_SMULH]
    rules:
      - {legal_for: [s8], when: +mul}
      - clamp_scalar: [0, s8, s8]

  - ops: G_ICMP
    rules:
      - legal_for: [[s8, s8]]
      - legal_if: {all: [{type_is: [0, s8]}, {is_pointer: 1}]}

  - ops: G_SELECT
    rules:
      - legal_for: [[s8, s8]]
      - legal_if: {all: [{is_pointer: 0}, {type_is: [1, s8]}]}

  # Address space 1 is the program memory, which lpm reads.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_for_types_with_mem_desc: [[s8, p0, s8, 8], [s8, p1, s8, 8]]
