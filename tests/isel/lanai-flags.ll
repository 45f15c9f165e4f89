; Whatever reads the flags has its own comparison just before it.
; RUN: gisel -mtriple=lanai -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=CHECK

define void @branch_eq(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  ; CHECK-LABEL: name: branch_eq{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 7, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.mark:
  ; CHECK: STB_RI $r0, [[COPY_2]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK: bb.2.leave:
  ; CHECK: RET implicit $rca
  %c = icmp eq i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ne(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  ; CHECK-LABEL: name: branch_ne{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 6, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.mark:
  ; CHECK: STB_RI $r0, [[COPY_2]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK: bb.2.leave:
  ; CHECK: RET implicit $rca
  %c = icmp ne i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ugt(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  ; CHECK-LABEL: name: branch_ugt{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 2, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.mark:
  ; CHECK: STB_RI $r0, [[COPY_2]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK: bb.2.leave:
  ; CHECK: RET implicit $rca
  %c = icmp ugt i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_uge(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  ; CHECK-LABEL: name: branch_uge{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 5, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.mark:
  ; CHECK: STB_RI $r0, [[COPY_2]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK: bb.2.leave:
  ; CHECK: RET implicit $rca
  %c = icmp uge i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ult(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  ; CHECK-LABEL: name: branch_ult{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 4, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.mark:
  ; CHECK: STB_RI $r0, [[COPY_2]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK: bb.2.leave:
  ; CHECK: RET implicit $rca
  %c = icmp ult i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_ule(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  ; CHECK-LABEL: name: branch_ule{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 3, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.mark:
  ; CHECK: STB_RI $r0, [[COPY_2]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK: bb.2.leave:
  ; CHECK: RET implicit $rca
  %c = icmp ule i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sgt(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  ; CHECK-LABEL: name: branch_sgt{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 14, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.mark:
  ; CHECK: STB_RI $r0, [[COPY_2]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK: bb.2.leave:
  ; CHECK: RET implicit $rca
  %c = icmp sgt i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sge(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  ; CHECK-LABEL: name: branch_sge{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 12, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.mark:
  ; CHECK: STB_RI $r0, [[COPY_2]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK: bb.2.leave:
  ; CHECK: RET implicit $rca
  %c = icmp sge i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_slt(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  ; CHECK-LABEL: name: branch_slt{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 13, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.mark:
  ; CHECK: STB_RI $r0, [[COPY_2]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK: bb.2.leave:
  ; CHECK: RET implicit $rca
  %c = icmp slt i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define void @branch_sle(i32 inreg %a, i32 inreg %b, ptr inreg %p) {
  ; CHECK-LABEL: name: branch_sle{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: BRCC %bb.2, 15, implicit $sr
  ; CHECK-NEXT: BT %bb.1
  ; CHECK: bb.1.mark:
  ; CHECK: STB_RI $r0, [[COPY_2]], 0, 0 :: (volatile store (s8) into %ir.p)
  ; CHECK: bb.2.leave:
  ; CHECK: RET implicit $rca
  %c = icmp sle i32 %a, %b
  br i1 %c, label %leave, label %mark
mark:
  store volatile i8 0, ptr %p
  br label %leave
leave:
  ret void
}

define i32 @compare_as_value(i32 inreg %a) {
  ; CHECK-LABEL: name: compare_as_value{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: SFSUB_F_RI_LO [[COPY]], 7, implicit-def $sr
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 13, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SCC]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp slt i32 %a, 7
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @choice(i32 inreg %a, i32 inreg %b, i32 inreg %x) {
  ; CHECK-LABEL: name: choice{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RI_LO [[COPY_2]], 100, implicit-def $sr
  ; CHECK-NEXT: [[SELECT:%[0-9]+]]:gpr = SELECT [[COPY]], [[COPY_1]], 4, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SELECT]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp ult i32 %x, 100
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

define i32 @compare_high(i32 inreg %a) {
  ; CHECK-LABEL: name: compare_high{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: SFSUB_F_RI_HI [[COPY]], 5, implicit-def $sr
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 14, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SCC]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp sgt i32 %a, 327680
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @compare_negative(i32 inreg %a) {
  ; CHECK-LABEL: name: compare_negative{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[ADD_F_I_LO:%[0-9]+]]:gpr = ADD_F_I_LO [[COPY]], 5, implicit-def $sr
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 14, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SCC]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp sgt i32 %a, -5
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @compare_wide(i32 inreg %a) {
  ; CHECK-LABEL: name: compare_wide{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[MOVHI:%[0-9]+]]:gpr = MOVHI 4660
  ; CHECK-NEXT: [[OR_I_LO:%[0-9]+]]:gpr = OR_I_LO [[MOVHI]], 22136
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[OR_I_LO]], implicit-def $sr
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 14, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SCC]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp sgt i32 %a, 305419896
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @compare_zero(i32 inreg %a) {
  ; CHECK-LABEL: name: compare_zero{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], $r0, implicit-def $sr
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 14, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SCC]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp sgt i32 %a, 0
  %r = zext i1 %c to i32
  ret i32 %r
}

define i32 @conditional_operation(i32 inreg %a, i32 inreg %b, i32 inreg %x) {
  ; CHECK-LABEL: name: conditional_operation{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RI_LO [[COPY_2]], 1, implicit-def $sr
  ; CHECK-NEXT: [[SUB_R:%[0-9]+]]:gpr = SUB_R [[COPY]], [[COPY_1]], 6, implicit $sr, implicit [[COPY_2]](tied-def 0)
  ; CHECK-NEXT: $rv = COPY [[SUB_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp eq i32 %x, 1
  %d = sub i32 %a, %b
  %r = select i1 %c, i32 %x, i32 %d
  ret i32 %r
}

define i32 @operation_on_choice(i32 inreg %a, i32 inreg %b, i32 inreg %x) {
  ; CHECK-LABEL: name: operation_on_choice{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RI_LO [[COPY_2]], 1, implicit-def $sr
  ; CHECK-NEXT: [[AND_R:%[0-9]+]]:gpr = AND_R [[COPY]], [[COPY_1]], 7, implicit $sr, implicit [[COPY]](tied-def 0)
  ; CHECK-NEXT: $rv = COPY [[AND_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp eq i32 %x, 1
  %m = select i1 %c, i32 %b, i32 -1
  %r = and i32 %m, %a
  ret i32 %r
}

define i64 @add_chain(i64 inreg %a, i64 inreg %b) {
  ; CHECK-LABEL: name: add_chain{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18, $r19
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: [[COPY_3:%[0-9]+]]:gpr = COPY $r19
  ; CHECK-NEXT: [[ADD_F_R:%[0-9]+]]:gpr = ADD_F_R [[COPY_1]], [[COPY_3]], 0, implicit-def $sr
  ; CHECK-NEXT: [[ADDC_R:%[0-9]+]]:gpr = ADDC_R [[COPY]], [[COPY_2]], 0, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[ADDC_R]]
  ; CHECK-NEXT: $r9 = COPY [[ADD_F_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv, implicit $r9
  %v0 = add i64 %a, %b
  ret i64 %v0
}

define i64 @sub_chain(i64 inreg %a, i64 inreg %b) {
  ; CHECK-LABEL: name: sub_chain{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18, $r19
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: [[COPY_3:%[0-9]+]]:gpr = COPY $r19
  ; CHECK-NEXT: [[SUB_F_R:%[0-9]+]]:gpr = SUB_F_R [[COPY_1]], [[COPY_3]], 0, implicit-def $sr
  ; CHECK-NEXT: [[SUBB_R:%[0-9]+]]:gpr = SUBB_R [[COPY]], [[COPY_2]], 0, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SUBB_R]]
  ; CHECK-NEXT: $r9 = COPY [[SUB_F_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv, implicit $r9
  %v0 = sub i64 %a, %b
  ret i64 %v0
}

define i1 @carry_as_value(i64 inreg %a, i64 inreg %b) {
  ; CHECK-LABEL: name: carry_as_value{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18, $r19
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: [[COPY_3:%[0-9]+]]:gpr = COPY $r19
  ; CHECK-NEXT: [[ADD_F_R:%[0-9]+]]:gpr = ADD_F_R [[COPY_1]], [[COPY_3]], 0, implicit-def $sr
  ; CHECK-NEXT: [[ADDC_F_R:%[0-9]+]]:gpr = ADDC_F_R [[COPY]], [[COPY_2]], 0, implicit-def $sr, implicit $sr
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 5, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SCC]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %pair = call {i64, i1} @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %r = extractvalue {i64, i1} %pair, 1
  ret i1 %r
}

define i32 @conditional_sub(i32 inreg %x, i32 inreg %y, i32 inreg %a) {
  ; CHECK-LABEL: name: conditional_sub{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RI_LO [[COPY_2]], 5, implicit-def $sr
  ; CHECK-NEXT: [[SUB_R:%[0-9]+]]:gpr = SUB_R [[COPY]], [[COPY_1]], 13, implicit $sr, implicit [[COPY]](tied-def 0)
  ; CHECK-NEXT: $rv = COPY [[SUB_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp slt i32 %a, 5
  %s = select i1 %c, i32 %y, i32 0
  %r = sub i32 %x, %s
  ret i32 %r
}

define i32 @conditional_and(i32 inreg %x, i32 inreg %y, i32 inreg %a) {
  ; CHECK-LABEL: name: conditional_and{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RI_LO [[COPY_2]], 5, implicit-def $sr
  ; CHECK-NEXT: [[AND_R:%[0-9]+]]:gpr = AND_R [[COPY]], [[COPY_1]], 13, implicit $sr, implicit [[COPY]](tied-def 0)
  ; CHECK-NEXT: $rv = COPY [[AND_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp slt i32 %a, 5
  %s = select i1 %c, i32 %y, i32 -1
  %r = and i32 %x, %s
  ret i32 %r
}

define i32 @conditional_or(i32 inreg %x, i32 inreg %y, i32 inreg %a) {
  ; CHECK-LABEL: name: conditional_or{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RI_LO [[COPY_2]], 5, implicit-def $sr
  ; CHECK-NEXT: [[OR_R:%[0-9]+]]:gpr = OR_R [[COPY]], [[COPY_1]], 13, implicit $sr, implicit [[COPY]](tied-def 0)
  ; CHECK-NEXT: $rv = COPY [[OR_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp slt i32 %a, 5
  %s = select i1 %c, i32 %y, i32 0
  %r = or i32 %x, %s
  ret i32 %r
}

define i32 @conditional_xor(i32 inreg %x, i32 inreg %y, i32 inreg %a) {
  ; CHECK-LABEL: name: conditional_xor{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RI_LO [[COPY_2]], 5, implicit-def $sr
  ; CHECK-NEXT: [[XOR_R:%[0-9]+]]:gpr = XOR_R [[COPY]], [[COPY_1]], 13, implicit $sr, implicit [[COPY]](tied-def 0)
  ; CHECK-NEXT: $rv = COPY [[XOR_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp slt i32 %a, 5
  %s = select i1 %c, i32 %y, i32 0
  %r = xor i32 %x, %s
  ret i32 %r
}

define i32 @conditional_add(i32 inreg %x, i32 inreg %y, i32 inreg %a) {
  ; CHECK-LABEL: name: conditional_add{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RI_LO [[COPY_2]], 5, implicit-def $sr
  ; CHECK-NEXT: [[ADD_R:%[0-9]+]]:gpr = ADD_R [[COPY]], [[COPY_1]], 13, implicit $sr, implicit [[COPY]](tied-def 0)
  ; CHECK-NEXT: $rv = COPY [[ADD_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %c = icmp slt i32 %a, 5
  %s = select i1 %c, i32 %y, i32 0
  %r = add i32 %x, %s
  ret i32 %r
}

define i32 @lone_add_with_carry(i32 inreg %x, i32 inreg %y, ptr inreg %p) {
  ; CHECK-LABEL: name: lone_add_with_carry{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: [[ADD_F_R:%[0-9]+]]:gpr = ADD_F_R [[COPY]], [[COPY_1]], 0, implicit-def $sr
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 5, implicit $sr
  ; CHECK-NEXT: STB_RI [[SCC]], [[COPY_2]], 0, 0 :: (store (s8) into %ir.p)
  ; CHECK-NEXT: $rv = COPY [[ADD_F_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %pair = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %x, i32 %y)
  %r = extractvalue {i32, i1} %pair, 0
  %carry = extractvalue {i32, i1} %pair, 1
  store i1 %carry, ptr %p
  ret i32 %r
}

define i32 @lone_sub_with_carry(i32 inreg %x, i32 inreg %y, ptr inreg %p) {
  ; CHECK-LABEL: name: lone_sub_with_carry{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: [[SUB_F_R:%[0-9]+]]:gpr = SUB_F_R [[COPY]], [[COPY_1]], 0, implicit-def $sr
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 4, implicit $sr
  ; CHECK-NEXT: STB_RI [[SCC]], [[COPY_2]], 0, 0 :: (store (s8) into %ir.p)
  ; CHECK-NEXT: $rv = COPY [[SUB_F_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %pair = call {i32, i1} @llvm.usub.with.overflow.i32(i32 %x, i32 %y)
  %r = extractvalue {i32, i1} %pair, 0
  %carry = extractvalue {i32, i1} %pair, 1
  store i1 %carry, ptr %p
  ret i32 %r
}
