; Each fault names what went wrong, and the instruction.
; RUN: not gisel-run -mtriple=bpfel -entry=past_global %s 4 2>&1 | FileCheck %s --check-prefix=GLOBAL
; RUN: gisel-run -mtriple=bpfel -entry=past_global %s 3 | FileCheck %s --check-prefix=INSIDE
; RUN: not gisel-run -mtriple=lanai -entry=to_constant %s 2>&1 | FileCheck %s --check-prefix=CONSTANT
; RUN: not gisel-run -mtriple=bpfel -entry=after_return %s 2>&1 | FileCheck %s --check-prefix=STACK
; RUN: not gisel-run -mtriple=lanai -entry=after_free %s 2>&1 | FileCheck %s --check-prefix=HEAP
; RUN: not gisel-run -mtriple=bpfeb -entry=free_twice %s 2>&1 | FileCheck %s --check-prefix=TWICE
; RUN: not gisel-run -mtriple=bpfel -entry=load %s 0 2>&1 | FileCheck %s --check-prefix=NULL
; RUN: not gisel-run -mtriple=bpfel -entry=load %s 2 2>&1 | FileCheck %s --check-prefix=ALIGN
; RUN: not gisel-run -mtriple=lanai -entry=divide %s 1 0 2>&1 | FileCheck %s --check-prefix=ZERO
; RUN: not gisel-run -mtriple=lanai -entry=divide %s -- -2147483648 -1 2>&1 | FileCheck %s --check-prefix=OVERFLOW
; RUN: not gisel-run -mtriple=bpfel -entry=branch %s 127 2>&1 | FileCheck %s --check-prefix=POISON
; RUN: not gisel-run -mtriple=bpfel -entry=branch %s 1 2>&1 | FileCheck %s --check-prefix=TRAP
; RUN: not gisel-run -mtriple=bpfel -entry=branch -max-steps=1000 %s -- -9 2>&1 | FileCheck %s --check-prefix=STEPS
; RUN: not gisel-run -mtriple=lanai -entry=recurse %s 2>&1 | FileCheck %s --check-prefix=DEEP
; RUN: not gisel-run -mtriple=lanai -entry=stranger %s 2>&1 | FileCheck %s --check-prefix=MISSING
; RUN: not gisel-run -mtriple=lanai %s 2>&1 | FileCheck %s --check-prefix=MAIN
; RUN: not gisel-run -mtriple=lanai -entry=divide %s 1 2>&1 | FileCheck %s --check-prefix=COUNT
; RUN: not gisel-run -mtriple=lanai -entry=branch %s 256 2>&1 | FileCheck %s --check-prefix=RANGE

; MAIN: error: the module defines no function @main
; COUNT: error: @divide takes 2 arguments, not 1
; RANGE: error: argument 1, '256', is no value of type s8

@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@fixed = constant i32 7

declare ptr @malloc(i32)
declare void @free(ptr)
declare void @unknown()
declare void @llvm.trap()

; INSIDE: s32 4
; GLOBAL: faults.ll:{{[0-9]+}}:3: error: in function @past_global: read of 4 bytes at 0x{{[0-9a-f]+}} is out of bounds, at offset 16 of @table, which has 16 bytes: {{.*}} = G_LOAD
define i32 @past_global(i32 %i) {
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}

; CONSTANT: write of 4 bytes at 0x{{[0-9a-f]+}} is to read-only memory, at offset 0 of @fixed
define void @to_constant() {
  store i32 1, ptr @fixed
  ret void
}

define ptr @local() {
  %a = alloca i32
  ret ptr %a
}

; STACK: in function @after_return: write of 4 bytes {{.*}} outside the live objects of the stack
define void @after_return() {
  %p = call ptr @local()
  store i32 1, ptr %p
  ret void
}

; HEAP: outside the live objects of the heap
define i8 @after_free() {
  %p = call ptr @malloc(i32 8)
  store i8 1, ptr %p
  call void @free(ptr %p)
  %v = load i8, ptr %p
  ret i8 %v
}

; TWICE: the pointer is not that of a live allocation: JAL @free
define void @free_twice() {
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}

; NULL: read of 4 bytes at 0x0 is out of bounds, near the null pointer
; ALIGN: the address 0x2 is not aligned to 4 bytes
define i32 @load(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

; ZERO: division by zero: {{.*}} = G_SDIV
; OVERFLOW: the quotient overflows
define i32 @divide(i32 %x, i32 %y) {
  %q = sdiv i32 %x, %y
  ret i32 %q
}

; POISON: the condition is poison: G_BRCOND
; TRAP: in function @branch: the program traps: G_TRAP
; STEPS: the limit of 1000 steps is reached
define void @branch(i8 %x) {
  %y = add nsw i8 %x, 1
  %is_positive = icmp sgt i8 %y, 0
  br i1 %is_positive, label %trap, label %spin
trap:
  call void @llvm.trap()
  unreachable
spin:
  br label %spin
}

; DEEP: the stack overflows
define void @recurse() {
  %a = alloca [4096 x i8]
  store volatile i8 0, ptr %a
  call void @recurse()
  ret void
}

; MISSING: unknown is neither defined in the module nor a host routine
define void @stranger() {
  call void @unknown()
  ret void
}
