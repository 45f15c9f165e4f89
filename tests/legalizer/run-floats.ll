; Floating point after the legalizer, at the values where expansions go wrong.
; main returns the number of the first check that fails.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=bpfeb -mcpu=v4 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=lanai -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir

define i64 @round_even(double %x) {
  %r = call double @llvm.roundeven.f64(double %x)
  %b = bitcast double %r to i64
  ret i64 %b
}

define i64 @minimum(double %x, double %y) {
  %r = call double @llvm.minimum.f64(double %x, double %y)
  %b = bitcast double %r to i64
  ret i64 %b
}

define i64 @from_i160(i160 %x) {
  %r = sitofp i160 %x to double
  %b = bitcast double %r to i64
  ret i64 %b
}

define i160 @to_i160(double %x) {
  %r = fptosi double %x to i160
  ret i160 %r
}

define i13 @saturate(double %x) {
  %r = call i13 @llvm.fptosi.sat.i13.f64(double %x)
  ret i13 %r
}

define i16 @add_half(half %x, half %y) {
  %r = fadd half %x, %y
  %b = bitcast half %r to i16
  ret i16 %b
}

define i1 @ordered_and_unequal(double %x, double %y) {
  %r = fcmp one double %x, %y
  ret i1 %r
}

define i1 @unordered_or_less(double %x, double %y) {
  %r = fcmp ult double %x, %y
  ret i1 %r
}

define i1 @is_negative_subnormal(double %x) {
  %r = call i1 @llvm.is.fpclass.f64(double %x, i32 16)
  ret i1 %r
}

define i128 @third_in_quad(i32 %n) {
  %x = sitofp i32 %n to fp128
  %y = sitofp i32 3 to fp128
  %r = fdiv fp128 %x, %y
  %b = bitcast fp128 %r to i128
  ret i128 %b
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
  %r1 = call i64 @round_even(double 0x3FE0000000000000)
  %c1 = icmp ne i64 %r1, 0
  call void @check(i1 %c1, i32 1)
  %r2 = call i64 @round_even(double 0x3FF8000000000000)
  %c2 = icmp ne i64 %r2, 4611686018427387904
  call void @check(i1 %c2, i32 2)
  %r3 = call i64 @round_even(double 0x4004000000000000)
  %c3 = icmp ne i64 %r3, 4611686018427387904
  call void @check(i1 %c3, i32 3)
  %r4 = call i64 @round_even(double 0xBFD3333333333333)
  %c4 = icmp ne i64 %r4, 9223372036854775808
  call void @check(i1 %c4, i32 4)
  %r5 = call i64 @round_even(double 0x3FE8000000000000)
  %c5 = icmp ne i64 %r5, 4607182418800017408
  call void @check(i1 %c5, i32 5)
  %r6 = call i64 @round_even(double 0x432FFFFFFFFFFFFF)
  %c6 = icmp ne i64 %r6, 4841369599423283200
  call void @check(i1 %c6, i32 6)
  %r7 = call i64 @round_even(double 0x4340000000000001)
  %c7 = icmp ne i64 %r7, 4845873199050653697
  call void @check(i1 %c7, i32 7)
  %r8 = call i64 @minimum(double 0x0000000000000000, double 0x8000000000000000)
  %c8 = icmp ne i64 %r8, 9223372036854775808
  call void @check(i1 %c8, i32 8)
  %r9 = call i64 @minimum(double 0xBFF0000000000000, double 0xC000000000000000)
  %c9 = icmp ne i64 %r9, 13835058055282163712
  call void @check(i1 %c9, i32 9)
  %r10 = call i64 @minimum(double 0x3FF0000000000000, double 0x7FF8000000000000)
  %c10 = icmp ne i64 %r10, 9221120237041090560
  call void @check(i1 %c10, i32 10)
  %r11 = call i64 @from_i160(i160 0)
  %c11 = icmp ne i64 %r11, 0
  call void @check(i1 %c11, i32 11)
  %r12 = call i64 @from_i160(i160 -1)
  %c12 = icmp ne i64 %r12, 13830554455654793216
  call void @check(i1 %c12, i32 12)
  %r13 = call i64 @from_i160(i160 9007199254740993)
  %c13 = icmp ne i64 %r13, 4845873199050653696
  call void @check(i1 %c13, i32 13)
  %r14 = call i64 @from_i160(i160 9007199254740995)
  %c14 = icmp ne i64 %r14, 4845873199050653698
  call void @check(i1 %c14, i32 14)
  %r15 = call i64 @from_i160(i160 1393796574908164101088487302713056956514305)
  %c15 = icmp ne i64 %r15, 5237686366631886849
  call void @check(i1 %c15, i32 15)
  %r16 = call i64 @from_i160(i160 -730750818665451459101842416358141509827966271488)
  %c16 = icmp ne i64 %r16, 14546626796406702080
  call void @check(i1 %c16, i32 16)
  %r17 = call i160 @to_i160(double 0x3FECCCCCCCCCCCCD)
  %c17 = icmp ne i160 %r17, 0
  call void @check(i1 %c17, i32 17)
  %r18 = call i160 @to_i160(double 0xBFF8000000000000)
  %c18 = icmp ne i160 %r18, -1
  call void @check(i1 %c18, i32 18)
  %r19 = call i160 @to_i160(double 0x483D6329F1C35CA5)
  %c19 = icmp ne i160 %r19, 10000000000000000303786028427003666890752
  call void @check(i1 %c19, i32 19)
  %r20 = call i160 @to_i160(double 0xC9E0000000000000)
  %c20 = icmp ne i160 %r20, -730750818665451459101842416358141509827966271488
  call void @check(i1 %c20, i32 20)
  %r21 = call i13 @saturate(double 0x40AFFFCCCCCCCCCD)
  %c21 = icmp ne i13 %r21, 4095
  call void @check(i1 %c21, i32 21)
  %r22 = call i13 @saturate(double 0x40B0000000000000)
  %c22 = icmp ne i13 %r22, 4095
  call void @check(i1 %c22, i32 22)
  %r23 = call i13 @saturate(double 0xC0B0008000000000)
  %c23 = icmp ne i13 %r23, -4096
  call void @check(i1 %c23, i32 23)
  %r24 = call i13 @saturate(double 0xFFF0000000000000)
  %c24 = icmp ne i13 %r24, -4096
  call void @check(i1 %c24, i32 24)
  %r25 = call i13 @saturate(double 0x7FF8000000000000)
  %c25 = icmp ne i13 %r25, 0
  call void @check(i1 %c25, i32 25)
  %r26 = call i13 @saturate(double 0xC01F99999999999A)
  %c26 = icmp ne i13 %r26, -7
  call void @check(i1 %c26, i32 26)
  %r27 = call i16 @add_half(half 0xH6800, half 0xH3C00)
  %c27 = icmp ne i16 %r27, 26624
  call void @check(i1 %c27, i32 27)
  %r28 = call i16 @add_half(half 0xH6800, half 0xH4200)
  %c28 = icmp ne i16 %r28, 26626
  call void @check(i1 %c28, i32 28)
  %r29 = call i16 @add_half(half 0xH0001, half 0xH0000)
  %c29 = icmp ne i16 %r29, 1
  call void @check(i1 %c29, i32 29)
  %r30 = call i1 @ordered_and_unequal(double 0x3FF0000000000000, double 0x4000000000000000)
  %c30 = icmp ne i1 %r30, 1
  call void @check(i1 %c30, i32 30)
  %r31 = call i1 @ordered_and_unequal(double 0x0000000000000000, double 0x8000000000000000)
  %c31 = icmp ne i1 %r31, 0
  call void @check(i1 %c31, i32 31)
  %r32 = call i1 @ordered_and_unequal(double 0x7FF8000000000000, double 0x3FF0000000000000)
  %c32 = icmp ne i1 %r32, 0
  call void @check(i1 %c32, i32 32)
  %r33 = call i1 @unordered_or_less(double 0x3FF0000000000000, double 0x4000000000000000)
  %c33 = icmp ne i1 %r33, 1
  call void @check(i1 %c33, i32 33)
  %r34 = call i1 @unordered_or_less(double 0x4000000000000000, double 0x4000000000000000)
  %c34 = icmp ne i1 %r34, 0
  call void @check(i1 %c34, i32 34)
  %r35 = call i1 @unordered_or_less(double 0x7FF8000000000000, double 0x3FF0000000000000)
  %c35 = icmp ne i1 %r35, 1
  call void @check(i1 %c35, i32 35)
  %r36 = call i1 @is_negative_subnormal(double 0x8000000000000001)
  %c36 = icmp ne i1 %r36, 1
  call void @check(i1 %c36, i32 36)
  %r37 = call i1 @is_negative_subnormal(double 0x0000000000000001)
  %c37 = icmp ne i1 %r37, 0
  call void @check(i1 %c37, i32 37)
  %r38 = call i1 @is_negative_subnormal(double 0x8000000000000000)
  %c38 = icmp ne i1 %r38, 0
  call void @check(i1 %c38, i32 38)
  %r39 = call i1 @is_negative_subnormal(double 0x8010000000000000)
  %c39 = icmp ne i1 %r39, 0
  call void @check(i1 %c39, i32 39)
  %r40 = call i128 @third_in_quad(i32 1)
  %c40 = icmp ne i128 %r40, u0x3FFD5555555555555555555555555555
  call void @check(i1 %c40, i32 40)
  ret i32 0
}
