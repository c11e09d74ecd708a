; The values of placeholders, for text.s. An asset has 10 bytes of RAM for each:
;
;     0     what it holds: 0, IN_STRING or IN_LINE
;     1-3   the bank and address of a string, or of an asset
;     4-9   a line's number; or a number's digits, which are then the string
	.module cs_textfill

IN_STRING = 1				; Also the bits of cs_textread_filling: a line may have a string in it.
IN_LINE = 2
DIGITS = 4
VALUE_ENDED = 0xFB			; A symbol that no line has.
PLACEHOLDER = 0xFC
CHARACTERS = 5				; In the asset's head.
PLACEHOLDERS = 7
SPACE_GLYPH = 0				; The second bytes of their symbols. The first are 0.
UNKNOWN_GLYPH = 2
READER_BYTES = 11

	.area _DATA
_cs_textfill_state::			; text.s knows its size.
string:		.ds 3			; Bank and address of its next byte.
room:		.ds 1			; The pixels that are left.
outer_reader:	.ds READER_BYTES + 1	; The box's own line, while another is read.

	.area _HOME

; Takes the placeholder in DE and the number in BC. Clobbers all.
_cs_textfill_number::
	push	de
	ld	hl, #DIGITS
	add	hl, de
	push	hl
	ld	d, h
	ld	e, l
	ld	h, b
	ld	l, c
	ld	bc, #-10000
	call	digit
	ld	bc, #-1000
	call	digit
	ld	bc, #-100
	call	digit
	ld	bc, #-10
	call	digit
	ld	a, l
	add	#'0
	ld	(de), a
	pop	bc
1$:	ld	a, c			; Past the leading zeros, but not past the last digit.
	cp	e
	jr	z, 2$
	ld	a, (bc)
	cp	#'0
	jr	nz, 2$
	inc	bc
	jr	1$
2$:	pop	de
; Takes the placeholder in DE and the string in BC. Clobbers all.
_cs_textfill_string::
	ld	a, b
	sub	#0x40
	cp	#0x40
	sbc	a			; Only a string from $4000 to $7FFF needs its bank.
	ld	h, a
	ldh	a, (__current_bank)
	and	h
	ld	l, #IN_STRING
; Takes the placeholder in DE, and its first bytes in L, A, C and B. Returns their last's address in HL.
store:
	ld	h, a
	ld	a, l
	ld	(de), a
	inc	de
	ld	a, h
	ld	h, d
	ld	l, e
	ld	(hl+), a
	ld	a, c
	ld	(hl+), a
	ld	(hl), b
	ret

; Takes the placeholder in DE and a bank in A. The asset and the line are on the stack. Clobbers all.
_cs_textfill_line::
	ldhl	sp, #2
	ld	c, (hl)
	inc	hl
	ld	b, (hl)
	ld	l, #IN_LINE
	call	store
	pop	de
	pop	bc
	pop	bc
	push	de
	inc	hl
	ld	a, c
	ld	(hl+), a
	ld	(hl), b
	ret

; Takes a number in HL and minus a power of ten in BC. Writes that digit at DE, which it moves on,
; and leaves the rest in HL. Clobbers AF.
digit:
	ld	a, #'0 - 1
1$:	inc	a
	add	hl, bc
	jr	c, 1$
	ld	(de), a
	inc	de
	ld	a, l
	sub	c
	ld	l, a
	ld	a, h
	sbc	b
	ld	h, a
	ret

; Takes a symbol in A. If it is a placeholder, whose number is in C, its value is read next.
; Clobbers all.
_cs_textfill_symbol::
	cp	#PLACEHOLDER
	ret	nz
	ld	de, #PLACEHOLDERS
	call	_cs_textread_from_head
	ld	b, #0
	add	hl, bc
	add	hl, bc
	add	hl, bc
	ld	a, (_cs_textread_filling)
	ld	b, a
	or	a
	ld	a, (hl+)
	jr	nz, 1$			; A value within a value shares its room.
	ld	(room), a
1$:	ld	a, (hl+)
	ld	h, (hl)
	ld	l, a
	ld	a, (hl+)
	ld	c, a
	or	b
	cp	b			; It is not filled, or it is a line within a line.
	ret	z
	ld	(_cs_textread_filling), a
	dec	c
	ld	de, #string
	ld	b, #3
	jr	z, copy
	push	hl
	ld	hl, #_cs_textread_reader
	ld	de, #outer_reader
	call	copy_reader
	pop	hl
	ld	a, (hl+)
	ld	e, (hl)
	inc	hl
	ld	d, (hl)
	inc	hl
	ld	c, (hl)
	inc	hl
	ld	b, (hl)
	jp	_cs_textread_open

; Another asset may be unbanked, and lie past $4000, so this brings back the caller's bank.
copy_reader:
	push	hl
	call	_cs_text_home_bank
	pop	hl
	ld	b, #READER_BYTES
; Copies B bytes from HL to DE. Clobbers all but C.
copy:
	ld	a, (hl+)
	ld	(de), a
	inc	de
	dec	b
	jr	nz, copy
	ret

; As cs_textread_glyph, while a value is being read. Takes cs_textread_filling in A and the reader in HL.
_cs_textfill_glyph::
	rra
	jr	c, from_string
	call	_cs_textread_next
	jr	nc, if_it_fits
	cp	#PLACEHOLDER
	scf
	ret	z
	inc	a			; The end's symbol is $FF.
	jr	z, end_value
	ld	c, #SPACE_GLYPH		; For a break.
first_page:
	xor	a
found:
	call	_cs_textread_find
if_it_fits:
	ld	a, (room)
	sub	(hl)
	ld	(room), a
	ret	nc
end_value:
	ld	hl, #_cs_textread_filling
	ld	a, (hl)
	ld	(hl), #0
	and	#IN_LINE
	ld	hl, #outer_reader
	ld	de, #_cs_textread_reader
	call	nz, copy_reader
ended:
	ld	a, #VALUE_ENDED
	scf
	ret

end_string:
	ld	hl, #_cs_textread_filling
	dec	(hl)
	jr	ended

; The bytes of a character lead through the asset's tree of characters.
from_string:
	call	string_byte
	jr	z, end_string
	and	#0xC0
	cp	#0x80
	jr	z, from_string		; It is the rest of a character that has no glyph.
	ld	de, #CHARACTERS
	call	_cs_textread_from_head
1$:	ld	c, #UNKNOWN_GLYPH
	ld	a, b
	sub	(hl)
	inc	hl
	cp	(hl)
	jr	nc, first_page
	inc	hl
	ld	e, a
	ld	d, #0
	add	hl, de
	add	hl, de
	ld	a, (hl+)
	ld	c, a
	rra
	ld	a, (hl)
	jr	nc, found
	ld	b, a
	dec	c
	push	bc
	call	string_byte
	pop	de
	jr	z, end_string
	push	de
	ld	de, #CHARACTERS
	call	_cs_textread_from_head
	pop	de
	add	hl, de
	jr	1$

; Returns the string's next byte in A and B, and sets Z at its end. Clobbers DE and HL.
string_byte:
	ld	hl, #string
	call	_cs_textread_byte
	ld	b, a
	ld	a, (string)
	or	a
	call	nz, _cs_text_home_bank
	ld	a, b
	or	a
	ret
