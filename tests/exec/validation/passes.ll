; The passes keep the meaning of these functions. The notes name just what was not checked.
; RUN: gisel -mtriple=lanai -verify-semantics -stop-after=instruction-select %s -o %t.mir 2>&1 | FileCheck %s
; RUN: gisel -mtriple=bpfel -verify-semantics -stop-after=instruction-select %s -o %t.mir 2>&1 | FileCheck %s
; RUN: gisel -mtriple=bpfeb -mcpu=v1 -verify-semantics -seed=7 -stop-after=instruction-select %s -o %t.mir 2>&1 | FileCheck %s

; CHECK-NOT: note
; CHECK: note: -verify-semantics could not run @endless on any input before prelegalizer-combiner: the limit of 10000 steps is reached
; CHECK-NEXT: note: -verify-semantics could not run @uninitialized on any input before prelegalizer-combiner: what it does depends on undefined bits
; CHECK-NOT: could not run

declare i32 @outside(ptr, i64, i64, i64, i64, i8)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)

define i13 @odd(i13 %x, i13 %y) {
  %sum = add nuw i13 %x, %y
  %shifted = ashr i13 %sum, %y
  ret i13 %shifted
}

define i96 @wide(i96 %x, i96 %y) {
  %product = mul i96 %x, %y
  %quotient = sdiv i96 %product, %y
  ret i96 %quotient
}

define i32 @effects(ptr %to, ptr %from, i64 %x) {
  %local = alloca i24
  %value = load i24, ptr %from, align 1
  store i24 %value, ptr %local
  call void @llvm.memcpy.p0.p0.i32(ptr %to, ptr %from, i32 11, i1 false)
  %result = call i32 @outside(ptr %local, i64 %x, i64 1, i64 2, i64 %x, i8 3)
  atomicrmw umax ptr %to, i32 %result seq_cst
  ret i32 %result
}

define double @real(double %x, float %y) {
  %wide = fpext float %y to double
  %product = fmul double %x, %wide
  ret double %product
}

define void @endless() {
entry:
  br label %loop
loop:
  br label %loop
}

define i32 @uninitialized() {
  %local = alloca i32
  %value = load volatile i32, ptr %local
  %is_zero = icmp eq i32 %value, 0
  br i1 %is_zero, label %zero, label %other
zero:
  ret i32 1
other:
  ret i32 2
}
