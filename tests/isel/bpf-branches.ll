; Comparisons fuse with jumps, and selects become branches. v1 has no jump on less.
; RUN: gisel -mtriple=bpfel -mcpu=v1 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V1
; RUN: gisel -mtriple=bpfel -mcpu=v3 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V3

define void @branch_eq(i64 %a, i64 %b, ptr %p) {
  ; V1-LABEL: name: branch_eq{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JEQ_rr [[COPY]], [[COPY_1]], %bb.2
  ; V1: bb.1.mark:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: STB [[MOV_RI]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V1: bb.2.leave:
  ; V1: RET
  ; V3-LABEL: name: branch_eq{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JEQ_rr [[COPY]], [[COPY_1]], %bb.2
  ; V3: bb.1.mark:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V3: bb.2.leave:
  ; V3: RET
  %c = icmp eq i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ne(i64 %a, i64 %b, ptr %p) {
  ; V1-LABEL: name: branch_ne{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JNE_rr [[COPY]], [[COPY_1]], %bb.2
  ; V1: bb.1.mark:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: STB [[MOV_RI]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V1: bb.2.leave:
  ; V1: RET
  ; V3-LABEL: name: branch_ne{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JNE_rr [[COPY]], [[COPY_1]], %bb.2
  ; V3: bb.1.mark:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V3: bb.2.leave:
  ; V3: RET
  %c = icmp ne i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ugt(i64 %a, i64 %b, ptr %p) {
  ; V1-LABEL: name: branch_ugt{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JUGT_rr [[COPY]], [[COPY_1]], %bb.2
  ; V1: bb.1.mark:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: STB [[MOV_RI]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V1: bb.2.leave:
  ; V1: RET
  ; V3-LABEL: name: branch_ugt{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JUGT_rr [[COPY]], [[COPY_1]], %bb.2
  ; V3: bb.1.mark:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V3: bb.2.leave:
  ; V3: RET
  %c = icmp ugt i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_uge(i64 %a, i64 %b, ptr %p) {
  ; V1-LABEL: name: branch_uge{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JUGE_rr [[COPY]], [[COPY_1]], %bb.2
  ; V1: bb.1.mark:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: STB [[MOV_RI]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V1: bb.2.leave:
  ; V1: RET
  ; V3-LABEL: name: branch_uge{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JUGE_rr [[COPY]], [[COPY_1]], %bb.2
  ; V3: bb.1.mark:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V3: bb.2.leave:
  ; V3: RET
  %c = icmp uge i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ult(i64 %a, i64 %b, ptr %p) {
  ; V1-LABEL: name: branch_ult{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JUGT_rr [[COPY_1]], [[COPY]], %bb.2
  ; V1: bb.1.mark:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: STB [[MOV_RI]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V1: bb.2.leave:
  ; V1: RET
  ; V3-LABEL: name: branch_ult{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JULT_rr [[COPY]], [[COPY_1]], %bb.2
  ; V3: bb.1.mark:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V3: bb.2.leave:
  ; V3: RET
  %c = icmp ult i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ule(i64 %a, i64 %b, ptr %p) {
  ; V1-LABEL: name: branch_ule{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JUGE_rr [[COPY_1]], [[COPY]], %bb.2
  ; V1: bb.1.mark:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: STB [[MOV_RI]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V1: bb.2.leave:
  ; V1: RET
  ; V3-LABEL: name: branch_ule{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JULE_rr [[COPY]], [[COPY_1]], %bb.2
  ; V3: bb.1.mark:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V3: bb.2.leave:
  ; V3: RET
  %c = icmp ule i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sgt(i64 %a, i64 %b, ptr %p) {
  ; V1-LABEL: name: branch_sgt{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JSGT_rr [[COPY]], [[COPY_1]], %bb.2
  ; V1: bb.1.mark:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: STB [[MOV_RI]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V1: bb.2.leave:
  ; V1: RET
  ; V3-LABEL: name: branch_sgt{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JSGT_rr [[COPY]], [[COPY_1]], %bb.2
  ; V3: bb.1.mark:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V3: bb.2.leave:
  ; V3: RET
  %c = icmp sgt i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sge(i64 %a, i64 %b, ptr %p) {
  ; V1-LABEL: name: branch_sge{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JSGE_rr [[COPY]], [[COPY_1]], %bb.2
  ; V1: bb.1.mark:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: STB [[MOV_RI]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V1: bb.2.leave:
  ; V1: RET
  ; V3-LABEL: name: branch_sge{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JSGE_rr [[COPY]], [[COPY_1]], %bb.2
  ; V3: bb.1.mark:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V3: bb.2.leave:
  ; V3: RET
  %c = icmp sge i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_slt(i64 %a, i64 %b, ptr %p) {
  ; V1-LABEL: name: branch_slt{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JSGT_rr [[COPY_1]], [[COPY]], %bb.2
  ; V1: bb.1.mark:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: STB [[MOV_RI]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V1: bb.2.leave:
  ; V1: RET
  ; V3-LABEL: name: branch_slt{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JSLT_rr [[COPY]], [[COPY_1]], %bb.2
  ; V3: bb.1.mark:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V3: bb.2.leave:
  ; V3: RET
  %c = icmp slt i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sle(i64 %a, i64 %b, ptr %p) {
  ; V1-LABEL: name: branch_sle{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JSGE_rr [[COPY_1]], [[COPY]], %bb.2
  ; V1: bb.1.mark:
  ; V1: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: STB [[MOV_RI]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V1: bb.2.leave:
  ; V1: RET
  ; V3-LABEL: name: branch_sle{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JSLE_rr [[COPY]], [[COPY_1]], %bb.2
  ; V3: bb.1.mark:
  ; V3: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: STB32 [[MOV_RI_32]], [[COPY_2]], 0 :: (volatile store (s8) into %ir.p)
  ; V3: bb.2.leave:
  ; V3: RET
  %c = icmp sle i64 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define i32 @compare_as_value(i32 %a) {
  ; V1-LABEL: name: compare_as_value{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[COPY]], 32
  ; V1-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[SLL_RI]], 32
  ; V1-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 1
  ; V1-NEXT: [[MOV_RI_1:%[0-9]+]]:gpr = MOV_ri 0
  ; V1-NEXT: JSGE_ri [[SRA_RI]], 7, %bb.2
  ; V1: bb.1:
  ; V1: bb.2:
  ; V1: [[PHI:%[0-9]+]]:gpr = PHI [[MOV_RI_1]], %bb.0, [[MOV_RI]], %bb.1
  ; V1-NEXT: $r0 = COPY [[PHI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: compare_as_value{{$}}
  ; V3: bb.0:
  ; V3: liveins: $w1
  ; V3: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V3-NEXT: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 1
  ; V3-NEXT: [[MOV_RI_32_1:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V3-NEXT: JSLT_ri_32 [[COPY]], 7, %bb.2
  ; V3: bb.1:
  ; V3: bb.2:
  ; V3: [[PHI:%[0-9]+]]:gpr32 = PHI [[MOV_RI_32]], %bb.0, [[MOV_RI_32_1]], %bb.1
  ; V3-NEXT: $w0 = COPY [[PHI]]
  ; V3-NEXT: RET implicit $w0
  %c = icmp slt i32 %a, 7
  %r = zext i1 %c to i32
  ret i32 %r
}

define i64 @choice(i64 %a, i64 %b, i64 %x) {
  ; V1-LABEL: name: choice{{$}}
  ; V1: bb.0:
  ; V1: liveins: $r1, $r2, $r3
  ; V1: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V1-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V1-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V1-NEXT: JUGE_ri [[COPY_2]], 100, %bb.2
  ; V1: bb.1:
  ; V1: bb.2:
  ; V1: [[PHI:%[0-9]+]]:gpr = PHI [[COPY_1]], %bb.0, [[COPY]], %bb.1
  ; V1-NEXT: $r0 = COPY [[PHI]]
  ; V1-NEXT: RET implicit $r0
  ; V3-LABEL: name: choice{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2, $r3
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r3
  ; V3-NEXT: JULT_ri [[COPY_2]], 100, %bb.2
  ; V3: bb.1:
  ; V3: bb.2:
  ; V3: [[PHI:%[0-9]+]]:gpr = PHI [[COPY]], %bb.0, [[COPY_1]], %bb.1
  ; V3-NEXT: $r0 = COPY [[PHI]]
  ; V3-NEXT: RET implicit $r0
  %c = icmp ult i64 %x, 100
  %r = select i1 %c, i64 %a, i64 %b
  ret i64 %r
}
