; <cartsmith/text.h>: boxes, pages and languages. textread.s finds each letter's glyph, textfill.s
; those of a placeholder's value, and textpen.s draws them. assets/kinds/text/rom.py gives the data.
	.module cs_text

ROM_BANK = 0x2100			; Every mapper takes this, and MBC2 does not take $2000.
VBK = 0xFF4F
ATTRIBUTE_VRAM_BANK = 0x08
MORE = 1
PAGE_FULL = 2
LINE_BREAK = 0xFD			; textfill.s's symbols are lower. A page break and the end follow.
LANGUAGE_COUNT = 9			; In the asset's head. The languages follow it.
OWN_WORDS = 4				; The sizes of the blocks of state.
READ_WORDS = 6
FILL_WORDS = 8
PEN_WORDS = 35

	.area _DATA
_cs_text_language::	.ds 2		; The key of its name.
home_bank:		.ds 1		; The caller's.
line:			.ds 2		; The arguments: a line's number, and a cs_text_box_t.
box:			.ds 3
_cs_text_place::	.ds 3		; The layer, x and y.
_cs_text_first_tile::	.ds 1
_cs_text_ink::		.ds 2		; And paper.
_cs_text_attributes::	.ds 1
BOX_BYTES = . - box

; Each module keeps what it knows of the line that is being drawn in one block, so that
; cs_text_draw can put it aside.
state:
status:			.ds 1
vram_bank:		.ds 1
lines_left:		.ds 1		; In the box, with the pen's own.
_cs_text_columns::	.ds 1		; These three are the start of the asset's head.
_cs_text_is_tall::	.ds 1
_cs_text_lines::	.ds 1
_cs_text_is_typing::	.ds 1		; The box is clear, and each letter is shown as it comes.
			.ds 1		; Fills the last word.

; Both take in HL the first byte to move, and go up and down from there. They clobber all.
	.macro	push_words	count, ?again
	ld	b, #count
again:	ld	a, (hl+)
	ld	e, a
	ld	a, (hl+)
	ld	d, a
	push	de
	dec	b
	jr	nz, again
	.endm
	.macro	pop_words	count, ?again
	ld	b, #count
again:	pop	de
	ld	a, d
	ld	(hl-), a
	ld	a, e
	ld	(hl-), a
	dec	b
	jr	nz, again
	.endm

	.area _HOME

; Takes the asset's bank in A and address in DE, and the language on the stack. Clobbers all.
_cs_text_set_language::
	ld	b, a
	call	arrive
	ld	a, b
	call	_cs_text_enter_bank
	ldhl	sp, #2
	ld	a, (hl)
	ld	hl, #LANGUAGE_COUNT
	add	hl, de
	cp	(hl)
	jr	c, 1$
	xor	a			; There is no such language: the number may be from an old save.
1$:	inc	hl
	ld	c, a
	ld	b, #0
	.rept	5
	add	hl, bc
	.endm
	ld	a, (hl+)
	ld	(_cs_text_language), a
	ld	a, (hl)
	ld	(_cs_text_language + 1), a
	call	_cs_text_home_bank
	pop	hl
	inc	sp
	jp	(hl)

_cs_text_fill_string::
	jp	_cs_textfill_string
_cs_text_fill_number::
	jp	_cs_textfill_number
_cs_text_fill_line::
	jp	_cs_textfill_line

; Takes the box in DE. Clobbers all.
_cs_text_clear::
	ld	bc, #0xFFFF
; Takes the box in DE and the line in BC. Clobbers all.
_cs_text_draw::
	call	take_box
	ld	a, (status)
	or	a
	jr	z, draw
	ld	hl, #state		; Another line is being typed.
	push_words	OWN_WORDS
	ld	hl, #_cs_textread_state
	push_words	READ_WORDS
	ld	hl, #_cs_textfill_state
	push_words	FILL_WORDS
	ld	hl, #_cs_textpen_state
	push_words	PEN_WORDS
	call	draw
	ld	hl, #_cs_textpen_state + 2 * PEN_WORDS - 1
	pop_words	PEN_WORDS
	ld	hl, #_cs_textfill_state + 2 * FILL_WORDS - 1
	pop_words	FILL_WORDS
	ld	hl, #_cs_textread_state + 2 * READ_WORDS - 1
	pop_words	READ_WORDS
	ld	hl, #state + 2 * OWN_WORDS - 1
	pop_words	OWN_WORDS
	ret

; Each tile is written once, with its letters or with paper, so nothing flickers.
draw:
	call	open
	xor	a
	call	to_top
	call	rest_of_page
	call	blank_the_rest
	call	_cs_textcells_show
	xor	a
	ld	(status), a
	jr	leave

; Takes the box in DE and the line in BC. Clobbers all.
_cs_text_start::
	call	take_box
	call	open
	call	clear_for_typing
	call	_cs_textcells_show
	jr	leave

; Clobbers all.
_cs_text_next_page::
	ld	a, (status)
	cp	#PAGE_FULL
	ret	nz
	call	arrive_to_draw
	call	clear_for_typing
	jr	leave

; Returns the status in A. Clobbers all.
_cs_text_finish_page::
	call	arrive_to_draw
	call	rest_of_page
	jr	leave

; Returns the status in A. Clobbers all. It has arrive_to_draw in line, for speed.
_cs_text_step::
	ld	hl, #status
	ld	a, (hl+)
	cp	#MORE
	ret	nz
	ld	a, (hl)
	ldh	(VBK), a
	ldh	a, (__current_bank)
	ld	(home_bank), a
	call	letter
; Puts the banks back. Returns the status in A. Clobbers F and HL.
leave:
	xor	a
	ldh	(VBK), a
; The mapper is left alone if the caller's bank is in view. Returns as leave does.
_cs_text_home_bank::
	ld	hl, #home_bank
	ldh	a, (__current_bank)
	cp	(hl)
	jr	z, 1$
	ld	a, (hl)
	ldh	(__current_bank), a
	ld	(ROM_BANK), a
1$:	ld	a, (status)
	ret

; Takes a bank in A, or 0 for data that is not banked. Clobbers F.
_cs_text_enter_bank::
	or	a
	ret	z
	ldh	(__current_bank), a
	ld	(ROM_BANK), a
	ret

; Both clobber A.
arrive_to_draw:
	ld	a, (vram_bank)
	ldh	(VBK), a
arrive:
	ldh	a, (__current_bank)
	ld	(home_bank), a
	ret

; The rest clobber all.
rest_of_page:
	ld	a, (status)
	dec	a
	ret	nz
	call	letter
	jr	rest_of_page

; Opening a placeholder's value, like closing it, can take as long as a letter. So each counts as one.
letter:
	call	_cs_textread_glyph
	jp	nc, _cs_textpen_glyph
	cp	#LINE_BREAK
	jp	c, _cs_textfill_symbol
	jr	z, end_line
	cpl
	add	a			; PAGE_FULL for a page break, and 0 for the end.
	ld	(status), a
	ret

end_line:
	ld	hl, #lines_left
	dec	(hl)
	jp	_cs_textpen_end_line

blank_the_rest:
	call	end_line
	ld	a, (lines_left)
	or	a
	jr	nz, blank_the_rest
	ret

clear_for_typing:
	xor	a
	call	to_top
	call	blank_the_rest
	ld	a, #1
; Begins a page. Takes in A whether it is typed.
to_top:
	ld	(_cs_text_is_typing), a
	ld	a, #MORE
	ld	(status), a
	ld	a, (_cs_text_lines)
	ld	(lines_left), a
	jp	_cs_textpen_to_top

; Takes the box in DE and the line in BC.
take_box:
	ld	hl, #line
	ld	a, c
	ld	(hl+), a
	ld	a, b
	ld	(hl+), a
	ld	b, #BOX_BYTES
1$:	ld	a, (de)
	ld	(hl+), a
	inc	de
	dec	b
	jr	nz, 1$
	ret

; Makes the state for that box and line.
open:
	ld	a, (_cs_text_attributes)
	and	#ATTRIBUTE_VRAM_BANK
	jr	z, 1$
	ld	a, #1
1$:	ld	(vram_bank), a
	call	arrive_to_draw
	xor	a
	ld	(_cs_textread_filling), a
	ld	hl, #line
	ld	a, (hl+)
	ld	c, a
	ld	a, (hl+)
	ld	b, a
	ld	a, (hl+)
	ld	e, (hl)
	inc	hl
	ld	d, (hl)
	push	af
	push	de
	call	_cs_textread_open
	pop	hl
	pop	af
	call	_cs_text_enter_bank
	ld	a, (hl+)
	ld	(_cs_text_columns), a
	ld	a, (hl+)
	ld	(_cs_text_is_tall), a
	ld	a, (hl)
	ld	(_cs_text_lines), a
	jp	_cs_textpen_open
