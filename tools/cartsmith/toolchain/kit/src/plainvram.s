; Copies what `compress: best` stored plain, into VRAM. It is a count of bytes, and then the bytes.
	.module cs_plainvram

	.area _HOME

; Takes the stored bytes in DE, and where they go in BC. Clobbers all.
_cs_plainvram_unpack::
	call	_cs_unpackvram_start
	ld	a, (hl+)
	ld	c, a
	ld	a, (hl+)
	ld	b, a
	jp	_cs_unpackvram_copy
