# The generic combines, which every target has. Both combiners try them on each instruction that the builder cannot
# fold, and the first row that matches wins. The builder has put constants on the right already.
#
# A row asks for one_use(t) where t would otherwise stay alive beside the new code.

functions:
  is_not_negative: (x) -> nonzero_bits(x) >> bits(x) - 1 == 0
  is_amount: (c, x) -> c >= 0 && c < bits(x)
  # Two shifts of x can be joined, and the type of the second amount can hold the total.
  are_joinable: (x, c, d) -> is_amount(c, x) && is_amount(d, x) && bits(d) > log2(bits(x))

combines:
  # Sums and differences.
  add_negation: ordered G_ADD(x, G_SUB(0, y)) -> G_SUB(x, y)
  add_to_negation: ordered G_ADD(n = G_SUB(0, x), y) if one_use(n) -> G_SUB(y, x)
  subtract_self: G_SUB(x, x) -> 0
  # The negative of the least 32-bit number would fit no signed immediate.
  subtract_constant: G_SUB(x, c) if c != -0x80000000 -> G_ADD(x, -c)
  subtract_negation: G_SUB(x, G_SUB(0, y)) -> G_ADD(x, y)
  subtract_addend: G_SUB(G_ADD(y, x), y) -> x
  cancel_common_base: {op: [G_ADD, G_SUB, G_PTR_ADD], hook: cancel_common_base}

  # Products and quotients.
  multiply_by_power_of_two: G_MUL(x, c) if is_pow2(unsigned(c)) -> G_SHL(x, log2(unsigned(c)))
  multiply_by_minus_one: G_MUL(x, -1) -> G_SUB(0, x)
  divide_unsigned: G_SDIV(x, y) if is_not_negative(y) && is_not_negative(x) -> G_UDIV(x, y)
  remainder_unsigned: G_SREM(x, y) if is_not_negative(y) && is_not_negative(x) -> G_UREM(x, y)
  divide_exactly: exact G_SDIV(x, c) if c > 0 && is_pow2(c) -> G_ASHR(x, log2(c))
  divide_by_power_of_two: G_UDIV(x, c) if is_pow2(unsigned(c)) -> G_LSHR(x, log2(unsigned(c)))
  remainder_by_power_of_two: G_UREM(x, c) if is_pow2(unsigned(c)) -> G_AND(x, c - 1)

  # Logic.
  xor_self: G_XOR(x, x) -> 0
  and_disjoint: G_AND(x, c) if (nonzero_bits(x) & c) == 0 -> 0
  invert_comparison: G_XOR(t = G_ICMP(condition, a, b), 1) if one_use(t) -> G_ICMP(inverse(condition), a, b)

  reassociate:
    for: [name, op, sign]
    in: [[add, G_ADD, "+"], [multiply, G_MUL, "*"], [and, G_AND, "&"], [or, G_OR, "|"], [xor, G_XOR, "^"]]
    rows:
      <name>_constants: <op>(t = <op>(x, c), d) if one_use(t) -> <op>(x, c <sign> d)

  # Shifts.
  right_shifts:
    for: [name, op]
    in: [[lshr, G_LSHR], [ashr, G_ASHR]]
    rows:
      <name>_all_ones_out: <op>(x, c) if is_amount(c, x) && fits_unsigned(nonzero_bits(x), c) -> 0
  ashr_of_sign: G_ASHR(x, c) if is_amount(c, x) && sign_bits(x) == bits(x) -> x
  logical_shifts:
    for: [name, op]
    in: [[shl, G_SHL], [lshr, G_LSHR]]
    rows:
      <name>_twice_past_width: <op>(t = <op>(x, c), d) if one_use(t) && are_joinable(x, c, d) && c + d >= bits(x) -> 0
      <name>_twice: <op>(t = <op>(x, c), d) if one_use(t) && are_joinable(x, c, d) && c + d < bits(x)
        -> <op>(x, G_CONSTANT:d(c + d))
  ashr_twice: G_ASHR(t = G_ASHR(x, c), d) if one_use(t) && are_joinable(x, c, d)
    -> G_ASHR(x, G_CONSTANT:d(min(c + d, bits(x) - 1)))
  shifts_to_sign_extension: G_ASHR(t = G_SHL(x, c), d) if c == d && one_use(t) && are_joinable(x, c, d)
    -> G_SEXT_INREG(x, bits(x) - c)
  # A mask of more than 32 bits would take more room than the two shifts.
  shifts_to_mask: G_LSHR(t = G_SHL(x, c), d) if c == d && one_use(t) && are_joinable(x, c, d) && bits(x) - c <= 32
    -> G_AND(x, mask(bits(x) - c))

  extend_truth_value: G_SEXT_INREG(x, 1) if nonzero_bits(x) == 1 -> G_SUB(0, x)
  extend_clear_sign: G_SEXT_INREG(x, kept) if (nonzero_bits(x) >> kept - 1 & 1) == 0 -> G_AND(x, mask(kept - 1))

  # Addresses. A small constant moves to the outside, where loads and stores add it for nothing. Nine bits fit the
  # shortest offset of any built-in target. An offset that is narrower than the pointer could wrap.
  offset_out_of_sum: address = G_PTR_ADD(p, o = G_ADD(i, c:s9)) if one_use(o) && bits(o) >= bits(p)
    && is_only_accessed(address) -> G_PTR_ADD(G_PTR_ADD(p, i), c)
  offset_out_of_index: address = G_PTR_ADD(p, o = G_SHL(j = G_ADD(i, c:s9), k:u3)) if k <= 4 && one_use(o) && one_use(j)
    && bits(o) >= bits(p) && is_only_accessed(address) -> G_PTR_ADD(G_PTR_ADD(p, G_SHL(i, k)), G_SHL(c, k))
  offset_out_of_base: address = G_PTR_ADD(q = G_PTR_ADD(p, c:s9), o) if one_use(q) && !is_constant(o) && bits(o) >= bits(p)
    && !is_relocated_offset(o) && is_only_accessed(address) -> G_PTR_ADD(G_PTR_ADD(p, o), c)

  # Comparisons.
  compare_with_self: G_ICMP(c, x, x) -> c == eq || c == uge || c == ule || c == sge || c == sle
  decide_by_range: {op: G_ICMP, hook: decide_comparison_by_range}
  zero_tests:
    for: [test, inner, of_bit]
    in: [[ne, c, G_ZEXT(x)], [eq, inverse(c), "G_XOR(G_ZEXT(x), 1)"]]
    rows:
      comparison_<test>_zero: G_ICMP(<test>, G_ICMP(c, a, b), 0) -> G_ICMP(<inner>, a, b)
      extended_comparison_<test>_zero: G_ICMP(<test>, G_ZEXT(G_ICMP(c, a, b)), 0) -> G_ICMP(<inner>, a, b)
      xor_<test>_zero: G_ICMP(<test>, t = G_XOR(a, b), 0) if one_use(t) -> G_ICMP(<test>, a, b)
      difference_<test>_zero: G_ICMP(<test>, t = G_SUB(a, b), 0) if one_use(t) -> G_ICMP(<test>, a, b)
      bit_<test>_zero: G_ICMP(<test>, x, 0) if nonzero_bits(x) == 1 -> <of_bit>
  # Machines compare with zero most cheaply.
  less_than_one: G_ICMP(slt, x, 1) if bits(x) > 1 && !is_pointer(x) -> G_ICMP(sle, x, 0)
  greater_than_minus_one: G_ICMP(sgt, x, -1) if bits(x) > 1 && !is_pointer(x) -> G_ICMP(sge, x, 0)

  select_equal_constants: G_SELECT(t, c, d) if c == d && !is_pointer(c) -> c
  select_truth_value: r = G_SELECT(t, 1, 0) if nonzero_bits(t) == 1 && !is_pointer(r) -> G_ZEXT(t)
