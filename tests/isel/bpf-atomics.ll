; An atomic whose result is used fetches, whatever its ordering.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V1
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define void @blind_i32(ptr %p, i32 %v) {
  ; V1-LABEL: name: blind_i32{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[XADDW:%[0-9]+]]:gpr = XADDW [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s32) on %ir.p)
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr32 = COPY [[COPY_1]].sub_32
  ; V1-NEXT: [[XANDW32:%[0-9]+]]:gpr32 = XANDW32 [[COPY]], 0, [[COPY_2]] :: (load store monotonic (s32) on %ir.p)
  ; V1-NEXT: [[COPY_3:%[0-9]+]]:gpr32 = COPY [[COPY_1]].sub_32
  ; V1-NEXT: [[XORW32:%[0-9]+]]:gpr32 = XORW32 [[COPY]], 0, [[COPY_3]] :: (load store monotonic (s32) on %ir.p)
  ; V1-NEXT: [[COPY_4:%[0-9]+]]:gpr32 = COPY [[COPY_1]].sub_32
  ; V1-NEXT: [[XXORW32:%[0-9]+]]:gpr32 = XXORW32 [[COPY]], 0, [[COPY_4]] :: (load store monotonic (s32) on %ir.p)
  ; V1-NEXT: [[XADDW_1:%[0-9]+]]:gpr = XADDW [[COPY]], 0, [[COPY_1]] :: (load store seq_cst (s32) on %ir.p)
  ; V1-NEXT: RET
  ; V4-LABEL: name: blind_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1, $w2
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY $w2
  ; V4-NEXT: [[XADDW32:%[0-9]+]]:gpr32 = XADDW32 [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s32) on %ir.p)
  ; V4-NEXT: [[XANDW32:%[0-9]+]]:gpr32 = XANDW32 [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s32) on %ir.p)
  ; V4-NEXT: [[XORW32:%[0-9]+]]:gpr32 = XORW32 [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s32) on %ir.p)
  ; V4-NEXT: [[XXORW32:%[0-9]+]]:gpr32 = XXORW32 [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s32) on %ir.p)
  ; V4-NEXT: [[XFADDW32:%[0-9]+]]:gpr32 = XFADDW32 [[COPY]], 0, [[COPY_1]] :: (load store seq_cst (s32) on %ir.p)
  ; V4-NEXT: RET
  atomicrmw add ptr %p, i32 %v monotonic
  atomicrmw and ptr %p, i32 %v monotonic
  atomicrmw or ptr %p, i32 %v monotonic
  atomicrmw xor ptr %p, i32 %v monotonic
  atomicrmw add ptr %p, i32 %v seq_cst
  ret void
}

define i32 @fetching_i32(ptr %p, i32 %v0) {
  ; V1-LABEL: name: fetching_i32{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr32 = COPY [[COPY_1]].sub_32
  ; V1-NEXT: [[XFADDW32:%[0-9]+]]:gpr32 = XFADDW32 [[COPY]], 0, [[COPY_2]] :: (load store monotonic (s32) on %ir.p)
  ; V1-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[XFADDW32]], %subreg.sub_32
  ; V1-NEXT: [[COPY_3:%[0-9]+]]:gpr32 = COPY [[SUBREG_TO_REG]].sub_32
  ; V1-NEXT: [[XFANDW32:%[0-9]+]]:gpr32 = XFANDW32 [[COPY]], 0, [[COPY_3]] :: (load store monotonic (s32) on %ir.p)
  ; V1-NEXT: [[SUBREG_TO_REG_1:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[XFANDW32]], %subreg.sub_32
  ; V1-NEXT: [[COPY_4:%[0-9]+]]:gpr32 = COPY [[SUBREG_TO_REG_1]].sub_32
  ; V1-NEXT: [[XFORW32:%[0-9]+]]:gpr32 = XFORW32 [[COPY]], 0, [[COPY_4]] :: (load store monotonic (s32) on %ir.p)
  ; V1-NEXT: [[SUBREG_TO_REG_2:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[XFORW32]], %subreg.sub_32
  ; V1-NEXT: [[COPY_5:%[0-9]+]]:gpr32 = COPY [[SUBREG_TO_REG_2]].sub_32
  ; V1-NEXT: [[XFXORW32:%[0-9]+]]:gpr32 = XFXORW32 [[COPY]], 0, [[COPY_5]] :: (load store monotonic (s32) on %ir.p)
  ; V1-NEXT: [[SUBREG_TO_REG_3:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[XFXORW32]], %subreg.sub_32
  ; V1-NEXT: [[COPY_6:%[0-9]+]]:gpr32 = COPY [[SUBREG_TO_REG_3]].sub_32
  ; V1-NEXT: [[XCHGW32:%[0-9]+]]:gpr32 = XCHGW32 [[COPY]], 0, [[COPY_6]] :: (load store monotonic (s32) on %ir.p)
  ; V1-NEXT: [[SUBREG_TO_REG_4:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[XCHGW32]], %subreg.sub_32
  ; V1-NEXT: $r0 = COPY [[SUBREG_TO_REG_4]]
  ; V1-NEXT: RET implicit $r0
  ; V4-LABEL: name: fetching_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1, $w2
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY $w2
  ; V4-NEXT: [[XFADDW32:%[0-9]+]]:gpr32 = XFADDW32 [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s32) on %ir.p)
  ; V4-NEXT: [[XFANDW32:%[0-9]+]]:gpr32 = XFANDW32 [[COPY]], 0, [[XFADDW32]] :: (load store monotonic (s32) on %ir.p)
  ; V4-NEXT: [[XFORW32:%[0-9]+]]:gpr32 = XFORW32 [[COPY]], 0, [[XFANDW32]] :: (load store monotonic (s32) on %ir.p)
  ; V4-NEXT: [[XFXORW32:%[0-9]+]]:gpr32 = XFXORW32 [[COPY]], 0, [[XFORW32]] :: (load store monotonic (s32) on %ir.p)
  ; V4-NEXT: [[XCHGW32:%[0-9]+]]:gpr32 = XCHGW32 [[COPY]], 0, [[XFXORW32]] :: (load store monotonic (s32) on %ir.p)
  ; V4-NEXT: $w0 = COPY [[XCHGW32]]
  ; V4-NEXT: RET implicit $w0
  %v1 = atomicrmw add ptr %p, i32 %v0 monotonic
  %v2 = atomicrmw and ptr %p, i32 %v1 monotonic
  %v3 = atomicrmw or ptr %p, i32 %v2 monotonic
  %v4 = atomicrmw xor ptr %p, i32 %v3 monotonic
  %v5 = atomicrmw xchg ptr %p, i32 %v4 monotonic
  ret i32 %v5
}

define i32 @exchange_i32(ptr %p, i32 %a, i32 %b) {
  ; V1-LABEL: name: exchange_i32{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: [[COPY_3:%[0-9]+]]:gpr32 = COPY [[COPY_1]].sub_32
  ; V1-NEXT: [[COPY_4:%[0-9]+]]:gpr32 = COPY [[COPY_2]].sub_32
  ; V1-NEXT: $w0 = COPY [[COPY_3]]
  ; V1-NEXT: CMPXCHGW32 [[COPY]], 0, [[COPY_4]], implicit-def $w0, implicit $w0 :: (load store seq_cst seq_cst (s32) on %ir.p)
  ; V1-NEXT: [[COPY_5:%[0-9]+]]:gpr32 = COPY $w0
  ; V1-NEXT: [[SUBREG_TO_REG:%[0-9]+]]:gpr = SUBREG_TO_REG 0, [[COPY_5]], %subreg.sub_32
  ; V1-NEXT: $r0 = COPY [[SUBREG_TO_REG]]
  ; V1-NEXT: RET implicit $r0
  ; V4-LABEL: name: exchange_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1, $w2, $w3
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY $w2
  ; V4-NEXT: [[COPY_2:%[0-9]+]]:gpr32 = COPY $w3
  ; V4-NEXT: $w0 = COPY [[COPY_1]]
  ; V4-NEXT: CMPXCHGW32 [[COPY]], 0, [[COPY_2]], implicit-def $w0, implicit $w0 :: (load store seq_cst seq_cst (s32) on %ir.p)
  ; V4-NEXT: [[COPY_3:%[0-9]+]]:gpr32 = COPY $w0
  ; V4-NEXT: $w0 = COPY [[COPY_3]]
  ; V4-NEXT: RET implicit $w0
  %pair = cmpxchg ptr %p, i32 %a, i32 %b seq_cst seq_cst
  %r = extractvalue {i32, i1} %pair, 0
  ret i32 %r
}

define void @blind_i64(ptr %p, i64 %v) {
  ; V1-LABEL: name: blind_i64{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[XADDD:%[0-9]+]]:gpr = XADDD [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s64) on %ir.p)
  ; V1-NEXT: [[XANDD:%[0-9]+]]:gpr = XANDD [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s64) on %ir.p)
  ; V1-NEXT: [[XORD:%[0-9]+]]:gpr = XORD [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s64) on %ir.p)
  ; V1-NEXT: [[XXORD:%[0-9]+]]:gpr = XXORD [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s64) on %ir.p)
  ; V1-NEXT: [[XADDD_1:%[0-9]+]]:gpr = XADDD [[COPY]], 0, [[COPY_1]] :: (load store seq_cst (s64) on %ir.p)
  ; V1-NEXT: RET
  ; V4-LABEL: name: blind_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1, $r2
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V4-NEXT: [[XADDD:%[0-9]+]]:gpr = XADDD [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s64) on %ir.p)
  ; V4-NEXT: [[XANDD:%[0-9]+]]:gpr = XANDD [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s64) on %ir.p)
  ; V4-NEXT: [[XORD:%[0-9]+]]:gpr = XORD [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s64) on %ir.p)
  ; V4-NEXT: [[XXORD:%[0-9]+]]:gpr = XXORD [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s64) on %ir.p)
  ; V4-NEXT: [[XFADDD:%[0-9]+]]:gpr = XFADDD [[COPY]], 0, [[COPY_1]] :: (load store seq_cst (s64) on %ir.p)
  ; V4-NEXT: RET
  atomicrmw add ptr %p, i64 %v monotonic
  atomicrmw and ptr %p, i64 %v monotonic
  atomicrmw or ptr %p, i64 %v monotonic
  atomicrmw xor ptr %p, i64 %v monotonic
  atomicrmw add ptr %p, i64 %v seq_cst
  ret void
}

define i64 @fetching_i64(ptr %p, i64 %v0) {
  ; V1-LABEL: name: fetching_i64{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[XFADDD:%[0-9]+]]:gpr = XFADDD [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s64) on %ir.p)
  ; V1-NEXT: [[XFANDD:%[0-9]+]]:gpr = XFANDD [[COPY]], 0, [[XFADDD]] :: (load store monotonic (s64) on %ir.p)
  ; V1-NEXT: [[XFORD:%[0-9]+]]:gpr = XFORD [[COPY]], 0, [[XFANDD]] :: (load store monotonic (s64) on %ir.p)
  ; V1-NEXT: [[XFXORD:%[0-9]+]]:gpr = XFXORD [[COPY]], 0, [[XFORD]] :: (load store monotonic (s64) on %ir.p)
  ; V1-NEXT: [[XCHGD:%[0-9]+]]:gpr = XCHGD [[COPY]], 0, [[XFXORD]] :: (load store monotonic (s64) on %ir.p)
  ; V1-NEXT: $r0 = COPY [[XCHGD]]
  ; V1-NEXT: RET implicit $r0
  ; V4-LABEL: name: fetching_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1, $r2
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V4-NEXT: [[XFADDD:%[0-9]+]]:gpr = XFADDD [[COPY]], 0, [[COPY_1]] :: (load store monotonic (s64) on %ir.p)
  ; V4-NEXT: [[XFANDD:%[0-9]+]]:gpr = XFANDD [[COPY]], 0, [[XFADDD]] :: (load store monotonic (s64) on %ir.p)
  ; V4-NEXT: [[XFORD:%[0-9]+]]:gpr = XFORD [[COPY]], 0, [[XFANDD]] :: (load store monotonic (s64) on %ir.p)
  ; V4-NEXT: [[XFXORD:%[0-9]+]]:gpr = XFXORD [[COPY]], 0, [[XFORD]] :: (load store monotonic (s64) on %ir.p)
  ; V4-NEXT: [[XCHGD:%[0-9]+]]:gpr = XCHGD [[COPY]], 0, [[XFXORD]] :: (load store monotonic (s64) on %ir.p)
  ; V4-NEXT: $r0 = COPY [[XCHGD]]
  ; V4-NEXT: RET implicit $r0
  %v1 = atomicrmw add ptr %p, i64 %v0 monotonic
  %v2 = atomicrmw and ptr %p, i64 %v1 monotonic
  %v3 = atomicrmw or ptr %p, i64 %v2 monotonic
  %v4 = atomicrmw xor ptr %p, i64 %v3 monotonic
  %v5 = atomicrmw xchg ptr %p, i64 %v4 monotonic
  ret i64 %v5
}

define i64 @exchange_i64(ptr %p, i64 %a, i64 %b) {
  ; V1-LABEL: name: exchange_i64{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: $r0 = COPY [[COPY_1]]
  ; V1-NEXT: CMPXCHGD [[COPY]], 0, [[COPY_2]], implicit-def $r0, implicit $r0 :: (load store seq_cst seq_cst (s64) on %ir.p)
  ; V1-NEXT: [[COPY_3:%[0-9]+]]:gpr = COPY $r0
  ; V1-NEXT: $r0 = COPY [[COPY_3]]
  ; V1-NEXT: RET implicit $r0
  ; V4-LABEL: name: exchange_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1, $r2, $r3
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V4-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V4-NEXT: $r0 = COPY [[COPY_1]]
  ; V4-NEXT: CMPXCHGD [[COPY]], 0, [[COPY_2]], implicit-def $r0, implicit $r0 :: (load store seq_cst seq_cst (s64) on %ir.p)
  ; V4-NEXT: [[COPY_3:%[0-9]+]]:gpr = COPY $r0
  ; V4-NEXT: $r0 = COPY [[COPY_3]]
  ; V4-NEXT: RET implicit $r0
  %pair = cmpxchg ptr %p, i64 %a, i64 %b seq_cst seq_cst
  %r = extractvalue {i64, i1} %pair, 0
  ret i64 %r
}

; The load must not overtake the store.