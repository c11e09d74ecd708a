; The solver's two-number rule. Costs are M-cycles.
	.module pairs_asm
	.include "solver.inc"
	.globl _ms_partners, _ms_neighbour_steps, _ms_push_cell

; The fields of ms_partner_t.
OURS = 0
THEIRS = 1
STEP = 2
PARTNER_SIZE = 4

	.macro SHIFT_IN_UNKNOWN
	ld a, (hl+)
	add a, a
	rl b
	.endm

; Takes de = number, c = its unknown neighbours. Clobbers a, b, hl.
	.macro TRY_PARTNER place, ?skip
	ld a, (place + OURS)
	and c
	ld b, a
	dec a
	and b			; is a second neighbour shared?
	jr z, skip
	ld hl, #place + STEP
	ld a, (hl+)
	ld h, (hl)
	ld l, a
	add hl, de
	ld a, (hl)
	and #MS_STATE
	cp #MS_STUCK | MS_PAIRED
	ld a, (place + THEIRS)
	call z, pair_with
skip:
	.endm

	.area _CODE_1

; Twin of ms_unknown_around in core/deduce.c.
; Takes de = cell. Returns a, and the same in b. Clobbers hl. 66 cycles.
_ms_unknown_around::
	ld hl, #TO_FIRST_NEIGHBOUR
	add hl, de
	AROUND SHIFT_IN_UNKNOWN, NEXT_ROW_BY_A
	ld a, b
	ret

; Twin of ms_count_bits in core/deduce.c.
; Takes a. Returns a. Clobbers hl. About 9 cycles, and 7 a bit.
_ms_count_bits::
	ld h, #0
	or a
	ret z
1$:	inc h
	ld l, a
	dec a
	and l
	jr nz, 1$
	ld a, h
	ret

; Twin of ms_pair_number in core/deduce.c.
; Takes de = number. Clobbers all. About 470 cycles, and 250 for each partner that it reads.
_ms_pair_number::
	call _ms_unknown_around
	ld c, a			; c = the number's unknown neighbours, from here on
	ld a, (de)
	or #MS_PAIRED
	ld (de), a
entry = 0
	.rept MS_PARTNERS
	TRY_PARTNER _ms_partners+entry
entry = entry + PARTNER_SIZE
	.endm
	ret

; Takes de = number, c = its unknown neighbours, b = the shared ones, hl = the partner, a = its
; `theirs`. Clobbers a, b, hl.
pair_with:
	push bc
	push de
	push af
	ld a, c
	xor b
	ld c, a			; c = the number's own cells
	ld d, h
	ld e, l			; de = partner
	call _ms_unknown_around
	pop af
	cpl
	and b
	ld b, a			; b = the partner's own cells
	or c
	jr z, 3$

	pop hl
	push hl
	call compare
	jr z, 2$
	ld a, b			; the other way round
	ld b, c
	ld c, a
	push de
	ld d, h
	ld e, l
	pop hl
	call compare
2$:	call z, decide_both
3$:	pop de
	pop bc
	ret

; Takes two stuck, paired numbers: hl with its own cells in c, and de. Sets z if all of c are
; mines. Clobbers a.
compare:
	push hl
	ld a, c
	call _ms_count_bits
	ld h, d
	ld l, e
	add a, (hl)
	pop hl
	cp (hl)
	ret

; Pushes c around hl as mines, then b around de as safe. Clobbers all.
decide_both:
	push de
	push bc
	ld b, #MS_IS_MINE
	call decide
	pop bc
	pop hl
	ld c, b
	ld b, #0

; Takes hl = number, c = mask, b = verdict. Clobbers all.
decide:
	ld de, #_ms_neighbour_steps
1$:	sla c
	call c, decide_one
	inc de
	ld a, c
	or a
	jr nz, 1$
	ret

; Takes hl = number, de = the address of a step, b = verdict. Clobbers a.
decide_one:
	push hl
	push de
	ld a, (de)
	ld e, a
	add a, a
	sbc a, a
	ld d, a
	add hl, de
	ld a, (hl)
	cp #MS_UNDECIDED
	jr c, 1$
	or b
	ld (hl), a
	ld d, h
	ld e, l
	call _ms_push_cell
1$:	pop de
	pop hl
	ret
