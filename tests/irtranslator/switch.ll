; RUN: gisel -mtriple=lanai -stop-after=irtranslator -verify-machineinstrs %s -o - | FileCheck %s

; Neighbours with one destination are one range.
define i32 @range(i32 inreg %x) {
  ; CHECK-LABEL: name: range{{$}}
  ; CHECK: bb.0:
  ; CHECK: successors: %bb.1(0x40000000), %bb.2(0x40000000)
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:_(s32) = COPY $r6
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 5
  ; CHECK-NEXT: [[SUB:%[0-9]+]]:_(s32) = G_SUB [[COPY]], [[C]]
  ; CHECK-NEXT: [[C_1:%[0-9]+]]:_(s32) = G_CONSTANT i32 2
  ; CHECK-NEXT: [[ICMP:%[0-9]+]]:_(s1) = G_ICMP intpred(ule), [[SUB]](s32), [[C_1]]
  ; CHECK-NEXT: G_BRCOND [[ICMP]](s1), %bb.1
  ; CHECK-NEXT: G_BR %bb.2
  ; CHECK: bb.1.yes:
  ; CHECK: [[C_2:%[0-9]+]]:_(s32) = G_CONSTANT i32 1
  ; CHECK-NEXT: $rv = COPY [[C_2]](s32)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ; CHECK: bb.2.no:
  ; CHECK: [[C_3:%[0-9]+]]:_(s32) = G_CONSTANT i32 0
  ; CHECK-NEXT: $rv = COPY [[C_3]](s32)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  switch i32 %x, label %no [ i32 5, label %yes  i32 7, label %yes  i32 6, label %yes ]
yes:
  ret i32 1
no:
  ret i32 0
}

; Nothing needs to test the last case when the default cannot happen.
define i32 @tree(i32 inreg %x) {
  ; CHECK-LABEL: name: tree{{$}}
  ; CHECK: bb.0:
  ; CHECK: successors: %bb.3(0x40000000), %bb.1(0x40000000)
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:_(s32) = COPY $r6
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 100
  ; CHECK-NEXT: [[ICMP:%[0-9]+]]:_(s1) = G_ICMP intpred(sge), [[COPY]](s32), [[C]]
  ; CHECK-NEXT: G_BRCOND [[ICMP]](s1), %bb.3
  ; CHECK-NEXT: G_BR %bb.1
  ; CHECK: bb.1:
  ; CHECK: successors: %bb.5(0x40000000), %bb.2(0x40000000)
  ; CHECK: [[C_1:%[0-9]+]]:_(s32) = G_CONSTANT i32 -100
  ; CHECK-NEXT: [[ICMP_1:%[0-9]+]]:_(s1) = G_ICMP intpred(eq), [[COPY]](s32), [[C_1]]
  ; CHECK-NEXT: G_BRCOND [[ICMP_1]](s1), %bb.5
  ; CHECK-NEXT: G_BR %bb.2
  ; CHECK: bb.2:
  ; CHECK: successors: %bb.6(0x80000000)
  ; CHECK: G_BR %bb.6
  ; CHECK: bb.3:
  ; CHECK: successors: %bb.5(0x40000000), %bb.4(0x40000000)
  ; CHECK: [[C_2:%[0-9]+]]:_(s32) = G_CONSTANT i32 100
  ; CHECK-NEXT: [[ICMP_2:%[0-9]+]]:_(s1) = G_ICMP intpred(eq), [[COPY]](s32), [[C_2]]
  ; CHECK-NEXT: G_BRCOND [[ICMP_2]](s1), %bb.5
  ; CHECK-NEXT: G_BR %bb.4
  ; CHECK: bb.4:
  ; CHECK: successors: %bb.6(0x80000000)
  ; CHECK: G_BR %bb.6
  ; CHECK: bb.5.a:
  ; CHECK: [[C_3:%[0-9]+]]:_(s32) = G_CONSTANT i32 1
  ; CHECK-NEXT: $rv = COPY [[C_3]](s32)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ; CHECK: bb.6.b:
  ; CHECK: [[C_4:%[0-9]+]]:_(s32) = G_CONSTANT i32 2
  ; CHECK-NEXT: $rv = COPY [[C_4]](s32)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  switch i32 %x, label %never [ i32 -100, label %a  i32 0, label %b  i32 100, label %a  i32 200, label %b ]
a:
  ret i32 1
b:
  ret i32 2
never:
  unreachable
}

define i32 @table(i32 inreg %x) {
  ; CHECK-LABEL: name: table{{$}}
  ; CHECK: bb.0:
  ; CHECK: successors: %bb.1(0x40000000), %bb.4(0x40000000)
  ; CHECK: liveins: $r6
  ; CHECK: [[COPY:%[0-9]+]]:_(s32) = COPY $r6
  ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 10
  ; CHECK-NEXT: [[SUB:%[0-9]+]]:_(s32) = G_SUB [[COPY]], [[C]]
  ; CHECK-NEXT: [[C_1:%[0-9]+]]:_(s32) = G_CONSTANT i32 8
  ; CHECK-NEXT: [[ICMP:%[0-9]+]]:_(s1) = G_ICMP intpred(ule), [[SUB]](s32), [[C_1]]
  ; CHECK-NEXT: G_BRCOND [[ICMP]](s1), %bb.1
  ; CHECK-NEXT: G_BR %bb.4
  ; CHECK: bb.1:
  ; CHECK: successors: %bb.2(0x2aaaaaab), %bb.3(0x2aaaaaab), %bb.4(0x2aaaaaab)
  ; CHECK: [[JUMP_TABLE:%[0-9]+]]:_(p0) = G_JUMP_TABLE %jump-table.0
  ; CHECK-NEXT: G_BRJT [[JUMP_TABLE]](p0), %jump-table.0, [[SUB]](s32)
  ; CHECK: bb.2.a:
  ; CHECK: [[C_2:%[0-9]+]]:_(s32) = G_CONSTANT i32 1
  ; CHECK-NEXT: $rv = COPY [[C_2]](s32)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ; CHECK: bb.3.b:
  ; CHECK: [[C_3:%[0-9]+]]:_(s32) = G_CONSTANT i32 2
  ; CHECK-NEXT: $rv = COPY [[C_3]](s32)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  ; CHECK: bb.4.no:
  ; CHECK: [[C_4:%[0-9]+]]:_(s32) = G_CONSTANT i32 0
  ; CHECK-NEXT: $rv = COPY [[C_4]](s32)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  switch i32 %x, label %no [ i32 10, label %a  i32 11, label %b  i32 12, label %a  i32 13, label %b
                             i32 15, label %a  i32 16, label %b  i32 17, label %a  i32 18, label %b ]
a:
  ret i32 1
b:
  ret i32 2
no:
  ret i32 0
}
