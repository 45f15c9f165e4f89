; Words have 16 bits of offset, and bytes and halves 10.
; RUN: gisel -mtriple=lanai -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=CHECK

define void @copy_i8(ptr inreg %p) {
  ; CHECK-LABEL: name: copy_i8{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[LDBZ_RI:%[0-9]+]]:gpr = LDBz_RI [[COPY]], 16, 0 :: (volatile load (s8) from %ir.q)
  ; CHECK-NEXT: STB_RI [[LDBZ_RI]], [[COPY]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK-NEXT: STB_RI $r0, [[COPY]], 16, 0 :: (volatile store (s8) into %ir.q)
  ; CHECK-NEXT: RET implicit $rca
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i8, ptr %q
  store volatile i8 %v, ptr %p
  store volatile i8 0, ptr %q
  ret void
}

define i32 @load_zext_i8(ptr inreg %p) {
  ; CHECK-LABEL: name: load_zext_i8{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[LDBZ_RI:%[0-9]+]]:gpr = LDBz_RI [[COPY]], 0, 0 :: (load (s8) from %ir.p)
  ; CHECK-NEXT: $rv = COPY [[LDBZ_RI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v = load i8, ptr %p
  %r = zext i8 %v to i32
  ret i32 %r
}

define i32 @load_sext_i8(ptr inreg %p) {
  ; CHECK-LABEL: name: load_sext_i8{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[LDBS_RI:%[0-9]+]]:gpr = LDBs_RI [[COPY]], 0, 0 :: (load (s8) from %ir.p)
  ; CHECK-NEXT: $rv = COPY [[LDBS_RI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v = load i8, ptr %p
  %r = sext i8 %v to i32
  ret i32 %r
}

define void @copy_i16(ptr inreg %p) {
  ; CHECK-LABEL: name: copy_i16{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[LDHZ_RI:%[0-9]+]]:gpr = LDHz_RI [[COPY]], 16, 0 :: (volatile load (s16) from %ir.q)
  ; CHECK-NEXT: STH_RI [[LDHZ_RI]], [[COPY]], 0, 0 :: (volatile store (s16) into %ir.p)
  ; CHECK-NEXT: STH_RI $r0, [[COPY]], 16, 0 :: (volatile store (s16) into %ir.q)
  ; CHECK-NEXT: RET implicit $rca
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i16, ptr %q
  store volatile i16 %v, ptr %p
  store volatile i16 0, ptr %q
  ret void
}

define i32 @load_zext_i16(ptr inreg %p) {
  ; CHECK-LABEL: name: load_zext_i16{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[LDHZ_RI:%[0-9]+]]:gpr = LDHz_RI [[COPY]], 0, 0 :: (load (s16) from %ir.p)
  ; CHECK-NEXT: $rv = COPY [[LDHZ_RI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v = load i16, ptr %p
  %r = zext i16 %v to i32
  ret i32 %r
}

define i32 @load_sext_i16(ptr inreg %p) {
  ; CHECK-LABEL: name: load_sext_i16{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[LDHS_RI:%[0-9]+]]:gpr = LDHs_RI [[COPY]], 0, 0 :: (load (s16) from %ir.p)
  ; CHECK-NEXT: $rv = COPY [[LDHS_RI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v = load i16, ptr %p
  %r = sext i16 %v to i32
  ret i32 %r
}

define void @copy_i32(ptr inreg %p) {
  ; CHECK-LABEL: name: copy_i32{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[LDW_RI:%[0-9]+]]:gpr = LDW_RI [[COPY]], 16, 0 :: (volatile load (s32) from %ir.q)
  ; CHECK-NEXT: SW_RI [[LDW_RI]], [[COPY]], 0, 0 :: (volatile store (s32) into %ir.p)
  ; CHECK-NEXT: SW_RI $r0, [[COPY]], 16, 0 :: (volatile store (s32) into %ir.q)
  ; CHECK-NEXT: RET implicit $rca
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i32, ptr %q
  store volatile i32 %v, ptr %p
  store volatile i32 0, ptr %q
  ret void
}

define void @indexed_i8(ptr inreg %p, ptr inreg %q, i32 inreg %i) {
  ; CHECK-LABEL: name: indexed_i8{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: [[LDBZ_RR:%[0-9]+]]:gpr = LDBz_RR [[COPY]], [[COPY_2]], 0 :: (load (s8) from %ir.from)
  ; CHECK-NEXT: STB_RR [[LDBZ_RR]], [[COPY_1]], [[COPY_2]], 0 :: (store (s8) into %ir.to)
  ; CHECK-NEXT: RET implicit $rca
  %from = getelementptr i8, ptr %p, i32 %i
  %to = getelementptr i8, ptr %q, i32 %i
  %v = load i8, ptr %from
  store i8 %v, ptr %to
  ret void
}

define i32 @indexed_sext_i8(ptr inreg %p, i32 inreg %i) {
  ; CHECK-LABEL: name: indexed_sext_i8{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[LDBS_RR:%[0-9]+]]:gpr = LDBs_RR [[COPY]], [[COPY_1]], 0 :: (load (s8) from %ir.from)
  ; CHECK-NEXT: $rv = COPY [[LDBS_RR]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %from = getelementptr i8, ptr %p, i32 %i
  %v = load i8, ptr %from
  %r = sext i8 %v to i32
  ret i32 %r
}

define void @indexed_i16(ptr inreg %p, ptr inreg %q, i32 inreg %i) {
  ; CHECK-LABEL: name: indexed_i16{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: [[LDHZ_RR:%[0-9]+]]:gpr = LDHz_RR [[COPY]], [[COPY_2]], 0 :: (load (s16) from %ir.from)
  ; CHECK-NEXT: STH_RR [[LDHZ_RR]], [[COPY_1]], [[COPY_2]], 0 :: (store (s16) into %ir.to)
  ; CHECK-NEXT: RET implicit $rca
  %from = getelementptr i8, ptr %p, i32 %i
  %to = getelementptr i8, ptr %q, i32 %i
  %v = load i16, ptr %from
  store i16 %v, ptr %to
  ret void
}

define i32 @indexed_sext_i16(ptr inreg %p, i32 inreg %i) {
  ; CHECK-LABEL: name: indexed_sext_i16{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[LDHS_RR:%[0-9]+]]:gpr = LDHs_RR [[COPY]], [[COPY_1]], 0 :: (load (s16) from %ir.from)
  ; CHECK-NEXT: $rv = COPY [[LDHS_RR]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %from = getelementptr i8, ptr %p, i32 %i
  %v = load i16, ptr %from
  %r = sext i16 %v to i32
  ret i32 %r
}

define void @indexed_i32(ptr inreg %p, ptr inreg %q, i32 inreg %i) {
  ; CHECK-LABEL: name: indexed_i32{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: [[LDW_RR:%[0-9]+]]:gpr = LDW_RR [[COPY]], [[COPY_2]], 0 :: (load (s32) from %ir.from)
  ; CHECK-NEXT: SW_RR [[LDW_RR]], [[COPY_1]], [[COPY_2]], 0 :: (store (s32) into %ir.to)
  ; CHECK-NEXT: RET implicit $rca
  %from = getelementptr i8, ptr %p, i32 %i
  %to = getelementptr i8, ptr %q, i32 %i
  %v = load i32, ptr %from
  store i32 %v, ptr %to
  ret void
}

define ptr @pointer_near(ptr inreg %p, i32 inreg %i) {
  ; CHECK-LABEL: name: pointer_near{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[ADD_I_LO:%[0-9]+]]:gpr = ADD_I_LO [[COPY]], 512
  ; CHECK-NEXT: $rv = COPY [[ADD_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %r = getelementptr i8, ptr %p, i32 512
  ret ptr %r
}

define ptr @pointer_back(ptr inreg %p, i32 inreg %i) {
  ; CHECK-LABEL: name: pointer_back{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[SUB_I_LO:%[0-9]+]]:gpr = SUB_I_LO [[COPY]], 8
  ; CHECK-NEXT: $rv = COPY [[SUB_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %r = getelementptr i8, ptr %p, i32 -8
  ret ptr %r
}

define ptr @pointer_far(ptr inreg %p, i32 inreg %i) {
  ; CHECK-LABEL: name: pointer_far{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[ADD_I_HI:%[0-9]+]]:gpr = ADD_I_HI [[COPY]], 2
  ; CHECK-NEXT: $rv = COPY [[ADD_I_HI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %r = getelementptr i8, ptr %p, i32 131072
  ret ptr %r
}

define ptr @pointer_register(ptr inreg %p, i32 inreg %i) {
  ; CHECK-LABEL: name: pointer_register{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[ADD_R:%[0-9]+]]:gpr = ADD_R [[COPY]], [[COPY_1]], 0
  ; CHECK-NEXT: $rv = COPY [[ADD_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %r = getelementptr i8, ptr %p, i32 %i
  ret ptr %r
}

define i8 @byte_offset_too_far(ptr inreg %p) {
  ; CHECK-LABEL: name: byte_offset_too_far{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[ADD_I_LO:%[0-9]+]]:gpr = ADD_I_LO [[COPY]], 512
  ; CHECK-NEXT: [[LDBZ_RI:%[0-9]+]]:gpr = LDBz_RI [[ADD_I_LO]], 0, 0 :: (load (s8) from %ir.q)
  ; CHECK-NEXT: $rv = COPY [[LDBZ_RI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %q = getelementptr i8, ptr %p, i32 512
  %v = load i8, ptr %q
  ret i8 %v
}

define void @distant_slot(i8 inreg %v) {
  ; CHECK-LABEL: name: distant_slot{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[ADD_I_LO:%[0-9]+]]:gpr = ADD_I_LO %stack.0.slot, 0
  ; CHECK-NEXT: STB_RI [[COPY]], [[ADD_I_LO]], 0, 0 :: (volatile store (s8) into %ir.slot)
  ; CHECK-NEXT: RET implicit $rca
  %slot = alloca [600 x i8]
  store volatile i8 %v, ptr %slot
  ret void
}

define ptr @overaligned() {
  ; CHECK-LABEL: name: overaligned{{$}}
  ; CHECK: bb.0:
  ; CHECK: [[ADD_I_LO:%[0-9]+]]:gpr = ADD_I_LO %stack.0.slot, 0
  ; CHECK-NEXT: [[ADD_I_LO_1:%[0-9]+]]:gpr = ADD_I_LO [[ADD_I_LO]], 56
  ; CHECK-NEXT: [[AND_I_LO:%[0-9]+]]:gpr = AND_I_LO [[ADD_I_LO_1]], 65472
  ; CHECK-NEXT: $rv = COPY [[AND_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %slot = alloca i32, align 64
  ret ptr %slot
}

define void @dynamic(i32 inreg %n) {
  ; CHECK-LABEL: name: dynamic{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $sp
  ; CHECK-NEXT: [[ADD_I_LO:%[0-9]+]]:gpr = ADD_I_LO [[COPY]], 7
  ; CHECK-NEXT: [[AND_I_LO:%[0-9]+]]:gpr = AND_I_LO [[ADD_I_LO]], 65528
  ; CHECK-NEXT: [[SUB_R:%[0-9]+]]:gpr = SUB_R $sp, [[AND_I_LO]], 0
  ; CHECK-NEXT: [[ADJDYNALLOC:%[0-9]+]]:gpr = ADJDYNALLOC [[SUB_R]], implicit-def $sp, implicit $sp
  ; CHECK-NEXT: $sp = COPY [[SUB_R]]
  ; CHECK-NEXT: STB_RI $r0, [[ADJDYNALLOC]], 0, 0 :: (volatile store (s8) into %ir.area)
  ; CHECK-NEXT: $sp = COPY [[COPY_1]]
  ; CHECK-NEXT: RET implicit $rca
  %saved = call ptr @llvm.stacksave()
  %area = alloca i8, i32 %n
  store volatile i8 0, ptr %area
  call void @llvm.stackrestore(ptr %saved)
  ret void
}
