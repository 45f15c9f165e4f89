; Calls share the memory for by-value copies, hidden results and argument blocks, so the frame does not grow with them.
; RUN: gisel -mtriple=bpfel -stop-after=irtranslator -simplify-mir %s -o - | FileCheck %s
; RUN: gisel -mtriple=bpfel -filetype=obj %s -o bpf.o && gisel-run bpf.o
; RUN: gisel -mtriple=lanai -filetype=obj %s -o lanai.o && gisel-run lanai.o

define i256 @sum(i256 %a, i256 %b) {
  %r = add i256 %a, %b
  ret i256 %r
}

define i64 @spoil(ptr byval([8 x i64]) align 8 %p) {
  %old = load i64, ptr %p
  store i64 0, ptr %p
  ret i64 %old
}

@table = global [8 x i64] [i64 7, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0]

; CHECK-LABEL: name: main
; CHECK: stack:
; CHECK-NEXT: id: 0, size: 64,
; CHECK-NEXT: id: 1, size: 40,
; CHECK-NOT: id: 2, size
define i32 @main() {
  %a = call i256 @sum(i256 1, i256 2)
  %b = call i256 @sum(i256 %a, i256 4)
  %c = call i64 @spoil(ptr byval([8 x i64]) align 8 @table)
  %d = call i64 @spoil(ptr byval([8 x i64]) align 8 @table)
  %e = call i256 @sum(i256 %a, i256 %b)
  %low = trunc i256 %e to i64
  %both = add i64 %c, %d
  %all = add i64 %both, %low
  %wrong = icmp ne i64 %all, 24
  %status = zext i1 %wrong to i32
  ret i32 %status
}
