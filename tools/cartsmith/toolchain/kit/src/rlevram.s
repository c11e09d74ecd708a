; Unpacks the format rle into VRAM. codegen/compression/gb_and_rle.py gives the format.
	.module cs_rlevram

	.area _HOME

; Takes the packed bytes in DE, and where they go in BC. Clobbers all.
_cs_rlevram_unpack::
	call	_cs_unpackvram_start
	ld	b, #0
command:
	ld	a, (hl+)
	ld	c, a
	add	a
	jr	c, run
	ret	z
	call	_cs_unpackvram_copy
	jr	command

; A run is its first byte, and then a repeat of that.
run:	push	bc
	ld	c, #1
	call	_cs_unpackvram_copy
	pop	bc
	push	hl
	ld	hl, #-1
	ld	a, c
	xor	l
	ld	c, a			; N - 1
	call	nz, _cs_unpackvram_repeat
	pop	hl
	jr	command
