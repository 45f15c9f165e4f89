; Each ALU operation, on registers and on constants, in both widths.
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define i64 @registers_i64(i64 %a, i64 %b) {
  %v0 = add i64 %a, %b
  %v1 = mul i64 %v0, %b
  %v2 = sub i64 %v1, %b
  %v3 = or i64 %v2, %b
  %v4 = udiv i64 %v3, %b
  %v5 = xor i64 %v4, %b
  %v6 = urem i64 %v5, %b
  %v7 = shl i64 %v6, %b
  %v8 = sdiv i64 %v7, %b
  %v9 = and i64 %v8, %b
  %v10 = lshr i64 %v9, %b
  %v11 = srem i64 %v10, %b
  %v12 = ashr i64 %v11, %b
  ret i64 %v12
}

define i64 @udiv_constant_i64(i64 %a) {
  %v0 = udiv i64 %a, 1000003
  ret i64 %v0
}

define i64 @urem_constant_i64(i64 %a) {
  %v0 = urem i64 %a, 1000003
  ret i64 %v0
}

define i64 @sdiv_constant_i64(i64 %a) {
  %v0 = sdiv i64 %a, 1000003
  ret i64 %v0
}

define i64 @srem_constant_i64(i64 %a) {
  %v0 = srem i64 %a, 1000003
  ret i64 %v0
}

define i64 @constants_i64(i64 %a) {
  %v0 = mul i64 %a, 77
  %v1 = xor i64 %v0, 9
  %v2 = sub i64 %v1, 9
  %v3 = ashr i64 %v2, 1
  %v4 = add i64 %v3, 5
  %v5 = or i64 %v4, 6
  %v6 = lshr i64 %v5, 2
  %v7 = and i64 %v6, 4095
  %v8 = shl i64 %v7, 3
  ret i64 %v8
}

define i64 @negate_i64(i64 %a) {
  %r = sub i64 0, %a
  ret i64 %r
}

define i32 @registers_i32(i32 %a, i32 %b) {
  %v0 = add i32 %a, %b
  %v1 = mul i32 %v0, %b
  %v2 = sub i32 %v1, %b
  %v3 = or i32 %v2, %b
  %v4 = udiv i32 %v3, %b
  %v5 = xor i32 %v4, %b
  %v6 = urem i32 %v5, %b
  %v7 = shl i32 %v6, %b
  %v8 = sdiv i32 %v7, %b
  %v9 = and i32 %v8, %b
  %v10 = lshr i32 %v9, %b
  %v11 = srem i32 %v10, %b
  %v12 = ashr i32 %v11, %b
  ret i32 %v12
}

define i32 @udiv_constant_i32(i32 %a) {
  %v0 = udiv i32 %a, 1000003
  ret i32 %v0
}

define i32 @urem_constant_i32(i32 %a) {
  %v0 = urem i32 %a, 1000003
  ret i32 %v0
}

define i32 @sdiv_constant_i32(i32 %a) {
  %v0 = sdiv i32 %a, 1000003
  ret i32 %v0
}

define i32 @srem_constant_i32(i32 %a) {
  %v0 = srem i32 %a, 1000003
  ret i32 %v0
}

define i32 @constants_i32(i32 %a) {
  %v0 = mul i32 %a, 77
  %v1 = xor i32 %v0, 9
  %v2 = sub i32 %v1, 9
  %v3 = ashr i32 %v2, 1
  %v4 = add i32 %v3, 5
  %v5 = or i32 %v4, 6
  %v6 = lshr i32 %v5, 2
  %v7 = and i32 %v6, 4095
  %v8 = shl i32 %v7, 3
  ret i32 %v8
}

define i32 @negate_i32(i32 %a) {
  %r = sub i32 0, %a
  ret i32 %r
}

define i64 @subtract_most_negative(i64 %a) {
  %r = sub i64 %a, -2147483648
  ret i64 %r
}

define i64 @constant_too_wide(i64 %a) {
  %r = add i64 %a, 2147483648
  ret i64 %r
}

define i64 @undefined_i64() {
  ret i64 undef
}

define i32 @undefined_i32() {
  ret i32 undef
}
