; Each subpass is a pass of its own: it can be run, printed and timed alone, and the pipeline can stop and resume at
; it. Every subpass has something to do in this module, and the CHECK lines show what.
; RUN: %S/Inputs/subpasses.sh %s -mtriple=bpfel -mcpu=v3 > changes
; RUN: FileCheck %s < changes
; RUN: gisel -mtriple=bpfel -mcpu=v3 -filetype=obj %s -o %t.o
; RUN: gisel-run -entry=main %t.o | FileCheck %s --check-prefix=RESULT

; 4321 + 15 + 50000 + 51 + 36
; RESULT: 54423

@table = global [4 x i64] [i64 1, i64 20, i64 300, i64 4000]

; CHECK-LABEL: after loop-reduce: sum
; CHECK:       + [[POINTER:%[0-9]+]]:_(p0) = G_PHI
; CHECK:       + %{{.*}} = G_LOAD [[POINTER]]
; CHECK:       + %{{.*}} = G_PTR_ADD [[POINTER]]
; CHECK-LABEL: after simplifycfg: sum
; CHECK:       - %{{.*}}(s64) = G_PHI
define i64 @sum() noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %total = phi i64 [0, %entry], [%more, %loop]
  %address = getelementptr i64, ptr @table, i64 %i
  %item = load i64, ptr %address
  %more = add i64 %total, %item
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 4
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}

; CHECK-LABEL: after simplifycfg: low_bits
; CHECK:       - G_BR %bb.1
; CHECK:       - bb.1.rest:
; CHECK-LABEL: after demanded-bits: low_bits
; CHECK:       - %{{.*}} = G_AND
; CHECK-LABEL: after late-simplifycfg: low_bits
; CHECK:       - %{{.*}} = G_CONSTANT i64 255
define i64 @low_bits(i64 %a, i64 %b) noinline {
entry:
  br label %rest
rest:
  %byte = and i64 %a, 255
  %sum = add i64 %byte, %b
  %low = and i64 %sum, 15
  ret i64 %low
}

; BPF zero-extends a 32-bit result, for the kernel's verifier.
; CHECK-LABEL: after isel-prepare: result
; CHECK:       + %{{.*}} = G_ZEXT
define i32 @result(i64 %x) noinline {
  %low = trunc i64 %x to i32
  ret i32 %low
}

define void @store(ptr %place, i64 %value) noinline {
  store i64 %value, ptr %place
  ret void
}

; CHECK-LABEL: after stack-coloring: locals
; CHECK:       - %{{.*}} = G_FRAME_INDEX %stack.1.second
; CHECK:       + %{{.*}} = G_FRAME_INDEX %stack.0.first
; CHECK-LABEL: after stack-realign: locals
; CHECK:       + [[MASK:%[0-9]+]]:gprb(s64) = G_CONSTANT i64 -32
; CHECK-NEXT:  + %{{.*}} = G_AND %{{.*}}, [[MASK]]
define i64 @locals() noinline {
  %first = alloca i64, align 8
  %second = alloca i64, align 32
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @store(ptr %first, i64 50000)
  %x = load i64, ptr %first
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @store(ptr %second, i64 %x)
  %y = load i64, ptr %second
  call void @llvm.lifetime.end.p0(ptr %second)
  ret i64 %y
}

; CHECK-LABEL: after tail-merge: tails
; CHECK:       $r1 = XOR_ri $r1, 6
; CHECK-NEXT:  - $r1 = MUL_ri $r1, 5
; CHECK-NEXT:  JMP
define i64 @tails(i64 %x) noinline {
entry:
  %is_zero = icmp eq i64 %x, 0
  br i1 %is_zero, label %zero, label %other
zero:
  %a = add i64 %x, 10
  %b = mul i64 %a, 5
  br label %join
other:
  %c = xor i64 %x, 6
  %d = mul i64 %c, 5
  br label %join
join:
  %e = phi i64 [%b, %zero], [%d, %other]
  %f = add i64 %e, 1
  ret i64 %f
}

define i64 @main() {
  %a = call i64 @sum()
  %b = call i64 @low_bits(i64 456, i64 7)
  %c = call i64 @locals()
  %d = call i64 @tails(i64 0)
  %e = call i64 @tails(i64 1)
  %ab = add i64 %a, %b
  %abc = add i64 %ab, %c
  %abcd = add i64 %abc, %d
  %all = add i64 %abcd, %e
  %r = call i32 @result(i64 %all)
  %w = zext i32 %r to i64
  ret i64 %w
}
