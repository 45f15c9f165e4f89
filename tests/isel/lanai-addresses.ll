; An address takes two halves, or one instruction in the small code model.
; RUN: gisel -mtriple=lanai -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=FAR
; RUN: gisel -mtriple=lanai -code-model=small -verify-machineinstrs -stop-after=instruction-select -simplify-mir %s -o - | FileCheck %s --check-prefix=SMALL

@counter = global i32 0

define ptr @count(i32 inreg %a) {
  %v = load volatile i32, ptr @counter
  store volatile i32 %a, ptr @counter
  ret ptr @counter
}

define i32 @jump_table(i32 inreg %x) {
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

define i32 @computed_goto(ptr inreg %p) {
  store volatile ptr blockaddress(@computed_goto, %there), ptr %p
  %to = load volatile ptr, ptr %p
  indirectbr ptr %to, [label %there, label %elsewhere]
there:
  ret i32 1
elsewhere:
  ret i32 2
}
