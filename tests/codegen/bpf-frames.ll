; BPF's frames lie below r10, the most aligned objects first.
; RUN: gisel -mtriple=bpfel -stop-after=prologepilog -simplify-mir %s -o - | FileCheck %s
; RUN: %S/Inputs/agree.sh %s -mtriple=bpfel

declare void @fill(ptr)

define i64 @objects(i64 %x) {
  ; CHECK-LABEL: name: objects{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r1
  ; CHECK: $w0 = MOV_ri_32 1
  ; CHECK-NEXT: STB32 $w0, $r10, -9 :: (volatile store (s8) into %ir.byte)
  ; CHECK-NEXT: STD $r1, $r10, -8 :: (store (s64) into %ir.word)
  ; CHECK-NEXT: $r1 = MOV_rr $r10
  ; CHECK-NEXT: $r1 = ADD_ri $r1, -8
  ; CHECK-NEXT: JAL @fill, csr, implicit $r11, implicit-def $r11, implicit $r1
  ; CHECK-NEXT: $r0 = LDD $r10, -8 :: (load (s64) from %ir.word)
  ; CHECK-NEXT: RET implicit $r0
  %byte = alloca i8
  %word = alloca i64
  store volatile i8 1, ptr %byte
  store i64 %x, ptr %word
  call void @fill(ptr %word)
  %result = load i64, ptr %word
  ret i64 %result
}
