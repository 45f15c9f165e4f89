# What Lanai selects. The first row that matches wins. $r0 always reads 0, and $r1 always reads -1.
extends: instructions.yaml

functions:
  low_half: (c) -> c & 0xffff
  high_half: (c) -> c >> 16 & 0xffff

patterns:
  # Constants and addresses.
  zero:             "gpr: G_CONSTANT(0) -> COPY($r0)"
  minus_one:        "gpr: G_CONSTANT(-1) -> COPY($r1)"
  small_constant:   "gpr: G_CONSTANT(c:absolute) -> SLI(c)"
  high_constant:    "gpr: G_CONSTANT(c) if low_half(c) == 0 -> MOVHI(high_half(c))"
  low_under_ones:   "gpr: G_CONSTANT(c) if high_half(c) == 0xffff -> AND_I_LO($r1, low_half(c))"
  high_over_ones:   "gpr: G_CONSTANT(c) if low_half(c) == 0xffff -> AND_I_HI($r1, high_half(c))"
  any_constant:     "gpr: G_CONSTANT(c) -> OR_I_LO(MOVHI(high_half(c)), low_half(c))"
  undefined:        "gpr: G_IMPLICIT_DEF -> IMPLICIT_DEF"
  freeze_undefined: "gpr: G_FREEZE(x) if lanai_is_undefined(x) -> COPY($r0)"
  freeze:           "gpr: G_FREEZE(x) -> COPY(x)"
  stack_address:    "gpr: G_FRAME_INDEX(object) -> ADD_I_LO(object, 0)"
  addresses:
    for: [name, op]
    in: [[global, G_GLOBAL_VALUE], [pool, G_CONSTANT_POOL], [table, G_JUMP_TABLE]]
    rows:
      near_<name>: "gpr: <op>(symbol) when +small_code_model -> SLI(symbol)"
      far_<name>:  "gpr: <op>(symbol) -> OR_I_LO(MOVHI(symbol.lanai-hi), symbol.lanai-lo)"
  far_block:        "gpr: G_BLOCK_ADDR(label) -> OR_I_LO(MOVHI(label.lanai-hi), label.lanai-lo)"

  # Casts that change no bit.
  pointer_to_integer: G_PTRTOINT(x) -> x
  integer_to_pointer: G_INTTOPTR(x) -> x
  address_space_cast: G_ADDRSPACE_CAST(x) -> x
  fold_barrier:       G_CONSTANT_FOLD_BARRIER(x) -> x

  # Arithmetic.
  conditional_operation: {op: [G_ADD, G_SUB, G_AND, G_OR, G_XOR], hook: lanai_select_conditional_operation}
  carry_chain:           {op: [G_UADDO, G_UADDE, G_USUBO, G_USUBE], hook: lanai_select_carry_chain}
  negative_constants:
    for: [name, op, opposite]
    in: [[add, G_ADD, SUB], [offset, G_PTR_ADD, SUB], [subtract, G_SUB, ADD]]
    rows:
      <name>_negative: "gpr: <op>(x, c) if c <= 0 && c >= -0xffff -> <opposite>_I_LO(x, -c)"
  negate:     "gpr: G_SUB(0, x) -> SUB_R($r0, x, always)"
  complement: "gpr: G_XOR(x, -1) -> XOR_R(x, $r1, always)"
  # `fill` is what the instruction puts in the other half of its constant.
  arithmetic:
    for: [name, op, instruction, fill]
    in: [[add, G_ADD, ADD, 0], [offset, G_PTR_ADD, ADD, 0], [subtract, G_SUB, SUB, 0], [and, G_AND, AND, 0xffff],
         [or, G_OR, OR, 0], [xor, G_XOR, XOR, 0]]
    rows:
      <name>_low:  "gpr: <op>(x, c) if high_half(c) == <fill> -> <instruction>_I_LO(x, low_half(c))"
      <name>_high: "gpr: <op>(x, c) if low_half(c) == <fill> -> <instruction>_I_HI(x, high_half(c))"
      <name>:      "gpr: <op>(x, y) -> <instruction>_R(x, y, always)"

  # A shift to the right is a shift by a negative amount.
  shl_constant:  "gpr: G_SHL(x, c) -> SL_I(x, c & 31)"
  lshr_constant: "gpr: G_LSHR(x, c) -> SL_I(x, -(c & 31))"
  ashr_constant: "gpr: G_ASHR(x, c) -> SA_I(x, -(c & 31))"
  shl:           "gpr: G_SHL(x, y) -> SHL_R(x, y, always)"
  lshr:          "gpr: G_LSHR(x, y) -> SRL_R(x, SUB_R($r0, y, always), always)"
  ashr:          "gpr: G_ASHR(x, y) -> SRA_R(x, SUB_R($r0, y, always), always)"
  sign_extend_load: {op: G_SEXT_INREG, hook: absorb_into_load}
  sign_extend:   "gpr: G_SEXT_INREG(x, kept) -> SA_I(SL_I(x, 32 - kept), kept - 32)"
  counts:
    for: [name, op, instruction]
    in: [[ctpop, G_CTPOP, POPC], [ctlz, G_CTLZ, LEADZ], [ctlz_zero_undef, G_CTLZ_ZERO_UNDEF, LEADZ],
         [cttz, G_CTTZ, TRAILZ], [cttz_zero_undef, G_CTTZ_ZERO_UNDEF, TRAILZ]]
    rows:
      <name>: "gpr: <op>(x) -> <instruction>(x)"

  # Memory.
  distant_store:  {op: G_STORE, hook: lanai_select_distant_store}
  load_absolute:  "gpr: G_LOAD/32(G_GLOBAL_VALUE(symbol)) when +small_code_model -> LDADDR(symbol)"
  store_absolute: "gpr: G_STORE/32(x, G_GLOBAL_VALUE(symbol)) when +small_code_model -> STADDR(x, symbol)"
  loads:
    for: [name, op, instruction, field]
    in:
      - [load_32,  G_LOAD/32,     LDW,  offset]
      - [load_16,  G_LOAD/16,     LDHz, short_offset]
      - [load_8,   G_LOAD/8,      LDBz, short_offset]
      - [zload_16, G_ZEXTLOAD/16, LDHz, short_offset]
      - [zload_8,  G_ZEXTLOAD/8,  LDBz, short_offset]
      - [sload_16, G_SEXTLOAD/16, LDHs, short_offset]
      - [sload_8,  G_SEXTLOAD/8,  LDBs, short_offset]
    rows:
      <name>_indexed: "gpr: <op>(G_PTR_ADD(p, i)) if !is_constant(i) -> <instruction>_RR(p, i, plus)"
      <name>:         "gpr: <op>(address(p, c, <field>)) -> <instruction>_RI(p, c, plus)"
  stores:
    for: [width, instruction, field]
    in: [[32, SW, offset], [16, STH, short_offset], [8, STB, short_offset]]
    rows:
      store_<width>_indexed: "gpr: G_STORE/<width>(x, G_PTR_ADD(p, i)) if !is_constant(i) -> <instruction>_RR(x, p, i, plus)"
      store_<width>_zero:    "gpr: G_STORE/<width>(0, address(p, c, <field>)) -> <instruction>_RI($r0, p, c, plus)"
      store_<width>:         "gpr: G_STORE/<width>(x, address(p, c, <field>)) -> <instruction>_RI(x, p, c, plus)"

  # Control. What tests a condition sets the flags first.
  jump:          G_BR(to) -> BT(to)
  indirect_jump: "gpr: G_BRINDIRECT(p) -> JR(p)"
  table_jump:    "gpr: G_BRJT(p, table, index) -> JR(LDW_RR(p, SL_I(index, 2), plus))"
  branch:        {op: G_BRCOND, hook: lanai_select_branch}
  compare:       {op: G_ICMP, hook: lanai_select_compare}
  select:        {op: G_SELECT, hook: lanai_select_select}

  # The stack. A new area lies above the space for outgoing arguments, whose size ADJDYNALLOC will add.
  save_stack:    "gpr: G_STACKSAVE -> COPY($sp)"
  restore_stack: "gpr: G_STACKRESTORE(p) -> $sp = COPY(p)"
  allocate:      "gpr: G_DYN_STACKALLOC(size, alignment)
                  -> bottom = SUB_R($sp, size, always); area = ADJDYNALLOC(bottom); $sp = COPY(bottom); area"
