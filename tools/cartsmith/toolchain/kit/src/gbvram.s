; Unpacks the format gb into VRAM. codegen/compression/gb_and_rle.py gives the format.
	.module cs_gbvram

	.area _HOME

; Takes the packed bytes in DE, and where they go in BC. Clobbers all.
_cs_gbvram_unpack::
	call	_cs_unpackvram_start
	ld	b, #0
command:
	ld	a, (hl)
	and	#0x3F
	ld	c, a			; BC = N - 1
	ld	a, (hl+)
	add	a
	jr	nc, run
	inc	c
	add	a
	jr	nc, earlier
	call	_cs_unpackvram_copy
	jr	command

earlier:
	ld	a, (hl+)
	push	hl
	ld	h, (hl)
	ld	l, a
	call	_cs_unpackvram_repeat
	pop	hl
	inc	hl
	jr	command

; A run is its first 1 or 2 bytes, and then a repeat of those.
run:	ret	z
	ld	b, #-1			; how far back the repeat starts
	add	a
	jr	nc, 1$
	dec	b
	sla	c
1$:	push	bc
	xor	a
	sub	b
	ld	c, a
	ld	b, #0
	call	_cs_unpackvram_copy
	pop	bc
	push	hl
	ld	h, #-1
	ld	l, b
	xor	a
	ld	b, a
	or	c
	call	nz, _cs_unpackvram_repeat
	pop	hl
	jr	command
