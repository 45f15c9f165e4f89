; Shapes that let the verifier cut its paths short.
; RUN: gisel -mtriple=bpfel %s -o - | FileCheck %s
; RUN: %S/../../codegen/Inputs/agree.sh %s -mtriple=bpfel

declare i64 @effect(i64)

; The way that widens the value is verified first, so the other is already covered.
; CHECK-LABEL: work_first:
; CHECK: if r{{.}} > 9 goto
; CHECK-NOT: goto
; CHECK: *= 3
define i64 @work_first(i64 %x) {
entry:
  %length = call i64 @effect(i64 %x)
  %failed = icmp ugt i64 %length, 9
  br i1 %failed, label %done, label %work
work:
  %more = mul i64 %length, 3
  br label %done
done:
  %step = phi i64 [ 0, %entry ], [ %more, %work ]
  %sum = add i64 %step, %x
  ret i64 %sum
}

; The slot is written before the load through the pointer, which may count as reading it.
; CHECK-LABEL: early_spill:
; CHECK: *(u64 *)(r10 - 40) = [[POINTER:r.]]
; CHECK-NEXT: = *(u64 *)([[POINTER]] + 0)
define i64 @early_spill(i64 %a, i64 %b, i64 %c, i64 %d) {
  %array = alloca [4 x i64]
  call void @llvm.memset.p0.i64(ptr align 8 %array, i8 0, i64 32, i1 false)
  %index = and i64 %a, 3
  %element = getelementptr i64, ptr %array, i64 %index
  %first = load volatile i64, ptr %element
  %1 = call i64 @effect(i64 %a)
  %2 = xor i64 %1, %a
  %3 = add i64 %2, %b
  %4 = mul i64 %3, %c
  %5 = sub i64 %4, %d
  %again = load volatile i64, ptr %element
  %6 = add i64 %5, %again
  ret i64 %6
}

; The sum stays in a preserved register, although four invariants are needed before it.
; CHECK-LABEL: carried:
; CHECK: call effect
; CHECK-NOT: *(u64 *)(r10 - {{[0-9]+}}) =
; CHECK: exit
define i64 @carried(i64 %a, i64 %b, i64 %c, i64 %d) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i64 [ 0, %entry ], [ %total, %latch ]
  %0 = xor i64 %i, %a
  %1 = add i64 %0, %b
  %2 = mul i64 %1, %c
  %3 = sub i64 %2, %d
  %length = call i64 @effect(i64 %3)
  %failed = icmp ugt i64 %length, 9
  br i1 %failed, label %latch, label %work
work:
  %more = add i64 %sum, %length
  br label %latch
latch:
  %total = phi i64 [ %sum, %loop ], [ %more, %work ]
  %next = add i64 %i, 1
  %finished = icmp eq i64 %next, 5
  br i1 %finished, label %done, label %loop
done:
  ret i64 %total
}
