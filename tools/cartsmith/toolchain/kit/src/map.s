; <cartsmith/map.h>: the camera, and reading the map. mapvram.s does the writing.
; The view is the rectangle of cells that is kept drawn: the viewport, and one more column and row.
	.module cs_map

ROM_BANK = 0x2100			; Every mapper takes this, and MBC2 does not take $2000.
FAR_AWAY = 0x40				; The high byte of a row that no map has.

	.area _DATA
_cs_map_current::			; A cs_map_t.
last_x:			.ds 2
last_y:			.ds 2
_cs_map_last_camera::	.ds 4
_cs_map_columns::	.ds 2
_cs_map_view_columns::	.ds 1
_cs_map_view_rows::	.ds 1
_cs_map_has_metatiles::	.ds 1
_cs_map_bank::		.ds 1
_cs_map_cells::		.ds 2
_cs_map_tile_numbers::	.ds 2
_cs_map_attributes::	.ds 2
tiles_bank:		.ds 1
_cs_map_tiles::		.ds 5		; first_tile, tile_count, tiles
palettes_bank:		.ds 1
palettes:		.ds 4		; first_palette, palette_count, palettes
_cs_map_tables_bank::	.ds 1
load:			.ds 2
_cs_map_unpack_tiles::	.ds 2
_cs_map_unpack_cells::	.ds 2
_cs_map_packed::	.ds 4		; packed_cells, packed_attributes
_cs_map_ram::		.ds 2
MAP_BYTES = . - _cs_map_current

; move_axis walks through one of these two. The margins and spares are 0 until viewport.s sets them.
across:			.ds 2		; As far as the camera goes.
_cs_map_margin_left::	.ds 1		; Pixels of the screen before the viewport.
_cs_map_x::		.ds 2
_cs_map_spare_x::	.ds 1		; Pixels that the viewport lacks to be whole cells.
_cs_map_view_left::	.ds 2		; In cells.
down:			.ds 2
_cs_map_margin_top::	.ds 1
_cs_map_y::		.ds 2
_cs_map_spare_y::	.ds 1
_cs_map_view_top::	.ds 2

_cs_map_fit::		.ds 2		; The routine that fits a map to the viewport, once there is one.

	.area _HOME

; Takes the cs_map_t in DE. Clobbers all.
_cs_map_load::
	call	_cs_map_copy
; Loads the map that cs_map_current describes. Clobbers all.
_cs_map_start::
	call	_cs_map_reset_view
	ldh	a, (__current_bank)
	push	af
	ld	a, (tiles_bank)
	call	_cs_map_enter_bank
	ld	hl, #load
	call	_cs_map_call
	pop	af			; Unbanked palettes may lie in the bank that was there.
	push	af
	call	_cs_map_restore_bank
	ld	a, (palettes_bank)
	call	_cs_map_enter_bank
	ld	hl, #palettes
	call	_cs_mapvram_palettes
	pop	af
	jr	_cs_map_restore_bank

; Copies the cs_map_t at DE to cs_map_current. Clobbers AF, B, DE and HL.
_cs_map_copy::
	ld	hl, #_cs_map_current
	ld	b, #MAP_BYTES
1$:	ld	a, (de)
	ld	(hl+), a
	inc	de
	dec	b
	jr	nz, 1$
	ret

; Sets the camera's limits, and has the next scroll draw the whole view. Clobbers all.
_cs_map_reset_view::
	ld	hl, #_cs_map_fit
	call	_cs_map_call
	ld	hl, #_cs_map_last_camera
	ld	a, (hl+)
	ld	(across), a
	ld	a, (hl+)
	ld	(across + 1), a
	ld	a, (hl+)
	ld	(down), a
	ld	a, (hl)
	ld	(down + 1), a
	ld	a, #FAR_AWAY
	ld	(_cs_map_view_top + 1), a
	ret

; Calls the routine whose address is at HL, if that is not 0. BC and DE go to it.
_cs_map_call::
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	or	h
	ret	z
	jp	(hl)

; Takes a bank in A, or 0 for data that is not banked. Clobbers AF and H.
_cs_map_enter_bank::
	or	a
	ret	z
; Takes a bank in A. The mapper is left alone if that is the present one. Clobbers AF and H.
_cs_map_restore_bank::
	ld	h, a
	ldh	a, (__current_bank)
	cp	h
	ret	z
	ld	a, h
	ldh	(__current_bank), a
	ld	(ROM_BANK), a
	ret

; Both take x in DE and y in BC. Clobber all.
_cs_map_draw::
	ld	a, #FAR_AWAY
	ld	(_cs_map_view_top + 1), a
_cs_map_scroll::
	push	bc
	ld	hl, #across
	ld	a, (_cs_map_view_columns)
	call	move_axis
	pop	de
	push	bc
	ld	hl, #down
	ld	a, (_cs_map_view_rows)
	call	move_axis
	pop	de			; DE = the new columns, BC = the new rows
	ld	a, c
	or	e
	ret	z

	ldh	a, (__current_bank)
	push	af
	push	de
	push	bc
	ld	a, (_cs_map_bank)
	call	_cs_map_enter_bank
	call	_cs_mapvram_rows
	pop	de
	pop	bc
	ld	a, (_cs_map_view_rows)
	cp	e			; If all rows were new, nothing is left.
	call	nz, _cs_mapvram_columns
	pop	af
	jr	_cs_map_restore_bank

; Takes a pixel in DE, and returns its cell there. Clobbers AF.
_cs_map_to_cell::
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

; Moves the camera and the view along one axis. Takes `across` or `down` in HL, the pixel for the
; viewport's edge in DE, and the view's length in A. Returns the lines that are new: the first in B,
; counted within the view, and how many in C. Clobbers AF, DE and HL.
move_axis:
	ld	b, a
	bit	7, d
	jr	z, 1$
	ld	de, #0
1$:	ld	a, (hl+)
	ld	c, a
	sub	e
	ld	a, (hl)
	sbc	d
	jr	nc, 2$
	ld	d, (hl)
	ld	e, c
2$:	inc	hl
	ld	a, e			; The camera is that pixel less the margin.
	sub	(hl)
	inc	hl
	ld	(hl+), a
	ld	a, d
	sbc	#0
	ld	(hl+), a

	; The view starts at the cell of the pixel before the viewport, and before its spare pixels. So
	; it ends at the map's edge when the viewport does.
	ld	a, (hl+)
	cpl
	add	e
	ld	e, a
	jr	c, 3$
	dec	d
	bit	7, d
	jr	z, 3$
	ld	de, #0
	jr	move_view
3$:	call	_cs_map_to_cell
move_view:				; DE = the view's new first cell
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
	ld	a, (_cs_map_tables_bank)
	jr	read

; Takes x in DE and y in BC. Returns the cell in A. Clobbers all.
_cs_map_at::
	ld	hl, #last_x
	call	clamp
	call	_cs_map_to_cell
	push	de
	ld	d, b
	ld	e, c
	ld	hl, #last_y
	call	clamp
	call	_cs_map_to_cell
	ld	b, d
	ld	c, e
	pop	hl
	call	_cs_map_index
	ld	a, (_cs_map_cells)
	ld	e, a
	ld	a, (_cs_map_cells + 1)
	ld	d, a
	ld	a, (_cs_map_bank)
; Returns in A the byte at HL + DE in bank A. Clobbers F, BC and HL.
read:
	add	hl, de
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
