! Each way to write a constant, an address and a condition.
	.globl entry
entry:	mov 5, %r3; mov 0x50000, %r3
	mov 0x1ffff0, %r3
	mov 0xffff1234, %r3
	mov %r3, %rv
	mov hi(table+4), %r9
	or %r9, lo(table+4), %r9
	mov table, %r9
	ld lo(table)[%r9], %r3
	ld [table], %r3
	ld [0x7fff], %r3
	st %r3, [--%sp]
	uld.h [%r9++], %r3
	st.b %r3, 3[%r9*]
	ld %r3[%r9], %r3
	ld.b [*%r9 sha %r3], %r3
1:	sub.f %r3, 0x1, %r3
	bhi 1b
	add.f.eq %r3, %r9, %r3
	sel.lt %r3, %r9, %rv
	sne %r3
	bt external
	bt %r3
	nop
	.data
	.long 0
	.globl table
table:	.long entry + 8, 1b
	.short 0x0102
	size = . - table
