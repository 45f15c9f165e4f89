; Comparisons fuse with jumps, and selects become branches. v1 has no jump on less.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V1
; RUN: gisel -mtriple=bpfel -mcpu=v3 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V3

define void @branch_eq(i64 %a, i64 %b, ptr %p) {
  %c = icmp eq i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ne(i64 %a, i64 %b, ptr %p) {
  %c = icmp ne i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ugt(i64 %a, i64 %b, ptr %p) {
  %c = icmp ugt i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_uge(i64 %a, i64 %b, ptr %p) {
  %c = icmp uge i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ult(i64 %a, i64 %b, ptr %p) {
  %c = icmp ult i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ule(i64 %a, i64 %b, ptr %p) {
  %c = icmp ule i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sgt(i64 %a, i64 %b, ptr %p) {
  %c = icmp sgt i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sge(i64 %a, i64 %b, ptr %p) {
  %c = icmp sge i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_slt(i64 %a, i64 %b, ptr %p) {
  %c = icmp slt i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sle(i64 %a, i64 %b, ptr %p) {
  %c = icmp sle i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define i32 @compare_as_value(i32 %a) {
  %c = icmp slt i32 %a, 7
  %r = zext i1 %c to i32
  ret i32 %r
}

define i64 @choice(i64 %a, i64 %b, i64 %x) {
  %c = icmp ult i64 %x, 100
  %r = select i1 %c, i64 %a, i64 %b
  ret i64 %r
}
