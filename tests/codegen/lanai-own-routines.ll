; A library call that the compiler invents follows the module's own definition of the routine, if there is one.
; RUN: gisel -mtriple=lanai -stop-after=legalizer -simplify-mir %s -o - | FileCheck %s
; RUN: gisel-run -mtriple=lanai -simulate %s

@six = global i32 6
@word = global i32 30

; Without a definition, this would get its arguments in registers.
define i32 @__udivsi3(i32 %a, i32 %b) {
  %r = sub i32 %a, %b
  ret i32 %r
}

; Without a definition, this would get its arguments on the stack.
define i32 @__atomic_load_4(ptr inreg %p, i32 inreg %order) {
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @main() {
  ; CHECK-LABEL: name: main{{$}}
  ; CHECK: CALL &__atomic_load_4, csr, {{.*}}implicit $r6, implicit $r7
  ; CHECK: ADJCALLSTACKDOWN 8, 0
  ; CHECK: CALL &__udivsi3
  %a = load atomic i32, ptr @word seq_cst, align 4
  %b = load volatile i32, ptr @six
  %difference = udiv i32 %a, %b
  %is_wrong = icmp ne i32 %difference, 24
  %r = zext i1 %is_wrong to i32
  ret i32 %r
}
