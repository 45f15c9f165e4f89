; What a function holds at setjmp is still there after longjmp, though the CFG has no edge back.
; main returns a bit for each function that fails.
; RUN: gisel -mtriple=lanai -stop-after=instruction-select -simplify-mir %s -o %t.mir && FileCheck %s < %t.mir
; RUN: gisel -start-after=instruction-select -verify-machineinstrs -filetype=obj %t.mir -o %t.o && gisel-run %t.o
; RUN: for level in -O0 -O2; do gisel-run -mtriple=lanai $level -simulate %s || exit 1; done

module asm ".text"
module asm "save:"
module asm " ld 0[%sp], %r3\0A st %r3, 0[%r6]\0A add %sp, 4, %r3\0A st %r3, 4[%r6]\0A st %fp, 8[%r6]"
module asm " ld [%sp++], %pc\0A mov 0, %rv\0A nop"
module asm "restore:"
module asm " ld 4[%r6], %sp\0A ld 8[%r6], %fp\0A ld 0[%r6], %pc\0A mov 1, %rv\0A nop"

@state = global [3 x i32] zeroinitializer
@seven = global i32 7
@sink = global i32 0

declare i32 @save(ptr inreg) returns_twice
declare void @restore(ptr inreg) noreturn

define void @step() {
  ret void
}

; %kept seems dead on the way to longjmp, where %other needs a slot.
define i32 @spill_slot() {
  ; CHECK-LABEL: name: spill_slot{{$}}
  ; CHECK: exposesReturnsTwice: true
  %kept = load volatile i32, ptr @seven
  %again = call i32 @save(ptr inreg @state)
  store volatile i32 %kept, ptr @sink
  %first = icmp eq i32 %again, 0
  br i1 %first, label %work, label %out
work:
  %x = load volatile i32, ptr @seven
  %other = add i32 %x, 35
  call void @step()
  store volatile i32 %other, ptr @sink
  call void @restore(ptr inreg @state)
  unreachable
out:
  %r = load volatile i32, ptr @sink
  ret i32 %r
}

; A PHI would share its slot with the value that it starts from.
define i32 @phi_slot() {
entry:
  %kept = load volatile i32, ptr @seven
  %again = call i32 @save(ptr inreg @state)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %loop, label %out
loop:
  %i = phi i32 [ %kept, %entry ], [ %next, %loop ]
  call void @step()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 20
  br i1 %more, label %loop, label %leave
leave:
  call void @restore(ptr inreg @state)
  unreachable
out:
  ret i32 %kept
}

; The lifetimes of the two objects do not overlap in the CFG.
define i32 @stack_objects() {
  ; CHECK-LABEL: name: stack_objects{{$}}
  ; CHECK: id: 0, name: a
  ; CHECK: id: 1, name: b
  %a = alloca i32
  %b = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store volatile i32 7, ptr %a
  %again = call i32 @save(ptr inreg @state)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %work, label %out
work:
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @llvm.lifetime.start.p0(ptr %b)
  store volatile i32 42, ptr %b
  call void @restore(ptr inreg @state)
  unreachable
out:
  %r = load volatile i32, ptr %a
  ret i32 %r
}

; The store reaches the load only through longjmp. Inlined, the function would expose its caller too.
define internal i32 @variable() alwaysinline {
  ; CHECK-LABEL: name: variable{{$}}
  ; CHECK: exposesReturnsTwice: true
  %v = alloca i32
  store i32 1, ptr %v
  %again = call i32 @save(ptr inreg @state)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %work, label %out
work:
  store i32 7, ptr %v
  call void @restore(ptr inreg @state)
  unreachable
out:
  %r = load i32, ptr %v
  ret i32 %r
}

define i32 @bit(i32 %found, i32 %bit) {
  ; CHECK-LABEL: name: bit{{$}}
  ; CHECK-NOT: exposesReturnsTwice: true
  %is_right = icmp eq i32 %found, 7
  %r = select i1 %is_right, i32 0, i32 %bit
  ret i32 %r
}

define i32 @main() {
  %r1 = call i32 @spill_slot()
  %r2 = call i32 @phi_slot()
  %r3 = call i32 @stack_objects()
  %r4 = call i32 @variable()
  %b1 = call i32 @bit(i32 %r1, i32 1)
  %b2 = call i32 @bit(i32 %r2, i32 2)
  %b3 = call i32 @bit(i32 %r3, i32 4)
  %b4 = call i32 @bit(i32 %r4, i32 8)
  %low = or i32 %b1, %b2
  %high = or i32 %b3, %b4
  %r = or i32 %low, %high
  ret i32 %r
}
