; An int needs no sign extension if a W instruction or LW can compute it, even around a loop.
; RUN: gisel -mtriple=riscv64 -mattr=+m -verify-machineinstrs -verify-semantics %s -o - | FileCheck %s --implicit-check-not=sext.w --implicit-check-not=srli
; RUN: gisel-run -mtriple=riscv64 -mattr=+m -simulate %s

@table = global [3 x i32] [i32 2147483647, i32 1, i32 -5]

; CHECK-LABEL: sum_until_negative:
; CHECK: addw
define signext i32 @sum_until_negative(ptr %p, i32 signext %start) noinline {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %more, %loop ]
  %item = load i32, ptr %at
  %more = add i32 %sum, %item
  %next = getelementptr i32, ptr %at, i64 1
  %is_negative = icmp slt i32 %more, 0
  br i1 %is_negative, label %exit, label %loop
exit:
  ret i32 %sum
}

; CHECK-LABEL: shifts:
; CHECK: sllw
; CHECK-NEXT: divuw
; CHECK: srlw
; CHECK-NEXT: ret
define signext i32 @shifts(i32 signext %x, i32 signext %n) noinline {
  %left = shl i32 %x, %n
  %quotient = udiv i32 %left, %x
  %odd = xor i32 %quotient, %x
  %right = lshr i32 %odd, %n
  ret i32 %right
}

; CHECK-LABEL: main:
define signext i32 @main() {
  %sum = call signext i32 @sum_until_negative(ptr @table, i32 signext 0)
  %quotient = call signext i32 @shifts(i32 signext -1, i32 signext 4)
  %first = xor i32 %sum, 2147483647
  %second = xor i32 %quotient, 268435455
  %either = or i32 %first, %second
  %is_wrong = icmp ne i32 %either, 0
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
