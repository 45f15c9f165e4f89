; Computations move to where they are needed.
; RUN: gisel -mtriple=bpfel -stop-after=machine-sink -simplify-mir %s -o - | FileCheck %s
; RUN: %S/Inputs/agree.sh %s -mtriple=bpfel

define i64 @into_rarer_block(i64 %x, i64 %y) {
  ; CHECK-LABEL: name: into_rarer_block{{$}}
  ; CHECK: bb.0:
  ; CHECK: successors: %bb.1, %bb.2
  ; CHECK: liveins: $r1, $r2
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; CHECK-NEXT: JUGE_ri [[COPY]], 10, %bb.2
  ; CHECK: bb.1.then:
  ; CHECK: [[MUL_RR:%[0-9]+]]:gpr = MUL_rr [[COPY]], [[COPY_1]]
  ; CHECK-NEXT: $r0 = COPY [[MUL_RR]]
  ; CHECK-NEXT: RET implicit $r0
  ; CHECK: bb.2.else:
  ; CHECK: $r0 = COPY [[COPY_1]]
  ; CHECK-NEXT: RET implicit $r0
  %product = mul i64 %x, %y
  %small = icmp ult i64 %x, 10
  br i1 %small, label %then, label %else
then:
  ret i64 %product
else:
  ret i64 %y
}

define void @not_into_loop(i64 %x, ptr %p) {
  ; CHECK-LABEL: name: not_into_loop{{$}}
  ; CHECK: bb.0.entry:
  ; CHECK: liveins: $r1, $r2
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; CHECK-NEXT: [[MUL_RR:%[0-9]+]]:gpr = MUL_rr [[COPY]], [[COPY]]
  ; CHECK: bb.1.loop:
  ; CHECK: STD [[MUL_RR]], [[COPY_1]], 0 :: (volatile store (s64) into %ir.p)
  ; CHECK-NEXT: [[LDB32:%[0-9]+]]:gpr32 = LDB32 [[COPY_1]], 0 :: (volatile load (s8) from %ir.p)
  ; CHECK-NEXT: JEQ_ri_32 [[LDB32]], 1, %bb.1
  ; CHECK: bb.2.done:
  ; CHECK: RET
entry:
  %product = mul i64 %x, %x
  br label %loop
loop:
  store volatile i64 %product, ptr %p
  %byte = load volatile i8, ptr %p
  %more = icmp eq i8 %byte, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

; After the store the addition may overwrite %x, and needs no copy.
define i64 @below_last_use(i64 %x, ptr %p) {
  ; CHECK-LABEL: name: below_last_use{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1, $r2
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; CHECK-NEXT: STD [[COPY]], [[COPY_1]], 0 :: (store (s64) into %ir.p)
  ; CHECK-NEXT: [[ADD_RI:%[0-9]+]]:gpr = ADD_ri [[COPY]], 1
  ; CHECK-NEXT: $r0 = COPY [[ADD_RI]]
  ; CHECK-NEXT: RET implicit $r0
  %next = add i64 %x, 1
  store i64 %x, ptr %p
  ret i64 %next
}

; The branch is turned around, so that the arm with the XOR is the one with a block.
define i64 @choice(i64 %x, i64 %y) {
  ; CHECK-LABEL: name: choice{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1, $r2
  ; CHECK: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; CHECK-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; CHECK-NEXT: JNE_ri [[COPY_1]], 0, %bb.2
  ; CHECK: bb.1:
  ; CHECK: [[XOR_RI:%[0-9]+]]:gpr = XOR_ri [[COPY]], 77
  ; CHECK: bb.2:
  ; CHECK: [[PHI:%[0-9]+]]:gpr = PHI [[COPY]], %bb.0, [[XOR_RI]], %bb.1
  ; CHECK-NEXT: $r0 = COPY [[PHI]]
  ; CHECK-NEXT: RET implicit $r0
  %mixed = xor i64 %x, 77
  %zero = icmp eq i64 %y, 0
  %result = select i1 %zero, i64 %mixed, i64 %x
  ret i64 %result
}
