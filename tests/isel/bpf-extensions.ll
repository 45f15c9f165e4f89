; A 32-bit instruction clears the upper half; an argument or a truncation does not.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V1
; RUN: gisel -mtriple=bpfel -mcpu=v3 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V3
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define i64 @zext_i32_i64(i32 %a) {
  %r = zext i32 %a to i64
  ret i64 %r
}

define i64 @sext_i32_i64(i32 %a) {
  %r = sext i32 %a to i64
  ret i64 %r
}

define i64 @sext_i8_i64(i8 %a) {
  %r = sext i8 %a to i64
  ret i64 %r
}

define i64 @sext_i16_i64(i16 %a) {
  %r = sext i16 %a to i64
  ret i64 %r
}

define i32 @sext_i8_i32(i8 %a) {
  %r = sext i8 %a to i32
  ret i32 %r
}

define i32 @sext_i16_i32(i16 %a) {
  %r = sext i16 %a to i32
  ret i32 %r
}

define i64 @zext_of_sum(i32 %a, i32 %b) {
  %s = add i32 %a, %b
  %r = zext i32 %s to i64
  ret i64 %r
}

define i64 @low_word(i64 %a) {
  %r = and i64 %a, 4294967295
  ret i64 %r
}

define i64 @sign_of_low_word(i64 %a) {
  %t = trunc i64 %a to i32
  %r = sext i32 %t to i64
  ret i64 %r
}

define i64 @sign_of_low_i8(i64 %a) {
  %t = trunc i64 %a to i8
  %r = sext i8 %t to i64
  ret i64 %r
}

define i64 @sign_of_low_i16(i64 %a) {
  %t = trunc i64 %a to i16
  %r = sext i16 %t to i64
  ret i64 %r
}
