; Puts glyphs into a box's tiles, for text.s. The tile under the pen is kept in RAM, at a bit a
; pixel, and copied to VRAM when it changes or, if the line is not typed, when it is full.
;
; A band is a row of tiles. A font over 8 pixels high has two in a line, and they take turns in the
; same variables.
	.module cs_textpen

LCDC = 0xFF40
STAT = 0xFF41
LCDC_TILES_8000_BIT = 4
STAT_BUSY_BIT = 1
TILE_BYTES = 16
SIDE = 8
BAND_BYTES = 6

	.area _DATA
_cs_textpen_state::			; text.s knows its size.
reach:		.ds 1			; Where the last strip ended, from its tile's left: up to 15.
blank:		.ds 1			; A row of paper, in the buffer.
paper:		.ds 1
past_tiles:	.ds 1			; The high byte of the address at which tiles wrap round.
first_address:	.ds 2
next_line:	.ds 2
lower_band:	.ds BAND_BYTES		; As the next three.
line_end:	.ds 2
buffer:		.ds 2			; It changes places with a second one, 8 bytes away.
address:	.ds 2			; Of the pen's tile.
writer:		.ds 2			; textcolor.s's routine for the box's colours.
buffers:	.ds 4 * SIDE + 16	; Two for each band, from the first multiple of 16.

	.area _HOME

; Takes the box's first tile and colours from text.s. Clobbers all.
_cs_textpen_open::
	ld	hl, #_cs_text_ink
	ld	a, (hl+)
	and	#3
	ld	c, a
	ld	a, (hl)
	ld	(paper), a
	and	#3
	add	a
	add	a
	add	c
	ld	c, a
	ld	b, #0
	ld	hl, #_cs_textcolor_table
	add	hl, bc
	add	hl, bc
	add	hl, bc
	ld	a, (hl+)
	ld	(blank), a
	ld	a, (hl+)
	ld	(writer), a
	ld	a, (hl)
	ld	(writer + 1), a

	ld	de, #0x8000
	ld	c, #0
	ldh	a, (LCDC)
	bit	LCDC_TILES_8000_BIT, a
	jr	nz, 1$
	ld	d, #0x88		; Here the lowest address is that of tile 128.
	ld	c, #128
1$:	ld	a, d
	add	#0x10
	ld	(past_tiles), a
	ld	a, (_cs_text_first_tile)
	xor	c
	ld	hl, #first_address
; Moves the address in DE on by A tiles, and stores it at HL. Clobbers AF, BC and HL.
store_further:
	swap	a
	ld	b, a
	and	#0xF0
	add	e
	ld	e, a
	ld	(hl+), a
	ld	a, b
	jr	nc, 1$
	inc	d
1$:	and	#0x0F
	add	d
	ld	d, a
	ld	a, (past_tiles)
	dec	a
	cp	d
	ld	a, d
	jr	nc, 2$
	sub	#0x10
2$:	ld	d, a
	ld	(hl), a
	ret

; Ends the pen's line. If it is not typed, the rest of it becomes paper. Clobbers all.
_cs_textpen_end_line::
	ld	hl, #next_line
	ld	a, (_cs_text_is_typing)
	or	a
	jr	nz, start_line
	call	end_band
	ld	a, (_cs_text_is_tall)
	or	a
	jr	z, 1$
	call	swap_bands
	call	end_band
1$:	ld	hl, #next_line
	jr	start_line

; Clobbers all.
_cs_textpen_to_top::
	ld	hl, #first_address
; Takes in HL where the line's address is kept.
start_line:
	ld	a, (hl+)
	ld	d, (hl)
	ld	e, a
	xor	a
	ld	(reach), a
	ld	hl, #buffers + 15
	ld	a, l
	and	#0xF0
	ld	l, a
	push	hl
	call	start_band
	pop	hl
	ld	a, (_cs_text_is_tall)
	or	a
	jr	z, 1$
	ld	bc, #2 * SIDE
	add	hl, bc
	push	hl
	call	swap_bands
	pop	hl
	call	start_band
	call	swap_bands
1$:	ld	hl, #next_line
	ld	a, e
	ld	(hl+), a
	ld	(hl), d
	ret

; Takes its buffer in HL and its address in DE. Returns its end in DE. Clobbers the rest.
start_band:
	ld	b, h
	ld	a, l
	ld	hl, #buffer
	ld	(hl+), a
	ld	a, b
	ld	(hl+), a
	ld	a, e
	ld	(hl+), a
	ld	(hl), d
	call	blank_buffer
	ld	a, (_cs_text_columns)
	ld	hl, #line_end
	jp	store_further

; Clobbers all but DE.
swap_bands:
	push	de
	ld	hl, #lower_band
	ld	de, #line_end
	.rept	BAND_BYTES
	ld	c, (hl)
	ld	a, (de)
	ld	(hl+), a
	ld	a, c
	ld	(de), a
	inc	de
	.endm
	pop	de
	ret

; Writes the pen's tile if it has been begun, and paper in the band's other tiles. Clobbers all.
end_band:
	ld	a, (reach)
	and	#SIDE - 1
	jr	z, 1$
	call	write_tile
	call	next_tile
1$:	ld	a, (paper)
	ld	c, a
	rra
	sbc	a
	ld	b, a
	rr	c
	rr	c
	sbc	a
	ld	c, a			; B and C = a row of paper
	ld	hl, #address
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	ld	e, #1 << STAT_BUSY_BIT
2$:	ld	a, (line_end)
	cp	l
	jr	nz, 3$
	ld	a, (line_end + 1)
	cp	h
	ret	z
3$:	.rept	SIDE / 2
	ldh	a, (STAT)
	and	e
	jr	nz, . - 3
	ld	(hl), b
	inc	l
	ld	(hl), c
	inc	l
	.endm
	bit	3, l
	jr	nz, 3$
	ld	a, l
	or	a
	jr	nz, 2$
	ld	d, h
	ld	hl, #address + 1
	call	carry
	ld	h, d
	ld	l, #0
	jr	2$

; Moves `address` on, and returns it in DE. Clobbers AF and HL.
next_tile:
	ld	hl, #address
	ld	a, (hl)
	add	#TILE_BYTES
	ld	(hl+), a
	ld	e, a
	ld	d, (hl)
	ret	nc
; Carries into the high byte of `address`, which is at HL and in D. Clobbers AF.
carry:
	inc	d
	ld	a, (past_tiles)
	cp	d
	jr	nz, 1$
	sub	#0x10
	ld	d, a
1$:	ld	(hl), d
	ret

; A strip with no ink in this band. Clobbers all.
no_ink:
	ld	a, (reach)
	cp	#SIDE
	ret	c
	ld	a, (_cs_text_is_typing)
	or	a
	call	z, write_tile
	call	next_tile
; Clobbers AF and HL.
blank_buffer:
	ld	hl, #buffer
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	ld	a, (blank)
	.rept	SIDE
	ld	(hl+), a
	.endm
	ret

; Takes a glyph's advance in A, its bits in B and its rows in DE, and draws it in strips.
wide_glyph:
	push	af
	push	bc
	push	de
	ld	a, #SIDE
	call	strip
	pop	de
	pop	bc
	call	skip_rows
	call	skip_rows
	pop	af
	sub	#SIDE
	jr	any_glyph

; Moves DE and B on to the next band's rows and bit. Clobbers AF.
skip_rows:
	sla	b
	ret	nc
	ld	a, e
	add	#SIDE
	ld	e, a
	ret	nc
	inc	d
	ret

both_bands:
	push	bc
	push	de
	call	band
	call	swap_bands
	pop	de
	pop	bc
	call	skip_rows
	call	band
	jp	swap_bands

; Takes a glyph in HL, with its bank in view. Clobbers all.
_cs_textpen_glyph::
	ld	a, (hl+)
	ld	b, (hl)
	inc	hl
	ld	d, h
	ld	e, l
any_glyph:
	cp	#SIDE + 1
	jr	nc, wide_glyph
; Takes in A a width of up to 8, the rows in DE, and in B's top bits which bands have ink.
strip:
	ld	hl, #reach
	res	3, (hl)
	ld	c, (hl)
	add	c
	ld	(hl), a
	ld	a, (_cs_text_is_tall)
	or	a
	jr	nz, both_bands
; Takes the pen's place in its tile in C.
band:
	bit	7, b
	jr	z, no_ink
	ld	b, #0
	ld	hl, #merges
	add	hl, bc
	add	hl, bc
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	ld	a, (buffer)
	ld	c, a
	ld	a, (buffer + 1)
	jp	(hl)

; Each takes the rows in DE and the buffer in A and C. It rotates each row to the pen's place, adds
; to the buffer the part that falls in this tile, and pushes the row for the sake of the rest.
	.macro	merge	place, turn1, turn2, turn3, ?again
	ld	h, a
	ld	l, c
	ld	bc, #(SIDE << 8) | (0xFF >> place)
again:	ld	a, (de)
	inc	de
	turn1
	turn2
	turn3
	push	af
	and	c
	xor	(hl)
	ld	(hl+), a
	dec	b
	jr	nz, again
	jp	merged
	.endm
	.macro	swap_a
	swap	a
	.endm

merges:	.dw	at_0, at_1, at_2, at_3, at_4, at_5, at_6, at_7
at_0:	merge	0
at_1:	merge	1, rrca
at_2:	merge	2, rrca, rrca
at_3:	merge	3, swap_a, rlca
at_4:	merge	4, swap_a
at_5:	merge	5, swap_a, rrca
at_6:	merge	6, rlca, rlca
at_7:	merge	7, rlca

within_tile:
	add	sp, #2 * SIDE
	ld	a, (_cs_text_is_typing)
	or	a
	jr	nz, write_tile
	ret

merged:
	ld	a, (reach)
	sub	#SIDE
	jr	c, within_tile
	ld	e, a			; The pixels that fall in the next tile.
	dec	hl
	ld	a, l
	xor	#SIDE
	ld	l, a
	ld	a, c
	cpl
	ld	c, a
	ld	a, (blank)
	ld	b, a
	.rept	SIDE
	pop	af
	and	c
	xor	b
	ld	(hl-), a
	.endm
	ld	a, (_cs_text_is_typing)
	dec	a
	cpl
	and	e			; Is the next tile to be written too?
	push	af
	call	write_tile
	ld	hl, #buffer		; This fits between two horizontal blanks.
	ld	a, (hl)
	xor	#SIDE
	ld	(hl+), a
	ld	c, a
	inc	hl
	ld	a, (hl)
	add	#TILE_BYTES
	ld	(hl+), a
	ld	e, a
	call	c, carry
	pop	af
	ret	z
	inc	hl
	jr	call_writer

; Copies the buffer to the pen's tile. Returns the high bytes of their addresses in B and D.
; Clobbers the rest.
write_tile:
	ld	hl, #buffer
	ld	a, (hl+)
	ld	c, a
	ld	a, (hl+)
	ld	b, a
	ld	a, (hl+)
	ld	e, a
	ld	a, (hl+)
	ld	d, a
call_writer:
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	jp	(hl)
