; A loop over an array uses a post-increment and conditional arithmetic, and keeps no counter.
; RUN: gisel -mtriple=lanai %s -o - | FileCheck %s
; RUN: %S/Inputs/agree.sh %s -mtriple=lanai && gisel-run agreed.o

@bytes = global [4 x i8] c"\C8\64\32\FA"

; CHECK-LABEL: sum_modulo:
; CHECK: uld.b [%r{{[0-9]+}}++]
; CHECK-NEXT: add
; CHECK-NEXT: sub.f {{.*}}, 0xfa, %r0
; CHECK-NEXT: add.ugt
; CHECK-NEXT: sub.f
; CHECK-NEXT: bne
define i32 @sum_modulo(ptr inreg %p, i32 inreg %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%reduced, %loop]
  %address = getelementptr i8, ptr %p, i32 %i
  %byte = load i8, ptr %address
  %word = zext i8 %byte to i32
  %total = add i32 %sum, %word
  %large = icmp ugt i32 %total, 250
  %less = add i32 %total, -251
  %reduced = select i1 %large, i32 %less, i32 %total
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %reduced
}

; The address of the load equals the pointer's next value, but the store still steps the pointer.
; CHECK-LABEL: shift_up:
; CHECK: uld.b -1[
; CHECK: st.b {{.*}}--]
define void @shift_up(ptr inreg %p, i32 inreg %last) {
entry:
  br label %loop
loop:
  %i = phi i32 [%last, %entry], [%next, %loop]
  %next = add i32 %i, -1
  %from = getelementptr i8, ptr %p, i32 %next
  %to = getelementptr i8, ptr %p, i32 %i
  %byte = load i8, ptr %from
  store i8 %byte, ptr %to
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @main() {
  call void @shift_up(ptr inreg @bytes, i32 inreg 3)
  %sum = call i32 @sum_modulo(ptr inreg @bytes, i32 inreg 4)
  %status = sub i32 %sum, 48 ; (200 + 200 + 100 + 50) mod 251
  ret i32 %status
}
