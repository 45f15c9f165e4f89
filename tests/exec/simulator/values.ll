; Arguments and results of any type cross into the simulator as they do into the interpreter.
; RUN: for how in 'bpfel -simulate=false' 'bpfel -mcpu=v1' bpfeb lanai riscv64 riscv64-linux-gnu; do run="gisel-run -simulate -mtriple=$how %s"; { \
; RUN:   $run -entry=narrow -- -3 200 1 && $run -entry=wide 0x10000000000000000000000001 5 && \
; RUN:   $run -entry=many 1 2 3 4 5 6 7 && $run -entry=lanes 1,2,3 && $run -entry=fields 7 && $run -entry=real 1.5 && \
; RUN:   $run -entry=nothing && $run -entry=sorted; $run -entry=leaves; echo "status $?"; } | FileCheck %s || exit 1; done

; CHECK: s32 198
define i32 @narrow(i8 signext %a, i8 zeroext %b, i1 inreg zeroext %c) {
  %x = sext i8 %a to i32
  %y = zext i8 %b to i32
  %z = zext i1 %c to i32
  %sum = add i32 %x, %y
  %all = add i32 %sum, %z
  ret i32 %all
}

; CHECK-NEXT: s160 40564819207303340847894502572064
define i160 @wide(i160 %a, i160 %amount) {
  %shifted = shl i160 %a, %amount
  ret i160 %shifted
}

; CHECK-NEXT: s64 -4
define fastcc i64 @many(i32 %a, i64 %b, i64 %c, i8 %d, i64 %e, i64 %f, i64 %g) {
  %x = sub i64 %b, %c
  %y = sub i64 %e, %f
  %z = sub i64 %e, %g
  %sum = add i64 %x, %y
  %all = add i64 %sum, %z
  ret i64 %all
}

; CHECK-NEXT: <3 x s16> <11, 22, 33>
define <3 x i16> @lanes(<3 x i16> %v) {
  %sum = add <3 x i16> %v, <i16 10, i16 20, i16 30>
  ret <3 x i16> %sum
}

; CHECK-NEXT: s8 -1, s64 7, s16 3
define {i8, i64, i16} @fields(i64 %x) {
  %all = insertvalue {i8, i64, i16} {i8 -1, i64 0, i16 3}, i64 %x, 1
  ret {i8, i64, i16} %all
}

; CHECK-NEXT: s32 6
define i32 @real(double %x) {
  %product = fmul double %x, 4.0
  %whole = fptosi double %product to i32
  ret i32 %whole
}

define void @nothing() {
  ret void
}

@letters = global [6 x i8] c"gisel\00"
declare void @qsort(ptr, ptr, ptr, ptr) ; A size is as wide as a pointer.
declare i32 @puts(ptr)
declare void @exit(i32)

define i32 @compare(ptr %a, ptr %b) {
  %x = load i8, ptr %a
  %y = load i8, ptr %b
  %order = call i32 @llvm.ucmp.i32.i8(i8 %x, i8 %y)
  ret i32 %order
}

; CHECK-NEXT: egils
define void @sorted() {
  call void @qsort(ptr @letters, ptr inttoptr (i32 5 to ptr), ptr inttoptr (i32 1 to ptr), ptr @compare)
  call i32 @puts(ptr @letters)
  ret void
}

; CHECK-NEXT: status 42
define void @leaves() {
  call void @exit(i32 42)
  unreachable
}
