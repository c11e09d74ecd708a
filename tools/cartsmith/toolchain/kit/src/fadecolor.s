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
table_room:	.ds 256 - 2 * PALETTE_RAM
mixed:		.ds 2 * PALETTE_RAM	; The same at the fade's level, just 256 bytes on.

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

; Fills a table with what each value of red, green or blue is at the level in A, which is not 0.
; Returns its address in H and C: a multiple of 32. Clobbers all.
make_table:
	ld	b, a
	cpl
	inc	a
	and	#LAST_LEVEL - 1
	swap	a
	ld	c, a			; C = from one value to the next, in 256ths
	ld	hl, #0x80		; HL = the first value, with a half for rounding
	ld	a, (_cs_fade_flip)
	or	a
	jr	z, 2$
	dec	l
	ld	de, #CHANNEL * 256 / LAST_LEVEL
1$:	add	hl, de
	dec	b
	jr	nz, 1$
2$:	ld	b, #0
	ld	de, #table_room + CHANNEL
	ld	a, e
	and	#~CHANNEL
	ld	e, a
	push	de
3$:	ld	a, h
	ld	(de), a
	add	hl, bc
	inc	e
	ld	a, e
	and	#CHANNEL
	jr	nz, 3$
	pop	hl
	ld	c, l
	ret

; Takes a value in A's low bits, and returns it faded.
	.macro	look_up
	and	#CHANNEL
	or	c
	ld	l, a
	ld	a, (hl)
	.endm

; Fills `mixed` for the fade's level and colour. A colour's bytes are gggrrrrr and -bbbbbgg.
; Clobbers all.
_cs_fadecolor_mix::
	ld	a, (_cs_fade_level)
	or	a
	ret	z
	call	make_table
	ld	de, #own
1$:	ld	a, (de)
	ld	b, a
	look_up
	push	af			; Red
	inc	de
	ld	a, (de)
	xor	b
	and	#0b00000011
	xor	b
	rlca
	rlca
	rlca
	look_up
	rrca
	rrca
	rrca
	ld	b, a			; B = ggg---gg
	ld	a, (de)
	rrca
	rrca
	look_up
	add	a
	add	a
	xor	b
	and	#0b11111100
	xor	b
	inc	d
	ld	(de), a
	dec	de
	pop	af
	xor	b
	and	#CHANNEL
	xor	b
	ld	(de), a
	dec	d
	inc	de
	inc	de
	ld	a, e
	cp	#<table_room
	jr	nz, 1$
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
