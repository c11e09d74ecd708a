; <cartsmith/map.h>: fits the camera's limits and the view to a part of the screen.
	.module cs_viewport

SCREEN_WIDTH = 160
SCREEN_HEIGHT = 144
TILE_SIDE = 8

	.area _DATA
; The pixels of the screen that are outside the viewport, so that zeros mean all of it.
hidden_x:	.ds 1
hidden_y:	.ds 1

	.area _HOME

; Takes x in A, y in E, and the width and the height on the stack. Clobbers all.
_cs_viewport_set::
	ld	(_cs_map_margin_left), a
	ld	a, e
	ld	(_cs_map_margin_top), a
	pop	hl
	pop	bc			; C = the width, B = the height
	push	hl
	ld	hl, #hidden_x
	ld	a, #SCREEN_WIDTH
	call	set_hidden
	ld	c, b
	ld	a, #SCREEN_HEIGHT
	call	set_hidden
	ld	hl, #_cs_map_fit
	ld	a, #<_cs_viewport_fit
	ld	(hl+), a
	ld	(hl), #>_cs_viewport_fit
	jp	_cs_map_reset_view

; Stores A - C at HL, or 0 if C is more, and moves HL on. Clobbers AF.
set_hidden:
	sub	c
	jr	nc, 1$
	xor	a
1$:	ld	(hl+), a
	ret

; Sets the last_camera and view fields of cs_map_current from its last_x and last_y.
; Returns carry if the map is too small to fill the viewport. Clobbers all.
_cs_viewport_fit::
	ld	hl, #hidden_x
	ld	a, #SCREEN_WIDTH
	sub	(hl)
	ld	hl, #_cs_map_current
	call	fit_axis
	ld	(_cs_map_view_columns), a
	ld	a, b
	ld	(_cs_map_spare_x), a
	push	af
	ld	hl, #hidden_y
	ld	a, #SCREEN_HEIGHT
	sub	(hl)
	ld	hl, #_cs_map_current + 2
	call	fit_axis
	ld	(_cs_map_view_rows), a
	ld	a, b
	ld	(_cs_map_spare_y), a
	pop	bc			; C = the first axis's flags
	ret	c
	push	bc
	pop	af
	ret

; Takes the viewport's length in A, and in HL the address of last_x or last_y. Sets the last_camera
; field of that axis. Returns the view's length in A, the spare pixels in B, and carry if the map is
; shorter than the viewport. Clobbers C, DE and HL.
fit_axis:
	ld	c, a
	ld	a, (hl+)
	ld	e, a
	ld	a, (hl+)
	ld	d, a
	inc	de			; DE = the map's length
	inc	hl
	inc	hl
	ld	a, e
	sub	c
	ld	b, a
	ld	a, d
	sbc	#0
	push	af
	jr	nc, 1$
	xor	a
	ld	b, a
1$:	ld	(hl), b
	inc	hl
	ld	(hl), a

	call	_cs_map_to_cell
	ld	h, d
	ld	l, e			; HL = the map's cells
	ld	a, (_cs_map_has_metatiles)
	or	a
	ld	b, #TILE_SIDE - 1
	jr	z, 2$
	ld	b, #2 * TILE_SIDE - 1
2$:	xor	a
	sub	c
	and	b
	ld	b, a
	add	c
	ld	e, a
	ld	d, #0
	call	_cs_map_to_cell
	inc	e			; E = the cells that the viewport can touch
	ld	a, h
	or	a
	jr	nz, 3$
	ld	a, l
	cp	e
	jr	nc, 3$
	ld	e, l
3$:	pop	af
	ld	a, e
	ret
