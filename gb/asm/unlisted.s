; The classic deal of the largest boards, which core/deal.h describes. Costs are M-cycles.
; A call of ms_random_below would cost more than the rest of a mine, so the generator is inlined.
	.module unlisted_asm
	.include "cell.inc"
	.include "random.inc"
	.globl _ms_cells, _ms_scratch, _ms_put_mine

MS_UNLISTED_WIDTH = 32
BASE_HIGH = 3			; of MS_UNLISTED_BASE, and so also of the mask for a draw
FIRST_CELL = MS_STRIDE + 1

	.ifne MS_STRIDE - MS_UNLISTED_WIDTH - 1
	.error 1		; TO_OFFSET counts on one border cell for each row
	.endif

; Takes de = position. Returns de = its cell's distance from the first cell. Clobbers a.
	.macro TO_OFFSET ?same_page
	ld a, e
	and #~(MS_UNLISTED_WIDTH - 1)
	or d
	rlca
	rlca
	rlca			; the row
	add a, e
	ld e, a
	jr nc, same_page
	inc d
same_page:
	.endm

; Returns hl = the byte of that grid at offset de.
	.macro POINT_INTO grid
	ld hl, #grid + FIRST_CELL
	add hl, de
	.endm

	.area _DATA
; Positions, less MS_UNLISTED_BASE.
last:
	.ds 1
last_when_done:
	.ds 1
last_when_refused:		; tells a mine's first refused draw from its later ones
	.ds 1
draws_left:
	.ds 1

	.area _CODE_1

; Twin of ms_scatter_unlisted in core/deal.c.
; Takes de = listed, bc = mines. Clobbers all. About 110 cycles a mine, and 90 a draw.
_ms_scatter_unlisted::
	ld a, e
	ld (last_when_refused), a
	dec a
	ld (last), a
	sub c
	ld (last_when_done), a

	ld hl, #_ms_random
	.rept 2			; the counter and then A stay on the stack
	ld a, (hl+)
	ld e, a
	ld a, (hl+)
	ld d, a
	push de
	.endm
	ld a, (hl+)
	ld h, (hl)
	ld l, a
	jr draw

next_draw:
	NEXT_B_AND_C
draw:				; hl = B
	NEXT_A
	pop hl
	add hl, bc
	pop bc
	add hl, bc
	inc bc
	push bc
	push de
	ld b, h
	ld c, l			; bc = the output, until the next draw

	ld e, l
	ld a, h
	and #BASE_HIGH
	ld d, a			; de = position
	cp #BASE_HIGH
	jr nz, take
	ld a, (last)
	cp e
	jr c, refuse

take:
	TO_OFFSET
	POINT_INTO _ms_cells
	bit MS_CELL_MINE_BIT, (hl)
	jr nz, take_replacement
	POINT_INTO _ms_scratch
	ld a, (last)
	ld (hl), a
	POINT_INTO _ms_cells
	PUT_MINE
taken:				; a = last
	dec a
	ld hl, #last
	ld (hl+), a
	cp (hl)			; last_when_done
	jp nz, next_draw
	jr store_state

; Takes a = last.
refuse:
	ld hl, #last_when_refused
	cp (hl)
	ld (hl+), a
	jr z, 1$
	ld (hl), #MAX_DRAWS
1$:	dec (hl)		; draws_left
	jp nz, next_draw
	cpl			; every draw was too large: subtract the list's length from the last
	add a, e
	ld e, a
	ld d, #0
	jr take

; Takes de = the offset of a cell that was drawn before.
take_replacement:
	POINT_INTO _ms_scratch
	push hl
1$:	POINT_INTO _ms_scratch
	ld e, (hl)
	ld d, #BASE_HIGH
	TO_OFFSET
	POINT_INTO _ms_cells
	bit MS_CELL_MINE_BIT, (hl)
	jr nz, 1$
	ld d, h
	ld e, l
	call _ms_put_mine
	pop hl
	ld a, (last)
	ld (hl), a
	jr taken

store_state:
	NEXT_B_AND_C
	ld d, h
	ld e, l
	ld hl, #_ms_random + STATE_B + 1
	.rept 2			; B, then A
	ld a, d
	ld (hl-), a
	ld a, e
	ld (hl-), a
	pop de
	.endm
	ld a, d
	ld (hl-), a
	ld (hl), e
	ret
