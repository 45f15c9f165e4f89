; Whatever reads the flags has its own comparison just before it.
; RUN: gisel -mtriple=lanai -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=CHECK

define void @branch_eq(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  %c = icmp eq i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ne(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  %c = icmp ne i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ugt(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  %c = icmp ugt i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_uge(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  %c = icmp uge i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ult(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  %c = icmp ult i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ule(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  %c = icmp ule i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sgt(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  %c = icmp sgt i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sge(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  %c = icmp sge i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_slt(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  %c = icmp slt i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sle(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  %c = icmp sle i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define i32 @compare_as_value(i32 inreg %a) {
  %c = icmp slt i32 %a, 7
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @choice(i32 inreg %a, i32 inreg %b, i32 inreg %x) {
  %c = icmp ult i32 %x, 100
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @compare_high(i32 inreg %a) {
  %c = icmp sgt i32 %a, 327680
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @compare_negative(i32 inreg %a) {
  %c = icmp sgt i32 %a, -5
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @compare_wide(i32 inreg %a) {
  %c = icmp sgt i32 %a, 305419896
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @compare_zero(i32 inreg %a) {
  %c = icmp sgt i32 %a, 0
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @conditional_operation(i32 inreg %a, i32 inreg %b, i32 inreg %x) {
  %c = icmp eq i32 %x, 1
  %d = sub i32 %a, %b
  %r = select i1 %c, i32 %x, i32 %d
  ret i32 %r
}

define i32 @operation_on_choice(i32 inreg %a, i32 inreg %b, i32 inreg %x) {
  %c = icmp eq i32 %x, 1
  %m = select i1 %c, i32 %b, i32 -1
  %r = and i32 %m, %a
  ret i32 %r
}

define i64 @add_chain(i64 inreg %a, i64 inreg %b) {
  %v0 = add i64 %a, %b
  ret i64 %v0
}

define i64 @sub_chain(i64 inreg %a, i64 inreg %b) {
  %v0 = sub i64 %a, %b
  ret i64 %v0
}

define i1 @carry_as_value(i64 inreg %a, i64 inreg %b) {
  %pair = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %r = extractvalue {i64, i1} %pair, 1
  ret i1 %r
}
