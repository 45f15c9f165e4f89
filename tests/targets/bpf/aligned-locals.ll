; A local that asks for more alignment than a frame has gets it where the program can tell. Elsewhere its address
; is not masked, which the kernel's verifier would refuse. A license makes the module one for the kernel.
; RUN: gisel -mtriple=bpfel %s -o - | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: sed 's/^; LICENSE: //' %s > %t.ll
; RUN: for level in -O0 -O2; do gisel -mtriple=bpfel $level %t.ll -o - | FileCheck %s --check-prefixes=CHECK,KERNEL || exit 1; done
; RUN: for options in -mcpu=v1 -mcpu=v3 -O0; do gisel -mtriple=bpfel $options -filetype=obj %s -o %t.o && gisel-run %t.o || exit 1; done

; LICENSE: @license = global [4 x i8] c"GPL\00", section "license"

define internal i64 @misalignment(ptr %p) noinline {
  %number = ptrtoint ptr %p to i64
  %low = and i64 %number, 127
  ret i64 %low
}

; CHECK-LABEL: only_accessed:
; CHECK-NOT:   &=
; CHECK:       exit
define i64 @only_accessed(i64 %index) noinline {
  %line = alloca [4 x i64], align 128
  %element = getelementptr i64, ptr %line, i64 %index
  store volatile i64 0, ptr %element
  %value = load volatile i64, ptr %element
  ret i64 %value
}

; CHECK-LABEL: passed:
; PLAIN:       &= -128
; KERNEL-NOT:  &=
; CHECK:       exit
define i64 @passed() noinline {
  %line = alloca i64, align 128
  %low = call i64 @misalignment(ptr %line)
  ret i64 %low
}

; CHECK-LABEL: stored:
; PLAIN:       &= -128
; KERNEL-NOT:  &= -128
; CHECK:       exit
define i64 @stored() noinline {
  %line = alloca i64, align 128
  %slot = alloca ptr
  store volatile ptr %line, ptr %slot
  %again = load volatile ptr, ptr %slot
  %low = call i64 @misalignment(ptr %again)
  ret i64 %low
}

; CHECK-LABEL: inspected:
; CHECK:       &= -128
; CHECK:       exit
define i64 @inspected() noinline {
  %line = alloca i64, align 128
  %hidden = call ptr asm "", "=r,0"(ptr %line)
  %number = ptrtoint ptr %hidden to i32
  %low = and i32 %number, 127
  %result = zext i32 %low to i64
  ret i64 %result
}

; This `or` relies on the alignment that the object no longer has, so it must become an addition.
; CHECK-LABEL: offset_written_as_or:
; CHECK-NOT:   {{[&|]=}}
; CHECK:       exit
define i64 @offset_written_as_or() noinline {
  %line = alloca [16 x i64], align 128
  %number = ptrtoint ptr %line to i64
  %sum = or i64 %number, 120
  %last = inttoptr i64 %sum to ptr
  store volatile i64 0, ptr %last
  %element = getelementptr i64, ptr %line, i64 15
  %value = load volatile i64, ptr %element
  ret i64 %value
}

; CHECK-LABEL: passed_to_helper:
; CHECK-NOT:   &=
; CHECK:       exit
define void @passed_to_helper() {
  %name = alloca [16 x i8], align 64
  call i64 inttoptr (i64 16 to ptr)(ptr %name, i32 16)
  ret void
}

define i32 @main() {
  %a = call i64 @only_accessed(i64 3)
  %b = call i64 @passed()
  %c = call i64 @stored()
  %d = call i64 @inspected()
  %e = call i64 @offset_written_as_or()
  %ab = or i64 %a, %b
  %cd = or i64 %c, %d
  %abcd = or i64 %ab, %cd
  %all = or i64 %abcd, %e
  %status = trunc i64 %all to i32
  ret i32 %status
}
