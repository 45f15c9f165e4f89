; `!prof` weights, as from __builtin_expect, become probabilities. The rare way then pays for the jump.
; RUN: gisel -mtriple=bpfel -stop-after=irtranslator -simplify-mir %s -o - | FileCheck %s
; RUN: gisel -mtriple=bpfel %s -o - | FileCheck %s --check-prefix=PLACED
; RUN: %S/Inputs/agree.sh %s -mtriple=bpfel
; RUN: %S/Inputs/agree.sh %s -mtriple=lanai

; CHECK-LABEL: name: unlikely{{$}}
; CHECK: successors: %bb.1(0x0010{{....}}), %bb.2(0x7fef{{....}})
; PLACED-LABEL: unlikely:
; PLACED: *= 11
; PLACED-NOT: goto
; PLACED: exit
; PLACED: *= 77
define i32 @unlikely(i32 %x) {
entry:
  %small = icmp ult i32 %x, 3
  br i1 %small, label %rare, label %usual, !prof !0
rare:
  %product = mul i32 %x, 77
  br label %done
usual:
  %other = mul i32 %x, 11
  br label %done
done:
  %value = phi i32 [ %other, %usual ], [ %product, %rare ]
  %result = xor i32 %value, 5
  ret i32 %result
}

; Each of the two branches takes half of the weight of %no: 1 in 4, and then 1 in 3.
; CHECK-LABEL: name: chain{{$}}
; CHECK: successors: %bb.1(0x{{5f|60}}{{.*}}), %bb.3(0x{{1f|20}}{{.*}})
; CHECK: successors: %bb.2(0x55{{.*}}), %bb.3(0x2a{{.*}})
define i32 @chain(i32 %x) {
  %above = icmp ugt i32 %x, 1
  %other = icmp ne i32 %x, 7
  %both = and i1 %above, %other
  br i1 %both, label %yes, label %no, !prof !1
yes:
  ret i32 %x
no:
  ret i32 9
}

; CHECK-LABEL: name: cases{{$}}
; CHECK: successors: %bb.2(0x{{0f|10}}{{.*}}), %bb.1(0x{{6f|70}}{{.*}})
; CHECK: successors: %bb.3(0x6d{{.*}}), %bb.4(0x12{{.*}})
define i32 @cases(i32 %x) {
  switch i32 %x, label %other [ i32 1, label %one
                                i32 7, label %seven ], !prof !2
one:
  ret i32 10
seven:
  ret i32 20
other:
  ret i32 30
}

; CHECK-LABEL: name: too_many{{$}}
; CHECK-NOT: (0x
define i32 @too_many(i32 %x) {
  %small = icmp ult i32 %x, 3
  br i1 %small, label %yes, label %no, !prof !2
yes:
  ret i32 %x
no:
  ret i32 9
}

!0 = !{!"branch_weights", !"expected", i32 1, i32 2000}
!1 = !{!"branch_weights", i32 -2147483648, i32 -2147483648}
!2 = !{!"branch_weights", i32 100, i32 100, i32 600}
