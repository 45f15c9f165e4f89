; v4 acquires and releases, and v3 uses fences.
; RUN: gisel -mtriple=bpfel -mcpu=v3 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V3
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define void @ordered_i32(ptr %p) {
  ; V3-LABEL: name: ordered_i32{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDW32:%[0-9]+]]:gpr32 = LDW32 [[COPY]], 0 :: (load monotonic (s32) from %ir.p, align 8)
  ; V3-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V3-NEXT: STD [[MOV_RI]], %stack.0, 0 :: (store (s64))
  ; V3-NEXT: [[XFADDD:%[0-9]+]]:gpr = XFADDD %stack.0, 0, [[MOV_RI]] :: (load store seq_cst (s64))
  ; V3-NEXT: MEMBARRIER
  ; V3-NEXT: STD [[MOV_RI]], %stack.0, 0 :: (store (s64))
  ; V3-NEXT: [[XFADDD_1:%[0-9]+]]:gpr = XFADDD %stack.0, 0, [[MOV_RI]] :: (load store seq_cst (s64))
  ; V3-NEXT: MEMBARRIER
  ; V3-NEXT: STW32 [[LDW32]], [[COPY]], 0 :: (store monotonic (s32) into %ir.p, align 8)
  ; V3-NEXT: RET
  ; V4-LABEL: name: ordered_i32{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDWACQ32:%[0-9]+]]:gpr32 = LDWACQ32 [[COPY]], 0 :: (load acquire (s32) from %ir.p, align 8)
  ; V4-NEXT: STWREL32 [[LDWACQ32]], [[COPY]], 0 :: (store release (s32) into %ir.p, align 8)
  ; V4-NEXT: RET
  %v = load atomic i32, ptr %p acquire, align 8
  store atomic i32 %v, ptr %p release, align 8
  ret void
}

define void @ordered_i64(ptr %p) {
  ; V3-LABEL: name: ordered_i64{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[LDD:%[0-9]+]]:gpr = LDD [[COPY]], 0 :: (load monotonic (s64) from %ir.p)
  ; V3-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 0
  ; V3-NEXT: STD [[MOV_RI]], %stack.0, 0 :: (store (s64))
  ; V3-NEXT: [[XFADDD:%[0-9]+]]:gpr = XFADDD %stack.0, 0, [[MOV_RI]] :: (load store seq_cst (s64))
  ; V3-NEXT: MEMBARRIER
  ; V3-NEXT: STD [[MOV_RI]], %stack.0, 0 :: (store (s64))
  ; V3-NEXT: [[XFADDD_1:%[0-9]+]]:gpr = XFADDD %stack.0, 0, [[MOV_RI]] :: (load store seq_cst (s64))
  ; V3-NEXT: MEMBARRIER
  ; V3-NEXT: STD [[LDD]], [[COPY]], 0 :: (store monotonic (s64) into %ir.p)
  ; V3-NEXT: RET
  ; V4-LABEL: name: ordered_i64{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[LDDACQ:%[0-9]+]]:gpr = LDDACQ [[COPY]], 0 :: (load acquire (s64) from %ir.p)
  ; V4-NEXT: STDREL [[LDDACQ]], [[COPY]], 0 :: (store release (s64) into %ir.p)
  ; V4-NEXT: RET
  %v = load atomic i64, ptr %p acquire, align 8
  store atomic i64 %v, ptr %p release, align 8
  ret void
}

define i64 @sequential(ptr %p, ptr %q) {
  ; V3-LABEL: name: sequential{{$}}
  ; V3: bb.0:
  ; V3: liveins: $r1, $r2
  ; V3: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V3-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V3-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 1
  ; V3-NEXT: [[MOV_RI_1:%[0-9]+]]:gpr = MOV_ri 0
  ; V3-NEXT: STD [[MOV_RI_1]], %stack.0, 0 :: (store (s64))
  ; V3-NEXT: [[XFADDD:%[0-9]+]]:gpr = XFADDD %stack.0, 0, [[MOV_RI_1]] :: (load store seq_cst (s64))
  ; V3-NEXT: MEMBARRIER
  ; V3-NEXT: STD [[MOV_RI]], [[COPY]], 0 :: (store monotonic (s64) into %ir.p)
  ; V3-NEXT: STD [[MOV_RI_1]], %stack.0, 0 :: (store (s64))
  ; V3-NEXT: [[XFADDD_1:%[0-9]+]]:gpr = XFADDD %stack.0, 0, [[MOV_RI_1]] :: (load store seq_cst (s64))
  ; V3-NEXT: MEMBARRIER
  ; V3-NEXT: [[LDD:%[0-9]+]]:gpr = LDD [[COPY_1]], 0 :: (load monotonic (s64) from %ir.q)
  ; V3-NEXT: STD [[MOV_RI_1]], %stack.0, 0 :: (store (s64))
  ; V3-NEXT: [[XFADDD_2:%[0-9]+]]:gpr = XFADDD %stack.0, 0, [[MOV_RI_1]] :: (load store seq_cst (s64))
  ; V3-NEXT: MEMBARRIER
  ; V3-NEXT: $r0 = COPY [[LDD]]
  ; V3-NEXT: RET implicit $r0
  ; V4-LABEL: name: sequential{{$}}
  ; V4: bb.0:
  ; V4: liveins: $r1, $r2
  ; V4: [[COPY:%[0-9]+]]:gpr = COPY $r1
  ; V4-NEXT: [[COPY_1:%[0-9]+]]:gpr = COPY $r2
  ; V4-NEXT: [[MOV_RI:%[0-9]+]]:gpr = MOV_ri 1
  ; V4-NEXT: STDREL [[MOV_RI]], [[COPY]], 0 :: (store release (s64) into %ir.p)
  ; V4-NEXT: [[MOV_RI_1:%[0-9]+]]:gpr = MOV_ri 0
  ; V4-NEXT: STD_imm 0, %stack.0, 0 :: (store (s64))
  ; V4-NEXT: [[XFADDD:%[0-9]+]]:gpr = XFADDD %stack.0, 0, [[MOV_RI_1]] :: (load store seq_cst (s64))
  ; V4-NEXT: MEMBARRIER
  ; V4-NEXT: [[LDDACQ:%[0-9]+]]:gpr = LDDACQ [[COPY_1]], 0 :: (load seq_cst (s64) from %ir.q)
  ; V4-NEXT: $r0 = COPY [[LDDACQ]]
  ; V4-NEXT: RET implicit $r0
  store atomic i64 1, ptr %p seq_cst, align 8
  %v = load atomic i64, ptr %q seq_cst, align 8
  ret i64 %v
}
