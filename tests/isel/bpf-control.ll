; Indirect jumps, the three kinds of call, and the intrinsics that are instructions.
; RUN: gisel -mtriple=bpfel -mcpu=v4 -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=V4

define i32 @jump_table(i32 %x) {
  switch i32 %x, label %other [
    i32 0, label %a
    i32 1, label %b
    i32 2, label %a
    i32 3, label %b
    i32 4, label %a
    i32 5, label %b
    i32 6, label %a
    i32 7, label %b
    i32 8, label %a
    i32 9, label %b
    i32 10, label %a
    i32 11, label %b
    i32 12, label %a
    i32 13, label %b
  ]
a:
  ret i32 1
b:
  ret i32 2
other:
  ret i32 3
}

define i32 @computed_goto(ptr %p) {
  store volatile ptr blockaddress(@computed_goto, %there), ptr %p
  %to = load volatile ptr, ptr %p
  indirectbr ptr %to, [label %there, label %elsewhere]
there:
  ret i32 1
elsewhere:
  ret i32 2
}

declare i32 @callee(i32, ptr)

define i64 @calls(ptr %f) {
  %a = call i32 @callee(i32 1, ptr %f)
  %b = call i64 inttoptr (i64 5 to ptr)(i32 %a)
  %c = call i64 %f(i64 %b)
  ret i64 %c
}

define i64 @packet(ptr %buffer) {
  %a = call i64 @llvm.bpf.load.byte(ptr %buffer, i64 12)
  %b = call i64 @llvm.bpf.load.half(ptr %buffer, i64 %a)
  %c = call i64 @llvm.bpf.load.word(ptr %buffer, i64 %b)
  ret i64 %c
}

define i64 @map_descriptor() {
  %r = call i64 @llvm.bpf.pseudo(i64 1, i64 5)
  ret i64 %r
}

define ptr @arena(ptr addrspace(1) %p) {
  %r = addrspacecast ptr addrspace(1) %p to ptr
  ret ptr %r
}
