; The solver's single-number rule while dealing, which core/solver.h describes. Costs are M-cycles.
; Cells wait on the CPU's stack, where a push and a pop take 7 cycles and no register. A cell there
; is already known: it has neither bit of MS_KIND.
	.module open_asm
	.include "solver.inc"
	.globl _ms_work, _ms_stack_top, _ms_push_cell, _ms_mines_found, _ms_safe_found

; When more than 1 << TOO_MANY_BIT cells wait, the rest go to the solver's own stack. One cell adds
; at most 8, so they take at most 144 bytes.
TOO_MANY_BIT = 6

; Takes hl = a cell. Runs `visit` on its neighbours, with b = constant. Clobbers de.
	.macro SCAN visit, constant
	ld de, #TO_FIRST_NEIGHBOUR
	add hl, de
	ld de, #TO_NEXT_ROW
	ld b, #constant
	AROUND visit, NEXT_ROW_BY_DE
	.endm

	.macro NEXT_ROW_BY_DE
	add hl, de
	.endm

; Stores a in the cell before hl, which then waits. Counts in c.
	.macro ENLIST
	dec hl
	ld (hl), a
	push hl
	inc hl
	inc c
	.endm

; Each of these takes hl = a neighbour and steps past it, for SCAN.

	.macro OPEN_IF_UNDECIDED ?skip
	ld a, (hl+)
	sub b			; MS_UNDECIDED
	jr c, skip
	ENLIST
skip:
	.endm

	.macro WAKE_IF_STUCK ?skip
	ld a, (hl+)
	sub b			; MS_STUCK
	cp b
	jr nc, skip
	and #MS_NEED
	ENLIST
skip:
	.endm

	.macro OPEN_OR_WAKE ?open, ?skip
	ld a, (hl+)
	and b			; MS_IDLE
	jr z, skip
	dec hl
	ld a, (hl+)
	sub #MS_UNDECIDED
	jr nc, open
	and #MS_NEED
open:
	ENLIST
skip:
	.endm

	.macro LOWER_NEED ?skip
	dec (hl)
	ld a, (hl+)
	sub b			; MS_STUCK, with a need of 0
	jr nz, skip
	ENLIST
skip:
	.endm

	.macro MARK_IF_UNKNOWN ?skip
	bit MS_UNKNOWN_BIT, (hl)
	jr z, skip
	set MS_WATCHED_BIT, (hl)
skip:
	inc hl
	.endm

; Takes hl = a neighbour, b = MS_KIND | MS_IS_MINE. Steps hl back past it.
	.macro WATCH_IF_SAFE
	ld a, (hl-)
	and b
	cp #MS_UNDECIDED
	jr z, watch
	.endm

	.area _CODE_1

; Twin of ms_watch_around in core/deduce.c.
; Takes de = number. Clobbers b, de, hl. About 90 cycles.
_ms_watch_around::
	ld h, d
	ld l, e
	SCAN MARK_IF_UNKNOWN, 0
	ret

; Twin of ms_open_stack in core/deduce.c.
; Clobbers all. About 190 cycles for each cell that becomes known.
_ms_open_stack::
	ld hl, #_ms_stack_top
	ld a, (hl+)
	ld d, (hl)
	ld e, a
	cp #<_ms_work
	jr nz, 1$
	ld a, d
	cp #>_ms_work
	ret z
1$:	dec de
	ld a, (de)
	ld b, a
	dec de
	ld a, d
	ld (hl-), a
	ld (hl), e
	ld a, (de)
	ld l, a
	ld h, b
	res MS_UNKNOWN_BIT, (hl)
	ld c, #0		; the cells that wait, from here on
	jp visit_cell

; Each of these takes hl = the cell.

; Its undecided neighbours are all safe or all mines, and each has the bit that says which.
finish_number:
	SCAN OPEN_IF_UNDECIDED, MS_UNDECIDED
count_number:
	COUNT_UP _ms_safe_found
next_cell:
	dec c
	bit TOO_MANY_BIT, c	; also set in -1
	jr nz, none_or_too_many
	pop hl
visit_cell:
	ld a, (hl)
	or a
	jr z, finish_number
	cp #MS_NEED + 1
	jr nc, mine_or_watched

; Last to first, which measures a tenth fewer readings than reading order does.
look_for_safe:
	push hl
	ld de, #-TO_FIRST_NEIGHBOUR
	add hl, de
	ld de, #-TO_NEXT_ROW
	ld b, #MS_KIND | MS_IS_MINE
	WATCH_IF_SAFE
	WATCH_IF_SAFE
	WATCH_IF_SAFE
	add hl, de
	WATCH_IF_SAFE
	dec hl
	WATCH_IF_SAFE
	add hl, de
	WATCH_IF_SAFE
	WATCH_IF_SAFE
	WATCH_IF_SAFE
	pop hl
	jp finish_number
watch:
	inc hl
	set MS_WATCHED_BIT, (hl)
	pop hl
	set MS_IDLE_BIT, (hl)
	jr next_cell

none_or_too_many:
	inc c
	jp z, _ms_open_stack
	dec c
	pop de
	call _ms_push_cell
	jr next_cell

mine_or_watched:
	cp #MS_WATCHED
	jp z, finish_and_wake
	jr nc, wake_watchers
	SCAN LOWER_NEED, MS_STUCK
	COUNT_UP _ms_mines_found
	jp next_cell

wake_watchers:
	res MS_WATCHED_BIT, (hl)
	SCAN WAKE_IF_STUCK, MS_STUCK
	ld de, #BACK_TO_CENTRE
	add hl, de
	jp visit_cell

; A watched number without a need takes one scan for both.
finish_and_wake:
	res MS_WATCHED_BIT, (hl)
	SCAN OPEN_OR_WAKE, MS_IDLE
	jp count_number
