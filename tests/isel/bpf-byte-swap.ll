; Before v4, a swap is a conversion to the other byte order.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V1
; RUN: gisel -mtriple=bpfeb -mcpu=v3 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=BIG
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define i16 @swap_i16(i16 %a) {
  ; V1-LABEL: name: swap_i16{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[BE16:%[0-9]+]]:gpr = BE16 [[COPY]]
  ; V1-NEXT: $r0 = COPY [[BE16]]
  ; V1-NEXT: RET implicit $r0
  ; BIG-LABEL: name: swap_i16{{$}}
  ; BIG: bb.0:
  ; BIG: liveins: $w1
  ; BIG: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; BIG-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY]], %subreg.sub_32
  ; BIG-NEXT: [[LE16:%[0-9]+]]:gpr = LE16 [[SUBREG_TO_REG]]
  ; BIG-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY [[LE16]].sub_32
  ; BIG-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY_1]]
  ; BIG-NEXT: [[COPY_2:%[0-9]+]]:gpr32 = COPY [[MOV_32_64]].sub_32
  ; BIG-NEXT: $w0 = COPY [[COPY_2]]
  ; BIG-NEXT: RET implicit $w0
  ; V4-LABEL: name: swap_i16{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY]], %subreg.sub_32
  ; V4-NEXT: [[BSWAP16:%[0-9]+]]:gpr = BSWAP16 [[SUBREG_TO_REG]]
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY [[BSWAP16]].sub_32
  ; V4-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY_1]]
  ; V4-NEXT: [[COPY_2:%[0-9]+]]:gpr32 = COPY [[MOV_32_64]].sub_32
  ; V4-NEXT: $w0 = COPY [[COPY_2]]
  ; V4-NEXT: RET implicit $w0
  %r = call i16 @llvm.bswap.i16(i16 %a)
  ret i16 %r
}

define i32 @swap_i32(i32 %a) {
  ; V1-LABEL: name: swap_i32{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[BE32:%[0-9]+]]:gpr = BE32 [[COPY]]
  ; V1-NEXT: $r0 = COPY [[BE32]]
  ; V1-NEXT: RET implicit $r0
  ; BIG-LABEL: name: swap_i32{{$}}
  ; BIG: bb.0:
  ; BIG: liveins: $w1
  ; BIG: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; BIG-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY]], %subreg.sub_32
  ; BIG-NEXT: [[LE32:%[0-9]+]]:gpr = LE32 [[SUBREG_TO_REG]]
  ; BIG-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY [[LE32]].sub_32
  ; BIG-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY_1]]
  ; BIG-NEXT: [[COPY_2:%[0-9]+]]:gpr32 = COPY [[MOV_32_64]].sub_32
  ; BIG-NEXT: $w0 = COPY [[COPY_2]]
  ; BIG-NEXT: RET implicit $w0
  ; V4-LABEL: name: swap_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY]], %subreg.sub_32
  ; V4-NEXT: [[BSWAP32:%[0-9]+]]:gpr = BSWAP32 [[SUBREG_TO_REG]]
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY [[BSWAP32]].sub_32
  ; V4-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY_1]]
  ; V4-NEXT: [[COPY_2:%[0-9]+]]:gpr32 = COPY [[MOV_32_64]].sub_32
  ; V4-NEXT: $w0 = COPY [[COPY_2]]
  ; V4-NEXT: RET implicit $w0
  %r = call i32 @llvm.bswap.i32(i32 %a)
  ret i32 %r
}

define i64 @swap_i64(i64 %a) {
  ; V1-LABEL: name: swap_i64{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[BE64:%[0-9]+]]:gpr = BE64 [[COPY]]
  ; V1-NEXT: $r0 = COPY [[BE64]]
  ; V1-NEXT: RET implicit $r0
  ; BIG-LABEL: name: swap_i64{{$}}
  ; BIG: bb.0:
  ; BIG: liveins: $r1
  ; BIG: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; BIG-NEXT: [[LE64:%[0-9]+]]:gpr = LE64 [[COPY]]
  ; BIG-NEXT: $r0 = COPY [[LE64]]
  ; BIG-NEXT: RET implicit $r0
  ; V4-LABEL: name: swap_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[BSWAP64:%[0-9]+]]:gpr = BSWAP64 [[COPY]]
  ; V4-NEXT: $r0 = COPY [[BSWAP64]]
  ; V4-NEXT: RET implicit $r0
  %r = call i64 @llvm.bswap.i64(i64 %a)
  ret i64 %r
}
