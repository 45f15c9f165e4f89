; A fixup keeps an addend of 32 bits in itself, and a larger one elsewhere. Each must come back unchanged.
; RUN: gisel -mtriple=riscv64 %s -o - | FileCheck %s

; CHECK:      .quad x+2147483647
; CHECK-NEXT: .quad x+2147483648
; CHECK-NEXT: .quad x-2147483647
; CHECK-NEXT: .quad x-2147483648
; CHECK-NEXT: .quad x-2147483649
; CHECK-NEXT: .quad x+4294967296

@x = external global i8
@addresses = global [6 x ptr] [
  ptr getelementptr (i8, ptr @x, i64 2147483647),
  ptr getelementptr (i8, ptr @x, i64 2147483648),
  ptr getelementptr (i8, ptr @x, i64 -2147483647),
  ptr getelementptr (i8, ptr @x, i64 -2147483648),
  ptr getelementptr (i8, ptr @x, i64 -2147483649),
  ptr getelementptr (i8, ptr @x, i64 4294967296)
]
