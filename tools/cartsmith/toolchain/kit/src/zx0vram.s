; Unpacks ZX0 into VRAM.
	.module cs_zx0vram

	.macro	copy_literals
	call	_cs_unpackvram_copy
	.endm
	.macro	copy_match
	call	_cs_unpackvram_repeat
	.endm

	.area _HOME

; Takes the packed bytes in DE, and where they go in BC. Clobbers all.
_cs_zx0vram_unpack::
	call	_cs_unpackvram_start
	.include "zx0.inc"
