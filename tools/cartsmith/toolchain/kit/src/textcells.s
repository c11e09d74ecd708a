; For text.s: points the cells of the background's or the window's map at a box's tiles.
	.module cs_textcells

LCDC = 0xFF40
STAT = 0xFF41
VBK = 0xFF4F
LCDC_BACKGROUND_9C00 = 0x08
LCDC_WINDOW_9C00 = 0x40
STAT_BUSY_BIT = 1
CGB_TYPE = 0x11
MAP_SIDE = 32

	.area _HOME

; Writes the box's cells. Leaves VBK at 0, and clobbers all.
_cs_textcells_show::
	ld	a, (__cpu)
	cp	#CGB_TYPE
	jr	nz, 1$
	ld	a, #1
	ldh	(VBK), a
	ldh	a, (VBK)		; A CGB that runs a DMG cartridge ignores the write.
	rra
	ld	a, (_cs_text_attributes)
	ld	c, #0
	call	c, fill_cells
1$:	xor	a
	ldh	(VBK), a
	ld	a, (_cs_text_first_tile)
	ld	c, #1
; Takes the first cell's value in A, and in C what each adds. The box wraps at the map's edges.
fill_cells:
	ld	b, a
	ld	hl, #_cs_text_place
	ld	a, (hl+)
	or	a
	ld	d, #LCDC_BACKGROUND_9C00
	jr	z, 1$
	ld	d, #LCDC_WINDOW_9C00
1$:	ldh	a, (LCDC)
	and	d
	ld	d, #0x98 >> 2
	jr	z, 2$
	inc	d
2$:	ld	a, (hl+)
	and	#MAP_SIDE - 1
	ld	e, a
	ld	a, (hl)
	add	a
	add	a
	add	a
	ld	l, a
	ld	h, d
	add	hl, hl
	add	hl, hl
	ld	d, #0
	add	hl, de			; HL = the first cell
	ld	a, (_cs_text_is_tall)
	or	a
	ld	a, (_cs_text_lines)
	jr	z, 3$
	add	a
3$:	push	af			; The rows that are left.
	push	hl
	ld	a, (_cs_text_columns)
	ld	e, a
4$:	ldh	a, (STAT)
	bit	STAT_BUSY_BIT, a
	jr	nz, 4$
	ld	(hl), b
	ld	a, b
	add	c
	ld	b, a
	inc	l
	ld	a, l
	and	#MAP_SIDE - 1
	jr	nz, 5$
	ld	a, l
	sub	#MAP_SIDE
	ld	l, a
5$:	dec	e
	jr	nz, 4$
	pop	hl
	ld	a, h
	ld	e, #MAP_SIDE
	add	hl, de
	xor	h			; The map's four pages differ only in two bits.
	and	#0xFC
	xor	h
	ld	h, a
	pop	af
	dec	a
	jr	nz, 3$
	ret
