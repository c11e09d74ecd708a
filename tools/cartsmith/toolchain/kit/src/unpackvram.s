; What the unpackers for VRAM share. They keep the packed bytes' address in HL, and VRAM's in DE.
;
; Each access comes within 8 cycles of seeing in STAT that VRAM is free. An interrupt may come in
; between: on both toolchains it returns only when that is true again.
	.module cs_unpackvram

STAT = 0xFF41
STAT_BUSY = 0x02
; High bytes. Where the background numbers its tiles from $9000, the first follows the last.
FIRST_PAGE = 0x88
END_PAGE = 0x98

	.area _DATA
lowest_page:	.ds 1			; FIRST_PAGE, or 0 if the output starts below that.

	.area _HOME

; Takes an unpacker's arguments in DE and BC. Returns them in HL and DE. Clobbers AF.
_cs_unpackvram_start::
	ld	h, d
	ld	l, e
	ld	d, b
	ld	e, c
	ld	a, #FIRST_PAGE - 1
	cp	d
	sbc	a
	and	#FIRST_PAGE
	ld	(lowest_page), a
	ret

; Copies BC bytes, at least one, from earlier in the output to DE, and moves DE on. HL is how far
; back they are, as a negative number. Returns BC = 0. Clobbers AF and HL.
_cs_unpackvram_repeat::
	add	hl, de
	ld	a, (lowest_page)
	scf
	sbc	h
	jr	c, _cs_unpackvram_copy
	ld	a, h
	add	#END_PAGE - FIRST_PAGE
	ld	h, a
	; Falls through.

; Copies BC bytes, at least one, from HL to DE, and moves both on. Returns BC = 0. Clobbers AF.
; It takes 21 cycles a byte with the screen off.
_cs_unpackvram_copy::
	dec	bc
	inc	b
	inc	c
1$:	ldh	a, (STAT)
	and	#STAT_BUSY
	jr	nz, 1$
	ld	a, (hl)
	ld	(de), a
	inc	l
	jr	z, 4$
2$:	inc	e
	jr	z, 5$
3$:	dec	c
	jr	nz, 1$
	dec	b
	jr	nz, 1$
	ret

4$:	inc	h
	ld	a, h
	cp	#END_PAGE
	jr	nz, 2$
	ld	h, #FIRST_PAGE
	jr	2$

5$:	inc	d
	ld	a, d
	cp	#END_PAGE
	jr	nz, 3$
	ld	d, #FIRST_PAGE
	jr	3$
