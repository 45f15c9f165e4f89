; The section of each global in llvm.used is kept by a linker that collects garbage. llvm.compiler.used asks nothing
; of the linker. A section has the flag from its first mention on, since an assembler refuses to change it.
; RUN: gisel -mtriple=lanai %s -o - | grep '\.section' | sort -u | FileCheck %s
; RUN: gisel -mtriple=bpfel %s -o - | grep '\.section' | sort -u | FileCheck %s
; RUN: gisel -mtriple=lanai -filetype=obj %s -o %t.o && gisel-run -entry=kept_function %t.o | grep -w 7

; CHECK-DAG: .section .text.kept_function,"axR"
; CHECK-DAG: .section .data.kept,"awR"
; CHECK-DAG: .section .data,"aw"
; CHECK-DAG: .section .text,"ax"
; CHECK-DAG: .section code,"axR"
; CHECK-DAG: .section table,"awR"
; RUN: gisel -mtriple=lanai %s -o - | not grep -E 'section (code|table),"a[wx]"'

@kept = internal global i32 7
@plain = internal global i32 1
@first_entry = global i32 2, section "table"
@kept_entry = global i32 3, section "table"
@llvm.used = appending global [4 x ptr] [ptr @kept, ptr @kept_entry, ptr @kept_function, ptr @second], section "llvm.metadata"
@llvm.compiler.used = appending global [2 x ptr] [ptr @plain, ptr @plain_function], section "llvm.metadata"

define i32 @kept_function() {
  %value = load i32, ptr @kept
  ret i32 %value
}

define void @plain_function() {
  ret void
}

define void @first() section "code" {
  ret void
}

define void @second() section "code" {
  ret void
}
