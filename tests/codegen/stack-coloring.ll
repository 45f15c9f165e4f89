; Stack objects share a place exactly where their lifetimes cannot overlap.
; RUN: gisel -mtriple=bpfel -stop-after=instruction-select -simplify-mir -verify-machineinstrs %s -o - | FileCheck %s

declare void @use(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; The place has the larger size and the larger alignment, and accesses no longer name their object.
; CHECK-LABEL: name: one_after_the_other
; CHECK:       stack:
; CHECK-NEXT:    - { id: 0, name: large, size: 40, alignment: 8 }
; CHECK-NOT:   id: 1
; CHECK:       STD {{.*}}, %stack.0.large, 0 :: (store (s64)){{$}}
; CHECK-NOT:   %stack.1
define void @one_after_the_other() {
  %small = alloca i64, align 8
  %large = alloca [40 x i8], align 1
  call void @llvm.lifetime.start.p0(ptr %small)
  store i64 1, ptr %small
  call void @use(ptr %small)
  call void @llvm.lifetime.end.p0(ptr %small)
  call void @llvm.lifetime.start.p0(ptr %large)
  call void @use(ptr %large)
  call void @llvm.lifetime.end.p0(ptr %large)
  ret void
}

; %left and %right are on different paths. %outer spans both, and %unmarked is always alive.
; CHECK-LABEL: name: branches
; CHECK:       stack:
; CHECK-NEXT:    name: outer
; CHECK-NEXT:    name: left
; CHECK-NEXT:    name: unmarked
; CHECK-NOT:   id: 3
define void @branches(i1 %which) {
  %outer = alloca i64
  %left = alloca i64
  %right = alloca i64
  %unmarked = alloca i64
  call void @use(ptr %unmarked)
  call void @llvm.lifetime.start.p0(ptr %outer)
  br i1 %which, label %first, label %second
first:
  call void @llvm.lifetime.start.p0(ptr %left)
  call void @use(ptr %left)
  br label %done
second:
  call void @llvm.lifetime.start.p0(ptr %right)
  call void @use(ptr %right)
  call void @llvm.lifetime.end.p0(ptr %right)
  br label %done
done:
  call void @use(ptr %outer)
  ret void
}

; %late is still alive when the loop comes round to %early.
; CHECK-LABEL: name: round_a_loop
; CHECK:       stack:
; CHECK-NEXT:    name: early
; CHECK-NEXT:    name: late
define void @round_a_loop(ptr %flag) {
  %early = alloca i64
  %late = alloca i64
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %early)
  call void @use(ptr %early)
  call void @llvm.lifetime.end.p0(ptr %early)
  call void @llvm.lifetime.start.p0(ptr %late)
  call void @use(ptr %late)
  %again = load volatile i1, ptr %flag
  br i1 %again, label %loop, label %done
done:
  call void @llvm.lifetime.end.p0(ptr %late)
  ret void
}
