; A program prints the same on each target, at each generic stage.
; RUN: gisel-run -mtriple=bpfel %s word | FileCheck %s
; RUN: gisel-run -mtriple=bpfeb -mcpu=v1 %s word | FileCheck %s
; RUN: gisel-run -mtriple=lanai %s word | FileCheck %s
; RUN: gisel -mtriple=bpfeb -mcpu=v4 -stop-after=legalizer %s -o %t.mir
; RUN: gisel-run -mcpu=v4 %t.mir word | FileCheck %s
; RUN: gisel -mtriple=lanai -stop-after=regbankselect %s -o %t.mir
; RUN: gisel-run %t.mir word | FileCheck %s

@arguments = constant [10 x i8] c"%d %.3s|\0A\00"
@numbers = constant [20 x i8] c"[%5d|%-4hhx|%lld]\0A\00\00"
@reals = constant [12 x i8] c"%.3f %g %c\0A\00"
@one = constant [6 x i8] c"%lld\0A\00"
@steps = global [2 x ptr] [ptr blockaddress(@hop, %first), ptr blockaddress(@hop, %second)]
@pointer = global ptr @show
@counter = global i32 40

declare i32 @printf(ptr, ...)
declare double @llvm.sqrt.f64(double)
declare void @llvm.va_start.p0(ptr)
declare void @exit(i32)

define void @show(i64 %x) {
  call i32 (ptr, ...) @printf(ptr @one, i64 %x)
  ret void
}

; Deeper than a host's stack would allow.
define i64 @triangle(i64 %n) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %end, label %more
more:
  %m = sub i64 %n, 1
  %rest = call i64 @triangle(i64 %m)
  %sum = add i64 %rest, %n
  ret i64 %sum
end:
  ret i64 0
}

define { i64, i128 } @many(i8 %a, i16 %b, i32 %c, i64 %d, i128 %e, <2 x i16> %f) {
  %lane = extractelement <2 x i16> %f, i32 1
  %difference = sub i16 %lane, %b
  %wide = sext i16 %difference to i64
  %first = insertvalue { i64, i128 } poison, i64 %wide, 0
  %square = mul i128 %e, %e
  %both = insertvalue { i64, i128 } %first, i128 %square, 1
  ret { i64, i128 } %both
}

define i64 @second_of(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %skipped = va_arg ptr %list, i32
  %value = va_arg ptr %list, i64
  ret i64 %value
}

define i64 @hop(i32 %i) {
  %slot = getelementptr ptr, ptr @steps, i32 %i
  %target = load ptr, ptr %slot
  indirectbr ptr %target, [label %first, label %second]
first:
  ret i64 11
second:
  ret i64 22
}

define i64 @choose(i32 %i) {
  switch i32 %i, label %other [i32 0, label %a
                               i32 1, label %b
                               i32 2, label %c
                               i32 3, label %d
                               i32 4, label %b
                               i32 5, label %a]
a:
  ret i64 100
b:
  ret i64 200
c:
  ret i64 300
d:
  ret i64 400
other:
  ret i64 500
}

; The two PHIs swap.
define i64 @fibonacci(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %b = phi i64 [1, %entry], [%sum, %loop]
  %a = phi i64 [0, %entry], [%b, %loop]
  %sum = add i64 %a, %b
  %next = add i32 %i, 1
  %done = icmp eq i32 %i, %n
  br i1 %done, label %end, label %loop
end:
  ret i64 %a
}

define void @print_reals(double %x, i32 %n) {
  %root = call double @llvm.sqrt.f64(double %x)
  %narrow = sitofp i32 %n to float
  %quarter = fdiv float %narrow, 4.0
  %wide = fpext float %quarter to double
  call i32 (ptr, ...) @printf(ptr @reals, double %root, double %wide, i32 33)
  ret void
}

define i32 @main(i32 %argc, ptr %argv) {
; CHECK: 2 wor|
  %slot = getelementptr ptr, ptr %argv, i32 1
  %word = load ptr, ptr %slot
  call i32 (ptr, ...) @printf(ptr @arguments, i32 %argc, ptr %word)
; CHECK-NEXT: [  -42|ff  |-5000000000]
  call i32 (ptr, ...) @printf(ptr @numbers, i32 -42, i32 511, i64 -5000000000)
; CHECK-NEXT: 1.414 -0.75 !
  call void @print_reals(double 2.0, i32 -3)
; CHECK-NEXT: 5000050000
  %triangle = call i64 @triangle(i64 100000)
  %show = load ptr, ptr @pointer
  call void %show(i64 %triangle)
; CHECK-NEXT: -3
; CHECK-NEXT: 9
  %pair = call { i64, i128 } @many(i8 1, i16 10, i32 3, i64 4, i128 12884901888, <2 x i16> <i16 6, i16 7>)
  %difference = extractvalue { i64, i128 } %pair, 0
  call void @show(i64 %difference)
  %square = extractvalue { i64, i128 } %pair, 1
  %high = lshr i128 %square, 64
  %top = trunc i128 %high to i64
  call void @show(i64 %top)
; CHECK-NEXT: 4294967298
  %variadic = call i64 (i32, ...) @second_of(i32 2, i32 5, i64 4294967298)
  call void @show(i64 %variadic)
; CHECK-NEXT: 22
  %hopped = call i64 @hop(i32 1)
  call void @show(i64 %hopped)
; CHECK-NEXT: 400
  %chosen = call i64 @choose(i32 3)
  call void @show(i64 %chosen)
; CHECK-NEXT: 12586269025
  %fibonacci = call i64 @fibonacci(i32 50)
  call void @show(i64 %fibonacci)
; CHECK-NEXT: 42
  atomicrmw add ptr @counter, i32 2 seq_cst
  %exchange = cmpxchg ptr @counter, i32 0, i32 1 seq_cst seq_cst
  %old = extractvalue { i32, i1 } %exchange, 0
  %count = zext i32 %old to i64
  call void @show(i64 %count)
  call void @exit(i32 0)
  unreachable
}
