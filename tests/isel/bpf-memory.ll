; Offsets and extensions fold into loads and stores.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V1
; RUN: gisel -mtriple=bpfel -mcpu=v3 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V3
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define void @copy_i8(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i8, ptr %q
  store volatile i8 %v, ptr %p
  store volatile i8 7, ptr %q
  ret void
}

define i64 @load_zext_i8(ptr %p) {
  %v = load i8, ptr %p
  %r = zext i8 %v to i64
  ret i64 %r
}

define i64 @load_sext_i8(ptr %p) {
  %v = load i8, ptr %p
  %r = sext i8 %v to i64
  ret i64 %r
}

define void @copy_i16(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i16, ptr %q
  store volatile i16 %v, ptr %p
  store volatile i16 7, ptr %q
  ret void
}

define i64 @load_zext_i16(ptr %p) {
  %v = load i16, ptr %p
  %r = zext i16 %v to i64
  ret i64 %r
}

define i64 @load_sext_i16(ptr %p) {
  %v = load i16, ptr %p
  %r = sext i16 %v to i64
  ret i64 %r
}

define void @copy_i32(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i32, ptr %q
  store volatile i32 %v, ptr %p
  store volatile i32 7, ptr %q
  ret void
}

define i64 @load_zext_i32(ptr %p) {
  %v = load i32, ptr %p
  %r = zext i32 %v to i64
  ret i64 %r
}

define i64 @load_sext_i32(ptr %p) {
  %v = load i32, ptr %p
  %r = sext i32 %v to i64
  ret i64 %r
}

define void @copy_i64(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i64, ptr %q
  store volatile i64 %v, ptr %p
  store volatile i64 7, ptr %q
  ret void
}

define i32 @load_sext_i8_i32(ptr %p) {
  %v = load i8, ptr %p
  %r = sext i8 %v to i32
  ret i32 %r
}

define i32 @offset_from_another_block(ptr %context, i1 %c) {
  %field = getelementptr i8, ptr %context, i64 76
  br i1 %c, label %read, label %leave
read:
  %v = load i32, ptr %field
  ret i32 %v
leave:
  ret i32 0
}

define i8 @offset_too_far(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 32768
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @indexed(ptr %p, i64 %i) {
  %q = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %q
  ret i8 %v
}

@table = global [4 x i64] zeroinitializer

define ptr @addresses(ptr %p) {
  %slot = alloca [4 x i64]
  %second = getelementptr i64, ptr %slot, i64 1
  store volatile ptr %slot, ptr %p
  store volatile ptr %second, ptr %second
  ret ptr getelementptr (i64, ptr @table, i64 2)
}
