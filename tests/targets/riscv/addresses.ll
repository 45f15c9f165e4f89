; Each kind of symbol in static and in position-independent code.
; RUN: gisel -mtriple=riscv64 -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=STATIC
; RUN: gisel -mtriple=riscv64 -relocation-model=pic -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=PIC
; RUN: for model in static pic; do gisel -mtriple=riscv64 -relocation-model=$model -filetype=obj %s -o t.o && gisel-run t.o || exit 1; done

@own = internal global i64 1
@shared = global i64 2
@thread = dso_local thread_local global i64 4
@address = constant ptr @shared

; STATIC-LABEL: read_own:
; STATIC: lui [[HIGH:[a-z0-9]+]], %hi(own)
; STATIC-NEXT: ld a0, %lo(own)([[HIGH]])
; PIC-LABEL: read_own:
; PIC: [[START:.Lstart[0-9_]+]]:
; PIC-NEXT: auipc a0, %pcrel_hi(own)
; PIC-NEXT: ld a0, %pcrel_lo([[START]])(a0)
define i64 @read_own() noinline {
  %value = load volatile i64, ptr @own
  ret i64 %value
}

; PIC-LABEL: read_shared:
; PIC: %got_pcrel_hi(shared)
define i64 @read_shared() noinline {
  %value = load volatile i64, ptr @shared
  ret i64 %value
}

; STATIC-LABEL: read_thread:
; STATIC: %tprel_hi(thread)
; STATIC-NEXT: add {{.*}}, tp
; STATIC-NEXT: ld a0, %tprel_lo(thread)
; PIC-LABEL: read_thread:
; PIC: %tls_gd_pcrel_hi(thread)
; PIC: call __tls_get_addr
define i64 @read_thread() noinline {
  %value = load i64, ptr @thread
  ret i64 %value
}

; STATIC-LABEL: choose:
; STATIC: tail read_own
; STATIC: .quad .LBB
; PIC-LABEL: choose:
; PIC: .long .LBB{{.*}}-.LJTI
; PIC: .section .data.rel.ro
; PIC: address:
define i64 @choose(i64 %n) noinline {
  switch i64 %n, label %other [ i64 0, label %a  i64 1, label %b  i64 2, label %c  i64 3, label %a  i64 4, label %b  i64 5, label %c ]
a:
  %x = tail call i64 @read_own()
  ret i64 %x
b:
  %y = tail call i64 @read_shared()
  ret i64 %y
c:
  %z = tail call i64 @read_thread()
  ret i64 %z
other:
  ret i64 0
}

define i32 @main() {
  %a = call i64 @choose(i64 3)
  %b = call i64 @choose(i64 4)
  %c = call i64 @choose(i64 5)
  %ab = add i64 %a, %b
  %abc = add i64 %ab, %c
  %is_wrong = icmp ne i64 %abc, 7
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
