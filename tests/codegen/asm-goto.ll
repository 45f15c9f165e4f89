; One asm goto jumps to the block where another goes on, and each edge keeps its own values.
; RUN: for level in -O0 -O2; do \
; RUN:   gisel -mtriple=bpfel $level -verify-machineinstrs -filetype=obj %s -o %t.o && \
; RUN:   test "$(for x in 1 2 3; do gisel-run -entry=f %t.o $x; done | xargs)" = "s64 11 s64 30 s64 23" || exit 1; done
; RUN: test "$(for x in 1 2 3; do gisel-run -entry=g %t.o $x; done | xargs)" = "s64 1 s64 30 s64 3"

define i64 @f(i64 %x) {
entry:
  callbr void asm "if $0 == 1 goto ${1:l}", "r,!i"(i64 %x) to label %second [label %join]
second:
  callbr void asm "if $0 == 2 goto ${1:l}", "r,!i"(i64 %x) to label %join [label %other]
join:
  %base = phi i64 [ 10, %entry ], [ 20, %second ]
  %sum = add i64 %base, %x
  ret i64 %sum
other:
  ret i64 30
}

; Without a phi, no block is put on the edges.
define i64 @g(i64 %x) {
entry:
  callbr void asm "if $0 == 1 goto ${1:l}", "r,!i"(i64 %x) to label %second [label %join]
join:
  ret i64 %x
second:
  callbr void asm "if $0 == 2 goto ${1:l}", "r,!i"(i64 %x) to label %join [label %other]
other:
  ret i64 30
}
