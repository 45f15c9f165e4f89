; The difference of two sums on one base does not need the base.
; RUN: gisel -mtriple=bpfel -stop-after=prelegalizer-combiner -verify-machineinstrs -simplify-mir %s -o - | FileCheck %s
; RUN: for triple in bpfel lanai riscv64; do gisel -mtriple=$triple -filetype=obj %s -o %t.o && gisel-run %t.o || exit 1; done

; CHECK-LABEL: name: constant_length
; CHECK:       [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 16
; CHECK-NEXT:  $w0 = COPY [[C]]
define i32 @constant_length(ptr %p) noinline {
  %start = getelementptr i8, ptr %p, i32 4
  %end = getelementptr i8, ptr %p, i32 20
  %left = ptrtoint ptr %end to i32
  %right = ptrtoint ptr %start to i32
  %length = sub i32 %left, %right
  ret i32 %length
}

; CHECK-LABEL: name: two_indices
; CHECK-NOT:   G_PTR_ADD
; CHECK:       G_SUB
; CHECK-NEXT:  G_CONSTANT i64 3
; CHECK-NEXT:  G_ADD
define i64 @two_indices(i64 %base, i64 %i, i64 %j) noinline {
  %element = add i64 %base, %i
  %end = add i64 %element, 3
  %start = add i64 %base, %j
  %length = sub i64 %end, %start
  ret i64 %length
}

; This is what LLVM's optimizer makes of p[end - p - 1].
; CHECK-LABEL: name: last_byte
; CHECK-NOT:   G_XOR
; CHECK:       G_CONSTANT i64 5
; CHECK-NEXT:  G_PTR_ADD
; CHECK-NEXT:  G_LOAD
define i8 @last_byte(ptr %p) noinline {
  %end = getelementptr i8, ptr %p, i64 6
  %left = ptrtoint ptr %end to i64
  %right = ptrtoint ptr %p to i64
  %complement = xor i64 %right, -1
  %partial = getelementptr i8, ptr %p, i64 %complement
  %last = getelementptr i8, ptr %partial, i64 %left
  %byte = load i8, ptr %last
  ret i8 %byte
}

; The narrow sum may wrap before it is extended, so the base stays.
; CHECK-LABEL: name: wrapping_sum
; CHECK:       G_SUB
define i64 @wrapping_sum(i32 %x) noinline {
  %sum = add i32 %x, 1
  %left = zext i32 %sum to i64
  %right = zext i32 %x to i64
  %difference = sub i64 %left, %right
  ret i64 %difference
}

@text = constant [6 x i8] c"abcdef"

define i32 @main() {
  %a = call i32 @constant_length(ptr @text)
  %b = call i64 @two_indices(i64 100, i64 7, i64 20)
  %c = call i8 @last_byte(ptr @text)
  %d = call i64 @wrapping_sum(i32 -1)
  %a.is_wrong = icmp ne i32 %a, 16
  %b.is_wrong = icmp ne i64 %b, -10
  %c.is_wrong = icmp ne i8 %c, 102
  %d.is_wrong = icmp ne i64 %d, -4294967295
  %ab = or i1 %a.is_wrong, %b.is_wrong
  %cd = or i1 %c.is_wrong, %d.is_wrong
  %any = or i1 %ab, %cd
  %status = zext i1 %any to i32
  ret i32 %status
}
