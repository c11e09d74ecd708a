; Unpacks ZX0 into VRAM. It is zx0.s, which explains it, with another way to copy.
	.module cs_zx0vram

	.area _HOME

; Takes the packed bytes in DE, and where they go in BC. Clobbers all.
_cs_zx0vram_unpack::
	call	_cs_unpackvram_start
	ld	bc, #-1
	push	bc
	ld	a, #0x80

literals:
	call	number
	push	af
	call	_cs_unpackvram_copy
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
	call	_cs_unpackvram_repeat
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
