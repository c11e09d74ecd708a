; Unpacks the format gb into RAM, with the toolchain's own routine.
	.module cs_gb

	.area _HOME

; Takes the packed bytes in DE, and where they go in BC. Clobbers all.
_cs_gb_unpack::
	push	bc			; One GBDK's gb_decompress looks in registers, another's on the stack.
	push	de
	call	_gb_decompress
	add	sp, #4
	ret
