; A large zeroinitializer is stored by a memset, even if it has too many parts to be a value.
; RUN: gisel -mtriple=lanai -stop-after=irtranslator %s -o - | FileCheck %s
; RUN: for triple in lanai bpfel; do gisel -mtriple=$triple -filetype=obj %s -o %t.o && gisel-run %t.o || exit 1; done

; CHECK: G_CONSTANT i32 70000
; CHECK-NEXT: G_MEMSET
; CHECK-NOT: G_STORE
@bytes = global [70001 x i8] zeroinitializer

define void @clear(ptr %p) {
  store [70000 x i8] zeroinitializer, ptr %p
  ret void
}

; CHECK-LABEL: name: main
define i32 @main() {
  %last = getelementptr i8, ptr @bytes, i32 69999
  store i16 257, ptr %last, align 1
  call void @clear(ptr @bytes)
  %cleared = load i8, ptr %last
  %kept = load i8, ptr getelementptr (i8, ptr @bytes, i32 70000)
  %wrong = icmp uge i8 %cleared, %kept
  %status = zext i1 %wrong to i32
  ret i32 %status
}
