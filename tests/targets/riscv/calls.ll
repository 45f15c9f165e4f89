; Where the psABI puts each kind of argument.
; RUN: gisel -mtriple=riscv64 -mattr=+d -stop-after=irtranslator %s -o - | FileCheck %s --check-prefixes=CHECK,HARD
; RUN: gisel -mtriple=riscv64 -mattr=+d -target-abi=lp64 -stop-after=irtranslator %s -o - | FileCheck %s --check-prefixes=CHECK,SOFT

declare void @variadic(i64, ...)
declare void @takes_wide(i256)

; CHECK-LABEL: name: floats
; HARD: liveins: $f10_f, $x10, $f11_d
; HARD: $f10_d = COPY
; SOFT: liveins: $x10, $x11, $x12
; SOFT: $x10 = COPY
define double @floats(float %a, i32 signext %n, double %b) {
  ret double %b
}

; A variadic float is an integer, and a variadic pair starts in an even register.
; CHECK-LABEL: name: pairs
; HARD: PseudoCALL target-flags(riscv-call) @variadic, csr_ilp32d_lp64d, {{.*}}implicit $x10, implicit $x12, implicit $x13, implicit $x14{{$}}
; SOFT: PseudoCALL target-flags(riscv-call) @variadic, csr_ilp32_lp64,
define void @pairs(fp128 %q, double %d) {
  call void (i64, ...) @variadic(i64 0, fp128 %q, double %d)
  ret void
}

; CHECK-LABEL: name: by_reference
; CHECK: [[VALUE:%[0-9]+]]:_(s256) = G_LOAD
; CHECK: G_STORE [[VALUE]](s256)
; CHECK: PseudoCALL {{.*}}implicit $x10{{$}}
define void @by_reference(i256 %value) {
  tail call void @takes_wide(i256 %value)
  ret void
}

; CHECK-LABEL: name: save_area
; CHECK: offset: -56, size: 56
; CHECK: liveins: $x10, $x11, $x12, $x13, $x14, $x15, $x16, $x17
define void @save_area(ptr %list, ...) {
  call void @llvm.va_start(ptr %list)
  ret void
}
