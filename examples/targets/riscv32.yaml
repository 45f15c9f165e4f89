# A whole back end for RV32IM, with no C: gisel -rules=riscv32.yaml -filetype=obj x.ll. The ABI is ILP32, and the code
# is linked statically. docs/new-target.md goes through this file step by step.
version: 2
extends: ../rules/riscv32.yaml
target: riscv32
data_layout: e-m:e-p:32:32-i64:64-n32-S128

sets:
  - {ops: G_VASTART, rules: [lower]}

# ---- Selection ----

classes:
  gpr: {bank: gprb, bits: 32, registers: x0..x31, invariant: [x0, x2, x3, x4], reserved: x1,
        assembly_names: [zero, ra, sp, gp, tp, t0..t2, s0, s1, a0..a7, s2..s11, t3..t6]}
  control: {bits: 32, registers: pc} # For the `means` of calls.

functions:
  # The low part is signed, so the high part is rounded to the nearest.
  high_part: (c) -> (c + 0x800) >> 12 & 0xfffff
  low_part: (c) -> sext(c, 12)

target_flags:
  riscv-call: {is: (distance) -> high_part(distance) << 12 | distance & 0xfff, is_relative: true}
  riscv-hi: {is: (address) -> high_part(address), syntax: "%hi"}
  riscv-lo: {is: (address) -> low_part(address), syntax: "%lo"}

# A field is `what @position:width`, with the pieces from the low bits up. Relocations have ELF's numbers.
fields:
  rd:           gpr @7:5
  rs1:          gpr @15:5
  rs2:          gpr @20:5
  base:         {is: gpr @15:5, operand: any} # A register, or a stack object until the frame is laid out.
  small:        s12 @20:12
  amount:       u5 @20:5
  offset:       {is: s12 @20:12, operand: any, relocation: {riscv-lo: 27}}
  store_offset: {is: "s12 @7:5, 25:7", operand: any, relocation: {riscv-lo: 28}}
  upper:        {is: u20 @12:20, operand: any, relocation: {riscv-hi: 26}}
  near:         {is: "s13 @8:4, 25:6, 7:1, 31:1", operand: block, is_relative: true, relocation: 16}
  far:          {is: "s21 @21:10, 20:1, 12:8, 31:1", operand: block, is_relative: true, relocation: 17}
  callee:       {is: "s32 @84:12, 12:20", operand: any, relocation: {none: 19, riscv-call: 19}}

instructions:
  LUI:  {operands: rd = upper, bits: 0x37, syntax: "lui $rd, $upper", means: rd = upper << 12}
  ADDI: {operands: "rd = base, offset", bits: 0x13, syntax: "addi $rd, $base, $offset", means: rd = base + offset}
  with_constant:
    for: [name, text, code, field, value]
    in:
      - [SLTI,  slti,  0x00002013, small,  a < c]
      - [SLTIU, sltiu, 0x00003013, small,  "G_ICMP(ult, a, c)"]
      - [XORI,  xori,  0x00004013, small,  a ^ c]
      - [ORI,   ori,   0x00006013, small,  a | c]
      - [ANDI,  andi,  0x00007013, small,  a & c]
      - [SLLI,  slli,  0x00001013, amount, "G_SHL(a, c)"]
      - [SRLI,  srli,  0x00005013, amount, "G_LSHR(a, c)"]
      - [SRAI,  srai,  0x40005013, amount, "G_ASHR(a, c)"]
    rows:
      <name>: {operands: "rd = a:rs1, c:<field>", bits: <code>, syntax: "<text> $rd, $a, $c", means: rd = <value>}
  with_registers:
    for: [name, text, code, value]
    in:
      - [ADD,   add,   0x00000033, a + b]
      - [SUB,   sub,   0x40000033, a - b]
      - [SLL,   sll,   0x00001033, "G_SHL(a, G_AND(b, 31))"]
      - [SLT,   slt,   0x00002033, a < b]
      - [SLTU,  sltu,  0x00003033, "G_ICMP(ult, a, b)"]
      - [XOR,   xor,   0x00004033, a ^ b]
      - [SRL,   srl,   0x00005033, "G_LSHR(a, G_AND(b, 31))"]
      - [SRA,   sra,   0x40005033, "G_ASHR(a, G_AND(b, 31))"]
      - [OR,    or,    0x00006033, a | b]
      - [AND,   and,   0x00007033, a & b]
      - [MUL,   mul,   0x02000033, "G_MUL(a, b)"]
      - [MULH,  mulh,  0x02001033, "G_SMULH(a, b)"]
      - [MULHU, mulhu, 0x02003033, "G_UMULH(a, b)"]
      - [DIV,   div,   0x02004033, "G_SELECT(b == 0, -1, G_SELECT(b == -1, -a, G_SDIV(a, b)))"]
      - [DIVU,  divu,  0x02005033, "G_SELECT(b == 0, -1, G_UDIV(a, b))"]
      - [REM,   rem,   0x02006033, "G_SELECT(b == 0, a, G_SELECT(b == -1, 0, G_SREM(a, b)))"]
      - [REMU,  remu,  0x02007033, "G_SELECT(b == 0, a, G_UREM(a, b))"]
    rows:
      <name>: {operands: "rd = a:rs1, b:rs2", bits: <code>, syntax: "<text> $rd, $a, $b", means: rd = <value>}
  loads:
    for: [name, text, code, load]
    in: [[LB, lb, 0x0003, G_SEXTLOAD/8], [LH, lh, 0x1003, G_SEXTLOAD/16], [LW, lw, 0x2003, G_LOAD/32],
         [LBU, lbu, 0x4003, G_ZEXTLOAD/8], [LHU, lhu, 0x5003, G_ZEXTLOAD/16]]
    rows:
      <name>: {operands: "rd = base, offset; loads", bits: <code>, syntax: "<text> $rd, $offset($base)",
               means: rd = <load>(base + offset)}
  stores:
    for: [name, text, code, width]
    in: [[SB, sb, 0x0023, 8], [SH, sh, 0x1023, 16], [SW, sw, 0x2023, 32]]
    rows:
      <name>: {operands: "rs2, base, offset:store_offset; stores", bits: <code>, syntax: "<text> $rs2, $offset($base)",
               means: "G_STORE/<width>(rs2, base + offset)"}
  branches:
    for: [name, text, code, condition]
    in: [[BEQ, beq, 0, eq], [BNE, bne, 1, ne], [BLT, blt, 4, slt], [BGE, bge, 5, sge], [BLTU, bltu, 6, ult], [BGEU, bgeu, 7, uge]]
    rows:
      <name>: {operands: "rs1, rs2, near; branches", bits: 0x63 | <code> << 12, syntax: "<text> $rs1, $rs2, $near",
               means: "G_BRCOND(G_ICMP(<condition>, rs1, rs2), near)"}
  # Forms of JAL and JALR. A direct call is an AUIPC and a JALR, which one relocation covers.
  J:      {operands: far; jumps, bits: 0x6f, syntax: j $far, means: G_BR(far)}
  JR:     {operands: rs1; jumps, bits: 0x67, syntax: jr $rs1, means: G_BRINDIRECT(rs1)}
  CALL:   {operands: "callee, implicit-def $x1; calls", size: 8, bits: [0x097, 0x080e7], syntax: call $callee,
           means: $x1 = $pc + 8; G_BRINDIRECT($pc + (callee & -0x1000) + low_part(callee))}
  CALLR:  {operands: "rs1, implicit-def $x1; calls", bits: 0xe7, syntax: jalr $rs1, means: $x1 = $pc + 4; G_BRINDIRECT(rs1)}
  RET:    {operands: ; returns, bits: 0x8067, syntax: ret, means: G_BRINDIRECT($x1)}
  NOP:    {operands: ; effects, bits: 0x13, syntax: nop}
  FENCE:  {operands: ; effects, bits: 0x0ff0000f, syntax: fence, means: "G_FENCE(0, 0)"}
  ECALL:  {operands: ; effects, bits: 0x73, syntax: ecall}
  EBREAK: {operands: ; effects, bits: 0x100073, syntax: ebreak, means: G_DEBUGTRAP}
  UNIMP:  {operands: ; effects, bits: 0xc0001073, syntax: unimp, means: G_TRAP}

aliases:
  - {of: ADDI, syntax: "mv $rd, $base", is_printed: true}
  - {of: ADDI, syntax: "li $rd, $offset", is_printed: true}

properties:
  function_alignment: 4
  stack_alignment: 16
  fewest_jump_table_cases: 5
  has_quad_long_double: true

convention:
  arguments: x10..x17
  results: [x10, x11]
  callee_saved: [x8, x9, x18..x27]
  aligns_pairs: true
  most_parts_by_value: 2
  has_variadic_save_area: true
  trusts_extensions: true
  stack_pointer: x2
  frame_pointer: x8
  zero_register: x0
  call: CALL
  call_flag: riscv-call
  indirect_call: CALLR
  ret: RET

patterns:
  zero:           G_CONSTANT(0) -> COPY($x0)
  small_constant: G_CONSTANT(c:small) -> ADDI($x0, c)
  upper_constant: G_CONSTANT(c) if low_part(c) == 0 -> LUI(high_part(c))
  any_constant:   G_CONSTANT(c) -> ADDI(LUI(high_part(c)), low_part(c))
  undefined:      G_IMPLICIT_DEF -> IMPLICIT_DEF
  freeze:         G_FREEZE(x) -> COPY(x)
  stack_address:  G_FRAME_INDEX(object) -> ADDI(object, 0)
  addresses:
    for: [name, op]
    in: [[global, G_GLOBAL_VALUE], [pool, G_CONSTANT_POOL], [table, G_JUMP_TABLE], [block, G_BLOCK_ADDR]]
    rows:
      <name>_address: <op>(symbol) -> ADDI(LUI(symbol.riscv-hi), symbol.riscv-lo)
  pointer_to_integer: G_PTRTOINT(x) -> x
  integer_to_pointer: G_INTTOPTR(x) -> x
  fold_barrier:       G_CONSTANT_FOLD_BARRIER(x) -> x

  with_immediate:
    for: [name, op, instruction, field]
    in: [[add, G_ADD, ADD, small], [offset, G_PTR_ADD, ADD, small], [and, G_AND, AND, small], [or, G_OR, OR, small],
         [xor, G_XOR, XOR, small], [shl, G_SHL, SLL, amount], [lshr, G_LSHR, SRL, amount], [ashr, G_ASHR, SRA, amount]]
    rows:
      <name>_constant: <op>(x, c:<field>) -> <instruction>I(x, c)
      <name>:          <op>(x, y) -> <instruction>(x, y)
  subtract: G_SUB(x, y) -> SUB(x, y)
  products:
    for: [name, op, instruction]
    in: [[multiply, G_MUL, MUL], [multiply_high, G_SMULH, MULH], [multiply_high_unsigned, G_UMULH, MULHU], [divide, G_SDIV, DIV],
         [divide_unsigned, G_UDIV, DIVU], [remainder, G_SREM, REM], [remainder_unsigned, G_UREM, REMU]]
    rows:
      <name>: <op>(x, y) when +m -> <instruction>(x, y)

  # The machine has only "less than", and no conditional move.
  is_zero:     G_ICMP(eq, x, 0) -> SLTIU(x, 1)
  is_not_zero: G_ICMP(ne, x, 0) -> SLTU($x0, x)
  equal:       G_ICMP(eq, x, y) -> SLTIU(XOR(x, y), 1)
  not_equal:   G_ICMP(ne, x, y) -> SLTU($x0, XOR(x, y))
  orders:
    for: [s, U]
    in: [[s, ""], [u, U]]
    rows:
      <s>lt_constant: G_ICMP(<s>lt, x, c:small) -> SLTI<U>(x, c)
      <s>lt: G_ICMP(<s>lt, x, y) -> SLT<U>(x, y)
      <s>gt: G_ICMP(<s>gt, x, y) -> SLT<U>(y, x)
      <s>ge: G_ICMP(<s>ge, x, y) -> XORI(SLT<U>(x, y), 1)
      <s>le: G_ICMP(<s>le, x, y) -> XORI(SLT<U>(y, x), 1)
  select: G_SELECT(t, x, y) -> mask = SUB($x0, t); OR(AND(x, mask), AND(y, XORI(mask, -1)))

  conditions:
    for: [condition, branch, a, b]
    in: [[eq, BEQ, x, y], [ne, BNE, x, y], [slt, BLT, x, y], [sge, BGE, x, y], [ult, BLTU, x, y], [uge, BGEU, x, y],
         [sgt, BLT, y, x], [sle, BGE, y, x], [ugt, BLTU, y, x], [ule, BGEU, y, x]]
    rows:
      branch_<condition>: G_BRCOND(G_ICMP(<condition>, x, y), to) -> <branch>(<a>, <b>, to)
  branch:        G_BRCOND(t, to) -> BNE(t, $x0, to)
  jump:          G_BR(to) -> J(to)
  indirect_jump: G_BRINDIRECT(p) -> JR(p)
  table_jump:    G_BRJT(p, table, i) -> JR(LW(ADD(p, SLLI(i, 2)), 0))
  fence:         G_FENCE(order, scope) -> FENCE
  trap:          G_TRAP -> UNIMP
  breakpoint:    G_DEBUGTRAP -> EBREAK

  loads:
    for: [name, op, instruction]
    in: [[load_32, G_LOAD/32, LW], [load_16, G_LOAD/16, LHU], [load_8, G_LOAD/8, LBU], [zload_16, G_ZEXTLOAD/16, LHU],
         [zload_8, G_ZEXTLOAD/8, LBU], [sload_16, G_SEXTLOAD/16, LH], [sload_8, G_SEXTLOAD/8, LB]]
    rows:
      <name>: <op>(address(p, c, offset)) -> <instruction>(p, c)
  stores:
    for: [width, instruction]
    in: [[32, SW], [16, SH], [8, SB]]
    rows:
      store_<width>: G_STORE/<width>(x, address(p, c, store_offset)) -> <instruction>(x, p, c)

# ---- Code ----

moves:
  gpr: {copy: "ADDI(source, 0)", spill: "SW(source, slot, 0)", reload: "LW(slot, 0)"}

frame: {return_address: x1, add_immediate: ADDI, add: ADD, load_upper: LUI}

codegen:
  jump_cost: 1
  merges_tails: true
  opposite_branches: [{branch: BEQ, inverse: BNE}, {branch: BLT, inverse: BGE}, {branch: BLTU, inverse: BGEU}]

output:
  unit: 4
  no_operation: NOP
  counts_from_start: true
  aligns_by_logarithm: true
  comment: "#"
  elf_machine: 243
  has_explicit_addends: true
  has_section_groups: true
  data_relocations: [{size: 4, type: 1}]
  options: [{directive: .option norvc}, {directive: .option norelax}]
