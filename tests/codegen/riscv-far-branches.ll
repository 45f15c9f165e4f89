; A branch beyond 4 KiB goes over a jump, and a jump beyond 1 MiB goes through ra, which even a leaf then saves.
; RUN: gisel -mtriple=riscv64 -verify-machineinstrs %s -o - | FileCheck %s
; RUN: for level in -O0 -O2; do gisel-run -mtriple=riscv64 $level -simulate %s || exit 1; done

; CHECK-LABEL: near:
; CHECK-NOT: {{^.j}}
; CHECK: ret
define i32 @near(i1 %skip) noinline {
  br i1 %skip, label %done, label %padding
padding:
  call void asm sideeffect ".zero 4000", ""()
  br label %done
done:
  ret i32 1
}

; CHECK-LABEL: far:
; CHECK: beqz
; CHECK: {{^.j}} .LBB
; CHECK: .zero 4096
define i32 @far(i1 %skip) noinline {
  br i1 %skip, label %done, label %padding
padding:
  call void asm sideeffect ".zero 4096", ""()
  br label %done
done:
  ret i32 2
}

; CHECK-LABEL: farther:
; CHECK: sd ra,
; CHECK: beqz
; CHECK: auipc ra, %pcrel_hi(.LBB
define i32 @farther(i1 %skip) noinline {
  br i1 %skip, label %done, label %padding
padding:
  call void asm sideeffect ".zero 1048576", ""()
  br label %done
done:
  ret i32 4
}

@yes = global i1 true

define i32 @main() {
  %skip = load volatile i1, ptr @yes
  %a = call i32 @near(i1 %skip)
  %b = call i32 @far(i1 %skip)
  %c = call i32 @farther(i1 %skip)
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %status = sub i32 %abc, 7
  ret i32 %status
}
