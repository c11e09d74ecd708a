; The solver's single-number rule, and its queue. Costs are M-cycles.
	.module deduce_asm
	.include "solver.inc"
	.globl _ms_work, _ms_queue_end
	.globl _ms_mines_unknown, _ms_safe_unknown, _ms_solver_deals, _ms_solver_has_news

RING_SIZE = 2 * MS_MAX_WIDTH * MS_MAX_HEIGHT

; Each of these takes hl = a neighbour and steps past it, for AROUND.

	.macro QUEUE_IF_IDLE
	ld a, (hl+)
	and b			; MS_IDLE
	call nz, queue_last
	.endm

	.macro QUEUE_IF_UNDECIDED
	ld a, (hl+)
	cp b			; MS_UNDECIDED
	call nc, queue_last
	.endm

	.macro MINE_IF_UNDECIDED
	ld a, (hl+)
	cp b			; MS_UNDECIDED
	call nc, queue_last_as_mine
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
	call c, queue_last
	dec c
unknown:
	.endm

	.macro LOWER_AND_WAKE
	dec (hl)
	ld a, (hl+)
	and b			; MS_KIND
	cp c			; MS_STUCK
	call z, queue_last
	.endm

; Takes bc = a number, a = its need. Returns c = how many known neighbours would leave only mines.
	.macro ASSUME_STUCK
	or #MS_STUCK | MS_UNPAIRED
	ld (bc), a
	cpl
	add a, #(MS_STUCK | MS_UNPAIRED) + MS_NEIGHBOURS + 1
	ld c, a
	.endm

; Decrements the word at hl.
	.macro COUNT_DOWN ?done
	ld a, (hl)
	dec (hl)
	or a
	jr nz, done
	inc hl
	dec (hl)
done:
	.endm

	.area _CODE

; Twin of ms_enqueue in core/deduce.c.
; Takes de = cell. Clobbers a, de, hl. 62 cycles.
_ms_enqueue::
	ld h, d
	ld l, e
	inc hl
	ld a, (_ms_queue_end)
	ld e, a
	ld a, (_ms_queue_end + 1)
	ld d, a
	call queue_last
store_queue_end:
	ld a, e
	ld (_ms_queue_end), a
	ld a, d
	ld (_ms_queue_end + 1), a
	ret

; Both queue the cell before hl. Take and advance de = the queue's end. Clobber a.
queue_last_as_mine:
	dec hl
	set MS_IS_MINE_BIT, (hl)
	inc hl
queue_last:
	dec hl
	res MS_IDLE_BIT, (hl)
	ld a, l
	ld (de), a
	inc de
	ld a, h
	ld (de), a
	inc de
	inc hl
	ld a, e
	cp #<(_ms_work + RING_SIZE)
	ret nz
	ld a, d
	cp #>(_ms_work + RING_SIZE)
	ret nz
	ld de, #_ms_work
	ret

; Twin of ms_follow_queue in core/deduce.c.
; Clobbers all. About 150 cycles for each entry, and 30 for each that it adds.
_ms_follow_queue::
	ld hl, #_ms_queue_end
	ld a, (hl+)
	ld d, (hl)
	ld e, a			; de = the queue's end, from here on
	ld hl, #_ms_work
	jr take_entry

check_empty:
	ld a, h
	cp d
	jr nz, not_empty
	ld de, #_ms_work
	jr store_queue_end

check_wrap:
	ld a, h
	cp #>(_ms_work + RING_SIZE)
	jr nz, wrapped
	ld hl, #_ms_work
	jr wrapped

leave_as_news:
	ld a, #1
	ld (_ms_solver_has_news), a
next_entry:
	pop hl
take_entry:
	ld a, l
	cp e
	jr z, check_empty
not_empty:
	ld a, (hl+)
	ld c, a
	ld a, (hl+)
	ld b, a			; bc = the cell
	ld a, l
	cp #<(_ms_work + RING_SIZE)
	jr z, check_wrap
wrapped:
	push hl
	ld a, (bc)
	add a, a		; MS_UNKNOWN
	jp nc, read_again
	and #MS_IS_MINE << 1
	jp nz, settle_mine

	ld a, (_ms_solver_deals)
	or a
	jr z, leave_as_news
	ld hl, #_ms_safe_unknown
	COUNT_DOWN
	ld hl, #TO_FIRST_NEIGHBOUR
	add hl, bc
	ld a, (bc)
	and #MS_NEED
	jr nz, read_new_number
	ld (bc), a
	ld b, #MS_IDLE		; one scan both wakes the numbers and decides the rest as safe
	AROUND QUEUE_IF_IDLE
	jp next_entry

read_new_number:
	ASSUME_STUCK
	AROUND COUNT_AND_WAKE
	jr counted

read_again:
	ld hl, #TO_FIRST_NEIGHBOUR
	add hl, bc
	ld a, (bc)
	and #MS_NEED
	jp z, all_safe
	ASSUME_STUCK
	AROUND COUNT_IF_KNOWN
counted:
	ld a, c
	or a
	jp nz, next_entry
	ld bc, #-MS_STRIDE - 2	; back to the number
	add hl, bc
	ld a, (hl)
	and #MS_NEED
	ld (hl), a
	add hl, bc
	inc hl
	ld b, #MS_UNDECIDED
	AROUND MINE_IF_UNDECIDED
	jp next_entry

all_safe:
	ld (bc), a
	ld b, #MS_UNDECIDED
	AROUND QUEUE_IF_UNDECIDED
	jp next_entry

settle_mine:
	ld a, (bc)
	bit MS_ACCEPTED_BIT, a
	jp z, leave_as_news
	and #MS_IS_MINE | MS_NEED
	ld (bc), a
	ld hl, #_ms_mines_unknown
	COUNT_DOWN
	ld hl, #TO_FIRST_NEIGHBOUR
	add hl, bc
	ld bc, #MS_KIND << 8 | MS_STUCK
	AROUND LOWER_AND_WAKE
	jp next_entry
