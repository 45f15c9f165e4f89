; Debug locations become line directives. The prologue belongs to the function's first line.
; RUN: gisel -mtriple=riscv64 %s -o - | FileCheck %s
; CHECK: .file 1 "main.c"
; CHECK-NEXT: .loc 1 3 0
; CHECK: sd ra,
; CHECK: .loc 1 4 5 prologue_end
; CHECK-NEXT: call g
; CHECK-NEXT: .file 2 "/include/a b.h"
; CHECK-NEXT: .loc 2 900 1
; CHECK-NEXT: call g
; CHECK-NEXT: .loc 1 5 2
; CHECK: .section .debug_info

declare void @g()

define void @f() !dbg !3 {
  call void @g(), !dbg !6
  call void @g(), !dbg !7
  ret void, !dbg !8
}

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "main.c", directory: "/source")
!2 = !DIFile(filename: "a b.h", directory: "/include")
!3 = distinct !DISubprogram(name: "f", file: !1, line: 2, scopeLine: 3, unit: !0)
!4 = distinct !DISubprogram(name: "inlined", file: !2, line: 899, unit: !0)
!6 = !DILocation(line: 4, column: 5, scope: !3)
!7 = !DILocation(line: 900, column: 1, scope: !4, inlinedAt: !6)
!8 = !DILocation(line: 5, column: 2, scope: !3)
