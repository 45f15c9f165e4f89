; The verifier finds the targets of a computed goto only in .jumptables, so a function gets a copy there of its table
; of labels. The table itself stays only if something else refers to it.
; RUN: gisel -mtriple=bpfel -mcpu=v4 %s -o - | FileCheck %s --implicit-check-not=only_here
; RUN: for triple in bpfel bpfeb; do gisel-run -mtriple=$triple -mcpu=v4 -simulate %s || exit 1; done
; RUN: not gisel -mtriple=bpfel -mcpu=v3 %s -o %t.s 2>&1 | grep 'label-tables.ll:.*needs -mcpu=v4'

; CHECK-LABEL: pick:
; CHECK:       = BPF.JT.0.0 ll
; CHECK:       .section .jumptables
; CHECK:       .size BPF.JT.0.0, 24
; CHECK-LABEL: again:
; CHECK:       = BPF.JT.1.0 ll
; CHECK:       .size BPF.JT.1.0, 16
; CHECK-LABEL: main:
; CHECK:       = shared{{.*}} ll
; CHECK:       shared:

@only_here = private unnamed_addr constant [3 x ptr] [
  ptr blockaddress(@pick, %one), ptr blockaddress(@pick, %two), ptr blockaddress(@pick, %one)]
@shared = internal unnamed_addr constant [2 x ptr] [ptr blockaddress(@again, %ten), ptr blockaddress(@again, %twenty)]

define i32 @pick(i64 %x) noinline section "first" {
  %slot = getelementptr ptr, ptr @only_here, i64 %x
  %where = load ptr, ptr %slot
  indirectbr ptr %where, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

define i32 @again(i64 %x, ptr %other) noinline {
  %slot = getelementptr ptr, ptr @shared, i64 %x
  %where = load ptr, ptr %slot
  %is_same = icmp eq ptr %where, %other
  %bonus = select i1 %is_same, i32 20, i32 0
  indirectbr ptr %where, [label %ten, label %twenty]
ten:
  ret i32 10
twenty:
  ret i32 %bonus
}

define i32 @main() {
  %two = call i32 @pick(i64 1)
  %label = load volatile ptr, ptr getelementptr (ptr, ptr @shared, i64 1)
  %twenty = call i32 @again(i64 1, ptr %label)
  %sum = add i32 %two, %twenty
  %zero = sub i32 %sum, 22
  ret i32 %zero
}
