; The verifier refuses instructions that nothing reaches, such as a trap after assembly that exits.
; RUN: gisel -mtriple=bpfel %s -o - | grep 'call __bpf_trap'
; RUN: gisel -mtriple=bpfel -bpf-disable-trap-unreachable %s -o - | FileCheck %s --implicit-check-not=__bpf_trap
; RUN: gisel -mtriple=bpfel -bpf-disable-trap-unreachable -filetype=obj %s -o %t.o && gisel-run %t.o

; CHECK:      r0 = 0; exit
; CHECK-NEXT: .size main, 16
define i32 @main() {
  call void asm sideeffect "r0 = 0; exit", "~{r0}"()
  unreachable
}
