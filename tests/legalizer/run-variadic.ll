; va_arg finds what a call passes: a byte, an unpadded i64, a vector and an i128.
; main returns the number of the first check that fails.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=bpfeb -mcpu=v4 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=lanai -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir

define i128 @pass(i64 %x) {
  %r = call i128 (i32, ...) @sum(i32 1, i8 -2, i64 %x, <2 x i16> <i16 3, i16 40>, i128 1267650600228229401496703205376)
  ret i128 %r
}

define i128 @sum(i32 %unused, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %byte = va_arg ptr %list, i8
  %long = va_arg ptr %list, i64
  %vector = va_arg ptr %list, <2 x i16>
  %huge = va_arg ptr %list, i128
  %lane = extractelement <2 x i16> %vector, i32 1
  %a = zext i8 %byte to i128
  %b = zext i64 %long to i128
  %c = zext i16 %lane to i128
  %ab = add i128 %a, %b
  %abc = add i128 %ab, %c
  %r = add i128 %abc, %huge
  ret i128 %r
}

declare void @exit(i32 inreg)

define void @check(i1 %is_wrong, i32 %number) {
  br i1 %is_wrong, label %wrong, label %right
wrong:
  call void @exit(i32 inreg %number)
  ret void
right:
  ret void
}

define i32 @main() {
  %r1 = call i128 @pass(i64 1099511627781)
  %c1 = icmp ne i128 %r1, 1267650600228229402596214833451
  call void @check(i1 %c1, i32 1)
  ret i32 0
}
