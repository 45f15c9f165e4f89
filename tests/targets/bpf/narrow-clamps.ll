; A minimum or maximum of 8 or 16 bits gives the register that was compared, whose bound the verifier has learned,
; and not the value from before its extension.
; RUN: gisel -mtriple=bpfel -stop-after=legalizer %s -o - | FileCheck %s
; RUN: for cpu in v2 v3 v4; do gisel-run -simulate -mtriple=bpfel -mcpu=$cpu %s || exit 1; done

; CHECK-LABEL: name: at_most_32
; CHECK:       [[X:%[0-9]+]]:_(s32) = G_AND
; CHECK:       G_ICMP intpred(ult), [[X]](s32)
; CHECK:       G_SELECT {{.*}}, [[X]],
define i8 @at_most_32(i32 %wide) {
  %length = trunc i32 %wide to i8
  %clamped = call i8 @llvm.umin.i8(i8 %length, i8 32)
  ret i8 %clamped
}

; CHECK-LABEL: name: at_least_1
; CHECK:       [[X:%[0-9]+]]:_(s32) = G_SEXT_INREG
; CHECK:       G_ICMP {{.*}}[[X]]
; CHECK:       G_SELECT {{.*}}, [[X]],
define i16 @at_least_1(i32 %wide) {
  %length = trunc i32 %wide to i16
  %clamped = call i16 @llvm.smax.i16(i16 %length, i16 1)
  ret i16 %clamped
}

define i32 @main() {
  %seven = call i8 @at_most_32(i32 u0x107)
  %one = call i16 @at_least_1(i32 u0x18000)
  %wide = zext i8 %seven to i16
  %sum = add i16 %wide, %one
  %is_wrong = icmp ne i16 %sum, 8
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
