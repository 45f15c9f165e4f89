; The order of blocks.
; RUN: gisel -mtriple=bpfel -stop-after=block-placement -simplify-mir %s -o - | FileCheck %s
; RUN: %S/Inputs/agree.sh %s -mtriple=bpfel

; The test moves below the body, so a round has one branch.
define i64 @rotated_loop(i64 %x) {
  ; CHECK-LABEL: name: rotated_loop{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r1
  ; CHECK: $r0 = MOV_ri 0
  ; CHECK-NEXT: JMP %bb.2
  ; CHECK: bb.1.body:
  ; CHECK: $r0 = ADD_rr $r0, $r1
  ; CHECK-NEXT: $r1 = SRL_ri $r1, 1
  ; CHECK: bb.2.test:
  ; CHECK: successors: %bb.3, %bb.1
  ; CHECK: JNE_ri $r1, 0, %bb.1
  ; CHECK: bb.3.done:
  ; CHECK: RET implicit $r0
entry:
  br label %test
test:
  %value = phi i64 [ %x, %entry ], [ %half, %body ]
  %sum = phi i64 [ 0, %entry ], [ %more, %body ]
  %zero = icmp eq i64 %value, 0
  br i1 %zero, label %done, label %body
body:
  %more = add i64 %sum, %value
  %half = lshr i64 %value, 1
  br label %test
done:
  ret i64 %sum
}
