; A constant fits an instruction if it lies in one half.
; RUN: gisel -mtriple=lanai -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=CHECK

define i32 @constant_zero() {
  ; CHECK-LABEL: name: constant_zero{{$}}
  ; CHECK: bb.0:
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r0
  ; CHECK-NEXT: $rv = COPY [[COPY]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ret i32 0
}

define i32 @constant_ones() {
  ; CHECK-LABEL: name: constant_ones{{$}}
  ; CHECK: bb.0:
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; CHECK-NEXT: $rv = COPY [[COPY]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ret i32 -1
}

define i32 @constant_small() {
  ; CHECK-LABEL: name: constant_small{{$}}
  ; CHECK: bb.0:
  ; CHECK: [[SLI:%[0-9]+]]:gpr = SLI 2097151
  ; CHECK-NEXT: $rv = COPY [[SLI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ret i32 2097151
}

define i32 @constant_high() {
  ; CHECK-LABEL: name: constant_high{{$}}
  ; CHECK: bb.0:
  ; CHECK: [[MOVHI:%[0-9]+]]:gpr = MOVHI 4660
  ; CHECK-NEXT: $rv = COPY [[MOVHI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ret i32 305397760
}

define i32 @constant_under_ones() {
  ; CHECK-LABEL: name: constant_under_ones{{$}}
  ; CHECK: bb.0:
  ; CHECK: [[AND_I_LO:%[0-9]+]]:gpr = AND_I_LO $r1, 60876
  ; CHECK-NEXT: $rv = COPY [[AND_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ret i32 -4660
}

define i32 @constant_over_ones() {
  ; CHECK-LABEL: name: constant_over_ones{{$}}
  ; CHECK: bb.0:
  ; CHECK: [[AND_I_HI:%[0-9]+]]:gpr = AND_I_HI $r1, 4660
  ; CHECK-NEXT: $rv = COPY [[AND_I_HI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ret i32 305463295
}

define i32 @constant_any() {
  ; CHECK-LABEL: name: constant_any{{$}}
  ; CHECK: bb.0:
  ; CHECK: [[MOVHI:%[0-9]+]]:gpr = MOVHI 4660
  ; CHECK-NEXT: [[OR_I_LO:%[0-9]+]]:gpr = OR_I_LO [[MOVHI]], 22136
  ; CHECK-NEXT: $rv = COPY [[OR_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ret i32 305419896
}

define i32 @constant_undefined() {
  ; CHECK-LABEL: name: constant_undefined{{$}}
  ; CHECK: bb.0:
  ; CHECK: [[IMPLICIT_DEF:%[0-9]+]]:gpr = IMPLICIT_DEF
  ; CHECK-NEXT: $rv = COPY [[IMPLICIT_DEF]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ret i32 undef
}

define i32 @add_low(i32 inreg %a) {
  ; CHECK-LABEL: name: add_low{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[ADD_I_LO:%[0-9]+]]:gpr = ADD_I_LO [[COPY]], 5
  ; CHECK-NEXT: $rv = COPY [[ADD_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = add i32 %a, 5
  ret i32 %v0
}

define i32 @add_high(i32 inreg %a) {
  ; CHECK-LABEL: name: add_high{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[ADD_I_HI:%[0-9]+]]:gpr = ADD_I_HI [[COPY]], 5
  ; CHECK-NEXT: $rv = COPY [[ADD_I_HI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = add i32 %a, 327680
  ret i32 %v0
}

define i32 @add_register(i32 inreg %a, i32 inreg %b) {
  ; CHECK-LABEL: name: add_register{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[ADD_R:%[0-9]+]]:gpr = ADD_R [[COPY]], [[COPY_1]], 0
  ; CHECK-NEXT: $rv = COPY [[ADD_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = add i32 %a, %b
  ret i32 %v0
}

define i32 @sub_low(i32 inreg %a) {
  ; CHECK-LABEL: name: sub_low{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[SUB_I_LO:%[0-9]+]]:gpr = SUB_I_LO [[COPY]], 5
  ; CHECK-NEXT: $rv = COPY [[SUB_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = sub i32 %a, 5
  ret i32 %v0
}

define i32 @sub_high(i32 inreg %a) {
  ; CHECK-LABEL: name: sub_high{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[ADD_I_HI:%[0-9]+]]:gpr = ADD_I_HI [[COPY]], 65531
  ; CHECK-NEXT: $rv = COPY [[ADD_I_HI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = sub i32 %a, 327680
  ret i32 %v0
}

define i32 @sub_register(i32 inreg %a, i32 inreg %b) {
  ; CHECK-LABEL: name: sub_register{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[SUB_R:%[0-9]+]]:gpr = SUB_R [[COPY]], [[COPY_1]], 0
  ; CHECK-NEXT: $rv = COPY [[SUB_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = sub i32 %a, %b
  ret i32 %v0
}

define i32 @and_low(i32 inreg %a) {
  ; CHECK-LABEL: name: and_low{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[AND_I_LO:%[0-9]+]]:gpr = AND_I_LO [[COPY]], 60876
  ; CHECK-NEXT: $rv = COPY [[AND_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = and i32 %a, -4660
  ret i32 %v0
}

define i32 @and_high(i32 inreg %a) {
  ; CHECK-LABEL: name: and_high{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[AND_I_HI:%[0-9]+]]:gpr = AND_I_HI [[COPY]], 4660
  ; CHECK-NEXT: $rv = COPY [[AND_I_HI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = and i32 %a, 305463295
  ret i32 %v0
}

define i32 @and_register(i32 inreg %a, i32 inreg %b) {
  ; CHECK-LABEL: name: and_register{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[AND_R:%[0-9]+]]:gpr = AND_R [[COPY]], [[COPY_1]], 0
  ; CHECK-NEXT: $rv = COPY [[AND_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = and i32 %a, %b
  ret i32 %v0
}

define i32 @or_low(i32 inreg %a) {
  ; CHECK-LABEL: name: or_low{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[OR_I_LO:%[0-9]+]]:gpr = OR_I_LO [[COPY]], 5
  ; CHECK-NEXT: $rv = COPY [[OR_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = or i32 %a, 5
  ret i32 %v0
}

define i32 @or_high(i32 inreg %a) {
  ; CHECK-LABEL: name: or_high{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[OR_I_HI:%[0-9]+]]:gpr = OR_I_HI [[COPY]], 5
  ; CHECK-NEXT: $rv = COPY [[OR_I_HI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = or i32 %a, 327680
  ret i32 %v0
}

define i32 @or_register(i32 inreg %a, i32 inreg %b) {
  ; CHECK-LABEL: name: or_register{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[OR_R:%[0-9]+]]:gpr = OR_R [[COPY]], [[COPY_1]], 0
  ; CHECK-NEXT: $rv = COPY [[OR_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = or i32 %a, %b
  ret i32 %v0
}

define i32 @xor_low(i32 inreg %a) {
  ; CHECK-LABEL: name: xor_low{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[XOR_I_LO:%[0-9]+]]:gpr = XOR_I_LO [[COPY]], 5
  ; CHECK-NEXT: $rv = COPY [[XOR_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = xor i32 %a, 5
  ret i32 %v0
}

define i32 @xor_high(i32 inreg %a) {
  ; CHECK-LABEL: name: xor_high{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[XOR_I_HI:%[0-9]+]]:gpr = XOR_I_HI [[COPY]], 5
  ; CHECK-NEXT: $rv = COPY [[XOR_I_HI]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = xor i32 %a, 327680
  ret i32 %v0
}

define i32 @xor_register(i32 inreg %a, i32 inreg %b) {
  ; CHECK-LABEL: name: xor_register{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[XOR_R:%[0-9]+]]:gpr = XOR_R [[COPY]], [[COPY_1]], 0
  ; CHECK-NEXT: $rv = COPY [[XOR_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = xor i32 %a, %b
  ret i32 %v0
}

define i32 @add_negative(i32 inreg %a) {
  ; CHECK-LABEL: name: add_negative{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[SUB_I_LO:%[0-9]+]]:gpr = SUB_I_LO [[COPY]], 5
  ; CHECK-NEXT: $rv = COPY [[SUB_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = add i32 %a, -5
  ret i32 %v0
}

define i32 @sub_negative(i32 inreg %a) {
  ; CHECK-LABEL: name: sub_negative{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[ADD_I_LO:%[0-9]+]]:gpr = ADD_I_LO [[COPY]], 5
  ; CHECK-NEXT: $rv = COPY [[ADD_I_LO]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = sub i32 %a, -5
  ret i32 %v0
}

define i32 @complement(i32 inreg %a) {
  ; CHECK-LABEL: name: complement{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[XOR_R:%[0-9]+]]:gpr = XOR_R [[COPY]], $r1, 0
  ; CHECK-NEXT: $rv = COPY [[XOR_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = xor i32 %a, -1
  ret i32 %v0
}

define i32 @negate(i32 inreg %a) {
  ; CHECK-LABEL: name: negate{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[SUB_R:%[0-9]+]]:gpr = SUB_R $r0, [[COPY]], 0
  ; CHECK-NEXT: $rv = COPY [[SUB_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %r = sub i32 0, %a
  ret i32 %r
}

define i32 @shl(i32 inreg %a, i32 inreg %b) {
  ; CHECK-LABEL: name: shl{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[SHL_R:%[0-9]+]]:gpr = SHL_R [[COPY]], [[COPY_1]], 0
  ; CHECK-NEXT: [[SL_I:%[0-9]+]]:gpr = SL_I [[SHL_R]], 3
  ; CHECK-NEXT: $rv = COPY [[SL_I]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = shl i32 %a, %b
  %v1 = shl i32 %v0, 3
  ret i32 %v1
}

define i32 @lshr(i32 inreg %a, i32 inreg %b) {
  ; CHECK-LABEL: name: lshr{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[SUB_R:%[0-9]+]]:gpr = SUB_R $r0, [[COPY_1]], 0
  ; CHECK-NEXT: [[SRL_R:%[0-9]+]]:gpr = SRL_R [[COPY]], [[SUB_R]], 0
  ; CHECK-NEXT: [[SL_I:%[0-9]+]]:gpr = SL_I [[SRL_R]], -3
  ; CHECK-NEXT: $rv = COPY [[SL_I]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = lshr i32 %a, %b
  %v1 = lshr i32 %v0, 3
  ret i32 %v1
}

define i32 @ashr(i32 inreg %a, i32 inreg %b) {
  ; CHECK-LABEL: name: ashr{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[SUB_R:%[0-9]+]]:gpr = SUB_R $r0, [[COPY_1]], 0
  ; CHECK-NEXT: [[SRA_R:%[0-9]+]]:gpr = SRA_R [[COPY]], [[SUB_R]], 0
  ; CHECK-NEXT: [[SA_I:%[0-9]+]]:gpr = SA_I [[SRA_R]], -3
  ; CHECK-NEXT: $rv = COPY [[SA_I]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v0 = ashr i32 %a, %b
  %v1 = ashr i32 %v0, 3
  ret i32 %v1
}

define i32 @extend_sign(i8 inreg %a) {
  ; CHECK-LABEL: name: extend_sign{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[SL_I:%[0-9]+]]:gpr = SL_I [[COPY]], 24
  ; CHECK-NEXT: [[SA_I:%[0-9]+]]:gpr = SA_I [[SL_I]], -24
  ; CHECK-NEXT: $rv = COPY [[SA_I]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %r = sext i8 %a to i32
  ret i32 %r
}

define i32 @counts(i32 inreg %v0) {
  ; CHECK-LABEL: name: counts{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[POPC:%[0-9]+]]:gpr = POPC [[COPY]]
  ; CHECK-NEXT: [[LEADZ:%[0-9]+]]:gpr = LEADZ [[POPC]]
  ; CHECK-NEXT: [[LEADZ_1:%[0-9]+]]:gpr = LEADZ [[LEADZ]]
  ; CHECK-NEXT: [[TRAILZ:%[0-9]+]]:gpr = TRAILZ [[LEADZ_1]]
  ; CHECK-NEXT: [[TRAILZ_1:%[0-9]+]]:gpr = TRAILZ [[TRAILZ]]
  ; CHECK-NEXT: $rv = COPY [[TRAILZ_1]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %v1 = call i32 @llvm.ctpop.i32(i32 %v0)
  %v2 = call i32 @llvm.ctlz.i32(i32 %v1, i1 false)
  %v3 = call i32 @llvm.ctlz.i32(i32 %v2, i1 true)
  %v4 = call i32 @llvm.cttz.i32(i32 %v3, i1 false)
  %v5 = call i32 @llvm.cttz.i32(i32 %v4, i1 true)
  ret i32 %v5
}

define i32 @freeze(i32 inreg %a) {
  ; CHECK-LABEL: name: freeze{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY [[COPY]]
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r0
  ; CHECK-NEXT: [[SUB_R:%[0-9]+]]:gpr = SUB_R [[COPY_1]], [[COPY_2]], 0
  ; CHECK-NEXT: $rv = COPY [[SUB_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %f = freeze i32 %a
  %u = freeze i32 undef
  %r = sub i32 %f, %u
  ret i32 %r
}

; Both stores must see one value.
define void @freeze_through_cast(ptr inreg %p) {
  ; CHECK-LABEL: name: freeze_through_cast{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r0
  ; CHECK-NEXT: SW_RI [[COPY_1]], [[COPY]], 0, 0 :: (volatile store (p0) into %ir.p)
  ; CHECK-NEXT: SW_RI [[COPY_1]], [[COPY]], 0, 0 :: (volatile store (p0) into %ir.p)
  ; CHECK-NEXT: RET implicit $rca
  %any = inttoptr i32 undef to ptr
  %fixed = freeze ptr %any
  store volatile ptr %fixed, ptr %p
  store volatile ptr %fixed, ptr %p
  ret void
}
