; Copies that overlap in both directions, with lengths that end in a part of a word.
; main returns the number of the first check that fails.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=bpfeb -mcpu=v4 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=lanai -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir

@bytes = global [2048 x i8] zeroinitializer, align 8
@low = constant [9 x i8] c"abcdefgzz"
@high = constant [9 x i8] c"abcdef\FFaa"
@late = constant [9 x i8] c"abcdefgzy"

declare i32 @memcmp(ptr inreg, ptr inreg, i32 inreg)

define i32 @move_variable(i32 %to, i32 %from, i32 %n) {
  call void @fill()
  %p = getelementptr i8, ptr @bytes, i32 %to
  %q = getelementptr i8, ptr @bytes, i32 %from
  call void @llvm.memmove.p0.p0.i32(ptr align 8 %p, ptr align 8 %q, i32 %n, i1 false)
  %r = call i32 @digest()
  ret i32 %r
}

define i32 @move_unrolled(i32 %to, i32 %from, i32 %n) {
  call void @fill()
  %p = getelementptr i8, ptr @bytes, i32 %to
  %q = getelementptr i8, ptr @bytes, i32 %from
  call void @llvm.memmove.p0.p0.i32(ptr %p, ptr %q, i32 23, i1 false)
  %r = call i32 @digest()
  ret i32 %r
}

define i32 @move_long(i32 %to, i32 %from, i32 %n) {
  call void @fill()
  %p = getelementptr i8, ptr @bytes, i32 %to
  %q = getelementptr i8, ptr @bytes, i32 %from
  call void @llvm.memmove.p0.p0.i32(ptr align 8 %p, ptr align 8 %q, i32 1031, i1 false)
  %r = call i32 @digest()
  ret i32 %r
}

define i32 @copy_in_line(i32 %to, i32 %from, i32 %n) {
  call void @fill()
  %p = getelementptr i8, ptr @bytes, i32 %to
  %q = getelementptr i8, ptr @bytes, i32 %from
  call void @llvm.memcpy.inline.p0.p0.i32(ptr align 4 %p, ptr align 4 %q, i32 %n, i1 false)
  %r = call i32 @digest()
  ret i32 %r
}

define i32 @set_variable(i32 %to, i32 %from, i32 %n) {
  call void @fill()
  %p = getelementptr i8, ptr @bytes, i32 %to
  %q = getelementptr i8, ptr @bytes, i32 %from
  call void @llvm.memset.p0.i32(ptr align 4 %p, i8 -85, i32 %n, i1 false)
  %r = call i32 @digest()
  ret i32 %r
}

define i32 @compare(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr inreg %p, ptr inreg %q, i32 inreg 9)
  %sign = call i32 @llvm.scmp.i32.i32(i32 %r, i32 0)
  ret i32 %sign
}

define void @fill() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %page = lshr i32 %i, 8
  %product = mul i32 %i, 7
  %sum = add i32 %product, %page
  %byte = trunc i32 %sum to i8
  %p = getelementptr i8, ptr @bytes, i32 %i
  store i8 %byte, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2048
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @digest() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %before = phi i32 [ 0, %entry ], [ %after, %loop ]
  %p = getelementptr i8, ptr @bytes, i32 %i
  %byte = load i8, ptr %p
  %wide = zext i8 %byte to i32
  %product = mul i32 %before, 31
  %after = add i32 %product, %wide
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2048
  br i1 %more, label %loop, label %done
done:
  ret i32 %after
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
  %r1 = call i32 @move_variable(i32 8, i32 0, i32 29)
  %c1 = icmp ne i32 %r1, 1468776760
  call void @check(i1 %c1, i32 1)
  %r2 = call i32 @move_variable(i32 0, i32 8, i32 29)
  %c2 = icmp ne i32 %r2, 4036523720
  call void @check(i1 %c2, i32 2)
  %r3 = call i32 @move_variable(i32 8, i32 0, i32 0)
  %c3 = icmp ne i32 %r3, 3938828288
  call void @check(i1 %c3, i32 3)
  %r4 = call i32 @move_variable(i32 8, i32 0, i32 3)
  %c4 = icmp ne i32 %r4, 1745028664
  call void @check(i1 %c4, i32 4)
  %r5 = call i32 @move_unrolled(i32 1, i32 0, i32 23)
  %c5 = icmp ne i32 %r5, 4274063513
  call void @check(i1 %c5, i32 5)
  %r6 = call i32 @move_unrolled(i32 0, i32 1, i32 23)
  %c6 = icmp ne i32 %r6, 2136470905
  call void @check(i1 %c6, i32 6)
  %r7 = call i32 @move_long(i32 8, i32 0, i32 1031)
  %c7 = icmp ne i32 %r7, 3044037176
  call void @check(i1 %c7, i32 7)
  %r8 = call i32 @move_long(i32 0, i32 8, i32 1031)
  %c8 = icmp ne i32 %r8, 4090815944
  call void @check(i1 %c8, i32 8)
  %r9 = call i32 @copy_in_line(i32 100, i32 4, i32 70)
  %c9 = icmp ne i32 %r9, 3687818240
  call void @check(i1 %c9, i32 9)
  %r10 = call i32 @set_variable(i32 4, i32 0, i32 0)
  %c10 = icmp ne i32 %r10, 3938828288
  call void @check(i1 %c10, i32 10)
  %r11 = call i32 @set_variable(i32 4, i32 0, i32 11)
  %c11 = icmp ne i32 %r11, 3756140244
  call void @check(i1 %c11, i32 11)
  %r12 = call i32 @compare(ptr @low, ptr @low)
  %c12 = icmp ne i32 %r12, 0
  call void @check(i1 %c12, i32 12)
  %r13 = call i32 @compare(ptr @low, ptr @high)
  %c13 = icmp ne i32 %r13, -1
  call void @check(i1 %c13, i32 13)
  %r14 = call i32 @compare(ptr @high, ptr @low)
  %c14 = icmp ne i32 %r14, 1
  call void @check(i1 %c14, i32 14)
  %r15 = call i32 @compare(ptr @low, ptr @late)
  %c15 = icmp ne i32 %r15, 1
  call void @check(i1 %c15, i32 15)
  ret i32 0
}
