; For textpen.s: a *writer* for each pair of ink and paper, which copies a buffer of 8 rows at BC to
; the tile at DE. It clobbers all but B and D. Its loop fits half a tile into a horizontal blank.
;
; Each write comes within 8 cycles of seeing in STAT that VRAM is free, as in mapvram.s.
	.module cs_textcolor

STAT = 0xFF41
STAT_BUSY_BIT = 1
TILE_BYTES = 16
SIDE = 8

	.area _HOME

; A row is two bytes, one for each bit of its colours. The buffer has one of them, and the other is
; the same, its opposite, all zeros or all ones. `sbc a` gives those last two, from the carry.
	.macro	half_tile	step, other_byte
	.rept	SIDE / 2
	ld	a, (bc)
	step	c
	bit	STAT_BUSY_BIT, (hl)
	jr	nz, . - 2
	ld	(de), a
	step	e
	other_byte
	ld	(de), a
	step	e
	.endm
	bit	3, e
	.endm
	.macro	sbc_a
	sbc	a
	.endm

same:
	ld	hl, #STAT
1$:	half_tile	inc
	jr	nz, 1$
	ret

opposite:
	ld	hl, #STAT
1$:	half_tile	inc, cpl
	jr	nz, 1$
	ret

high_zeros:
	or	a
	jr	low_varies
high_ones:
	scf
low_varies:
	ld	hl, #STAT
1$:	half_tile	inc, sbc_a
	jr	nz, 1$
	ret

; These go from the last byte to the first.
low_zeros:
	ld	a, c
	or	#SIDE - 1
	ld	c, a
	ld	a, e
	or	#TILE_BYTES - 1
	jr	high_varies
low_ones:
	ld	a, c
	or	#SIDE - 1
	ld	c, a
	ld	a, e
	or	#TILE_BYTES - 1
	scf
high_varies:
	ld	e, a
	ld	hl, #STAT
1$:	half_tile	dec, sbc_a
	jr	z, 1$
	ret

; By paper, and then by ink: a row of paper in the buffer, and the writer.
; Ink of the paper's colour gets another.
	.macro	inks	blank0, writer0, blank1, writer1
	.db	-blank0
	.dw	writer0
	.db	-blank1
	.dw	writer1
	.endm
_cs_textcolor_table::
	inks	0, same, 0, high_zeros
	inks	0, low_zeros, 0, same
	inks	1, high_zeros, 1, opposite
	inks	1, opposite, 0, low_ones
	inks	1, low_zeros, 0, opposite
	inks	0, opposite, 0, high_ones
	inks	1, same, 1, low_ones
	inks	1, high_ones, 1, same
