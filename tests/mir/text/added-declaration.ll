; What BPF adds to the IR of a module with debug information gets a line of its own, and reads back the same.
; RUN: gisel -mtriple=bpfel -stop-after=irtranslator %s -o %t.mir && FileCheck %s < %t.mir
; RUN: gisel -run-pass=none %t.mir -o - | diff %t.mir -

; CHECK: @last = global i32 0{{$}}
; CHECK-NEXT: declare {{.*}} @__bpf_trap()
; CHECK-NEXT: ...
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
define void @f() !dbg !2 {
  ret void
}
@last = global i32 0
