; Ranges, a tree and a jump table, on every byte: unsigned, signed, and wider than a register.
; RUN: gisel-run -mtriple=bpfel %s
; RUN: gisel-run -mtriple=lanai %s
; RUN: gisel -mtriple=bpfeb -mcpu=v4 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=lanai -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir

@expected = constant [256 x i8] c"1110000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000320000000000000000000312312302312312300000000000000000000000000000000000000000000000000000030000000000000000000000000000000000011"

define i8 @of_i8(i8 %x) {
entry:
  switch i8 %x, label %join [
    i8 -128, label %a  i8 -127, label %a  i8 -126, label %a  i8 -60, label %b  i8 -1, label %c
    i8 0, label %b  i8 20, label %c  i8 21, label %a  i8 22, label %b  i8 23, label %c
    i8 24, label %a  i8 25, label %b  i8 26, label %c  i8 28, label %b  i8 29, label %c
    i8 30, label %a  i8 31, label %b  i8 32, label %c  i8 33, label %a  i8 34, label %b
    i8 35, label %c  i8 90, label %c  i8 126, label %a  i8 127, label %a
  ]
a:
  br label %join
b:
  br label %join
c:
  ret i8 3
join:
  %r = phi i8 [ 0, %entry ], [ 1, %a ], [ 2, %b ]
  ret i8 %r
}

define i8 @of_i32(i32 %x) {
entry:
  switch i32 %x, label %join [
    i32 -128, label %a  i32 -127, label %a  i32 -126, label %a  i32 -60, label %b  i32 -1, label %c
    i32 0, label %b  i32 20, label %c  i32 21, label %a  i32 22, label %b  i32 23, label %c
    i32 24, label %a  i32 25, label %b  i32 26, label %c  i32 28, label %b  i32 29, label %c
    i32 30, label %a  i32 31, label %b  i32 32, label %c  i32 33, label %a  i32 34, label %b
    i32 35, label %c  i32 90, label %c  i32 126, label %a  i32 127, label %a
  ]
a:
  br label %join
b:
  br label %join
c:
  ret i8 3
join:
  %r = phi i8 [ 0, %entry ], [ 1, %a ], [ 2, %b ]
  ret i8 %r
}

define i8 @of_i128(i128 %x) {
entry:
  switch i128 %x, label %join [
    i128 -128, label %a  i128 -127, label %a  i128 -126, label %a  i128 -60, label %b  i128 -1, label %c
    i128 0, label %b  i128 20, label %c  i128 21, label %a  i128 22, label %b  i128 23, label %c
    i128 24, label %a  i128 25, label %b  i128 26, label %c  i128 28, label %b  i128 29, label %c
    i128 30, label %a  i128 31, label %b  i128 32, label %c  i128 33, label %a  i128 34, label %b
    i128 35, label %c  i128 90, label %c  i128 126, label %a  i128 127, label %a
  ]
a:
  br label %join
b:
  br label %join
c:
  ret i8 3
join:
  %r = phi i8 [ 0, %entry ], [ 1, %a ], [ 2, %b ]
  ret i8 %r
}

define i32 @main() {
entry:
  br label %loop
loop:
  %x = phi i32 [ -128, %entry ], [ %next, %good ]
  %place = getelementptr i8, ptr getelementptr (i8, ptr @expected, i32 128), i32 %x
  %digit = load i8, ptr %place
  %wanted = sub i8 %digit, 48
  %narrow = trunc i32 %x to i8
  %wide = sext i32 %x to i128
  %r8 = call i8 @of_i8(i8 %narrow)
  %r32 = call i8 @of_i32(i32 %x)
  %r128 = call i8 @of_i128(i128 %wide)
  %ok8 = icmp eq i8 %r8, %wanted
  %ok32 = icmp eq i8 %r32, %wanted
  %ok128 = icmp eq i8 %r128, %wanted
  %both = and i1 %ok8, %ok32
  %all = select i1 %both, i1 %ok128, i1 false
  br i1 %all, label %good, label %bad
good:
  %next = add i32 %x, 1
  %more = icmp slt i32 %next, 128
  br i1 %more, label %loop, label %done
bad:
  ret i32 1
done:
  ret i32 0
}
