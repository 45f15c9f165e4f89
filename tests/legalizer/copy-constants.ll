; A copy from a constant stores its bytes as numbers, in pieces as wide as the destination allows.
; RUN: gisel -mtriple=bpfel -stop-after=legalizer -simplify-mir %s -o - | FileCheck %s --check-prefixes=CHECK,LITTLE
; RUN: gisel -mtriple=bpfeb -stop-after=legalizer -simplify-mir %s -o - | FileCheck %s --check-prefixes=CHECK,BIG
; RUN: gisel -mtriple=bpfel -stop-after=legalizer %s -o %t.mir && gisel-run %t.mir
; RUN: gisel -mtriple=lanai -stop-after=legalizer %s -o %t.mir && gisel-run %t.mir

@patched = externally_initialized constant i64 1
@text = private constant [9 x i8] c"x\01\00\00\00\00\00\00\02", align 1
@sparse = constant { i8, [100 x i8], i8 } { i8 3, [100 x i8] zeroinitializer, i8 4 }, align 1
@replaceable = weak constant [8 x i8] c"12345678", align 8

; CHECK-LABEL: name: from_text
; LITTLE:    G_CONSTANT i64 144115188075855873
; BIG:       G_CONSTANT i64 72057594037927938
; CHECK-NOT: LOAD
; CHECK:     G_STORE {{.*}} (store (s64))
; CHECK-NOT: G_STORE
define void @from_text(ptr %to) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr getelementptr (i8, ptr @text, i64 1), i64 8, i1 false)
  ret void
}

; CHECK-LABEL: name: from_weak
; CHECK: LOAD
define void @from_weak(ptr %to) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr @replaceable, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: name: from_patched
; CHECK: LOAD
define void @from_patched(ptr %to) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr @patched, i64 8, i1 false)
  ret void
}

; CHECK-LABEL: name: from_volatile
; CHECK: LOAD
define void @from_volatile(ptr %to) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr @text, i64 8, i1 true)
  ret void
}

define i32 @main() {
entry:
  %copy = alloca [102 x i8], align 8
  call void @llvm.memmove.p0.p0.i64(ptr %copy, ptr @sparse, i64 102, i1 false)
  br label %loop
loop:
  %index = phi i64 [ 0, %entry ], [ %next, %same ]
  %ours = getelementptr i8, ptr %copy, i64 %index
  %theirs = getelementptr i8, ptr @sparse, i64 %index
  %copied = load i8, ptr %ours
  %original = load i8, ptr %theirs
  %is_same = icmp eq i8 %copied, %original
  br i1 %is_same, label %same, label %done
same:
  %next = add i64 %index, 1
  %has_more = icmp ult i64 %next, 102
  br i1 %has_more, label %loop, label %done
done:
  %status = phi i32 [ 1, %loop ], [ 0, %same ]
  ret i32 %status
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
