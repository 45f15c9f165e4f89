; A function with nothing to do still takes room, or it would have the address of the next.
; RUN: for triple in lanai riscv64; do gisel-run -mtriple=$triple -simulate %s || exit 1; done
; RUN: gisel -mtriple=lanai -stop-after=prologepilog %s -o - | FileCheck %s

define void @never_returns() {
  ; CHECK-LABEL: name: never_returns{{$}}
  ; CHECK: frame-setup SW_RI $fp, $sp
  ; CHECK-LABEL: name: main{{$}}
  unreachable
}

@address = global ptr @never_returns

define i32 @main() {
  %other = load volatile ptr, ptr @address
  %is_same = icmp eq ptr %other, @main
  %status = zext i1 %is_same to i32
  ret i32 %status
}
