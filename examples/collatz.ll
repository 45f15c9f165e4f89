; Counts the steps that the Collatz sequence takes from 27 down to 1. There are 111.
define i32 @steps(i64 %start) {
entry:
  br label %loop
loop:
  %n = phi i64 [ %start, %entry ], [ %next, %step ]
  %count = phi i32 [ 0, %entry ], [ %more, %step ]
  %done = icmp eq i64 %n, 1
  br i1 %done, label %exit, label %step
step:
  %is_odd = trunc i64 %n to i1
  %triple = mul i64 %n, 3
  %up = add i64 %triple, 1
  %down = lshr i64 %n, 1
  %next = select i1 %is_odd, i64 %up, i64 %down
  %more = add i32 %count, 1
  br label %loop
exit:
  ret i32 %count
}

define i32 @main() {
  %count = call i32 @steps(i64 27)
  ret i32 %count
}
