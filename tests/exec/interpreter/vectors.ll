; RUN: gisel-run -mtriple=bpfel -entry=cast %s 1,2,3,4 | FileCheck %s --check-prefix=CAST-LITTLE
; RUN: gisel-run -mtriple=bpfeb -entry=cast %s 1,2,3,4 | FileCheck %s --check-prefix=CAST-BIG
; RUN: gisel-run -mtriple=bpfel -entry=first_byte %s 1,2,3,4 | FileCheck %s --check-prefix=BYTE-LITTLE
; RUN: gisel-run -mtriple=lanai -entry=first_byte %s 1,2,3,4 | FileCheck %s --check-prefix=BYTE-BIG
; RUN: gisel-run -mtriple=lanai -entry=lanes %s 10,20,127 2 | FileCheck %s --check-prefix=LANES
; RUN: gisel-run -mtriple=lanai -entry=lanes %s 10,20,30 3 | FileCheck %s --check-prefix=PAST

; Lane 0 is the low bits only on a little-endian machine.
; CAST-LITTLE: s16 17185
; CAST-BIG: s16 4660
define i16 @cast(<4 x i4> %v) {
  %r = bitcast <4 x i4> %v to i16
  ret i16 %r
}

; BYTE-LITTLE: s8 33
; BYTE-BIG: s8 18
define i8 @first_byte(<4 x i4> %v) {
  %p = alloca <4 x i4>
  store <4 x i4> %v, ptr %p
  %r = load i8, ptr %p
  ret i8 %r
}

; These results come back through memory, where poison is merely undefined.
; LANES: <4 x s8> <undefined, 11, 20, undefined>, s8 127, s8 10
; PAST: <4 x s8> <31, 11, 20, undefined>, s8 undefined, s8 10
define { <4 x i8>, i8, i8 } @lanes(<3 x i8> %v, i32 %i) {
  %sum = add nsw <3 x i8> %v, splat (i8 1)
  %mixed = shufflevector <3 x i8> %sum, <3 x i8> %v, <4 x i32> <i32 2, i32 0, i32 4, i32 poison>
  %chosen = extractelement <3 x i8> %v, i32 %i
  %least = call i8 @llvm.vector.reduce.smin.v3i8(<3 x i8> %v)
  %a = insertvalue { <4 x i8>, i8, i8 } poison, <4 x i8> %mixed, 0
  %b = insertvalue { <4 x i8>, i8, i8 } %a, i8 %chosen, 1
  %c = insertvalue { <4 x i8>, i8, i8 } %b, i8 %least, 2
  ret { <4 x i8>, i8, i8 } %c
}

declare i8 @llvm.vector.reduce.smin.v3i8(<3 x i8>)
