; <cartsmith/map.h>: loads a map whose tiles or cells are compressed.
	.module cs_mappack

	.area _HOME

; The `load` of a cs_map_t. The tiles' bank is in view, and the caller puts its own back.
; Clobbers all.
_cs_mappack_load::
	call	load_tiles
	ld	a, (_cs_map_bank)
	call	_cs_map_enter_bank
	ld	hl, #_cs_map_packed
	ld	de, #_cs_map_cells
	call	unpack
	ret	z
	ld	hl, #_cs_map_packed + 2
	ld	de, #_cs_map_attributes
	call	unpack
	ld	a, (_cs_map_tables_bank)	; With its cells in RAM, the map needs only its metatiles.
	ld	(_cs_map_bank), a
	ret

; Takes in HL where the packed data's address is, and in DE where the address to unpack it to is.
; Returns Z if the first is 0, and then does nothing. Clobbers all.
unpack:
	ld	a, (de)
	ld	c, a
	inc	de
	ld	a, (de)
	ld	b, a
	ld	a, (hl+)
	ld	e, a
	ld	d, (hl)
	or	d
	ret	z
	ld	hl, #_cs_map_unpack_cells
	call	_cs_map_call
	or	#1
	ret

; Clobbers all.
load_tiles:
	ld	a, (_cs_map_unpack_tiles + 1)
	ld	hl, #_cs_map_unpack_tiles
	or	(hl)
	jp	z, _cs_mapvram_tiles
	ld	hl, #_cs_map_tiles
	ld	a, (hl)
	call	_cs_unpack_bkg_address
	ld	a, (hl+)
	add	(hl)
	inc	hl
	ld	e, a
	ld	a, (hl+)
	adc	#0
	ld	d, a
	dec	de			; DE = the number of the last tile
	ld	a, d
	or	a
	ld	a, (hl+)
	ld	e, a
	ld	d, (hl)
	jr	nz, through_ram
	ld	hl, #_cs_map_unpack_tiles
	jp	_cs_map_call

; A stream refers back to its own bytes, which it cannot do if the tiles run past number 255. So
; unpack_tiles is then the routine for RAM, and `ram` has room for the tiles before the cells come.
; Takes the packed tiles in DE, and in HL the address of that pointer's high byte.
through_ram:
	ld	a, (_cs_map_ram + 1)
	ld	b, a
	ld	(hl-), a
	ld	a, (_cs_map_ram)
	ld	c, a
	ld	(hl), a
	ld	hl, #_cs_map_unpack_tiles
	call	_cs_map_call
	jp	_cs_mapvram_tiles
