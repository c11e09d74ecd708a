; The solver's single-number rule, and its stack. Costs are M-cycles.
	.module deduce_asm
	.include "solver.inc"
	.globl _ms_work, _ms_stack_top
	.globl _ms_mines_found, _ms_safe_found, _ms_solver_deals, _ms_solver_has_news

BACK_TO_CENTRE = -MS_STRIDE - 2	; from where AROUND leaves hl

; Each of these takes hl = a neighbour and steps past it, for AROUND.

	.macro AFTER_SAFE_IF_IDLE
	ld a, (hl+)
	and b			; MS_IDLE
	call nz, after_safe
	.endm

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

	.macro COUNT_IF_KNOWN ?unknown
	ld a, (hl+)
	add a, a
	jr c, unknown
	dec c
unknown:
	.endm

	.macro COUNT_AND_WAKE ?unknown
	ld a, (hl+)
	add a, a
	jr c, unknown
	add a, a
	call c, after_safe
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

; Takes a = need. Returns b = need, c = the slack if no neighbour were known.
	.macro BEGIN_COUNT
	ld b, a
	ld a, #MS_NEIGHBOURS
	sub b
	ld c, a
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

; These act on the cell before hl, but push_here on the cell at hl, which it steps past. They take
; and advance de = the stack's top, and clobber a.

; Pushes a stuck number whose need has just fallen, if that calls for a new reading.
after_mine:
	dec hl
	ld a, (hl)
	and #MS_NEED
	jr z, push_here
	ld a, (hl+)
	and #MS_SLACK
	ret nz
	dec hl
	jr push_here

push_last_as_mine:
	dec hl
	set MS_IS_MINE_BIT, (hl)
	jr push_here

; Takes one slack from a stuck number that has one to spare, and pushes any other idle cell.
after_safe:
	dec hl
	ld a, (hl)
	sub #MS_STUCK + 2 * MS_ONE_SLACK
	cp #(MS_MAX_SLACK - 1) * MS_ONE_SLACK
	jr nc, push_here
	add a, #MS_STUCK | MS_ONE_SLACK
	ld (hl+), a
	ret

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
; Clobbers all. About 120 cycles for each entry, and 25 for each that it adds.
_ms_follow_stack::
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
	jr store_stack_top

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
	jp nc, read_again
	and #MS_IS_MINE << 1
	jp nz, settle_mine

	ld a, (_ms_solver_deals)
	or a
	jr z, leave_as_news
	COUNT_UP _ms_safe_found
	ld hl, #TO_FIRST_NEIGHBOUR
	add hl, bc
	ld a, (bc)
	and #MS_NEED
	jr nz, read_new_number
	ld (bc), a
	ld b, #MS_IDLE		; one scan both wakes the numbers and decides the rest as safe
	AROUND AFTER_SAFE_IF_IDLE
	NEXT_ENTRY

read_new_number:
	BEGIN_COUNT
	AROUND COUNT_AND_WAKE
counted:
	ld a, c
	or a
	jr z, all_mines
	cp #MS_MAX_SLACK
	jr c, 1$
	ld a, #MS_MAX_SLACK
1$:	swap a
	or b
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
	AROUND MINE_IF_UNDECIDED
	NEXT_ENTRY

read_again:
	ld hl, #TO_FIRST_NEIGHBOUR
	add hl, bc
	ld a, (bc)
	and #MS_NEED
	jr z, all_safe
	BEGIN_COUNT
	AROUND COUNT_IF_KNOWN
	jp counted

all_safe:
	ld (bc), a
	ld b, #MS_UNDECIDED
	AROUND SAFE_IF_UNDECIDED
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
	AROUND LOWER_AND_WAKE
	NEXT_ENTRY
