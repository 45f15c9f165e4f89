; Loads and stores that step their base.
; RUN: gisel -mtriple=lanai -stop-after=late-peephole-opt -simplify-mir %s -o - | FileCheck %s
; RUN: %S/Inputs/agree.sh %s -mtriple=lanai

define void @after(ptr inreg %to, ptr inreg %from) {
  ; CHECK-LABEL: name: after{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: bb.1.loop:
  ; CHECK: $r3 = LDBz_RI $r7, 1, 128, implicit-def $r7 :: (load (s8) from %ir.q)
  ; CHECK-NEXT: STB_RI $r3, $r6, 1, 128, implicit-def $r6 :: (store (s8) into %ir.p)
  ; CHECK-NEXT: SFSUB_F_RI_LO $r3, 100, implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.1, 2, implicit $sr
  ; CHECK-NEXT: BT %bb.2
  ; CHECK: bb.2.done:
  ; CHECK: RET_POP implicit $rca
entry:
  br label %loop
loop:
  %p = phi ptr [ %to, %entry ], [ %p.next, %loop ]
  %q = phi ptr [ %from, %entry ], [ %q.next, %loop ]
  %byte = load i8, ptr %q
  store i8 %byte, ptr %p
  %p.next = getelementptr i8, ptr %p, i32 1
  %q.next = getelementptr i8, ptr %q, i32 1
  %more = icmp ugt i8 %byte, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @before(ptr inreg %end) {
  ; CHECK-LABEL: name: before{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r6
  ; CHECK: bb.1.loop:
  ; CHECK: $r3 = LDW_RI $r6, -4, 64, implicit-def $r6 :: (load (s32) from %ir.p.next)
  ; CHECK-NEXT: SFSUB_F_RI_LO $r3, 5, implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.1, 14, implicit $sr
  ; CHECK-NEXT: BT %bb.2
  ; CHECK: bb.2.done:
  ; CHECK: RET_POP implicit $rca
entry:
  br label %loop
loop:
  %p = phi ptr [ %end, %entry ], [ %p.next, %loop ]
  %p.next = getelementptr i32, ptr %p, i32 -1
  %word = load i32, ptr %p.next
  %more = icmp sgt i32 %word, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The offset of a byte has only 10 bits.
define void @too_far(ptr inreg %from) {
  ; CHECK-LABEL: name: too_far{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r6
  ; CHECK: bb.1.loop:
  ; CHECK: $r3 = LDBz_RI $r6, 0, 0 :: (load (s8) from %ir.p)
  ; CHECK-NEXT: $r6 = ADD_I_LO $r6, 512
  ; CHECK-NEXT: SFSUB_F_RI_LO $r3, 100, implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.1, 2, implicit $sr
  ; CHECK-NEXT: BT %bb.2
  ; CHECK: bb.2.done:
  ; CHECK: RET_POP implicit $rca
entry:
  br label %loop
loop:
  %p = phi ptr [ %from, %entry ], [ %p.next, %loop ]
  %byte = load i8, ptr %p
  %p.next = getelementptr i8, ptr %p, i32 512
  %more = icmp ugt i8 %byte, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
