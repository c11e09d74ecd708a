; Unpacks the format rle into RAM, all at once. codegen/compression/gb_and_rle.py gives the format.
	.module cs_rle

	.area _HOME

; Takes the packed bytes in DE, and where they go in BC. Clobbers all.
_cs_rle_unpack::
	ld	h, b
	ld	l, c
command:
	ld	a, (de)
	inc	de
	ld	c, a
	add	a
	jr	c, run
	ret	z
1$:	ld	a, (de)
	inc	de
	ld	(hl+), a
	dec	c
	jr	nz, 1$
	jr	command

run:	ld	a, (de)
	inc	de
1$:	ld	(hl+), a
	inc	c
	jr	nz, 1$
	jr	command
