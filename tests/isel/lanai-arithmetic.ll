; A constant fits an instruction if it lies in one half.
; RUN: gisel -mtriple=lanai -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=CHECK

define i32 @constant_zero() {
  ret i32 0
}

define i32 @constant_ones() {
  ret i32 -1
}

define i32 @constant_small() {
  ret i32 2097151
}

define i32 @constant_high() {
  ret i32 305397760
}

define i32 @constant_under_ones() {
  ret i32 -4660
}

define i32 @constant_over_ones() {
  ret i32 305463295
}

define i32 @constant_any() {
  ret i32 305419896
}

define i32 @constant_undefined() {
  ret i32 undef
}

define i32 @add_low(i32 inreg %a) {
  %v0 = add i32 %a, 5
  ret i32 %v0
}

define i32 @add_high(i32 inreg %a) {
  %v0 = add i32 %a, 327680
  ret i32 %v0
}

define i32 @add_register(i32 inreg %a, i32 inreg %b) {
  %v0 = add i32 %a, %b
  ret i32 %v0
}

define i32 @sub_low(i32 inreg %a) {
  %v0 = sub i32 %a, 5
  ret i32 %v0
}

define i32 @sub_high(i32 inreg %a) {
  %v0 = sub i32 %a, 327680
  ret i32 %v0
}

define i32 @sub_register(i32 inreg %a, i32 inreg %b) {
  %v0 = sub i32 %a, %b
  ret i32 %v0
}

define i32 @and_low(i32 inreg %a) {
  %v0 = and i32 %a, -4660
  ret i32 %v0
}

define i32 @and_high(i32 inreg %a) {
  %v0 = and i32 %a, 305463295
  ret i32 %v0
}

define i32 @and_register(i32 inreg %a, i32 inreg %b) {
  %v0 = and i32 %a, %b
  ret i32 %v0
}

define i32 @or_low(i32 inreg %a) {
  %v0 = or i32 %a, 5
  ret i32 %v0
}

define i32 @or_high(i32 inreg %a) {
  %v0 = or i32 %a, 327680
  ret i32 %v0
}

define i32 @or_register(i32 inreg %a, i32 inreg %b) {
  %v0 = or i32 %a, %b
  ret i32 %v0
}

define i32 @xor_low(i32 inreg %a) {
  %v0 = xor i32 %a, 5
  ret i32 %v0
}

define i32 @xor_high(i32 inreg %a) {
  %v0 = xor i32 %a, 327680
  ret i32 %v0
}

define i32 @xor_register(i32 inreg %a, i32 inreg %b) {
  %v0 = xor i32 %a, %b
  ret i32 %v0
}

define i32 @add_negative(i32 inreg %a) {
  %v0 = add i32 %a, -5
  ret i32 %v0
}

define i32 @sub_negative(i32 inreg %a) {
  %v0 = sub i32 %a, -5
  ret i32 %v0
}

define i32 @complement(i32 inreg %a) {
  %v0 = xor i32 %a, -1
  ret i32 %v0
}

define i32 @negate(i32 inreg %a) {
  %r = sub i32 0, %a
  ret i32 %r
}

define i32 @shl(i32 inreg %a, i32 inreg %b) {
  %v0 = shl i32 %a, %b
  %v1 = shl i32 %v0, 3
  ret i32 %v1
}

define i32 @lshr(i32 inreg %a, i32 inreg %b) {
  %v0 = lshr i32 %a, %b
  %v1 = lshr i32 %v0, 3
  ret i32 %v1
}

define i32 @ashr(i32 inreg %a, i32 inreg %b) {
  %v0 = ashr i32 %a, %b
  %v1 = ashr i32 %v0, 3
  ret i32 %v1
}

define i32 @extend_sign(i8 inreg %a) {
  %r = sext i8 %a to i32
  ret i32 %r
}

define i32 @counts(i32 inreg %v0) {
  %v1 = call i32 @llvm.ctpop.i32(i32 %v0)
  %v2 = call i32 @llvm.ctlz.i32(i32 %v1, i1 false)
  %v3 = call i32 @llvm.ctlz.i32(i32 %v2, i1 true)
  %v4 = call i32 @llvm.cttz.i32(i32 %v3, i1 false)
  %v5 = call i32 @llvm.cttz.i32(i32 %v4, i1 true)
  ret i32 %v5
}

define i32 @freeze(i32 inreg %a) {
  %f = freeze i32 %a
  %u = freeze i32 undef
  %r = sub i32 %f, %u
  ret i32 %r
}
