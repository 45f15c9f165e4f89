; The frames that the description's `frame` gives. main returns a bit for each function that fails.
; RUN: gisel -mtriple=riscv64-linux-gnu -verify-machineinstrs %s -o - | grep -v '\.cfi' | FileCheck %s
; RUN: for level in -O0 -O2; do gisel-run -mtriple=riscv64-linux-gnu $level -simulate %s || exit 1; done
; RUN: echo 'define void @f() { %%a = alloca [3000000000 x i8]  store volatile i8 0, ptr %%a  ret void }' > huge.ll
; RUN: not gisel -mtriple=riscv64 huge.ll -o - 2>&1 | FileCheck %s --check-prefix=HUGE
; HUGE: the stack frame takes 3000000016 bytes, and the limit is

@sink = global ptr null

; CHECK-LABEL: leaf:
; CHECK-NOT: sp
; CHECK: ret
define i64 @leaf(i64 %x) noinline {
  %y = add i64 %x, 1
  ret i64 %y
}

; Overwrites every callee-saved register that the functions below could use.
define void @scramble() noinline {
  call void asm sideeffect "li s1, 0\0Ali s2, 0\0Ali s3, 0\0Afmv.d.x fs0, zero", "~{x9},~{x18},~{x19},~{f8}"()
  ret void
}

; CHECK-LABEL: early_return:
; CHECK-NOT: sp
; CHECK: {{beqz|bnez}} a0
; CHECK: addi sp, sp, -32
; CHECK-NEXT: sd ra, 24(sp)
; CHECK-NEXT: sd s0, 16(sp)
; CHECK-NEXT: fsd fs0, 8(sp)
; CHECK: call scramble
define i64 @early_return(i64 %x, double %d) noinline {
  %is_zero = icmp eq i64 %x, 0
  br i1 %is_zero, label %done, label %work
work:
  call void @scramble()
  %n = fptosi double %d to i64
  %sum = add i64 %x, %n
  br label %done
done:
  %result = phi i64 [ 7, %0 ], [ %sum, %work ]
  ret i64 %result
}

; The load may read the array, so the frame lasts until after it.
; CHECK-LABEL: escapes:
; CHECK: ld a0, 0(
; CHECK: addi sp, sp, 16
define i64 @escapes(i64 %x, ptr %other) noinline {
  %a = alloca i64
  %is_zero = icmp eq i64 %x, 0
  br i1 %is_zero, label %done, label %work
work:
  store volatile i64 %x, ptr %a
  br label %done
done:
  %p = phi ptr [ %other, %0 ], [ %a, %work ]
  %result = load volatile i64, ptr %p
  ret i64 %result
}

; The much-used object lies near sp. The two accesses to the other share their base.
; CHECK-LABEL: large:
; CHECK: addi sp, sp, -16
; CHECK-NEXT: sd ra, 8(sp)
; CHECK: add sp, sp, ra
; CHECK-NEXT: sd a0, 8(sp)
; CHECK: add ra, sp, ra
; CHECK-NEXT: sd a0, {{.*}}(ra)
; CHECK-NEXT: ld {{.*}}(ra)
define i64 @large(i64 %x) noinline {
  %often = alloca [10000 x i64]
  %seldom = alloca [20000 x i64]
  store volatile i64 %x, ptr %often
  store volatile i64 %x, ptr %seldom
  %a = load volatile i64, ptr %seldom
  %b = load volatile i64, ptr %often
  %sum = add i64 %a, %b
  ret i64 %sum
}

define i64 @ninth(i64, i64, i64, i64, i64, i64, i64, i64, i64 %last) noinline {
  ret i64 %last
}

; The call's argument must not land in the allocation, and all three alignments must hold.
; CHECK-LABEL: dynamic:
; CHECK: addi s0, sp,
; CHECK: addi sp, sp, -16
; CHECK: call ninth
; CHECK: addi sp, sp, 16
; CHECK: addi sp, s0, -
define i64 @dynamic(i64 %n) noinline {
  %fixed = alloca i64, align 128
  %saved = call ptr @llvm.stacksave()
  %wide = alloca i8, i64 %n, align 256
  %plain = alloca i8, i64 %n
  store volatile i64 40, ptr %plain
  %two = call i64 @ninth(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 2)
  %forty = load volatile i64, ptr %plain
  %m1 = call i64 @misalignment(ptr %fixed, i64 127)
  %m2 = call i64 @misalignment(ptr %wide, i64 255)
  %m3 = call i64 @misalignment(ptr %plain, i64 15)
  call void @llvm.stackrestore(ptr %saved)
  %a = add i64 %forty, %two
  %b = add i64 %a, %m1
  %c = add i64 %b, %m2
  %d = add i64 %c, %m3
  ret i64 %d
}

define i64 @misalignment(ptr %p, i64 %mask) noinline {
  %address = ptrtoint ptr %p to i64
  %low = and i64 %address, %mask
  ret i64 %low
}

define ptr @callers_frame() noinline {
  %frame = call ptr @llvm.frameaddress(i32 1)
  ret ptr %frame
}

; CHECK-LABEL: frame_record:
; CHECK: sd ra, 8(sp)
; CHECK-NEXT: sd s0, 0(sp)
; CHECK-NEXT: addi s0, sp, 16
define i1 @frame_record() noinline "frame-pointer"="all" {
  %seen = call ptr @callers_frame()
  %own = call ptr @llvm.frameaddress(i32 0)
  %same = icmp eq ptr %seen, %own
  ret i1 %same
}

; CHECK-LABEL: keeps_frame_pointer:
; CHECK: addi s0, sp, 16
define void @keeps_frame_pointer() "frame-pointer"="all" {
  ret void
}

define i32 @note(i32 %failures, i64 %found, i64 %wanted) noinline {
  %differs = icmp ne i64 %found, %wanted
  %bit = zext i1 %differs to i32
  %shifted = shl i32 %failures, 1
  %all = or i32 %shifted, %bit
  ret i32 %all
}

define i32 @main() {
  %r1 = call i64 @early_return(i64 0, double 1.0)
  %f1 = call i32 @note(i32 0, i64 %r1, i64 7)
  %r2 = call i64 @early_return(i64 30, double 4.0)
  %f2 = call i32 @note(i32 %f1, i64 %r2, i64 34)
  %r3 = call i64 @escapes(i64 9, ptr @sink)
  %f3 = call i32 @note(i32 %f2, i64 %r3, i64 9)
  %r4 = call i64 @large(i64 21)
  %f4 = call i32 @note(i32 %f3, i64 %r4, i64 42)
  %r5 = call i64 @dynamic(i64 8)
  %f5 = call i32 @note(i32 %f4, i64 %r5, i64 42)
  %same = call i1 @frame_record()
  %r6 = zext i1 %same to i64
  %f6 = call i32 @note(i32 %f5, i64 %r6, i64 1)
  ret i32 %f6
}
