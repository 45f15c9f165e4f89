; Strength reduction with variable starts and steps, shared pointers and replaced exit tests.
; RUN: gisel -mtriple=bpfel -stop-after=prelegalizer-combiner -simplify-mir %s -o - | FileCheck %s
; RUN: for triple in lanai bpfel; do %S/../codegen/Inputs/agree.sh %s -mtriple=$triple && gisel-run agreed.o || exit 1; done

; For the kernel's verifier, variable starts and steps stay as they are, and so do exit tests.
; RUN: (cat %s; echo '@license = global [4 x i8] c"GPL\00", section "license"') \
; RUN:   | gisel -mtriple=bpfel -stop-after=prelegalizer-combiner -simplify-mir -o - | FileCheck %s --check-prefix=KERNEL
; KERNEL-LABEL: name: column
; KERNEL: .loop:
; KERNEL: G_MUL
; KERNEL-LABEL: name: neighbours
; KERNEL-NOT: (p0) = G_PHI
; KERNEL-LABEL: name: search
; KERNEL: (p0) = G_PHI
; KERNEL-NOT: G_ICMP {{.*}}(p0)
; KERNEL-LABEL: name: repeat

@words = global [9 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9]

; The step may be zero, so the pointer cannot end the loop.
; CHECK-LABEL: name: column
; CHECK: .loop:
; CHECK: (p0) = G_PHI
; CHECK-NOT: {{G_MUL|G_SEXT|G_SHL}}
; CHECK: G_ADD {{.*}}
; CHECK: G_ICMP {{.*}}(s32)
define i32 @column(ptr %p, i32 %width, i32 %height) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%total, %loop]
  %index = mul nsw i32 %i, %width
  %address = getelementptr i32, ptr %p, i32 %index
  %word = load i32, ptr %address
  %total = add i32 %sum, %word
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %height
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

; One pointer serves both loads and ends the loop. The guard makes the trip count high - low.
; CHECK-LABEL: name: neighbours
; CHECK-NOT: G_SELECT
; CHECK: .loop:
; CHECK: (s32) = G_PHI
; CHECK-NEXT: (p0) = G_PHI
; CHECK-NOT: G_PHI
; CHECK: G_ICMP intpred(ne), {{.*}}(p0)
define i32 @neighbours(ptr %p, i32 %low, i32 %high) {
entry:
  %any = icmp slt i32 %low, %high
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [%low, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%total, %loop]
  %previous = add nsw i32 %i, -1
  %next = add nsw i32 %i, 1
  %left = getelementptr i32, ptr %p, i32 %previous
  %right = getelementptr i32, ptr %p, i32 %next
  %a = load i32, ptr %left
  %b = load i32, ptr %right
  %both = add i32 %a, %b
  %total = add i32 %sum, %both
  %more = icmp slt i32 %next, %high
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [0, %entry], [%total, %loop]
  ret i32 %result
}

; The loop has another way out, so its bound may be so large that the last address would wrap around.
; CHECK-LABEL: name: search
; CHECK: (p0) = G_PHI
; CHECK-NOT: G_ICMP {{.*}}(p0)
define i32 @search(ptr %p, i64 %count) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %latch]
  %address = getelementptr i32, ptr %p, i64 %i
  %word = load i32, ptr %address
  %found = icmp eq i32 %word, 5
  br i1 %found, label %done, label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %word
}

; CHECK-LABEL: name: repeat
; CHECK: .loop:
; CHECK: G_CONSTANT i32 -1
; CHECK: G_ICMP intpred(ne)
define i32 @repeat(i32 %count) {
entry:
  %any = icmp ne i32 %count, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %x = phi i32 [1, %entry], [%doubled, %loop]
  %doubled = shl i32 %x, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [1, %entry], [%doubled, %loop]
  ret i32 %result
}

; The index wraps from 127 to -128, so its extension is not affine.
; CHECK-LABEL: name: wrapping
; CHECK-NOT: (p0) = G_PHI
; CHECK: G_SEXT
define ptr @wrapping(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i8 [126, %entry], [%next, %loop]
  %address = getelementptr i32, ptr %p, i8 %i
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, -127
  br i1 %more, label %loop, label %done
done:
  ret ptr %address
}

; The store leads the group, and the load before it joins, though it does not run in each iteration. The counter
; stays, and is tested after its increment.
; CHECK-LABEL: name: conditional
; CHECK: .loop:
; CHECK-NOT: G_SHL
; CHECK: [[NEXT:%[0-9]+]]:_(s32) = G_ADD
; CHECK: G_ICMP intpred(ne), [[NEXT]]
define void @conditional(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [1, %entry], [%next, %latch]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %before = getelementptr i32, ptr %p, i32 -1
  %from = getelementptr i32, ptr %before, i32 %i
  %loaded = load i32, ptr %from
  br label %latch
latch:
  %value = phi i32 [%i, %loop], [%loaded, %then]
  %to = getelementptr i32, ptr %p, i32 %i
  store i32 %value, ptr %to
  %more = icmp slt i32 %i, 3
  %next = add nsw i32 %i, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

define i32 @main() {
  %a = call i32 @column(ptr @words, i32 3, i32 3)
  %b = call i32 @column(ptr @words, i32 0, i32 4)
  %c = call i32 @neighbours(ptr @words, i32 1, i32 4)
  %d = call i32 @search(ptr @words, i64 4611686018427387905)
  %e = call i32 @repeat(i32 5)
  %far = call ptr @wrapping(ptr getelementptr (i32, ptr @words, i32 128))
  %first = load i32, ptr %far
  call void @conditional(ptr @words)
  %fourth = load i32, ptr getelementptr (i32, ptr @words, i32 3)
  %f = mul i32 %first, %fourth
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %ef = add i32 %e, %f
  %abcd = add i32 %ab, %cd
  %all = add i32 %abcd, %ef
  %wrong = icmp ne i32 %all, 73 ; 12 + 4 + 18 + 5 + 32 + 2
  %status = zext i1 %wrong to i32
  ret i32 %status
}
