; What map.s writes to VRAM. It has switched to the data's bank.
;
; Each write comes within 8 cycles of seeing in STAT that VRAM is free. An interrupt may come in
; between: on both toolchains it returns only when that is true again.
	.module cs_mapvram

LCDC = 0xFF40
STAT = 0xFF41
VBK = 0xFF4F
BCPS = 0xFF68
BCPD = 0xFF69
LCDC_MAP_9C00_BIT = 3
LCDC_TILES_8000_BIT = 4
STAT_BUSY_BIT = 1
AUTO_INCREMENT = 0x80
CGB_TYPE = 0x11
TILE_BYTES = 16
MAP_SIDE = 32
MOST_VIEW_COLUMNS = 21
ODD_ROW_BIT = 5				; Of an address in the background's map.

	.area _DATA
is_column:	.ds 1
metatiles:	.ds 2			; The table in use: tile numbers, or attributes.

	.area _HOME

; Loads the current map's tiles. Clobbers all.
_cs_mapvram_tiles::
	ld	hl, #_cs_map_tiles
	ld	a, (hl+)
	ld	e, a
	ld	a, (hl+)
	ld	c, a
	ld	a, (hl+)
	ld	b, a
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	inc	b
	dec	b
	jr	z, copy_tiles
	push	bc
	ld	c, #0
	call	copy_tiles		; The first 256, which leaves E as it was.
	pop	bc
	dec	bc			; Are there more?
	inc	b
	dec	b
	ret	z
	inc	c
	ld	a, #1
	ldh	(VBK), a
	call	copy_tiles
	xor	a
	ldh	(VBK), a
	ret

; Copies C tiles (0 means 256) from HL to tile E, and moves both on. Clobbers AF, BC and D.
copy_tiles:
	push	de
	swap	e
	ld	a, e
	and	#0x0F
	ld	d, a
	xor	e
	ld	e, a			; DE = the tile's number * 16
	set	7, d
	ldh	a, (LCDC)
	bit	LCDC_TILES_8000_BIT, a
	jr	nz, 1$
	bit	3, d
	jr	nz, 1$
	set	4, d			; Tiles 0 to 127 are at $9000.
1$:	ld	b, #TILE_BYTES
2$:	ldh	a, (STAT)
	bit	STAT_BUSY_BIT, a
	jr	nz, 2$
	ld	a, (hl+)
	ld	(de), a
	inc	e
	dec	b
	jr	nz, 2$
	pop	de
	inc	e
	dec	c
	jr	nz, copy_tiles
	ret

; Takes in HL the address of first_palette, palette_count and palettes. Clobbers AF, BC and HL.
_cs_mapvram_palettes::
	ld	a, (__cpu)
	cp	#CGB_TYPE
	ret	nz
	ld	a, (hl+)
	add	a
	add	a
	add	a
	or	#AUTO_INCREMENT
	ldh	(BCPS), a
	ld	a, (hl+)
	add	a
	add	a
	add	a
	ld	b, a
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	ld	c, #<BCPD
1$:	ldh	a, (STAT)
	bit	STAT_BUSY_BIT, a
	jr	nz, 1$
	ld	a, (hl+)
	ldh	(c), a
	dec	b
	jr	nz, 1$
	ret

; Both draw C lines of the view (which may be none), from its line B. Clobber all.
_cs_mapvram_columns::
	ld	a, #1
	jr	lines
_cs_mapvram_rows::
	xor	a
lines:	ld	(is_column), a
	inc	c
1$:	dec	c
	ret	z
	push	bc
	call	line
	pop	bc
	inc	b
	jr	1$

; Draws line B of the view. Clobbers all.
line:	ld	e, b
	ld	d, #0
	ld	hl, #_cs_map_view_top + 1
	ld	a, (hl-)
	ld	b, a
	ld	c, (hl)
	ld	hl, #_cs_map_view_left
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	ld	a, (is_column)
	or	a
	jr	nz, 1$
	ld	a, c
	add	e
	ld	c, a
	ld	e, d
	jr	nc, 1$
	inc	b
1$:	add	hl, de			; HL = the first cell's column, BC = its row

	ld	e, l
	ld	a, (_cs_map_has_metatiles)
	or	a
	ld	a, c
	jr	z, 2$
	sla	e
	add	a
2$:	rrca				; DE = the address of the tile at column E and row A
	rrca
	rrca
	ld	d, a
	xor	e
	and	#-MAP_SIDE
	xor	e
	ld	e, a
	ld	a, d
	and	#3
	or	#0x98
	ld	d, a
	ldh	a, (LCDC)
	bit	LCDC_MAP_9C00_BIT, a
	jr	z, 3$
	set	2, d
3$:	push	de
	call	_cs_map_index
	pop	de

	; Attributes go first: where VBK does nothing, the tiles then replace them.
	ld	a, (__cpu)
	cp	#CGB_TYPE
	jr	nz, tile_numbers
	ld	a, (_cs_map_attributes)
	ld	c, a
	ld	a, (_cs_map_attributes + 1)
	ld	b, a
	or	a
	jr	z, no_array
	push	hl
	push	de
	ld	a, #1
	ldh	(VBK), a
	call	plane
	xor	a
	ldh	(VBK), a
	pop	de
	pop	hl
tile_numbers:
	ld	a, (_cs_map_tile_numbers)
	ld	c, a
	ld	a, (_cs_map_tile_numbers + 1)
	ld	b, a

; Draws a line's tile numbers or attributes, which are at BC, from cell HL to DE. Clobbers all.
plane:	ld	a, (_cs_map_has_metatiles)
	or	a
	jr	z, 1$
	ld	a, c
	ld	(metatiles), a
	ld	a, b
	ld	(metatiles + 1), a
	ld	a, (_cs_map_cells)
	ld	c, a
	ld	a, (_cs_map_cells + 1)
	ld	b, a
1$:	add	hl, bc
	ld	a, (is_column)
	or	a
	jr	nz, column
	ld	a, (_cs_map_view_columns)
	ld	c, a
	ld	a, (_cs_map_has_metatiles)
	or	a
	jr	nz, metatile_row

; The four loops take the first cell's address in HL, and its place in VRAM in DE.
tile_row:
	ldh	a, (STAT)
	bit	STAT_BUSY_BIT, a
	jr	nz, tile_row
	ld	a, (hl+)
	ld	(de), a
	inc	e
	ld	a, e
	and	#MAP_SIDE - 1
	call	z, wrap_left
	dec	c
	jr	nz, tile_row
	ret

metatile_row:
	ld	a, (hl+)
	call	put_metatile
	inc	e
	inc	e
	ld	a, e
	and	#MAP_SIDE - 1
	call	z, wrap_left
	dec	c
	jr	nz, metatile_row
	ret

; The attributes are CS_MAP_ALL_0, or 0 for none. B is 0.
no_array:
	or	c
	jr	z, tile_numbers
	push	hl
	push	de
	ldh	(VBK), a		; CS_MAP_ALL_0 is 1.
	call	zero_line
	xor	a
	ldh	(VBK), a
	pop	de
	pop	hl
	jr	tile_numbers

zero_line:
	ld	hl, #zeros
	ld	a, (is_column)
	or	a
	ld	a, (_cs_map_view_columns)
	ld	c, a
	jr	z, tile_row
	ld	c, b
	ld	a, (_cs_map_view_rows)
	jr	tile_column

zeros:	.rept	MOST_VIEW_COLUMNS
	.db	0
	.endm

wrap_left:
	ld	a, e
	sub	#MAP_SIDE
	ld	e, a
	ret

column:	ld	a, (_cs_map_columns)
	ld	c, a
	ld	a, (_cs_map_columns + 1)
	ld	b, a
	ld	a, (_cs_map_has_metatiles)
	or	a
	ld	a, (_cs_map_view_rows)
	jr	nz, metatile_column

tile_column:
	push	af
1$:	ldh	a, (STAT)
	bit	STAT_BUSY_BIT, a
	jr	nz, 1$
	ld	a, (hl)
	ld	(de), a
	add	hl, bc
	ld	a, e
	add	#MAP_SIDE
	ld	e, a
	call	c, next_page
	pop	af
	dec	a
	jr	nz, tile_column
	ret

metatile_column:
	push	af
	push	bc
	ld	a, (hl)
	call	put_metatile
	pop	bc
	add	hl, bc
	ld	a, e
	add	#2 * MAP_SIDE
	ld	e, a
	call	c, next_page
	pop	af
	dec	a
	jr	nz, metatile_column
	ret

; Moves D to the next of the map's four pages, or from the last to the first. Clobbers AF.
next_page:
	ld	a, d
	inc	a
	xor	d
	and	#3
	xor	d
	ld	d, a
	ret

; Writes the four bytes of metatile A at DE. Clobbers AF and B.
put_metatile:
	push	hl
	ld	l, a
	ld	h, #0
	add	hl, hl
	add	hl, hl
	ld	a, (metatiles)
	add	l
	ld	l, a
	ld	a, (metatiles + 1)
	adc	h
	ld	h, a
	ld	a, (hl+)
	ld	b, (hl)
	inc	hl
	push	hl
	ld	hl, #STAT
1$:	bit	STAT_BUSY_BIT, (hl)
	jr	nz, 1$
	ld	(de), a			; top left
	inc	e
	ld	a, b
	ld	(de), a			; top right
	set	ODD_ROW_BIT, e
	pop	hl
	ld	a, (hl+)
	ld	b, a
	ld	a, (hl)
	ld	hl, #STAT
2$:	bit	STAT_BUSY_BIT, (hl)
	jr	nz, 2$
	ld	(de), a			; bottom right
	dec	e
	ld	a, b
	ld	(de), a			; bottom left
	res	ODD_ROW_BIT, e
	pop	hl
	ret
