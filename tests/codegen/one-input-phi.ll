; The move for a PHI with one input lies in the PHI's own block, and the audit accepts it there.
; RUN: for target in lanai bpfel riscv64; do for level in -O0 -O2; do %S/Inputs/agree.sh %s -mtriple=$target $level || exit 1; done; done

define i32 @constant() {
entry:
  br label %next
next:
  %x = phi i32 [ 5, %entry ]
  ret i32 %x
}

define i32 @from_a_loop(i32 %a, i32 %n) {
entry:
  %limit = and i32 %n, 7
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %loop, label %exit
exit:
  %last = phi i32 [ %i, %loop ]
  %twin = phi i32 [ %i, %loop ]
  %parameter = phi i32 [ %a, %loop ]
  %unset = phi i32 [ undef, %loop ]
  %zero = and i32 %unset, 0
  %x = add i32 %last, %parameter
  %y = xor i32 %x, %twin
  %r = or i32 %y, %zero
  ret i32 %r
}
