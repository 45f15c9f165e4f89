; Before v3 the only atomic addition gives no old value, so it serves for any ordering.
; RUN: gisel -mtriple=bpfel -mcpu=v2 -mattr=+alu32 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s

define void @count(ptr %p, i32 %x) {
  ; CHECK-LABEL: name: count{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1, $w2
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY $w2
  ; CHECK-NEXT: [[XADDW32:%[0-9]+]]:gpr32 = XADDW32 [[COPY]], 0, [[COPY_1]] :: (load store seq_cst (s32) on %ir.p)
  ; CHECK-NEXT: RET
  %old = atomicrmw add ptr %p, i32 %x seq_cst
  ret void
}
