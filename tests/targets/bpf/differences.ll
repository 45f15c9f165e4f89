; A difference is taken before its constant is added, which keeps its value.
; RUN: gisel -mtriple=bpfel %s -o - | FileCheck %s
; RUN: for cpu in v1 v3; do gisel -mtriple=bpfel -mcpu=$cpu -filetype=obj %s -o %t.o && gisel-run %t.o || exit 1; done

; CHECK-LABEL: added_on_the_left:
; CHECK:       -= w2
; CHECK-NEXT:  += -14
define i32 @added_on_the_left(i32 %x, i32 %y) noinline {
  %sum = add nsw i32 %x, -14
  %result = sub nuw i32 %sum, %y
  ret i32 %result
}

; CHECK-LABEL: added_on_the_right:
; CHECK:       -= w2
; CHECK-NEXT:  += -20
define i32 @added_on_the_right(i32 %x, i32 %y) noinline {
  %sum = add i32 %y, 20
  %result = sub i32 %x, %sum
  ret i32 %result
}

; CHECK-LABEL: inverted:
; CHECK:       -= r2
; CHECK-NEXT:  += -1
define i64 @inverted(i64 %x, i64 %y) noinline {
  %inverse = xor i64 %y, -1
  %result = add i64 %inverse, %x
  ret i64 %result
}

define i32 @main() {
  %a = call i32 @added_on_the_left(i32 100, i32 7)
  %b = call i32 @added_on_the_right(i32 100, i32 700)
  %c = call i64 @inverted(i64 100, i64 7)
  %a.is_wrong = icmp ne i32 %a, 79
  %b.is_wrong = icmp ne i32 %b, -620
  %c.is_wrong = icmp ne i64 %c, 92
  %either = or i1 %a.is_wrong, %b.is_wrong
  %any = or i1 %either, %c.is_wrong
  %status = zext i1 %any to i32
  ret i32 %status
}
