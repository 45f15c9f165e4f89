; A cast between typed pointers does not make a local escape.
; RUN: gisel -mtriple=lanai -verify-semantics -stop-after=irtranslator %s -o - | FileCheck %s --implicit-check-not=G_FRAME_INDEX
; RUN: gisel-run -mtriple=lanai -simulate %s
; CHECK: name: main

%pair = type { i32, i32 }

declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.memcpy.p0i8.p0i8.i32(i8*, i8*, i32, i1)

define i32 @main() {
  %a = alloca %pair
  %b = alloca %pair
  %a_bytes = bitcast %pair* %a to i8*
  %b_bytes = bitcast %pair* %b to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %a_bytes)
  %first = bitcast %pair* %a to i32*
  %second = getelementptr %pair, %pair* %a, i32 0, i32 1
  store i32 1, i32* %first
  store i32 7, i32* %second
  call void @llvm.memcpy.p0i8.p0i8.i32(i8* %b_bytes, i8* %a_bytes, i32 8, i1 false)
  %copied = getelementptr %pair, %pair* %b, i32 0, i32 1
  %seven = load i32, i32* %copied
  %status = sub i32 %seven, 7
  ret i32 %status
}
