; Where spills go, on Lanai: no register survives a call.
; RUN: gisel -mtriple=lanai -stop-after=regalloc -simplify-mir %s -o - | FileCheck %s
; RUN: %S/Inputs/agree.sh %s -mtriple=lanai

declare void @effect()
declare void @take(i32 inreg)

; The store and the load stay on the way that has the call.
define i32 @on_one_way(i32 inreg %x, i32 inreg %y) {
  ; CHECK-LABEL: name: on_one_way{{$}}
  ; CHECK: bb.0:
  ; CHECK: successors: %bb.1, %bb.2
  ; CHECK: liveins: $r6, $r7
  ; CHECK: SFSUB_F_RR $r7, $r0, implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 6, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.then:
  ; CHECK: SW_RI $r6, %stack.0, 0, 0 :: (store (s32) into %stack.0)
  ; CHECK-NEXT: CALL @effect, csr, implicit-def $rca, implicit $sp, implicit-def $sp
  ; CHECK-NEXT: $r6 = LDW_RI %stack.0, 0, 0 :: (load (s32) from %stack.0)
  ; CHECK: bb.2.done:
  ; CHECK: $rv = OR_I_LO $r6, 0
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %zero = icmp eq i32 %y, 0
  br i1 %zero, label %then, label %done
then:
  call void @effect()
  br label %done
done:
  ret i32 %x
}

define i32 @outside_of_loop(i32 inreg %x) {
  ; CHECK-LABEL: name: outside_of_loop{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r6
  ; CHECK: SW_RI $r6, %stack.0, 0, 0 :: (store (s32) into %stack.0)
  ; CHECK-NEXT: $r3 = SLI 3
  ; CHECK-NEXT: SW_RI $r3, %stack.1, 0, 0 :: (store (s32) into %stack.1)
  ; CHECK: bb.1.loop:
  ; CHECK: CALL @effect, csr, implicit-def $rca, implicit $sp, implicit-def $sp
  ; CHECK-NEXT: $r3 = LDW_RI %stack.1, 0, 0 :: (load (s32) from %stack.1)
  ; CHECK-NEXT: $r3 = SUB_F_I_LO $r3, 1, implicit-def $sr
  ; CHECK-NEXT: SW_RI $r3, %stack.1, 0, 0 :: (store (s32) into %stack.1)
  ; CHECK-NEXT: BRCC %bb.1, 6, implicit $sr
  ; CHECK-NEXT: BT %bb.2
  ; CHECK: bb.2.done:
  ; CHECK: $rv = LDW_RI %stack.0, 0, 0 :: (load (s32) from %stack.0)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @effect()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}

define void @shared_slot(i32 inreg %x) {
  ; CHECK-LABEL: name: shared_slot{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: SW_RI $r6, %stack.0, 0, 0 :: (store (s32) into %stack.0)
  ; CHECK-NEXT: CALL @effect, csr, implicit-def $rca, implicit $sp, implicit-def $sp
  ; CHECK-NEXT: $r6 = LDW_RI %stack.0, 0, 0 :: (load (s32) from %stack.0)
  ; CHECK-NEXT: CALL @take, csr, implicit-def $rca, implicit $sp, implicit-def $sp, implicit $r6
  ; CHECK-NEXT: $r3 = SLI 4096
  ; CHECK-NEXT: $r6 = LDW_RI $r3, 0, 0 :: (volatile load (s32))
  ; CHECK-NEXT: SW_RI $r6, %stack.0, 0, 0 :: (store (s32) into %stack.0)
  ; CHECK-NEXT: CALL @effect, csr, implicit-def $rca, implicit $sp, implicit-def $sp
  ; CHECK-NEXT: $r6 = LDW_RI %stack.0, 0, 0 :: (load (s32) from %stack.0)
  ; CHECK-NEXT: CALL @take, csr, implicit-def $rca, implicit $sp, implicit-def $sp, implicit $r6
  ; CHECK-NEXT: RET implicit $rca
  call void @effect()
  call void @take(i32 inreg %x)
  %y = load volatile i32, ptr inttoptr (i32 4096 to ptr)
  call void @effect()
  call void @take(i32 inreg %y)
  ret void
}

; %x will not survive the call in r6, so it leaves early, and the argument is computed in its place.
define i32 @early_eviction(i32 inreg %x, i32 inreg %y) {
  ; CHECK-LABEL: name: early_eviction{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: SW_RI $r6, %stack.0, 0, 0 :: (store (s32) into %stack.0)
  ; CHECK-NEXT: $r6 = ADD_I_LO $r7, 1
  ; CHECK-NEXT: CALL @take, csr, implicit-def $rca, implicit $sp, implicit-def $sp, implicit $r6
  ; CHECK-NEXT: $rv = LDW_RI %stack.0, 0, 0 :: (load (s32) from %stack.0)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %sum = add i32 %y, 1
  call void @take(i32 inreg %sum)
  ret i32 %x
}
