; Offsets and extensions fold into loads and stores.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V1
; RUN: gisel -mtriple=bpfel -mcpu=v3 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V3
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define void @copy_i8(ptr %p) {
  ; V1-LABEL: name: copy_i8{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDB:%[0-9]+]]:gpr = LDB [[COPY]], 16 :: (volatile load (s8) from %ir.q)
  ; V1-NEXT: STB [[LDB]], [[COPY]], 0 :: (volatile store (s8) into %ir.p)
  ; V1-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 7
  ; V1-NEXT: STB [[MOV_RI]], [[COPY]], 16 :: (volatile store (s8) into %ir.q)
  ; V1-NEXT: RET
  ; V3-LABEL: name: copy_i8{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[COPY]], 16 :: (volatile load (s8) from %ir.q)
  ; V3-NEXT: STB32 [[LDB32]], [[COPY]], 0 :: (volatile store (s8) into %ir.p)
  ; V3-NEXT: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 7
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY]], 16 :: (volatile store (s8) into %ir.q)
  ; V3-NEXT: RET
  ; V4-LABEL: name: copy_i8{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[COPY]], 16 :: (volatile load (s8) from %ir.q)
  ; V4-NEXT: STB32 [[LDB32]], [[COPY]], 0 :: (volatile store (s8) into %ir.p)
  ; V4-NEXT: STB_imm 7, [[COPY]], 16 :: (volatile store (s8) into %ir.q)
  ; V4-NEXT: RET
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i8, ptr %q
  store volatile i8 %v, ptr %p
  store volatile i8 7, ptr %q
  ret void
}

define i64 @load_zext_i8(ptr %p) {
  ; V1-LABEL: name: load_zext_i8{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDB:%[0-9]+]]:gpr = LDB [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V1-NEXT: $r0 = COPY [[LDB]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: load_zext_i8{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDB:%[0-9]+]]:gpr = LDB [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V3-NEXT: $r0 = COPY [[LDB]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: load_zext_i8{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDB:%[0-9]+]]:gpr = LDB [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V4-NEXT: $r0 = COPY [[LDB]]
  ; V4-NEXT: RET implicit $r0
  %v = load i8, ptr %p
  %r = zext i8 %v to i64
  ret i64 %r
}

define i64 @load_sext_i8(ptr %p) {
  ; V1-LABEL: name: load_sext_i8{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDB:%[0-9]+]]:gpr = LDB [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[LDB]], 56
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 56
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: load_sext_i8{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V3-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[LDB32]], %subreg.sub_32
  ; V3-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[SUBREG_TO_REG]], 56
  ; V3-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 56
  ; V3-NEXT: $r0 = COPY [[SRA_RI]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: load_sext_i8{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V4-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[LDB32]], %subreg.sub_32
  ; V4-NEXT: [[MOVSX_RR_8:%[0-9]+]]:gpr = MOVSX_rr_8 [[SUBREG_TO_REG]]
  ; V4-NEXT: $r0 = COPY [[MOVSX_RR_8]]
  ; V4-NEXT: RET implicit $r0
  %v = load i8, ptr %p
  %r = sext i8 %v to i64
  ret i64 %r
}

define void @copy_i16(ptr %p) {
  ; V1-LABEL: name: copy_i16{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDH:%[0-9]+]]:gpr = LDH [[COPY]], 16 :: (volatile load (s16) from %ir.q)
  ; V1-NEXT: STH [[LDH]], [[COPY]], 0 :: (volatile store (s16) into %ir.p)
  ; V1-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 7
  ; V1-NEXT: STH [[MOV_RI]], [[COPY]], 16 :: (volatile store (s16) into %ir.q)
  ; V1-NEXT: RET
  ; V3-LABEL: name: copy_i16{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDH32:%[0-9]+]]:gpr32 = LDH32 [[COPY]], 16 :: (volatile load (s16) from %ir.q)
  ; V3-NEXT: STH32 [[LDH32]], [[COPY]], 0 :: (volatile store (s16) into %ir.p)
  ; V3-NEXT: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 7
  ; V3-NEXT: STH32 [[MOV_RI_32]], [[COPY]], 16 :: (volatile store (s16) into %ir.q)
  ; V3-NEXT: RET
  ; V4-LABEL: name: copy_i16{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDH32:%[0-9]+]]:gpr32 = LDH32 [[COPY]], 16 :: (volatile load (s16) from %ir.q)
  ; V4-NEXT: STH32 [[LDH32]], [[COPY]], 0 :: (volatile store (s16) into %ir.p)
  ; V4-NEXT: STH_imm 7, [[COPY]], 16 :: (volatile store (s16) into %ir.q)
  ; V4-NEXT: RET
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i16, ptr %q
  store volatile i16 %v, ptr %p
  store volatile i16 7, ptr %q
  ret void
}

define i64 @load_zext_i16(ptr %p) {
  ; V1-LABEL: name: load_zext_i16{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDH:%[0-9]+]]:gpr = LDH [[COPY]], 0 :: (load (s16) from %ir.p)
  ; V1-NEXT: $r0 = COPY [[LDH]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: load_zext_i16{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDH:%[0-9]+]]:gpr = LDH [[COPY]], 0 :: (load (s16) from %ir.p)
  ; V3-NEXT: $r0 = COPY [[LDH]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: load_zext_i16{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDH:%[0-9]+]]:gpr = LDH [[COPY]], 0 :: (load (s16) from %ir.p)
  ; V4-NEXT: $r0 = COPY [[LDH]]
  ; V4-NEXT: RET implicit $r0
  %v = load i16, ptr %p
  %r = zext i16 %v to i64
  ret i64 %r
}

define i64 @load_sext_i16(ptr %p) {
  ; V1-LABEL: name: load_sext_i16{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDH:%[0-9]+]]:gpr = LDH [[COPY]], 0 :: (load (s16) from %ir.p)
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[LDH]], 48
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 48
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: load_sext_i16{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDH32:%[0-9]+]]:gpr32 = LDH32 [[COPY]], 0 :: (load (s16) from %ir.p)
  ; V3-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[LDH32]], %subreg.sub_32
  ; V3-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[SUBREG_TO_REG]], 48
  ; V3-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 48
  ; V3-NEXT: $r0 = COPY [[SRA_RI]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: load_sext_i16{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDH32:%[0-9]+]]:gpr32 = LDH32 [[COPY]], 0 :: (load (s16) from %ir.p)
  ; V4-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[LDH32]], %subreg.sub_32
  ; V4-NEXT: [[MOVSX_RR_16:%[0-9]+]]:gpr = MOVSX_rr_16 [[SUBREG_TO_REG]]
  ; V4-NEXT: $r0 = COPY [[MOVSX_RR_16]]
  ; V4-NEXT: RET implicit $r0
  %v = load i16, ptr %p
  %r = sext i16 %v to i64
  ret i64 %r
}

define void @copy_i32(ptr %p) {
  ; V1-LABEL: name: copy_i32{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDW:%[0-9]+]]:gpr = LDW [[COPY]], 16 :: (volatile load (s32) from %ir.q)
  ; V1-NEXT: STW [[LDW]], [[COPY]], 0 :: (volatile store (s32) into %ir.p)
  ; V1-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 7
  ; V1-NEXT: STW [[MOV_RI]], [[COPY]], 16 :: (volatile store (s32) into %ir.q)
  ; V1-NEXT: RET
  ; V3-LABEL: name: copy_i32{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDW32:%[0-9]+]]:gpr32 = LDW32 [[COPY]], 16 :: (volatile load (s32) from %ir.q)
  ; V3-NEXT: STW32 [[LDW32]], [[COPY]], 0 :: (volatile store (s32) into %ir.p)
  ; V3-NEXT: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 7
  ; V3-NEXT: STW32 [[MOV_RI_32]], [[COPY]], 16 :: (volatile store (s32) into %ir.q)
  ; V3-NEXT: RET
  ; V4-LABEL: name: copy_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDW32:%[0-9]+]]:gpr32 = LDW32 [[COPY]], 16 :: (volatile load (s32) from %ir.q)
  ; V4-NEXT: STW32 [[LDW32]], [[COPY]], 0 :: (volatile store (s32) into %ir.p)
  ; V4-NEXT: STW_imm 7, [[COPY]], 16 :: (volatile store (s32) into %ir.q)
  ; V4-NEXT: RET
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i32, ptr %q
  store volatile i32 %v, ptr %p
  store volatile i32 7, ptr %q
  ret void
}

define i64 @load_zext_i32(ptr %p) {
  ; V1-LABEL: name: load_zext_i32{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDW:%[0-9]+]]:gpr = LDW [[COPY]], 0 :: (load (s32) from %ir.p)
  ; V1-NEXT: $r0 = COPY [[LDW]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: load_zext_i32{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDW:%[0-9]+]]:gpr = LDW [[COPY]], 0 :: (load (s32) from %ir.p)
  ; V3-NEXT: $r0 = COPY [[LDW]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: load_zext_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDW:%[0-9]+]]:gpr = LDW [[COPY]], 0 :: (load (s32) from %ir.p)
  ; V4-NEXT: $r0 = COPY [[LDW]]
  ; V4-NEXT: RET implicit $r0
  %v = load i32, ptr %p
  %r = zext i32 %v to i64
  ret i64 %r
}

define i64 @load_sext_i32(ptr %p) {
  ; V1-LABEL: name: load_sext_i32{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDW:%[0-9]+]]:gpr = LDW [[COPY]], 0 :: (load (s32) from %ir.p)
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[LDW]], 32
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 32
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: load_sext_i32{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDW32:%[0-9]+]]:gpr32 = LDW32 [[COPY]], 0 :: (load (s32) from %ir.p)
  ; V3-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[LDW32]], %subreg.sub_32
  ; V3-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[SUBREG_TO_REG]], 32
  ; V3-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 32
  ; V3-NEXT: $r0 = COPY [[SRA_RI]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: load_sext_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDWSX:%[0-9]+]]:gpr = LDWSX [[COPY]], 0 :: (load (s32) from %ir.p)
  ; V4-NEXT: $r0 = COPY [[LDWSX]]
  ; V4-NEXT: RET implicit $r0
  %v = load i32, ptr %p
  %r = sext i32 %v to i64
  ret i64 %r
}

define void @copy_i64(ptr %p) {
  ; V1-LABEL: name: copy_i64{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDD:%[0-9]+]]:gpr = LDD [[COPY]], 16 :: (volatile load (s64) from %ir.q)
  ; V1-NEXT: STD [[LDD]], [[COPY]], 0 :: (volatile store (s64) into %ir.p)
  ; V1-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 7
  ; V1-NEXT: STD [[MOV_RI]], [[COPY]], 16 :: (volatile store (s64) into %ir.q)
  ; V1-NEXT: RET
  ; V3-LABEL: name: copy_i64{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDD:%[0-9]+]]:gpr = LDD [[COPY]], 16 :: (volatile load (s64) from %ir.q)
  ; V3-NEXT: STD [[LDD]], [[COPY]], 0 :: (volatile store (s64) into %ir.p)
  ; V3-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 7
  ; V3-NEXT: STD [[MOV_RI]], [[COPY]], 16 :: (volatile store (s64) into %ir.q)
  ; V3-NEXT: RET
  ; V4-LABEL: name: copy_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDD:%[0-9]+]]:gpr = LDD [[COPY]], 16 :: (volatile load (s64) from %ir.q)
  ; V4-NEXT: STD [[LDD]], [[COPY]], 0 :: (volatile store (s64) into %ir.p)
  ; V4-NEXT: STD_imm 7, [[COPY]], 16 :: (volatile store (s64) into %ir.q)
  ; V4-NEXT: RET
  %q = getelementptr i8, ptr %p, i32 16
  %v = load volatile i64, ptr %q
  store volatile i64 %v, ptr %p
  store volatile i64 7, ptr %q
  ret void
}

define i32 @load_sext_i8_i32(ptr %p) {
  ; V1-LABEL: name: load_sext_i8_i32{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDB:%[0-9]+]]:gpr = LDB [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[LDB]], 56
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 56
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: load_sext_i8_i32{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V3-NEXT: [[SLL_RI_32:%[0-9]+]]:gpr32 = SLL_ri_32 [[LDB32]], 24
  ; V3-NEXT: [[SRA_RI_32:%[0-9]+]]:gpr32 = SRA_ri_32 [[SLL_RI_32]], 24
  ; V3-NEXT: $w0 = COPY [[SRA_RI_32]]
  ; V3-NEXT: RET implicit $w0
  ; V4-LABEL: name: load_sext_i8_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDBSX:%[0-9]+]]:gpr = LDBSX [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY [[LDBSX]].sub_32
  ; V4-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY_1]]
  ; V4-NEXT: [[COPY_2:%[0-9]+]]:gpr32 = COPY [[MOV_32_64]].sub_32
  ; V4-NEXT: $w0 = COPY [[COPY_2]]
  ; V4-NEXT: RET implicit $w0
  %v = load i8, ptr %p
  %r = sext i8 %v to i32
  ret i32 %r
}

define i32 @offset_from_another_block(ptr %context, i1 %c) {
  ; V1-LABEL: name: offset_from_another_block{{$}}
  ; V1: bb.0:
  ; V1: successors: %bb.1, %bb.2
  ; V1: liveins: $r1, $r2
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[AND_RI:%[0-9]+]]:gpr = AND_ri [[COPY_1]], 1
  ; V1-NEXT: JEQ_ri [[AND_RI]], 0, %bb.2
  ; V1: bb.1.read:
  ; V1: [[LDW:%[0-9]+]]:gpr = LDW [[COPY]], 76 :: (load (s32) from %ir.field)
  ; V1-NEXT: $r0 = COPY [[LDW]]
  ; V1-NEXT: RET implicit $r0
  ; V1: bb.2.leave:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: $r0 = COPY [[MOV_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: offset_from_another_block{{$}}
  ; V3: bb.0:
  ; V3: successors: %bb.1, %bb.2
  ; V3: liveins: $r1, $w2
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY $w2
  ; V3-NEXT: [[AND_RI_32:%[0-9]+]]:gpr32 = AND_ri_32 [[COPY_1]], 1
  ; V3-NEXT: JEQ_ri_32 [[AND_RI_32]], 0, %bb.2
  ; V3: bb.1.read:
  ; V3: [[LDW32:%[0-9]+]]:gpr32 = LDW32 [[COPY]], 76 :: (load (s32) from %ir.field)
  ; V3-NEXT: $w0 = COPY [[LDW32]]
  ; V3-NEXT: RET implicit $w0
  ; V3: bb.2.leave:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: $w0 = COPY [[MOV_RI_32]]
  ; V3-NEXT: RET implicit $w0
  ; V4-LABEL: name: offset_from_another_block{{$}}
  ; V4: bb.0:
  ; V4: successors: %bb.1, %bb.2
  ; V4: liveins: $r1, $w2
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY $w2
  ; V4-NEXT: [[AND_RI_32:%[0-9]+]]:gpr32 = AND_ri_32 [[COPY_1]], 1
  ; V4-NEXT: JEQ_ri_32 [[AND_RI_32]], 0, %bb.2
  ; V4: bb.1.read:
  ; V4: [[LDW32:%[0-9]+]]:gpr32 = LDW32 [[COPY]], 76 :: (load (s32) from %ir.field)
  ; V4-NEXT: $w0 = COPY [[LDW32]]
  ; V4-NEXT: RET implicit $w0
  ; V4: bb.2.leave:
  ; V4: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V4-NEXT: $w0 = COPY [[MOV_RI_32]]
  ; V4-NEXT: RET implicit $w0
  %field = getelementptr i8, ptr %context, i64 76
  br i1 %c, label %read, label %leave
read:
  %v = load i32, ptr %field
  ret i32 %v
leave:
  ret i32 0
}

define i8 @offset_too_far(ptr %p) {
  ; V1-LABEL: name: offset_too_far{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[ADD_RI:%[0-9]+]]:gpr = ADD_ri [[COPY]], 32768
  ; V1-NEXT: [[LDB:%[0-9]+]]:gpr = LDB [[ADD_RI]], 0 :: (load (s8) from %ir.q)
  ; V1-NEXT: $r0 = COPY [[LDB]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: offset_too_far{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[ADD_RI:%[0-9]+]]:gpr = ADD_ri [[COPY]], 32768
  ; V3-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[ADD_RI]], 0 :: (load (s8) from %ir.q)
  ; V3-NEXT: $w0 = COPY [[LDB32]]
  ; V3-NEXT: RET implicit $w0
  ; V4-LABEL: name: offset_too_far{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[ADD_RI:%[0-9]+]]:gpr = ADD_ri [[COPY]], 32768
  ; V4-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[ADD_RI]], 0 :: (load (s8) from %ir.q)
  ; V4-NEXT: $w0 = COPY [[LDB32]]
  ; V4-NEXT: RET implicit $w0
  %q = getelementptr i8, ptr %p, i64 32768
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @indexed(ptr %p, i64 %i) {
  ; V1-LABEL: name: indexed{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[ADD_RR:%[0-9]+]]:gpr = ADD_rr [[COPY]], [[COPY_1]]
  ; V1-NEXT: [[LDB:%[0-9]+]]:gpr = LDB [[ADD_RR]], 0 :: (load (s8) from %ir.q)
  ; V1-NEXT: $r0 = COPY [[LDB]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: indexed{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[ADD_RR:%[0-9]+]]:gpr = ADD_rr [[COPY]], [[COPY_1]]
  ; V3-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[ADD_RR]], 0 :: (load (s8) from %ir.q)
  ; V3-NEXT: $w0 = COPY [[LDB32]]
  ; V3-NEXT: RET implicit $w0
  ; V4-LABEL: name: indexed{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1, $r2
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V4-NEXT: [[ADD_RR:%[0-9]+]]:gpr = ADD_rr [[COPY]], [[COPY_1]]
  ; V4-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[ADD_RR]], 0 :: (load (s8) from %ir.q)
  ; V4-NEXT: $w0 = COPY [[LDB32]]
  ; V4-NEXT: RET implicit $w0
  %q = getelementptr i8, ptr %p, i64 %i
  %v = load i8, ptr %q
  ret i8 %v
}

@table = global [4 x i64] zeroinitializer

define ptr @addresses(ptr %p) {
  ; V1-LABEL: name: addresses{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[MOV_RR:%[0-9]+]]:gpr = MOV_rr %stack.0.slot
  ; V1-NEXT: [[FI_RI:%[0-9]+]]:gpr = FI_ri %stack.0.slot, 8
  ; V1-NEXT: STD [[MOV_RR]], [[COPY]], 0 :: (volatile store (p0) into %ir.p)
  ; V1-NEXT: STD [[FI_RI]], %stack.0.slot, 8 :: (volatile store (p0) into %ir.second)
  ; V1-NEXT: [[LD_IMM64:%[0-9]+]]:gpr = LD_imm64 @table
  ; V1-NEXT: [[ADD_RI:%[0-9]+]]:gpr = ADD_ri [[LD_IMM64]], 16
  ; V1-NEXT: $r0 = COPY [[ADD_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: addresses{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[MOV_RR:%[0-9]+]]:gpr = MOV_rr %stack.0.slot
  ; V3-NEXT: [[FI_RI:%[0-9]+]]:gpr = FI_ri %stack.0.slot, 8
  ; V3-NEXT: STD [[MOV_RR]], [[COPY]], 0 :: (volatile store (p0) into %ir.p)
  ; V3-NEXT: STD [[FI_RI]], %stack.0.slot, 8 :: (volatile store (p0) into %ir.second)
  ; V3-NEXT: [[LD_IMM64:%[0-9]+]]:gpr = LD_imm64 @table
  ; V3-NEXT: [[ADD_RI:%[0-9]+]]:gpr = ADD_ri [[LD_IMM64]], 16
  ; V3-NEXT: $r0 = COPY [[ADD_RI]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: addresses{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[MOV_RR:%[0-9]+]]:gpr = MOV_rr %stack.0.slot
  ; V4-NEXT: [[FI_RI:%[0-9]+]]:gpr = FI_ri %stack.0.slot, 8
  ; V4-NEXT: STD [[MOV_RR]], [[COPY]], 0 :: (volatile store (p0) into %ir.p)
  ; V4-NEXT: STD [[FI_RI]], %stack.0.slot, 8 :: (volatile store (p0) into %ir.second)
  ; V4-NEXT: [[LD_IMM64:%[0-9]+]]:gpr = LD_imm64 @table
  ; V4-NEXT: [[ADD_RI:%[0-9]+]]:gpr = ADD_ri [[LD_IMM64]], 16
  ; V4-NEXT: $r0 = COPY [[ADD_RI]]
  ; V4-NEXT: RET implicit $r0
  %slot = alloca [4 x i64]
  %second = getelementptr i64, ptr %slot, i64 1
  store volatile ptr %slot, ptr %p
  store volatile ptr %second, ptr %second
  ret ptr getelementptr (i64, ptr @table, i64 2)
}
