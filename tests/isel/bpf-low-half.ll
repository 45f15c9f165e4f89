; Without 32-bit registers two shifts clear the upper half, and a shift to the right joins the second.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s

define i64 @shifted(i64 %x) {
  ; CHECK-LABEL: name: shifted{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; CHECK-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 32
  ; CHECK-NEXT: [[SRL_RI:%[0-9]+]]:gpr = SRL_ri [[SLL_RI]], 35
  ; CHECK-NEXT: $r0 = COPY [[SRL_RI]]
  ; CHECK-NEXT: RET implicit $r0
  %low = and i64 %x, 4294967295
  %r = lshr i64 %low, 3
  ret i64 %r
}
