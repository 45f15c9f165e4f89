; A musttail call jumps, and reuses the caller's argument slots. Each chain below is too long for a stack that grows.
; main returns the number of the first check that fails.
; RUN: gisel -mtriple=lanai -stop-after=delay-slot-filler -simplify-mir %s -o - | FileCheck %s
; RUN: for level in -O0 -O2; do gisel-run -mtriple=lanai $level %s && gisel-run -mtriple=lanai $level -simulate %s || exit 1; done
; RUN: gisel -mtriple=lanai -verify-machineinstrs -verify-semantics -filetype=obj %s -o %t.o && gisel-run %t.o

%pair = type { i32, i32 }
%triple = type { i32, i32, i32 }

@next = global ptr @indirect
@three = constant [4 x i8] c"abc\00"

declare i32 @strlen(ptr)
declare void @exit(i32 inreg)

define i32 @frameless(i32 inreg %n, i32 inreg %sum) {
  ; CHECK-LABEL: name: frameless{{$}}
  ; CHECK-NOT: $fp
  ; CHECK: TAIL_CALL @frameless, implicit $r6, implicit $r7
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %on
out:
  ret i32 %sum
on:
  %m = sub i32 %n, 1
  %more = add i32 %sum, 2
  %r = musttail call i32 @frameless(i32 inreg %m, i32 inreg %more)
  ret i32 %r
}

; The arguments change places, and the frame has a dynamic part.
define i64 @swapped(i32 %n, i64 %a, i64 %b) {
  ; CHECK-LABEL: name: swapped{{$}}
  ; CHECK: hasTailCall: true
  ; CHECK: (store (s32) into %fixed-stack.0
  ; CHECK: $sp = frame-destroy SUB_I_LO $fp, 4
  ; CHECK-NEXT: TAIL_CALL @swapped {
  ; CHECK-NEXT: $fp = frame-destroy LDW_RI $fp, -8, 0
  %size = and i32 %n, 15
  %scratch = alloca i8, i32 %size
  call void @touch(ptr %scratch)
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %on
out:
  ret i64 %a
on:
  %m = sub i32 %n, 1
  %r = musttail call i64 @swapped(i32 %m, i64 %b, i64 %a)
  ret i64 %r
}

define void @touch(ptr %p) {
  ret void
}

; Six words: four in registers, and two on the stack. The result goes through a hidden pointer.
define fastcc %triple @indirect(i32 %n, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) {
  ; CHECK-LABEL: name: indirect{{$}}
  ; CHECK: TAIL_CALLR $r{{[0-9a-z]+}}, implicit $r6, implicit $r7, implicit $r18, implicit $r19
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %on
out:
  %t = insertvalue %triple zeroinitializer, i32 %a, 2
  ret %triple %t
on:
  %m = sub i32 %n, 1
  %callee = load ptr, ptr @next
  %r = musttail call fastcc %triple %callee(i32 %m, i32 %b, i32 %c, i32 %d, i32 %e, i32 %a)
  ret %triple %r
}

; The two copies change places, and the third comes from the frame that ends.
define void @by_value(ptr sret(%pair) %result, ptr byval(%pair) %a, ptr byval(%pair) %b, ptr byval(i32) %count) {
  %local = alloca i32
  %n = load i32, ptr %count
  %done = icmp eq i32 %n, 0
  br i1 %done, label %out, label %on
out:
  %value = load %pair, ptr %a
  store %pair %value, ptr %result
  ret void
on:
  %m = sub i32 %n, 1
  store i32 %m, ptr %local
  musttail call void @by_value(ptr sret(%pair) %result, ptr byval(%pair) %b, ptr byval(%pair) %a, ptr byval(i32) %local)
  ret void
}

define i32 @forward(i32 %x, ...) {
  %y = add i32 %x, 1
  %r = musttail call i32 (i32, ...) @add_next(i32 %y, ...)
  ret i32 %r
}

define i32 @add_next(i32 %x, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %y = va_arg ptr %list, i32
  %r = add i32 %x, %y
  ret i32 %r
}

; Inlined, this call would leave main.
define internal i32 @length(ptr %s) alwaysinline {
  %r = musttail call i32 @strlen(ptr %s)
  ret i32 %r
}

define void @check(i32 %number, i32 %found, i32 %wanted) {
  %is_wrong = icmp ne i32 %found, %wanted
  br i1 %is_wrong, label %wrong, label %right
wrong:
  call void @exit(i32 inreg %number)
  unreachable
right:
  ret void
}

define i32 @main() {
  %a = alloca %pair
  %b = alloca %pair
  %count = alloca i32
  %result = alloca %pair
  %r1 = call i32 @frameless(i32 inreg 3000000, i32 inreg 0)
  call void @check(i32 1, i32 %r1, i32 6000000)
  %r2 = call i64 @swapped(i32 300001, i64 4294967298, i64 12884901892)
  %high = lshr i64 %r2, 32
  %h = trunc i64 %high to i32
  %l = trunc i64 %r2 to i32
  call void @check(i32 2, i32 %h, i32 3)
  call void @check(i32 3, i32 %l, i32 4)
  %r3 = call fastcc %triple @indirect(i32 300004, i32 10, i32 11, i32 12, i32 13, i32 14)
  %e = extractvalue %triple %r3, 2
  call void @check(i32 4, i32 %e, i32 14)
  store %pair { i32 1, i32 2 }, ptr %a
  store %pair { i32 3, i32 4 }, ptr %b
  store i32 300001, ptr %count
  call void @by_value(ptr sret(%pair) %result, ptr byval(%pair) %a, ptr byval(%pair) %b, ptr byval(i32) %count)
  %first = load i32, ptr %result
  %kept = load i32, ptr %a
  call void @check(i32 5, i32 %first, i32 3)
  call void @check(i32 6, i32 %kept, i32 1)
  %r4 = call i32 (i32, ...) @forward(i32 1, i32 40)
  call void @check(i32 7, i32 %r4, i32 42)
  %r5 = call i32 @length(ptr @three)
  call void @check(i32 8, i32 %r5, i32 3)
  ret i32 0
}
