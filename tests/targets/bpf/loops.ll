; What the verifier of Linux 6.1 needs to follow a loop or an offset, and later ones do not.
; RUN: gisel -mtriple=bpfel -O0 -verify-machineinstrs %s -o - | FileCheck %s --check-prefixes=CHECK,AS-WRITTEN
; RUN: gisel -mtriple=bpfel -verify-machineinstrs %s -o - | FileCheck %s

; Only a jump may close a loop.
; CHECK-LABEL: latch_before_header:
; AS-WRITTEN:      call 7
; AS-WRITTEN-NEXT: goto [[HEADER:.LBB[0-9_]+]]
; AS-WRITTEN-NEXT: [[HEADER]]: # header
define i32 @latch_before_header(ptr %context) {
entry:
  br label %header
latch:
  call i64 inttoptr (i64 7 to ptr)()
  br label %header
header:
  %time = call i64 inttoptr (i64 5 to ptr)()
  %is_late = icmp ugt i64 %time, 100
  br i1 %is_late, label %done, label %latch
done:
  ret i32 2
}

; The counter stands on the right of its compare.
; CHECK-LABEL: counted:
; CHECK-NOT:   goto
; CHECK:       [[COUNTER:r[0-9]]] += 1
; CHECK:       if r{{[0-9]}} > [[COUNTER]] goto
define i32 @counted(ptr %context) {
entry:
  %random = call i64 inttoptr (i64 7 to ptr)()
  %limit = and i64 %random, 7
  br label %loop
loop:
  %count = phi i64 [ 0, %entry ], [ %next, %loop ]
  call i64 inttoptr (i64 7 to ptr)()
  %next = add i64 %count, 1
  %goes_on = icmp ult i64 %next, %limit
  br i1 %goes_on, label %loop, label %done
done:
  ret i32 2
}

; container_of, with an offset that the verifier knows and the compiler does not. A negation would lose it.
; CHECK-LABEL: container_of:
; CHECK:       [[OFFSET:r[0-9]]] = 0
; CHECK-NEXT:  [[OFFSET]] -= r2
define ptr @container_of(ptr %member, i64 %offset) {
  %back = sub i64 0, %offset
  %container = getelementptr i8, ptr %member, i64 %back
  ret ptr %container
}
