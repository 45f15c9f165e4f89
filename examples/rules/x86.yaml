# x86: arithmetic in four sizes, flags, shift amounts in a byte, and vectors of 128 to 512 bits.
# The defaults are those of x86-64. A triple such as i386 switches 64bit, cmov and sse off.
version: 2
target: x86_64
data_layout: e-i64:64-i128:128-n8:16:32:64-p270:32:32-p271:32:32-p272:64:64
extends: generic
features:
  64bit: true
  cmov: true
  x87: true
  popcnt: false
  lzcnt: false
  bmi: false
  sse: true
  sse2: {default: true, implies: [sse]}
  sse3: {default: false, implies: [sse2]}
  ssse3: {default: false, implies: [sse3]}
  sse4.1: {default: false, implies: [ssse3]}
  sse4.2: {default: false, implies: [sse4.1]}
  avx: {default: false, implies: [sse4.2]}
  avx2: {default: false, implies: [avx]}
  avx512f: {default: false, implies: [avx2]}
  avx512bw: {default: false, implies: [avx512f]}
  avx512dq: {default: false, implies: [avx512f]}
  avx512vl: {default: false, implies: [avx512f]}
  # For -mcpu.
  nehalem: {default: false, implies: [cmov, sse4.2, popcnt]}
  haswell: {default: false, implies: [nehalem, avx2, bmi, lzcnt]}
  knl: {default: false, implies: [haswell, avx512f]}
  skx: {default: false, implies: [haswell, avx512bw, avx512dq, avx512vl]}
costs: {G_MUL: 3, G_UMULH: 4, G_SMULH: 4, G_SDIV: 20, G_UDIV: 20, G_SREM: 20, G_UREM: 20, G_FDIV: 14, G_FSQRT: 16}
sets:
  - ops: [G_IMPLICIT_DEF, G_PHI, G_FREEZE, G_CONSTANT_FOLD_BARRIER]
    rules:
      - legal_for: [s8, s16, s32]
      - {legal_for: [s64], when: +64bit}
      - {legal_for: [s80], when: +x87}
      - {legal_for: [v16s8, v8s16, v4s32, v2s64], when: +sse}
      - {legal_for: [v32s8, v16s16, v8s32, v4s64], when: +avx}
      - {legal_for: [v64s8, v32s16, v16s32, v8s64], when: +avx512f}

  - ops: [G_CONSTANT, G_UMULH, G_SMULH, G_SDIV, G_UDIV, G_SREM, G_UREM]
    rules:
      - legal_for: [s8, s16, s32]
      - {legal_for: [s64], when: +64bit}

  - ops: [G_ADD, G_SUB]
    rules:
      - legal_for: [s8, s16, s32]
      - {legal_for: [s64], when: +64bit}
      - {legal_for: [v16s8, v8s16, v4s32, v2s64], when: +sse2}
      - {legal_for: [v32s8, v16s16, v8s32, v4s64], when: +avx2}
      - {legal_for: [v16s32, v8s64], when: +avx512f}
      - {legal_for: [v64s8, v32s16], when: +avx512bw}

  - ops: [G_AND, G_OR, G_XOR]
    rules:
      - legal_for: [s8, s16, s32]
      - {legal_for: [s64], when: +64bit}
      - {legal_for: [v16s8, v8s16, v4s32, v2s64], when: +sse2}
      - {legal_for: [v32s8, v16s16, v8s32, v4s64], when: +avx}
      - {legal_for: [v64s8, v32s16, v16s32, v8s64], when: +avx512f}

  # SSE2 multiplies only lanes of 16 bits, and nothing multiplies bytes.
  - ops: G_MUL
    rules:
      - legal_for: [s8, s16, s32]
      - {legal_for: [s64], when: +64bit}
      - {legal_for: [v8s16], when: +sse2}
      - {legal_for: [v4s32], when: +sse4.1}
      - {legal_for: [v16s16, v8s32], when: +avx2}
      - {legal_for: [v16s32], when: +avx512f}
      - {legal_for: [v32s16], when: +avx512bw}
      - {legal_for: [v8s64], when: +avx512dq}
      - {legal_for: [v2s64, v4s64], when: [+avx512dq, +avx512vl]}

  # setcc makes a byte of a flag, and a shift takes its amount from cl.
  - ops: [G_UADDO, G_USUBO, G_UADDE, G_USUBE, G_SHL, G_LSHR, G_ASHR]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32], [s8]]
      - {legal_for: [[s64, s8]], when: +64bit}
      - {max_scalar: [0, s64], when: +64bit}
      - {max_scalar: [0, s32], when: -64bit}
      - widen_scalar_to_next_pow2: [0, 8]
      - clamp_scalar: [1, s8, s8]

  - ops: G_BSWAP
    rules:
      - legal_for: [s32]
      - {legal_for: [s64], when: +64bit}
      - min_scalar: [0, s32]

  # bsf leaves its result undefined for zero.
  - ops: G_CTTZ_ZERO_UNDEF
    rules:
      - legal_for: [[s16, s16], [s32, s32]]
      - {legal_for: [[s64, s64]], when: +64bit}
      - min_scalar: [1, s16]

  - ops: G_CTTZ
    when: +bmi
    rules:
      - legal_for: [[s16, s16], [s32, s32]]
      - {legal_for: [[s64, s64]], when: +64bit}
      - min_scalar: [1, s16]

  - ops: G_CTLZ
    when: +lzcnt
    rules:
      - legal_for: [[s16, s16], [s32, s32]]
      - {legal_for: [[s64, s64]], when: +64bit}
      - min_scalar: [1, s16]

  - ops: G_CTPOP
    when: +popcnt
    rules:
      - legal_for: [[s16, s16], [s32, s32]]
      - {legal_for: [[s64, s64]], when: +64bit}
      - min_scalar: [1, s16]

  - ops: G_ICMP
    rules:
      - legal_for_cartesian_product: [[s8], [s8, s16, s32, p0]]
      - {legal_for: [[s8, s64]], when: +64bit}

  # There is no cmov of a byte.
  - ops: G_SELECT
    rules:
      - legal_for_cartesian_product: [[s16, s32], [s32]]
      - legal_if: {all: [{is_pointer: 0}, {type_is: [1, s32]}]}
      - {legal_for: [[s64, s32]], when: +64bit}
      - min_scalar: [0, s16]
      - {max_scalar: [0, s64], when: +64bit}
      - {max_scalar: [0, s32], when: -64bit}
      - widen_scalar_to_next_pow2: 0
      - scalarize: 0
      - clamp_scalar: [1, s32, s32]

  - ops: G_BRCOND
    rules:
      - legal_for: [s1]
      - max_scalar: [0, s1]

  # movzx and movsx
  - ops: [G_ZEXT, G_SEXT]
    rules:
      - legal_for: [[s16, s8], [s32, s8], [s32, s16]]
      - {legal_for_cartesian_product: [[s64], [s8, s16, s32]], when: +64bit}

  # The bits of an x87 register are reached through memory.
  - ops: G_UNMERGE_VALUES
    when: +x87
    rules:
      - legal_for: [[s16, s80]]

  - ops: [G_ANYEXT, G_TRUNC]
    when: +x87
    rules:
      - legal_for_cartesian_product: [[s1, s8, s16, s32, s64], [s80]]
      - legal_for_cartesian_product: [[s80], [s1, s8, s16, s32, s64, s96, s128]]

  # No access needs alignment, and none changes the size of its value.
  - ops: [G_LOAD, G_STORE]
    rules:
      - legal_for_types_with_mem_desc: [[s8, p0, s8, 8], [s16, p0, s16, 8], [s32, p0, s32, 8], [p0, p0, p0, 8]]
      - {legal_for_types_with_mem_desc: [[s64, p0, s64, 8]], when: +64bit}
      - {legal_for_types_with_mem_desc: [[s80, p0, s80, 8]], when: +x87}
      - legal_for_types_with_mem_desc: [[v16s8, p0, s128, 8], [v8s16, p0, s128, 8], [v4s32, p0, s128, 8], [v2s64, p0, s128, 8]]
        when: +sse
      - legal_for_types_with_mem_desc: [[v32s8, p0, s256, 8], [v16s16, p0, s256, 8], [v8s32, p0, s256, 8], [v4s64, p0, s256, 8]]
        when: +avx
      - legal_for_types_with_mem_desc: [[v64s8, p0, s512, 8], [v32s16, p0, s512, 8], [v16s32, p0, s512, 8], [v8s64, p0, s512, 8]]
        when: +avx512f

  # lock cmpxchg, xchg and lock xadd. The other updates are loops.
  - ops: [G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD]
    rules:
      - legal_for_cartesian_product: [[s8, s16, s32], [p0]]
      - {legal_for: [[s64, p0]], when: +64bit}

  - ops: [G_ATOMIC_CMPXCHG_WITH_SUCCESS, G_ATOMICRMW_SUB, G_ATOMICRMW_AND, G_ATOMICRMW_NAND, G_ATOMICRMW_OR,
          G_ATOMICRMW_XOR]
    rules:
      - lower_for: [s8, s16, s32, s64]

  - ops: [G_FENCE, G_TRAP, G_DEBUGTRAP, G_UBSANTRAP]
    rules: [always_legal]

  - ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT]
    rules:
      - {legal_for: [s32, v4s32], when: +sse}
      - {legal_for: [s64, v2s64], when: +sse2}
      - {legal_for: [v8s32, v4s64], when: +avx}
      - {legal_for: [v16s32, v8s64], when: +avx512f}
      - {legal_for: [s32, s64, s80], when: +x87}

  - ops: G_FCONSTANT
    rules:
      - {legal_for: [s32, s64], when: +sse2}
      - {legal_for: [s80], when: +x87}

  - ops: [G_FNEG, G_FABS]
    when: +x87
    rules:
      - legal_for: [s80]

  - ops: G_FCMP
    rules:
      - {legal_for: [[s8, s32]], when: +sse}
      - {legal_for: [[s8, s64]], when: +sse2}
      - {legal_for_cartesian_product: [[s8], [s32, s64, s80]], when: +x87}
      - clamp_scalar: [0, s8, s8]

  - ops: G_FPEXT
    rules:
      - {legal_for: [[s64, s32]], when: +sse2}
      - {legal_for: [[v4s64, v4s32]], when: +avx}
      - {legal_for: [[v8s64, v8s32]], when: +avx512f}
      - {legal_for: [[s64, s32], [s80, s32], [s80, s64]], when: +x87}

  - ops: G_FPTRUNC
    rules:
      - {legal_for: [[s32, s64]], when: +sse2}
      - {legal_for: [[v4s32, v4s64]], when: +avx}
      - {legal_for: [[v8s32, v8s64]], when: +avx512f}
      - {legal_for: [[s32, s64], [s32, s80], [s64, s80]], when: +x87}

  - ops: G_FPTOSI
    rules:
      - {legal_for_cartesian_product: [[s32], [s32, s64]], when: +sse2}
      - {legal_for_cartesian_product: [[s64], [s32, s64]], when: [+sse2, +64bit]}
      - {legal_for_cartesian_product: [[s16, s32, s64], [s80]], when: +x87}
      - min_scalar: [0, s32]

  - ops: G_SITOFP
    rules:
      - {legal_for_cartesian_product: [[s32, s64], [s32]], when: +sse2}
      - {legal_for_cartesian_product: [[s32, s64], [s64]], when: [+sse2, +64bit]}
      - {legal_for_cartesian_product: [[s80], [s16, s32, s64]], when: +x87}
      - min_scalar: [1, s32]

  - ops: [G_FPTOUI, G_UITOFP]
    when: [+avx512f, +64bit]
    rules:
      - legal_for_cartesian_product: [[s32, s64]]

  # vinserti128 and its relatives move halves and quarters of a vector.
  - ops: G_INSERT
    rules:
      - {legal_for: [[v32s8, v16s8], [v16s16, v8s16], [v8s32, v4s32], [v4s64, v2s64]], when: +avx}
      - {legal_for: [[v16s32, v4s32], [v16s32, v8s32], [v8s64, v2s64], [v8s64, v4s64]], when: +avx512f}

  - ops: G_EXTRACT
    rules:
      - {legal_for: [[v16s8, v32s8], [v8s16, v16s16], [v4s32, v8s32], [v2s64, v4s64]], when: +avx}
      - {legal_for: [[v4s32, v16s32], [v8s32, v16s32], [v2s64, v8s64], [v4s64, v8s64]], when: +avx512f}
