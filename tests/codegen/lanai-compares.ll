; Comparisons that Lanai's operations make on the side.
; RUN: gisel -mtriple=lanai -stop-after=peephole-opt -simplify-mir %s -o - | FileCheck %s
; RUN: %S/Inputs/agree.sh %s -mtriple=lanai

define i32 @zero_after_and(i32 inreg %x, i32 inreg %y) {
  ; CHECK-LABEL: name: zero_after_and{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[AND_F_R:%[0-9]+]]:gpr = AND_F_R [[COPY]], [[COPY_1]], 0, implicit-def $sr
  ; CHECK-NEXT: [[SELECT:%[0-9]+]]:gpr = SELECT [[COPY]], [[AND_F_R]], 7, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SELECT]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %bits = and i32 %x, %y
  %none = icmp eq i32 %bits, 0
  %result = select i1 %none, i32 %x, i32 %bits
  ret i32 %result
}

; The sum may overflow, so "less" must become "minus".
define i1 @sign_after_add(i32 inreg %x, i32 inreg %y) {
  ; CHECK-LABEL: name: sign_after_add{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[ADD_F_R:%[0-9]+]]:gpr = ADD_F_R [[COPY]], [[COPY_1]], 0, implicit-def $sr
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 11, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SCC]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %sum = add i32 %x, %y
  %negative = icmp slt i32 %sum, 0
  ret i1 %negative
}

; No one flag says "greater", so this comparison stays.
define i1 @greater_after_add(i32 inreg %x, i32 inreg %y) {
  ; CHECK-LABEL: name: greater_after_add{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[ADD_R:%[0-9]+]]:gpr = ADD_R [[COPY]], [[COPY_1]], 0
  ; CHECK-NEXT: SFSUB_F_RR [[ADD_R]], $r0, implicit-def $sr
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 14, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SCC]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %sum = add i32 %x, %y
  %positive = icmp sgt i32 %sum, 0
  ret i1 %positive
}

define i32 @same_as_subtraction(i32 inreg %x, i32 inreg %y, ptr inreg %out) {
  ; CHECK-LABEL: name: same_as_subtraction{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: [[SUB_F_R:%[0-9]+]]:gpr = SUB_F_R [[COPY]], [[COPY_1]], 0, implicit-def $sr
  ; CHECK-NEXT: SW_RI [[SUB_F_R]], [[COPY_2]], 0, 0 :: (store (s32) into %ir.out)
  ; CHECK-NEXT: [[SCC:%[0-9]+]]:gpr = SCC 13, implicit $sr
  ; CHECK-NEXT: $rv = COPY [[SCC]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %difference = sub i32 %x, %y
  store i32 %difference, ptr %out
  %less = icmp slt i32 %x, %y
  %result = zext i1 %less to i32
  ret i32 %result
}

define i32 @repeated(i32 inreg %x, i32 inreg %y, ptr inreg %out) {
  ; CHECK-LABEL: name: repeated{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6, $r7, $r18
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r7
  ; CHECK-NEXT: [[COPY_2:%[0-9]+]]:gpr = COPY $r18
  ; CHECK-NEXT: SFSUB_F_RR [[COPY]], [[COPY_1]], implicit-def $sr
  ; CHECK-NEXT: [[SELECT:%[0-9]+]]:gpr = SELECT [[COPY]], [[COPY_1]], 4, implicit $sr
  ; CHECK-NEXT: [[SELECT_1:%[0-9]+]]:gpr = SELECT [[COPY_1]], [[COPY]], 4, implicit $sr
  ; CHECK-NEXT: SW_RI [[SELECT_1]], [[COPY_2]], 0, 0 :: (store (s32) into %ir.out)
  ; CHECK-NEXT: $rv = COPY [[SELECT]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %less = icmp ult i32 %x, %y
  %least = select i1 %less, i32 %x, i32 %y
  %most = select i1 %less, i32 %y, i32 %x
  store i32 %most, ptr %out
  ret i32 %least
}

; The constant needs a register anyway, so the XOR takes the condition.
define i32 @conditional_constant(i32 inreg %x) {
  ; CHECK-LABEL: name: conditional_constant{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r6
  ; CHECK-NEXT: [[SLI:%[0-9]+]]:gpr = SLI 1
  ; CHECK-NEXT: [[AND_F_R:%[0-9]+]]:gpr = AND_F_R [[COPY]], [[SLI]], 0, implicit-def $sr
  ; CHECK-NEXT: [[SL_I:%[0-9]+]]:gpr = SL_I [[COPY]], -1
  ; CHECK-NEXT: [[MOVHI:%[0-9]+]]:gpr = MOVHI 60856
  ; CHECK-NEXT: [[OR_I_LO:%[0-9]+]]:gpr = OR_I_LO [[MOVHI]], 33568
  ; CHECK-NEXT: [[XOR_R:%[0-9]+]]:gpr = XOR_R [[SL_I]], [[OR_I_LO]], 6, implicit $sr, implicit [[SL_I]](tied-def 0)
  ; CHECK-NEXT: $rv = COPY [[XOR_R]]
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %bit = and i32 %x, 1
  %half = lshr i32 %x, 1
  %mixed = xor i32 %half, -306674912
  %even = icmp eq i32 %bit, 0
  %result = select i1 %even, i32 %half, i32 %mixed
  ret i32 %result
}
