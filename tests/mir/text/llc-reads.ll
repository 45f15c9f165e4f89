; llc reads what gisel prints after each pass.
;
; REQUIRES: llc
; RUN: gisel -mtriple=bpfel -stop-after=irtranslator %s -o - | llc -x mir -run-pass=none -o - | FileCheck %s
; RUN: gisel -mtriple=bpfel -stop-after=legalizer %s -o - | llc -x mir -run-pass=none -o - | FileCheck %s
; RUN: gisel -mtriple=bpfel -stop-after=regbankselect %s -o - | llc -x mir -run-pass=none -o - | FileCheck %s
; RUN: gisel -mtriple=bpfel -stop-after=instruction-select %s -o - | llc -x mir -run-pass=none -o - | FileCheck %s
; RUN: gisel -mtriple=lanai -stop-after=instruction-select %s -o - | llc -x mir -run-pass=none -o - | FileCheck %s

; CHECK: name: indirect
; CHECK: {{JALX|CALLR}} %
; CHECK: PHI
define i32 @indirect(ptr %callee, i1 %c) {
entry:
  %slot = alloca i32
  br i1 %c, label %call, label %done
call:
  %result = call i32 %callee(ptr %slot)
  br label %done
done:
  %value = phi i32 [ 0, %entry ], [ %result, %call ]
  ret i32 %value
}
