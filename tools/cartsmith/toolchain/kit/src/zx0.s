; Unpacks ZX0 into RAM.
	.module cs_zx0

	.macro	copy_literals
	call	copy
	.endm
	.macro	copy_match
	add	hl, de
	call	copy
	.endm

	.area _HOME

; Takes the packed bytes in DE, and where they go in BC. Clobbers all.
_cs_zx0_unpack::
	ld	h, d
	ld	l, e
	ld	d, b
	ld	e, c
	.include "zx0.inc"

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
