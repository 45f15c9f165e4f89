; Words have 16 bits of offset, and bytes and halves 10.
; RUN: gisel -mtriple=lanai -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=CHECK

define void @copy_i8(ptr inreg %p) {
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i8, ptr %q
  store volatile i8 %v, ptr %p
  store volatile i8 0, ptr %q
  ret void
}

define i32 @load_zext_i8(ptr inreg %p) {
  %v = load i8, ptr %p
  %r = zext i8 %v to i32
  ret i32 %r
}

define i32 @load_sext_i8(ptr inreg %p) {
  %v = load i8, ptr %p
  %r = sext i8 %v to i32
  ret i32 %r
}

define void @copy_i16(ptr inreg %p) {
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i16, ptr %q
  store volatile i16 %v, ptr %p
  store volatile i16 0, ptr %q
  ret void
}

define i32 @load_zext_i16(ptr inreg %p) {
  %v = load i16, ptr %p
  %r = zext i16 %v to i32
  ret i32 %r
}

define i32 @load_sext_i16(ptr inreg %p) {
  %v = load i16, ptr %p
  %r = sext i16 %v to i32
  ret i32 %r
}

define void @copy_i32(ptr inreg %p) {
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i32, ptr %q
  store volatile i32 %v, ptr %p
  store volatile i32 0, ptr %q
  ret void
}

define void @indexed_i8(ptr inreg %p, ptr inreg %q, i32 inreg %i) {
  %from = getelementptr i8, ptr %p, i32 %i
  %to = getelementptr i8, ptr %q, i32 %i
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  ret void
}

define i32 @indexed_sext_i8(ptr inreg %p, i32 inreg %i) {
  %from = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %from
  %r = sext i8 %v to i32
  ret i32 %r
}

define void @indexed_i16(ptr inreg %p, ptr inreg %q, i32 inreg %i) {
  %from = getelementptr i8, ptr %p, i32 %i
  %to = getelementptr i8, ptr %q, i32 %i
  %v = load i16, ptr %from
  store i16 %v, ptr %to
  ret void
}

define i32 @indexed_sext_i16(ptr inreg %p, i32 inreg %i) {
  %from = getelementptr i8, ptr %p, i32 %i
  %v = load i16, ptr %from
  %r = sext i16 %v to i32
  ret i32 %r
}

define void @indexed_i32(ptr inreg %p, ptr inreg %q, i32 inreg %i) {
  %from = getelementptr i8, ptr %p, i32 %i
  %to = getelementptr i8, ptr %q, i32 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}

define ptr @pointer_near(ptr inreg %p, i32 inreg %i) {
  %r = getelementptr i8, ptr %p, i32 512
  ret ptr %r
}

define ptr @pointer_back(ptr inreg %p, i32 inreg %i) {
  %r = getelementptr i8, ptr %p, i32 -8
  ret ptr %r
}

define ptr @pointer_far(ptr inreg %p, i32 inreg %i) {
  %r = getelementptr i8, ptr %p, i32 131072
  ret ptr %r
}

define ptr @pointer_register(ptr inreg %p, i32 inreg %i) {
  %r = getelementptr i8, ptr %p, i32 %i
  ret ptr %r
}

define i8 @byte_offset_too_far(ptr inreg %p) {
  %q = getelementptr i8, ptr %p, i32 512
  %v = load i8, ptr %q
  ret i8 %v
}

define void @distant_slot(i8 inreg %v) {
  %slot = alloca [600 x i8]
  store volatile i8 %v, ptr %slot
  ret void
}

define ptr @overaligned() {
  %slot = alloca i32, align 64
  ret ptr %slot
}

define void @dynamic(i32 inreg %n) {
  %saved = call ptr @llvm.stacksave()
  %area = alloca i8, i32 %n
  store volatile i8 0, ptr %area
  call void @llvm.stackrestore(ptr %saved)
  ret void
}
