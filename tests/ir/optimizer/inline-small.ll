; In IR from a naive front end, small functions are inlined without being asked.
; RUN: gisel -mtriple=lanai -run-pass=inline %s -o - | FileCheck %s
; RUN: for triple in lanai bpfel bpfeb; do gisel -mtriple=$triple -verify-machineinstrs -verify-semantics -filetype=obj %s -o %t.o \
; RUN:   && gisel-run %t.o && gisel-run -O0 -mtriple=$triple %s || exit 1; done

; CHECK: define available_externally i32 @small(
define internal i32 @small(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  %z = add i32 %y, 1
  ret i32 %z
}

; An optnone function calls it, so it needs code.
; CHECK: define internal i32 @shared(
define internal i32 @shared(i32 %x) {
  %y = mul i32 %x, 3
  ret i32 %y
}

define weak i32 @replaceable(i32 %x) {
  ret i32 %x
}

define internal i32 @forbidden(i32 %x) noinline {
  ret i32 %x
}

define internal i32 @large_frame(i32 %x) {
  %buffer = alloca [300 x i8]
  store volatile i32 %x, ptr %buffer
  ret i32 %x
}

; CHECK-LABEL: define i32 @unoptimized(
; CHECK-NEXT: call i32 @shared(
define i32 @unoptimized(i32 %x) noinline optnone {
  %y = call i32 @shared(i32 %x)
  ret i32 %y
}

; CHECK-LABEL: define i32 @main(
; CHECK-NOT: call i32 @{{small|shared}}
; CHECK: call i32 @replaceable(
; CHECK-NEXT: call i32 @forbidden(
; CHECK-NEXT: call i32 @large_frame(
define i32 @main() {
  %a = call i32 @small(i32 1)
  %b = call i32 @small(i32 %a)
  %c = call i32 @shared(i32 %b)
  %d = call i32 @replaceable(i32 %c)
  %e = call i32 @forbidden(i32 %d)
  %f = call i32 @large_frame(i32 %e)
  %g = call i32 @unoptimized(i32 %f)
  call void @expect(i32 %g, i32 27)
  ret i32 0
}

define void @expect(i32 %got, i32 %wanted) noinline {
  %same = icmp eq i32 %got, %wanted
  br i1 %same, label %good, label %bad
good:
  ret void
bad:
  call void @abort()
  unreachable
}

declare void @abort()

; A local function that is called once is inlined even if it is not small. In optimized IR nothing is, nor is an
; external function under -fsemantic-interposition.
; RUN: %python -c "print('define internal void @long(ptr %q) {'); print('store volatile i8 0, ptr %q\n' * 50, 'ret void }')" > %t.ll
; RUN: echo 'define void @caller(ptr %q) { call void @long(ptr %q) ret void }' >> %t.ll
; RUN: gisel -mtriple=lanai %t.ll -o - | grep '^long:'
; RUN: cat %s %t.ll | gisel -mtriple=lanai -o - | not grep '^long:'
; RUN: (sed 's/internal i32 @small/i32 @small/' %s; echo '!llvm.module.flags = !{!0} !0 = !{i32 1, !"SemanticInterposition", i32 1}') \
; RUN:   | gisel -mtriple=lanai -stop-after=irtranslator -o - | grep 'CALL @small'
