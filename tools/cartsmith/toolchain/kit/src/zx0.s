; Unpacks ZX0 into RAM. codegen/compression/zx0.py gives the format.
;
; HL is the next packed byte, DE the output, and A the bits in hand with a 1 after them. The last
; distance is on the stack, as a negative number. The bits come in pairs, so those in hand can run
; out only at the first of a pair, which is the one that may end a number.
	.module cs_zx0

	.area _HOME

; Takes the packed bytes in DE, and where they go in BC. Clobbers all.
_cs_zx0_unpack::
	ld	h, d
	ld	l, e
	ld	d, b
	ld	e, c
	ld	bc, #-1
	push	bc
	ld	a, #0x80

literals:
	call	number
	push	af
	call	copy
	pop	af
	add	a
	jr	c, new_distance
	call	number

match:	push	hl
	push	af
	ldhl	sp, #4
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	add	hl, de
	call	copy
	pop	af
	pop	hl
	add	a
	jr	nc, literals

new_distance:
	pop	bc
	ld	c, #~1			; HIGH's bits are inverted, so this gathers ~HIGH.
	call	next_pair
	inc	c
	ret	z			; HIGH is 256.
	ld	b, c
	ld	c, (hl)
	inc	hl
	rr	b			; The carry is still set.
	rr	c
	push	bc
	ld	bc, #1
	call	nc, digit
	inc	bc
	jr	match

; Returns a gamma code in BC, with the carry set. Moves A and HL on.
number:	ld	bc, #1
next_pair:
	add	a
	jr	nz, 1$
	ld	a, (hl+)
	rla
1$:	ret	c
digit:	add	a
	rl	c
	rl	b
	jr	next_pair

; Copies BC bytes, at least one, from HL to DE, and moves both on. Clobbers AF and BC.
copy:	dec	bc
	inc	b
	inc	c
1$:	ld	a, (hl+)
	ld	(de), a
	inc	de
	dec	c
	jr	nz, 1$
	dec	b
	jr	nz, 1$
	ret
