; Copies what `compress: best` stored plain, into RAM. It is a count of bytes, and then the bytes.
	.module cs_plain

	.area _HOME

; Takes the stored bytes in DE, and where they go in BC. Clobbers all.
_cs_plain_unpack::
	ld	h, d
	ld	l, e
	ld	d, b
	ld	e, c
	ld	a, (hl+)
	ld	c, a
	ld	a, (hl+)
	ld	b, a
	dec	bc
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
