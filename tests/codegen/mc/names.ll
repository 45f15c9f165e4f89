; Names that need quotes, and constants that have several encodings, come back from assembly text as they went in.
; REQUIRES: llvm-mc
; RUN: for machine in bpfel lanai 'lanai -code-model=small'; do \
; RUN:   gisel -mtriple=$machine -filetype=obj %s -o own.o && %python %S/Inputs/elf.py own.o > own.txt \
; RUN:   && gisel -mtriple=$machine %s -o t.s && llvm-mc -triple=${machine% *} -filetype=obj t.s -o t.o \
; RUN:   && %python %S/Inputs/elf.py t.o | diff own.txt - \
; RUN:   && %S/Inputs/assemble ${machine% *} t.s | diff own.txt - || exit 1; done

@"a\22b\5Cn" = weak global [2 x i32] [i32 1, i32 2], section "?a b,c"
@"1st; #!" = internal global i32 0
@"\C3\A9\09" = external global i32
@sp = global ptr @ll
@ll = global ptr @sp

declare void @hi()
declare void @"r1\5C"()

define void @goto() {
  store volatile i32 65535, ptr getelementptr (i32, ptr @"a\22b\5Cn", i32 1)
  store volatile i32 131071, ptr @"1st; #!"
  store volatile i32 -65536, ptr @"\C3\A9\09"
  store volatile ptr @ll, ptr @sp
  call void @hi()
  call void @"r1\5C"()
  call void @goto()
  ret void
}
