; Indirect jumps, the three kinds of call, and the intrinsics that are instructions.
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define i32 @jump_table(i32 %x) {
  ; V4-LABEL: name: jump_table{{$}}
  ; V4: bb.0:
  ; V4: successors: %bb.1, %bb.4
  ; V4: liveins: $w1
  ; V4: [[COPY:%[0-9]+]]:gpr32 = COPY $w1
  ; V4-NEXT: JUGT_ri_32 [[COPY]], 13, %bb.4
  ; V4: bb.1:
  ; V4: successors: %bb.2, %bb.3
  ; V4: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY]]
  ; V4-NEXT: [[LD_IMM64:%[0-9]+]]:gpr = LD_imm64 %jump-table.0
  ; V4-NEXT: [[SLL_RI:%[0-9]+]]:gpr = SLL_ri [[MOV_32_64]], 3
  ; V4-NEXT: [[ADD_RR:%[0-9]+]]:gpr = ADD_rr [[LD_IMM64]], [[SLL_RI]]
  ; V4-NEXT: [[LDD:%[0-9]+]]:gpr = LDD [[ADD_RR]], 0
  ; V4-NEXT: JX [[LDD]]
  ; V4: bb.2.a:
  ; V4: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 1
  ; V4-NEXT: $w0 = COPY [[MOV_RI_32]]
  ; V4-NEXT: RET implicit $w0
  ; V4: bb.3.b:
  ; V4: [[MOV_RI_32_1:%[0-9]+]]:gpr32 = MOV_ri_32 2
  ; V4-NEXT: $w0 = COPY [[MOV_RI_32_1]]
  ; V4-NEXT: RET implicit $w0
  ; V4: bb.4.other:
  ; V4: [[MOV_RI_32_2:%[0-9]+]]:gpr32 = MOV_ri_32 3
  ; V4-NEXT: $w0 = COPY [[MOV_RI_32_2]]
  ; V4-NEXT: RET implicit $w0
  switch i32 %x, label %other [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %a
    i32 3, label %b
    i32 4, label %a
    i32 5, label %b
    i32 6, label %a
    i32 7, label %b
    i32 8, label %a
    i32 9, label %b
    i32 10, label %a
    i32 11, label %b
    i32 12, label %a
    i32 13, label %b
  ]
a:
  ret i32 1
b:
  ret i32 2
other:
  ret i32 3
}

define i32 @computed_goto(ptr %p) {
  ; V4-LABEL: name: computed_goto{{$}}
  ; V4: bb.0:
  ; V4: successors: %bb.1, %bb.2
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LD_IMM64:%[0-9]+]]:gpr = LD_imm64 %jump-table.0
  ; V4-NEXT: [[LDD:%[0-9]+]]:gpr = LDD [[LD_IMM64]], 0
  ; V4-NEXT: STD [[LDD]], [[COPY]], 0 :: (volatile store (p0) into %ir.p)
  ; V4-NEXT: [[LDD_1:%[0-9]+]]:gpr = LDD [[COPY]], 0 :: (volatile load (p0) from %ir.p)
  ; V4-NEXT: JX [[LDD_1]]
  ; V4: bb.1.there (ir-block-address-taken %ir-block.there):
  ; V4: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 1
  ; V4-NEXT: $w0 = COPY [[MOV_RI_32]]
  ; V4-NEXT: RET implicit $w0
  ; V4: bb.2.elsewhere:
  ; V4: [[MOV_RI_32_1:%[0-9]+]]:gpr32 = MOV_ri_32 2
  ; V4-NEXT: $w0 = COPY [[MOV_RI_32_1]]
  ; V4-NEXT: RET implicit $w0
  store volatile ptr blockaddress(@computed_goto, %there), ptr %p
  %to = load volatile ptr, ptr %p
  indirectbr ptr %to, [label %there, label %elsewhere]
there:
  ret i32 1
elsewhere:
  ret i32 2
}

declare i32 @callee(i32, ptr)

define i64 @calls(ptr %f) {
  ; V4-LABEL: name: calls{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[MOV_RI_32:%[0-9]+]]:gpr32 = MOV_ri_32 1
  ; V4-NEXT: ADJCALLSTACKDOWN 0, 0, implicit-def $r11, implicit $r11
  ; V4-NEXT: $w1 = COPY [[MOV_RI_32]]
  ; V4-NEXT: $r2 = COPY [[COPY]]
  ; V4-NEXT: JAL @callee, csr, implicit $r11, implicit-def $r11, implicit $w1, implicit $r2, implicit-def $w0
  ; V4-NEXT: ADJCALLSTACKUP 0, 0, implicit-def $r11, implicit $r11
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr32 = COPY $w0
  ; V4-NEXT: ADJCALLSTACKDOWN 0, 0, implicit-def $r11, implicit $r11
  ; V4-NEXT: [[MOV_32_64:%[0-9]+]]:gpr = MOV_32_64 [[COPY_1]]
  ; V4-NEXT: [[COPY_2:%[0-9]+]]:gpr32 = COPY [[MOV_32_64]].sub_32
  ; V4-NEXT: $w1 = COPY [[COPY_2]]
  ; V4-NEXT: JAL 5, csr, implicit $r11, implicit-def $r11, implicit $w1, implicit-def $r0
  ; V4-NEXT: ADJCALLSTACKUP 0, 0, implicit-def $r11, implicit $r11
  ; V4-NEXT: [[COPY_3:%[0-9]+]]:gpr = COPY $r0
  ; V4-NEXT: [[COPY_4:%[0-9]+]]:gpr = COPY [[COPY]]
  ; V4-NEXT: ADJCALLSTACKDOWN 0, 0, implicit-def $r11, implicit $r11
  ; V4-NEXT: $r1 = COPY [[COPY_3]]
  ; V4-NEXT: JALX [[COPY_4]], csr, implicit $r11, implicit-def $r11, implicit $r1, implicit-def $r0
  ; V4-NEXT: ADJCALLSTACKUP 0, 0, implicit-def $r11, implicit $r11
  ; V4-NEXT: [[COPY_5:%[0-9]+]]:gpr = COPY $r0
  ; V4-NEXT: $r0 = COPY [[COPY_5]]
  ; V4-NEXT: RET implicit $r0
  %a = call i32 @callee(i32 1, ptr %f)
  %b = call i64 inttoptr (i64 5 to ptr)(i32 %a)
  %c = call i64 %f(i64 %b)
  ret i64 %c
}

define i64 @packet(ptr %buffer) {
  ; V4-LABEL: name: packet{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: $r6 = COPY [[COPY]]
  ; V4-NEXT: LD_ABS_B 12, implicit-def $r0, implicit-def $r1, implicit-def $r2, implicit-def $r3, implicit-def $r4, implicit-def $r5, implicit $r6
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r0
  ; V4-NEXT: $r6 = COPY [[COPY]]
  ; V4-NEXT: LD_IND_H [[COPY_1]], implicit-def $r0, implicit-def $r1, implicit-def $r2, implicit-def $r3, implicit-def $r4, implicit-def $r5, implicit $r6
  ; V4-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r0
  ; V4-NEXT: $r6 = COPY [[COPY]]
  ; V4-NEXT: LD_IND_W [[COPY_2]], implicit-def $r0, implicit-def $r1, implicit-def $r2, implicit-def $r3, implicit-def $r4, implicit-def $r5, implicit $r6
  ; V4-NEXT: [[COPY_3:%[0-9]+]]:gpr = COPY $r0
  ; V4-NEXT: $r0 = COPY [[COPY_3]]
  ; V4-NEXT: RET implicit $r0
  %a = call i64 @llvm.bpf.load.byte(ptr %buffer, i64 12)
  %b = call i64 @llvm.bpf.load.half(ptr %buffer, i64 %a)
  %c = call i64 @llvm.bpf.load.word(ptr %buffer, i64 %b)
  ret i64 %c
}

define i64 @map_descriptor() {
  ; V4-LABEL: name: map_descriptor{{$}}
  ; V4: bb.0:
  ; V4: [[LD_PSEUDO:%[0-9]+]]:gpr = LD_pseudo 1, 5
  ; V4-NEXT: $r0 = COPY [[LD_PSEUDO]]
  ; V4-NEXT: RET implicit $r0
  %r = call i64 @llvm.bpf.pseudo(i64 1, i64 5)
  ret i64 %r
}

define ptr @arena(ptr addrspace(1) %p) {
  ; V4-LABEL: name: arena{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[ADDR_SPACE_CAST:%[0-9]+]]:gpr = ADDR_SPACE_CAST [[COPY]], 0, 1
  ; V4-NEXT: $r0 = COPY [[ADDR_SPACE_CAST]]
  ; V4-NEXT: RET implicit $r0
  %r = addrspacecast ptr addrspace(1) %p to ptr
  ret ptr %r
}

; A call that is known to touch no memory is a G_INTRINSIC.
define i64 @pure_pseudo() {
  ; V4-LABEL: name: pure_pseudo{{$}}
  ; V4: bb.0:
  ; V4: [[LD_PSEUDO:%[0-9]+]]:gpr = LD_pseudo 1, 7
  ; V4-NEXT: $r0 = COPY [[LD_PSEUDO]]
  ; V4-NEXT: RET implicit $r0
  %map = call i64 @llvm.bpf.pseudo(i64 1, i64 7) memory(none)
  ret i64 %map
}
