# The instructions of RV64I and of M, A, F, D, Zba and Zbb, with LLVM's names. Those that end in W compute in 32 bits
# and sign-extend the result. Of rows with the same bits, the decoder finds the first.
extends: machine.yaml

fields:
  rd:     gpr @7:5
  rs1:    gpr @15:5
  rs2:    gpr @20:5
  base:   {is: gpr @15:5, operand: any} # A register, or a stack object until the frame is laid out.
  link:   gprjalr @15:5
  onward: gprtc @15:5
  sd:     fpr32 @7:5
  ss1:    fpr32 @15:5
  ss2:    fpr32 @20:5
  ss3:    fpr32 @27:5
  dd:     fpr64 @7:5
  ds1:    fpr64 @15:5
  ds2:    fpr64 @20:5
  ds3:    fpr64 @27:5
  small:        s12 @20:12
  offset:       {is: s12 @20:12, operand: any, relocation: {riscv-lo: 27, riscv-pcrel-lo: 24, riscv-tprel-lo: 30}}
  store_offset: {is: "s12 @7:5, 25:7", operand: any, relocation: {riscv-lo: 28, riscv-pcrel-lo: 25, riscv-tprel-lo: 31}}
  no_offset:    {is: u1, words: ["0"]}
  upper:        {is: u20 @12:20, operand: any, relocation: {riscv-hi: 26, riscv-tprel-hi: 29}}
  pc_upper:     {is: u20 @12:20, operand: any,
                 relocation: {riscv-pcrel-hi: 23, riscv-got-hi: 20, riscv-tls-got-hi: 21, riscv-tls-gd-hi: 22}}
  amount:       u6 @20:6
  word_amount:  u5 @20:5
  near:         {is: "s13 @8:4, 25:6, 7:1, 31:1", operand: block, is_relative: true, relocation: 16}
  far:          {is: "s21 @21:10, 20:1, 12:8, 31:1", operand: block, is_relative: true, relocation: 17}
  callee:       {is: "s32 @84:12, 12:20", operand: any, relocation: {none: 19, riscv-call: 19}} # In two instructions.
  symbol:       {is: s32, operand: any}
  label:        {is: s32, operand: block}
  word:         s32
  rounding:     {is: u3 @12:3, words: [rne, rtz, rdn, rup, rmm, "", "", dyn]}
  comparison:   {is: u3 @12:3, words: [eq, ne, "", "", lt, ge, ltu, geu]}
  before:       {is: u4 @24:4, words: ["0", w, r, rw, o, ow, or, orw, i, iw, ir, irw, io, iow, ior, iorw]}
  after:        {is: u4 @20:4, words: ["0", w, r, rw, o, ow, or, orw, i, iw, ir, irw, io, iow, ior, iorw]}
  csr_number:   u12 @20:12
  csr_constant: u5 @15:5

functions:
  word_of: (x) -> sext(x, 32)
  low_word: (x) -> x & mask(32)
  # A select has LLVM's number for its condition: eq, ne, lt, ge, ltu or geu. This is the field of the opposite branch.
  opposite_comparison: "(code) -> (code < 2 ? code : code + 2) ^ 1"
  is_known_csr: (number) -> number == csr_frm || number >= 0xc00 && number <= 0xc02
  is_nearest: (rounding) -> rounding == 0 || rounding == dynamic
  # The bit that FCLASS sets for a number with this sign, exponent and fraction. `quiet` is the top bit of the fraction.
  class_bit: "(is_negative, exponent, largest, fraction, quiet) -> exponent == largest && fraction ? 8 + quiet
    : (exponent == largest ? 7 : exponent ? 6 : fraction ? 5 : 4) ^ (is_negative ? 7 : 0)"

instructions:
  LUI:   {operands: rd = upper,    bits: 0x37, syntax: "lui $rd, $upper", means: rd = word_of(upper << 12)}
  AUIPC: {operands: rd = pc_upper, bits: 0x17, syntax: "auipc $rd, $pc_upper", means: rd = $pc + word_of(pc_upper << 12)}
  ADDI:  {operands: "rd = base, offset", bits: 0x13, syntax: "addi $rd, $base, $offset", means: rd = base + offset}
  with_constant:
    for: [name, text, code, field, value]
    in:
      - [ADDIW,   addiw,   0x0000001b, offset,      word_of(a + c)]
      - [SLTI,    slti,    0x00002013, small,       a < c]
      - [SLTIU,   sltiu,   0x00003013, small,       "G_ICMP(ult, a, c)"]
      - [XORI,    xori,    0x00004013, small,       a ^ c]
      - [ORI,     ori,     0x00006013, small,       a | c]
      - [ANDI,    andi,    0x00007013, small,       a & c]
      - [SLLI,    slli,    0x00001013, amount,      "G_SHL(a, c)"]
      - [SRLI,    srli,    0x00005013, amount,      "G_LSHR(a, c)"]
      - [SRAI,    srai,    0x40005013, amount,      "G_ASHR(a, c)"]
      - [SLLIW,   slliw,   0x0000101b, word_amount, word_of(a << c)]
      - [SRLIW,   srliw,   0x0000501b, word_amount, word_of(low_word(a) >> c)]
      - [SRAIW,   sraiw,   0x4000501b, word_amount, word_of(a) >> c]
      - [SLLI_UW, slli.uw, 0x0800101b, amount,      low_word(a) << c]
      - [RORI,    rori,    0x60005013, amount,      "G_ROTR(a, c)"]
      - [RORIW,   roriw,   0x6000501b, word_amount, word_of((a << 32 | low_word(a)) >> c)]
    rows:
      <name>: {operands: "rd = a:rs1, c:<field>", bits: <code>, syntax: "<text> $rd, $a, $c", means: rd = <value>}

  # Division by zero gives all ones, and leaves the dividend as the remainder.
  with_registers:
    for: [name, text, code, value]
    in:
      - [ADD,       add,       0x00000033, a + b]
      - [SUB,       sub,       0x40000033, a - b]
      - [SLL,       sll,       0x00001033, "G_SHL(a, b & 63)"]
      - [SLT,       slt,       0x00002033, a < b]
      - [SLTU,      sltu,      0x00003033, "G_ICMP(ult, a, b)"]
      - [XOR,       xor,       0x00004033, a ^ b]
      - [SRL,       srl,       0x00005033, "G_LSHR(a, b & 63)"]
      - [SRA,       sra,       0x40005033, "G_ASHR(a, b & 63)"]
      - [OR,        or,        0x00006033, a | b]
      - [AND,       and,       0x00007033, a & b]
      - [ADDW,      addw,      0x0000003b, word_of(a + b)]
      - [SUBW,      subw,      0x4000003b, word_of(a - b)]
      - [SLLW,      sllw,      0x0000103b, word_of(a << (b & 31))]
      - [SRLW,      srlw,      0x0000503b, word_of(low_word(a) >> (b & 31))]
      - [SRAW,      sraw,      0x4000503b, word_of(a) >> (b & 31)]
      - [MUL,       mul,       0x02000033, "G_MUL(a, b)"]
      - [MULH,      mulh,      0x02001033, "G_SMULH(a, b)"]
      - [MULHSU,    mulhsu,    0x02002033, "G_SUB(G_UMULH(a, b), a >> 63 & b)"]
      - [MULHU,     mulhu,     0x02003033, "G_UMULH(a, b)"]
      - [DIV,       div,       0x02004033, "G_SELECT(b == 0, -1, G_SELECT(b == -1, -a, G_SDIV(a, b)))"]
      - [DIVU,      divu,      0x02005033, "G_SELECT(b == 0, -1, G_UDIV(a, b))"]
      - [REM,       rem,       0x02006033, "G_SELECT(b == 0, a, G_SELECT(b == -1, 0, G_SREM(a, b)))"]
      - [REMU,      remu,      0x02007033, "G_SELECT(b == 0, a, G_UREM(a, b))"]
      - [MULW,      mulw,      0x0200003b, "G_SEXT_INREG(G_MUL(a, b), 32)"]
      - [DIVW,      divw,      0x0200403b, "G_SELECT(word_of(b) == 0, -1, G_SEXT_INREG(G_SDIV(word_of(a), word_of(b)), 32))"]
      - [DIVUW,     divuw,     0x0200503b, "G_SELECT(low_word(b) == 0, -1, G_SEXT_INREG(G_UDIV(low_word(a), low_word(b)), 32))"]
      - [REMW,      remw,      0x0200603b, "G_SELECT(word_of(b) == 0, word_of(a), G_SEXT_INREG(G_SREM(word_of(a), word_of(b)), 32))"]
      - [REMUW,     remuw,     0x0200703b, "G_SELECT(low_word(b) == 0, word_of(a), G_SEXT_INREG(G_UREM(low_word(a), low_word(b)), 32))"]
      - [SH1ADD,    sh1add,    0x20002033, (a << 1) + b]
      - [SH2ADD,    sh2add,    0x20004033, (a << 2) + b]
      - [SH3ADD,    sh3add,    0x20006033, (a << 3) + b]
      - [ADD_UW,    add.uw,    0x0800003b, low_word(a) + b]
      - [SH1ADD_UW, sh1add.uw, 0x2000203b, (low_word(a) << 1) + b]
      - [SH2ADD_UW, sh2add.uw, 0x2000403b, (low_word(a) << 2) + b]
      - [SH3ADD_UW, sh3add.uw, 0x2000603b, (low_word(a) << 3) + b]
      - [ANDN,      andn,      0x40007033, a & ~b]
      - [ORN,       orn,       0x40006033, a | ~b]
      - [XNOR,      xnor,      0x40004033, ~(a ^ b)]
      - [MIN,       min,       0x0a004033, "G_SMIN(a, b)"]
      - [MINU,      minu,      0x0a005033, "G_UMIN(a, b)"]
      - [MAX,       max,       0x0a006033, "G_SMAX(a, b)"]
      - [MAXU,      maxu,      0x0a007033, "G_UMAX(a, b)"]
      - [ROL,       rol,       0x60001033, "G_ROTL(a, b)"]
      - [ROR,       ror,       0x60005033, "G_ROTR(a, b)"]
      - [ROLW,      rolw,      0x6000103b, word_of((a << 32 | low_word(a)) >> (-b & 31))]
      - [RORW,      rorw,      0x6000503b, word_of((a << 32 | low_word(a)) >> (b & 31))]
    rows:
      <name>: {operands: "rd = a:rs1, b:rs2", bits: <code>, syntax: "<text> $rd, $a, $b", means: rd = <value>}

  with_one_register:
    for: [name, text, code, value]
    in:
      - [CLZ,         clz,    0x60001013, G_CTLZ(a)]
      - [CTZ,         ctz,    0x60101013, G_CTTZ(a)]
      - [CPOP,        cpop,   0x60201013, G_CTPOP(a)]
      - [CLZW,        clzw,   0x6000101b, G_CTLZ(a << 32 | 1 << 31)]
      - [CTZW,        ctzw,   0x6010101b, G_CTTZ(a | 1 << 32)]
      - [CPOPW,       cpopw,  0x6020101b, G_CTPOP(low_word(a))]
      - [SEXT_B,      sext.b, 0x60401013, "sext(a, 8)"]
      - [SEXT_H,      sext.h, 0x60501013, "sext(a, 16)"]
      - [ZEXT_H_RV64, zext.h, 0x0800403b, a & 0xffff]
      - [REV8_RV64,   rev8,   0x6b805013, G_BSWAP(a)]
    rows:
      <name>: {operands: rd = a:rs1, bits: <code>, syntax: "<text> $rd, $a", means: rd = <value>}

  # Memory. The pseudo-instructions reach a symbol by its distance.
  loads:
    for: [name, text, code, load]
    in:
      - [LB,  lb,  0x0003, G_SEXTLOAD/8]
      - [LH,  lh,  0x1003, G_SEXTLOAD/16]
      - [LW,  lw,  0x2003, G_SEXTLOAD/32]
      - [LD,  ld,  0x3003, G_LOAD/64]
      - [LBU, lbu, 0x4003, G_ZEXTLOAD/8]
      - [LHU, lhu, 0x5003, G_ZEXTLOAD/16]
      - [LWU, lwu, 0x6003, G_ZEXTLOAD/32]
    rows:
      <name>: {operands: "rd = base, offset; loads", bits: <code>, syntax: "<text> $rd, $offset($base)",
               means: rd = <load>(base + offset)}
      Pseudo<name>: {operands: rd = symbol; loads, syntax: "<text> $rd, $symbol", means: rd = <load>(symbol),
                     expands: "rd = AUIPC(symbol.riscv-pcrel-hi); rd = <name>(rd, start.riscv-pcrel-lo)"}
  float_loads:
    for: [name, text, code, result, width]
    in: [[FLW, flw, 0x2007, sd, 32], [FLD, fld, 0x3007, dd, 64]]
    rows:
      <name>: {operands: "rd:<result> = base, offset; loads", bits: <code>, syntax: "<text> $rd, $offset($base)",
               means: rd = G_LOAD/<width>(base + offset)}
      Pseudo<name>: {operands: "scratch:rd, rd:<result> = symbol; loads", syntax: "<text> $rd, $symbol, $scratch",
                     expands: "scratch = AUIPC(symbol.riscv-pcrel-hi); rd = <name>(scratch, start.riscv-pcrel-lo)"}
  stores:
    for: [name, text, code, source, width]
    in:
      - [SB,  sb,  0x0023, rs2, 8]
      - [SH,  sh,  0x1023, rs2, 16]
      - [SW,  sw,  0x2023, rs2, 32]
      - [SD,  sd,  0x3023, rs2, 64]
      - [FSW, fsw, 0x2027, ss2, 32]
      - [FSD, fsd, 0x3027, ds2, 64]
    rows:
      <name>: {operands: "value:<source>, base, offset:store_offset; stores", bits: <code>,
               syntax: "<text> $value, $offset($base)", means: "G_STORE/<width>(value, base + offset)"}
      Pseudo<name>: {operands: "early-clobber scratch:rd = value:<source>, symbol; stores", syntax: "<text> $value, $symbol, $scratch",
                     expands: "scratch = AUIPC(symbol.riscv-pcrel-hi); <name>(value, scratch, start.riscv-pcrel-lo)"}
  FENCE:     {operands: "before, after; effects", bits: 0x0f, syntax: "fence $before, $after", means: "G_FENCE(0, 0)"}
  FENCE_TSO: {operands: ; effects, bits: 0x8330000f, syntax: fence.tso, means: "G_FENCE(0, 0)"}
  FENCE_I:   {operands: ; effects, bits: 0x100f, syntax: fence.i, means: "G_FENCE(0, 0)"}

  # Addresses: of a symbol nearby, from the GOT, and the two kinds of GOT entry for a thread-local variable.
  addresses:
    for: [name, text, flag, last, value]
    in: [[LLA, lla, pcrel, ADDI, symbol], [LGA, lga, got, LD, symbol], [LA_TLS_IE, la.tls.ie, tls-got, LD, symbol - $x4]]
    rows:
      Pseudo<name>: {operands: rd = symbol, syntax: "<text> $rd, $symbol", means: rd = <value>,
                     expands: "rd = AUIPC(symbol.riscv-<flag>-hi); rd = <last>(rd, start.riscv-pcrel-lo)"}
  PseudoLA_TLS_GD: {operands: rd = symbol, syntax: "la.tls.gd $rd, $symbol",
                    expands: "rd = AUIPC(symbol.riscv-tls-gd-hi); rd = ADDI(rd, start.riscv-pcrel-lo)"}
  PseudoLI: {operands: rd = word, syntax: "li $rd, $word", expands: "rd = LUI(high_part(word)); rd = ADDIW(rd, low_part(word))",
             means: rd = word}

  # Control.
  JAL:  {operands: rd = far; effects, bits: 0x6f, syntax: "jal $rd, $far", means: rd = $pc + 4; G_BR(far)}
  JALR: {operands: "rd = rs1, offset; effects", bits: 0x67, syntax: "jalr $rd, $offset($rs1)",
         means: rd = $pc + 4; G_BRINDIRECT(rs1 + offset & -2)}
  branches:
    for: [name, text, code, condition]
    in: [[BEQ, beq, 0, eq], [BNE, bne, 1, ne], [BLT, blt, 4, slt], [BGE, bge, 5, sge], [BLTU, bltu, 6, ult], [BGEU, bgeu, 7, uge]]
    rows:
      <name>: {operands: "rs1, rs2, near; branches", bits: 0x63 | <code> << 12, syntax: "<text> $rs1, $rs2, $near",
               means: "G_BRCOND(G_ICMP(<condition>, rs1, rs2), near)"}
  PseudoBCC:          {operands: "comparison, rs1, rs2, near; branches", bits: 0x63, syntax: "b$comparison $rs1, $rs2, $near"}
  PseudoBR:           {operands: far; jumps, bits: 0x6f, syntax: j $far, means: G_BR(far)}
  PseudoBRIND:        {operands: "link, small; jumps", bits: 0x67, syntax: jr $small($link), means: G_BRINDIRECT(link + small)}
  PseudoLongJump:     {operands: label; jumps, means: G_BR(label),
                       expands: "$x1 = AUIPC(label.riscv-pcrel-hi); $x0 = JALR($x1, start.riscv-pcrel-lo)"}
  PseudoCALL:         {operands: "callee, implicit-def $x1; calls", size: 8, bits: [0x097, 0x080e7], syntax: call $callee}
  PseudoCALLIndirect: {operands: "link, implicit-def $x1; calls", bits: 0xe7, syntax: jalr $link}
  PseudoTAIL:         {operands: "callee, implicit $x2; calls returns", size: 8, bits: [0x317, 0x30067], syntax: tail $callee}
  PseudoTAILIndirect: {operands: "onward, implicit $x2; calls returns", bits: 0x67, syntax: jr $onward}
  PseudoRET:          {operands: ; returns, bits: 0x8067, syntax: ret}
  PseudoNOP:          {operands: ; effects, bits: 0x13, syntax: nop}
  ECALL:              {operands: ; effects, bits: 0x73, syntax: ecall}
  EBREAK:             {operands: ; effects, bits: 0x100073, syntax: ebreak, means: G_DEBUGTRAP}
  UNIMP:              {operands: ; effects, bits: 0xc0001073, syntax: unimp, means: G_TRAP}
  ADJCALLSTACKDOWN: imm, imm, implicit-def $x2, implicit $x2; effects
  ADJCALLSTACKUP:   imm, imm, implicit-def $x2, implicit $x2; effects
  # The meanings cover reading the counters, and the rounding mode as long as it stays 0.
  status_registers:
    for: [name, text, code]
    in: [[CSRRW, csrrw, 1], [CSRRS, csrrs, 2], [CSRRC, csrrc, 3]]
    rows:
      <name>:  {operands: "rd = csr_number, rs1; effects", bits: 0x73 | <code> << 12, syntax: "<text> $rd, $csr_number, $rs1",
                means: "if is_known_csr(csr_number) && !rs1 -> rd = G_SELECT(csr_number == csr_frm, 0, G_IMPLICIT_DEF)"}
      <name>I: {operands: "rd = csr_number, csr_constant; effects", bits: 0x4073 | <code> << 12,
                syntax: "<text>i $rd, $csr_number, $csr_constant",
                means: "if is_known_csr(csr_number) && !csr_constant -> rd = G_SELECT(csr_number == csr_frm, 0, G_IMPLICIT_DEF)"}

  # Atomic updates, in each order: relaxed, acquire, release, and both.
  atomics:
    for: [S, s, O, o, width, code]
    in:
      - [W, w, "", "", 32, 0x0000202f]
      - [W, w, _AQ, .aq, 32, 0x0400202f]
      - [W, w, _RL, .rl, 32, 0x0200202f]
      - [W, w, _AQRL, .aqrl, 32, 0x0600202f]
      - [D, d, "", "", 64, 0x0000302f]
      - [D, d, _AQ, .aq, 64, 0x0400302f]
      - [D, d, _RL, .rl, 64, 0x0200302f]
      - [D, d, _AQRL, .aqrl, 64, 0x0600302f]
    rows:
      LR_<S><O>: {operands: "rd = rs1, encoded no_offset; loads effects", bits: <code> | 2 << 27,
                  syntax: "lr.<s><o> $rd, $no_offset($rs1)", means: "was = G_LOAD/<width>(rs1); rd = sext(was, <width>)"}
      SC_<S><O>: {operands: "rd = rs2, rs1, encoded no_offset; stores effects", bits: <code> | 3 << 27,
                  syntax: "sc.<s><o> $rd, $rs2, $no_offset($rs1)", means: "G_STORE/<width>(rs2, rs1); rd = 0"}
      AMOSWAP_<S><O>: {operands: "rd = rs2, rs1, encoded no_offset; loads stores effects", bits: <code> | 1 << 27,
        syntax: "amoswap.<s><o> $rd, $rs2, $no_offset($rs1)",
        means: "was = G_LOAD/<width>(rs1); old = sext(was, <width>); G_STORE/<width>(rs2, rs1); rd = old"}
      AMOADD_<S><O>: {operands: "rd = rs2, rs1, encoded no_offset; loads stores effects", bits: <code> | 0 << 27,
        syntax: "amoadd.<s><o> $rd, $rs2, $no_offset($rs1)",
        means: "was = G_LOAD/<width>(rs1); old = sext(was, <width>); G_STORE/<width>(old + rs2, rs1); rd = old"}
      AMOXOR_<S><O>: {operands: "rd = rs2, rs1, encoded no_offset; loads stores effects", bits: <code> | 4 << 27,
        syntax: "amoxor.<s><o> $rd, $rs2, $no_offset($rs1)",
        means: "was = G_LOAD/<width>(rs1); old = sext(was, <width>); G_STORE/<width>(old ^ rs2, rs1); rd = old"}
      AMOAND_<S><O>: {operands: "rd = rs2, rs1, encoded no_offset; loads stores effects", bits: <code> | 12 << 27,
        syntax: "amoand.<s><o> $rd, $rs2, $no_offset($rs1)",
        means: "was = G_LOAD/<width>(rs1); old = sext(was, <width>); G_STORE/<width>(old & rs2, rs1); rd = old"}
      AMOOR_<S><O>: {operands: "rd = rs2, rs1, encoded no_offset; loads stores effects", bits: <code> | 8 << 27,
        syntax: "amoor.<s><o> $rd, $rs2, $no_offset($rs1)",
        means: "was = G_LOAD/<width>(rs1); old = sext(was, <width>); G_STORE/<width>(old | rs2, rs1); rd = old"}
      AMOMIN_<S><O>: {operands: "rd = rs2, rs1, encoded no_offset; loads stores effects", bits: <code> | 16 << 27,
        syntax: "amomin.<s><o> $rd, $rs2, $no_offset($rs1)",
        means: "was = G_LOAD/<width>(rs1); old = sext(was, <width>); G_STORE/<width>(G_SMIN(old, sext(rs2, <width>)), rs1); rd = old"}
      AMOMAX_<S><O>: {operands: "rd = rs2, rs1, encoded no_offset; loads stores effects", bits: <code> | 20 << 27,
        syntax: "amomax.<s><o> $rd, $rs2, $no_offset($rs1)",
        means: "was = G_LOAD/<width>(rs1); old = sext(was, <width>); G_STORE/<width>(G_SMAX(old, sext(rs2, <width>)), rs1); rd = old"}
      AMOMINU_<S><O>: {operands: "rd = rs2, rs1, encoded no_offset; loads stores effects", bits: <code> | 24 << 27,
        syntax: "amominu.<s><o> $rd, $rs2, $no_offset($rs1)",
        means: "was = G_LOAD/<width>(rs1); old = sext(was, <width>); G_STORE/<width>(G_UMIN(old, sext(rs2, <width>)), rs1); rd = old"}
      AMOMAXU_<S><O>: {operands: "rd = rs2, rs1, encoded no_offset; loads stores effects", bits: <code> | 28 << 27,
        syntax: "amomaxu.<s><o> $rd, $rs2, $no_offset($rs1)",
        means: "was = G_LOAD/<width>(rs1); old = sext(was, <width>); G_STORE/<width>(G_UMAX(old, sext(rs2, <width>)), rs1); rd = old"}
  # The loop must stay in one piece: a store between LR and SC, such as a spill, could make it fail for ever.
  compare_exchange:
    for: [width, S]
    in: [[32, W], [64, D]]
    rows:
      PseudoCmpXchg<width>:
        operands: "early-clobber old:rd, early-clobber failed:rd = address:rs1, expected:rs2, desired:rs2, order:small; loads stores effects"
        expands: old = LR_<S>_AQRL(address); BNE(old, expected, 12); failed = SC_<S>_RL(desired, address); BNE(failed, $x0, -12)
        means: "was = G_LOAD/<width>(address); now = sext(was, <width>);
                G_STORE/<width>(G_SELECT(now == expected, desired, now), address); old = now; failed = 0"

  # Floating point. The meanings leave out the exception flags, and results that are rounded other than to the nearest.
  floats:
    for: [S, s, X, x, format, fraction, exponent]
    in: [[S, s, W, w, 0, 23, 8], [D, d, D, d, 1 << 25, 52, 11]]
    rows:
      FADD_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2, rounding", bits: 0x00000053 | <format>,
        syntax: "fadd.<s> $rd, $a, $b, $rounding", means: "if is_nearest(rounding) -> rd = G_FADD(a, b)"}
      FSUB_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2, rounding", bits: 0x08000053 | <format>,
        syntax: "fsub.<s> $rd, $a, $b, $rounding", means: "if is_nearest(rounding) -> rd = G_FSUB(a, b)"}
      FMUL_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2, rounding", bits: 0x10000053 | <format>,
        syntax: "fmul.<s> $rd, $a, $b, $rounding", means: "if is_nearest(rounding) -> rd = G_FMUL(a, b)"}
      FDIV_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2, rounding", bits: 0x18000053 | <format>,
        syntax: "fdiv.<s> $rd, $a, $b, $rounding", means: "if is_nearest(rounding) -> rd = G_FDIV(a, b)"}
      FSQRT_<S>: {operands: "rd:<s>d = a:<s>s1, rounding", bits: 0x58000053 | <format>,
        syntax: "fsqrt.<s> $rd, $a, $rounding", means: "if is_nearest(rounding) -> rd = G_FSQRT(a)"}
      FMADD_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2, c:<s>s3, rounding", bits: 0x43 | <format>,
        syntax: "fmadd.<s> $rd, $a, $b, $c, $rounding", means: "if is_nearest(rounding) -> rd = G_FMA(a, b, c)"}
      FMSUB_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2, c:<s>s3, rounding", bits: 0x47 | <format>,
        syntax: "fmsub.<s> $rd, $a, $b, $c, $rounding", means: "if is_nearest(rounding) -> rd = G_FMA(a, b, G_FNEG(c))"}
      FNMSUB_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2, c:<s>s3, rounding", bits: 0x4b | <format>,
        syntax: "fnmsub.<s> $rd, $a, $b, $c, $rounding", means: "if is_nearest(rounding) -> rd = G_FMA(G_FNEG(a), b, c)"}
      FNMADD_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2, c:<s>s3, rounding", bits: 0x4f | <format>,
        syntax: "fnmadd.<s> $rd, $a, $b, $c, $rounding", means: "if is_nearest(rounding) -> rd = G_FMA(G_FNEG(a), b, G_FNEG(c))"}
      FSGNJ_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2", bits: 0x20000053 | <format>,
        syntax: "fsgnj.<s> $rd, $a, $b", means: "rd = G_FCOPYSIGN(a, b)"}
      FSGNJN_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2", bits: 0x20001053 | <format>,
        syntax: "fsgnjn.<s> $rd, $a, $b", means: "rd = G_FCOPYSIGN(a, G_FNEG(b))"}
      FSGNJX_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2", bits: 0x20002053 | <format>,
        syntax: "fsgnjx.<s> $rd, $a, $b", means: "rd = G_FCOPYSIGN(a, G_XOR(a, b))"}
      FMIN_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2", bits: 0x28000053 | <format>,
        syntax: "fmin.<s> $rd, $a, $b", means: "rd = G_FMINIMUMNUM(a, b)"}
      FMAX_<S>: {operands: "rd:<s>d = a:<s>s1, b:<s>s2", bits: 0x28001053 | <format>,
        syntax: "fmax.<s> $rd, $a, $b", means: "rd = G_FMAXIMUMNUM(a, b)"}
      FEQ_<S>: {operands: "rd = a:<s>s1, b:<s>s2", bits: 0xa0002053 | <format>,
        syntax: "feq.<s> $rd, $a, $b", means: "rd = G_FCMP(oeq, a, b)"}
      FLT_<S>: {operands: "rd = a:<s>s1, b:<s>s2", bits: 0xa0001053 | <format>,
        syntax: "flt.<s> $rd, $a, $b", means: "rd = G_FCMP(olt, a, b)"}
      FLE_<S>: {operands: "rd = a:<s>s1, b:<s>s2", bits: 0xa0000053 | <format>,
        syntax: "fle.<s> $rd, $a, $b", means: "rd = G_FCMP(ole, a, b)"}
      FCLASS_<S>: {operands: "rd = a:<s>s1", bits: 0xe0001053 | <format>,
        syntax: "fclass.<s> $rd, $a",
        means: "rd = 1 << class_bit(a < 0, a >> <fraction> & mask(<exponent>), mask(<exponent>), a & mask(<fraction>), a >> <fraction> - 1 & 1)"}
      FMV_X_<X>: {operands: "rd = a:<s>s1", bits: 0xe0000053 | <format>,
        syntax: "fmv.x.<x> $rd, $a", means: "rd = G_SEXT(a)"}
      FMV_<X>_X: {operands: "rd:<s>d = a:rs1", bits: 0xf0000053 | <format>,
        syntax: "fmv.<x>.x $rd, $a", means: "rd = G_TRUNC(a)"}
      FCVT_<S>_W: {operands: "rd:<s>d = a:rs1, rounding", bits: 0xd0000053 | <format>,
        syntax: "fcvt.<s>.w $rd, $a, $rounding",
        means: "if is_nearest(rounding) || fits_signed(word_of(a), <fraction>) -> rd = G_SITOFP(word_of(a))"}
      FCVT_<S>_WU: {operands: "rd:<s>d = a:rs1, rounding", bits: 0xd0100053 | <format>,
        syntax: "fcvt.<s>.wu $rd, $a, $rounding",
        means: "if is_nearest(rounding) || fits_unsigned(low_word(a), <fraction>) -> rd = G_UITOFP(low_word(a))"}
      FCVT_<S>_L: {operands: "rd:<s>d = a:rs1, rounding", bits: 0xd0200053 | <format>,
        syntax: "fcvt.<s>.l $rd, $a, $rounding",
        means: "if is_nearest(rounding) || fits_signed(a, <fraction>) -> rd = G_SITOFP(a)"}
      FCVT_<S>_LU: {operands: "rd:<s>d = a:rs1, rounding", bits: 0xd0300053 | <format>,
        syntax: "fcvt.<s>.lu $rd, $a, $rounding",
        means: "if is_nearest(rounding) || fits_unsigned(a, <fraction>) -> rd = G_UITOFP(a)"}
  # A conversion to an integer rounds as the instruction says, and saturates. A NaN gives the largest integer.
  float_to_integer:
    for: [name, text, source, code, convert, largest]
    in:
      - [W_S,  w.s,  ss1, 0xc0000053, G_FPTOSI_SAT:s32, mask(31)]
      - [WU_S, wu.s, ss1, 0xc0100053, G_FPTOUI_SAT:s32, -1]
      - [L_S,  l.s,  ss1, 0xc0200053, G_FPTOSI_SAT:s64, mask(63)]
      - [LU_S, lu.s, ss1, 0xc0300053, G_FPTOUI_SAT:s64, -1]
      - [W_D,  w.d,  ds1, 0xc2000053, G_FPTOSI_SAT:s32, mask(31)]
      - [WU_D, wu.d, ds1, 0xc2100053, G_FPTOUI_SAT:s32, -1]
      - [L_D,  l.d,  ds1, 0xc2200053, G_FPTOSI_SAT:s64, mask(63)]
      - [LU_D, lu.d, ds1, 0xc2300053, G_FPTOUI_SAT:s64, -1]
    rows:
      FCVT_<name>:
        operands: rd = a:<source>, rounding
        bits: <code>
        syntax: fcvt.<text> $rd, $a, $rounding
        means: "whole = G_SELECT(rounding == toward_zero, a, G_SELECT(rounding == 2, G_FFLOOR(a),
                  G_SELECT(rounding == 3, G_FCEIL(a), G_SELECT(rounding == 4, G_INTRINSIC_ROUND(a), G_FRINT(a)))));
                rd = G_SELECT:s64(G_FCMP(uno, a, a), <largest>, G_SEXT(<convert>(whole)))"
  FCVT_S_D: {operands: "sd = ds1, rounding", bits: 0x40100053, syntax: "fcvt.s.d $sd, $ds1, $rounding",
             means: if is_nearest(rounding) -> sd = G_FPTRUNC(ds1)}
  FCVT_D_S: {operands: "dd = ss1, rounding", bits: 0x42000053, syntax: "fcvt.d.s $dd, $ss1, $rounding", means: dd = G_FPEXT(ss1)}

  # RV64G has no conditional move, so a select is a branch over a move. llc knows only the form for gpr.
  selects:
    for: [name, field, move]
    in: [[GPR, rd, "ADDI(chosen, 0)"], [FPR32, sd, "FSGNJ_S(chosen, chosen)"], [FPR64, dd, "FSGNJ_D(chosen, chosen)"]]
    rows:
      PseudoCCMOV<name>:
        operands: "result:<field> = a:rs1, b:rs2, code:small, result, chosen:<field>"
        expands: PseudoBCC(opposite_comparison(code), a, b, 8); result = <move>
        means: "holds = G_SELECT:s64(code < 2, a == b, G_SELECT:s64(code < 4, a < b, G_ZEXT:s64(G_ICMP(ult, a, b))));
                result = G_SELECT(holds != (code & 1), chosen, result)"

  # llc's legalizer makes these, and gisel only reads them. llc_compatibility.c turns each into its instruction.
  llc_binary_words:
    for: [name]
    in: [[SLLW], [SRLW], [SRAW], [DIVW], [DIVUW], [REMUW], [ROLW], [RORW]]
    rows:
      G_<name>: gpr = gpr, gpr
  G_CLZW:         gpr = gpr
  G_CTZW:         gpr = gpr
  G_FCLASS:       gpr = any
  G_FCVT_W_RV64:  gpr = any, imm
  G_FCVT_WU_RV64: gpr = any, imm

# An operand that an alias leaves out is 0, unless `with` gives it a value.
aliases:
  - {of: ADDI,  syntax: "mv $rd, $base", is_printed: true}
  - {of: ADDI,  syntax: "li $rd, $offset", is_printed: true}
  - {of: ADDIW, syntax: "sext.w $rd, $a", is_printed: true}
  - {of: XORI,  syntax: "not $rd, $a", with: {c: -1}, is_printed: true}
  - {of: SUB,   syntax: "neg $rd, $b", is_printed: true}
  - {of: SUBW,  syntax: "negw $rd, $b", is_printed: true}
  - {of: SLTIU, syntax: "seqz $rd, $a", with: {c: 1}, is_printed: true}
  - {of: SLTU,  syntax: "snez $rd, $b", is_printed: true}
  - {of: SLT,   syntax: "sltz $rd, $a"}
  - {of: SLT,   syntax: "sgtz $rd, $b"}
  - {of: ANDI,  syntax: "zext.b $rd, $a", with: {c: 255}}
  - {of: ADD_UW, syntax: "zext.w $rd, $a", is_printed: true}
  - {of: ADDI,  syntax: "add $rd, $base, $offset"}
  - {of: BEQ,   syntax: "beqz $rs1, $near", is_printed: true}
  - {of: BNE,   syntax: "bnez $rs1, $near", is_printed: true}
  - {of: BLT,   syntax: "bltz $rs1, $near", is_printed: true}
  - {of: BGE,   syntax: "bgez $rs1, $near", is_printed: true}
  - {of: BLT,   syntax: "bgtz $rs2, $near", is_printed: true}
  - {of: BGE,   syntax: "blez $rs2, $near", is_printed: true}
  - {of: BLT,   syntax: "bgt $rs2, $rs1, $near"}
  - {of: BGE,   syntax: "ble $rs2, $rs1, $near"}
  - {of: BLTU,  syntax: "bgtu $rs2, $rs1, $near"}
  - {of: BGEU,  syntax: "bleu $rs2, $rs1, $near"}
  - {of: PseudoBRIND, syntax: jr $link, is_printed: true}
  - {of: JAL,   syntax: jal $far, with: {rd: 1}}
  - {of: PseudoLGA, syntax: "la $rd, $symbol"}
  - {of: FENCE, syntax: fence, with: {before: 15, after: 15}}
  - {of: CSRRS, syntax: "csrr $rd, $csr_number", is_printed: true}
  - {of: CSRRW, syntax: "csrw $csr_number, $rs1", is_printed: true}
  - {of: CSRRS, syntax: frflags $rd, with: {csr_number: 1}}
  - {of: CSRRW, syntax: fsflags $rs1, with: {csr_number: 1}}
  - {of: CSRRS, syntax: frrm $rd, with: {csr_number: csr_frm}}
  - {of: CSRRW, syntax: fsrm $rs1, with: {csr_number: csr_frm}}
  - {of: CSRRS, syntax: rdcycle $rd, with: {csr_number: 0xc00}}
  - {of: CSRRS, syntax: rdtime $rd, with: {csr_number: 0xc01}}
  - {of: CSRRS, syntax: rdinstret $rd, with: {csr_number: 0xc02}}
