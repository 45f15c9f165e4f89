; Correct code is not enough for the kernel: its verifier must be able to follow it. Each program here tempts the
; compiler into one thing that Linux 6.1 refuses. Inputs/follow.py stands in for the verifier.
; RUN: for options in -mcpu=v1 -mcpu=v2 -mcpu=v3 -mcpu=v4 "-mcpu=v2 -mattr=+alu32" -O0; do echo $options; \
; RUN:   gisel -mtriple=bpfel $options -verify-machineinstrs %s -o - | python3 %S/Inputs/follow.py > %t || { cat %t; exit 1; }; done
; RUN: FileCheck %s < %t
; CHECK: 21 accepted, 0 refused

; ---- The context's 32-bit fields `data` and `data_end` are pointers ----

; The field is extended twice, and also used as it is.
define i32 @packet_pointer_with_several_uses(ptr %context) {
  %data = load i32, ptr %context
  %end.field = getelementptr i8, ptr %context, i64 4
  %end32 = load i32, ptr %end.field
  %end64 = zext i32 %end32 to i64
  %end = inttoptr i64 %end64 to ptr
  %data64 = zext i32 %data to i64
  %packet = inttoptr i64 %data64 to ptr
  %after = getelementptr i8, ptr %packet, i64 14
  %is_short = icmp ugt ptr %after, %end
  br i1 %is_short, label %drop, label %read
read:
  %again64 = zext i32 %data to i64
  %again = inttoptr i64 %again64 to ptr
  %kind.field = getelementptr i8, ptr %again, i64 12
  %kind = load i16, ptr %kind.field
  %result = zext i16 %kind to i32
  ret i32 %result
drop:
  ret i32 1
}

; Both ends are read again after a helper, and pass through 32-bit PHIs.
define i32 @packet_pointer_through_phi(ptr %context) {
entry:
  %end.field = getelementptr i8, ptr %context, i64 4
  %data.old = load i32, ptr %context
  %end.old = load i32, ptr %end.field
  %random = call i64 inttoptr (i64 7 to ptr)()
  %is_kept = icmp eq i64 %random, 0
  br i1 %is_kept, label %check, label %reload
reload:
  %data.new = load volatile i32, ptr %context
  %end.new = load volatile i32, ptr %end.field
  br label %check
check:
  %data = phi i32 [ %data.old, %entry ], [ %data.new, %reload ]
  %end32 = phi i32 [ %end.old, %entry ], [ %end.new, %reload ]
  %data64 = zext i32 %data to i64
  %packet = inttoptr i64 %data64 to ptr
  %end64 = zext i32 %end32 to i64
  %end = inttoptr i64 %end64 to ptr
  %after = getelementptr i8, ptr %packet, i64 4
  %is_short = icmp ugt ptr %after, %end
  br i1 %is_short, label %drop, label %read
read:
  %word = load i32, ptr %packet
  ret i32 %word
drop:
  ret i32 1
}

; The compare is of integers that are known to have 32 bits, and must still be made in 64.
define i32 @packet_check_on_integers(ptr %context) {
  %data = load i32, ptr %context
  %end.field = getelementptr i8, ptr %context, i64 4
  %end32 = load i32, ptr %end.field
  %data64 = zext i32 %data to i64
  %end64 = zext i32 %end32 to i64
  %after = add nuw nsw i64 %data64, 4
  %is_short = icmp samesign ugt i64 %after, %end64
  br i1 %is_short, label %drop, label %read
read:
  %packet = inttoptr i64 %data64 to ptr
  %word = load i32, ptr %packet
  ret i32 %word
drop:
  ret i32 1
}

; These are what LLVM's optimizer makes of `end - data - 14`, `end - (data + 14)` and `end - data - 1`.
define i32 @packet_lengths(ptr %context) {
  %data = load i32, ptr %context
  %end.field = getelementptr i8, ptr %context, i64 4
  %end = load i32, ptr %end.field
  %early_end = add i32 %end, -14
  %first = sub i32 %early_end, %data
  %late_start = add i32 %data, 14
  %second = sub i32 %end, %late_start
  %inverse = xor i32 %data, -1
  %third = add i32 %end, %inverse
  %product = mul i32 %first, %second
  %result = mul i32 %product, %third
  ret i32 %result
}

; More pointers live across the call than there are registers, and one is checked only after it.
define i32 @pointers_are_spilled(ptr %context) {
  %key = alloca i32
  store i32 0, ptr %key
  %end.field = getelementptr i8, ptr %context, i64 4
  %data.a = load volatile i32, ptr %context
  %data.b = load volatile i32, ptr %context
  %data.c = load volatile i32, ptr %context
  %end32 = load volatile i32, ptr %end.field
  %value.a = call ptr inttoptr (i64 1 to ptr)(i64 0, ptr %key)
  %value.b = call ptr inttoptr (i64 1 to ptr)(i64 0, ptr %key)
  %value.c = call ptr inttoptr (i64 1 to ptr)(i64 0, ptr %key)
  %is_null.a = icmp eq ptr %value.a, null
  br i1 %is_null.a, label %drop, label %second
second:
  call i64 inttoptr (i64 7 to ptr)()
  %is_null.b = icmp eq ptr %value.b, null
  br i1 %is_null.b, label %drop, label %third
third:
  %is_null.c = icmp eq ptr %value.c, null
  br i1 %is_null.c, label %drop, label %check
check:
  %a64 = zext i32 %data.a to i64
  %a = inttoptr i64 %a64 to ptr
  %end64 = zext i32 %end32 to i64
  %end = inttoptr i64 %end64 to ptr
  %after = getelementptr i8, ptr %a, i64 1
  %is_short = icmp ugt ptr %after, %end
  br i1 %is_short, label %drop, label %copy
copy:
  call i64 inttoptr (i64 7 to ptr)()
  %b64 = zext i32 %data.b to i64
  %b = inttoptr i64 %b64 to ptr
  %c64 = zext i32 %data.c to i64
  %c = inttoptr i64 %c64 to ptr
  %byte.a = load i8, ptr %a
  store i8 %byte.a, ptr %value.a
  %byte.b = load i8, ptr %b
  store i8 %byte.b, ptr %value.b
  %byte.c = load i8, ptr %c
  store i8 %byte.c, ptr %value.c
  ret i32 2
drop:
  ret i32 1
}

; ---- The context is read field by field, at constant offsets ----

define i32 @field_address_from_another_block(ptr %context) {
  %base = getelementptr i8, ptr %context, i64 8
  %field = getelementptr i8, ptr %base, i64 4
  %random = call i64 inttoptr (i64 7 to ptr)()
  %is_zero = icmp eq i64 %random, 0
  br i1 %is_zero, label %one, label %other
one:
  %first = load i32, ptr %field
  ret i32 %first
other:
  %second = load i32, ptr %field
  %third = load i32, ptr %base
  %sum = add i32 %second, %third
  ret i32 %sum
}

define i32 @neighbouring_fields(ptr %context) {
  %pair = alloca i64
  %low.field = getelementptr i8, ptr %context, i64 8
  %high.field = getelementptr i8, ptr %context, i64 12
  %low = load i32, ptr %low.field, align 8
  %high = load i32, ptr %high.field, align 4
  %low64 = zext i32 %low to i64
  %high64 = zext i32 %high to i64
  %shifted = shl i64 %high64, 32
  %both = or disjoint i64 %shifted, %low64
  store volatile i64 %both, ptr %pair
  ret i32 2
}

define i32 @part_of_a_field(ptr %context) {
  %field = getelementptr i8, ptr %context, i64 12
  %whole = load i32, ptr %field
  %shifted = lshr i32 %whole, 8
  %byte = and i32 %shifted, 255
  ret i32 %byte
}

; ---- The stack ----

define i32 @offset_into_aligned_object(ptr %context) {
  %pair = alloca [2 x i32], align 8
  %second = getelementptr i8, ptr %pair, i64 4
  store i32 0, ptr %second
  call ptr inttoptr (i64 1 to ptr)(i64 0, ptr %second)
  ret i32 2
}

; This is what LLVM's optimizer makes of adding 4 to the address.
define i32 @offset_written_as_or(ptr %context) {
  %pair = alloca [2 x i32], align 8
  %number = ptrtoint ptr %pair to i64
  %sum = or disjoint i64 %number, 4
  %second = inttoptr i64 %sum to ptr
  store i32 0, ptr %second
  call ptr inttoptr (i64 1 to ptr)(i64 0, ptr %second)
  ret i32 2
}

define i32 @offset_written_as_subtraction(ptr %context) {
  %pair = alloca [2 x i32], align 8
  %end = getelementptr i8, ptr %pair, i64 8
  %number = ptrtoint ptr %end to i64
  %difference = sub i64 %number, 4
  %second = inttoptr i64 %difference to ptr
  store i32 0, ptr %second
  call ptr inttoptr (i64 1 to ptr)(i64 0, ptr %second)
  ret i32 2
}

define i32 @misaligned_accesses(ptr %context) {
  %odd = alloca [3 x i8], align 1
  %packed = alloca [15 x i8], align 1
  store volatile i16 1, ptr %odd, align 1
  %inside = getelementptr i8, ptr %packed, i64 3
  call void @llvm.memset.p0.i64(ptr %inside, i8 1, i64 12, i1 false)
  store volatile i64 1, ptr %inside, align 1
  %word = load volatile i32, ptr %inside, align 1
  ret i32 %word
}

; Together these would not fit the frame.
define i32 @objects_share_the_frame(ptr %context) {
  %first = alloca [400 x i8], align 8
  %second = alloca [400 x i8], align 8
  call void @llvm.lifetime.start.p0(ptr %first)
  store volatile i32 1, ptr %first
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  store volatile i32 2, ptr %second
  call void @llvm.lifetime.end.p0(ptr %second)
  ret i32 2
}

; There is no library for any of these calls.
define i32 @bulk_memory(ptr %context) {
  %first = alloca [200 x i8], align 8
  %second = alloca [200 x i8], align 8
  call void @llvm.memset.p0.i64(ptr %first, i8 0, i64 200, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 200, i1 true)
  call void @llvm.memmove.p0.p0.i64(ptr %first, ptr %second, i64 200, i1 true)
  %order = call i32 @memcmp(ptr %first, ptr %second, i64 6)
  %is_same = icmp eq i32 %order, 0
  %result = zext i1 %is_same to i32
  ret i32 %result
}

; ---- Control flow, and values that are undefined ----

define i32 @dead_blocks(ptr %context) {
entry:
  %random = call i64 inttoptr (i64 7 to ptr)()
  switch i64 %random, label %last [ i64 1, label %decided ]
orphan:
  call i64 inttoptr (i64 7 to ptr)()
  br label %done
decided:
  br i1 true, label %done, label %never
never:
  ret i32 3
done:
  ret i32 2
last:
  call i64 inttoptr (i64 7 to ptr)()
  br label %done
}

define i32 @undefined_values(ptr %context) {
entry:
  %key = alloca i32
  store volatile i32 undef, ptr %key
  %value = call ptr inttoptr (i64 1 to ptr)(ptr undef, ptr %key)
  %is_null = icmp eq ptr %value, null
  br i1 %is_null, label %join, label %found
found:
  %word = load i32, ptr %value
  br label %join
join:
  %merged = phi i32 [ undef, %entry ], [ %word, %found ]
  call i64 inttoptr (i64 7 to ptr)()
  ret i32 %merged
}

define i32 @undefined_result(ptr %context) {
  ret i32 poison
}

; ---- Bounds hold for the register that was compared, and only on a branch ----

; The index is known to fit 32 bits, which is no reason to compare only those.
define i32 @bound_in_64_bits(ptr %context) {
  %key = alloca i32
  store i32 0, ptr %key
  %random = call i64 inttoptr (i64 7 to ptr)()
  %index = lshr i64 %random, 32
  %value = call ptr inttoptr (i64 1 to ptr)(i64 0, ptr %key)
  %is_null = icmp eq ptr %value, null
  %is_outside = icmp ugt i64 %index, 15
  %is_bad = or i1 %is_null, %is_outside
  br i1 %is_bad, label %drop, label %read
read:
  %element = getelementptr i32, ptr %value, i64 %index
  %word = load i32, ptr %element
  ret i32 %word
drop:
  ret i32 1
}

; The index is extended before it is checked, and the upper half of its register is unknown.
define i32 @bound_in_32_bits(ptr %context) {
  %key = alloca i32
  store i32 0, ptr %key
  %index = call i32 inttoptr (i64 7 to ptr)()
  %wide = zext i32 %index to i64
  %value = call ptr inttoptr (i64 1 to ptr)(i64 0, ptr %key)
  %is_found = icmp ne ptr %value, null
  %is_inside = icmp ult i32 %index, 64
  %is_good = select i1 %is_found, i1 %is_inside, i1 false
  br i1 %is_good, label %read, label %drop
read:
  %element = getelementptr i8, ptr %value, i64 %wide
  store i8 1, ptr %element
  ret i32 2
drop:
  ret i32 1
}

; The index is extended after it is checked.
define i32 @bound_before_extension(ptr %context) {
  %key = alloca i32
  store i32 0, ptr %key
  %index = call i32 inttoptr (i64 7 to ptr)()
  %value = call ptr inttoptr (i64 1 to ptr)(i64 0, ptr %key)
  %is_null = icmp eq ptr %value, null
  br i1 %is_null, label %drop, label %check
check:
  %is_inside = icmp ult i32 %index, 64
  br i1 %is_inside, label %read, label %drop
read:
  %wide = zext i32 %index to i64
  %element = getelementptr i8, ptr %value, i64 %wide
  store i8 1, ptr %element
  ret i32 2
drop:
  ret i32 1
}

; The compare is made in one block, and branched on in another.
define i32 @check_far_from_its_branch(ptr %context) {
  %key = alloca i32
  store i32 0, ptr %key
  %value = call ptr inttoptr (i64 1 to ptr)(i64 0, ptr %key)
  %is_null = icmp eq ptr %value, null
  %random = call i64 inttoptr (i64 7 to ptr)()
  %is_zero = icmp eq i64 %random, 0
  br i1 %is_zero, label %drop, label %check
check:
  br i1 %is_null, label %drop, label %read
read:
  %word = load i32, ptr %value
  ret i32 %word
drop:
  %result = zext i1 %is_null to i32
  ret i32 %result
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare i32 @memcmp(ptr, ptr, i64)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
