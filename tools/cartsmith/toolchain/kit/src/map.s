; <cartsmith/map.h>: the camera, and reading the map. mapvram.s does the writing.
; The view is the rectangle of cells that is kept drawn: the screen, and one more column and row.
	.module cs_map

ROM_BANK = 0x2000
FAR_AWAY = 0x40				; The high byte of a row that no map has.

	.area _DATA
_cs_map_current::			; A cs_map_t.
last_x:			.ds 2
last_y:			.ds 2
last_camera_x:		.ds 2
last_camera_y:		.ds 2
_cs_map_columns::	.ds 2
_cs_map_view_columns::	.ds 1
_cs_map_view_rows::	.ds 1
_cs_map_has_metatiles::	.ds 1
bank:			.ds 1
_cs_map_cells::		.ds 2
_cs_map_tile_numbers::	.ds 2
_cs_map_attributes::	.ds 2
tiles_bank:		.ds 1
tiles:			.ds 5		; first_tile, tile_count, tiles
palettes_bank:		.ds 1
palettes:		.ds 4		; first_palette, palette_count, palettes
MAP_BYTES = . - _cs_map_current
_cs_map_x::		.ds 2
_cs_map_y::		.ds 2
_cs_map_view_left::	.ds 2		; In cells. mapvram.s reads these two as a pair.
_cs_map_view_top::	.ds 2

	.area _HOME

; Takes the cs_map_t in DE. Clobbers all.
_cs_map_load::
	ld	hl, #_cs_map_current
	ld	b, #MAP_BYTES
1$:	ld	a, (de)
	ld	(hl+), a
	inc	de
	dec	b
	jr	nz, 1$
	ld	a, #FAR_AWAY
	ld	(_cs_map_view_top + 1), a
	ldh	a, (__current_bank)
	push	af
	ld	a, (tiles_bank)
	call	enter_bank
	ld	hl, #tiles
	call	_cs_mapvram_tiles
	pop	af			; Unbanked palettes may lie in the bank that was there.
	push	af
	call	restore_bank
	ld	a, (palettes_bank)
	call	enter_bank
	ld	hl, #palettes
	call	_cs_mapvram_palettes
	pop	af
	jr	restore_bank

; Takes a bank in A, or 0 for data that is not banked. Clobbers AF and B.
enter_bank:
	or	a
	ret	z
; Takes a bank in A. The mapper is left alone if that is the present one. Clobbers AF and B.
restore_bank:
	ld	b, a
	ldh	a, (__current_bank)
	cp	b
	ret	z
	ld	a, b
	ldh	(__current_bank), a
	ld	(ROM_BANK), a
	ret

; Both take x in DE and y in BC. Clobber all.
_cs_map_draw::
	ld	a, #FAR_AWAY
	ld	(_cs_map_view_top + 1), a
_cs_map_scroll::
	push	bc
	ld	hl, #last_camera_x
	call	clamp
	ld	hl, #_cs_map_x
	call	set_camera
	ld	hl, #_cs_map_view_left
	ld	a, (_cs_map_view_columns)
	call	move_view
	pop	de
	push	bc
	ld	hl, #last_camera_y
	call	clamp
	ld	hl, #_cs_map_y
	call	set_camera
	ld	hl, #_cs_map_view_top
	ld	a, (_cs_map_view_rows)
	call	move_view
	pop	de			; DE = the new columns, BC = the new rows
	ld	a, c
	or	e
	ret	z

	ldh	a, (__current_bank)
	push	af
	push	de
	push	bc
	ld	a, (bank)
	call	enter_bank
	pop	bc
	push	bc
	call	_cs_mapvram_rows
	pop	de
	pop	bc
	ld	a, (_cs_map_view_rows)
	cp	e			; If all rows were new, nothing is left.
	call	nz, _cs_mapvram_columns
	pop	af
	jr	restore_bank

; Stores DE at HL. Returns in DE the view's first cell: that of the pixel before the camera, so that
; the view ends at the map's edge when the screen does. Clobbers AF and HL.
set_camera:
	ld	a, e
	ld	(hl+), a
	ld	(hl), d
	or	d
	ret	z
	dec	de
; Takes a pixel in DE, and returns its cell there. Clobbers AF.
to_cell:
	ld	a, (_cs_map_has_metatiles)
	or	a
	ld	a, e
	jr	z, 1$
	srl	d
	rra
1$:	srl	d
	rra
	srl	d
	rra
	srl	d
	rra
	ld	e, a
	ret

; Takes in DE the view's new first cell, which it stores at HL, and in A the view's length.
; Returns the lines that are new: the first in B, counted within the view, and how many in C.
; Clobbers AF, E and HL.
move_view:
	ld	b, a
	ld	a, e
	sub	(hl)
	ld	(hl), e
	ld	e, a
	inc	hl
	ld	a, d
	sbc	(hl)			; AE = how far it moves
	ld	(hl), d
	jr	c, 1$
	jr	nz, 2$
	ld	a, b			; Forward: the last lines are new.
	sub	e
	jr	c, 2$
	ld	b, a
	ld	c, e
	ret
1$:	inc	a			; Back: the first lines are.
	jr	nz, 2$
	sub	e
	jr	z, 2$
	cp	b
	jr	nc, 2$
	ld	b, a
2$:	ld	c, b
	ld	b, #0
	ret

; Keeps DE between 0 and the number at HL. Clobbers AF and HL.
clamp:
	bit	7, d
	jr	nz, 1$
	ld	a, (hl+)
	sub	e
	ld	a, (hl)
	sbc	d
	ret	nc
	ld	a, (hl-)
	ld	d, a
	ld	e, (hl)
	ret
1$:	ld	de, #0
	ret

; Takes a column in HL and a row in BC. Returns the cell's index in HL. Clobbers AF, BC and DE.
_cs_map_index::
	ld	a, (_cs_map_columns)
	ld	e, a
	ld	a, (_cs_map_columns + 1)
	ld	d, a
1$:	srl	b
	rr	c
	jr	nc, 2$
	add	hl, de
2$:	sla	e
	rl	d
	ld	a, b
	or	c
	jr	nz, 1$
	ret

; Takes x in DE, y in BC and the table on the stack. Returns its entry in A. Clobbers all.
_cs_map_lookup::
	call	_cs_map_at
	pop	bc
	pop	hl
	push	bc
	ld	e, a
	ld	d, #0
	jr	read

; Takes x in DE and y in BC. Returns the cell in A. Clobbers all.
_cs_map_at::
	ld	hl, #last_x
	call	clamp
	call	to_cell
	push	de
	ld	d, b
	ld	e, c
	ld	hl, #last_y
	call	clamp
	call	to_cell
	ld	b, d
	ld	c, e
	pop	hl
	call	_cs_map_index
	ld	a, (_cs_map_cells)
	ld	e, a
	ld	a, (_cs_map_cells + 1)
	ld	d, a
; Returns in A the byte at HL + DE in the map's bank. Clobbers F, BC and HL.
read:
	add	hl, de
	ld	a, (bank)
	or	a
	jr	nz, 1$
	ld	a, (hl)
	ret
1$:	ld	b, a
	ldh	a, (__current_bank)
	ld	c, a
	ld	a, b
	ldh	(__current_bank), a
	ld	(ROM_BANK), a
	ld	b, (hl)
	ld	a, c
	ldh	(__current_bank), a
	ld	(ROM_BANK), a
	ld	a, b
	ret
