; A 32-bit instruction clears the upper half; an argument or a truncation does not.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V1
; RUN: gisel -mtriple=bpfel -mcpu=v3 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V3
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define i64 @zext_i32_i64(i32 %a) {
  ; V1-LABEL: name: zext_i32_i64{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 32
  ; V1-NEXT: [[SRL_RI:%[0-9]+]]:gpr = SRL_ri [[SLL_RI]], 32
  ; V1-NEXT: $r0 = COPY [[SRL_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: zext_i32_i64{{$}}
  ; V3: bb.0:
  ; V3: liveins: $w1
  ; V3: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V3-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY]]
  ; V3-NEXT: $r0 = COPY [[MOV_32_64]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: zext_i32_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY]]
  ; V4-NEXT: $r0 = COPY [[MOV_32_64]]
  ; V4-NEXT: RET implicit $r0
  %r = zext i32 %a to i64
  ret i64 %r
}

define i64 @sext_i32_i64(i32 %a) {
  ; V1-LABEL: name: sext_i32_i64{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 32
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 32
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: sext_i32_i64{{$}}
  ; V3: bb.0:
  ; V3: liveins: $w1
  ; V3: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V3-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY]], %subreg.sub_32
  ; V3-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[SUBREG_TO_REG]], 32
  ; V3-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 32
  ; V3-NEXT: $r0 = COPY [[SRA_RI]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: sext_i32_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY]], %subreg.sub_32
  ; V4-NEXT: [[MOVSX_RR_32:%[0-9]+]]:gpr = MOVSX_rr_32 [[SUBREG_TO_REG]]
  ; V4-NEXT: $r0 = COPY [[MOVSX_RR_32]]
  ; V4-NEXT: RET implicit $r0
  %r = sext i32 %a to i64
  ret i64 %r
}

define i64 @sext_i8_i64(i8 %a) {
  ; V1-LABEL: name: sext_i8_i64{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 56
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 56
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: sext_i8_i64{{$}}
  ; V3: bb.0:
  ; V3: liveins: $w1
  ; V3: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V3-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY]], %subreg.sub_32
  ; V3-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[SUBREG_TO_REG]], 56
  ; V3-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 56
  ; V3-NEXT: $r0 = COPY [[SRA_RI]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: sext_i8_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY]], %subreg.sub_32
  ; V4-NEXT: [[MOVSX_RR_8:%[0-9]+]]:gpr = MOVSX_rr_8 [[SUBREG_TO_REG]]
  ; V4-NEXT: $r0 = COPY [[MOVSX_RR_8]]
  ; V4-NEXT: RET implicit $r0
  %r = sext i8 %a to i64
  ret i64 %r
}

define i64 @sext_i16_i64(i16 %a) {
  ; V1-LABEL: name: sext_i16_i64{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 48
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 48
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: sext_i16_i64{{$}}
  ; V3: bb.0:
  ; V3: liveins: $w1
  ; V3: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V3-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY]], %subreg.sub_32
  ; V3-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[SUBREG_TO_REG]], 48
  ; V3-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 48
  ; V3-NEXT: $r0 = COPY [[SRA_RI]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: sext_i16_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY]], %subreg.sub_32
  ; V4-NEXT: [[MOVSX_RR_16:%[0-9]+]]:gpr = MOVSX_rr_16 [[SUBREG_TO_REG]]
  ; V4-NEXT: $r0 = COPY [[MOVSX_RR_16]]
  ; V4-NEXT: RET implicit $r0
  %r = sext i16 %a to i64
  ret i64 %r
}

define i32 @sext_i8_i32(i8 %a) {
  ; V1-LABEL: name: sext_i8_i32{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 56
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 56
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: sext_i8_i32{{$}}
  ; V3: bb.0:
  ; V3: liveins: $w1
  ; V3: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V3-NEXT: [[SLL_RI_32:%[0-9]+]]:gpr32 = SLL_ri_32 [[COPY]], 24
  ; V3-NEXT: [[SRA_RI_32:%[0-9]+]]:gpr32 = SRA_ri_32 [[SLL_RI_32]], 24
  ; V3-NEXT: $w0 = COPY [[SRA_RI_32]]
  ; V3-NEXT: RET implicit $w0
  ; V4-LABEL: name: sext_i8_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[MOVSX_RR_32_8:%[0-9]+]]:gpr32 = MOVSX_rr_32_8 [[COPY]]
  ; V4-NEXT: $w0 = COPY [[MOVSX_RR_32_8]]
  ; V4-NEXT: RET implicit $w0
  %r = sext i8 %a to i32
  ret i32 %r
}

define i32 @sext_i16_i32(i16 %a) {
  ; V1-LABEL: name: sext_i16_i32{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 48
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 48
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: sext_i16_i32{{$}}
  ; V3: bb.0:
  ; V3: liveins: $w1
  ; V3: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V3-NEXT: [[SLL_RI_32:%[0-9]+]]:gpr32 = SLL_ri_32 [[COPY]], 16
  ; V3-NEXT: [[SRA_RI_32:%[0-9]+]]:gpr32 = SRA_ri_32 [[SLL_RI_32]], 16
  ; V3-NEXT: $w0 = COPY [[SRA_RI_32]]
  ; V3-NEXT: RET implicit $w0
  ; V4-LABEL: name: sext_i16_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[MOVSX_RR_32_16:%[0-9]+]]:gpr32 = MOVSX_rr_32_16 [[COPY]]
  ; V4-NEXT: $w0 = COPY [[MOVSX_RR_32_16]]
  ; V4-NEXT: RET implicit $w0
  %r = sext i16 %a to i32
  ret i32 %r
}

define i64 @zext_of_sum(i32 %a, i32 %b) {
  ; V1-LABEL: name: zext_of_sum{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[ADD_RR:%[0-9]+]]:gpr = ADD_rr [[COPY]], [[COPY_1]]
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[ADD_RR]], 32
  ; V1-NEXT: [[SRL_RI:%[0-9]+]]:gpr = SRL_ri [[SLL_RI]], 32
  ; V1-NEXT: $r0 = COPY [[SRL_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: zext_of_sum{{$}}
  ; V3: bb.0:
  ; V3: liveins: $w1, $w2
  ; V3: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY $w2
  ; V3-NEXT: [[ADD_RR_32:%[0-9]+]]:gpr32 = ADD_rr_32 [[COPY]], [[COPY_1]]
  ; V3-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[ADD_RR_32]], %subreg.sub_32
  ; V3-NEXT: $r0 = COPY [[SUBREG_TO_REG]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: zext_of_sum{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1, $w2
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY $w2
  ; V4-NEXT: [[ADD_RR_32:%[0-9]+]]:gpr32 = ADD_rr_32 [[COPY]], [[COPY_1]]
  ; V4-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[ADD_RR_32]], %subreg.sub_32
  ; V4-NEXT: $r0 = COPY [[SUBREG_TO_REG]]
  ; V4-NEXT: RET implicit $r0
  %s = add i32 %a, %b
  %r = zext i32 %s to i64
  ret i64 %r
}

define i64 @low_word(i64 %a) {
  ; V1-LABEL: name: low_word{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 32
  ; V1-NEXT: [[SRL_RI:%[0-9]+]]:gpr = SRL_ri [[SLL_RI]], 32
  ; V1-NEXT: $r0 = COPY [[SRL_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: low_word{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY [[COPY]].sub_32
  ; V3-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY_1]]
  ; V3-NEXT: $r0 = COPY [[MOV_32_64]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: low_word{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY [[COPY]].sub_32
  ; V4-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY_1]]
  ; V4-NEXT: $r0 = COPY [[MOV_32_64]]
  ; V4-NEXT: RET implicit $r0
  %r = and i64 %a, 4294967295
  ret i64 %r
}

define i64 @sign_of_low_word(i64 %a) {
  ; V1-LABEL: name: sign_of_low_word{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 32
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 32
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: sign_of_low_word{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 32
  ; V3-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 32
  ; V3-NEXT: $r0 = COPY [[SRA_RI]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: sign_of_low_word{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[MOVSX_RR_32:%[0-9]+]]:gpr = MOVSX_rr_32 [[COPY]]
  ; V4-NEXT: $r0 = COPY [[MOVSX_RR_32]]
  ; V4-NEXT: RET implicit $r0
  %t = trunc i64 %a to i32
  %r = sext i32 %t to i64
  ret i64 %r
}

define i64 @sign_of_low_i8(i64 %a) {
  ; V1-LABEL: name: sign_of_low_i8{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 56
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 56
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: sign_of_low_i8{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 56
  ; V3-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 56
  ; V3-NEXT: $r0 = COPY [[SRA_RI]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: sign_of_low_i8{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[MOVSX_RR_8:%[0-9]+]]:gpr = MOVSX_rr_8 [[COPY]]
  ; V4-NEXT: $r0 = COPY [[MOVSX_RR_8]]
  ; V4-NEXT: RET implicit $r0
  %t = trunc i64 %a to i8
  %r = sext i8 %t to i64
  ret i64 %r
}

define i64 @sign_of_low_i16(i64 %a) {
  ; V1-LABEL: name: sign_of_low_i16{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 48
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 48
  ; V1-NEXT: $r0 = COPY [[SRA_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: sign_of_low_i16{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 48
  ; V3-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 48
  ; V3-NEXT: $r0 = COPY [[SRA_RI]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: sign_of_low_i16{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[MOVSX_RR_16:%[0-9]+]]:gpr = MOVSX_rr_16 [[COPY]]
  ; V4-NEXT: $r0 = COPY [[MOVSX_RR_16]]
  ; V4-NEXT: RET implicit $r0
  %t = trunc i64 %a to i16
  %r = sext i16 %t to i64
  ret i64 %r
}

; v4's signed load sets the upper half, which must then be cleared.
define i64 @zext_of_signed_load(ptr %p) {
  ; V1-LABEL: name: zext_of_signed_load{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[LDB:%[0-9]+]]:gpr = LDB [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[LDB]], 56
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 56
  ; V1-NEXT: [[SLL_RI_1:%[0-9]+]]:gpr = SLL_ri [[SRA_RI]], 32
  ; V1-NEXT: [[SRL_RI:%[0-9]+]]:gpr = SRL_ri [[SLL_RI_1]], 32
  ; V1-NEXT: $r0 = COPY [[SRL_RI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: zext_of_signed_load{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V3-NEXT: [[SLL_RI_32:%[0-9]+]]:gpr32 = SLL_ri_32 [[LDB32]], 24
  ; V3-NEXT: [[SRA_RI_32:%[0-9]+]]:gpr32 = SRA_ri_32 [[SLL_RI_32]], 24
  ; V3-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[SRA_RI_32]], %subreg.sub_32
  ; V3-NEXT: $r0 = COPY [[SUBREG_TO_REG]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: zext_of_signed_load{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDBSX:%[0-9]+]]:gpr = LDBSX [[COPY]], 0 :: (load (s8) from %ir.p)
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY [[LDBSX]].sub_32
  ; V4-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY_1]]
  ; V4-NEXT: $r0 = COPY [[MOV_32_64]]
  ; V4-NEXT: RET implicit $r0
  %byte = load i8, ptr %p
  %word = sext i8 %byte to i32
  %wide = zext i32 %word to i64
  ret i64 %wide
}
