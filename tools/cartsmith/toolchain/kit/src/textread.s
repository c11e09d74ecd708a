; Unpacks a line for text.s, a symbol at a time. assets/kinds/text/rom.py gives the data's layout.
; Each routine leaves in view whichever bank it read last.
	.module cs_textread

ROM_BANK = 0x2100			; Every mapper takes this, and MBC2 does not take $2000.
PLACEHOLDER = 0xFC			; The first symbol that is no glyph.
LINE_COUNT = 3				; In the asset's head.
LANGUAGE_COUNT = 9

	.area _DATA
_cs_textread_state::			; text.s knows its size.
_cs_textread_filling::	.ds 1		; Where letters come from: 0, or textfill.s's bits.
_cs_textread_reader::			; All that it takes to go on with a line.
pending:		.ds 1		; The code that follows from the last one, or 0.
string:			.ds 3		; Bank and address of the next code.
table:			.ds 3		; Bank and address of the language's codes.
page_count:		.ds 1
head:			.ds 3		; Bank and address of the asset.

; As cs_text_enter_bank, in line.
	.macro	enter_bank
	or	a
	jr	z, . + 7
	ldh	(__current_bank), a
	ld	(ROM_BANK), a
	.endm

	.area _HOME

; Takes an asset's bank in A and address in DE, and a line in BC. Clobbers all.
_cs_textread_open::
	ld	hl, #head
	ld	(hl+), a
	ld	(hl), e
	inc	hl
	ld	(hl), d
	enter_bank
	ld	hl, #LINE_COUNT
	add	hl, de
	ld	a, c
	sub	(hl)
	inc	hl
	ld	a, b
	sbc	(hl)
	jr	c, 1$
	ld	a, (hl-)		; An empty line follows the last, for any number past it.
	ld	b, a
	ld	c, (hl)
1$:	push	bc
	call	find_language
	ld	a, (hl+)
	ld	(table), a
	ld	e, (hl)
	inc	hl
	ld	h, (hl)
	ld	l, e
	enter_bank
	ld	a, (hl+)
	ld	(page_count), a
	ld	a, (hl+)
	ld	e, a
	ld	a, (hl+)
	ld	d, a
	ld	a, l
	ld	(table + 1), a
	ld	a, h
	ld	(table + 2), a
	pop	bc
	ld	h, d
	ld	l, e
	ld	de, #4
	jr	3$
2$:	ld	b, a			; Past the chunks of earlier lines.
	ld	a, c
	dec	hl
	sub	(hl)
	ld	c, a
	inc	hl
	add	hl, de
3$:	ld	a, c
	sub	(hl)
	inc	hl
	ld	a, b
	sbc	(hl)
	jr	nc, 2$
	inc	hl
	ld	a, (hl+)
	ld	(string), a
	ld	e, (hl)
	inc	hl
	ld	d, (hl)
	enter_bank
	ld	h, b
	ld	l, c
	add	hl, hl
	add	hl, de
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	add	hl, de
	ld	a, l
	ld	(string + 1), a
	ld	a, h
	ld	(string + 2), a
	xor	a
	ld	(pending), a
	ret

; Takes an asset in DE. Returns in HL where it has the bank and address of the chosen language, or
; else of its first. Clobbers AF, BC and DE.
find_language:
	ld	hl, #_cs_text_language
	ld	a, (hl+)
	ld	c, a
	ld	b, (hl)
	ld	hl, #LANGUAGE_COUNT
	add	hl, de
	ld	a, (hl+)
	push	hl
	ld	e, a
1$:	ld	a, (hl+)
	cp	c
	ld	a, (hl+)
	jr	nz, 2$
	cp	b
	jr	nz, 2$
	pop	de
	ret
2$:	inc	hl
	inc	hl
	inc	hl
	dec	e
	jr	nz, 1$
	pop	hl
	inc	hl
	inc	hl
	ret

; Returns the next glyph in HL, or with carry set another symbol in A and C. Clobbers all.
_cs_textread_glyph::
	ld	hl, #_cs_textread_filling
	ld	a, (hl+)
	or	a
	jp	nz, _cs_textfill_glyph
; The same, but from the reader's line even while a placeholder is being filled. Takes the reader
; in HL.
_cs_textread_next::
	ld	a, (hl+)
	or	a
	jr	nz, 1$
	ld	a, (hl+)		; As cs_textread_byte, in line.
	enter_bank
	ld	a, (hl+)
	ld	e, a
	ld	d, (hl)
	ld	a, (de)
	inc	de
	ld	(hl), d
	dec	hl
	ld	(hl), e
1$:	ld	c, a
	ld	hl, #table
	ld	a, (hl+)
	enter_bank
	ld	a, (hl+)
	ld	e, a
	ld	a, (hl+)
	ld	d, a
	ld	a, c
	cp	(hl)
	jr	c, rare_glyph
	ld	b, #0
	ld	h, b
	ld	l, c
	add	hl, hl
	add	hl, bc
	add	hl, de
	ld	a, (hl+)
	ld	(pending), a
	ld	a, (hl+)
	ld	c, (hl)
	cp	#PLACEHOLDER
	jr	nc, no_glyph
; Takes a glyph's symbol in A and C, 0 in B, and the language's codes in DE, with their bank in view.
find_glyph:
	ld	l, a
	ld	h, b
	add	hl, de
	ld	a, (hl+)
	ld	e, (hl)
	inc	hl
	ld	d, (hl)
	enter_bank
	ld	h, d
	ld	l, e
	add	hl, bc
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	add	hl, de			; This clears carry.
	ret

no_glyph:
	scf
	ret

; Takes in A a code that is a page's number. The next byte is the rest of the symbol.
rare_glyph:
	add	a
	add	c
	ld	b, a
	ld	hl, #string
	call	_cs_textread_byte
	ld	c, a
	ld	a, b
; Takes a glyph's symbol in A and C, and returns the glyph in HL. Clobbers all.
_cs_textread_find::
	ld	b, a
	ld	hl, #table
	ld	a, (hl+)
	enter_bank
	ld	a, (hl+)
	ld	e, a
	ld	d, (hl)
	ld	a, b
	ld	b, #0
	jr	find_glyph

; Takes in HL where a bank and an address are kept. Returns the byte there in A, and moves the
; address on. Clobbers F, DE and HL.
_cs_textread_byte::
	ld	a, (hl+)
	enter_bank
	ld	a, (hl+)
	ld	e, a
	ld	d, (hl)
	ld	a, (de)
	inc	de
	ld	(hl), d
	dec	hl
	ld	(hl), e
	ret

; Takes in DE the place of an address in the reader's head. Returns that address in HL, with its bank
; in view. Clobbers AF.
_cs_textread_from_head::
	ld	hl, #head
	ld	a, (hl+)
	enter_bank
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	add	hl, de
	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	ret
