; Calls of alwaysinline functions are inlined from -O1 up, and a local one that has no other use gets no code.
; RUN: gisel -mtriple=bpfel -stop-after=irtranslator -simplify-mir -verify-machineinstrs %s -o %t.mir
; RUN: FileCheck %s < %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel-run -mtriple=lanai %s
; RUN: gisel -mtriple=lanai -stop-after=irtranslator -O0 %s -o - | FileCheck --check-prefix=O0 %s

; O0: name: six

; BPF could not call this, as it has more than five parameters.
; CHECK: define available_externally i32 @six
; CHECK-NOT: name: six
define internal i32 @six(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) alwaysinline !dbg !3 {
entry:
  %slot = alloca i32
  store i32 %f, ptr %slot
  %less = icmp slt i32 %a, %b
  br i1 %less, label %early, label %late
early:
  ret i32 %c
late:
  %last = load i32, ptr %slot
  %product = call i32 @taken(i32 %last), !dbg !4
  %sum = add i32 %product, %d, !dbg !4
  ret i32 %sum
}

@pointer = global ptr @taken

; CHECK-LABEL: name: taken
define internal i32 @taken(i32 %x) alwaysinline {
  %y = mul i32 %x, 3
  ret i32 %y
}

define internal void @spoil(ptr byval(i32) %copy) alwaysinline {
  store i32 77, ptr %copy
  ret void
}

; One of a cycle is called.
; CHECK-LABEL: name: even
; CHECK: JAL @even
define internal i32 @even(i32 %n) alwaysinline {
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %yes, label %more
yes:
  ret i32 1
more:
  %answer = call i32 @odd(i32 %n)
  ret i32 %answer
}

define internal i32 @odd(i32 %n) alwaysinline {
  %less = sub i32 %n, 2
  %answer = call i32 @even(i32 %less)
  %rest = sub i32 2, %answer
  ret i32 %rest
}

; CHECK-LABEL: name: caller
; CHECK-NOT: {{JAL|G_FRAME_INDEX}}
; CHECK: G_ADD {{.*}} debug-location !DILocation(line: 4, column: 2, scope: !3, inlinedAt: !6)
; CHECK-NOT: JAL
define i32 @caller(i32 %x) !dbg !5 {
entry:
  br label %loop
loop:
  %value = phi i32 [%x, %entry], [%next, %loop]
  %next = call i32 @six(i32 %value, i32 5, i32 5, i32 1, i32 0, i32 %value), !dbg !6
  %again = icmp slt i32 %next, 40
  br i1 %again, label %loop, label %end
end:
  ret i32 %next
}

; CHECK-LABEL: name: main
; CHECK: JAL @taken
define i32 @main() {
  %a = call i32 @caller(i32 0)
  %slot = alloca i32
  store i32 %a, ptr %slot
  call void @spoil(ptr byval(i32) %slot)
  %kept = load i32, ptr %slot
  %b = call i32 @odd(i32 6)
  %c = call i32 @taken(i32 %b) noinline
  %sum = add i32 %kept, %c
  %status = sub i32 %sum, 52
  ret i32 %status
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "six", file: !1, line: 1, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 4, column: 2, scope: !3)
!5 = distinct !DISubprogram(name: "caller", file: !1, line: 8, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 9, column: 3, scope: !5)
!7 = !DISubroutineType(types: !{null})
