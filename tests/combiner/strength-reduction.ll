; Addresses that a loop computes from its counter become pointers that step.
; RUN: gisel -mtriple=lanai -stop-after=prelegalizer-combiner -simplify-mir %s -o - | FileCheck %s
; RUN: %S/../codegen/Inputs/agree.sh %s -mtriple=lanai

@table = global [8 x [3 x i16]] zeroinitializer
declare void @effect()

define void @upwards(ptr inreg %words) {
  ; CHECK-LABEL: name: upwards{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:_(p0) = COPY $r6
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 0
  ; CHECK-NEXT: G_BR %bb.1
  ; CHECK: bb.1.loop:
  ; CHECK: [[PHI:%[0-9]+]]:_(s32) = G_PHI [[C]](s32), %bb.0, [[PHI_1:%[0-9]+]](s32), %bb.1
  ; CHECK-NEXT: [[PHI_2:%[0-9]+]]:_(p0) = G_PHI [[COPY]](p0), %bb.0, [[PHI_3:%[0-9]+]](p0), %bb.1
  ; CHECK-NEXT: G_STORE [[PHI]](s32), [[PHI_2]](p0) :: (store (s32) into %ir.word)
  ; CHECK-NEXT: [[C_1:%[0-9]+]]:_(s32) = G_CONSTANT i32 4
  ; CHECK-NEXT: [[PHI_3]]:_(p0) = G_PTR_ADD [[PHI_2]], [[C_1]](s32)
  ; CHECK-NEXT: [[C_2:%[0-9]+]]:_(s32) = G_CONSTANT i32 1
  ; CHECK-NEXT: [[PHI_1]]:_(s32) = G_ADD [[PHI]], [[C_2]]
  ; CHECK-NEXT: [[C_3:%[0-9]+]]:_(s32) = G_CONSTANT i32 8
  ; CHECK-NEXT: [[ICMP:%[0-9]+]]:_(s1) = G_ICMP intpred(ne), [[PHI_1]](s32), [[C_3]]
  ; CHECK-NEXT: G_BRCOND [[ICMP]](s1), %bb.1
  ; CHECK-NEXT: G_BR %bb.2
  ; CHECK: bb.2.done:
  ; CHECK: RET implicit $rca
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %word = getelementptr i32, ptr %words, i32 %i
  store i32 %i, ptr %word
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The address is needed after the loop, which may end early.
define ptr @downwards(i16 inreg %wanted) {
  ; CHECK-LABEL: name: downwards{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:_(s32) = COPY $r6
  ; CHECK-NEXT: [[TRUNC:%[0-9]+]]:_(s16) = G_TRUNC [[COPY]](s32)
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 7
  ; CHECK-NEXT: [[GLOBAL_VALUE:%[0-9]+]]:_(p0) = G_GLOBAL_VALUE @table
  ; CHECK-NEXT: [[C_1:%[0-9]+]]:_(s32) = G_CONSTANT i32 44
  ; CHECK-NEXT: [[PTR_ADD:%[0-9]+]]:_(p0) = G_PTR_ADD [[GLOBAL_VALUE]], [[C_1]](s32)
  ; CHECK-NEXT: G_BR %bb.1
  ; CHECK: bb.1.loop:
  ; CHECK: [[PHI:%[0-9]+]]:_(s32) = G_PHI [[C]](s32), %bb.0, [[PHI_1:%[0-9]+]](s32), %bb.2
  ; CHECK-NEXT: [[PHI_2:%[0-9]+]]:_(p0) = G_PHI [[PTR_ADD]](p0), %bb.0, [[PHI_3:%[0-9]+]](p0), %bb.2
  ; CHECK-NEXT: [[LOAD:%[0-9]+]]:_(s16) = G_LOAD [[PHI_2]](p0) :: (load (s16) from %ir.row)
  ; CHECK-NEXT: [[ICMP:%[0-9]+]]:_(s1) = G_ICMP intpred(eq), [[LOAD]](s16), [[TRUNC]]
  ; CHECK-NEXT: G_BRCOND [[ICMP]](s1), %bb.3
  ; CHECK-NEXT: G_BR %bb.2
  ; CHECK: bb.2.latch:
  ; CHECK: G_STORE [[TRUNC]](s16), [[PHI_2]](p0) :: (store (s16) into %ir.row)
  ; CHECK-NEXT: [[C_2:%[0-9]+]]:_(s32) = G_CONSTANT i32 -2
  ; CHECK-NEXT: [[PHI_1]]:_(s32) = G_ADD [[PHI]], [[C_2]]
  ; CHECK-NEXT: [[C_3:%[0-9]+]]:_(s32) = G_CONSTANT i32 0
  ; CHECK-NEXT: [[ICMP_1:%[0-9]+]]:_(s1) = G_ICMP intpred(sgt), [[PHI_1]](s32), [[C_3]]
  ; CHECK-NEXT: [[C_4:%[0-9]+]]:_(s32) = G_CONSTANT i32 -12
  ; CHECK-NEXT: [[PHI_3]]:_(p0) = G_PTR_ADD [[PHI_2]], [[C_4]](s32)
  ; CHECK-NEXT: G_BRCOND [[ICMP_1]](s1), %bb.1
  ; CHECK-NEXT: G_BR %bb.3
  ; CHECK: bb.3.done:
  ; CHECK: $rv = COPY [[PHI_2]](p0)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
entry:
  br label %loop
loop:
  %i = phi i32 [ 7, %entry ], [ %next, %latch ]
  %row = getelementptr [3 x i16], ptr getelementptr (i8, ptr @table, i32 2), i32 %i
  %found = load i16, ptr %row
  %equal = icmp eq i16 %found, %wanted
  br i1 %equal, label %done, label %latch
latch:
  store i16 %wanted, ptr %row
  %next = add i32 %i, -2
  %more = icmp sgt i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret ptr %row
}

define void @base_changes(ptr inreg %list) {
  ; CHECK-LABEL: name: base_changes{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:_(p0) = COPY $r6
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 0
  ; CHECK-NEXT: G_BR %bb.1
  ; CHECK: bb.1.loop:
  ; CHECK: [[PHI:%[0-9]+]]:_(s32) = G_PHI [[C]](s32), %bb.0, [[PHI_1:%[0-9]+]](s32), %bb.1
  ; CHECK-NEXT: [[PHI_2:%[0-9]+]]:_(p0) = G_PHI [[COPY]](p0), %bb.0, [[PHI_3:%[0-9]+]](p0), %bb.1
  ; CHECK-NEXT: [[C_1:%[0-9]+]]:_(s32) = G_CONSTANT i32 2
  ; CHECK-NEXT: [[SHL:%[0-9]+]]:_(s32) = G_SHL [[PHI]], [[C_1]](s32)
  ; CHECK-NEXT: [[PHI_3]]:_(p0) = G_PTR_ADD [[PHI_2]], [[SHL]](s32)
  ; CHECK-NEXT: G_STORE [[PHI]](s32), [[PHI_3]](p0) :: (store (s32) into %ir.word)
  ; CHECK-NEXT: [[C_2:%[0-9]+]]:_(s32) = G_CONSTANT i32 1
  ; CHECK-NEXT: [[PHI_1]]:_(s32) = G_ADD [[PHI]], [[C_2]]
  ; CHECK-NEXT: [[C_3:%[0-9]+]]:_(s32) = G_CONSTANT i32 4
  ; CHECK-NEXT: [[ICMP:%[0-9]+]]:_(s1) = G_ICMP intpred(ne), [[PHI_1]](s32), [[C_3]]
  ; CHECK-NEXT: G_BRCOND [[ICMP]](s1), %bb.1
  ; CHECK-NEXT: G_BR %bb.2
  ; CHECK: bb.2.done:
  ; CHECK: RET implicit $rca
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %base = phi ptr [ %list, %entry ], [ %word, %loop ]
  %word = getelementptr i32, ptr %base, i32 %i
  store i32 %i, ptr %word
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @calls(ptr inreg %words) {
  ; CHECK-LABEL: name: calls{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:_(p0) = COPY $r6
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 0
  ; CHECK-NEXT: G_BR %bb.1
  ; CHECK: bb.1.loop:
  ; CHECK: [[PHI:%[0-9]+]]:_(s32) = G_PHI [[C]](s32), %bb.0, [[PHI_1:%[0-9]+]](s32), %bb.1
  ; CHECK-NEXT: [[C_1:%[0-9]+]]:_(s32) = G_CONSTANT i32 2
  ; CHECK-NEXT: [[SHL:%[0-9]+]]:_(s32) = G_SHL [[PHI]], [[C_1]](s32)
  ; CHECK-NEXT: [[PTR_ADD:%[0-9]+]]:_(p0) = G_PTR_ADD [[COPY]], [[SHL]](s32)
  ; CHECK-NEXT: G_STORE [[PHI]](s32), [[PTR_ADD]](p0) :: (store (s32) into %ir.word)
  ; CHECK-NEXT: ADJCALLSTACKDOWN 0, 0, implicit-def $sp, implicit $sp
  ; CHECK-NEXT: CALL @effect, csr, implicit-def $rca, implicit $sp, implicit-def $sp
  ; CHECK-NEXT: ADJCALLSTACKUP 0, 0, implicit-def $sp, implicit $sp
  ; CHECK-NEXT: [[C_2:%[0-9]+]]:_(s32) = G_CONSTANT i32 1
  ; CHECK-NEXT: [[PHI_1]]:_(s32) = G_ADD [[PHI]], [[C_2]]
  ; CHECK-NEXT: [[C_3:%[0-9]+]]:_(s32) = G_CONSTANT i32 4
  ; CHECK-NEXT: [[ICMP:%[0-9]+]]:_(s1) = G_ICMP intpred(ne), [[PHI_1]](s32), [[C_3]]
  ; CHECK-NEXT: G_BRCOND [[ICMP]](s1), %bb.1
  ; CHECK-NEXT: G_BR %bb.2
  ; CHECK: bb.2.done:
  ; CHECK: RET implicit $rca
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %word = getelementptr i32, ptr %words, i32 %i
  store i32 %i, ptr %word
  call void @effect()
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
