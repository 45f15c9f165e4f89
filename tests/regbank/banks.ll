; RegBankSelect on a machine with two banks: the greedy mode needs fewer copies than the fast one.
; RUN: for level in 0 2; do gisel -rules="$GISEL_SOURCE"/examples/target/duo.yaml -O$level -verify-machineinstrs \
; RUN:   -stop-after=regbankselect -simplify-mir %s -o O$level.mir || exit 1; done
; RUN: FileCheck %s --check-prefix=FAST < O0.mir
; RUN: FileCheck %s --check-prefix=GREEDY < O2.mir
; RUN: test $(grep -c '= COPY %%[0-9]*(' O2.mir) -lt $(grep -c '= COPY %%[0-9]*(' O0.mir)

define void @sum_in_loop(ptr %p, ptr %end) {
  ; FAST-LABEL: name: sum_in_loop{{$}}
  ; FAST: bb.0.entry:
  ; FAST: liveins: $x1, $x2
  ; FAST: [[COPY:%[0-9]+]]:int(p0) = COPY $x1
  ; FAST-NEXT: [[COPY_1:%[0-9]+]]:int(p0) = COPY $x2
  ; FAST-NEXT: [[FC:%[0-9]+]]:float(s32) = G_FCONSTANT float 0.000000e+00
  ; FAST-NEXT: [[COPY_2:%[0-9]+]]:int(s32) = COPY [[FC]](s32)
  ; FAST-NEXT: G_BR %bb.1
  ; FAST: bb.1.loop:
  ; FAST: [[PHI:%[0-9]+]]:int(p0) = G_PHI [[COPY]](p0), %bb.0, [[PHI_1:%[0-9]+]](p0), %bb.1
  ; FAST-NEXT: [[PHI_2:%[0-9]+]]:int(s32) = G_PHI [[COPY_2]](s32), %bb.0, [[PHI_3:%[0-9]+]](s32), %bb.1
  ; FAST-NEXT: [[LOAD:%[0-9]+]]:int(s32) = G_LOAD [[PHI]](p0) :: (load (s32) from %ir.at)
  ; FAST-NEXT: [[COPY_3:%[0-9]+]]:float(s32) = COPY [[PHI_2]](s32)
  ; FAST-NEXT: [[COPY_4:%[0-9]+]]:float(s32) = COPY [[LOAD]](s32)
  ; FAST-NEXT: [[FADD:%[0-9]+]]:float(s32) = G_FADD [[COPY_3]], [[COPY_4]]
  ; FAST-NEXT: [[PHI_3]]:int(s32) = COPY [[FADD]](s32)
  ; FAST-NEXT: [[C:%[0-9]+]]:int(s32) = G_CONSTANT i32 4
  ; FAST-NEXT: [[PHI_1]]:int(p0) = G_PTR_ADD [[PHI]], [[C]](s32)
  ; FAST-NEXT: [[ICMP:%[0-9]+]]:int(s32) = G_ICMP intpred(eq), [[PHI_1]](p0), [[COPY_1]]
  ; FAST-NEXT: G_BRCOND [[ICMP]](s32), %bb.2
  ; FAST-NEXT: G_BR %bb.1
  ; FAST: bb.2.exit:
  ; FAST: G_STORE [[PHI_3]](s32), [[COPY]](p0) :: (store (s32) into %ir.p)
  ; FAST-NEXT: RET implicit $ra
  ; GREEDY-LABEL: name: sum_in_loop{{$}}
  ; GREEDY: bb.0.entry:
  ; GREEDY: liveins: $x1, $x2
  ; GREEDY: [[COPY:%[0-9]+]]:int(p0) = COPY $x1
  ; GREEDY-NEXT: [[COPY_1:%[0-9]+]]:int(p0) = COPY $x2
  ; GREEDY-NEXT: [[FC:%[0-9]+]]:float(s32) = G_FCONSTANT float 0.000000e+00
  ; GREEDY-NEXT: G_BR %bb.1
  ; GREEDY: bb.1.loop:
  ; GREEDY: [[PHI:%[0-9]+]]:int(p0) = G_PHI [[COPY]](p0), %bb.0, [[PHI_1:%[0-9]+]](p0), %bb.1
  ; GREEDY-NEXT: [[PHI_2:%[0-9]+]]:float(s32) = G_PHI [[FC]](s32), %bb.0, [[PHI_3:%[0-9]+]](s32), %bb.1
  ; GREEDY-NEXT: [[LOAD:%[0-9]+]]:float(s32) = G_LOAD [[PHI]](p0) :: (load (s32) from %ir.at)
  ; GREEDY-NEXT: [[PHI_3]]:float(s32) = G_FADD [[PHI_2]], [[LOAD]]
  ; GREEDY-NEXT: [[C:%[0-9]+]]:int(s32) = G_CONSTANT i32 4
  ; GREEDY-NEXT: [[PHI_1]]:int(p0) = G_PTR_ADD [[PHI]], [[C]](s32)
  ; GREEDY-NEXT: [[ICMP:%[0-9]+]]:int(s32) = G_ICMP intpred(eq), [[PHI_1]](p0), [[COPY_1]]
  ; GREEDY-NEXT: G_BRCOND [[ICMP]](s32), %bb.2
  ; GREEDY-NEXT: G_BR %bb.1
  ; GREEDY: bb.2.exit:
  ; GREEDY: G_STORE [[PHI_3]](s32), [[COPY]](p0) :: (store (s32) into %ir.p)
  ; GREEDY-NEXT: RET implicit $ra
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %x = load float, ptr %at
  %more = fadd float %sum, %x
  %next = getelementptr float, ptr %at, i32 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  store float %more, ptr %p
  ret void
}

; A narrow load has no floating-point form, and a result travels in an integer register.
define float @repairs_that_stay(ptr %p) {
  ; FAST-LABEL: name: repairs_that_stay{{$}}
  ; FAST: bb.0:
  ; FAST: liveins: $x1
  ; FAST: [[COPY:%[0-9]+]]:int(p0) = COPY $x1
  ; FAST-NEXT: [[ZEXTLOAD:%[0-9]+]]:int(s32) = G_ZEXTLOAD [[COPY]](p0) :: (load (s8) from %ir.p)
  ; FAST-NEXT: [[COPY_1:%[0-9]+]]:float(s32) = COPY [[ZEXTLOAD]](s32)
  ; FAST-NEXT: [[FMUL:%[0-9]+]]:float(s32) = G_FMUL [[COPY_1]], [[COPY_1]]
  ; FAST-NEXT: $x1 = COPY [[FMUL]](s32)
  ; FAST-NEXT: RET implicit $ra, implicit $x1
  ; GREEDY-LABEL: name: repairs_that_stay{{$}}
  ; GREEDY: bb.0:
  ; GREEDY: liveins: $x1
  ; GREEDY: [[COPY:%[0-9]+]]:int(p0) = COPY $x1
  ; GREEDY-NEXT: [[ZEXTLOAD:%[0-9]+]]:int(s32) = G_ZEXTLOAD [[COPY]](p0) :: (load (s8) from %ir.p)
  ; GREEDY-NEXT: [[COPY_1:%[0-9]+]]:float(s32) = COPY [[ZEXTLOAD]](s32)
  ; GREEDY-NEXT: [[FMUL:%[0-9]+]]:float(s32) = G_FMUL [[COPY_1]], [[COPY_1]]
  ; GREEDY-NEXT: $x1 = COPY [[FMUL]](s32)
  ; GREEDY-NEXT: RET implicit $ra, implicit $x1
  %byte = load i8, ptr %p
  %bits = zext i8 %byte to i32
  %x = bitcast i32 %bits to float
  %y = fmul float %x, %x
  ret float %y
}
