; Intrinsics that have no opcode of their own. The lanes that are off lie outside their object.
; main returns the number of the first check that fails.
; RUN: gisel-run -mtriple=bpfel %s
; RUN: gisel-run -mtriple=lanai %s
; RUN: gisel -mtriple=bpfeb -mcpu=v4 -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir
; RUN: gisel -mtriple=lanai -stop-after=legalizer -verify-machineinstrs %s -o %t.mir
; RUN: gisel-run %t.mir

@three = global [3 x i16] [i16 10, i16 20, i16 30]
@relative = constant [2 x i32] [i32 0, i32 8]
@total = global bfloat 1.5, align 4

define <4 x i16> @load(<4 x i1> %mask) {
  %r = call <4 x i16> @llvm.masked.load.v4i16.p0(ptr @three, i32 2, <4 x i1> %mask, <4 x i16> splat (i16 7))
  ret <4 x i16> %r
}

define <4 x i16> @gather(<4 x i1> %mask) {
  %places = getelementptr i16, ptr @three, <4 x i16> <i16 2, i16 9, i16 1, i16 9>
  %r = call <4 x i16> @llvm.masked.gather.v4i16.v4p0(<4 x ptr> align 2 %places, <4 x i1> %mask, <4 x i16> splat (i16 7))
  ret <4 x i16> %r
}

define <4 x i16> @expand(<4 x i1> %mask) {
  %r = call <4 x i16> @llvm.masked.expandload.v4i16(ptr @three, <4 x i1> %mask, <4 x i16> splat (i16 7))
  ret <4 x i16> %r
}

define <3 x i16> @stores(<4 x i1> %mask) {
  call void @llvm.masked.store.v4i16.p0(<4 x i16> <i16 1, i16 2, i16 3, i16 4>, ptr align 2 @three, <4 x i1> %mask)
  call void @llvm.masked.compressstore.v4i16(<4 x i16> <i16 5, i16 6, i16 7, i16 8>, ptr @three, <4 x i1> %mask)
  %places = getelementptr i16, ptr @three, <4 x i16> <i16 0, i16 9, i16 0, i16 9>
  call void @llvm.masked.scatter.v4i16.v4p0(<4 x i16> <i16 11, i16 12, i16 13, i16 14>, <4 x ptr> %places, i32 2, <4 x i1> %mask)
  %r = load <3 x i16>, ptr @three, align 2
  ret <3 x i16> %r
}

define <4 x i16> @splices(<4 x i16> %a, <4 x i16> %b) {
  %left = call <4 x i16> @llvm.vector.splice.left.v4i16(<4 x i16> %a, <4 x i16> %b, i32 3)
  %right = call <4 x i16> @llvm.vector.splice.right.v4i16(<4 x i16> %left, <4 x i16> %a, i32 3)
  %r = call <4 x i16> @llvm.experimental.vector.splice.v4i16(<4 x i16> %b, <4 x i16> %right, i32 -1)
  ret <4 x i16> %r
}

define <4 x i1> @active(i8 %base, i8 %limit) {
  %r = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 %base, i8 %limit)
  ret <4 x i1> %r
}

define i16 @carryless(i16 %a, i16 %b) {
  %r = call i16 @llvm.clmul.i16(i16 %a, i16 %b)
  ret i16 %r
}

define ptr @entry(i32 %offset) {
  %r = call ptr @llvm.load.relative.i32(ptr @relative, i32 %offset)
  ret ptr %r
}

; Each step rounds: 256 + 1 is 256.
define i16 @brain_sum(<2 x bfloat> %v) {
  %sum = call bfloat @llvm.vector.reduce.fadd.v2bf16(bfloat 256.0, <2 x bfloat> %v)
  %r = bitcast bfloat %sum to i16
  ret i16 %r
}

; The bits of 1.5 * 3.5.
define i16 @brain_update(bfloat %x) {
  %old = atomicrmw fadd ptr @total, bfloat %x seq_cst
  %new = load bfloat, ptr @total
  %product = fmul bfloat %old, %new
  %r = bitcast bfloat %product to i16
  ret i16 %r
}

; Rounding to a float first would lose the last bit, and leave a tie.
define i16 @brain_of(i160 %x) {
  %rounded = sitofp i160 %x to bfloat
  %r = bitcast bfloat %rounded to i16
  ret i16 %r
}

define i32 @main() {
  %got11 = call i16 @brain_of(i160 1272602360385370922596299702273)
  %bad11 = icmp ne i16 %got11, 29057
  %got12 = call i16 @brain_of(i160 -1272602360385370922596299702273)
  %bad12 = icmp ne i16 %got12, -3711
  %got13 = call i16 @brain_of(i160 1272602360385370922596299702272)
  %bad13 = icmp ne i16 %got13, 29056
  %got1 = call <4 x i16> @load(<4 x i1> <i1 1, i1 0, i1 1, i1 0>)
  %lanes1 = icmp ne <4 x i16> %got1, <i16 10, i16 7, i16 30, i16 7>
  %bad1 = call i1 @llvm.vector.reduce.or(<4 x i1> %lanes1)
  %got2 = call <4 x i16> @gather(<4 x i1> <i1 1, i1 0, i1 1, i1 0>)
  %lanes2 = icmp ne <4 x i16> %got2, <i16 30, i16 7, i16 20, i16 7>
  %bad2 = call i1 @llvm.vector.reduce.or(<4 x i1> %lanes2)
  %got3 = call <4 x i16> @expand(<4 x i1> <i1 1, i1 0, i1 1, i1 0>)
  %lanes3 = icmp ne <4 x i16> %got3, <i16 10, i16 7, i16 20, i16 7>
  %bad3 = call i1 @llvm.vector.reduce.or(<4 x i1> %lanes3)
  %got4 = call <3 x i16> @stores(<4 x i1> <i1 1, i1 0, i1 1, i1 0>)
  %lanes4 = icmp ne <3 x i16> %got4, <i16 13, i16 7, i16 3>
  %bad4 = call i1 @llvm.vector.reduce.or(<3 x i1> %lanes4)
  %got5 = call <4 x i16> @splices(<4 x i16> <i16 1, i16 2, i16 3, i16 4>, <4 x i16> <i16 5, i16 6, i16 7, i16 8>)
  %lanes5 = icmp ne <4 x i16> %got5, <i16 8, i16 5, i16 6, i16 7>
  %bad5 = call i1 @llvm.vector.reduce.or(<4 x i1> %lanes5)
  %got6 = call <4 x i1> @active(i8 253, i8 255)
  %lanes6 = icmp ne <4 x i1> %got6, <i1 1, i1 1, i1 0, i1 0>
  %bad6 = call i1 @llvm.vector.reduce.or(<4 x i1> %lanes6)
  %got7 = call i16 @carryless(i16 7, i16 -32763)
  %bad7 = icmp ne i16 %got7, 32795
  %got8 = call ptr @entry(i32 4)
  %bad8 = icmp ne ptr %got8, getelementptr (i8, ptr @relative, i32 8)
  %got9 = call i16 @brain_sum(<2 x bfloat> <bfloat 1.0, bfloat 1.0>)
  %bad9 = icmp ne i16 %got9, 17280
  %got10 = call i16 @brain_update(bfloat 2.0)
  %bad10 = icmp ne i16 %got10, 16552
  %first13 = select i1 %bad13, i32 13, i32 0
  %first12 = select i1 %bad12, i32 12, i32 %first13
  %first11 = select i1 %bad11, i32 11, i32 %first12
  %first10 = select i1 %bad10, i32 10, i32 %first11
  %first9 = select i1 %bad9, i32 9, i32 %first10
  %first8 = select i1 %bad8, i32 8, i32 %first9
  %first7 = select i1 %bad7, i32 7, i32 %first8
  %first6 = select i1 %bad6, i32 6, i32 %first7
  %first5 = select i1 %bad5, i32 5, i32 %first6
  %first4 = select i1 %bad4, i32 4, i32 %first5
  %first3 = select i1 %bad3, i32 3, i32 %first4
  %first2 = select i1 %bad2, i32 2, i32 %first3
  %first1 = select i1 %bad1, i32 1, i32 %first2
  ret i32 %first1
}
