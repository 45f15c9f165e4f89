; Structs move to registers even if they are set, copied, stored whole or read as another type.
; RUN: gisel -mtriple=lanai -run-pass=sroa %s -o - | FileCheck %s
; RUN: for triple in lanai bpfel bpfeb; do gisel -mtriple=$triple -verify-machineinstrs -verify-semantics -filetype=obj %s -o %t.o \
; RUN:   && gisel-run %t.o && gisel-run -O0 -mtriple=$triple %s || exit 1; done

%pair = type {i32, i32}
@initial = private constant %pair {i32 5, i32 6}

; CHECK-LABEL: define i32 @copied(
; CHECK-NOT: {{alloca|load|store|call}}
; CHECK: add i32 %x, 6
; CHECK-NOT: {{alloca|load|store|call}}
define i32 @copied(i32 %x) noinline {
  %a = alloca %pair
  %b = alloca %pair
  call void @llvm.memcpy.p0.p0.i32(ptr %a, ptr @initial, i32 8, i1 false)
  store i32 %x, ptr %a
  call void @llvm.memcpy.p0.p0.i32(ptr %b, ptr %a, i32 8, i1 false)
  %second = getelementptr %pair, ptr %b, i32 0, i32 1
  %p = load i32, ptr %b
  %q = load i32, ptr %second
  %sum = add i32 %p, %q
  ret i32 %sum
}

; CHECK-LABEL: define i32 @set(
; CHECK-NEXT: :
; CHECK-NEXT: ret i32 16843009
define i32 @set() noinline {
  %a = alloca %pair
  store %pair zeroinitializer, ptr %a
  %second = getelementptr %pair, ptr %a, i32 0, i32 1
  call void @llvm.memset.p0.i32(ptr %second, i8 1, i32 4, i1 false)
  %whole = load %pair, ptr %a
  %p = extractvalue %pair %whole, 0
  %q = extractvalue %pair %whole, 1
  %sum = add i32 %p, %q
  ret i32 %sum
}

; A struct that travels as one integer is joined and split again, which cancels out in either byte order.
; CHECK-LABEL: define i32 @coerced(
; CHECK-NEXT: :
; CHECK-NEXT: %difference = sub i32 %x, %y
define i32 @coerced(i32 %x, i32 %y) noinline {
  %a = alloca %pair
  %b = alloca %pair
  %a1 = getelementptr i8, ptr %a, i32 4
  %b1 = getelementptr i8, ptr %b, i32 4
  store i32 %x, ptr %a
  store i32 %y, ptr %a1
  %bits = load i64, ptr %a
  store i64 %bits, ptr %b
  %p = load i32, ptr %b
  %q = load i32, ptr %b1
  %difference = sub i32 %p, %q
  ret i32 %difference
}

; The two sides of the memmove overlap, and memory outside is written piece by piece.
; CHECK-LABEL: define void @shifted(
; CHECK-NOT: {{alloca|call}}
; CHECK: ret void
define void @shifted(ptr %p) noinline {
  %a = alloca [3 x i32]
  %a1 = getelementptr i8, ptr %a, i32 4
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %a, ptr align 4 %p, i32 12, i1 false)
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %a1, ptr align 4 %a, i32 8, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %p, ptr align 4 %a, i32 12, i1 false)
  ret void
}

; CHECK-LABEL: define i32 @volatile_copy(
; CHECK: alloca
define i32 @volatile_copy() noinline {
  %a = alloca %pair
  call void @llvm.memcpy.p0.p0.i32(ptr %a, ptr @initial, i32 8, i1 true)
  %p = load i32, ptr %a
  ret i32 %p
}

@three = global [3 x i32] [i32 1, i32 2, i32 3]

define i32 @main() {
  %a = call i32 @copied(i32 10)
  call void @expect(i32 %a, i32 16)
  %b = call i32 @set()
  call void @expect(i32 %b, i32 16843009)
  %c = call i32 @coerced(i32 9, i32 2)
  call void @expect(i32 %c, i32 7)
  call void @shifted(ptr @three)
  %d = load i32, ptr getelementptr (i8, ptr @three, i32 8)
  call void @expect(i32 %d, i32 2)
  %e = call i32 @volatile_copy()
  call void @expect(i32 %e, i32 5)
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
