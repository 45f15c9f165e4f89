; The jump into a block whose address is taken stays, so that llc labels the block. gisel's own code drops it.
; RUN: gisel -mtriple=bpfel -mcpu=v4 -stop-after=instruction-select %s -o - | FileCheck %s
; RUN: gisel -mtriple=bpfel -mcpu=v4 %s -o - | FileCheck %s --check-prefix=CODE --implicit-check-not=goto
; RUN: gisel-run -mtriple=bpfel -mcpu=v4 -simulate %s

@address = global ptr null

define i32 @main() noinline optnone {
  ; CHECK: JMP %bb.1
  ; CHECK: bb.1.here
  ; CODE: main:
  br label %here
here:
  store ptr blockaddress(@main, %here), ptr @address
  ret i32 0
}
