; The solver's stack, and its single-number rule for a hint. Costs are M-cycles.
	.module deduce_asm
	.include "solver.inc"
	.globl _ms_work, _ms_stack_top
	.globl _ms_mines_found, _ms_solver_deals, _ms_solver_has_news, _ms_open_stack

; Each of these takes hl = a neighbour and steps past it, for AROUND.

	.macro SAFE_IF_UNDECIDED
	ld a, (hl+)
	cp b			; MS_UNDECIDED
	call nc, push_last
	.endm

	.macro MINE_IF_UNDECIDED
	ld a, (hl+)
	cp b			; MS_UNDECIDED
	call nc, push_last_as_mine
	.endm

	.macro WAKE_IF_STUCK
	ld a, (hl+)
	sub b			; MS_STUCK
	cp b
	call c, wake
	.endm

	.macro COUNT_IF_KNOWN ?unknown
	ld a, (hl+)
	add a, a
	jr c, unknown
	dec c
unknown:
	.endm

	.macro LOWER_AND_WAKE
	dec (hl)
	ld a, (hl+)
	and b			; MS_KIND
	cp c			; MS_STUCK
	call z, after_mine
	.endm

; Goes on to the next entry, if there is one. Repeating this saves a jump an entry.
	.macro NEXT_ENTRY
	ld a, e
	cp #<_ms_work
	jp nz, take_entry
	jp check_empty
	.endm

	.area _CODE_1

; Twin of ms_push_cell in core/deduce.c.
; Takes de = cell. Clobbers a, de, hl. 52 cycles.
_ms_push_cell::
	ld h, d
	ld l, e
	ld a, (_ms_stack_top)
	ld e, a
	ld a, (_ms_stack_top + 1)
	ld d, a
	call push_here
store_stack_top:
	ld a, e
	ld (_ms_stack_top), a
	ld a, d
	ld (_ms_stack_top + 1), a
	ret

; Twin of ms_wake_around in core/deduce.c.
; Takes de = cell. Clobbers a, b, de, hl. About 110 cycles, and 35 for each number.
_ms_wake_around::
	ld hl, #TO_FIRST_NEIGHBOUR
	add hl, de
	ld a, (_ms_stack_top)
	ld e, a
	ld a, (_ms_stack_top + 1)
	ld d, a
	ld b, #MS_STUCK
	AROUND WAKE_IF_STUCK, NEXT_ROW_BY_A
	jp store_stack_top

; These act on the cell before hl, but push_here on the cell at hl, which it steps past. They take
; and advance de = the stack's top, and clobber a.

; A stuck number's need has fallen, so it is to be paired again or, at 0, read again.
after_mine:
	dec hl
	res MS_PAIRED_BIT, (hl)
	ld a, (hl+)
	and #MS_NEED
	ret nz
	jr push_last

wake:
	dec hl
	res MS_PAIRED_BIT, (hl)
	jr push_here

push_last_as_mine:
	dec hl
	set MS_IS_MINE_BIT, (hl)
	jr push_here

push_last:
	dec hl
push_here:
	res MS_IDLE_BIT, (hl)
	ld a, l
	ld (de), a
	inc de
	ld a, h
	ld (de), a
	inc de
	inc hl
	ret

; Twin of ms_follow_stack in core/deduce.c.
; Clobbers all. For a hint, about 120 cycles for each entry, and 25 for each that it adds.
_ms_follow_stack::
	ld a, (_ms_solver_deals)
	or a
	jp nz, _ms_open_stack
	ld hl, #_ms_stack_top
	ld a, (hl+)
	ld d, (hl)
	ld e, a			; de = the stack's top, from here on
	ld a, e
	cp #<_ms_work
	jr nz, take_entry
check_empty:
	ld a, d
	cp #>_ms_work
	jr nz, take_entry
	jp store_stack_top

leave_as_news:
	ld a, #1
	ld (_ms_solver_has_news), a
	NEXT_ENTRY

take_entry:
	dec de
	ld a, (de)
	ld b, a
	dec de
	ld a, (de)
	ld c, a			; bc = the cell
	ld a, (bc)
	add a, a		; MS_UNKNOWN
	jr nc, read_number
	and #MS_IS_MINE << 1
	jr z, leave_as_news
	jp settle_mine

read_number:
	ld hl, #TO_FIRST_NEIGHBOUR
	add hl, bc
	ld a, (bc)
	and #MS_NEED
	jp z, all_safe
	ld b, a
	ld a, #MS_NEIGHBOURS
	sub b
	ld c, a			; b = its need, c = its safe neighbours if none were known
	AROUND COUNT_IF_KNOWN, NEXT_ROW_BY_A
	ld a, c
	or a
	jr z, all_mines
	ld a, b
	or #MS_STUCK
	ld bc, #BACK_TO_CENTRE
	add hl, bc
	ld (hl), a
	NEXT_ENTRY

all_mines:
	ld a, b
	ld bc, #BACK_TO_CENTRE
	add hl, bc
	ld (hl+), a
	add hl, bc
	ld b, #MS_UNDECIDED
	AROUND MINE_IF_UNDECIDED, NEXT_ROW_BY_A
	NEXT_ENTRY

all_safe:
	ld (bc), a
	ld b, #MS_UNDECIDED
	AROUND SAFE_IF_UNDECIDED, NEXT_ROW_BY_A
	NEXT_ENTRY

settle_mine:
	ld a, (bc)
	bit MS_ACCEPTED_BIT, a
	jp z, leave_as_news
	and #MS_IS_MINE | MS_NEED
	ld (bc), a
	COUNT_UP _ms_mines_found
	ld hl, #TO_FIRST_NEIGHBOUR
	add hl, bc
	ld bc, #MS_KIND << 8 | MS_STUCK
	AROUND LOWER_AND_WAKE, NEXT_ROW_BY_A
	NEXT_ENTRY
