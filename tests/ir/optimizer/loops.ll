; Loops are rotated, and what does not change in them is hoisted if that cannot fault.
; RUN: gisel -mtriple=lanai -run-pass=sroa,loop-rotate,licm %s -o - | FileCheck %s
; RUN: for triple in lanai bpfel bpfeb; do gisel -mtriple=$triple -verify-machineinstrs -verify-semantics -filetype=obj %s -o %t.o \
; RUN:   && gisel-run %t.o && gisel-run -O0 -mtriple=$triple %s || exit 1; done

@limit = global i32 4
@total = global i32 0

; The division moves behind the guard. @total travels in a phi.
; CHECK-LABEL: define void @accumulate(
; CHECK: load i32, ptr @limit
; CHECK: br i1
; CHECK: udiv i32 %x, %y
; CHECK: load i32, ptr @total
; CHECK: body:
; CHECK-NOT: {{load|udiv}}
; CHECK: store i32 {{.*}}, ptr @total
; CHECK-NOT: load
; CHECK: br i1 {{.*}}, label %body, label %done
define void @accumulate(i32 %x, i32 %y) noinline {
  %i = alloca i32
  store i32 0, ptr %i
  br label %test
test:
  %count = load i32, ptr %i
  %bound = load i32, ptr @limit
  %more = icmp slt i32 %count, %bound
  br i1 %more, label %body, label %done
body:
  %share = udiv i32 %x, %y
  %old = load i32, ptr @total
  %new = add i32 %old, %share
  store i32 %new, ptr @total
  %next = add i32 %count, 1
  store i32 %next, ptr %i
  br label %test
done:
  ret void
}

; Only the product may run without its guard. The header's value is needed after the loop.
; CHECK-LABEL: define i32 @guarded(
; CHECK: mul i32 %y, %y
; CHECK: then:
; CHECK-NEXT: load i32, ptr %p
; CHECK-NEXT: udiv
define i32 @guarded(ptr %p, i32 %y, i32 %n) noinline {
entry:
  %unused = alloca i32
  br label %test
test:
  %sum = phi i32 [0, %entry], [%next, %latch]
  %more = icmp ult i32 %sum, %n
  br i1 %more, label %body, label %done
body:
  %usable = icmp ne i32 %y, 0
  br i1 %usable, label %then, label %latch
then:
  %square = mul i32 %y, %y
  %loaded = load i32, ptr %p
  %quotient = udiv i32 100, %square
  %both = add i32 %loaded, %quotient
  br label %latch
latch:
  %step = phi i32 [3, %body], [%both, %then]
  %next = add i32 %sum, %step
  br label %test
done:
  ret i32 %sum
}

; The store may change the bound.
; CHECK-LABEL: define i32 @aliased(
; CHECK: store i32 0, ptr %p
; CHECK: load i32, ptr @limit
define i32 @aliased(ptr %p) noinline {
entry:
  %unused = alloca i32
  br label %test
test:
  %i = phi i32 [0, %entry], [%next, %body]
  %bound = load i32, ptr @limit
  %more = icmp slt i32 %i, %bound
  br i1 %more, label %body, label %done
body:
  store i32 0, ptr %p
  %next = add i32 %i, 1
  br label %test
done:
  ret i32 %i
}

define i32 @main() {
  call void @accumulate(i32 12, i32 4)
  %a = call i32 @guarded(ptr null, i32 0, i32 7)
  call void @expect(i32 %a, i32 9)
  %b = call i32 @guarded(ptr @limit, i32 5, i32 9)
  call void @expect(i32 %b, i32 16)
  %c = call i32 @aliased(ptr @limit)
  call void @expect(i32 %c, i32 1)
  call void @accumulate(i32 1, i32 0)
  %d = load i32, ptr @total
  call void @expect(i32 %d, i32 12)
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
