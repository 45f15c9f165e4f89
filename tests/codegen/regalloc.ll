; Register allocation, on BPF: r0 to r5 do not survive a call, and r6 to r9 do.
; RUN: gisel -mtriple=bpfel -stop-after=regalloc -simplify-mir %s -o - | FileCheck %s
; RUN: %S/Inputs/agree.sh %s -mtriple=bpfel

declare i64 @callee(i64, i64)
declare void @effect()

; The product commutes, and overwrites the source that dies.
define void @two_address(i64 %x, i64 %y, ptr %p) {
  ; CHECK-LABEL: name: two_address{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1, $r2, $r3
  ; CHECK: $r2 = MUL_rr $r2, $r1
  ; CHECK-NEXT: $r1 = SUB_rr $r1, $r2
  ; CHECK-NEXT: STD $r1, $r3, 0 :: (volatile store (s64) into %ir.p)
  ; CHECK-NEXT: RET
  %product = mul i64 %x, %y
  %difference = sub i64 %x, %product
  store volatile i64 %difference, ptr %p
  ret void
}

define i64 @exchanged_arguments(i64 %x, i64 %y) {
  ; CHECK-LABEL: name: exchanged_arguments{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1, $r2
  ; CHECK: $r0 = MOV_rr $r2
  ; CHECK-NEXT: $r2 = MOV_rr $r1
  ; CHECK-NEXT: $r1 = MOV_rr $r0
  ; CHECK-NEXT: JAL @callee, csr, implicit $r11, implicit-def $r11, implicit $r1, implicit $r2, implicit-def $r0
  ; CHECK-NEXT: RET implicit $r0
  %result = call i64 @callee(i64 %y, i64 %x)
  ret i64 %result
}

; The counter keeps its register, and the two PHIs that trade values become a cycle of moves.
define i64 @phis(i64 %x, i64 %y) {
  ; CHECK-LABEL: name: phis{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r1, $r2
  ; CHECK: $r0 = MOV_ri 4
  ; CHECK: bb.1.loop:
  ; CHECK: $r0 = ADD_ri $r0, -1
  ; CHECK-NEXT: JNE_ri $r0, 0, %bb.3
  ; CHECK: bb.2.done:
  ; CHECK: $r0 = MOV_rr $r1
  ; CHECK-NEXT: RET implicit $r0
  ; CHECK: bb.3:
  ; CHECK: $r3 = MOV_rr $r2
  ; CHECK-NEXT: $r2 = MOV_rr $r1
  ; CHECK-NEXT: $r1 = MOV_rr $r3
  ; CHECK-NEXT: JMP %bb.1
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = phi i64 [ %x, %entry ], [ %b, %loop ]
  %b = phi i64 [ %y, %entry ], [ %a, %loop ]
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret i64 %a
}

; The constant is made again after the call, and never stored.
define i64 @rematerialised(i64 %x) {
  ; CHECK-LABEL: name: rematerialised{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1
  ; CHECK: $r2 = LD_imm64 81985529216486895
  ; CHECK-NEXT: JAL @callee, csr, implicit $r11, implicit-def $r11, implicit $r1, implicit $r2, implicit-def $r0
  ; CHECK-NEXT: $r1 = MOV_rr $r0
  ; CHECK-NEXT: $r2 = LD_imm64 81985529216486895
  ; CHECK-NEXT: JAL @callee, csr, implicit $r11, implicit-def $r11, implicit $r1, implicit $r2, implicit-def $r0
  ; CHECK-NEXT: RET implicit $r0
  %first = call i64 @callee(i64 %x, i64 81985529216486895)
  %second = call i64 @callee(i64 %first, i64 81985529216486895)
  ret i64 %second
}

define i64 @constant_before_loop(i64 %x) {
  ; CHECK-LABEL: name: constant_before_loop{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r1
  ; CHECK: $r0 = LD_imm64 5270498306774157605
  ; CHECK: bb.1.loop:
  ; CHECK: $r1 = ADD_rr $r1, $r0
  ; CHECK-NEXT: JSGT_ri $r1, 0, %bb.1
  ; CHECK: bb.2.done:
  ; CHECK: $r0 = MOV_rr $r1
  ; CHECK-NEXT: RET implicit $r0
entry:
  br label %loop
loop:
  %value = phi i64 [ %x, %entry ], [ %next, %loop ]
  %next = add i64 %value, 5270498306774157605
  %more = icmp sgt i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %next
}

; Five values cross each call, so one goes to the stack. The two that do so share a slot.
define void @shared_slot(i64 %a, i64 %b, i64 %c, ptr %p, i64 %e) {
  ; CHECK-LABEL: name: shared_slot{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1, $r2, $r3, $r4, $r5
  ; CHECK: STD $r5, %stack.0, 0 :: (store (s64) into %stack.0)
  ; CHECK-NEXT: $r6 = MOV_rr $r1
  ; CHECK-NEXT: $r7 = MOV_rr $r2
  ; CHECK-NEXT: $r8 = MOV_rr $r3
  ; CHECK-NEXT: $r9 = MOV_rr $r4
  ; CHECK-NEXT: JAL @effect, csr, implicit $r11, implicit-def $r11
  ; CHECK-NEXT: $r5 = LDD %stack.0, 0 :: (load (s64) from %stack.0)
  ; CHECK-NEXT: STD $r5, $r9, 0 :: (volatile store (s64) into %ir.p)
  ; CHECK-NEXT: $r0 = LDD $r9, 0 :: (volatile load (s64) from %ir.p)
  ; CHECK-NEXT: STD $r0, %stack.0, 0 :: (store (s64) into %stack.0)
  ; CHECK-NEXT: JAL @effect, csr, implicit $r11, implicit-def $r11
  ; CHECK-NEXT: STD $r6, $r9, 0 :: (volatile store (s64) into %ir.p)
  ; CHECK-NEXT: STD $r7, $r9, 0 :: (volatile store (s64) into %ir.p)
  ; CHECK-NEXT: STD $r8, $r9, 0 :: (volatile store (s64) into %ir.p)
  ; CHECK-NEXT: $r0 = LDD %stack.0, 0 :: (load (s64) from %stack.0)
  ; CHECK-NEXT: STD $r0, $r9, 0 :: (volatile store (s64) into %ir.p)
  ; CHECK-NEXT: RET
  call void @effect()
  store volatile i64 %e, ptr %p
  %f = load volatile i64, ptr %p
  call void @effect()
  store volatile i64 %a, ptr %p
  store volatile i64 %b, ptr %p
  store volatile i64 %c, ptr %p
  store volatile i64 %f, ptr %p
  ret void
}
