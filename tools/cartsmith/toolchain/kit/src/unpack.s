; <cartsmith/unpack.h>: where tiles go. Each unpacker is a module of its own.
	.module cs_unpack

LCDC = 0xFF40
LCDC_TILES_8000_BIT = 4

	.area _HOME

; Takes the tile in A. Returns its address in BC. Clobbers AF.
_cs_unpack_bkg_address::
	swap	a
	ld	c, a
	and	#0x0F
	ld	b, a
	xor	c
	ld	c, a			; BC = the tile's number * 16
	set	7, b
	ldh	a, (LCDC)
	bit	LCDC_TILES_8000_BIT, a
	ret	nz
	bit	3, b
	ret	nz
	set	4, b			; Tiles 0 to 127 are at $9000.
	ret
