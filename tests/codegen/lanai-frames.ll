; Lanai's frames: none, small, large, over-aligned and dynamic.
; RUN: gisel -mtriple=lanai -stop-after=prologepilog -simplify-mir %s -o - | FileCheck %s
; RUN: %S/Inputs/agree.sh %s -mtriple=lanai

; RUN: gisel-run -mtriple=lanai -simulate %s && gisel-run -O0 -mtriple=lanai -simulate %s

define i32 @frameless(i32 %on_stack) noinline {
  ; CHECK-LABEL: name: frameless{{$}}
  ; CHECK: bb.0:
  ; CHECK: $rv = LDW_RI $sp, 4, 0 :: (load (s32) from %fixed-stack.0)
  ; CHECK-NEXT: RET_POP implicit $rca, implicit $rv
  ret i32 %on_stack
}

define i32 @small(i32 inreg %x) noinline {
  ; CHECK-LABEL: name: small{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: frame-setup SW_RI $fp, $sp, -4, 64, implicit-def $sp
  ; CHECK-NEXT: $fp = frame-setup ADD_I_LO $sp, 8
  ; CHECK-NEXT: $sp = frame-setup SUB_I_LO $sp, 8
  ; CHECK-NEXT: SW_RI $r6, $fp, -12, 0 :: (volatile store (s32) into %ir.word)
  ; CHECK-NEXT: $rv = LDW_RI $fp, -12, 0 :: (volatile load (s32) from %ir.word)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %word = alloca i32
  store volatile i32 %x, ptr %word
  %result = load volatile i32, ptr %word
  ret i32 %result
}

; The small object stays within reach of an offset, and the far end of the large one is reached through rca.
define i32 @large(i8 inreg %x) noinline {
  ; CHECK-LABEL: name: large{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: frame-setup SW_RI $fp, $sp, -4, 64, implicit-def $sp
  ; CHECK-NEXT: $fp = frame-setup ADD_I_LO $sp, 8
  ; CHECK-NEXT: $sp = frame-setup SUB_I_HI $sp, 1
  ; CHECK-NEXT: $sp = frame-setup SUB_I_LO $sp, 34472
  ; CHECK-NEXT: $r3 = SUB_I_HI $fp, 1
  ; CHECK-NEXT: $r3 = SUB_I_LO $r3, 34476
  ; CHECK-NEXT: STB_RI $r6, $r3, 0, 0 :: (volatile store (s8) into %ir.bytes)
  ; CHECK-NEXT: $r3 = SLI 1
  ; CHECK-NEXT: $r6 = SUB_I_LO $fp, 9
  ; CHECK-NEXT: STB_RI $r3, $r6, 0, 0 :: (volatile store (s8) into %ir.byte)
  ; CHECK-NEXT: $rca = SUB_I_HI $fp, 1
  ; CHECK-NEXT: $rca = SUB_I_LO $rca, 34476
  ; CHECK-NEXT: $rv = LDBz_RI $rca, 0, 0 :: (volatile load (s8) from %ir.bytes)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %bytes = alloca [100000 x i8]
  %byte = alloca i8
  store volatile i8 %x, ptr %bytes
  store volatile i8 1, ptr %byte
  %far = load volatile i8, ptr %bytes
  %result = zext i8 %far to i32
  ret i32 %result
}

define i32 @distant_word(i32 inreg %x) noinline {
  ; CHECK-LABEL: name: distant_word{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: frame-setup SW_RI $fp, $sp, -4, 64, implicit-def $sp
  ; CHECK-NEXT: $fp = frame-setup ADD_I_LO $sp, 8
  ; CHECK-NEXT: $sp = frame-setup SUB_I_HI $sp, 1
  ; CHECK-NEXT: $sp = frame-setup SUB_I_LO $sp, 34464
  ; CHECK-NEXT: $r3 = SUB_I_HI $fp, 1
  ; CHECK-NEXT: $r3 = SUB_I_LO $r3, 34472
  ; CHECK-NEXT: SW_RI $r6, $r3, 0, 0 :: (volatile store (s32) into %ir.words)
  ; CHECK-NEXT: $rca = SUB_I_HI $fp, 2
  ; CHECK-NEXT: $rv = LDW_RI $rca, 31064, 0 :: (volatile load (s32) from %ir.words)
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %words = alloca [25000 x i32]
  store volatile i32 %x, ptr %words
  %far = load volatile i32, ptr %words
  ret i32 %far
}

; The array asks for no alignment, and gets that of a word for nothing.
define void @whole_words() {
  ; CHECK-LABEL: name: whole_words{{$}}
  ; CHECK: bb.0:
  ; CHECK: frame-setup SW_RI $fp, $sp, -4, 64, implicit-def $sp
  ; CHECK-NEXT: $fp = frame-setup ADD_I_LO $sp, 8
  ; CHECK-NEXT: $sp = frame-setup SUB_I_LO $sp, 16
  ; CHECK-NEXT: STB_RI $r0, $fp, -19, 0 :: (volatile store (s8) into %ir.odd)
  ; CHECK-NEXT: STB_RI $r0, $fp, -16, 0 :: (volatile store (s8) into %ir.bytes)
  ; CHECK-NEXT: RET implicit $rca
  %odd = alloca [3 x i8]
  %bytes = alloca [8 x i8]
  store volatile i8 0, ptr %odd
  store volatile i8 0, ptr %bytes
  ret void
}

define i32 @over_aligned() noinline {
  ; CHECK-LABEL: name: over_aligned{{$}}
  ; CHECK: bb.0:
  ; CHECK: frame-setup SW_RI $fp, $sp, -4, 64, implicit-def $sp
  ; CHECK-NEXT: $fp = frame-setup ADD_I_LO $sp, 8
  ; CHECK-NEXT: $sp = frame-setup SUB_I_LO $sp, 320
  ; CHECK-NEXT: $r3 = SUB_I_LO $fp, 328
  ; CHECK-NEXT: $r3 = ADD_I_LO $r3, 248
  ; CHECK-NEXT: $r3 = AND_I_LO $r3, 65280
  ; CHECK-NEXT: SW_RI $r3, $fp, -12, 0 :: (volatile store (p0) into %ir.place)
  ; CHECK-NEXT: $r3 = LDW_RI $fp, -12, 0 :: (volatile load (s32) from %ir.place)
  ; CHECK-NEXT: $r6 = SLI 255
  ; CHECK-NEXT: $rv = AND_R $r3, $r6, 0
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %line = alloca [64 x i8], align 256
  %place = alloca ptr
  store volatile ptr %line, ptr %place
  %address = load volatile i32, ptr %place
  %low = and i32 %address, 255
  ret i32 %low
}

; The area lies above the argument of the call.
define i32 @dynamic(i8 inreg %count) noinline {
  ; CHECK-LABEL: name: dynamic{{$}}
  ; CHECK: bb.0:
  ; CHECK: liveins: $r6
  ; CHECK: frame-setup SW_RI $fp, $sp, -4, 64, implicit-def $sp
  ; CHECK-NEXT: $fp = frame-setup ADD_I_LO $sp, 8
  ; CHECK-NEXT: $sp = frame-setup SUB_I_LO $sp, 16
  ; CHECK-NEXT: $r3 = OR_I_LO $r6, 1
  ; CHECK-NEXT: $r6 = SLI 255
  ; CHECK-NEXT: $r3 = AND_R $r3, $r6, 0
  ; CHECK-NEXT: $r3 = SL_I $r3, 2
  ; CHECK-NEXT: $r3 = ADD_I_LO $r3, 7
  ; CHECK-NEXT: $r3 = AND_I_LO $r3, 65528
  ; CHECK-NEXT: $r3 = SUB_R $sp, $r3, 0
  ; CHECK-NEXT: $r6 = ADD_I_LO $r3, 8
  ; CHECK-NEXT: SW_RI $r6, $fp, -12, 0 :: (store (s32) into %stack.1)
  ; CHECK-NEXT: $sp = OR_I_LO $r3, 0
  ; CHECK-NEXT: $r3 = SLI 7
  ; CHECK-NEXT: SW_RI $r3, $r6, 0, 0 :: (volatile store (s32) into %ir.words)
  ; CHECK-NEXT: $r3 = OR_I_LO $sp, 0
  ; CHECK-NEXT: $r7 = SLI 5
  ; CHECK-NEXT: SW_RI $r7, $r3, 0, 0 :: (store (s32))
  ; CHECK-NEXT: CALL @frameless, csr, implicit-def $rca, implicit $sp, implicit-def $sp, implicit-def $rv
  ; CHECK-NEXT: $r6 = LDW_RI $fp, -12, 0 :: (load (s32) from %stack.1)
  ; CHECK-NEXT: $r3 = LDW_RI $r6, 0, 0 :: (volatile load (s32) from %ir.words)
  ; CHECK-NEXT: $rv = ADD_R $rv, $r3, 0
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %odd = or i8 %count, 1
  %words = alloca i32, i8 %odd
  store volatile i32 7, ptr %words
  %passed = call i32 @frameless(i32 5)
  %kept = load volatile i32, ptr %words
  %sum = add i32 %passed, %kept
  ret i32 %sum
}

define i32 @main() {
  ; CHECK-LABEL: name: main{{$}}
  ; CHECK: bb.0:
  ; CHECK: frame-setup SW_RI $fp, $sp, -4, 64, implicit-def $sp
  ; CHECK-NEXT: $fp = frame-setup ADD_I_LO $sp, 8
  ; CHECK-NEXT: $sp = frame-setup SUB_I_LO $sp, 8
  ; CHECK-NEXT: $r6 = SLI 30
  ; CHECK-NEXT: CALL @large, csr, implicit-def $rca, implicit $sp, implicit-def $sp, implicit $r6, implicit-def $rv
  ; CHECK-NEXT: SW_RI $rv, $fp, -12, 0 :: (store (s32) into %stack.0)
  ; CHECK-NEXT: CALL @over_aligned, csr, implicit-def $rca, implicit $sp, implicit-def $sp, implicit-def $rv
  ; CHECK-NEXT: SW_RI $rv, $fp, -16, 0 :: (store (s32) into %stack.1)
  ; CHECK-NEXT: $r6 = SLI 3
  ; CHECK-NEXT: CALL @dynamic, csr, implicit-def $rca, implicit $sp, implicit-def $sp, implicit $r6, implicit-def $rv
  ; CHECK-NEXT: $r3 = LDW_RI $fp, -12, 0 :: (load (s32) from %stack.0)
  ; CHECK-NEXT: $r6 = LDW_RI $fp, -16, 0 :: (load (s32) from %stack.1)
  ; CHECK-NEXT: $r3 = ADD_R $r3, $r6, 0
  ; CHECK-NEXT: $r3 = ADD_R $r3, $rv, 0
  ; CHECK-NEXT: $rv = SUB_I_LO $r3, 42
  ; CHECK-NEXT: RET implicit $rca, implicit $rv
  %far = call i32 @large(i8 inreg 30)
  %low = call i32 @over_aligned()
  %twelve = call i32 @dynamic(i8 inreg 3)
  %some = add i32 %far, %low
  %all = add i32 %some, %twelve
  %status = sub i32 %all, 42
  ret i32 %status
}
