# RV32IM: 32-bit registers and no flags, so carries are comparisons. -mattr=-m takes multiplication and division
# away, and the other extensions are off until -mattr names them. As in llc, the bare triple riscv32 has no M.
version: 2
target: riscv32
data_layout: e-p:32:32-i64:64-n32
extends: generic
features:
  m: true
  zmmul: false   # The multiplications of M
  a: false
  f: false
  d: {default: false, implies: [f]}
  zfhmin: {default: false, implies: [f]}
  zfh: {default: false, implies: [zfhmin]}
  zba: false     # Its instructions are a matter of selection.
  zbb: false
  zbkb: false
  unaligned-scalar-mem: false
costs: {G_MUL: 3, G_UMULH: 3, G_SMULH: 3, G_SDIV: 20, G_UDIV: 20, G_SREM: 20, G_UREM: 20, G_FDIV: 20, G_FSQRT: 20}
sets:
  - ops: [G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER, G_ADD, G_SUB, G_AND, G_OR, G_XOR, G_BRCOND]
    rules:
      - legal_for: [s32]

  - ops: [G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for: [[s32, s32]]

  # With mul and mulhu a wide product is a few instructions.
  - ops: G_MUL
    rules:
      - {legal_for: [s32], when: +m}
      - {legal_for: [s32], when: [+zmmul, -m]}
      - {libcall_for: [s32, s64], when: [-m, -zmmul]}

  - ops: [G_UMULH, G_SMULH]
    rules:
      - {legal_for: [s32], when: +m}
      - {legal_for: [s32], when: [+zmmul, -m]}
      - {max_scalar: [0, s32], when: +m}

  - ops: [G_SDIV, G_UDIV, G_SREM, G_UREM]
    when: +m
    rules:
      - legal_for: [s32]

  - ops: [G_SMIN, G_SMAX, G_UMIN, G_UMAX]
    when: +zbb
    rules:
      - legal_for: [s32]

  - ops: [G_CTPOP, G_CTLZ, G_CTTZ]
    when: +zbb
    rules:
      - legal_for: [[s32, s32]]

  - ops: [G_ROTL, G_ROTR]
    rules:
      - {legal_for: [[s32, s32]], when: +zbb}
      - {legal_for: [[s32, s32]], when: [+zbkb, -zbb]}

  - ops: G_BSWAP
    rules:
      - {legal_for: [s32], when: +zbb}
      - {legal_for: [s32], when: [+zbkb, -zbb]}
      - {lower_for: [s16], when: [-zbb, -zbkb]}

  - ops: [G_ICMP, G_SELECT]
    rules:
      - legal_for: [[s32, s32], [s32, p0], [p0, s32]]

  # A misaligned access may trap, so it is split.
  - ops: [G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD]
    rules:
      - {libcall_if: {all: [{atomic_ordering_at_least_or_stronger_than: [0, unordered]}, {mem_is_aligned: 0},
                            {type_in_set: [0, [s32, p0]]}]}, when: -a}
      - legal_for_types_with_mem_desc: [[s32, p0, s8, 8], [s32, p0, s16, 16], [s32, p0, s32, 32], [p0, p0, p0, 32]]
      - {legal_for_types_with_mem_desc: [[s32, p0, s16, 8], [s32, p0, s32, 8], [p0, p0, p0, 8]], when: +unaligned-scalar-mem}
      - legal_if: {all: [{type_pair_and_mem_desc_in_set: [0, 1, 0, [[s64, p0, s64, 64]]]},
                         {pred_not: {atomic_ordering_at_least_or_stronger_than: [0, unordered]}}]}
        when: +d
      - {min_scalar: [0, s32], when: +a}

  - ops: [G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD, G_ATOMICRMW_AND, G_ATOMICRMW_OR, G_ATOMICRMW_XOR,
          G_ATOMICRMW_MAX, G_ATOMICRMW_MIN, G_ATOMICRMW_UMAX, G_ATOMICRMW_UMIN]
    when: +a
    rules:
      - legal_for_types_with_mem_desc: [[s32, p0, s32, 32]]

  - ops: [G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMICRMW_SUB, G_ATOMICRMW_NAND]
    when: +a
    rules:
      - lower_for: [s32]

  - ops: G_VASTART
    rules:
      - legal_for: [p0]

  - ops: [G_FENCE, G_TRAP, G_DEBUGTRAP]
    rules: [always_legal]

  - ops: [G_FCONSTANT, G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FMA, G_FSQRT, G_FNEG, G_FABS, G_FMINNUM, G_FMAXNUM]
    rules:
      - {legal_for: [s16], when: +zfh}
      - {legal_for: [s32], when: +f}
      - {legal_for: [s64], when: +d}

  - ops: G_FCOPYSIGN
    rules:
      - {legal_for: [[s16, s16]], when: +zfh}
      - {legal_for: [[s32, s32]], when: +f}
      - {legal_for: [[s64, s64], [s32, s64], [s64, s32]], when: +d}

  - ops: [G_FPEXT, G_FPTRUNC]
    rules:
      - {legal_for: [[s32, s16], [s16, s32]], when: +zfhmin}
      - {legal_for: [[s64, s32], [s32, s64]], when: +d}
      - {legal_for: [[s64, s16], [s16, s64]], when: [+d, +zfhmin]}

  - ops: [G_FCMP, G_FPTOSI, G_FPTOUI]
    rules:
      - {legal_for: [[s32, s16]], when: +zfh}
      - {legal_for: [[s32, s32]], when: +f}
      - {legal_for: [[s32, s64]], when: +d}
      - min_scalar: [0, s32]

  - ops: [G_SITOFP, G_UITOFP]
    rules:
      - {legal_for: [[s16, s32]], when: +zfh}
      - {legal_for: [[s32, s32]], when: +f}
      - {legal_for: [[s64, s32]], when: +d}
      - min_scalar: [1, s32]
