; The verifier wants an exit at the end of each way through a function, and no instruction that it cannot reach.
; RUN: gisel -mtriple=bpfel -verify-machineinstrs %s -o - | FileCheck %s
; RUN: gisel -mtriple=bpfel -O0 -verify-machineinstrs %s -o - | FileCheck %s

; CHECK-LABEL: written_in_assembly:
; CHECK-NOT:   {{^[[:space:]]+[a-z]}}
; CHECK:       r0 = 2; exit
; CHECK-NEXT:  .size
define i32 @written_in_assembly(ptr %context) naked noinline {
  call void asm sideeffect "r0 = 2; exit", ""()
  unreachable
}

; CHECK-LABEL: trapping:
; CHECK:       r0 = 2
; CHECK-NEXT:  call __bpf_trap
; CHECK-NEXT:  exit
; CHECK-NEXT:  .size
define i32 @trapping(ptr %context) {
  call void asm sideeffect "r0 = 2", "~{r0}"()
  unreachable
}

; CHECK-LABEL: throwing:
; CHECK:       call bpf_throw
; CHECK-NEXT:  exit
; CHECK-NEXT:  .size
define i32 @throwing(ptr %context) {
  call void @bpf_throw(i64 0)
  unreachable
}

declare void @bpf_throw(i64) noreturn
