; An element of .fill may have any size up to 8 bytes. Its first four bytes take the value.
; RUN: gisel -mtriple=bpfel -filetype=obj %s -o - | od -An -v -tx1 | tr -d '\n' | FileCheck %s --check-prefix=LITTLE
; RUN: gisel -mtriple=bpfeb -filetype=obj %s -o - | od -An -v -tx1 | tr -d '\n' | FileCheck %s --check-prefix=BIG

; LITTLE: 03 02 01 03 02 01 07 06 05 04 00 00 0a 09 08 00 00 00 00 00 0b
; BIG:    01 02 03 01 02 03 04 05 06 07 00 08 09 0a 00 00 00 00 0b 00 00

module asm ".data"
module asm ".fill 2, 3, 0x010203"
module asm ".fill 1, 5, 0x04050607"
module asm ".fill 4, 0, 1"
module asm ".fill 1, 7, 0x08090a00"
module asm ".fill 1, 3, 0x0b0000"
