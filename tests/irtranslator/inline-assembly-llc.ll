; llc makes the right object of assembly that gisel has selected.
; REQUIRES: llc
; RUN: gisel -mtriple=bpfel -stop-after=instruction-select %s -o %t.mir
; RUN: llc -mtriple=bpfel -start-after=finalize-isel -verify-machineinstrs %t.mir -o - | FileCheck %s
; RUN: llc -mtriple=bpfel -start-after=finalize-isel -filetype=obj %t.mir -o %t.o

; CHECK: may_goto [[OUT:.Ltmp[0-9]+]]
; CHECK-DAG: w{{[0-9]}} += 5
; CHECK-DAG: r{{[0-9]}} = *(u32 *)(r{{[0-9]}} + 8)
; CHECK-DAG: [[OUT]]:
define i64 @f(ptr %p, i32 %x) {
entry:
  callbr void asm sideeffect "may_goto ${0:l}", "!i"() to label %body [label %out]
body:
  %sum = call i32 asm "$0 += $2", "=w,0,i"(i32 %x, i32 5)
  store volatile i32 %sum, ptr %p
  %q = getelementptr i8, ptr %p, i64 8
  %loaded = call i64 asm sideeffect "$0 = *(u32 *)$1", "=r,*m"(ptr elementtype(i32) %q)
  br label %out
out:
  %r = phi i64 [ 1, %entry ], [ %loaded, %body ]
  ret i64 %r
}
