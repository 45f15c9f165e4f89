; Each ALU operation, on registers and on constants, in both widths.
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define i64 @registers_i64(i64 %a, i64 %b) {
  ; V4-LABEL: name: registers_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1, $r2
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V4-NEXT: [[ADD_RR:%[0-9]+]]:gpr = ADD_rr [[COPY]], [[COPY_1]]
  ; V4-NEXT: [[MUL_RR:%[0-9]+]]:gpr = MUL_rr [[ADD_RR]], [[COPY_1]]
  ; V4-NEXT: [[SUB_RR:%[0-9]+]]:gpr = SUB_rr [[MUL_RR]], [[COPY_1]]
  ; V4-NEXT: [[OR_RR:%[0-9]+]]:gpr = OR_rr [[SUB_RR]], [[COPY_1]]
  ; V4-NEXT: [[DIV_RR:%[0-9]+]]:gpr = DIV_rr [[OR_RR]], [[COPY_1]]
  ; V4-NEXT: [[XOR_RR:%[0-9]+]]:gpr = XOR_rr [[DIV_RR]], [[COPY_1]]
  ; V4-NEXT: [[MOD_RR:%[0-9]+]]:gpr = MOD_rr [[XOR_RR]], [[COPY_1]]
  ; V4-NEXT: [[SLL_RR:%[0-9]+]]:gpr = SLL_rr [[MOD_RR]], [[COPY_1]]
  ; V4-NEXT: [[SDIV_RR:%[0-9]+]]:gpr = SDIV_rr [[SLL_RR]], [[COPY_1]]
  ; V4-NEXT: [[AND_RR:%[0-9]+]]:gpr = AND_rr [[SDIV_RR]], [[COPY_1]]
  ; V4-NEXT: [[SRL_RR:%[0-9]+]]:gpr = SRL_rr [[AND_RR]], [[COPY_1]]
  ; V4-NEXT: [[SMOD_RR:%[0-9]+]]:gpr = SMOD_rr [[SRL_RR]], [[COPY_1]]
  ; V4-NEXT: [[SRA_RR:%[0-9]+]]:gpr = SRA_rr [[SMOD_RR]], [[COPY_1]]
  ; V4-NEXT: $r0 = COPY [[SRA_RR]]
  ; V4-NEXT: RET implicit $r0
  %v0 = add i64 %a, %b
  %v1 = mul i64 %v0, %b
  %v2 = sub i64 %v1, %b
  %v3 = or i64 %v2, %b
  %v4 = udiv i64 %v3, %b
  %v5 = xor i64 %v4, %b
  %v6 = urem i64 %v5, %b
  %v7 = shl i64 %v6, %b
  %v8 = sdiv i64 %v7, %b
  %v9 = and i64 %v8, %b
  %v10 = lshr i64 %v9, %b
  %v11 = srem i64 %v10, %b
  %v12 = ashr i64 %v11, %b
  ret i64 %v12
}

define i64 @udiv_constant_i64(i64 %a) {
  ; V4-LABEL: name: udiv_constant_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[DIV_RI:%[0-9]+]]:gpr = DIV_ri [[COPY]], 1000003
  ; V4-NEXT: $r0 = COPY [[DIV_RI]]
  ; V4-NEXT: RET implicit $r0
  %v0 = udiv i64 %a, 1000003
  ret i64 %v0
}

define i64 @urem_constant_i64(i64 %a) {
  ; V4-LABEL: name: urem_constant_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[MOD_RI:%[0-9]+]]:gpr = MOD_ri [[COPY]], 1000003
  ; V4-NEXT: $r0 = COPY [[MOD_RI]]
  ; V4-NEXT: RET implicit $r0
  %v0 = urem i64 %a, 1000003
  ret i64 %v0
}

define i64 @sdiv_constant_i64(i64 %a) {
  ; V4-LABEL: name: sdiv_constant_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[SDIV_RI:%[0-9]+]]:gpr = SDIV_ri [[COPY]], 1000003
  ; V4-NEXT: $r0 = COPY [[SDIV_RI]]
  ; V4-NEXT: RET implicit $r0
  %v0 = sdiv i64 %a, 1000003
  ret i64 %v0
}

define i64 @srem_constant_i64(i64 %a) {
  ; V4-LABEL: name: srem_constant_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[SMOD_RI:%[0-9]+]]:gpr = SMOD_ri [[COPY]], 1000003
  ; V4-NEXT: $r0 = COPY [[SMOD_RI]]
  ; V4-NEXT: RET implicit $r0
  %v0 = srem i64 %a, 1000003
  ret i64 %v0
}

define i64 @constants_i64(i64 %a) {
  ; V4-LABEL: name: constants_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[MUL_RI:%[0-9]+]]:gpr = MUL_ri [[COPY]], 77
  ; V4-NEXT: [[XOR_RI:%[0-9]+]]:gpr = XOR_ri [[MUL_RI]], 9
  ; V4-NEXT: [[ADD_RI:%[0-9]+]]:gpr = ADD_ri [[XOR_RI]], -9
  ; V4-NEXT: [[SRA_RI:%[0-9]+]]:gpr = SRA_ri [[ADD_RI]], 1
  ; V4-NEXT: [[ADD_RI_1:%[0-9]+]]:gpr = ADD_ri [[SRA_RI]], 5
  ; V4-NEXT: [[OR_RI:%[0-9]+]]:gpr = OR_ri [[ADD_RI_1]], 6
  ; V4-NEXT: [[SRL_RI:%[0-9]+]]:gpr = SRL_ri [[OR_RI]], 2
  ; V4-NEXT: [[AND_RI:%[0-9]+]]:gpr = AND_ri [[SRL_RI]], 4095
  ; V4-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[AND_RI]], 3
  ; V4-NEXT: $r0 = COPY [[SLL_RI]]
  ; V4-NEXT: RET implicit $r0
  %v0 = mul i64 %a, 77
  %v1 = xor i64 %v0, 9
  %v2 = sub i64 %v1, 9
  %v3 = ashr i64 %v2, 1
  %v4 = add i64 %v3, 5
  %v5 = or i64 %v4, 6
  %v6 = lshr i64 %v5, 2
  %v7 = and i64 %v6, 4095
  %v8 = shl i64 %v7, 3
  ret i64 %v8
}

define i64 @negate_i64(i64 %a) {
  ; V4-LABEL: name: negate_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V4-NEXT: [[SUB_RR:%[0-9]+]]:gpr = SUB_rr [[MOV_RI]], [[COPY]]
  ; V4-NEXT: $r0 = COPY [[SUB_RR]]
  ; V4-NEXT: RET implicit $r0
  %r = sub i64 0, %a
  ret i64 %r
}

define i32 @registers_i32(i32 %a, i32 %b) {
  ; V4-LABEL: name: registers_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1, $w2
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY $w2
  ; V4-NEXT: [[ADD_RR_32:%[0-9]+]]:gpr32 = ADD_rr_32 [[COPY]], [[COPY_1]]
  ; V4-NEXT: [[MUL_RR_32:%[0-9]+]]:gpr32 = MUL_rr_32 [[ADD_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[SUB_RR_32:%[0-9]+]]:gpr32 = SUB_rr_32 [[MUL_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[OR_RR_32:%[0-9]+]]:gpr32 = OR_rr_32 [[SUB_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[DIV_RR_32:%[0-9]+]]:gpr32 = DIV_rr_32 [[OR_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[XOR_RR_32:%[0-9]+]]:gpr32 = XOR_rr_32 [[DIV_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[MOD_RR_32:%[0-9]+]]:gpr32 = MOD_rr_32 [[XOR_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[SLL_RR_32:%[0-9]+]]:gpr32 = SLL_rr_32 [[MOD_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[SDIV_RR_32:%[0-9]+]]:gpr32 = SDIV_rr_32 [[SLL_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[AND_RR_32:%[0-9]+]]:gpr32 = AND_rr_32 [[SDIV_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[SRL_RR_32:%[0-9]+]]:gpr32 = SRL_rr_32 [[AND_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[SMOD_RR_32:%[0-9]+]]:gpr32 = SMOD_rr_32 [[SRL_RR_32]], [[COPY_1]]
  ; V4-NEXT: [[SRA_RR_32:%[0-9]+]]:gpr32 = SRA_rr_32 [[SMOD_RR_32]], [[COPY_1]]
  ; V4-NEXT: $w0 = COPY [[SRA_RR_32]]
  ; V4-NEXT: RET implicit $w0
  %v0 = add i32 %a, %b
  %v1 = mul i32 %v0, %b
  %v2 = sub i32 %v1, %b
  %v3 = or i32 %v2, %b
  %v4 = udiv i32 %v3, %b
  %v5 = xor i32 %v4, %b
  %v6 = urem i32 %v5, %b
  %v7 = shl i32 %v6, %b
  %v8 = sdiv i32 %v7, %b
  %v9 = and i32 %v8, %b
  %v10 = lshr i32 %v9, %b
  %v11 = srem i32 %v10, %b
  %v12 = ashr i32 %v11, %b
  ret i32 %v12
}

define i32 @udiv_constant_i32(i32 %a) {
  ; V4-LABEL: name: udiv_constant_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[DIV_RI_32:%[0-9]+]]:gpr32 = DIV_ri_32 [[COPY]], 1000003
  ; V4-NEXT: $w0 = COPY [[DIV_RI_32]]
  ; V4-NEXT: RET implicit $w0
  %v0 = udiv i32 %a, 1000003
  ret i32 %v0
}

define i32 @urem_constant_i32(i32 %a) {
  ; V4-LABEL: name: urem_constant_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[MOD_RI_32:%[0-9]+]]:gpr32 = MOD_ri_32 [[COPY]], 1000003
  ; V4-NEXT: $w0 = COPY [[MOD_RI_32]]
  ; V4-NEXT: RET implicit $w0
  %v0 = urem i32 %a, 1000003
  ret i32 %v0
}

define i32 @sdiv_constant_i32(i32 %a) {
  ; V4-LABEL: name: sdiv_constant_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[SDIV_RI_32:%[0-9]+]]:gpr32 = SDIV_ri_32 [[COPY]], 1000003
  ; V4-NEXT: $w0 = COPY [[SDIV_RI_32]]
  ; V4-NEXT: RET implicit $w0
  %v0 = sdiv i32 %a, 1000003
  ret i32 %v0
}

define i32 @srem_constant_i32(i32 %a) {
  ; V4-LABEL: name: srem_constant_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[SMOD_RI_32:%[0-9]+]]:gpr32 = SMOD_ri_32 [[COPY]], 1000003
  ; V4-NEXT: $w0 = COPY [[SMOD_RI_32]]
  ; V4-NEXT: RET implicit $w0
  %v0 = srem i32 %a, 1000003
  ret i32 %v0
}

define i32 @constants_i32(i32 %a) {
  ; V4-LABEL: name: constants_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[MUL_RI_32:%[0-9]+]]:gpr32 = MUL_ri_32 [[COPY]], 77
  ; V4-NEXT: [[XOR_RI_32:%[0-9]+]]:gpr32 = XOR_ri_32 [[MUL_RI_32]], 9
  ; V4-NEXT: [[ADD_RI_32:%[0-9]+]]:gpr32 = ADD_ri_32 [[XOR_RI_32]], -9
  ; V4-NEXT: [[SRA_RI_32:%[0-9]+]]:gpr32 = SRA_ri_32 [[ADD_RI_32]], 1
  ; V4-NEXT: [[ADD_RI_32_1:%[0-9]+]]:gpr32 = ADD_ri_32 [[SRA_RI_32]], 5
  ; V4-NEXT: [[OR_RI_32:%[0-9]+]]:gpr32 = OR_ri_32 [[ADD_RI_32_1]], 6
  ; V4-NEXT: [[SRL_RI_32:%[0-9]+]]:gpr32 = SRL_ri_32 [[OR_RI_32]], 2
  ; V4-NEXT: [[AND_RI_32:%[0-9]+]]:gpr32 = AND_ri_32 [[SRL_RI_32]], 4095
  ; V4-NEXT: [[SLL_RI_32:%[0-9]+]]:gpr32 = SLL_ri_32 [[AND_RI_32]], 3
  ; V4-NEXT: $w0 = COPY [[SLL_RI_32]]
  ; V4-NEXT: RET implicit $w0
  %v0 = mul i32 %a, 77
  %v1 = xor i32 %v0, 9
  %v2 = sub i32 %v1, 9
  %v3 = ashr i32 %v2, 1
  %v4 = add i32 %v3, 5
  %v5 = or i32 %v4, 6
  %v6 = lshr i32 %v5, 2
  %v7 = and i32 %v6, 4095
  %v8 = shl i32 %v7, 3
  ret i32 %v8
}

define i32 @negate_i32(i32 %a) {
  ; V4-LABEL: name: negate_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: [[NEG_32:%[0-9]+]]:gpr32 = NEG_32 [[COPY]]
  ; V4-NEXT: $w0 = COPY [[NEG_32]]
  ; V4-NEXT: RET implicit $w0
  %r = sub i32 0, %a
  ret i32 %r
}

define i64 @subtract_most_negative(i64 %a) {
  ; V4-LABEL: name: subtract_most_negative{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[SUB_RI:%[0-9]+]]:gpr = SUB_ri [[COPY]], -2147483648
  ; V4-NEXT: $r0 = COPY [[SUB_RI]]
  ; V4-NEXT: RET implicit $r0
  %r = sub i64 %a, -2147483648
  ret i64 %r
}

define i64 @constant_too_wide(i64 %a) {
  ; V4-LABEL: name: constant_too_wide{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LD_IMM64:%[0-9]+]]:gpr = LD_imm64 2147483648
  ; V4-NEXT: [[ADD_RR:%[0-9]+]]:gpr = ADD_rr [[COPY]], [[LD_IMM64]]
  ; V4-NEXT: $r0 = COPY [[ADD_RR]]
  ; V4-NEXT: RET implicit $r0
  %r = add i64 %a, 2147483648
  ret i64 %r
}

define i64 @undefined_i64() {
  ; V4-LABEL: name: undefined_i64{{$}}
  ; V4: bb.0:
  ; V4: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V4-NEXT: $r0 = COPY [[MOV_RI]]
  ; V4-NEXT: RET implicit $r0
  ret i64 undef
}

define i32 @undefined_i32() {
  ; V4-LABEL: name: undefined_i32{{$}}
  ; V4: bb.0:
  ; V4: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 0
  ; V4-NEXT: $w0 = COPY [[MOV_RI_32]]
  ; V4-NEXT: RET implicit $w0
  ret i32 undef
}
