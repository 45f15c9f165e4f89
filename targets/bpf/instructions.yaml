# BPF's instructions, with LLVM's names and the encodings of RFC 9669. The fields describe an instruction as the word
#
#     imm:32 offset:16 src:4 dst:4 opcode:8
#
# and a second such word holds the upper half of a 64-bit constant. Of rows with the same bits, the decoder finds the first.
extends: machine.yaml

fields:
  dst:        {is: gpr @8:4, notation: bpf_register}
  src:        {is: gpr @12:4, notation: bpf_register}
  dst32:      {is: gpr32 @8:4, notation: bpf_register32}
  src32:      {is: gpr32 @12:4, notation: bpf_register32}
  # A register, or a stack object until the frame is laid out.
  dst_base:   {is: gpr @8:4, notation: bpf_register, operand: any}
  src_base:   {is: gpr @12:4, notation: bpf_register, operand: any}
  # A 32-bit move writes and reads the low halves, whatever the classes of its operands.
  dst_as_32:  {is: gpr @8:4, notation: bpf_register32}
  kind:       {is: u4 @12:4, notation: bpf_number}
  imm32:      {is: i32 @32:32, notation: bpf_number}
  imm_or_symbol: {is: i32 @32:32, notation: bpf_number, operand: any}
  imm64:      {is: "i64 @32:32, 96:32", notation: bpf_number, operand: any, relocation: relocation_constant}
  to_space:   {is: u16 @48:16, notation: bpf_number}
  from_space: {is: u16 @32:16, notation: bpf_number}
  offset:     {is: s16 @16:16, notation: bpf_displacement}
  target:     {is: s16 @16:16, notation: bpf_distance, operand: block, is_relative: true}
  far_target: {is: s32 @32:32, notation: bpf_distance, operand: block, is_relative: true}
  # A number names a helper of the kernel. A src of 1 makes the call relative.
  callee:     {is: i32 @32:32, notation: bpf_number, operand: any, relocation: relocation_call, is_relative: true,
               symbolic_bits: 1 << 12}

instructions:
  # Nothing traps: a shift takes its amount modulo the width, and division has a result for every divisor.
  arithmetic:
    for: [name, code, sign, properties, value]
    in:
      - [ADD,  0x00,           "+",   commutes, "G_ADD(dst, src)"]
      - [SUB,  0x10,           "-",   "",       "G_SUB(dst, src)"]
      - [MUL,  0x20,           "*",   commutes, "G_MUL(dst, src)"]
      - [DIV,  0x30,           "/",   "",       "G_SELECT(src == 0, 0, G_UDIV(dst, src))"]
      - [MOD,  0x90,           "%",   "",       "G_SELECT(src == 0, dst, G_UREM(dst, src))"]
      - [SDIV, 0x30 | 1 << 16, "s/",  "",       "G_SELECT(src == 0, 0, G_SELECT(src == -1, G_SUB(0, dst), G_SDIV(dst, src)))"]
      - [SMOD, 0x90 | 1 << 16, "s%",  "",       "G_SELECT(src == 0, dst, G_SELECT(src == -1, 0, G_SREM(dst, src)))"]
      - [OR,   0x40,           "|",   commutes, "G_OR(dst, src)"]
      - [AND,  0x50,           "&",   commutes, "G_AND(dst, src)"]
      - [XOR,  0xa0,           "^",   commutes, "G_XOR(dst, src)"]
      - [SLL,  0x60,           "<<",  "",       "G_SHL(dst, src & bits(dst) - 1)"]
      - [SRL,  0x70,           ">>",  "",       "G_LSHR(dst, src & bits(dst) - 1)"]
      - [SRA,  0xc0,           "s>>", "",       "G_ASHR(dst, src & bits(dst) - 1)"]
    rows:
      <name>_rr:    {operands: "dst = dst, src; <properties>",            bits: <code> | 0xf, syntax: $dst <sign>= $src, means: dst = <value>}
      <name>_ri:    {operands: "dst = dst, src:imm32",                      bits: <code> | 0x7, syntax: $dst <sign>= $src, means: dst = <value>}
      <name>_rr_32: {operands: "dst:dst32 = dst, src:src32; <properties>", bits: <code> | 0xc, syntax: $dst <sign>= $src, means: dst = <value>}
      <name>_ri_32: {operands: "dst:dst32 = dst, src:imm32",                bits: <code> | 0x4, syntax: $dst <sign>= $src, means: dst = <value>}

  conditional_jumps:
    for: [name, code, sign, test]
    in:
      - [JEQ,  0x10, "==",  "G_ICMP(eq, a, b)"]
      - [JNE,  0x50, "!=",  "G_ICMP(ne, a, b)"]
      - [JUGT, 0x20, ">",   "G_ICMP(ugt, a, b)"]
      - [JUGE, 0x30, ">=",  "G_ICMP(uge, a, b)"]
      - [JULT, 0xa0, "<",   "G_ICMP(ult, a, b)"]
      - [JULE, 0xb0, "<=",  "G_ICMP(ule, a, b)"]
      - [JSGT, 0x60, "s>",  "G_ICMP(sgt, a, b)"]
      - [JSGE, 0x70, "s>=", "G_ICMP(sge, a, b)"]
      - [JSLT, 0xc0, "s<",  "G_ICMP(slt, a, b)"]
      - [JSLE, 0xd0, "s<=", "G_ICMP(sle, a, b)"]
      - [JSET, 0x40, "&",   "G_ICMP(ne, G_AND(a, b), 0)"]
    rows:
      <name>_rr:    {operands: "a:dst, b:src, target; branches",     bits: <code> | 0xd, syntax: if $a <sign> $b goto $target, means: "G_BRCOND(<test>, target)"}
      <name>_ri:    {operands: "a:dst, b:imm32, target; branches",     bits: <code> | 0x5, syntax: if $a <sign> $b goto $target, means: "G_BRCOND(<test>, target)"}
      <name>_rr_32: {operands: "a:dst32, b:src32, target; branches", bits: <code> | 0xe, syntax: if $a <sign> $b goto $target, means: "G_BRCOND(<test>, target)"}
      <name>_ri_32: {operands: "a:dst32, b:imm32, target; branches",   bits: <code> | 0x6, syntax: if $a <sign> $b goto $target, means: "G_BRCOND(<test>, target)"}

  # Moves and unary operations.
  MOV_rr:    {operands: "dst = src:src_base",         bits: 0xbf, syntax: $dst = $src, means: dst = src}
  MOV_ri:    {operands: "dst = src:imm_or_symbol",    bits: 0xb7, syntax: $dst = $src, means: dst = src}
  MOV_rr_32: {operands: "dst:dst32 = src:src32",      bits: 0xbc, syntax: $dst = $src, means: dst = src}
  MOV_ri_32: {operands: "dst:dst32 = src:imm32",        bits: 0xb4, syntax: $dst = $src, means: dst = src}
  MOV_32_64: {operands: "dst:dst_as_32 = src:src32",  bits: 0xbc, syntax: $dst = $src, means: dst = G_ZEXT(src)}
  sign_extensions:
    for: [name, half, code, width]
    in: [[8, "", 0xbf, 8], [16, "", 0xbf, 16], [32, "", 0xbf, 32], [32_8, 32, 0xbc, 8], [32_16, 32, 0xbc, 16]]
    rows:
      MOVSX_rr_<name>: {operands: "dst:dst<half> = src:src<half>", bits: <code> | <width> << 16, syntax: $dst = (s<width>)$src,
                        means: "dst = G_SEXT_INREG(src, <width>)"}
  NEG_64: {operands: dst = dst,       bits: 0x87, syntax: $dst = -$dst, means: "dst = G_SUB(0, dst)"}
  NEG_32: {operands: dst:dst32 = dst, bits: 0x84, syntax: $dst = -$dst, means: "dst = G_SUB(0, dst)"}
  byte_swaps:
    for: [width]
    in: [[16], [32], [64]]
    rows:
      BE<width>:    {operands: dst = dst, bits: 0xdc | <width> << 32, syntax: $dst = be<width> $dst,
                     means: "x = G_TRUNC:s<width>(dst); dst = G_ZEXT(G_SELECT(is_big_endian(), x, G_BSWAP(x)))"}
      LE<width>:    {operands: dst = dst, bits: 0xd4 | <width> << 32, syntax: $dst = le<width> $dst,
                     means: "x = G_TRUNC:s<width>(dst); dst = G_ZEXT(G_SELECT(is_big_endian(), G_BSWAP(x), x))"}
      BSWAP<width>: {operands: dst = dst, bits: 0xd7 | <width> << 32, syntax: $dst = bswap<width> $dst,
                     means: "dst = G_ZEXT(G_BSWAP(G_TRUNC:s<width>(dst)))"}
  LD_imm64:  {operands: dst = imm64, size: 16, bits: 0x18, syntax: $dst = $imm64 ll, means: dst = imm64}
  LDIMM64:   {operands: dst = imm64, size: 16, bits: 0x18, syntax: $dst = $imm64 ll, means: dst = imm64}
  LD_pseudo: {operands: "dst = kind, imm64", size: 16, bits: 0x18, syntax: "ld_pseudo $dst, $kind, $imm64"}
  FI_ri:     {operands: "dst = base:src_base, offset", means: dst = base + offset}
  ADDR_SPACE_CAST: {operands: "dst = src, to_space, from_space", bits: 0xbf | 1 << 16,
                    syntax: "$dst = addr_space_cast($src, $to_space, $from_space)"}

  # Memory. A load clears the bits above what it loads.
  accesses:
    for: [size, half, width, code]
    in: [[B, "", 8, 0x10], [H, "", 16, 0x08], [W, "", 32, 0x00], [D, "", 64, 0x18], [B, 32, 8, 0x10], [H, 32, 16, 0x08], [W, 32, 32, 0x00]]
    rows:
      LD<size><half>: {operands: "dst:dst<half> = base:src_base, offset; loads", bits: <code> | 0x61,
                       syntax: $dst = *(u<width> *)($base $offset), means: dst = G_ZEXTLOAD/<width>(base + offset)}
      ST<size><half>: {operands: "src:src<half>, base:dst_base, offset; stores", bits: <code> | 0x63,
                       syntax: "*(u<width> *)($base $offset) = $src", means: "G_STORE/<width>(src, base + offset)"}
  ordered_accesses:
    for: [size, half, width, code]
    in: [[D, "", 64, 0x18], [B, 32, 8, 0x10], [H, 32, 16, 0x08], [W, 32, 32, 0x00]]
    rows:
      LD<size>ACQ<half>: {operands: "dst:dst<half> = base:src_base, offset; loads", bits: <code> | 0xc3 | 0x100 << 32,
                          syntax: $dst = load_acquire((u<width> *)($base $offset)), means: dst = G_ZEXTLOAD/<width>(base + offset)}
      ST<size>REL<half>: {operands: "src:src<half>, base:dst_base, offset; stores", bits: <code> | 0xc3 | 0x110 << 32,
                          syntax: "store_release((u<width> *)($base $offset), $src)", means: "G_STORE/<width>(src, base + offset)"}
      ST<size>_imm:      {operands: "value:imm32, base:dst_base, offset; stores", bits: <code> | 0x62,
                          syntax: "*(u<width> *)($base $offset) = $value", means: "G_STORE/<width>(value, base + offset)"}
  narrow_loads:
    for: [size, width, code]
    in: [[B, 8, 0x10], [H, 16, 0x08], [W, 32, 0x00]]
    rows:
      LD<size>SX:    {operands: "dst = base:src_base, offset; loads", bits: <code> | 0x81,
                      syntax: $dst = *(s<width> *)($base $offset), means: dst = G_SEXTLOAD/<width>(base + offset)}
      # These two read from the socket buffer in r6, and clobber registers as a call does.
      LD_ABS_<size>: {operands: "imm32, implicit-def $r0..r5, implicit $r6; loads effects", bits: <code> | 0x20,
                      syntax: "r0 = *(u<width> *)skb[$imm32]"}
      LD_IND_<size>: {operands: "src, implicit-def $r0..r5, implicit $r6; loads effects", bits: <code> | 0x40,
                      syntax: "r0 = *(u<width> *)skb[$src]"}

  # Atomics. Those without F, except the exchanges, leave the source as it is and order nothing.
  atomic_updates:
    for: [name, size, half, width, code, sign, word]
    in:
      - [ADD, D, "", 64, 0xdb,              "+", add]
      - [AND, D, "", 64, 0xdb | 0x50 << 32, "&", and]
      - [OR,  D, "", 64, 0xdb | 0x40 << 32, "|", or]
      - [XOR, D, "", 64, 0xdb | 0xa0 << 32, "^", xor]
      - [ADD, W, 32, 32, 0xc3,              "+", add]
      - [AND, W, 32, 32, 0xc3 | 0x50 << 32, "&", and]
      - [OR,  W, 32, 32, 0xc3 | 0x40 << 32, "|", or]
      - [XOR, W, 32, 32, 0xc3 | 0xa0 << 32, "^", xor]
    rows:
      X<name><size><half>:  {operands: "src:src<half> = base:dst_base, offset, src; loads stores", bits: <code>,
                             syntax: lock *(u<width> *)($base $offset) <sign>= $src,
                             means: "old = G_ATOMICRMW_<name>/<width>(base + offset, src); src = src"}
      XF<name><size><half>: {operands: "src:src<half> = base:dst_base, offset, src; loads stores", bits: <code> | 1 << 32,
                             syntax: "$src = atomic_fetch_<word>((u<width> *)($base $offset), $src)",
                             means: "src = G_ATOMICRMW_<name>/<width>(base + offset, src)"}
  XADDW: {operands: "src = base:dst_base, offset, src; loads stores", bits: 0xc3, syntax: lock *(u32 *)($base $offset) += $src,
          means: "old = G_ATOMICRMW_ADD/32(base + offset, G_TRUNC:s32(src)); src = src"}
  exchanges:
    for: [size, half, width, code, suffix, result]
    in: [[D, "", 64, 0xdb, _64, r0], [W, 32, 32, 0xc3, 32_32, w0]]
    rows:
      XCHG<size><half>:    {operands: "src:src<half> = base:dst_base, offset, src; loads stores", bits: <code> | 0xe1 << 32,
                            syntax: "$src = xchg<suffix>($base $offset, $src)",
                            means: "src = G_ATOMICRMW_XCHG/<width>(base + offset, src)"}
      CMPXCHG<size><half>: {operands: "base:dst_base, offset, src:src<half>, implicit-def $<result>, implicit $<result>; loads stores",
                            bits: <code> | 0xf1 << 32, syntax: "<result> = cmpxchg<suffix>($base $offset, <result>, $src)",
                            means: "$<result> = G_ATOMIC_CMPXCHG/<width>(base + offset, $<result>, src)"}

  # Control.
  JMP:   {operands: target; jumps,     bits: 0x05, syntax: goto $target, means: G_BR(target)}
  JMPL:  {operands: far_target; jumps, bits: 0x06, syntax: gotol $far_target, means: G_BR(far_target)}
  JCOND: {operands: target; branches,  bits: 0xe5, syntax: may_goto $target}
  JX:    {operands: dst; jumps,        bits: 0x0d, syntax: gotox $dst, means: G_BRINDIRECT(dst)}
  JAL:   {operands: "callee, encoded kind, implicit $r11; calls", bits: 0x85, syntax: call $callee}
  JALX:  {operands: "dst, implicit $r11; calls", bits: 0x8d, syntax: callx $dst}
  RET:   {operands: ; returns,         bits: 0x95, syntax: exit}
  NOP:   {operands: imm; effects,      bits: 0x05, syntax: goto +0}
  ADJCALLSTACKDOWN: imm, imm, implicit-def $r11, implicit $r11; effects
  ADJCALLSTACKUP:   imm, imm, implicit-def $r11, implicit $r11; effects

  # llc's pseudo-instructions, which gisel reads but never makes.
  MEMCPY:     ; effects opaque
  CORE_LD32:  ; effects opaque
  CORE_LD64:  ; effects opaque
  CORE_ST:    ; effects opaque
  CORE_SHIFT: ; effects opaque

aliases:
  - {of: JALX, syntax: call $dst}
