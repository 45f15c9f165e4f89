; An address takes two halves, or one instruction in the small code model.
; RUN: gisel -mtriple=lanai -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=FAR
; RUN: gisel -mtriple=lanai -code-model=small -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=SMALL

@counter = global i32 0

define ptr @count(i32 inreg %a) {
  ; FAR-LABEL: name: count{{$}}
  ; FAR: bb.0:
  ; FAR: liveins: $r6
  ; FAR: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; FAR-NEXT: [[MOVHI:%[0-9]+]]:gpr = MOVHI target-flags(lanai-hi) @counter
  ; FAR-NEXT: [[OR_I_LO:%[0-9]+]]:gpr = OR_I_LO [[MOVHI]], target-flags(lanai-lo) @counter
  ; FAR-NEXT: [[LDW_RI:%[0-9]+]]:gpr = LDW_RI [[OR_I_LO]], 0, 0 :: (volatile load (s32) from @counter)
  ; FAR-NEXT: SW_RI [[COPY]], [[OR_I_LO]], 0, 0 :: (volatile store (s32) into @counter)
  ; FAR-NEXT: $rv = COPY [[OR_I_LO]]
  ; FAR-NEXT: RET implicit $rca, implicit $rv
  ; SMALL-LABEL: name: count{{$}}
  ; SMALL: bb.0:
  ; SMALL: liveins: $r6
  ; SMALL: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; SMALL-NEXT: [[SLI:%[0-9]+]]:gpr = SLI @counter
  ; SMALL-NEXT: [[LDADDR:%[0-9]+]]:gpr = LDADDR @counter :: (volatile load (s32) from @counter)
  ; SMALL-NEXT: STADDR [[COPY]], @counter :: (volatile store (s32) into @counter)
  ; SMALL-NEXT: $rv = COPY [[SLI]]
  ; SMALL-NEXT: RET implicit $rca, implicit $rv
  %v = load volatile i32, ptr @counter
  store volatile i32 %a, ptr @counter
  ret ptr @counter
}

define i32 @jump_table(i32 inreg %x) {
  ; FAR-LABEL: name: jump_table{{$}}
  ; FAR: bb.0:
  ; FAR: successors: %bb.1, %bb.4
  ; FAR: liveins: $r6
  ; FAR: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; FAR-NEXT: SFSUB_F_RI_LO [[COPY]], 13, implicit-def $sr
  ; FAR-NEXT: BRCC %bb.4, 2, implicit $sr
  ; FAR-NEXT: BT %bb.1
  ; FAR: bb.1:
  ; FAR: successors: %bb.2, %bb.3
  ; FAR: [[MOVHI:%[0-9]+]]:gpr = MOVHI target-flags(lanai-hi) %jump-table.0
  ; FAR-NEXT: [[OR_I_LO:%[0-9]+]]:gpr = OR_I_LO [[MOVHI]], target-flags(lanai-lo) %jump-table.0
  ; FAR-NEXT: [[SL_I:%[0-9]+]]:gpr = SL_I [[COPY]], 2
  ; FAR-NEXT: [[LDW_RR:%[0-9]+]]:gpr = LDW_RR [[OR_I_LO]], [[SL_I]], 0
  ; FAR-NEXT: JR [[LDW_RR]]
  ; FAR: bb.2.a:
  ; FAR: [[SLI:%[0-9]+]]:gpr = SLI 1
  ; FAR-NEXT: $rv = COPY [[SLI]]
  ; FAR-NEXT: RET implicit $rca, implicit $rv
  ; FAR: bb.3.b:
  ; FAR: [[SLI_1:%[0-9]+]]:gpr = SLI 2
  ; FAR-NEXT: $rv = COPY [[SLI_1]]
  ; FAR-NEXT: RET implicit $rca, implicit $rv
  ; FAR: bb.4.other:
  ; FAR: [[SLI_2:%[0-9]+]]:gpr = SLI 3
  ; FAR-NEXT: $rv = COPY [[SLI_2]]
  ; FAR-NEXT: RET implicit $rca, implicit $rv
  ; SMALL-LABEL: name: jump_table{{$}}
  ; SMALL: bb.0:
  ; SMALL: successors: %bb.1, %bb.4
  ; SMALL: liveins: $r6
  ; SMALL: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; SMALL-NEXT: SFSUB_F_RI_LO [[COPY]], 13, implicit-def $sr
  ; SMALL-NEXT: BRCC %bb.4, 2, implicit $sr
  ; SMALL-NEXT: BT %bb.1
  ; SMALL: bb.1:
  ; SMALL: successors: %bb.2, %bb.3
  ; SMALL: [[SLI:%[0-9]+]]:gpr = SLI %jump-table.0
  ; SMALL-NEXT: [[SL_I:%[0-9]+]]:gpr = SL_I [[COPY]], 2
  ; SMALL-NEXT: [[LDW_RR:%[0-9]+]]:gpr = LDW_RR [[SLI]], [[SL_I]], 0
  ; SMALL-NEXT: JR [[LDW_RR]]
  ; SMALL: bb.2.a:
  ; SMALL: [[SLI_1:%[0-9]+]]:gpr = SLI 1
  ; SMALL-NEXT: $rv = COPY [[SLI_1]]
  ; SMALL-NEXT: RET implicit $rca, implicit $rv
  ; SMALL: bb.3.b:
  ; SMALL: [[SLI_2:%[0-9]+]]:gpr = SLI 2
  ; SMALL-NEXT: $rv = COPY [[SLI_2]]
  ; SMALL-NEXT: RET implicit $rca, implicit $rv
  ; SMALL: bb.4.other:
  ; SMALL: [[SLI_3:%[0-9]+]]:gpr = SLI 3
  ; SMALL-NEXT: $rv = COPY [[SLI_3]]
  ; SMALL-NEXT: RET implicit $rca, implicit $rv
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

define i32 @computed_goto(ptr inreg %p) {
  ; FAR-LABEL: name: computed_goto{{$}}
  ; FAR: bb.0:
  ; FAR: successors: %bb.1, %bb.2
  ; FAR: liveins: $r6
  ; FAR: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; FAR-NEXT: [[MOVHI:%[0-9]+]]:gpr = MOVHI target-flags(lanai-hi) blockaddress(@computed_goto, %ir-block.there)
  ; FAR-NEXT: [[OR_I_LO:%[0-9]+]]:gpr = OR_I_LO [[MOVHI]], target-flags(lanai-lo) blockaddress(@computed_goto, %ir-block.there)
  ; FAR-NEXT: SW_RI [[OR_I_LO]], [[COPY]], 0, 0 :: (volatile store (p0) into %ir.p)
  ; FAR-NEXT: [[LDW_RI:%[0-9]+]]:gpr = LDW_RI [[COPY]], 0, 0 :: (volatile load (p0) from %ir.p)
  ; FAR-NEXT: JR [[LDW_RI]]
  ; FAR: bb.1.there (ir-block-address-taken %ir-block.there):
  ; FAR: [[SLI:%[0-9]+]]:gpr = SLI 1
  ; FAR-NEXT: $rv = COPY [[SLI]]
  ; FAR-NEXT: RET implicit $rca, implicit $rv
  ; FAR: bb.2.elsewhere:
  ; FAR: [[SLI_1:%[0-9]+]]:gpr = SLI 2
  ; FAR-NEXT: $rv = COPY [[SLI_1]]
  ; FAR-NEXT: RET implicit $rca, implicit $rv
  ; SMALL-LABEL: name: computed_goto{{$}}
  ; SMALL: bb.0:
  ; SMALL: successors: %bb.1, %bb.2
  ; SMALL: liveins: $r6
  ; SMALL: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; SMALL-NEXT: [[MOVHI:%[0-9]+]]:gpr = MOVHI target-flags(lanai-hi) blockaddress(@computed_goto, %ir-block.there)
  ; SMALL-NEXT: [[OR_I_LO:%[0-9]+]]:gpr = OR_I_LO [[MOVHI]], target-flags(lanai-lo) blockaddress(@computed_goto, %ir-block.there)
  ; SMALL-NEXT: SW_RI [[OR_I_LO]], [[COPY]], 0, 0 :: (volatile store (p0) into %ir.p)
  ; SMALL-NEXT: [[LDW_RI:%[0-9]+]]:gpr = LDW_RI [[COPY]], 0, 0 :: (volatile load (p0) from %ir.p)
  ; SMALL-NEXT: JR [[LDW_RI]]
  ; SMALL: bb.1.there (ir-block-address-taken %ir-block.there):
  ; SMALL: [[SLI:%[0-9]+]]:gpr = SLI 1
  ; SMALL-NEXT: $rv = COPY [[SLI]]
  ; SMALL-NEXT: RET implicit $rca, implicit $rv
  ; SMALL: bb.2.elsewhere:
  ; SMALL: [[SLI_1:%[0-9]+]]:gpr = SLI 2
  ; SMALL-NEXT: $rv = COPY [[SLI_1]]
  ; SMALL-NEXT: RET implicit $rca, implicit $rv
  store volatile ptr blockaddress(@computed_goto, %there), ptr %p
  %to = load volatile ptr, ptr %p
  indirectbr ptr %to, [label %there, label %elsewhere]
there:
  ret i32 1
elsewhere:
  ret i32 2
}
