; A little of everything that makes the legalizer work: odd widths, vectors, floats, loops, varargs, wide calls.
@"a table" = global [3 x i40] [i40 1, i40 -2, i40 3]

define internal { i128, i8 } @wide(i128 %a, i8 signext %b, i64 %c, i64 %d, i64 %e, i1 %f) {
entry:
  br label %"the loop"
"the loop":
  %x = phi i128 [ %a, %entry ], [ %shifted, %"the loop" ]
  %n = phi i8 [ %b, %entry ], [ %less, %"the loop" ]
  %amount = zext i8 %n to i128
  %product = mul i128 %x, 12345678901234567890
  %shifted = lshr i128 %product, %amount
  %less = add i8 %n, -1
  %again = icmp sgt i8 %less, 0
  %both = and i1 %again, %f
  br i1 %both, label %"the loop", label %done
done:
  %first = insertvalue { i128, i8 } poison, i128 %shifted, 0
  %pair = insertvalue { i128, i8 } %first, i8 %less, 1
  ret { i128, i8 } %pair
}

define internal i32 @sum(i32 %count, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, i64
  %low = trunc i64 %b to i32
  %r = sdiv i32 %a, %low
  ret i32 %r
}

define i32 @main(ptr %p, i32 %n) {
  %buffer = alloca [64 x i8], align 4
  call void @llvm.memmove(ptr %buffer, ptr %p, i32 %n, i1 false)
  %v = load <3 x i16>, ptr %buffer, align 2
  %w = mul <3 x i16> %v, <i16 3, i16 5, i16 7>
  %bits = bitcast <3 x i16> %w to i48
  %odd = load i40, ptr getelementptr (i40, ptr @"a table", i32 1), align 1
  %big = sext i40 %odd to i128
  %c = zext i48 %bits to i64
  %pair = call { i128, i8 } @wide(i128 %big, i8 signext 3, i64 %c, i64 1, i64 2, i1 true)
  %high = extractvalue { i128, i8 } %pair, 0
  %ones = call i128 @llvm.ctpop(i128 %high)
  %count = trunc i128 %ones to i32
  %real = sitofp i32 %count to double
  %small = fcmp ult double %real, 1.5
  %pick = select i1 %small, i32 %n, i32 %count
  switch i32 %pick, label %other [ i32 1, label %one  i32 2, label %one  i32 70, label %two ]
one:
  %old = atomicrmw umax ptr %p, i16 9 seq_cst
  br label %two
two:
  %s = call i32 (i32, ...) @sum(i32 2, i32 %pick, i64 %c)
  ret i32 %s
other:
  unreachable
}
