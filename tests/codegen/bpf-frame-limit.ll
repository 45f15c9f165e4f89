; A frame over the limit is an error that says what fills it.
; RUN: not gisel -mtriple=bpfel %s -o %t.s 2>&1 | FileCheck %s
; RUN: test ! -e %t.s
; RUN: not gisel -mtriple=bpfel -bpf-stack-size=535 %s -o %t.s
; RUN: gisel -mtriple=bpfel -bpf-stack-size=536 %s -o %t.s

; CHECK: error: in function @greedy: the stack frame takes 536 bytes, and the limit is 512:
; CHECK-SAME: %path (400 bytes), %key (128 bytes), 1 spill slot (8 bytes);
; CHECK-SAME: keep large variables in a per-CPU map

declare void @fill(ptr, ptr)
declare void @take(i64, i64, i64, i64, i64)

define void @greedy(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e) {
  %key = alloca [16 x i64]
  %path = alloca [400 x i8]
  call void @fill(ptr %key, ptr %path)
  call void @take(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e)
  ret void
}
