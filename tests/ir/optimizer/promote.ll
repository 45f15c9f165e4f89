; Allocas become registers from -O1 up, unless their address matters.
; RUN: gisel -mtriple=lanai -run-pass=sroa,early-cse,jump-threading %s -o - | gisel -start-after=ir-opt -stop-after=irtranslator -simplify-mir -verify-machineinstrs -o - | FileCheck %s
; RUN: gisel -mtriple=lanai -stop-after=irtranslator -O0 %s -o - | FileCheck --check-prefix=O0 %s
; RUN: for triple in lanai bpfel; do gisel-run -mtriple=$triple %s || exit 1; done

; O0-LABEL: name: sum
; O0: G_FRAME_INDEX %stack.0.total

; The temporary needs no phi, as its store dominates its load.
; CHECK-LABEL: name: sum
; CHECK-NOT: G_FRAME_INDEX
; CHECK: bb.1.test:
; CHECK: G_PHI
; CHECK-NEXT: G_PHI
; CHECK-NOT: {{G_PHI|G_LOAD|G_STORE|LIFETIME}}
define i32 @sum(i32 inreg %n) {
entry:
  %total = alloca i32
  %i = alloca i32
  %temporary = alloca i32
  store i32 0, ptr %total
  store i32 %n, ptr %i
  br label %test
test:
  %count = load i32, ptr %i
  %done = icmp eq i32 %count, 0
  br i1 %done, label %end, label %body
body:
  call void @llvm.lifetime.start(ptr %temporary)
  %before = load i32, ptr %total
  store i32 %before, ptr %temporary
  br label %step
step:
  %same = load i32, ptr %temporary
  %after = add i32 %same, %count
  store i32 %after, ptr %total
  %next = sub i32 %count, 1
  store i32 %next, ptr %i
  br label %test
nowhere:
  store i32 9, ptr %total
  br label %end
end:
  %result = load i32, ptr %total
  ret i32 %result
}

; Fields are promoted one by one, and so is what a promoted pointer pointed to.
; CHECK-LABEL: name: fields
; CHECK-NOT: {{G_FRAME_INDEX|G_LOAD|G_STORE}}
define i32 @fields(i32 inreg %x) {
  %pair = alloca {i8, i32}
  %pointer = alloca ptr
  store ptr %pair, ptr %pointer
  %p = load ptr, ptr %pointer
  %second = getelementptr {i8, i32}, ptr %p, i32 0, i32 1
  store i8 3, ptr %p
  store i32 %x, ptr %second
  %again = getelementptr i8, ptr %pair, i32 4
  %y = load i32, ptr %again
  ret i32 %y
}

; CHECK-LABEL: name: needs_memory
; CHECK-NOT: name: {{overlapped|retyped}}
; CHECK: name: indexed
; CHECK: name: volatile
; CHECK: name: merged
; CHECK-NOT: name: plain
define i32 @needs_memory(i32 inreg %i) {
entry:
  %overlapped = alloca i32
  %retyped = alloca i32
  %indexed = alloca [2 x i32]
  %volatile = alloca i32
  %merged = alloca i32
  %plain = alloca i32
  store i32 0, ptr %overlapped
  %byte = getelementptr i8, ptr %overlapped, i32 3
  store i8 1, ptr %byte
  %a = load i32, ptr %overlapped
  store float 1.0, ptr %retyped
  %b = load i32, ptr %retyped
  store i32 1, ptr %indexed
  %element = getelementptr i32, ptr %indexed, i32 %i
  store i32 2, ptr %element
  %c = load i32, ptr %indexed
  store volatile i32 %c, ptr %volatile
  store i32 %b, ptr %plain
  store i32 0, ptr %merged
  %never = icmp eq i32 %i, 5
  br i1 %never, label %other, label %end
other:
  br label %end
end:
  %alias = phi ptr [%merged, %entry], [null, %other]
  store i32 %a, ptr %alias
  %d = load i32, ptr %merged
  %e = load i32, ptr %plain
  %ones = call i32 @llvm.ctpop.i32(i32 %d)
  %f = add i32 %ones, %c
  %g = add i32 %f, %e
  ret i32 %g
}

; CHECK-LABEL: name: untouched
; CHECK: G_STORE
; CHECK: G_LOAD
define i32 @untouched(i32 inreg %x) noinline optnone {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  ret i32 %y
}

; A load is shared with a load or store that nothing may have overwritten since.
; CHECK-LABEL: name: loads
; CHECK: G_LOAD
; CHECK-NOT: G_LOAD
; CHECK: G_STORE
; CHECK: G_LOAD
; CHECK-NOT: G_LOAD
define i32 @loads(ptr inreg %p, ptr inreg %q) {
  %unused = alloca i32
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %c = add i32 %a, %b
  store i32 %c, ptr %q
  %d = load i32, ptr %q
  %e = load i32, ptr %p
  %f = add i32 %d, %e
  ret i32 %f
}

; `a > 0 && (b > 0 || a > 9)`, kept in an int, becomes three branches. Only the result needs a phi.
; CHECK-LABEL: name: threaded
; CHECK-NOT: {{G_PHI|G_ZEXT}}
; CHECK: .end:
; CHECK-NEXT: G_PHI
define i32 @threaded(i32 inreg %a, i32 inreg %b) {
entry:
  %truth = alloca i32
  %first = icmp sgt i32 %a, 0
  store i32 0, ptr %truth
  br i1 %first, label %right, label %test
right:
  %second = icmp sgt i32 %b, 0
  br i1 %second, label %either, label %last
last:
  %third = icmp sgt i32 %a, 9
  %wide = zext i1 %third to i32
  br label %either
either:
  %or = phi i32 [1, %right], [%wide, %last]
  store i32 %or, ptr %truth
  br label %test
test:
  %and = load i32, ptr %truth
  %holds = icmp ne i32 %and, 0
  br i1 %holds, label %yes, label %end
yes:
  br label %end
end:
  %result = phi i32 [%a, %yes], [100, %test]
  ret i32 %result
}

define void @expect(i32 %got, i32 %wanted) {
  %same = icmp eq i32 %got, %wanted
  br i1 %same, label %good, label %bad
good:
  ret void
bad:
  call void @llvm.trap()
  unreachable
}

@cell = global i32 3

define i32 @main() {
  %1 = call i32 @sum(i32 10)
  call void @expect(i32 %1, i32 55)
  %2 = call i32 @fields(i32 7)
  call void @expect(i32 %2, i32 7)
  %3 = call i32 @needs_memory(i32 0)
  call void @expect(i32 %3, i32 u0x3f800003)
  %4 = call i32 @loads(ptr @cell, ptr @cell)
  call void @expect(i32 %4, i32 12)
  %5 = call i32 @threaded(i32 0, i32 1)
  call void @expect(i32 %5, i32 100)
  %6 = call i32 @threaded(i32 2, i32 1)
  call void @expect(i32 %6, i32 2)
  %7 = call i32 @threaded(i32 2, i32 0)
  call void @expect(i32 %7, i32 100)
  %8 = call i32 @threaded(i32 12, i32 0)
  call void @expect(i32 %8, i32 12)
  ret i32 0
}
