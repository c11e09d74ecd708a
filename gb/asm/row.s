; The way into VRAM. Costs are M-cycles.
	.module row_asm
	.include "cell.inc"
	.globl _row_buffer, _row_length
	.area _CODE

MAP_SIDE = 32
STAT = 0xFF41
STAT_BUSY = 0x02		; set in modes 2 and 3

; Twin of row_look_up in ui/row.c.
; Takes de = indexes, bc = table. Clobbers a, de, hl. About 50 cycles, and 13 a byte.
; The registers cannot hold a third pointer, so the loop is unrolled, from the last byte to the
; first, and entered part way.
_row_look_up::
	ld a, (_row_length)
	ld l, a
	ld h, #0
	add hl, de
	dec hl
	push hl			; the last index
	cpl
	add a, #MAP_SIDE + 1	; the steps to skip
	ld e, a
	ld d, #0
	ld h, d
	ld l, e
	add hl, hl
	add hl, hl
	add hl, de
	add hl, hl		; a step is 10 bytes
	ld de, #look_up_steps
	add hl, de
	pop de
	push hl
	ld h, d
	ld l, e
	ret

look_up_steps:
column = MAP_SIDE
	.rept MAP_SIDE
column = column - 1
	ld a, (hl-)
	add a, c
	ld e, a
	adc a, b
	sub e
	ld d, a
	ld a, (de)
	ld (_row_buffer + column), a
	.endm
	ret

; Twin of row_covered_dots in ui/row.c.
; Takes de = cells. Returns bc. Clobbers all. About 370 cycles.
_row_covered_dots::
	ld h, d
	ld l, e
	ld e, #MS_CELL_FLAG	; a cell below this is covered and has no flag
	call eight_dots
	ld b, d
	call eight_dots
	ld c, d
	inc hl			; past the border, to the next row
	call eight_dots
	ld a, b
	or d
	ld b, a
	call eight_dots
	ld a, c
	or d
	ld c, a
	ret

	.macro DOT ?covered
	ld a, (hl+)
	cp e
	ld a, (hl+)
	jr c, covered
	cp e
covered:
	rl d
	.endm

; Takes hl = 16 cells, and steps past them. Returns d. Clobbers a.
eight_dots:
	.rept 8
	DOT
	.endm
	ret

	.macro COPY_BYTE
	ld a, (hl+)
	ld (de), a
	inc e
	.endm

; Goes on, with interrupts off, once STAT shows mode 0 or 1. Clobbers a.
	.macro AWAIT_VRAM busy
	di
	ldh a, (STAT)
	and #STAT_BUSY
	jr nz, busy
	.endm

; Twin of row_copy in ui/row.c.
; Takes de = vram. Clobbers a, c, de, hl. 10 cycles a byte, and the wait for modes 2 and 3.
; Once STAT has shown mode 0 or 1, VRAM is free for at least the 20 cycles of mode 2. The third
; write comes 18 cycles after that read, and no interrupt can come between.
_row_copy::
	ld hl, #_row_buffer
	ld a, (_row_length)
	ld c, a
	jr next_bytes

busy_for_three:
	ei
	nop			; lets a waiting interrupt in
three_bytes:
	AWAIT_VRAM busy_for_three
	COPY_BYTE
	COPY_BYTE
	COPY_BYTE
	ei
next_bytes:
	ld a, c
	sub #3
	ld c, a
	jr nc, three_bytes

	add a, #3
	ret z
	ld c, a
last_bytes:			; one or two
	ei
	nop
	AWAIT_VRAM last_bytes
	COPY_BYTE
	dec c
	jr z, 1$
	COPY_BYTE
1$:	reti			; as ei and ret
