; RUN: gisel -mtriple=bpfel -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s

%record = type { i8, i32, [4 x i16] }

@counter = global %record zeroinitializer

; The constant part of an address comes last.
define ptr @element(ptr %p, i32 %i) {
  ; CHECK-LABEL: name: element{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1, $w2
  ; CHECK: [[COPY:%[0-9]+]]:_(p0) = COPY $r1
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:_(s32) = COPY $w2
  ; CHECK-NEXT: [[SEXT:%[0-9]+]]:_(s64) = G_SEXT [[COPY_1]](s32)
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s64) = G_CONSTANT i64 1
  ; CHECK-NEXT: [[SHL:%[0-9]+]]:_(s64) = G_SHL [[SEXT]], [[C]](s64)
  ; CHECK-NEXT: [[PTR_ADD:%[0-9]+]]:_(p0) = G_PTR_ADD [[COPY]], [[SHL]](s64)
  ; CHECK-NEXT: [[C_1:%[0-9]+]]:_(s64) = G_CONSTANT i64 24
  ; CHECK-NEXT: [[PTR_ADD_1:%[0-9]+]]:_(p0) = G_PTR_ADD [[PTR_ADD]], [[C_1]](s64)
  ; CHECK-NEXT: $r0 = COPY [[PTR_ADD_1]](p0)
  ; CHECK-NEXT: RET implicit $r0
  %q = getelementptr inbounds %record, ptr %p, i64 1, i32 2, i32 %i
  ret ptr %q
}

; An aggregate is a register for each leaf.
define void @aggregate(ptr %p, i8 %x) {
  ; CHECK-LABEL: name: aggregate{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1, $w2
  ; CHECK: [[COPY:%[0-9]+]]:_(p0) = COPY $r1
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:_(s32) = COPY $w2
  ; CHECK-NEXT: [[TRUNC:%[0-9]+]]:_(s8) = G_TRUNC [[COPY_1]](s32)
  ; CHECK-NEXT: [[LOAD:%[0-9]+]]:_(s8) = G_LOAD [[COPY]](p0) :: (load (s8) from %ir.p, align 8)
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s64) = G_CONSTANT i64 8
  ; CHECK-NEXT: [[PTR_ADD:%[0-9]+]]:_(p0) = G_PTR_ADD [[COPY]], [[C]](s64)
  ; CHECK-NEXT: [[LOAD_1:%[0-9]+]]:_(s64) = G_LOAD [[PTR_ADD]](p0) :: (load (s64) from %ir.p + 8)
  ; CHECK-NEXT: G_STORE [[TRUNC]](s8), [[COPY]](p0) :: (store (s8) into %ir.p, align 8)
  ; CHECK-NEXT: G_STORE [[LOAD_1]](s64), [[PTR_ADD]](p0) :: (store (s64) into %ir.p + 8)
  ; CHECK-NEXT: RET
  %old = load { i8, i64 }, ptr %p
  %new = insertvalue { i8, i64 } %old, i8 %x, 0
  store { i8, i64 } %new, ptr %p
  ret void
}

define i64 @constant_expression() {
  ; CHECK-LABEL: name: constant_expression{{$}}
  ; CHECK: bb.0:
  ; CHECK: [[GLOBAL_VALUE:%[0-9]+]]:_(p0) = G_GLOBAL_VALUE @counter
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s64) = G_CONSTANT i64 4
  ; CHECK-NEXT: [[PTR_ADD:%[0-9]+]]:_(p0) = G_PTR_ADD [[GLOBAL_VALUE]], [[C]](s64)
  ; CHECK-NEXT: [[PTRTOINT:%[0-9]+]]:_(s64) = G_PTRTOINT [[PTR_ADD]](p0)
  ; CHECK-NEXT: $r0 = COPY [[PTRTOINT]](s64)
  ; CHECK-NEXT: RET implicit $r0
  ret i64 ptrtoint (ptr getelementptr (%record, ptr @counter, i64 0, i32 1) to i64)
}

; Each side of an `and` gets its own branch.
define i64 @chain(i64 %a, i64 %b) {
  ; CHECK-LABEL: name: chain{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: successors: %bb.1(0x40000000), %bb.3(0x40000000)
  ; CHECK: liveins: $r1, $r2
  ; CHECK: [[COPY:%[0-9]+]]:_(s64) = COPY $r1
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:_(s64) = COPY $r2
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s64) = G_CONSTANT i64 10
  ; CHECK-NEXT: [[ICMP:%[0-9]+]]:_(s1) = G_ICMP intpred(ult), [[COPY]](s64), [[C]]
  ; CHECK-NEXT: G_BRCOND [[ICMP]](s1), %bb.1
  ; CHECK-NEXT: G_BR %bb.3
  ; CHECK: bb.1:
  ; CHECK: successors: %bb.2(0x40000000), %bb.3(0x40000000)
  ; CHECK: [[C_1:%[0-9]+]]:_(s64) = G_CONSTANT i64 20
  ; CHECK-NEXT: [[ICMP_1:%[0-9]+]]:_(s1) = G_ICMP intpred(sgt), [[COPY_1]](s64), [[C_1]]
  ; CHECK-NEXT: G_BRCOND [[ICMP_1]](s1), %bb.2
  ; CHECK-NEXT: G_BR %bb.3
  ; CHECK: bb.2.yes:
  ; CHECK: successors: %bb.3(0x80000000)
  ; CHECK: [[C_2:%[0-9]+]]:_(s64) = G_CONSTANT i64 1
  ; CHECK-NEXT: G_BR %bb.3
  ; CHECK: bb.3.join:
  ; CHECK: [[PHI:%[0-9]+]]:_(s64) = G_PHI [[COPY]](s64), %bb.0, [[COPY]](s64), %bb.1, [[C_2]](s64), %bb.2
  ; CHECK-NEXT: $r0 = COPY [[PHI]](s64)
  ; CHECK-NEXT: RET implicit $r0
entry:
  %low = icmp ult i64 %a, 10
  %high = icmp sgt i64 %b, 20
  %both = and i1 %low, %high
  br i1 %both, label %yes, label %join
yes:
  br label %join
join:
  %r = phi i64 [ %a, %entry ], [ 1, %yes ]
  ret i64 %r
}

define i32 @overflow(i32 %a, i32 %b) {
  ; CHECK-LABEL: name: overflow{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $w1, $w2
  ; CHECK: [[COPY:%[0-9]+]]:_(s32) = COPY $w1
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:_(s32) = COPY $w2
  ; CHECK-NEXT: [[SMULO:%[0-9]+]]:_(s32), [[SMULO_1:%[0-9]+]]:_(s1) = G_SMULO [[COPY]], [[COPY_1]]
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 -1
  ; CHECK-NEXT: [[SELECT:%[0-9]+]]:_(s32) = G_SELECT [[SMULO_1]](s1), [[C]], [[SMULO]]
  ; CHECK-NEXT: $w0 = COPY [[SELECT]](s32)
  ; CHECK-NEXT: RET implicit $w0
  %pair = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %a, i32 %b)
  %product = extractvalue { i32, i1 } %pair, 0
  %overflows = extractvalue { i32, i1 } %pair, 1
  %r = select i1 %overflows, i32 -1, i32 %product
  ret i32 %r
}

; A lane that may be off gets a branch.
define void @masked(ptr %p, <2 x i1> %mask, <2 x i16> %v) {
  ; CHECK-LABEL: name: masked{{$}}
  ; CHECK: bb.0:
  ; CHECK: successors: %bb.1(0x40000000), %bb.2(0x40000000)
  ; CHECK: liveins: $r1, $w2, $w3, $w4, $w5
  ; CHECK: [[COPY:%[0-9]+]]:_(p0) = COPY $r1
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:_(s32) = COPY $w2
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:_(s32) = COPY $w3
  ; CHECK-NEXT: [[COPY_3:%[0-9]+]]:_(s32) = COPY $w4
  ; CHECK-NEXT: [[COPY_4:%[0-9]+]]:_(s32) = COPY $w5
  ; CHECK-NEXT: [[TRUNC:%[0-9]+]]:_(s1) = G_TRUNC [[COPY_1]](s32)
  ; CHECK-NEXT: [[TRUNC_1:%[0-9]+]]:_(s1) = G_TRUNC [[COPY_2]](s32)
  ; CHECK-NEXT: [[BUILD_VECTOR:%[0-9]+]]:_(<2 x s1>) = G_BUILD_VECTOR [[TRUNC]](s1), [[TRUNC_1]](s1)
  ; CHECK-NEXT: [[TRUNC_2:%[0-9]+]]:_(s16) = G_TRUNC [[COPY_3]](s32)
  ; CHECK-NEXT: [[TRUNC_3:%[0-9]+]]:_(s16) = G_TRUNC [[COPY_4]](s32)
  ; CHECK-NEXT: [[BUILD_VECTOR_1:%[0-9]+]]:_(<2 x s16>) = G_BUILD_VECTOR [[TRUNC_2]](s16), [[TRUNC_3]](s16)
  ; CHECK-NEXT: G_BRCOND [[TRUNC]](s1), %bb.1
  ; CHECK-NEXT: G_BR %bb.2
  ; CHECK: bb.1:
  ; CHECK: successors: %bb.2(0x80000000)
  ; CHECK: G_STORE [[TRUNC_2]](s16), [[COPY]](p0) :: (store (s16))
  ; CHECK-NEXT: G_BR %bb.2
  ; CHECK: bb.2:
  ; CHECK: successors: %bb.3(0x40000000), %bb.4(0x40000000)
  ; CHECK: [[C:%[0-9]+]]:_(s64) = G_CONSTANT i64 2
  ; CHECK-NEXT: [[PTR_ADD:%[0-9]+]]:_(p0) = G_PTR_ADD [[COPY]], [[C]](s64)
  ; CHECK-NEXT: G_BRCOND [[TRUNC_1]](s1), %bb.3
  ; CHECK-NEXT: G_BR %bb.4
  ; CHECK: bb.3:
  ; CHECK: successors: %bb.4(0x80000000)
  ; CHECK: G_STORE [[TRUNC_3]](s16), [[PTR_ADD]](p0) :: (store (s16))
  ; CHECK-NEXT: G_BR %bb.4
  ; CHECK: bb.4:
  ; CHECK: RET
  call void @llvm.masked.store.v2i16.p0(<2 x i16> %v, ptr align 8 %p, <2 x i1> %mask)
  ret void
}

; A bfloat is the upper half of a float.
define bfloat @brain(bfloat %x) {
  ; CHECK-LABEL: name: brain{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $w1
  ; CHECK: [[COPY:%[0-9]+]]:_(s32) = COPY $w1
  ; CHECK-NEXT: [[TRUNC:%[0-9]+]]:_(s16) = G_TRUNC [[COPY]](s32)
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 16
  ; CHECK-NEXT: [[SHL:%[0-9]+]]:_(s32) = G_SHL [[COPY]], [[C]](s32)
  ; CHECK-NEXT: [[FMUL:%[0-9]+]]:_(s32) = G_FMUL [[SHL]], [[SHL]]
  ; CHECK-NEXT: ADJCALLSTACKDOWN 0, 0, implicit-def $r11, implicit $r11
  ; CHECK-NEXT: $w1 = COPY [[FMUL]](s32)
  ; CHECK-NEXT: JAL &__truncsfbf2, csr, implicit $r11, implicit-def $r11, implicit $w1, implicit-def $w0
  ; CHECK-NEXT: ADJCALLSTACKUP 0, 0, implicit-def $r11, implicit $r11
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:_(s32) = COPY $w0
  ; CHECK-NEXT: [[TRUNC_1:%[0-9]+]]:_(s16) = G_TRUNC [[COPY_1]](s32)
  ; CHECK-NEXT: $w0 = COPY [[COPY_1]](s32)
  ; CHECK-NEXT: RET implicit $w0
  %r = fmul bfloat %x, %x
  ret bfloat %r
}
