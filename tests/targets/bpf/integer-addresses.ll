; An address that the IR computes as an integer is still a pointer to the verifier.
; RUN: for options in -mcpu=v1 -mcpu=v3 -O0; do gisel -mtriple=bpfel $options -verify-machineinstrs %s -o - | FileCheck %s && \
; RUN:   gisel -mtriple=bpfel $options -filetype=obj %s -o %t.o && gisel-run %t.o || exit 1; done

; CHECK-LABEL: context_field:
; CHECK-NOT:   +=
; CHECK:       = *(u8 *)(r1 + 5)
define i8 @context_field(ptr %context) noinline {
  %first = getelementptr i8, ptr %context, i64 2
  %number = ptrtoint ptr %first to i64
  %sum = add i64 %number, 8
  %difference = sub i64 %sum, 6
  %second = inttoptr i64 %difference to ptr
  %field = getelementptr i8, ptr %second, i64 1
  %value = load i8, ptr %field
  ret i8 %value
}

; CHECK-LABEL: index_written_as_or:
; CHECK-NOT:   |=
; CHECK:       exit
define i8 @index_written_as_or(i64 %x) noinline {
  %bytes = alloca i64, align 8
  store i64 u0x0706050403020100, ptr %bytes
  %index = and i64 %x, 3
  %number = ptrtoint ptr %bytes to i64
  %middle = add i64 %number, 4
  %sum = or disjoint i64 %index, %middle
  %element = inttoptr i64 %sum to ptr
  %value = load i8, ptr %element
  ret i8 %value
}

; The pointer may lead into the caller's frame.
; CHECK-LABEL: index_subtracted:
; CHECK:       [[NEGATED:r[0-9]]] = 0
; CHECK:       [[NEGATED]] -= r2
; CHECK-NEXT:  +=
define i8 @index_subtracted(ptr %end, i64 %index) noinline {
  %number = ptrtoint ptr %end to i64
  %difference = sub i64 %number, %index
  %element = inttoptr i64 %difference to ptr
  %value = load i8, ptr %element
  ret i8 %value
}

; A pointer cannot be negated.
; CHECK-LABEL: distance:
; CHECK-NOT:   = 0
; CHECK:       -= r2
define i64 @distance(ptr %end, ptr %start) noinline {
  %left = ptrtoint ptr %end to i64
  %right = ptrtoint ptr %start to i64
  %distance = sub i64 %left, %right
  ret i64 %distance
}

define i32 @main() {
  %bytes = alloca i64, align 8
  store i64 u0x0706050403020100, ptr %bytes
  %end = getelementptr i8, ptr %bytes, i64 8
  %a = call i8 @context_field(ptr %bytes)
  %b = call i8 @index_written_as_or(i64 6)
  %c = call i8 @index_subtracted(ptr %end, i64 1)
  %ab = mul i8 %a, %b
  %abc = mul i8 %ab, %c
  %is_wrong = icmp ne i8 %abc, 210
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
