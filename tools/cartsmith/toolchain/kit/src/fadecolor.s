; A CGB's colours, for fade.s. While the screen is faded, the game's own colours are kept here.
	.module cs_fadecolor

STAT = 0xFF41
BCPS = 0xFF68				; Each index register has its data register after it.
OCPS = 0xFF6A
STAT_BUSY_BIT = 1
AUTO_INCREMENT = 0x80
CGB_TYPE = 0x11
HEADER_CGB_FLAG = 0x143
PALETTE_RAM = 64			; The bytes of the background's, and of the sprites'.
LAST_LEVEL = 16
CHANNEL = 0x1F
UNROLLED = 16

	.area _DATA
own:		.ds 2 * PALETTE_RAM	; The background's colours, then the sprites'.
mixed:		.ds 2 * PALETTE_RAM	; The same at the fade's level.
channels:	.ds CHANNEL + 1		; What each value of red, green or blue is at that level.

	.area _HOME

; Returns Z on a DMG, and on a CGB that has locked its colours for a DMG's cartridge. Clobbers A.
_cs_fadecolor_is_on::
	ld	a, (__cpu)
	sub	#CGB_TYPE
	jr	z, 1$
	xor	a
	ret
1$:	ld	a, (HEADER_CGB_FLAG)
	and	#0x80
	ret

; Reads the palettes into `own`. Clobbers all.
_cs_fadecolor_keep::
	ld	hl, #own
	ld	c, #<BCPS
	call	1$
	ld	c, #<OCPS
1$:	ld	b, #0
2$:	ld	a, b			; A read does not move the index.
	ldh	(c), a
	inc	c
3$:	ldh	a, (STAT)
	bit	STAT_BUSY_BIT, a
	jr	nz, 3$
	ldh	a, (c)
	ld	(hl+), a
	dec	c
	inc	b
	bit	6, b			; PALETTE_RAM
	jr	z, 2$
	ret

; Fills `mixed` for the fade's level and colour. Clobbers all.
_cs_fadecolor_mix::
	ld	a, (_cs_fade_level)
	or	a
	ret	z
	; A channel moves from the fade's value by (LAST_LEVEL - level) / 16 for each of its own steps.
	swap	a
	and	#0xF0
	cpl
	inc	a
	ld	c, a			; C = that step, in 256ths
	ld	a, (_cs_fade_flip)
	and	#CHANNEL
	ld	e, a			; E = the fade's value
	ld	b, #0x80		; DB = the distance from it, with a half for rounding
	ld	hl, #channels
	jr	z, 1$
	ld	hl, #channels + CHANNEL
1$:	xor	a
	ld	d, a
2$:	push	af
	ld	a, d
	xor	e
	ld	(hl+), a
	bit	0, e
	jr	z, 3$
	dec	hl			; From white, the table fills downwards.
	dec	hl
3$:	ld	a, b
	add	c
	ld	b, a
	jr	nc, 4$
	inc	d
4$:	pop	af
	inc	a
	cp	#CHANNEL + 1
	jr	nz, 2$

	ld	hl, #own
	ld	a, #PALETTE_RAM		; Both together have as many colours.
5$:	push	af
	ld	a, (hl+)
	ld	e, a			; E = gggrrrrr
	ld	d, (hl)			; D = -bbbbbgg
	push	hl
	call	look_up
	ld	c, a			; C = red
	ld	a, d
	rrca
	rrca
	call	look_up
	add	a
	add	a
	ld	b, a			; BC = blue and red
	ld	a, d
	xor	e
	and	#0x03
	xor	e			; gggrrrgg
	rlca
	rlca
	rlca
	call	look_up
	rrca
	rrca
	rrca
	ld	e, a			; E = ggg---gg
	pop	hl
	push	hl
	ld	a, l
	add	#<(mixed - own)
	ld	l, a
	jr	nc, 6$
	inc	h
6$:	ld	a, e
	and	#0x03
	or	b
	ld	(hl-), a
	ld	a, e
	and	#0xE0
	or	c
	ld	(hl), a
	pop	hl
	inc	hl
	pop	af
	dec	a
	jr	nz, 5$
	ret

; Takes a channel in A's low bits, and returns it faded. Clobbers F and HL.
look_up:
	and	#CHANNEL
	ld	hl, #channels
	add	l
	ld	l, a
	jr	nc, 1$
	inc	h
1$:	ld	a, (hl)
	ret

; Writes the prepared colours. Takes in A 0 if it must wait for the LCD at each byte. Clobbers all.
_cs_fadecolor_show::
	ld	e, a
	ld	hl, #mixed
	ld	a, (_cs_fade_level)
	or	a
	jr	nz, 1$
	ld	hl, #own
1$:	ld	c, #<BCPS
	call	2$
	ld	c, #<OCPS
2$:	ld	b, #PALETTE_RAM
	ld	a, e
	or	a
	jr	z, write
	ld	a, #AUTO_INCREMENT
	ldh	(c), a
	inc	c
	ld	b, #PALETTE_RAM / UNROLLED
3$:	.rept	UNROLLED
	ld	a, (hl+)
	ldh	(c), a
	.endm
	dec	b
	jr	nz, 3$
	ret

; Takes in HL the address of first_palette, palette_count and palettes. Clobbers all.
_cs_fadecolor_map_palettes::
	ld	c, #<BCPS
; The same, and the index register in C.
_cs_fadecolor_set_palettes_at::
	ld	a, (hl+)
	ld	d, a
	ld	a, (hl+)
	ld	e, a
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
; Takes the index register in C, the first palette in D, how many in E and the colours in HL.
; As under GBDK, the count is taken modulo 32, and 0 means 32. Clobbers all.
_cs_fadecolor_set_palettes::
	ld	a, e
	add	a
	add	a
	add	a
	ld	b, a
	ld	e, #0
	jr	set

; Takes the index register in C, the palette in D, its entry in E and the colour's address in HL.
; Clobbers all.
_cs_fadecolor_set_entry::
	ld	b, #2
set:	call	_cs_fadecolor_is_on
	ret	z
	ld	a, d
	add	a
	add	a
	add	e
	add	a
	ld	e, a			; E = the index
	ld	a, (_cs_fade_is_faded)
	or	a
	call	nz, set_own
	ld	a, (_cs_fade_is_faded)	; Again, since the handler may just have ended the fade.
	or	a
	ret	nz
	ld	a, e
; Writes B bytes from HL, which it moves on, to index A of the register in C. It puts the index
; back, in case it has broken into another write. Clobbers AF, B and D.
write:
	or	#AUTO_INCREMENT
	ld	d, a
	ldh	a, (c)
	push	af
	ld	a, d
	ldh	(c), a
	inc	c
1$:	ldh	a, (STAT)
	bit	STAT_BUSY_BIT, a
	jr	nz, 1$
	ld	a, (hl+)
	ldh	(c), a
	dec	b
	jr	nz, 1$
	dec	c
	pop	af
	ldh	(c), a
	ret

; Copies B bytes from HL to index E of those that are kept for the register in C. Clobbers AF.
set_own:
	push	bc
	push	de
	push	hl
1$:	ld	a, e
	and	#PALETTE_RAM - 1	; The index wraps round, as the hardware's does.
	bit	1, c
	jr	z, 2$
	add	#PALETTE_RAM		; OCPS
2$:	ld	d, (hl)
	inc	hl
	push	hl
	ld	hl, #own
	add	l
	ld	l, a
	jr	nc, 3$
	inc	h
3$:	ld	(hl), d
	pop	hl
	inc	e
	dec	b
	jr	nz, 1$
	pop	hl
	pop	de
	pop	bc
	ret
