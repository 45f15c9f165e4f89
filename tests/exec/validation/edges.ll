; Neither an access that wraps around the address space nor a poison lane that shares its bytes is a difference.
; RUN: gisel -mtriple=lanai -verify-semantics -stop-after=legalizer %s -o /dev/null
; RUN: gisel -mtriple=bpfeb -mcpu=v1 -verify-semantics -stop-after=legalizer %s -o /dev/null

define void @misaligned(ptr %p, i32 %x) {
  store i32 %x, ptr %p, align 1
  ret void
}

@source = global [14 x i8] c"abcdefghijklmn"

define void @copy(ptr %p) {
  call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr @source, i32 14, i1 false)
  ret void
}

define void @packed(ptr %p, ptr %q) {
  %a = load <5 x i13>, ptr %p
  %b = load <5 x i13>, ptr %q
  %r = lshr <5 x i13> %a, %b
  store <5 x i13> %r, ptr %q
  ret void
}
