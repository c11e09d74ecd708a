; The solver's grid, as core/solver.h has it.
	.include "cell.inc"

MS_NEED = 0x0F
MS_STATE = 0xF0
MS_KIND = 0xC0
MS_UNDECIDED = 0xC0
MS_IDLE = 0x40
MS_STUCK = 0x40
MS_PAIRED = 0x20
MS_WATCHED = 0x20
MS_IS_MINE = 0x10
MS_UNKNOWN_BIT = 7
MS_IDLE_BIT = 6
MS_PAIRED_BIT = 5
MS_WATCHED_BIT = 5
MS_ACCEPTED_BIT = 5
MS_IS_MINE_BIT = 4
MS_NEIGHBOURS = 8
MS_PARTNERS = 20

TO_FIRST_NEIGHBOUR = -MS_STRIDE - 1
TO_NEXT_ROW = MS_STRIDE - 3
BACK_TO_CENTRE = -MS_STRIDE - 2	; from where AROUND leaves hl

; Runs the macro `visit` on eight neighbours in reading order. Takes hl = the first of them;
; `visit` steps hl past each, and the macro `next_row` adds TO_NEXT_ROW to it.
	.macro AROUND visit, next_row
	visit
	visit
	visit
	next_row
	visit
	inc hl
	visit
	next_row
	visit
	visit
	visit
	.endm

; Clobbers a.
	.macro NEXT_ROW_BY_A ?same_page
	ld a, l
	add a, #TO_NEXT_ROW
	ld l, a
	jr nc, same_page
	inc h
same_page:
	.endm

; Increments a word. Clobbers hl.
	.macro COUNT_UP word, ?done
	ld hl, #word
	inc (hl)
	jr nz, done
	inc hl
	inc (hl)
done:
	.endm
