; Aggregates, initializers, calls beyond the registers, and values that pass through assembly.
; main returns the number of the first check that fails.
; RUN: gisel-run -mtriple=bpfel %s
; RUN: gisel-run -mtriple=lanai %s
; RUN: gisel -mtriple=bpfeb -mcpu=v4 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=lanai -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir

%node = type <{ i8, ptr, [2 x i24] }>

@second = global %node <{ i8 2, ptr null, [2 x i24] [i24 -3, i24 70000] }>
@first = global %node <{ i8 1, ptr @second, [2 x i24] zeroinitializer }>
@inner = alias i24, getelementptr (%node, ptr @second, i32 0, i32 2, i32 1)
@left = constant [9 x i8] c"abcdefgh\80"
@right = constant [9 x i8] c"abcdefgh\01"

define i24 @follow() {
  %head = load %node, ptr @first
  %next = extractvalue %node %head, 1
  %tail = load %node, ptr %next
  %x = extractvalue %node %tail, 2, 0
  %y = load i24, ptr @inner, align 1
  %r = add i24 %x, %y
  ret i24 %r
}

define { i8, i128 } @many(i8 %a, i64 %b, i128 %c, i32 %d, i16 %e, ptr byval(i32) %f) {
  store i32 0, ptr %f
  %wide = zext i16 %e to i128
  %sum = add i128 %c, %wide
  %half = insertvalue { i8, i128 } poison, i8 %a, 0
  %r = insertvalue { i8, i128 } %half, i128 %sum, 1
  ret { i8, i128 } %r
}

; The PHIs of a block change at once, and the callee's store goes to a copy.
define i128 @swap(i32 %turns) {
entry:
  %left = alloca i32
  store i32 %turns, ptr %left
  br label %loop
loop:
  %a = phi { i8, i128 } [ { i8 1, i128 18446744073709551615 }, %entry ], [ %b, %loop ]
  %b = phi { i8, i128 } [ zeroinitializer, %entry ], [ %next, %loop ]
  %x = extractvalue { i8, i128 } %a, 1
  %next = call { i8, i128 } @many(i8 1, i64 2, i128 %x, i32 3, i16 4, ptr byval(i32) %left)
  %count = load i32, ptr %left
  %less = sub i32 %count, 1
  store i32 %less, ptr %left
  %more = icmp ne i32 %less, 0
  br i1 %more, label %loop, label %done
done:
  ret i128 %x
}

define i128 @through_assembly(i8 %small, i128 %wide) {
  %slot = alloca i8
  %pair = call { i128, float } asm "", "=r,=*r,=r,0,1,2"(ptr elementtype(i8) %slot, i128 %wide, i8 %small, float 1.0)
  %x = extractvalue { i128, float } %pair, 0
  %y = load i8, ptr %slot
  %longer = zext i8 %y to i128
  %r = add i128 %x, %longer
  ret i128 %r
}

declare i32 @memcmp(ptr, ptr, i32)

define i32 @order(ptr %a, ptr %b) {
  %difference = call i32 @memcmp(ptr %a, ptr %b, i32 9)
  %r = call i32 @llvm.scmp.i32.i32(i32 %difference, i32 0)
  ret i32 %r
}

define i32 @main() {
  %got1 = call i24 @follow()
  %bad1 = icmp ne i24 %got1, 69997
  %got2 = call i128 @swap(i32 3)
  %bad2 = icmp ne i128 %got2, 18446744073709551619
  %got3 = call i128 @through_assembly(i8 -1, i128 1267650600228229401496703205381)
  %bad3 = icmp ne i128 %got3, 1267650600228229401496703205636
  %got4 = call i32 @order(ptr @left, ptr @right)
  %bad4 = icmp ne i32 %got4, 1
  %got5 = call i32 @order(ptr @right, ptr @left)
  %bad5 = icmp ne i32 %got5, -1
  %got6 = call i32 @order(ptr @left, ptr @left)
  %bad6 = icmp ne i32 %got6, 0
  %first6 = select i1 %bad6, i32 6, i32 0
  %first5 = select i1 %bad5, i32 5, i32 %first6
  %first4 = select i1 %bad4, i32 4, i32 %first5
  %first3 = select i1 %bad3, i32 3, i32 %first4
  %first2 = select i1 %bad2, i32 2, i32 %first3
  %first1 = select i1 %bad1, i32 1, i32 %first2
  ret i32 %first1
}
