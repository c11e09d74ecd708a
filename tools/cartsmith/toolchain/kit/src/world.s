; <cartsmith/world.h>: makes a room the current map. assets/kinds/world/table.py writes the rooms.
	.module cs_world

LCDC = 0xFF40
STAT = 0xFF41
VBK = 0xFF4F
LCDC_MAP_9C00_BIT = 3
STAT_BUSY_BIT = 1
CGB_TYPE = 0x11
MAP_PAGES = 4

	.area _DATA
rooms:		.ds 2			; These are a part of the cs_world_t.
room_bytes:	.ds 1
object_bytes:	.ds 1
room:		.ds 2
objects:	.ds 2
surround:	.ds 2
WORLD_BYTES = . - rooms

	.area _HOME

; Takes the cs_world_t in DE and the room's number in BC. Returns 1 or 0 in A. Clobbers all.
_cs_world_enter::
	ld	h, d
	ld	l, e
	ld	a, c
	sub	(hl)
	inc	hl
	ld	a, b
	sbc	(hl)
	ld	a, #0
	ret	nc
	inc	hl
	ldh	a, (__current_bank)
	push	af
	push	bc
	ld	de, #rooms
	ld	b, #WORLD_BYTES
	call	copy
	ld	d, h
	ld	e, l
	call	_cs_map_copy
	pop	bc
	call	copy_room
	call	read_room
	call	_cs_viewport_fit
	call	c, draw_surround
	pop	af
	call	_cs_map_restore_bank
	call	_cs_map_start
	ld	a, #1
	ret

; Copies entry BC of the table to the game's variable, and switches to the table's bank.
; Returns the variable in HL. Clobbers all.
copy_room:
	ld	a, (_cs_map_tables_bank)
	call	_cs_map_enter_bank
	ld	hl, #rooms
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	ld	a, (room_bytes)
1$:	add	hl, bc
	dec	a
	jr	nz, 1$
	ld	a, (room)
	ld	e, a
	ld	a, (room + 1)
	ld	d, a
	ld	a, (room_bytes)
	ld	b, a
	push	de
	call	copy
	pop	hl
	ret

; Takes a room's entry in HL. Completes cs_map_current, and copies the room's objects to the game's
; array. It switches to the room's bank. Clobbers all.
read_room:
	ld	de, #_cs_map_current
	call	read_side		; width
	push	de
	ld	d, b
	ld	e, c
	call	_cs_map_to_cell
	ld	a, e
	ld	(_cs_map_columns), a
	ld	a, d
	ld	(_cs_map_columns + 1), a
	pop	de
	call	read_side		; height
	ld	a, (hl+)		; bank
	ld	(_cs_map_bank), a
	push	hl
	call	_cs_map_enter_bank
	pop	hl
	call	read_cells
	inc	hl			; first_object
	inc	hl
	ld	a, (hl+)		; object_count
	or	a
	ret	z
	ld	c, a
	ld	a, (hl+)		; objects
	ld	h, (hl)
	ld	l, a
	ld	a, (objects)
	ld	e, a
	ld	a, (objects + 1)
	ld	d, a
1$:	ld	a, (object_bytes)
	ld	b, a
	call	copy
	dec	c
	jr	nz, 1$
	ret

; Reads a length at HL into BC, and stores its last pixel at DE. Moves both on. Clobbers A.
read_side:
	ld	a, (hl+)
	ld	c, a
	ld	a, (hl+)
	ld	b, a
	dec	bc
	ld	a, c
	ld	(de), a
	inc	de
	ld	a, b
	ld	(de), a
	inc	de
	inc	bc
	ret

; Takes in HL the address of the fields `map` and `attributes`, and moves past them.
; Clobbers AF, B and DE.
read_cells:
	ld	a, (_cs_map_unpack_cells)
	ld	b, a
	ld	a, (_cs_map_unpack_cells + 1)
	or	b
	ld	de, #_cs_map_packed
	jr	nz, 1$
	push	hl
	ld	de, #_cs_map_cells
	ld	b, #2
	call	copy			; DE is now at tile_numbers, which attributes follows.
	pop	hl
	ld	a, (_cs_map_has_metatiles)
	or	a
	jr	z, 1$
	ld	de, #4
	add	hl, de
	ret
1$:	ld	b, #4

; Copies B bytes from HL to DE, and moves both on. Clobbers AF and B.
copy:	ld	a, (hl+)
	ld	(de), a
	inc	de
	dec	b
	jr	nz, copy
	ret

; The `unpack_cells` of a world whose metatiles are in one switchable bank, and its rooms in others.
; Copies the current room's cells from DE to BC. Clobbers all.
_cs_world_copy::
	push	de
	push	bc
	ld	hl, #_cs_map_current + 2
	ld	a, (hl+)
	ld	e, a
	ld	d, (hl)
	call	_cs_map_to_cell
	ld	b, d
	ld	c, e
	inc	bc			; The cell after the last is at column 0 of this row.
	ld	hl, #0
	call	_cs_map_index
	ld	b, h
	ld	c, l
	pop	de
	pop	hl
1$:	ld	a, (hl+)
	ld	(de), a
	inc	de
	dec	bc
	ld	a, b
	or	c
	jr	nz, 1$
	ret

; Fills the background with one tile, so that nothing of the last room shows around this one.
; It switches to the table's bank. Clobbers all.
draw_surround:
	ld	a, (_cs_map_tables_bank)
	call	_cs_map_enter_bank
	ld	hl, #surround
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	or	h
	ret	z
	ld	a, (hl+)
	ld	e, a
	ld	b, (hl)
	ld	a, (__cpu)
	cp	#CGB_TYPE
	jr	nz, 1$
	ld	a, (_cs_map_attributes + 1)
	or	a
	jr	z, 1$
	ld	a, #1			; Attributes go first, as in mapvram.s.
	ldh	(VBK), a
	call	fill
	xor	a
	ldh	(VBK), a
1$:	ld	b, e
; Writes B to all of the background's map. Clobbers AF, C and HL.
fill:	ld	hl, #0x9800
	ldh	a, (LCDC)
	bit	LCDC_MAP_9C00_BIT, a
	jr	z, 1$
	ld	h, #0x9C
1$:	ld	c, #MAP_PAGES
2$:	ldh	a, (STAT)
	bit	STAT_BUSY_BIT, a
	jr	nz, 2$
	ld	(hl), b
	inc	l
	jr	nz, 2$
	inc	h
	dec	c
	jr	nz, 2$
	ret
