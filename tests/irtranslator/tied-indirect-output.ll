; An output that may be in memory goes through a register if an input is tied to it.
; RUN: for machine in lanai bpfel riscv64; do gisel-run -simulate -mtriple=$machine %s || exit 1; done

define i32 @main() {
  %place = alloca i32
  store i32 1, ptr %place
  call void asm sideeffect "", "=*imr,0"(ptr elementtype(i32) %place, i32 42)
  %result = load i32, ptr %place
  %status = sub i32 %result, 42
  ret i32 %status
}
