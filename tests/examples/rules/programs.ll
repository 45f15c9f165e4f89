; Every built-in machine runs a program with floats, vectors, wide integers, a dynamic stack object and variadic output:
; from IR, and from the MIR that it writes.
; RUN: for machine in aarch64 amdgcn armv7 thumb avr m68k mips mips64 powerpc powerpc64le riscv32 spirv64 x86_64 i386; do \
; RUN:   gisel -mtriple=$machine -stop-after=legalizer -verify-machineinstrs %s -o x.mir && gisel-run x.mir | FileCheck %s || exit; done
; CHECK: 7 2.500000 x -1317624576693539401 48
@format = constant [20 x i8] c"%d %f %c %lld %hhd\0A\00"
@seven = global i32 7
@lanes = global <8 x i16> <i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7, i16 -4>

declare i32 @printf(ptr, ...)

define i32 @main() {
  %seven = load volatile i32, ptr @seven
  %slot = alloca i64, i32 %seven
  %wide = sext i32 %seven to i64
  %quotient = sdiv i64 -9223372036854775807, %wide
  store volatile i64 %quotient, ptr %slot
  %reloaded = load volatile i64, ptr %slot
  %float = sitofp i32 %seven to double
  %rest = frem double %float, 4.5
  %lanes = load volatile <8 x i16>, ptr @lanes
  %doubled = add <8 x i16> %lanes, %lanes
  %sum = call i16 @llvm.vector.reduce.add.v8i16(<8 x i16> %doubled)
  %promoted = sext i16 %sum to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %seven, double %rest, i32 120, i64 %reloaded, i32 %promoted)
  ret i32 0
}
