; A branch that its predecessors decide is bypassed, and on Lanai a short if becomes a select.
; RUN: gisel -mtriple=lanai -run-pass=jump-threading,if-conversion %s -o - | FileCheck %s
; RUN: for triple in lanai bpfel bpfeb; do gisel -mtriple=$triple -verify-machineinstrs -verify-semantics -filetype=obj %s -o %t.o \
; RUN:   && gisel-run %t.o && gisel-run -O0 -mtriple=$triple %s || exit 1; done

@effects = global i32 0

; This is how clang leaves a scope. The other phi has to survive the bypass.
; CHECK-LABEL: define i32 @cleanup(
; CHECK-NOT: switch
; CHECK: ret i32
; CHECK-NOT: switch
define i32 @cleanup(i32 %x) noinline {
entry:
  %naive = alloca i32
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %early, label %leave
early:
  store i32 1, ptr @effects
  br label %leave
leave:
  %destination = phi i32 [0, %entry], [1, %early]
  %value = phi i32 [%x, %entry], [5, %early]
  switch i32 %destination, label %return [i32 0, label %continue]
continue:
  store i32 2, ptr @effects
  %doubled = add i32 %value, %value
  ret i32 %doubled
return:
  ret i32 %value
}

; CHECK-LABEL: define i32 @reduce(
; CHECK-NOT: br
; CHECK: select i1 %large, i32 %less, i32 %x
define i32 @reduce(i32 %x) noinline {
entry:
  %naive = alloca i32
  %large = icmp ugt i32 %x, 99
  br i1 %large, label %then, label %join
then:
  %less = add i32 %x, -100
  br label %join
join:
  %result = phi i32 [%x, %entry], [%less, %then]
  ret i32 %result
}

; CHECK-LABEL: define i32 @divide(
; CHECK: br i1
define i32 @divide(i32 %x) noinline {
entry:
  %naive = alloca i32
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %join, label %then
then:
  %quotient = udiv i32 12, %x
  br label %join
join:
  %result = phi i32 [0, %entry], [%quotient, %then]
  ret i32 %result
}

define i32 @main() {
  %a = call i32 @cleanup(i32 -1)
  call void @expect(i32 %a, i32 5)
  %b = call i32 @cleanup(i32 4)
  call void @expect(i32 %b, i32 8)
  %c = call i32 @reduce(i32 123)
  call void @expect(i32 %c, i32 23)
  %d = call i32 @reduce(i32 99)
  call void @expect(i32 %d, i32 99)
  %e = call i32 @divide(i32 0)
  call void @expect(i32 %e, i32 0)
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
