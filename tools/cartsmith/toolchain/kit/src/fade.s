; <cartsmith/fade.h>: how far a fade has come, and a DMG's shades. fadecolor.s does a CGB's colours.
; A step only prepares a level. The VBlank handler shows it, so no frame has two levels.
	.module cs_fade

LCDC = 0xFF40
LY = 0xFF44
BGP = 0xFF47				; OBP0 and OBP1 follow it.
LCDC_ON_BIT = 7
DMG_PALETTES = 3
LAST_LEVEL = 16
NO_LEVEL = 0xFF
FIRST_BLANK_LINE = 144
EARLY_LINES = 4				; From these, a CGB's 128 bytes still fit in the blank.
MOST_TRIES = 16
IS_FREE = 1				; The LCD will leave the palettes alone for long enough.

	.area _DATA			; The code steps through these in order. They start as 0.
_cs_fade_is_faded::	.ds 1		; From a fade out until the fade in's end is shown.
_cs_fade_level::	.ds 1		; 0 is the game's colours, and LAST_LEVEL is only the fade's.
_cs_fade_flip::		.ds 1		; 0 for black. 0xFF for white: a negative fades to black.
target:			.ds 1		; The level at which this fade ends.
frames:			.ds 1
phase:			.ds 1		; Counts to `frames` for each level.
prepared:		.ds 1		; The level that is shown, or is about to be.
tries_left:		.ds 1		; Not 0 while that level waits for the handler.
has_ever_faded:		.ds 1
dmg_palettes:		.ds 2 * DMG_PALETTES	; For each: as last shown, and the game's own.

	.area _GSINIT			; Before main, so that no handler of the game's uses up the blank.
	ld	de, #_cs_fade_vblank
	call	_add_VBL

	.area _HOME

; Takes the frames in A. Clobbers all.
_cs_fade_in::
	call	_cs_fade_start_in
	jr	finish

; Takes the colour in A and the frames in E. Clobbers all.
_cs_fade_out::
	call	_cs_fade_start_out
finish:
	call	_cs_fade_step
	or	a
	ret	z
	call	_wait_vbl_done
	jr	finish

; Takes the colour in A and the frames in E. Clobbers all.
_cs_fade_start_out::
	cp	#1
	sbc	a
	ld	hl, #_cs_fade_flip
	cp	(hl)
	ld	(hl), a
	jr	z, 1$
	ld	a, #NO_LEVEL
	ld	(prepared), a
1$:	ld	a, #LAST_LEVEL		; First, so that the handler no longer ends a fade in.
	call	aim
	ld	(has_ever_faded), a
	ld	a, (_cs_fade_is_faded)
	or	a
	ret	nz
	ld	hl, #dmg_palettes
	ld	c, #<BGP
	ld	b, #DMG_PALETTES
2$:	ldh	a, (c)
	ld	(hl+), a
	ld	(hl+), a
	inc	c
	dec	b
	jr	nz, 2$
	call	_cs_fadecolor_is_on
	call	nz, _cs_fadecolor_keep
	ld	a, #1
	ld	(_cs_fade_is_faded), a
	ret

; Takes the frames in A. Clobbers all.
_cs_fade_start_in::
	push	af
	ld	a, (has_ever_faded)
	or	a
	jr	nz, 1$
	call	_cs_fade_start_out	; To white, as a screen is at power-on.
	ld	a, #LAST_LEVEL
	ld	(_cs_fade_level), a
1$:	ldh	a, (LCDC)
	rla
	jr	c, 2$
	ld	a, (_cs_fade_is_faded)
	or	a
	call	nz, prepare
	ld	hl, #LCDC
	set	LCDC_ON_BIT, (hl)
2$:	pop	af
	ld	e, a
	xor	a
	; Falls through.

; Takes the target in A and the frames in E. Clobbers F and HL.
aim:
	ld	hl, #target
	cp	(hl)
	ld	(hl+), a
	ld	(hl), e
	ret	z			; So a game may start the same fade in every frame.
	inc	hl
	ld	(hl), #0
	inc	hl
	ld	(hl), #NO_LEVEL
	ret

; Takes nothing. Returns 0 or 1 in A. Clobbers all.
_cs_fade_step::
	ld	a, (_cs_fade_is_faded)
	or	a
	ret	z
	ld	hl, #target
	ld	a, (hl+)
	ld	d, a			; D = the target
	ld	e, (hl)			; E = the frames
	inc	hl
	ldh	a, (LCDC)
	rla
	jr	c, 1$
	ld	e, #0			; There are no frames while the screen is off.
1$:	ld	a, (_cs_fade_level)
	ld	c, a
	ld	b, #LAST_LEVEL		; So many counts a frame pass every level in `frames` frames.
2$:	ld	a, c
	cp	d
	jr	z, 5$
	inc	(hl)
	ld	a, (hl)
	cp	e
	jr	c, 4$
	ld	(hl), #0
	ld	a, c
	inc	c
	cp	d
	jr	c, 4$
	dec	c
	dec	c
4$:	dec	b
	jr	nz, 2$
5$:	ld	a, c
	sub	d
	push	af			; Z at the target
	ld	a, (prepared)
	cp	c
	ld	a, c
	call	nz, prepare_level
	pop	af
	jr	nz, 6$
	call	show_if_off
	ld	a, (tries_left)
	or	a
	ret	z
6$:	ld	a, #1
	ret

; Works out the present level's colours, and has them shown. Clobbers all.
prepare:
	ld	a, (_cs_fade_level)
; The same, for the level in A.
prepare_level:
	ld	hl, #tries_left
	ld	(hl), #0		; The handler must not show half of each level.
	ld	(_cs_fade_level), a
	ld	(prepared), a
	call	_cs_fadecolor_is_on
	call	nz, _cs_fadecolor_mix
	ld	a, #MOST_TRIES
	ld	(tries_left), a
; No handler runs while the screen is off. Clobbers all.
show_if_off:
	ldh	a, (LCDC)
	rla
	ret	c
	ld	e, #IS_FREE
	jr	show

; The VBlank handler. Clobbers all. If something held it up, it waits for a whole blank in a later
; frame. A game that never gives it one gets a torn frame, and not a fade without end.
_cs_fade_vblank::
	ld	a, (_cs_fade_is_faded)
	or	a
	ret	z
	ldh	a, (LY)
	sub	#FIRST_BLANK_LINE
	cp	#EARLY_LINES
	ld	e, #IS_FREE
	jr	c, show
	ld	hl, #tries_left
	ld	a, (hl)
	or	a
	ret	z
	dec	(hl)
	ret	nz
	inc	(hl)
	ld	e, #0
; Takes IS_FREE or 0 in E. Clobbers all.
show:
	call	_cs_fadecolor_is_on
	jr	nz, 1$
	call	show_shades
	jr	2$
1$:	ld	a, (tries_left)
	or	a
	ret	z
	ld	a, e
	call	_cs_fadecolor_show
2$:	xor	a
	ld	(tries_left), a
	ld	a, (_cs_fade_level)
	ld	hl, #target
	or	(hl)
	ret	nz
	ld	(_cs_fade_is_faded), a
	ret

; Writes a DMG's palettes, at every frame: so a value that the game writes there is soon taken up.
; Clobbers all.
show_shades:
	ld	hl, #dmg_palettes
	ld	c, #<BGP
1$:	ldh	a, (c)
	cp	(hl)
	inc	hl
	jr	z, 2$
	ld	(hl), a
2$:	ld	a, (_cs_fade_flip)
	ld	e, a
	xor	(hl)
	ld	d, a
	ld	a, (_cs_fade_level)
3$:	sub	#LAST_LEVEL / 4
	jr	c, 4$
	ld	b, a
	ld	a, d			; Add 1 to each of the four shades that is not yet 3.
	rrca
	and	d
	cpl
	and	#0b01010101
	add	d
	ld	d, a
	ld	a, b
	jr	3$
4$:	ld	a, d
	xor	e
	ldh	(c), a
	dec	hl
	ld	(hl+), a
	inc	hl
	inc	c
	ld	a, c
	cp	#<(BGP + DMG_PALETTES)
	jr	nz, 1$
	ret

; Takes BGP in A, OBP0 in E and OBP1 on the stack. Clobbers all.
_cs_fade_set_dmg_palettes::
	ld	d, a
	ld	(dmg_palettes + 1), a
	ld	a, e
	ld	(dmg_palettes + 3), a
	ldhl	sp, #2
	ld	b, (hl)
	ld	a, b
	ld	(dmg_palettes + 5), a
	ld	a, (_cs_fade_is_faded)	; Last, since the handler may just have ended the fade.
	or	a
	jr	nz, 1$
	ld	hl, #BGP
	ld	(hl), d
	inc	l
	ld	(hl), e
	inc	l
	ld	(hl), b
1$:	pop	hl
	inc	sp
	jp	(hl)
