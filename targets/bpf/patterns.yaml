# What BPF selects. The first row that matches wins. Every immediate has 32 bits, and the machine extends its sign.
extends: instructions.yaml

patterns:
  # Constants and addresses. The kernel's verifier rejects the use of a register that was never written.
  constant:        "gpr: G_CONSTANT(c:s32) -> MOV_ri(c)"
  long_constant:   "gpr: G_CONSTANT(c) -> LD_imm64(c)"
  constant_32:     "gpr32: G_CONSTANT(c) -> MOV_ri_32(c)"
  undefined:       "gpr: G_IMPLICIT_DEF -> MOV_ri(0)"
  undefined_32:    "gpr32: G_IMPLICIT_DEF -> MOV_ri_32(0)"
  stack_address:   "gpr: G_FRAME_INDEX(object) -> MOV_rr(object)"
  global_with_offset: {op: G_GLOBAL_VALUE, hook: bpf_select_global_with_offset}
  global_address:  "gpr: G_GLOBAL_VALUE(symbol) -> LD_imm64(symbol)"
  table_address:   "gpr: G_JUMP_TABLE(table) -> LD_imm64(table)"
  pool_address:    "gpr: G_CONSTANT_POOL(entry) -> LD_imm64(entry)"
  block_address:   {op: G_BLOCK_ADDR, hook: bpf_select_block_address}
  stack_offset:    "gpr: G_PTR_ADD(G_FRAME_INDEX(object), c:offset) -> FI_ri(object, c)"
  pointer_add_ri:  "gpr: G_PTR_ADD(p, c:s32) -> ADD_ri(p, c)"
  pointer_add_rr:  "gpr: G_PTR_ADD(p, x:gpr) -> ADD_rr(p, x)"

  # Casts that change no bit.
  pointer_to_integer: G_PTRTOINT(x) -> x
  integer_to_pointer: G_INTTOPTR(x) -> x
  freeze:             G_FREEZE(x) -> x
  fold_barrier:       G_CONSTANT_FOLD_BARRIER(x) -> x
  address_space_cast: {op: G_ADDRSPACE_CAST, hook: bpf_select_address_space_cast}

  # Byte swaps. A narrow swap arrives as a wide one, shifted down. Before v4, a swap is a conversion to the byte order
  # that the machine does not have.
  byte_swaps:
    for: [width, tree]
    in: [[16, "G_LSHR(G_BSWAP(x), 48)"], [32, "G_LSHR(G_BSWAP(x), 32)"], [64, G_BSWAP(x)]]
    rows:
      swap_<width>:           "gpr: <tree> when +v4 -> BSWAP<width>(x)"
      swap_to_little_<width>: "gpr: <tree> if is_big_endian() -> LE<width>(x)"
      swap_to_big_<width>:    "gpr: <tree> if !is_big_endian() -> BE<width>(x)"

  # Extensions. A G_ZEXT must go into its load: the verifier sees a pointer in what `load i32` reads from the context,
  # and a 32-bit move in between would make that a number.
  zero_extend_load:  {op: G_ZEXT, hook: absorb_into_load}
  sign_extend_load:  {op: [G_SEXT, G_SEXT_INREG], when: +v4, hook: absorb_into_load}
  truncate:          "gpr32: G_TRUNC(x:gpr) -> COPY(x.sub_32)"
  any_extend:        "gpr: G_ANYEXT(x:gpr32) -> SUBREG_TO_REG(0, x, sub_32)"
  zero_extended:     "gpr: G_ZEXT(x:gpr32) if bpf_has_clear_upper_half(x) -> SUBREG_TO_REG(0, x, sub_32)"
  zero_extend:       "gpr: G_ZEXT(x:gpr32) -> MOV_32_64(x)"
  sign_extend:       "gpr: G_SEXT(x:gpr32) when +v4 -> MOVSX_rr_32(SUBREG_TO_REG(0, x, sub_32))"
  sign_extend_by_shifts: "gpr: G_SEXT(x:gpr32) -> SRA_ri(SLL_ri(SUBREG_TO_REG(0, x, sub_32), 32), 32)"
  low_half:          "gpr: G_AND(x, 0xffffffff) when +alu32 -> MOV_32_64(COPY(x.sub_32))"
  shifted_low_half:  "gpr: G_LSHR(t = G_AND(x, 0xffffffff), c:u5) when -alu32 if one_use(t) -> SRL_ri(SLL_ri(x, 32), 32 + c)"
  low_half_by_shifts: "gpr: G_AND(x, 0xffffffff) -> SRL_ri(SLL_ri(x, 32), 32)"
  extensions_in_register:
    for: [class, width, name]
    in: [[gpr, 8, 8], [gpr, 16, 16], [gpr, 32, 32], [gpr32, 8, 32_8], [gpr32, 16, 32_16]]
    rows:
      extend_<name>: "<class>: G_SEXT_INREG(x, <width>) when +v4 -> MOVSX_rr_<name>(x)"
  extend_by_shifts:    "gpr: G_SEXT_INREG(x, kept) -> SRA_ri(SLL_ri(x, 64 - kept), 64 - kept)"
  extend_by_shifts_32: "gpr32: G_SEXT_INREG(x, kept) -> SRA_ri_32(SLL_ri_32(x, 32 - kept), 32 - kept)"

  # Arithmetic. Linux 6.1 knows nothing about a negated register, so a 64-bit value, which may become an offset, is
  # subtracted from zero. The verifier lets a stack address be added to, but not subtracted from.
  negate_32:          "gpr32: G_SUB(0, x) -> NEG_32(x)"
  subtract_by_adding_negative: "gpr: G_SUB(x, c) if fits_signed(-c, 32) -> ADD_ri(x, -c)"
  arithmetic:
    for: [op, name]
    in: [[G_ADD, ADD], [G_SUB, SUB], [G_MUL, MUL], [G_AND, AND], [G_OR, OR], [G_XOR, XOR]]
    rows:
      <name>_ri:    "gpr: <op>(x, c:s32) -> <name>_ri(x, c)"
      <name>_rr:    "gpr: <op>(x, y) -> <name>_rr(x, y)"
      <name>_ri_32: "gpr32: <op>(x, c) -> <name>_ri_32(x, c)"
      <name>_rr_32: "gpr32: <op>(x, y) -> <name>_rr_32(x, y)"
  # The verifier rejects a constant divisor of zero, and a constant shift by the width or more, even in dead code.
  divisions:
    for: [op, name]
    in: [[G_UDIV, DIV], [G_UREM, MOD], [G_SDIV, SDIV], [G_SREM, SMOD]]
    rows:
      <name>_ri:    "gpr: <op>(x, c:s32) if c != 0 -> <name>_ri(x, c)"
      <name>_rr:    "gpr: <op>(x, y) -> <name>_rr(x, y)"
      <name>_ri_32: "gpr32: <op>(x, c) if c != 0 -> <name>_ri_32(x, c)"
      <name>_rr_32: "gpr32: <op>(x, y) -> <name>_rr_32(x, y)"
  shifts:
    for: [op, name]
    in: [[G_SHL, SLL], [G_LSHR, SRL], [G_ASHR, SRA]]
    rows:
      <name>_ri:    "gpr: <op>(x, c) -> <name>_ri(x, c & 63)"
      <name>_rr:    "gpr: <op>(x, y) -> <name>_rr(x, y)"
      <name>_ri_32: "gpr32: <op>(x, c) -> <name>_ri_32(x, c & 31)"
      <name>_rr_32: "gpr32: <op>(x, y) -> <name>_rr_32(x, y)"

  # Acquiring and releasing. Below 64 bits these exist only for the w registers. Before v4 there are only plain loads
  # and stores, and the legalizer has put fences around them.
  acquire_64: "gpr: G_LOAD/64(address(p, c, offset)) when +v4 if is_ordered() -> LDDACQ(p, c)"
  release_64: "gpr: G_STORE/64(x, address(p, c, offset)) when +v4 if is_ordered() -> STDREL(x, p, c)"
  ordered_accesses:
    for: [width, size]
    in: [[8, B], [16, H], [32, W]]
    rows:
      acquire_<width>:    "gpr32: G_LOAD/<width>(address(p, c, offset)) when +v4 if is_ordered() -> LD<size>ACQ32(p, c)"
      acquire_<width>_64: "gpr: G_LOAD/<width>(address(p, c, offset)) when +v4 if is_ordered()
                           -> SUBREG_TO_REG(0, LD<size>ACQ32(p, c), sub_32)"
      acquire_zext_<width>_64: "gpr: G_ZEXTLOAD/<width>(address(p, c, offset)) when +v4 if is_ordered()
                           -> SUBREG_TO_REG(0, LD<size>ACQ32(p, c), sub_32)"
      release_<width>:    "gpr32: G_STORE/<width>(x, address(p, c, offset)) when +v4 if is_ordered() -> ST<size>REL32(x, p, c)"
      release_<width>_64: "gpr: G_STORE/<width>(x, address(p, c, offset)) when +v4 if is_ordered()
                           -> ST<size>REL32(COPY(x.sub_32), p, c)"
  acquire_zext_8:  "gpr32: G_ZEXTLOAD/8(address(p, c, offset)) when +v4 if is_ordered() -> LDBACQ32(p, c)"
  acquire_zext_16: "gpr32: G_ZEXTLOAD/16(address(p, c, offset)) when +v4 if is_ordered() -> LDHACQ32(p, c)"

  # Plain loads and stores.
  accesses:
    for: [class, width, size, half]
    in: [[gpr, 64, D, ""], [gpr, 32, W, ""], [gpr, 16, H, ""], [gpr, 8, B, ""], [gpr32, 32, W, 32], [gpr32, 16, H, 32], [gpr32, 8, B, 32]]
    rows:
      LD<size><half>:     "<class>: G_LOAD/<width>(address(p, c, offset)) -> LD<size><half>(p, c)"
      ST<size><half>_imm: "<class>: G_STORE/<width>(x:s32, address(p, c, offset)) when +v4 -> ST<size>_imm(x, p, c)"
      ST<size><half>:     "<class>: G_STORE/<width>(x, address(p, c, offset)) -> ST<size><half>(x, p, c)"
  zero_extending_loads:
    for: [class, width, name]
    in: [[gpr, 32, LDW], [gpr, 16, LDH], [gpr, 8, LDB], [gpr32, 16, LDH32], [gpr32, 8, LDB32]]
    rows:
      <name>_zext: "<class>: G_ZEXTLOAD/<width>(address(p, c, offset)) -> <name>(p, c)"
  # The machine extends signs only into 64 bits.
  narrow_signed_load: {op: G_SEXTLOAD, hook: bpf_select_narrow_signed_load}
  sign_extending_loads:
    for: [width, name]
    in: [[32, LDWSX], [16, LDHSX], [8, LDBSX]]
    rows:
      <name>: "gpr: G_SEXTLOAD/<width>(address(p, c, offset)) -> <name>(p, c)"

  # Atomics. The forms that give no old value order nothing. But the kernels that v1 and v2 are meant for have only
  # that form of the addition, so there it serves for any ordering.
  old_add_64:    "gpr: r = G_ATOMICRMW_ADD/64(address(p, c, offset), x) when -v3 if uses(r) == 0 -> XADDD(p, c, x)"
  old_add_32:    "gpr32: r = G_ATOMICRMW_ADD/32(address(p, c, offset), x) when -v3 if uses(r) == 0 -> XADDW32(p, c, x)"
  old_add_32_64: "gpr: r = G_ATOMICRMW_ADD/32(address(p, c, offset), x) when -v3 if uses(r) == 0 -> XADDW(p, c, x)"
  blind_ADD_32_64: "gpr: r = G_ATOMICRMW_ADD/32(address(p, c, offset), x) if uses(r) == 0 && !is_ordered() -> XADDW(p, c, x)"
  narrow_blind_updates:
    for: [name]
    in: [[AND], [OR], [XOR]]
    rows:
      blind_<name>_32_64: "gpr: r = G_ATOMICRMW_<name>/32(address(p, c, offset), x) if uses(r) == 0 && !is_ordered()
                           -> SUBREG_TO_REG(0, X<name>W32(p, c, COPY(x.sub_32)), sub_32)"
  blind_updates:
    for: [name]
    in: [[ADD], [AND], [OR], [XOR]]
    rows:
      blind_<name>_64: "gpr: r = G_ATOMICRMW_<name>/64(address(p, c, offset), x) if uses(r) == 0 && !is_ordered() -> X<name>D(p, c, x)"
      blind_<name>_32: "gpr32: r = G_ATOMICRMW_<name>/32(address(p, c, offset), x) if uses(r) == 0 && !is_ordered() -> X<name>W32(p, c, x)"
  fetching_updates:
    for: [op, name]
    in: [[ADD, XFADD], [AND, XFAND], [OR, XFOR], [XOR, XFXOR], [XCHG, XCHG]]
    rows:
      fetch_<op>_64:    "gpr: G_ATOMICRMW_<op>/64(address(p, c, offset), x) -> <name>D(p, c, x)"
      fetch_<op>_32:    "gpr32: G_ATOMICRMW_<op>/32(address(p, c, offset), x) -> <name>W32(p, c, x)"
      fetch_<op>_32_64: "gpr: G_ATOMICRMW_<op>/32(address(p, c, offset), x) -> SUBREG_TO_REG(0, <name>W32(p, c, COPY(x.sub_32)), sub_32)"
  # The expected value goes in, and the old value comes out, through r0.
  compare_exchange_64:    "gpr: G_ATOMIC_CMPXCHG/64(address(p, c, offset), expected, x)
                           -> $r0 = COPY(expected); CMPXCHGD(p, c, x); COPY($r0)"
  compare_exchange_32:    "gpr32: G_ATOMIC_CMPXCHG/32(address(p, c, offset), expected, x)
                           -> $w0 = COPY(expected); CMPXCHGW32(p, c, x); COPY($w0)"
  compare_exchange_32_64: "gpr: G_ATOMIC_CMPXCHG/32(address(p, c, offset), expected, x)
                           -> old = COPY:gpr32(expected.sub_32); new = COPY:gpr32(x.sub_32);
                              $w0 = COPY(old); CMPXCHGW32(p, c, new); SUBREG_TO_REG(0, COPY($w0), sub_32)"

  # Control. BPF compares only as it jumps, so a select or a comparison becomes a diamond of blocks.
  jump:          G_BR(to) -> JMP(to)
  indirect_jump: "gpr: G_BRINDIRECT(p) when +v4 -> JX(p)"
  table_jump:    "gpr: G_BRJT(p, table, index) when +v4 -> JX(LDD(ADD_rr(p, SLL_ri(index, 3)), 0))"
  branch:        {op: G_BRCOND, hook: bpf_select_branch}
  diamond:       {op: [G_SELECT, G_ICMP], hook: bpf_select_by_diamond}
  intrinsic:     {op: [G_INTRINSIC, G_INTRINSIC_W_SIDE_EFFECTS], hook: bpf_select_intrinsic}
