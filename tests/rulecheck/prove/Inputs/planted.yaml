# Each expansion here is wrong. Those that are wrong for a single input are beyond testing.
extends: lanai
expansions:
  # As LLVM 22 lowers it: the mask of the fourth byte is the int 0xff << 24, which extends its sign.
  swap_with_signed_mask:
    operands: [result, x]
    body: |
      %up0 = G_SHL %x, 56
      %down0 = G_LSHR %x, 56
      %pair0 = G_OR %up0, %down0
      %low1 = G_AND %x, 0xff00
      %up1 = G_SHL %low1, 40
      %high1 = G_LSHR %x, 40
      %down1 = G_AND %high1, 0xff00
      %pair1 = G_OR %up1, %down1
      %low2 = G_AND %x, 0xff0000
      %up2 = G_SHL %low2, 24
      %high2 = G_LSHR %x, 24
      %down2 = G_AND %high2, 0xff0000
      %pair2 = G_OR %up2, %down2
      %low3 = G_AND %x, 0xffffffffff000000
      %up3 = G_SHL %low3, 8
      %high3 = G_LSHR %x, 8
      %down3 = G_AND %high3, 0xffffffffff000000
      %pair3 = G_OR %up3, %down3
      %outer = G_OR %pair0, %pair1
      %inner = G_OR %pair2, %pair3
      %result = G_OR %outer, %inner
  # The bits are right, but an amount of 0 makes poison.
  rotate_by_whole_width:
    operands: [result, x, amount]
    body: |
      %wide:_(s32) = G_ZEXT %amount
      %n = G_AND %wide, 31
      %rest = G_SUB 32, %n
      %up = G_SHL %x, %n
      %down = G_LSHR %x, %rest
      %result = G_OR %up, %down
  # A flag that does not hold.
  negate_without_wrapping:
    operands: [result, x]
    body: |
      %negated = nsw G_SUB 0, %x
      %result = G_SMAX %x, %negated
  # Poison in the arm that is not chosen gets through.
  select_by_masks:
    operands: [result, condition, x, y]
    body: |
      %mask:_(s16) = G_SEXT %condition
      %difference = G_XOR %x, %y
      %kept = G_AND %difference, %mask
      %result = G_XOR %y, %kept
  # The bits above the value are not zero.
  minimum_of_junk:
    operands: [result, x, y]
    body: |
      %wide_x:_(s32) = G_ANYEXT %x
      %wide_y:_(s32) = G_ANYEXT %y
      %less = G_ICMP intpred(ult), %wide_x, %wide_y
      %result = G_SELECT %less, %x, %y
  # It divides by zero, though it never uses that quotient.
  divide_first:
    operands: [result, x, y]
    body: |
      %quotient = G_UDIV %x, %y
      %smaller = G_ICMP intpred(eq), %quotient, 0
      %some = G_SELECT %smaller, %y, %x
      %is_zero = G_ICMP intpred(eq), %y, 0
      %result = G_SELECT %is_zero, %x, %some
  wrong_once:
    operands: [result, x, y]
    body: |
      %less = G_ICMP intpred(slt), %x, %y
      %minimum = G_SELECT %less, %x, %y
      %is_it = G_ICMP intpred(eq), %x, 0x5eed1234abcd0042
      %result = G_SELECT %is_it, %x, %minimum
  wrong_for_one_junk:
    operands: [result, x]
    body: |
      %junk:_(s32) = G_IMPLICIT_DEF
      %frozen = G_FREEZE %junk
      %is_it = G_ICMP intpred(eq), %frozen, 0x5eed1234
      %flip:_(s1) = G_ZEXT %is_it
      %result = G_XOR %x, %flip
sets:
  - {ops: [G_BSWAP], rules: [{custom_for: {types: [s64], action: swap_with_signed_mask}}]}
  - {ops: [G_ROTL], rules: [{custom_for: {types: [s32], action: rotate_by_whole_width}}]}
  - {ops: [G_ABS], rules: [{custom_for: {types: [s32], action: negate_without_wrapping}}]}
  - {ops: [G_SELECT], rules: [{custom_for: {types: [s16], action: select_by_masks}}]}
  - {ops: [G_UMIN], rules: [{custom_for: {types: [s8], action: minimum_of_junk}}]}
  - {ops: [G_UMAX], rules: [{custom_for: {types: [s32], action: divide_first}}]}
  - {ops: [G_SMIN], rules: [{custom_for: {types: [s64], action: wrong_once}}]}
  - {ops: [G_BITREVERSE], rules: [{custom_for: {types: [s1], action: wrong_for_one_junk}}]}
