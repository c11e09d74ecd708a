; The ZX0 decoder of zx0.s and zx0vram.s. codegen/compression/zx0.py gives the format.
;
; HL is the next packed byte, DE the output, and A the bits in hand with a 1 after them. The last
; distance is on the stack, as a negative number. The bits come in pairs, so those in hand can run
; out only at the first of a pair, which is the one that may end a number.
;
; The module defines two macros. Each copies BC bytes to DE, and moves DE on. copy_literals takes
; them from HL, which it moves on too. For copy_match, HL is the distance.
	ld	bc, #-1
	push	bc
	ld	a, #0x80

literals:
	call	number
	push	af
	copy_literals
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
	copy_match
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
