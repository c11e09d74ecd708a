; The solver's grid, as core/solver.h has it.
	.include "cell.inc"

MS_NEED = 0x0F
MS_STATE = 0xF0
MS_KIND = 0xC0
MS_UNDECIDED = 0xC0
MS_IDLE = 0x40
MS_STUCK = 0x40
MS_SLACK = 0x30
MS_ONE_SLACK = 0x10
MS_MAX_SLACK = 3
MS_IS_MINE = 0x10
MS_IDLE_BIT = 6
MS_ACCEPTED_BIT = 5
MS_IS_MINE_BIT = 4
MS_NEIGHBOURS = 8
MS_PARTNERS = 20

TO_FIRST_NEIGHBOUR = -MS_STRIDE - 1

; Runs the macro `visit` on eight neighbours in reading order. Takes hl = the first of them;
; `visit` steps hl past each. Clobbers a.
	.macro AROUND visit
	visit
	visit
	visit
	NEXT_ROW
	visit
	inc hl
	visit
	NEXT_ROW
	visit
	visit
	visit
	.endm

	.macro NEXT_ROW ?same_page
	ld a, l
	add a, #MS_STRIDE - 3
	ld l, a
	jr nc, same_page
	inc h
same_page:
	.endm
