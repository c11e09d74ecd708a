; display_off, for every game that uses the kit: kit_modules.py points the game's calls here.
;
; GBDK's waits for line 145 with interrupts on. It never returns if handlers fill the vertical
; blank, as a song's does, and an interrupt just after its check moves the write into the picture.
	.module cs_display

LCDC = 0x40
LY = 0x44
IE = 0xFF
LCDC_ON_BIT = 7
FIRST_SAFE_LINE = 145
SAFE_LINES = 8

	.area _HOME

; Clobbers AF.
_cs_display_off::
	ldh	a, (LCDC)
	rla
	ret	nc
	push	bc
1$:	ldh	a, (LY)			; Handlers run on until the next blank has begun, or is over.
	cp	#FIRST_SAFE_LINE
	jr	nc, 1$
2$:	ld	b, a
	ldh	a, (LY)
	cp	b
	jr	c, 3$
	cp	#FIRST_SAFE_LINE
	jr	c, 2$

3$:	ldh	a, (IE)			; Not `di` and `ei`, which would end a caller's critical section.
	ld	b, a
	xor	a
	ldh	(IE), a
4$:	ldh	a, (LY)
	sub	#FIRST_SAFE_LINE
	cp	#SAFE_LINES
	jr	nc, 4$
	ldh	a, (LCDC)
	res	LCDC_ON_BIT, a
	ldh	(LCDC), a
	ld	a, b
	ldh	(IE), a
	pop	bc
	ret
