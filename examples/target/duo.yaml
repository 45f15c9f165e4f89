# Duo: a made-up 32-bit machine with integer and floating-point registers. The file takes IR to selected MIR:
#
#     gisel -rules=examples/target/duo.yaml -stop-after=instruction-select examples/target/scale.ll -o -
version: 2
extends: generic
target: duo
data_layout: e-p:32:32-i64:64-n32-S64

classes:
  gpr: {bank: int,   bits: 32, registers: [zero, x1..x13, sp, ra]}
  fpr: {bank: float, bits: 32, registers: f0..f7}

instructions:
  integer_operations:
    for: [name]
    in: [[ADD], [AND], [OR], [XOR], [SLL], [SRL], [SRA], [SLT], [SLTU]]
    rows:
      <name>:  gpr = gpr, gpr
      <name>I: gpr = gpr, imm
  SUB:   gpr = gpr, gpr
  MUL:   gpr = gpr, gpr
  MULHU: gpr = gpr, gpr
  SEL:   gpr = gpr, gpr, gpr
  LI:    gpr = imm
  LUI:   gpr = imm
  LA:    gpr = any
  accesses:
    for: [size]
    in: [[B], [H], [W]]
    rows:
      L<size>: gpr = any, imm; loads
      S<size>: gpr, any, imm; stores

  float_operations:
    for: [name]
    in: [[FADD], [FSUB], [FMUL], [FDIV], [FAND], [FXOR]]
    rows:
      <name>: fpr = fpr, fpr
  FSEL: fpr = gpr, fpr, fpr
  FLI:  fpr = any
  ITOF: fpr = gpr
  FTOI: gpr = fpr
  FLW:  fpr = any, imm; loads
  FSW:  fpr, any, imm; stores

  J:     block; jumps
  BNZ:   gpr, block; branches
  BLT:   gpr, gpr, block; branches
  CALL:  any, implicit-def $ra, implicit $sp; calls
  CALLR: gpr, implicit-def $ra, implicit $sp; calls
  RET:   implicit $ra; returns

convention: {arguments: x1..x4, results: x1..x2, stack_pointer: sp, call: CALL, indirect_call: CALLR, ret: RET}

# Vectors go to their lanes, and integers to 32 bits. `generic` has the rules for all other opcodes.
sets:
  - {ops: [G_CONSTANT_FOLD_BARRIER, G_CONSTANT_POOL, G_JUMP_TABLE, G_BLOCK_ADDR, G_BRJT, G_BRINDIRECT], rules: [unsupported]}
  - ops: [G_IMPLICIT_DEF, G_CONSTANT, G_PHI, G_FREEZE, G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_FRAME_INDEX,
          G_GLOBAL_VALUE, G_BRCOND, G_PTRTOINT]
    rules: [legal_for: [s32, p0], scalarize: 0, clamp_scalar: [0, s32, s32]]
  - ops: [G_SHL, G_LSHR, G_ASHR, G_SELECT, G_PTR_ADD, G_INTTOPTR]
    rules:
      - legal_for: [[s32, s32], [p0, s32]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - clamp_scalar: [1, s32, s32]
  - ops: G_ICMP
    rules:
      - legal_for: [[s32, s32], [s32, p0]]
      - scalarize: 1
      - clamp_scalar: [1, s32, s32]
      - clamp_scalar: [0, s32, s32]
  - ops: [G_SDIV, G_UDIV, G_SREM, G_UREM]
    rules: [libcall_for: [s32, s64], scalarize: 0, clamp_scalar: [0, s32, s64], widen_scalar_to_next_pow2: 0]
  - ops: [G_SEXT_INREG, G_UADDO, G_UADDE, G_USUBO, G_USUBE, G_BSWAP, G_CTPOP, G_CTLZ, G_CTTZ, G_CTLZ_ZERO_UNDEF,
          G_CTTZ_ZERO_UNDEF, G_SEXTLOAD]
    rules: [scalarize: 0, clamp_scalar: [0, s32, s32], lower]
  - ops: [G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC]
    rules: [scalarize: 0]
  - ops: [G_LOAD, G_ZEXTLOAD, G_STORE]
    rules:
      - libcall_if: {atomic_ordering_at_least_or_stronger_than: [0, unordered]}
      - legal_for_types_with_mem_desc: [[s32, p0, s8, 8], [s32, p0, s16, 16], [s32, p0, s32, 32], [p0, p0, p0, 32]]
      - scalarize: 0
      - clamp_scalar: [0, s32, s32]
      - lower
  - ops: [G_UMULH, G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FCONSTANT]
    rules: [legal_for: [s32]]
  - ops: [G_SITOFP, G_FPTOSI]
    rules: [legal_for: [[s32, s32]]]

# Where an opcode has two mappings, the first is the usual one.
mappings:
  - {ops: [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FCONSTANT], banks: float}
  - {ops: G_SITOFP, banks: float int}
  - {ops: G_FPTOSI, banks: int float}
  - {ops: [G_LOAD, G_STORE, G_AND, G_XOR, G_PHI, G_SELECT], banks: int}
  - {ops: [G_LOAD, G_STORE], banks: float int /32}
  - {ops: [G_AND, G_XOR, G_PHI], banks: float}
  - {ops: G_SELECT, banks: float int float}
copy_costs:
  - {from: int, to: float, cost: 3}
  - {from: float, to: int, cost: 3}

patterns:
  small_constant: "gpr: G_CONSTANT(c:s12) -> LI(c)"
  # ADDI's constant is signed, so the upper part makes up for a negative one.
  large_constant: "gpr: G_CONSTANT(c) -> ADDI(LUI((c - sext(c, 12)) >> 12 & mask(20)), sext(c, 12))"
  stack_address:  "gpr: G_FRAME_INDEX(object) -> LA(object)"
  global_address: "gpr: G_GLOBAL_VALUE(symbol) -> LA(symbol)"
  undefined:      G_IMPLICIT_DEF -> IMPLICIT_DEF
  freeze:         G_FREEZE(x) -> COPY(x)
  to_integer:     G_PTRTOINT(x) -> COPY(x)
  to_pointer:     G_INTTOPTR(x) -> COPY(x)

  arithmetic:
    for: [name, op, instruction]
    in: [[add, G_ADD, ADD], [offset, G_PTR_ADD, ADD], [and, G_AND, AND], [or, G_OR, OR], [xor, G_XOR, XOR],
         [shl, G_SHL, SLL], [lshr, G_LSHR, SRL], [ashr, G_ASHR, SRA]]
    rows:
      <name>_constant: "gpr: <op>(x, c:s12) -> <instruction>I(x, c)"
      <name>:          "gpr: <op>(x, y) -> <instruction>(x, y)"
  subtract:      "gpr: G_SUB(x, y) -> SUB(x, y)"
  multiply:      "gpr: G_MUL(x, y) -> MUL(x, y)"
  multiply_high: "gpr: G_UMULH(x, y) -> MULHU(x, y)"
  select:        "gpr: G_SELECT(t, x, y) -> SEL(t, x, y)"
  equal:         "gpr: G_ICMP(eq, x, y) -> SLTUI(XOR(x, y), 1)"
  not_equal:     "gpr: G_ICMP(ne, x, y) -> SLTU($zero, XOR(x, y))"
  orders:
    for: [sign, less]
    in: [[s, SLT], [u, SLTU]]
    rows:
      <sign>lt_constant: "gpr: G_ICMP(<sign>lt, x, c:s12) -> <less>I(x, c)"
      <sign>lt: "gpr: G_ICMP(<sign>lt, x, y) -> <less>(x, y)"
      <sign>gt: "gpr: G_ICMP(<sign>gt, x, y) -> <less>(y, x)"
      <sign>ge: "gpr: G_ICMP(<sign>ge, x, y) -> XORI(<less>(x, y), 1)"
      <sign>le: "gpr: G_ICMP(<sign>le, x, y) -> XORI(<less>(y, x), 1)"
  accesses:
    for: [width, size]
    in: [[8, B], [16, H], [32, W]]
    rows:
      load_<width>:  "gpr: G_LOAD/<width>(address(p, c, 12)) -> L<size>(p, c)"
      store_<width>: "gpr: G_STORE/<width>(x, address(p, c, 12)) -> S<size>(x, p, c)"
  zero_extend_8:  "gpr: G_ZEXTLOAD/8(address(p, c, 12)) -> LB(p, c)"
  zero_extend_16: "gpr: G_ZEXTLOAD/16(address(p, c, 12)) -> LH(p, c)"

  float_arithmetic:
    for: [op, name]
    in: [[G_FADD, FADD], [G_FSUB, FSUB], [G_FMUL, FMUL], [G_FDIV, FDIV], [G_AND, FAND], [G_XOR, FXOR]]
    rows:
      <name>: "fpr: <op>(x, y) -> <name>(x, y)"
  float_constant: "fpr: G_FCONSTANT(c) -> FLI(c)"
  float_select:   "fpr: G_SELECT(t, x, y) -> FSEL(t, x, y)"
  to_float:       "fpr: G_SITOFP(x) -> ITOF(x)"
  from_float:     "gpr: G_FPTOSI(x) -> FTOI(x)"
  float_load:     "fpr: G_LOAD/32(address(p, c, 12)) -> FLW(p, c)"
  float_store:    "fpr: G_STORE/32(x, address(p, c, 12)) -> FSW(x, p, c)"

  jump:           G_BR(to) -> J(to)
  branch_if_less: G_BRCOND(G_ICMP(slt, x, y), to) -> BLT(x, y, to)
  branch:         G_BRCOND(t, to) -> BNZ(t, to)
