; Distant fields share the sum of their base and the high part of their offsets.
; RUN: gisel -mtriple=riscv64 %s -o - | FileCheck %s
; RUN: gisel-run -mtriple=riscv64 -simulate %s

; CHECK-LABEL: fields:
; CHECK-DAG: lui [[HIGH:..]], 4
; CHECK-DAG: add [[FAR:..]], a0, [[HIGH]]
; CHECK-DAG: addi [[NEAR:..]], a0, 2047
; CHECK: sw a1, 1672([[FAR]])
; CHECK-NEXT: sw a1, 1676([[FAR]])
; CHECK-NEXT: sw a1, 953([[NEAR]])
define void @fields(ptr %p, i32 %x) noinline {
  %a = getelementptr i8, ptr %p, i64 18056
  %b = getelementptr i8, ptr %p, i64 18060
  %c = getelementptr i8, ptr %p, i64 3000
  store volatile i32 %x, ptr %a
  store volatile i32 %x, ptr %b
  store volatile i32 %x, ptr %c
  ret void
}

@array = global [5000 x i32] zeroinitializer

define i32 @main() {
  call void @fields(ptr @array, i32 1)
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %rest = phi i32 [ 9779, %0 ], [ %less, %loop ] ; The sum of the three indices.
  %p = getelementptr i32, ptr @array, i32 %i
  %is_set = load i32, ptr %p
  %index = mul i32 %is_set, %i
  %less = sub i32 %rest, %index
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 5000
  br i1 %again, label %loop, label %done
done:
  %fails = icmp ne i32 %less, 0
  %status = zext i1 %fails to i32
  ret i32 %status
}
