; Each update gives the old value, stores the new one, and leaves its neighbours alone.
; main returns the number of the first check that fails.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=bpfeb -mcpu=v4 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=lanai -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir

@cells = global [16 x i8] c"\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07\07", align 8

define i8 @add_i8(i8 %old, i8 %x) {
  %p = getelementptr i8, ptr @cells, i32 9
  store i8 %old, ptr %p
  %seen = atomicrmw add ptr %p, i8 %x seq_cst
  %new = load i8, ptr %p
  %error = xor i8 %seen, %old
  %r = add i8 %new, %error
  ret i8 %r
}

define i16 @and_i16(i16 %old, i16 %x) {
  %p = getelementptr i8, ptr @cells, i32 10
  store i16 %old, ptr %p
  %seen = atomicrmw and ptr %p, i16 %x seq_cst
  %new = load i16, ptr %p
  %error = xor i16 %seen, %old
  %r = add i16 %new, %error
  ret i16 %r
}

define i8 @min_i8(i8 %old, i8 %x) {
  %p = getelementptr i8, ptr @cells, i32 9
  store i8 %old, ptr %p
  %seen = atomicrmw min ptr %p, i8 %x seq_cst
  %new = load i8, ptr %p
  %error = xor i8 %seen, %old
  %r = add i8 %new, %error
  ret i8 %r
}

define i8 @neighbours() {
  %p = getelementptr i8, ptr @cells, i32 8
  %r = load i8, ptr %p
  ret i8 %r
}

define i32 @sub_i32(i32 %old, i32 %x) {
  %p = getelementptr i8, ptr @cells, i32 8
  store i32 %old, ptr %p
  %seen = atomicrmw sub ptr %p, i32 %x seq_cst
  %new = load i32, ptr %p
  %error = xor i32 %seen, %old
  %r = add i32 %new, %error
  ret i32 %r
}

define i64 @nand_i64(i64 %old, i64 %x) {
  %p = getelementptr i8, ptr @cells, i32 8
  store i64 %old, ptr %p
  %seen = atomicrmw nand ptr %p, i64 %x seq_cst
  %new = load i64, ptr %p
  %error = xor i64 %seen, %old
  %r = add i64 %new, %error
  ret i64 %r
}

define i32 @uinc_wrap_i32(i32 %old, i32 %x) {
  %p = getelementptr i8, ptr @cells, i32 8
  store i32 %old, ptr %p
  %seen = atomicrmw uinc_wrap ptr %p, i32 %x seq_cst
  %new = load i32, ptr %p
  %error = xor i32 %seen, %old
  %r = add i32 %new, %error
  ret i32 %r
}

define i32 @udec_wrap_i32(i32 %old, i32 %x) {
  %p = getelementptr i8, ptr @cells, i32 8
  store i32 %old, ptr %p
  %seen = atomicrmw udec_wrap ptr %p, i32 %x seq_cst
  %new = load i32, ptr %p
  %error = xor i32 %seen, %old
  %r = add i32 %new, %error
  ret i32 %r
}

define i1 @exchange_byte(ptr %p, i8 %expected) {
  %pair = cmpxchg ptr %p, i8 %expected, i8 9 seq_cst seq_cst
  fence syncscope("singlethread") seq_cst
  %r = extractvalue { i8, i1 } %pair, 1
  ret i1 %r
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
  %r1 = call i8 @add_i8(i8 -1, i8 2)
  %c1 = icmp ne i8 %r1, 1
  call void @check(i1 %c1, i32 1)
  %r2 = call i16 @and_i16(i16 4660, i16 4080)
  %c2 = icmp ne i16 %r2, 560
  call void @check(i1 %c2, i32 2)
  %r3 = call i8 @min_i8(i8 3, i8 -4)
  %c3 = icmp ne i8 %r3, -4
  call void @check(i1 %c3, i32 3)
  %r4 = call i8 @min_i8(i8 3, i8 4)
  %c4 = icmp ne i8 %r4, 3
  call void @check(i1 %c4, i32 4)
  %r5 = call i8 @neighbours()
  %c5 = icmp ne i8 %r5, 7
  call void @check(i1 %c5, i32 5)
  %r6 = call i32 @sub_i32(i32 5, i32 7)
  %c6 = icmp ne i32 %r6, -2
  call void @check(i1 %c6, i32 6)
  %r7 = call i64 @nand_i64(i64 12, i64 10)
  %c7 = icmp ne i64 %r7, -9
  call void @check(i1 %c7, i32 7)
  %r8 = call i32 @uinc_wrap_i32(i32 4, i32 5)
  %c8 = icmp ne i32 %r8, 5
  call void @check(i1 %c8, i32 8)
  %r9 = call i32 @uinc_wrap_i32(i32 5, i32 5)
  %c9 = icmp ne i32 %r9, 0
  call void @check(i1 %c9, i32 9)
  %r10 = call i32 @udec_wrap_i32(i32 0, i32 5)
  %c10 = icmp ne i32 %r10, 5
  call void @check(i1 %c10, i32 10)
  %r11 = call i32 @udec_wrap_i32(i32 6, i32 5)
  %c11 = icmp ne i32 %r11, 5
  call void @check(i1 %c11, i32 11)
  %r12 = call i32 @udec_wrap_i32(i32 5, i32 5)
  %c12 = icmp ne i32 %r12, 4
  call void @check(i1 %c12, i32 12)
  %r13 = call i1 @exchange_byte(ptr getelementptr (i8, ptr @cells, i32 3), i8 6)
  %c13 = icmp ne i1 %r13, 0
  call void @check(i1 %c13, i32 13)
  %r14 = call i1 @exchange_byte(ptr getelementptr (i8, ptr @cells, i32 3), i8 7)
  %c14 = icmp ne i1 %r14, 1
  call void @check(i1 %c14, i32 14)
  %r15 = call i1 @exchange_byte(ptr getelementptr (i8, ptr @cells, i32 3), i8 9)
  %c15 = icmp ne i1 %r15, 1
  call void @check(i1 %c15, i32 15)
  ret i32 0
}
