; A load is redundant unless a write on some path to it may alias it.
; RUN: gisel -mtriple=lanai -run-pass=gvn %s -o - | FileCheck %s
; RUN: for triple in lanai bpfel bpfeb; do gisel -mtriple=$triple -verify-machineinstrs -verify-semantics -filetype=obj %s -o %t.o \
; RUN:   && gisel-run %t.o && gisel-run -O0 -mtriple=$triple %s || exit 1; done

@g = global i32 1
@h = global i32 2

; CHECK-LABEL: define i32 @across_a_join(
; CHECK: store i32 %x, ptr @g
; CHECK: join:
; CHECK-NEXT: %changed = load i32, ptr @h
; CHECK-NEXT: add i32 %x, %changed
define i32 @across_a_join(i32 %x, i1 %c) noinline {
  %naive = alloca i32
  store i32 %x, ptr @g
  store i32 %x, ptr @h
  br i1 %c, label %then, label %join
then:
  store i32 7, ptr @h
  br label %join
join:
  %kept = load i32, ptr @g
  %changed = load i32, ptr @h
  %sum = add i32 %kept, %changed
  ret i32 %sum
}

; CHECK-LABEL: define i32 @fields(
; CHECK: %a = load
; CHECK-NOT: %b = load
; CHECK: %c = load
define i32 @fields(ptr %p, ptr %q) noinline {
  %naive = alloca i32
  %a = load i32, ptr %p
  %next = getelementptr i32, ptr %p, i32 1
  store i32 %a, ptr %next
  %b = load i32, ptr %p
  store i32 9, ptr %q
  %c = load i32, ptr %p
  %sum = add i32 %b, %c
  ret i32 %sum
}

; The store comes later in the text, but reaches the load round the loop.
; CHECK-LABEL: define i32 @round_a_loop(
; CHECK: %seen = load i32, ptr @g
define i32 @round_a_loop() noinline {
  %naive = alloca i32
  store i32 0, ptr @g
  br label %loop
loop:
  %seen = load i32, ptr @g
  %next = add i32 %seen, 1
  store i32 %next, ptr @g
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %seen
}

@two = global [2 x i32] [i32 4, i32 0]

define i32 @main() {
  %a = call i32 @across_a_join(i32 3, i1 true)
  call void @expect(i32 %a, i32 10)
  %b = call i32 @fields(ptr @two, ptr @two)
  call void @expect(i32 %b, i32 13)
  %c = call i32 @round_a_loop()
  call void @expect(i32 %c, i32 2)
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
