; llc does not remove the empty blocks of an optnone function, and cannot print one that falls through.
; RUN: gisel -mtriple=lanai -stop-after=instruction-select %s -o - | FileCheck %s
; RUN: gisel -mtriple=lanai %s -o - | FileCheck %s --check-prefix=CODE --implicit-check-not=bt
; RUN: gisel-run -mtriple=lanai -simulate %s

define i32 @main() noinline optnone {
  ; CHECK-LABEL: bb.0
  ; CHECK-NOT: BT
  ; CHECK: bb.1.empty:
  ; CHECK: BT %bb.2
  ; CHECK: bb.2.end:
  ; CODE: main:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %empty
empty:
  br label %end
end:
  %status = load i32, ptr %slot
  ret i32 %status
}
