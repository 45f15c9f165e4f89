; Lanai's predicated addition reads its first source twice, and the second read is the tied one. The source must
; still inherit the register of the PHI that the result feeds, so that the loop needs no move.
; RUN: gisel -mtriple=lanai -stop-after=regalloc -verify-machineinstrs -simplify-mir %s -o - | FileCheck %s

; CHECK: bb.1.loop:
; CHECK: [[SUM:\$r[0-9v]+]] = ADD_{{.*}} [[SUM]], {{.*}} implicit [[SUM]](tied-def 0)
; CHECK-NOT: OR_I_LO
; CHECK: bb.2.done:
define i32 @modular_sum(ptr %start, ptr %end, i32 %step) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 1, %entry ], [ %reduced, %loop ]
  %word = load i32, ptr %p
  %next = getelementptr i8, ptr %p, i32 4
  %added = add i32 %sum, %word
  %is_large = icmp ugt i32 %added, 1000
  %stepped = add i32 %added, %step
  %reduced = select i1 %is_large, i32 %stepped, i32 %added
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  %result = shl i32 %reduced, 3
  ret i32 %result
}
