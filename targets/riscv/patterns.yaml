# What RV64 selects, and where values live. The first row that matches wins. $x0 always reads 0.
#
# All integers are s64. An operation on 32 bits is a G_SEXT_INREG of the operation on 64, which the W instructions
# compute. word_operations.c adds and removes those extensions before selection.
extends: instructions.yaml

# An opcode that is not listed runs in gprb. Loads, stores, PHIs and selects go where their neighbours are.
mappings:
  - {ops: [G_FCONSTANT, G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT, G_FMA, G_FNEG, G_FABS, G_FCOPYSIGN, G_FMINNUM, G_FMAXNUM,
           G_FMINIMUMNUM, G_FMAXIMUMNUM, G_FPEXT, G_FPTRUNC,
           G_STRICT_FADD, G_STRICT_FSUB, G_STRICT_FMUL, G_STRICT_FDIV, G_STRICT_FSQRT, G_STRICT_FMA], banks: fprb}
  - {ops: [G_FCMP, G_FPTOSI, G_FPTOUI], banks: gprb fprb}
  - {ops: [G_SITOFP, G_UITOFP], banks: fprb gprb}
  - {ops: [G_LOAD, G_STORE, G_PHI, G_SELECT, G_FREEZE, G_IMPLICIT_DEF], banks: gprb}
  - {ops: [G_LOAD, G_STORE], banks: fprb gprb /32, bits: 32, when: +f}
  - {ops: [G_LOAD, G_STORE], banks: fprb gprb /64, bits: 64, when: +d}
  - {ops: [G_PHI, G_FREEZE, G_IMPLICIT_DEF], banks: fprb, bits: 32, when: +f}
  - {ops: [G_PHI, G_FREEZE, G_IMPLICIT_DEF], banks: fprb, bits: 64, when: +d}
  - {ops: G_SELECT, banks: fprb gprb fprb, bits: 32, when: +f}
  - {ops: G_SELECT, banks: fprb gprb fprb, bits: 64, when: +d}

functions:
  is_low_mask: (c) -> c > 0 && is_pow2(c + 1)
  is_word_source: (x) -> sign_bits(x) > 32

combines:
  # A sign extension from 32 bits is mostly free, and a zero extension is two shifts.
  extend_by_sign: "s64: nneg G_ZEXT(x) if bits(x) == 32 -> G_SEXT(x)"

patterns:
  # Constants. A longer one takes up to four instructions, or comes from memory.
  zero:           "gpr: G_CONSTANT(0) -> COPY($x0)"
  small_constant: "gpr: G_CONSTANT(c:small) -> ADDI($x0, c)"
  upper_constant: "gpr: G_CONSTANT(c:word) if low_part(c) == 0 -> LUI(high_part(c))"
  word_constant:  "gpr: G_CONSTANT(c:word) -> ADDIW(LUI(high_part(c)), low_part(c))"
  long_constant:  {op: [G_CONSTANT, G_FCONSTANT], hook: riscv_select_constant}
  undefined:      G_IMPLICIT_DEF -> IMPLICIT_DEF
  freeze:         G_FREEZE(x) -> COPY(x)

  # Addresses. Only the GOT can hold the null address of a weak symbol, or one that the dynamic linker chooses.
  stack_address: "gpr: G_FRAME_INDEX(object) -> ADDI(object, 0)"
  dynamic_thread_local: {op: G_GLOBAL_VALUE, hook: riscv_select_dynamic_thread_local, when: +pic}
  own_thread_local: "gpr: a = G_GLOBAL_VALUE(symbol) if is_thread_local(a) && binds_locally(a)
                     -> ADDI(ADD(LUI(symbol.riscv-tprel-hi), $x4), symbol.riscv-tprel-lo)"
  thread_local:  "gpr: a = G_GLOBAL_VALUE(symbol) if is_thread_local(a) -> ADD(PseudoLA_TLS_IE(symbol), $x4)"
  foreign_global: "gpr: a = G_GLOBAL_VALUE(symbol) when +pic if !binds_locally(a) -> PseudoLGA(symbol)"
  addresses:
    for: [name, op]
    in: [[global, G_GLOBAL_VALUE], [pool, G_CONSTANT_POOL], [table, G_JUMP_TABLE], [block, G_BLOCK_ADDR]]
    rows:
      relative_<name>: "gpr: <op>(symbol) when +pic -> PseudoLLA(symbol)"
      absolute_<name>: "gpr: <op>(symbol) -> ADDI(LUI(symbol.riscv-hi), symbol.riscv-lo)"

  # Casts that change no bit. A narrow value is a float on its way between the banks.
  casts:
    for: [name, op]
    in: [[pointer_to_integer, G_PTRTOINT], [integer_to_pointer, G_INTTOPTR], [address_space_cast, G_ADDRSPACE_CAST],
         [fold_barrier, G_CONSTANT_FOLD_BARRIER], [truncate, G_TRUNC], [extend_anyhow, G_ANYEXT]]
    rows:
      <name>: <op>(x) -> x
  extend_word:       "gpr: G_SEXT(x) if bits(x) == 32 -> ADDIW(x, 0)"
  extend_sign:       "gpr: G_SEXT(x) -> SRAI(SLLI(x, 64 - bits(x)), 64 - bits(x))"
  extend_with_zeros: "gpr: G_ZEXT(x) -> SRLI(SLLI(x, 64 - bits(x)), 64 - bits(x))"

  # Operations on 32 bits.
  sign_extend_load:  {op: G_SEXT_INREG, hook: absorb_into_load}
  add_word_constant: "gpr: G_SEXT_INREG(G_ADD(x, c:small), 32) -> ADDIW(x, c)"
  add_word:          "gpr: G_SEXT_INREG(G_ADD(x, y), 32) -> ADDW(x, y)"
  negate_word:       "gpr: G_SEXT_INREG(G_SUB(0, x), 32) -> SUBW($x0, x)"
  subtract_word:     "gpr: G_SEXT_INREG(G_SUB(x, y), 32) -> SUBW(x, y)"
  multiply_word:     "gpr: G_SEXT_INREG(G_MUL(x, y), 32) when +m -> MULW(x, y)"
  shl_word_constant: "gpr: G_SEXT_INREG(G_SHL(x, c:word_amount), 32) -> SLLIW(x, c)"
  shl_word:          "gpr: G_SEXT_INREG(G_SHL(x, G_AND(y, 31)), 32) -> SLLW(x, y)"
  lshr_word:         "gpr: G_SEXT_INREG(G_LSHR(G_AND(x, 0xffffffff), G_AND(y, 31)), 32) -> SRLW(x, y)"
  lshr_word_constant: "gpr: G_LSHR(G_AND(x, 0xffffffff), c:word_amount) if c > 0 -> SRLIW(x, c)"
  ashr_word_constant: "gpr: G_ASHR(G_SEXT_INREG(x, 32), c:word_amount) -> SRAIW(x, c)"
  ashr_word:         "gpr: G_ASHR(G_SEXT_INREG(x, 32), G_AND(y, 31)) -> SRAW(x, y)"
  ashr_extended_word: "gpr: G_ASHR(x, G_AND(y, 31)) if is_word_source(x) -> SRAW(x, y)"
  word_divisions:
    for: [name, signed, unsigned, instruction]
    in: [[divide, G_SDIV, G_UDIV, DIV], [remainder, G_SREM, G_UREM, REM]]
    rows:
      <name>_word: "gpr: G_SEXT_INREG(<signed>(G_SEXT_INREG(x, 32), G_SEXT_INREG(y, 32)), 32) when +m -> <instruction>W(x, y)"
      <name>_extended_word: "gpr: G_SEXT_INREG(<signed>(x, y), 32) when +m if is_word_source(x) && is_word_source(y)
                             -> <instruction>W(x, y)"
      <name>_word_by_extended: "gpr: G_SEXT_INREG(<signed>(G_SEXT_INREG(x, 32), y), 32) when +m if is_word_source(y)
                                -> <instruction>W(x, y)"
      <name>_unsigned_word: "gpr: G_SEXT_INREG(<unsigned>(G_AND(x, 0xffffffff), G_AND(y, 0xffffffff)), 32) when +m
                             -> <instruction>UW(x, y)"
      <name>_unsigned_word_by_small: "gpr: G_SEXT_INREG(<unsigned>(G_AND(x, 0xffffffff), y), 32) when +m
                                      if fits_unsigned(nonzero_bits(y), 32) -> <instruction>UW(x, y)"
  sign_extend_word: "gpr: G_SEXT_INREG(x, 32) -> ADDIW(x, 0)"
  sign_extend_byte: "gpr: G_SEXT_INREG(x, 8) when +zbb -> SEXT_B(x)"
  sign_extend_half: "gpr: G_SEXT_INREG(x, 16) when +zbb -> SEXT_H(x)"
  sign_extend:      "gpr: G_SEXT_INREG(x, kept) -> SRAI(SLLI(x, 64 - kept), 64 - kept)"

  # Sums. Zba adds a shifted index, which may be an unsigned word.
  stack_offset: "gpr: G_PTR_ADD(G_FRAME_INDEX(object), c:small) -> ADDI(object, c)"
  sums:
    for: [name, op]
    in: [[add, G_ADD], [offset, G_PTR_ADD]]
    rows:
      <name>_constant: "gpr: <op>(x, c:small) -> ADDI(x, c)"
      <name>_two_constants: "gpr: <op>(x, c) if c >= -4096 && c <= 4094 && one_use(c) -> ADDI(ADDI(x, c >> 1), c - (c >> 1))"
  scaled_sums:
    for: [name, op, n]
    in: [[add, G_ADD, 1], [add, G_ADD, 2], [add, G_ADD, 3], [offset, G_PTR_ADD, 1], [offset, G_PTR_ADD, 2], [offset, G_PTR_ADD, 3]]
    rows:
      <name>_word_shifted_<n>: "gpr: <op>(x, G_SHL(G_AND(i, 0xffffffff), <n>)) when +zba -> SH<n>ADD_UW(i, x)"
      <name>_shifted_<n>:      "gpr: <op>(x, G_SHL(i, <n>)) when +zba -> SH<n>ADD(i, x)"
  add_unsigned_word:    "gpr: G_ADD(x, G_AND(i, 0xffffffff)) when +zba -> ADD_UW(i, x)"
  offset_unsigned_word: "gpr: G_PTR_ADD(x, G_AND(i, 0xffffffff)) when +zba -> ADD_UW(i, x)"
  negate:               "gpr: G_SUB(0, x) -> SUB($x0, x)"

  # Logic. Two shifts cut out a field, with no register for the mask.
  and_all_ones: "gpr: G_AND(x, -1) -> x"
  logic_constants:
    for: [name, op, instruction]
    in: [[and, G_AND, ANDI], [or, G_OR, ORI], [xor, G_XOR, XORI]]
    rows:
      <name>_constant: "gpr: <op>(x, c:small) -> <instruction>(x, c)"
  zero_extend_word: "gpr: G_AND(x, 0xffffffff) when +zba -> ADD_UW(x, $x0)"
  zero_extend_half: "gpr: G_AND(x, 0xffff) when +zbb -> ZEXT_H_RV64(x)"
  extract_field:    "gpr: G_AND(t = G_LSHR(x, s:amount), c) if is_low_mask(c) && one_use(t) && s + log2(c + 1) < 64
                     -> SRLI(SLLI(x, 64 - s - log2(c + 1)), 64 - log2(c + 1))"
  keep_low_bits:    "gpr: G_AND(x, c) if is_low_mask(c) -> SRLI(SLLI(x, 64 - log2(c + 1)), 64 - log2(c + 1))"
  and_not:          "gpr: G_AND(x, G_XOR(y, -1)) when +zbb -> ANDN(x, y)"
  or_not:           "gpr: G_OR(x, G_XOR(y, -1)) when +zbb -> ORN(x, y)"

  # Shifts use only the low six bits of their amount.
  shl_unsigned_word: "gpr: G_SHL(G_AND(x, 0xffffffff), c:amount) when +zba -> SLLI_UW(x, c)"
  shl_low_bits:  "gpr: G_SHL(t = G_AND(x, m), c:amount) if is_low_mask(m) && m > 2047 && one_use(t) && log2(m + 1) + c < 64
                  -> SRLI(SLLI(x, 64 - log2(m + 1)), 64 - log2(m + 1) - c)"
  lshr_low_bits: "gpr: G_LSHR(t = G_AND(x, m), c:amount) if is_low_mask(m) && m > 2047 && one_use(t) && c < log2(m + 1)
                  -> SRLI(SLLI(x, 64 - log2(m + 1)), 64 - log2(m + 1) + c)"
  ashr_low_bits: "gpr: G_ASHR(t = G_SEXT_INREG(x, kept), c:amount) if one_use(t) && c < kept
                  -> SRAI(SLLI(x, 64 - kept), 64 - kept + c)"
  shifts:
    for: [name, op, instruction]
    in: [[shl, G_SHL, SLL], [lshr, G_LSHR, SRL], [ashr, G_ASHR, SRA]]
    rows:
      <name>_constant: "gpr: <op>(x, c) -> <instruction>I(x, c & 63)"
      <name>_masked:   "gpr: <op>(x, G_AND(y, 63)) -> <instruction>(x, y)"
      <name>:          "gpr: <op>(x, y) -> <instruction>(x, y)"
  rotr_constant: "gpr: G_ROTR(x, c) when +zbb -> RORI(x, c & 63)"
  rotl_constant: "gpr: G_ROTL(x, c) when +zbb -> RORI(x, -c & 63)"

  with_registers:
    for: [name, op, instruction, when]
    in:
      - [add, G_ADD, ADD, ""]
      - [offset, G_PTR_ADD, ADD, ""]
      - [subtract, G_SUB, SUB, ""]
      - [and, G_AND, AND, ""]
      - [mask_pointer, G_PTRMASK, AND, ""]
      - [or, G_OR, OR, ""]
      - [xor, G_XOR, XOR, ""]
      - [multiply, G_MUL, MUL, when +m]
      - [multiply_high, G_SMULH, MULH, when +m]
      - [multiply_high_unsigned, G_UMULH, MULHU, when +m]
      - [divide, G_SDIV, DIV, when +m]
      - [divide_unsigned, G_UDIV, DIVU, when +m]
      - [remainder, G_SREM, REM, when +m]
      - [remainder_unsigned, G_UREM, REMU, when +m]
      - [smin, G_SMIN, MIN, when +zbb]
      - [smax, G_SMAX, MAX, when +zbb]
      - [umin, G_UMIN, MINU, when +zbb]
      - [umax, G_UMAX, MAXU, when +zbb]
      - [rotl, G_ROTL, ROL, when +zbb]
      - [rotr, G_ROTR, ROR, when +zbb]
    rows:
      <name>: "gpr: <op>(x, y) <when> -> <instruction>(x, y)"
  ctpop_word: "gpr: G_CTPOP(G_AND(x, 0xffffffff)) when +zbb -> CPOPW(x)"
  bit_operations:
    for: [name, op, instruction]
    in: [[ctpop, G_CTPOP, CPOP], [ctlz, G_CTLZ, CLZ], [ctlz_zero_undef, G_CTLZ_ZERO_UNDEF, CLZ], [cttz, G_CTTZ, CTZ],
         [cttz_zero_undef, G_CTTZ_ZERO_UNDEF, CTZ], [bswap, G_BSWAP, REV8_RV64]]
    rows:
      <name>: "gpr: <op>(x) when +zbb -> <instruction>(x)"

  # Comparisons that give a value. The machine has only "less than".
  is_zero:            "gpr: G_ICMP(eq, x, 0) -> SLTIU(x, 1)"
  equal_constant:     "gpr: G_ICMP(eq, x, c:small) -> SLTIU(XORI(x, c), 1)"
  equal:              "gpr: G_ICMP(eq, x, y) -> SLTIU(XOR(x, y), 1)"
  is_not_zero:        "gpr: G_ICMP(ne, x, 0) -> SLTU($x0, x)"
  not_equal_constant: "gpr: G_ICMP(ne, x, c:small) -> SLTU($x0, XORI(x, c))"
  not_equal:          "gpr: G_ICMP(ne, x, y) -> SLTU($x0, XOR(x, y))"
  is_positive:        "gpr: G_ICMP(sgt, x, 0) -> SLT($x0, x)"
  orders:
    for: [s, U]
    in: [[s, ""], [u, U]]
    rows:
      <s>lt_constant: "gpr: G_ICMP(<s>lt, x, c:small) -> SLTI<U>(x, c)"
      <s>ge_constant: "gpr: G_ICMP(<s>ge, x, c:small) -> XORI(SLTI<U>(x, c), 1)"
      <s>le_constant: "gpr: G_ICMP(<s>le, x, c:small) if c != 2047 && c != -1 -> SLTI<U>(x, c + 1)"
      <s>gt_constant: "gpr: G_ICMP(<s>gt, x, c:small) if c != 2047 && c != -1 -> XORI(SLTI<U>(x, c + 1), 1)"
      <s>lt: "gpr: G_ICMP(<s>lt, x, y) -> SLT<U>(x, y)"
      <s>gt: "gpr: G_ICMP(<s>gt, x, y) -> SLT<U>(y, x)"
      <s>ge: "gpr: G_ICMP(<s>ge, x, y) -> XORI(SLT<U>(x, y), 1)"
      <s>le: "gpr: G_ICMP(<s>le, x, y) -> XORI(SLT<U>(y, x), 1)"

  # Branches and selects compare two registers. `a` and `b` put x and y in the order that the instruction takes.
  conditions:
    for: [condition, branch, code, a, b, a0, b0]
    in:
      - [eq,  BEQ,  0, x, y, x, $x0]
      - [ne,  BNE,  1, x, y, x, $x0]
      - [slt, BLT,  2, x, y, x, $x0]
      - [sge, BGE,  3, x, y, x, $x0]
      - [ult, BLTU, 4, x, y, x, $x0]
      - [uge, BGEU, 5, x, y, x, $x0]
      - [sgt, BLT,  2, y, x, $x0, x]
      - [sle, BGE,  3, y, x, $x0, x]
      - [ugt, BLTU, 4, y, x, $x0, x]
      - [ule, BGEU, 5, y, x, $x0, x]
    rows:
      branch_<condition>_zero: "G_BRCOND(G_ICMP(<condition>, x, 0), to) -> <branch>(<a0>, <b0>, to)"
      branch_<condition>:      "G_BRCOND(G_ICMP(<condition>, x, y), to) -> <branch>(<a>, <b>, to)"
      # The result takes over the register of the fourth operand, which had better die here.
      select_<condition>_into_first: "gpr: G_SELECT(G_ICMP(<condition>, x, y), p, q) if one_use(p) && !one_use(q)
                                      -> PseudoCCMOVGPR(<a>, <b>, <code> ^ 1, p, q)"
      select_<condition>:        "gpr: G_SELECT(G_ICMP(<condition>, x, y), p, q) -> PseudoCCMOVGPR(<a>, <b>, <code>, q, p)"
  branch_if_clear: "G_BRCOND(G_XOR(t, 1), to) if nonzero_bits(t) == 1 -> BEQ(t, $x0, to)"
  branch:          "G_BRCOND(t, to) -> BNE(t, $x0, to)"
  select_if_clear: "gpr: G_SELECT(G_XOR(t, 1), p, q) if nonzero_bits(t) == 1 -> PseudoCCMOVGPR(t, $x0, 0, q, p)"
  select:          "gpr: G_SELECT(t, p, q) -> PseudoCCMOVGPR(t, $x0, 1, q, p)"
  # peepholes.c removes the moves between the banks.
  select_float:    "fpr32: G_SELECT(t, p, q) -> FMV_W_X(PseudoCCMOVGPR(t, $x0, 1, FMV_X_W(q), FMV_X_W(p)))"
  select_double:   "fpr64: G_SELECT(t, p, q) -> FMV_D_X(PseudoCCMOVGPR(t, $x0, 1, FMV_X_D(q), FMV_X_D(p)))"
  jump:          G_BR(to) -> PseudoBR(to)
  indirect_jump: "gpr: G_BRINDIRECT(p) -> PseudoBRIND(COPY(p), 0)"
  relative_table_jump: "gpr: G_BRJT(p, table, i) when +pic -> PseudoBRIND(COPY(ADD(p, LW(ADD(p, SLLI(i, 2)), 0))), 0)"
  table_jump:    "gpr: G_BRJT(p, table, i) -> PseudoBRIND(COPY(LD(ADD(p, SLLI(i, 3)), 0)), 0)"
  trap:          G_TRAP -> UNIMP
  sanitizer_trap: G_UBSANTRAP(kind) -> UNIMP
  breakpoint:    G_DEBUGTRAP -> EBREAK

  # Memory. An ordered access has the fences of a sequentially consistent one.
  loads:
    for: [name, class, op, instruction]
    in:
      - [load_64,     gpr,   G_LOAD/64,     LD]
      - [load_32,     gpr,   G_LOAD/32,     LW]
      - [load_16,     gpr,   G_LOAD/16,     LHU]
      - [load_8,      gpr,   G_LOAD/8,      LBU]
      - [zload_32,    gpr,   G_ZEXTLOAD/32, LWU]
      - [zload_16,    gpr,   G_ZEXTLOAD/16, LHU]
      - [zload_8,     gpr,   G_ZEXTLOAD/8,  LBU]
      - [sload_32,    gpr,   G_SEXTLOAD/32, LW]
      - [sload_16,    gpr,   G_SEXTLOAD/16, LH]
      - [sload_8,     gpr,   G_SEXTLOAD/8,  LB]
      - [load_float,  fpr32, G_LOAD/32,     FLW]
      - [load_double, fpr64, G_LOAD/64,     FLD]
    rows:
      ordered_<name>: "<class>: <op>(p) if is_ordered()
                       -> FENCE(reads | writes, reads | writes); x = <instruction>(p, 0); FENCE(reads, reads | writes); x"
      <name>: "<class>: <op>(address(p, c, offset)) -> <instruction>(p, c)"
  stores:
    for: [name, class, width, instruction]
    in: [[store_64, gpr, 64, SD], [store_32, gpr, 32, SW], [store_16, gpr, 16, SH], [store_8, gpr, 8, SB],
         [store_float, fpr32, 32, FSW], [store_double, fpr64, 64, FSD]]
    rows:
      ordered_<name>: "<class>: G_STORE/<width>(x, p) if is_ordered()
                       -> FENCE(reads | writes, writes); <instruction>(x, p, 0); FENCE(reads | writes, reads | writes)"
      <name>: "<class>: G_STORE/<width>(x, address(p, c, store_offset)) -> <instruction>(x, p, c)"
  compiler_fence: G_FENCE(order, 0) -> MEMBARRIER
  fence:          G_FENCE(order, scope) -> FENCE(reads | writes, reads | writes)
  updates:
    for: [name, op, instruction, operand]
    in:
      - [exchange, XCHG, SWAP, x]
      - [add, ADD, ADD, x]
      - [subtract, SUB, ADD, "SUB($x0, x)"]
      - [and, AND, AND, x]
      - [or, OR, OR, x]
      - [xor, XOR, XOR, x]
      - [min, MIN, MIN, x]
      - [max, MAX, MAX, x]
      - [umin, UMIN, MINU, x]
      - [umax, UMAX, MAXU, x]
    rows:
      ordered_<name>_32: "gpr: G_ATOMICRMW_<op>/32(p, x) when +a if is_ordered() -> AMO<instruction>_W_AQRL(<operand>, p)"
      ordered_<name>_64: "gpr: G_ATOMICRMW_<op>/64(p, x) when +a if is_ordered() -> AMO<instruction>_D_AQRL(<operand>, p)"
      atomic_<name>_32:  "gpr: G_ATOMICRMW_<op>/32(p, x) when +a -> AMO<instruction>_W(<operand>, p)"
      atomic_<name>_64:  "gpr: G_ATOMICRMW_<op>/64(p, x) when +a -> AMO<instruction>_D(<operand>, p)"
  compare_exchange: {op: G_ATOMIC_CMPXCHG, hook: riscv_select_compare_exchange, when: +a}

  # Floating point. A conversion would lose the sign of a NaN.
  float_sign_of_double: "fpr32: G_FCOPYSIGN(x, y:fpr64) -> FSGNJ_S(x, FMV_W_X(SRLI(FMV_X_D(y), 32)))"
  double_sign_of_float: "fpr64: G_FCOPYSIGN(x, y:fpr32) -> FSGNJ_D(x, FMV_D_X(FMV_X_W(y)))"
  floats:
    for: [name, class, S]
    in: [[float, fpr32, S], [double, fpr64, D]]
    rows:
      <name>_add:      "<class>: G_FADD(x, y) -> FADD_<S>(x, y, dynamic)"
      <name>_subtract: "<class>: G_FSUB(x, y) -> FSUB_<S>(x, y, dynamic)"
      <name>_multiply: "<class>: G_FMUL(x, y) -> FMUL_<S>(x, y, dynamic)"
      <name>_divide:   "<class>: G_FDIV(x, y) -> FDIV_<S>(x, y, dynamic)"
      <name>_root:     "<class>: G_FSQRT(x) -> FSQRT_<S>(x, dynamic)"
      <name>_negate_multiply_subtract: "<class>: G_FMA(G_FNEG(x), y, G_FNEG(z)) -> FNMADD_<S>(x, y, z, dynamic)"
      <name>_negate_multiply_add:      "<class>: G_FMA(G_FNEG(x), y, z) -> FNMSUB_<S>(x, y, z, dynamic)"
      <name>_multiply_subtract:        "<class>: G_FMA(x, y, G_FNEG(z)) -> FMSUB_<S>(x, y, z, dynamic)"
      <name>_multiply_add:             "<class>: G_FMA(x, y, z) -> FMADD_<S>(x, y, z, dynamic)"
      strict_<name>_add:          "<class>: G_STRICT_FADD(x, y) -> FADD_<S>(x, y, dynamic)"
      strict_<name>_subtract:     "<class>: G_STRICT_FSUB(x, y) -> FSUB_<S>(x, y, dynamic)"
      strict_<name>_multiply:     "<class>: G_STRICT_FMUL(x, y) -> FMUL_<S>(x, y, dynamic)"
      strict_<name>_divide:       "<class>: G_STRICT_FDIV(x, y) -> FDIV_<S>(x, y, dynamic)"
      strict_<name>_root:         "<class>: G_STRICT_FSQRT(x) -> FSQRT_<S>(x, dynamic)"
      strict_<name>_multiply_add: "<class>: G_STRICT_FMA(x, y, z) -> FMADD_<S>(x, y, z, dynamic)"
      <name>_negate:    "<class>: G_FNEG(x) -> FSGNJN_<S>(x, x)"
      <name>_absolute:  "<class>: G_FABS(x) -> FSGNJX_<S>(x, x)"
      <name>_copy_sign: "<class>: G_FCOPYSIGN(x, y:<class>) -> FSGNJ_<S>(x, y)"
      <name>_minnum:    "<class>: G_FMINNUM(x, y) -> FMIN_<S>(x, y)"
      <name>_maxnum:    "<class>: G_FMAXNUM(x, y) -> FMAX_<S>(x, y)"
      <name>_minimumnum: "<class>: G_FMINIMUMNUM(x, y) -> FMIN_<S>(x, y)"
      <name>_maximumnum: "<class>: G_FMAXIMUMNUM(x, y) -> FMAX_<S>(x, y)"
      <name>_to_signed:   "gpr: G_FPTOSI(x:<class>) -> FCVT_L_<S>(x, toward_zero)"
      <name>_to_unsigned: "gpr: G_FPTOUI(x:<class>) -> FCVT_LU_<S>(x, toward_zero)"
      <name>_from_word:          "<class>: G_SITOFP(G_SEXT_INREG(x, 32)) -> FCVT_<S>_W(x, dynamic)"
      <name>_from_unsigned_word: "<class>: G_UITOFP(G_AND(x, 0xffffffff)) -> FCVT_<S>_WU(x, dynamic)"
      <name>_from_signed:        "<class>: G_SITOFP(x) -> FCVT_<S>_L(x, dynamic)"
      <name>_from_unsigned:      "<class>: G_UITOFP(x) -> FCVT_<S>_LU(x, dynamic)"
  float_to_double: "fpr64: G_FPEXT(x) -> FCVT_D_S(x, 0)"
  double_to_float: "fpr32: G_FPTRUNC(x) -> FCVT_S_D(x, dynamic)"
  # Each ordered condition has an unordered opposite. `S` and `D` are the same test for the two formats.
  float_comparisons:
    for: [ordered, opposite, S, D]
    in:
      - [oeq, une, "FEQ_S(x, y)", "FEQ_D(x, y)"]
      - [olt, uge, "FLT_S(x, y)", "FLT_D(x, y)"]
      - [ole, ugt, "FLE_S(x, y)", "FLE_D(x, y)"]
      - [ogt, ule, "FLT_S(y, x)", "FLT_D(y, x)"]
      - [oge, ult, "FLE_S(y, x)", "FLE_D(y, x)"]
      - [one, ueq, "OR(FLT_S(x, y), FLT_S(y, x))", "OR(FLT_D(x, y), FLT_D(y, x))"]
      - [ord, uno, "AND(FEQ_S(x, x), FEQ_S(y, y))", "AND(FEQ_D(x, x), FEQ_D(y, y))"]
      - ["false", "true", "COPY($x0)", "COPY($x0)"]
    rows:
      float_<ordered>:   "gpr: G_FCMP(<ordered>, x:fpr32, y) -> <S>"
      double_<ordered>:  "gpr: G_FCMP(<ordered>, x:fpr64, y) -> <D>"
      float_<opposite>:  "gpr: G_FCMP(<opposite>, x:fpr32, y) -> XORI(<S>, 1)"
      double_<opposite>: "gpr: G_FCMP(<opposite>, x:fpr64, y) -> XORI(<D>, 1)"
  # FLT_ROUNDS numbers the modes otherwise. The constant has a digit for each value of frm.
  rounding_mode: "gpr: G_GET_ROUNDING when +f -> ANDI(SRL(ADDIW(LUI(0x42), 0x301), SLLI(CSRRS(csr_frm, $x0), 2)), 7)"
  cycles:        "gpr: G_READCYCLECOUNTER -> CSRRS(0xc00, $x0)"
  time:          "gpr: G_READSTEADYCOUNTER -> CSRRS(0xc01, $x0)"

  # The stack.
  save_stack:    "gpr: G_STACKSAVE -> COPY($x2)"
  restore_stack: "gpr: G_STACKRESTORE(p) -> $x2 = COPY(p)"
