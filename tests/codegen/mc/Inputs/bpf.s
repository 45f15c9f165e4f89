# Labels, near and far.
	.p2align 3
	.globl entry
	.type entry,@function
entry:	r0 = 0; if r1 s> -1 goto 1f /* to the first 1 */
1:	goto 1f
	goto 1b		// to the first
1:	may_goto .Lout
	gotol 1b
	call helper
	call local
	call elsewhere
	call 12
	r1 = counter + 8 ll
	r2 = "two words" ll
	w3 = 2 * (1 << 4 | 3) - 'A'
	*(u32 *)(r10 - 4) = w3
	lock *(u64 *)(r1 +0) += r2
# How the kernel's headers spell may_goto for assemblers that lack it.
2:	.byte 0xe5; .byte 0; .long ((.Lout - 2b - 8) / 8) & 0xffff; .short 0
local:	r0 = 1
	r0 = r0
.Lout:	exit
	.size entry, . - entry

	.pushsection other,"ax",@progbits
	exit
elsewhere: exit
	.popsection

# Macros, repetitions and conditions.
	.macro step register, amount=1
	\register += \amount
	.endm
	step r1
	step r2, 5
	step amount=7, register=r3
	.set i, 0
	.rept 3
	.if i == 0
	r4 = 10
	.elseif i == 1
	.ifndef missing
	r4 = 11
	.endif
	.else
	r4 = i * 6
	.endif
	.set i, i + 1
	.endr
	.irp n, 6, 7
	r\n = 0
	.endr

# Data.
	.data
	.quad 1
counter: .8byte entry, local + 8
	.short -1, 0x1234
	.p2align 3
	.weak "two words"
	.hidden "two words"
"two words": .asciz "a;#\"\n\101\x42"
	.fill 2, 2, 0x0102
	.zero 3
	.byte 0
	.long end - counter
end:
	.section .rodata.names,"a"
	.long 0b101, 017
	.previous
	.byte 9
	.comm shared, 24, 8
	.lcomm own, 4
	.globl same, seven
	.set same, counter + 4
	.equ seven, 7
