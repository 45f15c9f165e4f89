; Hashes 1000 numbers into 61 buckets, with the mixing step of MurmurHash3. main returns the most bits that any
; hash has set, plus the bucket of the last hash.
define i32 @mix(i32 %state, i32 %key) {
  %scaled = mul i32 %key, -862048943
  %turned = call i32 @llvm.fshl.i32(i32 %scaled, i32 %scaled, i32 15)
  %spread = mul i32 %turned, 461845907
  %joined = xor i32 %state, %spread
  %rotated = call i32 @llvm.fshl.i32(i32 %joined, i32 %joined, i32 13)
  %times5 = mul i32 %rotated, 5
  %next = add i32 %times5, -430675100
  ret i32 %next
}

@buckets = global i32 61
@counts = global [64 x i32] zeroinitializer

define i32 @main() {
entry:
  %buckets = load i32, ptr @buckets
  br label %loop

loop:
  %key = phi i32 [ 0, %entry ], [ %next_key, %loop ]
  %state = phi i32 [ 0, %entry ], [ %hash, %loop ]
  %most = phi i32 [ 0, %entry ], [ %new_most, %loop ]
  %hash = call i32 @mix(i32 %state, i32 %key)
  %bucket = urem i32 %hash, %buckets
  %slot = getelementptr i32, ptr @counts, i32 %bucket
  %count = load i32, ptr %slot
  %new_count = add i32 %count, 1
  store i32 %new_count, ptr %slot
  %ones = call i32 @llvm.ctpop.i32(i32 %hash)
  %new_most = call i32 @llvm.umax.i32(i32 %most, i32 %ones)
  %next_key = add i32 %key, 1
  %is_done = icmp eq i32 %next_key, 1000
  br i1 %is_done, label %end, label %loop

end:
  %result = add i32 %new_most, %bucket
  ret i32 %result
}
