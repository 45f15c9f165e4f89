# Lanai's instructions, with LLVM's names. F sets the flags. LO and HI say which half holds the 16-bit constant. An R form
# ends in the condition under which it runs. Of rows with the same bits, the decoder finds the first.
extends: machine.yaml

fields:
  rd:           {is: gpr @23:5, notation: lanai_register}
  rs1:          {is: gpr @18:5, notation: lanai_register}
  rs2:          {is: gpr @11:5, notation: lanai_register}
  rs1_or_stack: {is: gpr @18:5, notation: lanai_register, operand: any}
  low:          {is: u16 @0:16, notation: lanai_low, operand: any, relocation: {lanai-lo: relocation_low}}
  high:         {is: u16 @0:16, notation: lanai_high, operand: any, relocation: {lanai-hi: relocation_high}}
  # AND fills the other half with ones.
  low_mask:     {is: u16 @0:16, notation: lanai_low_mask, operand: any}
  high_mask:    {is: u16 @0:16, notation: lanai_high_mask, operand: any}
  amount:       {is: s16 @0:16, notation: lanai_number}
  absolute:     {is: "u21 @0:16, 18:5", notation: lanai_number, operand: any, relocation: relocation_split}
  target:       {is: u25 @2:23, notation: lanai_number, operand: block, relocation: relocation_branch}
  callee:       {is: u25 @2:23, notation: lanai_number, operand: any, relocation: relocation_branch}
  distance:     {is: s16 @2:14, notation: lanai_number}
  predicate:    {is: "u4 @16:1, 0:3", notation: lanai_condition_suffix}
  choice:       {is: "u4 @16:1, 0:3", notation: lanai_condition}
  condition:    {is: "u4 @0:1, 25:3", notation: lanai_condition}
  # The notation of a base covers the offset and the mode too.
  base:         {is: gpr @18:5, notation: lanai_displaced, operand: any}
  indexed_base: {is: gpr @18:5, notation: lanai_indexed}
  offset:       {is: s16 @0:16, operand: any, relocation: {lanai-lo: relocation_low}}
  short_offset: {is: s10 @0:10, operand: any}
  # In MIR a mode is LLVM's code for an operation, where 0 adds. lanai_lower_instruction makes these bits of it.
  mode:         u2 @16:2
  short_mode:   u2 @10:2
  indexed_mode: u10 @16:2, 3:8

# In a meaning, $sr holds the flags Z, N, V and C in bits 0 to 3.
functions:
  flag: (sr, position) -> sr >> position & 1
  is_signed_at_least: (sr) -> flag(sr, 1) == flag(sr, 2)
  # Conditions come in pairs, of which the second is the opposite of the first.
  first_of_pair_holds: "(pair, sr) -> pair == 0 ? 1 : pair == 1 ? flag(sr, 3) && !flag(sr, 0) : pair == 2 ? !flag(sr, 3)
    : pair == 3 ? !flag(sr, 0) : pair == 4 ? !flag(sr, 2) : pair == 5 ? !flag(sr, 1)
    : is_signed_at_least(sr) && (pair == 6 || !flag(sr, 0))"
  holds: (condition, sr) -> first_of_pair_holds(condition >> 1, sr) ^ condition & 1
  logic_flags: (result) -> (sext(result, 32) == 0) | (sext(result, 32) < 0) << 1
  sum_flags: (a, b, carry) -> logic_flags(a + b + carry) | !fits_signed(sext(a, 32) + sext(b, 32) + carry, 32) << 2
    | ((a & mask(32)) + (b & mask(32)) + carry) >> 32 << 3

instructions:
  # These add to r0, which stays zero.
  NOP: {operands: ; effects, bits: 1, syntax: nop}
  logs:
    for: [n]
    in: [[0], [1], [2], [3], [4]]
    rows:
      LOG<n>: {operands: ; effects, bits: 2 + <n>, syntax: log_<n>}

  arithmetic:
    for: [name, text, code, reads, mask, fill, value, flags]
    in:
      - [ADD,  add,  0, "",               "",    0,      "G_ADD(a, b)",                        "sum_flags(a, b, 0)"]
      - [ADDC, addc, 1, ", implicit $sr", "",    0,      "G_ADD(G_ADD(a, b), flag($sr, 3))",   "sum_flags(a, b, flag($sr, 3))"]
      - [SUB,  sub,  2, "",               "",    0,      "G_SUB(a, b)",                        "sum_flags(a, ~b, 1)"]
      - [SUBB, subb, 3, ", implicit $sr", "",    0,      "G_SUB(G_SUB(a, b), !flag($sr, 3))",  "sum_flags(a, ~b, flag($sr, 3))"]
      - [AND,  and,  4, "",               _mask, 0xffff, "G_AND(a, b)",                        "logic_flags(a & b)"]
      - [OR,   or,   5, "",               "",    0,      "G_OR(a, b)",                         "logic_flags(a | b)"]
      - [XOR,  xor,  6, "",               "",    0,      "G_XOR(a, b)",                        "logic_flags(a ^ b)"]
    rows:
      <name>_R:      {operands: "rd = a:rs1, b:rs2, predicate<reads>", bits: 0xc0000000 | <code> << 8,
                      syntax: "<text>$predicate $a, $b, $rd", means: "rd = G_SELECT(holds(predicate, $sr), <value>, rd)"}
      <name>_I_LO:   {operands: "rd = a:rs1_or_stack, c:low<mask><reads>", bits: <code> << 28,
                      syntax: "<text> $a, $c, $rd", means: "b = <fill> << 16 | c; rd = <value>"}
      <name>_I_HI:   {operands: "rd = a:rs1_or_stack, c:high<mask><reads>", bits: <code> << 28 | 0x10000,
                      syntax: "<text> $a, $c, $rd", means: "b = c << 16 | <fill>; rd = <value>"}
      <name>_F_R:    {operands: "rd = a:rs1, b:rs2, predicate, implicit-def $sr<reads>", bits: 0xc0020000 | <code> << 8,
                      syntax: "<text>.f$predicate $a, $b, $rd", means: "if predicate == always -> rd = <value>; $sr = <flags>"}
      <name>_F_I_LO: {operands: "rd = a:rs1, c:low<mask>, implicit-def $sr<reads>", bits: <code> << 28 | 0x20000,
                      syntax: "<text>.f $a, $c, $rd", means: "b = <fill> << 16 | c; rd = <value>; $sr = <flags>"}
      <name>_F_I_HI: {operands: "rd = a:rs1, c:high<mask>, implicit-def $sr<reads>", bits: <code> << 28 | 0x30000,
                      syntax: "<text>.f $a, $c, $rd", means: "b = c << 16 | <fill>; rd = <value>; $sr = <flags>"}

  # Shifts go left for positive amounts and right for negative amounts. SL, SHL and SRL are logical, SA and SRA arithmetic.
  constant_shifts:
    for: [name, text, code, right]
    in: [[SL, sh, 0x70000000, G_LSHR], [SA, sha, 0x70010000, G_ASHR]]
    rows:
      <name>_I:   {operands: "rd = a:rs1, b:amount", bits: <code>, syntax: "<text> $a, $b, $rd",
                   means: "rd = G_SELECT(b < 0, <right>(a, -b), G_SHL(a, b))"}
      <name>_F_I: {operands: "rd = a:rs1, b:amount, implicit-def $sr", bits: <code> | 0x20000, syntax: "<text>.f $a, $b, $rd",
                   means: "rd = G_SELECT(b < 0, <right>(a, -b), G_SHL(a, b)); $sr = logic_flags(rd)"}
  variable_shifts:
    for: [name, text, code, right]
    in: [[SHL, sh, 0xc0000780, G_LSHR], [SRL, sh, 0xc0000780, G_LSHR], [SRA, sha, 0xc00007c0, G_ASHR]]
    rows:
      <name>_R:   {operands: "rd = a:rs1, b:rs2, predicate", bits: <code>, syntax: "<text>$predicate $a, $b, $rd",
                   means: "if predicate == always -> rd = G_SELECT(b < 0, <right>(a, -b), G_SHL(a, b))"}
      <name>_F_R: {operands: "rd = a:rs1, b:rs2, predicate, implicit-def $sr", bits: <code> | 0x20000,
                   syntax: "<text>.f$predicate $a, $b, $rd",
                   means: "if predicate == always -> rd = G_SELECT(b < 0, <right>(a, -b), G_SHL(a, b)); $sr = logic_flags(rd)"}

  # Constants, counts and flags.
  MOVHI:  {operands: rd = high,     bits: 0x00010000, syntax: "mov $high, $rd",     means: rd = high << 16}
  SLI:    {operands: rd = absolute, bits: 0xf0020000, syntax: "mov $absolute, $rd", means: rd = absolute}
  POPC:   {operands: rd = rs1,      bits: 0xd0000001, syntax: "popc $rs1, $rd",     means: rd = G_CTPOP(rs1)}
  LEADZ:  {operands: rd = rs1,      bits: 0xd0000002, syntax: "leadz $rs1, $rd",    means: rd = G_CTLZ(rs1)}
  TRAILZ: {operands: rd = rs1,      bits: 0xd0000003, syntax: "trailz $rs1, $rd",   means: rd = G_CTTZ(rs1)}
  comparisons:
    for: [name, field, code, value]
    in: [[RR, rs2, 0xc0020200, b], [RI_LO, low, 0x20020000, b], [RI_HI, high, 0x20030000, (b << 16)]]
    rows:
      SFSUB_F_<name>: {operands: "a:rs1, b:<field>, implicit-def $sr", bits: <code>, syntax: "sub.f $a, $b, %r0",
                       means: "$sr = sum_flags(a, ~<value>, 1)"}
  SCC:    {operands: "rd:rs1 = condition, implicit $sr", bits: 0xe0000002, syntax: s$condition $rd,
           means: "rd = holds(condition, $sr)"}
  SELECT: {operands: "rd = rs1, rs2, choice, implicit $sr", bits: 0xc0000700, syntax: "sel.$choice $rs1, $rs2, $rd",
           means: "rd = G_SELECT(holds(choice, $sr), rs1, rs2)"}

  # Memory: a base, an offset, and the operation that joins them. Only whole words have the long offset.
  loads:
    for: [name, text, length, displaced, indexed, load]
    in:
      - [LDW,  ld,    "",     0x80000000, 0xa0000002, G_LOAD/32]
      - [LDHs, ld.h,  short_, 0xf0030000, 0xa0000000, G_SEXTLOAD/16]
      - [LDHz, uld.h, short_, 0xf0031000, 0xa0000001, G_ZEXTLOAD/16]
      - [LDBs, ld.b,  short_, 0xf0034000, 0xa0000004, G_SEXTLOAD/8]
      - [LDBz, uld.b, short_, 0xf0035000, 0xa0000005, G_ZEXTLOAD/8]
    rows:
      <name>_RI: {operands: "rd = base, offset:<length>offset, mode:<length>mode; loads", bits: <displaced>,
                  syntax: "<text> $base, $rd", means: if mode == plus -> rd = <load>(base + offset)}
      <name>_RR: {operands: "rd = base:indexed_base, rs2, mode:indexed_mode; loads", bits: <indexed>,
                  syntax: "<text> $base, $rd", means: if mode == plus -> rd = <load>(base + rs2)}
  LDWz_RR: {operands: "rd = base:indexed_base, rs2, mode:indexed_mode; loads", bits: 0xa0000003, syntax: "uld $base, $rd",
            means: if mode == plus -> rd = G_LOAD/32(base + rs2)}
  LDADDR:  {operands: rd = absolute; loads, bits: 0xf0000000, syntax: "ld [$absolute], $rd", means: rd = G_LOAD/32(absolute)}
  stores:
    for: [name, text, length, displaced, indexed, width]
    in:
      - [SW,  st,   "",     0x90000000, 0xb0000002, 32]
      - [STH, st.h, short_, 0xf0032000, 0xb0000000, 16]
      - [STB, st.b, short_, 0xf0036000, 0xb0000004, 8]
    rows:
      <name>_RI: {operands: "rd, base, offset:<length>offset, mode:<length>mode; stores", bits: <displaced>,
                  syntax: "<text> $rd, $base", means: "if mode == plus -> G_STORE/<width>(rd, base + offset)"}
      <name>_RR: {operands: "rd, base:indexed_base, rs2, mode:indexed_mode; stores", bits: <indexed>,
                  syntax: "<text> $rd, $base", means: "if mode == plus -> G_STORE/<width>(rd, base + rs2)"}
  STADDR:  {operands: "rd, absolute; stores", bits: 0xf0010000, syntax: "st $rd, [$absolute]", means: "G_STORE/32(rd, absolute)"}

  # Control. A call is a pseudo-instruction of three words, which push the return address and jump.
  BT:         {operands: target; jumps, bits: 0xe0000000, syntax: bt $target, means: G_BR(target)}
  BRCC:       {operands: "target, condition, implicit $sr; branches", bits: 0xe0000000, syntax: b$condition $target,
               means: "G_BRCOND(holds(condition, $sr), target)"}
  JR:         {operands: rs2; jumps, bits: 0xc1000500, syntax: bt $rs2, means: G_BRINDIRECT(rs2)}
  CALL:       {operands: "any, implicit-def $rca, implicit $sp; calls", size: 12}
  CALLR:      {operands: "gpr, implicit-def $rca, implicit $sp; calls", size: 12}
  TAIL_CALL:  {operands: callee; calls returns, bits: 0xe0000000, syntax: bt $callee}
  TAIL_CALLR: {operands: rs2; calls returns, bits: 0xc1000500, syntax: bt $rs2}
  RET:        {operands: implicit $rca; returns, bits: 0x8116fffc, syntax: "ld -4[%fp], %pc"}
  RET_POP:    {operands: ; returns, bits: 0x81110004, syntax: "ld [%sp++], %pc"}
  ADJCALLSTACKDOWN: imm, imm, implicit-def $sp, implicit $sp; effects
  ADJCALLSTACKUP:   imm, imm, implicit-def $sp, implicit $sp; effects
  ADJDYNALLOC:      gpr = gpr, implicit-def $sp, implicit $sp

  # gisel reads these, but never makes them.
  BRR:       {operands: "distance, condition; branches opaque", bits: 0xe1000002, syntax: b$condition.r $distance}
  BRIND_CC:  {operands: "rs1, choice; branches opaque", bits: 0xc1000500, syntax: b$choice $rs1}
  BRIND_CCA: {operands: "rs1, rs2, choice; branches opaque", bits: 0xc1000500, syntax: b$choice $rs1 add $rs2}

# An operand that an alias leaves out is 0, unless `with` gives it a value.
aliases:
  - {of: ADD_R,    syntax: "mov $a, $rd", is_printed: true}
  - {of: AND_I_HI, syntax: "mov $c, $rd", with: {a: 1}}  # As in LLVM, this is how 0xffff is made.
  - {of: ADD_I_LO, syntax: "mov $c, $rd", is_printed: true}
  - {of: ADD_I_HI, syntax: "mov $c, $rd", is_printed: true}
  - {of: AND_I_LO, syntax: "mov $c, $rd", with: {a: 1}}
  - {of: LDW_RI,   syntax: "uld $base, $rd"}
