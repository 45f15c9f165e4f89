; What goes into Lanai's delay slots.
; RUN: gisel -mtriple=lanai -stop-after=delay-slot-filler -simplify-mir %s -o - | FileCheck %s
; RUN: %S/Inputs/agree.sh %s -mtriple=lanai

declare i32 @callee(i32)

define i32 @before_return(i32 inreg %x, i32 inreg %y) {
  ; CHECK-LABEL: name: before_return{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: RET_POP implicit $rca, implicit $rv {
  ; CHECK-NEXT: $r3 = ADD_R $r6, $r7, 0
  ; CHECK-NEXT: $rv = XOR_I_LO $r3, 5
  ; CHECK-NEXT: }
  %sum = add i32 %x, %y
  %result = xor i32 %sum, 5
  ret i32 %result
}

; The return address has been pushed when the slot runs, so the argument's offset grows. RET gets the epilogue.
define i32 @argument(i32 inreg %x) {
  ; CHECK-LABEL: name: argument{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: frame-setup SW_RI $fp, $sp, -4, 64, implicit-def $sp
  ; CHECK-NEXT: $fp = frame-setup ADD_I_LO $sp, 8
  ; CHECK-NEXT: $sp = frame-setup SUB_I_LO $sp, 8
  ; CHECK-NEXT: CALL @callee, csr, implicit-def $rca, implicit $sp, implicit-def $sp, implicit-def $rv {
  ; CHECK-NEXT: SW_RI $r6, $sp, 4, 0 :: (store (s32))
  ; CHECK-NEXT: }
  ; CHECK-NEXT: RET implicit $rca, implicit $rv {
  ; CHECK-NEXT: $sp = frame-destroy ADD_I_LO $fp, 0
  ; CHECK-NEXT: $fp = frame-destroy LDW_RI $fp, -8, 0
  ; CHECK-NEXT: }
  %result = call i32 @callee(i32 %x)
  ret i32 %result
}

; The sum does no harm on the other way. A store would.
define void @from_successor(i32 inreg %x, ptr inreg %p) {
  ; CHECK-LABEL: name: from_successor{{$}}
  ; CHECK: bb.0:
  ; CHECK: successors: %bb.1, %bb.2
  ; CHECK: liveins: $r6, $r7
  ; CHECK: SFSUB_F_RI_LO $r6, 10, implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 5, implicit $sr {
  ; CHECK-NEXT: $r3 = ADD_I_LO $r6, 3
  ; CHECK-NEXT: }
  ; CHECK: bb.1.then:
  ; CHECK: SW_RI $r3, $r7, 0, 0 :: (store (s32) into %ir.p)
  ; CHECK: bb.2.done:
  ; CHECK: RET_POP implicit $rca {
  ; CHECK-NEXT: NOP
  ; CHECK-NEXT: NOP
  ; CHECK-NEXT: }
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %done
then:
  %sum = add i32 %x, 3
  store i32 %sum, ptr %p
  br label %done
done:
  ret void
}

define void @nothing_fits(i32 inreg %x, ptr inreg %p) {
  ; CHECK-LABEL: name: nothing_fits{{$}}
  ; CHECK: bb.0:
  ; CHECK: successors: %bb.1, %bb.2
  ; CHECK: liveins: $r6, $r7
  ; CHECK: SFSUB_F_RI_LO $r6, 10, implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 5, implicit $sr {
  ; CHECK-NEXT: NOP
  ; CHECK-NEXT: }
  ; CHECK: bb.1.then:
  ; CHECK: SW_RI $r6, $r7, 0, 0 :: (store (s32) into %ir.p)
  ; CHECK: bb.2.done:
  ; CHECK: RET_POP implicit $rca {
  ; CHECK-NEXT: NOP
  ; CHECK-NEXT: NOP
  ; CHECK-NEXT: }
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %done
then:
  store i32 %x, ptr %p
  br label %done
done:
  ret void
}

; The other way needs the old value, so the addition takes a condition.
define void @conditional(i32 inreg %x, i32 inreg %y, ptr inreg %p) {
  ; CHECK-LABEL: name: conditional{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: successors: %bb.1, %bb.2
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: SFSUB_F_RI_LO $r6, 10, implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 5, implicit $sr {
  ; CHECK-NEXT: $r6 = ADD_R $r6, $r7, 4, implicit $sr, implicit $r6
  ; CHECK-NEXT: }
  ; CHECK: bb.1.then:
  ; CHECK: SW_RI $r0, $r18, 0, 0 :: (volatile store (s32) into %ir.p)
  ; CHECK: bb.2.done:
  ; CHECK: RET_POP implicit $rca {
  ; CHECK-NEXT: NOP
  ; CHECK-NEXT: SW_RI $r6, $r18, 0, 0 :: (volatile store (s32) into %ir.p)
  ; CHECK-NEXT: }
entry:
  %small = icmp ult i32 %x, 10
  br i1 %small, label %then, label %done
then:
  %sum = add i32 %x, %y
  store volatile i32 0, ptr %p
  br label %done
done:
  %result = phi i32 [ %x, %entry ], [ %sum, %then ]
  store volatile i32 %result, ptr %p
  ret void
}

; The branch runs a copy of the loop's first instruction, and skips the original.
define i32 @copy_of_target(i32 inreg %x) {
  ; CHECK-LABEL: name: copy_of_target{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r6
  ; CHECK: bb.1.loop:
  ; CHECK: $r3 = SL_I $r6, -1
  ; CHECK: bb.2:
  ; CHECK: $r6 = XOR_I_LO $r3, 5
  ; CHECK-NEXT: SFSUB_F_RI_LO $r6, 9, implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 2, implicit $sr {
  ; CHECK-NEXT: $r3 = SL_I $r6, -1
  ; CHECK-NEXT: }
  ; CHECK: bb.3.done:
  ; CHECK: RET_POP implicit $rca, implicit $rv {
  ; CHECK-NEXT: NOP
  ; CHECK-NEXT: $rv = OR_I_LO $r6, 0
  ; CHECK-NEXT: }
entry:
  br label %loop
loop:
  %value = phi i32 [ %x, %entry ], [ %next, %loop ]
  %half = lshr i32 %value, 1
  %next = xor i32 %half, 5
  %more = icmp ugt i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
