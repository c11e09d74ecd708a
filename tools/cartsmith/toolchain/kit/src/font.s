; <cartsmith/font.h>, which gives the table's layout.
	.module cs_font
	.area _HOME

ASCII_CODES = 128

; Takes the table in DE, and the address of the text's pointer in BC. Returns the tile in A.
; Clobbers everything else.
_cs_font_next::
	push	bc
	ld	h, b
	ld	l, c
	ld	a, (hl+)
	ld	c, a
	ld	b, (hl)
	call	look_up
	pop	hl
	ld	(hl), c
	inc	hl
	ld	(hl), b
	ret

; Takes the table in DE and the text in BC. Returns the tile in A, and BC moved on. Clobbers F, HL.
look_up:
	ld	a, (bc)
	or	a
	jr	z, 6$
	cp	#ASCII_CODES
	jr	nc, 1$
	inc	bc
	ld	l, a
	ld	h, #0
	add	hl, de
	ld	a, (hl)
	ret

1$:	ld	hl, #ASCII_CODES
	add	hl, de
2$:	ld	a, (hl)			; The next entry, if there is one.
	or	a
	jr	z, 5$
	push	bc
3$:	ld	a, (bc)
	cp	(hl)
	jr	nz, 4$
	inc	bc
	inc	hl
	ld	a, (hl)
	or	a
	jr	nz, 3$
	pop	af			; All its bytes match.
	inc	hl
	ld	a, (hl)
	ret

4$:	ld	a, (hl+)
	or	a
	jr	nz, 4$
	inc	hl
	pop	bc
	jr	2$

5$:	inc	bc			; The font lacks it. Its further bytes are each %10xxxxxx.
	ld	a, (bc)
	and	#0xC0
	cp	#0x80
	jr	z, 5$
6$:	ld	a, (de)			; No font has character 0, so that is the missing tile.
	ret
